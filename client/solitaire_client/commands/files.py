"""Reading records and deals from files."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Final, TypeVar

from solitaire_client.commands.exits import UsageError

if TYPE_CHECKING:
    from solitaire_engine.errors import NotationError, SolitaireError
    from solitaire_engine.records.importing import Imported
    from solitaire_engine.records.record import Record
    from solitaire_engine.records.verify import Invalid, Valid


T = TypeVar("T")
DEAL_FILES: Final = "Records, a Freecell Solver or PySolFC board, or a Solvitaire deal."
LARGEST_FILE_MIB: Final = "32"
MOST_UNREADABLE: Final = 100
"""In a row. Past that the file is something else, and each complaint costs a pass over it."""


def names_a_file(game: str) -> bool:
    """As opposed to a record's id or link."""
    is_link = "://" in game or "/replay/" in game
    return os.path.lexists(game) or not (is_link or game.replace("-", "").isalnum())


def record_in(file: str, wanted: int) -> Record:
    """One record of a file, which must be valid."""
    from solitaire_engine.records.verify import verify as judge

    for number, record in enumerate(records_in(file), 1):
        if number == wanted:
            if isinstance(record, Exception):
                raise UsageError(f"{file}: {record}")
            if not (verdict := judge(record)).valid:
                raise UsageError(f"{file}: the record {verdict_words(record, verdict)}")
            return record
    raise UsageError(f"{file} has no record number {wanted}.")


def deal_in(file: str, wanted: int, game: str | None, options: Mapping[str, object]) -> Imported:
    for number, found in enumerate(deals_in(file, game, options), 1):
        if number == wanted:
            if isinstance(found, Exception):
                raise UsageError(f"{file}: {found}")
            return found
    raise UsageError(f"{file} has no deal number {wanted}.")


def assumptions(found: Imported, naming: str) -> str:
    """What the file left unsaid, and was decided for it. `naming` is how to name another game."""
    from solitaire_engine.rules.games import find_game

    game, notes = find_game(found.record.game), []
    if found.others:
        others = " or ".join(found.others)
        notes.append(f"Taken as {game.name}. If it is {others}, name that {naming}.")
    if "draw" in found.assumed:
        notes.append(f"Taken as draw {found.record.options['draw']}, which --draw changes.")
    if found.mirrored:
        notes.append("The file's last column is pile 1 here.")
    return " ".join(notes)


def read_file(file: str) -> bytes:
    mib = os.environ.get("DSOL_MAX_FILE_MIB", "").strip() or LARGEST_FILE_MIB
    if not (mib.isdecimal() and len(mib) < 5 and int(mib)):
        raise UsageError("DSOL_MAX_FILE_MIB must be a whole number from 1 to 9999.")
    with open(0 if file == "-" else file, "rb", closefd=file != "-") as source:
        data = source.read((int(mib) << 20) + 1)
    if len(data) > int(mib) << 20:
        raise UsageError(f"{file} is larger than {mib} MiB. Split it, or raise DSOL_MAX_FILE_MIB.")
    return data


def records_in(file: str) -> Iterator[Record | NotationError]:
    from solitaire_engine.records.reading import read_records

    return _while_readable(file, read_records(read_file(file)))


def deals_in(
    file: str, game: str | None, options: Mapping[str, object]
) -> Iterator[Imported | SolitaireError]:
    from solitaire_engine.records.importing import read_deals
    from solitaire_engine.rules.judge import rules_for

    if game:
        rules_for(game, options)  # A wrong flag is no fault of the file.
    return _while_readable(file, read_deals(read_file(file), game, options))


def _while_readable(file: str, entries: Iterable[T]) -> Iterator[T]:
    unreadable = 0
    for record in entries:
        unreadable = unreadable + 1 if isinstance(record, Exception) else 0
        if unreadable > MOST_UNREADABLE:
            raise UsageError(f"Gave up on {file}: {MOST_UNREADABLE} in a row were not records.")
        yield record


def verdict_words(record: Record | NotationError, verdict: Valid | Invalid) -> str:
    from solitaire_client.result_words import ending_words
    from solitaire_engine.records.record import set_table
    from solitaire_engine.records.verify import Invalid

    if isinstance(verdict, Invalid):
        return f"is invalid{f' at move {verdict.move}' if verdict.move else ''}. {verdict.reason}"
    if len(verdict.home) == 1:
        return f"is valid: {'won' if verdict.won else 'not won'}, with {verdict.home[0]} home."
    assert not isinstance(record, Exception)
    return f"is valid. {ending_words(record, verdict.home, set_table(record).rules.goal)}"
