"""Reviews and practice, for the screens and the text mode. A record is a file's, or an id."""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Final, TypeAlias

from msgspec.structs import replace

from solitaire_client.home.visit import Visit
from solitaire_client.library.room import Room
from solitaire_client.library.solver import Grade
from solitaire_client.match_words import counts_in_statistics
from solitaire_engine.records.record import Record, moves_of, record_of_deal, set_table
from solitaire_engine.review.report import Review
from solitaire_protocol.review import Progress
from solitaire_protocol.room import RoomState

Tell: TypeAlias = Callable[[Progress], object]

FILE_SECONDS: Final = 10
GRADE_WORDS: Final[dict[Grade | None, str]] = {
    None: "Any deal, which may have no win",
    "easy": "Winnable and easy",
    "medium": "Winnable and medium",
    "hard": "Winnable and hard",
}
_DAILY_CLOSED_AFTER: Final = 25 * 3600
"""Seconds from the start of its day."""


async def review_of(
    visit: Visit, record: Record | str, seat: int | None, tell: Tell
) -> tuple[Record, Review]:
    """Cancelling it stops the work, on the server or here."""
    if isinstance(record, str):
        answer = await (await visit.onlooker()).solver.review(record, seat=seat, progress=tell)
        return answer.record, answer.review
    from solitaire_engine.review.budget import Budget
    from solitaire_engine.review.reviewing import review  # It loads the solver.

    began, stopped = time.monotonic(), threading.Event()

    def spent() -> float:
        return math.inf if stopped.is_set() else time.monotonic() - began

    work = asyncio.Task(asyncio.to_thread(review, record, seat or 0, Budget(spent, FILE_SECONDS)))
    try:
        while not (await asyncio.wait([work], timeout=0.25))[0]:
            tell(Progress(0, "Reviewing the game.", min(99, int(100 * spent() / FILE_SECONDS))))
        return record, work.result()
    finally:
        stopped.set()
        work.cancel()


def winning_record(record: Record, found: Review) -> tuple[Record, int]:
    """The reviewed seat's game as it might have gone, and the position at which it parts."""
    made = list(moves_of(record))[: found.at]
    own = [str(move) for seat, move, _ in made if seat == found.seat]
    alone = record_of_deal(set_table(record).rules, record.deals[found.seat])
    return replace(alone, moves=[*own, *found.win]), len(own)


def may_ask_winnable(room: Room) -> bool:
    """Wherever there is undo, but for a daily deal that is still open."""
    if daily := room.state.daily:
        began = datetime.fromisoformat(daily.day).replace(tzinfo=UTC).timestamp()
        if room.now() / 1000 < began + _DAILY_CLOSED_AFTER:
            return False
    return room.state.assisted


def help_words(state: RoomState) -> str:
    cost = ": a win counts, but sets no best time" * counts_in_statistics(state)
    return f"That counts as help{cost}."


def practice_words(at: int) -> str:
    return f"Practice from {f'after move {at}' if at else 'the deal'}. It is in no statistics."
