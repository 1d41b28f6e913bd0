"""A gesture means one thing: both clients run the same cases, and are compared with each other."""

import json
import random
import re
import subprocess
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from solitaire_client.screens.keymap import Keymap
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Box
from solitaire_client.screens.table.felt import Felt
from solitaire_client.screens.table.gestures import Gesture, OpenMoves, interpret, key_gestures
from solitaire_client.screens.table.hand import GestureError
from solitaire_client.screens.table.layout import spread
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.moves import Move
from solitaire_engine.play.table import Table, deals_for
from solitaire_engine.rules.description import PileInfo, describe
from solitaire_engine.rules.games import GAMES
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.shuffle import deal_seed
from solitaire_engine.view import EMPTY, Layout, Pile, View

HERE = Path(__file__).parent
CASES = [
    json.loads(line) for line in (HERE.parent / "cases/gestures.jsonl").read_text().splitlines()
]
KEYS = [*"qwertyuiopasdfghjkl;cv", *"QWERTYUIOPASDFGJKL:CV", *"0123456789+- "]
DEALS = 1
ROOMY = Box(0, 0, 260, 160)
"""So large that no card is folded out of sight."""


class Seat:
    """A position, and the inputs to try on it, each from an empty hand."""

    def __init__(self, rules, view, mode):
        self.game, self.mode, self.tries = describe(rules), mode, []
        self.rules, self.view, self.layout = rules, view, view.layout(0)
        self.legal = rules.legal(self.layout)
        self.keys = key_gestures(self.game, Keymap())
        self.position = OpenMoves(
            self.game, self.layout.piles, self.legal, live=mode == "live", in_turn=mode != "waiting"
        )

    def cards(self, pile):
        """The heights of the pile's top few cards."""
        return range(len(self.layout.piles[pile].cards))[-5:]

    def in_terminal(self, inputs):
        held = None
        for gesture in filter(None, map(self._gesture, inputs)):
            move, held, refusal = interpret(self.position, held, gesture)
            if refusal:
                return " ".join(["refused", refusal, *(move if refusal == "illegal" else ())])
            if move:
                return str(move)
        if not self.position.holding(held):
            return "nothing"
        targets = {move.target for move in self.position.moves(held)}
        return " ".join(["holds", held.card, "for", *sorted(targets)])

    def _gesture(self, given):
        if len(given) == 1:
            return self.keys.get(given)
        verb, pile, height, *target = given.replace(":", " ").split()
        return Gesture("drop" if verb == "drag" else verb, pile, int(height), *target)


@pytest.fixture(scope="module")
def in_browser():
    """One process answers every test, since starting and warming it is most of its cost."""

    def in_browser(seats):
        given = [
            {
                "game": seat.game,
                "piles": seat.layout.piles,
                "legal": [str(move) for move in seat.legal],
                "mode": seat.mode,
                "tries": seat.tries,
            }
            for seat in seats
        ]
        node.stdin.write(msgspec.json.encode(given) + b"\n")
        node.stdin.flush()
        return json.loads(node.stdout.readline())

    pipe = subprocess.PIPE
    with subprocess.Popen(["node", HERE / "browser.js"], stdin=pipe, stdout=pipe) as node:
        yield in_browser


def seat_for(case):
    shared = case["mode"] != "solo"
    rules = rules_for(case["game"], shared=shared)
    piles = {pile.name: EMPTY for pile in describe(rules).piles}
    for name, text in case["piles"].items():
        piles[name] = Pile(tuple(text.split()), text.count("??") * (name != "stock"))
    homes = {pile.name for pile in describe(rules).piles if shared and pile.kind == "foundation"}
    common = {name: piles.pop(name) for name in homes}
    seat = Seat(rules, View((Layout(piles),) * (1 + shared), common), case["mode"])
    seat.tries = [case["do"]]
    return seat


@pytest.mark.parametrize("client", ["terminal", "browser"])
def test_every_case_means_what_it_says(client, in_browser):
    seats = [seat_for(case) for case in CASES]
    if client == "browser":
        meant = [meaning for (meaning,) in in_browser(seats)]
    else:
        meant = [seat.in_terminal(*seat.tries) for seat in seats]
    wrong = [(case, got) for case, got in zip(CASES, meant, strict=True) if got != case["means"]]
    assert wrong == []


def at_the_controls(seat, inputs):
    """What the terminal's own keys and mouse make of the inputs. A tap is a right click."""
    felt = Felt(seat.game, seat.rules, seat.view, 0, Keymap(), live=seat.mode == "live")
    felt.hand.in_turn, plan = seat.mode != "waiting", felt.plan(ROOMY)

    def typed(given):
        if len(given) == 1:
            return [given]
        verb, pile, height, *target = given.replace(":", " ").split()
        shown = spread(plan.places[pile], seat.layout.piles[pile], open_=seat.game.open)
        at = next(each.box[:2] for each in shown if each.height == int(height))
        if verb == "tap":
            return [Mouse("right", *at)]
        return [Mouse("press", *at), Mouse("release", *plan.places[target[0]].box[:2])]

    try:
        for each in (each for given in inputs for each in typed(given)):
            if move := felt.controls.take(each, plan):
                return str(move)
    except GestureError as error:
        return f"refused {error.refusal}"
    held = felt.hand.holding
    return (
        " ".join(["holds", held.card, "for", *sorted(felt.hand.targets())]) if held else "nothing"
    )


