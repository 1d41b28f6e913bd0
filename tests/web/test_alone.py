import re
from itertools import combinations, count

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_engine.bots import choose
from solitaire_engine.moves import DRAW
from solitaire_engine.play.assist import finish
from solitaire_engine.play.table import Table, deals_for
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.shuffle import deal_code, deal_seed
from tests.web.driving import (
    copied,
    drag,
    enter,
    follow,
    heading,
    key_in,
    pile,
    press,
    shows,
    site,
    status,
    turn_to,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

NO_AUTO_PLAY = {"dsol.autoAlone": ""}


def dealt(game, deal):
    rules = rules_for(game)
    return Table(rules, deals_for(rules, "solo", deal_seed(deal, numbered=rules.game.numbered)))


async def start(page, game, deal):
    """Opens a deal, and returns a table to follow it on."""
    await turn_to(page, f"/games/{game}?deal={deal}")
    await press(page, "Play")
    table = dealt(game, deal)
    await shows(page, table.view)
    return table


async def test_a_game_is_won_by_keys_and_finishes_itself(server, visit):
    page = await visit(server, "/", kept=NO_AUTO_PLAY)
    table = await start(page, "klondike", "5")
    await page.keyboard.press("n")
    await expect(status(page)).to_contain_text("Try: ")
    await expect(page.locator(".slot.hinted")).to_have_count(1)
    while not finish(table.rules, table.view.layout(0)):
        move = choose(table.rules, table.view, 0)
        await key_in(page, move)
        table.play(0, move)
        if move != DRAW:
            await shows(page, table.view)
    await press(page, "Finish")
    await expect(heading(page, "You win")).to_be_visible()
    await expect(page.locator(".side b")).to_have_text("52")


async def test_a_wrong_move_is_explained_and_a_saved_game_carries_on(server, visit):
    page = await visit(server, "/", kept=NO_AUTO_PLAY)
    await page.emulate_media(reduced_motion="no-preference")
    table = await start(page, "klondike", "1")
    takers = {move.target for move in table.legal(0) if move.source == "t1"}
    await drag(page, "t1", next(name for name in ("t2", "t3", "t4") if name not in takers))
    await expect(status(page)).to_contain_text("cannot go on")
    await shows(page, table.view)

    for key in ("ArrowUp", "ArrowUp", "Enter"):
        await page.keyboard.press(key)
    table.play(0, DRAW)
    await shows(page, table.view)
    await follow(page, "Home")
    await follow(page, f"Deal {deal_code('1')}")
    await shows(page, table.view)
    await page.keyboard.press("z")
    await shows(page, dealt("klondike", "1").view)
    await press(page, "Redo")
    await shows(page, table.view)

    await press(page, "Menu", "Restart this deal", "Restart")
    await shows(page, dealt("klondike", "1").view)


async def test_a_key_waits_for_a_second_when_two_destinations_differ(server, visit):
    def two_ways(table):
        piles, builds = table.view.layout(0).piles, [m for m in table.legal(0) if m.card]
        for first, second in combinations(builds, 2):
            on = {piles[move.target].cards[-1] for move in (first, second)}
            if first.source == second.source and first.target[0] == "t" and len(on) == 2:
                return second
        return None

    deal = next(str(number) for number in count() if two_ways(dealt("caprice", str(number))))
    page = await visit(server, "/", kept=NO_AUTO_PLAY)
    table = await start(page, "caprice", deal)
    move = two_ways(table)
    await page.keyboard.press(await pile(page, move.source).get_attribute("data-key"))
    await expect(status(page)).to_contain_text("Choose where")
    await page.keyboard.press(await pile(page, move.target).get_attribute("data-key"))
    table.play(0, move)
    await shows(page, table.view)


async def test_a_daily_result_reaches_the_board_and_is_replayed_once_the_day_closes(server, visit):
    async with connect(server.url, name="west") as west:
        room = await west.daily()
        await room.until(lambda: room.view)
        await room.resign()
        room, rules, moves = await west.daily(), rules_for("klondike"), []
        await room.until(lambda: room.view)
        while not room.view.layouts[0].home:
            moves.append(choose(rules, room.view, 0))
            await room.move(moves[-1])

    page = await visit(server, "/daily", kept=NO_AUTO_PLAY)
    await press(page, "Play today's deal")
    await enter(page, "Your name", "north")
    await expect(status(page)).to_contain_text("This deal is proved winnable.")
    await expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    for made, move in enumerate(moves, 1):
        await key_in(page, move)
        await expect(page.locator(".side small")).to_contain_text(f"{made} move")
    await press(page, "Menu", "End this game", "End this game")
    await follow(page, "Leaderboard")
    await expect(page.locator("td:nth-child(2)")).to_have_text(["north", "west"])
    shared = "Double Solitaire daily: klondike, 2026-01-05\n1/52 home in .*\nRank 1 of 2"
    shared += f"\n{site(server)}/board[?]game=klondike&day=2026-01-05&name=north"
    assert re.fullmatch(shared, await copied(page, "Copy result"))
    await expect(page.get_by_role("link", name="Replay")).to_have_count(0)

    server.clock.advance(14 * 3_600_000)
    await follow(page, "Daily")
    await expect(page.get_by_text("Nobody is on this board.")).to_be_visible()
    await follow(page, "Day before")
    await follow(page, "Around me")
    await follow(page, "Replay")
    await press(page, "Play")
    await shows(page, room.view)
