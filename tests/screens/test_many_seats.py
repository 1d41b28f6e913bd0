import re
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from solitaire_client.library.client import connect
from solitaire_client.screens.start import HostTable, JoinTable, OpenReplay
from solitaire_engine.cards import label
from solitaire_engine.play.table import Table, deals_for
from solitaire_engine.rules.judge import rules_for
from tests.support.screens import clicks_for, keys_for
from tests.support.serving import HandClock


@pytest.fixture
async def table(window, server):
    """`await table(start, *guests)` gives the host's window, once dealt, and the guests' rooms."""
    async with AsyncExitStack() as held:

        async def table(start, *guests, at=server):
            me = await window(start, at=at)
            await me.shows("dsol join")
            rooms = []
            for name in guests:
                client = await held.enter_async_context(connect(at.url, name=name))
                rooms.append(await client.join(me.room.code))
                await rooms[-1].ready()
            me.press("enter")
            await me.dealt()
            for room in rooms:
                await room.until(lambda room=room: room.state.phase == "playing")
            return me, *rooms

        yield table


async def test_the_host_arranges_the_seats_and_starts_short(window):
    host = await window(HostTable(seats=4))
    await host.shows("b add a bot")
    first = await window(JoinTable(host.room.code), name="east")
    await host.shows("east")
    second = await window(JoinTable(host.room.code), name="west")
    await second.shows("Press Enter")
    assert "add a bot" not in second.text
    host.press("4", "h", "enter")
    await host.shows("Waiting for east and west.")
    assert re.search("4 ● Hard bot +ready", host.text)
    host.press("r", "2", "y")
    await first.shows("The host has removed you")
    await host.shows("Waiting for west, and 1 more player to join.")
    host.press("s", "y")
    await second.dealt()
    assert (second.room.seat, second.felt.seat, len(second.felt.view.shared)) == (1, 1, 12)
    await second.play(keys_for, 1)


async def test_removing_spares_someone_who_sat_down_while_the_host_was_asked(window, rival):
    host = await window(HostTable())
    await host.shows("an empty seat")
    theirs = await rival.join(host.room.code)
    await host.shows("west")
    host.press("r")
    await theirs.leave()
    await window(JoinTable(host.room.code), name="east")
    await host.until(lambda: (seat := host.room.state.seats[1]) and seat.name == "east")
    host.press("y")
    await host.settled()
    assert host.room.state.seats[1]


@pytest.mark.parametrize("way", [keys_for, clicks_for])
@pytest.mark.parametrize(("game", "guests"), [("klondike", "abc"), ("nerts", "abcde")])
async def test_a_full_table_is_played_by_key_and_mouse(table, game, guests, way):
    me, *_ = await table(HostTable(game, seats=len(guests) + 1), *(name * 3 for name in guests))
    await me.play(way, 15)
    assert all(name * 3 in me.text for name in guests)


async def test_the_others_play_on_and_are_placed(table, window):
    me, east, west = await table(HostTable(seats=3), "east", "west")
    watcher = await window(JoinTable(me.room.watch_code), name="south")
    await watcher.dealt()
    watcher.press("tab", "tab")
    assert watcher.text.startswith(" west")
    await east.done(stand=True)
    await me.until(lambda: re.search("east +0 home done", me.text))
    await west.leave()
    await me.until(lambda: re.search("west +0 home left", me.text))
    me.press("x")
    await me.ended()
    assert "A draw for first place, 0 each. Everyone was done." in me.text
    assert re.search("3rd +● west .* left", me.text)
    east.ready()
    me.press("enter")
    for each in (me, watcher):
        await each.until(lambda each=each: each.room.state.match == 2 and each.felt)
        assert len(each.felt.view.shared) == 8
        assert "west" not in each.text


async def test_a_player_who_resigns_watches_the_rest(table):
    me, *_ = await table(HostTable(seats=3), "east", "west")
    me.press("escape", "e", "y")
    await me.shows("You are out of this match")
    me.press(" ", "tab")
    assert me.text.startswith(" east")
    assert not me.room.unconfirmed


async def test_a_race_of_eight_lists_everyone(window, serve):
    still = await serve(clock=HandClock())
    me = await window(HostTable("freecell", seats=8, bot="easy"), at=still)
    await me.dealt()
    assert me.text.splitlines()[1].count(":0") == 7
    await me.play(clicks_for, 2)
    watcher = await window(JoinTable(me.room.watch_code), name="south", at=still)
    await watcher.shows("Easy bot 7")


async def test_nerts_rotates_scores_and_goes_on_to_the_next_round(table):
    me, west = await table(HostTable("nerts"), "west")
    reserve = label(west.view.layouts[1].piles["r1"].cards[-1])
    assert re.search(f"west +{reserve} +13 +-26 +0", me.text)
    await west.done(stand=True)
    me.press("x")
    await me.shows("each stock's top card has gone to the bottom")
    await west.resign()
    await me.ended()
    assert "You win the round, scoring -26. west resigned." in me.text
    assert "Press Enter for the next round." in me.text
    me.press("v")
    await me.shows("The deal.")
    me.press("right")
    assert "the stock's top card goes to the bottom" in me.text
    west.ready()
    me.press("escape", "enter")
    await me.shows("score -26, total -26  1st of 2")


