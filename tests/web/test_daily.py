"""The daily page offers what the server will give."""

import re

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.web.driving import copied, enter, follow, press, status, turn_to
from tests.web.seating import control, give_up_daily, known_as, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOUR = 3_600_000
RANKED = "Play today's deal"


async def test_a_spent_attempt_is_offered_on_no_view_of_the_board(server, visit):
    async with connect(server.url, name="north") as north, connect(server.url, name="west") as west:
        await give_up_daily(north)
        await give_up_daily(west)
        page = await visit(server, "/", kept=known_as(north))
        for query, words in {
            "bots=1": "Nobody is on this board.",
            "name=west&around=1": "Around them",
            "offset=40": "This page is past the end. The list has 2 rows.",
        }.items():
            await turn_to(page, f"/daily?{query}")
            await sees(page, words)
            await expect(control(page, "Practise")).to_be_visible()
            await expect(control(page, RANKED)).to_have_count(0)
        await follow(page, "Go to the last page")
        await expect(page.locator("tr.own")).to_contain_text("north")

        await enter(page, "A player's name", "wset")
        await sees(page, "No player is called wset.")
        await expect(page.get_by_label("A player's name")).to_have_value("wset")
        await expect(page.locator("td:nth-child(2)")).to_have_text(["north", "west"])

        await follow(page, "You")
        await expect(page.locator("td:nth-child(2)").last).to_have_text("Rank 1")
        await turn_to(page, "/profile?offset=20")
        await sees(page, "This page is past the end. The list has 1 row.")


async def test_an_attempt_in_progress_is_shown_under_its_own_date(server, visit):
    server.clock.advance(11 * HOUR + HOUR // 2)
    page = await visit(server, "/daily")
    await sees(page, "an hour at most")
    await press(page, RANKED)
    await enter(page, "Your name", "north")
    await expect(status(page)).to_contain_text(re.compile(r"attempt ends in (1:00:00|59:\d\d)"))
    await follow(page, "Home")
    await sees(page, "clock keeps running")
    await press(page, "Leave the table")
    await follow(page, "Daily")
    await sees(page, re.compile(r"attempt of 2026-01-05 is in progress, and ends in 59:\d\d"))
    await expect(control(page, RANKED)).to_have_count(0)

    server.clock.advance(40 * 60_000)
    await follow(page, "Daily")
    await sees(page, re.compile(r"attempt of 2026-01-05 is in progress, and ends in 19:\d\d"))
    await press(page, RANKED, "Menu", "End this game", "End this game")
    await sees(page, "The leaderboard counts 0:00")
    await expect(control(page, "Leaderboard", "link")).to_have_attribute(
        "href", "/daily/klondike?day=2026-01-06"
    )


async def test_a_copied_result_has_the_streak_of_its_own_day(server, visit):
    async with connect(server.url, name="north") as north:
        for days in (0, 1, 1):
            server.clock.advance(days * 24 * HOUR)
            await give_up_daily(north)
        page = await visit(server, "/daily?day=2026-01-06", kept=known_as(north))
        assert "Rank 1 of 1, 2 days running" in await copied(page, "Copy result")
