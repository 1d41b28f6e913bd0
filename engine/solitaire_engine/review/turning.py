"""Finding where a game was lost, and what would have kept it.

A win from one position is a win from every earlier one, so the positions can be bisected.
"""

from dataclasses import dataclass
from typing import Final

from solitaire_engine.bots import hint
from solitaire_engine.moves import DRAW, Move
from solitaire_engine.review.budget import Budget
from solitaire_engine.review.course import Course, is_idle

FIRST_TRY: Final = 2000
"""Positions for each search of the first round. Each later round has four times as many."""
RIVALS: Final = 4
RIVAL_POSITIONS: Final = 8000


@dataclass
class ProvedBounds:
    """`win` wins from position `won`, and no win exists from position `lost`.

    Until something is proved, they lie just outside the game.
    """

    won: int
    lost: int
    win: tuple[Move, ...] = ()

    @property
    def exact(self) -> bool:
        return self.lost == self.won + 1


def find_bounds(course: Course, budget: Budget) -> ProvedBounds:
    last, positions = len(course.moves), FIRST_TRY
    if course.real[last].home >= course.rules.goal:
        return ProvedBounds(last, last + 1)
    bounds = ProvedBounds(-1, last + 1)
    while not bounds.exact and budget.left:
        undecided: list[int] = []
        while (at := _next_to_try(bounds, undecided, last)) is not None and budget.left:
            found = budget.solve(course.rules, course.real[at], positions)
            if found.result == "won":
                bounds.won, bounds.win = at, found.moves
            elif found.result == "lost":
                bounds.lost = at
            else:
                undecided.append(at)
        positions *= 4
    return bounds


def _next_to_try(bounds: ProvedBounds, undecided: list[int], last: int) -> int | None:
    """Either end can settle the whole game. Then each bound closes in on what is undecided."""
    inside = [at for at in undecided if bounds.won < at < bounds.lost]
    for end in (last, 0):
        if bounds.won < end < bounds.lost and end not in inside:
            return end
    below = bounds.won, min(inside, default=bounds.lost)
    above = max(inside, default=bounds.won), bounds.lost
    return next(((low + high) // 2 for low, high in (below, above) if high - low > 1), None)


def better_line(course: Course, bounds: ProvedBounds, budget: Budget) -> tuple[Move, ...]:
    """A win from before the losing move. The solver's own first move is often beside the point, so
    if it can, it begins with the other side of the player's choice, or else with the hint."""
    rules, played = course.rules, course.moves[bounds.won]
    real, seen = course.real[bounds.won], course.seen[bounds.won]
    rivals = [
        move
        for move in rules.legal(real)
        if DRAW not in (move, played)
        and move != played
        and not isinstance(rules.check(rules.after(real, move), played), Move)
    ]
    if (hinted := hint(rules, seen)) and (hinted := rules.judge(real, hinted)) != played:
        rivals.insert(0 if hinted in rivals else len(rivals), hinted)
    for move in [move for move in dict.fromkeys(rivals) if not is_idle(rules, real, move)][:RIVALS]:
        found = budget.solve(rules, rules.after(real, move), RIVAL_POSITIONS)
        if found.result == "won":
            return move, *found.moves
    return bounds.win
