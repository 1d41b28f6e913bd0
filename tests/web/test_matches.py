import asyncio
import json
import re
from hashlib import sha256
from itertools import count

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_engine.bots import choose
from solitaire_engine.cards import spoken
from solitaire_engine.moves import Move
from solitaire_engine.play.table import deals_for
from solitaire_engine.rules.judge import rules_for
from tests.support.serving import HandClock
from tests.web.driving import (
    Tap,
    copied,
    enter,
    follow,
    heading,
    key_in,
    pile,
    press,
    shows,
    site,
    status,
    top_of,
    turn_to,
)
from tests.web.seating import start_match

pytestmark = pytest.mark.asyncio(loop_scope="session")

RULES = rules_for("klondike", shared=True)


async def sit_down(page, room, name="north"):
    await start_match(page, room, name)
    await shows(page, room.view, 1)


async def made(room, seat, moves):
    await room.until(lambda: room.view.layouts[seat].moves == moves)


async def test_a_browser_plays_a_whole_match_against_the_python_client(serve, visit):
    server = await serve(clock=HandClock(), hold_ms=0)
    async with connect(server.url, name="west") as west:
        room = await west.host()
        page = await visit(server, f"/join/{room.code}")
        await sit_down(page, room)
        assert not await page.evaluate("isSecureContext")
        while not room.state.result:
            if theirs := choose(RULES, room.view, 0, "easy"):
                await room.move(theirs)
            ours = not room.state.result and choose(RULES, room.view, 1, "easy")
            if ours:
                moves = room.view.layouts[1].moves
                await key_in(page, ours)
                await made(room, 1, moves + 1)
                if moves == 20:
                    await page.reload()
                    await shows(page, room.view, 1)
            elif not theirs:
                await shows(page, room.view, 1)
                await room.done()
                await press(page, "Done")
                await room.until(lambda: room.state.result)
        result = room.state.result
        assert result.moves[1] > 20
        assert min(result.home) > 0
        await expect(heading(page, ("west wins", "You win")[result.winner])).to_be_visible()
        await expect(page.get_by_text(f"{result.home[1]}–{result.home[0]}")).to_be_visible()
        await shows(page, room.view, 1)

        await follow(page, "Replay")
        await expect(status(page)).to_have_text("The deal")
        await expect(pile(page, "t7")).to_have_accessible_name(re.compile("6 face down"))
        await press(page, "Reveal", "Step")
        await expect(pile(page, "t7")).not_to_have_accessible_name(re.compile("face down"))
        await expect(status(page)).to_contain_text(f"1 of {sum(result.moves)}")
        await page.keyboard.press("End")
        await shows(page, room.view)


async def test_opening_a_link_takes_no_seat_and_a_name_of_markup_stays_text(server, visit):
    name, theirs = "<img src=x id=n>", "<b id=w>'\"&amp;"
    page = await visit(server, "/tables", phone=True)
    async with connect(server.url, name=theirs) as west:
        room = await west.host(public=True)
        await expect(page.get_by_text(theirs)).to_be_visible()
        await follow(page, "Join")
        await expect(heading(page, "You are invited to a game")).to_be_visible()
        await room.ready(False)
        assert room.state.seats[1] is None

        await sit_down(page, room, name)
        assert room.state.seats[1].name == name
        room.say("Good luck")
        await expect(page.get_by_text(f"{theirs}: Good luck")).to_be_visible()
        await press(page, "Menu", "Resign", "Resign")
        await expect(heading(page, f"{theirs} wins")).to_be_visible()
        assert await page.locator("#n, #w").count() == 0
        await turn_to(page, "/profile")
        await expect(heading(page, name)).to_be_visible()
        assert await page.locator("#n, #w").count() == 0
        await follow(page, theirs)
        await expect(page.get_by_text("1–0–0against you")).to_be_visible()


def contested_deal():
    """A seed on which seat 0 can play an ace, after which both seats can play its two."""
    for number in count():
        seed = sha256(str(number).encode()).digest()
        deals = deals_for(RULES, "live", seed)
        theirs, ours = ({deal[name][-1]: name for name in RULES.tableau} for deal in deals)
        for ace, two in (("A" + suit, "2" + suit) for suit in "CDHS"):
            if ace in theirs and two in theirs and two in ours:
                return seed, [Move(card, theirs[card], "f") for card in (ace, two)], ours[two]
    return None


