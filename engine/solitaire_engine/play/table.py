"""The table as the dealer knows it: the view, and the deal that lies under its unseen cards."""

from collections.abc import Sequence
from functools import partial
from typing import Final, get_args

from msgspec.structs import replace

from solitaire_engine.cards import UNSEEN, Card
from solitaire_engine.errors import IllegalMoveError, SetupError
from solitaire_engine.moves import DRAW, STOCK, Move, PileName
from solitaire_engine.rules.dealing import Deal, deal, lay_out
from solitaire_engine.rules.judge import Rules
from solitaire_engine.rules.parts import Game, Goal
from solitaire_engine.rules.parts import Mode as Mode
from solitaire_engine.rules.scoring import points_after, score_shown
from solitaire_engine.view import EMPTY, Played, View, advance

MODES: Final[tuple[Mode, ...]] = get_args(Mode)


def check_seats(game: Game, mode: Mode, seats: int) -> None:
    allowed = game.seats.get(mode)
    if allowed is None and game.only_live:
        raise SetupError(f"{game.name} is played live, by 2 to {game.only_live}.")
    if allowed and seats not in allowed:
        counts = f"{allowed[0]} to {allowed[-1]} seats" if len(allowed) > 1 else "one seat"
        raise SetupError(f"The mode {mode} takes {counts}.")


def is_shared(mode: Mode) -> bool:
    return mode in ("live", "turns")


def deals_for(
    rules: Rules, mode: Mode, seed: bytes, seats: int = 2, decks: Sequence[int] = ()
) -> list[Deal]:
    """Seats that share foundations get different deals, and racers the same one.

    `decks` says which of the seed's decks each seat gets, if they do not go in order. Racers all
    get the first that it lists.
    """
    if is_shared(mode):
        return [deal(rules, seed, deck) for deck in decks or range(seats)]
    return [deal(rules, seed, decks[0] if decks else 0)] * (1 if mode == "solo" else seats)


class Table:
    def __init__(self, rules: Rules, deals: Sequence[Deal], *, reveal: bool = False) -> None:
        """With `reveal`, the view shows every card: that is for replays and the solver."""
        self.rules = rules
        self.deals = deals
        self._peeks = [partial(_peek, cards) for cards in deals]
        self.points = (0,) * len(deals)
        layouts = (lay_out(rules, cards, reveal=reveal) for cards in deals)
        self.view = View(
            tuple(replace(each, score=score_shown(rules.game, 0, each.home)) for each in layouts),
            dict.fromkeys(rules.foundations, EMPTY) if rules.shared else {},
        )
        self.winner: int | None = None

    def play(self, seat: int, move: Move) -> tuple[Move, Played]:
        """Makes the move, and returns it as a record spells it, with its event."""
        if self.winner is not None:
            raise IllegalMoveError("The game is already won.")
        rules, view = self.rules, self.view
        # Most moves need no foundation, and putting the shared ones in costs more than judging.
        own = move.target in rules.tableau and move.source in rules.sources and not rules.has_base
        layout = view.layouts[seat] if own or move is DRAW else view.layout(seat)
        move = rules.judge(layout, move)
        event = rules.play(layout, move, seat, self._peeks[seat])
        if rules.game.scoring != "none":
            points = points_after(rules, self.points[seat], move, event)
            self.points = (*self.points[:seat], points, *self.points[seat + 1 :])
            event = replace(event, score=score_shown(rules.game, points, event.home))
            if rules.game.goal is Goal.EMPTY_RESERVE and move.source in rules.reserves:
                self.winner = seat if len(layout.piles[move.source].cards) == 1 else None
        self.view = advance(view, event)
        if event.home == rules.goal:
            self.winner = seat
        return move, event

    def cards_of(self, seat: int, pile: PileName) -> tuple[Card, ...]:
        """The pile from bottom to top, with its unseen cards shown."""
        dealt = self.deals[seat].get(pile, ())[:: -1 if pile == STOCK else 1]
        cards = enumerate(self.view.layout(seat).piles[pile].cards)
        return tuple(dealt[height] if card == UNSEEN else card for height, card in cards)

    def legal(self, seat: int) -> list[Move]:
        return [] if self.winner is not None else self.rules.legal(self.view.layout(seat))


def _peek(cards: Deal, pile: PileName, height: int) -> Card:
    # An unseen card has never moved, so it lies where the deal put it.
    return cards[pile][-1 - height if pile == STOCK else height]
