import pickle
import random
import runpy
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

import solitaire_engine
from solitaire_engine import (
    DRAW,
    UNSEEN,
    GameState,
    IllegalMoveError,
    Played,
    Position,
    SetupError,
    SolitaireError,
    apply,
    dump_record,
    game_ids,
    load_records,
)
from solitaire_engine.moves import ROTATE
from solitaire_engine.play.table import Table, deals_for
from solitaire_engine.records.verify import verify
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.view import EMPTY, Carry, Flip
from tests.engine.drawn import wander

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/engine.md").read_text()


def test_the_example_in_the_manual_plays_both_sides(monkeypatch, capsys):
    example = ROOT / "examples/duel.py"
    assert len(example.read_text().splitlines()) <= 30
    assert example.read_text() in MANUAL
    monkeypatch.setattr(sys, "argv", ["duel.py", "3"])
    scores = runpy.run_path(str(example))["scores"]
    assert len(scores) == 3
    assert capsys.readouterr().out.startswith(f"{sum(scores) / 3:.1%} ± ")


def test_the_manual_names_everything_that_the_engine_exports():
    members = [name for kind in (GameState, Position) for name in vars(kind) if name[0] != "_"]
    for name in [*solitaire_engine.__all__, *members]:
        assert any(f"{a}{name}{b}" in MANUAL for a in "`." for b in "`("), name


@pytest.mark.parametrize("name", game_ids())
def test_a_game_is_played_on_copies_and_survives_its_record(name):
    first = game = GameState.deal(name, 7)
    opening, chance = first.position(), random.Random(1)
    for _ in range(12):
        if moves := game.legal_moves():
            assert moves == game.position().legal_moves()
            tried = game.position().after(move := chance.choice(moves))
            game = game.after(move)
            assert tried.home == game.home[0]
            assert not game.position().blind
    assert (first.position(), first.moves) == (opening, ())
    (record,) = load_records(dump_record(game.record()))
    assert GameState.from_record(record).position() == game.position()
    assert GameState.from_record(record, moves=0).position() == opening


@pytest.mark.parametrize(("mode", "seats"), [("live", 4), ("turns", 3), ("race", 3), ("solo", 1)])
def test_bots_play_any_number_of_seats_to_an_end(mode, seats):
    game = GameState.deal("klondike", "evening", mode=mode, seats=seats)
    while not game.outcome:
        game = game.after(game.position().bot_move("medium"))
    assert {seat for seat, _ in game.moves} == set(range(seats))
    assert game.outcome.placings[game.home.index(max(game.home))] == 1
    assert verify(game.record()).home == list(game.home)
    assert GameState.from_record(game.record()).moves == game.moves


def test_a_position_gives_no_secret_away():
    game = GameState.deal("klondike", 7, mode="race")
    position = game.position(1)
    assert position.view.layouts[0].piles == {}
    assert position.piles["t7"].cards[:6] == (UNSEEN,) * 6
    drawn = position.after(DRAW)
    assert (drawn.piles["w"].cards, drawn.blind) == ((UNSEEN,), True)
    with pytest.raises(SolitaireError, match="unseen"):
        drawn.bot_move()
    assert len({position, game.position(1), drawn}) == 2


def test_a_search_that_comes_back_to_a_position_knows_it():
    there = GameState.deal("freecell", 1).position().after("6S t1 c1")
    assert there.after("6S c1 c2").after("6S c2 c1") in {there}
    assert there != GameState.deal("bakers-game", 1).position().after("6S t1 c1")


@pytest.mark.parametrize(("passes", "same"), [(None, True), (3, False)])
def test_a_pass_through_the_stock_makes_a_new_position_only_if_passes_are_counted(passes, same):
    game, seen = GameState.deal("klondike", 1, options={"passes": passes}), []
    for _ in range(50):
        game = game.after(DRAW)
        seen.append(game.position())
    assert (seen[24] == seen[49]) == same


