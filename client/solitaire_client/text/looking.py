"""A player's questions about the table."""

from collections.abc import Callable

from solitaire_client.library.room import Room
from solitaire_client.piles import why_no_deal
from solitaire_client.text.describing import (
    foundations_line,
    move_words,
    pile_line,
    sentence,
    standing,
    table_lines,
)
from solitaire_client.text.seating import seat_named
from solitaire_client.text.typed import distinct, pile_named
from solitaire_client.wording import seat_name
from solitaire_engine.moves import ANY_FOUNDATION, DRAW


def look(room: Room, words: list[str], say: Callable[..., None]) -> bool:
    """Answers a question about the table, if that is what the words are."""
    game, view = room.game, room.view
    if view is None:
        say(standing(room))
        return True
    seat = room.seat or 0
    layout, hidden = view.layout(seat), room.state.mode == "race"
    match words:
        case ["score" | "time"]:
            say(standing(room))
        case ["look" | "l" | "table"]:
            seen = [] if hidden and room.seat is None else table_lines(game, layout)
            say(*seen, standing(room))
        case ["other" | "others" | "opponent", *who] if len(view.layouts) > 1:
            others = [n for n in range(len(view.layouts)) if n != seat]
            for other in () if hidden else [seat_named(room.state, who)] if who else others:
                say(f"{seat_name(room.state, other)}'s cards:" * (len(others) > 1))
                say(*table_lines(game, view.layout(other), foundations=False))
            say(standing(room))
        case ["moves" | "m"] if room.state.turn not in (None, room.seat):
            say("It is not your turn.")
        case ["moves" | "m"]:
            moves = distinct(game, (move for move in room.legal_moves() if move != DRAW))
            for move in moves:
                say(f"{sentence(move_words(game, move, layout))} Type {str(move).lower()}.")
            draw = "You can draw." if DRAW in room.legal_moves() else "You cannot draw."
            if DRAW not in room.legal_moves() and (why := why_no_deal(game, layout)):
                draw += f" {why}"
            say(draw if moves else f"No card can move. {draw}")
        case [word] | ["look" | "l", word] if pile_named(game, word) == ANY_FOUNDATION:
            say(foundations_line(game, layout))
        case [word] | ["look" | "l", word] if (name := pile_named(game, word)) in layout.piles:
            assert name
            say(pile_line(game, layout, name))
        case _:
            return False
    return True
