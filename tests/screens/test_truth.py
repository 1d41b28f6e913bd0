"""The screens say how things stand, and one slip loses nothing."""

import asyncio

import pytest

from solitaire_client import UnreachableError
from solitaire_client.home.choice import choose_server
from solitaire_client.home.visit import Visit
from solitaire_client.library import connection
from solitaire_client.library.client import connect
from solitaire_client.screens.start import (
    FindMatch,
    HostTable,
    JoinTable,
    OpenDaily,
    OpenReplay,
    PlayAlone,
)
from solitaire_engine.play.match import MINUTE
from solitaire_protocol.common import Code
from tests.server.wire import Wires
from tests.support.serving import NOON, HandClock


def status(me):
    return me.text.splitlines()[-2]


def prose(me):
    return " ".join(me.text.replace("│", " ").split())


@pytest.fixture
def outage(serve, server, monkeypatch):
    """`await outage()` stops the server, and gives a function that starts it again."""
    monkeypatch.setattr(connection, "RETRY_FOR", 0.5)

    async def outage():
        port = int(server.url.rpartition(":")[2])
        await server.stop()
        return lambda: serve(store=server.store, port=port)

    return outage


async def test_no_message_hides_whose_turn_it_is_or_outlives_the_turn(match):
    me, theirs = await match(HostTable(mode="turns"))
    if me.room.state.turn == me.room.seat:
        me.press(" ")
    await me.shows("west's turn")
    await theirs.until(theirs.legal_moves)
    await theirs.done()
    await me.shows("west is done")
    me.press(" ")
    assert "west's turn" in status(me)
    assert "It is not your turn" in status(me)
    await theirs.move("draw")
    await me.shows("Your turn")
    assert "not your turn" not in status(me)


async def test_no_message_hides_a_clock_that_ends_the_match(match, server):
    me, theirs = await match()
    server.clock.advance(45_000)
    await theirs.move("draw")
    await me.shows("The match ends in")
    for key in "zA":
        me.press(key)
        assert status(me).startswith(" The match ends in 1")


async def test_the_rules_say_how_a_match_ends(match):
    me, _ = await match(HostTable(mode="turns"))
    me.press("?", "tab", "pagedown", "pagedown")
    assert "A turn lasts 30 seconds" in prose(me)
    assert "turn (" in status(me)


async def test_the_host_form_gives_vegas_its_passes_and_shows_the_rules_as_chosen(window):
    me = await window()
    me.press("h", "down", "left", "down", "right")
    while not me.desk.top.rows.current.text.startswith("Scoring"):
        me.press("down")
    me.press("right", "?")
    await me.until(lambda: any("first to finish" in line for line in me.desk.top.sentences))
    *shown, terms = me.desk.top.sentences
    assert terms.startswith("To build down")
    me.press("escape", "enter")
    await me.shows("dsol join")
    options = me.room.game.options
    assert (options["scoring"], options["draw"], options["passes"]) == ("vegas", 3, 3)
    # The room goes on to say how its deals are chosen.
    assert shown == [*me.room.game.rules, *me.room.how][: len(shown)]


async def test_the_daily_waits_for_enter_and_knows_what_is_spent_or_running(window, serve):
    late = await serve(clock=HandClock(NOON + (12 * 60 - 10) * MINUTE))
    me = await window(OpenDaily("double"), at=late)
    await me.shows("Press Enter to start the clock")
    assert "It lasts an hour at most" in prose(me)
    assert not await (await me.desk.visit.client()).saved()
    for _ in range(3):  # The Enter that opened the page is still held down.
        me.time += 0.5
        me.press("enter")
    assert "Finding the table" not in me.text
    me.time += 1
    me.press("enter")
    await me.dealt()
    assert "1:00:00 left" in me.text
    late.clock.advance(5000)
    me.press("escape", "e", "y")
    await me.ended()
    await me.shows("time and moves run to the last card home")
    me.press("p")
    await me.shows("Your ranked attempt is spent")
    assert "Enter practise" in me.text


async def test_after_midnight_yesterdays_attempt_is_not_taken_for_todays(window, serve):
    late = await serve(clock=HandClock(NOON + (12 * 60 - 10) * MINUTE))
    async with Visit(late.url) as visit:
        room = await (await visit.client()).daily()
        await room.until(room.legal_moves)
    late.clock.advance(20 * MINUTE)
    me = await window(OpenDaily(), at=late)
    await me.shows("Klondike, 2026-01-06")
    assert "attempt of 2026-01-05 is still running" in prose(me)
    me.press("y")
    await me.dealt()
    assert me.room.code == room.code


async def test_the_queue_names_who_is_awaited_and_explains_a_no_show(window, server):
    me = await window(FindMatch())
    absent = await Wires().lobby(server, "west")
    await absent.ask("seek")
    await me.shows("Found west. Waiting")
    server.clock.advance(MINUTE)
    await me.shows("Your opponent did not come")
    absent.drop()


async def test_a_window_replaced_in_the_queue_says_so(window):
    both = [await window(FindMatch()) for _ in range(2)]
    told = [asyncio.create_task(each.shows("another window")) for each in both]
    done, waiting = await asyncio.wait(told, return_when=asyncio.FIRST_COMPLETED)
    waiting.pop().cancel()
    done.pop().result()


