"""The page that each start opens."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Final

from solitaire_client.groups import club_instead, find_club, find_tournament
from solitaire_client.home.visit import TableFullError
from solitaire_client.library.room import Room
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import Desk, Page
from solitaire_client.screens.groups.calls import answer, open_tournament, show_tournament
from solitaire_client.screens.groups.club import ClubPage
from solitaire_client.screens.groups.index import GroupsPage
from solitaire_client.screens.groups.tournament import TournamentPage
from solitaire_client.screens.pages.daily import choose_daily, open_daily
from solitaire_client.screens.pages.finding import FindMatchPage, LobbyPage, ResumePage
from solitaire_client.screens.pages.gallery import GalleryPage
from solitaire_client.screens.pages.guide import GuidePage
from solitaire_client.screens.pages.hosting import HostPage
from solitaire_client.screens.pages.preferences import SettingsPage
from solitaire_client.screens.pages.replay import ReplayPage
from solitaire_client.screens.pages.standings import LadderPage, LeaderboardPage, ProfilePage
from solitaire_client.screens.parts.dialogs import Choose, wait_for
from solitaire_client.screens.parts.rows import Row
from solitaire_client.screens.review.practice import play_on
from solitaire_client.screens.review.solving import find_deal
from solitaire_client.screens.room.page import sit
from solitaire_client.tables import open_table
from solitaire_engine.records.record import Record
from solitaire_protocol.clubs import Club
from solitaire_protocol.common import RefusedError
from solitaire_protocol.review import WinnableDeal

_PAGES: Final[dict[starts.PageName, Callable[[Desk], Page]]] = {
    "host": HostPage,
    "tables": LobbyPage,
    "games": GalleryPage,
    "groups": GroupsPage,
    "leaderboard": LeaderboardPage,
    "ladder": LadderPage,
    "profile": ProfilePage,
    "settings": SettingsPage,
}


def open_start(desk: Desk, start: starts.Start) -> None:
    match start:
        case starts.OpenPage(name):
            desk.open(_PAGES[name](desk))
        case starts.ChooseDaily():
            choose_daily(desk)
        case starts.FindMatch():
            desk.open(FindMatchPage(desk))
        case starts.Resume():
            desk.open(ResumePage(desk, at_once=desk.starting))
        case starts.Guide():
            desk.open(GuidePage(desk))
        case starts.OpenReplay(record):
            wait_for(desk, "Fetching the game", lambda: _replay(desk, record), desk.open)
        case starts.OpenDaily(game, day):
            open_daily(desk, game, day)
        case starts.OpenClub():
            wait_for(desk, "Finding the club", lambda: _club(desk, start), desk.open)
        case starts.OpenTournament(code) if page := open_tournament(desk, code):
            desk.uncover(page)
        case starts.OpenTournament():
            show = partial(show_tournament, desk)
            wait_for(desk, "Finding the tournament", lambda: _tournament(desk, start), show)
        case starts.AnswerCall(code):
            answer(desk, code)
        case starts.JoinTable(code):
            wait_for(desk, "Finding the table", lambda: _join(desk, code), partial(_joined, desk))
        case starts.HostTable(internet=True):
            wait_for(desk, "Opening a tunnel", lambda: _room(desk, start), lambda r: sit(desk, *r))
        case starts.PlayAlone(winnable=str()):
            find_deal(desk, start, partial(_deal_winnable, desk, start))
        case starts.OpenReview():
            from solitaire_client.screens.review.report import open_review

            open_review(desk, start)
        case starts.OpenPuzzles():
            from solitaire_client.screens.review.puzzles import open_puzzle

            open_puzzle(desk)
        case starts.OpenPractice():
            play_on(desk, start)
        case starts.HostTable() | starts.PlayAlone():
            wait_for(desk, "Finding the table", lambda: _room(desk, start), lambda r: sit(desk, *r))


def _deal_winnable(desk: Desk, start: starts.PlayAlone, found: WinnableDeal) -> None:
    deal = partial(_room, desk, replace(start, deal=found.deal))
    wait_for(desk, "Dealing", deal, lambda r: sit(desk, *r, note=found.words))


async def _replay(desk: Desk, record: Record | str) -> ReplayPage:
    if isinstance(record, str):
        if "/" in record:
            record = await desk.visit.follow(record)
        client = await desk.visit.onlooker()
        me = client.player.name if client.player else None
        return ReplayPage(desk, await client.record(record), me, stored=True)
    return ReplayPage(desk, record)


async def _club(desk: Desk, start: starts.OpenClub) -> ClubPage:
    club = await find_club(desk.visit, start)
    return ClubPage(desk, await desk.visit.client(), club)


async def _tournament(desk: Desk, start: starts.OpenTournament) -> TournamentPage:
    tournament = await find_tournament(desk.visit, start)
    return TournamentPage(desk, await desk.visit.client(), tournament)


async def _join(desk: Desk, code: str) -> Room | TableFullError | Club:
    try:
        return await desk.visit.join(code)
    except TableFullError as full:
        return full
    except RefusedError as error:
        return await club_instead(desk.visit, code, error)


def _joined(desk: Desk, found: Room | TableFullError | Club) -> None:
    if isinstance(found, Room):
        sit(desk, found)
    elif isinstance(found, Club):
        desk.go(starts.OpenClub(found.id))
    else:
        watch = Row("Watch it", partial(desk.go, starts.JoinTable(found.watch)), "w")
        desk.open(Choose(desk, "That table is full", "", [watch, Row("Back")]))


async def _room(desk: Desk, start: starts.HostTable | starts.PlayAlone) -> tuple[Room, list[str]]:
    """The room, and the addresses at which guests reach it."""
    if isinstance(start, starts.PlayAlone):
        client = await desk.visit.client()
        room = await client.host(
            start.game, options=start.options, mode="solo", deal=start.deal, cards=start.cards
        )
        if start.winnable or not (start.deal or start.cards):
            desk.grades[room.game.id] = start.winnable
        if start.note:
            desk.visit.notify(start.note)
        return room, []
    room = await open_table(desk.visit, start)
    try:
        if start.internet:
            return room, await desk.visit.open_to_internet()
        return room, await desk.visit.open_to_lan() if start.lan else []
    except BaseException:
        await room.leave()
        raise