def test_the_terminals_keys_and_mouse_give_every_case_its_meaning():
    meant = [(case, at_the_controls(seat_for(case), case["do"])) for case in CASES]
    # The terminal has the judge, so it shows a reason and not the move that it tried.
    wanted = [(case, re.sub("(?<=illegal) .*", "", case["means"])) for case in CASES]
    assert [each for each in meant if each not in wanted] == []


@pytest.mark.parametrize(
    ("others", "legal", "meant"),
    [
        ({"cell": "", "tableau": "9C"}, ["cell", "tableau"], "tableau"),
        ({"cell": "", "tableau": ""}, ["cell", "tableau"], "tableau"),
        ({"cell": "", "tableau": "2C"}, ["cell"], "cell"),
        ({"waste": "7S"}, ["waste"], "waste"),
    ],
)
def test_a_tap_goes_by_the_kinds_of_piles_whatever_their_names(others, legal, meant, in_browser):
    infos = (PileInfo("from", "tableau"), *(PileInfo(kind, kind) for kind in others))
    game = msgspec.structs.replace(describe(rules_for("klondike")), piles=infos)
    piles = {name: Pile(tuple(text.split())) for name, text in {"from": "KC 8D", **others}.items()}
    moves = [Move("8D", "from", target) for target in legal]
    position = OpenMoves(game, piles, moves, live=False, in_turn=True)
    assert interpret(position, None, Gesture("tap", "from", 1)).move == ("8D", "from", meant)
    tries = [["tap from:1"]]
    seat = SimpleNamespace(game=game, layout=Layout(piles), legal=moves, mode="solo", tries=tries)
    assert in_browser([seat]) == [[f"8D from {meant}"]]


def positions(game, mode, chance):
    """Every tenth position of games played at random, with a liking for cards going home."""
    rules = rules_for(game, shared=mode != "solo")
    homes = {pile.name for pile in describe(rules).piles if pile.kind == "foundation"}
    for deal in range(1, DEALS + 1):
        table = Table(rules, deals_for(rules, mode, deal_seed(str(deal))))
        for made in range(80):
            if not (legal := table.legal(0)):
                break
            if made % 10 == 1:
                yield Seat(rules, table.view, mode)
            rising = [move for move in legal if move.target in homes and move.source not in homes]
            table.play(0, chance.choice(rising if rising and chance.random() < 0.5 else legal))


def inputs_for(seat, chance):
    """Every key, some chords of keys, a tap on each card that shows, and drags good and bad."""
    piles = [pile.name for pile in seat.game.piles if pile.kind != "stock" or pile.gives == "top"]
    cards = [f"{pile}:{height}" for pile in piles for height in seat.cards(pile)]
    tries = [[key] for key in KEYS] + [[f"tap {card}"] for card in cards]
    for first in (["h"], ["-"], []):
        tries += [first + chance.choices(KEYS, k=2) for _ in range(8)]
    tries += [[key, key, chance.choice(KEYS)] for key in "1234567"]
    drags = [(chance.choice(cards), chance.choice(piles)) for _ in range(10)]
    for move in seat.position.legal:
        named = [
            f"{move.source}:{height}"
            for height in (seat.cards(move.source) if move.card else ())
            if seat.layout.piles[move.source].cards[height] == move.card
        ]
        drags += [(card, move.target) for card in named]
        tries += [[f"tap {card}", chance.choice([*"+-", *KEYS[:3]])] for card in named]
    return tries + [[f"drag {card} {to}"] for card, to in drags if card.split(":")[0] != to]


@pytest.mark.parametrize(
    ("game", "mode"),
    [*((game, "solo") for game in GAMES), ("klondike", "live"), ("klondike", "turns")],
)
def test_the_clients_agree(game, mode, in_browser):
    chance = random.Random(game)
    seats = list(positions(game, mode, chance))
    for seat in seats:
        seat.tries = inputs_for(seat, chance)
    differences, kinds = [], Counter()
    for seat, meanings in zip(seats, in_browser(seats), strict=True):
        for inputs, browser in zip(seat.tries, meanings, strict=True):
            kinds[browser.split()[0] if browser[0].islower() else "move"] += 1
            if (terminal := seat.in_terminal(inputs)) != browser:
                differences.append((inputs, terminal, browser, seat.layout.piles))
    assert differences == []
    assert min(kinds["move"], kinds["refused"]) > 0


@pytest.mark.parametrize("game", GAMES)
def test_every_pile_has_a_key_or_lies_behind_one_that_has(game):
    info = describe(rules_for(game))
    keyed = {gesture.pile for gesture in key_gestures(info, Keymap()).values()}
    played = (pile for pile in info.piles if pile.kind != "foundation" and pile.gives != "nothing")
    assert {pile.name for pile in played if not pile.covered_by} <= keyed


@pytest.mark.parametrize("inputs", [["tap t1:1"], ["drag t1:1 t2"], ["1", "2"]])
def test_a_run_that_is_too_long_is_refused_with_the_number_that_could_move(inputs):
    seat = seat_for(next(case for case in CASES if "too long" in case["about"]))
    _, _, *tried = seat.in_terminal(inputs).split()
    with pytest.raises(IllegalMoveError, match=r"has 3 cards, .* only 2 cards"):
        rules_for("freecell").judge(seat.layout, Move(*tried))
