"""Where Redis is: at the address in a URL, or wherever its Sentinels say."""

import asyncio
import socket
from typing import Any, Final, cast
from urllib.parse import SplitResult, unquote, urlsplit

from redis import exceptions
from redis.asyncio import Connection, ConnectionPool, SSLConnection, UnixDomainSocketConnection
from redis.asyncio.connection import parse_url
from redis.asyncio.sentinel import Sentinel

from solitaire_server.errors import StoreError
from solitaire_server.stores.redis.connection import RedisConnection

SENTINEL_PORT: Final = 26379
SENTINEL_TIMEOUT_S: Final = 0.5
"""Short, so that one call has time to pass over a Sentinel that is silent."""
_OURS: Final[dict[str, Any]] = {"protocol": 2, "decode_responses": False, "driver_info": None}
_BAD_URL: Final = (
    "The Redis address must look like redis://:PASSWORD@HOST:PORT/0, or rediss:// for TLS, or"
    " redis+sentinel://:PASSWORD@HOST:PORT,HOST:PORT/NAME/0."
    " In a password, write / as %2F, ? as %3F and # as %23."
)


class Address:
    def __init__(self, url: str) -> None:
        self.sentinel: Sentinel | None = None
        self.service = ""
        # The libraries' own complaints quote the address, password and all.
        try:
            parts = urlsplit(url)
            if parts.scheme != "unix" and "@" in parts.path + parts.query + parts.fragment:
                raise ValueError
            self.name = f"Redis at {parts.netloc.rpartition('@')[2] or parts.path}"
            if parts.scheme.endswith("+sentinel"):
                pool = self._behind_sentinels(parts)
            else:
                pool = ConnectionPool.from_url(url)
            if "socket_keepalive_options" in pool.connection_kwargs:
                raise ValueError  # It is a mapping, which no URL can give.
            self._options = pool.connection_class(**pool.connection_kwargs | _OURS)
            """What redis-py makes of the URL. This one never connects."""
        except (ValueError, TypeError, exceptions.RedisError):
            raise StoreError(_BAD_URL) from None
        self.password = self._options.password

    async def connect(self, primary: tuple[str, int] | None) -> RedisConnection:
        options = self._options
        try:
            connection = await self._reach(primary)
        except (ValueError, TypeError) as error:
            # A host name or a TLS option that is wrong is found out only now.
            raise OSError(str(error)) from None
        try:
            if options.username:
                await connection.call(("AUTH", options.username, options.password or ""))
            elif options.password:
                await connection.call(("AUTH", options.password))
            if options.client_name:
                await connection.call(("CLIENT", "SETNAME", options.client_name))
            if options.db:
                await connection.call(("SELECT", options.db))
        except BaseException:
            connection.close()
            raise
        return connection

    async def primary(self) -> tuple[str, int] | None:
        """Where the Sentinels say that it is now, if there are any."""
        return await self.sentinel.discover_master(self.service) if self.sentinel else None

    async def close(self) -> None:
        if self.sentinel:
            await self.sentinel.aclose()

    async def _reach(self, primary: tuple[str, int] | None) -> RedisConnection:
        options, loop = self._options, asyncio.get_running_loop()
        if isinstance(options, UnixDomainSocketConnection):
            return (await loop.create_unix_connection(RedisConnection, options.path))[1]
        assert isinstance(options, Connection)
        host, port = primary or (options.host, options.port)
        tls = options.ssl_context.get() if isinstance(options, SSLConnection) else None
        transport, connection = await loop.create_connection(RedisConnection, host, port, ssl=tls)
        # Some of the connections are idle for hours, and a firewall would forget them.
        if options.socket_keepalive and not transport.is_closing():
            tcp = transport.get_extra_info("socket")
            tcp.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for option, value in cast(dict[int, int], options.socket_keepalive_options).items():
                tcp.setsockopt(socket.IPPROTO_TCP, option, value)
        return connection

    def _behind_sentinels(self, parts: SplitResult) -> ConnectionPool:
        user, at, hosts = parts.netloc.rpartition("@")
        service, _, database = parts.path.strip("/").partition("/")
        sentinels = [urlsplit(f"//{host.strip()}") for host in hosts.split(",")]
        if not service or not all(each.hostname for each in sentinels):
            raise ValueError
        self.service = unquote(service)
        self.name = f"Redis {self.service!r}, by the Sentinels at {hosts}"
        scheme = parts.scheme.removesuffix("+sentinel")
        options: dict[str, Any] = {
            **parse_url(f"{scheme}://{user}{at}primary/{database}?{parts.query}")
        }
        asking = {name: value for name, value in options.items() if name.startswith("ssl_")}
        for name in ("username", "password"):
            asking[name] = options.pop(f"sentinel_{name}", None)
        asking |= _OURS | {"ssl": scheme == "rediss"}
        asking["socket_timeout"] = asking["socket_connect_timeout"] = SENTINEL_TIMEOUT_S
        addresses = [(each.hostname or "", each.port or SENTINEL_PORT) for each in sentinels]
        self.sentinel = Sentinel(addresses, sentinel_kwargs=asking)
        return ConnectionPool(**options)
