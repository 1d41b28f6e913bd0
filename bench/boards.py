"""How long a leaderboard query takes when a day has a million entries, on each store.

    python -m bench.boards [--entries N] [--queries N]

A query is timed as the server makes it: the rows, then their players' names.
"""

import argparse
import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

import msgspec

from solitaire_protocol.lobby import AskBoard
from solitaire_server.daily import boards
from solitaire_server.players import identities
from solitaire_server.stores.operations import Change
from solitaire_server.stores.redis import open_redis
from solitaire_server.stores.sqlite import open_sqlite
from solitaire_server.stores.store import Store
from tests.support.redis import RedisServer
from tests.support.serving import NOON

BOARD = boards.BoardKey("klondike", "2026-01-05", False)
AT_ONCE = 1000


def player(number: int) -> identities.Player:
    id, name = f"{number * 0x9E3779B97F4A7C15 % 2**64:016x}", f"player{number}"
    return identities.Player(id, id * 4, name, name, False)


async def fill(store: Store, entries: int, board: boards.BoardKey = BOARD) -> None:
    chance, arrivals = random.Random(1), boards.Arrivals()

    async def add(number: int) -> None:
        row = boards.StoredRow(chance.randrange(53), chance.randrange(10**6), 120, None, "A" * 16)
        new, packed = player(number), msgspec.msgpack.encode(row)
        placed = boards.adding(board, new.id, row.score, packed, arrivals.next(NOON))
        # Without their conditions, as nothing is there yet.
        changes = (each for each in (*identities.adding(new), *placed) if isinstance(each, Change))
        await store.write(*changes)

    for start in range(0, entries, AT_ONCE):
        await asyncio.gather(*map(add, range(start, min(start + AT_ONCE, entries))))


async def measure(name: str, store: Store, entries: int, queries: int) -> None:
    async def top(asker: identities.Player) -> None:
        page = await boards.page(store, AskBoard(1, limit=100), None, NOON)
        assert (page.total, len(page.entries)) == (entries, 100)

    async def rank(asker: identities.Player) -> None:
        assert await boards.ranks(store, asker.id, [BOARD])

    async def around(asker: identities.Player) -> None:
        page = await boards.page(store, AskBoard(1, limit=21, around=True), asker, NOON)
        assert page.player.entry in page.entries

    await fill(store, entries)
    chance = random.Random(2)
    for label, query in (("top 100", top), ("rank", rank), ("around me", around)):
        times = []
        for _ in range(queries):
            began = time.perf_counter()
            await query(player(chance.randrange(entries)))
            times.append(1000 * (time.perf_counter() - began))
        cuts = statistics.quantiles(times, n=100, method="inclusive")
        print(f"{name:7} {label:10} p50 {cuts[49]:7.2f} ms   p99 {cuts[98]:7.2f} ms", flush=True)
    await store.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--queries", type=int, default=1000)
    options = parser.parse_args()

    async def on_redis(url: str) -> None:
        await measure("Redis", await open_redis(url), options.entries, options.queries)

    async def on_sqlite(folder: Path) -> None:
        await measure("SQLite", await open_sqlite(folder), options.entries, options.queries)

    with tempfile.TemporaryDirectory() as folder:
        with RedisServer(folder, "--appendonly", "yes", "--appendfsync", "everysec") as redis:
            asyncio.run(on_redis(redis.url))
            client = redis.client()
            board = sum(client.memory_usage(key) for key in client.keys("dsol:[br]o*:*"))
            used = client.info()["used_memory"]
            print(f"Redis holds {used / 2**20:.0f} MiB, {board / 2**20:.0f} of them the board")
        asyncio.run(on_sqlite(Path(folder)))


if __name__ == "__main__":
    main()
