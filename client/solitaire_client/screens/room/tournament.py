"""How a tournament's room differs: nobody is invited, nobody gets ready, and nothing follows."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import Action
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip
from solitaire_client.screens.parts.words import game_and_mode
from solitaire_client.wording import clock

if TYPE_CHECKING:
    from solitaire_client.screens.room.page import RoomPage


def back_to_tournament(page: RoomPage) -> None:
    page.close()
    page.desk.go(starts.OpenTournament(page.room.state.tournament))


def tournament_actions(page: RoomPage) -> list[Action]:
    """Before the deal, and after it."""
    back, result = partial(back_to_tournament, page), page.room.state.result
    if not result:
        return [Action("escape", "tournament", back)]
    replay = partial(page.desk.go, starts.OpenReplay(result.record or ""))
    review = partial(page.desk.go, starts.OpenReview(result.record or "", page.near))
    return [
        Action("enter", "tournament", back),
        *[Action("v", "replay", replay)] * bool(result.record),
        *[Action("e", "review", review)] * bool(result.record),
        Action("tab", "result" if page.peeking else "table", page.peek),
        Action("escape", "", back),
    ]


def draw_called(canvas: Canvas, felt: Box, page: RoomPage) -> None:
    look, room, listener = canvas.look, page.room, page.desk.listener
    state, call = room.state, listener.call_to(room.code)
    box = canvas.panel(felt.middle(70, 14), game_and_mode(room.game.id, state.mode))
    away = [player.name for player in state.seats if player and not player.present]
    names = " and ".join(clip(name, 20) for name in filter(None, (*state.expected, *away)))
    if call:
        title = f"{call.name}: {call.round}" + f", deal {call.deal}" * (call.deal > 1)
        canvas.centre(box, box.y + 1, Span(clip(title, box.width), look.text, True))
        left = clock(listener.ms_left(call))
        canvas.centre(box, box.y + 6, Span(f"If they do not come in {left}, you win.", look.text))
    words = f"Waiting for {names} to sit down." if names else "The match is about to begin."
    canvas.centre(box, box.y + 4, Span(words, look.accent, True))
    canvas.centre(box, box.y + 9, Span("The cards are dealt once both are here.", look.soft))
