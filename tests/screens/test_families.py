"""What is particular to cells, whole suits, slots and pairs, and finding a game among forty."""

import pytest

from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.start import HostTable, OpenReplay, PlayAlone
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.records.record import moves_of, set_table
from solitaire_engine.rules.games import FAMILIES
from tests.support.positions import WON, Position
from tests.support.screens import click, keys_for

ONE_OF_EACH = [games[0].id for games in FAMILIES.values()][2:]


def test_one_key_or_click_plays_a_card_in_golf_and_a_double_click_only_one():
    position = Position("golf", t1="5C 9D", w="8C")
    assert position.after("a") == "9D t1 w"
    presses = [Mouse("press", *position.at("t1", 1), at) for at in (1.0, 1.1)]
    assert [position.after(press) for press in presses] == ["9D t1 w", None]
    with pytest.raises(IllegalMoveError, match="2♦ cannot go on 8♣"):
        Position("golf", t1="2D", w="8C").after("a")


def test_a_click_in_a_pyramid_means_the_card_that_shows_there():
    position = Position("pyramid", t16="KD", t17="KH", t22="9D", t25="4C", stock="2C")
    with pytest.raises(IllegalMoveError, match="K♦ is covered"):
        position.after(*click(*position.at("t16")))
    assert position.after(Mouse("press", *position.at("t17"))) == "KH t17 f1"
    assert position.after(*click(*position.at("t25")), Mouse("press", *position.at("t22"))) == (
        "4C t25 t22"
    )
    assert position.after(Mouse("press", *position.at("deck"))) == "draw"


def test_a_run_that_needs_cells_moves_by_one_key_or_says_how_many_could():
    piles = {f"t{number}": "KS" for number in range(3, 9)} | {"t1": "9D 8S 7H", "t2": "TC"}
    assert Position("freecell", **piles).after("a") == "9D t1 t2"
    with pytest.raises(IllegalMoveError, match="room to move only 2 cards"):
        Position("freecell", **piles, c1="2S", c2="2H", c3="2D").after("h", "a", "s")


async def test_a_finished_suit_goes_home_by_itself_and_a_space_is_explained(window):
    record, told = WON["spiderette"], False
    cards, table = record.deals[0], set_table(record)
    me = await window(PlayAlone(record.game, cards=cards))
    await me.dealt()
    for _, move, _ in moves_of(record):
        table.play(0, move)
        if move.target not in table.rules.foundations:
            me.press(*keys_for(me.felt.controls, me.plan, move))
            await me.settled()
        piles = me.layout.piles
        if piles["stock"].cards and not all(piles[name].cards for name in table.rules.tableau):
            assert "No row can be dealt while a pile is empty." in me.text
            me.press(" ")
            assert "A row cannot be dealt" in me.text
            told = True
        if me.layout.home:
            break
    assert me.layout.home == 13
    assert told


@pytest.mark.parametrize("game", ONE_OF_EACH)
async def test_each_family_is_raced(match, game):
    me, theirs = await match(HostTable(game, mode="race"))
    await me.play(keys_for, 3)
    await theirs.resign()
    await me.ended()
    assert "west resigned" in me.text


@pytest.mark.parametrize("game", WON)
async def test_every_game_is_replayed_to_its_win(window, game):
    me = await window(OpenReplay(WON[game]))
    await me.shows("The deal.")
    me.press("r", "pagedown")
    assert "move 10 of" in me.text
    me.press("end")
    goal = set_table(WON[game]).rules.goal
    assert f"{goal}/{goal}" in me.text
    assert "Won, with" in me.text


async def test_the_gallery_is_searched_and_remembers_recent_games(window):
    me = await window()
    me.press("a", "/", *"zz")
    assert "No game matches." in me.text
    me.press("enter", "escape", "/", *"whole")
    assert "Scorpion" in me.text
    assert "Klondike" not in me.text
    me.press("ctrl+u", *"bakers d", "enter")
    await me.dealt()
    assert me.room.game.id == "bakers-dozen"
    await me.play(keys_for, 1)
    me.desk.uncover(me.desk.pages[0])
    me.press("a")
    await me.shows("Not played yet")
    assert me.desk.top.games.game == "klondike"
    me.press("left")
    assert me.desk.top.games.game == "bakers-dozen"
    assert "Recent" in me.text


async def test_the_daily_list_features_some_and_shows_what_was_played(window):
    me = await window()
    client = await me.desk.visit.client()
    room = await client.daily("aces-up")
    await room.until(lambda: room.state.phase == "playing")
    await room.move("draw")
    await room.resign()
    me.press("d")
    await me.shows("Featured today")
    assert any("Aces Up" in row and "0 home, rank 1" in row for row in me.text.splitlines())
    me.press(*"golf", "enter")
    await me.shows("Press Enter to start the clock.")
    assert "Golf, 2026-01-05" in me.text


async def test_a_table_is_hosted_at_a_game_found_by_search(window):
    me = await window()
    me.press("h", "/", *"tri", "enter", "enter")
    await me.shows("dsol join")
    assert (me.room.game.id, me.room.state.mode) == ("tripeaks", "race")
