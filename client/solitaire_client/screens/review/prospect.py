"""Asking whether the game in play can still be won."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from solitaire_client.library.room_link import Disconnected, Event
from solitaire_client.reviews import help_words
from solitaire_client.screens.parts.dialogs import Choose, tell
from solitaire_client.screens.parts.rows import Row
from solitaire_client.screens.review.solving import ProgressDialog
from solitaire_client.wording import safe
from solitaire_protocol.common import Refused
from solitaire_protocol.room import Snapshot, Solving, Winnable

if TYPE_CHECKING:
    from solitaire_client.screens.room.page import RoomPage

QUESTION = "Can this still be won?"
_ASKING, _LOST = "Asking the solver.", "Reconnecting…"


class ProspectDialog(ProgressDialog):
    """The room's page passes its events on."""

    def __init__(self, page: RoomPage) -> None:
        super().__init__(page.desk, _ASKING if page.room.connected else _LOST)
        self._page, self._room = page, page.room

    def opened(self) -> None:
        self._room.ask_winnable()

    def close(self) -> None:
        self._room.ask_winnable(cancel=True)
        super().close()

    def hear(self, event: Event) -> None:
        match event:
            case Solving():
                self.percent = event.percent
            case Disconnected():
                self.words, self.percent = _LOST, 0
            case Snapshot():  # The question went with the old connection.
                self.words = _ASKING
                self._room.ask_winnable()
            case Refused() if not event.id:
                self.desk.close(self)
                tell(self.desk, QUESTION, safe(event.message))
            case Winnable():
                self.desk.close(self)
                self._answer(event)

    def _go_back(self, to: int) -> None:
        self._page.pending.step(partial(self._room.rewind, to))
        words = f"Going back to move {to}, where it could be won. End redoes it all."
        self._page.story.note(words, self.desk.clock())

    def _answer(self, found: Winnable) -> None:
        text, rows = safe(found.words), [Row("OK")]
        if found.winnable is not None:
            text += f"\n\n{help_words(self._room.state)}"
        if found.back_to is not None:
            rewind = partial(self._go_back, found.back_to)
            rows = [Row("Stay here", key="s"), Row("Go back to where it could", rewind, "b")]
        self.desk.open(Choose(self.desk, QUESTION, text, rows))
