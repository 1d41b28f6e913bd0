"""Reviews, practice, puzzles, winnable deals and help, as a player meets them."""

import asyncio

from msgspec.structs import replace

from solitaire_client.library.room import send_moves
from solitaire_client.screens.review import report
from solitaire_client.screens.start import OpenDaily, OpenPuzzles, OpenReplay, OpenReview, PlayAlone
from solitaire_client.screens.table.bars import felt_of
from solitaire_engine import GameState, parse_move
from solitaire_engine.records.record import RecordedMove
from tests.support.reviewed import LOST, raced_again
from tests.support.screens import keys_for


async def lose(window, name):
    record = LOST[name]
    me = await window(PlayAlone(record.game, record.options, record.deal_code))
    await me.dealt()
    await asyncio.gather(*send_moves(me.room, list(map(parse_move, record.moves))))
    return me


async def test_a_mistake_is_reviewed_watched_played_on_and_solved(window):
    me, record = await lose(window, "mistake"), LOST["mistake"]
    await me.room.resign()
    await me.ended()
    assert "e review  Tab table  Esc leave" in me.text
    me.press("e", "e")
    await me.shows(": a mistake.")
    found, depth = me.desk.top.found, len(me.desk.pages)
    assert depth == 3
    for words in ("▼", f" move {found.lost_at} ", "= winnable =", "what could be seen."):
        assert words in me.text
    me.press("enter")
    assert "Better: " in me.text
    assert me.desk.top.felt.hint == parse_move(found.better)
    me.press("right")
    assert "Better: " not in me.text
    me.press("?")
    assert ("w shows the win" in me.text, "e reviews" in me.text) == (True, False)
    me.press("escape")
    me.press("w", "end")
    assert "52/52" in me.text.replace(" of ", "/")
    me.press("escape", "escape", "p", "p")
    await me.shows(f"Practice from after move {found.at}.")
    before = GameState.from_record(record, moves=found.at).position().view
    assert me.layout.piles == before.layout(0).piles
    me.press("x")
    assert "is not in your" in me.text
    me.press("n", "escape", "w")
    await me.shows("That counts as help.")

    me.desk.go(OpenPuzzles())
    await me.shows("Find the move that keeps the win.")
    tries = (found.played, *found.win[:2])
    for move, verdict in zip(tries, ("no win is left", "Go on.", "Right:"), strict=True):
        felt = me.desk.top.felt
        plan = felt.plan(felt_of(me.desk.frame().box))
        me.press(*keys_for(felt.controls, plan, parse_move(move)))
        await me.shows(verdict)
    assert "solved 1 of 1" in me.text


async def test_a_file_is_reviewed_and_played_on_from_any_point(window):
    me = await window(OpenReplay(LOST["never"]))
    await me.shows("e review")
    me.press("e")
    await me.shows("This deal could not be won.")
    assert "watch the win" not in me.text
    me.press("escape", "home", "right", "right", "p")
    await me.shows("Practice from after move 2.")
    assert me.layout.moves == 2
    me.press("x")
    assert "is not in your" in me.text


async def test_a_match_is_reviewed_with_each_seat_s_figures(match):
    me, theirs = await match()
    await me.room.move("draw")
    await theirs.resign()
    await me.ended()
    me.press("e")
    await me.shows("Cards home: 0 to 0.")
    assert "a bot gets" in me.text
    me.press("d")
    assert "west: 0 cards home in 0 moves." in me.text


async def test_practice_of_a_match_says_so_and_offers_no_rematch(match):
    me, theirs = await match()
    await me.room.move("draw")
    await theirs.resign()
    await me.ended()
    me.press("e")
    await me.shows("Review of Double Solitaire")
    me.press("enter", "end", "p")
    await me.shows("Practice from after move 1.")
    await me.dealt()
    assert "Practice from after move 1." in me.text
    assert "random deal" not in me.text
    await me.room.resign()
    await me.ended()
    assert "That was practice." in me.text
    assert "rematch" not in me.text


async def test_a_race_of_eight_keeps_its_whole_verdict_in_the_smallest_window(window):
    alone = LOST["mistake"]
    moves = [RecordedMove(move, 1) for move in alone.moves]
    race = replace(alone, mode="race", deals=alone.deals * 8, moves=moves)
    me = await window(OpenReview(race, 1), size=(80, 22))
    await me.shows("Seat 2: Lost at move 47")
    for words in ("be seen.", "Seat 8", "47 Seat 2"):
        assert words in me.text


async def test_a_review_opens_by_itself_once_its_cards_are_out_of_play(window, server, monkeypatch):
    monkeypatch.setattr(report, "ASK_AGAIN", 0.05)
    server.registry.solver.seconds = 0.01
    me = await window()
    race, id = await raced_again(await me.desk.visit.client())
    me.desk.go(OpenReview(id))
    await me.shows("Waiting: those cards are still in play.")
    await race.resign()
    await me.shows("Review of Klondike")


async def test_asking_says_that_it_is_help_and_goes_back(window):
    me = await lose(window, "bad_luck")
    me.press("escape", "w")
    await me.shows("This game can no longer be won.")
    assert "That counts as help: a win counts" in me.text
    me.press("b")
    await me.until(lambda: me.layout.moves < len(LOST["bad_luck"].moves))
    me.press("escape", "w")
    await me.shows("This game can still be won.")


async def test_the_solver_is_not_offered_in_an_open_daily(window):
    me = await window()
    client = await me.desk.visit.client()
    ranked = await client.daily()
    await ranked.resign()
    me.desk.go(OpenDaily())
    await me.shows("Enter practise")
    me.time += 1
    me.press("enter")
    await me.dealt()
    me.press("escape")
    assert "Undo to the deal" in me.text
    assert "still be won" not in me.text
    me.press("e", "y")
    await me.ended()
    assert "review" not in me.text


async def test_a_new_deal_keeps_the_grade(window):
    me = await window(PlayAlone("tripeaks", winnable="easy"))
    await me.shows("An easy deal")
    first = me.room
    me.press("escape", "n", "y")
    await me.until(lambda: me.room is not first)
    assert "An easy deal" in me.text


async def test_escape_stops_a_slow_search(window, server):
    me = await window(PlayAlone("forty-thieves", winnable="easy"))
    await me.shows("Looking for a winnable deal that is easy.")
    [search] = me.desk.top.tasks
    me.press("escape")
    await asyncio.wait([search])
    assert (len(me.desk.pages), me.quit) == (1, False)
