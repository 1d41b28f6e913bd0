"""No token is lost unasked, and a player knows what they are called."""

import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.web.driving import enter, follow, heading, press, turn_to
from tests.web.network import relayed
from tests.web.seating import control, known_as, play_alone, sees

pytestmark = pytest.mark.asyncio(loop_scope="session")

TOKEN = "localStorage['dsol.token']"


async def is_called(page, name):
    await turn_to(page, "/settings")
    await expect(page.get_by_label("Your name")).to_have_value(name)


async def test_every_earlier_token_is_kept_until_the_player_forgets_it(server, visit):
    async with (
        connect(server.url, name="first") as first,
        connect(server.url, name="second") as second,
        connect(server.url, name="third") as third,
        connect(server.url, name="fourth") as fourth,
    ):
        released = known_as(second) | {"dsol.formerToken": first.token}
        page = await visit(server, "/settings", kept=released)
        await enter(page, "A token from elsewhere", "   ")
        await sees(page, "The box is empty.")
        assert await page.evaluate(TOKEN) == second.token
        for name, client in (("third", third), ("fourth", fourth)):
            await enter(page, "A token from elsewhere", f" {client.token} ")
            await expect(page.get_by_label("Your name")).to_have_value(name)
        earlier = page.get_by_role("button", name="Go back to")
        names = ["third", "second", "an earlier identity"]
        await expect(earlier).to_have_text([f"Go back to {name}" for name in names])
        await earlier.last.click()
        await expect(page.get_by_label("Your name")).to_have_value("first")

        await press(page, "Forget", "Keep it")
        await expect(earlier).to_have_count(3)
        await press(page, "Forget", "Forget it")
        await expect(earlier).to_have_text(["Go back to fourth", "Go back to third"])
        assert second.token not in await page.evaluate("JSON.stringify(localStorage)")


async def test_an_identity_returns_when_the_server_has_its_own_data_again(serve, visit):
    real, other = await serve(), await serve()
    async with relayed(real) as relay:
        page = await visit(relay, "/settings")
        await enter(page, "Your name", "north")
        await sees(page, "You are north.")
        relay.server = other
        await page.reload()
        await enter(page, "Your name", "stopgap")
        await sees(page, "You are stopgap.")
        relay.server = real
        await page.reload()
        await expect(page.get_by_label("Your name")).to_have_value("north")
        await expect(control(page, "Go back to stopgap")).to_be_visible()


async def test_watching_by_a_join_code_watches_and_keeps_the_identity(server, visit):
    async with connect(server.url, name="west") as west, connect(server.url, name="north") as north:
        room = await west.host()
        page = await visit(server, f"/watch/{room.code}", kept=known_as(north))
        await sees(page, "Waiting for somebody to sit down, and west to be ready.")
        assert page.url.endswith(f"/watch/{room.watch_code}")
        assert await page.evaluate(TOKEN) == north.token
        assert room.state.seats[1] is None


async def test_a_guest_is_asked_for_a_name_before_meeting_anybody(server, visit):
    page = await visit(server, "/")
    await press(page, "Play a bot now")
    await sees(page, "Guest (you)")
    token = await page.evaluate(TOKEN)
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await turn_to(page, f"/join/{room.code}")
        await enter(page, "Your name", "north")
        await room.until(lambda: room.state.seats[1])
        assert room.state.seats[1].name == "north"
        assert await page.evaluate(TOKEN) == token


async def test_a_double_click_opens_one_table_and_a_taken_name_is_explained(server, visit):
    async with connect(server.url, name="alice"):
        page = await visit(server, "/host")
        await control(page, "Open a table").dblclick(position={"x": 5, "y": 5}, delay=40)
        await enter(page, "Your name", "alice")
        await sees(page, "alice 2 (you)")
        await sees(page, "“alice” is taken, so you are “alice 2”")
        async with connect(server.url, token=await page.evaluate(TOKEN)) as same:
            assert (await same.profile()).player.name == "alice 2"


async def test_profiles_work_after_a_rename_elsewhere(server, visit):
    async with connect(server.url, name="west"), connect(server.url, name="north") as north:
        page = await visit(server, "/profile", kept=known_as(north))
        await expect(heading(page, "north")).to_be_visible()
        await north.rename("south")
        await turn_to(page, "/profile?name=west")
        await sees(page, "against you")
        await follow(page, "You")
        await expect(heading(page, "south")).to_be_visible()
        await is_called(page, "south")


async def test_a_guest_is_offered_only_a_free_seat_and_never_locks_the_tab_out(server, visit):
    page = await visit(server, "/")
    await play_alone(page)
    second = await visit(server, "/join/" + page.url.rpartition("/")[2])
    await expect(control(second, "Play here")).to_be_visible()
    await expect(second.get_by_text("Sit opposite")).to_have_count(0)

    await turn_to(page, "/host")
    await press(page, "Open a table")
    await enter(page, "Your name", "north")
    await sees(page, "north (you)")
    code = page.url.rpartition("/")[2]
    await turn_to(second, f"/join/{code}")
    await sees(second, "Sit opposite")
    async with connect(server.url, name="west") as west:
        await west.join(code)
        await press(second, "Sit opposite, as a guest")
        await expect(second.get_by_text("Sit opposite")).to_have_count(0)
        await press(second, "Play here")
        await sees(second, "north (you)")
