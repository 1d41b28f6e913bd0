import pytest
from msgspec.structs import astuple

from solitaire_engine.errors import IllegalMoveError, OutOfTurnError
from solitaire_engine.moves import DRAW, parse_move
from solitaire_engine.play.history import History, TimedMove
from solitaire_engine.play.match import (
    LOOK_AFTER,
    MINUTE,
    SECOND,
    Ending,
    Match,
    earliest,
    usual_terms,
)
from solitaire_engine.play.table import is_shared
from solitaire_engine.rules.judge import rules_for
from tests.engine.drawn import DOUBLE, dealt, drawn, view_of

ALIVE = "t1 6S 5H; t2 6C; t3 AH; t4 2H; t5 3H; stock 9C 9S"
STUCK = "rest ?? QD; stock 9C 9S"
LAST_CARD = "t1 KS; f4 ..QS"


def start(mode, *positions, homes=(0, 0), **options):
    rules = rules_for("klondike", options, shared=is_shared(mode))
    match = Match(rules, mode, dealt(rules, mode).deals, usual_terms(rules, mode), 0)
    if positions:
        layouts = (drawn(rules, text, home=n) for text, n in zip(positions, homes, strict=False))
        match.table.view = view_of(rules, *layouts)
        match.turn = 0 if mode == "turns" else None
    return match


def play(match, seat, moves, now=0, **how):
    for move in moves.split(", "):
        match.play(seat, parse_move(move), now, **how)


def ending_of(cause, winner):
    return Ending(cause, winner, {None: (1, 1), 0: (1, 2), 1: (2, 1)}[winner])


def first_ending(match):
    """Wakes when the match asks to be woken, as its owner would."""
    while (now := earliest(match.look_at, match.due())) is not None:
        if ending := match.ending(now):
            return now, ending
    return None


@pytest.mark.parametrize("mode", ["live", "race"])
def test_the_first_out_wins_at_once(mode):
    match = start(mode, LAST_CARD, LAST_CARD, homes=(51, 51))
    play(match, 1, "KS t1 f")
    assert match.decided() == match.ending(0) == ending_of("out", 1)
    with pytest.raises(IllegalMoveError, match="already won"):
        play(match, 0, "KS t1 f")


@pytest.mark.parametrize(("homes", "winner"), [((3, 2), 0), ((2, 3), 1), ((2, 2), None)])
@pytest.mark.parametrize("mode", ["live", "turns", "race"])
def test_a_dead_table_goes_to_more_cards_home(mode, homes, winner):
    match = start(mode, STUCK, STUCK, homes=homes)
    assert first_ending(match) == (LOOK_AFTER, ending_of("dead", winner))


def test_one_stuck_seat_is_not_a_dead_table():
    assert not start("live", STUCK, ALIVE).is_dead(LOOK_AFTER)


def test_a_table_is_found_dead_once_its_last_stock_card_is_seen():
    match = start("live", STUCK, STUCK.replace("9S", "??"))
    match.table.deals[1]["stock"] = ("9S",)
    assert match.ending(5 * SECOND) is None
    play(match, 1, "draw, draw", 6 * SECOND)
    assert first_ending(match) == (6 * SECOND + LOOK_AFTER, ending_of("dead", None))


def test_both_done_ends_it_and_progress_withdraws_done():
    match = start("live", ALIVE, ALIVE)
    match.done[1] = True
    play(match, 0, "draw, 5H t1 t2")
    assert (match.done, match.progress, match.decided()) == ([False, True], 0, None)
    play(match, 0, "AH t3 f")
    assert (match.done, match.progress) == ([False, False], 1)
    match.done[:] = [True, True]
    assert match.decided() == ending_of("done", 0)


def test_drawing_and_shuttling_end_a_live_match_on_time():
    match = start("live", ALIVE, ALIVE)
    play(match, 1, "AH t3 f", 10 * SECOND)
    for now in range(10 * SECOND, 70 * SECOND, SECOND):
        for seat in match.seats:
            play(match, seat, "5H t1 t2, draw, 5H t2 t1", now)
        assert match.ending(now) is None
    assert first_ending(match) == (70 * SECOND, ending_of("stalled", 1))


