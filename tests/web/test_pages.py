import pytest
from playwright.async_api import expect

from solitaire_client import connect
from tests.web.driving import copied, enter, follow, heading, press, turn_to

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_each_page_has_a_url_fits_a_phone_and_the_back_button_works(server, visit):
    page = await visit(server, "/", phone=True)
    trail = {
        "Choose a bot": "Play a bot",
        "Games": "Games",
        "Crescent": "Crescent",
        "Daily": "Daily challenge",
        "Tables": "Public tables",
        "Ladder": "Ladder",
        "You": "Settings",
    }
    for link, title in trail.items():
        await follow(page, link)
        await expect(heading(page, title)).to_be_focused()
        assert await page.evaluate("document.documentElement.scrollWidth") == 360, title
    await page.reload()
    for title in reversed(trail.values()):
        await expect(heading(page, title)).to_be_visible()
        await page.go_back()
    await expect(heading(page, "Solitaire, for two")).to_be_visible()


async def test_a_games_picture_shows_the_cards_that_a_deal_shows(server, visit):
    page = await visit(server, "/games/klondike")
    picture = page.locator(".thumbnail")
    await picture.evaluate("(node) => { node.style.display = 'block' }")
    await expect(picture.locator("text")).to_have_count(7)
    await expect(picture.locator(".back")).to_have_count(21 + 1)


async def test_a_bad_link_says_what_is_wrong(server, visit):
    page = await visit(server, "/")
    for path, words in {
        "/constructor": "No such page",
        "/games/chess": "No such game",
        "/watch/AAAA-AAAA": "No room has that code",
        "/daily?day=<b>": "'<b>' is not a day",
        "/profile?name=nobody": "No player is called",
        "/replay/AAAA": "That did not work",
    }.items():
        await turn_to(page, path)
        await expect(page.get_by_text(words)).to_be_visible()


async def test_a_token_carries_an_identity_over_and_is_in_no_url(server, visit):
    page, urls = await visit(server, "/settings"), []
    page.on("request", lambda request: urls.append(request.url))
    page.on("websocket", lambda socket: urls.append(socket.url))
    async with connect(server.url, name="west") as west, connect(server.url, name="east"):
        await page.reload()
        await enter(page, "Your name", "north")
        await expect(page.get_by_text("You are north.")).to_be_visible()
        await enter(page, "A token from elsewhere", "wrong")
        await expect(page.get_by_text("does not know")).to_be_visible()
        await enter(page, "A token from elsewhere", west.token)
        await expect(page.get_by_label("Your name")).to_have_value("west")
        assert await copied(page, "Copy my token") == west.token
        await enter(page, "Your name", "East")
        await expect(page.get_by_text("Another player's name")).to_be_visible()
        await enter(page, "Your name", "south")
        await expect(page.get_by_text("You are south.")).to_be_visible()
        assert (await west.profile()).player.name == "south"
        await press(page, "Go back to north")
        await expect(page.get_by_label("Your name")).to_have_value("north")
        assert not any(west.token in url for url in [*urls, page.url])


async def test_a_token_that_the_server_has_lost_does_not_keep_a_player_out(server, visit):
    page = await visit(server, "/", kept={"dsol.token": "from an earlier store"})
    async with connect(server.url, name="west") as west:
        room = await west.host()
        await enter(page, "A code or link", room.code.lower().replace("-", " "))
        await enter(page, "Your name", "north")
        await expect(page.get_by_text("north (you)")).to_be_visible()
