"""What holds in every game, under every option, at every move of a seeded random game."""

import random
from collections import Counter

import msgspec
import pytest

from solitaire_engine.bots import LEVELS, choose, hint
from solitaire_engine.cards import DECK, UNSEEN
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.moves import DRAW, STOCK, Move, parse_move
from solitaire_engine.play.assist import auto_move, finish
from solitaire_engine.play.lookahead import Lookahead, is_modelled
from solitaire_engine.play.match import Match, Terms
from solitaire_engine.play.progress import way_on
from solitaire_engine.play.table import Table
from solitaire_engine.rules.parts import Goal
from solitaire_engine.view import EMPTY, Played, View, apply
from tests.engine.drawn import SETUPS, dealt, wander

every_setup = pytest.mark.parametrize(("rules", "mode"), SETUPS.values(), ids=SETUPS)


def refusal(rules, layout, move):
    try:
        rules.judge(layout, move)
    except IllegalMoveError as error:
        return str(error)
    return None


def attempts(layout, chance, count):
    """Moves that are mostly illegal, and often only just."""
    names = [*layout.piles, "t99", "r9"]
    for _ in range(count):
        source = chance.choice(names)
        near = layout.piles[source].cards[-3:] if source in layout.piles else ()
        card = chance.choice([c for c in near if c != UNSEEN] * 60 + list(DECK))
        yield Move(card, source, chance.choice(names))


@every_setup
def test_cards_are_conserved_and_counted(rules, mode):
    table = dealt(rules, mode, 1)
    shown = Table(rules, table.deals, reveal=True)
    for seat, move in wander(table, 1, 120):
        table.play(seat, move)
        shown.play(seat, move)
        groups = [layout.piles for layout in shown.view.layouts] + [shown.view.shared]
        piles = [(name, pile.cards) for group in groups for name, pile in group.items()]
        cards = Counter(card for _, cards in piles for card in cards)
        assert cards == Counter(rules.game.cards * len(table.deals))
        home = sum(len(cards) for name, cards in piles if name in rules.foundations)
        if rules.game.goal is Goal.CLEAR_TABLEAU:
            home = rules.goal - sum(len(cards) for name, cards in piles if name in rules.tableau)
        assert home == sum(layout.home for layout in table.view.layouts)
        for name, pile in table.view.layouts[seat].piles.items():
            true = shown.view.layouts[seat].piles[name].cards
            assert all(card in (UNSEEN, real) for card, real in zip(pile.cards, true, strict=True))


@every_setup
def test_a_move_is_accepted_exactly_when_it_is_listed(rules, mode):
    table, chance = dealt(rules, mode, 2), random.Random(2)
    for number, (seat, move) in enumerate(wander(table, 2, 90)):
        layout, legal = table.view.layout(seat), table.legal(seat)
        assert len(set(legal)) == len(legal)
        tries = [*legal, DRAW, *attempts(layout, chance, 5)]
        if number % 30 == 29:
            tops = [(c, n) for n, p in layout.piles.items() for c in p.cards[-2:] if c != UNSEEN]
            tries += [Move(card, name, target) for card, name in tops for target in layout.piles]
        for attempt in tries:
            listed = attempt in legal
            if rules.game.pairs and attempt.card and attempt.target in layout.piles:
                # A pair is listed once, and may be named from either card.
                for partner in layout.piles[attempt.target].cards[-1:]:
                    on_top = layout.piles.get(attempt.source, EMPTY).cards[-1:] == (attempt.card,)
                    listed |= on_top and Move(partner, attempt.target, attempt.source) in legal
            assert (refusal(rules, layout, attempt) is None) == listed, attempt
        assert parse_move(str(move)) == move
        table.play(seat, move)


MODELLED = {name: setup for name, setup in SETUPS.items() if is_modelled(setup[0])}


