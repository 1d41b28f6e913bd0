"""Keys, arrows and the mouse, turned into gestures for the hand."""

from typing import Final, NamedTuple

from solitaire_client.piles import is_home, of_kind, takes
from solitaire_client.screens.keymap import Keymap, shifted
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Box
from solitaire_client.screens.table.gestures import CHOOSING, Gesture, key_gestures
from solitaire_client.screens.table.hand import GestureError, Hand, UnseenError
from solitaire_client.screens.table.layout import FAR, Plan, draws_at, spread
from solitaire_engine.moves import Move
from solitaire_engine.rules.description import GameInfo
from solitaire_engine.view import EMPTY

ARROWS: Final = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_DOUBLE_CLICK: Final = 0.28
_DOUBLE_DEAL: Final = 0.5
"""Seconds. A second row is costly and seldom wanted at once, so a slower double click counts."""


class Drag(NamedTuple):
    """Where the button went down, where it is, and whether the card was in hand already."""

    start: tuple[int, int]
    now: tuple[int, int]
    again: bool


class PileKeys:
    """The keys of each pile. A `wide` game has no row to spare, so there Shift sends a card up.
    Where cards do not go home `by_rank`, a pile's one key does all that there is to do."""

    def __init__(self, game: GameInfo, keymap: Keymap) -> None:
        self.gestures = key_gestures(game, keymap)
        self.build, self.up, self.pick = (
            {key: gesture.pile for key, gesture in self.gestures.items() if gesture.verb == verb}
            for verb in ("build", "home", "pick")
        )
        self.wide = any(shifted(key) in self.up for key in self.build)
        self.by_rank = bool(takes(game, "next_rank"))
        self.pairs = bool(takes(game, "partner"))

    def building(self, pile: str) -> str:
        """Its letter, or where letters have run out, its digit."""
        return next((key for key, name in (self.build | self.pick).items() if name == pile), "")

    def sending_up(self, pile: str) -> str:
        return next((key for key, name in self.up.items() if name == pile), "")


