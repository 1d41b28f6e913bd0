"""A room before its cards: the invitation, the seats and the countdown. Also a race seen from
outside, where no cards may be shown."""

from functools import partial

from solitaire_client.home.visit import Visit
from solitaire_client.library.address import for_shell
from solitaire_client.library.room import Room
from solitaire_client.match_words import awaited_words, deals_words, own_seat, series_terms
from solitaire_client.piles import goal_of, in_rounds
from solitaire_client.screens.paint.banner import banner
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, clip, padded
from solitaire_client.screens.parts.frame import buttons, buttons_width
from solitaire_client.screens.parts.words import game_and_mode
from solitaire_client.screens.room.header import tags_from
from solitaire_client.screens.room.seating import Seating
from solitaire_client.screens.table.bars import note_span, short_name
from solitaire_client.wording import option_words, rating_words, safe
from solitaire_protocol.notices import Invitation


def join_command(room: Room, visit: Visit) -> str:
    """The command that a friend types."""
    return _command("join", room.code or "", visit)


def _command(verb: str, code: str, visit: Visit) -> str:
    return f"dsol {verb} {for_shell(visit.link(verb, code)) if visit.reachable else code}"


def draw_waiting(
    canvas: Canvas, felt: Box, room: Room, visit: Visit, lan: list[str], seating: Seating
) -> None:
    look, state = canvas.look, room.state
    box = canvas.panel(
        felt.middle(max(78, min(100, felt.width - 16)), 21), game_and_mode(room.game.id, state.mode)
    )
    terms = option_words(room.game.id, room.game.options)
    terms += filter(None, [series_terms(state)])
    terms.append("listed in the lobby" if state.public else "by invitation")
    canvas.centre(box, box.y, Span(" · ".join(terms), look.soft))
    canvas.centre(box, box.y + 1, Span(deals_words(state), look.soft))
    y = box.y + 2 + (box.height > 17)
    if room.code:
        _code(canvas, box, y, room.code)
        y += 4
        here = not visit.reachable
        lines = [("Second window" if here else "In a terminal", join_command(room, visit))]
        lines.append(("In a browser", visit.link("join", room.code)))
        if room.watch_code:
            lines.append(("To watch", _command("watch", room.watch_code, visit)))
        lines += [("Also at", ", ".join(lan[1:]))] * (len(lan) > 1)
        if len(lines[0][1]) > (fits := box.width - 15):
            # A link that is cut short is of no use, so it is given once, and whole.
            link = visit.link("join", room.code)
            lines = [
                ("" if n else "In a browser", link[n : n + fits]) for n in range(0, len(link), fits)
            ]
            lines.append(("In a terminal", "dsol join, and that link. Press c to copy it all."))
            lines += [("Watch code", room.watch_code)] if room.watch_code else []
        for row, (name, text) in enumerate(lines, y):
            spans = [Span(f"{name:>13}  ", look.soft), Span(clip(text, box.width - 15), look.text)]
            canvas.spans(box.x, row, spans)
        y += 5
    _seats(canvas, box._replace(y=y), room, seating)
    offered = seating.actions()
    buttons(
        canvas, box.x + (box.width - buttons_width(canvas, offered)) // 2, box.bottom - 2, offered
    )
    canvas.centre(box, box.bottom - 1, Span(clip(_next_step(room), box.width), look.accent, True))


def draw_challenge(canvas: Canvas, felt: Box, room: Room, sent: Invitation) -> None:
    look, me = canvas.look, own_seat(room.state, room.seat)
    box = canvas.panel(felt.middle(70, 10), game_and_mode(room.game.id, room.state.mode))
    words = f"Waiting for {clip(sent.name, 30)} to accept your challenge."
    canvas.centre(box, box.y + 2, Span(words, look.accent, True))
    words = "It lasts while you wait here." if me and me.ready else "Press Enter when ready."
    canvas.centre(box, box.y + 5, Span(words, look.text))


