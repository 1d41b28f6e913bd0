"""How a finished game stands among others. The server stores that before it sends the result."""

from contextlib import suppress

from solitaire_client.home.visit import Visit
from solitaire_client.screens.desk import FAULTS
from solitaire_client.wording import share_text
from solitaire_protocol.reports import Board, Statistics


class ResultFigures:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self.board: Board | None = None
        self.statistics: Statistics | None = None

    @property
    def share_text(self) -> str:
        return share_text(self.board, self._visit.label) if self.board else ""

    @property
    def linked_text(self) -> str:
        """To copy. The link is too long for the result's panel."""
        board, visit = self.board, self._visit
        return share_text(board, visit.label, visit.result_link(board)) if board else ""

    async def find_row(self, game: str, day: str) -> None:
        with suppress(*FAULTS):
            board = await (await self._visit.client()).leaderboard(game, day, limit=1)
            if board.player and board.player.entry:
                self.board = board

    async def find_statistics(self, game: str, record: str) -> None:
        with suppress(*FAULTS):
            profile = await (await self._visit.client()).profile(limit=5)
            if any(past.record == record for past in profile.history):
                self.statistics = next((s for s in profile.statistics if s.game == game), None)
