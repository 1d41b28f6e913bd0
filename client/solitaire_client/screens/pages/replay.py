"""A finished game, played again from its record."""

from bisect import bisect_right
from functools import partial
from itertools import count
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from solitaire_client.piles import count_of, pile_title, takes
from solitaire_client.result_words import ending_words
from solitaire_client.screens.desk import Action, Desk, Page
from solitaire_client.screens.paint.canvas import Box, Canvas, Span
from solitaire_client.screens.paint.chart import chart
from solitaire_client.screens.parts.dialogs import Ask, play_again, tell
from solitaire_client.screens.parts.frame import foot, status
from solitaire_client.screens.parts.text_page import TextPage
from solitaire_client.screens.start import OpenPractice, OpenReview
from solitaire_client.screens.table.bars import (
    ROOM_FOR_RACERS,
    SeatTag,
    felt_of,
    racers_bar,
    score_bar,
    way_home,
)
from solitaire_client.screens.table.felt import Felt
from solitaire_client.screens.table.motion import FRAME
from solitaire_client.wording import clock, record_names, safe
from solitaire_engine.cards import label
from solitaire_engine.errors import IllegalMoveError, NotationError, SolitaireError
from solitaire_engine.moves import DRAW, ROTATE, Move
from solitaire_engine.records.record import Record, moves_of, set_table
from solitaire_engine.rules.description import describe
from solitaire_engine.view import View

_SPEEDS: Final = (0.25, 0.5, 1, 2, 4, 8, 16)
_UNTIMED: Final = 700
"""The milliseconds given to a move that the record does not time."""
_LONGEST_WAIT: Final = 3000
_KEYS: Final = (
    "Space plays and pauses. + and - change the speed.",
    "← and → step by one move, PgUp and PgDn by ten. Home and End go to either end.",
    "r reveals the hidden cards, c charts the cards home, and s saves the record.",
    "p plays on from here, as practice.",
)
_KEYS_IF_OFFERED: Final = {
    "e": "e reviews the game.",
    "w": "w shows the win that was missed.",
    "tab": "Tab goes to the next player.",
    "a": "a plays the deal again.",
}
_DRAWS: Final = {"deal": "a row is dealt", "shift": "the cards are shifted"}


class Step(NamedTuple):
    """The table after a move. `at` is its time in the replay, which cuts long pauses short."""

    view: View
    ms: int = 0
    at: int = 0
    seat: int = 0
    move: Move | None = None


def steps_of(record: Record) -> list[Step]:
    table = set_table(record, reveal=True)
    steps = [Step(table.view)]
    try:
        for seat, move, ms in moves_of(record):
            last = steps[-1]
            ms = last.ms + _UNTIMED if ms is None else max(ms, last.ms)
            made, _ = table.play(seat, move)
            steps.append(
                Step(table.view, ms, last.at + min(ms - last.ms, _LONGEST_WAIT), seat, made)
            )
    except (IllegalMoveError, NotationError) as error:
        raise SolitaireError(f"Move {len(steps)} of this record cannot be made. {error}") from None
    return steps


