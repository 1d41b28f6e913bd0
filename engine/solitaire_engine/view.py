"""What a player can see, and how an event changes it. Nothing here knows a rule or a secret.

Views are never changed in place, so one can be kept for undo or rollback at no cost.
"""

from collections.abc import Iterable
from typing import Final, TypeAlias

from msgspec import Struct, field

from solitaire_engine.cards import UNSEEN, Card
from solitaire_engine.errors import IllegalMoveError, quoted
from solitaire_engine.moves import ROTATE, STOCK, PileName


class Pile(Struct, frozen=True, omit_defaults=True, gc=False, cache_hash=True):
    """Cards from bottom to top. The lowest `down` of a tableau pile count as face down.

    A card that has never been shown is `??`. The stock keeps the cards seen on an earlier pass.
    """

    cards: tuple[Card, ...]
    down: int = 0


EMPTY: Final = Pile(())
Piles: TypeAlias = dict[PileName, Pile]


class Layout(Struct, frozen=True, omit_defaults=True, gc=False):
    """One seat's piles and counts. `redeals` counts the recycles or shifts used."""

    piles: Piles
    home: int = 0
    moves: int = 0
    redeals: int = 0
    score: int = 0


class View(Struct, frozen=True, omit_defaults=True, gc=False):
    """A layout for each seat, and the foundations that they share, if any."""

    layouts: tuple[Layout, ...]
    shared: Piles = field(default_factory=dict)

    def layout(self, seat: int) -> Layout:
        """The seat's layout, with the shared foundations among its piles."""
        own = self.layouts[seat]
        if not self.shared:
            return own
        return Layout(own.piles | self.shared, own.home, own.moves, own.redeals, own.score)


class Carry(Struct, frozen=True, gc=False, tag="carry", tag_field="do"):
    """As many cards as `cards` leave the top of `source`, and `cards` are added to `target`."""

    source: PileName
    target: PileName
    cards: tuple[Card, ...]


class Flip(Struct, frozen=True, gc=False, tag="flip", tag_field="do"):
    """The top card of `pile` turns face up."""

    pile: PileName
    card: Card


class Shift(Struct, frozen=True, gc=False, tag="shift", tag_field="do"):
    """The bottom card of `pile` goes to its top."""

    pile: PileName


Step: TypeAlias = Carry | Flip | Shift


class Played(Struct, frozen=True, omit_defaults=True, gc=False):
    """A seat made a move. The counts are the seat's, after it.

    In a race the other seat and watchers get the counts alone, with no move and no steps.
    """

    seat: int
    move: str = ""
    steps: tuple[Step, ...] = ()
    home: int = 0
    redeals: int = 0
    score: int = 0


def take_steps(piles: Piles, steps: Iterable[Step]) -> Piles:
    """Changes `piles`, and returns it."""
    for step in steps:
        if isinstance(step, Carry):
            source, target = piles[step.source], piles[step.target]
            piles[step.source] = Pile(source.cards[: -len(step.cards)], source.down)
            piles[step.target] = Pile(target.cards + step.cards, target.down)
        elif isinstance(step, Flip):
            pile = piles[step.pile]
            piles[step.pile] = Pile((*pile.cards[:-1], step.card), pile.down - 1)
        else:
            cards = piles[step.pile].cards
            piles[step.pile] = Pile(cards[1:] + cards[:1])
    return piles


def advance(view: View, event: Played) -> View:
    """The view after an event that is known to fit it."""
    seat, layouts = event.seat, [*view.layouts]
    before = layouts[seat]
    piles, shared = before.piles.copy(), view.shared
    if event.home == before.home or (target := _shared_target(view, event)) is None:
        take_steps(piles, event.steps)
    else:
        piles[target] = shared[target]
        shared = shared | {target: take_steps(piles, event.steps).pop(target)}
    layouts[seat] = Layout(piles, event.home, before.moves + 1, event.redeals, event.score)
    return View(tuple(layouts), shared)


def _shared_target(view: View, event: Played) -> PileName | None:
    """Only a move's first step can reach a shared foundation, and no card leaves one."""
    first = event.steps[0] if event.steps else None
    return first.target if isinstance(first, Carry) and first.target in view.shared else None


def apply(view: View, event: Played) -> View:
    """The view after an event that a server sent, or an `IllegalMoveError` if it does not fit."""
    if fault := _misfit(view, event):
        raise IllegalMoveError(f"The event {quoted(event.move)} does not fit the view: {fault}.")
    return advance(view, event)


def _misfit(view: View, event: Played) -> str | None:
    if not 0 <= event.seat < len(view.layouts):
        return f"there is no seat {event.seat}"
    layout = view.layouts[event.seat]
    # Only a shift of piles that each hold one card, or a rotation of no cards, has no steps.
    idle = event.redeals > layout.redeals or event.move == str(ROTATE)
    if event.move and not event.steps and not idle:
        return "it has no steps. To make a move of your own, use Position.after"
    if len(words := event.move.split()) == 3:
        first = event.steps[0] if event.steps else None
        if not (isinstance(first, Carry) and [*first.cards[:1], first.source] == words[:2]):
            return "its steps are those of another move"
    piles = layout.piles.copy()
    if event.home != layout.home and (target := _shared_target(view, event)):
        piles[target] = view.shared[target]
    for step in event.steps:
        names = (step.source, step.target) if isinstance(step, Carry) else (step.pile,)
        if strays := [name for name in names if name not in piles]:
            return f"there is no pile {quoted(strays[0])}"
        if not _can_take(piles[names[0]], step):
            return f"{names[0]} does not hold those cards"
        take_steps(piles, (step,))
    return None


def _can_take(pile: Pile, step: Step) -> bool:
    if isinstance(step, Flip):
        return 0 < pile.down == len(pile.cards) and pile.cards[-1] in (step.card, UNSEEN)
    if isinstance(step, Shift):
        return bool(pile.cards)
    # Cards that are drawn or recycled arrive in the opposite order, and may be seen only then.
    top, orders = pile.cards[-len(step.cards) :], [step.cards, step.cards[::-1]]
    if step.target == STOCK:
        orders.append(step.cards[:1] + step.cards[:0:-1])  # A rotation
    return 0 < len(step.cards) == len(top) and any(
        all(held == card or UNSEEN in (held, card) for held, card in zip(top, cards, strict=True))
        for cards in orders
    )
