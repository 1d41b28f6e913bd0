"""A lobby socket's requests about clubs and tournaments, and the pages that it follows."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from solitaire_protocol import clubs, lobby, notices, tournaments
from solitaire_protocol.codes import plain_code
from solitaire_protocol.common import Code, RefusedError
from solitaire_server import blocks
from solitaire_server.clock import Clock
from solitaire_server.clubs import club, invitations
from solitaire_server.clubs import page as club_page
from solitaire_server.clubs.changes import Clubs
from solitaire_server.clubs.presence import Presence
from solitaire_server.errors import anonymous
from solitaire_server.live.feed import player_topic
from solitaire_server.live.followers import MOST_FOLLOWED, FollowedPage, Followers, Load
from solitaire_server.lobby.openings import Openings
from solitaire_server.net.limits import AddressLimits
from solitaire_server.net.socket import Socket
from solitaire_server.players import identities, names
from solitaire_server.players.identities import Player
from solitaire_server.stores.store import Store
from solitaire_server.tournaments import page as tournament_page
from solitaire_server.tournaments import storage
from solitaire_server.tournaments.director import Director

GroupRequest: TypeAlias = (
    clubs.ClubRequest | tournaments.TournamentRequest | notices.Listen | notices.Unfollow
)
_Naming: TypeAlias = clubs.CreateClub | clubs.ChangeClub | tournaments.CreateTournament


@dataclass(frozen=True)
class Groups:
    """What all sessions share. `store` is for questions."""

    store: Store
    clock: Clock
    clubs: Clubs
    director: Director
    presence: Presence
    followers: Followers
    openings: Openings
    limits: AddressLimits

    async def load_club(self, id: str, store: Store) -> FollowedPage:
        found = await self.clubs.current(store, id)
        events = await tournament_page.listed(store, club.tournaments_key(id))
        return await club_page.load(store, found, events, self.clock.now())

    async def load_notices(self, player: str, store: Store) -> FollowedPage:
        calls, called = await tournament_page.calls_to(store, player)
        challenges, waiting = await invitations.of_player(store, player, self.clock.now())
        return FollowedPage(
            lambda id, _: replace(challenges, id=id, calls=calls), called or waiting
        )


class GroupSession:
    def __init__(self, shared: Groups, socket: Socket, address: str) -> None:
        self._groups, self._socket, self._address = shared, socket, address
        self._listening: dict[int, str] = {}
        """Who each `listen` is for."""

    def end(self) -> None:
        """The socket has gone, or is someone else's now."""
        self._groups.followers.forget(self._socket)
        for id in list(self._listening):
            self._unfollow(id)

    async def answer(self, ask: GroupRequest, player: Player | None, revision: int) -> lobby.Answer:
        shared = self._groups
        if isinstance(ask, notices.Unfollow):
            self._unfollow(ask.request)
            return lobby.Ok(ask.id)
        if isinstance(ask, tournaments.AskTournament):
            show = partial(self._tournament, ask.id, player, plain_code(ask.code), ask.follow)
            return await shared.limits.guessing(self._address, show)
        if isinstance(ask, clubs.AskClubs) and ask.code is not None:
            look = partial(shared.clubs.joinable, player.id if player else None, ask.code)
            found = await shared.limits.guessing(self._address, look)
            return clubs.Clubs(ask.id, await club_page.listed(shared.store, [found]))
        if player is None:
            raise anonymous()
        if isinstance(ask, clubs.CreateClub | clubs.Invite | tournaments.CreateTournament):
            shared.limits.rooms.use(self._address)
        if isinstance(ask, _Naming) and ask.name is not None:
            await blocks.check_name(shared.store, names.clean(ask.name, club.LONGEST_NAME))
        if isinstance(ask, notices.Listen):
            return await self._listen(ask.id, player)
        if isinstance(ask, clubs.ClubRequest):
            return await self._about_clubs(ask, player, revision)
        return await self._about_tournaments(ask, player, revision)

    async def _about_clubs(
        self, ask: clubs.ClubRequest, player: Player, revision: int
    ) -> lobby.Answer:
        shared, store, now = self._groups, self._groups.store, self._groups.clock.now()
        match ask:
            case clubs.AskClubs():
                own = await club.of_player(store, player.id)
                return clubs.Clubs(ask.id, await club_page.listed(store, own))
            case clubs.Invite():
                current = await identities.refreshed(store, player)
                host = partial(shared.openings.host, current, revision=revision)
                code = await invitations.invite(store, player.id, ask, host, now)
                return lobby.RoomFound(ask.id, code)
            case clubs.Decline():
                await invitations.decline(store, player.id, ask.code, now)
                return lobby.Ok(ask.id)
            case clubs.CreateClub():
                id = await shared.clubs.create(player.id, ask)
            case clubs.JoinClub():
                join = partial(shared.clubs.join, player.id, ask.code)
                id = await shared.limits.guessing(self._address, join)
            case _:
                id = (await club.find(store, player.id, ask.club)).id
        if isinstance(ask, clubs.ChangeClub):
            await shared.clubs.manage(player.id, id, ask)
        elif isinstance(ask, clubs.LeaveClub | clubs.DeleteClub):
            leaves = isinstance(ask, clubs.LeaveClub)
            await (shared.clubs.leave if leaves else shared.clubs.delete)(player.id, id)
            return lobby.Ok(ask.id)
        follow = isinstance(ask, clubs.AskClub) and ask.follow
        return await self._show(
            ask.id, player, club.topic(id), partial(shared.load_club, id), follow
        )

    async def _about_tournaments(
        self, ask: tournaments.TournamentRequest, player: Player, revision: int
    ) -> lobby.Answer:
        shared, director = self._groups, self._groups.director
        if isinstance(ask, tournaments.AskTournaments):
            own = await tournament_page.listed(shared.store, storage.list_key(player.id))
            return tournaments.Tournaments(ask.id, own(player.id))
        if isinstance(ask, tournaments.CreateTournament):
            return await self._tournament(ask.id, player, await director.create(player.id, ask))
        code = plain_code(ask.code)
        change: Callable[[], Awaitable[None]]
        match ask:
            case tournaments.JoinTournament():
                current = await identities.refreshed(shared.store, player)
                change = partial(director.join, current, code, revision)
            case tournaments.LeaveTournament():
                change = partial(director.withdraw, player, code, ask.name)
            case tournaments.StartTournament():
                change = partial(director.start, player.id, code)
            case _:
                change = partial(director.cancel, player.id, code)
        await shared.limits.guessing(self._address, change)
        return await self._tournament(ask.id, player, code)

    async def _tournament(
        self, id: int, player: Player | None, code: str, follow: bool = False
    ) -> lobby.Answer:
        load = partial(tournament_page.load, code)
        return await self._show(id, player, storage.topic(code), load, follow)

    async def _listen(self, id: int, player: Player) -> lobby.Answer:
        shared = self._groups
        self._unfollow(id)
        self._listening[id] = player.id
        shared.presence.arrive(player.id)
        try:
            await shared.presence.write([player.id])
            load = partial(shared.load_notices, player.id)
            return await self._show(id, player, player_topic(player.id), load, follow=True)
        except BaseException:
            self._unfollow(id)
            raise

    async def _show(
        self, id: int, player: Player | None, topic: str, load: Load, follow: bool
    ) -> lobby.Answer:
        shared, who = self._groups, player.id if player else None
        if follow and shared.followers.count(self._socket) >= MOST_FOLLOWED:
            message = f"A socket follows {MOST_FOLLOWED} pages at most. Unfollow one."
            raise RefusedError(Code.TOO_MANY, message)
        page = await load(shared.store)
        if follow:
            return shared.followers.follow(self._socket, id, who, topic, load, page)
        return page.answer(id, who, shared.clock.now())

    def _unfollow(self, id: int) -> None:
        self._groups.followers.unfollow(self._socket, id)
        if player := self._listening.pop(id, None):
            self._groups.presence.depart(player)
