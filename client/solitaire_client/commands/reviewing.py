"""Reviewing finished games."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Final

import typer

from solitaire_client.commands import flags
from solitaire_client.commands.exits import Exit
from solitaire_client.commands.files import names_a_file, records_in
from solitaire_client.commands.output import progress, say, say_json

if TYPE_CHECKING:
    from solitaire_client.home.visit import Visit
    from solitaire_engine.records.record import Record
    from solitaire_engine.review.report import Review
    from solitaire_protocol.review import ReviewAnswer

USUAL_SECONDS: Final = 10


def review(
    ctx: typer.Context,
    game: Annotated[
        str, typer.Argument(metavar="ID-OR-FILE", help="A record's id, its link, or a file.")
    ],
    seconds: Annotated[
        float, typer.Option(metavar="S", callback=flags.seconds, help="The most for each game.")
    ] = USUAL_SECONDS,
    seat: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Whose game in a race, from 1.")
    ] = None,
    json: flags.Json = False,
) -> None:
    """Find where a game was lost, or what decided a match.

    A file needs no server, and each of its records is reviewed. Exits 1 if one is invalid.
    """
    whose = None if seat is None else seat - 1
    if names_a_file(game):
        raise typer.Exit(0 if _review_file(game, whose or 0, seconds, json) else Exit.NO)

    async def ask(visit: Visit) -> ReviewAnswer:
        id = await visit.follow(game)
        solver = (await visit.onlooker()).solver
        with progress() as show:
            return await solver.review(
                id, seat=whose, seconds=seconds, progress=lambda news: show(news.words)
            )

    answer = flags.visiting(ctx, ask)
    say_json(answer.review) if json else say(*_lines(answer.review, answer.record.names))


def _review_file(file: str, seat: int, seconds: float, json: bool) -> bool:
    from solitaire_engine.errors import SetupError, SolitaireError
    from solitaire_engine.records.verify import Invalid, verify

    all_valid = True
    for number, record in enumerate(records_in(file), 1):
        try:
            if isinstance(record, Exception):
                raise record
            if isinstance(verdict := verify(record), Invalid):
                raise SetupError(f"Move {verdict.move}: " * bool(verdict.move) + verdict.reason)
            found = _review(record, seat, seconds, f"Reviewing record {number}.")
        except SolitaireError as error:
            all_valid = False
            refusal = {"winnable": None, "lost_at": None, "reason": str(error)}
            say_json(refusal) if json else say(f"Record {number} cannot be reviewed. {error}")
        else:
            first, *rest = _lines(found, record.names)
            more = ["Try more --seconds."] * (not found.complete)
            lines = f"Record {number}. {first}", *(f"  {line}" for line in (*rest, *more))
            say_json(found) if json else say(*lines)
    return all_valid


def _review(record: Record, seat: int, seconds: float, doing: str) -> Review:
    from solitaire_engine.review.budget import Budget
    from solitaire_engine.review.reviewing import review as make

    began = time.monotonic()
    with progress() as show:

        def spent() -> float:
            show(doing)
            return time.monotonic() - began

        return make(record, seat, Budget(spent, seconds))


def _lines(found: Review, names: Sequence[str]) -> list[str]:
    lines = [found.headline, *found.words]
    for seat, own in enumerate(found.seats):
        name = names[seat] if seat < len(names) else ""
        lines += [f"{name or f'Seat {seat + 1}'}:", *(f"  {line}" for line in own.words)]
        marks = (mark for mark in found.marks if mark.seat == seat)
        lines += [f"  Move {mark.move}: {mark.words}" for mark in marks]
    return lines
