"""A club's page, and a player's list of clubs."""

from collections.abc import Callable
from typing import Final

from msgspec.structs import replace

from solitaire_protocol import clubs as wire
from solitaire_protocol.tournaments import TournamentListing
from solitaire_server import days
from solitaire_server.clubs import club as clubs
from solitaire_server.clubs import invitations, matches, presence, standings
from solitaire_server.clubs.club import Club
from solitaire_server.daily import periods
from solitaire_server.daily.standings import report
from solitaire_server.hosting import directory, listings
from solitaire_server.hosting.listings import Summary
from solitaire_server.live.followers import FollowedPage
from solitaire_server.players.identities import names_of
from solitaire_server.players.names import DELETED
from solitaire_server.rooms.header import Header
from solitaire_server.stores import operations as op
from solitaire_server.stores.store import Store

WINNERS_SHOWN: Final = 64
PAIRS_SHOWN: Final = 100
ROOMS_EACH: Final = 3
"""How many of a member's latest rooms are looked at."""
TABLES_SHOWN: Final = 50


async def listed(store: Store, own: list[Club]) -> tuple[wire.ClubListing, ...]:
    names = await names_of(store, (club.owner for club in own))
    return tuple(
        wire.ClubListing(c.id, c.name, c.code, c.game, names.get(c.owner, ""), len(c.members))
        for c in own
    )


async def load(
    store: Store,
    club: Club,
    tournaments: Callable[[str | None], tuple[TournamentListing, ...]],
    now: int,
) -> FollowedPage:
    winners = club.winners[::-1][:WINNERS_SHOWN]
    ids, day = [*club.members, *(won.player for won in winners)], days.today(now)
    names = dict.fromkeys(ids, DELETED) | await names_of(store, ids)
    week = periods.holding("week", day)
    rows = await standings.placed(store, club, club.game, week, names)
    today = await standings.placed(store, club, club.game, periods.holding("day", day), names)
    here = await presence.here(store, club.members)
    tables, playing = await _tables(store, club, now)
    played = matches.Matches(club, await store.read(op.Fields(clubs.scores_key(club.id))), names)
    pairs = played.most_played(PAIRS_SHOWN)
    shared = wire.Club(
        id=club.id,
        name=club.name,
        code=club.code,
        read_only=club.read_only,
        game=club.game,
        owner=names[club.owner],
        day=str(day),
        members=tuple(
            wire.Member(row.name, id in here, id in playing, row if row.played else None)
            for id, row in today.items()
        ),
        standings=replace(report(club.game, week, list(rows.values()), now), club=club.name),
        winners=tuple(_winner(won, names[won.player]) for won in winners),
        table=played.table(),
        matches=played.recent(),
        rules=(matches.RULES,),
    )

    def view(id: int, player: str | None) -> wire.ClubAnswer:
        clubs.check_member(club, player)
        assert player
        own = replace(
            shared,
            standings=replace(shared.standings, player=rows[player], next_ms=0),
            head_to_heads=played.head_to_heads(player, pairs),
            tables=tuple(listings.shown(*room, player) for room in tables),
            tournaments=tournaments(player),
            you=names[player],
            manages=player == club.owner,
        )
        return wire.ClubAnswer(id, own)

    return FollowedPage(view, volatile=True, stamp=_with_time)


def _with_time(answer: wire.ClubAnswer, now: int) -> wire.ClubAnswer:
    week = replace(answer.club.standings, next_ms=days.until_next(now))
    return replace(answer, club=replace(answer.club, standings=week), now=now)


def _winner(won: clubs.Winner, name: str) -> wire.Winner:
    period = periods.holding(won.span, won.last_day)
    return wire.Winner(won.span, period.name, period.title, won.game, name, won.points)


async def _tables(
    store: Store, club: Club, now: int
) -> tuple[list[tuple[Header, Summary]], set[str]]:
    """The tables to show, open ones first, and everyone who is in a match.

    A member's table is shown if it is public, or was opened for the club. One that is for a
    friend with its code stays a secret.
    """
    key = clubs.tables_key(club.id)
    latest = [op.Range(listings.tables_key(id), 0, ROOMS_EACH, True) for id in club.members]
    found = await store.read_all([op.Range(key, 0, TABLES_SHOWN, True), *latest])
    ours = {code for code, _ in found[0]}
    rooms = await directory.describe(store, sorted({code for each in found for code, _ in each}))
    if closed := ours - {header.code for header, _ in rooms}:
        await store.write(*(op.Discard(key, code) for code in closed))
    shown = [
        (header, summary)
        for header, summary in rooms
        if header.invited[0] in club.members
        and (header.public or header.code in ours)
        and summary.phase != "over"
    ]
    attended = await invitations.attended(store, shown, now)
    shown = [room for room in shown if room[0].code in attended]
    shown.sort(key=lambda room: (not room[1].has_free_seat, room[0].created))
    playing = {id for _, summary in rooms if summary.phase == "playing" for id in summary.players}
    return shown[:TABLES_SHOWN], playing
