"""Small screens, forced colours, and banners that share a place."""

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.web.seating import control, known_as, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")

PAINT = """() => [".card.up", ".card:not(.up, .buried)"].map((selector) => {
    const { background, boxShadow } = getComputedStyle(document.querySelector(selector));
    return [background, boxShadow];
})"""


async def test_a_replay_fits_a_phone_on_its_side_and_keeps_its_cards_in_forced_colours(
    server, visit
):
    async with connect(server.url, name="north") as north:
        room = await north.host(mode="solo")
        await room.move("draw")
        await room.resign()
        page = await visit(server, f"/replay/{room.state.result.record}", kept=known_as(north))
    await page.set_viewport_size({"width": 844, "height": 390})
    await expect(page.locator(".card.up")).to_have_count(7)
    await expect(control(page, "Back")).to_be_in_viewport(ratio=0.99)
    await expect(page.locator(".tools .tool").last).to_be_in_viewport(ratio=0.99)

    usual = await page.evaluate(PAINT)
    await page.emulate_media(forced_colors="active")
    assert await page.evaluate(PAINT) == usual


async def test_being_offline_is_said_in_place_of_a_live_pages_own_banner(server, visit):
    async with connect(server.url, name="north") as north:
        await north.clubs.create("The office")
        page = await visit(server, "/club", kept=known_as(north))
    await page.get_by_role("link", name="The office").click()
    await expect(page.locator(".live h1")).to_have_text("The office")
    own = page.locator("main .banner")
    await page.evaluate("async () => (await import('/static/lib/dom.js')).banner('Busy.')")
    await expect(page.locator("body > .banner")).to_have_text("Busy.")
    await server.stop()
    await expect(own).to_be_visible()
    try:
        await page.context.set_offline(True)
        await sees(page, "You are offline.")
        await expect(own).not_to_be_empty()
        await expect(own).to_be_hidden()
    finally:
        await page.context.set_offline(False)
