"""One run of `dsol`: the server that it talks to, and who it is there."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Final, Self
from urllib.parse import urlencode

from solitaire_client.home import identities, private
from solitaire_client.home.choice import PRIVATE, choose_server, remember_server
from solitaire_client.home.connections import GUEST, ServerClients
from solitaire_client.home.folder import HomeError, locked
from solitaire_client.home.identities import PLAYER, Identity, login_name, server_key, short
from solitaire_client.library.address import (
    AddressError,
    key_in,
    link_to,
    parse_code,
    server_address,
    without_command,
)
from solitaire_client.library.client import Client
from solitaire_client.library.connection import Notify
from solitaire_client.library.dialer import UnreachableError
from solitaire_client.library.room import Room
from solitaire_protocol.codes import WATCH_LENGTH, shown_code
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.reports import Board

# The gateways are slow to load, and most visits open none.
if TYPE_CHECKING:
    from solitaire_client.home.gateway import Gateway

_NEEDS_A_LINK: Final = "This is your private server: a table on another machine needs its link."


class TableFullError(RefusedError):
    """No seat is free, but `watch` is a code or a link by which to watch."""

    def __init__(self, message: str, watch: str) -> None:
        super().__init__(Code.ROOM_FULL, f"{message} To watch it: dsol watch {watch}")
        self.watch = watch


class Visit:
    """Connects on first use. Every fault is an `UnreachableError` or a `RefusedError`."""

    def __init__(
        self,
        server: str | None,
        *,
        name: str | None = None,
        bot: bool = False,
        patience: float | None = None,
    ) -> None:
        """With `name`, or else DSOL_NAME, plays as the identity of that name, made if need be."""
        self.server, _, key = choose_server(server)
        self._usual = self.server
        self.notify: Callable[[str], object] = lambda news: None
        """Is told, in a sentence, when the user becomes someone other than they expect."""
        self.on_player: Callable[[str, Client | None], object] = lambda server, client: None
        """Is told of the user's connection to a server whenever it is used, and when it ends."""
        self._name = name or os.environ.get("DSOL_NAME") or None
        self._bot = bot
        self._connections = ServerClients(lambda news: self.notify(news), bot, patience)
        self._connections.keys[self.server] = key
        self._gateway: Gateway | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self._connections.close()
        finally:
            await self.close_to_guests()

    @property
    def private(self) -> bool:
        return self.server == PRIVATE

    @property
    def label(self) -> str:
        """The server, as screens name it."""
        return _label(self.server)

    @property
    def followed_a_link(self) -> bool:
        """Whether a link has led to another server than the one that the next run will use."""
        return not self.private and server_key(self.server) != server_key(self._usual)

    @property
    def resume_command(self) -> str:
        return "dsol resume" + f" --server {self.server}" * self.followed_a_link

    @property
    def server_flag(self) -> str:
        """What another command needs to reach this server, if anything."""
        usual = server_key(choose_server(None).server)
        return f" --server {self.server}" * (server_key(self.server) != usual)

    @property
    def reachable(self) -> bool:
        """Whether another device can follow a link."""
        return not self.private or bool(self._gateway and self._gateway.url)

    @property
    def site(self) -> str:
        """The server's home page."""
        return f"http{self._public_address().removeprefix('ws')}"

    @property
    def connected_player(self) -> Client | None:
        client = self._connections.held(self.server, self._role())
        return client if client and client.connected else None

    def offer_to_remember(self) -> str:
        # A quick tunnel's address is never used twice.
        if not self.followed_a_link or self.server.endswith(".trycloudflare.com"):
            return ""
        return (
            f"That was on {self.label}. Other commands, such as dsol daily, still use "
            f"{'your ' * (self._usual == PRIVATE)}{_label(self._usual)}. "
            f"To use this one from now on: dsol server {self.server}"
        )

    def remember(self) -> None:
        remember_server(self.server, self._key)
        self._usual = self.server

    def identity(self) -> Identity | None:
        """This user's player on the server, as last kept."""
        return next(iter(identities.stored_for(server_key(self.server), self._role())), None)

    async def client(self) -> Client:
        """The connection as this user's player, who is made on the first visit."""
        return await self._own_client(self._name or login_name())

    async def onlooker(self) -> Client:
        """For asking questions: this user's player if there is one, or else nobody."""
        return await self._own_client(None)

    async def join(self, code_or_link: str) -> Room:
        """Sits, or watches. A link moves the visit to its server, unless the joining fails."""
        before = self.server
        try:
            code = await self.follow(code_or_link)
            try:
                return await self._sit(code)
            except RefusedError as error:
                raise await self._explained(error, code) from None
        except BaseException:
            self.server = before
            raise

    async def seek(self, notify: Notify) -> Room:
        """Waits for an opponent, however long a server that was once reached stays away."""
        client = await self.client()
        while True:
            with suppress(UnreachableError):
                return await client.seek(notify=notify)

    async def follow(self, code_or_link: str) -> str:
        """The code or record id. A link moves the visit to its server."""
        code_or_link = without_command(code_or_link)
        try:
            code, server = parse_code(code_or_link)
        except AddressError as error:
            raise RefusedError(Code.BAD_REQUEST, str(error)) from None
        if server:
            await self.move_to(code_or_link)
        return code

    async def move_to(self, link: str) -> None:
        try:
            server = server_address(link)
        except AddressError as error:
            raise RefusedError(Code.BAD_REQUEST, str(error)) from None
        own = private.remembered_port() and await private.running_address()
        self.server = PRIVATE if server_key(server) == own else server
        if key := key_in(link):
            self._connections.keys[self.server] = key

    async def become(self, *, code: str = "", token: str | None = None) -> str:
        """Makes the player of a code or a token the user's own here, and returns their name."""
        identities.stored()  # A code works once, so a file that cannot take its token is told now.
        client = await self._connections.connect(self.server, token=token)
        if code:
            await client.sign_in(code, device=identities.device_label())
        assert client.player
        assert client.token
        await identities.adopt(Identity("", PLAYER, client.player.name, client.token), self.server)
        self._name = None
        self._connections.hold(self.server, PLAYER, client)
        self.on_player(self.server, client)
        return client.player.name

    async def forget(self, client: Client) -> None:
        """The user has signed this device out, or deleted its player."""
        self._connections.drop(client)
        self.on_player(self.server, None)
        await identities.discard(self.server, client.token or "")

    async def rename(self, name: str) -> str:
        """Returns the name as the server spells it."""
        role, client = self._role(), await self.client()
        await client.rename(name)
        assert client.player
        assert client.token
        if role.startswith(f"{PLAYER}:"):
            role = identities.named_role(client.player.name)
        async with locked("identities"):
            key = server_key(self.server)
            identities.keep(Identity(key, role, client.player.name, client.token))
        return client.player.name

    def link(self, page: str, code: str) -> str:
        """The link to a page such as `join` or `club`, with the key where a newcomer needs it."""
        key = self._key if page in ("join", "club", "tournament") else None
        return link_to(self._public_address(), page, code, key or "")

    def result_link(self, board: Board) -> str | None:
        """The board's page, around its `player`. Nobody else could open a private server's."""
        if self.private or not (board.player and board.player.entry):
            return None
        query = urlencode({"game": board.game, "day": board.day, "name": board.player.entry.name})
        return f"http{self.server.removeprefix('ws')}/board?{query}"

    async def open_to_lan(self) -> list[str]:
        """Lets the local network reach the private server, and returns `HOST:PORT` for each of
        this machine's addresses. DSOL_LAN_HOST keeps that to one."""
        if not self.private:
            raise HomeError(f"Friends reach {self.label} as you do: there is nothing to open.")
        await self.client()
        if not (self._gateway and self._gateway.url):
            await self.close_to_guests()
            from solitaire_client.home.lan import EVERYWHERE, LanGateway

            relay, host = (
                LanGateway(_private_address),
                os.environ.get("DSOL_LAN_HOST") or EVERYWHERE,
            )
            try:
                await relay.open(host)
            except (OSError, UnicodeError):
                raise HomeError(f"Cannot listen for friends on the address {host}.") from None
            self._gateway = relay
        return self._gateway.addresses

    async def open_to_internet(self) -> list[str]:
        """Lets anyone reach the private server through a tunnel, and returns its host's name."""
        if not self.private:
            raise HomeError(f"Friends reach {self.label} as you do: there is nothing to open.")
        from solitaire_client.home.tunnel import WHAT_OPENS, Tunnel, find_cloudflared

        find_cloudflared()
        await self.client()
        await self.close_to_guests()
        tunnel = Tunnel(_private_address, lambda news: self.notify(news))
        try:
            await tunnel.open()
        except BaseException:
            await tunnel.close()
            raise
        self._gateway = tunnel
        self.notify(WHAT_OPENS)
        return tunnel.addresses

    async def close_to_guests(self) -> None:
        """Whether they were coming over the local network or through a tunnel."""
        gateway, self._gateway = self._gateway, None
        if gateway:
            await gateway.close()

    @property
    def _key(self) -> str | None:
        return self._connections.keys.get(self.server)

    def _public_address(self) -> str:
        if not self.private:
            return self.server
        return (self._gateway and self._gateway.url) or _private_address()

    def _role(self) -> str:
        if self._bot:
            return f"bot:{(self._name or login_name()).casefold()}"
        own = identities.stored_for(server_key(self.server), PLAYER)
        if self._name is None or not own or own[0].is_called(self._name):
            return PLAYER
        return identities.named_role(self._name)

    async def _sit(self, code: str) -> Room:
        client = await self.client()
        try:
            return await client.join(code, takeover=False)
        except RefusedError as error:
            if error.code != Code.ALREADY_SEATED:
                raise
        assert client.player
        # This user is at the table in another window, so this one is probably the opponent's.
        with suppress(RefusedError):
            role, table = f"{GUEST}:{self._role()}", await client.table(code)
            free = len(table.names) < table.seats
            if table.kind == "friendly" and (
                free or identities.stored_for(server_key(self.server), role)
            ):
                guest = await self._client(role, f"{short(client.player.name)} {GUEST}")
                return await guest.join(code)
        return await client.join(code)

    async def _explained(self, error: RefusedError, code: str) -> RefusedError:
        """The refusal of a seat, with what can be done instead."""
        if error.code == Code.ROOM_FULL:
            with suppress(RefusedError, UnreachableError):
                if watch := (await (await self.client()).table(code)).watch_code:
                    linked = self.followed_a_link
                    where = self.link("watch", watch) if linked else shown_code(watch)
                    return TableFullError(str(error), where)
        if error.code != Code.NO_SUCH_ROOM:
            return error
        advice = [_NEEDS_A_LINK] * self.private
        if len(code) == WATCH_LENGTH:  # A deal's code is as long.
            advice.append(f"If it is a deal's code: dsol play --deal {shown_code(code)}")
        return RefusedError(error.code, " ".join([str(error), *advice]))

    async def _own_client(self, name: str | None) -> Client:
        server, client = self.server, await self._client(self._role(), name)
        self.on_player(server, client if client.player else None)
        return client

    async def _client(self, role: str, name: str | None) -> Client:
        return await self._connections.client(self.server, role, name, chosen=name == self._name)


def _label(server: str) -> str:
    return "private server" if server == PRIVATE else server.partition("://")[2]


def _private_address() -> str:
    return f"ws://{private.HOST}:{private.remembered_port()}"
