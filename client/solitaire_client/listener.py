"""What wants the player, wherever they are in the screens or the text mode."""

import asyncio
import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import NamedTuple

from solitaire_client.home import private
from solitaire_client.home.visit import Visit
from solitaire_client.library.client import Client
from solitaire_client.library.dialer import UnreachableError
from solitaire_client.library.room import Room
from solitaire_client.wording import series_goes_on
from solitaire_protocol.common import RefusedError
from solitaire_protocol.notices import Invitation, Notices
from solitaire_protocol.tournaments import Call


class _Heard(NamedTuple):
    client: Client
    notices: Notices
    at: float


class NoticeListener:
    """Listens on each server where the visit has a player. `changed` is told of every notice."""

    def __init__(self, visit: Visit, changed: Callable[[], object]) -> None:
        self._visit, self._changed = visit, changed
        self._heard: dict[str, _Heard] = {}
        self._players: asyncio.Queue[tuple[str, Client | None]] = asyncio.Queue()
        self._answered: set[str] = set()

    async def run(self) -> None:
        listening: dict[str, tuple[Client | None, asyncio.Task[None]]] = {}
        self._visit.on_player = lambda *player: self._players.put_nowait(player)
        self._visit.on_player(self._visit.server, self._visit.connected_player)
        async with asyncio.TaskGroup() as tasks:
            while True:
                server, client = await self._players.get()
                if server in listening:
                    if listening[server][0] is client:
                        continue
                    listening[server][1].cancel()
                listening[server] = client, tasks.create_task(self._listen(server, client))

    async def _listen(self, server: str, client: Client | None) -> None:
        if client:
            # The server may be too old for notices, or may no longer know the player.
            with suppress(RefusedError, UnreachableError):
                async with aclosing(client.notices()) as each:
                    async for notices in each:
                        self._heard[server] = _Heard(client, notices, time.monotonic())
                        self._answered &= {
                            invitation.code
                            for heard in self._heard.values()
                            for invitation in heard.notices.invitations
                        }
                        self._changed()
        if self._heard.pop(server, None):
            self._changed()

    @property
    def calls(self) -> list[Call]:
        return [call for heard in self._heard.values() for call in heard.notices.calls]

    @property
    def invitations(self) -> list[Invitation]:
        every = (each for heard in self._heard.values() for each in heard.notices.invitations)
        return [each for each in every if each.code not in self._answered]

    def call_to(self, code: str | None) -> Call | None:
        return next((call for call in self.calls if call.code == code), None)

    def sent_for(self, code: str | None) -> Invitation | None:
        sent = (each for heard in self._heard.values() for each in heard.notices.sent)
        return next((each for each in sent if each.code == code), None)

    def ms_left(self, call: Call) -> int:
        """By the server's clock, which ours may differ from."""
        if not (found := self._source(call.code)):
            return 0
        heard = found[1]
        return call.deadline - heard.notices.now - round((time.monotonic() - heard.at) * 1000)

    async def client_for(self, code: str) -> Client:
        return found[1].client if (found := self._source(code)) else await self._visit.client()

    async def join(self, code: str, *, takeover: bool = True) -> Room:
        """Takes the seat that a call or an invitation is to, and moves the visit to its server."""
        server = found[0] if (found := self._source(code)) else self._visit.server
        room = await (await self.client_for(code)).join(code, takeover=takeover)
        self._visit.server = server
        self._answered.add(code)
        return room

    async def decline(self, code: str) -> None:
        if found := self._source(code):
            await found[1].client.clubs.decline(code)
            self._answered.add(code)

    def _source(self, code: str) -> tuple[str, _Heard] | None:
        for server, heard in self._heard.items():
            wanting: tuple[Call | Invitation, ...] = heard.notices.calls + heard.notices.invitations
            if any(each.code == code for each in wanting):
                return server, heard
        return None


async def known_player(visit: Visit) -> Client | None:
    """The user's connection, if it needs no new player and no private server to be started."""
    if not visit.identity():
        return None
    if visit.private and not (private.remembered_port() and await private.running_address()):
        return None
    client = await visit.onlooker()
    return client if client.player else None


def must_stay(room: Room) -> bool:
    """Whether going elsewhere would cost the player a match, a series or ranked time."""
    state = room.state
    if room.seat is None or room.closed or state.assisted:
        return False
    if state.phase == "waiting":
        return bool(state.tournament) or state.kind == "queue"
    return state.phase != "over" or series_goes_on(state)
