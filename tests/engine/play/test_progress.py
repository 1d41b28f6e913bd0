import random
from collections import Counter

import pytest

from solitaire_engine.bots import choose
from solitaire_engine.cards import DECK, UNSEEN
from solitaire_engine.moves import DRAW
from solitaire_engine.play.dead import look_for_dead
from solitaire_engine.play.lookahead import Lookahead, is_modelled
from solitaire_engine.play.progress import WayOn, frees_a_card, has_plain_way_on, way_on
from solitaire_engine.play.reach import out_of_reach
from solitaire_engine.play.waste import waste_cards
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.view import Layout, Pile
from tests.engine.drawn import KLONDIKE, SETUPS, dealt, drawn

DRAW_THREE = rules_for("klondike", {"draw": 3})


def way(rules, position, **counts):
    found = way_on(rules, drawn(rules, position, **counts))
    return "dead" if found.dead else ", ".join(map(str, found.moves))


def test_a_split_run_is_a_way_on():
    position = "t1 ?? 6S 5H; t2 ?? 6C; rest ?? QD; f4 ..5S"
    assert way(rules_for("klondike", {"take_back": False}), position) == "5H t1 t2, 6S t1 f4"


def test_the_next_pass_is_a_way_on_while_there_is_one():
    position = "rest ?? QD; w 9C 9S AH 9D; stock 9H"
    assert way(DRAW_THREE, position) == "draw, draw, draw, AH w f3"
    limited = rules_for("klondike", {"draw": 3, "passes": 3})
    assert way(limited, position, redeals=1) == "draw, draw, draw, AH w f3"
    assert way(limited, position, redeals=2) == "dead"


def test_a_card_that_never_comes_to_the_top_is_no_way_on():
    assert way(DRAW_THREE, "rest ?? QD; stock 9C AH 9S 9D") == "dead"


def test_an_unseen_stock_card_is_a_way_on():
    assert way(DRAW_THREE, "rest ?? QD; w 9C 9S 9D; stock ??") == "draw"


def test_taking_cards_back_is_a_way_on_where_it_is_allowed():
    position = "t1 ?? 6D; t2 ?? 3C; rest ?? QD; f4 ..5S; f3 ..4H"
    assert way(KLONDIKE, position) == "5S f4 t1, 4H f3 t1, 3C t2 t1"
    assert way(rules_for("klondike", {"take_back": False}), position) == "dead"


def test_shuttles_and_take_backs_do_not_hide_a_dead_table():
    position = (
        "t1 KS QH JS TH 9S 8H 7S 6H; t2 KC QD JC TD 9C 8D 7C; t3 ?? ?? 9H; t4 ?? ?? 9D;"
        "t5 ?? ?? 2D; t6 ?? 5D; f3 ..4H; f4 ..2S"
    )
    assert way(KLONDIKE, position) == "dead"


def test_a_search_that_runs_out_is_undecided_and_not_dead():
    layout = drawn(KLONDIKE, "t1 ?? 6D; t2 ?? 3C; rest ?? QD; f4 ..5S; f3 ..4H")
    assert way_on(KLONDIKE, layout, budget=1) == WayOn((), dead=False)


@pytest.mark.parametrize("draw", [1, 3])
@pytest.mark.parametrize("passes", [None, 1, 3])
def test_the_waste_cards_are_those_that_drawing_shows(draw, passes):
    rules = rules_for("klondike", {"draw": draw, "passes": passes})
    for size in range(8):
        for turned in range(size + 1):
            waste, stock = " ".join(DECK[:turned]), " ".join(DECK[turned:size])
            here = layout = drawn(rules, f"w {waste}; stock {stock}")
            shown = {}
            for draws in range(30):
                for card in here.piles["w"].cards[-1:]:
                    shown.setdefault(card, draws)
                if not rules.can_draw(here):
                    break
                here = rules.after(here, DRAW)
            assert waste_cards(rules, layout) == shown


def gets_somewhere(rules, start, here, move):
    event = rules.play(here, move)
    unseen = any(UNSEEN in getattr(step, "cards", ()) for step in event.steps)
    return unseen or event.home > start.home or frees_a_card(rules, move, event)


