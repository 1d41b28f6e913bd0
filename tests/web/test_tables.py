"""Tables for more than two, and the ways in which a match ends and leads on."""

import re
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from solitaire_engine.cards import spoken
from solitaire_engine.play.table import deals_for
from solitaire_engine.rules.judge import rules_for
from tests.support.serving import HandClock
from tests.web.driving import Tap, follow, heading, pile, press, shows, status, turn_to
from tests.web.seating import control, known_as, sees, start_match
from tests.web.test_matches import contested_deal

pytestmark = pytest.mark.asyncio(loop_scope="session")

BOXES = """() => [...document.querySelectorAll(".slot, .felt .plate")].map((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return { own: node.matches("button"), x, y, width, height };
})"""


async def pick(page, legend, text):
    await page.get_by_role("group", name=legend).get_by_text(text, exact=True).click()


def overlap(a, b):
    return all(
        a[at] + 1 < b[at] + b[size] and b[at] + 1 < a[at] + a[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize(("game", "seats"), [("klondike", 4), ("nerts", 6)])
async def test_a_full_table_fits_a_phone_either_way_up(serve, visit, game, seats):
    server = await serve(clock=HandClock())
    page = await visit(server, "/", phone=True)
    async with connect(server.url, name="west") as west:
        room = await west.host(game, seats=seats)
        for seat in range(2, seats):
            await room.add_bot(seat)
        await start_match(page, room)
        await expect(page.locator("button.foundation")).to_have_count(4 * seats)
        name = "r1" if game == "nerts" else "t7"
        top = room.view.layouts[0].piles[name].cards[-1]
        theirs = pile(page, "~" * (seats - 1) + name)
        await expect(theirs).to_have_accessible_name(re.compile(f"west's .*{spoken(top)}"))
        await expect(page.locator(".plate.seat0")).to_contain_text("west")
        for width, height in ((360, 640), (640, 360)):
            await page.set_viewport_size({"width": width, "height": height})
            await page.evaluate(
                "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
            )
            boxes = await page.evaluate(BOXES)
            assert min(box["width"] for box in boxes if box["own"]) >= 32
            assert all(0 <= box["x"] <= width - box["width"] for box in boxes)
            assert not [(a, b) for n, a in enumerate(boxes) for b in boxes[:n] if overlap(a, b)]


async def test_a_watcher_sees_one_seat_of_a_full_table_close_up(serve, visit):
    server = await serve(clock=HandClock())
    async with connect(server.url, name="west") as west:
        room = await west.host("nerts", seats=6)
        for seat in range(1, 6):
            await room.add_bot(seat)
        await room.ready()
        await room.until(lambda: room.view)
        page = await visit(server, f"/watch/{room.watch_code}", phone=True)
        await page.locator(".plate.seat2").tap()
        top = spoken(room.view.layouts[2].piles["t4"].cards[-1])
        await expect(pile(page, "t4")).to_have_accessible_name(re.compile(top))
        assert (await pile(page, "t4").bounding_box())["width"] >= 44
        await page.keyboard.press("Enter")
        await expect(page.locator(".slot.tableau")).to_have_count(24)


async def test_a_round_says_who_went_out_and_who_scored_more(server, visit):
    page = await visit(server, "/")
    why = """async (own) => (await import("/static/lib/words.js")).resultWords(
        { cause: "out", winner: 0, home: [5, 13, 5], scores: [5, 9, 5] },
        ["west", "east", "south"].with(own, "You"), own, true).why"""
    rest = "reserve. That takes first place, though"
    assert await page.evaluate(why, 0) == f"You emptied your {rest} east scored more."
    assert await page.evaluate(why, 1) == f"west emptied their {rest} you scored more."


async def test_a_host_seats_a_bot_removes_a_guest_and_starts_short(serve, visit):
    server = await serve(clock=HandClock())
    async with AsyncExitStack() as stack:
        north, east, west = [
            await stack.enter_async_context(connect(server.url, name=name))
            for name in ("north", "east", "west")
        ]
        page = await visit(server, "/host", kept=known_as(north))
        await pick(page, "Players", "4")
        await pick(page, "Deals", "Any")
        await press(page, "Open a table")
        await sees(page, "Deals are random.")
        await sees(page, "Waiting for 3 more to sit down.")
        code = page.url.rpartition("/")[2]
        unwanted, room = await east.join(code), await west.join(code)
        await sees(page, "Waiting for somebody to sit down, and east and west to be ready.")
        await press(page, "Add bot", "Hard")
        await sees(page, "Hard bot")
        await page.locator("li.seat1").get_by_role("button").click()
        await press(page, "Remove")
        await unwanted.until(lambda: unwanted.closed)
        watcher = await visit(server, f"/watch/{room.watch_code}", phone=True)
        await sees(watcher, "Empty seat")
        await press(page, "Start with 3")
        await room.until(lambda: room.view)
        for each in (page, watcher):
            await expect(each.locator(".foundation")).to_have_count(12)
            await expect(each.locator(".plate.seat1")).to_contain_text("west")
        await page.keyboard.press("Space")
        await expect(pile(watcher, "stock")).to_have_attribute("data-badge", "23")

        await room.leave()
        await sees(page, "west is out. The others play on.")
        await expect(page.locator(".plate.seat1")).to_contain_text("has left")
        await press(page, "Menu", "Resign", "Resign")
        rows = ["1stHard bot0", "2ndYou0", "3rdwest0"]
        await expect(page.locator("tr:has(td)")).to_have_text(rows)
        await press(page, "Rematch")
        await expect(page.locator(".side bdi")).to_have_text(["You", "Hard bot"])
        await expect(page.locator(".foundation")).to_have_count(8)


async def test_a_guest_whose_seat_is_renumbered_plays_their_own_cards(serve, visit):
    server = await serve(clock=HandClock())
    async with connect(server.url, name="west") as west, connect(server.url, name="north") as north:
        room = await west.host(seats=3)
        await room.add_bot(1)
        page = await visit(server, f"/join/{room.code}", kept=known_as(north))
        await sees(page, "north (you)")
        await room.remove_guest(1)
        await room.start()
        await room.until(lambda: room.view)
        await shows(page, room.view, 1)
        await page.keyboard.press("Space")
        await room.until(lambda: room.view.layouts[1].moves)
        await shows(page, room.view, 1)
        assert room.view.layouts[1].moves == 1


async def test_done_is_asked_for_stands_and_is_withdrawn_aloud(serve, visit):
    seed, (ace, _), _ = contested_deal()
    server = await serve(seeds=lambda: seed, clock=HandClock(), hold_ms=0)
    page = await visit(server, "/", tap=(tap := Tap()))
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await start_match(page, room)
        await sees(page, "No chosen deal was ready, so this one is random.")
        server.clock.advance(15_000)
        await room.move("draw")
        await expect(page.locator(".tool.asking")).to_have_text("Done")
        await sees(page, "If you are stuck, press Done.")
        tap.hold()
        await control(page, "Done").dblclick()
        tap.release()
        await expect(status(page)).to_contain_text("You are done")
        await expect(page.locator(".asking")).to_have_count(0)
        await room.move(ace)
        await sees(page, "You have something new to do, so you are no longer done.")

        await room.done(stand=True)
        await press(page, "Done")
        await room.until(lambda: room.state.result)
        told = room.state.result.hindsight[1]
        await expect(page.locator(".hindsight")).to_contain_text(told.words)
        await press(page, "Show me")
        await expect(page.locator(".card.pointed")).to_have_text(told.card[0])
        await expect(status(page)).to_have_text(told.words)


async def test_hindsight_pins_a_hidden_card_to_its_pile_until_the_next_deal(serve, visit):
    server = await serve(seeds=lambda: bytes([2]) * 32)
    page = await visit(server, "/", phone=True)
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await start_match(page, room)
        await room.done(stand=True)
        await press(page, "Done", "Show me")
        await room.until(lambda: room.state.result)
        told = room.state.result.hindsight[1]
        await expect(page.locator(".card.pinned")).to_have_text(told.card[0].replace("T", "10"))
        await expect(page.locator(".pointed")).to_have_attribute("data-pile", "stock")
        await room.ready()
        await expect(page.locator(".toast")).to_have_text("west is ready for another.")
        await press(page, "Result", "Rematch")
        await expect(control(page, "Done")).to_be_visible()
        await expect(page.locator(".pinned, .pointed")).to_have_count(0)


async def test_a_swap_is_proposed_played_and_decided_by_the_totals(serve, visit):
    server = await serve(clock=HandClock())
    page = await visit(server, "/")
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await start_match(page, room)
        first = room.view
        await room.resign()
        await press(page, "Same deal")
        await room.until(lambda: room.state.next_deal == "same")
        await room.ready(deal="swap")
        await sees(page, "west is ready for a return match with the decks swapped.")
        await press(page, "Swap decks")
        await sees(page, "The decks are swapped.")
        top = first.layouts[0].piles["t7"].cards[-1]
        await expect(pile(page, "t7")).to_have_accessible_name(re.compile(spoken(top)))
        await press(page, "Menu", "Resign", "Resign")
        await expect(heading(page, "A draw")).to_be_visible()
        await expect(page.locator("tr.own")).to_have_text("1stYou052")

        await turn_to(page, "/profile")
        await follow(page, "Play again")
        await follow(page, "With a bot")
        await expect(page.get_by_role("group", name="Level")).to_be_visible()
        await press(page, "Start", "Ready")
        await sees(page, "This deal has been played before.")
        await expect(pile(page, "t7")).to_have_accessible_name(re.compile(spoken(top)))


async def test_nerts_is_found_from_home_rotates_and_leads_to_its_next_round(serve, visit):
    server = await serve(clock=HandClock())
    async with connect(server.url, name="west") as west, connect(server.url, name="north") as north:
        page = await visit(server, "/", kept=known_as(north))
        await follow(page, "Nerts")
        await follow(page, "Invite friends")
        await page.get_by_label("Play to").fill("30")
        await press(page, "Open a table", "Ready")
        room = await west.join(page.url.rpartition("/")[2])
        await room.ready()
        await room.until(lambda: room.view)
        await expect(pile(page, "~r1")).to_have_attribute("data-badge", "13")
        await room.done(stand=True)
        await press(page, "Done")
        await sees(page, "each stock's top card has gone to the bottom")
        await expect(control(page, "Done")).to_have_attribute("aria-pressed", "false")
        await room.resign()
        await expect(heading(page, "You win the round")).to_be_visible()
        assert not await page.locator(".toast").count()
        await sees(page, "The game is to 30.")
        await room.ready()
        await press(page, "Next round")
        await expect(page.locator(".result")).to_have_count(0)
        await expect(page.locator(".plate")).to_have_text("west−26total −26")


async def test_a_replay_of_a_race_shows_the_racer_that_is_chosen(serve, visit):
    server = await serve(clock=HandClock())
    async with AsyncExitStack() as stack:
        west, *others = [
            await stack.enter_async_context(connect(server.url, name=name))
            for name in ("west", "east", "south")
        ]
        room = await west.host(mode="race", seats=3)
        east, south = [await each.join(room.code) for each in others]
        await room.start()
        await south.until(lambda: south.view)
        await south.move("draw")
        await south.resign()
        await room.resign()
        await east.until(lambda: east.state.result)
        page = await visit(server, f"/replay/{east.state.result.record}")
        await sees(page, "east wins. The last opponent resigned.")
        await press(page, "Step")
        await expect(pile(page, "stock")).to_have_attribute("data-badge", "24")
        await page.get_by_role("button", name="south").click()
        await expect(pile(page, "stock")).to_have_attribute("data-badge", "23")
        await expect(page.locator(".card.seat2")).to_have_count(52)


async def test_a_game_with_no_deal_code_is_dealt_again_by_its_record(server, visit):
    (cards,) = deals_for(rules_for("klondike"), "solo", bytes(32))
    async with connect(server.url, name="north") as north:
        room = await north.host(mode="solo", cards=cards)
        await room.until(lambda: room.view)
        dealt = room.view
        await room.move("draw")
        await room.close()
        page = await visit(server, f"/join/{room.code}", kept=known_as(north))
        await press(page, "Menu")
        await expect(page.get_by_role("dialog")).not_to_contain_text(re.compile("Restart|to deal"))
        await press(page, "End this game", "End this game", "Same deal")
        await shows(page, dealt)
