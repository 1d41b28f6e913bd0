"""What an export and an import cost: `python -m bench.backup`.

Each size is a Redis of players with long histories, records and saved games. The real commands run
as processes of their own, while a match is played on a node. The longest call is from Redis's slow
log, so it is the time for which everyone else waited.
"""

import argparse
import asyncio
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import msgspec

from solitaire_client import connect
from solitaire_server.backup.items import RecordItem
from solitaire_server.hosting import directory
from solitaire_server.players import history
from solitaire_server.rooms.header import Header
from solitaire_server.rooms.log import Arrived, pack
from solitaire_server.stores.redis import open_redis
from tests.nodes.cluster import SERVER, Cluster, environment
from tests.nodes.witness import Bout
from tests.server.stored import fill, stored_player
from tests.support.redis import RedisServer

RECORDS, RECORD_BYTES = 40, 5000
"""For each player."""
LOG_ENTRIES = 200
APPEND_ONLY = "--appendonly", "yes", "--auto-aof-rewrite-percentage", "0"
# A process's peak memory starts at its parent's, so each command gets a small parent.
USAGE = """
import os, sys
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MiB")
sys.exit(status != 0)
"""


async def populate(redis: RedisServer, players: int, games: int) -> None:
    store, dice = await open_redis(redis.url), random.Random(1)
    game = history.PlayedGame(
        10**12, "klondike", "live", "won", "out", (52, 9), 90_000, 99, record="R" * 12
    )
    lines = [
        msgspec.msgpack.encode(history.HistoryItem(game, f"id-p{n % 20}", 0)) for n in range(games)
    ]
    with redis.client() as client:
        for n in range(players):
            await fill(store, stored_player(f"p{n}", skeleton=f" p{n}"))
            client.rpush(f"dsol:history:id-p{n}", *lines)
            records = (
                RecordItem(f"{n}-{m}", dice.randbytes(RECORD_BYTES), None) for m in range(RECORDS)
            )
            await fill(store, *records)
            # It is never due, so no node replays it.
            saved = Header(
                code=f"SAVED{n}",
                kind="solo",
                game="klondike",
                options={},
                mode="solo",
                seats=1,
                created=0,
                invited=(f"id-p{n}",),
            )
            await store.write(*directory.creating(saved, 2**50))
            client.rpush(f"dsol:log:SAVED{n}", *[pack(Arrived(0, 0))] * LOG_ENTRIES)
    await store.close()


def measure(redis: RedisServer | None, *words: object) -> str:
    if redis:
        redis.client().config_set("slowlog-log-slower-than", 500, "slowlog-max-len", 10**6)
        redis.client().slowlog_reset()
    command = [sys.executable, "-S", "-c", USAGE, *SERVER, *map(str, words)]
    report = subprocess.check_output(command, env=environment(), text=True).strip()
    if redis:
        calls = redis.client().slowlog_get(10**6)
        report += f", longest call {max((c['duration'] for c in calls), default=500) / 1000:.1f} ms"
    return report


async def one_size(folder: Path, players: int, games: int) -> None:
    file = folder / "export.jsonl"
    async with Cluster(folder) as cluster:
        redis = cluster.start_redis(APPEND_ONLY)
        await populate(redis, players, games)
        node = await cluster.start_node(DSOL_LEASE_MS="3000", DSOL_CHOOSE_DEALS="no")
        seats = [await cluster.enter_async_context(connect(node.url, name=n)) for n in "ab"]
        bout, waits = await Bout.begin(*seats), []
        export = asyncio.create_task(
            asyncio.to_thread(measure, redis, "export", file, "--redis", redis.url)
        )
        while not export.done():
            began = perf_counter()
            await bout.draw(1)
            waits.append(perf_counter() - began)
            await asyncio.sleep(0.05)
        print(f"{players} players of {games} games: {file.stat().st_size / 1e6:.0f} MB")
        print(f"  export from Redis: {export.result()}, longest move {max(waits) * 1000:.0f} ms")
        assert (await bout.faults(), cluster.leases_lost()) == ([], 0)
    with RedisServer(folder / "empty", *APPEND_ONLY) as empty:
        print(f"  import to Redis: {measure(empty, 'import', file, '--redis', empty.url)}")
    print(f"  import to a folder: {measure(None, 'import', file, '--data', folder / 'data')}")
    print(f"  export from it: {measure(None, 'export', file, '--data', folder / 'data')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, nargs="+", default=[50, 500])
    parser.add_argument("--games", type=int, default=4000)
    arguments = parser.parse_args()
    for players in arguments.players:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(one_size(Path(folder), players, arguments.games))


if __name__ == "__main__":
    main()
