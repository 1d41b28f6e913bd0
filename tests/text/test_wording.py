import pytest

from solitaire_client.result_words import ending_words, result_words
from solitaire_client.wording import clock, safe, share_text
from solitaire_engine.records.record import Record, RecordedResult
from solitaire_engine.rules.description import describe
from solitaire_engine.rules.judge import rules_for
from solitaire_protocol.reports import Board, Entry, Standing
from solitaire_protocol.room import Result, RoomState, SeatState


@pytest.mark.parametrize(
    ("ms", "shown"), [(-5, "0:00"), (59_999, "0:59"), (247_000, "4:07"), (3_847_000, "1:04:07")]
)
def test_clock(ms, shown):
    assert clock(ms) == shown


def test_safe_text_keeps_every_script_and_loses_every_control():
    assert safe("北风 Zoë می\u200cروم") == "北风 Zoë می\u200cروم"
    assert safe("a\x1b[2J\x9b\u202e\ud800\r\nb") == "a?[2J???  b"


@pytest.mark.parametrize(
    ("cause", "winner", "home", "seat", "words"),
    [
        ("out", 0, (52, 40), 0, "You win, 52 to 40. You went out."),
        ("done", 1, (20, 31), 0, "south wins, 31 to 20. Both players were done."),
        ("dead", None, (9, 9), 1, "A draw, 9 each. No move was left."),
        ("away", 1, (9, 2), 0, "south wins, 2 to 9. You were away too long."),
        ("resigned", 0, (1, 2), None, "north wins, 1 to 2. south resigned."),
        ("out", 0, (52,), 0, "You won! 110 moves in 4:07."),
        ("time", None, (1,), 0, "1 card home. Time ran out."),
    ],
)
def test_a_result_is_told_from_each_side(cause, winner, home, seat, words):
    result = Result(cause, winner, home, (110,) * len(home), 247_000, ())
    state = RoomState("live", "over", (SeatState("north"), SeatState("south")), result=result)
    assert result_words(state, seat, describe(rules_for("klondike")), None) == words


def test_the_result_to_paste():
    standing = Standing(Entry(3, "north", 52, 247_000, 110), 98.0, 7, 9, 4)
    board = Board("klondike", "2026-01-05", 120, (), False, 52, False, 0, standing)
    assert share_text(board, "cards.example").splitlines() == [
        "Double Solitaire daily: klondike, 2026-01-05",
        "52/52 home in 4:07, 110 moves",
        "Rank 3 of 120, 4 days running",
        "Server: cards.example",
    ]


@pytest.mark.parametrize(
    ("home", "stated", "words"),
    [
        ((31, 24), ("time", 0, (31, 24)), "north wins, 31 to 24. Time ran out."),
        ((9, 9), ("done", None, (9, 9)), "A draw, 9 each. Both players were done."),
        ((40, 52), None, "south wins, 52 to 40. south went out."),
        ((3, 4), None, "gives no result"),
        ((3, 4), ("time", 0, (50, 4)), "gives no result"),
        ((3, 4), ("out", 0, (3, 4)), "gives no result"),
        ((3, 4), ("time", 0, (3, 4)), "gives no result"),
        ((3, 4), ("resigned", 7, (3, 4)), "gives no result"),
    ],
)
def test_a_records_ending_is_told_only_if_its_moves_bear_it_out(home, stated, words):
    result = stated and RecordedResult(*stated, 0)
    record = Record(
        format=1, game="klondike", deals=[{}, {}], names=("north", "south"), result=result
    )
    assert words in ending_words(record, home, 52)


@pytest.mark.parametrize(
    ("cause", "winner", "placings", "words"),
    [
        ("done", 1, (3, 1, 2), "south wins, with 20 home. Everyone was done."),
        ("resigned", 2, (3, 2, 1), "west wins, with 10 home. Nobody else played on."),
        ("done", 1, (1, 2, 3), "The record ends with 30 to 20 to 10 home, and gives no result."),
    ],
)
def test_among_three_the_most_cards_may_have_conceded(cause, winner, placings, words):
    result = RecordedResult(cause, winner, (30, 20, 10), 0, placings)
    names = ("north", "south", "west")
    record = Record(format=1, game="klondike", deals=[{}] * 3, names=names, result=result)
    assert ending_words(record, (30, 20, 10), 52) == words
