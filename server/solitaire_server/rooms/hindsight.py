"""Telling each player, after a match that nobody finished, what stood in their way."""

from solitaire_engine.cards import label
from solitaire_engine.moves import DRAW, STOCK, WASTE, Move, is_foundation, pile_words
from solitaire_engine.play.hindsight import Blocked, MissedMoves, hindsight
from solitaire_protocol.room import Hindsight
from solitaire_server.rooms.result import Result

_STUCK = ("done", "stalled", "dead")


def hindsight_of(result: Result) -> tuple[Hindsight, ...]:
    match, told = result.match, []
    for seat in match.active if result.cause in _STUCK else ():
        if result.placings[seat].occupant.level:
            continue
        found = hindsight(match.table, seat)
        if isinstance(found, Blocked):
            told.append(Hindsight(seat, _blocked_words(found), found.card, found.pile))
        elif isinstance(found, MissedMoves):
            first = next((move for move in found.moves if move != DRAW), DRAW)
            moves = tuple(map(str, found.moves))
            told.append(Hindsight(seat, _missed_words(found), first.card, first.source, moves))
    return tuple(told)


def _missed_words(missed: MissedMoves) -> str:
    steps = [_move_words(move) for move in missed.moves if move != DRAW]
    if not steps:
        return "You could still have drawn."
    more = ", and so on" * (len(steps) > 3)
    return f"There was still a move: {', then '.join(steps[:3])}{more}."


def _move_words(move: Move) -> str:
    source = "the stock" if move.source == WASTE else pile_words(move.source)
    target = "home" if is_foundation(move.target) else f"to {pile_words(move.target)}"
    return f"{label(move.card)} from {source} {target}"


def _blocked_words(blocked: Blocked) -> str:
    needed = f"You missed nothing. You needed {label(blocked.card)}, which"
    if blocked.pile in (STOCK, WASTE):
        return f"{needed} drawing could not bring to the top of the waste."
    cards = "one card" if blocked.under == 1 else f"{blocked.under} cards"
    lay = "lay face down" if blocked.face_down else "lay"
    return f"{needed} {lay} under {cards} in {pile_words(blocked.pile)}."
