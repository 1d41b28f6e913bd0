"""A player who is looking elsewhere is called back, once, and only while it is true."""

import re

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.web.conftest import NAMES, Windows, fixture, launch
from tests.web.driving import press, turn_to
from tests.web.seating import known_as, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")

LISTEN = """() => {
    if ("notes" in window) return;
    window.notes = 0;
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (at) {
        window.notes += document.hidden;
        start.call(this, at);
    };
    const Context = AudioContext;
    window.AudioContext = function () { return (window.audio = new Context()); };
}"""
NOTES_IN_A_CALL = 4
LOOK = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""
"""A headless browser never hides a tab."""
SHOWN = """async (wanted) => {
    const worker = await navigator.serviceWorker.ready;
    for (let tries = 0; tries < 600; tries++) {
        var titles = (await worker.getNotifications()).map(({ title }) => title);
        if (`${titles}` === `${wanted}`) break;
        await new Promise((wake) => setTimeout(wake, 50));
    }
    return titles;
}"""
LEADS_TO = """navigator.serviceWorker.ready
    .then((worker) => worker.getNotifications()).then(([{ data }]) => data.url)"""
PLAIN = re.compile("^[^●]*$")


@fixture(scope="module")
async def windows(playwright):
    """The headless shell cannot notify."""
    async with await launch(playwright, NAMES[1:]) as browser:
        yield Windows(browser)


async def touch_and_leave(page):
    await page.evaluate(LISTEN)
    await page.keyboard.press("Shift")
    await page.mouse.click(1, 1)
    await until(page, "window.audio?.state === 'running'")
    await page.evaluate(LOOK, True)


async def until(page, condition):
    await page.wait_for_function(f"() => {condition}", polling=50)


async def rings(*pages):
    return sum([await page.evaluate("notes") for page in pages]) / NOTES_IN_A_CALL


async def test_a_friend_a_turn_and_a_match_call_until_it_is_untrue(server, visit):
    async with connect(server.url, name="north") as north, connect(server.url, name="<w>") as west:
        page = await visit(server, "/saved", kept=known_as(north))
        await sees(page, "No game is in progress.")
        await touch_and_leave(page)
        hosted = await north.host(mode="turns", seats=3)
        await hosted.close()
        await turn_to(page, f"/join/{hosted.code}")
        await sees(page, "north (you)")
        await expect(page).to_have_title(PLAIN)

        room = await west.join(hosted.code)
        await expect(page).to_have_title("● <w> is at your table · Double Solitaire · Match")
        assert await rings(page) == 1
        await room.close()
        await expect(page).to_have_title(re.compile("^● <w> came to your table"))
        await (await west.join(hosted.code)).leave()
        await expect(page).to_have_title("Double Solitaire · Match")

        room = await west.host(mode="turns")
        await room.ready()
        await page.evaluate(LOOK, False)
        await turn_to(page, f"/join/{room.code}")
        await press(page, "Ready")
        await sees(page, "<w> is playing.")
        await page.evaluate(LOOK, True)
        await room.move("draw")
        await expect(page).to_have_title(re.compile("^● Your turn"))
        assert await rings(page) == 2
        await room.resign()
        await expect(page).to_have_title(PLAIN)

        await turn_to(page, "/match")
        await west.seek()
        await expect(page).to_have_title(re.compile("^● Your match with <w> is on"))
        await page.evaluate(LOOK, False)
        await expect(page).to_have_title(PLAIN)


async def test_an_offer_rings_once_though_its_maker_comes_and_goes(server, visit):
    async with connect(server.url, name="north") as north, connect(server.url, name="west") as west:
        room = await west.host()
        page = await visit(server, f"/join/{room.code}", kept=known_as(north))
        await page.evaluate(LISTEN)
        await press(page, "Ready")
        await room.ready()
        await room.until(lambda: room.view)
        await room.resign()
        await sees(page, "west resigned.")
        await touch_and_leave(page)
        await room.ready()
        await expect(page).to_have_title(re.compile("^● west wants to play again"))
        await room.close()
        await expect(page).to_have_title(re.compile("^● west offered to play again"))
        await west.join(room.code)
        await expect(page).to_have_title(re.compile("^● west wants to play again"))
        assert await rings(page) == 1


async def test_two_tabs_ring_and_notify_once_for_a_challenge(server, visit):
    async with connect(server.url, name="north") as north, connect(server.url, name="west") as west:
        await north.clubs.join((await west.clubs.create("The office")).code)
        first = await visit(server, "/match", kept=known_as(north), secure=True)
        await first.context.grant_permissions(["notifications"])
        await first.reload()
        await first.evaluate(LISTEN)
        await press(first, "Notify me")
        await sees(first, "You will be notified.")
        await turn_to(first, "/saved")
        second = await visit(server, "/saved", secure=True)
        for page in (first, second):
            await touch_and_leave(page)

        room = await west.clubs.invite("north")
        for page in (first, second):
            await expect(page).to_have_title(re.compile("^● west challenges you · Your games"))
        assert await first.evaluate(SHOWN, ["west challenges you"]) == ["west challenges you"]
        assert await first.evaluate(LEADS_TO) == first.url
        await room.leave()
        for page in (first, second):
            await expect(page).to_have_title(PLAIN)
        assert await first.evaluate(SHOWN, []) == []
        assert await rings(first, second) == 1
