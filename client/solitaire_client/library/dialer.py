"""Reaching the server: starting it if need be, and pacing the tries when it is not there."""

from __future__ import annotations

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, Final

from solitaire_client.library.address import server_address

if TYPE_CHECKING:
    from websockets.asyncio.client import ClientConnection

OPEN_WITHIN: Final = 4.0

Revive = Callable[[], Awaitable[str]]
"""Makes sure that a server is running, and returns its address."""


class UnreachableError(ConnectionError):
    """No server answers. The text is one line for people."""


class Dialer:
    def __init__(self, server: str, revive: Revive | None = None) -> None:
        self.server = server_address(server)
        self._revive = revive

    async def open(self, path: str, *, keepalive: bool) -> ClientConnection:
        try:
            return await self._open(path, keepalive)
        except UnreachableError:
            if self._revive is None:
                raise
        self.server = server_address(await self._revive())
        return await self._open(path, keepalive)

    async def _open(self, path: str, keepalive: bool) -> ClientConnection:
        # Slow to import, and the menu is drawn without it.
        from solitaire_client.library.opening import open_socket

        return await open_socket(self.server, path, keepalive)


async def tries(patience: float | None) -> AsyncIterator[None]:
    """Yields at once, then after growing pauses, for `patience` seconds or for ever."""
    loop = asyncio.get_running_loop()
    began, pause = loop.time(), 0.1
    while patience is None or loop.time() - began <= patience:
        yield
        # The jitter keeps a whole server's players from returning in one instant.
        await asyncio.sleep(pause * random.uniform(0.5, 1))
        pause = min(pause * 2, 0.5 if loop.time() - began < 10 else 3)
