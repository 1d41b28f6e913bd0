"""What one grouped write of moves costs a node and its Redis, for each `appendfsync`.

python -m bench.appends [--writes N]
"""

import argparse
import asyncio
import statistics
import tempfile
import time

from solitaire_server.rooms.log import Moved, pack
from solitaire_server.stores.operations import Append
from solitaire_server.stores.redis import open_redis
from tests.stores.filling import own, refused
from tests.support.redis import RedisServer

GROUPS = (1, 10, 100)
MOVE = pack(Moved(123_456, 1, 200, "9D t4 t7"))


async def measure(redis: RedisServer, setting: str, writes: int) -> None:
    def redis_cpu() -> float:
        info = redis.client().info("cpu")
        return info["used_cpu_sys"] + info["used_cpu_user"]

    store = await open_redis(redis.url)
    for size in GROUPS:
        codes = [f"{size}-{number}" for number in range(size)]
        for code in codes:
            await own(store, code)
        batches = [[Append(code, "t1", n, [MOVE]) for code in codes] for n in range(writes)]
        waits, theirs, ours = [], redis_cpu(), time.process_time()
        for batch in batches:
            began = time.perf_counter()
            assert not await refused(store.backend.append, "north", batch)
            waits.append(time.perf_counter() - began)
        ours, theirs = time.process_time() - ours, redis_cpu() - theirs
        print(
            f"appendfsync {setting:8} {size:3} moves a write: node {ours / writes * 1e6:4.0f} µs,"
            f" Redis {theirs / writes * 1e6:4.0f} µs, wait {statistics.median(waits) * 1e3:.2f} ms"
        )
    await store.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--writes", type=int, default=1000)
    writes = parser.parse_args().writes
    try:
        from uvloop import run
    except ImportError:
        run = asyncio.run
    for setting in ("everysec", "always"):
        options = "--appendonly", "yes", "--appendfsync", setting
        with tempfile.TemporaryDirectory() as folder, RedisServer(folder, *options) as redis:
            run(measure(redis, setting, writes))


if __name__ == "__main__":
    main()
