"""Running tournaments. Every change goes one way: read the tournament and its rooms' reports,
bring it up to date, and write it with its new rooms, on condition that it has not changed.

So any node may do it at any time, and a round is paired once and a report counted once.
"""

import hmac
import logging
import secrets
from collections.abc import Callable
from typing import Final

import msgspec

from solitaire_engine.choosing import can_choose
from solitaire_engine.play.match import MINUTE
from solitaire_engine.play.table import check_seats, is_shared
from solitaire_engine.rules.games import find_game
from solitaire_engine.rules.judge import rules_for
from solitaire_protocol.codes import SOLO_LENGTH, TOURNAMENT_LENGTH, WATCH_LENGTH, spell
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.tournaments import FEWEST_ENTRANTS, MOST_ENTRANTS, CreateTournament
from solitaire_server.clock import Clock
from solitaire_server.clubs import club as clubs
from solitaire_server.clubs.club import Club, new_code
from solitaire_server.days import DAY
from solitaire_server.errors import DataError, upgrade_needed
from solitaire_server.hosting import directory
from solitaire_server.pending import REPORTS, TOURNAMENTS_DUE, Report, readable
from solitaire_server.players import identities, names
from solitaire_server.players.identities import Player
from solitaire_server.rooms.header import Header
from solitaire_server.rooms.revisions import knows_game
from solitaire_server.settings import Settings
from solitaire_server.stores import operations as op
from solitaire_server.stores.store import Store
from solitaire_server.tasks import Locks, gather
from solitaire_server.tournaments import rules, storage
from solitaire_server.tournaments.called_off import CALLED_OFF
from solitaire_server.tournaments.page import check_visible, manages, no_such_tournament
from solitaire_server.tournaments.storage import TOURNAMENTS, UNFINISHED
from solitaire_server.tournaments.tournament import (
    DealRoom,
    Entrant,
    Pairing,
    Tournament,
    read_tournament,
)

log = logging.getLogger(__name__)

LONGEST_WAIT: Final = 24 * 60
"""Minutes."""
FURTHEST_START: Final = 366 * DAY
UNSTARTED_FOR: Final = 90 * DAY
CHECK_EVERY: Final = MINUTE
"""How often a tournament in play makes sure that its rooms exist."""
AT_ONCE: Final = 16

Edit = Callable[[Tournament, Club | None], None]


