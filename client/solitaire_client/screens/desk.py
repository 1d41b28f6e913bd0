"""The stack of pages, and all that they share. It knows nothing of the terminal under it."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, Final, NamedTuple

from solitaire_client.home.visit import Visit
from solitaire_client.library.dialer import UnreachableError
from solitaire_client.library.solver import Grade
from solitaire_client.listener import NoticeListener
from solitaire_client.ringing import AWAY_AFTER, ring_sequence
from solitaire_client.screens.keymap import QUIT_KEYS, latin_key
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip, wrapped
from solitaire_client.screens.paint.disguise import draw_disguise
from solitaire_client.screens.paint.look import Depth, look_for
from solitaire_client.screens.start import Start
from solitaire_client.settings import Settings
from solitaire_client.wording import safe
from solitaire_engine.errors import SolitaireError
from solitaire_protocol.common import RefusedError

SMALLEST: Final = (80, 22)
NOTICE_FOR: Final = 8.0
SECOND_PRESS: Final = 0.7
"""Seconds within which Enter again is taken for a bounce, or a key held down."""
BOSS_KEY: Final = "f2"
ALERT_KEY: Final = "ctrl+g"
FAULTS: Final = (RefusedError, UnreachableError, SolitaireError)
"""What can go wrong through no fault of ours. Each reads as a sentence."""


class Action(NamedTuple):
    """Something that a key does. With a label, it is shown at the foot, and can be clicked."""

    key: str
    label: str
    do: Callable[[], object]


class Alert(NamedTuple):
    """A line over every page, which takes no key but its own. A `low` one leaves the score seen."""

    words: str
    low: bool
    do: Callable[[], object]


class Page:
    stays = False
    """Whether a room opens over this page, and so leads back to it."""
    overlay = False
    """Whether the page below shows around this one."""
    takes_text = False
    """Whether letters are typed here, in any script, rather than used as keys."""

    def __init__(self, desk: "Desk") -> None:
        self.desk = desk
        self.tasks: set[asyncio.Task[None]] = set()

    def opened(self) -> None:
        """The page is on the desk."""

    async def closed(self) -> None:
        """The page has left the desk, and its tasks are cancelled."""

    def uncovered(self) -> None:
        """The page is on top again."""

    def hidden(self) -> None:
        """The boss key has covered the desk."""

    def actions(self) -> list[Action]:
        return [Action("escape", "back", self.close)]

    def key(self, key: str) -> None:
        self.act(key)

    def act(self, key: str) -> bool:
        """Does the action that has this key, whatever the state of Caps Lock."""
        action = next((each for each in self.actions() if each.key == key.lower()), None)
        if action:
            action.do()
        return action is not None

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""

    def mouse(self, mouse: Mouse) -> None:
        """The mouse, where no button is."""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def wake_in(self) -> float | None:
        """The seconds until the page looks different with no event to say so."""
        return None

    def later(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs the work for as long as the page is open."""
        return self.desk.spawn(work, self.tasks)

    def close(self) -> None:
        self.desk.close(self)


def _nothing(*_: object) -> None:
    pass


