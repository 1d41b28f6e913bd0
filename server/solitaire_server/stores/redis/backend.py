"""Opening a Redis, running batches on it, and judging how it is set up."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any, Final

from solitaire_server.errors import DataError, StoreError
from solitaire_server.stores.operations import FORMAT, IN_A_SNAPSHOT, Append, Batch
from solitaire_server.stores.redis import commands
from solitaire_server.stores.redis.connections import Call, RedisConnections, Script
from solitaire_server.stores.store import (
    IN_USE_BY_FORMAT_1,
    Answers,
    Appended,
    Priority,
    Store,
    check_format,
)

_STORE: Final = Script("store.lua")
_FORMAT: Final = Script("format.lua")
_SNAPSHOT: Final = Script("snapshot.lua")
SNAPSHOT_IDLE_MS: Final = 600_000
"""A snapshot that nobody reads for this long ends, as its reader may have been killed."""
SNAPSHOT_LONGEST_S: Final = 23 * 3600
"""What store.lua saves for it expires after a day."""


class RedisBackend:
    def __init__(self, connections: RedisConnections) -> None:
        self._connections = connections
        self._snapshot: str | None = None
        self._snapshot_ends = 0.0
        self._snapshot_connection = 0

    async def execute(self, priority: Priority, batches: Sequence[Batch]) -> list[Answers]:
        try:
            packed = commands.pack(batches)
            if self._snapshot and priority is Priority.BULK and any(map(_fits_snapshot, batches)):
                if not all(map(_fits_snapshot, batches)):
                    return [(await self.execute(priority, [batch]))[0] for batch in batches]
                replies = await self._read_snapshot(self._snapshot, packed)
            else:
                replies = await self._connections.run(priority, _STORE, b"execute", packed)
            return list(map(commands.answers, batches, replies))
        except UnicodeError as error:
            raise DataError(f"Cannot use {self._connections.name}: {error}.") from None

    def append(self, node: str, appends: Sequence[Append], done: Appended) -> None:
        words = self._connections.words(_STORE, b"append", node, *commands.pack_appends(appends))
        self._connections.send(Call(Priority.MOVE, words, done, _STORE))

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[None]:
        id, run = secrets.token_hex(8), partial(self._connections.run, Priority.BULK, _SNAPSHOT)
        await run("begin", id, SNAPSHOT_IDLE_MS)
        self._snapshot, self._snapshot_ends = id, monotonic() + SNAPSHOT_LONGEST_S
        self._snapshot_connection = self._connections.made[Priority.BULK]
        try:
            yield
        finally:
            self._snapshot = None
            with suppress(StoreError):
                while await run("end", id):
                    pass

    async def warnings(self) -> list[str]:
        warnings = await self._ways_to_lose_data()
        if await self._ask("TIME") is None:
            warnings.append(
                "Redis will not tell its time, so a node whose clock is wrong may clear games away."
                " Allow the user `+time`."
            )
        return warnings

    async def close(self) -> None:
        await self._connections.close()

    async def _read_snapshot(self, id: str, packed: bytes) -> Any:
        words = "read", id, SNAPSHOT_IDLE_MS, packed
        replies = await self._connections.run(Priority.BULK, _SNAPSHOT, *words)
        # A scan's cursor means nothing to another Redis process, which would skip items unnoticed.
        if self._connections.made[Priority.BULK] != self._snapshot_connection:
            raise StoreError(f"The connection to {self._connections.name} broke. Export again.")
        if replies is None or monotonic() > self._snapshot_ends:
            raise StoreError("Another export has begun, or this one has stood still for too long.")
        return replies

    async def _ways_to_lose_data(self) -> list[str]:
        # Hosted services often disable CONFIG, so all that INFO can say is taken from INFO.
        report = await self._ask("INFO")
        if not isinstance(report, bytes):
            return ["Redis will not say whether it keeps data on disk, or may evict keys."]
        lines = report.decode(errors="replace").splitlines()
        info = dict(line.partition(":")[::2] for line in lines)
        warnings = []
        if info.get("aof_enabled") != "1":
            if await self._ask("CONFIG", "GET", "save") == [b"save", b""]:
                loss = (
                    "Redis keeps nothing on disk: if it restarts, all games and players are lost."
                )
            else:
                loss = "Redis has no append-only file: a crash loses all since its last snapshot."
            warnings.append(f"{loss} Set `appendonly yes`.")
        policy = info.get("maxmemory_policy", "noeviction")
        if policy != "noeviction" and info.get("maxmemory") != "0":
            warnings.append(
                f"Redis may evict keys ({policy}), and games with them."
                " Set `maxmemory-policy noeviction`."
            )
        return warnings

    async def _ask(self, *words: str) -> object:
        try:
            return await self._connections.call(Priority.BULK, words)
        except StoreError:
            return None


def _fits_snapshot(batch: Batch) -> bool:
    return all(isinstance(each, IN_A_SNAPSHOT) for each in batch)


async def open_redis(
    url: str, prefix: str = "dsol", *, visit: bool = False, lock_out: bool = True
) -> Store:
    """Connects to Redis. Servers that share a prefix share everything.

    A `visit` is an operator's, and needs a store that is already there. Only with
    `lock_out`, and no visit, is a store taken from the servers of format 1 that are using it.
    """
    connections = RedisConnections(url, prefix)
    try:
        flags = int(visit), int(lock_out and not visit)
        found = await connections.run(Priority.BULK, _FORMAT, FORMAT, *flags)
        if found is None:
            raise StoreError(f"{connections.name} holds nothing under the prefix {prefix}.")
        if not found.isdigit():
            raise StoreError(f"{connections.name} holds another program's keys under this prefix.")
        if found == b"1":
            raise StoreError(IN_USE_BY_FORMAT_1)
        check_format(int(found), f"The data in {connections.name}")
    except BaseException:
        await connections.close()
        raise
    return Store(RedisBackend(connections))
