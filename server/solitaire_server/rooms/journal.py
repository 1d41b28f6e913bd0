"""Making things happen in a room, and collecting what must then be stored and sent."""

from typing import Any, TypeAlias

from msgspec import Struct, field

from solitaire_engine.moves import Move, is_foundation
from solitaire_protocol.common import Closed, Message
from solitaire_protocol.room import Delta
from solitaire_server.rooms import done, log, messages
from solitaire_server.rooms.kinds import KINDS, Closing
from solitaire_server.rooms.result import Result, result_of
from solitaire_server.rooms.room import Room

Listener: TypeAlias = Any
"""Whatever the room's host sends messages to. Here it is only an address."""
Addressed: TypeAlias = tuple[Message, tuple[Listener, ...]]


class Outbox(Struct):
    """Entries to store, and messages to send once they are, in order."""

    entries: list[bytes] = field(default_factory=list)
    messages: list[Addressed] = field(default_factory=list)
    results: tuple[Result, ...] = ()
    moves: int = 0
    relist: bool = False
    """What lists of tables say of the room has changed."""
    closing: Closing | None = None


class Journal:
    __slots__ = ("closed", "kind", "listeners", "outbox", "room", "wants_legal")

    def __init__(self, room: Room) -> None:
        self.room, self.kind = room, KINDS[room.header.kind]
        self.listeners: tuple[Listener, ...] = (None,) * (len(room.seats) + 1)
        """One for each seat, or None, and last the watchers."""
        self.wants_legal: tuple[int, ...] = ()
        self.outbox: Outbox | None = None
        self.closed = False

    def listen(self, place: int, listener: Listener, *, legal: bool = False) -> None:
        listeners = list(self.listeners)
        listeners[place] = listener
        self.listeners = tuple(listeners)
        self.wants_legal = tuple(n for n in self.wants_legal if n != place) + (place,) * legal

    def write(self, entry: log.LogEntry) -> None:
        """Applies an entry that is no move, and the ending that it brings about. Raises if it is
        not allowed."""
        room, match, staying = self.room, self.room.playing, self.room.staying
        room.apply(entry)
        outbox = self.outbox = self.outbox or Outbox()
        if match and not room.playing:
            outbox.results += (result_of(room),)
            messages.keep_result(room, outbox.results[-1])
        outbox.entries.append(log.pack(entry))
        outbox.relist |= not isinstance(entry, log.Declared | log.Passed | log.Stuck)
        if len(self.listeners) > len(room.seats) + 1:
            self._close_up(staying, entry.at)
        else:
            self._tell(self._delta(entry), outbox)
        if match and room.playing and (ending := match.decided()):
            self.write(log.Ended(entry.at, ending.cause, ending.winner))

    def play(self, entry: log.Moved, move: Move) -> None:
        """The same for a move. The room's state goes along only if the move changed it."""
        room, match = self.room, self.room.playing
        assert match
        turn, stuck = match.turn, room.stuck or True in match.done
        undo_changes = match.terms.assisted and bool(match.undone or not match.made)
        played = room.play(entry, move)
        progress = room.progress_seq == room.seq
        changed = undo_changes or turn != match.turn or (progress and stuck)
        delta = Delta(
            room.seq,
            entry.at,
            entry.seat,
            entry.id or None,
            played,
            None,
            messages.state(room) if changed else None,
            match.stall_at if progress else None,
            entry.by_ms,
        )
        outbox = self.outbox = self.outbox or Outbox()
        outbox.entries.append(log.pack(entry))
        self._tell(delta, outbox)
        outbox.moves += 1
        # The lobby shows a public table's score.
        if progress and room.header.public and is_foundation(move.target):
            outbox.relist = True
        if ending := match.decided():
            self.write(log.Ended(entry.at, ending.cause, ending.winner))
        elif match.standing:
            for seat in done.to_withdraw(match):
                self.write(log.Declared(entry.at, seat, 0, False))

    def send(self, message: Message, listener: Listener) -> None:
        """Sends a message in its turn, once all that came before it is stored."""
        self.outbox = self.outbox or Outbox()
        self.outbox.messages.append((message, (listener,)))

    def dismiss(self, seat: int, closed: Closed) -> None:
        self.send(closed, self.listeners[seat])
        self.listen(seat, None)

    def close(self, closing: Closing) -> None:
        self.closed = True
        self.outbox = self.outbox or Outbox()
        self.outbox.closing = closing

    def take(self) -> Outbox | None:
        outbox, self.outbox = self.outbox, None
        if outbox and outbox.entries:
            for seat in self.wants_legal:
                outbox.messages.append((messages.legal(self.room, seat), (self.listeners[seat],)))
        return outbox

    def _tell(self, delta: Delta, outbox: Outbox) -> None:
        room = self.room
        if room.header.mode != "race":
            outbox.messages.append((delta, self.listeners))
            return
        for seat, listener in zip((*range(len(room.seats)), None), self.listeners, strict=True):
            outbox.messages.append((messages.race_delta(room, delta, seat), (listener,)))

    def _close_up(self, staying: list[int], now: int) -> None:
        """The seats have new numbers and the game new piles, which only a snapshot can say."""
        self.listeners = tuple(self.listeners[place] for place in (*staying, -1))
        self.wants_legal = tuple(n for n, seat in enumerate(staying) if seat in self.wants_legal)
        for seat, listener in zip((*range(len(staying)), None), self.listeners, strict=True):
            self.send(messages.snapshot(self.room, seat, now), listener)

    def _delta(self, entry: log.LogEntry) -> Delta:
        room = self.room
        seat, id = (
            (entry.seat, entry.id or None) if isinstance(entry, log.SeatEntry) else (None, None)
        )
        laid_out = isinstance(entry, log.Dealt | log.Undone | log.Redone | log.Rewound)
        view = room.match.table.view if laid_out and room.match else None
        return Delta(room.seq, entry.at, seat, id, view=view, room=messages.state(room))
