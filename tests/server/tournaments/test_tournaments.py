"""Tournaments through the library, on both stores and across nodes."""

import asyncio
import io
import itertools
from contextlib import aclosing, suppress
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from solitaire_client import RefusedError
from solitaire_client.group_words import own_words
from solitaire_server.backup.exporting import write_export
from solitaire_server.backup.importing import read_export
from solitaire_server.errors import StoreError
from solitaire_server.hosting.directory import DUE
from solitaire_server.stores.operations import Count
from solitaire_server.tournaments.director import Director
from tests.server.following import once, sit, when
from tests.support.serving import NOON, HandClock

MINUTE = 60_000
NAMES = ("north", "east", "south", "west")


@pytest.fixture
def entered(player):
    """The organiser, the players in order of seed, and the code."""

    async def entered(servers, size, format="knockout", **how):
        organiser = await player(servers[0], "organiser")
        code = (await organiser.tournaments.create("Cup", format, **how)).code
        players = [
            await player(at, name) for at, name in zip(itertools.cycle(servers), NAMES[:size])
        ]
        for each in players:
            await each.tournaments.join(code)
        return organiser, players, code

    return entered


async def beat(code, winner, loser):
    page = await once(winner.tournaments.follow(code), lambda page: page.call)
    rooms = await sit(page.call.code, winner, loser)
    await rooms[1].resign()
    return rooms[0]


async def test_a_knockout_is_played_across_nodes_and_each_player_is_called(serve, store, entered):
    clock = HandClock()
    nodes = [await serve(store, clock) for _ in range(2)]
    organiser, (north, east, south), code = await entered(nodes, 3, mode="race", game="freecell")
    async with aclosing(east.notices()) as notices:
        assert (await anext(notices)).calls == ()
        for _ in range(2):
            page = await organiser.tournaments.start(code)
        (call,) = (await when(notices, lambda each: each.calls)).calls
        assert (call.tournament, call.round, call.opponent) == (code, "Semi-finals", "south")
        bye, semi = page.rounds[0].pairings
        assert (bye.outcome, page.rounds[1].pairings[0].names) == ("bye", ("north", None))
        watching = await organiser.join(semi.watch_code)
        assert (watching.state.kind, watching.state.expected) == ("tournament", ("east", "south"))
        # As the page stands between a room's result and the round taking it in.
        uncounted = replace(await east.tournaments.get(code), call=None)
        assert own_words(uncounted) == "Your result is being counted."
        assert "next match" in own_words(await north.tournaments.get(code))
        assert watching.state.tournament == code
        with pytest.raises(RefusedError, match="full"):
            await north.join(call.code)
        await beat(code, south, east)
        await watching.until(lambda: watching.state.result)
        assert watching.state.tournament == code
        await when(notices, lambda each: not each.calls)
    await beat(code, north, south)
    await south.rename("南")
    page = await once(organiser.tournaments.follow(code), lambda page: page.phase == "over")
    assert [(e.rank, e.name) for e in page.entries] == [(1, "north"), (2, "南"), (3, "east")]
    assert (page.status, page.you, page.manages) == ("north won.", None, True)
    assert (await east.record(page.rounds[1].pairings[0].deals[0].record)).names == ("north", "南")
    assert [(t.winner, t.entered) for t in await east.tournaments.list()] == [("north", True)]


async def test_it_begins_at_its_time_and_no_shows_lose_even_in_an_empty_room(serve, store, entered):
    server = await serve(store, HandClock())
    at = datetime.fromtimestamp(NOON / 1000 + 600, UTC)
    organiser, players, code = await entered([server], 4, starts_at=at)
    unwanted = await organiser.tournaments.create("Unwanted", starts_at=at)
    server.clock.advance(10 * MINUTE)
    page = await once(players[3].tournaments.follow(code), lambda page: page.call)
    assert "Fewer than 3" in (await organiser.tournaments.get(unwanted.code)).status
    await (await players[0].join(page.call.code)).leave()
    room = await players[3].join(page.call.code)
    server.clock.advance(3 * MINUTE)
    with pytest.raises(RefusedError, match="west wins, as their opponent did not come"):
        await room.until(lambda: False)
    page = await once(organiser.tournaments.follow(code), lambda page: page.phase == "over")
    assert [(p.outcome, p.winner) for p in page.rounds[0].pairings] == [
        ("no_show", 1),
        ("no_show", None),
    ]
    assert page.winner == "west"


async def test_nobody_is_left_waiting_by_a_withdrawal_or_a_cancellation(serve, store, entered):
    clock = HandClock()
    nodes = [await serve(store, clock) for _ in range(2)]
    organiser, (north, east, south, west), code = await entered(nodes, 4, "round-robin")
    await organiser.tournaments.start(code)
    waiting = await north.join((await north.tournaments.get(code)).call.code)
    playing, _ = await sit((await east.tournaments.get(code)).call.code, east, south)
    page = await west.tournaments.leave(code)
    assert (page.entries[0].name, page.you.rank, page.you.out) == ("north", 4, True)
    with pytest.raises(RefusedError, match="This match is off"):
        await waiting.until(lambda: False)
    assert not playing.closed
    assert (await organiser.tournaments.cancel(code)).phase == "cancelled"
    with pytest.raises(RefusedError, match="This match is off"):
        await playing.until(lambda: False)
    assert (await once(east.notices(), lambda _: True)).calls == ()


