"""Clubs and tournaments in text mode."""

import asyncio
import re
from contextlib import AsyncExitStack

import pytest

from solitaire_client import connect
from solitaire_client.home.visit import Visit
from solitaire_client.screens.start import Menu, OpenTournament, PlayAlone
from solitaire_client.settings import Settings
from solitaire_client.text.app import TextApp
from solitaire_client.text.console import Console


class Person:
    def __init__(self, visit, start, interactive):
        self.visit, self.said, self._unread = visit, [], asyncio.Queue()
        self.console = Console(self._unread.put_nowait, interactive=interactive)
        self.running = asyncio.create_task(TextApp(visit, self.console, Settings()).begin(start))

    async def hears(self, words, then=None):
        try:
            async with asyncio.timeout(30):
                while True:
                    self.said.append(await self._unread.get())
                    if words in self.said[-1]:
                        break
        except TimeoutError:
            raise AssertionError("\n".join([*self.said, repr(self.running)])) from None
        if then:
            self.console.feed(then)

    async def chooses(self, *choices):
        for words in choices:
            await self.hears(f". {words}")
            self.console.feed(re.match(r"\d+", self.said[-1])[0])


@pytest.fixture
async def held():
    async with AsyncExitStack() as held:
        yield held


@pytest.fixture
def person(server, held):
    async def person(start, interactive=True):
        made = Person(await held.enter_async_context(Visit(server.url)), start, interactive)
        held.push_async_callback(asyncio.wait, [made.running])
        held.callback(made.running.cancel)
        return made

    return person


@pytest.fixture
async def others(server, held):
    return [await held.enter_async_context(connect(server.url, name=n)) for n in ("e1", "e2")]


async def test_a_club_is_made_and_a_challenge_accepted(person, others):
    me = await person(Menu())
    await me.chooses("Clubs and", "New club")
    await me.hears("Type the club's name", "Office")
    await me.hears("To join:")
    await others[0].clubs.join(me.said[-1].split()[-1])
    await me.chooses("Standings")
    await me.hears("best 5 days", "quit")
    room = await others[0].clubs.invite("north")
    room.ready()
    await me.hears("e1 of Office challenges you", "accept")
    await me.hears("The game is on")
    await room.resign()
    await me.hears("You win", "quit")
    async for club in others[0].clubs.follow():
        if club.matches:
            break
    await me.chooses("Matches between")
    await me.hears("Number 1, north: 2 points", "quit")
    await me.chooses("Manage", "Delete the club")
    await me.hears("Type yes or no", "yes")
    await me.running
    assert await others[0].clubs.list() == ()


async def test_a_player_is_led_from_a_game_alone_to_each_round(person, others):
    code = (await others[0].tournaments.create("Cup", "round-robin")).code
    me = await person(PlayAlone())
    await me.hears("Pile 7")
    client = await me.visit.client()
    for each in (client, *others):
        await each.tournaments.join(code)

    async def concede(other):
        async for room in other.tournaments.rooms(code):
            await room.until(lambda room=room: room.state.phase != "waiting")
            await room.until(lambda room=room: room.state.phase != "countdown")
            if other is others[1] or "north" in [seat.name for seat in room.state.seats]:
                await room.resign()
            await room.until(lambda room=room: room.state.result)

    await others[0].tournaments.start(code)
    await asyncio.gather(*map(concede, others), me.hears("You are the champion"))
    said = "\n".join(me.said)
    assert (said.count("Your game is saved"), said.count("You win")) == (1, 2)
    assert "Type again" not in said
    assert len(await client.saved()) == 1


async def test_a_pipe_enters_and_stays_until_the_end(person, others):
    code = (await others[0].tournaments.create("Cup")).code
    me = await person(OpenTournament(code, enter=True), interactive=False)
    await me.hears("You have entered")
    await others[0].tournaments.cancel(code)
    await me.hears("It is off")
    await me.running
