"""Statistics for each set of options, for games that either release stored."""

import io

import msgspec

from solitaire_server import solo_statistics
from solitaire_server.backup.exporting import write_export
from solitaire_server.backup.importing import read_export
from solitaire_server.backup.items import RecordItem
from solitaire_server.players.history import HistoryItem, PlayedGame, history_key
from solitaire_server.players.identities import named
from solitaire_server.stores.operations import Push
from tests.server.stored import fill, stored_player, stored_row

ONE, VEGAS = {"draw": 1, "scoring": "standard"}, {"draw": 1, "scoring": "vegas"}


def line(outcome, ms=10, game="klondike", **more):
    home = (52 if outcome == "won" else 8,)
    return HistoryItem(PlayedGame(5, game, "solo", outcome, "out", home, ms, 100, **more), "", 0)


async def test_neither_another_variant_nor_practice_ends_a_streak(store):
    lines = [
        line("won", 10, kind="solo", options=ONE),
        line("lost", kind="solo", options=VEGAS, score=-12),
        line("lost", kind="practice", options=ONE, day="2026-01-01"),
        line("won", 30, kind="daily", options=ONE, day="2026-01-05"),
    ]
    await fill(store, stored_player("north", lines))
    (klondike,) = await solo_statistics.of(store, "id-north")
    one, vegas = klondike.variants
    assert (klondike.played, one.options, one.streak, one.average_ms) == (3, ONE, 2, 20)
    assert (vegas.average_ms, vegas.average_home, vegas.average_score) == (None, 8, -12)


async def test_the_first_releases_games_get_their_options_from_their_records(store):
    lines = [
        line("won", day="2026-01-05", record="RANKED"),
        line("lost", day="2026-01-05", record="PRACTICE"),
        line("lost", record="GONE"),
    ]
    record = msgspec.msgpack.encode({"record": {"options": ONE}})
    await fill(
        store,
        stored_player("north", lines),
        stored_row("id-north", "2026-01-05", 52, 10, record="RANKED"),
        *(RecordItem(id, record, None) for id in ("RANKED", "PRACTICE")),
    )
    (klondike,) = await solo_statistics.of(store, "id-north")
    assert klondike.played == 3
    assert [(v.options, v.played, v.streak) for v in klondike.variants] == [
        (ONE, 1, 1),
        (None, 1, 0),
    ]


async def test_a_reset_starts_one_game_or_all_again_and_survives_an_export(serve, store, wires):
    server = await serve()
    wire = await wires.lobby(server)
    id = (await named(server.store, "north")).id

    async def play(*games):
        for game in games:
            won = msgspec.msgpack.encode(line("won", game=game, kind="solo", options={}))
            await server.store.write(Push(history_key(id), won))

    async def played(store):
        return {each.game: each.played for each in await solo_statistics.of(store, id)}

    await play("klondike", "spider")
    await wire.ask("reset_statistics")
    await play("klondike", "spider", "spider")
    assert await played(server.store) == {"klondike": 1, "spider": 2}
    await wire.ask("reset_statistics", game="Spider")
    await play("spider")
    assert (await wire.ask("reset_statistics", game=""))["type"] == "refused"
    await write_export(server.store, file := io.BytesIO())
    await read_export(store, file)
    assert await played(store) == await played(server.store) == {"klondike": 1, "spider": 1}
    assert (await wire.ask("ask_profile"))["profile"]["total"] == 6
