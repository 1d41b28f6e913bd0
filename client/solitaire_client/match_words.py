"""What the screens and the text mode say of a table's deals, its series and its next match."""

from collections.abc import Sequence
from typing import Final

from solitaire_client.wording import counted, listed, ordinal, seat_name, series_goes_on, staying
from solitaire_protocol.room import Delta, Hindsight, RoomState, SeatState

ROTATED: Final = "Everyone was stuck, so each stock's top card has gone to the bottom."
DONE_WITHDRAWN: Final = "You have something new to play, so you are no longer done."
DEALS: Final = {
    "new": "a rematch",
    "swap": "a return match with the decks swapped",
    "same": "the same deal again",
}
_NAMED: Final = 3
"""Past this many, players are counted."""


def deals_words(state: RoomState) -> str:
    """How the table's deals are chosen."""
    if state.mode == "solo" or state.daily:
        return ""
    if state.deals != "chosen":
        return "New deals are random."
    return (
        f"New deals are chosen so that they can be {'won' if state.mode == 'race' else 'finished'}."
    )


def dealt_words(state: RoomState) -> str:
    """What is unusual about this match's deal, if anything."""
    if not state.dealt and state.deals == "chosen":
        return "No chosen deal was ready, so this one is random."
    return {
        "swapped": "The decks are swapped. The most cards home over both matches wins.",
        "again": "This deal has been played before.",
    }.get(state.dealt, "")


def series_terms(state: RoomState) -> str:
    if state.play_to:
        return f"play to {state.play_to}"
    if state.swap:
        return "two matches, decks swapped"
    return f"best of {state.best_of}" if state.best_of > 1 else ""


def series_result(state: RoomState, you: int | None) -> str:
    """Who has won a series that is over."""
    scored, winner = bool(state.result and state.result.scores), state.series_winner
    if not (scored or state.best_of > 1) or not (state.series_over or winner is not None):
        return ""
    if winner is None:
        return "Over both matches, it is a draw."
    counts = [(each.points if scored else each.wins) if each else 0 for each in state.seats]
    best = max(count for seat, count in enumerate(counts) if seat != winner)
    who = "You take" if winner == you else f"{seat_name(state, winner)} takes"
    if scored:
        what = "the game" if state.play_to else "it over both matches"
        return f"{who} {what}, {counts[winner]} to {best}."
    return f"{who} the series, {counts[winner]}–{best}, best of {state.best_of}."


def placings_words(names: Sequence[str], places: Sequence[int], counts: Sequence[int]) -> str:
    rows = sorted(zip(places, names, counts, strict=False), key=lambda row: row[0])
    return f"Placings: {'; '.join(f'{ordinal(at)} {name}, {n}' for at, name, n in rows)}."


def next_match_words(state: RoomState) -> str:
    """What saying ready leads to, after a result."""
    if not series_goes_on(state):
        return DEALS.get(state.next_deal, DEALS["new"])
    return "the next round" if state.play_to else DEALS["swap"] if state.swap else "the next match"


def names_of(state: RoomState, seats: Sequence[int]) -> str:
    if len(seats) > _NAMED:
        return f"{len(seats)} players"
    return listed([seat_name(state, seat) for seat in seats])


def awaited(state: RoomState, you: int | None) -> list[int]:
    """The other players without whom the next match cannot start."""
    others = ((seat, state.seats[seat]) for seat in staying(state) if seat != you)
    return [seat for seat, each in others if each and not (each.ready and each.present)]


def awaited_words(state: RoomState, you: int | None) -> str:
    """Those players, and the empty seats of a table that has not started."""
    empty = state.seats.count(None) * (state.phase == "waiting")
    more = "someone" if len(state.seats) == 2 else counted(empty, "more player")
    others = names_of(state, awaited(state, you))
    return ", and ".join(filter(None, [others, f"{more} to join" * bool(empty)]))


def seat_note(state: RoomState, seat: int) -> str:
    """How a seat stands in a match, in a word or two, or nothing."""
    player = state.seats[seat]
    if not player or player.left:
        return "left"
    notes = {
        "gave up": player.retired,
        "away": not player.present,
        "done": player.done,
        "to play": state.turn == seat,
    }
    return next((note for note, holds in notes.items() if holds), "")


def counts_in_statistics(state: RoomState) -> bool:
    """Of a game alone. Practice does not, nor do cards from a file, which have no deal code."""
    if state.daily:
        return state.daily.ranked
    return state.played_on is None and state.deal_code is not None


def may_play_again(state: RoomState) -> bool:
    """Whether another match can follow at this table."""
    once = state.mode == "solo" or state.daily or state.tournament or state.played_on is not None
    return not once and len(staying(state)) > 1


def own_seat(state: RoomState, seat: int | None) -> SeatState | None:
    return None if seat is None else state.seats[seat]


def own_hindsight(state: RoomState, seat: int | None) -> Hindsight | None:
    told = state.result.hindsight if state.result else ()
    return next((each for each in told if each.seat == seat), None)


def withdraws_done(delta: Delta, before: RoomState, seat: int | None) -> bool:
    """Whether the server has just taken back this seat's Done."""
    if seat is None or delta.seat != seat or delta.id or delta.played or not delta.room:
        return False
    was, now = own_seat(before, seat), own_seat(delta.room, seat)
    return bool(was and now and was.done and not now.done and delta.room.phase == "playing")


def asks_if_done(state: RoomState, seat: int | None, now: int) -> bool:
    me = own_seat(state, seat)
    if not me or me.done or state.stall_at is None or not state.ask_ms:
        return False
    return state.stall_at - now <= state.ask_ms