@pytest.mark.parametrize(
    ("position", "move"),
    [("t1 AH", "AH t1 f"), ("t1 9C | 5H; t2 6S", "5H t1 t2"), ("w 5H; t2 6S", "5H w t2")],
)
def test_each_kind_of_progress_restarts_the_clock(position, move):
    match = start("live", position, ALIVE)
    play(match, 0, move, 50 * SECOND)
    assert match.stall_at == 110 * SECOND


def test_a_card_taken_back_and_sent_home_again_is_no_progress():
    match = start("race", "t1 2S AH", ALIVE)
    play(match, 0, "AH t1 f", SECOND)
    play(match, 0, "AH f3 t1, AH t1 f", MINUTE)
    assert (match.progress, match.stall_at) == (1, SECOND + 2 * MINUTE)


def test_a_live_match_lasts_fifteen_minutes_at_most():
    match = start("live", ALIVE, ALIVE)
    play(match, 0, "AH t3 f", 15 * MINUTE - 10 * SECOND)
    assert first_ending(match) == (15 * MINUTE, ending_of("time", 0))


def test_resigning_gives_the_match_to_the_other():
    assert start("live", ALIVE, ALIVE, homes=(9, 0)).resignation(0) == ending_of("resigned", 1)
    assert start("solo").resignation(0) == Ending("resigned", None, (1,))


def test_time_away_adds_up_and_stops_the_no_progress_clock():
    match = start("live", ALIVE, ALIVE, homes=(9, 0))
    match.leave(0, 10 * SECOND)
    assert match.stall_at is None
    match.come_back(0, 50 * SECOND)
    assert match.stall_at == 100 * SECOND
    match.leave(0, 90 * SECOND)
    assert first_ending(match) == (110 * SECOND, ending_of("away", 1))


def test_progress_while_the_other_is_away_starts_a_full_clock_on_their_return():
    match = start("live", ALIVE, ALIVE)
    match.leave(0, 10 * SECOND)
    play(match, 1, "AH t3 f", 20 * SECOND)
    match.come_back(0, 30 * SECOND)
    assert match.stall_at == 90 * SECOND


def test_a_grace_counts_against_nobody():
    match = start("live", ALIVE, ALIVE)
    match.leave(0, 0, grace=30 * SECOND)
    assert match.forfeit_at(0) == 90 * SECOND
    match.come_back(0, 20 * SECOND)
    match.leave(0, 20 * SECOND)
    assert match.forfeit_at(0) == 80 * SECOND


def test_when_both_are_away_more_cards_home_wins():
    match = start("live", ALIVE, ALIVE, homes=(9, 0))
    match.leave(0, 0)
    match.leave(1, 5 * SECOND)
    assert first_ending(match) == (MINUTE, ending_of("away", 0))


@pytest.mark.parametrize(
    ("north", "south", "first"),
    [("2 9", "A K", 1), ("A K", "2 2", 0), ("5 9", "5 8", 1), ("5 9", "5 9", 0)],
)
def test_the_lower_card_takes_the_first_turn(north, south, first):
    deals = [dict(dealt(DOUBLE).deals[0]) for _ in range(2)]
    for cards, ranks in zip(deals, (north, south), strict=True):
        one, two = ranks.split()
        cards["t1"], cards["t2"] = (f"{one}C",), ("3D", f"{two}H")
    assert Match(DOUBLE, "turns", deals, usual_terms(DOUBLE, "turns"), 0).turn == first


def test_turning_a_card_ends_the_turn_and_a_recycle_does_not():
    match = start("turns", "t1 AH; w 9C", ALIVE)
    with pytest.raises(OutOfTurnError):
        play(match, 1, "draw")
    play(match, 0, "AH t1 f, draw", 20 * SECOND)
    assert (match.turn, match.turn_ends_at) == (0, 30 * SECOND)
    play(match, 0, "draw", 25 * SECOND)
    assert (match.turn, match.turn_ends_at) == (1, 55 * SECOND)


def test_a_player_passes_only_when_they_cannot_draw():
    match = start("turns", "t1 AH", ALIVE)
    with pytest.raises(OutOfTurnError):
        match.pass_turn(1, 0)
    match.pass_turn(0, 0)
    with pytest.raises(IllegalMoveError, match="End your turn by drawing"):
        match.pass_turn(1, 0)
    with pytest.raises(IllegalMoveError, match="no turns"):
        start("live").pass_turn(0, 0)


