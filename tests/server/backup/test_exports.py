import io
import itertools
from contextlib import suppress

import pytest
from msgspec.structs import replace

from solitaire_protocol.lobby import AskLadder
from solitaire_server import meta, solo_statistics
from solitaire_server.backup.exporting import everything, write_export
from solitaire_server.backup.file import check_export, write_items
from solitaire_server.backup.importing import AT_ONCE, read_export
from solitaire_server.backup.items import (
    BoardRow,
    Deal,
    HistoryPart,
    PlayerItem,
    RecordItem,
    RowItem,
    Secret,
)
from solitaire_server.daily.boards import BoardKey
from solitaire_server.daily.deals import propose
from solitaire_server.errors import StoreError
from solitaire_server.players import history, identities, ladder
from solitaire_server.stores import operations as op
from solitaire_server.stores.redis import open_redis
from solitaire_server.stores.sqlite import open_sqlite
from tests.server.stored import fill, stored_player
from tests.stores.filling import EVERY_BYTE

BOARD = BoardKey("klondike", "2026-01-05", False)
WON = history.HistoryItem(
    history.PlayedGame(5, "klondike", "solo", "won", "out", (52,), 9, 99), "", 0
)


def row(name, order, board=BOARD, arrival=0):
    data = name.encode() + b"\x00\xff"
    return RowItem(BoardRow(board, f"id-{name}", order, data), f"{arrival:012x}")


ROWS = [row(f"p{n * 7919 % 1009}", 2**52 + n // 100, arrival=n) for n in range(AT_ONCE + 9)]
NORTH = stored_player("North", [WON], mu=25 + 1 / 3, sigma=8 - 1 / 7, matches=1)
ITEMS = [
    Secret(EVERY_BYTE[:32]),
    Deal(BOARD.game, BOARD.day, EVERY_BYTE),
    *ROWS,
    row("robot", 1, BoardKey(BOARD.game, BOARD.day, True)),
    RecordItem("brief", b"record", 10**12),
    RecordItem("lasting", EVERY_BYTE, None),
    HistoryPart("id-North", 0, NORTH.history * AT_ONCE),
    replace(NORTH, offset=AT_ONCE),
    replace(stored_player("南"), puzzles={"lasting": EVERY_BYTE}),
]


@pytest.fixture(params=["sqlite", "redis"])
async def source(request, tmp_path, redis_url, redis_prefix):
    if request.param == "sqlite":
        source = await open_sqlite(tmp_path / "source")
    else:
        source = await open_redis(redis_url, f"{redis_prefix}-source")
    await fill(source, *ITEMS)
    yield source
    await source.close()


async def exported(store):
    file = io.BytesIO()
    await write_export(store, file)
    return file


async def contents(store):
    return sorted([repr(item) async for item in everything(store)])


async def test_everything_moves_between_stores_and_a_second_import_adds_nothing(source, store):
    await meta.secret(store)
    await propose(store, BOARD.game, BOARD.day, b"a deal that nobody played")
    file = await exported(source)
    check_export(file)
    tally = {Secret: 1, Deal: 1, RowItem: len(ROWS) + 1, RecordItem: 2, PlayerItem: 2}
    assert await read_export(store, file) == (tally, {})
    assert await read_export(store, file) == ({}, tally)
    assert await contents(store) == sorted(map(repr, ITEMS))
    order = await store.read(op.Range(BOARD.order, 0, op.ALL))
    assert [member[12:] for member, _ in order] == [each.row.player for each in ROWS]
    (rung,) = (await ladder.page(store, AskLadder(1))).entries
    assert (rung.player.name, rung.player.rating) == ("North", 1510)
    assert (await solo_statistics.of(store, "id-North"))[0].won == AT_ONCE + 1


async def test_an_import_that_is_cut_off_at_any_call_is_finished_by_the_next(store, monkeypatch):
    """One history is in parts, and one is on a single line, as in format 1."""
    lines, execute = [b"%d" % n for n in range(2 * AT_ONCE + 1)], store.backend.execute

    async def players():
        yield from_parts[0]
        yield from_parts[1]
        yield replace(stored_player("North"), history=lines[-1:], offset=2 * AT_ONCE)
        yield replace(stored_player("South"), history=lines)

    async def sent_twice_and_cut_off(priority, batches):
        await execute(priority, batches)
        if not next(calls):
            raise StoreError("cut off")
        return await execute(priority, batches)

    from_parts = [HistoryPart("id-North", at, lines[at : at + AT_ONCE]) for at in (0, AT_ONCE)]
    await write_items(players(), file := io.BytesIO())
    with monkeypatch.context() as patch:
        patch.setattr(store.backend, "execute", sent_twice_and_cut_off)
        for tries in range(100):
            calls = itertools.count(-tries)
            with suppress(StoreError):
                await read_export(store, file)
                break
    assert 5 < tries < 99
    for id in ("id-North", "id-South"):
        assert await store.read(op.Slice(history.history_key(id), 0, op.ALL)) == lines
    assert len(await identities.by_ids(store, ["id-North", "id-South"])) == 2


async def test_what_the_store_has_learnt_since_is_kept(source, store):
    secret = await meta.secret(store)
    await fill(store, stored_player("North"))
    await identities.rename(store, await identities.named(store, "North"), "East")
    _, kept = await read_export(store, await exported(source))
    assert kept == {Secret: 1, PlayerItem: 1}
    assert await identities.names_of(store, ["id-North"]) == {"id-North": "East"}
    assert await meta.secret(store) == secret


async def test_two_names_that_have_come_to_count_as_twins_both_stay(store):
    twins = "alice", "alice\u17b4"
    await fill(store, *(stored_player(name, skeleton=name) for name in twins))
    assert [(await identities.named(store, name)).id for name in twins] == [
        f"id-{n}" for n in twins
    ]


async def refused(store, file, reason):
    before = await contents(store)
    with pytest.raises(StoreError, match=reason):
        await read_export(store, file)
    assert await contents(store) == before


@pytest.mark.parametrize("other", [stored_player("NORTH"), stored_player("other", id="id-North")])
async def test_players_who_clash_stop_the_whole_import(source, store, other):
    await fill(store, other)
    await refused(store, await exported(source), "'North'")


async def test_entries_from_different_deals_never_share_a_board(source, store):
    await fill(store, Deal(BOARD.game, BOARD.day, b"another deal"), row("west", 1))
    await refused(store, await exported(source), "different deals")


async def test_a_store_in_use_takes_no_import(store, serve):
    await serve(store)
    await refused(store, await exported(store), "Stop every server")


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: b"", "not made by"),
        (lambda data: b'{"format": 1, "game": "klondike"}\n', "not made by"),
        (lambda data: EVERY_BYTE * 99, "not made by"),
        (lambda data: data.replace(b'"format":2', b'"format":3'), "format 3.*Upgrade"),
        (lambda data: data[:-30], "cut short"),
        (lambda data: data[: data.rindex(b"{")], "cut short"),
        (lambda data: data.replace(b'"mu":25', b'"mu":99'), "changed"),
        (lambda data: data + data, "changed"),
        (lambda data: data.replace(b'"history"', b'"x":' + b"[" * 9999), "damaged at line 2"),
    ],
)
async def test_a_file_that_is_not_one_whole_export_is_refused(tmp_path, spoil, reason):
    store = await open_sqlite(tmp_path)
    await fill(store, stored_player("north"))
    data = (await exported(store)).getvalue()
    await store.close()
    check_export(io.BytesIO(data.replace(b"\n", b"\r\n")))
    with pytest.raises(StoreError, match=reason):
        check_export(io.BytesIO(spoil(data)))
