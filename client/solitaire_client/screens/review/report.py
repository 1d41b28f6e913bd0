"""A review: the game as a chart, and from there its positions and the win that was missed."""

import asyncio
from functools import partial

from rich.cells import cell_len

from solitaire_client.reviews import Tell, review_of, winning_record
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import Action, Desk, Page
from solitaire_client.screens.pages.replay import ReplayPage, Step
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip, padded, wrapped
from solitaire_client.screens.paint.chart import chart
from solitaire_client.screens.parts.frame import framed
from solitaire_client.screens.parts.rows import Row, Rows
from solitaire_client.screens.parts.text_page import TextPage
from solitaire_client.screens.review.solving import SolverWait
from solitaire_client.screens.table.bars import short_name
from solitaire_client.wording import game_name, record_names, safe
from solitaire_engine.moves import parse_move
from solitaire_engine.records.record import Record, mode_of, set_table
from solitaire_engine.review.report import Mark, Review, SeatReview
from solitaire_engine.review.words import move_words, opening_words, time_words
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.review import Progress

_TURNS = ("mistake", "bad_luck", "lost", "unfinished")
_LONGEST_NAME = 10
ASK_AGAIN = 3.0


def open_review(desk: Desk, start: starts.OpenReview) -> None:
    async def work(tell: Tell) -> ReviewPage:
        # A game can be over while its cards are in play, as at a tournament's other tables.
        while True:
            try:
                record, found = await review_of(desk.visit, start.record, start.seat, tell)
                return ReviewPage(desk, record, found, stored=isinstance(start.record, str))
            except RefusedError as error:
                if error.code != Code.NOT_YET_PUBLIC:
                    raise
            tell(Progress(0, "Waiting: those cards are still in play."))
            await asyncio.sleep(ASK_AGAIN)

    desk.open(SolverWait(desk, "Reviewing the game.", work, desk.open))


