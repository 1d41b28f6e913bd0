"""A player's connection to a server: opening and joining rooms, and asking questions."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Literal, cast
from weakref import WeakSet

from msgspec.structs import replace

from solitaire_client.library.account import Account
from solitaire_client.library.address import key_in, parse_code
from solitaire_client.library.codes import respelled
from solitaire_client.library.connection import Connection, Notify, ignore
from solitaire_client.library.dialer import Dialer, Revive, UnreachableError
from solitaire_client.library.groups import ClientMethods, Clubs, Tournaments
from solitaire_client.library.prediction import known_rules
from solitaire_client.library.room import Room
from solitaire_client.library.room_link import RoomLink
from solitaire_client.library.room_socket import RoomSocket
from solitaire_client.library.solver import Solver
from solitaire_engine.play.table import Mode
from solitaire_engine.records.record import Record
from solitaire_engine.rules.description import GameInfo
from solitaire_protocol import lobby
from solitaire_protocol.accounts import SignIn
from solitaire_protocol.common import REVISION, Code, RefusedError
from solitaire_protocol.notices import Listen, Notices
from solitaire_protocol.reports import Board, Challenge, Day, Ladder, Listing, Profile
from solitaire_protocol.room import Join
from solitaire_protocol.standings import (
    AskCalendar,
    AskStandings,
    Calendar,
    ResetStatistics,
    Standings,
)


class Client(Connection):
    """Comes from `connect`. Its methods raise `RefusedError` when the server says no, and
    `UnreachableError` when it cannot be reached for some seconds."""

    def __init__(self, dialer: Dialer, token: str | None, patience: float | None) -> None:
        super().__init__(dialer, token, patience)
        self.account = Account(self._ask)
        """This player's devices, recovery code and data."""
        self._rooms: WeakSet[RoomLink] = WeakSet()
        line = ClientMethods(self._ask_newer, self._follow, self.join)
        self.clubs, self.tournaments = Clubs(line), Tournaments(line)
        self.solver = Solver(self._ask_slowly, self.host, self.join)
        """Reviews, practice, puzzles and winnable deals."""

    # Rooms

    async def host(
        self,
        game: str = "klondike",
        *,
        options: Mapping[str, object] | None = None,
        mode: Mode = "live",
        best_of: Literal[1, 3, 5] = 1,
        public: bool = False,
        bot: Literal["easy", "medium", "hard"] | None = None,
        deal: str | int | None = None,
        cards: Mapping[str, Sequence[str]] | None = None,
        seats: int | None = None,
        deals: Literal["chosen", "any"] = "chosen",
        swap: bool = False,
        play_to: int | None = None,
        record: str | None = None,
    ) -> Room:
        """Opens a room and takes its first seat. The mode `solo` is a game played alone."""
        found = await self._ask(
            lobby.RoomFound,
            lobby.Host,
            game=game,
            options=dict(options or {}),
            mode=mode,
            best_of=best_of,
            public=public,
            bot=bot,
            deal=None if deal is None else str(deal),
            cards=None if cards is None else {name: tuple(cards[name]) for name in cards},
            seats=seats,
            deals=deals,
            swap=swap,
            play_to=play_to,
            record=record,
            key=secrets.token_hex(8),
        )
        room = await self.join(found.code)
        # A server of the first release names no kind of room, and ignores what it does not know.
        if not room.state.kind and (cards is not None or (seats or 0) > 2 or swap or record):
            await room.leave()
            raise RefusedError(Code.BAD_REQUEST, "This server is too old for that kind of table.")
        return room

    async def join(self, code: str, *, takeover: bool = True) -> Room:
        """Takes a seat, or this player's own seat again; a watch code watches. Without `takeover`,
        a seat in use elsewhere is refused with `already_seated`."""
        code = parse_code(code).code
        if not code:
            raise RefusedError(Code.NO_SUCH_ROOM, "A room's code is letters and digits.")
        join = Join(self.token, takeover=takeover, revision=REVISION)
        joined = await self._persist(lambda: RoomSocket.join(self._dialer, code, join))
        if joined[1].seat is not None and known_rules(joined[1]) is None:
            # Only the server can list this game's moves, and only a `join` asks it to.
            await joined[0].close()
            join = replace(join, legal=True, takeover=True)
            joined = await self._persist(lambda: RoomSocket.join(self._dialer, code, join))
        link = RoomLink(self._dialer, code, join, joined, self._patience)
        self._rooms.add(link)
        return Room(link)

    async def daily(self, game: str = "klondike", day: str = "today") -> Room:
        """The ranked attempt, begun or resumed; once that is over, or on a past day, practice."""
        key = secrets.token_hex(8)
        found = await self._ask(lobby.RoomFound, lobby.PlayDaily, game=game, day=day, key=key)
        return await self.join(found.code)

    async def seek(self, *, notify: Notify = ignore) -> Room:
        """Waits for an opponent, and returns as the countdown begins. Cancel it to stop waiting."""
        while True:
            try:
                found = await self._wait_in_queue(notify)
                return await self._meet(found.code, notify)
            except RefusedError as error:
                if error.code not in (Code.NO_SHOW, Code.NO_SUCH_ROOM):
                    raise
                why = error if error.code == Code.NO_SHOW else "Your opponent has gone."
                notify(f"{why} Looking again.")

    # Questions

    async def games(self) -> tuple[GameInfo, ...]:
        return (await self._ask(lobby.Games, lobby.AskGames)).games

    async def rules(
        self, game: str, *, options: Mapping[str, object] | None = None, mode: Mode = "solo"
    ) -> tuple[str, ...]:
        """The game's rules under these options, then how it is won and ends in this mode."""
        fields = {"game": game, "options": dict(options or {}), "mode": mode}
        answer = await self._ask(lobby.RulesAnswer, lobby.AskRules, **fields)
        return *answer.game.rules, *answer.how

    async def saved(self, *, all: bool = False) -> tuple[Listing, ...]:
        """This player's games in progress, latest first. `join` resumes one. With `all`, also
        their tables that are waiting or between games."""
        answer = await self._ask(lobby.Tables, lobby.AskSaved, all=all)
        return tuple(map(respelled, answer.tables))

    async def table(self, code: str) -> Listing:
        """What a room code or a watch code leads to, without going there."""
        answer = await self._ask(lobby.Tables, lobby.AskRoom, code=parse_code(code).code)
        return respelled(answer.tables[0])

    async def tables(self, *, notify: Notify = ignore) -> AsyncIterator[tuple[Listing, ...]]:
        """The public tables, now and at every change."""
        while True:
            socket = await self._persist(self._lobby)
            try:
                with socket.asking(lobby.AskTables, follow=True) as answers:
                    while isinstance(answer := await answers.next(), lobby.Tables):
                        yield tuple(map(respelled, answer.tables))
            except (RefusedError, UnreachableError) as error:
                await self._pause_if_passing(error, notify)

    async def challenge(self, game: str = "klondike", day: str = "today") -> Challenge:
        answer = await self._ask(lobby.ChallengeAnswer, lobby.AskChallenge, game=game, day=day)
        return answer.challenge

    async def day(self, day: str = "today") -> Day:
        """Every challenge of a day: which are featured, and how this player stands in each."""
        return (await self._ask(lobby.DayAnswer, lobby.AskDay, day=day)).day

    async def leaderboard(
        self,
        game: str = "klondike",
        day: str = "today",
        *,
        bots: bool = False,
        offset: int = 0,
        limit: int = 20,
        name: str | None = None,
        around: bool = False,
    ) -> Board:
        """A page of the board, with the standing of `name` or of this player, or `around` them."""
        page = {"offset": offset, "limit": limit, "name": name, "around": around}
        ask = self._ask(lobby.BoardAnswer, lobby.AskBoard, game=game, day=day, bots=bots, **page)
        return (await ask).board

    async def standings(
        self,
        game: str = "klondike",
        period: str = "week",
        *,
        day: str = "today",
        bots: bool = False,
        offset: int = 0,
        limit: int = 20,
        name: str | None = None,
        around: bool = False,
    ) -> Standings:
        """As `leaderboard`, for the week or month that holds `day`, a named one, or all time."""
        page = {"bots": bots, "offset": offset, "limit": limit, "name": name, "around": around}
        answer = await self._ask_newer(AskStandings, game=game, period=period, day=day, **page)
        return cast(Standings, answer.standings)

    async def calendar(
        self, game: str = "klondike", month: str = "month", *, name: str | None = None
    ) -> Calendar:
        answer = await self._ask_newer(AskCalendar, game=game, month=month, name=name)
        return cast(Calendar, answer.calendar)

    async def reset_statistics(self, game: str | None = None) -> None:
        await self._ask_newer(ResetStatistics, game=game)

    def notices(self) -> AsyncGenerator[Notices, None]:
        """The matches and challenges that want this player, now and at every change. Meanwhile
        their clubs show them as here."""
        return self._follow(Listen)

    async def ladder(self, *, bots: bool = False, offset: int = 0, limit: int = 20) -> Ladder:
        ask = self._ask(lobby.LadderAnswer, lobby.AskLadder, bots=bots, offset=offset, limit=limit)
        return (await ask).ladder

    async def profile(
        self,
        name: str | None = None,
        *,
        against: str | None = None,
        offset: int = 0,
        limit: int = 20,
    ) -> Profile:
        fields = {"name": name, "against": against, "offset": offset, "limit": limit}
        profile = (await self._ask(lobby.ProfileAnswer, lobby.AskProfile, **fields)).profile
        if name is None:
            self.player = profile.player  # Another window may have renamed this player.
        return profile

    async def record(self, id: str) -> Record:
        return (await self._ask(lobby.RecordAnswer, lobby.AskRecord, record=id)).record

    async def rename(self, name: str) -> None:
        self.player = (await self._ask(lobby.Welcome, lobby.Rename, name=name)).player

    async def sign_in(self, code: str, *, device: str = "") -> None:
        """Becomes the player who made a device code or a recovery code, under a new `token`."""
        fields = {"code": code, "device": device, "key": secrets.token_hex(16)}
        welcome = await self._ask(lobby.Welcome, SignIn, **fields)
        self.player, self.token, self.key = welcome.player, welcome.token, welcome.key

    # The queue

    async def _wait_in_queue(self, notify: Notify) -> lobby.RoomFound:
        lost = not self.connected
        while True:
            socket = await self._persist(self._lobby)
            if lost:
                notify("Connected again, and back in the queue.")
            try:
                found = await socket.ask(lobby.Seek, None)
            except asyncio.CancelledError:
                with suppress(RefusedError, UnreachableError):
                    await socket.ask(lobby.StopSeeking, 1)
                raise
            except (RefusedError, UnreachableError) as error:
                # Whatever else follows a page on this socket may bring it back first.
                lost = True
                await self._pause_if_passing(error, notify)
            else:
                assert isinstance(found, lobby.RoomFound)
                return found

    async def _meet(self, code: str, notify: Notify) -> Room:
        room = await self.join(code)
        try:
            if names := " and ".join(filter(None, room.state.expected)):
                notify(f"Found {names}. Waiting for them to sit down.")
            await room.until(lambda: room.state.phase != "waiting")
        except BaseException:
            await room.close()
            raise
        return room

    # Closing

    async def _close(self) -> None:
        await asyncio.gather(*(link.close() for link in list(self._rooms)))
        await super()._close()


@asynccontextmanager
async def connect(
    server: str,
    *,
    name: str | None = None,
    token: str | None = None,
    bot: bool = False,
    patience: float | None = None,
    revive: Revive | None = None,
    key: str | None = None,
    device: str = "",
) -> AsyncIterator[Client]:
    """Connects as the player who has `token`, or as a new one called `name`, or as nobody.

    A program that plays says so with `bot`. A room that loses its connection tries again for
    `patience` seconds, or for ever. `revive` is awaited when no server answers, to start one and
    return its address. `key` is for a server that asks new players for one, unless `server` is a
    link that has it. `device` labels the token in the player's list of devices.
    """
    client = Client(Dialer(server, revive), token, patience)
    hello = {"name": name, "bot": bot, "key": key or key_in(server), "device": device}
    try:
        await client._persist(lambda: client._lobby(**hello), first=True)
        yield client
    finally:
        await client._close()
