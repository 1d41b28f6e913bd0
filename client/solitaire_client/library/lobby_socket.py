"""One socket to the lobby: sending requests, and handing each its answers."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import TYPE_CHECKING, Any

from websockets.exceptions import ConnectionClosed

from solitaire_client.library.dialer import UnreachableError
from solitaire_client.library.upgrade import upgrade_needed
from solitaire_protocol.common import Closed, Refused, RefusedError
from solitaire_protocol.encodings import MSGPACK
from solitaire_protocol.lobby import Answer, FromLobby, Request

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection


class Answers:
    """The answers to one request."""

    def __init__(self, socket: ClientConnection, request: Request) -> None:
        self._socket, self.id = socket, request.id
        self._unsent: bytes | None = MSGPACK.encode(request)
        self.queue: asyncio.Queue[Answer | Exception] = asyncio.Queue()

    async def next(self) -> Answer:
        if self._unsent:
            data, self._unsent = self._unsent, None
            with suppress(ConnectionClosed):
                await self._socket.send(data)
        answer = await self.queue.get()
        if isinstance(answer, Exception):
            raise answer
        return answer


class LobbySocket:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._ids = count(1)
        self._asking: dict[int, Answers] = {}
        self._fault: Exception = UnreachableError("The connection to the server was lost.")
        self._reader = asyncio.create_task(self._read())

    @property
    def open(self) -> bool:
        return not self._reader.done()

    @contextmanager
    def asking(self, kind: type[Request], **fields: Any) -> Iterator[Answers]:
        if not self.open:
            raise self._fault
        request = kind(next(self._ids), **fields)
        self._asking[request.id] = answers = Answers(self._socket, request)
        try:
            yield answers
        finally:
            del self._asking[request.id]

    async def ask(self, kind: type[Request], within: float | None, **fields: Any) -> Answer:
        try:
            with self.asking(kind, **fields) as answers:
                # Python 3.11's `wait_for` drops a cancellation that comes with the answer.
                async with asyncio.timeout(within):
                    return await answers.next()
        except TimeoutError:
            self._socket.transport.abort()
            raise UnreachableError("The server did not answer in time.") from None

    async def tell(self, kind: type[Request], **fields: Any) -> None:
        """Sends a request whose answer nobody waits for."""
        with suppress(ConnectionClosed):
            await self._socket.send(MSGPACK.encode(kind(next(self._ids), **fields)))

    async def close(self) -> None:
        await self._socket.close()
        await asyncio.wait([self._reader])

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                data = await self._socket.recv(decode=False)
                try:
                    self._take(MSGPACK.from_lobby(data))
                except RefusedError:
                    # A new type of message is ignored, but nobody waits on for a known one.
                    if MSGPACK.is_one_of(FromLobby, data):
                        self._take(upgrade_needed("That answer").refusal(MSGPACK.id_in(data)))
        for answers in self._asking.values():
            answers.queue.put_nowait(self._fault)

    def _take(self, message: Answer | Refused | Closed) -> None:
        if isinstance(message, Closed):
            self._fault = RefusedError(message.code, message.message, retry=message.retry)
        elif answers := self._asking.get(message.id or 0):
            if isinstance(message, Refused):
                refused = RefusedError(
                    message.code, message.message, retry=message.retry, limit=message.limit
                )
                answers.queue.put_nowait(refused)
            else:
                answers.queue.put_nowait(message)
