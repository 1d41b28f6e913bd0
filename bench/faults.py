"""Keeps bots playing on three nodes through faults of nodes, Redis and clocks, then holds what
each was told against the final records.

    python -m bench.faults [--matches 100] [--clubs 2] [--faults 60] [--seed 1]
        [--appendfsync always]

The seed fixes the faults, their victims and their lengths. Everything runs on loopback.
"""

import argparse
import asyncio
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from bench.faults_tournaments import Club
from solitaire_client import Client, RefusedError, connect
from solitaire_client.bot import play_out
from tests.nodes.cluster import HERE, SERVER, Cluster, Node
from tests.nodes.witness import Bout

KINDS = (
    "kill",
    "pause",
    "restart",
    "kill Redis",
    "pause Redis",
    "slow Redis",
    "failover",
    "clock step",
)
TABLES = {2: "klondike", 4: "klondike", 3: "nerts"}
"""The game that each size of table plays."""
HOUR = 3_600_000
SETTLE_WITHIN = 120


@dataclass
class Findings:
    injected: Counter[str] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    leases_lost: Counter[str] = field(default_factory=Counter)
    """By the latest fault."""
    wrong: list[str] = field(default_factory=list)
    moves: int = 0
    returns: int = 0
    record_bytes: int = 0
    tournaments: int = 0
    tournament_deals: int = 0


async def begin_on_three_nodes(
    cluster: Cluster,
    matches: int,
    lease_ms: int,
    command: tuple[object, ...] = SERVER,
    sizes: tuple[int, ...] = (2,),
    *,
    by_room: bool = False,
) -> list[Bout]:
    url = await cluster.start(3, by_room=by_room, command=command, DSOL_LEASE_MS=str(lease_ms))
    tables = [
        [
            await cluster.enter_async_context(connect(url, name=f"bot {table}-{n}", bot=True))
            for n in range(sizes[table % len(sizes)])
        ]
        for table in range(matches)
    ]
    return await asyncio.gather(*(Bout.begin(*each, game=TABLES[len(each)]) for each in tables))


