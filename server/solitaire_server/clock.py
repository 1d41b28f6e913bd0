"""The time, behind one small interface so that tests can turn it."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Final, Protocol

log = logging.getLogger(__name__)

TOLERANCE: Final = 1000
"""Milliseconds by which two clocks may differ and still count as agreeing."""
FAR_OFF: Final = 500
GRAIN: Final = 20


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """It runs steadily whatever the machine's time does, and jumps only in `follow`."""

    def __init__(self) -> None:
        self._offset = time.time_ns() - time.monotonic_ns()
        self._warned = False

    def now(self) -> int:
        """Milliseconds since 1970."""
        return (time.monotonic_ns() + self._offset) // 1_000_000

    def call_at(self, when: int, callback: Callable[[], None]) -> Timer:
        """A call that is far off may come up to `GRAIN` late, so that many share one waking."""
        wait = when - self.now()
        if wait > FAR_OFF:
            wait += -when % GRAIN
        return asyncio.get_running_loop().call_later(wait / 1000, callback)

    def behind(self, store_time: int, asked_at: int) -> int:
        """How far it is behind the store, or 0 if they agree."""
        now = self.now()
        return 0 if asked_at - TOLERANCE <= store_time <= now + TOLERANCE else store_time - now

    def follow(self, store_time: int, asked_at: int) -> int:
        """Agrees with the store, so that all nodes keep one time. Returns how far it jumped."""
        step = self.behind(store_time, asked_at)
        self._offset += step * 1_000_000
        ahead = time.time_ns() // 1_000_000 - self.now()
        differs = abs(ahead) > 5 * TOLERANCE
        if differs and not self._warned:
            log.warning(
                "This machine's time differs from the store's, which is used. Set both by NTP.",
                extra={"seconds_ahead": round(ahead / 1000)},
            )
        elif step:
            log.info("clock stepped", extra={"seconds": round(step / 1000)})
        self._warned = differs
        return step
