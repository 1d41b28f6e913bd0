import pytest

from solitaire_client.library.room import rules_of
from solitaire_client.screens.start import OpenDaily, PlayAlone, Resume
from solitaire_engine import GameState
from solitaire_engine.bots import choose, hint
from solitaire_engine.cards import label
from solitaire_engine.moves import DRAW
from solitaire_engine.play.assist import finish
from solitaire_engine.play.table import Table, deals_for
from solitaire_engine.rules.games import GAMES
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.shuffle import deal_seed
from solitaire_protocol.room import Delta
from tests.support.screens import clicks_for, keys_for
from tests.support.serving import HandClock


@pytest.mark.parametrize(("way", "size"), [(keys_for, (80, 24)), (clicks_for, (120, 40))])
@pytest.mark.parametrize("game", GAMES)
async def test_every_game_is_played_through_the_server(window, game, size, way):
    me = await window(PlayAlone(game, deal="1" if game == "black-hole" else "2"), size=size)
    await me.dealt()
    await me.play(way, 4)
    assert "4 moves" in me.text
    assert f"/{rules_of(me.room).goal}" in me.text


async def test_undo_redo_and_a_hint(window):
    me = await window(PlayAlone(deal="1"))
    await me.dealt()
    me.press(" ", " ", "z", " ", "ctrl+z", "z", "Z", "ctrl+y", "ctrl+z")
    await me.settled()
    assert len(me.layout.piles["w"].cards) == 1
    me.press("n")
    await me.shows("Hint: ")
    me.press("?")
    assert "pause" in me.text
    assert "both players" not in me.text


async def test_a_hint_that_comes_too_late_is_dropped(window):
    me = await window(PlayAlone(deal="2"))
    await me.dealt()
    while (move := hint(rules_of(me.room), me.layout)) == DRAW:
        me.press(" ")
        await me.settled()
    me.press("n", *keys_for(me.felt.controls, me.plan, move))
    await me.settled()
    assert "Hint" not in me.text


async def test_a_won_game_finishes_itself_under_a_shower_of_cards(window):
    rules = rules_for("klondike")
    for deal in map(str, range(50)):
        table = Table(rules, deals_for(rules, "solo", deal_seed(deal)))
        moves = []
        while not finish(rules, table.view.layout(0)) and (move := choose(rules, table.view, 0)):
            moves.append(table.play(0, move)[0])
        if finish(rules, table.view.layout(0)):
            break
    me = await window(PlayAlone(deal=deal), animation=True)
    await me.dealt()
    me.press("b")
    assert "cannot finish itself yet" in me.text
    for move in moves:
        me.press(*keys_for(me.felt.controls, me.plan, move))
        await me.settled()
    assert "press b to finish" in me.text
    me.press("b")
    await me.until(lambda: me.room.state.result)
    frames = set()
    for _ in range(3):
        me.time += 0.5
        me.desk.changed()
        frames.add(me.text)
    assert len(frames) == 3
    await me.ended()
    assert "You won!" in me.text
    assert me.desk.wake_in() is None


async def test_a_game_is_resumed_and_restarted_on_the_same_deal(window):
    first = await window(PlayAlone("caprice"))
    await first.dealt()
    dealt = first.room.view
    first.press(" ")
    await first.settled()
    await first.desk.clear()
    assert "dsol resume" in first.desk.farewell
    me = await window(Resume())
    await me.shows("1 move")
    me.press("escape", "r", "y")
    await me.shows("0 moves")
    assert me.room.view == dealt


async def test_a_deal_is_sent_with_its_options(window):
    me = await window(PlayAlone(options={"draw": 3}, deal="ABCD-EFGH"))
    await me.dealt()
    me.press("escape", "c")
    assert me.copied[0].startswith("dsol play klondike --deal ABCD-EFGH --option draw=3")


async def test_a_daily_has_no_undo_and_ends_with_a_result_to_paste(window):
    me = await window(OpenDaily("double"))
    await me.shows("Press Enter to start the clock")
    me.time += 1
    me.press("enter")
    await me.dealt()
    me.press("z", "?")
    assert "There is no undo" in me.text
    assert "another player wants its spot" in me.text
    me.press("escape")
    me.press("escape", "e", "y")
    await me.ended()
    await me.shows("Rank 1 of 1")
    me.press("c")
    assert me.copied[0].startswith("Double Solitaire daily: double")
    me.press("enter", "enter")
    await me.shows("You are 1 of 1")
    assert "next deal comes in" in me.text


async def test_a_held_draw_key_pauses_at_the_end_of_a_pass(window):
    me = await window(PlayAlone(deal="1"))
    await me.dealt()
    for _ in range(40):
        me.time += 0.03
        me.press(" ")
    assert (me.layout.redeals, me.layout.piles["stock"].cards) == (0, ())
    me.time += 0.3
    me.press(" ")
    assert me.layout.redeals == 1


@pytest.mark.parametrize("game", ["klondike", "caprice"])
async def test_caps_lock_is_noticed(window, game):
    me = await window(PlayAlone(game, deal="1"))
    await me.dealt()
    me.press(*"AAAAA")
    assert "Caps Lock" in me.text


