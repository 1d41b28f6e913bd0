"""Links that name another server."""

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.web.driving import enter, press, site, turn_to

pytestmark = pytest.mark.asyncio(loop_scope="session")

BOX = "A code or link"
SPY = """() => {
    const { send } = WebSocket.prototype;
    window.sent = "";
    WebSocket.prototype.send = function (text) { sent += text; send.call(this, text); };
}"""


async def test_an_invitation_to_another_address_is_used_only_when_asked_and_with_its_key(
    serve, visit
):
    server = await serve(join_key="sesame")
    async with connect(server.url, name="west", key="sesame") as west:
        room = await west.host()
        page = await visit(server, "/")
        await page.evaluate(SPY)
        path = f"/join/{room.code}?key=sesame"
        for origin in ("Http://Elsewhere.test:80", f"{site(server)}@elsewhere.test"):
            await page.keyboard.press("Escape")
            await enter(page, BOX, origin + path)
            away = page.get_by_role("link", name="Go to http://elsewhere.test", exact=True)
            await expect(away).to_have_attribute("href", f"http://elsewhere.test{path}")
        assert "ask_room" not in await page.evaluate("sent")
        assert "sesame" not in await page.evaluate("JSON.stringify(localStorage)")

        await press(page, "It is this server, by another address")
        await enter(page, "Your name", "north")
        await room.until(lambda: room.state.seats[1])

        await turn_to(page, "/")
        await enter(page, BOX, f"{site(server).upper()}/games/golf")
        await expect(page).to_have_url(f"{site(server)}/games/golf")
