"""Choosing the searches for a game."""

from collections.abc import Callable
from typing import Any

from solitaire_engine.cards import UNSEEN
from solitaire_engine.play.clearing import is_clearing
from solitaire_engine.play.packed import can_pack
from solitaire_engine.rules.dealing import Deal, lay_out
from solitaire_engine.rules.judge import Rules
from solitaire_engine.solver.fast import Building, ClearingSearch, OneBuilder, has_one_builder
from solitaire_engine.solver.general import AnyGame
from solitaire_engine.solver.klondike import IN_REACH, Klondike, is_klondike
from solitaire_engine.solver.relaxed import Relaxations, Relaxed
from solitaire_engine.solver.search import Maze, Solution, search
from solitaire_engine.solver.sweep import Sweep, can_sweep
from solitaire_engine.solver.varied import FirstTry, Varied
from solitaire_engine.view import Layout


def solve(
    rules: Rules, deal: Deal, budget: int, keep_going: Callable[[int], bool] | None = None
) -> Solution:
    """Opens at most `budget` positions. The same arguments give the same answer everywhere.

    `keep_going` is told the count so far many times a second, and stops the search by returning
    false. A deal from a game on shared foundations is played alone.
    """
    if rules.shared:
        rules = Rules(rules.game, {}, sharers=1)
    return solve_from(rules, lay_out(rules, deal, reveal=True), budget, keep_going)


def solve_from(
    rules: Rules, layout: Layout, budget: int, keep_going: Callable[[int], bool] | None = None
) -> Solution:
    """The same from any position of a game played alone. The layout must show every card."""
    if any(UNSEEN in pile.cards for pile in layout.piles.values()):
        raise ValueError("The solver needs a layout that shows every card.")
    if layout.home >= rules.goal:
        return Solution("won")
    return search(mazes(rules, layout), budget, keep_going)


def mazes(rules: Rules, layout: Layout) -> list[Maze[Any, Any]]:
    # The first release's daily deals follow from what its searches prove, so its games keep them.
    # Klondike's are kept by `solve_daily`.
    if rules.game.since > 1:
        if is_clearing(rules):
            sweep = [Sweep(rules, layout)] if can_sweep(rules, layout) else []
            return [ClearingSearch(rules, layout), *sweep]
        if has_one_builder(rules):
            return [OneBuilder(rules, layout)]
        if can_pack(rules, layout):
            game = rules.game
            prunes = game.back or (game.tableau.run and not game.tableau.limit)
            quick = [Building(rules, layout, quick=True)] if prunes else []
            return [*quick, Building(rules, layout)]
    if not is_klondike(rules):
        return [AnyGame(rules, layout, quick=True), AnyGame(rules, layout)]
    if rules.game.stock == IN_REACH:
        maze = Klondike(rules, layout)
        return [maze, Relaxations([Relaxed(maze, 0)])]
    varied = Varied(rules, layout)
    games = [Relaxed(varied, kept) for kept in range(0, len(varied.order) + 3, 3)]
    screened = Varied(rules, layout, screen=games[:3][-1])
    return [FirstTry(rules, layout), Relaxations(games), varied, screened]


def solve_daily(rules: Rules, deal: Deal) -> Solution:
    """One try at a daily deal. Its answer picks the deal, so no release may change it."""
    if not is_klondike(rules):
        return solve(rules, deal, daily_budget(rules))
    layout = lay_out(rules, deal, reveal=True)
    eased = [] if rules.game.stock == IN_REACH else [Klondike(rules, layout, eased=True)]
    return search([Klondike(rules, layout), *eased], daily_budget(rules))


def daily_budget(rules: Rules) -> int:
    """The positions to spend on one candidate for a daily deal."""
    if rules.game.since > 1:
        return 30_000
    return 12_000 if is_klondike(rules) else 4000
