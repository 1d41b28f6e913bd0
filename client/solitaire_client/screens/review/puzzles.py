"""The player's own mistakes, as puzzles: find the move that keeps the win."""

from functools import partial

from solitaire_client.reviews import Tell
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import SECOND_PRESS, Action, Desk, Page
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Box, Canvas, Span
from solitaire_client.screens.parts.dialogs import tell, wait_for
from solitaire_client.screens.parts.frame import foot, status
from solitaire_client.screens.review.solving import SolverWait
from solitaire_client.screens.table.bars import felt_of, top_bar
from solitaire_client.screens.table.felt import Felt
from solitaire_client.screens.table.prompts import hand_words
from solitaire_client.wording import safe
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.moves import Move, parse_move
from solitaire_engine.rules.judge import rules_for
from solitaire_protocol.review import PuzzleAnswer


def open_puzzle(desk: Desk, after: "PuzzlePage | None" = None) -> None:
    async def fetch() -> PuzzlePage | str:
        solver = (await desk.visit.client()).solver
        answer = await solver.puzzle(after=after.puzzle.id if after else None)
        return PuzzlePage(desk, answer) if answer.puzzle else answer.words

    def show(found: PuzzlePage | str) -> None:
        if after:
            after.close()
        tell(desk, "Puzzles", safe(found)) if isinstance(found, str) else desk.open(found)

    wait_for(desk, "Fetching a puzzle", fetch, show)


class PuzzlePage(Page):
    def __init__(self, desk: Desk, answer: PuzzleAnswer) -> None:
        super().__init__(desk)
        self._tried: list[Move] = []
        self._see(answer)
        self._deaf_until = 0.0

    def _see(self, answer: PuzzleAnswer, move: Move | None = None) -> None:
        assert answer.puzzle
        self.answer, self.puzzle, self._fault = answer, answer.puzzle, ""
        puzzle, keymap = self.puzzle, self.desk.settings.keymap
        self._words = safe(puzzle.words)
        self._tried = [*self._tried, move] if move and puzzle.outcome == "go_on" else []
        rules = rules_for(puzzle.game.id, puzzle.game.options)
        self._over = puzzle.outcome in ("right", "shown")
        self.felt = Felt(puzzle.game, rules, puzzle.view, 0, None if self._over else keymap)
        self.felt.hint = parse_move(puzzle.better) if puzzle.better else None
        # The Enter that put a card down must not also skip the verdict.
        self._deaf_until = self.desk.clock() + SECOND_PRESS * self._over

    def actions(self) -> list[Action]:
        desk, puzzle = self.desk, self.puzzle
        following = partial(open_puzzle, desk, self)
        if not self._over:
            show = Action(desk.settings.keymap.hint, "show me", partial(self._judge, None))
            skip = [Action("tab", "skip", following)] * (self.answer.total > 1)
            return [show, *skip, *super().actions()]
        return [
            Action("enter", "next puzzle" if self.answer.total > 1 else "again", following),
            Action("p", "play on", partial(desk.go, starts.OpenPractice(puzzle.record, puzzle.at))),
            Action("e", "review", partial(desk.go, starts.OpenReview(puzzle.record))),
            *super().actions(),
        ]

    def key(self, key: str) -> None:
        controls = self.felt.controls
        if key in ("escape", "backspace") and controls and controls.drop():
            return
        if controls and controls.knows(key):
            self._take(key)
        elif key == "escape" or self.desk.clock() >= self._deaf_until:
            self.act(key)

    def mouse(self, mouse: Mouse) -> None:
        self._take(mouse)

    def _take(self, given: str | Mouse) -> None:
        if not (controls := self.felt.controls):
            return
        if isinstance(given, str) or given.kind == "press":
            self._fault = ""
        try:
            if move := controls.take(given, self.felt.plan(felt_of(Box(0, 0, *self.desk.size)))):
                self._judge(self.felt.rules.judge(self.felt.hand.layout, move))
        except IllegalMoveError as error:
            self._fault = str(error)

    def _judge(self, move: Move | None) -> None:
        async def ask(tell: Tell) -> PuzzleAnswer:
            solver, moves = (await self.desk.visit.client()).solver, [*self._tried, move]
            return await solver.answer_puzzle(
                self.puzzle.id, list(filter(None, moves)) if move else (), progress=tell
            )

        words = "Judging your move." if move else "Fetching the answer."
        self.desk.open(SolverWait(self.desk, words, ask, partial(self._see, move=move)))

    def draw(self, canvas: Canvas) -> None:
        look, puzzle, controls = canvas.look, self.puzzle, self.felt.controls
        self.felt.draw(canvas, felt_of(canvas.box), self.desk.clock(), marks=False)
        title = f"Puzzle: {safe(puzzle.game.name)}"
        top_bar(canvas, [Span(safe(self.answer.words), look.soft)], len(title))
        canvas.write(1, 0, title, look.accent, True)
        words = self._fault or (controls and hand_words(controls)) or self._words
        bad = self._fault or (words == self._words and puzzle.outcome == "wrong")
        status(canvas, Span(words, look.bad if bad else look.accent, True))
        foot(canvas, self.actions())
