"""`dsol verify` and `dsol solve`, which need no server."""

from __future__ import annotations

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from solitaire_client.commands import flags
from solitaire_client.commands.exits import Exit
from solitaire_client.commands.files import (
    DEAL_FILES,
    assumptions,
    deals_in,
    records_in,
    verdict_words,
)
from solitaire_client.commands.output import complain, progress, say, say_json

if TYPE_CHECKING:
    from solitaire_engine.records.record import Record
    from solitaire_engine.solver import Solution


File = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", readable=False, help="One record, or one on each line. - is standard input."
    ),
]


def verify(file: File, json: flags.Json = False) -> None:
    """Check that records are real deals, legally played.

    Prints a line for each record, and exits 1 if any is invalid.
    """
    from solitaire_engine.records.verify import Invalid
    from solitaire_engine.records.verify import verify as judge

    all_valid = True
    for number, record in enumerate(records_in(str(file)), 1):
        verdict = (
            Invalid(move=0, reason=str(record)) if isinstance(record, Exception) else judge(record)
        )
        all_valid &= verdict.valid
        if json:
            say_json(verdict)
        else:
            say(f"Record {number} {verdict_words(record, verdict)}")
    raise typer.Exit(0 if all_valid else Exit.NO)


def solve(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", readable=False, help=f"{DEAL_FILES} - is standard input."),
    ],
    seconds: Annotated[
        float, typer.Option(metavar="S", callback=flags.seconds, help="The most for each deal.")
    ] = 10,
    game: Annotated[
        str | None,
        typer.Option(
            metavar="GAME", help="The game that the cards are for.", autocompletion=flags.game_names
        ),
    ] = None,
    draw: flags.Draw = None,
    passes: flags.Passes = None,
    option: flags.Options = None,
    json: flags.Json = False,
) -> None:
    """Find whether each deal in a file can be won, seeing every card.

    A record's own moves are ignored. Of two deals, the first is solved as if played alone.
    Exits 1 if a deal cannot be read.
    """
    from solitaire_engine.errors import SolitaireError

    all_read, told = True, set()
    options = flags.given_options(draw, passes, option)
    for number, found in enumerate(deals_in(str(file), game, options), 1):
        try:
            if isinstance(found, Exception):
                raise found
            if (note := assumptions(found, "with --game")) and note not in told:
                told.add(note)
                complain(note)
            solution = _solve(found.record, seconds, number)
        except SolitaireError as error:
            all_read = False
            answer: dict[str, object] = {"result": "unknown", "reason": str(error)}
            words = f"is invalid. {error}"
        else:
            answer, moves = {"result": solution.result}, list(map(str, solution.moves))
            words = f"is undecided after {seconds:g} s. Try more --seconds."
            if solution.result == "won":
                answer["moves"] = moves
                words = f"can be won in {len(moves)} moves: {', '.join(moves)}"
            elif solution.result == "lost":
                words = "cannot be won."
        if json:
            say_json(answer)
        else:
            say(f"Deal {number} {words}")
    raise typer.Exit(0 if all_read else Exit.NO)


def _solve(record: Record, seconds: float, number: int) -> Solution:
    from solitaire_engine.records.record import set_table
    from solitaire_engine.solver import solve as search

    table, began = set_table(record), time.monotonic()
    with progress() as show:

        def keep_going(positions: int) -> bool:
            show(f"Deal {number}: {positions:,} positions in")
            return time.monotonic() - began < seconds

        return search(table.rules, table.deals[0], sys.maxsize, keep_going)
