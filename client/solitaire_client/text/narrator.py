"""What happens in a room, told as it happens. It does no I/O."""

from collections.abc import Iterator

from msgspec.structs import replace

from solitaire_client.library.prediction import known_rules
from solitaire_client.library.room import read_listed
from solitaire_client.library.room_link import Disconnected, Event
from solitaire_client.match_words import (
    DONE_WITHDRAWN,
    ROTATED,
    dealt_words,
    next_match_words,
    own_hindsight,
    placings_words,
    series_result,
    withdraws_done,
)
from solitaire_client.piles import is_home, kind_of, pile_title, takes
from solitaire_client.result_words import result_words
from solitaire_client.reviews import help_words
from solitaire_client.text.describing import (
    card_words,
    cards_words,
    foundations_line,
    move_words,
    sentence,
    table_lines,
)
from solitaire_client.wording import counted, rating_words, seat_name, series_goes_on, staying
from solitaire_engine.cards import spoken
from solitaire_engine.moves import DRAW, ROTATE, STOCK, WASTE
from solitaire_engine.rules.description import GameInfo
from solitaire_engine.view import Carry, Flip, Layout, Played, View, advance
from solitaire_protocol.common import Closed, Refused
from solitaire_protocol.room import Delta, Hint, RoomState, Said, SeatState, Snapshot, Winnable


