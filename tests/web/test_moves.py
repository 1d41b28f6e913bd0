"""The move made is the move meant, on a fast link and a slow one."""

import asyncio
import random
import re
from collections import Counter
from contextlib import AsyncExitStack
from itertools import count, cycle

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_engine.bots import choose
from solitaire_engine.cards import label
from solitaire_engine.moves import DRAW, parse_move
from solitaire_engine.play.assist import finish
from solitaire_engine.play.table import Table, deals_for
from solitaire_engine.records.record import moves_of
from solitaire_engine.rules.games import GAMES
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.shuffle import deal_seed
from tests.support.serving import HandClock
from tests.web.conftest import fixture
from tests.web.driving import (
    Tap,
    heading,
    pile,
    press,
    status,
    top_of,
    turn_to,
)
from tests.web.player import WAYS, Player
from tests.web.seating import known_as, start_match

pytestmark = pytest.mark.asyncio(loop_scope="session")

NO_AUTO_PLAY = {"dsol.autoAlone": ""}
SLOW = 0.15
MOVES = 3
NO_CARDS = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(".card, .slot svg { display: none }");
    document.adoptedStyleSheets.push(sheet);
}"""
"""Laying out cards' pictures is costly. Cards take no events: their piles do."""
MISPLACED = """() => {
    const felt = document.querySelector(".felt").getBoundingClientRect();
    const piles = [...document.querySelectorAll(".slot")];
    const boxes = piles.map((pile) => pile.getBoundingClientRect());
    const overlaps = (box) => piles[boxes.indexOf(box)].matches(".overlapping");
    const meet = (a, b) => !(overlaps(a) && overlaps(b)) &&
        a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return piles.filter((_, at) => {
        const box = boxes[at];
        const outside = box.left < felt.left || box.right > felt.right || box.bottom > felt.bottom;
        return outside || box.width < 28 || boxes.some((other) => meet(box, other));
    }).map((pile) => pile.dataset.pile);
}"""


def dealt(game, deal):
    rules = rules_for(game)
    return Table(
        rules, deals_for(rules, "solo", deal_seed(str(deal), numbered=rules.game.numbered))
    )


class Game:
    """A game alone in a page, with a table on which to follow the moves that were meant."""

    def __init__(self, page, tap, game, deal):
        self.page, self.tap, self.path = page, tap, f"/games/{game}?deal={deal}"
        self.table, self.meant = dealt(game, deal), []
        self.player = Player(page, self.table.rules)

    async def start(self):
        await turn_to(self.page, self.path)
        await self.page.locator("form > .main").dispatch_event("click")
        await self.page.wait_for_selector("button.slot")
        await self.player.look(self.table.view)
        return self

    def mean(self, move):
        self.meant.append(str(self.table.play(0, move)[0]))

    async def make(self, move, way):
        way = await self.player.make(self.table.view, move, way)
        self.mean(move)
        return way

    async def check(self, server, others=0):
        """Ends the game, and compares the server's record with what was meant. `others` counts
        the commands that added no move."""
        await self.player.look(self.table.view)
        await self.tap.hears(lambda message: message.get("id") == len(self.meant) + others)
        self.tap.server.send('{"type": "resign", "id": 1000}')
        ended = await self.tap.hears(lambda message: "result" in message.get("room", ()))
        async with connect(server.url) as client:
            record = await client.record(ended["room"]["result"]["record"])
        assert [str(move) for _, move, _ in moves_of(record)] == self.meant, self.path


@fixture(scope="module")
async def tab(lasting):
    server, visit = lasting
    page = await visit(server, "/", tap=(tap := Tap()), kept=NO_AUTO_PLAY)
    await page.evaluate(NO_CARDS)
    return page, tap


@pytest.fixture
def server(lasting):
    return lasting[0]


@pytest.fixture
def alone(tab):
    return lambda game, deal: Game(*tab, game, deal).start()


async def play_at_random(page, tap, name, moves):
    """Returns the game, the ways that its moves took, and the view before the last."""
    chance = random.Random(f"{name} {tap.delay}")
    game = await Game(page, tap, name, chance.randrange(1000)).start()
    table, seen, made, before = game.table, [], Counter(), None
    for _, way in zip(range(moves), cycle(WAYS)):
        # If a position came twice, a page that is behind would look as if it had caught up.
        seen.append((layout := table.view.layout(0)).piles)
        if new := [m for m in table.legal(0) if table.rules.after(layout, m).piles not in seen]:
            before = table.view
            made[await game.make(chance.choice(new), way)] += 1
    return game, made, before


