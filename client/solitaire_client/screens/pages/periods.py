"""A daily board over a week, a month or all time, and the calendar of the days played."""

from calendar import month_name, monthcalendar
from collections.abc import Callable
from functools import partial
from typing import Final

from solitaire_client.screens.desk import Action, Desk, Page
from solitaire_client.screens.paint.canvas import Box, Canvas, Span, wrapped
from solitaire_client.screens.parts.game_list import DAILIES, ChooseGame
from solitaire_client.screens.parts.listing import ListingPage
from solitaire_client.screens.parts.rows import Row
from solitaire_client.screens.parts.tabs import draw_tabs, tab_for
from solitaire_client.screens.start import OpenDaily
from solitaire_client.wording import clock, counted, game_name, next_deal_words
from solitaire_protocol.standings import Calendar, Placed, Standings

PLACED: Final = (
    ("Rank", -6),
    ("Name", 32),
    ("Points", -6),
    ("Days", -5),
    ("Won", -4),
    ("Time", -9),
)
SPANS: Final = {"Week": "week", "Month": "month", "All time": "all"}
_TABS: Final = ("Day", *SPANS, "Calendar")

DayPage = Callable[[Desk, str, str], "BoardPage"]


def placed_cells(entry: Placed) -> tuple[object, ...]:
    if not entry.played:
        return "", entry.name, 0, 0, "", ""
    return entry.rank, entry.name, entry.points, entry.played, entry.won, clock(entry.ms)


def period_title(standings: Standings) -> str:
    before, after = "◂ " * bool(standings.previous), " ▸" * bool(standings.next)
    return (
        f"{game_name(standings.game)}{', bots' * standings.bots}  {before}{standings.title}{after}"
    )


class BoardPage(ListingPage):
    """One of a daily board's tabs. `day_page` makes the first, for a game and a day."""

    title = "Leaderboard"
    tab = "Day"

    def __init__(self, desk: Desk, game: str, day_page: DayPage) -> None:
        super().__init__(desk)
        self.game, self._day_page = game, day_page
        self.bots = self.around = False

    def switch(self, tab: str, day: str = "today") -> None:
        page: Page
        if tab in SPANS:
            page = PeriodPage(self.desk, self.game, self._day_page, tab)
        elif tab == "Day":
            page = self._day_page(self.desk, self.game, day)
        else:
            page = CalendarPage(self.desk, self.game, self._day_page)
        page.bots = self.bots
        self.desk.open(page)
        self.close()

    def choose_game(self) -> None:
        def take(game: str) -> None:
            self.show(game=game)

        self.desk.open(ChooseGame(self.desk, "Which board?", DAILIES, take, at=self.game))

    def show(self, **changes: object) -> None:
        for name, value in changes.items():
            setattr(self, name, value)
        self.load()

    def key(self, key: str) -> None:
        if tab := tab_for(key, _TABS, self.tab):
            self.switch(tab)
        else:
            super().key(key)

    def draw_border(self, canvas: Canvas, panel: Box) -> None:
        draw_tabs(canvas, panel.x + 2, panel.y, _TABS, self.tab, self.switch)
        canvas.write(panel.right - 7, panel.y, " Tab ", canvas.look.accent)


