"""Getting into the club or the tournament that a start names."""

from solitaire_client.home.visit import Visit
from solitaire_client.library.address import parse_code
from solitaire_client.screens.start import OpenClub, OpenTournament
from solitaire_protocol.clubs import Club
from solitaire_protocol.codes import CLUB_LENGTH
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.tournaments import Tournament, TournamentListing


async def find_club(visit: Visit, start: OpenClub) -> Club:
    if start.club and (start.join or "://" in start.club):
        before = visit.server
        try:
            code = await visit.follow(start.club)
            clubs = (await visit.client()).clubs
            return await (clubs.join(code) if start.join else clubs.get(code))
        except BaseException:
            visit.server = before
            raise
    return await (await visit.client()).clubs.get(start.club)


async def club_instead(visit: Visit, typed: str, no_room: RefusedError) -> Club:
    """A club's code is as long as some rooms'. Joins that club, or raises the first refusal."""
    if no_room.code == Code.NO_SUCH_ROOM and "/" not in typed:
        try:
            if len(parse_code(typed).code) == CLUB_LENGTH:
                return await find_club(visit, OpenClub(typed, join=True))
        except RefusedError as error:
            if error.code != Code.NOT_FOUND:
                raise
    raise no_room


async def find_tournament(visit: Visit, start: OpenTournament) -> Tournament:
    """One that it is too late to enter can still be looked at."""
    before = visit.server
    try:
        code = await visit.follow(start.code) if start.code else await _only_tournament(visit)
        tournaments = (await visit.client()).tournaments
        found = await tournaments.get(code)
        if start.enter and found.phase == "waiting" and not found.you:
            return await tournaments.join(code)
    except BaseException:
        visit.server = before
        raise
    return found


async def _only_tournament(visit: Visit) -> str:
    own = await (await visit.client()).tournaments.list()
    unfinished = [each for each in own if is_unfinished(each)]
    entered = [each for each in unfinished if each.entered] or unfinished
    if len(entered) == 1:
        return entered[0].code
    which = ", ".join(f"{each.code} is {each.name}" for each in entered)
    why = which or "you have no unfinished one"
    raise RefusedError(Code.NOT_FOUND, f"Give the tournament's code or link: {why}.")


def is_unfinished(tournament: Tournament | TournamentListing) -> bool:
    return tournament.phase in ("waiting", "playing")