class Director:
    def __init__(self, store: Store, secret: bytes, clock: Clock, settings: Settings) -> None:
        self._store, self._secret, self._clock = store, secret, clock
        self._most = settings.limits.tournaments
        self._kept = settings.keep_records_days * DAY or UNFINISHED
        self._locks, self._damaged = Locks(), set[str]()

    # What players ask for. Each is safe to send twice.

    async def create(self, player: str, ask: CreateTournament) -> str:
        named = f"tournament {player} {ask.key or secrets.token_hex(8)}".encode()
        code = spell(hmac.digest(self._secret, named, "sha256"), TOURNAMENT_LENGTH)
        while not await self._store.read(op.Get(storage.SUMMARIES, code)):
            now = self._clock.now()
            club = None if ask.club is None else await clubs.find(self._store, player, ask.club)
            new, batch = _planned(code, player, club, ask, now), await self._counting(player)
            if club:
                key = clubs.tournaments_key(club.id)
                batch += await identities.one_at_a_time(self._store, club.owner, "club_tournament")
                await self._check_limit(key, "The club has")
            batch += *storage.storing(code, None, new, now), self._scheduling(new, now)
            await self._store.write(*batch)
        return code

    async def join(self, player: Player, code: str, revision: int) -> None:
        def join(tournament: Tournament, club: Club | None) -> None:
            check_visible(club, player.id)
            if not knows_game(tournament.game, revision):
                raise upgrade_needed()
            if tournament.position(player.id) is not None:
                return
            if tournament.phase != "waiting":
                raise _too_late(tournament)
            if player.id in tournament.barred:
                raise RefusedError(Code.REMOVED, "The organiser has taken you out of this one.")
            if len(tournament.entrants) >= MOST_ENTRANTS:
                message = f"This tournament is full, at {MOST_ENTRANTS} players."
                raise RefusedError(Code.TOO_MANY, message)
            tournament.entrants.append(Entrant(player.id, player.rating.shown))

        await self._change(code, join)

    async def withdraw(self, player: Player, code: str, name: str | None) -> None:
        other = player if name is None else await identities.named(self._store, name)

        def withdraw(tournament: Tournament, club: Club | None) -> None:
            check_visible(club, player.id)
            if other.id != player.id:
                _check_manager(tournament, club, player.id)
                if tournament.position(other.id) is not None and tournament.phase == "waiting":
                    tournament.barred = [*tournament.barred, other.id][-MOST_ENTRANTS:]
                elif tournament.position(other.id) is None and other.id not in tournament.barred:
                    raise RefusedError(Code.NOT_FOUND, f"{other.name} has not entered.")
            rules.withdraw(tournament, other.id)

        await self._change(code, withdraw)

    async def start(self, player: str, code: str) -> None:
        def start(tournament: Tournament, club: Club | None) -> None:
            _check_manager(tournament, club, player)
            if tournament.phase == "cancelled":
                raise _too_late(tournament)
            if (entered := len(tournament.entrants)) < FEWEST_ENTRANTS:
                message = f"It needs {FEWEST_ENTRANTS} players, and has {entered}."
                raise RefusedError(Code.NOT_NOW, message)
            if tournament.phase == "waiting":
                tournament.starts_at = self._clock.now()
                rules.start(tournament)

        await self._change(code, start)

    async def cancel(self, player: str, code: str) -> None:
        def cancel(tournament: Tournament, club: Club | None) -> None:
            _check_manager(tournament, club, player)
            if tournament.phase == "over":
                raise _too_late(tournament)
            rules.cancel(tournament, "The organiser cancelled it.", self._clock.now())

        await self._change(code, cancel)

    async def forget(self, player: str, code: str) -> None:
        """The player has been deleted. The games that they played stand."""

        def forget(tournament: Tournament, club: Club | None) -> None:
            rules.withdraw(tournament, player)
            waits_for_them = not (club or tournament.starts_at) and tournament.phase == "waiting"
            if tournament.organiser == player and waits_for_them:
                rules.cancel(tournament, "The organiser has left the server.", self._clock.now())

        await self._change(code, forget)

    async def delete(self, code: str) -> None:
        """For the server's operator."""
        await self._change(code, delete=True)

    # What happens by itself

    async def poll(self, store: Store) -> None:
        """Counts what rooms have reported, and looks at the tournaments that are due."""
        (_, stored), due = await store.read_pair(
            op.Scan(REPORTS, None, 500), op.UpTo(TOURNAMENTS_DUE, self._clock.now(), 500)
        )
        rooms: dict[str, list[str]] = {code: [] for code in due}
        for room, report in (await readable(store, REPORTS, stored, Report)).items():
            rooms.setdefault(report.tournament, []).append(room)
        codes = [code for code in rooms if code not in self._damaged]
        for start in range(0, len(codes), AT_ONCE):
            await gather(self._attend(code, rooms[code]) for code in codes[start : start + AT_ONCE])

    async def _attend(self, code: str, reported: list[str]) -> None:
        tidying: list[op.Operation] = [op.Remove(REPORTS, room) for room in reported]
        try:
            await self._change(code)
        except RefusedError:
            tidying += op.If(TOURNAMENTS, code, None), op.Discard(TOURNAMENTS_DUE, code)
        except (ValueError, DataError):
            log.exception("tournament damaged", extra={"tournament": code})
            self._damaged.add(code)
            return
        # Each has now been counted, or is from a room that the tournament no longer waits for.
        if tidying:
            await self._store.write(*tidying)

    async def _change(self, code: str, edit: Edit | None = None, *, delete: bool = False) -> None:
        async with self._locks.of(code):
            while stored := await self._store.read(op.Get(TOURNAMENTS, code)):
                if await self._try(stored, edit, delete):
                    return
        raise no_such_tournament()

    async def _try(self, stored: bytes, edit: Edit | None, delete: bool) -> bool:
        tournament, now, club = read_tournament(stored), self._clock.now(), None
        code, batch = tournament.code, list[op.Operation]()
        if tournament.club:
            packed = await self._store.read(op.Get(clubs.CLUBS, tournament.club))
            club, delete = clubs.read_club(packed) if packed else None, delete or not packed
            batch.append(op.If(clubs.CLUBS, tournament.club, packed))
        open_rooms = await self._take_reports(tournament, now)
        if delete or now >= (tournament.ended or now) + self._kept:
            batch += storage.storing(code, stored, None, now)
            return await self._store.write(*batch, *_calling_off(open_rooms))
        _catch_up(tournament, club, now)
        if edit:
            entered = {each.player for each in tournament.entrants} | {tournament.organiser}
            edit(tournament, club)
            for player in {each.player for each in tournament.entrants} - entered:
                batch += await self._counting(player)
            rules.advance(tournament, now)
        for pairing in tournament.undecided:
            batch += [] if pairing.table else await self._opening(tournament, pairing, now)
        batch += _calling_off(open_rooms - {table.code for table, _ in tournament.tables})
        if msgspec.msgpack.encode(tournament) == stored:
            batch.append(op.If(TOURNAMENTS, code, stored))
        else:
            batch += storage.storing(code, stored, tournament, now)
        return await self._store.write(*batch, self._scheduling(tournament, now))

    async def _take_reports(self, tournament: Tournament, now: int) -> set[str]:
        """Returns the rooms that are still open."""
        tables, open_rooms = tournament.tables, set()
        # In one read, as a room that closes leaves its report in the same batch.
        found = await self._store.read_all(
            [
                query
                for table, _ in tables
                for query in (
                    op.Get(REPORTS, table.code),
                    op.Get(directory.room_key(table.code), "header"),
                )
            ]
        )
        for (table, pairing), report, room in zip(tables, found[::2], found[1::2], strict=True):
            if report:
                rules.count(tournament, pairing, msgspec.msgpack.decode(report, type=Report))
            elif room and now < table.deadline + DAY:
                open_rooms.add(table.code)
            else:
                # An import may lack the room, and one can be damaged. The deal gets a new one.
                pairing.table = None
        return open_rooms

    async def _opening(
        self, tournament: Tournament, pairing: Pairing, now: int
    ) -> list[op.Operation]:
        players, wait = tournament.players(pairing), tournament.wait_minutes * MINUTE
        known = await identities.names_of(self._store, players)
        table = pairing.table = DealRoom(new_code(SOLO_LENGTH), new_code(WATCH_LENGTH), now + wait)
        played = rules_for(tournament.game, tournament.options, shared=is_shared(tournament.mode))
        header = Header(
            code=table.code,
            watch_code=table.watch_code,
            kind="tournament",
            game=tournament.game,
            options=tournament.options,
            rules_version=played.version,
            deals="chosen" if can_choose(played) else "any",
            mode=tournament.mode,
            seats=2,
            created=now,
            invited=players,
            names=tuple(known.get(id, "") for id in players),
            tournament=tournament.code,
            wait=wait,
        )
        return directory.creating(header, table.deadline)

    def _scheduling(self, tournament: Tournament, now: int) -> op.Add:
        due = tournament.starts_at or tournament.created + UNSTARTED_FOR
        if tournament.phase != "waiting":
            due = now + CHECK_EVERY if tournament.ended is None else tournament.ended + self._kept
        return op.Add(TOURNAMENTS_DUE, tournament.code, due)

    async def _counting(self, player: str) -> list[op.Operation]:
        unchanged = await identities.one_at_a_time(self._store, player, "entered")
        await self._check_limit(storage.list_key(player), "You have")
        return unchanged

    async def _check_limit(self, key: str, who_has: str) -> None:
        last = await self._store.read(op.Range(key, self._most - 1, 1, reverse=True))
        if last and last[0][1] >= UNFINISHED:
            message = f"{who_has} {self._most} unfinished tournaments, which is the most allowed."
            raise RefusedError(Code.TOO_MANY, message)


