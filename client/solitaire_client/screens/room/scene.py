"""Drawing a room, in each of its phases."""

from __future__ import annotations

from typing import TYPE_CHECKING

from solitaire_client.match_words import own_hindsight
from solitaire_client.screens.paint.canvas import Box, Canvas, Span
from solitaire_client.screens.parts.frame import foot, framed, status
from solitaire_client.screens.room.header import draw_header, felt_in, tags_from
from solitaire_client.screens.room.result import CHEER, draw_cheer, draw_result, draw_shower
from solitaire_client.screens.room.tournament import draw_called
from solitaire_client.screens.room.waiting import (
    draw_challenge,
    draw_countdown,
    draw_race,
    draw_waiting,
)
from solitaire_client.screens.table.prompts import legend
from solitaire_engine.cards import label
from solitaire_protocol.room import RoomState

if TYPE_CHECKING:
    from solitaire_client.screens.room.page import RoomPage


def draw_room(canvas: Canvas, page: RoomPage) -> None:
    room, desk, felt, now = page.room, page.desk, page.felt, page.desk.clock()
    phase, box = room.state.phase, felt_in(canvas.box, room)
    hindsight = own_hindsight(room.state, room.seat)
    if phase == "waiting" and room.state.tournament:
        framed(canvas, page, "Tournament")
        draw_called(canvas, box, page)
    elif phase == "waiting" and (sent := desk.listener.sent_for(room.code)):
        framed(canvas, page, "Challenge")
        draw_challenge(canvas, box, room, sent)
    elif phase == "waiting":
        framed(canvas, page, "Waiting room")
        draw_waiting(canvas, box, room, desk.visit, page.lan, page.choices.seating)
    elif phase == "countdown":
        draw_countdown(canvas, box, room, page.near)
    elif felt:
        tags = tags_from(room, page.near)
        pointed = (hindsight.pile, hindsight.card) if hindsight else None
        plan = felt.draw(canvas, box, now, marks=desk.settings.marks, tags=tags, pointed=pointed)
        if plan.log:
            page.story.draw_log(canvas, plan.log)
    else:
        draw_race(canvas, box, room)
    if phase != "waiting":
        playing = felt.controls if felt and phase == "playing" else None
        if room.state.result and phase == "over" and not page.peeking:
            canvas.dim()
            _draw_ending(canvas, box, page)
        draw_header(canvas, room, page.near)
        foot(canvas, page.actions(), legend(playing) if playing else ())
    words = page.story.status(canvas.look, felt, now, can_finish=page.can_finish)
    if hindsight and hindsight.card and page.peeking and not words.text:
        why = "could still have moved" if hindsight.moves else "is the card that you needed"
        words = Span(f"▸ {label(hindsight.card)} {why}.", canvas.look.accent, True)
    status(canvas, words, "" if phase == "waiting" else _deal(room.state) + desk.visit.label)


def _draw_ending(canvas: Canvas, box: Box, page: RoomPage) -> None:
    if (age := page.shower_age()) is not None:
        draw_shower(canvas, box, age)
    if age is not None and age < CHEER:
        draw_cheer(canvas, box)
    else:
        draw_result(canvas, box, page.room, page.near, page.figures, page.choices.offers())


def _deal(state: RoomState) -> str:
    if state.played_on is not None:
        return "practice · "
    if state.deal_code:
        return f"deal {state.deal_code} · "
    if state.mode == "solo" or state.daily or state.phase == "countdown":
        return ""
    return f"{ {'': 'random', 'again': 'replayed'}.get(state.dealt, state.dealt) } deal · "
