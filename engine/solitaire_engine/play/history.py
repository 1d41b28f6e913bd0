"""The moves of a match, as they were made."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any, Final, overload

from msgspec import Struct

from solitaire_engine.moves import Move

_ROW: Final = struct.Struct("=Bqh?")
"""A move's seat, ms, home and auto."""


class TimedMove(Struct, frozen=True, gc=False):
    """A move as it was made, `ms` into the match, leaving its seat with `home` cards home.

    An `auto` one is undone with the one before.
    """

    move: Move
    seat: int
    ms: int
    home: int
    auto: bool = False


class History(Sequence[TimedMove]):
    """Its numbers are packed, since an object for each move would be a quarter of a room."""

    __slots__ = ("_rows", "moves")

    def __init__(self) -> None:
        self.moves: list[Move] = []
        self._rows = bytearray()

    def add(self, move: Move, seat: int, ms: int, home: int, auto: bool) -> None:
        self._rows += _ROW.pack(seat, ms, home, auto)
        self.moves.append(move)

    def pop(self) -> TimedMove:
        last = self[-1]
        del self.moves[-1], self._rows[-_ROW.size :]
        return last

    def copy(self) -> "History":
        twin = History()
        twin.moves, twin._rows = self.moves.copy(), self._rows.copy()
        return twin

    def moves_of(self, seat: int) -> list[Move]:
        seats = self._rows[:: _ROW.size]
        return [move for move, mover in zip(self.moves, seats, strict=True) if mover == seat]

    def rows_of(self, seat: int) -> Iterator[tuple[int, int, int, bool]]:
        return (row for row in _ROW.iter_unpack(bytes(self._rows)) if row[0] == seat)

    def columns(self) -> list[tuple[Any, ...]]:
        """The moves' seats, their times, their homes and their autos."""
        return [*zip(*_ROW.iter_unpack(self._rows), strict=True)] or [()] * 4

    def __len__(self) -> int:
        return len(self.moves)

    def __iter__(self) -> Iterator[TimedMove]:
        return map(TimedMove, self.moves.copy(), *self.columns())

    @overload
    def __getitem__(self, index: int) -> TimedMove: ...
    @overload
    def __getitem__(self, index: slice) -> list[TimedMove]: ...
    def __getitem__(self, index: int | slice) -> TimedMove | list[TimedMove]:
        at = range(len(self.moves))[index]
        if isinstance(at, range):
            return [self[each] for each in at]
        return TimedMove(self.moves[at], *_ROW.unpack_from(self._rows, at * _ROW.size))
