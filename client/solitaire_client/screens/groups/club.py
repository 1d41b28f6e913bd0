"""A club's page."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial
from typing import Any, Final

from solitaire_client import group_words
from solitaire_client.group_words import head_to_heads, phase_words, score_words
from solitaire_client.groups import is_unfinished
from solitaire_client.library.client import Client
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import FAULTS, Action, Desk
from solitaire_client.screens.groups.forms import InviteForm, new_tournament
from solitaire_client.screens.groups.live import LivePage, LiveRow, titles
from solitaire_client.screens.pages.periods import PLACED, period_title, placed_cells
from solitaire_client.screens.pages.standings import ProfilePage
from solitaire_client.screens.parts.dialogs import Ask, Choose, confirm, fail, wait_for
from solitaire_client.screens.parts.game_list import DAILIES, ChooseGame
from solitaire_client.screens.parts.listing import cells
from solitaire_client.screens.parts.qr import QrPage
from solitaire_client.screens.parts.rows import Row
from solitaire_client.wording import clock, game_name, next_deal_words, when_words
from solitaire_protocol.clubs import Club, Member
from solitaire_protocol.standings import Standings
from solitaire_protocol.tournaments import TournamentListing

_SPANS: Final = {"Today": "day", "Week": "week", "Month": "month", "All time": "all"}
_MEMBERS: Final = (("Rank", -4), ("Name", 33), ("Points", -7), ("Time", -7), ("Now", 12))
_TABLE: Final = (
    *(("Rank", -4), ("Name", 25), ("Points", -6), ("Won", -4)),
    *(("Lost", -4), ("Drawn", -5), ("You–them", -8)),
)
_WINNERS: Final = (("Period", 25), ("Winner", 22), ("Points", -6), ("Game", 14))
_EVENTS: Final = (("Tournament", 26), ("", 11), ("", 32))
_PAIRS_LISTED: Final = 5


def tournament_line(desk: Desk, listing: TournamentListing) -> LiveRow:
    note = "you are in" if listing.entered and is_unfinished(listing) else listing.format
    text = cells(_EVENTS, listing.name, note, phase_words(listing))
    go = partial(desk.go, starts.OpenTournament(listing.code))
    return LiveRow(listing.code, Row(text, go, group=" Tournaments"), "open")


class ClubPage(LivePage[Club]):
    def __init__(self, desk: Desk, client: Client, club: Club) -> None:
        super().__init__(desk, client, club)
        self._period: str | None = None
        """The one chosen with the arrows, or None for the present one."""
        self._standings: Standings | None = None
        self._fetching: asyncio.Task[None] | None = None
        self._taken_at = desk.clock()

    def opened(self) -> None:
        super().opened()
        self.point_at(self.shown.you)

    def follow(self) -> AsyncGenerator[Club, None]:
        return self.client.clubs.follow(self.shown.id)

    def take(self, shown: Club) -> None:
        before, self._taken_at = self.shown, self.desk.clock()
        super().take(shown)
        if (before.game, before.standings.entries) != (shown.game, shown.standings.entries):
            self._fetch()

    def title(self) -> str:
        return self.shown.name

    def tabs(self) -> list[str]:
        return [*_SPANS, "Matches", "Winners", "Tournaments", "Manage"]

    # Standings

    def show(self, tab: str) -> None:
        self._period = self._standings = None
        super().show(tab)
        self._fetch()

    @property
    def _shows_today(self) -> bool:
        return self.tab == "Today" and not self._period

    def _fetch(self) -> None:
        async def fetch(period: str) -> None:
            try:
                found = await self.client.clubs.standings(self.shown.id, period)
            except FAULTS as error:
                self._period = self._standings.period if self._standings else None
                if self.desk.top is self and self.client.connected:
                    fail(self.desk, error)
            else:
                self._standings, self._period = found, found.period if found.next else None
                self.rebuild()

        if self._fetching:
            self._fetching.cancel()
        if self.tab in _SPANS and not self._shows_today:
            self._fetching = self.later(fetch(self._period or _SPANS[self.tab]))

    def _step(self, back: bool) -> None:
        if self._shows_today:
            period = "yesterday" if back else None
        else:
            shown = self._standings
            period = (shown.previous if back else shown.next) if shown else None
        if period:
            self._period = period
            self._fetch()

    # What each tab says

    def heading(self) -> list[str]:
        club = self.shown
        if self._shows_today:
            played = sum(bool(member.today) for member in club.members)
            alone = "Nobody else is in it yet. Press c for the link to send them."
            return [
                f"Daily {game_name(club.game)}  ◂ {club.day}    "
                f"{played} of {len(club.members)} played",
                alone * (len(club.members) == 1),
            ]
        if self.tab in _SPANS:
            shown = self._standings
            return [period_title(shown), shown.scoring] if shown else ["Asking the server…"]
        if self.tab == "Matches":
            return [f"Matches between members{': none yet' * (not club.matches)}", *club.rules]
        if self.tab == "Winners":
            none = "A week has its winner once it has closed, on Monday at 01:00 UTC."
            return ["Past winners", none * (not club.winners)]
        if self.tab == "Tournaments":
            return ["The club's tournaments", "Any member can make one."]
        owns = "You own it" if club.manages else f"{club.owner} owns it"
        link = self.desk.visit.link("club", club.code)
        return [f"{group_words.size_words(len(club.members))}. {owns}.", f"To join: {link}"]

    def status(self) -> str:
        if self.tab == "Manage" and self.chosen:
            return self.chosen.row.about
        passed = int((self.desk.clock() - self._taken_at) * 1000)
        return next_deal_words(self.shown.standings.next_ms - passed)

    def lines(self) -> list[LiveRow]:
        club, desk = self.shown, self.desk
        if self._shows_today:
            events = [tournament_line(desk, t) for t in club.tournaments if is_unfinished(t)]
            return [*events, *self._tables(), *map(self._today, club.members)]
        if self.tab in _SPANS:
            entries = self._standings.entries if self._standings else ()
            return [self._person(PLACED, each.name, *placed_cells(each)) for each in entries]
        if self.tab == "Matches":
            return self._matches()
        if self.tab == "Winners":
            return [
                LiveRow(won.period, Row(text, mine=won.name == club.you, group=titles(_WINNERS)))
                for won in club.winners
                for text in [cells(_WINNERS, won.title, won.name, won.points, game_name(won.game))]
            ]
        if self.tab == "Tournaments":
            new = Row("New tournament", partial(new_tournament, desk, [(club.id, club.name)]))
            return [
                LiveRow("new", new, "make"),
                *(tournament_line(desk, t) for t in club.tournaments),
            ]
        return [LiveRow(row.text, row, "choose") for row in self._powers()]

    def _person(self, columns: Any, name: str, *values: object) -> LiveRow:
        text, mine = cells(columns, *values), name == self.shown.you
        row = Row(text, partial(self._about, name), mine=mine, group=titles(columns))
        return LiveRow(name, row, "challenge" if self._can_challenge(name) else "member")

    def _today(self, member: Member) -> LiveRow:
        today, now = member.today, "in a match" if member.playing else "here" * member.here
        rank, points, time = (today.rank, today.points, clock(today.ms)) if today else ("",) * 3
        shown = points if today else "not yet"
        return self._person(_MEMBERS, member.name, rank, member.name, shown, time, now)

    def _tables(self) -> list[LiveRow]:
        lines = []
        for table in self.shown.tables:
            # The player's own table is open in another window, which keeps the seat.
            verb = "join" if table.code and not table.seated else "watch"
            code = table.code if verb == "join" else table.watch_code
            go = partial(self.desk.go, starts.JoinTable(code or ""))
            row = Row(group_words.table_words(table), go, group=" Tables")
            lines.append(LiveRow(table.watch_code, row, verb))
        return lines

    def _matches(self) -> list[LiveRow]:
        club, lines = self.shown, []
        own = {name: f"{s[0]}–{s[1]}" for name, s in head_to_heads(club, club.you).items()}
        for r in club.table:
            figures = r.points, r.won, r.lost, r.drawn, own.get(r.name, "")
            lines.append(self._person(_TABLE, r.name, r.rank, r.name, *figures))
        for match in club.matches:
            text = f"{when_words(match.when)}  {group_words.played_words(match)}"
            replay = partial(self.desk.go, starts.OpenReplay(match.record))
            lines.append(LiveRow(match.record, Row(text, replay, group=" Latest"), "replay"))
        return lines

    # Members

    def _member(self, name: str) -> Member | None:
        return next((each for each in self.shown.members if each.name == name), None)

    def _can_challenge(self, name: str) -> bool:
        return name != self.shown.you and bool((member := self._member(name)) and member.here)

    def _about(self, name: str) -> None:
        club, desk, member = self.shown, self.desk, self._member(name)
        rows, lines = [], []
        if self._can_challenge(name):
            rows.append(Row("Challenge", lambda: desk.open(InviteForm(desk, club.id, name)), "c"))
            lines += ["They are in a match just now."] * bool(member and member.playing)
        elif name != club.you:
            lines.append("They are not here, so cannot be challenged now.")
        rows.append(Row("Profile", lambda: desk.open(ProfilePage(desk, name)), "p"))
        if club.manages and name != club.you:
            rows.append(Row("Make them the owner", partial(self._hand_over, name), "o"))
            rows.append(Row("Remove from the club", partial(self._remove, name), "r"))
        scores = sorted(head_to_heads(club, name).items(), key=lambda each: each[0] != club.you)
        for other, score in scores[:_PAIRS_LISTED]:
            lines.append(f"Against {'you' if other == club.you else other}: {score_words(*score)}")
        desk.open(Choose(desk, name, "\n".join(lines), rows))

    def _pick(self, title: str, then: Callable[[str], object]) -> None:
        names = sorted(m.name for m in self.shown.members if m.name != self.shown.you)
        self.desk.open(Choose(self.desk, title, "", [Row(n, partial(then, n)) for n in names]))

    # The owner's powers

    def _changing(self, **change: Any) -> Callable[[], Awaitable[Club]]:
        return partial(self.client.clubs.change, self.shown.id, **change)

    def _remove(self, name: str) -> None:
        self.asking(f"Remove {name}?", group_words.REMOVES, "Remove", self._changing(remove=name))()

    def _hand_over(self, name: str) -> None:
        work = self._changing(owner=name)
        self.asking(f"Make {name} the owner?", group_words.HANDS_OVER, "Hand it over", work)()

    def _rename(self) -> None:
        def take(name: str) -> None:
            self.change(self._changing(name=name))

        self.desk.open(Ask(self.desk, "Rename the club", "Its name:", take, self.shown.name))

    def _choose_game(self) -> None:
        def take(game: str) -> None:
            self.change(self._changing(game=game))

        self.desk.open(ChooseGame(self.desk, "Its daily game", DAILIES, take, at=self.shown.game))

    def _copy_link(self) -> None:
        self.copy_link("This link joins the club", "club", self.shown.code)

    def _show_qr(self) -> None:
        link = self.desk.visit.link("club", self.shown.code)
        self.desk.open(QrPage(self.desk, "Join the club", link, self.shown.name, link))

    def _share(self) -> None:
        def show(club: Club) -> None:
            self.take(club)
            self.copy_link("This link shows the standings", "board", club.read_only or "")

        if self.shown.read_only:
            show(self.shown)
        else:
            wait_for(self.desk, "Making the link", self._changing(read_only=True), show)

    def _end(
        self, question: str, text: str, yes: str, end: Callable[[str], Awaitable[None]]
    ) -> None:
        def go_ahead() -> None:
            # Or else the page would report its own club's going as a fault.
            self.stop_following()
            work = partial(end, self.shown.id)
            wait_for(self.desk, "Telling the server", work, lambda _: self.close())

        confirm(self.desk, question, text, yes, go_ahead)

    def _powers(self) -> list[Row]:
        club, clubs = self.shown, self.client.clubs
        rows = [Row("Copy the link to join", self._copy_link, about="Any member can pass it on.")]
        rows += [Row("Show it as a QR code", self._show_qr)] * self.desk.visit.reachable
        shows = "Anyone who has it sees the standings, and nothing else."
        if club.read_only or club.manages:
            verb = "Copy the" if club.read_only else "Make a"
            rows.append(Row(f"{verb} read-only link", self._share, about=shows))
        if club.manages:
            end = self._changing(read_only=False)
            unshare = self.asking("End the read-only link?", group_words.UNSHARES, "End it", end)
            rows += [Row("End the read-only link", unshare)] * bool(club.read_only)
            renew = self.asking(
                "Renew the link?", group_words.RENEWS, "Renew", self._changing(renew=True)
            )
            rows += [
                Row("Renew the link to join", renew, about=group_words.RENEWS),
                Row("Rename the club", self._rename),
                Row("Change its daily game", self._choose_game, about=game_name(club.game)),
            ]
            rows += [
                Row("Remove a member", partial(self._pick, "Remove whom?", self._remove)),
                Row("Hand it over", partial(self._pick, "To whom?", self._hand_over)),
            ] * (len(club.members) > 1)
        leave = f"Leave {club.name}?", group_words.leaving_words(club), "Leave", clubs.leave
        delete = f"Delete {club.name}?", group_words.DELETES, "Delete it", clubs.delete
        rows.append(Row("Leave the club", partial(self._end, *leave)))
        return rows + [Row("Delete the club", partial(self._end, *delete))] * club.manages

    def actions(self) -> list[Action]:
        desk, club = self.desk, self.shown
        periods = self.tab in _SPANS and self.tab != "All time"
        return [
            *self.enter(),
            *[Action("left", "", partial(self._step, True))] * periods,
            *[Action("right", "", partial(self._step, False))] * periods,
            Action("p", "play today", partial(desk.go, starts.OpenDaily(club.game))),
            Action("h", "host", lambda: desk.open(InviteForm(desk, club.id))),
            Action("c", "link", self._copy_link),
            *super().actions(),
        ]