class Controls:
    """`take` returns the move to make, if there is one, and may raise as the hand does."""

    def __init__(self, game: GameInfo, keymap: Keymap, hand: Hand) -> None:
        self.game, self.keymap, self.hand = game, keymap, hand
        self.keys = PileKeys(game, keymap)
        self.cursor: str | None = None
        self._lift = 0
        """How many cards below its pile's top the cursor is."""
        self.drag: Drag | None = None
        self._last_press: Mouse | None = None
        self._pressed_to_play = False
        self._stock = draws_at(game)

    @property
    def choosing(self) -> bool:
        return self.hand.held == CHOOSING

    def knows(self, key: str) -> bool:
        return key in ("enter", *ARROWS) or key in self.keys.gestures

    def drop(self) -> bool:
        """Puts down whatever is in hand, and says whether anything was."""
        had = bool(self.hand.holding or self.choosing)
        self.hand.held, self.drag = None, None
        return had

    def cursor_at(self) -> tuple[str, int] | None:
        if self.cursor is None:
            return None
        if self.cursor == self._stock:
            return self._stock, 0
        lift = min(self._lift, max(0, len(self.hand.run(self.cursor)) - 1))
        return self.cursor, len(self.hand.layout.piles[self.cursor].cards) - 1 - lift

    def take(self, given: str | Mouse, plan: Plan) -> Move | None:
        return self._key(given, plan) if isinstance(given, str) else self._mouse(given, plan)

    def _key(self, key: str, plan: Plan) -> Move | None:
        if key in ARROWS:
            self._steer(plan, *ARROWS[key])
        elif key == "enter":
            return self._enter(plan)
        elif gesture := self.keys.gestures.get(key):
            self.cursor = None if gesture.pile else self.cursor
            try:
                return self.hand.take(gesture)
            except GestureError as error:
                if error.refusal != "only_home":
                    raise
                advice = f"{error} To send a card up, press {self.keys.sending_up(gesture.pile)}."
                raise GestureError(error.refusal, advice) from None
        return None

    def _mouse(self, mouse: Mouse, plan: Plan) -> Move | None:
        pile, height = self._under(plan, mouse.x, mouse.y)
        if mouse.kind == "drag":
            self.drag = self.drag and self.drag._replace(now=(mouse.x, mouse.y))
            return None
        if mouse.kind == "release":
            return self._release(pile, (mouse.x, mouse.y))
        if self._is_double(mouse, pile):
            return None
        in_hand = self.hand.holding
        move = self._press(mouse, pile, height)
        self._last_press, self._pressed_to_play = mouse, move is not None and not in_hand
        return move

    def _is_double(self, mouse: Mouse, pile: str | None) -> bool:
        """A double click deals one row, and where one click plays a card, plays one."""
        last = self._last_press
        if not last or last[:3] != mouse[:3] or last.at is None or mouse.at is None:
            return False
        if pile == self._stock:
            return self.game.draw != "turn" and mouse.at - last.at < _DOUBLE_DEAL
        plays = mouse.kind == "right" or self._pressed_to_play
        return plays and mouse.at - last.at < _DOUBLE_CLICK

    def _press(self, mouse: Mouse, pile: str | None, height: int | None) -> Move | None:
        hand, at = self.hand, (mouse.x, mouse.y)
        self.cursor, self.drag = None, None
        held = hand.held = hand.holding
        if pile is None or pile == self._stock:
            hand.held = None
            return hand.take(Gesture("draw")) if pile else None
        if mouse.kind == "right":
            return hand.take(Gesture("tap", pile, height))
        if pile in takes(self.game, "partner"):
            move = hand.take(Gesture("tap", pile))
            self.drag = Drag(at, at, False) if hand.holding else None
            return move
        places = pile in hand.targets() or is_home(self.game, pile) or not hand.can_move(pile)
        if held and pile != held.source and places:
            return hand.take(Gesture("pick", pile))
        hand.held = None
        if move := hand.take(Gesture("pick", pile, height)):
            return move
        picked = hand.holding
        self.drag = Drag(at, at, bool(held and picked and held[:2] == picked[:2]))
        return None

    def _release(self, pile: str | None, at: tuple[int, int]) -> Move | None:
        drag, held = self.drag, self.hand.held
        if not drag or not held:
            return None
        self.drag = None
        if pile is None or pile == self._stock:
            self.hand.held = None
        elif pile != held.source or (drag.again and at == drag.start):
            try:
                return self.hand.take(Gesture("pick", pile))
            except UnseenError:
                self.drag = drag  # The release is tried again once the card is named.
                raise
        return None

    def _under(self, plan: Plan, x: int, y: int) -> tuple[str | None, int | None]:
        """The pile at a cell, and the height of the card there, if it is one card."""
        for name, place in reversed(plan.places.items()):
            pile = self.hand.layout.piles.get(name, EMPTY)
            if place.info.kind == "slot" and not pile.cards:
                continue
            # The gap to a pile's right counts as the pile, so that no drop falls between two.
            area = place.area._replace(width=place.area.width + 1)
            if area.holds(x, y) and not name.startswith(FAR):
                for height, box, count in spread(place, pile, open_=self.game.open):
                    if box.holds(x, y):
                        return name, height if count == 1 or height < pile.down else None
                return name, None
        return None, None

    def _enter(self, plan: Plan) -> Move | None:
        at = self.cursor_at()
        if at is None:
            self._steer(plan, 0, 0)
            return None
        if at[0] == self._stock:
            self.hand.held = None
            return self.hand.take(Gesture("draw"))
        return self.hand.take(Gesture("pick", at[0], at[1] if self._lift else None))

    def _stops(self, plan: Plan) -> dict[str, Box]:
        """Where the cursor can be. The slots that are in play count as one row, below the rest."""
        piles, stops = self.hand.layout.piles, {}
        bottom = max(place.box.y for place in plan.places.values())
        for name, (info, box, *_) in plan.places.items():
            if info.kind != "slot" and not name.startswith(FAR):
                stops[name] = box
            elif info.kind == "slot":
                free = piles[name].cards and not any(piles[n].cards for n in info.covered_by)
                stops |= {name: box._replace(y=bottom)} if free or name == self.cursor else {}
        return stops

    def _steer(self, plan: Plan, across: int, down: int) -> None:
        boxes = self._stops(plan)
        if self.cursor is None:
            held = self.hand.holding
            first = next(p.name for p in of_kind(self.game, "tableau", "slot") if p.name in boxes)
            self.cursor, self._lift = held.source if held else first, 0
            if not held:
                return
        run = () if self.cursor == self._stock or self.hand.holding else self.hand.run(self.cursor)
        if down and 0 <= self._lift - down < len(run):
            self._lift -= down
            return
        here, self._lift = boxes[self.cursor], 0
        if across:
            row = sorted((box.x, name) for name, box in boxes.items() if box.y == here.y)
            self.cursor = row[(row.index((here.x, self.cursor)) + across) % len(row)][1]
        elif beyond := [name for name, box in boxes.items() if (box.y - here.y) * down > 0]:
            self.cursor = min(
                beyond, key=lambda name: (abs(boxes[name].y - here.y), abs(boxes[name].x - here.x))
            )
