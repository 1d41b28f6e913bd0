"""Rows to choose from, by arrows, by a letter or by the mouse: a menu, a form or a list."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, NamedTuple, TypeVar

from solitaire_client.screens.keymap import key_name
from solitaire_client.screens.paint.canvas import Box, Canvas, clip, padded

T = TypeVar("T")

_STEPS: Final = {"up": -1, "shift+tab": -1, "wheel-up": -1, "down": 1, "tab": 1, "wheel-down": 1}


class Row(NamedTuple):
    """`change` steps the row's `value` by 1 or -1. `about` is for the page to show.
    A `group` is written once, over the rows that share it."""

    text: str
    do: Callable[[], object] | None = None
    key: str = ""
    value: str = ""
    change: Callable[[int], object] | None = None
    about: str = ""
    mine: bool = False
    group: str = ""


def choice(
    text: str,
    values: Sequence[T],
    value: T,
    take: Callable[[T], object],
    words: Callable[[T], str] = str,
    about: str = "",
) -> Row:
    """A row that goes round its values."""

    def change(step: int) -> None:
        take(values[(values.index(value) + step) % len(values)])

    return Row(text, value=words(value), change=change if len(values) > 1 else None, about=about)


def yes_or_no(value: object) -> str:
    return "yes" if value else "no"


class Rows:
    def __init__(self, rows: Callable[[], Sequence[Row]], at: int = 0) -> None:
        self._rows, self.at = rows, at
        self._first = 0

    @property
    def current(self) -> Row | None:
        rows = self._rows()
        return rows[min(self.at, len(rows) - 1)] if rows else None

    def key(self, key: str) -> bool:
        """Returns whether the key was one for the rows."""
        rows, row = self._rows(), self.current
        if row is None:
            return False
        lettered = [at for at, each in enumerate(rows) if each.key == key.lower()]
        if lettered:
            self.choose(lettered[0])
        elif key in _STEPS:
            at = min(self.at, len(rows) - 1) + _STEPS[key]
            self.at = max(0, min(at, len(rows) - 1)) if "wheel" in key else at % len(rows)
        elif key in ("home", "end"):
            self.at = 0 if key == "home" else len(rows) - 1
        elif key in ("left", "right") and row.change:
            row.change(1 if key == "right" else -1)
        elif key in ("enter", " "):
            self.choose(min(self.at, len(rows) - 1))
        else:
            return False
        return True

    def choose(self, at: int, step: int = 1) -> None:
        row, self.at = self._rows()[at], at
        if row.change:
            row.change(step)
        elif row.do:
            row.do()

    def draw(self, canvas: Canvas, box: Box, pitch: int = 1) -> None:
        look, rows, room = canvas.look, self._rows(), -(-box.height // pitch)
        at = min(self.at, len(rows) - 1)
        lines: list[int | str] = []
        for number, row in enumerate(rows):
            opens = row.group and (not number or row.group != rows[number - 1].group)
            lines += [row.group, number] if opens else [number]
        last = lines.index(at) if rows else 0
        first = last - (last > 0 and isinstance(lines[last - 1], str))
        self._first = max(0, last - room + 1, min(self._first, first, len(lines) - room))
        keys = max((len(key_name(row.key)) + 2 for row in rows if row.key), default=0)
        labels = max((len(row.text) for row in rows if row.value), default=0) + 2
        for down, shown in enumerate(lines[self._first : self._first + room]):
            line = Box(box.x, box.y + down * pitch, box.width, 1)
            if isinstance(shown, str):
                canvas.write(line.x, line.y, clip(shown, line.width), look.accent)
                continue
            number, row, chosen = shown, rows[shown], shown == at
            colour = look.on_accent if chosen else look.seats[0] if row.mine else look.text
            if chosen:
                canvas.fill(line, look.accent)
            canvas.button(line, partial(self.choose, number))
            name = padded(key_name(row.key), keys) if keys else ""
            x = canvas.write(line.x + 1, line.y, name, colour if chosen else look.accent, True)
            canvas.write(x, line.y, clip(row.text, line.right - x - 1), colour, chosen or row.mine)
            if row.value:
                value = clip(row.value, line.right - x - labels - 5)
                ends = "◂▸" if row.change and chosen else "  "
                canvas.write(x + labels, line.y, f"{ends[0]} {value} {ends[1]}", colour, True)
                canvas.button(Box(x + labels, line.y, 2, 1), partial(self.choose, number, -1))
        if self._first:
            canvas.write(box.right, box.y, "▲", look.soft)
        if self._first + room < len(lines):
            canvas.write(box.right, box.bottom - 1, "▼", look.soft)
