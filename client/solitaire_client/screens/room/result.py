"""The end of a game: who won, how it went, and a shower of cards for a win."""

import math
from collections.abc import Sequence
from typing import Final

from solitaire_client.library.room import Room
from solitaire_client.match_words import (
    awaited,
    names_of,
    next_match_words,
    own_hindsight,
    own_seat,
    series_result,
)
from solitaire_client.piles import in_rounds
from solitaire_client.result_words import result_words
from solitaire_client.screens.desk import Action
from solitaire_client.screens.paint import cards
from solitaire_client.screens.paint.banner import banner
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip, padded, wrapped
from solitaire_client.screens.paint.chart import chart
from solitaire_client.screens.paint.look import SEAT_SIGNS
from solitaire_client.screens.parts.frame import buttons, buttons_width
from solitaire_client.screens.room.figures import ResultFigures
from solitaire_client.screens.room.header import series_words, tags_from
from solitaire_client.screens.table.bars import SeatTag, note_span, short_name
from solitaire_client.wording import (
    BOARD_TIME,
    clock,
    counted,
    ordinal,
    rating_words,
    safe,
    seat_name,
    staying,
)
from solitaire_engine.cards import RANKS, SUITS

SHOWER: Final = 4.5
"""Seconds."""
CHEER: Final = 2.5
"""Seconds for which the shower has the table to itself, before the figures cover it."""
_CARDS: Final = 16
_TRAIL: Final = 7


