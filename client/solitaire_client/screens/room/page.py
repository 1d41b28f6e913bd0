"""A seat at a table, or a place to watch from: the page that keeps level with a room."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from solitaire_client.library.room import Room, rules_of
from solitaire_client.library.room_link import Disconnected, Event
from solitaire_client.library.upgrade import upgrade_needed
from solitaire_client.match_words import own_seat
from solitaire_client.ringing import reason_to_ring
from solitaire_client.screens.desk import Action, Desk, Page
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Canvas
from solitaire_client.screens.parts.dialogs import Wait, tell
from solitaire_client.screens.review.prospect import ProspectDialog
from solitaire_client.screens.room.choices import Choices
from solitaire_client.screens.room.figures import ResultFigures
from solitaire_client.screens.room.input import TableInput
from solitaire_client.screens.room.paused import PausedPage
from solitaire_client.screens.room.pending import PendingRequests
from solitaire_client.screens.room.result import SHOWER, has_won
from solitaire_client.screens.room.scene import draw_room
from solitaire_client.screens.room.story import Story
from solitaire_client.screens.room.typist import Typeahead
from solitaire_client.screens.table.felt import Felt
from solitaire_client.screens.table.hand import UnseenError
from solitaire_client.screens.table.motion import FRAME
from solitaire_client.screens.table.prompts import hint_words
from solitaire_client.settings import Settings
from solitaire_client.wording import kept_words, safe, series_goes_on
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.moves import parse_move
from solitaire_engine.play import assist
from solitaire_engine.view import View
from solitaire_protocol.common import Closed, Code, Refused
from solitaire_protocol.room import Delta, Hint, Said, Snapshot

_DEAF_FOR: Final = 0.7
"""Seconds after a result in which keys are ignored, as they were meant for the cards."""
_GOES_ON: Final = (Code.REPLACED, Code.REMOVED, Code.BANNED, Code.UNKNOWN_TOKEN)
"""The closings that are of this window alone."""


def sit(desk: Desk, room: Room, lan: Sequence[str] = (), note: str = "") -> None:
    """Opens the room over the menu, or the club or the tournament that led to it."""
    if room.predicts:
        desk.open(RoomPage(desk, room, lan, note), over=desk.base)
    else:
        desk.spawn(room.close(), desk.pages[0].tasks)
        advice = "Until then, dsol --text can play it."
        tell(desk, "A newer game", safe(f"{upgrade_needed(room.game.name)} {advice}"))


class RoomPage(Page):
    def __init__(self, desk: Desk, room: Room, lan: Sequence[str] = (), note: str = "") -> None:
        """`note` is said when play begins."""
        super().__init__(desk)
        self._note = safe(note)
        self.room, self.near = room, room.seat or 0
        self.felt: Felt | None = None
        self.story = Story(room, desk.settings.keymap)
        self.figures = ResultFigures(desk.visit)
        self.lan = list(lan)
        """The addresses at which friends reach this table, if it is open to them."""
        self.muted, self.peeking = desk.settings.mute, False
        self.typeahead = Typeahead()
        self.pending = PendingRequests(self, room, self.typeahead.resume)
        self.input = TableInput(self)
        self.choices = Choices(self)
        self._stage: tuple[int, str] | None = None
        self._ended_at: float | None = None
        self._settings: Settings | None = None
        self._finishable: tuple[View, bool] | None = None
        self._walking_out = False

    def opened(self) -> None:
        self.desk.farewell = ""
        self.later(self._listen())
        room = self.room
        if room.seat is not None and room.state.phase == "waiting":
            others = [each for seat, each in enumerate(room.state.seats) if seat != room.seat]
            if all(each and each.level for each in others):
                room.ready()
        self.catch_up(fly=False)

    async def closed(self) -> None:
        room, state = self.room, self.room.state
        in_play = state.phase in ("countdown", "playing") and not self._walking_out
        # Ctrl+C asks no question, so it must not end a series.
        kept = in_play or (self.desk.quitting and state.phase == "over" and series_goes_on(state))
        if kept and room.seat is not None and not room.closed and self.desk.quitting:
            self.desk.farewell = kept_words(state, self.desk.visit.resume_command)
        await (room.close() if kept or state.mode == "solo" else room.leave())
        if self.lan:
            await self.desk.visit.close_to_guests()

    def hidden(self) -> None:
        if self.room.state.assisted and self.room.seat is not None:
            self.pause()

    # What the choices do

    @property
    def plays(self) -> bool:
        """False for a watcher, and for a player who is out of a match that goes on."""
        me = own_seat(self.room.state, self.room.seat)
        return me is not None and not me.retired

    @property
    def shares_foundations(self) -> bool:
        return bool(self.room.view and self.room.view.shared)

    @property
    def can_finish(self) -> bool:
        felt = self.felt
        if not felt or not felt.controls or self.room.state.phase != "playing":
            return False
        if not self._finishable or self._finishable[0] is not felt.view:
            self._finishable = felt.view, bool(assist.finish(felt.rules, felt.hand.layout))
        return self._finishable[1]

    def finish(self) -> None:
        if self.can_finish:
            self.room.finish()
        else:
            self.input.refuse("The game cannot finish itself yet.")

    def pause(self) -> None:
        self.typeahead.add(self._leave_seat)

    def _leave_seat(self) -> None:
        if self.pending.under_way("move", "step", "step-all"):
            raise UnseenError
        if self.room.state.phase == "playing":
            self.typeahead.clear()
            self.desk.open(PausedPage(self.desk, self.room, sit), over=self.desk.base)

    def turn_round(self) -> None:
        self.near, self.felt = (self.near + 1) % len(self.room.state.seats), None
        self.catch_up(fly=False)

    def peek(self) -> None:
        self.peeking = not self.peeking

    def mute(self) -> None:
        self.muted = not self.muted

    def move_to(self, room: Room, note: str = "") -> None:
        sit(self.desk, room, note=note)

    def walk_out(self) -> None:
        self._walking_out = True
        self.close()

    # Input

    def actions(self) -> list[Action]:
        return self.choices.now()

    def key(self, key: str) -> None:
        phase, controls = self.room.state.phase, self.felt and self.felt.controls
        if self._ended_at is not None and self.desk.clock() < self._ended_at + _DEAF_FOR:
            return
        if phase == "playing" and controls:
            self.input.key(key, controls)
        else:
            self.act(key)

    def mouse(self, mouse: Mouse) -> None:
        if self.room.state.phase == "playing" and self.felt and self.felt.controls:
            self.input.mouse(mouse)

    # Events

    async def _listen(self) -> None:
        room, before = self.room, self.room.state
        async for event in room.events():
            if words := reason_to_ring(before, room.state, room.seat, away=self.desk.away):
                self.desk.ring(words)
            before = room.state
            self.catch_up(fly=not isinstance(event, Snapshot))
            self._hear(event)
            for page in self.desk.pages.copy():
                if isinstance(page, ProspectDialog):
                    page.hear(event)
            self.typeahead.resume()
            self.desk.changed()

    def catch_up(self, *, fly: bool) -> None:
        """Brings the felt level with the room, and with the settings."""
        room, state = self.room, self.room.state
        settings, now = self.desk.settings, self.desk.clock()
        before, self._stage = self._stage, (state.match, state.phase)
        if before != self._stage:
            if not before or before[0] != state.match:
                self.felt = None
            self._enter(now if before else None)
        if settings is not self._settings:
            self._apply(settings)
        view = room.view
        if self.felt and self.felt.controls and not self.plays:
            self.felt = None
        if not view or state.phase in ("waiting", "countdown") or not view.layouts[self.near].piles:
            self.felt = None
        elif self.felt:
            self.felt.see(view, now, fly=fly and settings.animation)
        else:
            keymap = settings.keymap if self.plays else None
            live = state.mode == "live"
            self.felt = Felt(room.game, rules_of(room), view, self.near, keymap, live=live)
            if state.mode == "solo" and not view.layouts[0].moves:
                self.felt.motion.deal(self.felt.piles, now, fly=settings.animation)
        if self.felt:
            self.felt.retired = {n for n, each in enumerate(state.seats) if each and each.retired}

    def _enter(self, now: float | None) -> None:
        """A new phase. `now` is None for the one in which the room was found."""
        state = self.room.state
        self.typeahead.clear()
        # A deal may renumber the seats.
        near = self.near % len(state.seats) if self.room.seat is None else self.room.seat
        if near != self.near:
            self.near, self.felt = near, None
        self._ended_at, self.peeking = now if state.phase == "over" else None, False
        if state.phase == "over":
            if self.felt and self.felt.controls:
                self.felt.controls.drop()
            self.story.note("", 0)
            daily, record = state.daily, state.result and state.result.record
            counts = state.result and any(state.result.moves)
            if self.room.seat is None:
                pass
            elif daily and daily.ranked:
                self.later(self.figures.find_row(daily.game, daily.day))
            elif state.mode == "solo" and record and counts and not daily:
                self.later(self.figures.find_statistics(self.room.game.id, record))
        else:
            self.felt, self.story = None, Story(self.room, self.desk.settings.keymap)
        if state.phase == "playing":
            self.story.note(self._note, self.desk.clock())
            self._note = ""
        # A dialog belongs to the phase in which it was opened. A replay must not hide a new match.
        if now is not None and state.phase != "playing" and not isinstance(self.desk.top, Wait):
            self.desk.uncover(self)

    def _apply(self, settings: Settings) -> None:
        before, self._settings, room = self._settings, settings, self.room
        if before and before.keymap != settings.keymap:
            self.felt, self.story.keymap = None, settings.keymap
        if before and before.mute != settings.mute:
            self.muted = settings.mute
        if room.seat is not None:
            alone = room.state.mode == "solo"
            room.set_auto_play(settings.auto_play if alone else settings.auto_play_in_matches)
            self.input.let_auto_play()

    def _hear(self, event: Event) -> None:
        story, now = self.story, self.desk.clock()
        match event:
            case Delta(played=played):
                story.hear(event, now)
                target = parse_move(played.move).target if played and played.move else ""
                if played and self.felt and target in self.felt.view.shared:
                    self.felt.owners[target] = played.seat
            case Refused(code=Code.OUT_OF_TURN) if self.room.state.turn == self.room.seat:
                pass  # It was true when it was sent.
            case Refused() if event.code != Code.NOT_NOW or self.room.state.phase != "over":
                self.typeahead.clear()
                story.note(safe(event.message), now, bad=True)
            case Said() if not self.muted or event.seat == self.room.seat:
                story.note(f"{story.who(event.seat)}: “{safe(event.phrase)}”", now)
                story.record(event.seat, f"“{safe(event.phrase)}”", self.room.now())
            case Hint() if self.felt:
                # The cards may have moved on since it was asked for.
                with suppress(IllegalMoveError):
                    rules, layout = self.felt.rules, self.felt.hand.layout
                    hint = rules.judge(layout, parse_move(event.move)) if event.move else None
                    self.felt.hint = hint
                    story.note(hint_words(self.felt, story.keymap), now)
            case Snapshot() if story.lost:
                # Keys typed blind before the table came back were meant for no card in particular.
                self.typeahead.clear()
                story.lost = ""
            case Disconnected():
                story.lost = safe(event.message)
            case Closed() if self.room.state.result and event.code != Code.REPLACED:
                pass  # The result stays until it has been read.
            case Closed() if event.code != Code.LEFT:
                self.desk.uncover(self)
                self.close()
                title = (
                    "No longer at the table" if event.code in _GOES_ON else "The table has closed"
                )
                tell(self.desk, title, safe(event.message))

    # Drawing

    def wake_in(self) -> float | None:
        now, state = self.desk.clock(), self.room.state
        if self.shower_age() is not None or (self.felt and self.felt.motion.flying(now)):
            return FRAME
        if state.phase in ("countdown", "playing"):
            return 1.005 - (self.room.now() - (state.started_at or 0)) % 1000 / 1000
        return 1 if self.story.noted(now) or state.tournament else None

    def shower_age(self) -> float | None:
        won, ended = has_won(self.room), self._ended_at
        if won and ended is not None and self.desk.settings.animation and not self.peeking:
            return age if (age := self.desk.clock() - ended) < SHOWER else None
        return None

    def draw(self, canvas: Canvas) -> None:
        self.catch_up(fly=True)
        draw_room(canvas, self)
