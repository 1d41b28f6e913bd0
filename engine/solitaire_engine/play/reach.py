"""A quick proof that a table is dead, by imagining that what is once possible stays possible.

That only flatters the player. If even then there is no progress, there is no need to try the
orders in which cards can shuttle between piles and off the foundations, which are countless.
"""

from typing import TypeAlias

from solitaire_engine.cards import Card
from solitaire_engine.play.lookahead import Lookahead
from solitaire_engine.rules.tables import NO_CARD
from solitaire_engine.view import Pile

Height: TypeAlias = tuple[int, int]
"""A pile's place, and a number of cards that it might be left with, or be built up to."""


def out_of_reach(look: Lookahead, waste: list[Card], *, back: bool) -> bool:
    """True only if no moves make progress, with these waste cards. False proves nothing."""
    game = look.rules.game
    if game.tableau.waste_covers:
        return False
    reach = _Reach(look, back=back and game.back)
    while reach.grow():
        if reach.frees_a_card or any(card in reach.built or card in reach.homes for card in waste):
            return False
    # More cards home needs a newcomer, and some foundation taller than it is now.
    taller = any(height > len(look.start[place].cards) for place, height in reach.heights)
    return not (reach.sends_a_card and taller)


class _Reach:
    def __init__(self, look: Lookahead, *, back: bool) -> None:
        self._look, self._back = look, back
        self.heights: set[Height] = set()
        self.built: set[Card] = set()
        """The cards that some tableau pile might take."""
        self.homes: dict[Card, set[Height]] = {}
        """The cards that some foundation might take, and how tall it would then be."""
        self.frees_a_card = self.sends_a_card = False
        self._lifts: set[tuple[Card, int, int]] = set()
        self._fresh = {(place, len(pile.cards)) for place, pile in enumerate(look.start)}

    def grow(self) -> bool:
        """Adds what one more move would allow, and says whether that is anything."""
        known = len(self.heights), len(self.built)
        for place, height in self._fresh - self.heights:
            self._add(place, height)
        for card, place, left in self._lifts:
            if card in self.built or card in self.homes:
                self._try(card, place, left)
        return known != (len(self.heights), len(self.built)) or not self._fresh <= self.heights

    def _add(self, place: int, height: int) -> None:
        look, fits = self._look, self._look.fits
        name, whole = look.names[place], look.start[place]
        pile = Pile(whole.cards[:height], min(whole.down, max(height - 1, 0)))
        self.heights.add((place, height))
        if place < look.reserves_at:
            self.built |= fits.onto[name][pile.cards[-1] if pile.cards else NO_CARD]
        elif place >= look.homes_at:
            for card in fits.home[name][height]:
                self.homes.setdefault(card, set()).add((place, height + 1))
        # A card that has come to lie higher than the pile began is counted where it came from.
        if height <= len(whole.cards):
            run = look.rules.movable(fits, name, pile)
            self._lifts |= {(card, place, at) for at, card in enumerate(run, height - len(run))}

    def _try(self, card: Card, place: int, left: int) -> None:
        look = self._look
        at_home = place >= look.homes_at
        builds = card in self.built and (self._back or not at_home)
        goes_home = card in self.homes and (place, left + 1) in self.heights
        if builds and at_home:
            self.built |= look.fits.on[card]
        if goes_home:
            self._fresh |= self.homes[card]
            self.sends_a_card |= not at_home
        if builds or goes_home:
            self._fresh.add((place, left))
            self.frees_a_card |= look.frees(look.start, place, left)
