import pytest

from solitaire_engine.moves import parse_move
from solitaire_engine.rules.judge import rules_for
from tests.engine.drawn import DOUBLE, KLONDIKE, dealt, table_at


def scores(table, *moves):
    return [table.play(0, parse_move(move))[1].score for move in moves]


@pytest.mark.parametrize("game", ["klondike", "thoughtful"])
@pytest.mark.parametrize(
    ("move", "points"),
    [
        ("3C t1 f", 10),
        ("AH w f", 10),
        ("AH w t2", 5),
        ("3C t1 t3", 0),
        ("AD t4 t2", 5),
        ("AD t4 f", 15),
        ("2C f1 t5", -15),
        ("draw", 0),
    ],
)
def test_standard_points(game, move, points):
    position = "t1 3C; t2 2S; t3 4H; t4 9S | AD; t5 3H; f1 ..2C; w AH; stock 8D"
    table = table_at(rules_for(game), position)
    table.points = (50,)
    assert scores(table, move) == [50 + points]


@pytest.mark.parametrize(
    ("draw", "after"), [(1, [130, 30, 0, 0, 0]), (3, [230, 230, 230, 210, 190])]
)
def test_recycles_cost_points_but_never_go_below_nothing(draw, after):
    table = table_at(rules_for("klondike", {"draw": draw}), "stock 8D")
    table.points = (230,)
    assert scores(table, *["draw"] * 10)[1::2] == after
    assert table.points == (after[-1],)


def test_a_recycle_does_not_pay_off_a_debt():
    table = table_at(KLONDIKE, "t1 3H; f1 ..2C; w 8D")
    assert scores(table, "2C f1 t1", "draw", "2C t1 f") == [0, 0, 0]
    assert table.points == (-5,)


@pytest.mark.parametrize("scoring", ["standard", "vegas"])
@pytest.mark.parametrize("cycle", [("AC t1 f", "AC f1 t1"), ("AC t1 t2", "AC t2 t1")])
def test_a_hundred_cycles_gain_nothing(scoring, cycle):
    table = table_at(rules_for("klondike", {"scoring": scoring}), "t1 2H AC; t2 2D")
    shown = scores(table, *cycle * 100)
    assert max(shown[2:]) <= max(shown[:2])
    assert shown[-1] == (-52 if scoring == "vegas" else 0)


def test_vegas_pays_five_for_each_card_now_home():
    rules = rules_for("klondike", {"scoring": "vegas"})
    assert dealt(rules).view.layouts[0].score == -52
    table = table_at(rules, "t1 9S | AC; t2 2H")
    assert scores(table, "AC t1 f", "AC f1 t2") == [-47, -52]


@pytest.mark.parametrize(
    ("options", "passes"),
    [({}, 1), ({"draw": 3}, 3), ({"passes": None}, None), ({"draw": 3, "passes": 1}, 1)],
)
def test_vegas_limits_the_passes_unless_they_are_given(options, passes):
    assert rules_for("klondike", {"scoring": "vegas"} | options).options["passes"] == passes


@pytest.mark.parametrize(
    "rules", [rules_for("klondike", {"scoring": "none"}), rules_for("westcliff"), DOUBLE]
)
def test_other_games_keep_no_score(rules):
    assert scores(table_at(rules, "t1 9S | AC"), "AC t1 f") == [0]
