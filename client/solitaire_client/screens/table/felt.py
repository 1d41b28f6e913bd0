"""A view on the felt, for a room, the guide or a replay: its plan, its motion and its controls."""

from collections.abc import Sequence

from solitaire_client.piles import in_rounds
from solitaire_client.screens.keymap import Keymap, key_name
from solitaire_client.screens.paint.canvas import Box, Canvas, Span
from solitaire_client.screens.table.alone import plan_alone
from solitaire_client.screens.table.bars import SeatTag, note_span
from solitaire_client.screens.table.controls import Controls
from solitaire_client.screens.table.crowded import draw_strips, plan_crowded
from solitaire_client.screens.table.drawing import Scene, draw_stock_order, draw_table, point_at
from solitaire_client.screens.table.hand import Hand
from solitaire_client.screens.table.layout import (
    FAR,
    Plan,
    draws_at,
    piles_seen,
    plan_shared,
    seats_from,
)
from solitaire_client.screens.table.motion import Motion, box_of, draw_carried, without
from solitaire_engine.cards import UNSEEN, Card
from solitaire_engine.moves import DRAW, STOCK, Move
from solitaire_engine.rules.description import GameInfo
from solitaire_engine.rules.judge import Rules
from solitaire_engine.view import Piles, View


class Felt:
    """`seat` is the one whose piles are nearest. With no `keymap`, the cards are only watched."""

    def __init__(
        self,
        game: GameInfo,
        rules: Rules,
        view: View,
        seat: int,
        keymap: Keymap | None = None,
        *,
        live: bool = False,
    ) -> None:
        self.game, self.rules, self.view, self.seat = game, rules, view, seat
        self.seats = seats_from(seat, len(view.layouts))
        self.retired: set[int] = set()
        """The seats whose cards lie on the table, but will not be played."""
        self.piles = piles_seen(view, seat)
        self.motion = Motion(game)
        self.motion.deal(self.piles, 0, fly=False)
        self.hand = Hand(game, rules, view.layout(seat), live=live)
        self.controls = Controls(game, keymap, self.hand) if keymap else None
        self.owners: dict[str, int] = {}
        """The seat that last played on each shared foundation."""
        self.hint: Move | None = None
        self.reveal = False
        self._planned: tuple[Box, Plan] | None = None

    def see(self, view: View, now: float, *, fly: bool) -> None:
        if view != self.view:
            self.view, self.piles = view, piles_seen(view, self.seat)
            self.hand.layout, self.hint = view.layout(self.seat), None
            self.motion.see(self.piles, now, fly=fly)

    def plan(self, room: Box) -> Plan:
        if self._shows_stock:
            room = room._replace(height=room.height - 1)
        if not self._planned or self._planned[0] != room:
            if not self.view.shared:
                plan = plan_alone(self.game, room)
            elif len(self.seats) > 2 or in_rounds(self.game):
                plan = plan_crowded(self.game, len(self.seats), room)
            else:
                plan = plan_shared(self.game, room)
            self._planned = room, plan
        return self._planned[1]

    def playable(self, side: str = "") -> dict[str, Card]:
        """The top cards that can go home: mine, or with `FAR` so many times, another's."""
        piles, rules = self.piles, self.rules
        if not rules.in_order:
            return {}
        tops = {side + name: piles[side + name].cards[-1:] for name in rules.sources}
        return {
            name: top[0]
            for name, top in tops.items()
            if top and top[0] != UNSEEN and rules.homes(piles, top[0])
        }

    def contested(self) -> dict[str, Card]:
        """The piles, mine and others', that hold a card with more holders than spots."""
        mine = self.playable() if self.view.shared else {}
        if not mine:
            return {}
        sides = (n for n, seat in enumerate(self.seats) if n and seat not in self.retired)
        hands = [mine, *(self.playable(FAR * side) for side in sides)]
        scarce = {
            card
            for card in mine.values()
            if sum(card in hand.values() for hand in hands)
            > len(self.rules.homes(self.piles, card))
        }
        return {name: card for hand in hands for name, card in hand.items() if card in scarce}

    def draw(
        self,
        canvas: Canvas,
        room: Box,
        now: float,
        *,
        marks: bool = True,
        tags: Sequence[SeatTag] = (),
        pointed: tuple[str, Card] | None = None,
    ) -> Plan:
        """`tags` begin with the nearest seat's. `pointed` is a pile of its, and a card there."""
        plan, controls, held = self.plan(room), self.controls, self.hand.holding
        self.motion.flying(now)
        piles = self.motion.landed(self.piles)
        drag = controls.drag if controls and held else None
        carried = drag is not None and drag.now != drag.start
        if held and carried:
            piles[held.source] = without(piles[held.source], held.height)
        scene, look = self._scene(piles, marks), canvas.look
        draw_table(canvas, plan, scene)
        if plan.strips and tags:
            draw_strips(canvas, plan, self.game, self.piles, tags)
        elif plan.far and tags:
            name = Span(tags[1].name, look.seats[tags[1].seat], True)
            x = plan.places[FAR + self.rules.tableau[0]].box.x
            canvas.spans(x, plan.far.y, [name, note_span(look, tags[1])])
        if pointed:
            point_at(canvas, plan, scene, *pointed)
        if STOCK in piles and piles[STOCK].cards and self._shows_stock:
            draw_stock_order(
                canvas, Box(room.x + 1, room.bottom - 1, room.width - 2, 1), piles[STOCK]
            )
        self.motion.draw(canvas, plan, now, self.seats)
        if held and drag and carried:
            pile = self.piles[held.source]
            box = box_of(plan, held.source, pile, held.height)
            at = box.x + drag.now[0] - drag.start[0], box.y + drag.now[1] - drag.start[1]
            draw_carried(canvas, plan.places[held.source], self.seat, pile, held.height, at)
        return plan

    @property
    def _shows_stock(self) -> bool:
        return self.game.open or (self.reveal and not self.view.shared)

    def _scene(self, piles: Piles, marks: bool) -> Scene:
        held, hint, targets = self.hand.holding, self.hint, self.hand.targets()
        lifted = {held.source: held.height} if held else {}
        if hint and not held:
            targets = frozenset({draws_at(self.game) if hint == DRAW else hint.target})
            if hint != DRAW:
                cards = self.piles[hint.source].cards
                lifted = {hint.source: len(cards) - 1 - cards[::-1].index(hint.card)}
        signs = dict.fromkeys(self.playable(), "▲") | dict.fromkeys(self.contested(), "!")
        return Scene(
            self.game,
            piles,
            self.view.layouts[self.seat].redeals,
            labels=self._labels(targets if held else frozenset()),
            marks=signs if marks else {},
            held=lifted,
            lit=self.motion.lit,
            targets=targets,
            owners=self.owners,
            cursor=self.controls.cursor_at() if self.controls else None,
            reveal=self.reveal,
            seats=self.seats,
        )

    def _labels(self, targets: frozenset[str]) -> dict[str, str]:
        if not self.controls:
            return {}
        keys = self.controls.keys
        labels = {draws_at(self.game): key_name(self.controls.keymap.draw).lower()}
        for pile in self.game.piles:
            if (key := keys.building(pile.name)) and (pile.gives != "nothing" or targets):
                two = keys.by_rank and not keys.wide and not targets
                up = f" ↑{keys.sending_up(pile.name)}" if two else ""
                labels[self.hand.reach(pile.name)] = key + up
        held = self.hand.holding
        homes = self.rules.foundations
        for name in targets & homes.keys():
            labels[name] = "+" if homes[name].step >= 0 or (held and held.source in homes) else "-"
        return labels
