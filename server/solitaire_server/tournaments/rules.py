"""Pairing, deciding and ranking, with no I/O, and the same rules in a player's words."""

from collections import Counter
from dataclasses import dataclass
from typing import Final

from solitaire_engine.rules.games import MATCH_GAMES
from solitaire_protocol.tournaments import FEWEST_ENTRANTS, MOST_ENTRANTS
from solitaire_server.pending import Report
from solitaire_server.tournaments.tournament import KNOCKOUT, DealResult, Pairing, Tournament

EXTRA_DEALS: Final = 2
MOST_MISSED: Final = 2


def in_words(tournament: Tournament) -> tuple[str, ...]:
    best_of, wait = tournament.best_of, tournament.wait_minutes
    match = "one deal" if best_of == 1 else f"the best of {best_of} deals"
    common: tuple[str, ...] = (
        f"It takes {FEWEST_ENTRANTS} to {MOST_ENTRANTS} players, seeded by their ratings on"
        " entering, and then by who entered first. No rating changes.",
        f"A match is {match}. A round begins when every match of the one before is over.",
        f"You have {wait} minute{'s' * (wait != 1)} to come to each deal. If you do not, you lose"
        " the match, and if neither of you does, you both lose it.",
    )
    if tournament.game in MATCH_GAMES:
        common += (
            "A deal is won by going out, or else on score, and no total is kept. The figures"
            " beside it are cards home.",
        )
    if tournament.format == KNOCKOUT:
        return (
            *common,
            "Lose a match and you are out. Byes in the first round go to the best seeds.",
            f"A drawn match gets up to {EXTRA_DEALS} more deals, and then goes to the better seed.",
            "Withdrawing loses your match. Those who go out in the same round share a place.",
        )
    return (
        *common,
        "Everyone meets everyone: 2 points for a win and 1 for a draw. With an odd number, each"
        " has one bye, which scores nothing.",
        "A tie goes to points in the matches between those tied, then to cards home less the"
        " opponents', and then to the better seed.",
        f"If you withdraw, or miss {MOST_MISSED} matches in a row, you are placed last. The matches"
        " that you played stand, and your opponents win the rest.",
    )


# Changes


def start(tournament: Tournament) -> None:
    tournament.entrants.sort(key=lambda each: -each.rating)
    tournament.phase = "playing"
    tournament.rounds.append(next_round(tournament, tournament.rounds))


def cancel(tournament: Tournament, why: str, now: int) -> None:
    if tournament.ended is None:
        tournament.phase, tournament.note, tournament.ended = "cancelled", why, now


def withdraw(tournament: Tournament, player: str) -> None:
    position = tournament.position(player)
    if position is not None and tournament.phase == "waiting":
        del tournament.entrants[position]
    elif position is not None and position in still_in(tournament):
        tournament.entrants[position].withdrawn = True


def count(tournament: Tournament, pairing: Pairing, report: Report) -> None:
    """The pairing's table has ended as reported."""
    pairing.table = None
    if report.record:
        pairing.deals.append(
            DealResult(report.winner, (report.home[0], report.home[1]), report.record)
        )
        _decide_by_deals(tournament, pairing)
    else:
        pairing.outcome, pairing.winner = "no_show", report.winner
    for side, position in enumerate(pairing.sides):
        assert position is not None
        entrant = tournament.entrants[position]
        entrant.missed = 0 if report.record or report.winner == side else entrant.missed + 1
        entrant.withdrawn |= entrant.missed >= MOST_MISSED


def advance(tournament: Tournament, now: int) -> None:
    """Decides what needs no play, and pairs rounds, until someone must play or it is over."""
    while tournament.phase == "playing":
        for pairing in tournament.undecided:
            sides = enumerate(pairing.sides)
            able = [s for s, n in sides if n is not None and not tournament.entrants[n].withdrawn]
            if len(able) < 2:
                pairing.outcome = "bye" if None in pairing.sides else "withdrawn"
                pairing.table = None
                if able and (tournament.format == KNOCKOUT or pairing.outcome != "bye"):
                    pairing.winner = able[0]
        if tournament.undecided:
            return
        if len(tournament.rounds) == round_count(tournament):
            tournament.phase, tournament.ended = "over", now
        else:
            tournament.rounds.append(next_round(tournament, tournament.rounds))


def _decide_by_deals(tournament: Tournament, pairing: Pairing) -> None:
    wins, left = Counter(d.winner for d in pairing.deals), tournament.best_of - len(pairing.deals)
    if abs(wins[0] - wins[1]) > max(left, 0):
        pairing.outcome, pairing.winner = "played", int(wins[1] > wins[0])
    elif left <= 0 and tournament.format != KNOCKOUT:
        pairing.outcome = "played"
    elif left <= -EXTRA_DEALS:
        first, second = pairing.sides
        pairing.outcome, pairing.winner = "seeding", int((second or 0) < (first or 0))


