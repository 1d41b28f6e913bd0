"""Getting to a table, and away from it, in plain sentences."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Final

from solitaire_client.daily import daily_status, game_of
from solitaire_client.groups import club_instead
from solitaire_client.home.account import offer_recovery
from solitaire_client.home.visit import TableFullError, Visit
from solitaire_client.library.address import for_shell
from solitaire_client.library.room import Room
from solitaire_client.match_words import deals_words, series_terms
from solitaire_client.piles import in_rounds
from solitaire_client.reviews import practice_words
from solitaire_client.ringing import MATCH_FOUND
from solitaire_client.screens import start as starts
from solitaire_client.screens.start import Start
from solitaire_client.settings import Settings
from solitaire_client.tables import open_table
from solitaire_client.text.asking import Asking
from solitaire_client.text.calls import Calls
from solitaire_client.text.console import QUITS, Console, standard_console
from solitaire_client.text.jobs import first_of
from solitaire_client.text.menu import main_menu
from solitaire_client.text.replay import replay
from solitaire_client.text.reviewing import puzzles, solving
from solitaire_client.text.seat import HELP, sit
from solitaire_client.wording import (
    kept_words,
    listing_words,
    next_deal_words,
    option_words,
    series_goes_on,
    share_text,
)
from solitaire_engine.errors import SolitaireError
from solitaire_protocol.common import Code, RefusedError

OFFER_BOT_AFTER: Final = 15.0
_MODES: Final = {
    "live": "Double Solitaire, live",
    "turns": "Double Solitaire by turns, each ended by drawing",
    "race": "A race at {}",
    "solo": "{}",
}


def run(server: str | None, start: Start, settings: Settings) -> int:
    async def main() -> None:
        async with Visit(server) as visit:
            await TextApp(visit, standard_console(settings), settings).begin(start)

    asyncio.run(main())
    return 0


class TextApp:
    """Does what each start asks for."""

    def __init__(self, visit: Visit, console: Console, settings: Settings) -> None:
        self._visit, self._console, self._settings = visit, console, settings
        self._say = console.say
        visit.notify = console.say
        self._ask = Asking(visit, console)
        self._calls = Calls(self._ask, self._do, self._stay_in)

    async def begin(self, start: Start) -> None:
        await self._calls.run(start)
        self._say(self._visit.offer_to_remember())
        if self._console.interactive:
            self._say(await offer_recovery(self._visit))

    async def _do(self, start: Start) -> Start | None:
        """Returns what it leads to next, if anything."""
        if isinstance(start, starts.Menu):
            return await main_menu(self._ask, self._settings)
        if isinstance(start, starts.OpenReplay):
            record = start.record
            if isinstance(record, str):
                record = await (await self._visit.onlooker()).record(record)
            return await replay(record, self._console, self._visit, start.record)
        if isinstance(start, starts.OpenPuzzles):
            await puzzles(self._visit, self._console)
            return None
        try:
            room = await self._find(start)
        except (RefusedError, SolitaireError) as error:
            if isinstance(start, starts.OpenPractice):
                self._say(str(error))
                return starts.OpenReplay(start.record)
            if not (isinstance(start, starts.JoinTable) and isinstance(error, RefusedError)):
                raise
            return starts.OpenClub((await club_instead(self._visit, start.code, error)).id)
        if room:
            await self._stay_in(room)
        return None

    async def _stay_in(self, room: Room) -> None:
        async with room:
            self._calls.room = room
            try:
                await self._attend(room)
            except RefusedError as error:
                if error.code != Code.LEFT:
                    raise
            finally:
                self._calls.room = None
                # Even after Ctrl+C, as a seat that was never played at is of use to others.
                if room.state.phase == "waiting":
                    await room.leave()

    async def _find(self, start: Start) -> Room | None:
        if isinstance(start, starts.JoinTable):
            return await self._join(start.code)
        client = await self._visit.client()
        match start:
            case starts.HostTable():
                if start.internet:
                    self._say("Opening a tunnel.")
                    await self._visit.open_to_internet()
                elif start.lan:
                    addresses = await self._visit.open_to_lan()
                    self._say(f"Open to this network at {' and '.join(addresses)}.")
                return await open_table(self._visit, start)
            case starts.PlayAlone(game, options, deal, cards):
                if start.winnable:
                    self._say("Looking for a winnable deal.")
                    find = partial(
                        client.solver.winnable_deal, game, start.winnable, options=options
                    )
                    found = await solving(self._console, lambda tell: find(progress=tell))
                    if not found:
                        return None
                    self._say(found.words)
                    deal = found.deal
                return await client.host(game, options=options, mode="solo", deal=deal, cards=cards)
            case starts.OpenPractice(record, at):
                room = await client.solver.play_on(record, at, bot=self._settings.bot)
                self._say(practice_words(at))
                return room
            case starts.OpenDaily(game, day):
                return await self._daily(game, day)
            case starts.FindMatch():
                return await self._seek()
            case starts.Resume():
                return await self._resume()
        self._say("This guide is a game of Klondike alone, with undo and hints.", *HELP)
        return await client.host(mode="solo")

    async def _join(self, code: str) -> Room | None:
        try:
            return await self._visit.join(code)
        except TableFullError as full:
            if not self._console.interactive:
                raise
            self._say("That table is full.")
            watches = await self._ask.choose(["Watch it"]) is not None
            return await self._visit.join(full.watch) if watches else None

    async def _daily(self, game: str, day: str) -> Room | None:
        client = await self._visit.client()
        if not self._console.interactive:
            return await client.daily(game, day)
        status = await daily_status(self._visit, game, day)
        if not status.starts_ranked:
            return await client.daily(game, status.board.day)
        self._say(f"The daily challenge of {status.board.day}. Server: {self._visit.label}.")
        described = next(each for each in await client.games() if each.id == game_of(game))
        self._say(*described.rules, *status.sentences())
        self._say(f"To go back to it: {self._visit.resume_command}" if status.running else "")
        self._console.drop_empty_lines()
        while True:
            self._say("Press Enter to start the clock, or type quit.")
            line = await self._console.line()
            if line is None or line.lower() in QUITS:
                return None
            if not line:
                return await client.daily(game, status.board.day)

    async def _resume(self) -> Room | None:
        client = await self._visit.client()
        # A pipe's moves are for a game in play, and must not be read as a choice among tables.
        tables = () if self._console.interactive else await client.saved()
        saved = [each for each in tables or await client.saved(all=True) if each.code]
        if not saved:
            self._say("You have no game in progress. Start one with dsol play.")
            return None
        number = await self._ask.choose(list(map(listing_words, saved))) if saved[1:] else 0
        return None if number is None else await client.join(saved[number].code or "")

    async def _seek(self) -> Room | None:
        client, console = await self._visit.client(), self._console
        latest = ""

        def notify(news: str) -> None:
            nonlocal latest
            self._say("" if news == latest else news)
            latest = news

        seeking = asyncio.create_task(self._visit.seek(notify))

        async def offer() -> None:
            if client.private:
                self._say("This is your private server, so nobody else is looking for a game.")
            else:
                self._say(f"Looking for an opponent on {self._visit.label}.")
                await asyncio.sleep(OFFER_BOT_AFTER)
            self._say("Type bot to play a bot, or quit, or keep waiting.")
            await asyncio.Future()

        async def decided() -> None:
            while (await console.peek() or "").lower() not in ("bot", *QUITS):
                if not console.interactive and await console.peek() is not None:
                    await asyncio.Future()  # A pipe's first move, for the match to come.
                if await console.line() is None:
                    return

        await first_of(seeking, offer(), decided())
        if not seeking.cancelled():
            console.ring(MATCH_FOUND)
            return seeking.result()
        wants_bot = (await console.line() or "").lower() == "bot"
        return await client.host(bot=self._settings.bot) if wants_bot else None

    async def _attend(self, room: Room) -> None:
        self._introduce(room)
        settings, alone = self._settings, room.state.mode == "solo"
        # Moves in a pipe were written for a table on which nothing moves by itself.
        if room.seat is not None and self._console.interactive:
            room.set_auto_play(settings.auto_play if alone else settings.auto_play_in_matches)
        await sit(room, self._console, self._visit, muted=settings.mute)
        state = room.state
        if room.seat is None:
            return
        if self._console.interactive and state.result and (record := state.result.record):
            self._say(f"To review it: dsol review {record}{self._visit.server_flag}")
        if state.daily and state.daily.ranked and state.result:
            with suppress(RefusedError):
                client = await self._visit.client()
                board = await client.leaderboard(state.daily.game, state.daily.day, limit=1)
                link = self._visit.result_link(board)
                self._say(*share_text(board, self._visit.label, link).splitlines())
                self._say(next_deal_words(board.next_ms))
        elif state.phase == "waiting":
            self._say("You have left the table.")
        elif not state.result or series_goes_on(state):
            self._say(kept_words(state, self._visit.resume_command))
        elif state.mode != "solo":
            await room.leave()

    def _introduce(self, room: Room) -> None:
        state, visit = room.state, self._visit
        chosen = "".join(
            f", {words}" for words in option_words(room.game.id, room.game.options)[:1]
        )
        title = _MODES.get("" if in_rounds(room.game) else state.mode, "{}").format(room.game.name)
        chosen += f", {series_terms(state)}" * bool(series_terms(state))
        chosen += f", for {len(state.seats)}" * (len(state.seats) > 2)
        self._say(f"{title}{chosen}. Server: {visit.label}.", deals_words(state))
        if daily := state.daily:
            attempt = "This is your one ranked attempt" if daily.ranked else "This is practice"
            proof = "is proved winnable" if daily.proved else "is not proved winnable"
            self._say(f"The daily challenge of {daily.day}. {attempt}. The deal {proof}.")
        if state.deal_code:
            self._say(f"The deal's code is {state.deal_code}.")
        if room.code and not all(state.seats) and not state.tournament:
            self._say(f"The table's code is {room.code}.")
            link = visit.link("join", room.code)
            if not visit.reachable:
                self._say(f"In another window on this machine: dsol join {room.code}")
                self._say("For a friend on your network, host with: dsol host --lan")
                self._say("For a friend elsewhere: dsol host --internet")
            else:
                self._say(f"A friend types: dsol join {for_shell(link)}")
                self._say("Type qr for the link's QR code.")
            if room.seat == state.host:
                start = ", or start to begin with those who have come" * (len(state.seats) > 2)
                self._say(f"Type bot to add a bot{start}.")
        if room.watch_code and room.seat is not None and state.mode != "solo":
            self._say(f"The code for watching is {room.watch_code}.")
        self._say("Type help for what you can type.")
