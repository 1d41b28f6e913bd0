"""One socket to a room: joining, heartbeats, and sending without waiting."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import TYPE_CHECKING, Final

from websockets.exceptions import ConnectionClosed

from solitaire_client.library.codes import respelled, state_respelled
from solitaire_client.library.dialer import OPEN_WITHIN, Dialer, UnreachableError
from solitaire_client.library.upgrade import upgrade_needed
from solitaire_protocol.common import Closed, Message, RefusedError
from solitaire_protocol.encodings import MSGPACK
from solitaire_protocol.room import Delta, FromRoom, Join, Ping, Pings, Pong, Snapshot, Sync

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

QUIET_FOR: Final = 3.0
"""Seconds of silence after which a heartbeat is sent. A busy room needs none."""
ANSWER_WITHIN: Final = 2.0


class RoomSocket:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._outbox: asyncio.Queue[Message] = asyncio.Queue()
        self._sender = asyncio.create_task(self._send_all())
        self._early: Pings | None = None
        """Pings can overtake the snapshot, and come again only when they change."""

    @classmethod
    async def join(cls, dialer: Dialer, code: str, join: Join) -> tuple[RoomSocket, Snapshot]:
        socket = cls(await dialer.open(f"/ws/rooms/{code}", keepalive=False))
        try:
            socket.send(join)
            while True:
                message = await socket._receive(OPEN_WITHIN)
                if isinstance(message, Snapshot):
                    return socket, message
                if isinstance(message, Pings):
                    socket._early = message
        except BaseException as error:
            socket.drop()
            if isinstance(error, TimeoutError):
                raise UnreachableError("The server did not answer in time.") from None
            raise

    def send(self, message: Message) -> None:
        self._outbox.put_nowait(message)

    async def messages(self) -> AsyncIterator[FromRoom]:
        """Ends with `RefusedError` if the server closes the socket, or else `UnreachableError`."""
        if self._early:
            yield self._early
        while True:
            try:
                message = await self._receive(QUIET_FOR)
            except TimeoutError:
                self.send(Ping())
                try:
                    message = await self._receive(ANSWER_WITHIN)
                except TimeoutError:
                    raise UnreachableError("The server has stopped answering.") from None
            if message:
                yield message

    def drop(self) -> None:
        self._sender.cancel()
        self._socket.transport.abort()

    async def close(self) -> None:
        """Sends what is waiting, and says goodbye."""
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await self._outbox.join()
                await self._socket.close()
        self.drop()

    async def _receive(self, seconds: float) -> FromRoom | None:
        try:
            async with asyncio.timeout(seconds):
                data = await self._socket.recv(decode=False)
        except ConnectionClosed:
            raise UnreachableError("The connection to the server was lost.") from None
        try:
            message = MSGPACK.from_room(data)
        except RefusedError:
            if MSGPACK.is_one_of(Snapshot | Closed, data):
                raise upgrade_needed("This table") from None
            if MSGPACK.is_one_of(Delta | Pong, data):
                self.send(Sync())  # A snapshot shows what a new kind of step has done.
            return None
        if isinstance(message, Closed):
            raise RefusedError(message.code, message.message, retry=message.retry)
        if isinstance(message, Snapshot):
            return state_respelled(respelled(message))
        return state_respelled(message) if isinstance(message, Delta) else message

    async def _send_all(self) -> None:
        while True:
            message = await self._outbox.get()
            with suppress(ConnectionClosed):
                await self._socket.send(MSGPACK.encode(message))
            self._outbox.task_done()
