"""Ringing the terminal when a game wants its player, for the screens and the text mode."""

import os
from typing import Final

from solitaire_client.settings import RingStyle
from solitaire_client.wording import safe, series_goes_on
from solitaire_protocol.room import RoomState

AWAY_AFTER: Final = 20.0
"""Seconds without input after which a player is taken to have looked away."""
MATCH_FOUND: Final = "An opponent has been found."
_BELL: Final = "\a"


def reason_to_ring(before: RoomState, state: RoomState, seat: int | None, *, away: bool) -> str:
    """What has happened between two states that is worth ringing for, if anything.

    What comes often, or from the player's own key, rings only for one who is `away`.
    """
    if seat is None or state.mode == "solo":
        return ""
    # The queue has just rung, as it found the match.
    announced = state.kind == "queue" and before.phase == "waiting"
    renumbered = len(before.seats) != len(state.seats)
    if before.phase == "waiting" and not (announced or renumbered):
        for was, player in zip(before.seats, state.seats, strict=True):
            if player and not (was or player.level):
                return f"{player.name} has sat down."
    if not away:
        return ""
    if state.phase == "playing" and state.turn == seat:
        return "It is your turn." * (before.phase != "playing" or before.turn != seat)
    if before.phase == state.phase == "over" and not renumbered:
        return _offer(before, state, seat)
    begins = before.phase in ("waiting", "over") and state.phase in ("countdown", "playing")
    return "Your match is starting." * (begins and not announced)


def _offer(before: RoomState, state: RoomState, seat: int) -> str:
    """Another person has asked for the next match, or for another deal, and awaits this one."""
    if (me := state.seats[seat]) and not me.ready:
        for was, player in zip(before.seats, state.seats, strict=True):
            known = was and was.ready and before.next_deal == state.next_deal
            if player and player.ready and not (known or player.level):
                return f"{player.name} wants to play {'on' if series_goes_on(state) else 'again'}."
    return ""


def ring_sequence(words: str, style: RingStyle, *, ascii: bool) -> str:
    """What to write to the terminal: the bell, and to notify, the words in OSC 9."""
    if style != "notify":
        return _BELL * (style == "bell")
    # Our name comes first, since some terminals take a number there for a command.
    text = f"Double Solitaire: {safe(words)}"
    if ascii:
        text = text.encode("ascii", "replace").decode()
    notification = f"\x1b]9;{text}{_BELL}"
    if os.environ.get("TMUX"):
        notification = f"\x1bPtmux;\x1b{notification}\x1b\\"
    return notification + _BELL
