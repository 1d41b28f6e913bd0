"""Who won and why, from a room's result or from a record."""

from collections.abc import Sequence
from typing import Final

from solitaire_client.piles import in_rounds
from solitaire_client.wording import clock, counted, record_names, seat_name
from solitaire_engine.records.record import Record, RecordedResult, moves_of, set_table
from solitaire_engine.rules.description import GameInfo
from solitaire_engine.rules.games import MATCH_GAMES
from solitaire_engine.view import View
from solitaire_protocol.room import Result, RoomState

_CAUSES: Final = {
    "dead": "No move was left",
    "done": "Both players were done",
    "stalled": "Nobody was making progress",
    "time": "Time ran out",
}


def result_words(state: RoomState, seat: int | None, game: GameInfo, view: View | None) -> str:
    """The outcome and its cause, in two sentences, for a seat or a watcher. Empty until then."""
    result = state.result
    if result is None:
        return ""
    names = ["You" if n == seat else seat_name(state, n) for n in range(len(result.home))]
    if len(names) > 1:
        # A tournament's round adds to no total, so its result has no scores.
        shown = [layout.score for layout in view.layouts] if view else []
        scores = (result.scores or shown) if in_rounds(game) else ()
        return _match_words(result, names, seat, scores)
    if result.winner is not None:
        return f"{names[0]} won! {counted(result.moves[0], 'move')} in {clock(result.ms)}."
    return _not_won_words(result)


def ending_words(record: Record, home: Sequence[int], cards: int) -> str:
    """How a record's game ended. `home` is what its moves lead to, and a stated result that
    disagrees with that is ignored."""
    result, names = record.result, record_names(record)
    out = home.index(cards) if cards in home else None
    scores: tuple[int, ...] = ()
    if record.game in MATCH_GAMES:
        out, scores = _round_played(record)
    stated = result if result and _is_plausible(result, tuple(home), scores, out) else None
    if out is not None and len(home) == 1:
        return f"Won, with all {cards} cards home."
    if out is not None:
        stated = stated or RecordedResult("out", out, tuple(home), 0)
    elif not stated:
        return f"The record ends with {' to '.join(map(str, home))} home, and gives no result."
    if len(home) == 1:
        return _not_won_words(stated)
    return _match_words(stated, names, None, scores)


def _round_played(record: Record) -> tuple[int | None, tuple[int, ...]]:
    """Who went out, and the scores."""
    table = set_table(record)
    for seat, move, _ in moves_of(record):
        table.play(seat, move)
    return table.winner, tuple(layout.score for layout in table.view.layouts)


def _is_plausible(
    result: RecordedResult, home: tuple[int, ...], scores: Sequence[int], out: int | None
) -> bool:
    """Only conceding lets a lower count win. With three or more, anyone may have conceded."""
    if result.home != home or (result.cause == "out") != (out is not None):
        return False
    if out is not None:
        return result.winner == out
    if result.cause in ("resigned", "away") or len(home) == 1:
        return result.winner in (None, *range(len(home)))
    counts = scores or home
    if len(result.placings) == len(home) > 2:
        counts = [-place for place in result.placings]
    return result.winner == (counts.index(max(counts)) if counts.count(max(counts)) == 1 else None)


def _match_words(
    result: Result | RecordedResult, names: list[str], you: int | None, scores: Sequence[int]
) -> str:
    """`scores` are given for a round, which goes by those."""
    counts, winner, many = scores or result.home, result.winner, len(names) > 2
    cause = "The round is over" if scores else "The match is over"
    if winner is None:
        first = [count for count, place in zip(counts, result.placings, strict=False) if place == 1]
        outcome = f"A draw{' for first place' * many}, {max(first or counts)} each"
        if result.cause == "away":
            cause = "Everyone was away" if many else "Both players were away"
    else:
        loser = max((seat for seat in range(len(counts)) if seat != winner), key=counts.__getitem__)
        wins = f"{names[winner]} {'win' if winner == you else 'wins'}{' the round' * bool(scores)}"
        outcome = f"{wins}, {counts[winner]} to {counts[loser]}"
        if many or scores:
            outcome = f"{wins}, " + ("scoring {}" if scores else "with {} home").format(
                counts[winner]
            )
        if result.cause == "out":
            emptied = f"{'Your' if winner == you else 'Their'} reserve is empty"
            cause = emptied if scores else f"{names[winner]} went out"
        elif many and result.cause in ("resigned", "away"):
            cause = "Nobody else played on"
        elif result.cause in ("resigned", "away"):
            away = f"{'were' if loser == you else 'was'} away too long"
            cause = f"{names[loser]} {away if result.cause == 'away' else 'resigned'}"
    if many and result.cause == "done":
        return f"{outcome}. Everyone was done."
    return f"{outcome}. {_CAUSES.get(result.cause, cause)}."


def _not_won_words(result: Result | RecordedResult) -> str:
    cause = _CAUSES[result.cause] if result.cause in ("dead", "time") else "The game was ended"
    return f"{counted(result.home[0], 'card')} home. {cause}."
