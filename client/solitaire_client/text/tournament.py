"""A tournament's page, in plain sentences: it tells each change, and takes commands."""

import asyncio
from contextlib import aclosing
from typing import Final

from solitaire_client import group_words
from solitaire_client.group_words import pairing_words, score_words
from solitaire_client.groups import is_unfinished
from solitaire_client.library.client import Client
from solitaire_client.screens import start as starts
from solitaire_client.screens.start import Start
from solitaire_client.text.asking import Asking, Choices
from solitaire_client.text.console import QUITS
from solitaire_client.text.jobs import first_of
from solitaire_client.wording import counted
from solitaire_protocol.common import RefusedError
from solitaire_protocol.tournaments import Tournament

HELP: Final = (
    "table reads the players, round the round in play, round 2 another, and rules the rules.",
    "watch and replay list the matches to choose from. link gives the tournament's link.",
    "enter and withdraw are for you. quit leaves this page, and you stay entered.",
    "The organiser: start, cancel, withdraw NAME.",
)


class TournamentPage:
    """From a pipe it takes no commands, as the lines are moves for the matches."""

    def __init__(self, ask: Asking, client: Client, tournament: Tournament) -> None:
        self._ask, self._say, self._client, self._shown = ask, ask.say, client, tournament
        self._next: Start | None = None

    def introduce(self) -> None:
        shown = self._shown
        self._say(f"{shown.name}. {group_words.terms_words(shown)}")
        if shown.phase == "waiting":
            self._say(self._link(), *shown.rules, group_words.ONLY_HERE * self._ask.visit.private)

    async def run(self) -> Start | None:
        self._say(group_words.status_words(self._shown), group_words.own_words(self._shown))
        if self._ask.console.interactive:
            self._say("Type help for what you can type.")
            await first_of(self._follow(), self._obey())
        else:
            await self._follow()
            self._table()
        return self._next

    def _link(self) -> str:
        return f"Its link is {self._ask.visit.link('tournament', self._shown.code)}"

    async def _follow(self) -> None:
        async with aclosing(self._client.tournaments.follow(self._shown.code)) as pages:
            async for page in pages:
                self._take(page)
                done = not (is_unfinished(page) and page.you and not page.you.out)
                if done and not self._ask.console.interactive:
                    return

    def _take(self, page: Tournament) -> None:
        before, self._shown = self._shown, page
        if page.phase == "waiting":
            was, now = ({each.name for each in t.entries} for t in (before, page))
            self._say(*(f"{name} has entered." for name in sorted(now - was)))
            self._say(*(f"{name} has withdrawn." for name in sorted(was - now)))
        begun = before.rounds[: before.round]
        told = {(r.name, p.names) for r in begun for p in r.pairings if p.outcome}
        for round in page.rounds[: page.round]:
            ended = (p for p in round.pairings if p.outcome and (round.name, p.names) not in told)
            self._say(*(f"{pairing_words(pairing)}." for pairing in ended))
        for words in (group_words.status_words, group_words.own_words):
            self._say(words(page) * (words(page) != words(before)))

    async def _obey(self) -> None:
        while not self._next and (line := await self._ask.console.line()) is not None:
            verb, _, rest = line.partition(" ")
            if verb.lower() in QUITS:
                return
            try:
                await self._carry_out(verb.lower(), rest.strip())
            except (RefusedError, ConnectionError) as error:
                self._say(str(error))
            await asyncio.sleep(0)

    async def _carry_out(self, verb: str, rest: str) -> None:
        shown, tournaments, sure = self._shown, self._client.tournaments, self._ask.sure
        match verb:
            case "table" | "players" | "look" | "l":
                self._say(group_words.status_words(shown))
                self._table()
            case "round" | "rounds" | "bracket":
                self._round(rest)
            case "rules":
                self._say(group_words.terms_words(shown), *shown.rules)
            case "link":
                self._say(self._link())
            case "watch" | "replay":
                await self._choose_match(watch=verb == "watch")
            case "enter":
                self._take(await tournaments.join(shown.code))
            case "withdraw" if not (rest or shown.you):
                self._say("You have not entered.")
            case "withdraw":
                cost = group_words.withdrawal_words(shown, rest)
                if await sure(f"Withdraw{f' {rest}' * bool(rest)}? {cost}"):
                    self._take(await tournaments.leave(shown.code, rest or None))
            case "start":
                players = counted(len(shown.entries), "player")
                if await sure(f"Start now, with {players}? {group_words.STARTS}"):
                    self._take(await tournaments.start(shown.code))
            case "cancel":
                if await sure(f"Cancel the tournament? {group_words.CANCELS}"):
                    self._take(await tournaments.cancel(shown.code))
            case "":
                pass
            case _:
                self._say(*HELP)

    def _table(self) -> None:
        shown = self._shown
        for e in shown.entries:
            stands = [score_words(e.won, e.lost, e.drawn), group_words.entrant_note(shown, e)]
            stands[:0] = [counted(e.points, "point")] * (shown.format != "knockout")
            figures = f": {', '.join(filter(None, stands))}" * bool(shown.rounds)
            self._say(f"Number {e.rank}, {e.name}{figures}.")

    def _round(self, typed: str) -> None:
        rounds = {str(number): round for number, round in enumerate(self._shown.rounds, 1)}
        if round := rounds.get(typed or str(self._shown.round)):
            self._say(f"{round.name}:", *(f"{pairing_words(each)}." for each in round.pairings))
        else:
            self._say(f"The rounds are 1 to {len(rounds)}." if rounds else "It has not begun.")

    async def _choose_match(self, *, watch: bool) -> None:
        choices: Choices = [
            (f"{round.name}, {pairing_words(pairing)}{deal}", start)
            for round in self._shown.rounds
            for pairing in round.pairings
            for deal, start in (
                [("", starts.JoinTable(pairing.watch_code or ""))] * bool(pairing.watch_code)
                if watch
                else [
                    (f", deal {n}", starts.OpenReplay(d.record))
                    for n, d in enumerate(pairing.deals, 1)
                ]
            )
        ]
        if choices:
            self._next = (await self._ask.once(choices[-64:]))[1]
        else:
            self._say("No match is in play." if watch else "No deal is finished yet.")
