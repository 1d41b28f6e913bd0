"""The long search for a dead table, a slice at a time, for tables that `way_on` cannot settle.

It tries every order of moves that make no progress. Those are countless where cards can shuttle
and come back from home, so positions are folded together wherever the rules allow.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import cache
from heapq import heappop, heappush
from typing import Final, TypeAlias

from solitaire_engine.cards import UNSEEN
from solitaire_engine.play.packed import (
    HEIGHTS,
    Memo,
    Packed,
    Position,
    can_pack,
)
from solitaire_engine.play.progress import EXPANSION_COST, has_plain_way_on, way_on
from solitaire_engine.rules.judge import Rules
from solitaire_engine.rules.parts import Suits
from solitaire_engine.view import Layout, Pile

SLICE: Final = 600
"""Positions made in one slice."""
SLICES: Final = 150

_Search: TypeAlias = Generator[int, None, bool]
"""Yields the positions that it has made since it last did. Returns whether the table is dead."""


def look_for_dead(rules: Rules, layouts: Sequence[Layout]) -> Iterator[bool | None]:
    """Yields None after each slice of work, and last whether every layout is proved dead."""
    if any(has_plain_way_on(rules, layout) for layout in layouts):
        yield False
        return
    undecided = []
    for layout in layouts:
        way = way_on(rules, layout)
        if way.moves:
            yield False
            return
        if not way.dead:
            undecided.append(layout)
    search, made = _search_each(rules, undecided), SLICE if undecided else 0
    try:
        for _ in range(SLICES):
            while made < SLICE:
                made += next(search)
            made = 0
            yield None
    except StopIteration as end:
        yield end.value
    else:
        yield False


def _search_each(rules: Rules, layouts: list[Layout]) -> _Search:
    for layout in layouts:
        table = _without_suits(rules, layout)
        if not (can_pack(*table) and (yield from _search(Packed(*table)))):
            return False
    return True


def _search(packed: Packed) -> _Search:
    key_of, home = _folding(packed), sum(packed.start[HEIGHTS])
    # Positions wait as single strings, which are small and cost the garbage collector nothing.
    frontier, seen = [(0, 0, b"\xff".join(packed.start))], {key_of(packed.start)}
    tried = Counter[tuple[int, int, int]]()
    while frontier:
        here = heappop(frontier)[2].split(b"\xff")
        steps = packed.steps(here)
        for there, step in steps:
            out = home - sum(there[HEIGHTS])
            if out < 0 or packed.frees(here, step):
                return False
            if (key := key_of(there)) not in seen:
                seen.add(key)
                # The least tried moves go first, which finds a distant way on far sooner.
                _, card, source, _ = step
                move = card, source, len(there[source]) if source < packed.width else 0
                tried[move] += 1
                heappush(frontier, (tried[move] + 3 * out, len(seen), b"\xff".join(there)))
        yield EXPANSION_COST + len(steps)
    return True


def _without_suits(rules: Rules, layout: Layout) -> tuple[Rules, Layout]:
    """Where suits play no part, the same table in clubs alone."""
    game = rules.game
    builds = [build for build in (game.tableau.build, game.tableau.run) if build]
    if any(part.in_suit for part in game.foundations) or {b.suits for b in builds} - {Suits.ANY}:
        return rules, layout
    piles = {
        name: Pile(tuple(c if c == UNSEEN else c[0] + "C" for c in pile.cards), pile.down)
        for name, pile in layout.piles.items()
    }
    return _in_clubs(rules), Layout(piles, layout.home, redeals=layout.redeals)


@cache
def _in_clubs(rules: Rules) -> Rules:
    # Each foundation is declared by itself, which makes it the first of its set: clubs.
    homes = [
        replace(p, in_suit=True, count=1) for p in rules.game.foundations for _ in range(p.count)
    ]
    return Rules(replace(rules.game, foundations=tuple(homes)), rules.options, sharers=1)


def _folding(packed: Packed) -> Callable[[Position], bytes]:
    """A key that is the same for positions from which the same progress can be made."""
    tableau, width, heights = packed.rules.game.tableau, packed.width, Memo(packed.alike)
    build = tableau.build
    crosses = build and build == tableau.run and not (build.wrap or build.either_way)
    if not crosses or tableau.limit or tableau.groups or not packed.rules.in_order:
        return lambda position: packed.key([*position[:HEIGHTS], heights[position[HEIGHTS]]])

    # A run can cross between two cards that take it, and back. So it matters only which cards are
    # in runs, and not where, except for a bare card that could go home.
    bases = Memo(lambda pile: pile[: len(pile) - packed.run_length(pile) + 1])

    def key(position: Position) -> bytes:
        wanted, piles = packed.wanted(position), position[:width]
        bare = [
            pile if len(pile) == len(bases[pile]) else pile[-1:] + b"\xfe"
            for pile in piles
            if pile and pile[-1] in wanted
        ]
        folded = [*map(bases.__getitem__, piles), *position[width:HEIGHTS]]
        return b"\xfd".join([packed.key([*folded, heights[position[HEIGHTS]]]), *sorted(bare)])

    return key
