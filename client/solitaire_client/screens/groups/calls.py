"""Leading the player to each tournament match and back, and telling them of challenges."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Final

from solitaire_client.group_words import call_words, invitation_words
from solitaire_client.library.room import Room
from solitaire_client.listener import must_stay
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import FAULTS, Alert, Desk
from solitaire_client.screens.groups.tournament import TournamentPage
from solitaire_client.screens.paint.canvas import clip
from solitaire_client.screens.parts.dialogs import Choose, Wait, confirm, tell, wait_for
from solitaire_client.screens.parts.rows import Row
from solitaire_client.screens.room.page import RoomPage, sit
from solitaire_client.screens.room.paused import PausedPage
from solitaire_client.screens.room.tournament import back_to_tournament
from solitaire_client.wording import clock
from solitaire_protocol.codes import shown_code
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.notices import Invitation
from solitaire_protocol.tournaments import Call

WARNING: Final = 5.0
"""Seconds in which to finish a move, or to read a result, before being led away."""
RESULT_FOR: Final = 10.0
_TICK: Final = 0.25


class Calls:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._listener = desk, desk.listener
        self._rung: set[str] = set()
        self._led: set[str] = set()
        """A player who walks out of a room, or has it in another window, is not led there again."""
        self._elsewhere: set[str] = set()
        self._free: tuple[str, float] | None = None
        """The call that nothing keeps the player from, and since when."""
        self._ended: tuple[RoomPage, float] | None = None

    async def run(self) -> None:
        desk = self._desk
        while True:
            desk.noticed.clear()
            self._see_to_room()
            before, desk.alert = desk.alert, await self._see_to_notices()
            if (before and before[:2]) != (desk.alert and desk.alert[:2]):
                desk.changed()
            page = _room_page(desk)
            timed = self._listener.calls or (page and page.room.state.tournament)
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK if timed else None):
                    await desk.noticed.wait()

    def _see_to_room(self) -> None:
        desk, page = self._desk, _room_page(self._desk)
        if not page:
            self._ended = None
            return
        state, sent = page.room.state, self._listener.sent_for(page.room.code)
        if sent and sent.declined and state.phase == "waiting":
            desk.uncover(page)
            page.close()
            tell(desk, "No match", f"{sent.name} has declined your challenge.")
        # Someone who is looking at the table or the replay is left to it.
        elif not (state.tournament and state.result and desk.top is page) or page.peeking:
            self._ended = None
        elif not self._ended or self._ended[0] is not page:
            self._ended = page, desk.clock()
        elif desk.clock() >= self._ended[1] + RESULT_FOR:
            back_to_tournament(page)

    async def _see_to_notices(self) -> Alert | None:
        desk, page = self._desk, _room_page(self._desk)
        here = page.room.code if page else None
        self._led.add(here or "")
        self._elsewhere.discard(here or "")
        calls = [call for call in self._listener.calls if call.code != here]
        invitations = [each for each in self._listener.invitations if each.code != here]
        wanted = {each.code: invitation_words(each) for each in invitations}
        wanted |= {call.code: call_words(call) for call in calls}
        for code in wanted.keys() - self._rung:
            desk.ring(wanted[code])
        self._rung = set(wanted) | (self._rung & {here or ""})
        if calls:
            call = min(calls, key=lambda each: each.code in self._led)
            return Alert(await self._lead(call, page), bool(page), partial(answer, desk, call.code))
        self._free = None
        if invitations:
            words = f"{clip(invitations[0].name, 40)} challenges you. Ctrl+G answers."
            return Alert(words, bool(page), partial(_offer, desk, invitations[0]))
        return None

    async def _lead(self, call: Call, page: RoomPage | None) -> str:
        """Goes to the match if the time has come, and says how things stand."""
        desk, match = self._desk, f"Your match against {clip(call.opponent, 16)}"
        left = "is in play" if call.playing else f"waits {clock(self._listener.ms_left(call))}"
        if call.code in self._elsewhere:
            return f"{match} is in another window. Ctrl+G brings it here."
        if call.code in self._led or (page and must_stay(page.room)):
            self._free = None
            after = "You go there after this. Ctrl+G: now." * (call.code not in self._led)
            return f"{match} {left}. {after or 'Ctrl+G goes there.'}"
        if not self._free or self._free[0] != call.code:
            self._free = call.code, desk.clock()
        expects = isinstance(desk.top, TournamentPage) and desk.top.shown.code == call.tournament
        wait = 0 if expects else self._free[1] + WARNING - desk.clock()
        if wait <= 0 and not isinstance(desk.top, Wait):
            try:
                _sit(desk, *await _seat(desk, call.code, takeover=False))
            except FAULTS as error:
                if not isinstance(error, RefusedError) or error.retry:
                    return f"{match} {left}. Reconnecting…"
                if error.code == Code.ALREADY_SEATED:
                    self._elsewhere.add(call.code)
            self._led.add(call.code)
            desk.noticed.set()
        saved = " This game is saved." * bool(page and page.room.state.assisted)
        return f"{match} is ready. Going there in {max(1, round(wait))}.{saved}"


def _room_page(desk: Desk) -> RoomPage | None:
    return next((page for page in desk.pages if isinstance(page, RoomPage)), None)


def answer(desk: Desk, code: str) -> None:
    """Takes the seat of a call or a challenge, after asking if that would cost a game."""

    def seated(found: tuple[Room, TournamentPage | None]) -> None:
        if not found[0].state.tournament:
            found[0].ready()
        _sit(desk, *found)

    page, call = _room_page(desk), desk.listener.call_to(code)
    go = partial(wait_for, desk, "Finding the table", partial(_seat, desk, code), seated)
    if page and must_stay(page.room):
        cost = "Its clock runs on" if page.room.state.daily else "Staying away loses it"
        text = f"{call_words(call) if call else ''} This game is not over. {cost}.".strip()
        confirm(desk, "Leave this game?", text, "Leave it", go)
    else:
        go()


def _offer(desk: Desk, invitation: Invitation) -> None:
    work = partial(desk.listener.decline, invitation.code)
    rows = [
        Row("Accept", partial(desk.go, starts.AnswerCall(invitation.code)), "y"),
        Row("Decline", partial(wait_for, desk, "Declining", work, lambda _: None), "n"),
        Row("Not yet", key="escape"),
    ]
    if not (isinstance(desk.top, Choose) and desk.top.title == "A challenge"):
        desk.open(Choose(desk, "A challenge", invitation_words(invitation), rows))


async def _seat(desk: Desk, code: str, takeover: bool = True) -> tuple[Room, TournamentPage | None]:
    """The room, and the page to come back to. The page is fetched first: once the seat is taken,
    the countdown may begin."""
    listener, back = desk.listener, None
    if call := listener.call_to(code):
        client = await listener.client_for(code)
        back = TournamentPage(desk, client, await client.tournaments.get(call.tournament))
    server, room = desk.visit.server, await listener.join(code, takeover=takeover)
    if server != desk.visit.server:
        desk.uncover(desk.pages[0])
    return room, back


def _sit(desk: Desk, room: Room, back: TournamentPage | None) -> None:
    """A game played alone stays beneath, paused."""
    above = desk.pages[desk.pages.index(desk.base) + 1 :]
    desk.uncover(desk.base)
    for game in (page.room for page in above if isinstance(page, RoomPage | PausedPage)):
        if game.state.assisted and game.state.phase == "playing" and game.seat is not None:
            desk.open(_PutAside(desk, game))
    if back:
        show_tournament(desk, back)
    sit(desk, room)


def open_tournament(desk: Desk, code: str | None) -> TournamentPage | None:
    """Its page, if that is open already and no paused game lies over it."""
    for page in reversed(desk.pages):
        if isinstance(page, _PutAside):
            break
        if isinstance(page, TournamentPage) and page.shown.code == shown_code(code or ""):
            return page
    return None


def show_tournament(desk: Desk, page: TournamentPage) -> None:
    if found := open_tournament(desk, page.shown.code):
        found.take(page.shown)
        desk.uncover(found)
    else:
        desk.open(page)


class _PutAside(PausedPage):
    stays = True

    def __init__(self, desk: Desk, room: Room) -> None:
        def carry_on(desk: Desk, room: Room) -> None:
            self.close()
            sit(desk, room)

        super().__init__(desk, room, carry_on)
