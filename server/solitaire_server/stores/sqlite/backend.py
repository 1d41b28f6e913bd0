"""Opening a data folder. One thread writes, and each class of work reads on a thread of its own."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Final, TypeVar

import filelock

from solitaire_server.errors import DataError, StoreError
from solitaire_server.stores.operations import FORMAT, Append, Batch, Change
from solitaire_server.stores.sqlite.transaction import Transaction
from solitaire_server.stores.store import (
    IN_USE_BY_FORMAT_1,
    Answers,
    Appended,
    Priority,
    Store,
    check_format,
)
from solitaire_server.tasks import Tasks

FILE: Final = "store.sqlite"
_BUSY_S: Final = 2

T = TypeVar("T")


class _Thread:
    """A connection with a thread to itself, so that the event loop never waits for a disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._executor = ThreadPoolExecutor(1, "store")
        self._connection: sqlite3.Connection | None = None
        self._closed = False

    async def call(self, work: Callable[[sqlite3.Connection], T]) -> T:
        if self._closed:
            raise StoreError("The store is closed.")
        try:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._executor, lambda: work(self._connect()))
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(f"Cannot use the store {self._path}: {error}.") from error
        except (sqlite3.Error, OverflowError, UnicodeError) as error:
            raise DataError(f"Cannot use the store {self._path}: {error}.") from error

    async def transact(self, begin: str, work: Callable[[Transaction], T]) -> T:
        def whole(connection: sqlite3.Connection) -> T:
            transaction = Transaction(connection)
            if connection.in_transaction:  # A snapshot is being held.
                return work(transaction)
            with connection:
                connection.execute(begin)
                answer = work(transaction)
                transaction.flush()
                return answer

        return await self.call(whole)

    async def close(self) -> None:
        if not self._closed:
            self._closed = True
            await asyncio.get_running_loop().run_in_executor(self._executor, self._disconnect)
            self._executor.shutdown()

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = sqlite3.connect(self._path, timeout=_BUSY_S, isolation_level=None)
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()


class SqliteBackend:
    def __init__(self, path: Path, held: AsyncExitStack) -> None:
        self._held, self._appending = held, Tasks()
        self.writer = _Thread(path)
        self._readers = {priority: _Thread(path) for priority in Priority}
        for thread in (self.writer, *self._readers.values()):
            held.push_async_callback(thread.close)

    async def execute(self, priority: Priority, batches: Sequence[Batch]) -> list[Answers]:
        answers: list[Answers] = [None] * len(batches)
        changes = [any(isinstance(each, Change) for each in batch) for batch in batches]

        def work(writing: bool, transaction: Transaction) -> None:
            for number, batch in enumerate(batches):
                if changes[number] == writing:
                    answers[number] = transaction.run(batch)

        if True in changes:
            await self._write(partial(work, True))
        # A read may be slow, so it never goes along to the thread that stores moves.
        if False in changes:
            await self._readers[priority].transact("BEGIN", partial(work, False))
        return answers

    def append(self, node: str, appends: Sequence[Append], done: Appended) -> None:
        async def write() -> None:
            try:
                refused = await self._write(lambda transaction: transaction.append(node, appends))
            except Exception as error:
                done(error)
            else:
                done(refused)

        self._appending.spawn(write())

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[None]:
        reader = self._readers[Priority.BULK]
        await reader.call(lambda connection: connection.execute("BEGIN").close())
        try:
            yield
        finally:
            await reader.call(sqlite3.Connection.rollback)

    async def warnings(self) -> list[str]:
        return []

    async def close(self) -> None:
        await self._appending.wait()
        await self._held.aclose()

    async def _write(self, work: Callable[[Transaction], T]) -> T:
        # Asking for the lock first waits for an operator's command, where upgrading would fail.
        return await self.writer.transact("BEGIN IMMEDIATE", work)


async def open_sqlite(folder: Path, *, visit: bool = False) -> Store:
    """Opens the folder's store, or makes one, for this server alone.

    A `visit` is an operator's. It needs a store that is already there, and disturbs no server.
    """
    path, held = folder / FILE, AsyncExitStack()
    try:
        if visit and not path.exists():
            raise StoreError(f"There is no store in {folder}.")
        if not visit:
            in_use = f"Another server is using the data folder {folder}."
            held.callback(_lock(folder, f"{in_use} Stop it, or choose another --data.").release)
        backend = SqliteBackend(path, held)
        await backend.writer.call(lambda connection: _prepare(connection, path, visit))
    except BaseException:
        await held.aclose()
        raise
    return Store(backend)


def _prepare(connection: sqlite3.Connection, path: Path, visit: bool) -> None:
    (found,) = connection.execute("PRAGMA user_version").fetchone()
    check_format(found, f"The store {path}")
    connection.execute("PRAGMA journal_mode = WAL")
    # A commit outlives the process, however that ends. A power cut can take the last commits, each
    # of them whole, and leaves the file sound. FULL would wait for the disk on every move.
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.create_function("monotonic", 0, time.monotonic)
    connection.create_function("wall", 0, time.time)
    connection.create_function("repr", 1, repr)
    if found < FORMAT:
        lock = _lock(path.parent, IN_USE_BY_FORMAT_1) if visit else None
        script = _script("schema.sql") + (_script("from_format_1.sql") if found else "")
        try:
            connection.executescript(f"BEGIN; {script} PRAGMA user_version = {FORMAT}; COMMIT")
        finally:
            if lock:
                lock.release()
    connection.executescript(_script("changes.sql"))
    if not visit:
        # With the lock ours every earlier node is dead, so its rooms wait for no lease.
        connection.execute("DELETE FROM leases")


def _script(name: str) -> str:
    return (files(__package__) / name).read_text()


def _lock(folder: Path, in_use: str) -> filelock.BaseFileLock:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its other files the same permissions.
        if not (folder / FILE).exists():
            (folder / FILE).touch(mode=0o600)
        lock = filelock.FileLock(folder / "store.lock", mode=0o600, thread_local=False)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise StoreError(in_use) from None
    except OSError as error:
        raise StoreError(f"Cannot use {folder} as a data folder: {error.strerror}.") from error
    return lock
