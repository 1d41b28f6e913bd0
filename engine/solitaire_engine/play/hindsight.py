"""What a seat missed or lacked, for when a match is over and its cards are no longer secret."""

from typing import NamedTuple

from solitaire_engine.cards import RANK, Card
from solitaire_engine.moves import STOCK, WASTE, Move, PileName
from solitaire_engine.play.progress import way_on
from solitaire_engine.play.table import Table
from solitaire_engine.play.waste import waste_cards
from solitaire_engine.view import Layout, Pile


class MissedMoves(NamedTuple):
    """Moves that would have made progress."""

    moves: tuple[Move, ...]


class Blocked(NamedTuple):
    """A card that could have been played, had it not been `under` so many others."""

    card: Card
    pile: PileName
    under: int
    face_down: bool


def hindsight(table: Table, seat: int) -> MissedMoves | Blocked | None:
    rules, layout = table.rules, _revealed(table, seat, STOCK)
    # The search tries the stock first, but a card in plain view is the one to point out.
    for move in rules.legal(table.view.layout(seat)):
        if move.target in rules.foundations and move.source not in rules.foundations:
            return MissedMoves((move,))
    way = way_on(rules, layout)
    if way.moves:
        return MissedMoves(way.moves)
    if not (way.dead and rules.in_order):
        return None
    layout = _revealed(table, seat, *table.deals[seat])
    reachable, found = waste_cards(rules, layout), []
    for name in (*rules.tableau, *rules.reserves, *(STOCK, WASTE) * rules.has_waste):
        cards, down = layout.piles[name].cards, layout.piles[name].down
        for height, card in enumerate(cards):
            under, in_stock = len(cards) - 1 - height, name in (STOCK, WASTE)
            if (card not in reachable if in_stock else under) and rules.homes(layout.piles, card):
                found.append(Blocked(card, name, under, height < down))
    # The lowest card holds up the most others.
    return min(found, key=lambda each: (RANK[each.card], each.under), default=None)


def _revealed(table: Table, seat: int, *names: PileName) -> Layout:
    """The seat's layout, with the unseen cards of these piles shown."""
    layout = table.view.layout(seat)
    piles = layout.piles | {
        name: Pile(table.cards_of(seat, name), layout.piles[name].down)
        for name in names
        if name in layout.piles
    }
    return Layout(piles, layout.home, layout.moves, layout.redeals, layout.score)