@pytest.mark.timeout(600)
async def test_every_game_fits_a_phone_either_way_up_and_stores_the_moves_meant(server, visit):
    page = await visit(server, "/", tap=(tap := Tap()), phone=True, kept=NO_AUTO_PLAY)
    await page.evaluate(NO_CARDS)
    made = Counter()
    for number, name in enumerate(GAMES):
        game, ways, before = await play_at_random(page, tap, name, MOVES)
        made += ways
        await game.player.look(game.table.view)
        assert await page.evaluate(MISPLACED) == [], name
        width, height = (360, 640) if number % 2 else (640, 360)
        await page.set_viewport_size({"width": width, "height": height})
        await page.keyboard.press("z")
        await game.player.look(before)
        assert await page.evaluate(MISPLACED) == [], name
        assert await page.locator(".card").count() == game.table.rules.cards
        await page.keyboard.press("Shift+Z")
        await game.check(server, others=2)
    assert min(made[way] for way in WAYS) >= len(GAMES) // 2


async def test_a_game_of_each_family_stores_the_moves_meant_on_a_slow_link(server, tab):
    async with connect(server.url) as client:
        firsts = {game.family: game.id for game in reversed(await client.games())}
    (page, tap), made = tab, Counter()
    tap.delay = SLOW
    try:
        for name in firsts.values():
            game, ways, _ = await play_at_random(page, tap, name, 2 * MOVES)
            made += ways
            await game.check(server)
    finally:
        tap.delay = 0
    assert min(made[way] for way in WAYS) >= len(firsts) // 2


async def test_a_card_lands_on_the_foundation_it_is_dropped_on_or_on_none(server, alone):
    game = await alone("deuces-and-queens", 18)
    opening = "2C t3 f1,3D r1 f1,QH r3 f5,JD r1 f5,QS r1 f6,4H r3 f1,5S r2 f1,2H r2 f2,TD r3 f5"
    for move in f"{opening},9C r1 f5,8S t2 f5,7S t1 f5".split(","):
        await game.make(parse_move(move), "drag")
    six = {move.target: move for move in game.table.legal(0) if move.card == "6H"}
    assert {"f1", "f5"} <= six.keys()
    await game.player.make(game.table.view, six["f5"]._replace(target="f6"), "drag")
    await expect(status(game.page)).to_contain_text("Foundation 6 takes any jack next")
    await expect(game.page.locator(".rising")).to_have_count(0)
    await game.make(six["f5"], "drag")
    await game.check(server, others=1)


async def test_a_tap_on_a_waste_card_still_turning_up_sends_an_ace_home(server, visit):
    def aces_moves(deal):
        table = dealt("klondike", deal)
        table.play(0, DRAW)
        return [move for move in table.legal(0) if move.source == "w" and move.card[0] == "A"]

    deal = next(deal for deal in count() if len(aces_moves(deal)) > 1)
    page = await visit(server, "/", tap=(tap := Tap(SLOW)), phone=True, kept=NO_AUTO_PLAY)
    game = await Game(page, tap, "klondike", deal).start()
    game.tap.hold()
    for name in ("stock", "w"):
        await game.page.touchscreen.tap(*await top_of(game.page, name))
    game.tap.release()
    game.mean(DRAW)
    game.mean(aces_moves(deal)[0]._replace(target="f"))
    await game.check(server)


async def test_a_double_click_is_one_tap_but_a_quick_tap_on_the_next_card_is_another(server, alone):
    def two_in_a_row(deal):
        table = dealt("whitehead", deal)
        for first in (move for move in table.legal(0) if move.target.startswith("f")):
            after = dealt("whitehead", deal)
            after.play(0, first)
            for second in after.legal(0):
                if second.source == first.source and second.target.startswith("f"):
                    return first, second
        return None

    deal = next(filter(two_in_a_row, count(1)))
    first, second = two_in_a_row(deal)
    for quick in (False, True):
        game = await alone("whitehead", deal)
        top, under = await game.player.look(game.table.view, (first.source, 0), (first.source, 1))
        # The first spot is on both cards.
        x, y = top[0] + top[2] / 2, top[1] + 5
        if quick:
            await game.page.mouse.click(x, y)
            await game.page.mouse.click(x, under[1] + 5)
        else:
            await game.page.mouse.dblclick(x, y)
        for move in (first, second)[: 1 + quick]:
            game.mean(move)
        await game.check(server)


async def test_a_double_click_deals_one_row_and_a_buried_card_moves_no_other(server, alone):
    game = await alone("easthaven", 1)
    await pile(game.page, "stock").dblclick()
    game.mean(DRAW)
    move = next(move for move in game.table.legal(0) if move.card)
    size = len(game.table.view.layout(0).piles[move.source].cards)
    ((x, y, width),) = await game.player.look(game.table.view, (move.source, size - 1))
    await game.page.mouse.click(x + width / 2, y + 2)
    await expect(status(game.page)).to_contain_text("That card is face down.")
    await game.check(server)


