"""The first page."""

from functools import partial
from typing import Final

from solitaire_client.links import start_for
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import Action, Desk, Page
from solitaire_client.screens.groups.own import OwnGroups
from solitaire_client.screens.paint import cards
from solitaire_client.screens.paint.banner import banner
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip
from solitaire_client.screens.parts.dialogs import Ask, keep_server
from solitaire_client.screens.parts.frame import foot
from solitaire_client.screens.parts.rows import Row, Rows
from solitaire_engine.rules.games import GAMES

_HAND: Final = ("TS", "JH", "QC", "KD", "AS")


class MenuPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.rows = Rows(self._rows)
        self.groups = OwnGroups(self)

    def uncovered(self) -> None:
        self.groups.refresh()

    def _rows(self) -> list[Row]:
        desk, level = self.desk, self.desk.settings.bot

        def go(text: str, key: str, start: starts.Start, about: str) -> Row:
            return Row(text, partial(desk.go, start), key, about=about)

        def show(text: str, key: str, page: starts.PageName, about: str) -> Row:
            return go(text, key, starts.OpenPage(page), about)

        race = f"Race the {level} bot to get your cards onto the same foundations."
        daily = "One deal for everybody, once a day. Your first try is ranked, and timed."
        return [
            go("Play a bot now", "b", starts.HostTable(bot=level), race),
            go("Learn in a minute", "g", starts.Guide(), "New here? A short guided game."),
            go("Find an opponent", "f", starts.FindMatch(), "A rated match against a person."),
            show("Host a table", "h", "host", "Choose the game, and invite a friend or a bot."),
            Row("Join with a code", self._join, "j", about="Take a seat, or watch."),
            show("Public tables", "t", "tables", "Tables that are open to join or to watch."),
            show("Play alone", "a", "games", f"{len(GAMES)} games, with undo and hints."),
            go("Daily challenge", "d", starts.ChooseDaily(), daily),
            show("Clubs, tournaments", "c", "groups", "Standings and events for your own group."),
            go("Resume a game", "r", starts.Resume(), "Every game is saved at every move."),
            show("Leaderboard", "l", "leaderboard", "The daily boards, by day, week and month."),
            show("Rating ladder", "k", "ladder", "Everyone who has played a rated match."),
            show("My profile", "p", "profile", "Your name, rating, past games and statistics."),
            show("Settings", "s", "settings", "Colours and keys; your devices and your data."),
        ]

    def _join(self) -> None:
        text = "Type or paste the code or the link. A watch code or a deal's link will do."
        self.desk.open(Ask(self.desk, "Join", text, lambda c: self.desk.go(start_for(c))))

    def actions(self) -> list[Action]:
        return [
            Action("?", "", partial(self.desk.go, starts.Guide())),
            *self.groups.actions(),
            *keep_server(self.desk),
            Action("enter", "choose" if self.rows.at else "play", lambda: self.rows.key("enter")),
            Action("q", "quit", self.desk.on_quit),
        ]

    def key(self, key: str) -> None:
        if not self.act(key):
            self.rows.key(key)

    def draw(self, canvas: Canvas) -> None:
        look, rows = canvas.look, self._rows()
        big = canvas.width >= 100 and canvas.height >= 32
        box = canvas.box._replace(height=canvas.height - 1).middle(
            92 if big else 78, 26 if big else 23
        )
        banner(
            canvas,
            box,
            box.y + (box.height > 21),
            ("DOUBLE ", look.text),
            ("SOLITAIRE", look.accent),
        )
        top = box.y + (6 if big else box.height - 18 + (box.height < 23))
        panel = Box(box.right - 30 - 2 * big, top, 28 + 2 * big, len(rows) + 2 + 2 * big)
        self.rows.draw(canvas, canvas.panel(panel).inset(-1, big))
        beside = Box(box.x + 2, top, panel.x - box.x - 4, panel.height)
        _picture(canvas, beside, big)
        self.groups.draw(canvas, beside)
        about = self.rows.current.about if self.rows.current else ""
        canvas.centre(box, panel.bottom + (box.height > 22), Span(about, look.text))
        server = ("●", clip(self.desk.visit.label, 26))
        foot(canvas, self.actions(), [("Ctrl+C", "leaves from anywhere"), server])


def _picture(canvas: Canvas, box: Box, big: bool) -> None:
    """Two decks, and a hand between them."""
    width, height = (9, 7) if big else (7, 5)
    step = (box.width - width) // (len(_HAND) - 1)
    x = box.x + (box.width - width - step * (len(_HAND) - 1)) // 2
    middle = box.x + box.width // 2
    low = box.bottom - height - (not big)
    for side, left in enumerate((middle - width - 2, middle + 2)):
        _shaded(canvas, Box(left, low, width, height))
        cards.back(canvas, Box(left, low, width, height), side)
    for number, card in enumerate(_HAND):
        place = Box(x + number * step, box.y + (2, 1, 0, 1, 2)[number], width, height)
        _shaded(canvas, place)
        cards.face(canvas, place, card, on_a_card=False)


def _shaded(canvas: Canvas, card: Box) -> None:
    if not canvas.look.plain:
        canvas.write(card.x, card.bottom, "▔" * card.width, canvas.look.shadow)
