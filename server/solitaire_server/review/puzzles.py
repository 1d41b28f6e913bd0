"""A player's own mistakes, kept as puzzles. Each holds its cards, so it outlasts its record."""

from functools import partial
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from solitaire_engine.moves import parse_move
from solitaire_engine.play.table import Table
from solitaire_engine.records.record import Record, moves_of, record_of_deal, set_table
from solitaire_engine.review.helping import judge_answer
from solitaire_engine.review.report import Review
from solitaire_engine.review.words import counted, opening_words
from solitaire_engine.rules.description import describe
from solitaire_protocol import review as wire
from solitaire_protocol.common import Code, RefusedError
from solitaire_server.players.identities import player_key
from solitaire_server.review import off_limits
from solitaire_server.review.solver import Solver, Tell
from solitaire_server.slicer import SLICE, TimeSlicer
from solitaire_server.stores.operations import Fields, If, Put, Remove
from solitaire_server.stores.store import Store

MOST_KEPT: Final = 50

_OUTCOMES: Final = {
    None: "You lost this game from here. Find the move that keeps the win.",
    "right": "Right: the game can still be won.",
    "wrong": "After that move no win is left. Try another.",
    "go_on": "That does no harm, but the choice is still to come. Go on.",
    "undecided": "The solver could not tell in time whether that keeps the win.",
}


class StoredPuzzle(Struct, frozen=True):
    """`game` has the player's own moves up to the mistake, which was made from position `at`."""

    game: Record
    at: int
    better: str
    answer: str
    added: int
    solved: bool = False


def puzzles_key(player: str) -> str:
    """A map from a record's id to its `StoredPuzzle`."""
    return f"puzzles:{player}"


async def of(store: Store, player: str) -> dict[str, StoredPuzzle]:
    """The unsolved ones first, and among those the oldest."""
    stored = await store.read(Fields(puzzles_key(player)))
    kept = {id: msgspec.msgpack.decode(each, type=StoredPuzzle) for id, each in stored.items()}
    return dict(sorted(kept.items(), key=lambda item: (item[1].solved, item[1].added, item[0])))


async def keep(store: Store, player: str, record: Record, found: Review, now: int) -> None:
    assert record.id
    assert found.at is not None
    kept, key, seat = await of(store, player), puzzles_key(player), found.seat
    if record.id in kept:
        return
    made = list(moves_of(record))[: found.at]
    game = replace(
        record_of_deal(set_table(record).rules, record.deals[seat]),
        moves=[str(move) for mover, move, _ in made if mover == seat],
    )
    words = opening_words(list(map(parse_move, found.win)))
    puzzle = StoredPuzzle(game, found.at, found.win[0], f"A win begins with {words}.", now)
    least_wanted = sorted(kept, key=lambda id: (not kept[id].solved, kept[id].added))
    await store.write(
        If(player_key(player), "id", player.encode()),
        If(key, record.id, None),
        Put(key, record.id, msgspec.msgpack.encode(puzzle)),
        *(Remove(key, id) for id in least_wanted[: max(0, len(kept) + 1 - MOST_KEPT)]),
    )


class Puzzles:
    def __init__(self, store: Store, solver: Solver) -> None:
        self._store, self._solver, self._slicer = store, solver, TimeSlicer()

    async def next(self, ask: wire.AskPuzzle, player: str) -> wire.PuzzleAnswer:
        kept = await of(self._store, player)
        if not kept:
            return _answer(ask.id, kept, None)
        ids = list(kept)
        # A solved one has gone to the back, so what follows it is the first.
        skips = ask.after in kept and (not kept[ask.after].solved or kept[ids[0]].solved)
        id = ids[(ids.index(ask.after) + 1) % len(ids) if skips and ask.after else 0]
        return _answer(ask.id, kept, _shown(id, kept[id], await self._table(kept[id].game), None))

    async def judge(
        self, ask: wire.AnswerPuzzle, player: str, address: str, tell: Tell, now: int
    ) -> wire.PuzzleAnswer:
        store, key, id = self._store, puzzles_key(player), ask.puzzle
        kept = await of(store, player)
        if id not in kept:
            raise RefusedError(Code.NOT_FOUND, "You have no such puzzle.")
        puzzle, outcome = kept[id], "shown"
        tried = replace(puzzle.game, moves=[*puzzle.game.moves, *ask.moves])
        table = await self._table(tried)
        await off_limits.check(store, table.rules, tried, now)
        if ask.moves:
            work = partial(judge_answer, tried)
            outcome = await self._solver.once(work, address, tell, lambda said: said != "undecided")
            await off_limits.check(store, table.rules, tried, now)  # A match may have begun.
        if goes_back := outcome in ("wrong", "undecided"):
            table = await self._table(puzzle.game)
        if outcome == "right" and not puzzle.solved:
            kept[id], pack = replace(puzzle, solved=True), msgspec.msgpack.encode
            await store.write(If(key, id, pack(puzzle)), Put(key, id, pack(kept[id])))
        shown = _shown(id, kept[id], table, outcome)
        if goes_back and len(ask.moves) > 1:
            shown = replace(shown, words=f"{shown.words} The cards are back as they began.")
        return _answer(ask.id, kept, shown)

    async def _table(self, game: Record) -> Table:
        table = set_table(game)
        for count, (_, move, _) in enumerate(moves_of(game)):
            if count % SLICE == 0:
                await self._slicer.next_slice()
            table.play(0, move)
        return table


def _shown(id: str, kept: StoredPuzzle, table: Table, outcome: str | None) -> wire.Puzzle:
    return wire.Puzzle(
        id=id,
        game=describe(table.rules),
        view=table.view,
        legal=tuple(map(str, table.legal(0))),
        words=_OUTCOMES.get(outcome, kept.answer),
        record=id,
        at=kept.at,
        solved=kept.solved,
        outcome=outcome,
        better=kept.better if outcome == "shown" else None,
    )


def _answer(
    id: int, kept: dict[str, StoredPuzzle], puzzle: wire.Puzzle | None
) -> wire.PuzzleAnswer:
    unsolved = sum(not each.solved for each in kept.values())
    words = f"You have solved {len(kept) - unsolved} of {counted(len(kept), 'puzzle')}."
    if not kept:
        words = "No puzzles yet. Review a game that you lost, and a mistake in it is kept here."
    return wire.PuzzleAnswer(id, words, puzzle, len(kept), unsolved)
