"""A page of choices."""

from solitaire_client.screens.desk import Desk, Page
from solitaire_client.screens.paint.canvas import Canvas
from solitaire_client.screens.parts.frame import framed
from solitaire_client.screens.parts.rows import Row, Rows


class FormPage(Page):
    """Rows of choices in a panel, with a few words about the chosen one."""

    title = ""
    legend: tuple[tuple[str, str], ...] = (("↑↓", "choose"), ("←→", "change"))

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.rows = Rows(self.form)

    def form(self) -> list[Row]:
        raise NotImplementedError

    def key(self, key: str) -> None:
        if not self.act(key):
            self.rows.key(key)

    def draw(self, canvas: Canvas) -> None:
        felt = framed(canvas, self, self.title, self.legend)
        box = canvas.panel(felt.middle(68, 19)).inset(0, 1)
        self.rows.draw(canvas, box._replace(height=box.height - 3))
        about = self.rows.current.about if self.rows.current else ""
        canvas.paragraph(
            box._replace(x=box.x + 1, y=box.bottom - 2, height=3), about, canvas.look.soft
        )
