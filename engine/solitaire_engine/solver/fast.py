"""Mazes over the two fast models of play, `Packed` and `Clearing`."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import lru_cache

from solitaire_engine.cards import KING
from solitaire_engine.moves import Move
from solitaire_engine.play import clearing, packed
from solitaire_engine.play.estimate import Estimate
from solitaire_engine.play.packed import HEIGHTS, UNTURNED
from solitaire_engine.rules.judge import Rules
from solitaire_engine.rules.parts import IN_SUIT, Game, Space, Tableau
from solitaire_engine.solver.search import WON, Result
from solitaire_engine.view import Layout


class Building:
    """A stage is a count of the cards home and the cards that have left the stock."""

    room = 600_000

    def __init__(self, rules: Rules, layout: Layout, *, quick: bool = False) -> None:
        self.proves: tuple[Result, ...] = ("won",) if quick else ("won", "lost")
        self.turn = 200 if quick else 100
        self._packed = packed.Packed(rules, layout, quick=quick)
        self._cost = Estimate(self._packed).cost
        self._goal, self._cards = rules.goal, rules.cards
        self.start = self._packed.start

    def ways(
        self, here: packed.Position, seen: set[Hashable]
    ) -> Iterator[tuple[int, float, packed.Position, packed.Step]]:
        model = self._packed
        for there, step in model.forced(here) or self._steps(here):
            key = model.key(there)
            if key not in seen:
                seen.add(key)
                home = sum(there[HEIGHTS])
                stage = home + self._cards - len(there[UNTURNED])
                yield WON if home == self._goal else stage, self._cost(there), there, step

    def moves(self, steps: list[packed.Step]) -> list[Move]:
        return self._packed.moves(steps)

    def _steps(self, here: packed.Position) -> list[tuple[packed.Position, packed.Step]]:
        return self._packed.steps(here)


def has_one_builder(rules: Rules) -> bool:
    """Whether a card can go only home or onto the next of its suit, and a king to a space."""
    game = rules.game
    plain = Game(game.name, Tableau(game.tableau.sizes, IN_SUIT, space=Space.KING))
    return game == replace(plain, safe=game.safe, about=game.about)


class OneBuilder(Building):
    """A card that has been built can only go home, so most moves are either safe or fatal."""

    def _steps(self, here: packed.Position) -> list[tuple[packed.Position, packed.Step]]:
        steps, width = [], self._packed.width
        if any(map(_is_locked, here[:width])):
            return []
        for there, step in self._packed.steps(here):
            target = step[3]
            if target < width and here[target] and _is_settled(here[target]):
                # The card beneath has to wait for this one to go home in any case.
                return [(there, step)]
            if target >= width or not _is_locked(there[target]):
                steps.append((there, step))
        return steps


def _is_settled(pile: bytes) -> bool:
    """Whether the top card has nowhere to go but home."""
    return len(pile) == 1 if pile[-1] % 13 == KING - 1 else pile[-1] + 1 in pile


@lru_cache(maxsize=20_000)
def _is_locked(pile: bytes) -> bool:
    """Whether a card that can only go home lies over a lower one of its suit."""
    return any(
        _is_settled(pile[: at + 1]) and any(card - card % 13 <= under < card for under in pile[:at])
        for at, card in enumerate(pile)
    )


class ClearingSearch:
    """A stage is a count of the cards that have left the tableau."""

    room = 1_000_000
    turn = 500
    proves: tuple[Result, ...] = ("won", "lost")

    def __init__(self, rules: Rules, layout: Layout) -> None:
        self._model = clearing.Clearing(rules, layout)
        self._soonest: dict[tuple[int, int], int] = {}
        self.start = self._model.start

    def ways(
        self, here: clearing.Position, seen: set[Hashable]
    ) -> Iterator[tuple[int, float, clearing.Position, clearing.Step]]:
        model, soonest = self._model, self._soonest
        if not seen:
            soonest.clear()
        if soonest.get(here[::2], here[1]) < here[1]:
            return
        for there, step in model.steps(here):
            left, time, top = there
            if soonest.get((left, top), time + 1) > time:
                soonest[left, top] = time
                seen.add(there)
                if not model.is_lost(left, step):
                    gone = (model.tableau & ~left).bit_count()
                    yield gone if left & model.tableau else WON, model.cost(there), there, step

    def moves(self, steps: list[clearing.Step]) -> list[Move]:
        return self._model.moves(steps)