class Narrator:
    """Keeps a view and a state of its own, since a room's may be ahead of the event in hand."""

    def __init__(self, first: Snapshot) -> None:
        self.muted = self.hide_steps = False
        self._game, self._seat = first.game, first.seat
        self._state, self._view = first.room, first.view
        self._rules = known_rules(first)
        self._lost = self._rotating = False

    def opening(self) -> list[str]:
        state = self._state
        lines = [
            f"{seat_name(state, seat)} is at the table."
            for seat, player in enumerate(state.seats)
            if player and seat != self._seat
        ]
        lines += [f"Waiting for {name} to sit down." for name in state.expected if name]
        if state.phase == "over":
            return [*lines, *self._result()]
        return [*lines, *self._begin()] if state.phase == "playing" else lines

    def tell(self, event: Event) -> list[str]:
        match event:
            case Delta():
                return list(self._delta(event))
            case Snapshot():
                return list(self._snapshot(event))
            case Refused() | Closed():
                return [event.message]
            case Disconnected() if not self._lost:
                self._lost = True
                return [f"{event.message} Trying again; your seat is kept."]
            case Said() if not self.muted:
                return [f"{self._who(event.seat)} said: {event.phrase}"]
            case Hint() if event.move and self._view:
                layout = self._view.layout(self._seat or 0)
                words = move_words(self._game, read_listed(event.move), layout)
                return [f"Hint: {words}. Type {event.move.lower()}."]
            case Winnable():
                back = "Type go back to return there." * (event.back_to is not None)
                return [event.words, help_words(self._state) * (event.winnable is not None), back]
            case Hint():
                return ["There is no hint to give."]
        return []

    def _snapshot(self, snapshot: Snapshot) -> Iterator[str]:
        if self._lost:
            self._lost = False
            yield "Connected again."
        if len(snapshot.room.seats) != len(self._state.seats):
            # The table has closed up, so the seats have new numbers and the game new piles.
            self._game, self._seat, self._rules = (
                snapshot.game,
                snapshot.seat,
                known_rules(snapshot),
            )
            seats, host = snapshot.room.seats, snapshot.room.host
            self._state = replace(self._state, seats=seats, host=host, phase="countdown")
            yield f"The table is now for {len(snapshot.room.seats)}."
        missed = snapshot.view != self._view and self._state.phase == "playing"
        self._view = snapshot.view
        if missed:
            yield from self._table()
        yield from self._state_change(snapshot.room)

    def _delta(self, delta: Delta) -> Iterator[str]:
        before = self._view
        if delta.view:
            self._view = delta.view
            stepped = self._state.phase == "playing" and self._state.assisted
            if before and stepped and not self.hide_steps:
                yield from self._stepped(before, delta.view)
        elif delta.played and before:
            self._view = advance(before, delta.played)
            yield self._played(delta.played, before, self._view)
        if withdraws_done(delta, self._state, self._seat) and not self._rotating:
            yield DONE_WITHDRAWN
        if delta.room:
            yield from self._state_change(delta.room)

    def _played(self, played: Played, before: View, after: View) -> str:
        seat = played.seat
        went_home = played.home != before.layouts[seat].home
        count = f" {played.home} home." if went_home else ""
        told, self._rotating = self._rotating, played.move == str(ROTATE)
        if self._rotating:
            # Each seat's rotation is a move of its own, and the first tells of them all.
            first = next(n for n, each in enumerate(self._state.seats) if each and not each.retired)
            return ROTATED if seat == first or not told else ""
        if not played.move:
            return f"{self._who(seat)} has{count}" if went_home else ""
        words = played_words(self._game, played, before.layout(seat), after.layout(seat)) + count
        if seat == self._seat:
            return words
        if self._state.mode != "live" or self._seat is None:
            return f"{self._who(seat)}: {words}"
        # A live opponent's every move would drown out one's own, and only these matter.
        card = read_listed(played.move).card
        return f"{self._who(seat)} sent {spoken(card)} home.{count}" if went_home else ""

    def _stepped(self, before: View, after: View) -> Iterator[str]:
        """An undo or a redo: the piles that differ."""
        was, now = before.layout(0), after.layout(0)
        yield f"{'Undone' if now.moves < was.moves else 'Redone'}."
        old = table_lines(self._game, was)
        yield from (line for line in table_lines(self._game, now) if line not in old)

    def _state_change(self, state: RoomState) -> Iterator[str]:
        before, self._state = self._state, state
        for seat, (was, now) in enumerate(zip(before.seats, state.seats, strict=True)):
            if news := self._seat_change(seat, was, now):
                yield news
        if state.host == self._seat != before.host and len(staying(state)) > 1:
            yield "You are the host now."
        if state.result and before.result and state.next_deal != before.next_deal:
            yield self._proposal()
        if (state.phase, state.match) != (before.phase, before.match):
            if state.phase == "countdown":
                yield "The match is about to start."
            elif state.phase == "playing":
                yield from self._begin()
            elif state.result:
                yield from self._result()
        elif state.turn != before.turn and state.phase == "playing":
            yield self._turn()
        if state.stuck and not before.stuck and not state.result:
            yield "No useful move is left. Type undo, or resign."

    def _proposal(self) -> str:
        state = self._state
        ready = (n for n, each in enumerate(state.seats) if each and each.ready and not each.level)
        if (by := next(ready, self._seat)) == self._seat or by is None:
            return ""
        accept = " Type again to accept." * (self._seat is not None)
        return f"{self._who(by)} proposes {next_match_words(state)}.{accept}"

    def _seat_change(self, seat: int, was: SeatState | None, now: SeatState | None) -> str:
        if was and now and now.retired and not was.retired:
            return f"{self._who(seat)} {'are' if seat == self._seat else 'is'} out of this match."
        if seat == self._seat:
            began = was and now and now.done and not was.done
            return "You have said that you are done." if began else ""
        if now is None or was is None:
            return f"{now.name} sits down." if now else f"{was.name} has left." if was else ""
        if now.left:
            return "" if was.left else f"{now.name} has left."
        if now.present != was.present:
            offered = self._state.result and was.ready and not now.present
            offered = offered and len(self._state.seats) == 2
            withdrawn = " There is no next game unless they return." if offered else ""
            return f"{now.name} is {'here' if now.present else 'away'}.{withdrawn}"
        if now.ready and not was.ready:
            again = self._state.result and not series_goes_on(self._state)
            return f"{now.name} {'wants to play again' if again else 'is ready'}."
        return f"{now.name} is done." if now.done and not was.done else ""

    def _begin(self) -> Iterator[str]:
        yield "The game is on."
        yield rating_words(self._state)
        yield dealt_words(self._state)
        yield from self._table()
        if self._state.turn is not None:
            yield self._turn()

    def _table(self) -> Iterator[str]:
        view, game = self._view, self._game
        if view is None:
            return
        if self._seat is not None:
            yield from table_lines(game, view.layout(self._seat))
        elif self._state.mode != "race":
            yield foundations_line(game, view.layout(0))
            for seat in range(len(view.layouts)):
                yield f"{self._who(seat)}'s cards:"
                yield from table_lines(game, view.layout(seat), foundations=False)

    def _turn(self) -> str:
        turn = self._state.turn or 0
        if turn != self._seat:
            return f"{self._who(turn)}'s turn."
        if self._view and self._rules and not self._rules.can_draw(self._view.layout(turn)):
            return "Your turn. You cannot draw, so type pass to end it."
        return "Your turn."

    def _result(self) -> Iterator[str]:
        state = self._state
        assert state.result
        yield result_words(state, self._seat, self._game, self._view)
        if state.result.ratings and self._seat is not None:
            yield f"Your rating changes by {state.result.ratings[self._seat]:+}."
        result, names = state.result, [self._who(n) for n in range(len(state.seats))]
        if len(names) > 2 or state.play_to:
            yield placings_words(names, result.placings, result.scores or result.home)
        if hindsight := own_hindsight(state, self._seat):
            yield hindsight.words
        players = [(name, each) for name, each in zip(names, state.seats, strict=True) if each]
        if result.scores:
            totals = ", ".join(f"{name} {each.points}" for name, each in players)
            yield f"Totals: {totals}. {series_result(state, self._seat)}".strip()
        elif state.best_of > 1:
            wins = ", ".join(f"{name} {each.wins}" for name, each in players)
            over = "" if state.series_winner is None else " The series is over."
            yield f"Best of {state.best_of}: {wins}.{over}"
        if state.result.record:
            yield f"To see it again: dsol replay {state.result.record}"

    def _who(self, seat: int) -> str:
        return "You" if seat == self._seat else seat_name(self._state, seat)


