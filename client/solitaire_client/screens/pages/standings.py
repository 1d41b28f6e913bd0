"""Who stands where: the daily leaderboards, the ladder, and a player's profile."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from solitaire_client.screens.desk import Action, Desk
from solitaire_client.screens.pages.periods import BoardPage
from solitaire_client.screens.pages.statistics import StatisticsPage
from solitaire_client.screens.parts.dialogs import Ask, copy, play_again, tell, wait_for
from solitaire_client.screens.parts.listing import ListingPage
from solitaire_client.screens.parts.rows import Row
from solitaire_client.screens.parts.words import game_and_mode
from solitaire_client.screens.start import OpenDaily, OpenReplay, OpenReview
from solitaire_client.wording import (
    BOARD_TIME,
    clock,
    counted,
    game_name,
    next_deal_words,
    opponents_words,
    outcome_words,
    safe,
    share_text,
    tally_words,
    when_words,
)
from solitaire_engine.rules.games import MATCH_GAMES
from solitaire_protocol.reports import Board, Entry, PastGame, Player, Profile


def _replay(desk: Desk, record: str | None) -> None:
    if record:
        desk.go(OpenReplay(record))
    else:
        tell(desk, "Not yet", "A daily challenge can be replayed once its day has closed.")


def _find_player(desk: Desk, name: str, then: Callable[[str], object]) -> None:
    """A name that nobody has is told in a dialog, and leaves the page as it is."""

    async def find() -> str:
        return (await (await desk.visit.onlooker()).profile(name, limit=1)).player.name

    wait_for(desk, "Finding the player", find, then)


def _rating(player: Player) -> str:
    return f"{player.rating}{'?' if player.provisional else ' '}"


class LeaderboardPage(BoardPage):
    columns = (("Rank", -7), ("Name", 30), ("Home", -10), ("Time", -8), ("Moves", -6))
    empty = "Nobody is on this board."
    heading_rows = 4

    def __init__(self, desk: Desk, game: str = OpenDaily.game, day: str = "today") -> None:
        super().__init__(desk, game, LeaderboardPage)
        self.day = day
        self.board: Board | None = None
        self._today: str | None = None
        self._next_at = 0.0

    async def fetch(self) -> None:
        client, around = await self.desk.visit.onlooker(), self.around
        if self.desk.clock() >= self._next_at:
            self._today = (await client.leaderboard(self.game, limit=1)).day
        self.board = board = await client.leaderboard(
            self.game, self.day, bots=self.bots, offset=self.offset, limit=self.limit, around=around
        )
        self.day, self.total, self.around = board.day, board.total, False
        self._next_at = self.desk.clock() + board.next_ms / 1000
        mine = board.player.entry if board.player else None
        self.lines = [self._row(entry, entry == mine) for entry in board.entries]
        self.offset = board.entries[0].rank - 1 if board.entries else 0
        if around and mine in board.entries:
            self.rows.at = board.entries.index(mine)

    def _row(self, entry: Entry, mine: bool) -> Row:
        home = f"{entry.home}" if entry.margin is None else f"{entry.home} ({entry.margin:+})"
        text = self.line(entry.rank, entry.name, home, clock(entry.ms), entry.moves)
        return Row(text, partial(_replay, self.desk, entry.record), mine=mine)

    def heading(self) -> list[str]:
        title = f"{game_name(self.game)}{', bots' * self.bots}  ◂ {self.day} ▸"
        if not (board := self.board):
            return [title]
        next_deal = next_deal_words(int((self._next_at - self.desk.clock()) * 1000))
        standing = "You have no entry."
        if (me := board.player) and me.entry:
            share = "" if me.percentile is None else f", percentile {me.percentile:.0f}"
            standing = f"You are {me.entry.rank} of {board.total}{share}. Streak {me.streak_then}."
        return [title, "" if self.bots else standing, BOARD_TIME, next_deal]

    def wake_in(self) -> float:
        return 1

    def actions(self) -> list[Action]:
        desk, board = self.desk, self.board
        actions = [
            Action("left", "day", partial(self._step, -1)),
            Action("right", "", partial(self._step, 1)),
            Action("g", "game", self.choose_game),
            Action("b", "people" if self.bots else "bots", partial(self.show, bots=not self.bots)),
            Action("p", "play", partial(desk.go, OpenDaily(self.game, self.day))),
        ]
        if board and board.player and board.player.entry:
            actions.append(Action("m", "me", partial(self.show, around=True)))
            text = share_text(board, desk.visit.label, desk.visit.result_link(board))
            actions.append(Action("c", "copy", partial(copy, desk, "Your result", text)))
        if self.lines:
            actions.append(Action("enter", "replay", lambda: self.rows.key("enter")))
        return [*actions, *super().actions()]

    def _step(self, days: int) -> None:
        if self.board and self._today:
            day = (date.fromisoformat(self.day) + timedelta(days)).isoformat()
            new_day = self.desk.clock() >= self._next_at
            self.show(day="today" if new_day and day > self._today else min(day, self._today))


class LadderPage(ListingPage):
    title = "Rating ladder"
    columns = (("Rank", -7), ("Name", 36), ("Rating", -8), ("Matches", -8))
    empty = "Nobody is rated yet. Matches from “Find an opponent” are rated."
    heading_rows = 3
    bots = False

    async def fetch(self) -> None:
        client = await self.desk.visit.onlooker()
        ladder = await client.ladder(bots=self.bots, offset=self.offset, limit=self.limit)
        me, self.total = client.player and client.player.name, ladder.total
        self.lines = [
            Row(
                self.line(rung.rank, rung.player.name, _rating(rung.player), rung.player.matches),
                partial(self._look_up, rung.player.name),
                mine=rung.player.name == me,
            )
            for rung in ladder.entries
        ]

    def _find(self, name: str) -> None:
        _find_player(self.desk, name, self._look_up)

    def _look_up(self, name: str) -> None:
        self.desk.open(ProfilePage(self.desk, name))

    def heading(self) -> list[str]:
        return ["Bots" if self.bots else "People", "A rating with ? is provisional."]

    def actions(self) -> list[Action]:
        desk = self.desk
        actions = [Action("enter", "profile", lambda: self.rows.key("enter"))] * bool(self.lines)
        ask = partial(Ask, desk, "Find a player", "Their name:", self._find)
        actions.append(Action("f", "find a player", lambda: desk.open(ask())))
        actions.append(Action("b", "people" if self.bots else "bots", self._swap))
        return [*actions, *super().actions()]

    def _swap(self) -> None:
        self.bots = not self.bots
        self.load()


class ProfilePage(ListingPage):
    title = "Profile"
    columns = (("When", 12), ("Game", 20), ("Against", 11), ("Result", 17), ("Rating", -6))
    empty = "No game has been finished yet."
    heading_rows = 4

    def __init__(self, desk: Desk, name: str | None = None) -> None:
        """With no `name`, the player's own."""
        super().__init__(desk)
        self.name = name
        self.against: str | None = None
        self.profile: Profile | None = None

    async def fetch(self) -> None:
        client = await self.desk.visit.client()
        # Asked afresh, as another window may have renamed this player.
        me = (await client.profile(limit=1)).player.name if self.name else None
        self.name = None if self.name == me else self.name
        self.against = self.against or (me if self.name else None)
        self.profile = await client.profile(
            self.name, against=self.against, offset=self.offset, limit=self.limit
        )
        self.total = self.profile.total
        self.lines = list(map(self._row, self.profile.history))

    def _row(self, past: PastGame) -> Row:
        name = (
            f"Daily {game_name(past.game, past.mode)}"
            if past.day
            else game_name(past.game, past.mode)
        )
        name = game_and_mode(past.game, past.mode) if past.mode == "race" else name
        result, home = outcome_words(past), "–".join(map(str, past.home))
        if past.game in MATCH_GAMES:
            result += f", score {past.score}"
        elif len(past.home) > 2:
            result += f", {past.home[0]} home"
        elif past.mode != "solo":
            result += f"{',' * bool(past.rank)} {home}"
        elif past.outcome != "won":
            result += f", {home} home"
        change = "" if past.rating_change is None else f"{past.rating_change:+}"
        text = self.line(when_words(past.when), name, opponents_words(past), result, change)
        # The server's own bots have no profile to be scored against.
        opponent = "" if past.opponent_level else past.opponent or ""
        return Row(text, partial(_replay, self.desk, past.record), about=opponent)

    def heading(self) -> list[str]:
        if not (profile := self.profile):
            return []
        player, rank = profile.player, f", rank {profile.rank}" if profile.rank else ""
        rated = (
            f"rating {_rating(player).strip()}{rank} after {counted(player.matches, 'rated game')}"
        )
        lines = [
            f"{safe(player.name)}{' (bot)' * player.bot}: {rated}",
            f"Matches: {tally_words(profile.matches)}",
        ]
        if profile.against and self.against:
            lines.append(f"Against {safe(self.against)}: {tally_words(profile.against)}")
        return lines

    def actions(self) -> list[Action]:
        desk, row = self.desk, self.rows.current
        actions = [Action("enter", "replay", lambda: self.rows.key("enter"))] * bool(self.lines)
        ask = partial(
            Ask, desk, "Score against", "Their name:", self._compare, row.about if row else ""
        )
        history = self.profile.history if self.profile and row else ()
        past = history[min(self.rows.at, len(history) - 1)] if history else None
        if past and past.record:
            actions.append(Action("e", "review", partial(desk.go, OpenReview(past.record))))
        if past and past.record and past.mode != "solo":
            actions.append(Action("p", "again", partial(play_again, desk, past.record)))
        actions.append(Action("a", "against…", lambda: desk.open(ask())))
        actions.append(
            Action("s", "statistics", lambda: desk.open(StatisticsPage(desk, self.name)))
        )
        if self.profile and self.name is None:
            text = "To carry this name to another machine, see: dsol identity --help"
            rename = partial(Ask, desk, "Rename", text, self._rename, self.profile.player.name)
            actions.append(Action("n", "rename", lambda: desk.open(rename())))
        return [*actions, *super().actions()]

    def _compare(self, name: str) -> None:
        def show(found: str) -> None:
            self.against = found
            self.load()

        _find_player(self.desk, name, show)

    def _rename(self, name: str) -> None:
        wait_for(
            self.desk, "Renaming", partial(self.desk.visit.rename, name), lambda _: self.load()
        )
