"""A client's `clubs` and `tournaments`. Wherever one takes a code, it also takes the link."""

import secrets
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing
from datetime import datetime
from typing import Any, Literal, NamedTuple

from solitaire_client.library.address import parse_code
from solitaire_client.library.dialer import UnreachableError
from solitaire_client.library.room import Room
from solitaire_engine.play.table import Mode
from solitaire_protocol import clubs, tournaments
from solitaire_protocol.clubs import Club, ClubListing
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.standings import Standings
from solitaire_protocol.tournaments import Tournament, TournamentListing


class ClientMethods(NamedTuple):
    """What these need of their client."""

    ask: Callable[..., Awaitable[Any]]
    follow: Callable[..., AsyncGenerator[Any, None]]
    join: Callable[[str], Awaitable[Room]]


class Clubs:
    """`club` is the id, code or name of one of this player's, and may be left out with one."""

    def __init__(self, line: ClientMethods) -> None:
        self._line = line

    async def create(self, name: str, *, game: str = "klondike") -> Club:
        return await self._page(clubs.CreateClub, name=name, game=game, key=secrets.token_hex(8))

    async def join(self, code: str) -> Club:
        return await self._page(clubs.JoinClub, code=parse_code(code).code)

    async def list(self) -> tuple[ClubListing, ...]:
        answer: clubs.Clubs = await self._line.ask(clubs.AskClubs)
        return answer.clubs

    async def get(self, club: str | None = None) -> Club:
        return await self._page(clubs.AskClub, club=_named(club))

    async def follow(self, club: str | None = None) -> AsyncGenerator[Club, None]:
        """The page, now and at every change."""
        id = (await self.get(club)).id
        async with aclosing(self._line.follow(clubs.AskClub, club=id, follow=True)) as answers:
            async for answer in answers:
                yield answer.club

    async def standings(
        self,
        club: str | None = None,
        period: str = "week",
        *,
        day: str = "today",
        game: str | None = None,
    ) -> Standings:
        """Anyone may give a read-only code as `club`."""
        fields = {"club": _named(club), "period": period, "day": day, "game": game}
        found: Standings = (await self._line.ask(clubs.AskClubStandings, **fields)).standings
        return found

    async def change(
        self,
        club: str | None = None,
        *,
        name: str | None = None,
        game: str | None = None,
        owner: str | None = None,
        remove: str | None = None,
        renew: bool = False,
        read_only: bool | None = None,
    ) -> Club:
        """For the owner. `renew` replaces the code, and `read_only` makes or ends that code."""
        fields = {"name": name, "game": game, "owner": owner, "remove": remove, "renew": renew}
        return await self._page(clubs.ChangeClub, club=_named(club), read_only=read_only, **fields)

    async def leave(self, club: str | None = None) -> None:
        await self._end(clubs.LeaveClub, club)

    async def delete(self, club: str | None = None) -> None:
        await self._end(clubs.DeleteClub, club)

    async def invite(
        self,
        name: str | None = None,
        *,
        club: str | None = None,
        game: str = "klondike",
        options: Mapping[str, object] | None = None,
        mode: Mode = "live",
        best_of: Literal[1, 3, 5] = 1,
    ) -> Room:
        """Opens a table and challenges a member who is here, or with no name, any member."""
        match = {"game": game, "options": dict(options or {}), "mode": mode, "best_of": best_of}
        key = secrets.token_hex(8)
        found = await self._line.ask(clubs.Invite, club=_named(club), name=name, key=key, **match)
        return await self._line.join(found.code)

    async def decline(self, code: str) -> None:
        await self._line.ask(clubs.Decline, code=code)

    async def _end(self, kind: type, club: str | None) -> None:
        # By id, since a request that is sent again must not reach the next club.
        id = (await self.get(club)).id
        try:
            await self._line.ask(kind, club=id)
        except RefusedError as error:
            if error.code != Code.NOT_FOUND:
                raise

    async def _page(self, kind: type, **fields: object) -> Club:
        answer: clubs.ClubAnswer = await self._line.ask(kind, **fields)
        return answer.club


class Tournaments:
    def __init__(self, line: ClientMethods) -> None:
        self._line = line

    async def create(
        self,
        name: str,
        format: Literal["knockout", "round-robin"] = "knockout",
        *,
        game: str = "klondike",
        options: Mapping[str, object] | None = None,
        mode: Mode = "live",
        best_of: Literal[1, 3, 5] = 1,
        club: str | None = None,
        starts_at: datetime | None = None,
        wait_minutes: int = 3,
    ) -> Tournament:
        """Its maker is not entered. A `starts_at` with no time zone is local."""
        answer: tournaments.TournamentAnswer = await self._line.ask(
            tournaments.CreateTournament,
            name=name,
            format=format,
            game=game,
            options=dict(options or {}),
            mode=mode,
            best_of=best_of,
            club=_named(club),
            starts_at=starts_at and max(0, round(starts_at.timestamp() * 1000)),
            wait_minutes=wait_minutes,
            key=secrets.token_hex(8),
        )
        return answer.tournament

    async def list(self) -> tuple[TournamentListing, ...]:
        answer: tournaments.Tournaments = await self._line.ask(tournaments.AskTournaments)
        return answer.tournaments

    async def get(self, code: str) -> Tournament:
        return await self._page(tournaments.AskTournament, code)

    async def join(self, code: str) -> Tournament:
        return await self._page(tournaments.JoinTournament, code)

    async def leave(self, code: str, name: str | None = None) -> Tournament:
        """Withdraws this player, or for the organiser, another."""
        return await self._page(tournaments.LeaveTournament, code, name=name)

    async def start(self, code: str) -> Tournament:
        return await self._page(tournaments.StartTournament, code)

    async def cancel(self, code: str) -> Tournament:
        return await self._page(tournaments.CancelTournament, code)

    async def follow(self, code: str) -> AsyncGenerator[Tournament, None]:
        """The page, now and at every change."""
        asked = {"code": parse_code(code).code, "follow": True}
        async with aclosing(self._line.follow(tournaments.AskTournament, **asked)) as answers:
            async for answer in answers:
                yield answer.tournament

    async def rooms(self, code: str) -> AsyncGenerator[Room, None]:
        """A seat at each of this player's deals in turn, until they are out or it is over.

        Each room is closed when the next is asked for.
        """
        last = None
        while call := await self._next_call(code, last):
            try:
                room = await self._line.join(call)
            except UnreachableError:
                # Following the page is what waits for a server, or gives up on it.
                continue
            except RefusedError as error:
                if error.code in (Code.NO_SUCH_ROOM, Code.NO_SHOW, Code.ROOM_CLOSED):
                    last = call
                elif not error.retry:
                    raise
                continue
            last = call
            async with room:
                yield room

    async def _next_call(self, code: str, last: str | None) -> str | None:
        async with aclosing(self.follow(code)) as pages:
            async for page in pages:
                if page.you is None or page.you.out:
                    break
                if page.call and page.call.code != last:
                    return page.call.code
        return None

    async def _page(self, kind: type, code: str, **fields: object) -> Tournament:
        fields["code"] = parse_code(code).code
        answer: tournaments.TournamentAnswer = await self._line.ask(kind, **fields)
        return answer.tournament


def _named(club: str | None) -> str | None:
    return parse_code(club).code if club and "://" in club else club
