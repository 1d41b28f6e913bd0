import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.web.driving import drag, follow, heading, press, top_of, turn_to
from tests.web.seating import control, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_newcomer_learns_by_touch_and_an_invited_one_by_keys(server, visit):
    page = await visit(server, "/", phone=True)
    await follow(page, "Show me")
    await sees(page, "1 of 5")
    await expect(page.locator(".card.hinted")).to_have_count(1)
    await page.touchscreen.tap(*await top_of(page, "t4"))
    await sees(page, "That is a fair move, but try the marked one.")
    await drag(page, "t4", "t6")
    await sees(page, "It cannot go there.")
    for step, name in enumerate(("t2", "t4", "stock", "w"), 2):
        await page.touchscreen.tap(*await top_of(page, name))
        await sees(page, f"{step} of 5")
    await drag(page, "t1", "t7")
    await expect(control(page, "Play the easy bot")).to_be_focused()
    await expect(page.locator(".side b")).to_have_text(["2", "2"])
    await follow(page, "Home")
    await expect(heading(page, "Solitaire, for two")).to_be_visible()
    await expect(page.get_by_text("New here?")).to_have_count(0)

    async with connect(server.url, name="west") as west:
        await page.evaluate("localStorage.clear()")
        await turn_to(page, f"/join/{(await west.host()).code}")
        await follow(page, "Learn it in five moves")
        for step, key in enumerate(("w", "f", "Space", "t", "Shift+A"), 1):
            await sees(page, f"{step} of 5")
            await page.keyboard.press(key)
        await page.keyboard.press("l")
        await press(page, "Go to your table")
        await sees(page, "You are invited to a game")
    await turn_to(page, "/guide")
    await sees(page, "1 of 5")
    await page.keyboard.press("Escape")
    await expect(heading(page, "Solitaire, for two")).to_be_visible()
