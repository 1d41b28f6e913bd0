"""What a player can do in a room besides moving cards, in each of its phases."""

from __future__ import annotations

import json
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from solitaire_client.match_words import counts_in_statistics, may_play_again, own_seat
from solitaire_client.reviews import may_ask_winnable
from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import SECOND_PRESS, Action
from solitaire_client.screens.pages.help import HelpPage
from solitaire_client.screens.pages.preferences import SettingsPage
from solitaire_client.screens.pages.standings import LeaderboardPage
from solitaire_client.screens.parts.dialogs import Choose, confirm, copy, keep_server, wait_for
from solitaire_client.screens.parts.qr import invitation_qr
from solitaire_client.screens.parts.rows import Row
from solitaire_client.screens.review.prospect import QUESTION, ProspectDialog
from solitaire_client.screens.review.solving import find_deal
from solitaire_client.screens.room.seating import Seating
from solitaire_client.screens.room.tournament import tournament_actions
from solitaire_client.screens.room.waiting import join_command
from solitaire_client.undo import redo_all, undo_all
from solitaire_client.wording import series_goes_on, staying
from solitaire_engine.rules.judge import rules_for
from solitaire_protocol.common import RefusedError
from solitaire_protocol.room import PHRASES

if TYPE_CHECKING:
    from solitaire_client.library.room import Room
    from solitaire_client.screens.room.page import RoomPage

_UNCOUNTED = "Practice, or a deal from a file, is not in your statistics."
_UNDO, _REDO = "ctrl+z", ("ctrl+y", "ctrl+shift+z")
_OFFERS = {"new": ("n", "new deal"), "swap": ("w", "swap decks"), "same": ("a", "same deal")}


def _unlabelled(actions: list[Action]) -> list[Action]:
    """For those that a panel shows, as the foot has no room for them."""
    return [action._replace(label="") for action in actions]


