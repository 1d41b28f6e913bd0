"""The card in hand, and the gestures that move it, on a table that may be ahead of the server."""

from collections.abc import Iterator

from msgspec.structs import replace

from solitaire_client.library.prediction import turning_up
from solitaire_client.piles import only_target, pile_title, takes
from solitaire_client.screens.table.gestures import (
    Gesture,
    Held,
    Meaning,
    OpenMoves,
    Refusal,
    interpret,
)
from solitaire_engine.cards import DECK, UNSEEN, Card, label
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.moves import Move
from solitaire_engine.rules.description import GameInfo
from solitaire_engine.rules.judge import Rules
from solitaire_engine.view import Layout, Pile


class UnseenError(Exception):
    """The answer depends on a card that the server has yet to name."""


class GestureError(IllegalMoveError):
    """A gesture that means no move. It reads as a sentence."""

    def __init__(self, refusal: Refusal, message: str) -> None:
        super().__init__(message)
        self.refusal = refusal


class Hand:
    def __init__(self, game: GameInfo, rules: Rules, layout: Layout, *, live: bool) -> None:
        self.game, self.rules, self.layout, self.live = game, rules, layout, live
        self.in_turn = True
        self.held: Held | None = None

    @property
    def holding(self) -> Held | None:
        """What is held, unless it has since been covered or has gone."""
        return self.held and self._position(self.layout).holding(self.held)

    def run(self, source: str) -> tuple[Card, ...]:
        piles = self.layout.piles
        return self.rules.movable(self.rules.fits(piles), source, piles[source])

    def can_move(self, source: str) -> bool:
        return any(move.card and move.source == source for move in self.rules.legal(self.layout))

    def reach(self, pile: str) -> str:
        """The pile that this one's key means now."""
        return OpenMoves(self.game, self.layout.piles, (), live=self.live, in_turn=True).reach(pile)

    def targets(self) -> frozenset[str]:
        held = self.holding
        moves = self._position(self.layout).moves(held) if held else ()
        return frozenset(move.target for move in moves)

    def take(self, gesture: Gesture) -> Move | None:
        """The move to make, or None if a card was only picked up or put down.

        A gesture must mean the same however fast it comes, so this raises `UnseenError` if a card
        that is still turning up could change its meaning.
        """
        if (
            gesture.verb != "draw"
            and gesture.pile
            and self.reach(gesture.pile) in self._turning_up()
        ):
            raise UnseenError
        outcome = interpret(self._position(self.layout), self.held, gesture)
        for layout in self._possible_layouts() if gesture.verb != "draw" else ():
            if interpret(self._position(layout), self.held, gesture) != outcome:
                raise UnseenError
        held = outcome.held
        if held and held.source and held.card not in self.run(held.source):
            outcome = Meaning(Move(held.card, held.source, held.source), refusal="illegal")
        self.held = outcome.held
        if outcome.refusal:
            raise GestureError(outcome.refusal, self._explain(outcome.refusal, outcome.move))
        return outcome.move

    def _position(self, layout: Layout) -> OpenMoves:
        legal = self.rules.legal(layout)
        return OpenMoves(self.game, layout.piles, legal, live=self.live, in_turn=self.in_turn)

    def _turning_up(self) -> list[str]:
        piles = self.layout.piles.items()
        return [n for n, pile in piles if turning_up(n, pile) and pile.cards[-1] == UNSEEN]

    def _possible_layouts(self) -> Iterator[Layout]:
        piles = self.layout.piles
        names = self._turning_up()
        for card in DECK if names else ():
            named = {n: Pile((*piles[n].cards[:-1], card), piles[n].down) for n in names}
            yield replace(self.layout, piles=piles | named)

    def _explain(self, refusal: Refusal, move: Move | None) -> str:
        if move is None:
            return {
                "not_your_turn": "It is not your turn.",
                "face_down": "That card is face down.",
                "all_stay_home": "No card can leave a foundation now.",
            }[refusal]
        if refusal == "empty":
            return f"{pile_title(self.game, move.source).capitalize()} is empty."
        if refusal == "nowhere" and (only := only_target(self.game)):
            refusal, move = "illegal", move._replace(target=only.name)
        if refusal == "nowhere" and move.source in takes(self.game, "partner"):
            return f"No card in play pairs with {label(move.card)}."
        if refusal == "illegal" or (
            refusal == "nowhere" and move.card not in self.run(move.source)
        ):
            try:
                self.rules.judge(self.layout, move._replace(target=move.target or move.source))
            except IllegalMoveError as error:
                return str(error)
        card = label(move.card)
        return {
            "covered": f"{card} is covered.",
            "gone": f"{card} is no longer there to play.",
            "other_way": f"{card} fits only a foundation that runs the other way.",
        }.get(refusal, f"No pile takes {card}.")
