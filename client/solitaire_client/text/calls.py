"""Leading the player from one thing to the next, and away to a match that wants them."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

from solitaire_client import group_words
from solitaire_client.groups import find_club, find_tournament
from solitaire_client.library.dialer import UnreachableError
from solitaire_client.library.room import Room
from solitaire_client.listener import NoticeListener, known_player, must_stay
from solitaire_client.screens import start as starts
from solitaire_client.screens.start import Start
from solitaire_client.text.asking import Asking
from solitaire_client.text.groups import ClubMenu
from solitaire_client.text.jobs import first_of
from solitaire_client.text.tournament import TournamentPage
from solitaire_client.wording import clock
from solitaire_protocol.common import Code, RefusedError

_TICK: Final = 0.25
_PAGES: Final = (starts.OpenClub, starts.OpenTournament)


class Calls:
    """`do` does a start, and returns the next if it leads to one. `attend` plays in a room."""

    def __init__(
        self,
        ask: Asking,
        do: Callable[[Start], Awaitable[Start | None]],
        attend: Callable[[Room], Awaitable[None]],
    ) -> None:
        self._ask, self._say, self._console, self._visit = ask, ask.say, ask.console, ask.visit
        self._do, self._attend = do, attend
        self._news = asyncio.Event()
        self._listener = NoticeListener(ask.visit, self._news.set)
        self.room: Room | None = None
        """The one that the player is in."""
        self._page: Start | None = None
        """The club or the tournament to come back to."""
        self._joining = False
        self._told: set[str] = set()
        self._led: set[str] = set()
        self._typed: list[str] = []
        self._introduced: set[str] = set()

    async def run(self, start: Start) -> None:
        # A pipe's moves were written for the game that it asked for.
        if not (self._console.interactive or isinstance(start, starts.OpenTournament)):
            await self._lead(start)
            return
        self._console.intercept = self._intercept
        await first_of(self._listener.run(), self._connect(start), self._lead(start))

    async def _connect(self, start: Start) -> None:
        if isinstance(start, starts.Menu):
            with suppress(RefusedError, UnreachableError):
                await known_player(self._visit)
        await asyncio.Future()

    async def _lead(self, start: Start | None) -> None:
        while start:
            if isinstance(start, _PAGES):
                self._page = None
            doing = asyncio.ensure_future(self._step(start))
            wanted = asyncio.ensure_future(self._wanted())
            try:
                await first_of(doing, wanted)
            except RefusedError as error:
                if not self._page or isinstance(start, _PAGES):
                    raise
                self._say(str(error))
                start = self._page
                continue
            if not wanted.cancelled():
                start = wanted.result()
            elif isinstance(start, _PAGES):
                start = doing.result()
            else:
                start = doing.result() or self._due() or self._page

    async def _step(self, start: Start) -> Start | None:
        ask, visit = self._ask, self._visit
        match start:
            case starts.AnswerCall(code):
                await self._answer(code)
                return None
            case starts.OpenClub():
                club = await find_club(visit, start)
                self._page = starts.OpenClub(club.id)
                return await ClubMenu(ask, await visit.client(), club).run()
            case starts.OpenTournament():
                found = await find_tournament(visit, start)
                self._page = starts.OpenTournament(found.code)
                page = TournamentPage(ask, await visit.client(), found)
                if found.code not in self._introduced:
                    self._introduced.add(found.code)
                    page.introduce()
                return await page.run()
        return await self._do(start)

    async def _answer(self, code: str) -> None:
        call, first = self._listener.call_to(code), code not in self._led
        self._led.add(code)
        if call:
            self._page = starts.OpenTournament(call.tournament)
        self._joining = True
        try:
            room = await self._listener.join(code, takeover=not (call and first))
        except UnreachableError as error:
            self._led.discard(code)
            if not self._page:
                raise
            self._say(f"{error} Trying again.")
            return
        except RefusedError as error:
            if error.code != Code.ALREADY_SEATED:
                raise
            self._say("That match is in another window. Type go to bring it here.")
            return
        finally:
            self._joining = False
        if not room.state.tournament:
            with suppress(RefusedError):
                await room.ready()
        await self._attend(room)

    def _intercept(self, line: str) -> bool:
        """These words mean the same wherever the player is, while something waits for them."""
        word = line.lower()
        answers = word in ("accept", "decline") and self._listener.invitations
        if answers or (word == "go" and self._listener.calls):
            self._typed.append(word)
            self._news.set()
            return True
        return False

    def _due(self) -> Start | None:
        calls = [call for call in self._listener.calls if call.code not in self._led]
        if not self._console.interactive:
            page = self._page
            own = page.code if isinstance(page, starts.OpenTournament) else None
            calls = [call for call in calls if call.tournament == own]
        return starts.AnswerCall(calls[0].code) if calls else None

    async def _wanted(self) -> Start:
        """Tells of each call and challenge, and returns when the player is to go elsewhere."""
        while True:
            self._news.clear()
            room = self.room
            here, stays = room.code if room else None, must_stay(room) if room else self._joining
            self._led.add(here or "")
            self._tell(here, stays)
            sent = self._listener.sent_for(here)
            if sent and sent.declined and room and room.state.phase == "waiting":
                self._say(f"{sent.name} has declined your challenge.")
                await room.leave()
            start = await self._obey(stays) or (None if stays else self._due())
            if start:
                if room and room.state.assisted and not room.state.result:
                    self._say(
                        f"Your game is saved. To carry on later: {self._visit.resume_command}"
                    )
                return start
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK if self._listener.calls else None):
                    await self._news.wait()

    def _tell(self, here: str | None, stays: bool) -> None:
        listener, state = self._listener, self.room.state if self.room else None
        # A tournament's last room may still be closing when the call to the next comes.
        busy = stays and not (state and state.tournament and state.phase == "waiting")
        news = {
            each.code: f"{group_words.invitation_words(each)} Type accept or decline."
            for each in listener.invitations
            if self._console.interactive
        }
        for call in listener.calls:
            left = (
                f" You have {clock(listener.ms_left(call))} to come, and go there after this game."
            )
            news[call.code] = group_words.call_words(call) + left * (busy and not call.playing)
        for code in news.keys() - self._told - {here}:
            self._console.ring(news[code])
            self._say(news[code])
        self._told = set(news)

    async def _obey(self, stays: bool) -> Start | None:
        while self._typed:
            word, listener = self._typed.pop(0), self._listener
            codes = [
                each.code for each in (listener.calls if word == "go" else listener.invitations)
            ]
            if not codes:
                self._say("It is too late for that.")
            elif word == "decline":
                with suppress(RefusedError, UnreachableError):
                    await listener.decline(codes[0])
                    self._say("You have declined.")
            elif stays:
                self._say("Finish this game first, or resign it.")
            else:
                return starts.AnswerCall(codes[0])
        return None
