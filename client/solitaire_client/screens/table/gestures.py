"""What a key, a tap or a drag means, worked out from the legal moves and the kinds of the piles.

The browser's `table/gestures.js` is the same function. `tests/cases/gestures.jsonl` defines both.
"""

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple, TypeAlias

from solitaire_client.screens.keymap import Keymap, shifted
from solitaire_engine.cards import RANK, Card
from solitaire_engine.moves import ANY_FOUNDATION, DRAW, Move
from solitaire_engine.rules.description import GameInfo, PileInfo
from solitaire_engine.view import Piles

Verb: TypeAlias = Literal["draw", "choose", "build", "home", "pick", "tap", "drop", "+", "-"]
Refusal: TypeAlias = Literal[
    "not_your_turn",
    "empty",
    "face_down",
    "covered",
    "gone",
    "nowhere",
    "only_home",
    "other_way",
    "all_stay_home",
    "illegal",
]


class Gesture(NamedTuple):
    """With a `height`, it is about that card of the pile and no other. A drop has a `target`."""

    verb: Verb
    pile: str = ""
    height: int | None = None
    target: str = ""


class Held(NamedTuple):
    """A card in hand, which stays on its pile of `size` cards until it is placed. Unless it is
    `exact`, a card that lies on it may move instead."""

    source: str
    height: int
    card: Card
    size: int
    exact: bool


CHOOSING: Final = Held("", 0, "", 0, False)
"""Nothing is in hand, but the next pile's key picks its card up."""


class Meaning(NamedTuple):
    """A move to make, and what is in hand afterwards. With a `refusal`, the move was only tried."""

    move: Move | None = None
    held: Held | None = None
    refusal: Refusal | None = None


class OpenMoves:
    """One seat's piles, the shared ones among them, and its legal moves."""

    def __init__(
        self, game: GameInfo, piles: Piles, legal: Sequence[Move], *, live: bool, in_turn: bool
    ) -> None:
        self.game, self.piles = game, piles
        self.live, self.in_turn = live, in_turn
        self.info: dict[str, PileInfo] = {pile.name: pile for pile in game.piles}
        # A pair is listed once, but either of its cards may begin it.
        pairs = (move for move in legal if move.card and self.pairs(move.target))
        self.legal = [*legal, *(Move(piles[to].cards[-1], to, source) for _, source, to in pairs)]

    def pairs(self, pile: str) -> bool:
        return self.info[pile].takes == "partner"

    def has(self, kind: str) -> bool:
        return any(pile.kind == kind for pile in self.game.piles)

    def is_covered(self, pile: str) -> bool:
        return any(self.piles[name].cards for name in self.info[pile].covered_by)

    def reach(self, pile: str) -> str:
        """The pile that a key means. An empty slot's key passes to the next card up its column."""
        own = self.info[pile]
        if own.kind != "slot" or self.piles[pile].cards:
            return pile
        slots = (each for each in self.game.piles if each.kind == "slot")
        column = [s for s in slots if int(s.x) == int(own.x) and self.piles[s.name].cards]
        return max(column, key=lambda slot: slot.y, default=own).name

    def is_home(self, pile: str) -> bool:
        return self.info[pile].kind == "foundation"

    def height(self, move: Move) -> int:
        """Of two like cards in a pile, a move names the upper."""
        cards = self.piles[move.source].cards
        return len(cards) - 1 - cards[::-1].index(move.card)

    def moves(self, held: Held) -> list[Move]:
        """The moves of what is in hand, deepest card first."""
        own = (move for move in self.legal if move.card and move.source == held.source)
        highest = held.height if held.exact else held.size
        return sorted((m for m in own if held.height <= self.height(m) <= highest), key=self.height)

    def hold(self, pile: str, height: int | None = None) -> Held:
        """With no `height`, the deepest card that has a move, or else the top one."""
        cards, exact = self.piles[pile].cards, height is not None
        if height is None:
            moves = self.moves(Held(pile, 0, "", len(cards), False))
            height = self.height(moves[0]) if moves else len(cards) - 1
        return Held(pile, height, cards[height], len(cards), exact)

    def holding(self, held: Held | None) -> Held | None:
        """What is held, unless its pile has changed since."""
        cards = self.piles[held.source].cards if held and held.source else ()
        intact = held and cards and len(cards) == held.size and cards[held.height] == held.card
        return held if intact else None


