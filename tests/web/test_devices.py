import json
from pathlib import Path

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_protocol.qr import qr_rows
from tests.support.accounts import play_alone, refusal
from tests.web.driving import copied, enter, press, site, turn_to
from tests.web.seating import control, known_as, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")

TOKENS = "JSON.parse(localStorage['dsol.identities']).map((each) => each.token)"
MODULES = """(path, side) => [...Array(side).keys()].map((y) => [...Array(side).keys()]
    .map((x) => Number(path.isPointInFill(new DOMPoint(x + 0.5, y + 0.5)))).join(""))"""


async def test_a_phone_is_added_by_its_link_and_signed_out(server, visit):
    async with connect(server.url, name="north") as north:
        desk = await visit(server, "/settings", kept=known_as(north))
        await press(desk, "Add a device")
        code = await desk.locator(".secret").inner_text()
        link = await copied(desk, "Copy the link")
        assert link == f"{site(server)}/sign-in#{code}"
        phone = await visit(server, "/", phone=True)
        await enter(phone, "A code or link", link)
        await press(phone, "Sign in")
        await sees(phone, "You are north.")
        await sees(desk, "is signed in.")
        await expect(desk.locator(".devices li")).to_have_count(2)

        (token,) = await phone.evaluate(TOKENS)
        await press(phone, "Play a bot now")
        await expect(control(phone, "Ready")).to_be_visible()
        await desk.get_by_role("button", name="Sign out").last.click()
        await press(desk, "Sign it out")
        await expect(desk.locator(".devices li")).to_have_count(1)
        await sees(phone, "You are signed out")
        await turn_to(phone, "/")
        await sees(phone, "no longer signed in")
        assert await phone.evaluate(TOKENS) == [token]


async def test_recovery_is_offered_and_a_player_takes_their_data_and_goes(server, visit):
    async with connect(server.url, name="north") as north, connect(server.url) as elsewhere:
        for _ in range(3):
            await play_alone(north)
        page = await visit(server, "/", kept=known_as(north))
        await press(page, "Get a recovery code")
        await elsewhere.sign_in(await copied(page, "Copy"))
        await press(page, "Done")
        await expect(page.get_by_text("Keep your games safe")).to_have_count(0)

        await turn_to(page, "/settings")
        async with page.expect_download() as download:
            await press(page, "Download my data")
        file = Path(await (await download.value).path())
        assert len(json.loads(file.read_bytes())["games"]) == 3  # noqa: ASYNC240
        await press(page, "Delete my player")
        await enter(page, "The name to delete", "south")
        await sees(page, "Nothing was deleted.")
        await enter(page, "The name to delete", "north")
        await sees(page, "north is deleted.")
        assert await refusal(elsewhere.account.devices()) == "unknown_token"


async def test_an_invitation_carries_the_key_and_its_qr_code_is_its_link(serve, visit):
    server = await serve(join_key="sesame")
    async with connect(server.url, name="north", key="sesame") as north:
        room = await north.host()
        await room.close()
        host = await visit(server, f"/join/{room.code}?key=stale", kept=known_as(north))
        link = f"{site(server)}/join/{room.code}?key=sesame"
        await expect(host.get_by_label("Invitation")).to_have_value(link)
        rows = qr_rows(link, quick=True)
        assert await host.locator(".qr path").evaluate(MODULES, len(rows)) == list(rows)

        stranger = await visit(server, f"/join/{room.code}", phone=True)
        await enter(stranger, "Your name", "south")
        await sees(stranger, "need this server's key")
        await turn_to(stranger, "/")
        await enter(stranger, "A code or link", f"Come and play: {link}.")
        await enter(stranger, "Your name", "south")
        await sees(host, "south")

        await stranger.evaluate("localStorage.clear()")
        await stranger.goto(f"{site(server)}/settings?key=sesame")
        await enter(stranger, "Your name", "east")
        await sees(stranger, "You are east.")
