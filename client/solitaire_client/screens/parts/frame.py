"""The bars above and below a page."""

from collections.abc import Sequence

from solitaire_client.screens.desk import Action, Page
from solitaire_client.screens.keymap import key_name
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip, width_of
from solitaire_client.screens.table.bars import top_bar


def key_spans(canvas: Canvas, key: str, label: str) -> list[Span]:
    name = {"left": "←", "right": "→"}.get(key) or key_name(key)
    return [Span(name, canvas.look.accent, True), Span(f" {label}", canvas.look.soft)]


def buttons(canvas: Canvas, x: int, y: int, actions: Sequence[Action]) -> int:
    for action in actions:
        end = canvas.spans(x, y, key_spans(canvas, action.key, action.label))
        canvas.button(Box(x, y, end - x, 1), action.do)
        x = end + 2
    return x


def buttons_width(canvas: Canvas, actions: Sequence[Action]) -> int:
    return sum(width_of(key_spans(canvas, each.key, each.label)) + 2 for each in actions) - 2


def foot(canvas: Canvas, actions: Sequence[Action], legend: Sequence[tuple[str, str]] = ()) -> None:
    """The actions on the right of the last row, and as much of the legend as fits on the left."""
    y, shown = canvas.height - 1, [action for action in actions if action.label]
    canvas.fill(Box(0, y, canvas.width, 1), canvas.look.bar)
    x, right = 1, max(1, canvas.width - 1 - buttons_width(canvas, shown))
    buttons(canvas, right, y, shown)
    for key, label in legend:
        spans = key_spans(canvas, key, label)
        if x + width_of(spans) + 2 > right:
            break
        x = canvas.spans(x, y, spans) + 2


def status(canvas: Canvas, words: Span, aside: str = "") -> None:
    """The row above the last."""
    y = canvas.height - 2
    canvas.fill(Box(0, y, canvas.width, 1), canvas.look.panel)
    end = canvas.spans(1, y, [words._replace(text=clip(words.text, canvas.width - 2))])
    if end + len(aside) + 3 <= canvas.width:
        canvas.write(canvas.width - 1 - len(aside), y, aside, canvas.look.soft)


def framed(canvas: Canvas, page: Page, title: str, legend: Sequence[tuple[str, str]] = ()) -> Box:
    """Draws a page's bars, and returns the felt between them."""
    look = canvas.look
    room = top_bar(canvas, [Span(page.desk.visit.label, look.soft)], len(title))
    canvas.write(1, 0, clip(title, room), look.accent, True)
    foot(canvas, page.actions(), legend)
    return Box(0, 1, canvas.width, canvas.height - 2)