class Choices:
    def __init__(self, page: RoomPage) -> None:
        self.page, self.desk, self.room = page, page.desk, page.room
        self.seating = Seating(self.desk, self.room)
        self._ready_at = self._done_at = -SECOND_PRESS

    def now(self) -> list[Action]:
        phase = self.room.state.phase
        if self.room.state.tournament and phase in ("waiting", "over"):
            return tournament_actions(self.page)
        if phase == "waiting":
            return self._waiting()
        return self._over() if phase == "over" else self._playing()

    def _waiting(self) -> list[Action]:
        room, desk, page = self.room, self.desk, self.page
        actions = []
        if room.seat is not None:
            me = room.state.seats[room.seat]
            ready = bool(me and me.ready)
            toggle = partial(self._set_ready, not ready)
            actions.append(Action("enter", "not ready" if ready else "ready", toggle))
            text = partial(join_command, room, desk.visit)
            actions.append(Action("c", "copy", lambda: copy(desk, "Invitation", text())))
            actions += invitation_qr(desk, room.code)
        if room.seat == 0 and not desk.visit.reachable:
            work = desk.visit.open_to_lan
            opening = partial(wait_for, desk, "Opening the table", work, self._opened_at)
            actions.append(Action("l", "open to my network", opening))
        actions += _unlabelled(self.seating.actions())
        for seat in range(len(room.state.seats)):
            actions.append(Action(str(seat + 1), "", partial(self.seating.change, seat)))
        return [*actions, *keep_server(desk), Action("escape", "leave", page.close)]

    def _opened_at(self, addresses: list[str]) -> None:
        self.page.lan = addresses

    def _set_ready(self, ready: bool) -> None:
        if ready or self.desk.typed_at >= self._ready_at + SECOND_PRESS:
            self.room.ready(ready)
        self._ready_at = self.desk.typed_at

    def _set_done(self, done: bool) -> None:
        if done or self.desk.typed_at >= self._done_at + SECOND_PRESS:
            self.room.done(done, stand=True)
        self._done_at = self.desk.typed_at

    def offers(self) -> list[Action]:
        """After a result, what could come next besides the match that Enter leads to."""
        room, state = self.room, self.room.state
        if room.seat is None or room.closed or not may_play_again(state):
            return []
        deals = [
            Action(*_OFFERS[deal], partial(room.ready, deal=deal))
            for deal in state.offers
            if deal in _OFFERS and deal != state.next_deal
        ]
        return deals + (self.seating.actions() if len(state.seats) > 2 else [])

    def _playing(self) -> list[Action]:
        room, keys, state = self.room, self.desk.settings.keymap, self.room.state
        help_ = Action("?", "help", self._help)
        if not self.page.plays:
            label = "other side" if len(state.seats) == 2 else "next player"
            turn = [Action("tab", label, self.page.turn_round)] * self.page.shares_foundations
            leave = self.page.close if room.seat is None else self._leave_the_others
            return [*turn, help_, Action("escape", "leave", leave)]
        actions = [Action(keys.finish, "finish" * self.page.can_finish, self.page.finish)]
        if state.assisted:
            pending = self.page.pending
            actions += [
                Action(keys.undo, "undo", partial(pending.step, room.undo)),
                Action(_UNDO, "", partial(pending.step, room.undo)),
                *(Action(key, "", partial(pending.step, room.redo)) for key in (keys.redo, *_REDO)),
                Action("home", "", partial(pending.step_all, undo_all)),
                Action("end", "", partial(pending.step_all, redo_all)),
                Action(keys.hint, "hint", room.ask_hint),
                Action("tab", "", self.page.pause),
            ]
        else:
            refuse = partial(self.page.input.refuse, "There is no undo and no hint in this game.")
            actions += [Action(key, "", refuse) for key in (keys.undo, _UNDO, keys.hint, "home")]
            refuse = partial(self.page.input.refuse, "This game cannot be paused.")
            actions.append(Action("tab", "", refuse))
        if state.mode == "solo":
            actions.append(Action(keys.done, "" if state.assisted else "end", self._give_up))
        else:
            me = own_seat(state, room.seat)
            actions.append(Action(keys.done, "done", partial(self._set_done, not (me and me.done))))
            actions.append(Action(keys.say, "say", self._say))
        return [*actions, help_, Action("escape", "menu", self._menu)]

    def _over(self) -> list[Action]:
        room, desk, page, state = self.room, self.desk, self.page, self.room.state
        actions = []
        if room.seat is None:
            pass
        elif daily := state.daily:
            board = partial(LeaderboardPage, desk, daily.game, daily.day)
            actions.append(Action("enter", "leaderboard", lambda: desk.open(board())))
            actions.append(
                Action("p", "practise", partial(desk.go, starts.OpenDaily(daily.game, daily.day)))
            )
            if page.figures.board:
                text = page.figures.linked_text
                actions.append(Action("c", "copy", partial(copy, desk, "Your result", text)))
        elif state.mode == "solo":
            actions.append(Action("enter", "new deal", partial(desk.go, self._deal(None))))
            if state.deal_code:  # A deal from a file has none.
                actions.append(Action("a", "again", partial(desk.go, self._deal(state.deal_code))))
                actions.append(Action("c", "send deal", self._send_deal))
        elif not room.closed and may_play_again(state):
            label = {"swap": "return match", "same": "same deal"}.get(state.next_deal, "rematch")
            if series_goes_on(state) and not state.swap:
                label = "next round" if state.play_to else "next match"
            # The deal is named, so that a proposal on its way is not accepted unseen.
            ready = partial(room.ready, deal=state.next_deal if state.offers else None)
            actions += [Action("enter", label, ready), *_unlabelled(self.offers())]
            actions.append(Action(desk.settings.keymap.say, "say", self._say))
        if state.result and state.result.record:
            actions.append(
                Action("v", "replay", partial(desk.go, starts.OpenReplay(state.result.record)))
            )
            review = starts.OpenReview(state.result.record, page.near)
            actions.append(Action("e", "review", partial(desk.go, review)))
        actions.append(Action("tab", "result" if page.peeking else "table", page.peek))
        return [*actions, *keep_server(desk), Action("escape", "leave", self._leave)]

    def _leave(self) -> None:
        if self.room.seat is not None and series_goes_on(self.room.state):
            confirm(self.desk, "Leave?", "The series is not decided.", "Leave", self.page.close)
        else:
            self.page.close()

    def _leave_the_others(self) -> None:
        text = "You give up your seat for any next match too."
        confirm(self.desk, "Leave the table?", text, "Leave", self.page.walk_out)

    def _help(self) -> None:
        self.desk.open(HelpPage(self.desk, self.room.game, self.room.state.mode, self.room.how))

    def _say(self) -> None:
        desk, room = self.desk, self.room
        rows = [Row(text, partial(room.say, text), str(n)) for n, text in enumerate(PHRASES, 1)]
        whom = "the others" if len(room.state.seats) > 2 else "the opponent"
        rows.append(Row("Unmute" if self.page.muted else f"Mute {whom}", self.page.mute, "0"))
        desk.open(Choose(desk, "Say", "", rows))

    def _menu(self) -> None:
        desk, state = self.desk, self.room.state
        rows = [Row("Back to the game", key="escape")]
        if state.assisted:
            rows.append(Row("Pause (Tab)", self.page.pause, "p"))
            rows.append(Row("Undo to the deal (Home)", partial(self.page.key, "home"), "u"))
        if may_ask_winnable(self.room):
            ask = partial(ProspectDialog, self.page)
            rows.append(Row(f"{QUESTION} (counts as help)", lambda: desk.open(ask()), "w"))
        if state.can_redo:
            rows.append(Row("Redo it all (End)", partial(self.page.key, "end"), "a"))
        if state.mode == "solo" and not state.daily:
            rows.append(Row("New deal", partial(self._redeal, None), "n"))
            if state.deal_code:
                rows.append(Row("Restart this deal", partial(self._redeal, state.deal_code), "r"))
                rows.append(Row("Send this deal to a friend", self._send_deal, "c"))
        rows.append(Row("End this game" if state.mode == "solo" else "Resign", self._give_up, "e"))
        rows.append(Row("Settings", lambda: desk.open(SettingsPage(desk)), "s"))
        if state.mode == "solo" or state.daily:
            kept = "saved, and the clock stops" if state.assisted else "the clock runs on"
            rows.append(Row(f"Main menu ({kept})", self.page.close, "m"))
            rows.append(Row(f"Quit ({kept})", desk.on_quit, "q"))
        else:
            text = f"You concede the match{', and end the series' * series_goes_on(state)}."
            if len(staying(state)) > 2:
                text = "You are placed last, and the others play on."
            if state.phase == "countdown" and state.rated:
                text = "The match has not begun, so nothing is rated."
            leave = partial(confirm, desk, "Leave the table?", text, "Leave", self.page.walk_out)
            rows.append(Row("Resign and leave", leave, "m"))
        desk.open(Choose(desk, self.room.game.name if state.mode == "solo" else "Match", "", rows))

    def _give_up(self) -> None:
        state = self.room.state
        if state.mode != "solo":
            text = "You score only your penalty." if state.play_to else "You lose this match."
            confirm(self.desk, "Resign?", text, "Resign", self.room.resign)
            return
        ranked = state.daily and state.daily.ranked
        text = "It is ranked as it stands." if ranked else "It counts as played and not won."
        if not counts_in_statistics(state):
            text = _UNCOUNTED
        confirm(self.desk, "End this game?", text, "End it", self.room.resign)

    def _deal(self, code: str | None) -> starts.PlayAlone:
        game = self.room.game
        grade = None if code else self.desk.grades.get(game.id)
        return starts.PlayAlone(game.id, game.options, code, winnable=grade)

    def _redeal(self, code: str | None) -> None:
        room = self.room

        async def replace(code: str | None) -> Room:
            """The new game is dealt first, so that a server out of reach costs nothing."""
            client = await self.desk.visit.client()
            deal = partial(client.host, room.game.id, options=room.game.options, mode="solo")
            try:
                dealt = await deal(deal=code)
            except RefusedError as error:
                if error.limit != "saved_games":
                    raise
                # At the limit of saved games, only ending this one makes room.
                await room.resign()
                return await deal(deal=code)
            with suppress(RefusedError):
                await room.resign()
            return dealt

        def deal_this(code: str | None, note: str = "") -> None:
            seat = partial(self.page.move_to, note=note)
            wait_for(self.desk, "Dealing", partial(replace, code), seat)

        def deal() -> None:
            if (start := self._deal(code)).winnable:
                find_deal(self.desk, start, lambda found: deal_this(found.deal, found.words))
            else:
                deal_this(code)

        question = "Restart this deal?" if code else "Start a new deal?"
        text = f"This game ends. {_UNCOUNTED}"
        if counts_in_statistics(room.state):
            text = "This game ends, and counts as not won."
        confirm(self.desk, question, text, "Yes", deal)

    def _send_deal(self) -> None:
        game = self.room.game
        command = f"dsol play {game.id} --deal {self.room.state.deal_code}"
        if game.options != rules_for(game.id).options:
            for name, value in game.options.items():
                command += " --option " + f"{name}={json.dumps(value)}".replace('"', "")
        copy(self.desk, "The same cards, on any machine", command)
