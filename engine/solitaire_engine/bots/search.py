"""Looking ahead: a bounded breadth-first search for the best plan, through seen cards alone.

A bot keeps no plan, and searches again for every move. It still cannot go round in circles. The
order of search is fixed, so the rest of a plan is always found again, and is then worth more for
being shorter. The best plan's worth thus rises until it makes progress, which no bot takes back.
"""

from collections import deque
from functools import cache
from typing import NamedTuple

from solitaire_engine.bots.judgement import Evaluator, Judgement
from solitaire_engine.cards import UNSEEN, Card
from solitaire_engine.moves import DRAW, STOCK, WASTE, Move
from solitaire_engine.play.lookahead import Lookahead, Position
from solitaire_engine.play.progress import EXPANSION_COST
from solitaire_engine.play.waste import waste_tops
from solitaire_engine.rules.judge import Rules
from solitaire_engine.rules.parts import ToWaste
from solitaire_engine.view import Layout, Pile


class SearchNode(NamedTuple):
    """Where some moves lead. The `talon` is the waste and then the stock, `turned` of it drawn."""

    position: Position
    talon: tuple[Card, ...]
    turned: int
    first: Move = DRAW
    length: int = 0
    worth: int = 0
    progress: bool = False


class Search:
    """`progress` is the best plan that makes any, and `tidy` the best that only rearranges."""

    def __init__(
        self, rules: Rules, layout: Layout, judgement: Judgement, theirs: frozenset[Card]
    ) -> None:
        self.progress: SearchNode | None = None
        self.tidy: SearchNode | None = None
        self._look, self._judgement = Lookahead(rules, layout), judgement
        self._evaluator = Evaluator(self._look, judgement, theirs)
        stock = rules.game.stock
        waste = layout.piles[WASTE].cards if rules.has_waste else ()
        self._step = stock.draw if judgement.remembers and isinstance(stock, ToWaste) else 0
        ahead = layout.piles[STOCK].cards[::-1] if self._step else ()
        start = SearchNode(self._look.start, waste + ahead, len(waste))
        self._frontier = deque([start])
        self._seen = {(start.position, start.talon, start.turned * (self._step > 1))}
        self._budget = judgement.sight
        self._horizon = judgement.sight
        self._expand(self._frontier.popleft())
        while self._frontier and self._budget > 0 and self._frontier[0].length < self._horizon:
            self._expand(self._frontier.popleft())

    def _expand(self, plan: SearchNode) -> None:
        self._budget -= EXPANSION_COST
        self._lift_cards(plan)
        if plan.talon:
            self._play_the_waste(plan)

    def _lift_cards(self, plan: SearchNode) -> None:
        look, gain, here = self._look, self._evaluator.gain, plan.position
        for source, left, target in look.lifts(here, back=False):
            if self._is_a_shuttle(here, source, left, target):
                continue
            there = look.after(here, source, left, target)
            if not self._is_new(there, plan.talon, plan.turned):
                continue
            goes_home = source < look.homes_at <= target
            worth = gain(here, there, source) + gain(here, there, target) - self._judgement.move
            blind = look.uncovers(here, source, left) and there[source].cards[-1] == UNSEEN
            if (blind and left) or (goes_home and worth > 0 and look.rules.shared):
                # A card turned up changes every plan, and a shared foundation does not wait.
                self._horizon = min(self._horizon, plan.length + 1)
            longer = SearchNode(
                there,
                plan.talon,
                plan.turned,
                plan.first if plan.length else look.move(here, source, left, target),
                plan.length + 1,
                plan.worth + worth,
                plan.progress or goes_home or look.frees(here, source, left),
            )
            self._consider(longer, go_on=not blind)

    def _play_the_waste(self, plan: SearchNode) -> None:
        look, weights, here, talon = self._look, self._judgement, plan.position, plan.talon
        reach = _reach(len(talon), plan.turned, self._step)
        for number, target in look.landings(here, [talon[at] for at, _ in reach]):
            at, draws = reach[number]
            pile = Pile((*here[target].cards, talon[at]), here[target].down)
            there, rest = (*here[:target], pile, *here[target + 1 :]), talon[:at] + talon[at + 1 :]
            if not self._is_new(there, rest, at):
                continue
            first = plan.first
            if not plan.length and not draws:
                first = Move(talon[at], WASTE, look.names[target])
            worth = self._evaluator.gain(here, there, target) + weights.waste
            worth -= weights.move + draws * weights.draw
            self._consider(
                SearchNode(there, rest, at, first, plan.length + 1, plan.worth + worth, True)
            )

    def _is_a_shuttle(self, here: Position, source: int, left: int, target: int) -> bool:
        """Whether it splits a run to bare a card that cannot go home, and so changes nothing."""
        look, pile = self._look, here[source]
        if left <= pile.down or max(source, target) >= look.reserves_at or not here[target].cards:
            return False
        under = pile.cards[left - 1]
        return pile.cards[left] in look.fits.with_[under] and under not in look.homes(here)

    def _is_new(self, position: Position, talon: tuple[Card, ...], turned: int) -> bool:
        self._budget -= 1
        known = len(self._seen)
        # Drawn one at a time, every card is in reach however many are turned.
        self._seen.add((position, talon, turned * (self._step > 1)))
        return len(self._seen) > known

    def _consider(self, plan: SearchNode, *, go_on: bool = True) -> None:
        if go_on:
            self._frontier.append(plan)
        if plan.progress:
            if self.progress is None or plan.worth > self.progress.worth:
                self.progress = plan
        elif self.tidy is None or plan.worth > self.tidy.worth:
            self.tidy = plan


@cache
def _reach(size: int, turned: int, step: int) -> tuple[tuple[int, int], ...]:
    """The talon's places that can come to the top, in order, each with the draws that it takes."""
    if not step:
        return ((turned - 1, 0),) if turned else ()
    return tuple(sorted(waste_tops(size, turned, step, recycles=True).items()))
