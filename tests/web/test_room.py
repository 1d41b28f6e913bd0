"""The page around a table tells the truth, and one slip loses nothing."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.support.serving import HandClock
from tests.web.driving import follow, heading, press, site, status, turn_to
from tests.web.seating import control, go_home, known_as, play_alone, sees, start_match

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_message_hides_neither_the_turn_nor_done_and_ends_with_its_turn(serve, visit):
    server = await serve(clock=HandClock())
    page = await visit(server, "/")
    async with connect(server.url, name="west") as west:
        room = await west.host(mode="turns", options={"draw": 3, "passes": 1})
        await start_match(page, room)
        if room.state.turn == 1:
            await page.keyboard.press("Space")
            await room.until(lambda: room.state.turn == 0)
        await room.done()
        state, said = page.locator(".state"), page.locator(".said")
        await expect(state).to_have_text("west is playing. west is done.")
        await page.keyboard.press("Space")
        await expect(said).to_contain_text("turn")
        await expect(state).to_contain_text("west is playing.")
        await room.move("draw")
        await expect(state).to_contain_text("Your turn. Drawing a card ends it.")
        assert "not your turn" not in await status(page).inner_text()

        while room.view.layouts[1].piles["stock"].cards:
            await expect(state).to_contain_text("Your turn. Drawing a card ends it.")
            await page.keyboard.press("Space")
            await room.until(lambda: room.state.turn == 0)
            await expect(state).to_contain_text("west is playing.")
            await (
                room.move("draw") if room.view.layout(0).piles["stock"].cards else room.pass_turn()
            )
        await expect(state).to_contain_text("Your turn. Pass ends it.")


async def test_the_clocks_stay_beside_a_message_and_help_explains_the_match(serve, visit):
    server = await serve(clock=HandClock())
    page = await visit(server, "/")
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await start_match(page, room)
        server.clock.advance(46_000)
        await room.move("draw")
        await page.keyboard.press("7")
        await expect(page.locator(".said")).to_contain_text("nowhere to go")
        ending = re.compile(r"With no progress, the match ends in 0:1\d")
        await expect(page.locator(".clocks.urgent")).to_have_text(ending)
        await room.close()
        await expect(page.locator(".clocks")).to_contain_text("west is away, and loses in")
        await press(page, "Menu", "How to play")
        for words in ("first with all their cards home", "Say Done", "15 minutes", "Finish plays"):
            await expect(page.get_by_role("dialog")).to_contain_text(words)


async def test_leaving_a_match_or_a_series_is_asked_about(server, visit):
    page = await visit(server, "/")
    async with connect(server.url, name="west") as west:
        room = await west.host(best_of=3)
        await start_match(page, room)
        here = page.url
        for leave in (control(page, "Home", "link").click, page.go_back):
            await leave()
            await sees(page, "You lose the match once you have been away")
            await press(page, "Keep playing")
            assert page.url == here
            assert room.state.seats[1].present

        await room.resign()
        await press(page, "Leave")
        await sees(page, "The series is not over")
        await press(page, "Stay", "Next game")
        await sees(page, "Waiting for west.")
        await room.ready()
        await expect(control(page, "Done")).to_be_visible()
        await page.go_back()
        await press(page, "Leave the table")
        await expect(heading(page, "Solitaire, for two")).to_be_visible()
        await room.until(lambda: not room.state.seats[1].present)


async def test_a_table_that_has_closed_says_so_and_offers_no_second_try(server, visit):
    async with connect(server.url, name="west") as west, connect(server.url, name="north") as north:
        room = await west.host()
        page = await visit(server, f"/join/{room.code}", kept=known_as(north))
        await sees(page, "north (you)")
        await room.leave()
        await expect(heading(page, "This table is closed")).to_be_visible()
        await expect(page.get_by_role("button")).to_have_count(0)


async def test_a_result_takes_no_tap_that_was_meant_for_a_card(server, visit):
    page = await visit(server, "/")
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await start_match(page, room)
        await page.evaluate("""() => {
            const over = document.querySelector(".over");
            window.hit = new Promise((resolve) => new MutationObserver(() => {
                const { x, y } = over.querySelector(".row button").getBoundingClientRect();
                resolve(document.elementFromPoint(x + 20, y + 20).tagName);
            }).observe(over, { childList: true }));
        }""")
        await room.resign()
        assert await page.evaluate("window.hit") == "DIV"
        await press(page, "Leave")
        await room.until(lambda: room.state.seats[1].left)


async def test_a_new_deal_asks_only_when_it_would_be_a_loss(server, visit):
    async with connect(server.url, name="north") as north:
        page = await visit(server, "/", kept=known_as(north))
        await play_alone(page)
        first = page.url
        await press(page, "Menu", "New deal")
        await expect(page).not_to_have_url(first)
        await expect(control(page, "Hint")).to_be_visible()
        await page.keyboard.press("Space")
        await expect(control(page, "Undo")).to_be_enabled()
        second = page.url
        await press(page, "Menu", "Restart this deal", "Keep playing")
        assert (await north.profile()).total == 0
        await press(page, "Menu", "Restart this deal", "Restart")
        await expect(page).not_to_have_url(second)
        await expect(control(page, "Hint")).to_be_visible()
        assert [each.outcome for each in (await north.profile()).history] == ["lost"]
        assert len(await north.saved()) == 1


async def test_a_rematch_offer_goes_with_its_maker(server, visit):
    page = await visit(server, "/")
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await start_match(page, room)
        await room.resign()
        await room.ready()
        await sees(page, "west is ready for another.")
        await room.close()
        await sees(page, "west is away from the table.")
        await expect(page.get_by_text("ready for another")).to_have_count(0)

        await press(page, "Rematch")
        await expect(control(page, "Not ready")).to_be_visible()
        await go_home(page)
        await sees(page, "between games")
        room = await west.join(room.code)
        await room.until(lambda: not room.state.seats[1].ready)


async def test_the_queue_names_the_opponent_and_explains_a_no_show_and_no_rating(server, visit):
    async with connect(server.url, name="west") as west, connect(server.url, name="north") as north:
        for _ in range(3):
            rooms = await asyncio.gather(west.seek(), north.seek())
            await rooms[0].until(lambda: rooms[0].view)  # noqa: B023
            await rooms[0].resign()
            await asyncio.gather(*(room.leave() for room in rooms))
        page = await visit(server, "/match", kept=known_as(north))

        absent = await visit(server, "/", phone=True, kept=known_as(west))
        await absent.route_web_socket("**/ws/rooms/*", lambda socket: None)
        await absent.goto(f"{site(server)}/match")
        await sees(page, "Waiting for west to sit down.")
        await sees(page, "Not rated: this pair has had its three for today.")
        server.clock.advance(30_000)
        await expect(heading(page, "Finding an opponent")).to_be_visible()
        await sees(page, "Your opponent did not come.")

        room = await west.seek()
        await expect(status(page)).to_contain_text("Not rated")
        await room.until(lambda: room.view)
        await room.resign()
        await press(page, "New opponent")
        await room.until(lambda: room.state.seats[1 - room.seat].left)
        await expect(heading(page, "Finding an opponent")).to_be_visible()


async def test_a_third_person_watches_and_keeps_the_result_and_its_replay_says_why(server, visit):
    async with connect(server.url, name="west") as west, connect(server.url, name="east") as east:
        room = await west.host()
        other = await east.join(room.code)
        await asyncio.gather(room.ready(), other.ready())
        await room.until(lambda: room.view)
        await room.move("draw")
        page = await visit(server, f"/join/{room.code}")
        await expect(heading(page, "This table is full")).to_be_visible()
        await expect(page.get_by_label("Your name")).to_have_count(0)
        await follow(page, "Watch")
        await expect(page.locator(".side bdi")).to_have_text(["west", "east"])
        await other.leave()
        await room.leave()
        await expect(status(page)).to_have_text("The players have left.")
        await expect(heading(page, "west wins")).to_be_visible()

        await follow(page, "Replay")
        await sees(page, "west wins. east resigned.")
        await control(page, "Step").focus()
        await page.keyboard.press("Space")
        await expect(status(page)).to_have_text("1 of 1 · west: Turned the stock")
        await control(page, "Back").focus()
        await page.keyboard.press("Space")
        await expect(status(page)).to_have_text("The deal")
        await expect(control(page, "Play")).to_be_visible()
        await page.keyboard.press("?")
        await expect(heading(page, "Replay keys")).to_be_visible()


async def test_closing_the_tab_asks_only_in_a_match_and_a_question_ends_with_it(server, visit):
    asks = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    page = await visit(server, "/")
    await play_alone(page)
    assert not await page.evaluate(asks)
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await start_match(page, room)
        assert await page.evaluate(asks)
        await press(page, "Menu", "Resign")
        await sees(page, "It counts as a loss.")
        await room.resign()
        await expect(page.get_by_role("dialog")).to_have_count(0)
        assert not await page.evaluate(asks)


async def test_the_wait_for_leaving_countdowns_runs_down_and_then_the_search_starts(serve, visit):
    server = await serve(clock=HandClock(), countdown_ms=3000)
    async with connect(server.url, name="west") as west, connect(server.url, name="north") as north:
        for _ in range(3):
            other, own = await asyncio.gather(west.seek(), north.seek())
            await own.until(lambda: own.state.phase == "countdown")  # noqa: B023
            await own.leave()
            await other.until(lambda: other.closed)  # noqa: B023
        server.clock.advance(29_000)
        page = await visit(server, "/", kept=known_as(north))
        await turn_to(page, "/match")
        await sees(page, "The search starts when this wait is over.")
        server.clock.advance(1000)
        await west.seek()
        await sees(page, "This match is rated.")