async def test_what_is_not_allowed_is_refused_in_words(serve, entered, player):
    server = await serve(limits={"tournaments": 2})
    organiser, (north, east), code = await entered([server], 2)
    south = await player(server, "south")

    async def refused(words, request):
        with pytest.raises(RefusedError, match=words):
            await request

    await refused("needs 3 players, and has 2", organiser.tournaments.start(code))
    await refused("Only the organiser", north.tournaments.start(code))
    await refused("Only the organiser", north.tournaments.leave(code, "east"))
    await refused("No tournament has that code", north.tournaments.join("AAA-AAA-AAA"))
    await refused("live, by turns", north.tournaments.create("x", mode="solo"))
    await refused("in the future", north.tournaments.create("x", starts_at=datetime(2001, 1, 1)))
    await refused("control", north.tournaments.create("a\x1b[2J"))
    await organiser.tournaments.leave(code, "east")
    await refused("taken you out", east.tournaments.join(code))
    made = await asyncio.gather(*(south.tournaments.create(name) for name in "ab"))
    await refused("2 unfinished tournaments", south.tournaments.join(code))
    await south.tournaments.cancel(made[0].code)
    for each in (south, south, organiser):
        await each.tournaments.join(code)
    assert len((await organiser.tournaments.start(code)).entries) == 3
    await refused("has begun", east.tournaments.join(code))


async def test_a_clubs_tournament_is_its_members_own_and_goes_with_it(server, player):
    north, east, stranger = [await player(server, name) for name in NAMES[:3]]
    await east.clubs.join((await north.clubs.create("Office")).code)
    code = (await east.tournaments.create("Cup", club="office")).code
    await east.tournaments.join(code)
    for request in (stranger.tournaments.get, stranger.tournaments.join):
        with pytest.raises(RefusedError, match="members of a club"):
            await request(code)
    assert [(t.code, t.entered) for t in (await north.clubs.get()).tournaments] == [(code, False)]
    async with aclosing(north.tournaments.follow(code)) as pages:
        assert (await anext(pages)).manages
        await north.clubs.change(remove="east")
        await when(pages, lambda page: not page.entries)
        await north.clubs.delete()
        with pytest.raises(RefusedError, match="No tournament"):
            await when(pages, lambda page: False)


async def test_one_in_play_goes_on_after_an_import(server, serve, store, entered, player):
    organiser, (north, east, south), code = await entered([server], 3)
    await organiser.tournaments.start(code)
    await beat(code, east, south)
    before = await once(north.tournaments.follow(code), lambda page: page.call)
    await write_export(server.store, file := io.BytesIO())
    await read_export(store, file)
    moved = await serve(store)
    north, east = [await player(moved, token=each.token) for each in (north, east)]
    await beat(code, east, north)
    page = await once(north.tournaments.follow(code), lambda page: page.phase == "over")
    assert (page.rounds[0], page.winner) == (before.rounds[0], "east")


async def test_steps_that_race_or_lose_any_reply_pair_a_round_once(
    serve, store, entered, monkeypatch
):
    """Each is cut off after another of its calls, as if its node had been killed there."""
    poll = Director.poll
    monkeypatch.setattr(Director, "poll", lambda *_: asyncio.sleep(0))
    server = await serve(store, HandClock())
    organiser, (north, east, south, west), code = await entered([server], 4, "round-robin")
    await organiser.tournaments.start(code)
    await beat(code, north, west)
    await beat(code, east, south)

    class Dying(type(store)):
        def __init__(self, calls):
            self.calls = calls
            self._queue = self

        async def run(self, batch):
            answers = await store.run(*batch) if self.calls >= 0 else None
            self.calls -= 1
            if self.calls < 0:
                raise StoreError("killed")
            return answers

    async def step(calls):
        dying = Dying(calls)
        with suppress(StoreError):
            await poll(Director(dying, b"", server.clock, server.settings), dying)

    for calls in range(12):
        await asyncio.gather(step(calls), step(calls), step(calls))
    page = await organiser.tournaments.get(code)
    assert (page.round, [e.points for e in page.entries]) == (2, [2, 2, 0, 0])
    assert await store.read(Count(DUE)) == 4


async def test_a_round_robin_shows_the_byes_of_rounds_to_come(server, entered):
    organiser, _, code = await entered([server], 3, "round-robin")
    page = await organiser.tournaments.start(code)
    byes = [(p.state, p.outcome) for r in page.rounds for p in r.pairings if None in p.names]
    assert byes == [("over", "bye"), ("later", "bye"), ("later", "bye")]
