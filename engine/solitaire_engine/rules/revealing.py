"""The steps that can show an unseen card: a draw, a rotation, a flip or a refill."""

from collections.abc import Callable
from typing import TypeAlias

from solitaire_engine.cards import UNSEEN, Card
from solitaire_engine.moves import STOCK, WASTE, PileName
from solitaire_engine.rules.parts import DealRow, Game, ToWaste
from solitaire_engine.view import Carry, Flip, Piles, Shift, Step

Peek: TypeAlias = Callable[[PileName, int], Card]
"""Shows the unseen card at a height in a pile. Only a `Table` has a real one."""


def blind(_pile: PileName, _height: int) -> Card:
    return UNSEEN


def drawn(game: Game, tableau: tuple[PileName, ...], piles: Piles, peek: Peek) -> tuple[Step, ...]:
    stock = game.stock
    if isinstance(stock, ToWaste):
        if not piles[STOCK].cards:
            return (Carry(WASTE, STOCK, piles[WASTE].cards[::-1]),)
        turn = Carry(STOCK, WASTE, _off_the_stock(piles, stock.draw, peek))
        if piles[STOCK].down:
            return turn, *turned_up(piles, STOCK, len(piles[STOCK].cards) - 1, peek)
        return (turn,)
    if isinstance(stock, DealRow):
        row = _off_the_stock(piles, len(tableau), peek)
        dealt = zip(tableau, row, strict=False)
        return tuple(Carry(STOCK, name, (card,)) for name, card in dealt)
    return tuple(Shift(name) for name in tableau if len(piles[name].cards) > 1)


def shown(piles: Piles, name: PileName, height: int, peek: Peek) -> Card:
    card = piles[name].cards[height]
    return peek(name, height) if card == UNSEEN else card


def turned_up(piles: Piles, name: PileName, left: int, peek: Peek) -> tuple[Step, ...]:
    """The flip, if any, that follows when a pile is cut to `left` cards."""
    if left and left == piles[name].down:
        return (Flip(name, shown(piles, name, left - 1, peek)),)
    return ()


def rotated(piles: Piles, peek: Peek) -> tuple[Step, ...]:
    """The rest of the stock is turned up first, because an unseen card may never move."""
    rest = _off_the_stock(piles, len(piles[STOCK].cards), peek)
    cards = piles[WASTE].cards + rest
    steps = Carry(STOCK, WASTE, rest), Carry(WASTE, STOCK, (cards[1:] + cards[:1])[::-1])
    return tuple(step for step in steps if step.cards)


def _off_the_stock(piles: Piles, count: int, peek: Peek) -> tuple[Card, ...]:
    cards = piles[STOCK].cards
    height = len(cards)
    turned: tuple[Card, ...] = ()
    for card in cards[: -count - 1 : -1]:
        height -= 1
        turned += (peek(STOCK, height) if card == UNSEEN else card,)
    return turned
