"""Playing on from a point in a finished game."""

from functools import partial

from solitaire_client.library.room import Room
from solitaire_client.reviews import practice_words
from solitaire_client.screens.desk import Desk
from solitaire_client.screens.parts.dialogs import confirm, wait_for
from solitaire_client.screens.room.page import RoomPage, sit
from solitaire_client.screens.start import OpenPractice
from solitaire_client.wording import series_goes_on


def play_on(desk: Desk, start: OpenPractice) -> None:
    async def deal() -> Room:
        solver = (await desk.visit.client()).solver
        return await solver.play_on(start.record, start.at, seat=start.seat, bot=desk.settings.bot)

    seat = partial(sit, desk, note=practice_words(start.at))
    begin = partial(wait_for, desk, "Setting the table", deal, seat)
    rooms = [page.room for page in desk.pages if isinstance(page, RoomPage)]
    if any(room.seat is not None and series_goes_on(room.state) for room in rooms):
        confirm(desk, "Leave the table to practise?", "The series is not decided.", "Leave", begin)
    else:
        begin()
