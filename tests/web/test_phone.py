"""Installing, sharing, being offline, and moving to a new release."""

import shutil

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_server.routes import pages
from tests.web.driving import follow, heading, press, turn_to
from tests.web.network import relayed
from tests.web.seating import control, give_up_daily, known_as, sees
from tests.web.test_files import FOLDER

pytestmark = pytest.mark.asyncio(loop_scope="session")

DEVICE = """() => {
    navigator.share = async ({ url }) => { window.shared = url; };
    window.locks = 0;
    navigator.wakeLock.request = async () => ({ count: locks++, release: () => locks-- });
}"""
INJECT = """() => {
    const script = document.head.appendChild(document.createElement("script"));
    script.dispatchEvent(new Event("error"));
    return history.state?.failingSince;
}"""
"""A script that an extension has added, and the browser has blocked. Gives any plan to reload."""


async def test_a_phone_sees_what_is_next_shares_stays_awake_and_says_it_is_offline(server, visit):
    async with connect(server.url, name="north") as north, connect(server.url, name="west") as west:
        await give_up_daily(north)
        await north.clubs.create("The office")
        hosted = await north.host()
        await hosted.close()
        page = await visit(server, "/", phone=True, secure=True, kept=known_as(north))
        for words in ("waiting to start", "Rank 1 of 1", "Streak: 1 day", "The office"):
            await expect(page.get_by_text(words)).to_be_in_viewport()
        tools = await page.context.new_cdp_session(page)
        manifest = await tools.send("Page.getAppManifest")
        assert (manifest["errors"], manifest["manifest"]["name"]) == ([], "Double Solitaire")

        await page.evaluate(DEVICE)
        await follow(page, "waiting to start")
        await press(page, "Share")
        assert await page.evaluate("[shared, locks]") == [page.url, 0]
        room = await west.join(hosted.code)
        await room.ready()
        await expect(page.get_by_text("Waiting for you to be ready.")).to_be_visible()
        await press(page, "Ready")
        await expect(control(page, "Done")).to_be_enabled()
        assert await page.evaluate("locks") == 1
        await room.resign()
        await expect(heading(page, "You win")).to_be_visible()
        assert await page.evaluate("locks") == 0

    await turn_to(page, "/saved")
    await expect(heading(page, "Your games")).to_be_visible()
    await page.evaluate("navigator.serviceWorker.ready")
    try:
        await page.context.set_offline(True)
        await sees(page, "You are offline. Reconnecting…")
        await page.reload()
        await expect(heading(page, "You are offline")).to_be_visible()
    finally:
        await page.context.set_offline(False)
    await expect(heading(page, "Your games")).to_be_visible()


async def test_an_upgrade_reloads_an_idle_tab_and_waits_for_a_game(
    serve, visit, tmp_path, monkeypatch
):
    old = await serve()
    shutil.copytree(FOLDER, tmp_path / "web")
    with (tmp_path / "web" / "lib" / "words.js").open("a") as file:
        file.write("document.body.dataset.release = 'new';")
    monkeypatch.setattr(pages, "files", lambda _: tmp_path / "web")
    new = await serve(store=old.store)
    async with relayed(old) as relay:
        playing = await visit(relay, "/games/klondike")
        await press(playing, "Play")
        await expect(control(playing, "stock: 24 face down")).to_be_visible()
        idle = await visit(relay, "/saved")
        await sees(idle, "of 52 home")

        # A balancer may fail the first question, while the nodes change over.
        await idle.route("**/release", lambda route: route.fulfill(status=503), times=1)
        async with playing.expect_response("**/release"):
            relay.server = new
            relay.cut()
        await expect(idle.locator("body")).to_have_attribute("data-release", "new")
        assert await playing.evaluate(INJECT) is None
        await playing.keyboard.press("Space")
        await expect(control(playing, "stock: 23 face down")).to_be_visible()
        assert await playing.locator("body").get_attribute("data-release") is None
        await follow(playing, "Home")
        await expect(playing.locator("body")).to_have_attribute("data-release", "new")
        await expect(heading(playing, "Carry on")).to_be_visible()
