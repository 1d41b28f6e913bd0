"""Small pages that lie over another: a choice, a question, a notice and a wait."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Final, Generic, TypeVar

from rich.cells import cell_len

from solitaire_client.screens.desk import FAULTS, Action, Desk, Page
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, wrapped
from solitaire_client.screens.parts.frame import foot
from solitaire_client.screens.parts.rows import Row, Rows
from solitaire_client.screens.start import HostTable
from solitaire_client.wording import safe

T = TypeVar("T")

_WIDTH: Final = 58
_LONGEST: Final = 200


class Dialog(Page):
    """A click outside it is Esc."""

    overlay = True
    _box = Box(0, 0, 0, 0)

    def mouse(self, mouse: Mouse) -> None:
        if mouse.kind == "press" and not self._box.holds(mouse.x, mouse.y):
            self.act("escape")

    def panel(self, canvas: Canvas, title: str, rows: int, width: int = _WIDTH) -> Box:
        self._box = canvas.box.inset(0, 1).middle(width, rows + 2)
        canvas.dim()
        foot(canvas, self.actions())
        return canvas.panel(self._box, title)

    def worded(self, canvas: Canvas, title: str, text: str, rows: int) -> Box:
        """A panel that opens with the text. Returns the rows under that."""
        lines = len(wrapped(text, _WIDTH - 6)) + 1 if text else 0
        box = self.panel(canvas, title, lines + rows + 2).inset(0, 1)
        canvas.paragraph(box, text, canvas.look.text)
        return Box(box.x, box.y + lines, box.width, box.height - lines)


class Choose(Dialog):
    """Closes itself, and then does what the chosen row does."""

    def __init__(self, desk: Desk, title: str, text: str, rows: Sequence[Row]) -> None:
        super().__init__(desk)
        self.title, self.text = title, text
        self._rows = [row._replace(do=partial(self._chosen, row)) for row in rows]
        self.rows = Rows(lambda: self._rows)

    def _chosen(self, row: Row) -> None:
        self.close()
        if row.do:
            row.do()

    def key(self, key: str) -> None:
        if not self.act(key):
            self.rows.key(key)

    def draw(self, canvas: Canvas) -> None:
        self.rows.draw(canvas, self.worded(canvas, self.title, self.text, len(self._rows)))


class Ask(Dialog):
    """Takes one line of text."""

    takes_text = True

    def __init__(
        self, desk: Desk, title: str, text: str, take: Callable[[str], object], typed: str = ""
    ) -> None:
        super().__init__(desk)
        self.title, self.text, self.typed, self._take = title, text, typed, take

    def actions(self) -> list[Action]:
        return [Action("enter", "OK", self._answer), Action("escape", "back", self.close)]

    def _answer(self) -> None:
        if self.typed.strip():
            self.close()
            self._take(self.typed.strip())

    def key(self, key: str) -> None:
        if len(key) == 1:
            self.paste(key)
        elif key in ("backspace", "ctrl+u"):
            self.typed = self.typed[:-1] if key == "backspace" else ""
        else:
            self.act(key)

    def paste(self, text: str) -> None:
        self.typed = (self.typed + safe(text[:_LONGEST].strip("\r\n")))[:_LONGEST]

    def draw(self, canvas: Canvas) -> None:
        look, box, shown = canvas.look, self.worded(canvas, self.title, self.text, 1), self.typed
        while cell_len(shown) > box.width - 3:
            shown = shown[1:]
        canvas.fill(box, look.bar)
        canvas.spans(box.x, box.y, [Span("▸ ", look.accent), Span(shown, look.text, True)])
        canvas.write(box.x + 2 + cell_len(shown), box.y, " ", look.on_accent, paper=look.accent)


class Wait(Dialog, Generic[T]):
    """Shown while the server is asked for something. Esc gives up."""

    def __init__(
        self, desk: Desk, doing: str, work: Callable[[], Awaitable[T]], then: Callable[[T], object]
    ) -> None:
        super().__init__(desk)
        self._doing, self._work, self._then = doing, work, then
        self._since = desk.clock()

    def opened(self) -> None:
        self.later(self._wait())

    async def _wait(self) -> None:
        try:
            result = await self._work()
        except FAULTS as error:
            self.close()
            fail(self.desk, error)
        else:
            self.desk.starting = False
            self.close()
            self._then(result)

    def actions(self) -> list[Action]:
        return [Action("escape", "cancel", self.close)]

    def wake_in(self) -> float:
        return 0.25

    def draw(self, canvas: Canvas) -> None:
        box = self.panel(canvas, "", 3, 36)
        canvas.centre(
            box, box.y + 1, *waiting(canvas, self._doing, self.desk.clock() - self._since)
        )


def waiting(canvas: Canvas, doing: str, seconds: float) -> list[Span]:
    """The words, after the four suits lighting up in turn."""
    look, turn = canvas.look, int(seconds * 4) % 4
    suits = [
        Span(f"{sign} ", look.accent if at == turn else look.line, at == turn)
        for at, sign in enumerate("...." if look.ascii else "♠♥♣♦")
    ]
    return [*suits, Span(f" {doing}", look.text)]


def wait_for(
    desk: Desk, doing: str, work: Callable[[], Awaitable[T]], then: Callable[[T], object]
) -> None:
    desk.open(Wait(desk, doing, work, then))


def tell(desk: Desk, title: str, text: str) -> None:
    desk.open(Choose(desk, title, text, [Row("OK")]))


def fail(desk: Desk, error: Exception) -> None:
    if desk.starting:
        desk.fault = str(error)
        desk.on_quit()
    else:
        tell(desk, "That did not work", safe(error))


def confirm(desk: Desk, question: str, text: str, yes: str, do: Callable[[], object]) -> None:
    """Enter and Space say no, so that a key meant for the table throws nothing away."""
    desk.open(Choose(desk, question, text, [Row("No", key="n"), Row(yes, do, "y")]))


def play_again(desk: Desk, record: str) -> None:
    """Asks with whom a finished match's deal is to be played."""
    level = desk.settings.bot
    rows = [
        Row("With a friend", partial(desk.go, HostTable(again=record)), "f"),
        Row(f"Against the {level} bot", partial(desk.go, HostTable(again=record, bot=level)), "b"),
    ]
    desk.open(Choose(desk, "Play this deal again", "", rows))


def copy(desk: Desk, title: str, text: str, warning: str = "") -> None:
    """Not every terminal lets a program reach the clipboard, so the text is printed too."""
    desk.on_copy(text)
    desk.farewell = text
    note = "Sent to the clipboard, if this terminal allows it, and printed when you quit."
    tell(desk, title, f"{text}\n\n{note} {warning}")


def keep_server(desk: Desk) -> list[Action]:
    """The offer to remember the server that a link led to, if one did."""

    def remember() -> None:
        try:
            desk.visit.remember()
        except FAULTS as error:
            fail(desk, error)

    question = "Use this server from now on?"
    text = f"The daily challenge, the boards and new tables will be those of {desk.visit.label}."
    ask = partial(confirm, desk, question, safe(text), "Yes", remember)
    return [Action("u", "keep server", ask)] * desk.visit.followed_a_link
