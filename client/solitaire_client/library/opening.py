"""Opening one WebSocket, through any proxy, and saying why that failed."""

import os
import socket
import ssl
from typing import Final
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from websockets import Subprotocol
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidProxy, InvalidStatus, ProxyError, WebSocketException

from solitaire_client.library.address import is_local
from solitaire_client.library.dialer import OPEN_WITHIN, UnreachableError
from solitaire_protocol.encodings import MSGPACK

LARGEST_MESSAGE: Final = 16 * 2**20


async def open_socket(server: str, path: str, keepalive: bool) -> ClientConnection:
    proxy = proxy_for(server)
    try:
        return await connect(
            server + path,
            subprotocols=[Subprotocol(MSGPACK.subprotocol)],
            compression=None,
            proxy=proxy,
            open_timeout=OPEN_WITHIN,
            close_timeout=1,
            ping_interval=5 if keepalive else None,
            ping_timeout=5,
            max_size=LARGEST_MESSAGE,
        )
    except (OSError, EOFError, WebSocketException, ImportError, ValueError) as error:
        if proxy is None:
            raise UnreachableError(f"Cannot reach {server}: {_cause(error)}.") from None
        # What precedes an @ is a name and a password.
        shown = proxy.rpartition("@")[2].rpartition("://")[2]
        raise UnreachableError(
            f"Cannot reach {server} through the proxy {shown}: {_proxy_cause(error)}. "
            f"To go direct, add {urlsplit(server).hostname} to no_proxy."
        ) from None


def proxy_for(server: str) -> str | None:
    """The system's proxy for this server. An HTTP one comes first, as it needs no extra package."""
    if is_local(server) or proxy_bypass(urlsplit(server).netloc):
        return None
    proxies, secure = getproxies(), server.startswith("wss:")
    for scheme in ("wss", "https") if secure else ("ws", "https", "http"):
        if proxy := proxies.get(scheme):
            return proxy if "://" in proxy else f"http://{proxy}"
    # A system's settings give a SOCKS proxy's address as if it were an HTTP one.
    return proxies.get("socks", "").replace("http://", "socks5h://") or None


def _proxy_cause(error: Exception) -> str:
    if isinstance(error, ImportError):
        return "a SOCKS proxy needs the Python package python-socks[asyncio]"
    if isinstance(error, ssl.SSLError | TimeoutError):
        return _cause(error)
    if isinstance(error, InvalidProxy | ValueError):
        return "the proxy's address is not valid"
    if isinstance(error, ProxyError):
        return "the proxy did not make the connection"
    return "the proxy does not answer" if isinstance(error, OSError) else _cause(error)


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, socket.gaierror):
        return "there is no such host"
    if isinstance(error, ssl.SSLError):
        return "its TLS certificate or settings were not accepted"
    if isinstance(error, InvalidStatus):
        return f"it answered with HTTP status {error.response.status_code}"
    if isinstance(error, OSError):
        return os.strerror(error.errno).lower() if error.errno else "nothing is listening there"
    return "it does not speak this protocol"
