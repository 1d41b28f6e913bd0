"""Players are led to their matches and back, and lose no game on the way."""

import re

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_client.result_words import result_words
from tests.server.following import once, sit
from tests.support.serving import NOON
from tests.web.driving import enter, follow, heading, press, turn_to
from tests.web.seating import control, known_as, play_alone, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")

MINUTE = 60_000


async def test_an_organiser_sets_a_time_plays_and_is_led_there_and_back(server, visit):
    page = await visit(server, "/tournament", phone=True)
    local = f"new Date({NOON + 60 * MINUTE}).toLocaleString('sv').replace(' ', 'T').slice(0, 16)"
    await page.get_by_label("Begins").fill(await page.evaluate(local))
    await enter(page, "Name", "Cup")
    await enter(page, "Your name", "north")
    await sees(page, "Byes in the first round")
    async with connect(server.url, name="west") as west, connect(server.url, name="east") as east:
        event = await west.tournaments.join(page.url)
        assert event.starts_at == NOON + 60 * MINUTE
        await east.tournaments.join(event.code)
        await press(page, "Enter")
        await sees(page, "You have entered")
        await play_alone(page)
        await page.keyboard.press("Space")
        server.clock.advance(60 * MINUTE)

        await sees(page, re.compile(r"east has \d:\d\d to come"))
        (room,) = await sit((await east.tournaments.get(event.code)).call.code, east)
        await room.resign()
        await sees(page, "This deal is over")
        await sees(page, re.compile(r"west has \d:\d\d to come"))
        server.clock.advance(4 * MINUTE)
        await sees(page, "north won.")
        await expect(page.locator(".entrant.won bdi")).to_have_text(["west", "north", "north"])
        await expect(control(page, "Replay deal 1", "link")).to_have_count(1)
        await turn_to(page, "/")
        await expect(heading(page, "Carry on")).to_be_visible()


async def test_a_deal_of_nerts_is_one_round_and_is_told_by_its_scores(server, visit):
    async with (
        connect(server.url, name="west") as west,
        connect(server.url, name="east") as east,
        connect(server.url, name="north") as north,
    ):
        page = await visit(server, "/tournament", kept=known_as(north))
        for text in ("Nerts", "3"):
            await page.get_by_text(text, exact=True).click()
        await enter(page, "Name", "Cup")
        await sees(page, "no total is kept")
        for each in (west, east, north):
            event = await each.tournaments.join(page.url)
        assert (event.game, event.best_of) == ("nerts", 3)
        await north.tournaments.start(event.code)
        (room,) = await sit((await east.tournaments.get(event.code)).call.code, east)
        await expect(control(page, "Done")).to_be_visible()
        await expect(page.get_by_text("total 0")).to_have_count(0)
        await press(page, "Menu", "Resign")
        await sees(page, "It counts as a loss.")
        await press(page, "Resign")
        await expect(page.locator(".result")).to_contain_text("−26 to −26")
        await room.until(lambda: room.state.result)
        words = result_words(room.state, room.seat, room.game, room.view)
        assert words == "You win the round, scoring -26. north resigned."


async def test_a_call_takes_no_tab_away_while_one_is_in_a_match(server, visit):
    async with (
        connect(server.url, name="west") as west,
        connect(server.url, name="east") as east,
        connect(server.url, name="north") as north,
    ):
        code = (await west.tournaments.create("Cup", "round-robin")).code
        for each in (west, east, north):
            await each.tournaments.join(code)
        room = await west.host()
        page = await visit(server, f"/join/{room.code}", kept=known_as(north))
        await press(page, "Ready")
        await room.ready()
        await expect(control(page, "Done")).to_be_visible()
        other = await visit(server, "/")
        await follow(other, "Cup")
        await west.tournaments.start(code)
        await once(north.tournaments.follow(code), lambda event: event.call)
        for each in (page, other):
            await sees(each, "Your match with east")
        await press(page, "Later")
        await press(other, "Withdraw", "Withdraw")
        await sees(other, "You are withdrawn.")
        await expect(other.get_by_text("Your match with")).to_have_count(0)
        await expect(control(page, "Done")).to_be_visible()
        assert room.state.phase == "playing"
