"""How long standings take to read, on each store: the top of a crowded week, and a club's month.

    python -m bench.standings [--players 100000] [--members 200] [--queries 300]

A query is timed as the server makes it. `stall` is the longest that one held the event loop, in
CPU time, which is all that it can delay a move by.
"""

import argparse
import asyncio
import gc
import random
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from datetime import date
from pathlib import Path

import msgspec

from bench.boards import fill, player
from solitaire_protocol.clubs import AskClubStandings
from solitaire_protocol.standings import AskStandings
from solitaire_server.clubs import club as clubs
from solitaire_server.clubs import page as club_page
from solitaire_server.clubs import standings as club_standings
from solitaire_server.daily import boards, standings
from solitaire_server.stores.redis import open_redis
from solitaire_server.stores.sqlite import open_sqlite
from solitaire_server.stores.store import Priority, Store
from tests.support.redis import RedisServer
from tests.support.serving import NOON

END_OF_MONTH = NOON + 26 * 86_400_000


async def fill_club(store: Store, members: int) -> clubs.Club:
    """Every member has played every day of the month."""
    ids, chance, arrivals = (
        [player(n).id for n in range(members)],
        random.Random(3),
        boards.Arrivals(),
    )
    club = clubs.Club("ID", "Office", "klondike", ids[0], "CODE", date.max, dict.fromkeys(ids, 0))
    await store.write(*clubs.storing(None, club))
    for day in range(1, 32):
        board = boards.BoardKey("klondike", f"2026-01-{day:02}", False)
        rows = [
            boards.StoredRow(chance.randrange(53), chance.randrange(10**6), 9, None, "")
            for _ in ids
        ]
        await asyncio.gather(
            *(
                store.write(
                    *boards.adding(
                        board, id, row.score, msgspec.msgpack.encode(row), arrivals.next(NOON)
                    )
                )
                for id, row in zip(ids, rows, strict=True)
            )
        )
    return club


async def timed(query: Callable[[], Awaitable[object]], times: int) -> str:
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        await query()
        taken.append(1000 * (time.perf_counter() - began))
    # Apart from the timing, since watching the loop keeps it busy.
    stalls = []
    for _ in range(21):
        task, longest = asyncio.ensure_future(query()), 0.0
        while not task.done():
            began = time.thread_time()
            await asyncio.sleep(0)
            longest = max(longest, time.thread_time() - began)
        stalls.append(1000 * longest)
    cuts = statistics.quantiles(taken, n=100, method="inclusive")
    stall = statistics.median(stalls)
    return f"p50 {cuts[49]:6.2f} ms   p99 {cuts[98]:6.2f} ms   stall {stall:5.2f} ms"


async def measure(name: str, store: Store, players: int, members: int, queries: int) -> None:
    await fill(store, players)
    club, began = await fill_club(store, members), time.process_time()
    await standings.count_all(store)
    print(
        f"{name:7} counting  {1e6 * (time.process_time() - began) / players:.0f} µs of CPU a player"
    )
    asking, chance = store.at(Priority.QUESTION), random.Random(2)

    async def top() -> None:
        page = await standings.page(asking, AskStandings(1, limit=100), None, NOON)
        assert (page.total, len(page.entries)) == (players, 100)

    async def around() -> None:
        asker = player(chance.randrange(players))
        page = await standings.page(asking, AskStandings(1, around=True), asker, NOON)
        assert page.player in page.entries

    async def month() -> None:
        ask = AskClubStandings(1, period="month")
        page = await club_standings.page(asking, ask, player(0), END_OF_MONTH)
        assert [entry.played for entry in page.entries] == [31] * members

    async def whole_page() -> None:
        (await club_page.load(asking, club, lambda _: (), END_OF_MONTH)).view(1, club.owner)

    gc.collect()
    for label, query in (
        ("week's top 100", top),
        ("week around me", around),
        ("club's month", month),
        ("club's page", whole_page),
    ):
        print(f"{name:7} {label:15} {await timed(query, queries)}", flush=True)
    await store.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=100_000)
    parser.add_argument("--members", type=int, default=200)
    parser.add_argument("--queries", type=int, default=300)
    sizes = vars(parser.parse_args())

    async def on_redis(url: str) -> None:
        await measure("Redis", await open_redis(url), **sizes)

    async def on_sqlite(folder: Path) -> None:
        await measure("SQLite", await open_sqlite(folder), **sizes)

    with tempfile.TemporaryDirectory() as folder:
        with RedisServer(folder, "--appendonly", "yes", "--appendfsync", "everysec") as redis:
            asyncio.run(on_redis(redis.url))
        asyncio.run(on_sqlite(Path(folder)))


if __name__ == "__main__":
    main()
