import re

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_engine import GameState
from solitaire_engine.bots import choose
from solitaire_engine.cards import label
from solitaire_engine.moves import parse_move
from solitaire_engine.rules.judge import rules_for
from tests.server.wire import eventually, start_match
from tests.support.reviewed import LOST, raced_again
from tests.support.serving import HandClock
from tests.web.driving import drag, follow, heading, press, shows, status, turn_to
from tests.web.network import relayed
from tests.web.seating import control, known_as

pytestmark = pytest.mark.asyncio(loop_scope="session")

GAME = LOST["mistake"]


async def lost(server, *, finished=True):
    """A game with a mistake in it: its player's storage, its room's code, and its review."""
    async with connect(server.url, name="north") as north:
        room = await north.host(mode="solo", options=GAME.options, deal=GAME.deal_code)
        for move in GAME.moves:
            await room.move(move)
        kept = known_as(north)
        if not finished:
            return kept, room.code, None
        await room.resign()
        return kept, room.code, await north.solver.review(room.state.result.record)


async def make(page, text):
    move = parse_move(text)
    await (drag(page, move.source, move.target) if move.card else page.keyboard.press("Space"))


async def test_a_result_leads_to_the_turning_point_the_win_practice_and_a_puzzle(server, visit):
    kept, code, answer = await lost(server)
    found = answer.review
    page = await visit(server, f"/join/{code}", phone=True, kept=kept)
    await follow(page, "Review")
    await expect(heading(page, found.headline)).to_be_visible()
    await expect(page.locator(".findings")).to_contain_text(" ".join(found.words))
    await shows(page, answer.position)
    await expect(page.locator(".arrows .better")).to_have_attribute("data-move", found.better)
    await expect(page.locator(".arrows .played")).to_have_attribute("data-move", found.played)
    await press(page, "Watch win")
    await expect(page.locator(".caption")).to_contain_text(re.compile("The win: [1-9]"))
    await press(page, "Play on")
    await expect(page.locator(".bar")).to_contain_text(f"practice · {found.at} moves")
    await shows(page, answer.position)

    await turn_to(page, f"/replay/{answer.record.id}")
    await press(page, "Step", "Step", "Try it", "Play on from move 2")
    await expect(page.locator(".bar")).to_contain_text("practice · 2 moves")

    await turn_to(page, "/profile")
    await expect(page.get_by_role("link", name="Review")).to_have_count(1)
    await follow(page, "Puzzles")
    await shows(page, answer.position)
    await drag(page, "t1", "t2")
    await expect(page.locator(".caption")).not_to_contain_text(re.compile("Find the move|solver"))
    await make(page, found.played)
    await expect(page.locator(".caption")).to_contain_text("no win is left")
    await shows(page, answer.position)
    await press(page, "Show me")
    await expect(page.locator(".arrows .better")).to_have_attribute("data-move", found.better)
    await press(page, "Start again")
    await make(page, found.better)
    await expect(page.locator(".caption")).to_contain_text("the choice is still to come")
    await make(page, found.win[1])
    await expect(page.locator(".bar")).to_contain_text("You have solved 1 of 1 puzzle.")


async def test_help_says_its_cost_survives_a_lost_connection_and_goes_back(server, visit):
    kept, code, _ = await lost(server, finished=False)
    async with relayed(server) as relay:
        page = await visit(relay, f"/join/{code}", kept=kept)
        await press(page, "Menu", "Can this still be won?")
        await expect(page.locator("dialog")).to_contain_text("counts as help")
        relay.down = True
        relay.cut()
        await press(page, "Ask the solver")
        await expect(page.locator("dialog")).to_contain_text("Connection lost")
        relay.down = False
        words = await page.locator("dialog [role=alert]").text_content()
        back_to = len(GAME.moves) - int(re.search(r"last could (\d+)", words)[1])
        await press(page, "Go back to that point")
        await shows(page, GameState.from_record(GAME, moves=back_to).position().view)
        await expect(page.locator(".bar")).to_contain_text(f"helped · {back_to} moves")
        await press(page, "Menu", "Can this still be won?")
        await expect(page.locator("dialog")).to_contain_text("This game can still be won.")


async def test_a_review_opens_by_itself_once_its_cards_are_out_of_play(serve, visit):
    server = await serve(limits={"solver_seconds": 0.01})
    async with connect(server.url, name="north") as north:
        race, id = await raced_again(north)
        page = await visit(server, f"/review/{id}")
        await expect(page.locator(".solving")).to_contain_text("The review will open then.")
        await press(page, "Cancel", "Try again")
        await expect(page.locator(".solving")).to_contain_text("The review will open then.")
        await race.resign()
    await expect(page.locator(".findings")).to_be_visible()


async def test_new_deal_keeps_the_grade_and_a_search_stops_with_its_asker(server, visit):
    page = await visit(server, "/games/forty-thieves")
    await page.get_by_text("Easy", exact=True).click()
    for stop in (lambda: press(page, "Cancel"), lambda: turn_to(page, "/games/tripeaks")):
        await press(page, "Play")
        await expect(heading(page, "Finding an easy deal")).to_be_visible()
        await eventually(lambda: server.registry.solver.jobs)
        await stop()
        await eventually(lambda: not server.registry.solver.jobs)
    await page.get_by_text("Easy", exact=True).click()
    await press(page, "Play")
    await expect(status(page)).to_be_visible()
    first = page.url
    await press(page, "Menu", "New deal")
    await expect(page).not_to_have_url(first)
    await expect(page.locator(".bar")).to_contain_text("easy")


async def test_a_match_is_reviewed_card_by_card_and_an_open_daily_not_at_all(serve, visit):
    server = await serve(clock=HandClock(), seeds=lambda: bytes(32))
    async with connect(server.url, name="north") as north, connect(server.url, name="s") as south:
        room, other = await start_match(north, south, deals="any")
        for _ in range(30):
            server.clock.advance(6000)
            await room.move(choose(rules_for("klondike"), room.view, 0))
        await other.resign()
        await room.until(lambda: room.state.result)
        found = (await north.solver.review(room.state.result.record)).review
        daily = await north.daily()
        await daily.close()
        page = await visit(server, f"/review/{room.state.result.record}", kept=known_as(north))
    for seat in found.seats:
        await expect(page.locator(".findings")).to_contain_text(" ".join(seat.words))
    await expect(page.locator(".pin")).to_have_count(len(found.marks))
    waited = found.seats[0].missed[0]
    words = f"north, move {waited.at + 1}: {label(waited.card)} could have gone home"
    await page.get_by_role("button", name=words).click()
    ringed = re.compile(f"^{waited.card} (w|t[1-7])$")
    await expect(page.locator(".arrows g")).to_have_attribute("data-move", ringed)

    await turn_to(page, f"/join/{daily.code}")
    await press(page, "Menu", "End this game", "End this game")
    await expect(heading(page, "Game over")).to_be_visible()
    await expect(page.get_by_role("link", name="Review")).to_have_count(0)
    await turn_to(page, "/daily/klondike")
    await page.get_by_role("button", name="Practi").click()
    await expect(control(page, "Hint")).to_be_visible()
    await press(page, "Menu")
    await expect(control(page, "How to play")).to_be_visible()
    await expect(control(page, "Can this still be won?")).to_have_count(0)
