"""Costly questions, asked beside people who are playing."""

import asyncio
import statistics
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from time import perf_counter

import msgspec

from bench.boards import player
from bench.load.line import Line, LoadError, Target
from bench.load.lobby import book
from bench.load.seat import Seat
from bench.server.rig import cpu_seconds, memory_kib
from bench.strain.rig import Rig, longest_wait
from solitaire_client import connect
from solitaire_protocol.common import REVISION
from solitaire_protocol.lobby import AskTables, Hello, Tables
from solitaire_server import days
from solitaire_server.clock import Clock
from solitaire_server.daily import boards
from solitaire_server.players import history, identities, names
from solitaire_server.players import ladder as ladders
from solitaire_server.ratings import Rating
from solitaire_server.stores.operations import Add, Operation, Push
from solitaire_server.stores.store import Store
from tests.nodes.cluster import Node, fetch
from tests.server.wire import Wires

AT_ONCE = 450
"""Connections, which is within one address's limit."""
PAGE = 200
NORTH = identities.Player("0" * 16, "0" * 64, "north", names.skeleton("north"), False)


async def ladder(rig: Rig) -> None:
    """Redis is 50 ms away; one address asks for the ladder 900 times, within its limits"""
    await rig.use_redis()
    async with rig.filling() as store:
        await _fill_ladder(store, PAGE)
    node = await rig.serve()
    crowd = await rig.crowd(node, rig.sized(50))
    await rig.front.delay(50)
    asking = asyncio.ensure_future(_ask(rig, node, f"/api/ladder?limit={PAGE}", rig.sized(900)))
    rig.note(f"The longest wait for a move was {await longest_wait(crowd, asking):.0f} ms")
    rig.judge_none("Players thrown out", sum(seat.gone for seat in crowd.seats))
    rig.judge_none("Leases lost", rig.leases_lost())


async def last_page(rig: Rig) -> None:
    """The embedded store has 100,000 on the ladder; its last page, 450 times at once"""
    size = rig.sized(100_000)
    async with rig.filling() as store:
        await _fill_ladder(store, size)
    node = await rig.serve()
    crowd = await rig.crowd(node, rig.sized(50))
    path = f"/api/ladder?limit={PAGE}&offset={max(0, size - PAGE)}"
    asking = asyncio.ensure_future(_ask(rig, node, path, rig.sized(450)))
    rig.judge("The longest wait for a move", await longest_wait(crowd, asking), 100, "ms")
    rig.judge_none("Leases lost", rig.leases_lost())