def draw_result(
    canvas: Canvas,
    felt: Box,
    room: Room,
    near: int,
    result_figures: ResultFigures,
    offers: Sequence[Action],
) -> None:
    """`offers` are what else could come next. Short of room, the chart goes, then the banner."""
    look, state, result = canvas.look, room.state, room.state.result
    assert result
    tags, width = tags_from(room, near), 74 if felt.width < 110 else 80
    tabled = len(tags) > 2 or bool(result.scores)
    figures = _placings(canvas, room, tags) if tabled else [_key(canvas, room, tags)]
    outcome = wrapped(result_words(state, room.seat, room.game, room.view), width - 6)
    lines = [
        part for line in _lines(room, near, result_figures) for part in wrapped(line, width - 6)
    ]
    below = len(figures) + len(lines) + 2 + bool(offers)
    tall = max(19, felt.height - 12, below + 10 if tabled else 0)
    box = canvas.panel(felt.middle(width, tall))
    spare = box.height - below - len(outcome)
    y = box.y + (spare > 10)
    if spare >= 3:
        banner(canvas, box, y, *_headline(canvas, room, tags))
        y += 3
    for line in outcome:
        canvas.centre(box, y, Span(line, look.text, True))
        y += 1
    foot = box.bottom - below
    plot = Box(box.x, y + (foot - y > 5), box.width, foot - y - (foot - y > 5))
    if plot.height > 3 and len(result.chart) == len(tags):
        chart(canvas, plot, {tag.seat: result.chart[tag.seat] for tag in tags}, result.ms)
        y = foot
    for row, spans in enumerate(figures, (y + foot + 1) // 2 if y <= foot else y):
        canvas.centre(box, row, *spans)
    for row, line in enumerate(lines, foot + len(figures) + 1):
        canvas.centre(box, row, Span(line, look.text))
    last = box.bottom - 1
    canvas.centre(
        box, last - bool(offers), Span(clip(_what_next(room), box.width), look.accent, True)
    )
    buttons(canvas, box.x + (box.width - buttons_width(canvas, offers)) // 2, last, offers)


def has_won(room: Room) -> bool:
    """A series that is decided on points is won by the total, whoever took its last match."""
    state, result = room.state, room.state.result
    if not result or room.seat is None:
        return False
    if result.scores:
        return state.series_winner == room.seat
    return result.winner == room.seat


def _headline(canvas: Canvas, room: Room, tags: Sequence[SeatTag]) -> list[tuple[str, str]]:
    look, state, result = canvas.look, room.state, room.state.result
    assert result
    if has_won(room):
        return [("YOU WIN", look.accent)]
    counts = [(str(tag.tally), look.seats[tag.seat]) for tag in tags]
    if result.scores:
        players = ((state.seats[tag.seat], look.seats[tag.seat]) for tag in tags)
        counts = [(str(player.points if player else 0), colour) for player, colour in players]
    if len(tags) == 2 and not in_rounds(room.game):
        return [counts[0], (" - ", look.soft), counts[1]]
    return counts[:1]


def _sign(canvas: Canvas, tag: SeatTag) -> str:
    return SEAT_SIGNS[tag.seat * canvas.look.plain]


def _key(canvas: Canvas, room: Room, tags: Sequence[SeatTag]) -> list[Span]:
    look, result, key = canvas.look, room.state.result, []
    assert result
    for tag in tags:
        key.append(
            Span(f"  {_sign(canvas, tag)} {clip(tag.name, 16)} ", look.seats[tag.seat], True)
        )
        key.append(Span(f"{counted(result.moves[tag.seat], 'move')}  ", look.soft))
    return key


def _placings(canvas: Canvas, room: Room, tags: Sequence[SeatTag]) -> list[list[Span]]:
    look, state, result = canvas.look, room.state, room.state.result
    assert result
    columns: dict[str, Sequence[int]] = {"home": result.home, "moves": result.moves}
    if result.scores:
        columns["score"] = result.scores
        columns["total"] = [player.points if player else 0 for player in state.seats]
    elif state.best_of > 1:
        columns["wins"] = [player.wins if player else 0 for player in state.seats]
    rows = [[Span(" " * 23 + "".join(f"{title:>7}" for title in columns) + " " * 8, look.soft)]]
    for tag in sorted(tags, key=lambda tag: (result.placings[tag.seat], tag.seat)):
        player, mine = state.seats[tag.seat], tag.seat == room.seat
        note = note_span(look, tag)
        if not tag.note and player and player.ready and not player.level:
            note = Span(" ready", look.accent)
        name = padded(f"{_sign(canvas, tag)} {short_name(tag.name, 16)}", 18)
        figures = "".join(f"{column[tag.seat]:>7}" for column in columns.values())
        rows.append(
            [
                Span(f"{ordinal(result.placings[tag.seat])}  ", look.text, mine),
                Span(name, look.seats[tag.seat], True),
                Span(figures, look.text, mine),
                note._replace(text=f" {note.text:<7}"),
            ]
        )
    return rows


def draw_cheer(canvas: Canvas, felt: Box) -> None:
    box = canvas.panel(felt.middle(46, 7))
    banner(canvas, box, box.y + 1, ("YOU WIN", canvas.look.accent))


def draw_shower(canvas: Canvas, felt: Box, seconds: float) -> None:
    """Cards leap from the top of the table and bounce away, each leaving a trail."""
    width, height = (7, 5) if felt.height > 30 else (5, 3)
    floor = felt.height - height
    for number in range(_CARDS):
        card = RANKS[-1 - number // 4] + SUITS[number % 4]
        start = felt.width * (0.3 + 0.13 * (number % 4))
        speed = felt.width * (0.3 + 0.035 * (number * 7 % 5)) * (1 if number * 5 % 8 < 4 else -1)
        for ghost in range(_TRAIL, -1, -1):
            age = seconds - number * 0.13 - ghost * 0.035
            if age >= 0:
                lift = abs(math.cos(age * 3.4)) * math.exp(-age * 0.55)
                x, y = round(start + speed * age), felt.y + round(floor * (1 - lift))
                cards.face(canvas, Box(x, y, width, height), card)


def _lines(room: Room, near: int, result_figures: ResultFigures) -> list[str]:
    state, result, seat = room.state, room.state.result, room.seat
    assert result
    lines = []
    if result_figures.board:
        lines += result_figures.share_text.splitlines()
        entry = result_figures.board.player and result_figures.board.player.entry
        if entry and (clock(entry.ms), entry.moves) != (clock(result.ms), result.moves[near]):
            lines.append(BOARD_TIME)
    elif state.daily:
        lines.append(f"{'Ranked attempt' if state.daily.ranked else 'Practice'}, {state.daily.day}")
    if state.mode == "solo" and state.deal_code:
        scored = room.view and room.game.scoring != "none"
        score = f" · score {room.view.layouts[0].score}" if room.view and scored else ""
        lines.append(f"Deal {state.deal_code} · {clock(result.ms)}{score}")
    if past := result_figures.statistics:
        best = "" if past.best_ms is None else f" · best time {clock(past.best_ms)}"
        streak = f" · {past.streak} in a row" * (past.streak > 1)
        lines.append(f"{room.game.name}: won {past.won} of {past.played}{best}{streak}")
    if seat is not None and result.ratings and (me := state.seats[seat]):
        after = (me.rating or 0) + result.ratings[seat]
        lines.append(f"Your rating: {after}{'?' * me.provisional} ({result.ratings[seat]:+})")
    elif seat is not None and state.kind == "queue" and not state.rated:
        lines.append(rating_words(state))
    if hindsight := own_hindsight(state, seat):
        lines.append(safe(hindsight.words) + " Tab shows it." * bool(hindsight.card))
    if decided := series_result(state, seat):
        lines.append(decided)
    elif state.best_of > 1 and len(state.seats) == 2:
        lines.append(f"So far: {series_words(room, near)}")
    return lines


def _what_next(room: Room) -> str:
    state, seat = room.state, room.seat
    if state.tournament:
        return "Press Enter for the tournament, or wait a moment."
    if room.closed or (seat is None and len(staying(state)) < min(2, len(state.seats))):
        return "The table has closed." if room.closed else "A player has left."
    if seat is None:
        return "Stay to watch any next match."
    if state.daily:
        return "Press Enter for the leaderboard."
    if state.mode == "solo":
        return "Press Enter for a new deal."
    if state.played_on is not None:
        return "That was practice. Press e to review it, or Esc to leave."
    me, waited_for = own_seat(state, seat), awaited(state, seat)
    others = {n: each for n, each in enumerate(state.seats) if each and n != seat}
    if len(staying(state)) < 2:
        two = len(others) == 1
        return f"{seat_name(state, *others)} has left." if two else "The others have left."
    away = [n for n in waited_for if not others[n].present]
    if away and (len(others) == 1 or (me and me.ready)):
        return f"{names_of(state, away)} {'is' if len(away) == 1 else 'are'} away."
    proposed = state.series_over and state.next_deal != "new"
    if me and me.ready:
        agree = f" to accept {'the swap' if state.next_deal == 'swap' else 'the same deal'}"
        return f"Waiting for {names_of(state, waited_for)}{agree * proposed}…"
    ready = [n for n, each in others.items() if each.ready and not each.level]
    who = short_name(seat_name(state, ready[0]), 16) if len(ready) == 1 else f"{len(ready)} others"
    if proposed and ready:
        what = "swapping decks" if state.next_deal == "swap" else "the same deal"
        return f"{who} propose{'s' * (len(ready) == 1)} {what}. Press Enter to accept."
    asked = f"{who} is ready. " if ready and len(others) == 1 else ""
    what = "the return match" if state.next_deal == "swap" else next_match_words(state)
    return f"{asked}Press Enter for {what}."
