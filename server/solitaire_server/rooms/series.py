"""Matches that count together: best of so many, there and back, or rounds up to a total."""

from typing import NamedTuple

from solitaire_engine.play.match import Ending, Match
from solitaire_server.rooms.header import Header


class SeriesState(NamedTuple):
    """A series that is `over` with no `winner` is drawn."""

    over: bool = False
    winner: int | None = None


def points_for(match: Match, ending: Ending) -> list[int]:
    """What each seat adds to its total. Conceding must never protect a lead."""
    points, layouts = match.counts(), match.table.view.layouts
    given_up = ending.cause in ("resigned", "away") and ending.winner is not None
    if not match.rules.game.only_live:
        goal = match.rules.goal
        return [goal if given_up and n == ending.winner else each for n, each in enumerate(points)]
    for seat in match.seats:
        if seat not in match.active or (given_up and seat != ending.winner):
            points[seat] -= layouts[seat].home
    return points


def standing(header: Header, wins: list[int], points: list[int], *, swapped: bool) -> SeriesState:
    """After a match. `swapped` says that it was the return match."""
    leader = points.index(max(points)) if points.count(max(points)) == 1 else None
    if swapped:
        return SeriesState(True, leader)
    if header.swap:
        return SeriesState()
    if header.play_to:
        reached = leader is not None and points[leader] >= header.play_to
        return SeriesState(True, leader) if reached else SeriesState()
    if 2 * max(wins) > header.best_of:
        return SeriesState(True, wins.index(max(wins)))
    return SeriesState(over=header.best_of == 1)