async def test_a_pairs_fourth_match_is_said_not_to_be_rated(window, rival):
    me = await window()
    for number in range(4):
        me.press("f")
        theirs = await rival.seek()
        await me.dealt()
        await theirs.until(theirs.legal_moves)
        await theirs.resign()
        await me.ended()
        assert ("Your rating" in me.text, "Not rated" in me.text) == (number < 3, number == 3)
        me.press("escape")
        await theirs.leave()


@pytest.mark.parametrize("key", "ft")
async def test_the_queue_and_the_tables_show_an_outage_and_outlast_it(window, outage, key):
    me = await window()
    await me.desk.visit.client()
    me.press(key)
    await me.until(lambda: not getattr(me.desk.top, "loading", False))
    await (await me.desk.visit.client()).games()
    restart = await outage()
    await me.shows("Reconnecting")
    with pytest.raises(UnreachableError):
        await (await me.desk.visit.client()).games()
    again = await restart()
    await me.until(lambda: "Reconnecting" not in me.text)
    async with connect(again.url, name="west") as west:
        await (west.seek() if key == "f" else west.host(public=True))
        await me.shows("west")


async def test_a_new_deal_with_the_server_down_leaves_the_game_as_it_was(window, outage):
    me = await window(PlayAlone(deal="1"))
    await me.dealt()
    restart = await outage()
    me.press("escape", "n", "y")
    await me.shows("That did not work")
    await restart()
    me.press("enter", " ")
    await me.settled()
    assert (me.room.state.phase, me.layout.moves) == ("playing", 1)


async def test_a_new_deal_is_dealt_at_the_limit_of_saved_games(window, serve):
    me = await window(PlayAlone(), at=await serve(limits={"saved_games": 1}))
    await me.dealt()
    first = me.room
    me.press("escape", "n", "y")
    await me.until(lambda: me.page and me.room is not first)
    assert first.state.result


async def test_a_rematch_offer_lapses_when_its_player_goes(match):
    me, theirs = await match()
    await theirs.resign()
    await me.ended()
    await theirs.ready()
    await me.shows("west is ready")
    await theirs.close()
    await me.until(lambda: "west is ready" not in me.text)


async def test_quitting_between_matches_keeps_the_series_and_resume_lists_it(match, window):
    me, theirs = await match(HostTable(best_of=3))
    await theirs.resign()
    await me.ended()
    await me.desk.clear()
    assert "dsol resume" in me.desk.farewell
    again = await window()
    again.press("r")
    await again.shows("north v west, draw 1")
    again.press("enter")
    await again.shows("Press Enter for the next match")


async def test_a_third_person_watches_and_keeps_the_result_which_the_replay_repeats(match, window):
    me, theirs = await match()
    third = await window(JoinTable(me.room.code), name="east")
    await third.shows("That table is full")
    third.press("enter")
    await third.shows("You are watching")
    await theirs.move("draw")
    await theirs.leave()
    await me.ended()
    await third.ended()
    record = me.room.state.result.record
    me.press("escape")
    await third.until(lambda: third.room.closed)
    assert third.room.closed.code == Code.ROOM_CLOSED
    assert "north wins, 0 to 0. west resigned." in third.text
    assert "Reconnecting" not in third.text
    third.desk.go(OpenReplay(record))
    await third.shows("The deal.")
    third.press("end")
    assert "The end. north wins, 0 to 0. west resigned." in status(third)
    third.press("?")
    assert "Space plays and pauses" in third.text


async def test_the_rows_of_public_tables_stay_put(window, rival):
    me = await window()
    me.press("t")
    rooms = []
    for game in ("agnes", "caprice"):
        rooms.append(await rival.host(game, mode="race", public=True))
        await me.shows(game.title())
    await rooms[0].leave()
    await me.shows("(closed)")
    await rival.host("klondike", public=True)
    await me.shows("Double Solitaire, live")
    assert [row.text.split()[0] for row in me.desk.top.lines] == ["(closed)", "Caprice,", "Double"]
    me.press("enter")
    assert len(me.desk.pages) == 2


async def test_a_deals_link_plays_that_deal(window):
    me = await window()
    me.press("j")
    me.desk.paste("https://cards.example/games/klondike?deal=ABCD-EFGH&draw=3&passes=null.")
    me.press("enter")
    await me.dealt()
    assert (me.room.state.deal_code, me.room.game.options["draw"]) == ("ABCD-EFGH", 3)


async def test_a_friends_server_is_offered_and_a_taken_name_is_told(window, serve):
    there = await serve()
    async with connect(there.url, name="north") as friend:
        me = await window(JoinTable(f"{there.url}/join/{(await friend.host()).code}"))
        await me.shows("u keep server")
        assert "The name north is taken, so you are north 2." in me.text
        assert me.desk.visit.resume_command == f"dsol resume --server {there.url}"
        me.press("u", "y")
        assert choose_server(None).server == there.url
        assert "keep server" not in me.text


async def test_profiles_open_after_a_rename_in_another_window(window, rival, server):
    me = await window()
    await me.desk.visit.client()
    async with Visit(server.url) as elsewhere:
        await elsewhere.rename("south")
    me.press("k", "f", *"west", "enter")
    await me.shows("Against south: 0 won")
