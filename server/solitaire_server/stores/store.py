"""A store as features use it. Each class of work has its own queue, and its own way to the data."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from copy import copy
from enum import Enum
from typing import Any, Final, NamedTuple, Protocol, TypeAlias, TypeVar

from solitaire_server.errors import BusyError, DataError, StoreError, is_outage
from solitaire_server.stores.operations import (
    FORMAT,
    Append,
    Batch,
    Members,
    Operation,
    Query,
    Scan,
)

T = TypeVar("T")
U = TypeVar("U")
Answers: TypeAlias = list[Any] | None
"""The answers to a batch's queries, or None if one of its conditions did not hold."""
Appended: TypeAlias = Callable[[list[int] | Exception], None]
"""Is given the error, or the places of the appends that were refused: all, if the node has no
lease. The others are durable by then."""

GROUP_OPERATIONS: Final = 500
"""A group takes no further batch once it has this many, so no call holds the store for long."""
SCAN_COUNT: Final = 200
IN_USE_BY_FORMAT_1: Final = (
    "A server of an earlier version is using this store. Stop it, or use that version's command."
)


class Bounds(NamedTuple):
    waiting: int
    """Batches that may wait. More are refused."""
    group: int
    """Batches sent to the store in one call."""
    per_round: int
    """Answers handed back in one round of the event loop, as each sets its asker to work."""


class Priority(Enum):
    """The classes of work, highest first. A lower one never delays a higher."""

    LEASE = Bounds(1000, 16, 16)
    MOVE = Bounds(1000, 128, 128)
    SEAT = Bounds(50_000, 256, 8)
    QUESTION = Bounds(2000, 32, 1)
    BULK = Bounds(2000, 64, 4)

    __hash__ = object.__hash__  # An enum's own is written in Python, and every call needs it.


class Backend(Protocol):
    """Both keep the promises in `operations`, under one suite of tests. Each priority has at most
    one call under way."""

    async def execute(self, priority: Priority, batches: Sequence[Batch]) -> list[Answers]: ...

    def append(self, node: str, appends: Sequence[Append], done: Appended) -> None:
        """Either raises, or sees that `done` is called once."""

    def snapshot(self) -> AbstractAsyncContextManager[None]:
        """Meanwhile bulk batches of the queries `IN_A_SNAPSHOT` see one instant. Nobody waits."""

    async def warnings(self) -> list[str]:
        """What an operator should know about how this store is set up."""

    async def close(self) -> None: ...


class Store:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._queues = {priority: _Queue(backend, priority) for priority in Priority}
        self._queue = self._queues[Priority.BULK]

    def at(self, priority: Priority) -> "Store":
        """The same store, for another class of work."""
        other = copy(self)
        other._queue = self._queues[priority]
        return other

    async def run(self, *operations: Operation) -> Answers:
        return await self._queue.run(operations)

    async def write(self, *operations: Operation) -> bool:
        """False if a condition did not hold."""
        return await self._queue.run(operations) is not None

    async def read(self, query: Query[T]) -> T:
        return (await self.read_all([query]))[0]

    async def read_pair(self, first: Query[T], second: Query[U]) -> tuple[T, U]:
        """Both from one state of the store."""
        answers = await self._queue.run((first, second))
        assert answers
        return answers[0], answers[1]

    async def read_all(self, queries: Sequence[Query[T]]) -> list[T]:
        return (await self._queue.run(queries) or []) if queries else []

    def scan(self, key: str, count: int = SCAN_COUNT) -> AsyncIterator[dict[str, bytes]]:
        """A map of any size, a part at a time."""
        return self._parts(lambda cursor: Scan(key, cursor, count))

    def scan_members(self, key: str, count: int = SCAN_COUNT) -> AsyncIterator[dict[str, float]]:
        return self._parts(lambda cursor: Members(key, cursor, count))

    async def _parts(
        self, query: Callable[[str | None], Query[tuple[str | None, T]]]
    ) -> AsyncIterator[T]:
        cursor = None
        while True:
            cursor, part = await self.read(query(cursor))
            if part:
                yield part
            if cursor is None:
                return

    async def close(self) -> None:
        await self.backend.close()
        for queue in self._queues.values():
            await queue.drain()


def check_format(found: int, holder: str, latest: int = FORMAT) -> None:
    if found > latest:
        raise StoreError(
            f"{holder} is in format {found}, and this version reads up to {latest}."
            " Upgrade Double Solitaire."
        )


class _Queue:
    """Sends all that is waiting as one call, so a distant store costs time but not throughput."""

    def __init__(self, backend: Backend, priority: Priority) -> None:
        self._backend, self._priority, self._bounds = backend, priority, priority.value
        self._waiting: OrderedDict[asyncio.Future[Answers], Batch] = OrderedDict()
        self._worker: asyncio.Task[None] | None = None

    async def run(self, batch: Batch) -> Answers:
        if len(self._waiting) >= self._bounds.waiting:
            raise BusyError
        future: asyncio.Future[Answers] = asyncio.get_running_loop().create_future()
        self._waiting[future] = batch
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        try:
            return await future
        finally:
            # A batch whose asker has gone is never sent.
            self._waiting.pop(future, None)

    async def drain(self) -> None:
        if self._worker:
            await asyncio.wait([self._worker])

    async def _work(self) -> None:
        while self._waiting:
            group, size = dict[asyncio.Future[Answers], Batch](), 0
            while self._waiting and len(group) < self._bounds.group and size < GROUP_OPERATIONS:
                future, batch = self._waiting.popitem(last=False)
                group[future] = batch
                size += len(batch)
            await self._send(group)

    async def _send(self, group: dict[asyncio.Future[Answers], Batch]) -> None:
        try:
            answers = await self._backend.execute(self._priority, list(group.values()))
        except Exception as error:
            if isinstance(error, DataError) and len(group) > 1:
                # Sent one by one, only the batch that meets the bad data fails.
                for future, batch in group.items():
                    await self._send({future: batch})
                return
            # Nothing queues up behind a store that is away.
            for future in (*group, *(self._waiting if is_outage(error) else ())):
                self._waiting.pop(future, None)
                if not future.done():
                    future.set_exception(copy(error).with_traceback(error.__traceback__))
            return
        for count, (future, answer) in enumerate(zip(group, answers, strict=True), 1):
            if not future.done():
                future.set_result(answer)
            if count % self._bounds.per_round == 0:
                await asyncio.sleep(0)