def test_a_game_can_be_sent_to_another_process():
    game = GameState.deal("klondike", 1, options={"draw": 3}, mode="live", seats=3).after(DRAW)
    twin, position = pickle.loads(pickle.dumps((game, game.position())))
    assert twin.position() == position == game.position()
    assert twin.after(DRAW).record() == game.after(DRAW).record()


def test_a_solution_goes_on_from_the_moves_made_and_wins():
    game = GameState.deal("klondike", 7).after("draw")
    solution = game.solve()
    assert solution.result == "won"
    for move in solution.moves:
        game = game.after(move)
    assert (game.outcome.cause, game.outcome.winner, game.home) == ("out", 0, (52,))
    assert game.legal_moves() == game.position().legal_moves() == []


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: GameState.deal("frecell", 1), SetupError, "Did you mean freecell"),
        (lambda: GameState.deal("freecell", 0), SetupError, "from 1 to"),
        (lambda: GameState.deal("klondike", 1, mode="duel"), SetupError, "no mode"),
        (lambda: GameState.deal("klondike", 1, seats=2), SetupError, "one seat"),
        (lambda: GameState.deal("klondike", 1).position(1), SetupError, "no seat 1"),
        (lambda: GameState.deal("klondike", 1, mode="live").solve(), SetupError, "shared"),
        (lambda: GameState.deal("golf", 1).position().bot_move("best"), SetupError, "no level"),
        (lambda: GameState.deal("freecell", 1).after("6S t1 f"), IllegalMoveError, "."),
        (lambda: GameState.deal("freecell", 1).position().after("draw"), IllegalMoveError, "."),
    ],
)
def test_a_mistake_is_explained(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("name", game_ids())
def test_apply_takes_every_real_event(name):
    rules = rules_for(name)
    table = Table(rules, deals_for(rules, "solo", bytes(32)))
    view = table.view
    for seat, move in wander(table, 1, 150):
        view = apply(view, table.play(seat, move)[1])
    assert view == table.view


@pytest.mark.parametrize("emptied", [False, True])
def test_apply_takes_a_rotation(emptied):
    rules = rules_for("nerts", shared=True)
    table = Table(rules, deals_for(rules, "live", bytes(32)))
    table.play(0, DRAW)
    if emptied:
        table.view.layouts[0].piles.update(stock=EMPTY, w=EMPTY)
    view = table.view
    assert apply(view, table.play(0, ROTATE)[1]) == table.view


TO_A_CELL = Played(0, "6S t1 c1", (Carry("t1", "c1", ("6S",)),))


@pytest.mark.parametrize(
    "event",
    [
        Played(0, "AS t3 f"),
        Played(0, "draw"),
        replace(TO_A_CELL, seat=1),
        replace(TO_A_CELL, move="9C t2 c1"),
        replace(TO_A_CELL, steps=TO_A_CELL.steps * 2),
        Played(0, "AS t1 c1", (Carry("t1", "c1", ("AS",)),)),
        Played(0, "6S t1 c9", (Carry("t1", "c9", ("6S",)),)),
        Played(0, steps=(Flip("t1", "6S"),)),
    ],
)
def test_apply_refuses_an_event_that_does_not_fit(event):
    view = GameState.deal("freecell", 1).position().view
    assert apply(view, TO_A_CELL).layouts[0].piles["c1"].cards == ("6S",)
    with pytest.raises(IllegalMoveError, match="does not fit"):
        apply(view, event)


@pytest.mark.parametrize("mode", ["solo", "live", "turns"])
def test_a_state_keeps_its_own_moves_whatever_is_tried_from_it(mode):
    start = GameState.deal("klondike", "branches", mode=mode)
    tried = {move: start.after(move) for move in start.legal_moves()}
    assert len(tried) > 1
    assert start.moves == ()
    for move, state in tried.items():
        assert state.moves == ((start.turn, move),)
        assert GameState.from_record(state.record()).position(0) == state.position(0)


def test_a_state_can_be_pickled_and_played_on():
    state = GameState.deal("klondike", 1).after(DRAW)
    twin = pickle.loads(pickle.dumps(state))
    assert twin.after(DRAW).position() == state.after(DRAW).position()
    assert twin.moves == state.moves
