"""What is particular to a family of games, and finding one game among forty."""

import re
from itertools import count

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_engine.cards import RANKS, spoken
from solitaire_engine.moves import DRAW
from solitaire_engine.play.table import Table, deals_for
from solitaire_engine.rules.games import GAMES, MATCH_GAMES
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.shuffle import deal_seed
from tests.web.driving import (
    enter,
    follow,
    heading,
    pile,
    press,
    shows,
    status,
    top_of,
    turn_to,
)
from tests.web.player import Player
from tests.web.seating import control, go_home, known_as, play_alone, sees, start_match

pytestmark = pytest.mark.asyncio(loop_scope="session")

NO_AUTO_PLAY = {"dsol.autoAlone": ""}


def dealt(game, deal):
    rules = rules_for(game)
    return Table(rules, deals_for(rules, "solo", deal_seed(str(deal))))


def arranged(game, tops):
    """A deal with these cards on top of these piles, and the rest anywhere."""
    deal = dealt(game, 1).deals[0]
    tops = {name: text.split() for name, text in tops.items()}
    rest = [card for cards in deal.values() for card in cards]
    for card in (card for cards in tops.values() for card in cards):
        rest.remove(card)
    return {
        name: [rest.pop() for _ in cards[len(tops.get(name, ())) :]] + tops.get(name, [])
        for name, cards in deal.items()
    }


@pytest.fixture
def at_position(server, visit):
    async def at_position(game, cards, *moves):
        async with connect(server.url, name="north") as north:
            room = await north.host(game, mode="solo", cards=cards)
            await room.until(lambda: room.view)
            for move in moves:
                await room.move(move)
        page = await visit(server, f"/join/{room.code}", phone=True, kept=known_as(north))
        await shows(page, room.view)
        return page, Player(page, rules_for(game)), room.view

    return at_position


async def test_a_run_moves_in_one_tap_or_the_refusal_says_how_many_could(at_position):
    tops = {"t1": "9D 8C 7H", "t2": "TS", "t3": "KC KD KH"}
    parked = ("KH t3 c1", "KD t3 c2", "KC t3 c3")
    page, player, view = await at_position("freecell", arranged("freecell", tops), *parked)
    ((x, y, width),) = await player.look(view, ("t1", 2))
    await page.touchscreen.tap(x + width / 4, y + 4)
    await expect(status(page)).to_contain_text("has 3 cards, and there is room to move only 2")
    await press(page, "Undo")
    await expect(pile(page, "c3")).to_have_accessible_name("cell 3: empty")
    await page.touchscreen.tap(x + width * 3 / 4, y + 4)
    await expect(pile(page, "t2")).to_have_accessible_name(re.compile("8 of clubs, 7 of hearts$"))


async def test_a_finished_suit_goes_home_with_auto_play_off(at_position):
    suit = [f"{rank}S" for rank in RANKS[::-1]]
    tops = {"t1": " ".join(suit[:8]), "t2": " ".join(suit[8:])}
    page, _, _ = await at_position("simple-simon", arranged("simple-simon", tops))
    await page.keyboard.press("w")
    await expect(pile(page, "f1")).to_have_accessible_name(re.compile("ace of spades$"))
    await expect(page.locator(".side b")).to_have_text("13")


async def test_a_stock_that_cannot_deal_says_why(at_position):
    cards = arranged("spiderette", {"t1": "8D", "t2": "9S"})
    page, _, _ = await at_position("spiderette", cards, "8D t1 t2")
    await expect(status(page)).to_have_text("No row can be dealt while a pile is empty.")
    await pile(page, "stock").tap()
    await expect(status(page)).to_contain_text("Put a card in every space first.")
    await press(page, "Undo")
    await expect(page.locator(".state")).to_be_empty()


async def test_a_pair_uncovers_the_card_above_and_its_key_passes_to_that(at_position):
    tops = {"t22": "9D", "t23": "4C", "t16": "KS"}
    page, _, _ = await at_position("pyramid", arranged("pyramid", tops))
    upper, lower = [await pile(page, name).bounding_box() for name in ("t16", "t22")]
    assert lower["x"] < upper["x"] < lower["x"] + lower["width"]
    assert upper["y"] < lower["y"] < upper["y"] + upper["height"]
    await page.touchscreen.tap(upper["x"] + 9, upper["y"] + 9)
    await expect(status(page)).to_contain_text("The king of spades is covered.")
    await pile(page, "t23").tap()
    await expect(status(page)).to_contain_text("Choose a partner for the 4 of clubs.")
    await pile(page, "t22").tap()
    await expect(pile(page, "t16")).to_have_attribute("data-key", "a")
    # The king's lower half, where the empty slots were.
    await page.touchscreen.tap(upper["x"] + 9, upper["y"] + upper["height"] - 5)
    await expect(page.locator(".side b")).to_have_text("3")


