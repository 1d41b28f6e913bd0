"""Forms, lists and links."""

import asyncio

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_engine.shuffle import deal_code
from tests.web.driving import enter, follow, heading, press, site, turn_to
from tests.web.seating import control, go_home, known_as, play_alone, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")

BOX = "A code or link"


async def pick(page, option, value):
    await page.locator(f"label:has([name={option}][value='{value}'])").click()


async def test_a_form_plays_by_the_rules_that_it_shows(server, visit):
    async with connect(server.url, name="north") as north:
        page = await visit(server, "/games/klondike", kept=known_as(north))
        await pick(page, "scoring", "vegas")
        await pick(page, "draw", 3)
        await sees(page, "Drawing turns 3 cards to the waste, with 3 passes.")
        await expect(page.locator("[name=passes]:checked")).to_have_value("3")
        await press(page, "Play")
        await expect(control(page, "Hint")).to_be_visible()
        options = (await north.saved())[0].options
        assert (options["scoring"], options["draw"], options["passes"]) == ("vegas", 3, 3)

        await turn_to(page, "/bot?game=klondike")
        await page.get_by_text("How to play").click()
        await pick(page, "scoring", "vegas")
        await sees(page, "with one pass.")
        await pick(page, "passes", "null")
        await sees(page, "as many passes as you like")
        await sees(page, "The first to finish wins.")
        await press(page, "Start", "Ready", "Menu", "How to play")
        await sees(page, "as many passes as you like")
        await page.keyboard.press("Escape")
        await press(page, "Menu", "Resign", "Resign")
        await expect(heading(page, "Medium bot wins")).to_be_visible()
        await turn_to(page, "/profile")
        await sees(page, "v Medium bot")
        await expect(control(page, "Medium bot", "link")).to_have_count(0)


async def test_home_leads_to_every_table_with_its_date_progress_and_options(server, visit):
    async with connect(server.url, name="north") as north:
        for number in range(13):
            room = await north.host(mode="solo", deal=str(number), options={"draw": 3})
            await room.until(lambda: room.view)  # noqa: B023
            await room.close()
        await north.host(mode="turns")
        page = await visit(server, "/", kept=known_as(north))
        await sees(page, "waiting to start")
        await follow(page, "All 14 of your games")
        await expect(heading(page, "Your games")).to_be_visible()
        await expect(page.locator(".tile")).to_have_count(14)
        oldest = page.locator(".tile", has_text=deal_code("0"))
        for words in ("draw: 3", "0 of 52 home", "Jan 5"):
            await expect(oldest).to_contain_text(words)

        await play_alone(page, "/games/caprice?deal=1")
        home = await page.locator(".side b").inner_text()
        await go_home(page)
        await sees(page, f"{home} of 104 home")


async def test_codes_and_links_are_read_as_people_paste_them(server, visit):
    async with connect(server.url, name="west") as west:
        room = await west.host()
        page = await visit(server, "/")
        for stray in (".", "%E2%80%9D", ")%20"):
            await page.goto(f"{site(server)}/join/{room.code}{stray}")
            await expect(heading(page, "You are invited to a game")).to_be_visible()
            await go_home(page)
        deal = deal_code("1")
        for typed, path in {
            f"Come to {site(server)}/join/{room.code}.": f"/join/{room.code}",
            room.watch_code.lower(): f"/watch/{room.watch_code}",
            f"({site(server)}/games/caprice?deal={deal})": f"/games/caprice?deal={deal}",
            deal.lower(): f"/games?deal={deal}",
        }.items():
            await turn_to(page, "/")
            await enter(page, BOX, typed)
            await expect(page).to_have_url(site(server) + path)
        await follow(page, "Caprice")
        await expect(page.get_by_label("Deal:")).to_have_value(deal)

        await turn_to(page, "/")
        await enter(page, BOX, "AAA-AAA")
        await sees(page, "No table has that code.")
        for path in ("/join/AAA-AAA?key=theirs", "/sign-in#AAAA-AAAA", "/club/AAAA", "/games/golf"):
            await page.keyboard.press("Escape")
            await enter(page, BOX, f"See http://elsewhere.test{path}.")
            away = page.get_by_role("link", name="Go to http://elsewhere.test")
            await expect(away).to_have_attribute("href", f"http://elsewhere.test{path}")
        assert "theirs" not in await page.evaluate("JSON.stringify(localStorage)")
        await press(page, "It is this server, by another address")
        await expect(page).to_have_url(site(server) + "/games/golf")


async def test_a_public_row_stays_put_while_aimed_at_and_back_frees_a_seat(server, visit):
    async with (
        connect(server.url, name="west") as west,
        connect(server.url, name="east") as east,
        connect(server.url, name="south") as south,
    ):
        room = await west.host(public=True)
        other = await east.join(room.code)
        page = await visit(server, "/tables")
        rows, watch = page.locator(".listed b"), control(page, "Watch", "link").first
        await watch.focus()
        place = await watch.bounding_box()
        await asyncio.gather(room.ready(), other.ready())
        await sees(page, "0–0")
        free = await south.host(public=True)
        await expect(rows).to_have_text(["west v east", "south"])
        await expect(watch).to_be_focused()
        assert await watch.bounding_box() == place
        await watch.blur()
        await expect(rows).to_have_text(["south", "west v east"])

        await follow(page, "Join")
        await enter(page, "Your name", "north")
        await sees(page, "Waiting for south to be ready.")
        await free.until(lambda: free.state.seats[1])
        await page.go_back()
        await free.until(lambda: free.state.seats[1] is None)


async def test_the_focus_stays_clear_of_a_phones_bottom_bar(server, visit):
    page = await visit(server, "/", phone=True)
    await expect(heading(page, "Solitaire, for two")).to_be_focused()
    gap = """() => document.querySelector("nav").getBoundingClientRect().top
        - document.activeElement.getBoundingClientRect().bottom"""
    for _ in range(16):
        await page.keyboard.press("Tab")
        assert await page.evaluate(gap) >= 0
