"""A player's finished games, and running totals over them.

A result only adds a line. The totals remember how many lines they hold and count the rest later,
in a step that is safe to repeat.
"""

from contextlib import suppress
from typing import Final

import msgspec
from msgspec import Struct, field

from solitaire_engine.play.table import Mode
from solitaire_engine.rules.parts import Options
from solitaire_server.rooms.result import Result
from solitaire_server.stores.operations import Delete, Get, If, Length, Operation, Push, Put, Slice
from solitaire_server.stores.store import Store

COUNTED_AT_ONCE: Final = 200


class PlayedGame(Struct, frozen=True):
    """`home` has the player's cards first. `opponent` names one of the server's bots."""

    when: int
    game: str
    mode: Mode
    outcome: str
    cause: str
    home: tuple[int, ...]
    ms: int
    moves: int
    score: int = 0
    opponent: str | None = None
    rating_change: int | None = None
    day: str | None = None
    record: str | None = None
    kind: str | None = None
    options: Options | None = None
    place: int | None = None
    helped: bool = False


class HistoryItem(Struct, frozen=True):
    """`opponent` is the id of the best placed other seat. The record is secret until `opens`."""

    game: PlayedGame
    opponent: str
    opens: int


class Outcomes(Struct):
    won: int = 0
    lost: int = 0
    drawn: int = 0

    def count(self, game: PlayedGame) -> None:
        setattr(self, game.outcome, getattr(self, game.outcome) + 1)


class Totals(Struct):
    counted: int = 0
    matches: Outcomes = field(default_factory=Outcomes)


_pack: Final = msgspec.msgpack.Encoder().encode
_read_line: Final = msgspec.msgpack.Decoder(HistoryItem).decode


def history_key(player: str) -> str:
    return f"history:{player}"


def settling(result: Result) -> list[Operation]:
    header = result.header
    # Turning down a deal without touching a card is no lost game.
    if result.match.terms.assisted and not result.placings[0].moved:
        return []
    home, lines = tuple(each.home for each in result.placings), list[Operation]()
    for seat, own in enumerate(result.placings):
        others = sorted((p for p in result.placings if p is not own), key=lambda p: p.place)
        other = others[0].occupant if others else None
        drawn = other is not None and result.winner is None and own.place == 1
        game = PlayedGame(
            when=result.when,
            game=header.game,
            mode=header.mode,
            outcome="won" if result.winner == seat else "drawn" if drawn else "lost",
            cause=result.cause,
            home=home[seat:] + home[:seat],
            ms=result.ms,
            moves=own.moves,
            score=own.score,
            opponent=other.name if other and other.level else None,
            rating_change=own.rating_change,
            day=header.daily.day if header.daily else None,
            record=result.id,
            kind=header.kind,
            options=header.options,
            place=own.place,
            helped=result.helped,
        )
        if own.occupant.player:
            line = HistoryItem(game, other.player if other else "", header.closes)
            lines.append(Push(history_key(own.occupant.player), _pack(line)))
    return lines


async def totals(store: Store, player: str, *, slack: int = 0) -> Totals:
    """Counts the lines that are new, unless there are no more than `slack` of them."""
    key, history = _totals_key(player), history_key(player)
    while True:
        stored, length = await store.read_pair(Get(key, "all"), Length(history))
        totals = msgspec.msgpack.decode(stored, type=Totals) if stored else Totals()
        if length - totals.counted <= slack:
            return totals
        new = await store.read(Slice(history, totals.counted, COUNTED_AT_ONCE))
        lines = readable(new, totals.counted)
        rivals = sorted({line.opponent for line in lines.values()} - {""})
        against = dict(zip(rivals, await outcomes_against(store, player, rivals), strict=True))
        changes: list[Operation] = [If(key, "all", stored)]
        for position, line in lines.items():
            if line.game.mode != "solo" and line.game.kind != "exercise":
                totals.matches.count(line.game)
            if line.opponent:
                against[line.opponent].count(line.game)
                changes.append(Push(_against_key(player, line.opponent), b"%d" % position))
        totals.counted += len(new)
        changes += [Put(key, rival, _pack(outcomes)) for rival, outcomes in against.items()]
        if await store.write(*changes, Put(key, "all", _pack(totals))) and totals.counted >= length:
            return totals


async def outcomes_against(store: Store, player: str, rivals: list[str]) -> list[Outcomes]:
    stored = await store.read_all([Get(_totals_key(player), rival) for rival in rivals])
    return [msgspec.msgpack.decode(each, type=Outcomes) if each else Outcomes() for each in stored]


async def page(
    store: Store, player: str, rival: str | None, total: int, offset: int, limit: int
) -> list[HistoryItem]:
    """Newest first, among the first `total` lines, or those of them against the rival."""
    end = max(0, total - offset)
    start, history = max(0, end - limit), history_key(player)
    found = await store.read(
        Slice(_against_key(player, rival) if rival else history, start, end - start)
    )
    if rival:
        lines = await store.read_all([Slice(history, int(position), 1) for position in found])
        found = [line for (line,) in lines]
    return list(reversed(readable(found).values()))


def readable(stored: list[bytes], first: int = 0) -> dict[int, HistoryItem]:
    """By position. A damaged line costs its player that game, and not their whole profile."""
    lines = {}
    for position, line in enumerate(stored, first):
        with suppress(ValueError):
            lines[position] = _read_line(line)
    return lines


async def delete(store: Store, player: str) -> None:
    async for rivals in store.scan(_totals_key(player)):
        await store.write(*(Delete(_against_key(player, rival)) for rival in rivals))
    await store.write(Delete(_totals_key(player)), Delete(history_key(player)))


def _totals_key(player: str) -> str:
    """A map of the `Totals`, under `all`, and the `Outcomes` against each opponent's id."""
    return f"totals:{player}"


def _against_key(player: str, rival: str) -> str:
    """A list of positions in the history."""
    return f"against:{player}:{rival}"
