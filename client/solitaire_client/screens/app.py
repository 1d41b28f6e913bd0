"""The desk in a terminal: one Textual widget, which draws its canvas and takes all the input."""

import asyncio
import gc
import locale
import os
import signal
import sys
from contextlib import suppress
from functools import lru_cache
from typing import ClassVar, Final

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from solitaire_client.home.account import offer_recovery
from solitaire_client.home.visit import Visit
from solitaire_client.screens.desk import FAULTS, Desk
from solitaire_client.screens.launch import begin, route
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Canvas, Pen
from solitaire_client.screens.paint.look import Colour, Depth
from solitaire_client.screens.start import Start
from solitaire_client.settings import Settings
from solitaire_client.wording import safe

_DEPTHS: Final[dict[str | None, Depth]] = {"truecolor": "full", "256": "256", None: "none"}
_INTERRUPTED: Final = 130


class DeskWidget(Widget, can_focus=True):
    DEFAULT_CSS = "DeskWidget { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.canvas: Canvas | None = None
        self._due = False
        self._alarm: asyncio.TimerHandle | None = None

    def repaint(self) -> None:
        """However many changes come together, they are drawn once."""
        if not self._due:
            self._due = self.call_later(self._paint)

    def _paint(self) -> None:
        self._due = False
        before, self.canvas = self.canvas, self.desk.frame()
        now = self.canvas
        if before is None or (before.box, before.look) != (now.box, now.look):
            self.refresh()
        elif rows := [y for y in range(now.height) if now.rows[y] != before.rows[y]]:
            self.refresh(*(Region(0, y, now.width, 1) for y in rows))
        if self._alarm:
            self._alarm.cancel()
        if (wait := self.desk.wake_in()) is not None:
            self._alarm = asyncio.get_running_loop().call_later(wait, self.desk.changed)

    def render_line(self, y: int) -> Strip:
        canvas = self.canvas
        if canvas is None or y >= canvas.height:
            return Strip.blank(self.size.width, Style())
        look = canvas.look
        if look.depth == "none":
            chosen = (look.accent, look.held, look.target)
            segments = [
                Segment(text, _plain_style(pen[1], paper in chosen))
                for text, pen, paper in canvas.runs(y)
            ]
        else:
            # With 16 colours, many terminals show bold black as grey.
            bold = look.depth != "16"
            segments = [
                Segment(text, _style(pen if bold else (pen[0], False), paper))
                for text, pen, paper in canvas.runs(y)
            ]
        return Strip(segments, canvas.width)

    def on_resize(self, event: events.Resize) -> None:
        self.desk.resize(*event.size)

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        key = event.character if event.is_printable and event.character else event.key
        if event.key.startswith("alt+"):
            # Esc and a letter, typed close together, arrive as one key.
            key = event.key.removeprefix("alt+")
            key = key[-1].upper() if key.startswith("shift+") and len(key) == 7 else key
            self.desk.key("alt", event.time)
        self.desk.key(" " if key == "space" else key, event.time)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.desk.paste(event.text)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._mouse("press" if event.button == 1 else "right", event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self._mouse("release", event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1:
            self._mouse("drag", event)

    def on_mouse_scroll_down(self) -> None:
        self.desk.key("wheel-down")

    def on_mouse_scroll_up(self) -> None:
        self.desk.key("wheel-up")

    def _mouse(self, kind: str, event: events.MouseEvent) -> None:
        event.stop()
        self.desk.mouse(Mouse(kind, event.x, event.y, event.time))


class SolitaireApp(App[None], inherit_bindings=False):
    TITLE = "Double Solitaire"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]

    def __init__(self, desk: Desk, start: Start, depth: Depth | None = None) -> None:
        """With no `depth`, the terminal is asked what colours it has."""
        self._drivers_running: set[Driver] = set()
        super().__init__(ansi_color=True)
        self.desk, self._start = desk, start
        self.sheet = DeskWidget(desk)
        no_colour = bool(os.environ.get("NO_COLOR"))
        desk.depth = depth or (
            "none" if no_colour else _DEPTHS.get(self.console.color_system, "16")
        )
        desk.on_change, desk.on_copy = self.sheet.repaint, self.copy_to_clipboard
        desk.on_quit, desk.on_crash, desk.on_ring = self.exit, self._crash, self._write

    def compose(self) -> ComposeResult:
        yield self.sheet

    def on_mount(self) -> None:
        self.sheet.focus()
        self.desk.resize(*self.size)
        self.watch(self, "app_focus", self._set_focused)
        begin(self.desk, self._start)

    async def on_unmount(self) -> None:
        await self.desk.clear()

    def get_driver_class(self) -> type[Driver]:
        """The platform's own driver, made to record whether it holds the terminal."""
        running = self._drivers_running

        class RecordingDriver(super().get_driver_class()):  # type: ignore[misc]
            def start_application_mode(self) -> None:
                running.add(self)
                super().start_application_mode()

            def stop_application_mode(self) -> None:
                super().stop_application_mode()
                running.discard(self)

        return RecordingDriver

    def restore_terminal(self) -> None:
        """If Textual's own shutdown was cut short, its input thread would keep us alive."""
        for driver in self._drivers_running.copy():
            driver.stop_application_mode()
            driver.close()

    def _set_focused(self, focused: bool) -> None:
        self.desk.focused = focused

    def _write(self, sequence: str) -> None:
        for driver in self._drivers_running:
            driver.write(sequence)

    def _crash(self, error: BaseException) -> None:
        def raise_it() -> None:
            raise error

        self.call_later(raise_it)


@lru_cache(maxsize=1024)
def _style(pen: Pen, paper: Colour) -> Style:
    return Style(color=pen[0], bgcolor=paper, bold=pen[1])


@lru_cache(maxsize=4)
def _plain_style(bold: bool, reverse: bool) -> Style:
    return Style(bold=bold, reverse=reverse)


def speaks_unicode() -> bool:
    """Python takes the C locale for UTF-8, so the variables are read as well."""
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
    coerced = sys.flags.utf8_mode and os.environ.get("LANG") in ("C", "POSIX")
    if named in ("C", "POSIX") or (coerced and not os.environ.get("LC_ALL")):
        return False
    return "utf" in (sys.stdout.encoding or locale.getpreferredencoding()).lower()


def run(server: str | None, start: Start, settings: Settings) -> int:
    """Shows the screens until the player leaves, and returns the exit code."""
    # Looking through all that was imported would hold up a frame for some 30 ms.
    gc.freeze()
    try:
        return asyncio.run(_run(server, start, settings))
    except FAULTS as error:
        print(safe(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _leave_on_signals(app: SolitaireApp) -> None:
    loop = asyncio.get_running_loop()

    def leave(number: int, _frame: object) -> None:
        # With the window closed, Textual waits for ever to write to it, and holds the loop while
        # it does. There is nothing to restore, and the server keeps the seat.
        if not os.isatty(0):
            os._exit(128 + number)
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(app.exit, None, 128 + number)

    for name in ("SIGTERM", "SIGHUP", "SIGINT"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), leave)


async def _run(server: str | None, start: Start, settings: Settings) -> int:
    async with Visit(server) as visit:
        desk = Desk(visit, settings, route)
        desk.ascii_only = not speaks_unicode()
        app = SolitaireApp(desk, start)
        _leave_on_signals(app)
        try:
            await app.run_async()
        finally:
            app.restore_terminal()
        desk.notices.append(safe(await offer_recovery(visit)))
    with suppress(OSError):
        for words in filter(None, (*desk.notices, desk.farewell, safe(visit.offer_to_remember()))):
            print(words)
        if desk.fault:
            print(safe(desk.fault), file=sys.stderr)
    return 1 if desk.fault else app.return_code or 0