async def hang_up(rig: Rig) -> None:
    """600 ask for a profile of 10,000 games, at a huge offset or a deep one, and hang up"""
    await rig.use_redis()
    games = rig.sized(10_000)
    async with rig.filling() as store:
        await _fill_history(store, games)
    node = await rig.serve()
    client = await rig.enter_async_context(connect(node.url, name="south"))
    room, saved = await client.host(mode="solo"), await client.host(mode="solo")
    await saved.close()
    await room.close()
    wires = Wires()
    rig.callback(wires.drop_all)
    playing = await wires.join(node, room.code, client.token)
    pid, asks = node.process.pid, rig.sized(600)
    paths = [f"/api/profile?name=north&limit={PAGE}&offset={n}" for n in (10**9, games // 2)]
    memory = memory_kib(pid)
    for number in range(asks):
        _, writer = await asyncio.open_connection("127.0.0.1", node.port)
        writer.write(f"GET {paths[number % 2]} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        writer.close()
    began, cpu = perf_counter(), cpu_seconds(pid)
    await playing.send("ask_hint")
    await playing.next("hint")
    await client.join(saved.code)
    rig.judge("A hint, and then resuming a game", 1000 * (perf_counter() - began), 500, "ms")
    await asyncio.sleep(2)
    rig.judge("CPU in the next 2 s", 1000 * (cpu_seconds(pid) - cpu), 500, "ms")
    rig.judge("Memory grew by", (memory_kib(pid) - memory) / 1024, 20, "MiB")


async def profile(rig: Rig) -> None:
    """One profile of 100,000 games, on each store"""
    for name in ("The embedded store", "Redis"):
        if name == "Redis":
            rig.start_redis()
        async with rig.filling() as store:
            await _fill_history(store, rig.sized(100_000))
        node, times = await rig.serve(), []
        for _ in range(21):
            began = perf_counter()
            status, body = await fetch(node.port, "/api/profile?name=north")
            times.append(1000 * (perf_counter() - began))
            if status != 200 or msgspec.json.decode(body)["total"] != rig.sized(100_000):
                raise LoadError(f"The profile is wrong: {body[:200]}")
        rig.judge(f"{name}, median of 21 over HTTP", statistics.median(times), 20, "ms")
        await node.kill()


async def rank(rig: Rig) -> None:
    """The last rank on an embedded board of a million, asked 20 times at once"""
    day, last = days.today(Clock().now()).isoformat(), NORTH
    board, row = boards.BoardKey("klondike", day, False), boards.StoredRow(0, 0, 0, None, "A" * 16)
    async with rig.filling() as store:
        ahead = (Add(board.order, f"{n:028x}", n) for n in range(1, rig.sized(1_000_000)))
        await _write(store, ahead)
        await store.write(
            *identities.adding(last),
            *boards.adding(board, last.id, row.score, msgspec.msgpack.encode(row), "0" * 12),
        )
    node = await rig.serve()
    crowd, path = await rig.crowd(node, rig.sized(50)), "/api/leaderboard?name=north&limit=1"
    began = perf_counter()
    _, body = await fetch(node.port, path)
    found = msgspec.json.decode(body)["player"]["entry"]["rank"]
    rig.note(f"Finding rank {found:,} takes {1000 * (perf_counter() - began):.0f} ms")
    asking = asyncio.ensure_future(_ask(rig, node, path, 20))
    rig.judge("The longest wait for a move", await longest_wait(crowd, asking), 50, "ms")


async def followers(rig: Rig) -> None:
    """200 public matches in play, one open seat, and 500 who follow the list"""
    await rig.use_redis()
    node = await rig.serve()
    crowd, target = await rig.crowd(node, rig.sized(200), public=True), Target(node.url)
    booking, host = await book(target, public=True), Seat(crowd, target)
    rig.callback(host.line.close)
    await host.join(booking.code, booking.tokens[0])
    latest, received = {}, []

    async def follow(number: int) -> None:
        def hear(data: bytes) -> None:
            received.append(len(data))
            latest[number] = data

        line = Line(Target(node.url, source=f"127.0.2.{1 + number // 100}"), hear)
        rig.callback(line.close)
        await line.open("/ws")
        line.send(Hello(1, revision=REVISION))
        line.send(AskTables(2, follow=True))

    count, seconds = rig.sized(500), 10
    await asyncio.gather(*map(follow, range(count)))
    await crowd.offer(len(crowd.seats), 3)
    received.clear()
    await crowd.offer(len(crowd.seats), seconds)
    rig.judge("Sent to followers", sum(received) / seconds / 1e6, 5, "MB/s")
    rig.note(f"Each had {len(received) / count:.1f} lists in {seconds} s")
    lists = [target.encoding.from_lobby(data) for data in latest.values()]
    firsts = [each.tables[0].code for each in lists if isinstance(each, Tables)]
    rig.judge_none("Lists without the open seat first", count - firsts.count(booking.code))


async def _ask(rig: Rig, node: Node, path: str, times: int) -> None:
    began, turns = perf_counter(), asyncio.Semaphore(AT_ONCE)

    async def ask() -> int:
        async with turns:
            return (await fetch(node.port, path))[0]

    statuses = Counter(await asyncio.gather(*(ask() for _ in range(times))))
    rig.note(f"Answers in {perf_counter() - began:.1f} s, by status: {dict(statuses)}")
    if not statuses[200]:
        raise LoadError("No question was answered.")


async def _fill_ladder(store: Store, size: int) -> None:
    """Only the last page's players are stored, since no other is read."""
    ratings = (Rating(50 - n / size, 1, 20) for n in range(size))
    rungs = (ladders.placing(player(n).id, False, rating) for n, rating in enumerate(ratings))
    await _write(store, (add for (add,) in rungs))
    for number in range(max(0, size - PAGE), size):
        await store.write(*identities.adding(player(number)))


async def _fill_history(store: Store, games: int) -> None:
    """As an import leaves it."""
    game = history.PlayedGame(
        0, "klondike", "solo", "won", "out", (52,), 90_000, 120, record="A" * 16
    )
    own, line = NORTH, msgspec.msgpack.encode(history.HistoryItem(game, "", 0))
    await store.write(*identities.adding(own))
    await _write(store, (Push(history.history_key(own.id), line) for _ in range(games)))
    await history.totals(store, own.id)


async def _write(store: Store, changes: Iterator[Operation]) -> None:
    while some := list(islice(changes, 5000)):
        await store.write(*some)
