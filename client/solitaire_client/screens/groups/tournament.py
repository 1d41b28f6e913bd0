"""A tournament's page."""

from collections.abc import AsyncGenerator
from functools import partial
from typing import Final

from solitaire_client import group_words
from solitaire_client.group_words import outcome_of, pairing_words, scores_of
from solitaire_client.groups import is_unfinished
from solitaire_client.library.client import Client
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import SECOND_PRESS, Action, Desk
from solitaire_client.screens.groups.bracket import Bracket
from solitaire_client.screens.groups.live import LivePage, LiveRow, titles
from solitaire_client.screens.pages.standings import ProfilePage
from solitaire_client.screens.paint.canvas import Box, Canvas, bulleted
from solitaire_client.screens.parts.dialogs import Choose
from solitaire_client.screens.parts.listing import cells
from solitaire_client.screens.parts.rows import Row
from solitaire_client.wording import counted
from solitaire_protocol.tournaments import FEWEST_ENTRANTS, Entrant, Pairing, Tournament

_ENTERED: Final = (("Seed", -4), ("Name", 60))
_TABLE: Final = (
    *(("Rank", -4), ("Name", 24), ("Points", -6), ("Won", -3)),
    *(("Lost", -4), ("Drawn", -5), ("Cards", -5), ("", 9)),
)
_PAIRINGS: Final = (("", -19), ("", 1), ("", 19), ("", 29))