def exhaust(rules, start, limit=150):
    """Tries every legal move in every order: dead, alive, or too large to say."""

    def key(layout):
        limited = rules.has_waste and rules.game.stock.passes
        return (*layout.piles.values(), layout.redeals if limited else 0)

    line, seen = [start], {key(start)}
    for here in line:
        for move in rules.legal(here):
            if gets_somewhere(rules, start, here, move):
                return "alive"
            if key(there := rules.after(here, move)) not in seen:
                seen.add(key(there))
                line.append(there)
        if len(line) > limit:
            return "large"
    return "dead"


def check(rules, layout):
    found, truth = way_on(rules, layout), exhaust(rules, layout)
    assert not (found.dead and truth == "alive")
    assert found.moves or not has_plain_way_on(rules, layout)
    *_, dead = look_for_dead(rules, [layout])
    assert truth == "large" or dead == (truth == "dead")
    waste = list(waste_cards(rules, layout))
    if (
        is_modelled(rules)
        and found.moves != (DRAW,)
        and out_of_reach(Lookahead(rules, layout), waste, back=True)
    ):
        assert found.dead
    if found.moves and found.moves != (DRAW,):
        here = layout
        for move in found.moves[:-1]:
            here = rules.after(here, rules.judge(here, move))
        assert gets_somewhere(rules, layout, here, rules.judge(here, found.moves[-1]))
    return "dead" if found.dead else "alive" if found.moves else "undecided", truth


def test_where_bots_give_up_an_exhaustive_search_agrees():
    verdicts = Counter()
    for rules, mode in SETUPS.values():
        table = dealt(rules, mode, 7)
        while move := choose(rules, table.view, 0, "easy"):
            table.play(0, move)
        if table.winner is None:
            verdicts[check(rules, table.view.layout(0))] += 1
    assert verdicts["dead", "dead"] >= 10
    assert verdicts["alive", "alive"] >= 3


def test_a_plain_way_on_is_one_that_the_search_finds():
    answers = Counter()
    for rules, mode in SETUPS.values():
        table = dealt(rules, mode, 3)
        while is_modelled(rules) and (move := choose(rules, table.view, 0, "easy")):
            table.play(0, move)
            plain = has_plain_way_on(rules, layout := table.view.layout(0))
            assert not plain or way_on(rules, layout, budget=1).moves
            answers[plain] += 1
    assert min(answers[True], answers[False]) > 100


def crowded(rules, chance):
    """A position with nothing to draw, whose few ranks make long ways on likely."""
    fits = rules.fits({"f1": Pile(("AC",))})
    cards = [card for card in DECK if card[0] in "3456789"]
    piles = {name: Pile(()) for name in (*rules.sources, *["stock"] * rules.has_stock)}
    for name, wanted in fits.home.items():
        height = chance.choice([1, 1, 2, 3, 4])
        piles[name] = Pile(tuple(min(each) for each in wanted[:height]))
    for number, name in enumerate(rules.tableau):
        run = [chance.choice(cards)] if number < 4 else ["JC"]
        while number < 4 and chance.random() < 0.6 and fits.on[run[-1]]:
            run.append(chance.choice(sorted(fits.on[run[-1]])))
        down = int(rules.game.tableau.face_down)
        piles[name] = Pile((UNSEEN if down else "JD", *run), down)
    if rules.has_waste:
        piles["w"] = Pile((chance.choice(cards),))
    return Layout(piles, home=40, redeals=3)


@pytest.mark.parametrize(
    "game", ["klondike", "easthaven", "whitehead", "agnes", "caprice", "crescent", "fifteen"]
)
def test_in_crowded_positions_an_exhaustive_search_agrees(game):
    rules, chance = rules_for(game), random.Random(8)
    verdicts = Counter(check(rules, crowded(rules, chance)) for _ in range(60))
    assert verdicts["dead", "dead"]
    assert verdicts["alive", "alive"]
    assert not verdicts["alive", "dead"]
