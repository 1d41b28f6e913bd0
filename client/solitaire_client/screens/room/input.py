"""A seat's keys and clicks while a game is in play, made into moves in the order they came."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from solitaire_client.library.room import rules_of
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Box
from solitaire_client.screens.room.header import felt_in
from solitaire_client.screens.room.typist import Habits
from solitaire_client.screens.table.controls import Controls
from solitaire_client.screens.table.felt import Felt
from solitaire_client.screens.table.hand import UnseenError
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.moves import DRAW, STOCK, Move
from solitaire_engine.play import assist

if TYPE_CHECKING:
    from solitaire_client.screens.room.page import RoomPage


class TableInput:
    def __init__(self, page: RoomPage) -> None:
        self._page, self._desk, self._room = page, page.desk, page.room
        self._habits = Habits()

    def key(self, key: str, controls: Controls) -> None:
        page = self._page
        self._habits.see(key, self._desk.typed_at)
        if key in ("escape", "backspace", "alt"):
            waiting = bool(page.typeahead)
            page.typeahead.clear()
            if not controls.drop() and not waiting:
                page.act(key)
        elif key in ("?", "tab"):
            page.act(key)
        elif not (key == controls.keymap.draw and self._pass_ends() and self._habits.pauses()):
            page.typeahead.add(partial(self._take, key))

    def mouse(self, mouse: Mouse) -> None:
        self._page.typeahead.add(partial(self._take, mouse))

    def refuse(self, why: str) -> None:
        caps = " Is Caps Lock on?" if self._habits.capitals > 1 else ""
        self._page.story.note(why + caps, self._desk.clock(), bad=True)

    def let_auto_play(self) -> None:
        if self._desk.settings.auto_play and self._room.state.mode == "solo":
            self._page.pending.let_auto_play(assist.auto_move)
        elif assist.has_forced_moves(rules_of(self._room)):
            self._page.pending.let_auto_play(assist.forced_move)

    def _pass_ends(self) -> bool:
        felt = self._page.felt
        return bool(felt and STOCK in felt.piles and not felt.piles[STOCK].cards)

    def _take(self, given: str | Mouse) -> None:
        """One key or click, which may have waited its turn."""
        page, room = self._page, self._room
        page.catch_up(fly=True)
        felt, story, pending, now = page.felt, page.story, page.pending, self._desk.clock()
        if not felt or not felt.controls or room.state.phase != "playing":
            return
        if pending.under_way("step-all"):
            raise UnseenError
        if isinstance(given, str) and not felt.controls.knows(given):
            actions = {action.key: action for action in page.actions()}
            if action := actions.get(given) or actions.get(given.lower()):
                story.note("", now)
                action.do()
            return
        # A draw means the same whatever goes up before it.
        draws = given == felt.controls.keymap.draw
        if pending.under_way("step") or (pending.under_way("auto-play") and not draws):
            raise UnseenError
        if isinstance(given, str) or given.kind in ("press", "right"):
            story.note("", now)
        plan = felt.plan(felt_in(Box(0, 0, *self._desk.size), room))
        felt.hand.in_turn = room.state.turn in (None, room.seat)
        try:
            if move := felt.controls.take(given, plan):
                self._make(felt, move)
        except IllegalMoveError as error:
            self.refuse(str(error))
        if self._habits.capitals > 2 and not felt.controls.keys.wide and not story.noted(now):
            story.note("Is Caps Lock on? A capital picks a card up instead of playing it.", now)

    def _make(self, felt: Felt, move: Move) -> None:
        page, room = self._page, self._room
        by_turns = room.state.turn == room.seat
        if move == DRAW and by_turns and not felt.rules.can_draw(felt.hand.layout):
            room.pass_turn()
        else:
            page.pending.moved(room.move(move))
            self.let_auto_play()
            page.story.news = ""
            page.catch_up(fly=False)
