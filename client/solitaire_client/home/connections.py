"""One run's connections: one for each server and role, as the identity that is kept for it."""

import re
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Final

from msgspec.structs import replace

from solitaire_client.home import identities, private
from solitaire_client.home.choice import PRIVATE
from solitaire_client.home.folder import locked
from solitaire_client.home.identities import PLAYER, Identity, server_key
from solitaire_client.library.client import Client, connect
from solitaire_client.library.dialer import UnreachableError
from solitaire_protocol.common import Code, RefusedError

GUEST: Final = "guest"


class ServerClients:
    def __init__(self, notify: Callable[[str], object], bot: bool, patience: float | None) -> None:
        self.keys: dict[str, str | None] = {}
        """What each server asks of new players."""
        self._notify, self._bot, self._patience = notify, bot, patience
        self._clients: dict[tuple[str, str], Client] = {}
        self._held = AsyncExitStack()

    async def close(self) -> None:
        await self._held.aclose()

    def held(self, server: str, role: str) -> Client | None:
        return self._clients.get((server, role))

    def hold(self, server: str, role: str, client: Client) -> None:
        self._clients[server, role] = client

    def drop(self, client: Client) -> None:
        self._clients = {place: each for place, each in self._clients.items() if each is not client}

    async def client(self, server: str, role: str, name: str | None, *, chosen: bool) -> Client:
        """The identity that has the role, or else a new one called `name`, or else nobody.

        A name that the user has not `chosen` is replaced if the server will not have it.
        """
        await self._drop_if_unknown(server, role)
        if client := self._clients.get((server, role)) or await self._return(server, role):
            return client
        if name is None:
            if (server, "") not in self._clients:
                self._clients[server, ""] = await self.connect(server)
            return self._clients[server, ""]
        # Two windows opened together must not become two players.
        async with locked("newcomer"):
            return await self._return(server, role) or await self._enrol(server, role, name, chosen)

    async def _drop_if_unknown(self, server: str, role: str) -> None:
        """A server that went away may be back on other data, where another token is needed."""
        if (client := self._clients.get((server, role))) and not client.connected:
            try:
                await client.games()
            except RefusedError as error:
                if error.code != Code.UNKNOWN_TOKEN:
                    raise
                self._clients.pop((server, role), None)

    async def _return(self, server: str, role: str) -> Client | None:
        # A server that forgot a token may be restored from a backup, so older ones are tried too.
        tokens = identities.stored_for(server_key(server), role)
        for identity in tokens:
            try:
                client = await self.connect(server, token=identity.token)
            except RefusedError as error:
                if error.code != Code.UNKNOWN_TOKEN:
                    raise
                continue
            if client.player and (identity != tokens[0] or client.player.name != identity.name):
                async with locked("identities"):
                    identities.keep(replace(identity, name=client.player.name))
            return self._clients.setdefault((server, role), client)
        return None

    async def _enrol(self, server: str, role: str, name: str, chosen: bool) -> Client:
        try:
            client = await self.connect(server, name=name)
        except RefusedError as error:
            if chosen or error.code != Code.BAD_REQUEST:
                raise
            client = await self.connect(server, name=GUEST if GUEST in role else PLAYER)
        assert client.player
        assert client.token
        async with locked("identities"):
            key = server_key(server)
            forgotten = identities.stored_for(key, role)
            identities.keep(Identity(key, role, client.player.name, client.token, name))
        if forgotten:
            self._notify(
                f"This server no longer knows {forgotten[0].name}, so you are a new player, "
                f"{client.player.name}. The old identity is kept. With a code from another device, "
                "or a recovery code: dsol identity sign-in"
            )
        elif re.fullmatch(r".+ \d+", client.player.name) and client.player.name != name:
            self._notify(
                f"The name {name} is taken, so you are {client.player.name}. "
                "To change it: dsol rename"
            )
        self._clients[server, role] = client
        return client

    async def connect(
        self, server: str, *, token: str | None = None, name: str | None = None
    ) -> Client:
        async def dial(address: str) -> Client:
            revive = private.ensure_running if server == PRIVATE else None
            opening = connect(
                address,
                name=name,
                token=token,
                bot=self._bot,
                patience=self._patience,
                revive=revive,
                key=self.keys.get(server),
                device=identities.device_label(),
            )
            client = await self._held.enter_async_context(opening)
            if client.player:
                self.keys[server] = client.key
            return client

        if server != PRIVATE:
            return await dial(server)
        address = await private.ensure_running()
        try:
            return await dial(address)
        except UnreachableError:
            # It was just leaving, having had no visitor for a while.
            return await dial(await private.ensure_running())
