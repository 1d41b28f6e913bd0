"""Calling Redis: a connection for each priority, scripts, retries, and errors fit to show."""

import asyncio
import hashlib
import re
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Any, Final

from hiredis import ReplyError
from msgspec import Struct
from redis.asyncio.sentinel import MasterNotFoundError
from redis.exceptions import RedisError

from solitaire_server.errors import DataError, StoreError
from solitaire_server.stores.redis.addresses import Address
from solitaire_server.stores.redis.connection import (
    TIMEOUT_S,
    Argument,
    OnReply,
    RedisConnection,
    resolving,
)
from solitaire_server.stores.store import Priority
from solitaire_server.tasks import Tasks

ASK_SENTINELS_EVERY: Final = 0.25
_CLOSED: Final = "The store is closed."
_PREFIX: Final = re.compile(r"[A-Za-z0-9_.:-]{1,64}")


class Script:
    def __init__(self, name: str) -> None:
        self.source = (files(__package__) / name).read_bytes()
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest().encode()


class Call(Struct):
    """A failure of Redis, or of the way to it, reaches `on_reply` as a `StoreError`."""

    priority: Priority
    words: tuple[Argument, ...]
    on_reply: OnReply
    script: Script | None = None
    may_reconnect: bool = True


def _refuse_if_cancelled(call: Call, connecting: asyncio.Task[None]) -> None:
    if connecting.cancelled():
        call.on_reply(StoreError(_CLOSED))


class RedisConnections:
    """Each is made when first needed."""

    def __init__(self, url: str, prefix: str) -> None:
        if not _PREFIX.fullmatch(prefix):
            raise StoreError("A Redis prefix is 1 to 64 letters, digits, or any of _ . : -")
        self._prefix = f"{prefix}:".encode()
        self._address = Address(url)
        self._connections: dict[Priority, RedisConnection] = {}
        self._connecting = {each: asyncio.Lock() for each in Priority}
        self._primaries: dict[Priority, tuple[str, int]] = {}
        """Where the Sentinels sent each."""
        self.name = self._address.name
        self.made = dict.fromkeys(Priority, 0)
        """How many times each connection has been begun."""
        self._following: asyncio.Task[None] | None = None
        self._tasks = Tasks()
        self._closed = False

    def words(self, script: Script, *arguments: Argument) -> tuple[Argument, ...]:
        return b"EVALSHA", script.sha, b"1", self._prefix, *arguments

    def run(self, priority: Priority, script: Script, *arguments: Argument) -> Awaitable[Any]:
        return self.call(priority, self.words(script, *arguments), script)

    def call(
        self, priority: Priority, words: tuple[Argument, ...], script: Script | None = None
    ) -> Awaitable[Any]:
        reply = asyncio.get_running_loop().create_future()
        self.send(Call(priority, words, resolving(reply), script))
        return reply

    def send(self, call: Call) -> None:
        """A connection that turns out to be broken is made again, once. A Redis that is down fails
        at once, and the caller decides when to ask again."""
        connection = self._connections.get(call.priority)
        if connection and connection.usable:
            connection.send(call.words, partial(self._answered, call))
        else:
            connecting = self._tasks.spawn(self._connect_and_send(call))
            connecting.add_done_callback(partial(_refuse_if_cancelled, call))

    async def close(self) -> None:
        self._closed = True
        for connection in self._connections.values():
            connection.close()
        await self._tasks.cancel()
        await self._address.close()

    async def _connect_and_send(self, call: Call) -> None:
        call.may_reconnect = False
        try:
            connection = await self._connect(call.priority)
            connection.send(call.words, partial(self._answered, call))
        except Exception as error:
            self._answered(call, error)

    def _answered(self, call: Call, reply: Any) -> None:
        if not isinstance(reply, Exception):
            call.on_reply(reply)
        elif isinstance(reply, ReplyError) and call.script and str(reply).startswith("NOSCRIPT"):
            call.words = b"EVAL", call.script.source, *call.words[2:]
            self.send(call)
        elif isinstance(reply, ConnectionError) and call.may_reconnect:
            self.send(call)
        else:
            if str(reply).startswith(("READONLY", "MASTERDOWN")):
                # Redis has failed over. New connections to the same address reach the primary.
                for each in self._connections.values():
                    each.retire()
            call.on_reply(self._store_error(reply))

    async def _connect(self, priority: Priority) -> RedisConnection:
        async with self._connecting[priority], asyncio.timeout(TIMEOUT_S):
            connection = self._connections.get(priority)
            if not (self._closed or (connection and connection.usable)):
                self.made[priority] += 1
                primary = await self._address.primary()
                connection = self._connections[priority] = await self._address.connect(primary)
                if self._closed:
                    connection.close()
                elif primary:
                    self._primaries[priority] = primary
                    self._following = self._following or self._tasks.spawn(self._follow())
        if self._closed or not connection:
            raise StoreError(_CLOSED)
        return connection

    async def _follow(self) -> None:
        """A primary that has been replaced takes writes for some seconds yet, and loses them."""
        while not self._closed:
            await asyncio.sleep(ASK_SENTINELS_EVERY)
            with suppress(RedisError, OSError):
                primary = await self._address.primary()
                for priority, place in self._primaries.items():
                    if place != primary:
                        self._connections[priority].retire()

    def _store_error(self, error: Exception) -> Exception:
        if isinstance(error, TimeoutError):
            return StoreError(f"{self.name} gave no answer in {TIMEOUT_S} s.")
        if isinstance(error, ReplyError | RedisError | OSError):
            kind = DataError if str(error).startswith("WRONGTYPE") else StoreError
            return kind(self._explain(error))
        return error

    def _explain(self, error: Exception) -> str:
        reason = str(error)
        if reason.startswith(("NOAUTH", "WRONGPASS", "ERR AUTH", "ERR invalid password")):
            return f"{self.name} refused the password, or wants one."
        if isinstance(error, MasterNotFoundError):
            if "AuthenticationError" in reason:
                return f"Cannot find {self.name}: they want another ?sentinel_password=."
            return (
                f"Cannot find {self.name}: none answers that it knows a live primary of that name."
            )
        if reason.startswith("LOADING"):
            return f"{self.name} is still loading its data."
        if isinstance(error, ConnectionRefusedError):
            return f"Cannot reach {self.name}: nothing is listening there."
        if password := self._address.password:
            reason = reason.replace(password, "…")
        # Redis may quote a command's arguments back.
        reason = " ".join(reason.removeprefix("ERR ").partition(", with args")[0].split())[:200]
        return f"Cannot use {self.name}: {reason}"
