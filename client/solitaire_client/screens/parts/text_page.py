"""A dialog of sentences, which scrolls."""

from collections.abc import Sequence
from typing import Final

from solitaire_client.screens.desk import Desk
from solitaire_client.screens.paint.canvas import Canvas, Span, bulleted
from solitaire_client.screens.parts.dialogs import Dialog
from solitaire_client.wording import safe

WIDTH: Final = 78
_SCROLLS: Final = {
    "up": -1,
    "wheel-up": -1,
    "pageup": -10,
    "down": 1,
    "wheel-down": 1,
    "pagedown": 10,
}


class TextPage(Dialog):
    """Sentences, which scroll if they do not fit above the status line."""

    def __init__(self, desk: Desk, title: str, sentences: Sequence[str]) -> None:
        super().__init__(desk)
        self.title, self.sentences, self._first = title, sentences, 0

    def key(self, key: str) -> None:
        if key in _SCROLLS:
            self._first += _SCROLLS[key]
        elif not self.act(key):
            self.close()

    def draw(self, canvas: Canvas) -> None:
        look, lines = canvas.look, bulleted(map(safe, self.sentences), WIDTH - 6)
        room = min(len(lines), canvas.height - 8)
        self._first = max(0, min(self._first, len(lines) - room))
        box = self.panel(canvas, self.title, room + 2, WIDTH)
        for y, line in enumerate(lines[self._first : self._first + room], box.y + 1):
            canvas.write(box.x, y, line, look.text)
        if self._first + room < len(lines):
            canvas.centre(box, box.bottom - 1, Span("▼ Down shows more", look.accent))
