"""Which cards drawing alone can bring to the top of the waste."""

from collections.abc import Mapping
from functools import lru_cache

from solitaire_engine.cards import Card
from solitaire_engine.moves import STOCK, WASTE
from solitaire_engine.rules.judge import Rules
from solitaire_engine.rules.parts import ToWaste
from solitaire_engine.view import Layout


def waste_cards(rules: Rules, layout: Layout) -> dict[Card, int]:
    """Each card that drawing alone can bring to the top of the waste, and the draws it takes."""
    stock = rules.game.stock
    if not isinstance(stock, ToWaste):
        return {}
    turned = layout.piles[WASTE].cards
    cards = turned + layout.piles[STOCK].cards[::-1]
    recycles = stock.passes is None or layout.redeals + 1 < stock.passes
    found: dict[Card, int] = {}
    for place, draws in waste_tops(len(cards), len(turned), stock.draw, recycles).items():
        found.setdefault(cards[place], draws)
    return found


@lru_cache(maxsize=4096)
def waste_tops(size: int, turned: int, step: int, recycles: bool) -> Mapping[int, int]:
    """The same by place, among `size` cards in the order drawn, of which `turned` have been."""

    def a_pass(start: int) -> list[int]:
        return [start, *(min(count, size) for count in range(start + step, size + step, step))]

    found: dict[int, int] = {}
    # A second recycle only repeats the first.
    for draws, count in enumerate(a_pass(turned) + a_pass(0) * recycles):
        if count:
            found.setdefault(count - 1, draws)
    return found
