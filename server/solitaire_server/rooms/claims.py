"""A fair race for one spot.

When several players could make the same claim, the one on the shorter link saw the chance sooner
and is heard sooner. Holding each claim for the difference between its lag and the longest gives the
spot to whoever reacted fastest. A client can fake lag, so the hold is capped.
"""

from typing import Final

from solitaire_engine.cards import RANK, Card, label
from solitaire_engine.moves import Move, is_foundation, parse_move
from solitaire_engine.play.match import SECOND, Match
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.room import Play
from solitaire_server.rooms.commands import CommandQueue, soonest_first

CLOSE_CALL: Final = 3 * SECOND
"""A claim that comes later than this was not in the race, and is simply illegal."""


def hold(
    match: Match, queues: list[CommandQueue], seat: int, move: Move, cap: int, now: int
) -> int:
    """How long the claim must wait for its rivals' to arrive."""
    others = rivals(match, seat, move)
    return head_start(match, queues, seat, move, others, cap, now) if others else 0


def may_be_contested(match: Match, seat: int, move: Move) -> bool:
    """A cheap test that most cards sent home fail, so that they skip the rest."""
    layouts, card, rules = match.table.view.layouts, move.card, match.rules
    if layouts[seat].home == rules.cards - 1:
        return True
    for other in match.active:
        if other != seat:
            piles = layouts[other].piles
            for name in rules.sources:
                if (cards := piles[name].cards) and cards[-1] == card:
                    return True
    return False


def head_start(
    match: Match,
    queues: list[CommandQueue],
    seat: int,
    move: Move,
    others: list[int],
    cap: int,
    now: int,
) -> int:
    """What the seat gains over the others from its shorter lag."""
    if queues[seat].round_trip is None or not others:
        return 0
    lags = [queue.round_trip or 0 for queue in queues]
    if (opener := _opener(match, move.card, now)) is not None:
        # A player sees their own move at once. What the cap costs a long link in the spots that
        # others open, it is left in its own.
        lags[opener] = max(0, lags[opener] - cap)
    return max(0, min(max(lags[other] for other in others) - lags[seat], cap))


def overtaken(match: Match, queues: list[CommandQueue], seat: int, move: Move) -> list[int]:
    """The seats whose held claims this one comes before, soonest first."""
    return [
        other
        for other in soonest_first(queues)
        if queues[other].holding
        and isinstance(held := queues[other].waiting[0], Play)
        and _is_same_claim(match, seat, move, other, parse_move(held.move))
    ]


def rivals(match: Match, seat: int, move: Move) -> list[int]:
    """The seats that could now take what this move takes, if there is too little for all."""
    rules, view = match.rules, match.table.view
    if not (is_foundation(move.target) and _holds(match, seat, move)):
        return []
    spots = rules.homes(view.shared, move.card)
    others = [other for other in match.active if other != seat and spots]
    found = [other for other in others if move.card in _tops(match, other)]
    if len(found) < len(spots):
        found = []
    if _on_last_card(match, seat):
        found += [
            other
            for other in others
            if _on_last_card(match, other)
            and any(rules.homes(view.shared, card) for card in _tops(match, other))
        ]
    return found


def _is_same_claim(match: Match, seat: int, move: Move, other: int, held: Move) -> bool:
    going_out = _on_last_card(match, seat) and _on_last_card(match, other)
    return other in rivals(match, seat, move) and (going_out or held.card == move.card)


def beaten(match: Match, seat: int, move: Move, counted_at: int) -> RefusedError | None:
    """The refusal for a claim that has just lost its race, if that is what became of it."""
    if not (is_foundation(move.target) and _holds(match, seat, move)):
        return None
    went_out = match.table.winner not in (None, seat) and _on_last_card(match, seat)
    for made in reversed(match.made):
        late = counted_at - match.started - made.ms
        if late > CLOSE_CALL:
            break
        same_card = made.move.card == move.card and is_foundation(made.move.target)
        if made.seat != seat and (went_out or same_card):
            who = "Your opponent" if len(match.seats) == 2 else "An opponent"
            what = "went out" if went_out else f"played {label(move.card)}"
            late = max(late, 1)
            return RefusedError(Code.BEATEN, f"{who} {what} first, by {late} ms.", late)
    return None


def _on_last_card(match: Match, seat: int) -> bool:
    return match.table.view.layouts[seat].home == match.rules.cards - 1


def _holds(match: Match, seat: int, move: Move) -> bool:
    piles = match.table.view.layouts[seat].piles
    return move.source in match.rules.sources and piles[move.source].cards[-1:] == (move.card,)


def _tops(match: Match, seat: int) -> list[Card]:
    piles = match.table.view.layouts[seat].piles
    return [piles[name].cards[-1] for name in match.rules.sources if piles[name].cards]


def _opener(match: Match, card: Card, now: int) -> int | None:
    """The seat that has just sent home the card below this one."""
    for made in reversed(match.made):
        if now - match.started - made.ms > CLOSE_CALL:
            break
        below, _, target = made.move
        if is_foundation(target) and (RANK[below] + 1, below[1]) == (RANK[card], card[1]):
            return made.seat
    return None