async def test_a_second_click_that_arrives_after_the_win_says_nothing(server, visit):
    table = dealt("klondike", 5)
    async with connect(server.url, name="east") as east:
        room = await east.host(mode="solo", deal=5)
        while not finish(table.rules, table.view.layout(0)):
            await room.move(table.play(0, choose(table.rules, table.view, 0))[0])
    page = await visit(
        server, f"/join/{room.code}", tap=(tap := Tap()), phone=True, kept=known_as(east)
    )
    await expect(page.get_by_role("button", name="Finish")).to_be_enabled()
    await page.evaluate(
        """new MutationObserver(() => { window.said += document.body.textContent })
            .observe(document.body, { childList: true, subtree: true })"""
    )
    tap.hold()
    await page.get_by_role("button", name="Finish").dblclick()
    tap.release()
    await expect(heading(page, "You win")).to_be_visible()
    await tap.hears(lambda message: message.get("message") == "No game is in play.")
    # Once a later message is on the page, the refusal has been dealt with.
    tap.server.send('{"type": "say", "phrase": "Good game"}')
    await expect(page.get_by_text("Good game")).to_be_attached()
    assert "No game is in play" not in await page.evaluate("window.said")


async def test_the_base_rank_and_the_passes_are_on_the_table(alone):
    game = await alone("agnes", 1)
    piles = game.table.view.layout(0).piles
    (base,) = (label(card)[:-1] for n in range(1, 5) for card in piles[f"f{n}"].cards)
    await expect(game.page.locator(".slot.foundation text")).to_have_text([base] * 4)
    await expect(pile(game.page, "f1")).to_have_attribute("data-badge", f"base {base}")
    await Game(game.page, game.tap, "grandfather", 1).start()
    await expect(pile(game.page, "stock")).to_have_attribute("data-badge", re.compile("pass 1/2"))
    await expect(pile(game.page, "stock")).to_have_accessible_name(re.compile("pass 1 of 2"))


async def test_by_turns_a_tap_out_of_turn_says_so(server, tab):
    page, _ = tab
    async with connect(server.url, name="west") as west:
        room = await west.host(mode="turns")
        await start_match(page, room)
        await Player(page, rules_for("klondike", shared=True), 1).look(room.view)
        if room.state.turn == 1:
            await page.keyboard.press("Space")
            await room.until(lambda: room.state.turn == 0)
        await page.mouse.click(*await top_of(page, "t1"))
        await expect(page.get_by_text("It is not your turn.")).to_be_visible()


async def test_live_tables_of_every_size_store_the_moves_meant(serve, visit):
    server = await serve(clock=HandClock(), hold_ms=0)
    async with AsyncExitStack() as stack:
        west, north, *guests = [
            await stack.enter_async_context(connect(server.url, name=name))
            for name in ("west", "north", "east", "south", "up", "down")
        ]
        page = await visit(server, "/", phone=True, kept=known_as(north))
        await page.evaluate(NO_CARDS)
        for game, seats in (("klondike", 2), ("klondike", 4), ("nerts", 6)):
            room = await west.host(game, seats=seats)
            await turn_to(page, f"/join/{room.code}")
            await press(page, "Ready")
            others = [await guest.join(room.code) for guest in guests[: seats - 2]]
            await asyncio.gather(*(each.ready() for each in (room, *others)))
            await room.until(lambda: room.view)  # noqa: B023
            meant = await play_live(page, room, rules_for(game, shared=True, seats=seats))
            await room.resign()
            for other in others:
                await other.resign()
            await room.until(lambda: room.state.result)  # noqa: B023
            record = await west.record(room.state.result.record)
            assert [move for seat, move, _ in moves_of(record) if seat == 1] == meant


async def play_live(page, room, rules):
    """Plays seat 1 until a card has gone home and another been built, in each way."""
    player, meant = Player(page, rules, 1, live=True), []
    wanted = {home: list(WAYS) for home in (True, False)}
    while any(wanted.values()):
        assert len(meant) < 60
        await room.move(choose(rules, room.view, 0, "easy") or DRAW)
        view = room.view
        move = rules.judge(view.layout(1), choose(rules, view, 1, "easy") or DRAW)
        ways = wanted[move.target.startswith("f")] if move.card else []
        await player.look(view)
        if (way := await player.make(view, move, ways[0] if ways else "tap")) in ways:
            ways.remove(way)
        meant.append(move)
        await room.until(lambda: room.view.layouts[1].moves == len(meant))
    return meant
