"""What is said at the table: the status line, and the log of the latest plays."""

from collections import Counter, deque
from typing import Final, NamedTuple

from solitaire_client.library.room import Room
from solitaire_client.match_words import (
    DONE_WITHDRAWN,
    ROTATED,
    asks_if_done,
    dealt_words,
    names_of,
    own_seat,
    withdraws_done,
)
from solitaire_client.piles import in_rounds, is_home, only_target, why_no_deal
from solitaire_client.screens.keymap import Keymap, key_name
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip, padded
from solitaire_client.screens.paint.look import Look
from solitaire_client.screens.table.bars import short_name
from solitaire_client.screens.table.controls import Controls
from solitaire_client.screens.table.felt import Felt
from solitaire_client.screens.table.prompts import hand_words
from solitaire_client.wording import clock, seat_name
from solitaire_engine.cards import Card, label
from solitaire_engine.moves import ROTATE, parse_move
from solitaire_engine.play.match import MOST_ROTATIONS
from solitaire_protocol.room import Delta

NOTE_FOR: Final = 5.0
_STALL_SHOWN: Final = 30_000
_RETIRED: Final = "You are out of this match. The others play on."


class LogLine(NamedTuple):
    ms: int
    seat: int
    text: str


class Story:
    def __init__(self, room: Room, keymap: Keymap) -> None:
        self.room, self.keymap = room, keymap
        self.log: deque[LogLine] = deque(maxlen=8)
        self.lost = ""
        """Why the connection is down."""
        self.news = ""
        """The opponent's last play, shown when there is nothing else to say."""
        self.alert = ""
        """Why there is something new to do. It stays until the player acts."""
        self._state = room.state
        """As of the last delta heard, which the room's own may be ahead of."""
        self._rotations: Counter[int] = Counter()
        self._note = ("", False, 0.0)
        self._noted_in_turn: int | None = None

    def note(self, text: str, now: float, *, bad: bool = False) -> None:
        """Says something for a few seconds, or until the next key."""
        self._note, self._noted_in_turn = (text, bad, now + NOTE_FOR), self.room.state.turn

    def noted(self, now: float) -> str:
        """A refusal lapses with the turn in which it was made."""
        text, bad, until = self._note
        if bad and self._noted_in_turn != self.room.state.turn:
            self._note = ("", False, 0.0)
            return ""
        return text if now < until else ""

    def who(self, seat: int) -> str:
        return "You" if seat == self.room.seat else seat_name(self.room.state, seat)

    def record(self, seat: int, text: str, at: int) -> None:
        self.log.appendleft(LogLine(at - (self.room.state.started_at or 0), seat, text))

    def hear(self, delta: Delta, now: float) -> None:
        room, before, played = self.room, self._state, delta.played
        self._state = delta.room or before
        move = parse_move(played.move) if played and played.move else None
        if played and move == ROTATE:
            self._rotations[played.seat] += 1
            self.alert = self.news = ROTATED
        elif played and delta.stall_at is not None:
            self._rotations.clear()
        if played and move and move.card and is_home(room.game, move.target):
            self._went_home(delta, played.seat, move.card)
        if withdraws_done(delta, before, room.seat) and self.alert != ROTATED:
            self.alert = DONE_WITHDRAWN
        elif delta.id and delta.seat == room.seat:
            self.alert = ""
        if delta.room and delta.room.phase == "playing" and delta.room.match == before.match:
            for seat, (was, is_) in enumerate(zip(before.seats, delta.room.seats, strict=False)):
                if was and is_ and is_.retired and not was.retired and seat != room.seat:
                    self.note(f"{self.who(seat)} is out of this match. Play goes on.", now)
                    self.record(seat, "gave up", delta.at)

    def _went_home(self, delta: Delta, seat: int, card: Card) -> None:
        first = "" if delta.by_ms is None else f" first, by {delta.by_ms} ms"
        self.record(seat, label(card) + first, delta.at)
        if seat != self.room.seat or first:
            self.news = f"{self.who(seat)} played {label(card)}{first}."

    def status(self, look: Look, felt: Felt | None, now: float, *, can_finish: bool) -> Span:
        """Whose turn it is, and any clock that is running out, come before every message."""
        room = self.room
        if not room.connected and not room.closed:
            return Span(f"Reconnecting… {self.lost}", look.bad, True)
        playing, controls = room.state.phase == "playing", felt.controls if felt else None
        stall = self._stall()
        clocks = "" if stall and len(room.state.seats) > 2 else self._absence(), stall
        state = [self._turn(), *clocks] if playing else []
        urgent = ""
        if playing and felt and controls:
            urgent = hand_words(controls) or self._chance(felt, controls, can_finish)
        if note := self.noted(now):
            words = Span(note, look.bad if self._note[1] else look.text, self._note[1])
        elif not playing:
            words = Span("", look.text)
        elif urgent or any(clocks):
            why = "Nobody is making progress." if clocks[1] else ""
            words = Span(urgent or why, look.accent, True)
        elif room.seat is not None and not controls:
            words = Span(_RETIRED, look.text)
        elif controls and (dealt := self._dealt()):
            words = Span(dealt, look.text)
        elif felt and room.state.turn == room.seat and controls:
            ends = "draw" if felt.rules.can_draw(felt.hand.layout) else "pass"
            key = key_name(self.keymap.draw)
            words = Span(f"Make any moves, then {ends} with {key}.", look.text)
        else:
            by_turns = room.state.turn is not None
            words = Span(self.news or ("" if by_turns else self._advice(controls)), look.text)
        return words._replace(text=" ".join(filter(None, [*state, words.text])))

    def draw_log(self, canvas: Canvas, box: Box) -> None:
        look = canvas.look
        canvas.write(box.x, box.y, "─" * box.width, look.slot)
        for y, entry in zip(range(box.y + 1, box.bottom), self.log, strict=False):
            colour = look.text if y == box.y + 1 else look.soft
            spans = [
                Span(f"{clock(entry.ms):>5}  ", look.soft),
                Span(padded(short_name(self.who(entry.seat), 10), 10), look.seats[entry.seat]),
                Span(clip(f" {entry.text}", box.width - 17), colour),
            ]
            canvas.spans(box.x, y, spans)

    def _dealt(self) -> str:
        """Said for the first few seconds."""
        state = self.room.state
        fresh = self.room.now() - (state.started_at or 0) < NOTE_FOR * 1000
        return dealt_words(state) if fresh else ""

    def _left(self, at: int) -> str:
        return f"{max(0, -(-(at - self.room.now()) // 1000))} s"

    def _absence(self) -> str:
        for seat, player in enumerate(self.room.state.seats):
            if player and player.forfeit_at is not None and seat != self.room.seat:
                if len(self.room.state.seats) > 2:
                    return f"{self.who(seat)} is away ({self._left(player.forfeit_at)})."
                return (
                    f"{self.who(seat)} is away, and has {self._left(player.forfeit_at)} to return."
                )
        return ""

    def _stall(self) -> str:
        at = self.room.state.stall_at
        if at is not None and at - self.room.now() <= _STALL_SHOWN:
            ends = "The match ends"
            if in_rounds(self.room.game):
                spent = max(self._rotations.values(), default=0) >= MOST_ROTATIONS
                ends = "The round ends" if spent else "The stocks rotate"
            return f"{ends} in {self._left(at)}."
        return ""

    def _chance(self, felt: Felt, controls: Controls, can_finish: bool) -> str:
        state, keys = self.room.state, self.keymap
        if can_finish:
            return f"Every card can go home: press {key_name(keys.finish)} to finish."
        if state.stuck:
            if why_no_deal(felt.game, felt.hand.layout):
                return f"A space stops the deal, and no move helps. Press {keys.undo} to undo."
            return f"No useful move is left. Press {keys.undo} to undo, or Esc for a new deal."
        contested = felt.contested() if state.turn in (None, felt.seat) else {}
        for pile, card in contested.items():
            if key := controls.keys.sending_up(pile):
                holds = "You both hold" if len(state.seats) == 2 else "Be first with"
                return f"{holds} {label(card)}: press {key}."
        me = own_seat(state, felt.seat)
        if me and me.done:
            return f"You have said that you are done. Press {keys.done} to take that back."
        if asks_if_done(state, felt.seat, self.room.now()):
            return f"Are you done? If so, press {keys.done}. If not, play on."
        if self.alert:
            return self.alert
        seats = enumerate(state.seats)
        others = {n: each for n, each in seats if each and not each.retired and n != felt.seat}
        if others and all(each.done for each in others.values()):
            who = f"{names_of(state, list(others))} is" if len(others) == 1 else "The others are"
            return f"{who} done. When you are too, press {keys.done}."
        return ""

    def _turn(self) -> str:
        room, turn = self.room, self.room.state.turn
        if turn is None:
            return ""
        ends_at = room.state.turn_ends_at
        left = "" if ends_at is None else f" ({self._left(ends_at)})"
        return f"Your turn{left}." if turn == room.seat else f"{self.who(turn)}'s turn{left}."

    def _advice(self, controls: Controls | None) -> str:
        room, daily = self.room, self.room.state.daily
        if not controls:
            return "You are watching."
        if why_no_deal(controls.game, controls.hand.layout):
            return "No row can be dealt while a pile is empty."
        if room.view and room.view.layouts[room.seat or 0].moves > 5:
            return ""
        if daily and not (room.view and room.view.layouts[room.seat or 0].moves):
            kind = "Your ranked attempt: no undo or hints" if daily.ranked else "Practice"
            return (
                f"{kind}. This deal is {'proved' if daily.proved else 'not known to be'} winnable."
            )
        keys = controls.keys
        if keys.pairs:
            return "Press a card's key, then its partner's. Or click them."
        if only_target(controls.game):
            return "Press a card's key, or click it, to play it."
        if not keys.by_rank:
            choose = key_name(self.keymap.choose)
            return f"A pile's key makes its best move; {choose} first lets you choose. Or click."
        if keys.wide:
            return "A pile's key plays its card; with Shift, it sends it up. Or use the mouse."
        return "A pile's first key builds; its ↑ key sends a ▲ card up. Or use the mouse."
