"""axe-core finds nothing serious on any page, with real content, in light or dark."""

import re
from pathlib import Path

import pytest

from solitaire_client import connect
from tests.support.reviewed import LOST
from tests.web.conftest import PHONE
from tests.web.driving import PATIENCE, press, site, turn_to
from tests.web.seating import give_up_daily, known_as

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.timeout(300)]

ROOT = Path(__file__).parents[2]
FAULTS = """async (only) => {
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, ...only });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) =>
            nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}"""
BY_COLOUR = {"runOnly": ["color-contrast", "link-in-text-block"]}
"""The only rules whose answer the colour scheme can change."""


class Tour:
    """Goes from page to page in one tab, and notes each page's faults."""

    def __init__(self, page):
        self.page, self.faults, self.paths = page, [], []

    async def visit(self, path, shown):
        await self.page.evaluate("document.querySelector('main').replaceChildren()")
        await turn_to(self.page, path)
        self.paths.append(path)
        await self.check(shown)

    async def check(self, shown):
        """`shown` is a selector for something that comes with the page's content."""
        await self.page.locator(shown).filter(visible=True).first.wait_for()
        for scheme, only in (("light", {}), ("dark", BY_COLOUR)):
            await self.page.emulate_media(color_scheme=scheme)
            found = await self.page.evaluate(FAULTS, only)
            self.faults += [f"{self.paths[-1]} with {shown}, {scheme}: {each}" for each in found]


def text(words):
    return f"main >> text={words}"


def routes():
    """The first part of each path that the client has a page for."""
    source = (ROOT / "client/solitaire_web/main.js").read_text("utf-8")
    return set(
        re.findall(r'^\t\t"?([a-z-]*)"?[:,]', source[source.index("route(") :], re.MULTILINE)
    )


async def pages_with_content(north, west):
    """Plays enough for every page to have something to show, and says how to see that it does."""
    game = LOST["mistake"]
    async with await north.host(mode="solo", options=game.options, deal=game.deal_code) as lost:
        for move in game.moves:
            await lost.move(move)
        await lost.resign()
    record = lost.state.result.record
    await north.solver.review(record)
    club = await north.clubs.create("The office")
    await west.clubs.join(club.code)
    cup = await north.tournaments.create("The cup", "knockout")
    for player in (north, west):
        await give_up_daily(player)
        await player.tournaments.join(cup.code)
    await (await north.host("freecell", mode="solo")).close()
    await west.host(public=True)
    return {
        "/": text("The office"),
        "/saved": text("FreeCell"),
        "/games?q=spider": text("Spider"),
        "/games/klondike": text("Easy"),
        "/host": "main form",
        "/bot": "main form",
        "/tables": text("west"),
        "/daily": text("west"),
        "/ladder": "main h1",
        "/profile": text("Review"),
        "/settings": text("This device"),
        "/sign-in": "main h1",
        "/club": text("The office"),
        f"/club/{club.code}": text("west"),
        f"/club/{club.code}?settings=1": text("Hand over"),
        "/tournament": "main form",
        f"/tournament/{cup.code}": text("west"),
        f"/replay/{record}": ".card",
        f"/review/{record}": ".arrows .better",
        "/puzzles": ".card",
        "/guide": ".card",
        "/match": "main h1",
    }


async def test_no_page_has_a_serious_fault(server, browser):
    async with (
        connect(server.url, name="north") as north,
        connect(server.url, name="west") as west,
        # The shared windows are not painted, and axe passes over what cannot be seen.
        await browser.new_context(**PHONE, reduced_motion="reduce") as window,
    ):
        window.set_default_timeout(PATIENCE)
        await window.add_init_script(path=ROOT / "node_modules/axe-core/axe.min.js")
        await window.add_init_script(f"Object.assign(localStorage, {known_as(north)})")
        tour = Tour(page := await window.new_page())
        pages = await pages_with_content(north, west)
        await page.goto(site(server))
        for path, shown in pages.items():
            await tour.visit(path, shown)

        alone = await north.host(mode="solo")
        await alone.close()
        await tour.visit(f"/join/{alone.code}", ".card")
        await press(page, "Pause")
        await tour.check("text=/paused/i")

        room = await west.host()
        await tour.visit(f"/watch/{room.watch_code}", text("west"))
        await tour.visit(f"/join/{room.code}", text("north (you)"))
        await press(page, "Ready")
        await room.ready()
        await tour.check(".card")
        await press(page, "Menu")
        await tour.check("dialog[open]")
        await room.resign()
        await tour.check("text=You win")
    assert not tour.faults, "\n".join(tour.faults)
    assert {re.split("[/?]", path)[1] for path in tour.paths} == routes(), "Add the new page here."
