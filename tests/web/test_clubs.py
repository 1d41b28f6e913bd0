"""Clubs and standings, as an organiser and the members meet them."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.server.following import once
from tests.web.driving import copied, enter, follow, heading, press, turn_to
from tests.web.network import relayed
from tests.web.seating import control, give_up_daily, known_as, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")

DAY = 86_400_000


async def downloaded(page):
    async with page.expect_download() as download:
        await page.get_by_text("Download CSV").click()
    return Path(await (await download.value).path()).read_text("utf-8")  # noqa: ASYNC240


async def test_an_owner_makes_a_club_and_is_asked_before_what_cannot_be_undone(server, visit):
    page = await visit(server, "/club", phone=True)
    await enter(page, "Name of the club", "The office")
    await enter(page, "Your name", "north")
    link = await page.get_by_label("Link", exact=True).input_value()
    assert link == page.url
    async with connect(server.url, name="=west") as west:
        club = await west.clubs.join(link)
        await give_up_daily(west)
        await sees(page, "1 of 2 played")
        await press(page, "Month")
        await sees(page, re.compile("^January 2026"))
        assert (await downloaded(page)).splitlines()[1].startswith('2026-01,klondike,1,"\'=west",')

        await follow(page, "Manage")
        await press(page, "Make a read-only link")
        await expect(page.get_by_label("Read-only link")).to_have_value(re.compile("/board/"))
        await press(page, "Remove", "Cancel", "Renew the link", "Renew the link")
        await expect(page).not_to_have_url(re.compile(link))
        assert len((await west.clubs.get()).members) == 2
        # A member's bookmark still works.
        await turn_to(page, f"/club/{club.code}?settings=1")
        await press(page, "Hand over", "Hand over")
        await sees(page, "Only =west can change this club.")
        await west.clubs.change(remove="north")
        await sees(page, "You are not a member of this club.")
        await turn_to(page, f"/club/{club.code}")
        await sees(page, "No club has that code.")
        await turn_to(page, f"/club/{(await west.clubs.get()).code}")
        await sees(page, "The owner has removed you")


async def test_a_clubs_page_keeps_its_rows_and_carries_challenges_both_ways(server, visit):
    async with connect(server.url, name="west") as west, relayed(server) as relay:
        club = await west.clubs.create("The office")
        page = await visit(relay, f"/club/{club.code}")
        await expect(heading(page, "You are invited to The office")).to_be_visible()
        await enter(page, "Your name", "north")
        await once(west.clubs.follow(), lambda club: any(each.here for each in club.members))
        room = await west.clubs.invite("north")
        await sees(page, "west challenges you")
        await press(page, "Decline")
        await once(west.notices(), lambda notices: notices.sent[0].declined)
        await room.close()

        await page.get_by_role("link", name="north").first.focus()
        async with connect(server.url, name="east") as east:
            await east.clubs.join(club.code)
            await give_up_daily(east)
        relay.cut()
        await sees(page, "1 of 3 played")
        rows = page.locator(".steady").first.locator("b")
        await page.get_by_role("link", name="north").first.focus()
        await give_up_daily(west)
        before = await rows.all_inner_texts()
        await sees(page, "2 of 3 played")
        assert await rows.all_inner_texts() == before
        await expect(page.locator(":focus")).to_have_text("north")

        notices = west.notices()
        await anext(notices)
        await press(page, "Challenge", "Send the challenge")
        await sees(page, "west has your challenge")
        await expect(page.locator(".seats li").last).to_have_text("westchallenged")
        await expect(page.get_by_text("Waiting for somebody")).to_have_count(0)
        (invitation,) = (await once(notices, lambda each: each.invitations)).invitations
        await west.clubs.decline(invitation.code)
        await press(page, "Close the table")
        await expect(heading(page, "The office")).to_be_visible()


async def test_a_challenge_to_nerts_is_played_to_a_total_with_no_best_of(server, visit):
    async with connect(server.url, name="north") as north, connect(server.url, name="west") as west:
        club = await north.clubs.create("The office")
        await west.clubs.join(club.code)
        notices = west.notices()
        await anext(notices)
        page = await visit(server, f"/club/{club.code}", kept=known_as(north))
        await press(page, "Challenge")
        for text in ("5", "Nerts"):
            await page.get_by_role("dialog").get_by_text(text, exact=True).click()
        await expect(page.get_by_text("Best of")).to_be_hidden()
        await press(page, "Send the challenge")
        await sees(page, "to 100")
        (sent,) = (await once(notices, lambda each: each.invitations)).invitations
        assert (sent.game, sent.mode, sent.best_of) == ("nerts", "live", 1)


async def test_a_daily_has_periods_a_calendar_a_link_and_statistics_to_reset(server, visit):
    async with connect(server.url, name="north") as north:
        await give_up_daily(north)
        server.clock.advance(7 * DAY)
        await give_up_daily(north)
        page = await visit(server, "/daily", kept=known_as(north))
        await expect(page.locator(".days .played")).to_have_text(["5 0", "12 0"])
        shared = await copied(page, "Copy result")
        assert shared.endswith("/board?game=klondike&day=2026-01-12&name=north")
        await follow(page, "Week")
        await follow(page, "Earlier")
        await expect(heading(page, "Week of 5 January 2026")).to_be_visible()
        await sees(page, "your best 5 days")
        assert "2026-W02,klondike,1,north,0,1," in await downloaded(page)

        await turn_to(page, "/profile")
        await page.get_by_text("won 0 of 2").click()
        await sees(page, "average home")
        await press(page, "Reset Klondike")
        assert (await north.profile()).statistics
        await press(page, "Reset")
        await expect(control(page, "Reset Klondike")).to_have_count(0)
        assert not (await north.profile()).statistics
