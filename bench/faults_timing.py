"""How long players are without their room when a node is killed, stopped or frozen for good.

    python -m bench.faults_timing [--matches 100] [--rounds 5]

Three nodes with the default lease, behind the balancer, on a Redis with `appendfsync always`.
A wait runs from the signal until both seats of a match have had a new move confirmed.
"""

import argparse
import asyncio
import signal
import statistics
import tempfile
import time
from pathlib import Path

from bench.faults import begin_on_three_nodes
from solitaire_server.settings import Settings
from tests.nodes.cluster import Cluster
from tests.nodes.witness import Bout

SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP)


async def waits_after(number: signal.Signals, matches: int, folder: Path) -> list[float]:
    async with Cluster(folder) as cluster:
        bouts = await begin_on_three_nodes(cluster, matches, Settings().lease_ms, by_room=True)
        await asyncio.gather(*(bout.draw(50) for bout in bouts))
        began = time.monotonic()
        cluster.nodes[0].process.send_signal(number)

        async def wait(bout: Bout) -> float:
            # A node that is stopping may yet confirm the first.
            await bout.draw(2)
            return time.monotonic() - began

        waits = await asyncio.gather(*map(wait, bouts))
        assert not any(await asyncio.gather(*(bout.faults() for bout in bouts)))
        cut_off = (any(seat.breaks for seat in bout.seats) for bout in bouts)
        return [wait for wait, was in zip(waits, cut_off, strict=True) if was]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    for number in SIGNALS:
        waits = []
        for _ in range(options.rounds):
            with tempfile.TemporaryDirectory() as folder:
                waits += asyncio.run(waits_after(number, options.matches, Path(folder)))
        print(
            f"{number.name}: {len(waits)} matches cut off; back after"
            f" {statistics.median(waits):.2f} s at the median, {max(waits):.2f} s at worst",
            flush=True,
        )


if __name__ == "__main__":
    main()