def draw_countdown(canvas: Canvas, felt: Box, room: Room, near: int) -> None:
    look, state, tags = canvas.look, room.state, tags_from(room, near)
    box = canvas.panel(felt.middle(62, 14), game_and_mode(room.game.id, state.mode))
    names = [
        Span(short_name(tag.name, 24 if len(tags) == 2 else 12), look.seats[tag.seat], True)
        for tag in tags
    ]
    if len(names) == 2:
        canvas.centre(box, box.y + 1, names[0], Span("  against  ", look.soft), names[1])
    for row in range(0, len(names) if len(names) > 2 else 0, 4):
        spaced = (name._replace(text=f" {name.text} ") for name in names[row : row + 4])
        canvas.centre(box, box.y + row // 4 + (len(names) < 5), *spaced)
    left = max(1, -(-((state.started_at or 0) - room.now()) // 1000))
    banner(canvas, box, box.y + 3, (str(left), look.accent))
    all_, wins = "Both" if len(tags) == 2 else "All", "Most cards home wins."
    if in_rounds(room.game):
        wins = "Empty your reserve to end the round."
    aims = {
        "live": (f"{all_} play at once, onto the same foundations.", wins),
        "turns": ("Take turns, playing onto the same foundations.", wins),
        "race": (f"You {all_.lower()} have the same deal.", "First out, or most cards home, wins."),
    }
    for y, line in enumerate(aims.get(state.mode, ()), box.y + 7):
        canvas.centre(box, y, Span(line, look.text))
    deal = {"swap": "The decks are swapped.", "same": "It is the same deal again."}
    canvas.centre(box, box.y + 9, Span(deal.get(state.next_deal, deals_words(state)), look.soft))
    canvas.centre(box, box.y + 10, Span(rating_words(state), look.accent))
    if room.seat is not None:
        canvas.centre(
            box, box.y + 11, Span("Each pile shows its keys. The mouse works too.", look.soft)
        )


def draw_race(canvas: Canvas, felt: Box, room: Room) -> None:
    look, cards = canvas.look, goal_of(room.game)
    tags = tags_from(room, 0)
    pitch = 2 if 2 * len(tags) + 5 <= felt.height else 1
    outer = felt.middle(76, pitch * len(tags) + 7 - pitch)
    box = canvas.panel(outer, game_and_mode(room.game.id, "race"))
    for tag in tags:
        length, colour = box.width - 34, look.seats[tag.seat]
        done = length * tag.tally // cards
        lane = [Span("█" * done, colour), Span("·" * (length - done), look.line)]
        spans = [
            Span(padded(tag.name, 16) + " ", colour, True),
            *lane,
            Span(f" {tag.tally:>3}/{cards}", look.text),
            note_span(look, tag),
        ]
        canvas.spans(box.x, box.y + 1 + pitch * tag.seat, spans)
    words = "The racers have the same deal, so their cards are not shown."
    canvas.centre(box, box.bottom - 2, Span(words, look.soft))


def _code(canvas: Canvas, box: Box, y: int, code: str) -> None:
    """The code, as a row of cards."""
    look, x = canvas.look, box.x + (box.width - 6 * len(code) + 4) // 2
    for letter in code:
        if letter == "-":
            x = canvas.write(x, y + 1, " – ", look.soft) + 1
            continue
        tile = Box(x, y, 5, 3)
        canvas.fill(tile, look.faces[0])
        if look.plain:
            canvas.frame(tile, look.edge)
        x = canvas.write(x + 2, y + 1, letter, look.suits[3], True) + 3


def _seats(canvas: Canvas, box: Box, room: Room, seating: Seating) -> None:
    """Past four, in two columns."""
    count = len(room.state.seats)
    rows = count if count <= 4 else -(-count // 2)
    width = 48 if count <= 4 else box.width // 2
    for seat in range(count):
        x = box.x + (13 if count <= 4 else seat // rows * width)
        line = Box(x, box.y + seat % rows, width, 1)
        canvas.spans(line.x, line.y, _seat(canvas, room, seat, width))
        canvas.button(line, partial(seating.change, seat))


def _seat(canvas: Canvas, room: Room, seat: int, width: int) -> list[Span]:
    look, state, player = canvas.look, room.state, room.state.seats[seat]
    number = Span(f"{seat + 1} {'●' if player else '○'} ", look.seats[seat], True)
    if player is None:
        expected = state.expected[seat] if seat < len(state.expected) else None
        words = f"kept for {safe(expected)}" if expected else "an empty seat"
        return [number, Span(clip(words, width - 5), look.soft)]
    rating = "" if player.rating is None else f"{player.rating}{'?' * player.provisional}  "
    room_for_name = width - 15 - len(rating)
    who = " (you)" if seat == room.seat else " (bot)" * (player.bot and not player.level)
    name = short_name(safe(player.name), room_for_name - len(who) - 1) + who
    stands = "away" if not player.present else "ready" if player.ready else "not ready"
    return [
        number,
        Span(padded(name, room_for_name), look.seats[seat], True),
        Span(rating, look.soft),
        Span(stands, look.text if stands == "ready" else look.soft, stands == "ready"),
    ]


def _next_step(room: Room) -> str:
    state, me = room.state, own_seat(room.state, room.seat)
    if not me:
        return "The match has not begun."
    if names := " and ".join(filter(None, state.expected)):
        return f"Waiting for {clip(safe(names), 24)} to sit down."
    if not me.ready:
        return "Press Enter when you are ready."
    return f"Waiting for {awaited_words(state, room.seat)}."