class ReviewPage(Page):
    def __init__(self, desk: Desk, record: Record, found: Review, *, stored: bool) -> None:
        super().__init__(desk)
        self.record, self.found, self.stored = record, found, stored
        self._names, self.rules = record_names(record), set_table(record).rules
        turning = (n for n, mark in enumerate(found.marks) if mark.kind in _TURNS)
        self.rows = Rows(self._rows, next(turning, 0))

    def _rows(self) -> list[Row]:
        width = min(_LONGEST_NAME, max(map(cell_len, self._names)))
        names = [padded(short_name(name, width), width) for name in self._names]
        return [
            Row(f"{mark.move:>3} {names[mark.seat]} {mark.words}", self._look)
            for mark in self.found.marks
        ]

    @property
    def mark(self) -> Mark | None:
        return self.found.marks[self.rows.at] if self.found.marks else None

    def actions(self) -> list[Action]:
        desk, found = self.desk, self.found
        actions = [Action("enter", "table", self._look)]
        actions += [Action("w", "watch the win", self.watch)] * bool(found.win)
        if self.mark or found.at is not None:
            actions.append(Action("p", "play on", lambda: self._position().act("p")))
        if found.seats:
            actions.append(Action("d", "details", self._details))
        elif found.verdict == "mistake" and self.stored and self.record.seed:
            actions.append(Action("z", "puzzles", partial(desk.go, starts.OpenPuzzles())))
        return [*actions, *super().actions()]

    def key(self, key: str) -> None:
        if not self.act(key):
            self.rows.key(key)

    def _position(self) -> "PositionPage":
        return PositionPage(self, self.mark.at if self.mark else self.found.at or 0)

    def _look(self) -> None:
        self.desk.open(self._position())

    def watch(self) -> None:
        self.desk.open(WinPage(self.desk, *winning_record(self.record, self.found)))

    def _details(self) -> None:
        seats = zip(self._names, self.found.seats, strict=True)
        lines = [f"{name}: {' '.join(own.words)}" for name, own in seats]
        self.desk.open(TextPage(self.desk, "Review", [*self.found.words, *lines]))

    def draw(self, canvas: Canvas) -> None:
        look, found = canvas.look, self.found
        legend = [("↑↓", "moments")] * (len(found.marks) > 1)
        name = game_name(self.rules.game.id, mode_of(self.record))
        felt = framed(canvas, self, f"Review of {name}", legend)
        box = canvas.panel(felt.middle(110, 32)).inset(-1, 0)
        whose = f"{self._names[found.seat]}: " * bool(found.seats and not self.rules.shared)
        canvas.centre(box, box.y, Span(clip(whose + found.headline, box.width), look.accent, True))
        # A match needs the rows, so its sentences run on.
        paragraphs = [" ".join(found.words)] if found.seats else found.words
        words = [line for each in paragraphs for line in wrapped(safe(each), box.width) if line]
        figures = len(found.seats) + bool(found.seats)
        spare = box.height - 1 - len(words) - figures
        listed = min(len(found.marks), max(2, spare - 9)) if found.seats else 0
        plot = Box(box.x, box.y + 1, box.width, spare - listed - 1)
        y = plot.y
        if plot.height > 4:
            self._chart(canvas, plot)
            y = plot.bottom + (not found.seats)
        for line in words:
            y = canvas.paragraph(Box(box.x, y, box.width, 1), line, look.text)
        if found.seats:
            self._figures(canvas, Box(box.x, y, box.width, figures))
            y += figures + 1
            self.rows.draw(canvas, Box(box.x, y, box.width, box.bottom - y))

    def _chart(self, canvas: Canvas, box: Box) -> None:
        """By moves, which the marks count in. Under it is how long a win is proved to last."""
        look, found, moves = canvas.look, self.found, max(1, len(self.record.moves))
        left, columns = box.x + 4, box.width - 4
        banded = found.won_until is not None or found.lost_from is not None
        plot = Box(box.x, box.y + 1, box.width, box.height - 1 - banded)

        def column(move: int) -> int:
            return left + max(0, min(columns - 1, -(-move * columns // moves) - 1))

        for each in found.marks:
            canvas.write(column(each.move), box.y, "·", look.seats[each.seat], True)
        if mark := self.mark:
            x, words = column(mark.move), f" move {mark.move} "
            canvas.fill(Box(x, plot.y, 1, plot.height - 1), look.panel, "│", look.accent)
            canvas.write(x, box.y, "▼", look.accent, True)
            beside = x + 1 if x + len(words) < box.right else x - len(words)
            canvas.write(beside, box.y, words, look.accent)
        seats = sorted(range(len(found.chart)), key=lambda seat: seat != found.seat)
        lines = {seat: [(at, home) for at, _, home in found.chart[seat]] for seat in seats}
        chart(canvas, plot, lines, moves, end=f"move {len(self.record.moves)}")
        lost = box.right if found.lost_from is None else column(found.lost_from)
        won = left if found.won_until is None else min(lost, column(found.won_until + 1))
        won = box.right if found.won_until == len(self.record.moves) else won
        for start, stop, words, sign, colour in (
            (left, won, "winnable", "=", look.accent),
            (won, lost, "undecided", "?", look.soft),
            (lost, box.right, "no win left", "×", look.bad),
        ) * banded:
            words = f" {words} " * (stop - start > len(words) + 3)
            canvas.write(start, plot.bottom, words.center(stop - start, sign), colour)

    def _figures(self, canvas: Canvas, box: Box) -> None:
        look = canvas.look
        columns = [self._columns(own) for own in self.found.seats]
        widths = [len(title) + 2 for title in columns[0]]
        for y, cells in enumerate([columns[0], *(each.values() for each in columns)], box.y):
            text = "".join(f"{cell:>{width}}" for cell, width in zip(cells, widths, strict=True))
            canvas.write(box.x + 13, y, text, look.soft if y == box.y else look.text)
        for seat, name in enumerate(self._names):
            canvas.write(box.x, box.y + 1 + seat, short_name(name, 13), look.seats[seat], True)

    def _columns(self, own: SeatReview) -> dict[str, object]:
        spots = {"spots won-lost": f"{own.spots_won}-{own.spots_lost}"}
        return {
            "home": own.home,
            "a bot gets": "?" if own.bot_home is None else own.bot_home,
            "cards waited": len({each.card for each in own.missed}),
            **(spots if self.rules.shared else {}),
            "each move": time_words(own.ms // own.moves) if own.ms and own.moves else "",
        }


class PositionPage(ReplayPage):
    """The replay, stopped at a marked move. At the turning point it shows the better one."""

    reviewable = False

    def __init__(self, review: ReviewPage, at: int) -> None:
        found, mark = review.found, review.mark
        seat = mark.seat if mark and not review.rules.shared else found.seat
        super().__init__(review.desk, review.record, stored=review.stored, seat=seat)
        self._review, self._found = review, found
        self._step(at)

    def actions(self) -> list[Action]:
        watch = [Action("w", "watch the win", self._review.watch)] * bool(self._found.win)
        # The foot has no room for these beside that one.
        unlabelled = (" ", "c", "s", "a")
        quiet = (a._replace(label="") if a.key in unlabelled else a for a in super().actions())
        return [*watch, *quiet]

    def _at_the_turn(self) -> bool:
        return (self.index, self.felt.seat) == (self._found.at, self._found.seat)

    def draw(self, canvas: Canvas) -> None:
        better = self._found.better if self._at_the_turn() else None
        self.felt.hint = parse_move(better) if better else None
        super().draw(canvas)

    def _words(self, step: Step) -> str:
        found, mark = self._found, self._review.mark
        if self._at_the_turn() and found.better:
            better = opening_words(list(map(parse_move, found.win)))
            if not found.played:
                return f"A win begins with {better}."
            played = move_words(parse_move(found.played))
            both = f"Better: {better}. Played: {played}."
            return both if len(both) < self.desk.size[0] - 1 else f"Better: {better}."
        if mark and mark.at == self.index and mark.kind not in _TURNS:
            whose = f"{self._names[mark.seat]}: "
            fits = cell_len(whose + mark.words) < self.desk.size[0] - 1
            return safe(whose * fits + mark.words)
        return super()._words(step)


class WinPage(ReplayPage):
    reviewable = False

    def __init__(self, desk: Desk, record: Record, at: int) -> None:
        super().__init__(desk, record)
        self._parts_at = at
        self._step(at)
        self._play_or_pause()

    def _words(self, step: Step) -> str:
        if self.index == self._parts_at:
            return "The solver plays on from here, seeing every card."
        return "The solver: " * (self.index > self._parts_at) + super()._words(step)
