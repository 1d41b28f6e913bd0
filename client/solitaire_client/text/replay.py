"""A finished game, told move by move."""

from solitaire_client.home.visit import Visit
from solitaire_client.library.dialer import UnreachableError
from solitaire_client.match_words import placings_words
from solitaire_client.piles import count_of
from solitaire_client.result_words import ending_words
from solitaire_client.screens.start import OpenPractice
from solitaire_client.text.console import QUITS, Console
from solitaire_client.text.describing import foundations_line, table_lines
from solitaire_client.text.narrator import played_words
from solitaire_client.text.reviewing import tell_review
from solitaire_client.wording import clock, record_names
from solitaire_engine.errors import SolitaireError
from solitaire_engine.moves import parse_move
from solitaire_engine.records.record import Record, moves_of, set_table
from solitaire_engine.review.report import Review
from solitaire_engine.review.words import move_words
from solitaire_engine.rules.description import describe
from solitaire_protocol.common import RefusedError


async def replay(
    record: Record, console: Console, visit: Visit, source: Record | str
) -> OpenPractice | None:
    """A person steps through it, and may ask to play on. A pipe is told it all."""
    table = set_table(record)
    game, seats = describe(table.rules), range(len(table.deals))
    names = record_names(record)
    views, told = [table.view], ["The deal."]
    for number, (seat, move, ms) in enumerate(moves_of(record), 1):
        _, played = table.play(seat, move)
        when = "" if ms is None else f" at {clock(ms)}"
        who = f", {names[seat]}" if len(seats) > 1 else ""
        words = played_words(game, played, views[-1].layout(seat), table.view.layout(seat))
        views.append(table.view)
        told.append(f"Move {number}{when}{who}: {words}")

    def look(at: int) -> None:
        for seat in seats:
            layout = views[at].layout(seat)
            console.say(f"{names[seat]} has {layout.home} of {table.rules.goal} home.")
            console.say(*table_lines(game, layout, foundations=not table.rules.shared))
        if table.rules.shared:
            console.say(foundations_line(game, views[at].layout(0)))

    at, last = 0, len(told) - 1
    homes = [layout.home for layout in table.view.layouts]
    ending = f"The end. {ending_words(record, homes, table.rules.goal)}"
    if len(seats) > 2 and record.result and record.result.placings:
        counts = [count_of(game, layout) for layout in table.view.layouts]
        ending += f" {placings_words(names, record.result.placings, counts)}"
    if len(seats) > 1 and record.id and record.seed:
        ending += f" To play this deal again: dsol host --again {record.id}"
    console.say(f"A replay of {game.name}, in {last} moves.")
    look(at)
    if not console.interactive:
        console.say(*told[1:], ending)
        return None
    advice = "Press Enter for the next move, or type back, a move's number, look or quit."
    console.say(advice, "Type review for where it was lost, or play on to practise from here.")
    found: Review | None = None
    while (line := await console.line()) is not None and line.lower() not in QUITS:
        word = line.lower()
        if word in ("look", "l"):
            look(at)
        elif word == "play on":
            return OpenPractice(source, at)
        elif word in ("review", "win"):
            try:
                found = (word == "win" and found) or await tell_review(visit, console, source)
            except (RefusedError, UnreachableError, SolitaireError) as error:
                console.say(str(error))
            if found and word == "win":
                moves = (move_words(parse_move(move)) for move in found.win)
                console.say(*(f"{n}. {m}." for n, m in enumerate(moves, 1)))
                console.say("" if found.win else "There is no win to read.")
            elif found and found.at is not None:
                at = found.at
                console.say(f"The replay is now after move {at}. Type look, win or play on.")
        elif word in ("", "back", "b") or (word.isdecimal() and len(word) < 9):
            wanted = int(word) if word.isdecimal() else at + (-1 if word else 1)
            at = min(max(wanted, 0), last)
            console.say(told[at] if wanted <= last else "", ending if at == last else "")
        else:
            console.say(advice)
    return None
