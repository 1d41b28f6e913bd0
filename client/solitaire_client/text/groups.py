"""Clubs, and the making of clubs and tournaments, in plain sentences."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import Any, Literal

from solitaire_client import group_words
from solitaire_client.group_words import head_to_heads, phase_words, score_words, size_words
from solitaire_client.library.client import Client
from solitaire_client.links import group_for
from solitaire_client.screens import start as starts
from solitaire_client.screens.start import Start
from solitaire_client.text.asking import Asking, Choices
from solitaire_client.text.standings import say_periods
from solitaire_client.times import HOW_TO_WRITE, read_time
from solitaire_client.wording import clock, counted, game_name, next_deal_words, when_words
from solitaire_engine.rules.games import find_game
from solitaire_protocol.clubs import Club
from solitaire_protocol.tournaments import TournamentListing


async def choose_group(ask: Asking) -> Start | None:
    client = await ask.visit.client()
    clubs = await client.clubs.list()

    async def join() -> Start | None:
        typed = await ask.answer("Type the code or the link.")
        return group_for(typed) if typed else None

    async def new_club() -> Start | None:
        name = await ask.answer("Type the club's name.")
        return starts.OpenClub((await client.clubs.create(name)).id) if name else None

    choices: Choices = [
        *((f"The club {c.name}, {size_words(c.size)}", starts.OpenClub(c.id)) for c in clubs),
        *map(_tournament_choice, await client.tournaments.list()),
        ("Join with a code or a link", join),
        ("New club", new_club),
        ("New tournament", partial(_new_tournament, ask, client, None)),
    ]
    return await ask.until_leaving(choices)


def _tournament_choice(listing: TournamentListing) -> tuple[str, Start]:
    words = f"The tournament {listing.name}, {phase_words(listing)}"
    return words, starts.OpenTournament(listing.code)


async def _choose_match(ask: Asking) -> dict[str, Any] | None:
    usual = await ask.choose(["Double Solitaire, live, one deal", "Another kind of match"])
    if not usual:
        return None if usual is None else {}
    if not (game := await ask.choose_game()):
        return None
    modes = [mode for mode in find_game(game).seats if mode != "solo"]
    kinds = [(mode, best_of) for mode in modes for best_of in (1, 3, 5)]
    number = await ask.choose([group_words.match_title(game, {}, *kind) for kind in kinds])
    if number is None:
        return None
    return {"game": game, "mode": kinds[number][0], "best_of": kinds[number][1]}


async def _new_tournament(ask: Asking, client: Client, club: str | None) -> Start | None:
    formats: tuple[Literal["knockout", "round-robin"], ...] = ("knockout", "round-robin")
    name = await ask.answer("Type the tournament's name.")
    if not name or (format := await ask.choose([f"A {each}" for each in formats])) is None:
        return None
    if (match := await _choose_match(ask)) is None:
        return None
    at = None
    while not at:
        typed = await ask.answer(f"{HOW_TO_WRITE} Type none to start it yourself.")
        if not typed:
            return None
        if typed.lower() == "none":
            break
        at = read_time(typed, datetime.now())
    made = await client.tournaments.create(name, formats[format], club=club, starts_at=at, **match)
    return starts.OpenTournament(made.code)


class ClubMenu:
    def __init__(self, ask: Asking, client: Client, club: Club) -> None:
        self._ask, self._say, self._client, self._club = ask, ask.say, client, club
        self._gone = False

    async def run(self) -> Start | None:
        club = self._club
        self._say(f"{club.name}: {size_words(len(club.members))}. {club.owner} owns it.")
        self._say(f"To join: {self._ask.visit.link('club', club.code)}")
        self._say(group_words.ONLY_HERE * self._ask.visit.private)
        await self._today()
        while not self._gone:
            await self._refresh()
            going, start = await self._ask.once(self._choices())
            if going:
                return start
        return None

    async def _refresh(self) -> Club:
        self._club = await self._client.clubs.get(self._club.id)
        return self._club

    def _choices(self) -> Choices:
        """Those that come and go are last, so that the others keep their numbers."""
        club, ask = self._club, self._ask
        standings = partial(self._client.clubs.standings, club.id)
        tables = [
            (f"The table of {group_words.table_words(table)}", starts.JoinTable(code))
            for table in club.tables
            if (code := table.watch_code if table.seated else table.code or table.watch_code)
        ]
        return [
            (f"Play today's {game_name(club.game)}", starts.OpenDaily(club.game)),
            ("Who has played, and who is here", self._today),
            ("Standings", partial(say_periods, ask, standings)),
            ("Past winners", self._winners),
            ("Matches between members", self._matches),
            ("Challenge a member", self._challenge),
            ("Open a table for the club", partial(self._invite, None)),
            ("New tournament", partial(_new_tournament, ask, self._client, club.id)),
            ("Manage the club" if club.manages else "Links, and leaving", self._manage),
            *tables,
            *map(_tournament_choice, club.tournaments[:10]),
        ]

    async def _today(self) -> None:
        club = await self._refresh()
        self._say(f"The daily {game_name(club.game)} of {club.day}:")
        for each in club.members:
            result = "not played yet"
            if each.today:
                result = f"{counted(each.today.points, 'point')} in {clock(each.today.ms)}"
            now = ", in a match" if each.playing else ", here" * each.here
            self._say(f"{each.name}: {result}{now}.")
        self._say(next_deal_words(club.standings.next_ms))

    async def _winners(self) -> None:
        won = [f"{w.title}: {w.name}, {counted(w.points, 'point')}." for w in self._club.winners]
        self._say(*won or ["No week has been won yet."])

    async def _matches(self) -> Start | None:
        club = await self._refresh()
        own = head_to_heads(club, club.you)
        for row in club.table:
            against = (
                f" You against them: {score_words(*own[row.name])}." if row.name in own else ""
            )
            score = score_words(row.won, row.lost, row.drawn)
            self._say(
                f"Number {row.rank}, {row.name}: {counted(row.points, 'point')}, {score}.{against}"
            )
        self._say(*club.rules, "None has been played yet." * (not club.matches))
        replays: Choices = [
            (
                f"Replay {when_words(m.when)}: {group_words.played_words(m)}",
                starts.OpenReplay(m.record),
            )
            for m in club.matches
        ]
        return (await self._ask.once(replays))[1] if replays else None

    async def _pick(self, *, here: bool = False) -> str | None:
        club = await self._refresh()
        names = [m.name for m in club.members if m.name != club.you and (m.here or not here)]
        if not names:
            self._say(f"Nobody else is {'here now' if here else 'in the club'}.")
            return None
        number = await self._ask.choose(names)
        return None if number is None else names[number]

    async def _challenge(self) -> Start | None:
        return await self._invite(name) if (name := await self._pick(here=True)) else None

    async def _invite(self, name: str | None) -> Start | None:
        if (match := await _choose_match(self._ask)) is None:
            return None
        async with await self._client.clubs.invite(name, club=self._club.id, **match) as room:
            assert room.code
            return starts.AnswerCall(room.code) if name else starts.JoinTable(room.code)

    async def _change(self, question: str = "", **change: Any) -> None:
        if not question or await self._ask.sure(question):
            self._club = await self._client.clubs.change(self._club.id, **change)
            self._say("Done.")

    async def _end(self, question: str, end: Callable[[str], Awaitable[None]]) -> None:
        if await self._ask.sure(question):
            await end(self._club.id)
            self._say("Done.")
            self._gone = True

    async def _links(self) -> None:
        club, link = self._club, self._ask.visit.link
        self._say(f"To join: {link('club', club.code)}")
        self._say(
            f"To see the standings: {link('board', club.read_only)}" if club.read_only else ""
        )

    async def _manage(self) -> None:
        club, ask, clubs = self._club, self._ask, self._client.clubs

        async def rename() -> None:
            if name := await ask.answer("Type its new name."):
                await self._change(name=name)

        async def change_game() -> None:
            if game := await ask.choose_game():
                await self._change(game=game)

        async def member(field: str, question: str, cost: str) -> None:
            if name := await self._pick():
                await self._change(f"{question.format(name)} {cost}", **{field: name})

        async def relink(question: str = "", **change: bool) -> None:
            await self._change(question, **change)
            await self._links()

        unshare = partial(relink, f"End it? {group_words.UNSHARES}", read_only=False)
        powers: Choices = [
            ("End the read-only link", unshare)
            if club.read_only
            else ("Make a read-only link", partial(relink, read_only=True)),
            (
                "Renew the link to join",
                partial(relink, f"Renew it? {group_words.RENEWS}", renew=True),
            ),
            ("Rename the club", rename),
            ("Change its daily game", change_game),
            ("Remove a member", partial(member, "remove", "Remove {}?", group_words.REMOVES)),
            (
                "Hand it over",
                partial(member, "owner", "Make {} the owner?", group_words.HANDS_OVER),
            ),
            (
                "Delete the club",
                partial(self._end, f"Delete it? {group_words.DELETES}", clubs.delete),
            ),
        ]
        leave = partial(self._end, f"Leave? {group_words.leaving_words(club)}", clubs.leave)
        await self._links()
        await ask.once([*(powers if club.manages else ()), ("Leave the club", leave)])
