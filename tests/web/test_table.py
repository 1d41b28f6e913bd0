"""The table's feel, its race, its pause and its settings."""

import json
import re

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_engine.bots import choose
from solitaire_engine.moves import DRAW
from solitaire_engine.play.assist import finish
from solitaire_engine.rules.judge import rules_for
from tests.support.serving import HandClock
from tests.web.driving import (
    Tap,
    heading,
    key_in,
    pile,
    press,
    shows,
    status,
    top_of,
    turn_to,
)
from tests.web.seating import control, known_as, play_alone, sees
from tests.web.test_alone import NO_AUTO_PLAY, dealt, start
from tests.web.test_matches import contested_deal, sit_down
from tests.web.test_moves import MISPLACED

pytestmark = pytest.mark.asyncio(loop_scope="session")

HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
"""A headless browser has no tabs to switch between."""
SPY = """() => {
    Object.assign(window, { notes: 0, moved: [] });
    const { start } = OscillatorNode.prototype, { animate } = Element.prototype;
    OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at) };
    Element.prototype.animate = function (frames, timing) {
        if ((frames[0] ?? frames).transform) moved.push(this.className);
        return animate.call(this, frames, timing);
    };
}"""


async def test_the_race_can_be_read_and_a_win_is_celebrated(serve, visit):
    seed, (ace, two), source = contested_deal()
    server = await serve(seeds=lambda: seed, clock=HandClock(), hold_ms=0)
    page = await visit(server, "/", tap=(tap := Tap()))
    await page.emulate_media(reduced_motion="no-preference")
    await page.evaluate(SPY)
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await sit_down(page, room)
        assert len(await page.evaluate("moved.splice(0)")) == 28 + 7
        await expect(page.locator(".contested")).to_have_count(0)
        home = (await room.move(ace)).split()[-1]
        await expect(pile(page, home).locator(".owner")).to_have_text("west")
        (flown,) = await page.evaluate("moved")
        assert {"seat0", "flying"} < set(flown.split())
        await expect(status(page)).to_contain_text("You both hold the 2 of")
        await expect(page.locator(".contested")).to_have_text(["2", "2"])

        tap.hold()
        await page.mouse.click(*await top_of(page, source))
        await expect(pile(page, home).locator(".owner")).to_have_text("You")
        await expect(page.locator(".contested")).to_have_count(0)
        await expect(status(page)).not_to_contain_text("You both hold")
        await room.move(two)
        server.clock.advance(40)
        tap.release()
        refusal = await tap.hears(lambda message: message.get("code") == "beaten")
        await expect(page.locator(".margin")).to_have_text(f"Lost by {refusal['by_ms']} ms")
        await expect(page.locator(".contested")).to_have_count(0)

        await page.reload()
        await expect(pile(page, home)).to_have_accessible_name(re.compile("topped by west"))
        await page.keyboard.press("Control+z")
        await expect(status(page)).to_contain_text("There is no undo in this game.")
        await page.keyboard.press(".")
        await expect(status(page)).to_contain_text("This game cannot be paused.")
        await page.evaluate(SPY)
        await room.resign()
        await expect(heading(page, "You win")).to_be_visible()
        assert await page.evaluate("[moved.length, notes]") == [20, 5]


async def test_with_reduced_motion_and_a_mute_the_table_is_still_and_silent(server, visit):
    page = await visit(server, "/", kept={"dsol.sounds": "none"})
    await page.evaluate(SPY)
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await sit_down(page, room)
        await press(page, "Menu")
        await room.resign()
        await expect(heading(page, "You win")).to_be_visible()
        await expect(heading(page, "Menu")).to_have_count(0)
        assert await page.evaluate("[moved.length, notes]") == [0, 0]


async def test_a_pause_waits_for_moves_stops_the_clock_and_outlasts_a_reload(serve, visit):
    server = await serve(clock=HandClock())
    page = await visit(server, "/", tap=(tap := Tap()), kept=NO_AUTO_PLAY)
    table = await start(page, "klondike", "1")
    server.clock.advance(60_000)
    tap.hold()
    await page.keyboard.press("Space")
    await press(page, "Pause")
    await expect(status(page)).to_contain_text("Pausing once your moves are saved.")
    tap.release()
    await sees(page, "The clock is stopped at 1:00.")
    await page.reload()
    await sees(page, "The clock is stopped at 1:00.")
    await expect(page.locator(".felt")).to_have_count(0)
    server.clock.advance(600_000)
    await press(page, "Carry on")
    table.play(0, DRAW)
    await shows(page, table.view)
    snapshot = await tap.hears(lambda message: message["type"] == "snapshot")
    assert snapshot["at"] - snapshot["room"]["started_at"] == 60_000


async def test_a_pause_gives_way_to_a_win_that_is_on_its_way(server, visit):
    async with connect(server.url, name="east") as east:
        room, rules = await east.host(mode="solo", deal="5"), rules_for("klondike")
        while not finish(rules, room.view.layout(0)):
            await room.move(choose(rules, room.view, 0))
        await room.close()
    page = await visit(server, f"/join/{room.code}", tap=(tap := Tap()), kept=known_as(east))
    await expect(control(page, "Finish")).to_be_enabled()
    tap.hold()
    await press(page, "Finish", "Pause")
    await expect(status(page)).to_contain_text("Pausing once your moves are saved.")
    tap.release()
    await expect(heading(page, "You win")).to_be_visible()