class TournamentPage(LivePage[Tournament]):
    def __init__(self, desk: Desk, client: Client, tournament: Tournament) -> None:
        super().__init__(desk, client, tournament)
        self._bracket = Bracket(lambda: self.act("enter"))
        self._round: int | None = None
        """The one chosen with the arrows, or None for the one in play."""
        self._scrolled = 0
        self._shown_at = desk.clock()

    def uncovered(self) -> None:
        super().uncovered()
        self._shown_at = self.desk.clock()

    def opened(self) -> None:
        super().opened()
        self._find_me()

    def follow(self) -> AsyncGenerator[Tournament, None]:
        return self.client.tournaments.follow(self.shown.code)

    def take(self, shown: Tournament) -> None:
        began = shown.rounds and not self.shown.rounds
        super().take(shown)
        if began and self.tab != "Rules":
            self.show(self.tabs()[0])
        elif shown.rounds and self._bracket.round >= len(shown.rounds):
            self._find_me()  # Cancelling drops the rounds that were to come.

    def show(self, tab: str) -> None:
        self._round, self._scrolled = None, 0
        super().show(tab)
        self._find_me()

    def _find_me(self) -> None:
        shown, self._round = self.shown, None
        self._bracket.find(shown.rounds, self._you, max(0, shown.round - 1))
        self.rebuild()
        self.point_at(self._you)

    @property
    def _you(self) -> str | None:
        return self.shown.you.name if self.shown.you else None

    def title(self) -> str:
        return self.shown.name

    def tabs(self) -> list[str]:
        if not self.shown.rounds:
            return ["Players", "Rules"]
        first = "Bracket" if self.shown.format == "knockout" else "Table"
        return [first, "Rounds", *["Players"] * (first == "Bracket"), "Rules"]

    # What each tab says

    def heading(self) -> list[str]:
        shown = self.shown
        lines = [group_words.status_words(shown), group_words.own_words(shown)]
        if self.tab == "Rules":
            return [lines[0], group_words.terms_words(shown)]
        if shown.phase == "waiting":
            link = self.desk.visit.link("tournament", shown.code)
            lines[1:] = [group_words.terms_words(shown), f"To enter: {link}"]
        return lines

    def status(self) -> str:
        if self.shown.phase == "waiting":
            return group_words.own_words(self.shown) + " Press e to enter." * (not self.shown.you)
        if self.tab == "Bracket":
            return pairing_words(self._in_bracket) if any(self._in_bracket.names) else ""
        return self.chosen.row.about if self.chosen else ""

    @property
    def _in_bracket(self) -> Pairing:
        return self.shown.rounds[self._bracket.round].pairings[self._bracket.match]

    @property
    def _round_shown(self) -> int:
        wanted = self.shown.round - 1 if self._round is None else self._round
        return max(0, min(wanted, len(self.shown.rounds) - 1))

    def lines(self) -> list[LiveRow]:
        if self.tab in ("Players", "Table"):
            return list(map(self._entrant, self.shown.entries))
        if self.tab != "Rounds":
            return []
        number, rounds = self._round_shown, self.shown.rounds
        title = f" {'◂ ' * bool(number)}{rounds[number].name}{' ▸' * (number < len(rounds) - 1)}"
        return [self._pairing(at, each, title) for at, each in enumerate(rounds[number].pairings)]

    def _entrant(self, e: Entrant) -> LiveRow:
        if self.shown.rounds:
            figures = e.points, e.won, e.lost, e.drawn, f"{e.cards:+}"
            note = group_words.entrant_note(self.shown, e)
            text, group = cells(_TABLE, e.rank, e.name, *figures, note), titles(_TABLE)
        else:
            text, group = cells(_ENTERED, e.seed, e.name), titles(_ENTERED)
        about, mine = f"{e.name}, seed {e.seed}", e.name == self._you
        row = Row(text, partial(self._about, e), about=about, mine=mine, group=group)
        return LiveRow(e.name, row, "player")

    def _pairing(self, at: int, pairing: Pairing, title: str) -> LiveRow:
        first, second = (name or "?" * (pairing.outcome != "bye") for name in pairing.names)
        stands = ", ".join([*scores_of(pairing), outcome_of(pairing)])
        text = cells(_PAIRINGS, first, "v" * bool(first and second), second, stands)
        mine = bool(self._you) and self._you in pairing.names
        action = next(iter(self._leads_to(pairing)), None)
        row = Row(text, action and action.do, about=pairing_words(pairing), mine=mine, group=title)
        return LiveRow(self._you if mine else at, row, action.label if action else "")

    # What can be done

    def _leads_to(self, pairing: Pairing) -> list[Action]:
        desk, call, rows = self.desk, self.shown.call, []
        if call and self._you in pairing.names and pairing.watch_code:
            return [Action("enter", "play", partial(desk.go, starts.AnswerCall(call.code)))]
        if pairing.watch_code:
            rows.append(Row("watch", partial(desk.go, starts.JoinTable(pairing.watch_code))))
        for number, (deal, score) in enumerate(zip(pairing.deals, scores_of(pairing), strict=True)):
            replay = partial(desk.go, starts.OpenReplay(deal.record))
            rows.append(Row(f"replay deal {number + 1}, {score}", replay))
        if len(rows) > 1:
            rows = [row._replace(text=row.text.capitalize()) for row in rows]
            choose = partial(Choose, desk, "Which deal?", pairing_words(pairing), rows)
            return [Action("enter", "deals", lambda: desk.open(choose()))]
        return [Action("enter", row.text.split()[0], row.do) for row in rows if row.do]

    def _about(self, entrant: Entrant) -> None:
        desk, shown, name = self.desk, self.shown, entrant.name
        rows = [Row("Profile", lambda: desk.open(ProfilePage(desk, name)), "p")]
        if shown.manages and is_unfinished(shown) and not entrant.out and name != self._you:
            rows.append(Row("Withdraw them", partial(self._withdraw, name), "w"))
        desk.open(Choose(desk, name, "", rows))

    def _withdraw(self, name: str | None = None) -> None:
        work = partial(self.client.tournaments.leave, self.shown.code, name)
        question = f"Withdraw {name}?" if name else "Withdraw?"
        self.asking(question, group_words.withdrawal_words(self.shown, name), "Withdraw", work)()

    def _start(self) -> None:
        shown = self.shown
        work = partial(self.client.tournaments.start, shown.code)
        if len(shown.entries) < FEWEST_ENTRANTS:
            self.change(work)  # The refusal says how many it needs.
            return
        question = f"Start now, with {counted(len(shown.entries), 'player')}?"
        text = group_words.STARTS + " You have not entered yourself." * (not shown.you)
        self.asking(question, text, "Start", work)()

    def _step(self, rounds: int) -> None:
        self._round = self._round_shown + rounds
        self.rebuild()

    def actions(self) -> list[Action]:
        shown, tournaments = self.shown, self.client.tournaments
        actions = self._leads_to(self._in_bracket) if self.tab == "Bracket" else self.enter()
        if self.tab == "Rounds":
            actions.append(Action("left", "", partial(self._step, -1)))
            actions.append(Action("right", "", partial(self._step, 1)))
        if shown.phase == "waiting" and not shown.you:
            enter = partial(self.change, partial(tournaments.join, shown.code))
            actions.append(Action("e", "enter", enter))
        elif shown.you and is_unfinished(shown) and not shown.you.out:
            actions.append(Action("w", "withdraw", self._withdraw))
        if shown.manages and is_unfinished(shown):
            actions += [Action("s", "start", self._start)] * (shown.phase == "waiting")
            work = partial(tournaments.cancel, shown.code)
            cancel = self.asking("Cancel the tournament?", group_words.CANCELS, "Cancel it", work)
            actions.append(Action("x", "cancel", cancel))
        actions += [Action("m", "me", self._find_me)] * bool(shown.you and shown.rounds)
        link = partial(self.copy_link, "The tournament's link", "tournament", shown.code)
        return [*actions, Action("c", "link", link), *super().actions()]

    def key(self, key: str) -> None:
        # The Enter that led here, pressed twice, was not meant for a match.
        if key == "enter" and self.desk.clock() < self._shown_at + SECOND_PRESS:
            return
        moves = key.removeprefix("wheel-").removeprefix("page")
        if self.tab == "Bracket" and moves in ("up", "down", "left", "right", "home", "end"):
            self._bracket.key(key, self.shown.rounds)
        elif self.tab == "Rules" and moves in ("up", "down"):
            self._scrolled += 1 if moves == "down" else -1
        else:
            super().key(key)

    def draw_body(self, canvas: Canvas, box: Box) -> None:
        if self.tab == "Bracket":
            self._bracket.draw(canvas, box, self.shown.rounds, self._you)
        elif self.tab == "Rules":
            lines = bulleted(self.shown.rules, box.width - 2)
            self._scrolled = max(0, min(self._scrolled, len(lines) - box.height))
            for y, line in enumerate(lines[self._scrolled :][: box.height], box.y):
                canvas.write(box.x + 1, y, line, canvas.look.text)
            more = self._scrolled + box.height < len(lines)
            canvas.write(box.right, box.bottom - 1, "▼" * more, canvas.look.soft)
        else:
            super().draw_body(canvas, box)
