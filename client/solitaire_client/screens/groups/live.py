"""A page with tabs that the server keeps up to date."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from solitaire_client.group_words import ONLY_HERE
from solitaire_client.library.client import Client
from solitaire_client.screens.desk import FAULTS, Action, Desk, Page
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip, wrapped
from solitaire_client.screens.parts.dialogs import confirm, copy, keep_server, tell, wait_for
from solitaire_client.screens.parts.frame import framed, status
from solitaire_client.screens.parts.listing import Columns, cells
from solitaire_client.screens.parts.rows import Row, Rows
from solitaire_client.screens.parts.tabs import draw_tabs, tab_for
from solitaire_client.wording import safe

T = TypeVar("T")


class LiveRow(NamedTuple):
    """The cursor follows a line's `id`. `verb` is what Enter does there."""

    id: object
    row: Row
    verb: str = ""


def titles(columns: Columns) -> str:
    """As a row's `group`, which is written one cell to the left of its rows."""
    return " " + cells(columns, *(title for title, _ in columns))


class LivePage(Page, Generic[T]):
    stays = True

    def __init__(self, desk: Desk, client: Client, shown: T) -> None:
        super().__init__(desk)
        self.client, self.shown = client, shown
        self.tab = self.tabs()[0]
        self._lines: list[LiveRow] = []
        self._rows: list[Row] = []
        self._pinned = ""
        """A group that all the rows share, which stays in sight while they scroll."""
        self.rows = Rows(lambda: self._rows)
        self._following: asyncio.Task[None] | None = None

    # What each page gives

    def follow(self) -> AsyncGenerator[T, None]:
        raise NotImplementedError

    def title(self) -> str:
        raise NotImplementedError

    def tabs(self) -> Sequence[str]:
        raise NotImplementedError

    def heading(self) -> list[str]:
        """Lines over the tab's rows. The first is bold, and is cut short. The rest wrap."""
        raise NotImplementedError

    def lines(self) -> list[LiveRow]:
        raise NotImplementedError

    def status(self) -> str:
        raise NotImplementedError

    # Keeping up

    def opened(self) -> None:
        self.rebuild()
        self.uncovered()

    def uncovered(self) -> None:
        if not self._following or self._following.done():
            self._following = self.later(self._follow())

    def stop_following(self) -> None:
        """Until the page is next uncovered."""
        if self._following:
            self._following.cancel()
        self._following = None

    async def _follow(self) -> None:
        try:
            async with aclosing(self.follow()) as pages:
                async for page in pages:
                    # Reading a large page would hold up the keys of a match that lies over it.
                    if self.desk.is_covered(self):
                        self._following = None
                        return
                    self.take(page)
        except FAULTS as error:
            if not self.desk.is_covered(self):
                self.desk.uncover(self)
                self.close()
                tell(self.desk, safe(self.title()), safe(error))

    def take(self, shown: T) -> None:
        self.shown = shown
        if self.tab not in self.tabs():
            self.tab = self.tabs()[0]
        self.rebuild()

    def rebuild(self) -> None:
        chosen = self.chosen
        self._lines = self.lines()
        self._rows = [line.row for line in self._lines]
        groups = {row.group for row in self._rows}
        self._pinned = groups.pop() if len(groups) == 1 else ""
        if self._pinned:
            self._rows = [row._replace(group="") for row in self._rows]
        self.rows.at = max(0, min(self.rows.at, len(self._lines) - 1))
        if chosen:
            self.point_at(chosen.id)
        self.desk.changed()

    def point_at(self, id: object) -> None:
        found = (at for at, line in enumerate(self._lines) if line.id == id)
        self.rows.at = next(found, self.rows.at)

    @property
    def chosen(self) -> LiveRow | None:
        return self._lines[self.rows.at] if self._lines else None

    def show(self, tab: str) -> None:
        self.tab, self._lines, self.rows.at = tab, [], 0
        self.rebuild()

    # Changing it

    def change(self, work: Callable[[], Awaitable[T]]) -> None:
        wait_for(self.desk, "Telling the server", work, self.take)

    def asking(
        self, question: str, text: str, yes: str, work: Callable[[], Awaitable[T]]
    ) -> Callable[[], None]:
        return partial(confirm, self.desk, question, text, yes, partial(self.change, work))

    def copy_link(self, title: str, page: str, code: str) -> None:
        visit = self.desk.visit
        copy(self.desk, title, visit.link(page, code), "" if visit.reachable else ONLY_HERE)

    # Input

    def actions(self) -> list[Action]:
        return [*keep_server(self.desk), Action("escape", "back", self.close)]

    def enter(self) -> list[Action]:
        line = self.chosen
        return [Action("enter", line.verb, line.row.do)] if line and line.row.do else []

    def key(self, key: str) -> None:
        if tab := tab_for(key, self.tabs(), self.tab):
            self.show(tab)
        elif key in ("pageup", "pagedown"):
            at = self.rows.at + (10 if key == "pagedown" else -10)
            self.rows.at = max(0, min(at, len(self._lines) - 1))
        elif not self.act(key):
            self.rows.key(key)

    # Drawing

    def wake_in(self) -> float:
        return 1

    def draw(self, canvas: Canvas) -> None:
        look, felt = canvas.look, framed(canvas, self, self.title(), [("Tab", "more")])
        outer = felt._replace(height=felt.height - 1).middle(max(80, felt.width - 8), felt.height)
        box = canvas.panel(outer).inset(-1, 0)
        draw_tabs(canvas, outer.x + 2, outer.y, self.tabs(), self.tab, self.show)
        y, (first, *rest) = box.y, self.heading()
        canvas.write(box.x + 1, y, clip(first, box.width - 2), look.text, True)
        for line in (
            part for words in filter(None, rest) for part in wrapped(words, box.width - 2)
        ):
            y += 1
            canvas.write(box.x + 1, y, clip(line, box.width - 2), look.soft)
        self.draw_body(canvas, Box(box.x, y + 2, box.width, box.bottom - y - 2))
        if self.client.connected:
            status(canvas, Span(self.status(), look.text))
        else:
            status(canvas, Span("Reconnecting… This page may be out of date.", look.bad, True))

    def draw_body(self, canvas: Canvas, box: Box) -> None:
        if self._pinned:
            canvas.write(box.x, box.y, clip(self._pinned, box.width), canvas.look.accent)
            box = box._replace(y=box.y + 1, height=box.height - 1)
        self.rows.draw(canvas, box)