def key_gestures(game: GameInfo, keymap: Keymap) -> dict[str, Gesture]:
    """What each key does. A wide game has no row to spare, so there Shift sends a card home."""

    def named(*kinds: str) -> list[str]:
        return [pile.name for pile in game.piles if pile.kind in kinds and not pile.covered_by]

    side, main = named("cell", "reserve"), named("tableau", "slot")
    lettered = numbered = side + main
    upper = len(lettered) if len(lettered) <= 10 else -(-len(lettered) // 2)
    if named("cell") or len(side) > 4:
        # These take the upper row, or both rows, and the digits are the tableau's.
        numbered, upper = main, len(side)
        if len(side) > 10:
            lettered, upper = side, -(-len(side) // 2)
    wide = len(lettered) > len(keymap.build)
    letters = keymap.wide[:upper] + keymap.wide[10:] if wide else keymap.build
    build = dict(zip(letters, lettered, strict=False))
    home = {} if wide else dict(zip(keymap.up, lettered, strict=False))
    pick = dict(zip("123456789", numbered, strict=False))
    for waste in named("waste"):
        build[keymap.waste[0]] = pick["0"] = waste
        if not wide and game.stock_in_play:
            build[keymap.waste[1]] = named("stock")[0]
        elif not wide:
            home[keymap.waste[1]] = waste
    (home if wide else pick).update({shifted(key): name for key, name in (home | build).items()})
    return {
        **{key: Gesture("pick", name) for key, name in pick.items()},
        **{key: Gesture("home", name) for key, name in home.items()},
        **{key: Gesture("build", name) for key, name in build.items()},
        **{"+": Gesture("+"), "=": Gesture("+"), "-": Gesture("-")},
        keymap.draw: Gesture("draw"),
        keymap.choose: Gesture("choose"),
    }


def interpret(position: OpenMoves, held: Held | None, gesture: Gesture) -> Meaning:
    verb, pile, height, target = gesture
    if not position.in_turn:
        return Meaning(refusal="not_your_turn")
    holding = position.holding(held)
    if verb == "draw":
        # The card stays in hand, so that a key meant as its destination moves no other.
        return Meaning(DRAW, holding)
    if verb == "choose":
        return Meaning(held=None if holding or held == CHOOSING else CHOOSING)
    if held == CHOOSING:
        verb = "pick" if verb in ("build", "home") else verb
    elif held and not holding and verb not in ("tap", "drop"):
        return _refuse("gone", held)
    if verb in ("+", "-"):
        return _signed(position, holding, verb)
    if verb not in ("tap", "drop"):
        pile = position.reach(pile)
    if verb == "home" and (position.pairs(pile) or not position.has("foundation")):
        verb = "build"
    if verb == "tap" and position.pairs(pile):
        is_stock = position.info[pile].kind == "stock"
        plays = any(move.card and move.source == pile for move in position.legal)
        if is_stock and (not plays or (holding and holding.source == pile)):
            return Meaning(DRAW)
        # A tap on a card that has another use is a change of mind.
        if holding and plays and pile not in (m.target for m in position.moves(holding)):
            holding = holding if pile == holding.source else None
    if holding and verb != "drop":
        if pile != holding.source:
            return _place(position, holding, pile)
        if verb == "tap":
            return Meaning()
        return _home(position, holding) if verb == "home" else _again(position, holding)

    cards, down = position.piles[pile].cards, position.piles[pile].down
    if not cards:
        return Meaning(Move("", pile, ""), refusal="empty")
    if (len(cards) - 1 if height is None else height) < down:
        return Meaning(refusal="face_down")
    held = position.hold(pile, height)
    if held.card in cards[held.height + 1 :] or position.is_covered(pile):
        return _refuse("covered", held)
    if verb == "drop":
        return _place(position, held, target)
    if verb == "home":
        return _home(position, held)
    if verb == "build":
        return _build(position, held)
    # Where one pile takes every card, there is nothing to choose.
    choice = sum(each.takes != "nothing" for each in position.game.piles) != 1
    # A stray tap must not take a card back from a foundation.
    if (verb == "pick" and choice) or (position.is_home(pile) and position.moves(held)):
        return Meaning(held=held)
    return _best(position, held)


def _best(position: OpenMoves, held: Held) -> Meaning:
    return _home(position, held) if _homes(position, held) else _build(position, held)


def _home(position: OpenMoves, held: Held) -> Meaning:
    homes = _homes(position, held)
    if not homes:
        card = held.card if held.exact else position.piles[held.source].cards[-1]
        return Meaning(Move(card, held.source, ANY_FOUNDATION), refusal="illegal")
    if len({position.info[move.target].step for move in homes}) > 1:
        return _ask(position, homes[0])
    return _send_home(position, held, homes[0])


def _build(position: OpenMoves, held: Held) -> Meaning:
    piles, info = position.piles, position.info
    builds = [move for move in position.moves(held) if not position.is_home(move.target)]

    def like_for_like(move: Move) -> bool:
        return not piles[move.target].cards and info[move.target].kind == info[move.source].kind

    if any(like_for_like(move) and position.height(move) == 0 for move in builds):
        builds = [move for move in builds if not like_for_like(move)]
    homes = _homes(position, held)
    if not position.moves(held) and held.height < held.size - 1:
        # The judge can say whether these cards are no run, or too long a one.
        return Meaning(Move(held.card, held.source, held.source), refusal="illegal")
    # Only a card that goes home by rank can be of use on the way, and never in a cell.
    parks = all(info[move.target].kind == "cell" for move in builds)
    if homes and builds and (parks or info[homes[0].target].takes != "next_rank"):
        return _home(position, held)
    if builds and position.pairs(held.source):
        # Even with one partner: a player who goes on to tap it would hit the card beneath.
        return Meaning(held=held)
    if not builds:
        if not homes:
            return _refuse("nowhere", held)
        # Were one key to do both in a live match, the opponent's play would change its meaning.
        return _refuse("only_home", held) if position.live else _home(position, held)

    def cost(move: Move) -> tuple[int, bool, bool, bool]:
        """More cards; on a card; in a space, sooner than any other empty pile; on its own suit."""
        under = piles[move.target].cards
        suited = bool(under) and under[-1][1] == move.card[1]
        return position.height(move), not under, info[move.target].kind != "tableau", not suited

    best = min(builds, key=cost)
    on_cards = [move for move in builds if move.card == best.card and piles[move.target].cards]
    # With one deck a card has two places at most, and much alike. With more, the choice matters.
    # Where whole suits go home, the card's own suit settles it.
    matters = position.game.cards > 52 and all(p.takes != "whole_suit" for p in info.values())
    return _ask(position, best) if len(on_cards) > 1 and matters else Meaning(best)


def _place(position: OpenMoves, held: Held, target: str) -> Meaning:
    fitting = [move for move in position.moves(held) if move.target == target]
    if not position.is_home(target):
        tried = Move(_meant(position, held, target), held.source, target)
        return Meaning(fitting[0]) if fitting else Meaning(tried, refusal="illegal")
    if position.live and not fitting:
        # The opponent may just have filled this foundation, and left its twin.
        suit = position.info[target].suit
        fitting = [m for m in _homes(position, held) if position.info[m.target].suit == suit]
    if fitting:
        return _send_home(position, held, fitting[0])
    card = held.card if held.exact else position.piles[held.source].cards[-1]
    return Meaning(Move(card, held.source, target), refusal="illegal")


def _meant(position: OpenMoves, held: Held, target: str) -> Card:
    """The card to ask the judge about. A run that is too long has no move to name it by."""
    under = position.piles[target].cards
    if held.exact or not under or position.info[target].kind != "tableau":
        return held.card
    cards = position.piles[held.source].cards if position.has("cell") else ()
    return next((c for c in reversed(cards) if RANK[c] + 1 == RANK[under[-1]]), held.card)


def _again(position: OpenMoves, held: Held) -> Meaning:
    """A card's own pile takes a shorter run, if one pile would take either, or else plays it."""
    moves = position.moves(held)
    if len(moves) == 1 and position.pairs(held.source):
        return Meaning(moves[0])
    targets = [move.target for move in moves]
    heights = sorted({position.height(move) for move in moves if targets.count(move.target) > 1})
    if len(heights) > 1:
        return Meaning(held=position.hold(held.source, heights[1])._replace(exact=False))
    return _best(position, held)


def _signed(position: OpenMoves, held: Held | None, sign: str) -> Meaning:
    """Sends the card to a rising or a falling foundation, or picks up the next that can leave."""
    from_home = held is not None and position.is_home(held.source)
    if held and not (from_home and sign == "-"):
        homes = _homes(position, held)
        falling = sign == "-"
        for move in homes:
            if from_home or (position.info[move.target].step < 0) == falling:
                return _send_home(position, held, move)
        return _refuse("other_way", held) if homes else _home(position, held)
    leaving = {move.source for move in position.legal if move.card}
    sources = [name for name in position.info if position.is_home(name) and name in leaving]
    if not sources:
        return Meaning(refusal="all_stay_home")
    after = sources.index(held.source) + 1 if held and held.source in sources else 0
    return Meaning(held=position.hold(sources[after % len(sources)]))


def _homes(position: OpenMoves, held: Held) -> list[Move]:
    return [move for move in position.moves(held) if position.is_home(move.target)]


def _send_home(position: OpenMoves, held: Held, move: Move) -> Meaning:
    """A bare `f` means the first foundation that fits, and its twin if the opponent is quicker."""
    first = position.live and move == _homes(position, held)[0]
    return Meaning(move._replace(target=ANY_FOUNDATION) if first else move)


def _ask(position: OpenMoves, move: Move) -> Meaning:
    return Meaning(held=position.hold(move.source, position.height(move)))


def _refuse(refusal: Refusal, held: Held) -> Meaning:
    return Meaning(Move(held.card, held.source, ""), refusal=refusal)
