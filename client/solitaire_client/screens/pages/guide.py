"""A first game, a few moves long, on a table set for the purpose. It needs no server."""

from functools import partial
from typing import Final, NamedTuple

from solitaire_client.screens.desk import Action, Desk, Page
from solitaire_client.screens.keymap import key_name
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, wrapped
from solitaire_client.screens.parts.frame import foot, status
from solitaire_client.screens.start import HostTable
from solitaire_client.screens.table.bars import SeatTag, felt_of, tug_of_war
from solitaire_client.screens.table.controls import Controls
from solitaire_client.screens.table.felt import Felt
from solitaire_client.screens.table.motion import FRAME
from solitaire_client.screens.table.prompts import hand_words, legend
from solitaire_engine.cards import DECK
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.moves import STOCK, Move, parse_move
from solitaire_engine.play.table import Table
from solitaire_engine.rules.dealing import Deal
from solitaire_engine.rules.description import describe
from solitaire_engine.rules.judge import Rules, rules_for


class Lesson(NamedTuple):
    """In `words`, {build} and {up} are the keys of the move's pile, and {to} of its target.
    The opponent makes `reply` once the move is made."""

    move: str
    words: str
    reply: str = ""


LESSONS: Final = (
    Lesson(
        "AH t2 f3",
        "Your cards are on the left. Get more of them up to the shared foundations than your "
        "opponent does. An ace starts one: press {up} to send A♥ up.",
    ),
    Lesson(
        "8D t4 t3",
        "Build your piles down, red on black and black on red, to turn up hidden cards. A pile's "
        "first key builds: press {build} to put 8♦ on 9♣.",
    ),
    Lesson("draw", "When nothing moves, draw a card: press {draw}.", "2H t1 f"),
    Lesson(
        "3H w f3",
        "Your opponent plays at the same time, and has put 2♥ on your ace. Now you both hold 3♥, "
        "and the quicker gets the spot. Press {up}!",
    ),
    Lesson(
        "5H t1 t7",
        "5♥ fits two piles, and its key would take the leftmost. To choose, press Shift+{build}, "
        "then {to}. Or click one card, then the other.",
        "AS t2 f",
    ),
)
_LAST_WORDS: Final = (
    "That is all of it. When you can do no more, press {done}; ? shows every key. "
    "Press Enter to play a real match against the easy bot."
)
_TOPS: Final = ("5H AH 9C 8D 6S QD 6C", "2H AS JC 3H 9D KS 7C")


def _deal(rules: Rules, tops: str, drawn: str) -> Deal:
    named = [*tops.split(), drawn]
    # Stepping through the deck by a number prime to 52 mixes it well enough.
    rest = [card for n in range(52) if (card := DECK[(n * 23 + 11) % 52]) not in named]
    deal: Deal = {}
    for name, size, top in zip(rules.tableau, rules.game.tableau.sizes, named, strict=False):
        deal[name], rest = (*rest[: size - 1], top), rest[size - 1 :]
    return deal | {STOCK: (drawn, *rest)}


class GuidePage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        rules = rules_for(HostTable.game, shared=True)
        self.table = Table(rules, [_deal(rules, _TOPS[0], "3H"), _deal(rules, _TOPS[1], "TD")])
        self.felt = Felt(
            describe(rules), rules, self.table.view, 0, desk.settings.keymap, live=True
        )
        assert self.felt.controls
        self.controls: Controls = self.felt.controls
        self.learnt = 0
        self._fault = ""

    @property
    def lesson(self) -> Lesson | None:
        return LESSONS[self.learnt] if self.learnt < len(LESSONS) else None

    def actions(self) -> list[Action]:
        if self.lesson:
            return [Action("escape", "skip", self.close)]
        return [
            Action("enter", "play", partial(self.desk.go, HostTable(bot="easy"))),
            *super().actions(),
        ]

    def key(self, key: str) -> None:
        if key in ("escape", "backspace") and self.controls.drop():
            return
        if not self.act(key):
            self._take(key)

    def mouse(self, mouse: Mouse) -> None:
        self._take(mouse)

    def _take(self, given: str | Mouse) -> None:
        if not (lesson := self.lesson):
            return
        if isinstance(given, str) or given.kind == "press":
            self._fault = ""
        try:
            if move := self.controls.take(
                given, self.felt.plan(felt_of(Box(0, 0, *self.desk.size)))
            ):
                self._make(lesson, move)
        except IllegalMoveError as error:
            self._fault = str(error)

    def _make(self, lesson: Lesson, move: Move) -> None:
        if self.felt.rules.judge(self.felt.hand.layout, move) != parse_move(lesson.move):
            raise IllegalMoveError("That is a fair move, but try the one in the box.")
        self.learnt += 1
        for seat, text in enumerate((lesson.move, lesson.reply)):
            if text:
                self.table.play(seat, parse_move(text))
                self.felt.see(self.table.view, self.desk.clock(), fly=self.desk.settings.animation)

    def wake_in(self) -> float | None:
        return FRAME if self.felt.motion.flying(self.desk.clock()) else None

    def _words(self) -> str:
        keys, keymap = self.controls.keys, self.controls.keymap
        if not self.lesson:
            return _LAST_WORDS.format(done=key_name(keymap.done))
        _, source, target = parse_move(self.lesson.move)
        return self.lesson.words.format(
            build=keys.building(source),
            up=keys.sending_up(source),
            to=keys.building(target),
            draw=key_name(keymap.draw),
        )

    def draw(self, canvas: Canvas) -> None:
        look, room, layouts = canvas.look, felt_of(canvas.box), self.table.view.layouts
        tags = [SeatTag(n, name, layouts[n].home) for n, name in enumerate(("You", "Opponent"))]
        self.felt.hint = parse_move(self.lesson.move) if self.lesson else None
        self.felt.draw(canvas, room, self.desk.clock(), tags=tags)
        tug_of_war(canvas, tags, [])
        lines = wrapped(self._words(), 70)
        rise = (room.height - 21) // 4
        box = Box(0, room.bottom - len(lines) - 2 - max(0, rise), room.width, len(lines) + 2)
        title = f"{self.learnt + 1} of {len(LESSONS)}" if self.lesson else "Ready"
        canvas.paragraph(canvas.panel(box.middle(76, box.height), title), self._words(), look.text)
        advice = Span(hand_words(self.controls), look.accent)
        status(canvas, Span(self._fault, look.bad, True) if self._fault else advice)
        foot(canvas, self.actions(), legend(self.controls))