def _planned(
    code: str, player: str, club: Club | None, ask: CreateTournament, now: int
) -> Tournament:
    if ask.mode == "solo":
        raise RefusedError(Code.BAD_REQUEST, "A tournament is played live, by turns, or as races.")
    if not 1 <= ask.wait_minutes <= LONGEST_WAIT:
        raise RefusedError(Code.BAD_REQUEST, f"The wait is from 1 to {LONGEST_WAIT} minutes.")
    if ask.starts_at is not None and not now < ask.starts_at <= now + FURTHEST_START:
        raise RefusedError(Code.BAD_REQUEST, "The start must be in the future, and within a year.")
    check_seats(find_game(ask.game), ask.mode, 2)
    chosen = rules_for(ask.game, ask.options, shared=is_shared(ask.mode))
    return Tournament(
        code=code,
        name=names.clean(ask.name, clubs.LONGEST_NAME),
        organiser=player,
        club=club.id if club else None,
        format=ask.format,
        game=chosen.game.id,
        options=chosen.options,
        mode=ask.mode,
        best_of=ask.best_of,
        wait_minutes=ask.wait_minutes,
        created=now,
        starts_at=ask.starts_at,
    )


def _catch_up(tournament: Tournament, club: Club | None, now: int) -> None:
    # First, so that someone who has just won the final is not withdrawn from it.
    if not tournament.undecided:
        rules.advance(tournament, now)
    for entrant in list(tournament.entrants):
        if club and entrant.player not in club.members:
            rules.withdraw(tournament, entrant.player)
    if tournament.phase == "waiting":
        if tournament.starts_at is None:
            if now >= tournament.created + UNSTARTED_FOR:
                rules.cancel(tournament, "Nobody started it.", now)
        elif now >= tournament.starts_at and len(tournament.entrants) >= FEWEST_ENTRANTS:
            rules.start(tournament)
        elif now >= tournament.starts_at:
            rules.cancel(tournament, f"Fewer than {FEWEST_ENTRANTS} players had entered.", now)
    rules.advance(tournament, now)


def _calling_off(rooms: set[str]) -> list[op.Operation]:
    return [op.Add(CALLED_OFF, code, 0) for code in rooms]


def _check_manager(tournament: Tournament, club: Club | None, player: str) -> None:
    check_visible(club, player)
    if not manages(tournament, club, player):
        raise RefusedError(Code.NOT_ALLOWED, "Only the organiser can do that.")


def _too_late(tournament: Tournament) -> RefusedError:
    what = {"playing": "has begun", "over": "is over", "cancelled": "was cancelled"}
    return RefusedError(Code.NOT_NOW, f"This tournament {what[tournament.phase]}.")
