"""The keys and the rules, over a table that plays on."""

from collections.abc import Sequence
from contextlib import suppress

from solitaire_client.piles import of_kind, only_target
from solitaire_client.screens.desk import FAULTS, Action, Desk
from solitaire_client.screens.keymap import key_name
from solitaire_client.screens.paint.canvas import Canvas, Span
from solitaire_client.screens.parts.text_page import WIDTH, TextPage
from solitaire_client.screens.table.controls import PileKeys
from solitaire_client.wording import with_terms
from solitaire_engine.play.table import Mode
from solitaire_engine.rules.description import GameInfo


class RulesPage(TextPage):
    """The rules of a game that has no room yet, so the server is asked how it ends."""

    def __init__(self, desk: Desk, game: GameInfo, mode: Mode) -> None:
        super().__init__(desk, f"The rules of {game.name}", with_terms(game.rules))
        self._game, self._mode = game, mode

    def opened(self) -> None:
        self.later(self._fetch())

    async def _fetch(self) -> None:
        with suppress(*FAULTS):
            client, game = await self.desk.visit.onlooker(), self._game
            rules = await client.rules(game.id, options=game.options, mode=self._mode)
            self.sentences = with_terms(rules)


class HelpPage(TextPage):
    def __init__(self, desk: Desk, game: GameInfo, mode: str, how: Sequence[str]) -> None:
        super().__init__(desk, f"The rules of {game.name}", (*with_terms(game.rules), *how))
        self.game, self.mode, self.rules = game, mode, False

    def actions(self) -> list[Action]:
        return [
            Action("tab", "keys" if self.rules else "rules", self._turn),
            Action("escape", "back to the table", self.close),
        ]

    def _turn(self) -> None:
        self.rules, self._first = not self.rules, 0

    def draw(self, canvas: Canvas) -> None:
        look = canvas.look
        if self.rules:
            super().draw(canvas)
            return
        keys = self._keys()
        box = self.panel(canvas, "Keys", len(keys) + 2, WIDTH)
        for y, (key, does) in enumerate(keys, box.y + 1):
            canvas.spans(box.x, y, [Span(f"{key:>16}  ", look.accent, True), Span(does, look.text)])

    def _keys(self) -> list[tuple[str, str]]:
        keymap = self.desk.settings.keymap
        piles = PileKeys(self.game, keymap)
        choose = (f"{keymap.choose}, key, key", "Any exact move: from one pile, to another")
        if piles.pairs:
            keys = [
                ("key, key", "Remove a card and its partner"),
                ("a key twice", "Remove a card with its only partner"),
            ]
        elif only_target(self.game):
            keys = [("a card's key", "Play it")]
        elif not piles.by_rank:
            keys = [("a pile's key", "Make its best move"), choose]
        elif piles.wide:
            keys = [
                ("a pile's key", "Build its card on another pile, or failing that, go up"),
                ("Shift + key", "Send its top card up to a foundation"),
                choose,
            ]
        else:
            keys = [
                (" ".join(piles.up), "Send that pile's top card up to a foundation"),
                (" ".join(piles.build), "Build its run on the leftmost pile that takes it"),
                ("Shift + key, key", "Any exact move: from one pile, to another"),
            ]
        draws = {"turn": "Draw, or turn the waste over", "deal": "Deal a row", "shift": "Shift"}
        if self.game.redeals == 0:
            draws["turn"] = "Draw"
        if self.game.draw in draws:
            keys.append((key_name(keymap.draw), draws[self.game.draw]))
        if piles.by_rank:
            waste = ". 0 is the waste" * bool(of_kind(self.game, "waste"))
            keys.append(("digits", f"From, then to; twice for the best move{waste}"))
            keys.append(("+ -", "Put the card in hand up; with none, take one back"))
        keys += [
            ("arrows, Enter", "Point, pick up and put down. Backspace lets go"),
            ("mouse", "Click a card to play it")
            if only_target(self.game)
            else ("mouse", "Click and click, or drag. Right click: best move"),
            ("", ""),
        ]
        if self.mode in ("live", "turns"):
            keys.append(("▲  !", "This card can go up; another player wants its spot"))
        elif piles.by_rank:
            keys.append(("▲", "This card can go up"))
        if self.mode == "race":
            keys.append(("=  ?  ×", "In a crowded race: done, away, and out of it"))
        keys.append((key_name(keymap.finish), "Finish, once every card can go home"))
        if self.mode == "solo":
            aids = f"{keymap.undo}  {keymap.redo}  {keymap.hint}"
            keys.append((aids, "Undo (or Ctrl+Z), redo and hint, unless ranked"))
            keys.append(("Home  End  Tab", "Undo it all, redo it all and pause, likewise"))
        else:
            keys.append((keymap.done, "I am done, until there is something new to play"))
            keys.append((keymap.say, "Say a phrase, or mute"))
        keys.append(("F2", "Hide the game behind something that looks like work"))
        return [*keys, ("Esc", "Menu: give up, settings, leave. Ctrl+C quits at once")]