class Run:
    def __init__(
        self, cluster: Cluster, seed: int, lease: float, pace: float, kinds: Sequence[str]
    ) -> None:
        self._allowed = kinds
        self._cluster, self._lease, self._pace = cluster, lease, pace
        self._chance = random.Random(seed)
        self._bouts: list[Bout] = []
        self._enough = asyncio.Event()
        self._found = Findings()
        self._clocks, self._store_ahead = cluster.folder / "clocks", 0

    async def go(self, matches: int, clubs: int, faults: int) -> Findings:
        cluster, found = self._cluster, self._found
        self._set_clocks(0)
        self._began = time.monotonic()
        stepped = sys.executable, "-P", HERE / "stepped.py", self._clocks
        lease_ms, sizes = round(self._lease * 1000), (2, 2, 2, 4, 2, 3)
        firsts = await begin_on_three_nodes(cluster, matches, lease_ms, stepped, sizes)
        url = firsts[0].seats[0].client.server
        groups = [
            await Club.found(cluster, url, f"club {n}", 4 + n, self._pace) for n in range(clubs)
        ]
        async with asyncio.TaskGroup() as tables:
            playing = [tables.create_task(self._keep_playing(bout)) for bout in firsts]
            playing += [tables.create_task(club.keep_playing(self._enough)) for club in groups]
            for kind in islice(self._kinds(), faults):
                await self._inject(kind)
            self._enough.set()
            _, stuck = await asyncio.wait(playing, timeout=SETTLE_WITHIN)
            for table in stuck:
                table.cancel()
                found.wrong.append("a match never got its result")
        for club in groups:
            found.wrong += club.wrong
            found.tournaments += club.finished
            found.tournament_deals += club.deals
        found.wrong += [f"a node logged {line}" for line in cluster.errors()]
        found.record_bytes = cluster.redis.client().memory_usage("dsol:records", samples=0) or 0
        return found

    async def _keep_playing(self, bout: Bout) -> None:
        clients: list[Client] = [seat.client for seat in bout.seats]
        while True:
            self._bouts.append(bout)
            try:
                await self._play(bout)
            except* RefusedError as group:
                self._found.wrong.append(f"a player was turned away: {group.exceptions[0]}")
            if self._enough.is_set():
                return
            try:
                bout = await Bout.begin(*clients, game=TABLES[len(clients)])
            except RefusedError as error:
                self._found.wrong.append(f"a table could not be opened: {error}")
                return

    async def _play(self, bout: Bout) -> None:
        async def resign_when_enough() -> None:
            await self._enough.wait()
            for room in bout.rooms[:-1]:
                room.resign()

        resigning = asyncio.create_task(resign_when_enough())
        try:
            async with asyncio.TaskGroup() as bots:
                for seat in bout.seats:
                    moved = seat.confirmed.append
                    bots.create_task(
                        play_out(seat.room, level="easy", pace=self._pace, moved=moved)
                    )
        finally:
            resigning.cancel()
        result = bout.rooms[0].state.result
        if result.ms > 1000 * (time.monotonic() - self._began):
            self._found.wrong.append("a match's clock jumped")
        self._found.endings[result.cause] += 1
        self._found.moves += sum(len(seat.confirmed) for seat in bout.seats)
        self._found.returns += sum(seat.snapshots - 1 for seat in bout.seats)
        faults = await bout.faults()
        self._found.wrong += faults

    def _kinds(self) -> Iterator[str]:
        while True:
            yield from self._chance.sample(self._allowed, len(self._allowed))

    async def _inject(self, kind: str) -> None:
        node, found = self._chance.choice(self._cluster.nodes), self._found
        # Some faults end within the lease, and some outlast it.
        length = self._chance.uniform(0.1, 2) * self._lease
        await asyncio.sleep(self._chance.uniform(0.1, 0.5) * self._lease)
        await self._break(kind, node, length)
        found.injected[kind] += 1
        # One time in three, the next fault comes before the players are back.
        if self._chance.random() >= 1 / 3:
            await self._settle()
        found.leases_lost[kind] += self._cluster.leases_lost() - found.leases_lost.total()

    async def _settle(self) -> None:
        deadline = time.monotonic() + SETTLE_WITHIN
        while time.monotonic() < deadline and not all(  # noqa: ASYNC110
            room.connected or room.closed for bout in self._bouts for room in bout.rooms
        ):
            await asyncio.sleep(0.05)

    async def _break(self, kind: str, node: Node, length: float) -> None:
        redis = self._cluster.redis
        if kind in ("kill", "restart"):
            await (node.kill() if kind == "kill" else node.stop())
            await asyncio.sleep(length if kind == "kill" else 0)
            await node.start()
        elif kind == "kill Redis":
            redis.kill()
            await asyncio.sleep(length)
            await asyncio.to_thread(redis.start)
        elif kind == "slow Redis":
            await self._cluster.front.delay(round(self._chance.uniform(2, 100) * self._lease))
            await asyncio.sleep(self._lease + length)
            await self._cluster.front.delay(0)
        elif kind == "failover":
            await self._cluster.fail_over()
            await asyncio.sleep(length)
        elif kind == "clock step":
            self._step_clocks()
            await asyncio.sleep(length)
        else:
            process = node.process if kind == "pause" else redis.process
            process.send_signal(signal.SIGSTOP)
            await asyncio.sleep(length)
            process.send_signal(signal.SIGCONT)

    def _step_clocks(self) -> None:
        """Redis's time goes two hours forward or back, and the nodes' machines follow or do not.
        Its real clock cannot be set, so nodes see it shifted, and its leases are moved to match."""
        step = self._chance.choice((-2, 2)) * HOUR
        self._store_ahead += step
        with self._cluster.redis.client() as redis:
            for lease in redis.scan_iter("dsol:lease:*", 100_000):
                redis.pexpire(lease, redis.pttl(lease) - step)
        self._set_clocks(self._chance.choice((0, self._store_ahead)))

    def _set_clocks(self, machines_ahead: int) -> None:
        draft = self._clocks.with_suffix(".new")
        draft.write_text(f"{machines_ahead} {self._store_ahead}")
        draft.replace(self._clocks)


async def run(
    folder: Path,
    *,
    matches: int,
    faults: int,
    seed: int,
    lease: float,
    pace: float,
    clubs: int = 1,
    appendfsync: str = "always",
    kinds: Sequence[str] = KINDS,
) -> Findings:
    async with Cluster(folder) as cluster:
        cluster.start_redis(("--appendonly", "yes", "--appendfsync", appendfsync))
        await cluster.start_front()
        return await Run(cluster, seed, lease, pace, kinds).go(matches, clubs, faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100, help="how many are on at once")
    parser.add_argument("--clubs", type=int, default=2, help="each plays tournaments throughout")
    parser.add_argument("--faults", type=int, default=60)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, metavar="KIND")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lease", type=float, default=3, help="in seconds")
    parser.add_argument("--pace", type=float, default=0.5, help="seconds between a bot's moves")
    parser.add_argument("--appendfsync", default="always", choices=("always", "everysec", "no"))
    with tempfile.TemporaryDirectory() as folder:
        found = asyncio.run(run(Path(folder), **vars(parser.parse_args())))
    print(f"{found.injected.total()} faults: {dict(found.injected)}")
    print(f"{found.leases_lost.total()} leases lost, after: {dict(found.leases_lost)}")
    print(f"{found.endings.total()} matches: {dict(found.endings)}")
    print(f"{found.tournaments} tournaments, of {found.tournament_deals} deals")
    print(f"{found.moves:,} confirmed moves, {found.returns:,} reconnections")
    print(f"{found.record_bytes / max(found.moves, 1):.0f} bytes of records in Redis for each move")
    print(f"{len(found.wrong)} things wrong")
    for fault, count in Counter(found.wrong).most_common(20):
        print(f"  {count} × {fault}")
    sys.exit(bool(found.wrong))


if __name__ == "__main__":
    main()
