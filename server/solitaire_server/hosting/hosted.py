"""A room in this node's memory: its referee, joined to sockets, a timer and the write queue."""

import math
from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from solitaire_engine.play.match import MINUTE
from solitaire_protocol.common import Closed, Code, Message, RefusedError
from solitaire_protocol.room import Command, Join, Pings, Pong, Said
from solitaire_server.clock import Clock, Timer
from solitaire_server.errors import no_such_room
from solitaire_server.hosting import directory, listings
from solitaire_server.hosting.deal_pool import DealPool
from solitaire_server.hosting.delivery import deliver
from solitaire_server.hosting.watchers import Watchers
from solitaire_server.hosting.writer import Writer
from solitaire_server.metrics import Metrics
from solitaire_server.net.socket import Socket
from solitaire_server.review import off_limits
from solitaire_server.rooms.journal import Outbox
from solitaire_server.rooms.log import Occupant
from solitaire_server.rooms.referee import REPLACED, Referee
from solitaire_server.settings import Settings
from solitaire_server.settlement import Settlement
from solitaire_server.stores.operations import Append, Batch, Remove
from solitaire_server.tasks import Tasks

P = ParamSpec("P")
T = TypeVar("T")


class Owner(Protocol):
    """What a room needs of the node that holds it."""

    settings: Settings
    clock: Clock
    metrics: Metrics
    writer: Writer
    deal_pool: DealPool
    settlement: Settlement
    tasks: Tasks

    def release(self, hosted: "HostedRoom") -> None: ...
    def forget(self, hosted: "HostedRoom", closed: Closed) -> bool: ...
    def reload(self, hosted: "HostedRoom") -> None: ...
    def fail(self, hosted: "HostedRoom", error: Exception) -> None: ...


