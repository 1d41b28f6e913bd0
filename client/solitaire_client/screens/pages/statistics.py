"""The player's figures for each game played alone, and for each set of its options."""

from functools import partial

from solitaire_client.screens.desk import Action, Desk
from solitaire_client.screens.parts.dialogs import confirm, wait_for
from solitaire_client.screens.parts.listing import ListingPage
from solitaire_client.screens.parts.rows import Row
from solitaire_client.wording import RESETS, clock, game_name, variant_words
from solitaire_protocol.reports import Statistics, Variant


class StatisticsPage(ListingPage):
    title = "Statistics"
    columns = (
        *(("Game", 23), ("Won", -9), ("Streak", -6), ("Best", -7)),
        *(("Time", -7), ("Moves", -5), ("Home", -4)),
    )
    empty = "No game played alone is finished yet."
    heading_rows = 3

    def __init__(self, desk: Desk, name: str | None = None) -> None:
        """With no `name`, the player's own."""
        super().__init__(desk)
        self.name = name
        self._games: list[str] = []

    async def fetch(self) -> None:
        profile = await (await self.desk.visit.client()).profile(self.name, limit=1)
        self.lines, self._games = [], []
        for game in profile.statistics:
            self.lines.append(self._row(game_name(game.game), game, ("", "", ""), mine=True))
            for each in game.variants:
                time = "" if each.average_ms is None else clock(each.average_ms)
                moves = "" if each.average_moves is None else round(each.average_moves)
                name = ", ".join(variant_words(game.game, each)) or "as usual"
                self.lines.append(
                    self._row(f"  {name}", each, (time, moves, round(each.average_home)))
                )
            self._games += [game.game] * (1 + len(game.variants))

    def _row(
        self, name: str, of: Statistics | Variant, averages: tuple[object, ...], mine: bool = False
    ) -> Row:
        best = "" if of.best_ms is None else clock(of.best_ms)
        text = self.line(name, f"{of.won}/{of.played}", of.streak, best, *averages)
        return Row(text, about=f"{name.strip()}: best streak {of.best_streak}", mine=mine)

    def heading(self) -> list[str]:
        whose = f"{self.name}'s" if self.name else "Your"
        averages = "Time and moves are the averages of wins, and home is of all games."
        row = self.rows.current
        return [f"{whose} games played alone", averages, row.about if row else ""]

    def actions(self) -> list[Action]:
        if self.name or not self.lines:
            return super().actions()
        one = Action("r", "reset this game", partial(self._reset, self._games[self.rows.at]))
        return [one, Action("a", "reset all", partial(self._reset, None)), *super().actions()]

    def _reset(self, game: str | None) -> None:
        async def reset() -> None:
            await (await self.desk.visit.client()).reset_statistics(game)

        do = partial(wait_for, self.desk, "Resetting", reset, lambda _: self.load())
        which = f"{game_name(game)}, under every set of options," if game else "Every game"
        confirm(self.desk, "Reset?", f"{which} starts from nothing. {RESETS}", "Reset", do)