# Rounds


def round_count(tournament: Tournament) -> int:
    size = len(tournament.entrants)
    return (size - 1).bit_length() if tournament.format == KNOCKOUT else size - 1 + size % 2


def round_name(tournament: Tournament, number: int) -> str:
    """`number` counts from 1."""
    last = {0: "Final", 1: "Semi-finals", 2: "Quarter-finals"}
    named = tournament.format == KNOCKOUT and last.get(round_count(tournament) - number)
    return named or f"Round {number}"


def next_round(tournament: Tournament, rounds: list[list[Pairing]]) -> list[Pairing]:
    """The round after these, with nobody in a place that is not known yet."""
    size, count = len(tournament.entrants), round_count(tournament)
    order: list[int | None]
    if tournament.format != KNOCKOUT:
        # The circle method: the first seed stays, and the rest move round by one each time.
        circle = [0, *(1 + (n - len(rounds)) % count for n in range(count))]
        order = [n for at in range(len(circle) // 2) for n in (circle[at], circle[-1 - at])]
    elif rounds:
        order = [pairing.goes_through for pairing in rounds[-1]]
    else:
        # Each seed meets the worst that could be left, so the best meet last.
        seeds = [0]
        for _ in range(count):
            seeds = [n for seed in seeds for n in (seed, 2 * len(seeds) - 1 - seed)]
        order = list(seeds)
    order = [None if n == size or (n or 0) > size else n for n in order]
    return [Pairing(sides) for sides in zip(order[::2], order[1::2], strict=True)]


# Ranking


@dataclass
class EntrantScore:
    position: int
    rank: int = 1
    won: int = 0
    lost: int = 0
    drawn: int = 0
    cards: int = 0
    reached: int = 0
    """Rounds got through."""

    @property
    def points(self) -> int:
        return 2 * self.won + self.drawn


def still_in(tournament: Tournament) -> set[int]:
    """The positions of those who may yet have a match."""
    if tournament.ended is not None:
        return set()
    left = {n for n, each in enumerate(tournament.entrants) if not each.withdrawn}
    if tournament.format == KNOCKOUT and tournament.rounds:
        last = tournament.rounds[-1]
        left &= {n for p in last for n in ((p.goes_through,) if p.outcome else p.sides)}
    return left


def ranking(tournament: Tournament) -> list[EntrantScore]:
    """Best first."""
    entrants = tournament.entrants
    scores = [EntrantScore(position) for position in range(len(entrants))]
    earned: list[tuple[EntrantScore, EntrantScore, int]] = []
    for number, pairings in enumerate(tournament.rounds, 1):
        for pairing in pairings:
            if pairing.goes_through is not None:
                scores[pairing.goes_through].reached = number
            if pairing.outcome in (None, "bye"):
                continue
            both = [scores[position or 0] for position in pairing.sides]
            for side, score in enumerate(both):
                before, drawn = score.points, pairing.outcome == "played" and pairing.winner is None
                score.won += pairing.winner == side
                score.drawn += drawn
                score.lost += not drawn and pairing.winner != side
                score.cards += sum(deal.home[side] - deal.home[1 - side] for deal in pairing.deals)
                earned.append((score, both[1 - side], score.points - before))
    keys: list[tuple[int, ...]]
    if not tournament.rounds:
        keys = [(-each.rating, position) for position, each in enumerate(entrants)]
    elif tournament.format == KNOCKOUT:
        left = still_in(tournament)
        keys = [(0, 0) if each.position in left else (1, -each.reached) for each in scores]
    else:
        level = [(entrants[each.position].withdrawn, -each.points) for each in scores]
        among_tied = Counter[int]()
        for own, other, points in earned:
            among_tied[own.position] += points * (level[own.position] == level[other.position])
        keys = [(*level[n], -among_tied[n], -each.cards, n) for n, each in enumerate(scores)]
    for score, key in zip(scores, keys, strict=True):
        score.rank = 1 + sum(other < key for other in keys)
        # Each match still on will put one more level with those who went out in this round.
        if tournament.format == KNOCKOUT and key == (1, 1 - len(tournament.rounds)):
            score.rank -= len(tournament.undecided)
    return sorted(scores, key=lambda each: each.rank)


def winner(tournament: Tournament) -> str | None:
    """Nobody wins a final to which nobody came, or a table in which nobody scored."""
    if tournament.phase != "over":
        return None
    if tournament.format == KNOCKOUT:
        position = tournament.rounds[-1][0].goes_through
    else:
        first = ranking(tournament)[0]
        stands = first.points and not tournament.entrants[first.position].withdrawn
        position = first.position if stands else None
    return None if position is None else tournament.entrants[position].player
