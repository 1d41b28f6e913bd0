"""What players are shown of tournaments: a page, lists, and the calls to their matches."""

from collections.abc import Callable, Mapping
from typing import Final

import msgspec
from msgspec.structs import astuple, replace

from solitaire_protocol import tournaments as wire
from solitaire_protocol.common import Code, RefusedError
from solitaire_server.clubs import club as clubs
from solitaire_server.clubs.club import Club
from solitaire_server.hosting import directory
from solitaire_server.live.followers import FollowedPage
from solitaire_server.players.identities import names_of
from solitaire_server.players.names import DELETED
from solitaire_server.stores import operations as op
from solitaire_server.stores.store import Store
from solitaire_server.tournaments import rules, storage
from solitaire_server.tournaments.tournament import KNOCKOUT, Pairing, Tournament, read_tournament

LISTED: Final = 50


def no_such_tournament() -> RefusedError:
    return RefusedError(Code.NOT_FOUND, "No tournament has that code. Check it, or ask again.")


def check_visible(club: Club | None, player: str | None) -> None:
    if club and player not in club.members:
        message = "This tournament is for the members of a club. Ask for the club's link."
        raise RefusedError(Code.NOT_ALLOWED, message)


def manages(tournament: Tournament, club: Club | None, player: str | None) -> bool:
    return player in (tournament.organiser, club.owner if club else tournament.organiser)


async def load(code: str, store: Store) -> FollowedPage:
    if not (stored := await store.read(op.Get(storage.TOURNAMENTS, code))):
        raise no_such_tournament()
    tournament = read_tournament(stored)
    club = next(iter(await clubs.by_ids(store, [tournament.club] if tournament.club else [])), None)
    if tournament.club and not club:
        raise no_such_tournament()
    ids = [tournament.organiser, *(each.player for each in tournament.entrants)]
    names = dict.fromkeys(ids, DELETED) | await names_of(store, ids)
    phases = await _phases(store, [table.code for table, _ in tournament.tables])
    entries, calls = _entries(tournament, names), storage.calls(tournament)
    winner = names.get(rules.winner(tournament) or "")
    shared = wire.Tournament(
        code=code,
        name=tournament.name,
        format=tournament.format,
        phase=tournament.phase,
        status=_status(tournament, winner),
        organiser=names[tournament.organiser],
        game=tournament.game,
        options=tournament.options,
        mode=tournament.mode,
        best_of=tournament.best_of,
        wait_minutes=tournament.wait_minutes,
        starts_at=tournament.starts_at,
        club=tournament.club,
        club_name=club.name if club else None,
        rules=rules.in_words(tournament),
        entries=tuple(entries.values()),
        round=len(tournament.rounds),
        rounds=_rounds(tournament, names, phases),
        winner=winner,
    )

    def view(id: int, player: str | None) -> wire.TournamentAnswer:
        check_visible(club, player)
        call = calls.get(player or "")
        own = replace(
            shared,
            you=entries.get(player or ""),
            call=_call(code, call, names, phases) if call else None,
            manages=manages(tournament, club, player),
        )
        return wire.TournamentAnswer(id, own)

    return FollowedPage(view, volatile=tournament.ended is None)


async def listed(
    store: Store, key: str, most: int = LISTED
) -> Callable[[str | None], tuple[wire.TournamentListing, ...]]:
    """The tournaments on a player's or a club's list, as any one player sees them."""
    codes = await store.read(op.Range(key, 0, most, reverse=True))
    stored = await store.read_all([op.Get(storage.SUMMARIES, code) for code, _ in codes])
    found = [
        msgspec.msgpack.decode(each, type=storage.TournamentSummary) for each in stored if each
    ]
    names = await names_of(store, (each.winner or "" for each in found))
    return lambda player: tuple(
        wire.TournamentListing(
            code=tournament.code,
            name=tournament.name,
            format=tournament.format,
            phase=tournament.phase,
            game=tournament.game,
            mode=tournament.mode,
            entrants=len(tournament.entrants),
            entered=tournament.position(player) is not None,
            starts_at=tournament.starts_at,
            winner=names.get(winner, DELETED) if winner else None,
        )
        for tournament, winner in map(astuple, found)
    )


