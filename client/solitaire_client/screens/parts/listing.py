"""A page that lists what the server says, a page at a time."""

import asyncio
from collections.abc import Sequence
from typing import Final, TypeAlias

from solitaire_client.paging import largest_page
from solitaire_client.screens.desk import FAULTS, Action, Desk, Page
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip, padded
from solitaire_client.screens.parts.dialogs import fail
from solitaire_client.screens.parts.frame import framed
from solitaire_client.screens.parts.rows import Row, Rows

Columns: TypeAlias = Sequence[tuple[str, int]]
"""Each heading and its width, which is negative for a column set to the right."""

_WIDTH: Final = 80
_LONGEST_PAGE: Final = 50


class ListingPage(Page):
    title = ""
    columns: Columns = ()
    empty = ""
    heading_rows = 0
    least_rows = 8

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.lines: list[Row] = []
        self.rows = Rows(lambda: self.lines)
        self.offset = self.total = 0
        self.loading = True
        self.fault = ""
        self._longest = _LONGEST_PAGE
        self._fetching: asyncio.Task[None] | None = None

    async def fetch(self) -> None:
        """Sets `lines`, and where there are pages, `total`."""
        raise NotImplementedError

    def heading(self) -> list[str]:
        return []

    def line(self, *values: object) -> str:
        return cells(self.columns, *values)

    @property
    def limit(self) -> int:
        return max(1, min(self._longest, self.desk.size[1] - 6 - self.heading_rows))

    def opened(self) -> None:
        self.load()

    def load(self, offset: int = 0) -> None:
        if self._fetching:
            self._fetching.cancel()
        self.offset, self.loading, self.fault, self.rows.at = offset, True, "", 0
        self._fetching = self.later(self._load())

    async def _load(self) -> None:
        wanted, longest = self.limit, self._longest

        async def fetch(rows: int) -> None:
            self._longest = rows if rows < wanted else longest
            await self.fetch()

        try:
            await largest_page(fetch, wanted)
        except FAULTS as error:
            self.lines, self.fault, self._longest = [], str(error), longest
            if self.desk.starting:
                fail(self.desk, error)
        self.loading = self.desk.starting = False

    def actions(self) -> list[Action]:
        retry = [Action("enter", "try again", self.load)] if self.fault else []
        return [*retry, *super().actions()]

    def key(self, key: str) -> None:
        at_end = self.rows.at >= len(self.lines) - 1
        if key == "pagedown" or (key in ("down", "wheel-down") and at_end and self.total):
            self._turn(1)
        elif key == "pageup" or (key in ("up", "wheel-up") and not self.rows.at and self.total):
            self._turn(-1)
        elif not self.act(key):
            self.rows.key(key)

    def _turn(self, step: int) -> None:
        offset = self.offset + len(self.lines) if step > 0 else max(0, self.offset - self.limit)
        if offset != self.offset and offset < self.total and not self.loading:
            self.load(offset)
            self.rows.at = 0 if step > 0 else self.limit - 1

    def draw(self, canvas: Canvas) -> None:
        look, felt = canvas.look, framed(canvas, self, self.title)
        height = max(len(self.lines), self.least_rows) + self.heading_rows + 4
        outer = felt.middle(_WIDTH + 4, felt.height if self.total > len(self.lines) else height)
        box = canvas.panel(outer).inset(-1, 0)
        for y, text in enumerate(self.heading(), box.y):
            first = y == box.y
            canvas.write(
                box.x + 1, y, clip(text, box.width - 2), look.text if first else look.soft, first
            )
        self.draw_border(canvas, outer)
        top = box.y + self.heading_rows
        self.draw_rows(canvas, box._replace(y=top, height=box.bottom - top))
        if self.total > len(self.lines) > 0:
            place = f" {self.offset + 1}–{self.offset + len(self.lines)} of {self.total} "
            ends = Span(" PgUp ", look.accent), Span(" PgDn ", look.accent)
            canvas.centre(outer, outer.bottom - 1, ends[0], Span(place, look.soft), ends[1])
            half = Box(outer.x, outer.bottom - 1, outer.width // 2, 1)
            canvas.button(half, lambda: self._turn(-1))
            canvas.button(half._replace(x=half.right), lambda: self._turn(1))

    def draw_border(self, canvas: Canvas, panel: Box) -> None:
        """Whatever the page writes on its panel's frame."""

    def draw_rows(self, canvas: Canvas, box: Box) -> None:
        look, y = canvas.look, box.y
        canvas.write(box.x + 1, y, self.line(*(name for name, _ in self.columns)), look.accent)
        canvas.write(box.x, y + 1, "─" * box.width, look.line)
        room = Box(box.x, y + 2, box.width, box.bottom - y - 2)
        if self.lines:
            self.rows.draw(canvas, room)
        else:
            words = self.fault or ("Asking the server…" if self.loading else self.empty)
            canvas.paragraph(room.inset(1, 1), words, look.bad if self.fault else look.soft)


def cells(columns: Columns, *values: object) -> str:
    return "  ".join(padded(str(v), n) for v, (_, n) in zip(values, columns, strict=True))
