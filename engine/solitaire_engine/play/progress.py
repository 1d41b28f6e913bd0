"""Whether a seat can still get anywhere, judged from seen cards alone.

Progress is a card going home, a face-down card turning up, a card leaving the stock, the waste
or a reserve for the tableau, or a shift. Each can happen only so often, so play that must keep
making progress ends.
"""

from collections import deque
from itertools import pairwise
from typing import Final, NamedTuple

from solitaire_engine.cards import KING, RANK, RANKS, UNSEEN, Card
from solitaire_engine.moves import DRAW, WASTE, Move
from solitaire_engine.play.clearing import Clearing, is_clearing
from solitaire_engine.play.lookahead import Lookahead, Position, is_modelled
from solitaire_engine.play.packed import HEIGHTS, Packed, Step, can_pack
from solitaire_engine.play.reach import out_of_reach
from solitaire_engine.play.waste import waste_cards
from solitaire_engine.rules.judge import Rules
from solitaire_engine.rules.tables import NO_CARD, NONE
from solitaire_engine.view import Layout, Played

BUDGET: Final = 600
"""Positions that one search may make. It runs between other rooms' moves, so it is small."""
EXPANSION_COST: Final = 4
"""Listing a position's moves costs about as much as making this many."""
_DRAINING: Final = ("reserve", "waste", "stock")


class WayOn(NamedTuple):
    """`moves` lead to progress or to an unseen card. With none, the seat is `dead`, or the search
    ran out of budget."""

    moves: tuple[Move, ...] = ()
    dead: bool = False


def frees_a_card(rules: Rules, move: Move, event: Played) -> bool:
    """Whether the move made progress of any kind but a card going home, which can be undone."""
    if move == DRAW:
        return not rules.has_waste
    return len(event.steps) > 1 or rules.piles[move.source].kind in _DRAINING


def cards_in_order(rules: Rules, layout: Layout) -> int:
    """The face-up cards that continue a run, or in a game without runs are built on the last.

    It measures progress in games where a card home can be minutes away.
    """
    fits = rules.fits(layout.piles)
    follows = fits.with_ if rules.game.tableau.run else fits.on
    piles = map(layout.piles.__getitem__, rules.tableau)
    return sum([b in follows[a] for pile in piles for a, b in pairwise(pile.cards[pile.down :])])


def way_on(rules: Rules, layout: Layout, budget: int = BUDGET, *, back: bool = True) -> WayOn:
    """The way to progress with the fewest card moves. Without `back`, foundations are left be."""
    reachable = waste_cards(rules, layout)
    if UNSEEN in reachable or (not rules.has_waste and rules.can_draw(layout)):
        return WayOn((DRAW,))
    if is_modelled(rules):
        return _by_lookahead(rules, layout, reachable, budget, back=back)
    if is_clearing(rules):
        model = Clearing(rules, layout)
        steps = sorted(step for _, step in model.steps(model.start))
        return WayOn(tuple(model.moves(steps[:1])), dead=not steps)
    if can_pack(rules, layout):
        return _packed(Packed(rules, layout, back=back), budget)
    # No model knows this game, so only single moves are tried.
    legal = rules.legal(layout)
    for move in legal:
        event = rules.play(layout, move)
        if event.home > layout.home or frees_a_card(rules, move, event):
            return WayOn((move,))
    return WayOn(dead=not legal)


def has_plain_way_on(rules: Rules, layout: Layout) -> bool:
    """A cheap test that most live seats pass: a waste card fits, or a top card can go home."""
    if not is_modelled(rules):
        return False
    piles, reachable = layout.piles, waste_cards(rules, layout).keys()
    fits = rules.fits(piles)
    tops = [(piles[name].cards or (NO_CARD,))[-1] for name in rules.tableau]
    for name, top in zip(rules.tableau, tops, strict=True):
        if not reachable.isdisjoint(fits.onto[name][top]):
            return True
    wanted = NONE.union(*[cards[len(piles[name].cards)] for name, cards in fits.home.items()])
    return not (wanted.isdisjoint(tops) and wanted.isdisjoint(reachable))


def opens_a_way(rules: Rules, move: Move, layout: Layout) -> bool:
    """Whether the move left a shared foundation wanting a card that `layout` can get to.

    It is judged from seen cards alone, so the answer tells no secret.
    """
    if not rules.shared or move.target not in rules.foundations or RANK[move.card] == KING:
        return False
    card = RANKS[RANK[move.card]] + move.card[1]
    if not rules.homes(layout.piles, card):
        return False
    piles = [layout.piles[name].cards for name in (*rules.tableau, *rules.reserves)]
    if card in waste_cards(rules, layout) or any(card in cards[-1:] for cards in piles):
        return True
    above = [cards[cards.index(card) + 1] for cards in piles if card in cards]
    if not above:
        return False
    uncovered = any(each.card in above for each in rules.legal(layout))
    return uncovered or any(each.card == card for each in way_on(rules, layout).moves)


def _packed(packed: Packed, budget: int) -> WayOn:
    frontier: deque[tuple[list[bytes], tuple[Step, ...]]] = deque([(packed.start, ())])
    seen, home = {packed.key(packed.start)}, sum(packed.start[HEIGHTS])
    while frontier and budget > 0:
        here, path = frontier.popleft()
        steps = packed.steps(here)
        for there, step in steps:
            if sum(there[HEIGHTS]) > home or packed.frees(here, step):
                return WayOn(tuple(packed.moves((*path, step))))
            if (key := packed.key(there)) not in seen:
                seen.add(key)
                frontier.append((there, (*path, step)))
        budget -= EXPANSION_COST + len(steps)
    return WayOn(dead=not frontier)


def _by_lookahead(
    rules: Rules, layout: Layout, reachable: dict[Card, int], budget: int, *, back: bool
) -> WayOn:
    """Turning the stock never changes the tableau, and the reverse, so the search moves tableau
    cards only, and tries every waste card that turning can reach at each position."""
    look, waste = Lookahead(rules, layout), list(reachable)
    frontier: deque[tuple[Position, tuple[Move, ...], int]] = deque([(look.start, (), 0)])
    seen = {look.start}
    while frontier and budget > 0:
        here, path, gained = frontier.popleft()
        for number, target in look.landings(here, waste):
            card = waste[number]
            return WayOn((*path, *[DRAW] * reachable[card], Move(card, WASTE, look.names[target])))
        lifts = list(look.lifts(here, back=back))
        for lift in lifts:
            source, left, target = lift
            gain = gained + (target >= look.homes_at) - (source >= look.homes_at)
            if gain > 0 or look.frees(here, source, left):
                return WayOn((*path, look.move(here, *lift)))
            there = look.after(here, source, left, target)
            if there not in seen:
                seen.add(there)
                frontier.append((there, (*path, look.move(here, *lift)), gain))
        if not path and frontier and out_of_reach(look, waste, back=back):
            return WayOn(dead=True)
        budget -= EXPANSION_COST + len(lifts)
    return WayOn(dead=not frontier)
