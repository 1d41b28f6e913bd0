"""Lines in and sentences out."""

import asyncio
import codecs
import locale
import os
import re
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from solitaire_client.ringing import AWAY_AFTER, ring_sequence
from solitaire_client.settings import Settings
from solitaire_client.wording import safe
from solitaire_engine.cards import parse_card, spoken

LONGEST_LINE: Final = 1000
QUITS: Final = ("quit", "q", "exit")
_LABEL: Final = re.compile(r"(?:10|[AJQK2-9])[♣♦♥♠]")


class Console:
    """A person at a terminal is `interactive`. A pipe is not, and its lines wait their turn."""

    def __init__(self, write: Callable[[str], object], *, interactive: bool) -> None:
        self.interactive = interactive
        self.ring: Callable[[str], object] = lambda words: None
        self.intercept: Callable[[str], bool] = lambda line: False
        """Sees each line first, and says whether it has taken it."""
        self.room_for_lines = threading.Semaphore(100)
        """Holds a reader back, so that an endless pipe fills no memory."""
        self._write = write
        self._lines: deque[str] = deque()
        self._ended = False
        self._typed_at = time.monotonic()
        self._news = asyncio.Event()

    @property
    def away(self) -> bool:
        return time.monotonic() - self._typed_at >= AWAY_AFTER

    def say(self, *lines: str) -> None:
        for line in filter(None, lines):
            # Screen readers make little of suit symbols, which the server's reasons contain.
            words = _LABEL.sub(lambda label: spoken(parse_card(label[0])), line)
            self._write(safe(words[0].upper() + words[1:] if _LABEL.match(line) else words))

    def feed(self, line: str | None) -> None:
        """Takes a line of input, or None at its end."""
        self._typed_at = time.monotonic()
        if line is None:
            self._ended = True
        elif self.intercept(line.strip()):
            self.room_for_lines.release()
        else:
            self._lines.append(line.lstrip("\ufeff").strip())
        self._news.set()

    def drop_empty_lines(self) -> None:
        """An Enter that came before a question is no answer to it."""
        while self._lines and not self._lines[0]:
            self._lines.popleft()
            self.room_for_lines.release()

    async def peek(self) -> str | None:
        while not self._lines and not self._ended:
            self._news.clear()
            await self._news.wait()
        return self._lines[0] if self._lines else None

    async def line(self) -> str | None:
        if await self.peek() is None:
            return None
        self.room_for_lines.release()
        return self._lines.popleft()


def standard_console(settings: Settings) -> Console:
    interactive = os.isatty(0)
    console = Console(lambda line: print(line, flush=True), interactive=interactive)

    def ring(words: str) -> None:
        print(ring_sequence(words, settings.ring, ascii=settings.ascii), end="", flush=True)

    if sys.stdout.isatty():
        console.ring = ring
    loop = asyncio.get_running_loop()

    def feed(line: str | None) -> None:
        console.room_for_lines.acquire()
        loop.call_soon_threadsafe(console.feed, line)

    # A thread reads files, pipes and terminals alike, on every system.
    threading.Thread(target=_read_lines, args=(feed,), daemon=True).start()
    return console


def _read_lines(feed: Callable[[str | None], None]) -> None:
    encoding = sys.stdin.encoding if sys.stdin else locale.getpreferredencoding()
    decoder, rest = codecs.getincrementaldecoder(encoding)("replace"), ""
    # The loop may close first. `sys.stdin` is avoided, as its lock would be held at exit.
    with suppress(RuntimeError):
        with suppress(OSError):
            while data := os.read(0, 4096):
                *lines, rest = (rest + decoder.decode(data)).split("\n")
                rest = rest[:LONGEST_LINE]
                for line in lines:
                    feed(line[:LONGEST_LINE])
        if rest:
            feed(rest)
        feed(None)