async def test_a_tapped_card_moves_at_once_and_slides_back_when_it_is_beaten(serve, visit):
    seed, (ace, two), source = contested_deal()
    server = await serve(seeds=lambda: seed, clock=HandClock(), hold_ms=0)
    page = await visit(server, "/", phone=True, tap=(tap := Tap()))
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await sit_down(page, room)
        home = (await room.move(ace)).split()[-1]
        await expect(page.locator(".card.rising", has_text="2")).to_be_visible()
        tap.hold()
        await page.touchscreen.tap(*await top_of(page, source))
        await expect(pile(page, home)).to_have_accessible_name(re.compile(spoken(two.card)))
        await room.move(two)
        tap.release()
        await expect(status(page)).to_contain_text("Your opponent played 2")
        await shows(page, room.view, 1)
        assert room.view.layouts[1].moves == 0
        await expect(page.locator(".card.seat1")).to_have_count(52)


async def test_a_lost_delta_is_made_good_and_unknown_messages_are_ignored(server, visit):
    page = await visit(server, "/", tap=(tap := Tap()))
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await sit_down(page, room)
        tap.client.send(json.dumps({"type": "from_the_future", "id": 1}))
        losses = iter([True])
        tap.lose = lambda message: "played" in message and next(losses, False)
        await room.move("draw")
        await room.move("draw")
        await shows(page, room.view, 1)


async def test_a_move_made_while_the_server_is_down_is_played_once_it_is_back(serve, visit):
    server = await serve()
    page = await visit(server, "/")
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await sit_down(page, room)
        port = int(server.url.rpartition(":")[2])
        await server.stop()
        await expect(status(page)).to_contain_text("Reconnecting")
        await page.keyboard.press("Space")
        await serve(store=server.store, clock=server.clock, port=port)
        await made(room, 1, 1)
        await room.move("draw")
        await shows(page, room.view, 1)
        assert room.view.layouts[1].moves == 1


async def test_a_second_tab_can_sit_opposite_and_a_third_can_take_the_seat(server, visit):
    page = await visit(server, "/host")
    await press(page, "Open a table")
    await enter(page, "Your name", "north")
    link = await copied(page, "Copy")
    assert link == page.url
    assert link.startswith(f"{site(server)}/join/")

    second = await visit(server, link.removeprefix(site(server)))
    await press(second, "Sit opposite, as a guest")
    await expect(second.get_by_text("Guest (you)")).to_be_visible()
    await second.reload()
    await expect(second.get_by_text("Guest (you)")).to_be_visible()

    third = await visit(server, link.removeprefix(site(server)))
    await press(third, "Play here")
    await expect(heading(page, "You are at this table elsewhere")).to_be_visible()
    await expect(page).to_have_title("You are at this table elsewhere · Double Solitaire")
    await press(third, "Remove", "Remove")
    await expect(second.get_by_text("The host has removed you")).to_be_visible()


async def test_a_found_match_can_be_watched_and_muted_and_moves_the_ladder(server, visit):
    page = await visit(server, "/match")
    await enter(page, "Your name", "north")
    async with connect(server.url, name="west") as west:
        room = await west.seek()
        await room.until(lambda: room.view)
        watcher = await visit(server, f"/watch/{room.watch_code}", phone=True)
        await press(page, "Say")
        await page.get_by_label("Mute").check()
        await press(page, "Hello")
        await shows(watcher, room.view)
        room.say("Oops")
        await expect(watcher.get_by_text("west: Oops")).to_be_visible()
        await room.move("draw")
        await shows(watcher, room.view)
        await shows(page, room.view, 1 - room.seat)
        assert await page.get_by_text("west: Oops").count() == 0

        await page.keyboard.press("Space")
        await room.until(lambda: room.view.layouts[1 - room.seat].moves)
        await room.resign()
        await expect(heading(watcher, "north wins")).to_be_visible()
        await turn_to(page, "/ladder")
        await expect(page.locator("tr.own td").first).to_have_text("1")


async def test_a_bot_answers_a_turn(serve, visit):
    page = await visit(await serve(bot_pace=0), "/bot")
    await page.get_by_text("By turns").click()
    await press(page, "Start", "Ready")
    await expect(status(page)).to_contain_text("Your turn")
    stock = int(await pile(page, "~stock").get_attribute("data-badge"))
    await pile(page, "stock").click()
    await expect(pile(page, "~stock")).to_have_attribute("data-badge", str(stock - 1))
    await expect(status(page)).to_contain_text("Your turn")


async def test_a_race_shows_only_the_progress_of_the_other_seat(server, visit):
    page = await visit(server, "/")
    async with connect(server.url, name="west") as west:
        room = await west.host("caprice", mode="race")
        await turn_to(page, f"/join/{room.code}")
        await enter(page, "Your name", "north")
        await asyncio.gather(press(page, "Ready"), room.ready())
        await room.until(lambda: room.view)
        while not (home := [m for m in room.legal_moves() if m.target[0] == "f" != m.source[0]]):
            await room.move("draw")
        await room.move(home[0])
        await expect(page.locator(".side b")).to_have_text(["8", "9"])
        await expect(page.locator(".card")).to_have_count(104)
