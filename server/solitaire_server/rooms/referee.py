"""Judging a room's commands and running its clocks. What comes of it is left in the journal.

Each public method takes the time in ms since 1970, and first does whatever was due by then. So
they may be called in any order, as long as `tick` is called when `due` comes. A deal may renumber
the seats, so a seat's number is read again from its queue after that first step.
"""

import math
from collections.abc import Callable, Sequence
from typing import Final, Literal

from solitaire_engine.errors import SolitaireError
from solitaire_engine.moves import ROTATE, Move, parse_move
from solitaire_engine.play.match import MINUTE, SECOND, Match, earliest
from solitaire_protocol import room as wire
from solitaire_protocol.common import Closed, Code, RefusedError
from solitaire_server.errors import as_refusal, no_such_room
from solitaire_server.rate_limit import RateLimit
from solitaire_server.rooms import claims, done, log, messages, seating
from solitaire_server.rooms.autoplay import AutoPlayer
from solitaire_server.rooms.commands import CommandQueue, soonest_first
from solitaire_server.rooms.dealing import Dealer
from solitaire_server.rooms.journal import Journal, Listener
from solitaire_server.rooms.kinds import Closing
from solitaire_server.rooms.room import Room
from solitaire_server.settings import Settings

MOST_WAITING: Final = 64
REPLACED: Final = "You have taken this seat in another window."
TOO_MANY_MOVES: Final = "This game has had as many moves as one may have."
ONLY_THE_DEALER: Final = "Say Done. The stocks rotate when everyone has."
_ALWAYS_ALLOWED: Final = wire.Resign, wire.Leave


