"""Waiting for a table, and coming back to one."""

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.support.serving import HandClock
from tests.web.driving import heading, pile, press, shows, turn_to
from tests.web.network import relayed
from tests.web.seating import control, known_as
from tests.web.test_matches import contested_deal, sit_down

pytestmark = pytest.mark.asyncio(loop_scope="session")

ON_TOP = """(node) => {
    const { left, bottom, width } = node.getBoundingClientRect();
    return document.elementFromPoint(left + width / 2, bottom - 2) === node;
}"""


async def test_a_phone_on_its_side_shows_the_seats_without_scrolling(server, visit):
    async with connect(server.url, name="east") as east:
        room = await east.host(seats=4)
        await room.close()
    page = await visit(server, f"/join/{room.code}", kept=known_as(east))
    await page.set_viewport_size({"width": 844, "height": 390})
    for name in ("Add bot", "Copy", "Ready"):
        assert await control(page, name).last.evaluate(ON_TOP), name


async def test_only_a_pause_that_the_server_saw_gives_up_the_seat(server, visit):
    async with relayed(server) as relay, connect(server.url, name="east") as east:
        room = await east.host(mode="solo")
        await room.close()
        page = await visit(relay, f"/join/{room.code}", kept=known_as(east))
        await press(page, "Hint")
        await expect(page.locator(".slot.hinted")).to_have_count(1)
        relay.silence()
        await press(page, "Pause", "Carry on")
        await expect(control(page, "Hint")).to_be_visible()

        await press(page, "Pause")
        await page.wait_for_function("() => !Object.values(sessionStorage).includes('paused')")
        await east.join(room.code)
        await press(page, "Carry on")
        await expect(heading(page, "You are at this table elsewhere")).to_be_visible()


async def test_a_card_that_went_home_unseen_is_named_only_if_the_view_proves_whose(serve, visit):
    seed, (ace, _), _ = contested_deal()
    server = await serve(seeds=lambda: seed, clock=HandClock(), hold_ms=0)
    page = await visit(server, "/")
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await sit_down(page, room)
        await turn_to(page, "/settings")
        home = (await room.move(ace)).split()[-1]
        await turn_to(page, f"/join/{room.code}")
        await shows(page, room.view, 1)
        await expect(pile(page, home).locator(".owner")).to_have_text("west")

    infer = """async (held) => {
        const { inferOwners } = await import("/static/table/view.js");
        const layouts = [{ home: 1, piles: { w: { cards: [held] } } }, { home: 1, piles: {} }];
        return inferOwners({ layouts, shared: { f1: { cards: ["AS", "2S"] } } }, { cards: 52 });
    }"""
    assert await page.evaluate(infer, "9D") == {}
    assert await page.evaluate(infer, "2S") == {"f1 AS": 0, "f1 2S": 1}
