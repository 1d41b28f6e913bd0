"""Work that goes on in the background."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from solitaire_server.errors import is_outage

T = TypeVar("T")
log = logging.getLogger(__name__)


class Tasks:
    """Keeps tasks from being collected, logs their failures, and ends them together."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def repeat(self, seconds: float, work: Callable[[], Awaitable[object]]) -> None:
        """Does the work now and after each pause, whatever became of it the last time."""

        async def forever() -> None:
            while True:
                try:
                    await work()
                except Exception as error:
                    _report(error)
                await asyncio.sleep(seconds)

        self.spawn(forever())

    async def cancel(self) -> None:
        for task in self._running:
            task.cancel()
        await self.wait()

    async def wait(self) -> None:
        await asyncio.gather(*self._running, return_exceptions=True)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _report(error)


class Locks:
    """A lock for each name that is in use, so that one node's writers need not race and retry."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def of(self, name: str) -> asyncio.Lock:
        return self._locks.setdefault(name, asyncio.Lock())


async def gather(work: Iterable[Awaitable[T]]) -> list[T]:
    """All at once, so that their calls to the store share round trips."""
    return await asyncio.gather(*work)


def _report(error: BaseException) -> None:
    # The lease reports a store that is away, once.
    if not is_outage(error):
        log.error("background work failed", exc_info=error)
