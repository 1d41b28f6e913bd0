"""Reviews and puzzles, in sentences."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from solitaire_client.home.visit import Visit
from solitaire_client.library.room import read_listed
from solitaire_client.reviews import Tell, review_of
from solitaire_client.text.console import QUITS, Console
from solitaire_client.text.describing import table_lines
from solitaire_client.text.jobs import first_of
from solitaire_client.text.typed import read_move
from solitaire_client.wording import record_names
from solitaire_engine.errors import SolitaireError
from solitaire_engine.moves import Move
from solitaire_engine.records.record import Record
from solitaire_engine.review.report import Review
from solitaire_protocol.common import RefusedError
from solitaire_protocol.review import Progress, PuzzleAnswer

T = TypeVar("T")

_STOPS = ("cancel", *QUITS)


async def solving(console: Console, work: Callable[[Tell], Awaitable[T]]) -> T | None:
    """Tells of slow work at each fifth of its time. None if the player cancels it."""
    results: list[T] = []
    told = 0

    def tell(news: Progress) -> None:
        nonlocal told
        if console.interactive and news.percent // 20 > told:
            told = news.percent // 20
            console.say(f"{news.percent}% of the time allowed is used. Type cancel to stop.")

    async def run() -> None:
        results.append(await work(tell))

    async def cancelled() -> None:
        # Any other line is left for whatever comes next.
        if not console.interactive or (await console.peek() or "").lower() not in _STOPS:
            await asyncio.Future()
        await console.line()
        console.say("Cancelled.")

    await first_of(run(), cancelled())
    return results[0] if results else None


async def tell_review(visit: Visit, console: Console, source: Record | str) -> Review | None:
    console.say("Reviewing the game.")
    if not (answer := await solving(console, lambda tell: review_of(visit, source, None, tell))):
        return None
    record, found = answer
    console.say(found.headline, *found.words)
    for seat, (name, own) in enumerate(zip(record_names(record), found.seats, strict=False)):
        console.say(f"{name}:", *own.words)
        console.say(*(f"Move {m.move}: {m.words}" for m in found.marks if m.seat == seat))
    return found


async def puzzles(visit: Visit, console: Console) -> None:
    solver, tried = (await visit.client()).solver, list[Move]()
    answer = await solver.puzzle()
    console.say(answer.words)
    _tell_puzzle(console, answer)
    while (puzzle := answer.puzzle) and (line := await console.line()) is not None:
        word, layout = line.lower(), puzzle.view.layout(0)
        try:
            if word in QUITS:
                return
            if word in ("look", "l"):
                console.say(*table_lines(puzzle.game, layout))
                continue
            if word == "next":
                tried, answer = [], await solver.puzzle(after=puzzle.id)
            elif word == "show":
                tried, answer = [], await solver.answer_puzzle(puzzle.id)
            elif not word or puzzle.outcome == "right":
                console.say("Type next, look or quit.")
                continue
            else:
                move = read_move(word, puzzle.game, layout, list(map(read_listed, puzzle.legal)))
                answer = await solver.answer_puzzle(puzzle.id, [*tried, move])
                goes_on = answer.puzzle and answer.puzzle.outcome == "go_on"
                tried = [*tried, move] if goes_on else []
            _tell_puzzle(console, answer)
        except (SolitaireError, RefusedError) as error:
            console.say(str(error))


def _tell_puzzle(console: Console, answer: PuzzleAnswer) -> None:
    if not (puzzle := answer.puzzle):
        return
    console.say(puzzle.words)
    if puzzle.outcome in (None, "go_on"):
        console.say(*table_lines(puzzle.game, puzzle.view.layout(0)))
    if puzzle.outcome is None:
        console.say(f"This is {puzzle.game.name}. Type a move, or show, next, look or quit.")
    elif puzzle.outcome == "right":
        console.say(answer.words, "Type next, or quit.")
