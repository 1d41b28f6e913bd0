"""An open WebSocket: frames in and out (RFC 6455, with no extensions).

Nothing here awaits: a room writes to a socket and goes on, and a peer that stops reading is cut
off. That, and no task or parser object for each connection, is what keeps a move cheap.
"""

import asyncio
import math
import struct
from functools import partial
from time import perf_counter
from typing import Final, Protocol

from websockets import CloseCode

from solitaire_protocol.common import Closed, Code, Message
from solitaire_protocol.encodings import Encoding
from solitaire_server.net.backlog import Backlog
from solitaire_server.net.connections import Connection
from solitaire_server.net.heartbeat import Heartbeat
from solitaire_server.rate_limit import RateLimit

FRAMES_AT_A_TIME: Final = 2
"""The rest of a burst waits in the backlog, so that it delays nobody."""
LONG_MESSAGE: Final = 256
"""Bytes. Real messages are under half of this."""
CROWDED_COST: Final = 10
"""What a message counts as while its address sends too many. Only the busiest sockets then go."""

# A frame's first byte is its opcode, with the top bit set if it ends a message.
_CONTINUATION, _TEXT, _BINARY, _FINAL = 0x00, 0x01, 0x02, 0x80
_LAST_FRAGMENT, _CLOSE, _PING, _PONG = 0x80, 0x88, 0x89, 0x8A
_CONTROL: Final = frozenset({_CLOSE, _PING, _PONG})
_BETWEEN_MESSAGES: Final = _CONTROL | {_TEXT, _BINARY, _FINAL | _TEXT, _FINAL | _BINARY}
_WITHIN_A_MESSAGE: Final = _CONTROL | {_CONTINUATION, _LAST_FRAGMENT}

_SHORT, _MEDIUM, _LONG = (struct.Struct(header).pack for header in ("!BB", "!BBH", "!BBQ"))
_NUMBER: Final = int.from_bytes

_TOO_FAST: Final = Closed(Code.TOO_FAST, "Too many messages in a second.")
_TOO_FAST_TOGETHER: Final = Closed(Code.TOO_FAST, "Too many messages from your address.", True)
_CLOSE_CODES: Final[dict[str, int]] = {
    Code.TOO_LARGE: CloseCode.MESSAGE_TOO_BIG,
    Code.TOO_FAST: CloseCode.POLICY_VIOLATION,
    Code.TOO_MANY: CloseCode.POLICY_VIOLATION,
    Code.MALFORMED: CloseCode.POLICY_VIOLATION,
}


class Session(Protocol):
    def receive(self, data: bytes) -> None: ...

    def measured(self, round_trip: int) -> None:
        """The least of the latest round trips, in milliseconds."""

    def ended(self) -> None: ...


def frame(encoding: Encoding, message: Message) -> bytes:
    """A whole WebSocket frame. A server's are not masked, so one serves every recipient."""
    data, first = encoding.encode(message), 0x81 if encoding.text else 0x82
    size = len(data)
    if size < 126:
        return _SHORT(first, size) + data
    return (_MEDIUM(first, 126, size) if size < 65536 else _LONG(first, 127, size)) + data


