"""The terminal calls back a player who is waiting, and leaves alone one who is playing."""

import asyncio

import pytest
from textual import events

from solitaire_client.ringing import AWAY_AFTER, ring_sequence
from solitaire_client.screens.start import FindMatch, HostTable
from tests.support.terminal import DSOL, Terminal


def notified(words):
    return f"\x1b]9;Double Solitaire: {words}\a\a"


@pytest.fixture(autouse=True)
def outside_tmux(monkeypatch):
    monkeypatch.delenv("TMUX", raising=False)


def test_a_notification_holds_only_text(monkeypatch):
    hostile = "é\x1b]0;x\a\x9c\x1b\\\n"
    assert ring_sequence(hostile, "notify", ascii=False) == notified("é?]0;x???\\ ")
    assert ring_sequence("é", "notify", ascii=True) == notified("?")
    assert ring_sequence(hostile, "bell", ascii=False) == "\a"
    assert ring_sequence(hostile, "off", ascii=False) == ""
    monkeypatch.setenv("TMUX", "yes")
    passed_on = "\x1bPtmux;\x1b\x1b]9;Double Solitaire: Hi\a\x1b\\\a"
    assert ring_sequence("Hi", "notify", ascii=False) == passed_on


async def test_a_friend_rings_and_a_turn_does_only_for_one_who_has_looked_away(window, rival):
    me, rung = await window(HostTable(mode="turns"), ring="notify"), []
    me.desk.on_ring = rung.append
    await me.shows("dsol join")
    theirs = await rival.join(me.room.code)
    await me.until(lambda: rung)
    assert rung == [notified("west has sat down.")]
    theirs.ready()
    me.press("enter")
    await me.dealt()

    async def until_my_turn():
        await theirs.until(lambda: theirs.state.phase == "playing")
        if me.room.state.turn == 0:
            await me.room.move("draw")
        await theirs.until(lambda: theirs.state.turn == 1)
        await me.until(lambda: me.room.state.turn == 1)
        await theirs.move("draw")
        await me.until(lambda: me.room.state.turn == 0)
        await asyncio.sleep(0)
        return rung[1:]

    assert await until_my_turn() == []
    me.time += AWAY_AFTER
    assert await until_my_turn() == [notified("It is your turn.")]
    me.press("f2")
    me.desk.focused = False
    assert await until_my_turn() == [notified("It is your turn."), "\a"]


async def test_an_offer_of_the_next_match_rings_for_one_who_has_looked_away(window, rival):
    me, rung = await window(HostTable(), ring="notify"), []
    await me.shows("dsol join")
    theirs = await rival.join(me.room.code)
    theirs.ready()
    me.press("enter")
    await me.dealt()
    me.desk.on_ring, me.desk.focused = rung.append, False
    await theirs.resign()
    await me.ended()
    assert rung == []
    await theirs.ready()
    await me.shows("west is ready")
    await theirs.ready(deal="swap")
    await me.shows("west proposes")
    assert rung == [notified("west wants to play again.")] * 2


async def test_the_queue_rings_once(window, rival):
    me, rung = await window(FindMatch(), ring="notify"), []
    me.desk.on_ring, me.desk.focused = rung.append, False
    await rival.seek()
    await me.dealt()
    assert rung == [notified("An opponent has been found.")]


@pytest.mark.parametrize("flags", [(), ("--text",)])
async def test_a_real_terminal_is_rung(server, rival, tmp_path, flags):
    (tmp_path / "settings.toml").write_text('ring = "notify"')
    async with Terminal() as terminal:
        await terminal.run(DSOL, *flags, "--server", server.url, "match", DSOL_HOME=str(tmp_path))
        await rival.seek()
        await terminal.shows(notified("An opponent has been found."))


async def test_the_terminals_reports_of_focus_are_followed(terminal):
    async with terminal() as (me, pilot):
        for event, away in ((events.AppBlur(), True), (events.AppFocus(), False)):
            pilot.app.post_message(event)
            await pilot.pause()
            assert me.desk.away is away