async def test_remapped_keys_work_and_label_the_piles(window):
    me = await window(PlayAlone(deal="1"), keyboard="azerty", keys={"draw": "."})
    await me.dealt()
    assert "q ↑a" in me.text
    me.press(" ", ".")
    assert me.layout.moves == 1


async def test_a_draw_between_picking_up_and_putting_down_moves_no_wrong_card(window):
    me = await window(PlayAlone(deal="1"))
    await me.dealt()
    while not any(m.source == "w" and m.target[0] == "t" for m in me.room.legal_moves()):
        me.press(" ")
        await me.settled()
    card, before = me.layout.piles["w"].cards[-1], me.layout
    for key in "asdfjkl":
        me.press("G", " ", key)
        await me.settled()
        assert f"{label(card)} is no longer there" in me.text
        assert all(me.layout.piles[f"t{n}"] == before.piles[f"t{n}"] for n in range(1, 8))
        me.press("z")
        await me.settled()


async def test_home_undoes_to_the_deal_and_end_redoes_it_all(window):
    me = await window(PlayAlone(deal="2"))
    await me.dealt()
    dealt = me.room.view
    await me.play(keys_for, 8)
    played = me.room.view
    client = await me.desk.visit.client()
    async with await client.join(me.room.watch_code) as watched:
        me.press("home")
        step = await anext(event async for event in watched.events() if isinstance(event, Delta))
    assert step.view.layouts[0].moves == 0, "It is one step."
    await me.settled()
    assert me.room.view == dealt
    me.press("escape", "a", "home", "Z", "end")
    await me.settled()
    assert me.room.view == played
    me.press("end")
    await me.shows("nothing to redo")


@pytest.mark.parametrize("keys", [["tab"], ["escape", "p"], ["f2", "f2"]])
async def test_a_pause_hides_the_cards_and_stops_the_servers_clock(window, serve, keys):
    server = await serve(clock=HandClock())
    me = await window(PlayAlone(deal="1"), at=server)
    await me.dealt()
    server.clock.advance(5000)
    room = me.room
    me.press(" ", " ", *keys)
    await me.shows("The clock is stopped at 0:0")
    assert "♠" not in me.text
    client = await me.desk.visit.client()
    async with await client.join(room.watch_code) as watched:
        await watched.until(lambda: not watched.state.seats[0].present)
    server.clock.advance(3_600_000)
    me.press(" ")
    await me.dealt()
    assert me.layout.moves == 2
    me.press("x", "y")
    await me.ended()
    assert me.room.state.result.ms == 5000


async def test_a_ranked_daily_cannot_be_paused_but_can_be_hidden(window):
    me = await window(OpenDaily("double"))
    await me.shows("Press Enter to start the clock")
    me.time += 1
    me.press("enter")
    await me.dealt()
    me.press("tab")
    assert "cannot be paused" in me.text
    me.press("f2")
    assert "Building" in me.text
    assert me.text.isascii()
    me.press(" ")
    assert me.room.connected
    assert me.layout.moves == 0
    assert "Building" not in me.text


@pytest.mark.parametrize(("game", "deal"), [("klondike", "2"), ("westcliff", "1")])
async def test_with_auto_play_a_burst_of_keys_acts_as_if_typed_slowly(window, game, deal):
    slow = await window(PlayAlone(game, deal=deal), auto_play=True)
    await slow.dealt()
    await slow.settled()
    typed = []
    while len(typed) < 30 and (move := choose(rules_of(slow.room), slow.room.view, 0, "easy")):
        keys = keys_for(slow.felt.controls, slow.plan, move)
        typed += keys
        slow.press(*keys)
        await slow.settled()
    assert slow.layout.home > 1
    quick = await window(PlayAlone(game, deal=deal), auto_play=True)
    await quick.dealt()
    quick.press(*typed)
    await quick.settled()
    assert quick.layout == slow.layout


async def test_a_result_alone_gives_the_games_statistics_with_this_one_counted(window):
    me = await window(PlayAlone("caprice", deal="1"))
    await me.dealt()
    me.press(" ", "x", "y")
    await me.shows("Caprice: won 0 of 1")
    assert "  8│▀▀▀" in me.text, "The chart starts from the cards that were dealt home."


async def test_a_pause_at_the_deal_does_not_let_auto_play_wipe_out_the_redo(window):
    me = await window(PlayAlone(deal="7"), auto_play=True)
    await me.dealt()
    await me.settled()
    me.press(" ", " ")
    await me.settled()
    played = me.layout
    me.press("home", "tab")
    await me.shows("Paused")
    me.press("enter")
    await me.dealt()
    await me.settled()
    assert me.layout.home == 0 < played.home
    me.press("end")
    await me.settled()
    assert me.layout == played


async def test_a_deal_from_a_file_shows_its_note_and_offers_no_code(window):
    cards = GameState.deal("klondike", 7).record().deals[0]
    me = await window(PlayAlone(cards=cards, note="Taken as Klondike."))
    await me.dealt()
    assert "Taken as Klondike." in me.text
    assert me.layout.piles["t1"].cards == cards["t1"]
    me.press("escape")
    assert ("New deal" in me.text, "this deal" in me.text) == (True, False)
