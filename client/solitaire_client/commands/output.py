"""Writing to a terminal, a pipe or a spreadsheet, so that other people's text stays text."""

import codecs
import io
import os
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final

_PLAIN: Final = dict(zip("♣♦♥♠", "CDHS", strict=True))


def prepare_streams(*, ascii: bool = False) -> None:
    """Suits become letters, and other characters `?`, wherever they cannot be written."""
    codecs.register_error("dsol", _plain)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w"), errors="dsol"))
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="ascii" if ascii else stream.encoding, errors="dsol")


def _plain(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAIN.get(c, "?") for c in error.object[error.start : error.end]), error.end


def say(*lines: str) -> None:
    from solitaire_client.wording import safe

    for line in lines:
        print(safe(line), flush=True)


def complain(message: str) -> None:
    from solitaire_client.wording import safe

    print(f"dsol: {safe(message)}", file=sys.stderr, flush=True)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Shows the words and the time so far: each second on a terminal, and every five elsewhere."""
    from solitaire_client.wording import safe

    live, began, shown = sys.stderr.isatty(), time.monotonic(), ""
    due = every = 1 if live else 5

    def show(words: str) -> None:
        nonlocal due, shown
        if (spent := time.monotonic() - began) >= due:
            due, shown = int(spent) + every, f"{safe(words)} {spent:.0f} s".ljust(len(shown))
            print(shown, end="\r" if live else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if live and shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)


def json_line(value: object) -> str:
    """All ASCII, so it survives any locale and carries no terminal escape."""
    import json

    import msgspec

    return json.dumps(msgspec.to_builtins(value))


def say_json(value: object) -> None:
    print(json_line(value), flush=True)


def say_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A column whose title begins with `>` is set to the right. An empty column is left out."""
    from rich.cells import cell_len

    from solitaire_client.wording import safe

    cells = [["" if cell is None else safe(cell) for cell in row] for row in rows]
    columns = []
    for title, *column in zip(titles, *cells, strict=True):
        if any(column):
            texts = [title.removeprefix(">"), *column]
            width = max(map(cell_len, texts))
            gaps = ((text, " " * (width - cell_len(text))) for text in texts)
            columns.append([gap + text if title[0] == ">" else text + gap for text, gap in gaps])
    say(*("  ".join(row).rstrip() for row in zip(*columns, strict=True)))


def say_csv(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    import csv

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows([titles, *([_inert(cell) for cell in row] for row in rows)])


def _inert(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless a quote comes first."""
    from solitaire_client.wording import safe

    if not isinstance(cell, str):
        return cell
    # Where the list separator is a semicolon, a new cell begins at one.
    return ";".join("'" * _is_formula(part) + safe(part) for part in cell.split(";"))


def _is_formula(text: str) -> bool:
    return unicodedata.normalize("NFKC", text).replace('"', "").lstrip().startswith(tuple("=+-@"))
