"""The one exit through which a room's state leaves for a client."""

from typing import Final

from msgspec.structs import replace

from solitaire_engine.play.assist import finish
from solitaire_engine.play.match import SECOND
from solitaire_engine.rules.description import describe
from solitaire_engine.shuffle import seed_hash
from solitaire_engine.view import Layout, Played, View
from solitaire_protocol import room as wire
from solitaire_server.rooms import series
from solitaire_server.rooms.hindsight import hindsight_of
from solitaire_server.rooms.instructions import instructions, table_terms
from solitaire_server.rooms.kinds import KINDS
from solitaire_server.rooms.result import Result, result_of
from solitaire_server.rooms.room import Room

ASK_AFTER: Final = 15 * SECOND
"""When nobody has made progress for this long, clients ask whether their player is done."""


def state(room: Room) -> wire.RoomState:
    header, match, playing = room.header, room.match, room.playing
    kind, daily = KINDS[header.kind], header.daily
    expected = tuple(None if s else name for s, name in zip(room.seats, header.names, strict=False))
    return wire.RoomState(
        kind=kind.name,
        tournament=header.tournament,
        mode=header.mode,
        phase=room.phase,
        seats=tuple(_seat(room, number, kind.shows_ratings) for number in range(len(room.seats))),
        expected=expected + (None,) * (len(room.seats) - len(expected)) if any(expected) else (),
        match=room.matches,
        best_of=header.best_of,
        series_winner=room.series.winner,
        public=header.public,
        rated=room.rated,
        assisted=match is not None and match.terms.assisted,
        daily=wire.DailyTag(daily.game, daily.day, kind.ranked, daily.proved) if daily else None,
        deal_code=header.deal_code,
        seed_hash=seed_hash(room.seed) if match and not header.cards else None,
        started_at=match.started if match and room.starts_at is None else room.starts_at,
        ends_at=playing.ends_at if playing else None,
        stall_at=playing.stall_at if playing else None,
        turn=playing.turn if playing else None,
        turn_ends_at=playing.turn_ends_at if playing else None,
        can_undo=bool(playing and playing.terms.assisted and playing.made),
        can_redo=bool(playing and playing.undone),
        stuck=room.stuck,
        result=(room.shown_result or keep_result(room, result_of(room))) if room.ending else None,
        host=room.host,
        swap=header.swap,
        play_to=header.play_to,
        series_over=room.series.over,
        deals=header.deals,
        dealt=room.origin,
        next_deal=room.next_deal,
        helped=room.helped,
        played_on=None if header.opening is None else len(header.opening),
        offers=room.offers if kind.rematches else (),
        ask_ms=room.terms.stall - ASK_AFTER if room.terms.stall else 0,
    )


def snapshot(room: Room, number: int | None, now: int) -> wire.Snapshot:
    seat = None if number is None else room.seat(number)
    return wire.Snapshot(
        seq=room.seq,
        at=now,
        game=describe(room.rules),
        room=state(room),
        phrases=wire.PHRASES,
        view=_view_for(room, room.match.table.view, number) if room.match else None,
        seat=number,
        code=room.header.code if seat else None,
        watch_code=room.header.watch_code,
        last_id=seat.last_id if seat else 0,
        recent=seat.recent if seat else (),
        how=instructions(room.header.mode, room.terms, room.rules) + table_terms(room.header),
    )


def legal(room: Room, seat: int) -> wire.Legal:
    match = room.playing
    if not (match and match.turn in (None, seat) and seat in match.active):
        return wire.Legal(room.seq, ())
    can_finish = bool(finish(match.rules, match.table.view.layout(seat)))
    return wire.Legal(room.seq, tuple(map(str, match.table.legal(seat))), can_finish)


def race_delta(room: Room, delta: wire.Delta, seat: int | None) -> wire.Delta:
    """Racers hold the same deal, so each sees only the others' progress, and a watcher no more."""
    if delta.view:
        return replace(delta, view=_view_for(room, delta.view, seat))
    if delta.played and delta.played.seat != seat:
        return replace(delta, played=Played(delta.played.seat, home=delta.played.home))
    return delta


def _view_for(room: Room, view: View, seat: int | None) -> View:
    if room.header.mode != "race":
        return view
    layouts = enumerate(view.layouts)
    return View(
        tuple(each if n == seat else Layout({}, each.home, each.moves) for n, each in layouts)
    )


def _seat(room: Room, number: int, with_rating: bool) -> wire.SeatState | None:
    seat, playing = room.seats[number], room.playing
    if seat is None:
        return None
    occupant = seat.occupant
    return wire.SeatState(
        name=occupant.name,
        bot=occupant.bot,
        level=occupant.level,
        rating=occupant.rating.shown if with_rating else None,
        provisional=with_rating and occupant.rating.provisional,
        present=seat.present,
        ready=seat.ready,
        done=bool(playing and playing.done[number]),
        retired=bool(playing and number not in playing.active),
        left=seat.left,
        wins=seat.wins,
        points=seat.points if room.counts_points or room.next_deal == "swap" else 0,
        forfeit_at=playing.forfeit_at(number) if playing else None,
    )


def keep_result(room: Room, result: Result) -> wire.Result:
    """Makes the result as players see it, and keeps it for every later state of the room."""
    assert room.ending
    placings, secret = result.placings, result.when < result.header.closes
    room.shown_result = wire.Result(
        cause=result.cause,
        winner=result.winner,
        home=tuple(each.home for each in placings),
        moves=tuple(each.moves for each in placings),
        ms=result.ms,
        chart=tuple(tuple((ms, home) for ms, _, home in each.chart) for each in placings),
        seed=None if secret or result.header.cards else result.seed.hex(),
        record=None if secret else result.id,
        ratings=tuple(each.rating_change or 0 for each in placings if each.rating),
        placings=tuple(each.place for each in placings),
        scores=tuple(series.points_for(result.match, room.ending)) if room.counts_points else (),
        hindsight=() if secret else hindsight_of(result),
    )
    return room.shown_result
