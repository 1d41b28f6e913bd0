import asyncio
import json
import re
import signal
import sys
from asyncio.subprocess import PIPE
from functools import partial

import pytest
from redis import Redis

from solitaire_client import RefusedError
from solitaire_server import main
from solitaire_server.backup.importing import read_export
from solitaire_server.backup.items import RecordItem
from solitaire_server.stores.redis import open_redis
from tests.nodes.cluster import SERVER, environment
from tests.nodes.make_samples import SAMPLES
from tests.server.stored import fill, stored_player
from tests.support.dsol import own_home

__all__ = ["own_home"]

EXPORT = SAMPLES / "format-1/export.jsonl"
SEEN = json.loads((SAMPLES / "format-1/sqlite.json").read_text())
ALL = "2 players, 1 board entry, 2 records, 1 daily deal, 1 secret"


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `dsol-server` here, which is quicker, and gives its last line and whether it failed."""

    def run():
        try:
            main.main()
        except SystemExit as ending:
            return f"failed: {ending.code}"
        return capsys.readouterr().err.strip()

    def command(*words):
        monkeypatch.setattr(sys, "argv", ["dsol-server", *map(str, words)])
        return asyncio.to_thread(run)

    monkeypatch.setattr(main, "log_to_stderr", lambda level: None)
    monkeypatch.setattr(main, "_clear_up_on_signals", lambda: None)
    return command


@pytest.fixture
async def where(store, store_kind, tmp_path, redis_url, redis_prefix):
    """The flags that name a store, which holds the sample."""
    with EXPORT.open("rb") as file:
        await read_export(store, file)
    if store_kind == "sqlite":
        return "--data", tmp_path / "data"
    return "--redis", redis_url, "--prefix", redis_prefix


async def test_a_running_servers_store_is_backed_up_to_a_private_file(
    where, store, serve, command, tmp_path
):
    await serve(store)
    backup, copy = tmp_path / "backup.jsonl", tmp_path / "copy"
    for _ in range(2):
        assert await command("export", backup, *where) == f"Exported {ALL}."
    assert backup.stat().st_mode & 0o077 == 0
    assert await command("--data", copy, "import", backup) == f"Imported {ALL}."
    assert "Imported nothing." in await command("import", backup, "--data", copy)
    assert "server is using" in await command("import", backup, *where)


async def test_a_removed_name_is_gone_from_boards_the_ladder_and_records(
    where, store, serve, command, player
):
    south = await player((await serve(store)).url)

    async def everything():
        record = await south.record(SEEN["record"]["id"])
        return [await south.leaderboard(), await south.ladder(), record, await south.profile("南")]

    assert all("north" in repr(answer) for answer in await everything())
    assert (await command("remove-name", "NORTH", *where)).startswith("north is now Player ")
    assert all("north" not in repr(a) and "Player " in repr(a) for a in await everything())
    with pytest.raises(RefusedError, match="No player"):
        await south.profile("north")
    assert "failed: dsol-server: No player" in await command("remove-name", "north", *where)


async def test_a_removed_entry_leaves_its_board(where, store, serve, command, player):
    visitor = await player((await serve(store)).url)
    words = "remove-entry", "north", "--game", "Klondike", "--day", "2026-1-5", *where
    assert (await visitor.leaderboard()).total == 1
    assert await command(*words) == "Removed north from the board for klondike on 2026-01-05."
    assert (await visitor.leaderboard()).total == 0
    assert "failed: dsol-server: north has no entry" in await command(*words)
    assert "is not a day" in await command(*words, "--day", "soon")
    assert "failed" in await command(*words, "--game", "chess")


async def test_a_mistake_gets_one_line_and_changes_nothing(command, tmp_path):
    data, notes, cut = tmp_path / "data", tmp_path / "notes.txt", tmp_path / "cut.jsonl"
    notes.write_text("notes")
    cut.write_bytes(EXPORT.read_bytes()[:-200])
    for words, reason in [
        (("export", tmp_path / "out"), "no store in"),
        (("import", tmp_path / "missing"), "No such file"),
        (("import", tmp_path), "Is a directory"),
        (("import", notes), "not made by"),
        (("import", cut), "cut short"),
    ]:
        assert reason in await command(*words, "--data", data)
    assert sorted(tmp_path.iterdir()) == [cut, notes]
    await command("import", EXPORT, "--data", data)
    assert "not an export" in await command("export", notes, "--data", data)
    assert "No such file" in await command("export", tmp_path / "no/out", "--data", data)
    assert notes.read_text() == "notes"


async def test_an_export_goes_through_pipes(redis_url, redis_prefix):
    env = environment({"DSOL_REDIS": redis_url, "DSOL_PREFIX": redis_prefix})

    async def run(command, given=None):
        process = await asyncio.create_subprocess_exec(
            *SERVER, command, "-", env=env, stdin=PIPE, stdout=PIPE
        )
        output, _ = await process.communicate(given)
        assert process.returncode == 0
        return output

    await run("import", EXPORT.read_bytes())
    lines = re.sub(rb',"arrival":"\w+"', b"", await run("export")).splitlines()
    assert sorted(lines[1:-1]) == sorted(EXPORT.read_bytes().splitlines()[1:-1])


async def test_a_club_and_a_tournament_are_removed_by_their_links(
    where, store, serve, command, player
):
    north = await player((await serve(store)).url, token=SEEN["token"])
    club, cup = await north.clubs.create("Rude"), await north.tournaments.create("Ruder")
    await command("remove-entry", "north", "--day", "2026-01-05", *where)
    assert (await north.standings(period="all")).total == 0
    link = f"http://cards.example/club/{club.code}"
    assert await command("remove-club", link, *where) == "Removed the club Rude."
    assert await command("remove-tournament", cup.code, *where) == "Removed the tournament."
    assert (await north.clubs.list(), await north.tournaments.list()) == ((), ())
    assert "No tournament" in await command("remove-tournament", cup.code, *where)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_an_export_that_is_stopped_leaves_nothing(redis_url, redis_prefix, how):
    store = await open_redis(redis_url, redis_prefix)
    await fill(store, RecordItem("long", bytes(2**21), None))
    words = "export", "-", "--redis", redis_url, "--prefix", redis_prefix
    # A suite that a shell runs in the background ignores SIGINT, and so would its children.
    heed = partial(signal.signal, how, signal.SIG_DFL)
    export = await asyncio.create_subprocess_exec(
        *SERVER, *words, stdout=PIPE, stderr=PIPE, env=environment(), preexec_fn=heed
    )
    await export.stdout.readexactly(1000)  # The rest does not fit in the pipe.
    await fill(store, stored_player("North"))
    await store.close()
    with Redis.from_url(redis_url, protocol=2) as redis:
        assert len(redis.keys(f"{redis_prefix}:snapshot*")) > 1
        export.send_signal(how)
        _, said = await export.communicate()
        assert (export.returncode, said, redis.keys(f"{redis_prefix}:snapshot*")) == (130, b"", [])