class Referee:
    def __init__(self, room: Room, settings: Settings, dealer: Dealer) -> None:
        self.room, self.journal = room, Journal(room)
        self._settings, self._dealer = settings, dealer
        self._most_moves = settings.limits.moves_per_game
        rate = settings.limits.moves_per_second
        self.queues = [
            CommandQueue(
                AutoPlayer(self.journal, seat, settings.bot_pace),
                RateLimit(SECOND / rate, 2 * rate),
            )
            for seat in range(len(room.seats))
        ]
        self.due: float = math.inf
        """On the room's clock, nothing happens by itself before this. It may be early."""
        self._clocks_due: float = math.inf
        """The same, but for the search for a dead table, which most moves put off."""
        self._automated = True
        """Whether any seat may have moves made for it. If none has, a move asks none of them."""
        self._plan()

    # Time

    def resume(self, wall: int, lost_at: int | None) -> None:
        """Takes up a room from its log. If its owner was lost, so was the time since."""
        room = self.room
        now = room.time(wall if lost_at is None else min(lost_at, wall))
        lost = wall - room.epoch - now
        if lost < 0:
            self.journal.write(log.ClockStepped(now, lost))
        if room.seq and (lost > 0 or any(seat.present for seat in room.people().values())):
            self.journal.write(log.Resumed(now, max(lost, 0)))
        self._schedule_auto(now)
        self._tick(room.time(wall))

    def step_clock(self, wall: int, ms: int) -> None:
        """The time of day has just jumped by `ms`, to `wall`."""
        if not self.journal.closed:
            self.journal.write(log.ClockStepped(self.room.time(wall - ms), ms))
            self._plan()

    def tick(self, wall: int) -> int:
        """Does what is due, and returns the room's time."""
        now = self.room.time(wall)
        if now >= self.due:
            match = self.room.playing
            if match and now < self._clocks_due and not match.is_dead(now):
                self.due = min(self._clocks_due, match.look_at or math.inf)
            else:
                self._tick(now)
        return now

    def _tick_for(self, wall: int, seat: int) -> tuple[int, int]:
        auto = self.queues[seat].auto
        return self.tick(wall), auto.seat

    def pings(self) -> wire.Pings:
        seats = zip(self.room.seats, self.queues, strict=True)
        return wire.Pings(tuple(0 if s and s.occupant.level else q.round_trip for s, q in seats))

    def deadline(self) -> int | None:
        """When the room must next be looked at, even if nobody is in it."""
        return self.journal.kind.deadline(self.room, self._settings.keep_saved_days * 1440 * MINUTE)

    def call_off(self, wall: int, closing: Closing) -> None:
        self.tick(wall)
        if not self.journal.closed:
            self.journal.close(closing)
            self._plan()

    # Coming and going

    def arrive(
        self,
        wall: int,
        listener: Listener,
        occupant: log.Occupant,
        join: wire.Join,
        count_rematch: Callable[[], None],
    ) -> int:
        now, journal = self.tick(wall), self.journal
        if journal.closed:
            raise no_such_room()
        seat = seating.sit(journal, occupant, join.takeover, now)
        if journal.listeners[seat]:
            journal.dismiss(seat, Closed(Code.REPLACED, REPLACED))
        # The new socket sends again whatever the old one left waiting.
        queue = self.queues[seat]
        queue.clear()
        queue.last_id, queue.count_rematch = self.room.seat(seat).last_id, count_rematch
        queue.auto.auto_play = join.auto_play
        self._automated |= join.auto_play
        self._tick(now)
        seat = queue.auto.seat
        journal.listen(seat, listener, legal=join.legal)
        self.sync(wall, listener, seat)
        return seat

    def depart(self, wall: int, seat: int) -> None:
        now, seat = self._tick_for(wall, seat)
        self.journal.listen(seat, None)
        self.queues[seat].clear()
        self.queues[seat].round_trip = None
        if not self.journal.closed:
            self.journal.write(log.Away(now, seat))
            self._plan()

    def sync(self, wall: int, listener: Listener, seat: int | None) -> None:
        now, seat = (self.tick(wall), None) if seat is None else self._tick_for(wall, seat)
        journal = self.journal
        journal.send(messages.snapshot(self.room, seat, now), listener)
        # With entries waiting, the legal moves follow them anyway.
        if seat in journal.wants_legal and not (journal.outbox and journal.outbox.entries):
            journal.send(messages.legal(self.room, seat), listener)

    # What a seat asks for

    def command(self, wall: int, seat: int, command: wire.Command) -> None:
        queue, now = self.queues[seat], self.room.time(wall)
        if now >= self.due:
            now, seat = self._tick_for(wall, seat)
        if command.id <= queue.last_id:
            refused = RefusedError(Code.DUPLICATE, "That command has been judged. Ids must rise.")
            self._refuse(seat, command, refused)
        elif len(queue.waiting) >= MOST_WAITING:
            refused = RefusedError(Code.TOO_FAST, "Too many commands are waiting their turn.")
            self._refuse(seat, command, refused)
        else:
            queue.last_id = command.id
            if queue.waiting or self.journal.closed or not self._try(seat, command, now, None):
                queue.waiting.append(command)

    def finish(self, wall: int, seat: int) -> None:
        now, seat = self._tick_for(wall, seat)
        self.queues[seat].auto.finish(self.in_play(seat))
        self._schedule_auto(now)

    def set_auto_play(self, wall: int, seat: int, on: bool) -> None:
        now, seat = self._tick_for(wall, seat)
        self.queues[seat].auto.auto_play = on
        self._automated |= on
        # A player who comes back to a game must find its redo, which any move would wipe out.
        if self.room.playing and self.room.playing.undone:
            self._plan()
        else:
            self._schedule_auto(now)

    def note_help(self, wall: int) -> None:
        now = self.tick(wall)
        if self.room.playing and not (self.room.helped or self.journal.closed):
            self.journal.write(log.Helped(now))

    def in_play(self, seat: int) -> Match:
        match = self.room.playing
        if match is None or self.journal.closed:
            raise RefusedError(Code.NOT_NOW, "No game is in play.")
        if seat not in match.active:
            raise RefusedError(Code.NOT_NOW, "You are out of this match.")
        return match

    # Judging commands

    def _work(self, seat: int, now: int) -> None:
        """Judges the seat's waiting commands, until one must wait again."""
        queue = self.queues[seat]
        while queue.waiting and not self.journal.closed:
            held_until = queue.waits_until if queue.holding else None
            queue.waits_until, queue.holding = None, False
            if not self._try(seat, queue.waiting[0], now, held_until):
                break
            del queue.waiting[:1]

    def _try(self, seat: int, command: wire.Command, now: int, held_until: int | None) -> bool:
        """Gives the command its verdict. False if it must wait, for the seat's pace or as a claim.

        Every move comes through here, so it calls out only for what is rare.
        """
        room, queue, state = self.room, self.queues[seat], self.room.seats[seat]
        assert state
        # The server paces automatic moves alike for all, so no link is shorter.
        paced = held_until is None and (command.id or state.occupant.level)
        if paced and not queue.pace.take(now):
            return self._wait(queue, max(now + 1, math.ceil(queue.pace.ready_at())))
        match, claim, by_ms = room.playing, None, None
        overtaken: Sequence[int] = ()
        try:
            if state.commands >= self._most_moves and not isinstance(command, _ALWAYS_ALLOWED):
                raise RefusedError(Code.TOO_MANY, TOO_MANY_MOVES)
            if type(command) is not wire.Play:
                self._judge(seat, command, now)
                return True
            move = parse_move(command.move)
            if move is ROTATE:
                raise RefusedError(Code.NOT_ALLOWED, ONLY_THE_DEALER)
            if move.target[0] == "f" and room.header.mode == "live":
                claim = move
                if match and claims.may_be_contested(match, seat, move):
                    cap, queues = self._cap(), self.queues
                    if paced and (hold := claims.hold(match, queues, seat, move, cap, now)):
                        queue.holding = True
                        return self._wait(queue, now + hold)
                    if overtaken := claims.overtaken(match, queues, seat, move):
                        by_ms = (queues[overtaken[0]].waits_until or 0) - (held_until or now)
                        by_ms = max(1, by_ms)
            match = self.in_play(seat)
            self.journal.play(log.Moved(now, seat, command.id, command.move, by_ms), move)
        except (RefusedError, SolitaireError) as error:
            beaten = claim and self._beaten(seat, claim, held_until, now)
            self._refuse(seat, command, beaten or as_refusal(error))
            return True
        if self._automated or match.standing or match.turn is not None or not room.playing:
            self._schedule_auto(now)
        else:
            # Every other deadline is only ever put off by a move, and is worked out when it comes.
            look_at, due = match.look_at, self._clocks_due
            self.due = look_at if look_at is not None and look_at < due else due
        for other in overtaken:
            if self.queues[other].holding:
                self._work(other, now)
        return True

    def _wait(self, queue: CommandQueue, until: int) -> Literal[False]:
        queue.waits_until = until
        self._clocks_due, self.due = min(self._clocks_due, until), min(self.due, until)
        return False

    def _beaten(
        self, seat: int, claim: Move, held_until: int | None, now: int
    ) -> RefusedError | None:
        if (match := self.room.match) is None:
            return None
        others = [other for other in match.seats if other != seat]
        ahead = claims.head_start(match, self.queues, seat, claim, others, self._cap(), now)
        return claims.beaten(match, seat, claim, held_until or now + ahead)

    def _judge(self, seat: int, command: wire.Command, now: int) -> None:
        journal, id = self.journal, command.id
        match command:
            case wire.Ready():
                entry = log.Readied(now, seat, id, command.ready, command.deal)
                seating.get_ready(journal, entry, self.queues[seat].count_rematch)
            case wire.Start():
                started = log.Started(now, seat, id)
                seating.get_ready(journal, started, self.queues[seat].count_rematch)
            case wire.AddBot():
                seating.add_bot(journal, seat, command, now)
            case wire.Done():
                done.check(self.room, self.in_play(seat), seat, command)
                journal.write(log.Declared(now, seat, id, command.done, command.stand))
                self._schedule_auto(now)
            case wire.Pass() | wire.Resign():
                self.in_play(seat)
                passes = isinstance(command, wire.Pass)
                journal.write((log.Passed if passes else log.Resigned)(now, seat, id))
                self._schedule_auto(now)
            case wire.Undo() | wire.Redo() | wire.Rewind():
                if not self.in_play(seat).terms.assisted:
                    raise RefusedError(Code.NOT_ALLOWED, "There is no undo in this game.")
                if isinstance(command, wire.Rewind):
                    journal.write(log.Rewound(now, seat, id, command.to))
                else:
                    undoes = isinstance(command, wire.Undo)
                    journal.write((log.Undone if undoes else log.Redone)(now, seat, id))
            case wire.Remove():
                seating.remove_guest(journal, log.Removed(now, seat, id, command.seat))
                self.queues[command.seat].clear()
                self.queues[command.seat].round_trip = None
            case wire.Leave():
                self.queues[seat].clear()
                seating.leave(journal, seat, now)
                self._schedule_auto(now)
        self._plan()

    def _refuse(self, seat: int, command: wire.Command, why: RefusedError) -> None:
        if command.id:
            self.journal.send(why.refusal(command.id), self.journal.listeners[seat])

    def _cap(self) -> int:
        return self._settings.rated_hold_ms if self.room.rated else self._settings.hold_ms

    # What happens by itself

    def _tick(self, now: int) -> None:
        room, journal, deadline = self.room, self.journal, self.deadline()
        if deadline is not None and now >= deadline and not journal.closed:
            if room.playing and journal.kind.ranked:
                journal.write(log.Ended(now, "time", room.playing.on_count("time").winner))
            else:
                journal.close(journal.kind.at_deadline(room))
        if not journal.closed:
            for seat, at in seating.lapses(room).items():
                if now >= at:
                    journal.write(log.Left(now, seat))
            if room.starts_at is not None and now >= room.starts_at:
                self._deal(now)
            for seat in soonest_first(self.queues):
                if now >= (self.queues[seat].waits_until or math.inf):
                    self._work(seat, now)
            if room.playing:
                self._run_clocks(room.playing, now)
            for seat in range(len(self.queues)):
                self._act(seat, now)
        self._plan()

    def _deal(self, now: int) -> None:
        seats, self.queues = len(self.queues), [self.queues[seat] for seat in self.room.staying]
        self.journal.write(self._dealer.deal(self.room, now))
        for seat, queue in enumerate(self.queues):
            queue.auto.new_deal(seat)
        for listener in self.journal.listeners if len(self.queues) < seats else ():
            self.journal.send(self.pings(), listener)
        self._schedule_auto(now)

    def _run_clocks(self, match: Match, now: int) -> None:
        if ending := match.ending(now):
            self.journal.write(log.Ended(now, ending.cause, ending.winner))
        elif forfeits := match.forfeits(now):
            self.journal.write(log.Forfeited(now, forfeits[0]))
            self._schedule_auto(now)
        elif match.must_rotate(now):
            for seat in match.active:
                self.journal.play(log.Moved(now, seat, 0, str(ROTATE)), ROTATE)
            self._schedule_auto(now)
        elif match.is_dead(now) and not self.room.stuck:
            self.journal.write(log.Stuck(now))
        elif match.turn is not None and now >= (match.turn_ends_at or math.inf):
            self.queues[match.turn].auto.end_turn(match, now)
            self._schedule_auto(now)

    def _act(self, seat: int, now: int) -> None:
        queue, match = self.queues[seat], self.room.playing
        if not match or queue.auto.acts_at is None or now < queue.auto.acts_at:
            return
        if queue.waiting:
            queue.auto.acts_at = max(now + 1, queue.waits_until or 0)
            return
        turn = match.turn
        if move := queue.auto.next_move(match, now):
            queue.waiting.append(wire.Play(0, str(move)))
            self._work(seat, now)
        elif match.turn != turn:
            self._schedule_auto(now)

    def _schedule_auto(self, now: int) -> None:
        for queue in self.queues:
            if match := self.room.playing:
                queue.auto.schedule(match, now)
        self._automated = any(queue.auto.is_active for queue in self.queues)
        self._plan()

    def _plan(self) -> None:
        """Works out `due` afresh."""
        match = self.room.playing
        times = [match.due() if match else self.room.starts_at, self.deadline()]
        times += seating.lapses(self.room).values()
        for queue in self.queues:
            times += queue.waits_until, queue.auto.acts_at if match else None
        due = earliest(*times)
        self.due = self._clocks_due = math.inf if due is None or self.journal.closed else due
        if match and match.look_at is not None and not self.journal.closed:
            self.due = min(self.due, match.look_at)
