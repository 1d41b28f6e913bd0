"""What keeps frames cheap, by counts. bench/frames.py has the times."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

import solitaire_web
from solitaire_client import connect
from tests.support.serving import HandClock
from tests.web.driving import pile, shows, top_of
from tests.web.test_matches import contested_deal, sit_down

SPY = """() => {
    const { animate } = Element.prototype;
    window.timings = new Set();
    Element.prototype.animate = function (frames, timing) {
        const animation = animate.call(this, frames, timing);
        const { delay, endTime } = animation.effect.getComputedTiming();
        timings.add(`${delay} ${endTime}`);
        return animation;
    };
}"""
TIMINGS = "[[...timings], timings.clear()][0]"
WATCH = """() => {
    window.touched = new Set();
    const note = ({ target }) => touched.add(target.closest(".card, .slot"));
    const all = { attributes: true, childList: true, subtree: true };
    new MutationObserver((all) => all.forEach(note)).observe(document.querySelector(".felt"), all);
}"""
TOUCHED = """() => {
    const cards = [...document.querySelectorAll(".felt .card")];
    cards.sort((a, b) => b.style.zIndex - a.style.zIndex);
    return {
        piles: [...touched].flatMap((node) => node.dataset.pile ?? []).sort(),
        cards: cards.flatMap((card, depth) => (touched.has(card) ? depth : [])),
        top: cards[0].textContent,
        largest: Math.max(...cards.map((card) => card.querySelectorAll("*").length)),
    };
}"""
SETTLED = """() => {
    const flights = document.querySelector(".felt").getAnimations({ subtree: true });
    for (const flight of flights) flight.finish();
    return flights.map((flight) => flight.transitionProperty);
}"""


@pytest.mark.asyncio(loop_scope="session")
async def test_a_move_touches_only_its_own_cards_and_a_scenes_flights_run_together(serve, visit):
    seed, (ace, two), _ = contested_deal()
    assert two.source != "t1"
    server = await serve(seeds=lambda: seed, clock=HandClock(), hold_ms=0)
    page = await visit(server, "/")
    await page.emulate_media(reduced_motion="no-preference")
    await page.evaluate(SPY)
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await sit_down(page, room)
        assert await page.evaluate(TIMINGS) == ["0 760"]

        home = (await room.move(ace)).split()[-1]
        await expect(page.locator(".contested")).to_have_count(2)
        await page.evaluate(SETTLED)
        await expect(page.locator(".flying")).to_have_count(0)
        await page.evaluate(WATCH)
        await room.move("draw")
        await shows(page, room.view, 1)
        seen = await page.evaluate(TOUCHED)
        # The card that was drawn, and the one that now shows in the stock.
        assert (seen["piles"], len(seen["cards"]), seen["largest"]) == (["~stock", "~w"], 2, 4)

        await room.move(two)
        await expect(pile(page, home)).to_have_accessible_name(re.compile("2 of"))
        # The card that left is above the one that turned over, and then comes the one drawn before.
        seen = await page.evaluate(TOUCHED)
        assert (seen["top"], seen["cards"][:3]) == ("2", [0, 1, 2])

        await page.mouse.move(*await top_of(page, "t7"))
        await page.mouse.down()
        await page.mouse.move(1, 1)
        await expect(page.locator(".dragged")).to_have_count(1)
        await page.evaluate(SETTLED)
        await page.evaluate(f"addEventListener('pointerup', () => window.back = ({SETTLED})())")
        await page.mouse.up()
        assert await page.evaluate("back") == ["transform"]

        await page.evaluate(TIMINGS)
        await room.resign()
        await expect(page.get_by_role("heading", name="You win")).to_be_visible()
        assert await page.evaluate(TIMINGS) == ["0 2355"]


def test_no_selector_has_the_whole_page_restyled_by_a_change_to_a_card():
    for sheet in Path(solitaire_web.__file__).parent.glob("style/*.css"):
        deep = r"(:root|html|body|main|\.room|\.stage|\.felt):has\((?!>)"
        assert not re.search(deep, sheet.read_text(encoding="utf-8")), sheet.name