async def test_a_hidden_tab_pauses_but_not_for_a_glance_and_yields_to_another(server, visit):
    page = await visit(server, "/", kept=NO_AUTO_PLAY)
    await play_alone(page)
    path = await page.evaluate("location.pathname")
    await press(page, "Menu")
    await page.evaluate(f"[true, false].forEach({HIDE})")
    await expect(heading(page, "Menu")).to_be_visible()
    await page.evaluate(HIDE, True)
    await expect(heading(page, "Paused")).to_be_visible()
    await page.evaluate(HIDE, False)
    await expect(control(page, "Hint")).to_be_visible()

    await page.evaluate(HIDE, True)
    await expect(heading(page, "Paused")).to_be_visible()
    second = await visit(server, path)
    await sees(page, "This game has been carried on in another tab.")
    await page.evaluate(HIDE, False)
    await expect(heading(page, "You are at this table elsewhere")).to_be_visible()
    await press(second, "Menu", "Can this still be won?")
    await press(page, "Play here")
    await expect(heading(second, "You are at this table elsewhere")).to_be_visible()
    await expect(second.locator("dialog")).to_have_count(0)


async def test_ctrl_z_undoes_and_the_deal_is_one_step_away(server, visit):
    page = await visit(server, "/", tap=(tap := Tap()), kept=NO_AUTO_PLAY)
    table, moves = await start(page, "klondike", "1"), page.locator(".side small")
    for _ in range(3):
        await key_in(page, DRAW)
    for keys, left in (("Control+z", 2), ("Meta+z", 1), ("Control+Shift+Z", 2), ("Control+y", 3)):
        await page.keyboard.press(keys)
        await expect(moves).to_contain_text(f"{left} move")
    await press(page, "Menu", "Undo to the deal")
    await shows(page, table.view)
    assert [message["id"] for message in tap.heard if "id" in message] == [*range(1, 9)]


async def test_changed_keys_play_and_a_clash_swaps(server, visit):
    # What the first release kept, and keys that cannot be read.
    old = {"dsol.theme": "dark", "dsol.mute": "yes", "dsol.autoAlone": ""}
    page = await visit(server, "/", kept=old)
    await page.evaluate("localStorage['dsol.keys'] = JSON.stringify({ build: 7 })")
    await page.evaluate("localStorage['dsol.sounds'] = 'loud'")
    await turn_to(page, "/settings")
    await expect(page.get_by_label("All", exact=True)).to_be_checked()
    await expect(page.get_by_label("Dark")).to_be_checked()
    await expect(page.get_by_label("Mute the other")).to_be_checked()
    await page.get_by_text("Keys", exact=True).click()
    await press(page, "Build from pile 1: a")
    for key, answer in (
        ("1", "cannot be used"),
        ("Space", "Space cannot"),
        ("z", "“Undo” is now a"),
    ):
        await page.keyboard.press(key)
        await expect(page.locator(".told")).to_contain_text(answer)
    await press(page, "Draw: Space")
    await page.keyboard.press(",")
    keys = json.loads(await page.evaluate("localStorage['dsol.keys']"))
    assert (keys["build"], keys["wide"]) == ("zsdfjkl", "qwertyuiopzsdfjkl;cv")

    table = await start(page, "klondike", "1")
    await expect(pile(page, "t1")).to_have_attribute("data-key", "z ↑q")
    await page.keyboard.type(" ,")
    table.play(0, DRAW)
    await shows(page, table.view)
    await page.keyboard.press("a")
    await shows(page, dealt("klondike", "1").view)
    await press(page, "Menu", "How to play")
    await sees(page, "z s d f j k l, g")
    await press(page, "Close", "Menu", "Your table")
    await page.get_by_text("Keys", exact=True).click()
    await press(page, "Reset the keys")
    await page.get_by_text("AZERTY").click()
    await expect(pile(page, "t1")).to_have_attribute("data-key", "q ↑a")
    second = await visit(server, "/")
    await second.evaluate("localStorage['dsol.keys'] = JSON.stringify({ pause: ',' })")
    await expect(control(page, "Pause: ;")).to_be_visible()


async def test_the_left_handed_table_swaps_sides_and_keeps_its_order(server, visit):
    async with connect(server.url, name="east") as east:
        kept = known_as(east) | {"dsol.layout": "mirrored"}
        page = await visit(server, "/", kept=kept)
        for game in ("freecell", "pyramid", "canfield", "klondike"):
            room = await east.host(game, mode="solo")
            await room.close()
            await turn_to(page, f"/join/{room.code}")
            await shows(page, room.view)
            assert await page.evaluate(MISPLACED) == [], game
    lefts = [(await pile(page, name).bounding_box())["x"] for name in ("f1", "f4", "w", "stock")]
    assert lefts == sorted(lefts)
    assert (await top_of(page, "t1"))[0] < (await top_of(page, "t7"))[0]


async def test_a_game_s_options_are_remembered_but_a_link_keeps_its_own(server, visit):
    page = await visit(server, "/games/klondike")
    draw = page.locator("input[name=draw]:checked")
    usual = await draw.get_attribute("value")
    other = {"1": "3", "3": "1"}[usual]
    await page.locator(f"label:has([name=draw][value='{other}'])").click()
    await turn_to(page, "/games/klondike?deal=1")
    await expect(draw).to_have_value(usual)
    await turn_to(page, "/games/klondike")
    await expect(draw).to_have_value(other)
    await press(page, "Standard options")
    await expect(draw).to_have_value(usual)
    await page.reload()
    await expect(draw).to_have_value(usual)