def played_words(game: GameInfo, played: Played, before: Layout, after: Layout) -> str:
    """A move, and whatever it brought to light."""
    move = read_listed(played.move)
    if move == DRAW:
        return _draw_words(game, played, after)
    if move == ROTATE:
        return "All are stuck, so the stock's top card goes to the bottom."
    parts, told = [move_words(game, move, before)], set()
    left = [move.source, *[move.target] * (move.target in takes(game, "partner"))]
    for step in played.steps[len(left) :]:
        if isinstance(step, Flip):
            parts.append(f"{spoken(step.card)} turns up on {pile_title(game, step.pile)}")
            told.add(step.pile)
        elif isinstance(step, Carry):
            parts.append(f"{cards_words(step.cards)} refills {pile_title(game, step.target)}")
            told.add(step.target)
    for name in left:
        if name not in told and kind_of(game, name) not in ("foundation", "slot"):
            cards = after.piles[name].cards
            shows = f"shows {card_words(cards[-1])}" if cards else "is empty"
            parts.append(f"{pile_title(game, name)} {shows}")
    for pile in game.piles:
        freed = set(left) & set(pile.covered_by) and pile.name not in told
        if freed and not any(after.piles[cover].cards for cover in pile.covered_by):
            cards = after.piles[pile.name].cards
            parts.append(f"{cards_words(cards)} is uncovered on {pile_title(game, pile.name)}")
    return " ".join(map(sentence, parts))


def _draw_words(game: GameInfo, played: Played, after: Layout) -> str:
    carries = [step for step in played.steps if isinstance(step, Carry)]
    if not carries:
        tops = [(pile.name, after.piles[pile.name].cards) for pile in game.piles]
        shown = (
            f"{pile_title(game, name)} {spoken(cards[-1])}"
            for name, cards in tops
            if cards and not is_home(game, name)
        )
        return f"Shifted. On top now: {', '.join(shown)}."
    stock = len(after.piles[STOCK].cards)
    empty = "" if stock else " The stock is empty."
    if game.stock_in_play and stock:
        empty = f" The stock shows {card_words(after.piles[STOCK].cards[-1])}."
    if carries[0].source == WASTE:
        return f"The waste is turned over. The stock has {counted(stock, 'card')}.{empty}"
    if carries[0].target != WASTE:
        dealt = (
            f"{cards_words(each.cards)} on {pile_title(game, each.target)}" for each in carries
        )
        return f"Dealt {', '.join(dealt)}.{empty}"
    *under, top = carries[0].cards
    return f"Drew {spoken(top)}{f', on top of {cards_words(under[::-1])}' if under else ''}.{empty}"