async def calls_to(store: Store, player: str) -> tuple[tuple[wire.Call, ...], bool]:
    """The most urgent first, and whether there are any that could change unannounced."""
    stored = await store.read(op.Fields(storage.calls_key(player)))
    calls = {code: msgspec.msgpack.decode(each, type=storage.Call) for code, each in stored.items()}
    names = await names_of(store, (call.opponent for call in calls.values()))
    phases = await _phases(store, [call.table.code for call in calls.values()])
    shown = filter(None, (_call(code, call, names, phases) for code, call in calls.items()))
    return tuple(sorted(shown, key=lambda call: (call.deadline, call.code))), bool(calls)


async def _phases(store: Store, codes: list[str]) -> dict[str, str]:
    return {header.code: room.phase for header, room in await directory.describe(store, codes)}


def _call(
    code: str, call: storage.Call, names: Mapping[str, str], phases: Mapping[str, str]
) -> wire.Call | None:
    """None if its room has ended, which the tournament is about to learn."""
    table, phase = call.table, phases.get(call.table.code, "over")
    if phase == "over":
        return None
    opponent, playing = names.get(call.opponent, ""), phase == "playing"
    return wire.Call(
        table.code, code, call.name, call.round, opponent, call.deal, table.deadline, playing
    )


def _status(tournament: Tournament, winner: str | None) -> str:
    entered = len(tournament.entrants)
    if tournament.phase == "waiting":
        more = wire.FEWEST_ENTRANTS - entered
        how = "at the set time" if tournament.starts_at else "when the organiser says"
        return f"{entered} entered{f', and {more} more needed' * (more > 0)}. It begins {how}."
    if tournament.phase == "playing":
        left, name = len(tournament.undecided), rules.round_name(tournament, len(tournament.rounds))
        return f"{name}: {left} match{'es' * (left != 1)} to finish."
    if tournament.phase == "cancelled":
        return f"It is off. {tournament.note}"
    return f"{winner} won." if winner else "It ended with no winner."


def _entries(tournament: Tournament, names: Mapping[str, str]) -> dict[str, wire.Entrant]:
    entries, left = {}, rules.still_in(tournament)
    for score in rules.ranking(tournament):
        entrant = tournament.entrants[score.position]
        entries[entrant.player] = wire.Entrant(
            rank=score.rank,
            name=names[entrant.player],
            seed=score.position + 1 if tournament.rounds else score.rank,
            points=score.points,
            won=score.won,
            lost=score.lost,
            drawn=score.drawn,
            cards=score.cards,
            out=score.position not in left,
            withdrawn=entrant.withdrawn,
        )
    return entries


def _rounds(
    tournament: Tournament, names: Mapping[str, str], phases: Mapping[str, str]
) -> tuple[wire.Round, ...]:
    """With those still to come, as far as they are known."""
    rounds = list(tournament.rounds)
    while tournament.phase == "playing" and len(rounds) < rules.round_count(tournament):
        rounds.append(rules.next_round(tournament, rounds))
    named = {n: names[each.player] for n, each in enumerate(tournament.entrants)}

    def shown(pairing: Pairing) -> wire.Pairing:
        first, second = (None if side is None else named[side] for side in pairing.sides)
        table = pairing.table if tournament.phase == "playing" else None
        waiting = table and phases.get(table.code) in ("waiting", "countdown")
        state = "waiting" if waiting else "playing" if table else "later"
        # In a knockout, an empty place may yet be filled.
        bye = tournament.format != KNOCKOUT and None in pairing.sides
        return wire.Pairing(
            names=(first, second),
            state="over" if pairing.outcome or tournament.ended else state,
            outcome="bye" if bye else pairing.outcome,
            winner=pairing.winner,
            deals=tuple(wire.DealResult(*astuple(deal)) for deal in pairing.deals),
            watch_code=table.watch_code if table else None,
            deadline=table.deadline if table and waiting else None,
        )

    return tuple(
        wire.Round(rules.round_name(tournament, number), tuple(map(shown, pairings)))
        for number, pairings in enumerate(rounds, 1)
    )
