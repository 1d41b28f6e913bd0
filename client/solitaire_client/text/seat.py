"""Playing or watching in a room, a line at a time."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

from solitaire_client.home.visit import Visit
from solitaire_client.library.room import Room
from solitaire_client.match_words import (
    DEALS,
    asks_if_done,
    awaited_words,
    may_play_again,
    next_match_words,
    own_seat,
)
from solitaire_client.piles import goal_of
from solitaire_client.ringing import reason_to_ring
from solitaire_client.text.console import QUITS, Console
from solitaire_client.text.jobs import first_of
from solitaire_client.text.looking import look
from solitaire_client.text.narrator import Narrator
from solitaire_client.text.seating import add_bot, seat_named, seats_lines, show_qr
from solitaire_client.text.typed import read_move
from solitaire_client.undo import redo_all, undo_all
from solitaire_client.wording import clock, series_goes_on, with_terms
from solitaire_engine.errors import SolitaireError
from solitaire_protocol.common import Refused, RefusedError
from solitaire_protocol.room import PHRASES, Hint, RoomState, Snapshot, Winnable

HELP: Final = (
    "To move, name a card or a pile, then where it goes: 9d 7, or 4 7, or w home.",
    "A card alone, such as 9d, goes home or to the one place that takes it.",
    "Piles are 1, 2 and so on; w is the waste, r1 a reserve, c1 a cell and f1 a foundation.",
    "4 cell takes any empty cell. Where cards go in pairs, name both: 9d 4c, or 22 25.",
    "draw, or d, uses the stock. moves lists every legal move.",
    "look reads the table, a pile's name reads that pile, and other reads the others' cards.",
    "score gives the cards home and the time. rules reads the rules.",
    "finish plays the rest home once the game is safe. auto on and auto off set auto-play.",
    "Alone: undo, redo, undo all, redo all, hint. quit stops the clock.",
    "winnable asks if the game can still be won, and counts as help. go back returns to there.",
    "In a match: ready, done, not done, pass, say, mute, seats, other NAME.",
    "After one: again accepts the next match; new, swap and same propose its deal.",
    "The host: bot, or bot hard 3 for a level and a seat; remove NAME; start.",
    "qr draws the invitation as a QR code, for a phone.",
    "resign ends the game. quit leaves it to be resumed.",
)
_NOT_SENT: Final = "There is no connection, so that was not sent. Wait, or type quit."
_WARNINGS: Final = (
    ("stall_at", 15_000, "left for someone to make progress"),
    ("turn_ends_at", 10_000, "left in this turn"),
    ("ends_at", 60_000, "left in the game"),
)


async def sit(room: Room, console: Console, visit: Visit, *, muted: bool = False) -> None:
    """Returns when the game is over or the player stops. Raises `RefusedError` if the room
    closes under them."""
    events = room.events()
    first = await anext(events)
    assert isinstance(first, Snapshot)
    narrator = Narrator(first)
    narrator.muted = muted
    seat = _SeatCommands(room, console, narrator, visit)
    console.say(*narrator.opening())

    async def narrate() -> None:
        before = first.room
        async for event in events:
            if event is room.closed:
                return
            if words := reason_to_ring(before, room.state, room.seat, away=console.away):
                console.ring(words)
            before = room.state
            console.say(*narrator.tell(event))
            if isinstance(event, Winnable):
                seat.prospect = event
            if isinstance(event, Hint | Refused | Winnable):
                seat.answered.set()

    await first_of(narrate(), seat.obey(), seat.keep_up(), seat.warn())
    if (closed := room.closed) and not room.state.result:
        raise RefusedError(closed.code, closed.message)


def _stage(state: RoomState) -> tuple[object, ...]:
    return state.phase, state.match, all(state.seats)


def _prompt(state: RoomState) -> list[str]:
    if not state.result:
        return ["Press Enter when ready."]
    if series_goes_on(state):
        return [f"Type again for {next_match_words(state)}, or quit."]
    more = [f"{deal} for {DEALS[deal]}" for deal in state.offers if deal in DEALS.keys() - {"new"}]
    return ["Type again, or quit.", f"Or type {', or '.join(more)}." * bool(more)]


class _SeatCommands:
    def __init__(self, room: Room, console: Console, narrator: Narrator, visit: Visit) -> None:
        self._room, self._console, self._narrator, self._visit = room, console, narrator, visit
        self._say = console.say
        self.answered = asyncio.Event()
        self.prospect: Winnable | None = None
        """The solver's last answer, until the player does anything else."""

    async def obey(self) -> None:
        """Carries out each line, until `quit` or the end of input."""
        while (line := await self._console.line()) is not None:
            words = line.lower().split()
            if " ".join(words) in QUITS:
                if await self._may_quit():
                    return
                continue
            try:
                await self._carry_out_unless_lost(words)
            except SolitaireError as error:
                self._say(str(error))
            except RefusedError:
                pass  # It is an event too, and is told in its place among the others.
            if self._decided() and not self._console.interactive:
                await self._room.until(lambda: self._room.state.result or not self._decided())
            # The narrator has been woken, and must speak before the next line is answered.
            await asyncio.sleep(0)
        if self._room.seat is None:
            await asyncio.Future()

    async def keep_up(self) -> None:
        """Asks for readiness, or gives it for a pipe. Ends when no further game can follow."""
        room = self._room
        with suppress(RefusedError):
            while True:
                await room.until(lambda: room.state.phase == "over" or self._awaits_me())
                state = room.state
                await asyncio.sleep(0)
                if state.result and not self._may_go_on():
                    return
                if room.seat is not None and not self._console.interactive:
                    await room.ready()
                elif room.seat is not None:
                    self._say(*_prompt(state))
                while _stage(room.state) == _stage(state):
                    await room.changed()

    async def warn(self) -> None:
        room, told = self._room, set()
        while True:
            await asyncio.sleep(1)
            stalls = ("ask", room.state.stall_at)
            if asks_if_done(room.state, room.seat, room.now()) and stalls not in told:
                told.add(stalls)
                self._say("Nobody is making progress. If you are done, type done.")
            for name, notice, words in _WARNINGS:
                at = getattr(room.state, name)
                due = at is not None and at - room.now() <= notice and (name, at) not in told
                if due and room.connected and room.state.phase == "playing":
                    told.add((name, at))
                    self._say(f"{clock(at - room.now())} {words}.")

    def _decided(self) -> bool:
        """The result follows the last move as a separate event, which a pipe must stay for."""
        room = self._room
        out = room.view and any(each.home == goal_of(room.game) for each in room.view.layouts)
        return bool(out) or all(seat and seat.done for seat in room.state.seats)

    def _awaits_me(self) -> bool:
        state = self._room.state
        own = own_seat(state, self._room.seat)
        starts_by_itself = (
            state.mode == "solo" or state.daily or state.kind in ("queue", "tournament")
        )
        if own is None or own.ready or starts_by_itself:
            return False
        return state.phase == "waiting" and all(state.seats)

    def _may_go_on(self) -> bool:
        state = self._room.state
        if not may_play_again(state):
            return False
        return series_goes_on(state) or (self._console.interactive and self._room.seat is not None)

    async def _carry_out_unless_lost(self, words: list[str]) -> None:
        """A person can still look and quit while the server's answer cannot come."""
        room = self._room
        if self._console.interactive and room.connected:
            await first_of(self._carry_out(words), room.until(lambda: not room.connected))
        else:
            await self._carry_out(words)

    async def _carry_out(self, words: list[str]) -> None:
        room = self._room
        match words:
            case ["help" | "?"]:
                self._say(*HELP)
            case ["rules"]:
                self._say(*with_terms(room.game.rules), *room.how)
            case ["mute" | "unmute" as word]:
                self._narrator.muted = word == "mute"
                self._say(f"The opponent's phrases are {'off' if word == 'mute' else 'on'}.")
            case ["say", *phrase] if room.seat is not None:
                self._speak(" ".join(phrase))
            case ["ready" | "again"] | [] if self._console.interactive and self._between_games():
                if not room.connected:
                    self._say(_NOT_SENT)
                elif words or not room.state.result:
                    await room.ready()
                    self._say(f"You are ready.{self._awaited()}")
            case ["seats" | "who"]:
                self._say(*seats_lines(room))
            case ["qr"]:
                self._say(show_qr(room, self._visit))
            case ["new" | "swap" | "same" | "start"] | ["bot" | "remove", *_] if (
                self._between_games()
            ):
                if self._console.interactive and not room.connected:
                    self._say(_NOT_SENT)
                else:
                    await self._arrange(words[0], words[1:])
            case ["ready"] | []:
                pass
            case _:
                if not self._console.interactive:
                    await room.until(self._my_turn)
                    await asyncio.sleep(0)
                if not room.predicts and room.seat is not None and room.connected:
                    await room.until(lambda: not room.blind)
                if look(room, words, self._say):
                    return
                if self._console.interactive and not room.connected:
                    self._say(_NOT_SENT)
                else:
                    await self._play(words)

    async def _arrange(self, verb: str, words: list[str]) -> None:
        room = self._room
        if verb == "bot":
            await add_bot(room, words)
        elif verb == "remove":
            await room.remove_guest(seat_named(room.state, words))
        elif verb == "start":
            await room.start()
        else:
            await room.ready(deal=verb)
            self._say(f"You are ready for {DEALS[verb]}.{self._awaited()}")

    def _awaited(self) -> str:
        whom = awaited_words(self._room.state, self._room.seat)
        return f" Waiting for {whom}." if whom and self._between_games() else ""

    def _between_games(self) -> bool:
        return self._room.seat is not None and self._room.state.phase in ("waiting", "over")

    def _my_turn(self) -> bool:
        state, seat = self._room.state, self._room.seat
        return state.phase == "playing" and (seat is None or state.turn in (None, seat))

    def _speak(self, typed: str) -> None:
        for number, phrase in enumerate(PHRASES, 1):
            if typed.rstrip("?") in (str(number), phrase.lower().rstrip("?")):
                self._room.say(phrase)
                return
        choices = ", ".join(f"{number} {phrase}" for number, phrase in enumerate(PHRASES, 1))
        self._say(f"Type say and one of: {choices}.")

    async def _play(self, words: list[str]) -> None:
        room = self._room
        if room.seat is None or room.view is None:
            self._say("You are watching. Type look, other, score or quit.")
            return
        prospect, self.prospect = self.prospect, None
        match words:
            case ["winnable"]:
                self._say("Asking the solver. Type cancel to stop." * self._console.interactive)
                await self._ask(room.ask_winnable)
            case ["cancel"]:
                room.ask_winnable(cancel=True)
                self._say("The solver is not working on this game now.")
            case ["go", "back"] if prospect and prospect.back_to is not None:
                await room.rewind(prospect.back_to)
            case ["go", "back"]:
                self._say("Type winnable first, to find a point to go back to.")
            case ["undo" | "u"]:
                await room.undo()
            case ["redo"]:
                await room.redo()
            case ["undo" | "redo" as way, "all"]:
                await self._step_all(undo_all if way == "undo" else redo_all)
            case ["done"] | ["not", "done"]:
                await room.done(words == ["done"], stand=True)
            case ["pass"]:
                await room.pass_turn()
            case ["hint"]:
                await self._ask(room.ask_hint)
            case ["finish"]:
                await self._ask(room.finish)
            case ["auto", "on" | "off" as setting]:
                room.set_auto_play(setting == "on")
                self._say(f"Auto-play is {setting}.")
            case ["resign"]:
                if await self._sure("End this game for good?"):
                    await room.resign()
            case _ if room.state.phase != "playing":
                self._say("No game is in play.")
            case _ if not self._my_turn():
                self._say("It is not your turn.")
            case _:
                layout = room.view.layout(room.seat)
                await room.move(read_move(" ".join(words), room.game, layout, room.legal_moves()))

    async def _step_all(self, all_the_way: Callable[[Room], Awaitable[None]]) -> None:
        """The table is read once at the end, and not after every step."""
        self._narrator.hide_steps = True
        try:
            await all_the_way(self._room)
            await asyncio.sleep(0)
        finally:
            self._narrator.hide_steps = False
        look(self._room, ["look"], self._say)

    async def _ask(self, send: Callable[[], None]) -> None:
        """For requests that have no verdict. A pipe's next line waits for their outcome."""
        room = self._room
        self.answered.clear()
        send()
        if not self._console.interactive:
            await first_of(
                self.answered.wait(), room.until(lambda: room.state.result or not room.connected)
            )

    async def _may_quit(self) -> bool:
        state = self._room.state
        me = own_seat(state, self._room.seat)
        seated = me and not me.retired and not state.daily
        if seated and state.mode != "solo" and state.phase in ("countdown", "playing"):
            return await self._sure("Staying away loses this match. Quit?")
        return True

    async def _sure(self, question: str) -> bool:
        if not self._console.interactive:
            return True
        self._say(f"{question} Type yes or no.")
        sure = (await self._console.line() or "").lower() in ("y", "yes")
        self._say("" if sure else "Play on.")
        return sure
