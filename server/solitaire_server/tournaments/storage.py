"""Writing a tournament, with all that follows from how it has changed, as one batch."""

from typing import Final

import msgspec
from msgspec import Struct

from solitaire_server.clubs import club as clubs
from solitaire_server.live import feed
from solitaire_server.pending import TOURNAMENTS_DUE
from solitaire_server.stores import operations as op
from solitaire_server.tournaments import rules
from solitaire_server.tournaments.tournament import DealRoom, Tournament, read_tournament

TOURNAMENTS: Final = "tournaments"
"""A map from each code to its `Tournament`."""
SUMMARIES: Final = "tournament-summaries"
"""A map from each code to its summary, so that a list decodes no rounds."""
UNFINISHED: Final = 2**50
"""Added to a score in a list, to put it after all that have finished."""


class TournamentSummary(Struct, frozen=True):
    """`tournament` has no rounds."""

    tournament: Tournament
    winner: str | None


class Call(Struct, frozen=True):
    """A player's deal to play now."""

    table: DealRoom
    name: str
    round: str
    opponent: str
    deal: int


def topic(code: str) -> str:
    return f"tournament {code}"


def list_key(player: str) -> str:
    """A sorted set of those that the player made or entered."""
    return f"tournaments:player:{player}"


def calls_key(player: str) -> str:
    """A map from a tournament's code to the player's `Call`."""
    return f"calls:{player}"


def calls(tournament: Tournament | None) -> dict[str, Call]:
    found = {}
    for table, pairing in tournament.tables if tournament else ():
        assert tournament
        round, players = (
            rules.round_name(tournament, len(tournament.rounds)),
            tournament.players(pairing),
        )
        for player, opponent in (players, players[::-1]):
            found[player] = Call(table, tournament.name, round, opponent, len(pairing.deals) + 1)
    return found


def storing(
    code: str, stored: bytes | None, new: Tournament | None, now: int
) -> list[op.Operation]:
    """Replaces `stored`, if that is still there. With nothing new, the tournament is deleted."""
    old, pack = read_tournament(stored) if stored else None, msgspec.msgpack.encode
    batch: list[op.Operation] = [op.If(TOURNAMENTS, code, stored)]
    if new:
        summary = TournamentSummary(msgspec.structs.replace(new, rounds=[]), rules.winner(new))
        batch += op.Put(TOURNAMENTS, code, pack(new)), op.Put(SUMMARIES, code, pack(summary))
    else:
        batch += op.Remove(TOURNAMENTS, code), op.Remove(SUMMARIES, code)
        batch.append(op.Discard(TOURNAMENTS_DUE, code))
    was_on, is_on = _lists(old), _lists(new)
    batch += [op.Discard(key, code) for key in was_on.keys() - is_on.keys()]
    batch += [op.Add(key, code, score) for key, score in is_on.items() - was_on.items()]
    before, after, topics = calls(old), calls(new), [topic(code)]
    for player in before | after:
        if (call := after.get(player)) != before.get(player):
            key = calls_key(player)
            batch.append(op.Put(key, code, pack(call)) if call else op.Remove(key, code))
            topics.append(feed.player_topic(player))
    topics += [clubs.topic(new.club)] if new and new.club else []
    return batch + feed.announcing(topics, now)


def _lists(tournament: Tournament | None) -> dict[str, int]:
    if tournament is None:
        return {}
    ended, score = tournament.ended, tournament.created
    # Someone who is out is free to enter another.
    left = rules.still_in(tournament)
    lists = {
        list_key(entrant.player): score + UNFINISHED * (position in left)
        for position, entrant in enumerate(tournament.entrants)
    }
    hosts = [list_key(tournament.organiser)]
    hosts += [clubs.tournaments_key(tournament.club)] if tournament.club else []
    return lists | dict.fromkeys(hosts, score + UNFINISHED * (ended is None))
