"""Reviewing a record."""

from msgspec.structs import replace

from solitaire_engine.errors import SetupError
from solitaire_engine.records.record import Record, moves_of, set_table
from solitaire_engine.review.budget import Budget
from solitaire_engine.review.course import Course, course_of
from solitaire_engine.review.luck import judge_move
from solitaire_engine.review.matches import review_seats
from solitaire_engine.review.report import Mark, Odds, Review, SeatReview
from solitaire_engine.review.turning import ProvedBounds, better_line, find_bounds
from solitaire_engine.review.words import counted, move_words, opening_words, score_words


def review(record: Record, seat: int, budget: Budget) -> Review:
    """The record must be valid. In a race, the turning point is that of `seat`."""
    check_seat(record, seat)
    is_match, shared = len(record.deals) > 1, set_table(record).rules.shared
    seats, marks = (
        review_seats(record, budget.share(1 if shared else 0.3)) if is_match else ((), [])
    )
    found = _of_decks(seats) if shared else _alone(record, seat, budget)
    return replace(
        found,
        seat=seat,
        seats=seats,
        marks=tuple(sorted([*found.marks, *marks], key=lambda mark: mark.move)),
        chart=_chart(record),
        complete=found.complete and all(each.bot_home is not None for each in seats),
    )


def check_seat(record: Record, seat: int) -> None:
    if not 0 <= seat < len(record.deals):
        raise SetupError(f"That game had only {counted(len(record.deals), 'seat')}.")


def _of_decks(seats: tuple[SeatReview, ...]) -> Review:
    headline = f"Cards home: {score_words([each.home for each in seats])}."
    if seats[0].bot_home is None:
        return Review(headline=headline)
    bots = score_words([each.bot_home for each in seats])
    return Review(headline=headline, words=(f"Equal bots with the same decks get {bots}.",))


def _alone(record: Record, seat: int, budget: Budget) -> Review:
    course = course_of(record, seat)
    # In a race the others' moves come between, so a seat's own counts are not the record's.
    numbers = [0, *(n for n, made in enumerate(moves_of(record), 1) if made[0] == seat)]
    bounds, last = find_bounds(course, budget.share(0.75)), len(course.moves)
    ends = [number - 1 for number in numbers[1:]] + [len(record.moves)]
    found = Review(
        headline="",
        winnable=True if bounds.won >= 0 else False if bounds.lost == 0 else None,
        won_until=ends[bounds.won] if bounds.won >= 0 else None,
        lost_from=numbers[bounds.lost] if bounds.lost <= last else None,
        complete=bounds.exact,
    )
    if bounds.lost == 0:
        words = "No way of playing it wins, even seeing every card."
        return replace(found, headline="This deal could not be won.", words=(words,))
    if course.real[last].home >= course.rules.goal:
        return replace(found, headline=f"Won in {counted(last, 'move')}.")
    if bounds.exact and bounds.lost <= last:
        return _turning_point(found, course, bounds, seat, budget)
    if bounds.win:
        win = tuple(map(str, bounds.win))
        found = replace(found, at=found.won_until, better=win[0], win=win)
    if bounds.won < last:
        return _undecided(found)
    words = f"A win begins with {opening_words(bounds.win)}."
    marks = (Mark(numbers[last], ends[last], seat, "unfinished", words),) * (last > 0)
    return replace(found, headline="This game could still be won.", words=(words,), marks=marks)


def _turning_point(
    found: Review, course: Course, bounds: ProvedBounds, seat: int, budget: Budget
) -> Review:
    number, played = found.lost_from, course.moves[bounds.won]
    assert number
    win = better_line(course, bounds, budget.share(0.3))
    verdict, odds = judge_move(course, bounds.won, win, budget)
    words = (
        f"After {move_words(played)}, no win was left.",
        f"A win begins instead with {opening_words(win)}.",
        *_verdict_words(verdict, odds),
    )
    blame = {"mistake": ": a mistake", "bad_luck": ", by bad luck", None: ""}[verdict]
    return replace(
        found,
        headline=f"Lost at move {number}{blame}.",
        words=words,
        lost_at=number,
        at=number - 1,
        played=str(played),
        better=str(win[0]),
        win=tuple(map(str, win)),
        verdict=verdict,
        odds=odds,
        marks=(Mark(number, number - 1, seat, verdict or "lost", " ".join(words[:2])),),
        complete=budget.left,
    )


def _verdict_words(verdict: str | None, odds: Odds | None) -> tuple[str, ...]:
    if odds is None:
        return ("No card was in doubt, so it could have been worked out.",)
    if verdict is None:
        return ("The solver could not tell whether that was a mistake or bad luck.",)
    return (
        f"With the unseen cards shuffled {odds.shuffles} ways, the solver won {odds.played} "
        f"after the move played, and {odds.better} after the other.",
        "So the other was clearly better on what could be seen."
        if verdict == "mistake"
        else "So the other was not clearly better on what could be seen.",
    )


def _undecided(found: Review) -> Review:
    words = []
    if found.won_until:
        words.append(f"It could still be won after move {found.won_until}.")
    if found.lost_from:
        words.append(f"It could not be won after move {found.lost_from}.")
    headline = "This deal could be won." if found.winnable else "This deal is undecided."
    return replace(found, headline=headline, words=(*words, "The solver ran out of time."))


def _chart(record: Record) -> tuple[tuple[tuple[int, int | None, int], ...], ...]:
    table = set_table(record)
    lines: list[list[tuple[int, int | None, int]]]
    lines = [[(0, 0, layout.home)] for layout in table.view.layouts]
    for number, (seat, move, ms) in enumerate(moves_of(record), 1):
        home = table.play(seat, move)[1].home
        if home != lines[seat][-1][2]:
            lines[seat].append((number, ms, home))
        for line in lines if number == len(record.moves) else ():
            if line[-1][0] < number:
                line.append((number, ms, line[-1][2]))
    return tuple(map(tuple, lines))