def test_the_turns_clock_waits_for_a_player_who_is_away():
    match = start("turns", ALIVE, ALIVE)
    match.leave(0, 10 * SECOND)
    assert match.turn_ends_at is None
    match.come_back(0, 50 * SECOND)
    assert match.turn_ends_at == 70 * SECOND


def turns_until_stalled(match):
    turns = 0
    while not match.decided():
        seat = match.turn
        while match.turn == seat:
            match.play(seat, DRAW, 0)
        turns += 1
    assert match.decided().cause == "stalled"
    return turns


@pytest.mark.parametrize(("draw", "turns"), [(1, 50), (3, 18)])
def test_turns_end_after_a_pass_of_each_stock_and_one_more(draw, turns):
    assert turns_until_stalled(start("turns", draw=draw)) == turns


def test_the_turn_with_the_progress_is_not_an_idle_one():
    match = start("turns", ALIVE, ALIVE)
    play(match, 0, "AH t3 f")
    assert turns_until_stalled(match) == 1 + 2 * 3


def test_alone_nothing_ends_the_game_and_the_clock_stops_while_away():
    match = start("solo", STUCK)
    match.leave(0, 5 * SECOND)
    assert first_ending(match) is None
    assert match.is_dead(MINUTE)
    assert match.elapsed(99 * MINUTE) == 5 * SECOND
    match.come_back(0, 99 * MINUTE)
    assert match.elapsed(100 * MINUTE) == 65 * SECOND


def test_undo_takes_automatic_moves_along_and_a_new_move_ends_redo():
    match = start("solo", ALIVE)
    before = match.table.view
    play(match, 0, "AH t3 f")
    play(match, 0, "2H t4 f, 3H t5 f", auto=True)
    match.undo(0)
    assert (match.table.view, list(match.made)) == (before, [])
    match.redo(0)
    assert [made.auto for made in match.made] == [False, True, True]
    match.undo(0)
    play(match, 0, "draw")
    with pytest.raises(IllegalMoveError, match="nothing to redo"):
        match.redo(0)


def test_undoing_the_last_card_undoes_the_win():
    match = start("solo", LAST_CARD, homes=[51])
    play(match, 0, "KS t1 f")
    match.undo(0)
    assert match.decided() is None
    match.redo(0)
    assert match.decided() == Ending("out", 0, (1,))


def test_undo_revives_a_dead_game():
    match = start("solo", "t1 9C | AH; rest ?? QD", take_back=False)
    play(match, 0, "AH t1 f")
    assert match.is_dead(LOOK_AFTER)
    match.undo(LOOK_AFTER)
    assert not match.is_dead(LOOK_AFTER)
    assert not match.is_dead(MINUTE)


@pytest.mark.parametrize("mode", ["live", "turns", "race"])
def test_there_is_no_undo_against_an_opponent(mode):
    match = start(mode, ALIVE, ALIVE)
    play(match, 0, "AH t3 f")
    with pytest.raises(IllegalMoveError, match="nothing to undo"):
        match.undo(0)


def test_cards_home_are_charted_for_each_seat():
    match = start("race", "t1 2S AH; stock 9C", ALIVE)
    play(match, 0, "draw, AH t1 f", 5)
    play(match, 1, "AH t3 f", 6)
    play(match, 0, "AH f3 t1", 7)
    assert [list(match.cards_home(seat)) for seat in (0, 1)] == [
        [(0, 0, 0), (5, 2, 1), (7, 3, 0)],
        [(0, 0, 0), (6, 1, 1)],
    ]


def test_no_look_for_a_dead_table_is_due_while_a_stock_has_not_been_seen_through():
    match = start("live", ALIVE, STUCK.replace("9S", "??"))
    play(match, 0, "AH t3 f")
    assert match.look_at is None


def test_a_history_gives_back_what_it_was_given():
    given = [
        TimedMove(parse_move("AC w f1"), 5, 2**40, 104, auto=True),
        TimedMove(DRAW, 0, 0, 0),
        TimedMove(parse_move("9D t4 t7"), 5, 70_000, 3),
    ]
    history = History()
    for each in given:
        history.add(*astuple(each))
    assert (list(history), list(reversed(history))) == (given, given[::-1])
    assert (history[-2:], history[-9:], history[0]) == (given[1:], given, given[0])
    assert history.moves_of(5) == [given[0].move, given[2].move]
    assert (history.pop(), list(history)) == (given[2], given[:2])
