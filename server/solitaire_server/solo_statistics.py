"""A player's games alone, counted for each game and for each set of its options.

Like a history's totals, they remember how many lines they hold, and count the rest when asked.
"""

from collections.abc import Sequence
from typing import Final

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from solitaire_engine.rules.parts import Options
from solitaire_protocol.reports import Statistics, Variant
from solitaire_server.daily import boards
from solitaire_server.players import history, records
from solitaire_server.players.history import PlayedGame
from solitaire_server.stores.operations import (
    Delete,
    Get,
    If,
    Length,
    Operation,
    Put,
    Remove,
    Slice,
)
from solitaire_server.stores.store import Store

RESETS: Final = "statistics-resets"
"""A map from a player to their `Resets`."""
COUNTED_AT_ONCE: Final = 100

Resets = dict[str, int]
"""For a game, or under "" for all, how many lines of the history are left out."""


class _Sums(Struct):
    options: Options | None = None
    played: int = 0
    won: int = 0
    best_ms: int | None = None
    streak: int = 0
    best_streak: int = 0
    won_ms: int = 0
    won_moves: int = 0
    home: int = 0
    score: int = 0

    def count(self, game: PlayedGame) -> None:
        self.played += 1
        self.home += game.home[0]
        self.score += game.score
        self.streak = self.streak + 1 if game.outcome == "won" else 0
        if self.streak:
            self.won += 1
            self.won_ms += game.ms
            self.won_moves += game.moves
            if not game.helped:
                self.best_ms = game.ms if self.best_ms is None else min(self.best_ms, game.ms)
            self.best_streak = max(self.best_streak, self.streak)

    def variant(self) -> Variant:
        return Variant(
            options=self.options,
            played=self.played,
            won=self.won,
            best_ms=self.best_ms,
            streak=self.streak,
            best_streak=self.best_streak,
            average_ms=round(self.won_ms / self.won) if self.won else None,
            average_moves=round(self.won_moves / self.won, 1) if self.won else None,
            average_home=round(self.home / self.played, 1),
            average_score=round(self.score / self.played, 1),
        )


class _OfGame(Struct):
    whole: _Sums = field(default_factory=_Sums)
    variants: list[_Sums] = field(default_factory=list)

    def count(self, game: PlayedGame) -> None:
        self.whole.count(game)
        if game.kind != "practice":
            if all(each.options != game.options for each in self.variants):
                self.variants.append(_Sums(game.options))
            next(each for each in self.variants if each.options == game.options).count(game)

    def report(self, game: str) -> Statistics:
        sums, most_played = self.whole, sorted(self.variants, key=lambda each: -each.played)
        variants = tuple(each.variant() for each in most_played)
        return Statistics(
            game, sums.played, sums.won, sums.best_ms, sums.streak, sums.best_streak, variants
        )


class _Counted(Struct):
    lines: int = 0
    games: dict[str, _OfGame] = field(default_factory=dict)


async def of(store: Store, player: str, *, slack: int = 0) -> tuple[Statistics, ...]:
    """Counts the lines that are new, unless there are no more than `slack` of them."""
    key, lines = _key(player), history.history_key(player)
    while True:
        stored, length = await store.read_pair(Get(key, "all"), Length(lines))
        counted = _read(stored)
        if length - counted.lines <= slack:
            return tuple(each.report(game) for game, each in counted.games.items())
        packed, new = await store.read_pair(
            Get(RESETS, player), Slice(lines, counted.lines, COUNTED_AT_ONCE)
        )
        resets = _read_resets(packed)
        games = [
            game
            for position, line in history.readable(new, counted.lines).items()
            if (game := line.game).mode == "solo"
            and game.kind not in ("imported", "practice")
            and position >= resets.get(game.game, resets.get("", 0))
        ]
        for game in await _completed(store, player, games):
            counted.games.setdefault(game.game, _OfGame()).count(game)
        counted.lines += len(new)
        await store.write(
            If(key, "all", stored),
            If(RESETS, player, packed),
            Put(key, "all", msgspec.msgpack.encode(counted)),
        )


async def reset(store: Store, player: str, game: str | None) -> None:
    key = _key(player)
    while True:
        stored, packed = await store.read_all([Get(key, "all"), Get(RESETS, player)])
        length, counted = await store.read(Length(history.history_key(player))), _read(stored)
        resets = _read_resets(packed) | {game: length} if game else {"": length}
        counted.games = {id: each for id, each in counted.games.items() if game and id != game}
        if await store.write(
            If(key, "all", stored),
            If(RESETS, player, packed),
            Put(key, "all", msgspec.msgpack.encode(counted)),
            Put(RESETS, player, msgspec.msgpack.encode(resets)),
        ):
            return


def deleting(player: str) -> list[Operation]:
    return [Delete(_key(player)), Remove(RESETS, player)]


async def _completed(store: Store, player: str, games: Sequence[PlayedGame]) -> list[PlayedGame]:
    """The first release stored neither a game's options nor whether it was practice. Its record
    has the one while that is kept, and its day's board tells the other."""
    old = [game for game in games if game.kind is None]
    ids = [game.record or "" for game in old]
    stored = await store.read_all([Get(records.RECORDS, id) for id in ids])
    options = {id: records.options_in(each) for id, each in zip(ids, stored, strict=True) if each}
    played_on = [
        boards.BoardKey(game.game, game.day, bots)
        for game in old
        if game.day
        for bots in (False, True)
    ]
    rows = await store.read_all([board.row(player) for board in played_on])
    ranked = {boards.read_row(row).record for row in rows if row}
    return [
        game
        if game.kind
        else replace(
            game,
            options=options.get(game.record or ""),
            kind="practice" if game.day and game.record not in ranked else "solo",
        )
        for game in games
    ]


def _read(stored: bytes | None) -> _Counted:
    return msgspec.msgpack.decode(stored, type=_Counted) if stored else _Counted()


def _read_resets(stored: bytes | None) -> Resets:
    return msgspec.msgpack.decode(stored, type=Resets) if stored else {}


def _key(player: str) -> str:
    return f"statistics:{player}"
