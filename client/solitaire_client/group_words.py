"""What the screens, the text mode and the commands say of clubs and tournaments."""

from collections.abc import Mapping
from typing import Final

from solitaire_client.times import time_words
from solitaire_client.wording import counted, game_name, option_words
from solitaire_protocol.clubs import Club, ClubMatch
from solitaire_protocol.notices import Invitation
from solitaire_protocol.reports import Listing
from solitaire_protocol.tournaments import Call, Entrant, Pairing, Tournament, TournamentListing

ONLY_HERE: Final = (
    "This is on your private server, which other machines cannot reach. "
    "To use one that you share: dsol server ADDRESS"
)
REMOVES: Final = "They leave its tournaments too, and cannot come back until you renew the link."
RENEWS: Final = "The old link will join nobody. Members stay."
HANDS_OVER: Final = "You stay a member. Only they can give it back."
UNSHARES: Final = "It will stop working, on any page that shows it too."
DELETES: Final = "Its matches, winners and tournaments go too, for everyone and for good."
STARTS: Final = "Nobody can enter after that."
CANCELS: Final = "It ends for everyone, with no winner, and cannot be started again."
_WITHOUT_PLAY: Final = {
    "no_show": "by a no-show",
    "withdrawn": "by a withdrawal",
    "seeding": "as the better seed",
}


def match_title(game: str, options: Mapping[str, object], mode: str, best_of: int) -> str:
    name = game_name(game, mode)
    played = f"a race at {name}" if mode == "race" else name + " by turns" * (mode == "turns")
    series = [f"best of {best_of}"] * (best_of > 1)
    return ", ".join([played, *option_words(game, options), *series])


def terms_words(tournament: Tournament) -> str:
    t = tournament
    club = f" for {t.club_name}" if t.club_name else ""
    match = match_title(t.game, t.options, t.mode, t.best_of)
    return f"A {t.format}{club}: {match}. {t.organiser} organises it."


def status_words(tournament: Tournament) -> str:
    if tournament.phase == "waiting" and tournament.starts_at:
        return tournament.status.replace("the set time", time_words(tournament.starts_at))
    return tournament.status


def own_words(tournament: Tournament) -> str:
    """Where the player stands, and what they wait for."""
    you, phase = tournament.you, tournament.phase
    if not you or phase == "cancelled":
        return "You have not entered." if phase == "waiting" else ""
    if phase == "waiting":
        return "You have entered. Keep dsol open, and it will take you to each match."
    if you.withdrawn:
        return "You are withdrawn."
    if you.name == tournament.winner:
        return "You are the champion!"
    if you.out or phase == "over":
        return f"You are number {you.rank} of {len(tournament.entries)}, with no match left."
    if tournament.call:
        return f"Your match against {tournament.call.opponent} is on."
    in_play = tournament.rounds[tournament.round - 1].pairings
    if any(you.name in each.names and not each.outcome for each in in_play):
        return "Your result is being counted."
    return "You will be taken to your next match when it is ready."


def withdrawal_words(tournament: Tournament, name: str | None) -> str:
    """What withdrawing this player, or another, costs."""
    if tournament.phase == "waiting":
        return "They cannot enter again." if name else "You can enter again until it begins."
    return f"{'They' if name else 'You'} lose any match in hand, and cannot come back."


def leaving_words(club: Club) -> str:
    if len(club.members) == 1:
        return "You are its last member, so it is deleted for good."
    passes = " It passes to its longest-standing member." * club.manages
    return f"You are withdrawn from its tournaments, and need its link to come back.{passes}"


def phase_words(listing: TournamentListing) -> str:
    if listing.phase == "waiting":
        when = f", begins {time_words(listing.starts_at)}" if listing.starts_at else ""
        return f"{listing.entrants} entered{when}"
    if listing.winner:
        return f"won by {listing.winner}"
    return "in play" if listing.phase == "playing" else listing.phase


def entrant_note(tournament: Tournament, entrant: Entrant) -> str:
    if entrant.name == tournament.winner:
        return "winner"
    out = entrant.out and tournament.phase == "playing"
    return "withdrawn" if entrant.withdrawn else "out" if out else ""


def outcome_of(pairing: Pairing) -> str:
    """How a match stands, without its players' names unless one has won."""
    if pairing.outcome is None:
        stands = {"waiting": "about to begin", "playing": "in play", "over": "not played"}
        return stands.get(pairing.state, "to come")
    if pairing.outcome == "bye":
        return "a bye"
    if pairing.winner is None:
        words = "drawn" if pairing.outcome == "played" else "both lost"
    else:
        words = f"{pairing.names[pairing.winner]} won"
    return " ".join(filter(None, [words, _WITHOUT_PLAY.get(pairing.outcome)]))


def scores_of(pairing: Pairing) -> list[str]:
    return [f"{deal.home[0]}-{deal.home[1]}" for deal in pairing.deals]


def pairing_words(pairing: Pairing) -> str:
    if pairing.outcome == "bye":
        return f"{next(filter(None, pairing.names), 'Nobody')} has a bye"
    sides = " v ".join(name or "?" for name in pairing.names)
    return ", ".join([f"{sides}: {outcome_of(pairing)}", *scores_of(pairing)])


def call_words(call: Call) -> str:
    deal = f", deal {call.deal}" * (call.deal > 1)
    return f"{call.name}, {call.round}{deal}: you play {call.opponent}."


def invitation_words(sent: Invitation) -> str:
    match = match_title(sent.game, sent.options, sent.mode, sent.best_of)
    return f"{sent.name} of {sent.club} challenges you to {match}."


def head_to_heads(club: Club, name: str) -> dict[str, tuple[int, int, int]]:
    """A member's wins, losses and draws against each other. A pair is sent from one side."""
    scores = {}
    for pair in club.head_to_heads:
        if pair.name == name:
            scores[pair.opponent] = pair.won, pair.lost, pair.drawn
        elif pair.opponent == name:
            scores[pair.name] = pair.lost, pair.won, pair.drawn
    return scores


def played_words(match: ClubMatch) -> str:
    sides = sorted(zip(match.placings, match.names, match.home, strict=True))
    names, home = [side[1] for side in sides], "-".join(str(side[2]) for side in sides)
    verb = "drew with" if sides[0][0] == sides[-1][0] else "beat"
    return f"{home}, {names[0]} {verb} {', '.join(names[1:])}"


def table_words(table: Listing) -> str:
    stands = "your seat" if table.seated else "a seat is free" if table.code else "in play"
    match = match_title(table.game, {}, table.mode, table.best_of)
    return f"{' v '.join(table.names)}: {stands}, {match}"


def size_words(members: int) -> str:
    return counted(members, "member")


def score_words(won: int, lost: int, drawn: int) -> str:
    return f"{won} won, {lost} lost" + f", {drawn} drawn" * bool(drawn)
