"""A grid of cells to draw on, and the places in it that answer a click."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len, get_character_cell_size

from solitaire_client.screens.paint.look import Colour, Look, mixed
from solitaire_client.wording import safe

Pen: TypeAlias = tuple[Colour, bool]
"""A colour, and whether it is bold."""
Row: TypeAlias = tuple[list[str], list[Pen], list[Colour]]


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def meets(self, other: "Box") -> bool:
        across = self.x < other.right and other.x < self.right
        return across and self.y < other.bottom and other.y < self.bottom

    def inset(self, x: int, y: int) -> "Box":
        return Box(self.x + x, self.y + y, self.width - 2 * x, self.height - 2 * y)

    def middle(self, width: int, height: int) -> "Box":
        """A box of this size, or as near as fits, in the middle of this one."""
        width, height = min(width, self.width), min(height, self.height)
        x, y = self.x + (self.width - width) // 2, self.y + (self.height - height) // 2
        return Box(x, y, width, height)


class Span(NamedTuple):
    text: str
    colour: Colour
    bold: bool = False
    paper: Colour | None = None


class Canvas:
    """Whatever falls outside is cut off. A wide character's second cell holds an empty string."""

    def __init__(self, width: int, height: int, look: Look) -> None:
        self.box, self.look = Box(0, 0, width, height), look
        self.width, self.height = width, height
        self.rows: list[Row] = [
            ([" "] * width, [(look.text, False)] * width, [look.felt] * width)
            for _ in range(height)
        ]
        self.buttons: list[tuple[Box, Callable[[], object]]] = []

    def fill(self, box: Box, paper: Colour, letter: str = " ", colour: Colour = "") -> None:
        cells = [letter] * box.width
        for y in range(box.y, box.bottom):
            self._put(box.x, y, cells, (colour or self.look.text, False), paper)

    def write(
        self,
        x: int,
        y: int,
        text: str,
        colour: Colour,
        bold: bool = False,
        paper: Colour | None = None,
    ) -> int:
        """Returns the column after the text. With no `paper`, what is behind shows through."""
        cells = _cells(text)
        self._put(x, y, cells, (colour, bold), paper)
        return x + len(cells)

    def stamp(self, x: int, y: int, other: "Canvas") -> None:
        """Copies in another canvas, which has no wide character."""
        for row, (letters, pens, papers) in enumerate(other.rows, y):
            if put := self._put(x, row, letters, pens[0], None):
                cut = slice(put.start - x, put.stop - x)
                self.rows[row][1][put], self.rows[row][2][put] = pens[cut], papers[cut]

    def spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for span in spans:
            x = self.write(x, y, *span)
        return x

    def centre(self, box: Box, y: int, *spans: Span) -> None:
        self.spans(box.x + (box.width - width_of(spans)) // 2, y, spans)

    def paragraph(self, box: Box, text: str, colour: Colour) -> int:
        """Returns the row after the text."""
        lines = wrapped(text, box.width)[: max(0, box.height)]
        for y, line in enumerate(lines, box.y):
            self.write(box.x, y, clip(line, box.width), colour)
        return box.y + len(lines)

    def frame(self, box: Box, colour: Colour) -> None:
        edge = "─" * (box.width - 2)
        self.write(box.x, box.y, f"╭{edge}╮", colour)
        self.write(box.x, box.bottom - 1, f"╰{edge}╯", colour)
        for y in range(box.y + 1, box.bottom - 1):
            self.write(box.x, y, "│", colour)
            self.write(box.right - 1, y, "│", colour)

    def panel(self, box: Box, title: str = "") -> Box:
        """Draws a framed panel, and returns the room inside it."""
        look = self.look
        self.fill(box, look.panel)
        self.frame(box, look.line)
        if title:
            self.write(box.x + 2, box.y, f" {clip(title, box.width - 6)} ", look.accent, True)
        return box.inset(3, 1)

    def dim(self) -> None:
        """Sets all that is drawn so far into the background, where the terminal has the shades."""
        if self.look.depth == "full":
            shade = self.look.shadow
            for _, pens, papers in self.rows:
                pens[:] = [(mixed(colour, shade), bold) for colour, bold in pens]
                papers[:] = [mixed(colour, shade) for colour in papers]

    def button(self, box: Box, press: Callable[[], object]) -> None:
        self.buttons.append((box, press))

    def runs(self, y: int) -> Iterator[tuple[str, Pen, Colour]]:
        """A row as stretches of one style, in characters that the terminal has."""
        letters, pens, papers = self.rows[y]
        x = 0
        for (pen, paper), cells in groupby(zip(pens, papers, strict=True)):
            end = x + len(list(cells))
            yield self.look.spell(letters[x:end]), pen, paper
            x = end

    def __str__(self) -> str:
        return "\n".join(self.look.spell(letters) for letters, _, _ in self.rows)

    def _put(
        self, x: int, y: int, cells: Sequence[str], pen: Pen, paper: Colour | None
    ) -> slice | None:
        """Returns the columns that were written."""
        start, end = max(x, 0), min(x + len(cells), self.width)
        if start >= end or not 0 <= y < self.height:
            return None
        letters, pens, papers = self.rows[y]
        # Half of a wide character cannot be shown.
        if not letters[start]:
            letters[start - 1] = " "
        if end < self.width and not letters[end]:
            letters[end] = " "
        letters[start:end] = cells[start - x : end - x]
        letters[start] = letters[start] or " "
        if end - x < len(cells) and not cells[end - x]:
            letters[end - 1] = " "
        pens[start:end] = [pen] * (end - start)
        if paper is not None:
            papers[start:end] = [paper] * (end - start)
        return slice(start, end)


@lru_cache(maxsize=1024)
def _cells(text: str) -> Sequence[str]:
    if text.isascii() and text.isprintable():
        return list(text)
    cells: list[str] = []
    for letter in text if text.isprintable() else safe(text):
        size = get_character_cell_size(letter)
        if size:
            cells += [letter, ""][:size]
        elif cells and letter not in "\u200d\ufe0f":
            # Terminals disagree on the width of what those two join, so they are left out.
            cells[-1 if cells[-1] else -2] += letter
    return cells


def width_of(spans: Iterable[Span]) -> int:
    return sum(len(_cells(span.text)) for span in spans)


def clip(text: str, width: int) -> str:
    cells = _cells(text)
    if len(cells) <= width:
        return "".join(cells)
    kept = cells[: max(0, width - 1)]
    return "".join(kept if cells[len(kept)] else kept[:-1]) + "…"


def padded(text: str, width: int) -> str:
    """The text in exactly `abs(width)` cells: to the left, or for a negative width, the right."""
    text = clip(text, abs(width))
    space = " " * (abs(width) - cell_len(text))
    return text + space if width > 0 else space + text


def wrapped(text: str, width: int) -> list[str]:
    return [part for line in text.split("\n") for part in textwrap.wrap(line, width) or [""]]


def bulleted(sentences: Iterable[str], width: int) -> list[str]:
    return [
        ("  " if number else "· ") + line
        for sentence in sentences
        for number, line in enumerate(wrapped(sentence, width - 2))
    ]