async def test_taps_on_a_stock_in_play_draw_until_its_card_has_a_use(server, visit):
    def stock_moves(table):
        return [move for move in table.legal(0) if move.card and "stock" in move[1:]]

    def third_pairs(deal):
        table = dealt("pyramid", deal)
        for _ in range(2):
            if stock_moves(table):
                return None
            table.play(0, DRAW)
        return table if any(move.target != "f1" for move in stock_moves(table)) else None

    deal = next(filter(third_pairs, count(1)))
    table, page = third_pairs(deal), await visit(server, "/", kept=NO_AUTO_PLAY)
    await play_alone(page, f"/games/pyramid?deal={deal}")
    await page.mouse.click(*await top_of(page, "stock"), click_count=3)
    card = spoken(table.view.layout(0).piles["stock"].cards[-1])
    await expect(status(page)).to_contain_text(f"partner for the {card}, or tap it again to draw")
    await shows(page, table.view)


async def test_a_race_of_slots_is_played_and_replayed(server, visit):
    page = await visit(server, "/", phone=True)
    async with connect(server.url, name="west") as west:
        room = await west.host("tripeaks", mode="race")
        await start_match(page, room)
        await pile(page, "stock").tap()
        await room.until(lambda: room.view.layouts[1].moves)
        await room.resign()
    await expect(heading(page, "You win")).to_be_visible()
    await follow(page, "Replay")
    await press(page, "Step")
    await expect(page.locator(".timeline .status")).to_contain_text("north: Turned the stock")
    await expect(page.locator(".card")).to_have_count(104)


async def test_the_gallery_has_families_a_search_and_recent_games(server, visit):
    page = await visit(server, "/games", phone=True)
    names = page.locator(".gallery b")
    await expect(names).to_have_count(len(GAMES) + len(MATCH_GAMES))
    await expect(heading(page, "With cells")).to_be_visible()
    await expect(control(page, re.compile("^Golf"), "link")).to_contain_text(
        "Short · mostly luck · seldom won"
    )
    box = page.get_by_label("Search the games")
    for typed, found in {
        "bakers": ["Baker's Game", "Baker's Dozen"],
        "pairs skill": ["Fourteen"],
        "mahjong": [],
    }.items():
        await box.fill(typed)
        await expect(names).to_have_text(found)
    await sees(page, "No game matches “mahjong”.")
    await enter(page, "Search the games", "free cell")
    await expect(heading(page, "FreeCell")).to_be_visible()
    await page.go_back()
    await expect(box).to_have_value("free cell")

    await play_alone(page, "/games/fan")
    await go_home(page)
    await expect(names.first).to_have_text("Fan")
    await follow(page, f"All {len(GAMES)} games")
    await expect(page.locator("h2").first).to_have_text("Recently played")
    await expect(names.first).to_have_text("Fan")


async def test_printed_rules_follow_the_options(server, visit):
    page = await visit(server, "/games/spider?suits=2")
    await sees(page, "hearts and spades")
    await page.get_by_text("4", exact=True).click()
    await sees(page, "seldom won")
    await expect(page.locator("li", has_text="hearts and spades")).to_have_count(0)


async def test_the_daily_page_features_a_few_and_shows_what_was_played(server, visit):
    page = await visit(server, "/daily")
    tiles = page.locator(".challenges .tile")
    await expect(tiles).to_have_count(6)
    await page.get_by_label("Game").select_option("golf")
    await expect(heading(page, "Golf, 2026-01-05")).to_be_visible()
    await press(page, "Play today's deal")
    await enter(page, "Your name", "north")
    await press(page, "Menu", "End this game", "End this game")
    await expect(heading(page, "Game over")).to_be_visible()
    await turn_to(page, "/daily")
    await expect(tiles.filter(has_text="✓")).to_have_text(re.compile("Golf.*Rank 1"))
    await expect(page.locator('option[value="golf"]')).to_have_text("Golf ✓")
