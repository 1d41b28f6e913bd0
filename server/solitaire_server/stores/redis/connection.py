"""One connection to Redis. Every move waits on it, so it has no stream, lock or timer for a call.

redis-py's own costs more, and has no public way to hand over its socket.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, Final, TypeAlias, cast

import hiredis

TIMEOUT_S: Final = 2
"""For Redis to answer one call. Waiting behind another does not count."""

Argument: TypeAlias = bytes | str | int
OnReply: TypeAlias = Callable[[Any], None]
"""Is given the reply, or the exception that stands for it."""


def resolving(future: asyncio.Future[Any]) -> OnReply:
    """A reply whose caller has gone is dropped."""

    def resolve(reply: Any) -> None:
        if not future.done():
            (future.set_exception if isinstance(reply, Exception) else future.set_result)(reply)

    return resolve


class RedisConnection(asyncio.Protocol):
    """Redis answers in order, so each reply is for the oldest call. Once the connection is not
    `usable`, it never is again."""

    def __init__(self) -> None:
        self.usable = False
        self._loop = asyncio.get_running_loop()
        self._reader = hiredis.Reader()
        self._calls: deque[OnReply] = deque()
        self._deadline = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._why_closed = ""

    def call(self, words: tuple[Argument, ...]) -> asyncio.Future[Any]:
        reply = self._loop.create_future()
        self.send(words, resolving(reply))
        return reply

    def send(self, words: tuple[Argument, ...], on_reply: OnReply) -> None:
        """A failure is a `hiredis.ReplyError`, `TimeoutError` or `ConnectionError`."""
        packed = hiredis.pack_command(words)  # type: ignore[arg-type]  # Its stub takes one word.
        if not self.usable or self._transport.is_closing():
            self.usable = False
            return on_reply(ConnectionError(self._why_closed or "the connection was closed"))
        self._transport.write(packed)
        if not self._calls:
            self._deadline = self._loop.time() + TIMEOUT_S
            self._timer = self._timer or self._loop.call_at(self._deadline, self._check_deadline)
        return self._calls.append(on_reply)

    def retire(self) -> None:
        """Closes it, once the calls under way are answered."""
        self.usable = False
        if not self._calls:
            self.close()

    def close(self, kind: type[OSError] = ConnectionError, why: str = "it was closed") -> None:
        self.usable, self._why_closed = False, self._why_closed or why
        self._transport.abort()
        if self._timer:
            self._timer.cancel()
        while self._calls:
            self._calls.popleft()(kind(why))

    # For the event loop

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport, self.usable = cast(asyncio.Transport, transport), True

    def data_received(self, data: bytes) -> None:
        calls, reader = self._calls, self._reader
        reader.feed(data)
        try:
            while (answer := reader.gets()) is not False:
                if not calls:
                    # Redis speaks unasked only to turn a client away.
                    return self.close(ConnectionError, str(answer))
                on_reply = calls.popleft()
                if calls:
                    self._deadline = self._loop.time() + TIMEOUT_S
                on_reply(answer)
        except hiredis.ProtocolError:
            return self.close(ConnectionError, "what answers there is not Redis")
        if not (calls or self.usable):
            self.close()
        return None

    def connection_lost(self, exc: Exception | None) -> None:
        self.close(ConnectionError, str(exc or "Redis closed the connection"))

    def _check_deadline(self) -> None:
        self._timer = None
        if self._calls and self._loop.time() < self._deadline:
            self._timer = self._loop.call_at(self._deadline, self._check_deadline)
        elif self._calls:
            self.close(TimeoutError)
