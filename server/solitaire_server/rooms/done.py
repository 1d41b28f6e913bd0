"""Saying Done. One that stands is withdrawn only when its seat has something new to do."""

from typing import Final

from solitaire_engine.moves import ROTATE
from solitaire_engine.play.history import TimedMove
from solitaire_engine.play.match import Match
from solitaire_engine.play.progress import opens_a_way
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.room import Done
from solitaire_server.rooms.room import Room

MOST_UNSEEN: Final = 64
"""A client that is more deltas behind than this must look again."""


def check(room: Room, match: Match, seat: int, command: Done) -> None:
    if match.mode == "solo":
        raise RefusedError(Code.NOT_ALLOWED, "Resign to end a game played alone.")
    if not command.done or command.seen >= room.progress_seq:
        return
    unseen = room.seq - command.seen
    recent = command.stand and command.seen >= room.dealt_seq and unseen <= MOST_UNSEEN
    if not recent or any(_is_news(match, seat, made) for made in match.made[-unseen:]):
        raise RefusedError(Code.STALE, "The table has changed since then. Look again.")


def to_withdraw(match: Match) -> list[int]:
    """The standing seats to which the last move has given something to do."""
    return [seat for seat in sorted(match.standing) if _is_news(match, seat, match.made[-1])]


def _is_news(match: Match, seat: int, made: TimedMove) -> bool:
    if made.seat == seat:
        return made.move == ROTATE
    return opens_a_way(match.rules, made.move, match.table.view.layout(seat))
