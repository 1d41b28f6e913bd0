"""A lost connection is noticed, shown and mended."""

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.support.serving import HandClock
from tests.web.driving import Tap, enter, follow, heading, press, shows, status, turn_to
from tests.web.network import relayed
from tests.web.seating import control, known_as, play_alone, sees, start_match

pytestmark = pytest.mark.asyncio(loop_scope="session")

LOST = "Connection lost. Reconnecting"


async def test_the_queue_and_the_tables_notice_a_silent_break_and_recover(server, visit):
    async with relayed(server) as relay, connect(server.url, name="west") as west:
        await west.host(public=True)
        queue = await visit(relay, "/match")
        await enter(queue, "Your name", "north")
        tables = await visit(relay, "/tables")
        await expect(queue.locator(".code")).to_contain_text("0:0")
        await sees(tables, "Seat open")

        relay.down = True
        relay.silence()
        for page in (queue, tables):
            await sees(page, LOST)
        await expect(queue.locator(".code")).to_be_hidden()
        await expect(tables.locator("[inert] .listed")).to_have_count(1)

        relay.down = False
        await expect(tables.get_by_text(LOST)).to_be_hidden()
        await expect(tables.locator("[inert]")).to_have_count(0)
        await expect(queue.locator(".code")).to_contain_text("0:0")
        await west.seek()
        await expect(control(queue, "Done")).to_be_visible()


async def test_a_tab_replaced_in_the_queue_stops_counting_and_can_look_again(server, visit):
    first = await visit(server, "/match")
    await enter(first, "Your name", "north")
    await expect(first.locator(".code")).to_contain_text("0:0")
    second = await visit(server, "/match")
    await expect(heading(first, "Not looking")).to_be_visible()
    await sees(first, "in another window")
    await expect(first.locator(".code")).to_be_hidden()
    await press(first, "Look again")
    await expect(heading(second, "Not looking")).to_be_visible()
    await expect(first.locator(".code")).to_contain_text("0:0")


async def test_a_handshake_that_hangs_does_not_hold_up_the_next(server, visit):
    async with relayed(server) as relay:
        page = await visit(relay, "/")
        await play_alone(page)
        relay.frozen, relay.requests = True, []
        relay.cut()
        await relay.until(lambda: any(path.startswith("/ws/") for path in relay.requests))
        await expect(status(page)).to_contain_text(LOST)
        relay.frozen = False
        await expect(status(page)).not_to_contain_text(LOST)


async def test_no_socket_is_dialled_until_the_server_answers_by_http(server, visit):
    async with relayed(server) as relay:
        page = await visit(relay, "/")
        await play_alone(page)
        # A new player's page soon opens a second lobby socket, for notices. That dial is no retry.
        await relay.until(lambda: relay.requests.count("/ws") == 2)
        relay.down, relay.requests = True, []
        relay.cut()
        await relay.until(lambda: relay.requests.count("/healthz") >= 6)
        assert [path for path in relay.requests if path.startswith("/ws")] == []
        relay.down = False
        await expect(status(page)).not_to_contain_text(LOST)


async def test_a_page_opened_with_the_server_down_says_so_and_then_loads(server, visit):
    async with relayed(server) as relay:
        page = await visit(relay, "/")
        await expect(heading(page, "Solitaire, for two")).to_be_visible()
        relay.down = True
        relay.cut()
        await follow(page, "Ladder")
        await sees(page, "The server cannot be reached. Trying again")
        await expect(heading(page, "Waiting for the server")).to_be_visible()
        relay.down = False
        await expect(heading(page, "Ladder")).to_be_visible()
        await expect(page.locator(".banner")).to_be_hidden()


async def test_a_refused_sync_is_asked_for_again(serve, visit):
    server = await serve(clock=HandClock())
    page = await visit(server, "/", tap=(tap := Tap()))
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await start_match(page, room)
        losses, refused = iter([True]), []

        def refuse_once(message):
            if message["type"] != "sync" or refused:
                return None
            refused.append(message)
            return {"type": "refused", "code": "too_fast", "message": "Slow down."}

        tap.lose = lambda message: "played" in message and next(losses, False)
        tap.answer = refuse_once
        await room.move("draw")
        await room.move("draw")
        await shows(page, room.view, 1)
        assert refused


async def test_a_new_deal_with_the_server_down_leaves_the_game_as_it_was(server, visit):
    async with relayed(server) as relay, connect(server.url, name="north") as north:
        page = await visit(relay, "/", kept=known_as(north))
        await play_alone(page)
        await page.keyboard.press("Space")
        await expect(control(page, "Undo")).to_be_enabled()
        relay.down = True
        relay.cut()
        await press(page, "Menu", "New deal", "Deal again")
        await expect(page.locator(".toast")).to_have_text("The server cannot be reached.")
        relay.down = False
        await expect(status(page)).not_to_contain_text(LOST)
        await page.keyboard.press("Space")
        await expect(page.locator(".side small")).to_contain_text("2 moves")
        assert (await north.profile()).total == 0


async def test_someone_who_leaves_while_a_room_opens_is_not_pulled_back(server, visit):
    page, seen = await visit(server, "/"), []
    start = page.get_by_role("button", name="Play a bot now")
    await expect(start).to_be_visible()
    page.on("framenavigated", lambda frame: seen.append(frame.url.rpartition("/")[2]))
    await start.evaluate("""(button) => {
        button.click();
        document.querySelector("a[href='/games']").click();
    }""")
    await page.wait_for_function("() => localStorage['dsol.token']")
    # The lobby answers in order, so this page comes after the room.
    await turn_to(page, "/profile")
    await expect(page.get_by_role("link", name="Puzzles")).to_be_visible()
    assert set(seen) == {"games", "profile"}