async def test_done_stands_until_there_is_something_new_and_then_says_so(table, serve):
    rules = rules_for("klondike", shared=True)

    def ace_for_my_two(seed):
        mine, theirs = (
            {pile.cards[-1]: name for name, pile in layout.piles.items() if name[0] == "t"}
            for layout in Table(rules, deals_for(rules, "live", seed)).view.layouts
        )
        return "2H" in mine and "2S" not in mine and {"AH", "AS"} <= theirs.keys() and theirs

    seed = next(seed for n in range(50_000) if ace_for_my_two(seed := n.to_bytes(32)))
    piles = ace_for_my_two(seed)
    me, west = await table(HostTable(), "west", at=await serve(seeds=lambda: seed))
    me.press("x")
    await me.shows("You have said that you are done")
    me.press("x")
    await me.settled()
    await west.move(f"AS {piles['AS']} f")
    await me.until(lambda: me.felt.view.layouts[1].home)
    assert "You have said that you are done" in me.text, "A bounce does not take it back."
    await west.move(f"AH {piles['AH']} f")
    await me.shows("you are no longer done")
    me.time += 60
    me.desk.changed()
    assert "you are no longer done" in me.text


async def test_a_stall_asks_in_the_status_line_and_takes_no_key(table, serve):
    still = await serve(clock=HandClock())
    me, west = await table(HostTable(), "west", at=still)
    assert "Are you done?" not in me.text
    still.clock.advance(15_000)
    await west.move("draw")
    await me.shows("Are you done? If so, press x.")
    me.press(" ")
    assert me.layout.moves == 1


async def test_hindsight_is_told_and_marked_and_a_swap_is_proposed(table):
    me, west = await table(HostTable(), "west")
    await west.done(stand=True)
    me.press("x")
    await me.ended()
    card = label(me.room.state.result.hindsight[0].card)
    assert f"There was still a move: {card}" in me.text
    me.press("tab")
    assert f"▸{card}" in me.text
    me.press("tab", "a")
    await me.shows("Waiting for west to accept the same deal")
    theirs = west.view.layouts[1]
    await west.ready(deal="swap")
    await me.shows("west proposes swapping decks. Press Enter to accept.")
    me.press("enter")
    await me.until(lambda: me.room.state.match == 2)
    assert me.layout.piles["t7"] == theirs.piles["t7"]
    await west.resign()
    await me.ended()
    assert "You take it over both matches, 52 to 0." in me.text


async def test_the_table_says_when_a_deal_was_random_after_all(table, serve):
    me, _ = await table(HostTable(), "west", at=await serve(clock=HandClock()))
    assert "No chosen deal was ready, so this one is random." in me.text


async def test_a_replay_and_the_history_offer_the_deal_again(table, window):
    me, *others = await table(HostTable(mode="turns", seats=3), "east", "west")
    dealt = me.layout.piles["t7"]
    for room in others:
        await room.resign()
    await me.ended()
    for start, keys in ((OpenReplay(me.room.state.result.record), "ab"), (None, "pb")):
        again = await window(start)
        again.press(*"p" * (not start))
        await again.shows("The end." if start else "p again")
        again.press(*keys)
        await again.dealt()
        state = again.room.state
        assert (state.mode, len(state.seats), state.dealt) == ("turns", 3, "again")
        assert again.layout.piles["t7"] == dealt


async def test_the_form_hosts_nerts_for_six(window):
    me = await window()
    me.press("h", "/", *"nerts", "enter", "down", "down", "left", "down", "left", "enter")
    await me.shows("play to 75")
    assert (me.room.game.id, len(me.room.state.seats)) == ("nerts", 6)


async def test_bots_added_faster_than_the_server_answers_take_a_seat_each(window):
    host = await window(HostTable(seats=4))
    await host.shows("b add a bot")
    host.press("b", "e", "b", "m", "b", "h")
    await host.shows("Hard bot")
    assert [each.level for each in host.room.state.seats] == [None, "easy", "medium", "hard"]


async def test_an_invitation_with_a_key_suits_any_shell_and_can_be_pasted_whole(window, serve):
    server = await serve(join_key="sesame")
    host = await window(HostTable(), at=SimpleNamespace(url=f"{server.url}?key=sesame"))
    await host.shows("an empty seat")
    host.press("c")
    assert re.fullmatch(r'dsol join "http://\S+/join/\S+\?key=sesame"', host.copied[0])
    guest = await window(JoinTable(host.copied[0]), name="east", at=server)
    await guest.shows("east (you)")