class Socket(Connection):
    """It is `open` until it is closed or lost. After that, writes and `close` do nothing."""

    __slots__ = (
        "_address_rate",
        "_expected",
        "_fragments",
        "_heard_at",
        "_heartbeat",
        "_limits",
        "_rate",
        "_unread",
        "address",
        "came_at",
        "encoding",
        "open",
        "player",
        "session",
    )

    def __init__(self, http: Connection, encoding: Encoding, address_rate: RateLimit) -> None:
        super().__init__(http.connections)
        self._limits = limits = http.connections.limits
        self.encoding, self.open = encoding, True
        self.session: Session | None = None
        self.address = ""
        self.player: str | None = None
        """The name of whoever has said hello, for the log."""
        self.came_at = self._heard_at = now = perf_counter()
        self.deadline = now + limits.hello_seconds
        self._rate = RateLimit(1 / limits.messages_per_second, 2 * limits.messages_per_second)
        self._address_rate, self._heartbeat = address_rate, Heartbeat(now)
        self._expected = _BETWEEN_MESSAGES
        self._unread = self._fragments = b""
        self.take_over(http)

    # For sessions

    def greeted(self, *, measure: bool = False) -> None:
        """The client has said hello in time. `measure` keeps track of its round trip."""
        self.deadline = math.inf
        if measure:
            self._heartbeat.measuring = True
            self._ping()

    def send(self, message: Message) -> None:
        self.write(frame(self.encoding, message))

    def write(self, frames: bytes) -> None:
        transport = self.transport
        if self.open and not transport.is_closing():
            if transport.get_write_buffer_size() > self._limits.unsent_bytes:
                self.connections.count_refusal(Code.TOO_MANY)
                transport.abort()
            else:
                transport.write(frames)

    def note_refusal(self, code: str, message: str) -> None:
        self.connections.count_refusal(code)
        self.connections.floods.note(self.address, self.player, code, message)

    def close(self, closed: Closed) -> None:
        if self.open:
            self.note_refusal(closed.code, closed.message)
            self.send(closed)
            usual = CloseCode.TRY_AGAIN_LATER if closed.retry else CloseCode.NORMAL_CLOSURE
            self._send_close(
                _CLOSE_CODES.get(closed.code, usual).to_bytes(2) + closed.code.encode()
            )

    # For the event loop

    def data_received(self, data: bytes, waited: bool = False) -> None:
        now, overflow = perf_counter(), self.connections.overflow
        if (overflow.serving or now > overflow.full_at) and not waited:
            return self._read_later(data, overflow)
        self._heard_at = now
        if self._unread:
            data, self._unread = self._unread + data, b""
        start, have, frames = 0, len(data), 0
        while start + 2 <= have and self.open:
            if frames == FRAMES_AT_A_TIME:
                return self._read_later(data[start:], self.connections.backlog)
            frames += 1

            # The second byte is the size, with the top bit set for a mask, which a client must use.
            first, size, body = data[start], data[start + 1] - 0x80, start + 6
            control = first >= _CLOSE
            if size < 0 or first not in self._expected or (control and size > 125):
                return self._send_close(CloseCode.PROTOCOL_ERROR.to_bytes(2))
            if size > 125:
                body += 2 if size == 126 else 8
                if body > have:
                    break
                size = _NUMBER(data[start + 2 : body - 4])
            if size + len(self._fragments) > self._limits.frame_bytes and not control:
                most = self._limits.frame_bytes
                return self.close(
                    Closed(Code.TOO_LARGE, f"A message may have at most {most} bytes.")
                )
            if body + size > have:
                break

            start = body + size
            mask = (data[body - 4 : body] * (size // 4 + 1))[:size]
            payload = (_NUMBER(data[body:start]) ^ _NUMBER(mask)).to_bytes(size)
            crowded = not self._address_rate.take(now)
            if not self._rate.take(now, CROWDED_COST if crowded else 1):
                return self.close(_TOO_FAST_TOGETHER if crowded else _TOO_FAST)
            if control:
                self._control_received(first, payload)
            elif first < _FINAL:
                self._fragments, self._expected = self._fragments + payload, _WITHIN_A_MESSAGE
            elif self.session:
                if first == _LAST_FRAGMENT:
                    payload = self._fragments + payload
                    self._fragments, self._expected = b"", _BETWEEN_MESSAGES
                self.session.receive(payload)
        if start < have:
            self._unread = data[start:]
        return None

    def check_timeouts(self, now: float) -> None:
        allowed = self._limits.silent_seconds
        if now > self.deadline:
            self.close(Closed(Code.TIMED_OUT, "The first message took too long.", retry=True))
        elif self.deadline < math.inf or not self.open:
            return
        elif self._heartbeat.has_stopped(now, self._heard_at, allowed):
            self.transport.abort()
        elif now > (ping_at := self._heartbeat.ping_at(self._heard_at, allowed)):
            self._ping()
        else:
            self.check_at = min(ping_at, self._heard_at + allowed)

    def connection_lost(self, exc: Exception | None) -> None:
        self._end_session()
        super().connection_lost(exc)

    def _read_later(self, data: bytes, backlog: Backlog) -> None:
        limits = self._limits
        # No burst that is allowed comes to this much.
        if len(data) > limits.messages_per_second * LONG_MESSAGE + limits.frame_bytes:
            self.close(_TOO_FAST)
        elif not self.transport.is_closing():
            self.transport.pause_reading()
            backlog.add(partial(self._resume, data))

    def _resume(self, data: bytes) -> None:
        if self.open and not self.transport.is_closing():
            self.transport.resume_reading()
            self.data_received(data, waited=True)

    def _control_received(self, first: int, payload: bytes) -> None:
        if first == _PING:
            self._send_control(_PONG, payload)
        elif first == _CLOSE:
            self._send_close(payload[:2] if len(payload) >= 2 else b"")
        elif (trip := self._heartbeat.pong(payload, self._heard_at)) is not None and self.session:
            self.session.measured(trip)
            if self._heartbeat.needs_samples:
                self._ping()

    def _ping(self) -> None:
        self._send_control(_PING, self._heartbeat.ping(perf_counter()))

    def _send_control(self, first: int, payload: bytes) -> None:
        self.write(_SHORT(first, len(payload)) + payload)

    def _send_close(self, payload: bytes) -> None:
        self._send_control(_CLOSE, payload)
        self._end_session()
        self.hang_up()

    def _end_session(self) -> None:
        session, self.session, self.open = self.session, None, False
        if session:
            # Later, as the room may be in the middle of the very send that closed this socket.
            asyncio.get_running_loop().call_soon(session.ended)