@pytest.mark.parametrize(("rules", "mode"), MODELLED.values(), ids=MODELLED)
def test_the_lookahead_has_the_legal_moves_and_their_results(rules, mode):
    table = dealt(rules, mode, 3)
    for seat, move in wander(table, 3, 80):
        layout = table.view.layout(seat)
        look, piles = Lookahead(rules, layout), layout.piles
        spaces = [name for name in rules.tableau if not piles[name].cards]
        expected = {
            each
            for each in table.legal(seat)
            if each != DRAW and each.target not in spaces[1:]
            if not (
                each.target in spaces
                and each.source in rules.tableau
                and piles[each.source].cards[0] == each.card
                and len(rules.after(layout, each).piles[each.source].cards) == 0
            )
        }
        lifts = {look.move(look.start, *lift): lift for lift in look.lifts(look.start, back=True)}
        top = list(piles["w"].cards[-1:]) if rules.has_waste else []
        landings = {Move(top[0], "w", look.names[to]) for _, to in look.landings(look.start, top)}
        assert lifts.keys() | landings == expected
        if move in lifts and not look.refills:
            after = Lookahead(rules, rules.after(layout, move)).start
            assert look.after(look.start, *lifts[move]) == after
        table.play(seat, move)


@every_setup
@pytest.mark.parametrize("codec", [msgspec.json, msgspec.msgpack], ids=["json", "msgpack"])
def test_a_view_rebuilt_from_encoded_events_is_the_tables(rules, mode, codec):
    table = dealt(rules, mode, 4)
    view = codec.decode(codec.encode(table.view), type=View)
    for seat, move in wander(table, 4, 80):
        _, event = table.play(seat, move)
        view = apply(view, codec.decode(codec.encode(event), type=Played))
        assert view == table.view


@every_setup
def test_undo_restores_each_position_and_redo_replays_it(rules, mode):
    match = Match(rules, mode, dealt(rules, mode, 5).deals, Terms(assisted=True), 0)
    history = [(match.table.view, match.table.points)]
    for seat, move in wander(match.table, 5, 50):
        match.play(seat, move, 0)
        history.append((match.table.view, match.table.points))
    made = list(match.made)
    for earlier in history[-2::-1]:
        match.undo(0)
        assert (match.table.view, match.table.points) == earlier
    for later in history[1:]:
        match.redo(0)
        assert (match.table.view, match.table.points) == later
    assert list(match.made) == made


def with_unseen_swapped(table, chance):
    deals = []
    for cards, layout in zip(table.deals, table.view.layouts, strict=True):
        spots = [
            (name, -1 - height if name == STOCK else height)
            for name, pile in layout.piles.items()
            for height, card in enumerate(pile.cards)
            if card == UNSEEN
        ]
        piles = {name: list(pile) for name, pile in cards.items()}
        for (name, at), (other, to) in zip(spots, chance.sample(spots, len(spots)), strict=True):
            piles[name][at] = cards[other][to]
        deals.append({name: tuple(pile) for name, pile in piles.items()})
    return deals


def all_that_is_told(table, seat, seed):
    rules, view = table.rules, table.view
    layout = view.layout(seat)
    return (
        msgspec.msgpack.encode(view),
        table.legal(seat),
        [refusal(rules, layout, move) for move in attempts(layout, random.Random(seed), 20)],
        [choose(rules, view, seat, level) for level in LEVELS],
        (hint(rules, layout), way_on(rules, layout)),
        (auto_move(rules, layout), finish(rules, layout)),
    )


@every_setup
def test_swapping_unseen_cards_changes_nothing_until_one_turns_up(rules, mode):
    for length in (0, 4, 16):
        table = dealt(rules, mode, length)
        played = [(seat, *table.play(seat, move)) for seat, move in wander(table, 6, length)]
        twin = Table(rules, with_unseen_swapped(table, random.Random(6)))
        if not length:
            hides_cards = UNSEEN.encode() in msgspec.json.encode(table.view)
            assert (twin.deals != table.deals) == hides_cards
        for seat, move, event in played:
            assert twin.play(seat, move) == (move, event)
        seat = len(table.deals) - 1
        assert all_that_is_told(twin, seat, length) == all_that_is_told(table, seat, length)
