"""The settings page. Each change takes effect, and is saved, at once."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from solitaire_client import settings
from solitaire_client.screens.desk import Action
from solitaire_client.screens.pages.account import AccountPage
from solitaire_client.screens.paint import cards
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip
from solitaire_client.screens.parts.dialogs import tell
from solitaire_client.screens.parts.form import FormPage
from solitaire_client.screens.parts.rows import Row, choice, yes_or_no
from solitaire_client.settings import CHOICES, SettingsError
from solitaire_client.wording import safe


class SettingsPage(FormPage):
    title = "Settings"

    def actions(self) -> list[Action]:
        devices = Action("d", "devices and data", lambda: self.desk.open(AccountPage(self.desk)))
        return [devices, *super().actions()]

    def form(self) -> list[Row]:
        keys = self.desk.settings.keymap
        rows = f"Build with {keys.build} and send up with {keys.up}. The file can change any key."
        return [
            self._row("Theme", "theme", "Four-colour gives each suit a colour of its own."),
            self._row("Keyboard", "keyboard", rows),
            self._row("The menu's bot", "bot", "The levels differ in judgement and in pace."),
            self._row("Animation", "animation", "Animation never holds up a key."),
            self._row(
                "Mark cards that can go up", "marks", "With ▲, or ! if both players want the spot."
            ),
            self._row(
                "Auto-play when alone", "auto_play", "Sends up the cards that no other needs."
            ),
            self._row(
                "Auto-play in matches", "auto_play_in_matches", "The same, against an opponent."
            ),
            self._row("Mute opponents", "mute", "Hides their phrases."),
            self._row("Ring", "ring", "When a game wants you. Notify adds a desktop notification."),
            self._row("ASCII only", "ascii", "Suits as letters, red in ( ) and black in [ ]."),
            self._row("Plain text", "text", "From the next start, play line by line in sentences."),
        ]

    def _row(self, text: str, name: str, about: str) -> Row:
        values: Sequence[Any] = CHOICES.get(name) or (False, True)
        value, words = getattr(self.desk.settings, name), str if name in CHOICES else yes_or_no
        return choice(text, values, value, partial(self._change, name), words, about)

    def _change(self, name: str, value: str | bool) -> None:
        try:
            settings.save(name, value)
        except SettingsError as error:
            tell(self.desk, "The setting was not changed", safe(error))
        else:
            self.desk.settings = replace(self.desk.settings, **{name: value})

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        panel = canvas.box.inset(0, 1).middle(68, 17)
        for number, card in enumerate(("AS", "KH", "QC", "JD")):
            x, y = panel.right - 15 + number % 2 * 6, panel.y + 5 + number // 2 * 4
            cards.face(canvas, Box(x, y - 1, 5, 3), card, on_a_card=False)
        place = clip(safe(settings.path()), canvas.width - 2)
        canvas.centre(canvas.box, panel.bottom, Span(place, canvas.look.soft))
