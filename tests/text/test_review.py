from msgspec.structs import replace

from solitaire_client.screens import start
from tests.support.reviewed import LOST
from tests.text.test_playing import Window, piped


async def test_a_game_is_asked_about_gone_back_in_reviewed_and_made_a_puzzle(server):
    record = LOST["mistake"]
    begin = start.PlayAlone(record.game, record.options, record.deal_code)
    said = await piped(server, begin, *record.moves, "go back", "winnable", "go back", "redo all")
    assert "Type winnable first, to find a point to go back to." in said
    answer = said.index("This game can no longer be won. It last could 3 moves ago.")
    assert "counts as help" in said[answer + 1]

    me = Window(server.url, start.Resume())
    await me.type("resign", "for good")
    id = (await me.type("yes", r"dsol review (\S+)"))[1]
    await me.task
    me = Window(server.url, start.OpenReplay(id))
    await me.type("review", "Lost at move 47: a mistake")
    await me.type("win", "2. 6 of diamonds from the waste home")
    await me.type("play on", "Practice from after move 46")
    me.console.feed("quit")
    await me.task

    said = await piped(server, start.OpenPuzzles(), record.moves[46], "draw", "6d")
    assert "After that move no win is left. Try another." in said
    assert "You have solved 1 of 1 puzzle." in said


async def test_a_slow_search_is_cancelled(server):
    me = Window(server.url, start.PlayAlone("forty-thieves", winnable="easy"))
    await me.hear("Looking for a winnable deal")
    await me.type("cancel", "Cancelled")
    await me.task


async def test_a_refusal_to_play_on_leads_back_to_the_replay(server):
    alone = LOST["mistake"]
    match = replace(alone, mode="live", deals=alone.deals * 2, moves=[], options={}, seed=None)
    me = Window(server.url, start.OpenReplay(match))
    await me.hear("Type review")
    await me.type("play on", "A replay of")
    me.console.feed("quit")
    await me.task
