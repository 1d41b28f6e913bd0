"""The daily leaderboards.

A board is a sorted set, and a map from each player to their row. Both the member and the row open
with the row's arrival, so that of equal scores the first stored is ahead.
"""

import secrets
from collections.abc import Sequence
from datetime import date
from typing import Final

import msgspec
from msgspec import Struct

from solitaire_engine.rules.judge import rules_for
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.lobby import AskBoard
from solitaire_protocol.reports import Board, Entry, Standing
from solitaire_server import days
from solitaire_server.players.identities import Player, named, names_of
from solitaire_server.rooms.result import Result
from solitaire_server.stores import operations as op
from solitaire_server.stores.store import Store

BOARDS: Final = "boards"
"""A sorted set of every board's name."""
UNCOUNTED: Final = "standings-due"
"""A map of the players whose days have changed since their standings were worked out."""
ARRIVAL: Final = 12
"""The characters in an arrival."""


class BoardKey(Struct, frozen=True):
    game: str
    day: str
    bots: bool

    def __str__(self) -> str:
        return f"{self.game}:{self.day}:{self.bots:d}"

    @classmethod
    def parse(cls, name: str) -> "BoardKey":
        game, day, bots = name.rsplit(":", 2)
        return cls(game, day, bots == "1")

    @property
    def order(self) -> str:
        return f"board:{self}"

    @property
    def rows(self) -> str:
        return f"rows:{self}"

    def row(self, player: str) -> op.Get:
        return op.Get(self.rows, player)


class StoredRow(Struct, frozen=True):
    home: int
    ms: int
    moves: int
    margin: int | None
    record: str

    @property
    def score(self) -> int:
        """Cards home or the margin, then time, then moves, in 48 bits. Lower is better."""
        lead = self.home if self.margin is None else self.margin
        return (512 - lead) << 38 | min(self.ms, 2**22 - 1) << 16 | min(self.moves, 2**16 - 1)


def lead_and_time(score: int) -> tuple[int, int]:
    return 512 - (score >> 38), score >> 16 & 2**22 - 1


class Arrivals:
    """Rising numbers that follow the time, so that nodes need no counter in common."""

    def __init__(self) -> None:
        self._last = 0

    def next(self, now: int) -> str:
        self._last = max(self._last + 1, now * 16)
        return f"{self._last:0{ARRIVAL}x}"


def adding(board: BoardKey, player: str, score: int, row: bytes, arrival: str) -> op.Batch:
    """A player's first row on a board is the only one."""
    return [
        op.If(board.rows, player, None),
        op.Put(board.rows, player, arrival.encode() + row),
        op.Add(board.order, arrival + player, score),
        op.Add(BOARDS, str(board), 0),
        *marking_day(board, player, score),
    ]


def marking_day(board: BoardKey, player: str, score: int | None) -> op.Batch:
    """With no score, the player has no row on that day any more."""
    key, field = days_key(board.game, player), uncounted_field(board.game, board.bots, player)
    return [
        op.Remove(key, board.day) if score is None else op.Put(key, board.day, b"%d" % score),
        op.Put(UNCOUNTED, field, secrets.token_bytes(8)),
    ]


def uncounted_field(game: str, bots: bool, player: str) -> str:
    return f"{game}:{bots:d}:{player}"


def settling(result: Result, arrival: str) -> op.Batch:
    daily, own, row = result.header.daily, result.placings[0].occupant, row_of(result)
    assert daily
    board = BoardKey(daily.game, daily.day, own.bot)
    return adding(board, own.player, row.score, msgspec.msgpack.encode(row), arrival)


def row_of(result: Result) -> StoredRow:
    own, *others = result.placings
    # The clock stops at the last card home, so that giving up early gains nothing.
    ms, moves = next((ms, moves) for ms, moves, home in own.chart if home == own.home)
    return StoredRow(own.home, ms, moves, own.home - others[0].home if others else None, result.id)


async def remove(store: Store, board: BoardKey, player: str) -> bool:
    """False if there was no row."""
    stored = await store.read(board.row(player))
    return stored is not None and await store.write(
        op.Remove(board.rows, player),
        op.Discard(board.order, stored[:ARRIVAL].decode() + player),
        *marking_day(board, player, None),
    )


async def ranks(
    store: Store, player: str, boards: Sequence[BoardKey]
) -> dict[BoardKey, tuple[int, StoredRow]]:
    """The player's rank and row on each board that has one."""
    stored = await store.read_all([board.row(player) for board in boards])
    rows = {board: row for board, row in zip(boards, stored, strict=True) if row}
    offsets = await store.read_all(
        [op.Rank(board.order, row[:ARRIVAL].decode() + player) for board, row in rows.items()]
    )
    return {
        board: (offset + 1, read_row(row))
        for (board, row), offset in zip(rows.items(), offsets, strict=True)
        if offset is not None
    }


async def page(store: Store, ask: AskBoard, asker: Player | None, now: int) -> Board:
    game, day = days.read_challenge(ask.game), days.read_day(ask.day, now)
    player = await named(store, ask.name) if ask.name else asker
    if ask.around and player is None:
        raise RefusedError(Code.BAD_REQUEST, "Say whose part of the board to show.")
    bots = player.bot if player and ask.name else ask.bots
    board, closed = BoardKey(game, day.isoformat(), bots), now >= days.closes(day)

    def entry(rank: int, row: StoredRow, name: str) -> Entry:
        record = row.record if closed else None
        return Entry(rank, name, row.home, row.ms, row.moves, row.margin, record)

    own = (await ranks(store, player.id, [board])).get(board) if player else None
    offset = max(0, own[0] - 1 - ask.limit // 2) if ask.around and own else ask.offset
    total, members = await store.read_pair(
        op.Count(board.order), op.Range(board.order, offset, ask.limit)
    )
    ids = [member[ARRIVAL:] for member, _ in members]
    rows = await store.read_all([board.row(id) for id in ids])
    names = await names_of(store, ids)
    entries = tuple(
        entry(rank, read_row(row), names.get(id, ""))
        for rank, (id, row) in enumerate(zip(ids, rows, strict=True), offset + 1)
        if row
    )
    standing = None
    if player:
        marked = await store.read(op.Fields(days_key(game, player.id)))
        played = sorted(map(date.fromisoformat, marked))
        standing = Standing(
            own and entry(*own, names.get(player.id, player.name)),
            own and round(100 * (1 - (own[0] - 1) / max(total, 1)), 1),
            *streaks(played, days.today(now)),
            streak_then=streaks([each for each in played if each <= day], day)[0],
        )
    cards = rules_for(days.game_of(game)).goal
    return Board(
        game, board.day, total, entries, bots, cards, closed, days.until_next(now), standing
    )


def streaks(played: list[date], today: date) -> tuple[int, int]:
    """Days played in a row: now, and at best. A streak lasts until a whole day has been missed."""
    run = best = 0
    last = date.min
    for day in played:
        run = run + 1 if (day - last).days == 1 else 1
        best, last = max(best, run), day
    return run if (today - last).days <= 1 else 0, best


def read_row(stored: bytes) -> StoredRow:
    return msgspec.msgpack.decode(stored[ARRIVAL:], type=StoredRow)


def days_key(game: str, player: str) -> str:
    """A map from each day on which the player has a row to its score."""
    return f"played:{game}:{player}"