class HostedRoom:
    def __init__(self, owner: Owner, referee: Referee, token: str, lists: tuple[str, ...]) -> None:
        self.referee, self.room, self.journal = referee, referee.room, referee.journal
        self.code, self.token = self.room.header.code, token
        self.gone = False
        self._owner, self._clock = owner, owner.clock
        self._watchers: Watchers | None = None
        self._lists = lists
        self._length = self.room.seq
        """Entries that are stored, and so deltas that are sent."""
        self._has_written = False
        self._writing: Outbox | None = None
        self._timer: Timer | None = None
        self._timer_due = math.inf

    def run(self, action: Callable[Concatenate[int, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Calls a method of the referee with the time, and sees that what comes of it is stored
        and sent. Only this and `command` change the room."""
        try:
            return action(self._clock.now(), *args, **kwargs)
        finally:
            if self.journal.outbox:
                self._owner.writer.add(self)
            if self.referee.due < self._timer_due:
                self._set_timer(self.referee.due)

    def command(self, socket: Socket, command: Command) -> None:
        """As `run`, for the one method that every move calls."""
        journal, referee = self.journal, self.referee
        try:
            if socket in journal.listeners and not journal.closed:
                referee.command(self._clock.now(), journal.listeners.index(socket), command)
        finally:
            if journal.outbox:
                self._owner.writer.add(self)
            if referee.due < self._timer_due:
                self._set_timer(referee.due)

    # Sockets

    def seat(
        self, socket: Socket, occupant: Occupant, join: Join, count_rematch: Callable[[], None]
    ) -> None:
        own = self.room.seat_of(occupant.player)
        held = None if own is None else self.journal.listeners[own]
        # A stalled node can pass on a join long after its sender gave up, and came another way.
        if held and held.came_at > socket.came_at and join.takeover:
            raise RefusedError(Code.REPLACED, REPLACED)
        self.run(self.referee.arrive, socket, occupant, join, count_rematch)

    def watch(self, socket: Socket) -> None:
        self.run(self.referee.tick)
        if self.journal.closed:
            raise no_such_room()
        watchers = self._watchers = self._watchers or Watchers()
        if len(watchers.joined) >= self._owner.settings.limits.watchers:
            raise RefusedError(Code.TOO_MANY, "This table has all the watchers that it can hold.")
        watchers.joined.add(socket)
        self.journal.listen(-1, watchers)
        self.run(self.referee.sync, socket, None)
        self.send(self.referee.pings(), socket)

    def seat_of(self, socket: Socket) -> int | None:
        """None for a watcher, and for a socket that was replaced or sent away."""
        listeners = self.journal.listeners
        return listeners.index(socket) if socket in listeners else None

    def disconnect(self, socket: Socket) -> None:
        if (seat := self.seat_of(socket)) is not None:
            self.run(self.referee.depart, seat)
        elif self._watchers:
            self._watchers.remove(socket)
        self.release_if_idle()

    def send(self, message: Message, socket: Socket) -> None:
        self.journal.send(message, socket)
        self._owner.writer.add(self)

    def announce(self, message: Said | Pings) -> None:
        """Sends everyone something that is no part of the game, and so need not be stored."""
        for listener in filter(None, self.journal.listeners):
            listener.send(message)

    def pong(self, socket: Socket) -> None:
        if self._watchers:
            self._watchers.catch_up(socket)
        socket.send(Pong(self._length, self.room.time(self._clock.now())))

    # For the writer

    def take(self) -> Append | None:
        if self.gone:
            return None
        try:
            outbox = self._writing = self.journal.take()
            if outbox is None:
                return None
            batches: Sequence[Batch] = ()
            if outbox.relist or outbox.closing:
                batches = self._batches(outbox)
        except Exception as error:
            self._owner.fail(self, error)
            return None
        if outbox.entries and not self._has_written:
            self._has_written = True
            batches = [Remove(directory.room_key(self.code), "lost_at")], *batches
        return Append(self.code, self.token, self._length, outbox.entries, batches)

    def stored(self) -> int:
        outbox, self._writing = self._writing, None
        if self.gone or outbox is None:
            return 0
        self._length += len(outbox.entries)
        deliver(outbox, self._watchers, self._owner.metrics)
        for result in outbox.results:
            self._owner.tasks.spawn(self._owner.settlement.follow_up(result))
        if outbox.closing:
            self._owner.forget(self, Closed(outbox.closing.code, outbox.closing.message))
        elif not self.journal.listeners[0]:
            self.release_if_idle()
        return outbox.moves

    def fenced(self) -> None:
        self._owner.reload(self)

    def failed(self, error: Exception) -> None:
        self._owner.fail(self, error)

    # Leaving memory

    def release_if_idle(self) -> None:
        """Lets the room go, if nobody is in it and no match in it is about to end."""
        journal, watched = self.journal, self._watchers and self._watchers.joined
        if self.gone or journal.outbox or self._writing or watched or any(journal.listeners[:-1]):
            return
        soon = self.referee.due - self.room.time(self._clock.now()) < 2 * MINUTE
        if not (self.room.playing and len(self.room.seats) > 1 and soon):
            self._owner.release(self)

    def drop(self, closed: Closed) -> None:
        """Forgets the room. Whatever was not stored never happened, and nobody was told of it."""
        self.gone = True
        self._set_timer(math.inf)
        unsent = [box.messages for box in (self._writing, self.journal.outbox) if box]
        waiting = {each for messages in unsent for _, listeners in messages for each in listeners}
        for listener in {*self.journal.listeners, *waiting} - {None}:
            listener.close(closed)

    def _batches(self, outbox: Outbox) -> list[Batch]:
        settlement, header = self._owner.settlement, self.room.header
        batches = [batch for result in outbox.results for batch in settlement.of_result(result)]
        if marks := off_limits.marking(self.room, closing=bool(outbox.closing)):
            batches.append(marks)
        if outbox.closing:
            batches += settlement.of_closing(header, outbox.closing, self._clock.now())
            return [*batches, directory.removing(self.code, header.watch_code, self._lists)]
        if header.deals == "chosen":
            self._owner.deal_pool.want(self.code, self.room.next_rules)
        summary = listings.summary_of(self.room)
        batches.append(
            listings.listing(directory.room_key(self.code), header, summary, self._lists)
        )
        self._lists = summary.lists
        return batches

    def _set_timer(self, due: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_due = None, due
        if due < math.inf:
            self._timer = self._clock.call_at(self.room.epoch + int(due), self._wake)

    def _wake(self) -> None:
        self._timer, self._timer_due = None, math.inf
        try:
            self.run(self.referee.tick)
            self.release_if_idle()
        except Exception as error:
            self._owner.fail(self, error)
