"""The fast models of play agree with the judge, and the searches over them with brute force."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from solitaire_engine.bots import choose
from solitaire_engine.cards import DECK, RANK, rank_after
from solitaire_engine.moves import DRAW
from solitaire_engine.play import dead
from solitaire_engine.play.clearing import is_clearing
from solitaire_engine.play.dead import look_for_dead
from solitaire_engine.play.lookahead import is_modelled
from solitaire_engine.play.packed import HEIGHTS, Packed, can_pack
from solitaire_engine.play.progress import WayOn, frees_a_card, way_on
from solitaire_engine.play.table import Table
from solitaire_engine.rules.games import GAMES
from solitaire_engine.rules.judge import Rules, rules_for
from solitaire_engine.solver import solve_from
from solitaire_engine.solver.fast import Building, ClearingSearch, OneBuilder
from solitaire_engine.solver.search import search
from solitaire_engine.solver.sweep import Sweep
from solitaire_engine.view import EMPTY, Layout, Pile
from tests.engine.drawn import dealt, drawn, wander


def start(game):
    return dealt(rules_for(game)).view.layout(0)


PACKED = [game for game in GAMES if can_pack(rules_for(game), start(game))]
CLEARING = [game for game in GAMES if is_clearing(rules_for(game))]


def test_every_game_has_a_model():
    assert [g for g in GAMES if not (g in PACKED + CLEARING or is_modelled(rules_for(g)))] == []


@pytest.mark.parametrize("game", PACKED)
@pytest.mark.parametrize("reveal", [False, True])
def test_packed_steps_lead_where_the_legal_moves_do(game, reveal):
    rules = rules_for(game)
    table = Table(rules, dealt(rules).deals, reveal=reveal)
    for number in range(40):
        layout = table.view.layout(0)
        packed = Packed(rules, layout)

        def key(position, packed=packed):
            return packed.key([*position[:HEIGHTS], packed.alike(position[HEIGHTS])])

        reached = set()
        for there, step in packed.steps(packed.start):
            here, frees = layout, False
            for move in packed.moves([step]):
                frees |= frees_a_card(rules, move, rules.play(here, move)) or move == DRAW
                here = rules.after(here, rules.judge(here, move) if here is layout else move)
            assert Packed(rules, here).start == there
            assert packed.frees(packed.start, step) == frees
            reached.add(key(there))
        legal = [move for move in rules.legal(layout) if move != DRAW or not packed.endless]
        expected = {key(Packed(rules, rules.after(layout, move)).start) for move in legal}
        assert expected - {key(packed.start)} <= reached
        # A bot's moves bring spaces and cards home, and random ones everything else.
        for seat, move in wander(table, number, 1):
            table.play(seat, move)
        for _ in range(2):
            if table.winner is None and (move := choose(rules, table.view, 0, "easy")):
                table.play(0, move)
        if table.winner is not None:
            break


def brute_force(rules, start, limit=400):
    endless = getattr(rules.game.stock, "passes", 1) is None
    ignored = () if rules.in_order or not rules.game.pairs else rules.foundations
    line, seen = [start], set()
    while line and len(seen) < limit:
        here = line.pop()
        if here.home == rules.goal:
            return "won"
        for there in (rules.after(here, move) for move in rules.legal(here)):
            piles = [pile for name, pile in there.piles.items() if name not in ignored]
            if (key := (endless or there.redeals, *piles)) not in seen:
                seen.add(key)
                line.append(there)
        line.sort(key=lambda layout: layout.home)
    return "unknown" if line else "lost"


def check_against_brute_force(rules, layouts):
    results = Counter()
    for layout in layouts:
        truth, solution = brute_force(rules, layout), solve_from(rules, layout, 20_000)
        assert truth in ("unknown", solution.result), layout
        for move in solution.moves:
            layout = rules.after(layout, rules.judge(layout, move))
        assert (layout.home == rules.goal) == (solution.result == "won")
        results[truth] += 1
    assert results["won"]
    assert results["lost"]


def few_cards_left(rules, chance):
    """Twelve cards or so to send home in order, with the bottom of some piles face down."""
    base = chance.randint(1, 13) if rules.has_base else 1
    out = Counter(chance.choices(list(rules.foundations), k=11))
    piles, cards = dict.fromkeys(rules.piles, EMPTY), []
    for name, pile in rules.foundations.items():
        suit = ["A23456789TJQK"[rank_after(base, n) - 1] + pile.suit for n in range(13)]
        piles[name] = Pile(tuple(suit[: 13 - out[name]]))
        cards += suit[13 - out[name] :]
    chance.shuffle(cards)
    for name in (*rules.reserves[:1], *["stock"] * rules.has_stock):
        piles[name], cards = Pile(tuple(cards[:3]), 2 * bool(rules.piles[name].down)), cards[3:]
    for n, name in enumerate(rules.tableau):
        dealt_here = tuple(cards[n :: len(rules.tableau)])
        piles[name] = Pile(dealt_here, int(rules.game.tableau.face_down))
    return Layout(piles, home=rules.cards - 11)


@pytest.mark.parametrize(
    "name", [game for game in PACKED if rules_for(game).in_order and GAMES[game].since > 1]
)
def test_sending_safe_cards_home_changes_no_answer(name):
    game, chance = GAMES[name], random.Random(1)
    tableau = replace(game.tableau, sizes=(1, 1), down=())
    rules = Rules(replace(game, tableau=tableau, cells=game.cells[:1]), {}, sharers=1)
    check_against_brute_force(rules, [few_cards_left(rules, chance) for _ in range(25)])


def nearly_cleared(rules, chance):
    """The last cards of a game that clears its tableau, from few ranks so that many fit."""
    ranks = range(4, 11) if rules.game.pairs else (1, 2, 3)
    cards = [card for card in DECK if RANK[card] in (*ranks, 13)]
    chance.shuffle(cards)
    if rules.game.pairs and not rules.has_stock:
        cards = [card for card in cards if RANK[card] in (6, 7, 8)]
    piles, height = (
        dict.fromkeys(rules.piles, EMPTY),
        1 if rules.game.tableau.slots else 4 if rules.game.pairs else 2,
    )
    for name in rules.tableau[: 6 if height == 1 else 3]:
        piles[name], cards = Pile(tuple(cards[:height])), cards[height:]
    left = sum(len(pile.cards) for pile in piles.values())
    if rules.has_stock:
        size = 9 if rules.game.pairs else 3
        piles["stock"] = Pile(tuple(cards[:size]), (size - 1) * bool(rules.game.pairs))
    if cards:
        piles["w" if rules.has_waste else "f1"] = Pile((cards[-1],))
    redeals = chance.randint(1, 2) if rules.has_stock and rules.game.pairs else 0
    return Layout(piles, home=rules.goal - left, redeals=redeals)


@pytest.mark.parametrize("game", CLEARING)
def test_playing_each_card_at_its_earliest_changes_no_answer(game):
    rules, chance = rules_for(game), random.Random(2)
    check_against_brute_force(rules, [nearly_cleared(rules, chance) for _ in range(40)])


def test_building_a_settled_card_at_once_changes_no_answer():
    game, chance, results = GAMES["fan"], random.Random(3), Counter()
    rules = Rules(replace(game, tableau=replace(game.tableau, sizes=(3,) * 8)), {}, sharers=1)
    for _ in range(100):
        cards = chance.sample([card for card in DECK if RANK[card] > 7], 24)
        piles = "; ".join(f"t{n + 1} {' '.join(cards[n::8])}" for n in range(8))
        layout = drawn(rules, f"{piles}; f1 ..7C; f2 ..7D; f3 ..7H; f4 ..7S")
        truth = search([Building(rules, layout)], 20_000).result
        assert search([OneBuilder(rules, layout)], 20_000).result == truth
        results[truth] += 1
    assert min(results["won"], results["lost"]) > 10


def test_a_sweep_runs_out_of_positions_only_where_there_is_no_win():
    rules, results = rules_for("golf"), Counter()
    for seed in range(40):
        layout = Table(rules, dealt(rules, seed=seed).deals, reveal=True).view.layout(0)
        piles = layout.piles | dict.fromkeys(rules.tableau[4:], EMPTY)
        layout = Layout(piles, home=15)
        truth = search([ClearingSearch(rules, layout)], 50_000).result
        assert (search([Sweep(rules, layout)], 1000).result == "lost") == (truth == "lost")
        results[truth] += 1
    assert results.keys() == {"won", "lost"}


SHUTTLES = "; ".join(
    f"t{n} {rank}S {'KS 9S 8S' if n <= 5 else 'QS 9S'}" for n, rank in enumerate("23456" * 2, 1)
)
"""Five eights can cross between ten nines, and nothing else can move."""


def test_a_table_with_many_idle_moves_is_proved_dead_over_several_slices():
    rules = rules_for("spider")
    layout = drawn(rules, SHUTTLES)
    assert way_on(rules, layout) == WayOn()
    *slices, verdict = look_for_dead(rules, [layout])
    assert len(slices) > 1
    assert set(slices) == {None}
    assert verdict is True


def test_a_long_search_that_runs_out_or_meets_a_live_seat_does_not_say_dead(monkeypatch):
    rules = rules_for("spider")
    layout = drawn(rules, SHUTTLES)
    assert list(look_for_dead(rules, [layout, start("spider")])) == [False]
    monkeypatch.setattr(dead, "SLICES", 2)
    assert list(look_for_dead(rules, [layout])) == [None, None, False]


def plainly_dead(packed, limit=1500):
    line, seen = [packed.start], set()
    for here in line:
        for there, step in packed.steps(here):
            if sum(there[HEIGHTS]) > sum(packed.start[HEIGHTS]) or packed.frees(here, step):
                return False
            if (key := packed.key(there)) not in seen:
                seen.add(key)
                line.append(there)
        if len(line) > limit:
            return None
    return True


@pytest.mark.parametrize("game", ["easthaven", "gypsy"])
def test_folding_runs_together_changes_no_verdict(game, monkeypatch):
    monkeypatch.setattr(dead, "way_on", lambda *_: WayOn())
    rules, verdicts = rules_for(game), Counter()
    for seed in range(30):
        table = dealt(rules, seed=seed)
        while move := choose(rules, table.view, 0, "easy"):
            table.play(0, move)
        layout = table.view.layout(0)
        if table.winner is None and (truth := plainly_dead(Packed(rules, layout))) is not None:
            assert list(look_for_dead(rules, [layout]))[-1] == truth
            verdicts[truth] += 1
    assert verdicts[True]
    assert verdicts[False]