class PeriodPage(BoardPage):
    columns = PLACED
    empty = "Nobody has played in this period."
    heading_rows = 4

    def __init__(self, desk: Desk, game: str, day_page: DayPage, tab: str) -> None:
        super().__init__(desk, game, day_page)
        self.tab, self.period = tab, SPANS[tab]
        self.standings: Standings | None = None

    async def fetch(self) -> None:
        client, around = await self.desk.visit.onlooker(), self.around
        self.standings = found = await client.standings(
            self.game,
            self.period,
            bots=self.bots,
            offset=self.offset,
            limit=self.limit,
            around=around,
        )
        self.total, self.around = found.total, False
        self.lines = [
            Row(self.line(*placed_cells(e)), mine=e == found.player) for e in found.entries
        ]
        if around and found.player in found.entries:
            self.rows.at = found.entries.index(found.player)
            self.offset = found.offset

    def heading(self) -> list[str]:
        if not (found := self.standings):
            return []
        own = "" if self.bots else "You have no points."
        if me := found.player:
            own = f"You are {me.rank} of {found.total}, with {counted(me.points, 'point')}."
        return [period_title(found), own, *wrapped(found.scoring, 74)[:2]]

    def actions(self) -> list[Action]:
        actions, found = [], self.standings
        if found and found.previous:
            actions.append(Action("left", "earlier", partial(self.show, period=found.previous)))
        if found and found.next:
            actions.append(Action("right", "later", partial(self.show, period=found.next)))
        actions += [
            Action("g", "game", self.choose_game),
            Action("b", "people" if self.bots else "bots", partial(self.show, bots=not self.bots)),
            Action("p", "play", partial(self.desk.go, OpenDaily(self.game))),
        ]
        actions += [Action("m", "me", partial(self.show, around=True))] * bool(
            found and found.player
        )
        return [*actions, *super().actions()]


class CalendarPage(BoardPage):
    tab = "Calendar"
    heading_rows = 3
    least_rows = 9

    def __init__(self, desk: Desk, game: str, day_page: DayPage) -> None:
        super().__init__(desk, game, day_page)
        self.month = "month"
        self.calendar: Calendar | None = None
        self._next_at = 0.0

    async def fetch(self) -> None:
        self.calendar = found = await (await self.desk.visit.client()).calendar(
            self.game, self.month
        )
        self._next_at = self.desk.clock() + found.next_ms / 1000
        self.lines = [
            Row(
                f"{day.day[-2:]}  {day.home:>3} home  {clock(day.ms):>7}  rank {day.rank}",
                partial(self.switch, "Day", day.day),
            )
            for day in found.days
        ]

    def heading(self) -> list[str]:
        if not (found := self.calendar):
            return []
        year, month = map(int, found.month.split("-"))
        title = f"{'◂ ' * bool(found.previous)}{month_name[month]} {year}{' ▸' * bool(found.next)}"
        return [
            f"{game_name(self.game)}  {title}",
            f"{counted(len(found.days), 'day')} played. "
            f"Streak {found.streak}, and at best {found.best_streak}.",
            next_deal_words(int((self._next_at - self.desk.clock()) * 1000)),
        ]

    def wake_in(self) -> float:
        return 1

    def actions(self) -> list[Action]:
        actions, found = [], self.calendar
        if found and found.previous:
            actions.append(Action("left", "earlier", partial(self.show, month=found.previous)))
        if found and found.next:
            actions.append(Action("right", "later", partial(self.show, month=found.next)))
        actions.append(Action("g", "game", self.choose_game))
        actions += [Action("enter", "that day", lambda: self.rows.key("enter"))] * bool(self.lines)
        return [*actions, *super().actions()]

    def draw_rows(self, canvas: Canvas, box: Box) -> None:
        look, found = canvas.look, self.calendar
        if not found or self.fault:
            super().draw_rows(canvas, box)
            return
        played = {int(day.day[-2:]): day for day in found.days}
        canvas.write(box.x + 1, box.y + 1, "Mo   Tu   We   Th   Fr   Sa   Su", look.accent)
        for y, week in enumerate(monthcalendar(*map(int, found.month.split("-"))), box.y + 2):
            for column, number in enumerate(week):
                day, today = played.get(number), found.today == f"{found.month}-{number:02}"
                mark = "" if not day else "★" if day.won else "+"
                colour = look.accent if today else look.text if day else look.soft
                text = f"{number or '':>2}{mark}" + "◂" * today
                canvas.spans(box.x + 1 + 5 * column, y, [Span(text, colour, bool(day))])
        canvas.write(box.x + 1, box.y + 9, "★ won   + played   ◂ today", look.soft)
        self.rows.draw(canvas, Box(box.x + 39, box.y + 1, box.width - 39, box.height - 1))
