import json
from pathlib import Path

import msgspec
import pytest

from solitaire_client.library.client import connect
from solitaire_client.screens.pages.finding import OFFER_AFTER
from solitaire_client.screens.pages.guide import LESSONS
from solitaire_client.screens.start import FindMatch, Guide, OpenReplay
from solitaire_client.wording import about_words
from solitaire_engine.records.reading import read_records
from solitaire_engine.records.record import Record
from solitaire_engine.rules.description import describe
from solitaire_engine.rules.games import GAMES
from solitaire_engine.rules.judge import rules_for

WON = (Path(__file__).parents[1] / "cases/won.jsonl").read_text().splitlines()
RECORD = msgspec.convert(json.loads(WON[0]), Record)


async def test_the_menu_says_how_to_leave(window):
    me = await window()
    assert "Ctrl+C leaves" in me.text
    me.click("q quit")
    assert me.quit


@pytest.mark.parametrize("size", [(80, 22), (80, 24), (120, 40)])
@pytest.mark.parametrize("key", "gfhjtadrlkps")
async def test_every_page_opens_in_ascii_and_goes_back(window, key, size):
    me = await window(size=size, ascii=True)
    menu = me.text
    me.press(key)
    await me.until(lambda: not getattr(me.desk.top, "loading", False))
    assert me.text != menu
    assert me.text.isascii()
    assert "??" not in me.text
    me.click("Esc")
    assert len(me.desk.pages) == 1


async def test_the_guide_is_played_by_the_keys_that_it_names(window):
    me = await window(Guide())
    me.press("f")
    assert "try the one in the box" in me.text
    steps = [("press w to", "w"), ("press f to", "f"), ("press Space", " "), ("Press t!", "t")]
    for number, (words, keys) in enumerate([*steps, ("Shift+a", "Al")], 1):
        assert f"{number} of {len(LESSONS)}" in me.text
        assert words in " ".join(me.text.replace("│", " ").split())
        me.press(*keys)
    me.press("enter")
    await me.shows("Easy bot")


async def test_the_host_form_opens_the_table_that_it_shows(window):
    me = await window()
    me.press("h", "down", "right", "down", "right", "down", "down", "down", "right")
    me.click("Listed in the lobby")
    me.press("enter")
    await me.shows("dsol join")
    state = me.room.state
    assert (state.mode, state.best_of, state.public) == ("turns", 3, True)
    assert me.room.game.options["draw"] == 3


async def test_the_lobby_updates_by_itself_and_enter_joins(window, rival):
    me = await window()
    me.press("t")
    await me.shows("No table is open")
    theirs = await rival.host("caprice", mode="race", public=True)
    await me.shows("Caprice, race")
    me.press("enter")
    await me.shows("Press Enter when you are ready")
    assert me.room.code == theirs.code


async def test_a_bot_is_offered_after_a_wait(window):
    me = await window(FindMatch())
    me.press("enter")
    await me.shows("Looking for an opponent")
    assert "play a bot" not in me.text
    me.time += OFFER_AFTER
    me.press("enter")
    await me.shows("Medium bot")


async def test_a_private_server_says_why_nobody_is_there(window, serve):
    me = await window(FindMatch(), at=await serve(private=True, linger_seconds=600))
    await me.shows("nobody else is here")
    assert "play a bot" in me.text


async def test_a_rated_match_reaches_the_result_the_ladder_and_the_profile(window, rival):
    me = await window(FindMatch())
    theirs = await rival.seek()
    await me.dealt()
    await theirs.until(lambda: theirs.state.phase == "playing")
    theirs.resign()
    await me.ended()
    change = me.room.state.result.ratings[me.room.seat]
    shown = me.text
    me.press("escape", "k")
    await me.shows("west")
    me.press("enter")
    await me.shows("1 won, 0 lost")
    assert f"Your rating: {me.desk.top.profile.player.rating}? ({change:+})" in shown
    me.press("a", "x", "enter")
    await me.shows("That did not work")
    me.press("enter")
    assert "1 won, 0 lost" in me.text
    me.press("a", "enter")
    await me.shows("Against west: 1 won")
    me.press("n", "ctrl+u", *"北", "enter")
    await me.shows("北: rating")
    me.press("enter")
    await me.shows("move 0 of 0")


async def test_the_leaderboard_pages_and_finds_me(window, server):
    async def attempt(client):
        room = await client.daily("double")
        await room.until(lambda: room.state.phase == "playing")
        await room.resign()

    for number in range(16):
        async with connect(server.url, name=f"east {number}") as client:
            await attempt(client)
    me = await window(size=(80, 22))
    await attempt(await me.desk.visit.client())
    me.press("l", "g", *"double sol", "enter")
    await me.shows("1–12 of 17")
    me.press("pagedown")
    await me.shows("13–17 of 17")
    me.press("pageup")
    await me.shows("1–12 of 17")
    me.press("m")
    await me.until(lambda: not me.desk.top.loading)
    assert "north" in me.desk.top.rows.current.text
    me.press("enter")
    assert "Not yet" in me.text
    me.press("escape", "left")
    await me.shows("Nobody is on this board")
    assert "2026-01-04" in me.text


@pytest.mark.parametrize("size", [(80, 22), (120, 40)])
async def test_the_gallery_shows_every_game_and_plays_a_chosen_deal(window, size):
    me = await window(size=size)
    me.press("a")
    await me.shows("Not played yet")
    for game in GAMES:
        assert about_words(describe(rules_for(game))) in me.text
        assert GAMES[game].name in me.text
        me.press("down")
    me.press("o", "right", "enter", "d", *"abcd efgh", "enter")
    await me.dealt()
    assert me.room.state.deal_code == "ABCD-EFGH"
    assert me.room.game.options["draw"] == 3


async def test_a_replay_plays_pauses_steps_and_reveals(window):
    me = await window(OpenReplay(RECORD))
    await me.shows("The deal.")
    assert "4♣" not in me.text
    me.press("r")
    assert "4♣" in me.text
    me.time += 1.5
    me.press("+")
    assert "move 2 of" in me.text
    me.time += 0.75
    me.desk.changed()
    assert "move 4 of" in me.text
    me.press(" ", "left")
    me.time += 60
    me.press("c")
    assert "move 3 of" in me.text
    assert "cards home" in me.text
    me.press("end")
    assert "52/52" in me.text


async def test_a_replay_is_saved_but_never_over_a_file(window, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    me = await window(OpenReplay(RECORD))
    await me.shows("The deal.")
    me.press("s", "enter", "enter")
    assert list(read_records(Path("klondike-1.json").read_bytes())) == [RECORD]  # noqa: ASYNC240
    me.press("s", "ctrl+u", *"klondike-1.json", "enter")
    assert "File exists" in me.text


async def test_a_record_that_breaks_the_rules_is_refused_in_a_line(window):
    me = await window(OpenReplay(msgspec.structs.replace(RECORD, moves=["draw", "4H t1 f"])))
    await me.until(lambda: me.quit)
    assert me.desk.fault.startswith("Move 2 of this record cannot be made. No foundation")
