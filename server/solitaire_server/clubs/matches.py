"""Matches between members: counting each once, and the table that they make."""

from collections import Counter
from collections.abc import Mapping
from typing import Final

import msgspec

from solitaire_protocol.clubs import ClubMatch, HeadToHead, MatchRow
from solitaire_server.clubs import club as clubs
from solitaire_server.clubs.club import CLUBS, Club
from solitaire_server.pending import MEETINGS, Meeting, readable
from solitaire_server.stores import operations as op
from solitaire_server.stores.store import Store

RECENT: Final = "recent"
"""The field of a club's scores that has its latest meetings. Each other is a member's `Scores`."""
RECENT_KEPT: Final = 20
RULES: Final = (
    "Every match between members counts, however it was arranged: 2 points for a win and 1 for a"
    " draw. Each match of a series counts by itself, as does each round of Nerts. A match of"
    " three or more counts against each other member in it."
)

Scores = dict[str, list[int]]
"""Won, lost and drawn, against each opponent."""


async def count_all(store: Store) -> None:
    async for stored in store.scan(MEETINGS):
        meetings = (await readable(store, MEETINGS, stored, Meeting)).values()
        players = list({player for meeting in meetings for player in meeting.players})
        found = await store.read_all([op.Range(clubs.clubs_key(id), 0, op.ALL) for id in players])
        clubs_of, unwanted = dict(zip(players, found, strict=True)), []
        for meeting in meetings:
            members = Counter(club for id in meeting.players for club, _ in clubs_of[id])
            if shared := [club for club, count in members.items() if count > 1]:
                await _count(store, meeting, stored[meeting.record], shared)
            else:
                unwanted.append(op.Remove(MEETINGS, meeting.record))
        if unwanted:
            await store.write(*unwanted)


async def _count(store: Store, meeting: Meeting, packed: bytes, ids: list[str]) -> None:
    """If anything has changed meanwhile, the meeting is left for the next time."""
    batch: list[op.Operation] = [
        op.If(MEETINGS, meeting.record, packed),
        op.Remove(MEETINGS, meeting.record),
    ]
    for id in ids:
        key, fields = clubs.scores_key(id), (RECENT, *meeting.players)
        club, *stored = await store.read_all([op.Get(CLUBS, id), *(op.Get(key, f) for f in fields)])
        members = clubs.read_club(club).members if club else {}
        places = {
            player: place
            for player, place in zip(meeting.players, meeting.places, strict=True)
            if player in members
        }
        if len(places) < 2:
            continue
        before = dict(zip(fields, stored, strict=True))
        latest = sorted([meeting, *_recent(before[RECENT])], key=lambda each: -each.when)
        after: dict[str, object] = {RECENT: latest[:RECENT_KEPT]}
        for player, place in places.items():
            after[player] = scores = _scores(before[player])
            for other in places.keys() - {player}:
                outcome = 0 if place < places[other] else 1 if place > places[other] else 2
                scores.setdefault(other, [0, 0, 0])[outcome] += 1
        batch.append(op.If(CLUBS, id, club))
        for field, value in after.items():
            batch += (
                op.If(key, field, before[field]),
                op.Put(key, field, msgspec.msgpack.encode(value)),
            )
    await store.write(*batch)


class Matches:
    """What a club's page shows. Matches against those who have left do not count."""

    def __init__(self, club: Club, stored: Mapping[str, bytes], names: Mapping[str, str]) -> None:
        self._members, self._names, self._stored = club.members, names, stored
        self._scores = {
            id: {other: s for other, s in _scores(stored[id]).items() if other in club.members}
            for id in club.members
            if id in stored
        }

    def table(self) -> tuple[MatchRow, ...]:
        """By points, and then the fewest losses."""
        totals = []
        for id, scores in self._scores.items():
            if scores:
                won, lost, drawn = map(sum, zip(*scores.values(), strict=True))
                totals.append((2 * won + drawn, won, lost, drawn, self._names[id]))
        totals.sort(key=lambda row: (-row[0], row[2]))
        ranks: dict[tuple[int, int], int] = {}
        return tuple(
            MatchRow(ranks.setdefault((points, lost), count), name, points, won, lost, drawn)
            for count, (points, won, lost, drawn, name) in enumerate(totals, 1)
        )

    def most_played(self, limit: int) -> list[tuple[str, str]]:
        pairs = [
            (-sum(score), id, other)
            for id, scores in self._scores.items()
            for other, score in scores.items()
            if id < other
        ]
        return [(id, other) for _, id, other in sorted(pairs)[:limit]]

    def head_to_heads(self, player: str, others: list[tuple[str, str]]) -> tuple[HeadToHead, ...]:
        """All of the player's own, and then those pairs."""
        own = self._scores.get(player, {})
        pairs = [(player, other) for other in sorted(own, key=lambda other: -sum(own[other]))]
        pairs += [pair for pair in others if player not in pair]
        return tuple(
            HeadToHead(self._names[id], self._names[other], *self._scores[id][other])
            for id, other in pairs
        )

    def recent(self) -> tuple[ClubMatch, ...]:
        shown = []
        for met in _recent(self._stored.get(RECENT)):
            seats = [seat for seat, id in enumerate(met.players) if id in self._members]
            names = tuple(self._names[met.players[seat]] for seat in seats)
            places, home = (tuple(each[seat] for seat in seats) for each in (met.places, met.home))
            if len(seats) > 1:
                shown.append(
                    ClubMatch(met.when, met.game, met.mode, names, places, home, met.record)
                )
        return tuple(shown)


def _scores(stored: bytes | None) -> Scores:
    return msgspec.msgpack.decode(stored, type=Scores) if stored else {}


def _recent(stored: bytes | None) -> list[Meeting]:
    return msgspec.msgpack.decode(stored, type=list[Meeting]) if stored else []