class ReplayPage(Page):
    reviewable = True

    def __init__(
        self,
        desk: Desk,
        record: Record,
        me: str | None = None,
        *,
        stored: bool = False,
        seat: int = 0,
    ) -> None:
        """If `me` played, that seat is the nearer. A `stored` record is the server's."""
        super().__init__(desk)
        self._source = record.id if stored and record.id else record
        self.record, self.steps = record, steps_of(record)
        self._rules = set_table(record).rules
        self._seats = range(len(record.deals))
        self._names = record_names(record)
        homes = [layout.home for layout in self.steps[-1].view.layouts]
        self._ending = ending_words(record, homes, self._rules.goal)
        self._lines = [
            [(s.ms, s.view.layouts[seat].home) for s in self.steps] for seat in self._seats
        ]
        near = self._names.index(me) if me in self._names else seat
        self.felt = Felt(describe(self._rules), self._rules, self.steps[0].view, near)
        self.index, self.speed, self.charted = 0, 1.0, False
        self._playing: tuple[float, float] | None = (desk.clock(), 0)
        """When playing began, and from what time in the replay."""

    def actions(self) -> list[Action]:
        turn = [Action("tab", "side", self._turn_round)] * (len(self._seats) > 1)
        if len(self._seats) > 1 and self.record.id and self.record.seed:
            label = "" if self._playing or self.index < len(self.steps) - 1 else "again"
            turn.append(Action("a", label, partial(play_again, self.desk, self.record.id)))
        roomy = self.desk.size[0] >= 120
        return [
            Action(" ", "pause" if self._playing else "play", self._play_or_pause),
            Action("left", "", partial(self._step, -1)),
            Action("right", "", partial(self._step, 1)),
            Action("pageup", "", partial(self._step, -10)),
            Action("pagedown", "", partial(self._step, 10)),
            Action("home", "", partial(self._step, -len(self.steps))),
            Action("end", "", partial(self._step, len(self.steps))),
            *(Action(key, "", partial(self._hurry, 1)) for key in ("+", "=", "up")),
            *(Action(key, "", partial(self._hurry, -1)) for key in ("-", "down")),
            Action("r", "hide" if self.felt.reveal else "reveal", self._reveal),
            Action("c", "chart" * roomy, self._chart),
            Action("s", "save" * (roomy or not turn), self._ask_where),
            *[Action("e", "review", self._open_review)] * self.reviewable,
            Action("p", "play on", self._play_on),
            *turn,
            Action("?", "help", self._help),
            *super().actions(),
        ]

    def _now(self) -> float:
        if not self._playing:
            return self.steps[self.index].at
        began, start = self._playing
        return start + (self.desk.clock() - began) * 1000 * self.speed

    def _show(self, index: int) -> None:
        index = max(0, min(index, len(self.steps) - 1))
        fly = abs(index - self.index) == 1 and self.desk.settings.animation
        self.index = index
        self.felt.see(self.steps[index].view, self.desk.clock(), fly=fly)

    def _play_or_pause(self) -> None:
        if not self._playing and self.index == len(self.steps) - 1:
            self._show(0)
        self._playing = None if self._playing else (self.desk.clock(), self._now())

    def _step(self, by: int) -> None:
        self._playing = None
        self._show(self.index + by)

    def _hurry(self, by: int) -> None:
        self._playing = self._playing and (self.desk.clock(), self._now())
        self.speed = _SPEEDS[max(0, min(_SPEEDS.index(self.speed) + by, len(_SPEEDS) - 1))]

    def _open_review(self) -> None:
        self._step(0)
        self.desk.go(OpenReview(self._source, self.felt.seat))

    def _play_on(self) -> None:
        self._step(0)
        self.desk.go(OpenPractice(self._source, self.index, self.felt.seat))

    def _help(self) -> None:
        self._step(0)
        offered = {action.key for action in self.actions()}
        more = (words for key, words in _KEYS_IF_OFFERED.items() if key in offered)
        self.desk.open(TextPage(self.desk, "Replay", (*_KEYS, *more, *self.felt.game.rules)))

    def _reveal(self) -> None:
        self.felt.reveal = not self.felt.reveal

    def _chart(self) -> None:
        self.charted = not self.charted

    def _turn_round(self) -> None:
        felt = self.felt
        self.felt = Felt(felt.game, felt.rules, felt.view, felt.seats[1])
        self.felt.reveal = felt.reveal

    def _ask_where(self) -> None:
        stem = self.felt.game.id
        names = (f"{stem}-{number}.json" for number in count(1))
        free = next(name for name in names if not Path(name).exists())
        self.desk.open(Ask(self.desk, "Save the record", "In which file?", self._save, free))

    def _save(self, name: str) -> None:
        try:
            path = Path(name).expanduser().absolute()
            with path.open("xb") as file:
                file.write(msgspec.json.encode(self.record) + b"\n")
        except (OSError, RuntimeError) as error:
            why = error.strerror if isinstance(error, OSError) else error
            tell(self.desk, "Not saved", f"{safe(name)}: {why}.")
        else:
            tell(self.desk, "Saved", f"{safe(path)}\n\nCheck it with: dsol verify FILE")

    def wake_in(self) -> float | None:
        if self.felt.motion.flying(self.desk.clock()):
            return FRAME
        if not self._playing:
            return None
        return max(FRAME, (self.steps[self.index + 1].at - self._now()) / 1000 / self.speed)

    def draw(self, canvas: Canvas) -> None:
        if self._playing:
            self._show(bisect_right(self.steps, self._now(), key=lambda step: step.at) - 1)
            self._playing = self._playing if self.index < len(self.steps) - 1 else None
        look, step, felt = canvas.look, self.steps[self.index], self.felt
        layouts = step.view.layouts
        tags = [SeatTag(n, self._names[n], count_of(felt.game, layouts[n])) for n in felt.seats]
        room = felt_of(canvas.box)
        if racers := len(tags) > 2 and not step.view.shared and canvas.height >= ROOM_FOR_RACERS:
            room = room._replace(y=room.y + 1, height=room.height - 1)
        plan = felt.draw(canvas, room, self.desk.clock(), marks=False, tags=tags)
        if racers:
            racers_bar(canvas, 1, tags[1:])
        lines, total = {seat: self._lines[seat] for seat in felt.seats}, self.steps[-1].ms
        if self.charted:
            box = Box(room.x, room.bottom - 10, room.width, 10).middle(90, 10)
            chart(canvas, canvas.panel(box), lines, total, step.ms)
        elif plan.log:
            chart(canvas, plan.log, lines, total, step.ms)
        facts = [
            Span(f"speed ×{self.speed:g}", look.soft),
            Span(f"{clock(step.ms)} of {clock(total)}", look.text, True),
        ]
        if len(tags) > 1:
            score_bar(canvas, felt.game, tags, facts)
        else:
            way_home(canvas, felt.game.name, tags[0].tally, self._rules.goal, facts)
        status(
            canvas,
            Span(self._words(step), look.text),
            f"move {self.index} of {len(self.steps) - 1}",
        )
        foot(canvas, self.actions(), [("←→", "step"), ("+-", "speed")])

    def _words(self, step: Step) -> str:
        if step is self.steps[-1]:
            return f"The end. {self._ending}"
        if step.move is None:
            return "The deal."
        (card, source, target), game = step.move, self.felt.game
        if step.move == DRAW:
            did = _DRAWS.get(game.draw, "the stock is turned")
        elif step.move == ROTATE:
            did = "all are stuck, so the stock's top card goes to the bottom"
        elif target in takes(game, "partner"):
            partner = self.steps[self.index - 1].view.layout(step.seat).piles[target].cards[-1]
            did = f"{label(card)} pairs with {label(partner)}"
        else:
            did = f"{label(card)} from {pile_title(game, source)} to {pile_title(game, target)}"
        if len(self._seats) > 1:
            return f"{self._names[step.seat]}: {did}."
        return f"{did[0].upper()}{did[1:]}."