class Desk:
    """The terminal sets the `on_…` callbacks, and `route` opens the page for a start."""

    def __init__(
        self,
        visit: Visit,
        settings: Settings,
        route: Callable[["Desk", Start], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.visit, self.settings, self.clock, self._route = visit, settings, clock, route
        self.depth: Depth = "full"
        self.ascii_only = False
        """The terminal has no other characters, whatever the settings say."""
        self.size = (80, 24)
        self.pages: list[Page] = []
        self.disguised = False
        """The boss key hides every page. They carry on beneath."""
        self.typed_at = 0.0
        """When the key in hand was typed, which may be well before it is handled."""
        self.focused = True
        """False while the terminal reports that another window has the keyboard."""
        self._used_at = clock()
        self._unknown_key = False
        """The last key was a letter of a layout that is not known."""
        self.starting = False
        """The command line's own start is under way: if that fails, so does the command."""
        self.grades: dict[str, Grade | None] = {}
        """The kind of deal last chosen for each game, which a new deal keeps."""
        self.quitting = False
        self.fault: str | None = None
        self.farewell = ""
        """Printed once the terminal is restored, where it can be selected."""
        self.on_change: Callable[[], object] = _nothing
        self.on_copy: Callable[[str], object] = _nothing
        self.on_ring: Callable[[str], object] = _nothing
        self.on_quit: Callable[[], object] = _nothing
        self.on_crash: Callable[[BaseException], object] = _nothing
        self._closing: set[asyncio.Task[None]] = set()
        self._canvas: Canvas | None = None
        self.notices: list[str] = []
        """News of who the player is. The latest is shown until a key, and all print at exit."""
        self._notice_until = 0.0
        visit.notify = self._notice
        self.alert: Alert | None = None
        self.noticed = asyncio.Event()
        """Set when the listener has news, or a page opens or closes."""
        self.listener = NoticeListener(visit, self._hear)

    # Pages

    @property
    def top(self) -> Page:
        return self.pages[-1]

    @property
    def base(self) -> Page:
        """The page over which a room opens."""
        return next((page for page in reversed(self.pages) if page.stays), self.pages[0])

    def is_covered(self, page: Page) -> bool:
        return any(not each.overlay for each in self.pages[self.pages.index(page) + 1 :])

    def go(self, start: Start) -> None:
        self._route(self, start)

    def open(self, page: Page, *, over: Page | None = None) -> None:
        """With `over`, the pages above that one are closed first."""
        if over:
            self.uncover(over)
        self.pages.append(page)
        page.opened()
        self.noticed.set()
        self.changed()

    def uncover(self, page: Page) -> None:
        while page in self.pages[:-1]:
            self.close(self.top)

    def close(self, page: Page) -> None:
        if page in self.pages:
            was_top = page is self.top
            self.pages.remove(page)
            for task in page.tasks:
                task.cancel()
            self._closing |= page.tasks
            self.spawn(page.closed(), self._closing)
            if was_top and self.pages and not self.quitting:
                self.top.uncovered()
            self.noticed.set()
            self.changed()

    async def clear(self) -> None:
        """Closes every page, and waits until each has let go of what it held."""
        self.quitting = True
        while self.pages:
            self.close(self.top)
        if self._closing:
            await asyncio.wait(self._closing, timeout=3)

    def spawn(
        self, work: Coroutine[Any, Any, None], group: set[asyncio.Task[None]]
    ) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[None]) -> None:
            group.discard(task)
            self._closing.discard(task)
            if not task.cancelled() and (error := task.exception()):
                self.on_crash(error)
            self.changed()

        # From Python 3.12 Textual makes `create_task` eager. Work that began at once could open or
        # close pages while its caller is halfway through doing the same.
        task = asyncio.Task(work)
        group.add(task)
        task.add_done_callback(finished)
        return task

    def _notice(self, news: str) -> None:
        self.notices.append(safe(news))
        self._notice_until = self.clock() + NOTICE_FOR
        self.changed()

    def _hear(self) -> None:
        self.noticed.set()
        self.changed()

    def changed(self) -> None:
        self._canvas = None
        self.on_change()

    # Input

    @property
    def away(self) -> bool:
        return not self.focused or self.clock() - self._used_at >= AWAY_AFTER

    def key(self, key: str, typed_at: float | None = None) -> None:
        """`key` is a character, or a name such as `enter`. `alt` is an Esc that arrived joined to
        the next key: it dismisses, but opens nothing. Keys do nothing while nothing can be seen."""
        self.typed_at = self.clock() if typed_at is None else typed_at
        self._used_at, self._unknown_key, self._notice_until = self.clock(), False, 0.0
        if key in QUIT_KEYS:
            self.on_quit()
        elif self.disguised:
            self.disguised = key == "alt" or key.startswith("wheel")
        elif key == BOSS_KEY:
            self.disguised = True
            for page in self.pages.copy():
                page.hidden()
        elif self.pages and self.fits:
            if not (self.top.takes_text and len(key) == 1):
                key = latin_key(key, self.settings.keyboard, self.settings.keymap) or ""
            self._unknown_key = not key
            if key == ALERT_KEY and self.alert:
                self.alert.do()
            elif key:
                self.top.key("escape" if key == "alt" and self.top.overlay else key)
        self._after_input()

    def paste(self, text: str) -> None:
        if self.pages and not self.disguised:
            self.top.paste(text)
            self.changed()

    def mouse(self, mouse: Mouse) -> None:
        self._used_at = self.clock()
        if not self._showing():
            return
        buttons = self.frame().buttons if mouse.kind == "press" else []
        under = (press for box, press in reversed(buttons) if box.holds(mouse.x, mouse.y))
        if press := next(under, None):
            press()
        else:
            self.top.mouse(mouse)
        self._after_input()

    def _after_input(self) -> None:
        # A player who has gone back to the menu has given up the command line's start.
        self.starting = self.starting and len(self.pages) > 1
        self.changed()

    def resize(self, width: int, height: int) -> None:
        self.size = (width, height)
        self.changed()

    # Output

    def ring(self, words: str) -> None:
        style = self.settings.ring
        # A notification would give away what the boss key hides.
        if self.disguised and style == "notify":
            style = "bell"
        if sequence := ring_sequence(words, style, ascii=self._ascii):
            self.on_ring(sequence)

    @property
    def _ascii(self) -> bool:
        return self.settings.ascii or self.ascii_only

    @property
    def fits(self) -> bool:
        return self.size[0] >= SMALLEST[0] and self.size[1] >= SMALLEST[1]

    def frame(self) -> Canvas:
        if (canvas := self._canvas) is None:
            look = look_for(self.settings.theme, self.depth, self._ascii)
            self._canvas = canvas = Canvas(*self.size, look)
            if self.disguised:
                draw_disguise(canvas)
            elif not self.fits:
                self._too_small(canvas)
            for page in self._showing():
                canvas.buttons.clear()
                page.draw(canvas)
            if self._showing():
                self._draw_over_pages(canvas)
        return canvas

    def _draw_over_pages(self, canvas: Canvas) -> None:
        look, last = canvas.look, canvas.height - 1
        if self.alert:
            bar = Box(0, last * self.alert.low, canvas.width, 1)
            canvas.fill(bar, look.accent)
            canvas.write(1, bar.y, clip(self.alert.words, bar.width - 2), look.on_accent, True)
            canvas.button(bar, self.alert.do)
        if self._unknown_key:
            words = "That letter is not a key here. Switch the keyboard to a Latin layout."
            canvas.fill(Box(0, last, canvas.width, 1), look.panel)
            canvas.write(1, last, words, look.bad, True)
        if self.clock() < self._notice_until:
            lines = wrapped(self.notices[-1], canvas.width - 2)
            canvas.fill(Box(0, 1, canvas.width, len(lines)), look.accent)
            for y, line in enumerate(lines, 1):
                canvas.write(1, y, line, look.on_accent, True)

    def wake_in(self) -> float | None:
        waits = [page.wake_in() for page in self._showing()]
        if (left := self._notice_until - self.clock()) > 0:
            waits.append(left)
        return min((wait for wait in waits if wait is not None), default=None)

    def _showing(self) -> list[Page]:
        solid = [at for at, page in enumerate(self.pages) if not page.overlay]
        return self.pages[solid[-1] :] if solid and self.fits and not self.disguised else []

    def _too_small(self, canvas: Canvas) -> None:
        text = (
            f"This window is {canvas.width}×{canvas.height}.\n"
            f"The table needs {SMALLEST[0]}×{SMALLEST[1]}.\nYour seat is kept. Ctrl+C leaves."
        )
        lines = wrapped(text, max(1, canvas.width))
        for y, line in enumerate(lines, max(0, (canvas.height - len(lines)) // 2)):
            canvas.centre(canvas.box, y, Span(line, canvas.look.text))
