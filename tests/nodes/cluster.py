"""Real processes on loopback: nodes, their Redis, and the balancer that we ship."""

import asyncio
import json
import os
import re
import signal
import socket
import sys
from contextlib import AsyncExitStack, suppress
from inspect import isawaitable
from pathlib import Path

from tests.support.redis import ON_DISK, RedisServer, program

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SERVER = (sys.executable, "-m", "solitaire_server")
BRISK = {
    "DSOL_COUNTDOWN_MS": "0",
    "DSOL_DEAL_AHEAD": "no",
    "DSOL_LEASE_MS": "1000",
    # Every player here comes from one address.
    "DSOL_MAX_CONNECTIONS_PER_ADDRESS": "5000",
    "DSOL_MAX_REQUESTS_PER_SECOND": "5000",
    "DSOL_MAX_IDENTITIES_PER_HOUR": "50000",
    "DSOL_MAX_ROOMS_PER_HOUR": "50000",
}


def environment(settings=()):
    """Ours, without whatever `DSOL_…` variables the developer has set."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DSOL_")}
    return inherited | dict(settings)


async def eventually(check):
    """For what another process does, of which no event tells us."""
    while True:
        answer = check()
        if answer := await answer if isawaitable(answer) else answer:
            return answer
        await asyncio.sleep(0.02)


async def fetch(port, path, *headers, tls=None):
    """The status and body of a GET, or (0, "") if nothing answers."""
    with suppress(OSError):
        reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=tls)
        try:
            lines = f"GET {path} HTTP/1.1", f"Host: 127.0.0.1:{port}", "Connection: close", *headers
            writer.write("".join(f"{line}\r\n" for line in (*lines, "")).encode())
            head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
        finally:
            writer.close()
        if head:
            return int(head.split()[1]), body
    return 0, ""


class Process:
    port = 0
    process = None

    def __init__(self, log):
        self.log = log

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}"

    async def kill(self):
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.process.wait()

    async def launch(self, *command, **options):
        with self.log.open("a") as log:
            options.setdefault("stdout", log)
            self.process = await asyncio.create_subprocess_exec(*command, stderr=log, **options)


class Node(Process):
    def __init__(self, log, settings, command):
        super().__init__(log)
        self.settings, self._command = settings, command

    async def start(self):
        """A restart keeps the port."""
        env = environment(self.settings | {"DSOL_PORT": str(self.port)})
        await self.launch(*self._command, env=env, stdout=asyncio.subprocess.PIPE)
        line = (await self.process.stdout.readline()).decode()
        assert re.match("listening on wss?://127.0.0.1:", line), self.log.read_text()
        self.port = int(line.rpartition(":")[2])

    async def stop(self):
        self.process.terminate()
        assert await self.process.wait() == 0, self.log.read_text()

    def events(self, name):
        lines = map(json.loads, self.log.read_text().splitlines())
        return [line for line in lines if line["event"] == name]

    def pause(self):
        self.process.send_signal(signal.SIGSTOP)

    def wake(self):
        self.process.send_signal(signal.SIGCONT)

    async def is_unhealthy(self):
        return (await fetch(self.port, "/healthz"))[0] != 200

    async def metric(self, name):
        _, body = await fetch(self.port, "/metrics")
        return float(re.search(rf"^{name} (\S+)$", body, re.MULTILINE)[1])


class Balancer(Process):
    async def start(self, nodes, settings, by_room):
        """Runs deploy/haproxy.cfg as it is, but for a line for each node past the second. Unless
        `by_room`, it scatters a room's players as any balancer might, so that moves are piped."""
        more = "".join(f'\n    server node{n} "$DSOL_NODE{n}"' for n in range(3, len(nodes) + 1))
        shipped = (ROOT / "deploy/haproxy.cfg").read_text()
        if not by_room:
            shipped = shipped.replace("balance hash var(txn.room)", "balance roundrobin")
        config = self.log.with_suffix(".cfg")
        config.write_text(shipped.replace('"$DSOL_NODE2"', '"$DSOL_NODE2"' + more))
        with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
            self.port = listener.getsockname()[1]
            settings = settings | {
                "DSOL_LISTEN": f"fd@{listener.fileno()}",
                # Never asked, as every node is given by its address.
                "DSOL_RESOLVER": f"127.0.0.1:{self.port}",
                **{f"DSOL_NODE{n}": f"127.0.0.1:{node.port}" for n, node in enumerate(nodes, 1)},
            }
            command = program("haproxy", "haproxy"), "-db", "-n", "2000", "-f", config
            await self.launch(*command, env=environment(settings), pass_fds=[listener.fileno()])


class Front(Process):
    """Runs front.py."""

    round_trip_ms = 0

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    async def start(self, redis):
        pipe = asyncio.subprocess.PIPE
        await self.launch(sys.executable, "-P", HERE / "front.py", stdin=pipe, stdout=pipe)
        await self.point_at(redis)

    async def point_at(self, redis):
        """Connections that are open stay where they are."""
        self._redis = redis
        await self.delay(self.round_trip_ms)

    async def delay(self, round_trip_ms):
        self.round_trip_ms = round_trip_ms
        self.process.stdin.write(b"%d %d\n" % (self._redis.port, round_trip_ms))
        self.port = int(await self.process.stdout.readline())


class Cluster(AsyncExitStack):
    """Starts processes, and ends them all on the way out."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.nodes = []
        self.redis = self.front = self._demoted = None

    def start_redis(self, options=ON_DISK, password=None):
        redis = RedisServer(self.folder / "redis", *options, password=password)
        self.redis = self.enter_context(redis)
        return redis

    async def start_front(self):
        """Nodes that start from now on reach Redis through it."""
        self.front = Front(self.folder / "front.log")
        self.push_async_callback(self.front.kill)
        await self.front.start(self.redis)
        return self.front

    async def fail_over(self):
        """Promotes a replica that has everything. The old primary keeps its connections, and
        answers READONLY on them until the next failover."""
        if self._demoted:
            self._demoted.kill()
        old, folder = self.redis, self.folder / f"redis-{self.redis.port}"
        new = RedisServer(folder, *old.options)
        self.callback(new.kill)
        await asyncio.to_thread(new.start)
        with old.client() as primary, new.client() as replica:
            primary.config_set("repl-diskless-sync-delay", 0)
            replica.replicaof("127.0.0.1", old.port)

            def is_ready():
                info = replica.info()
                on_disk = not (info["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"])
                online = primary.info("replication").get("slave0", {}).get("state") == "online"
                return online and on_disk and info["master_link_status"] == "up"

            await eventually(is_ready)
            primary.execute_command("FAILOVER")
            await eventually(lambda: replica.info("replication")["role"] == "master")
        self.redis, self._demoted = new, old
        await self.front.point_at(new)

    async def start_node(self, command=SERVER, **settings):
        redis = self.front or self.redis
        store = {"DSOL_REDIS": redis.url} if redis else {"DSOL_DATA": f"{self.folder}/data"}
        node = Node(self.folder / f"node{len(self.nodes)}.log", BRISK | store | settings, command)
        self.nodes.append(node)
        self.push_async_callback(node.kill)
        await node.start()
        return node

    async def start_balancer(self, *, by_room=True, **settings):
        balancer = Balancer(self.folder / "balancer.log")
        self.push_async_callback(balancer.kill)
        await balancer.start(self.nodes, {"DSOL_CERTIFICATE": ""} | settings, by_room)
        return balancer

    async def start(self, count=2, *, by_room=False, **settings):
        """Starts Redis, if need be, then nodes behind a balancer, whose address it returns."""
        if not self.redis:
            self.start_redis()
        await asyncio.gather(*(self.start_node(**settings) for _ in range(count)))
        return (await self.start_balancer(by_room=by_room)).url

    async def owner(self):
        """The node that has the one room in play."""

        async def holders():
            return [node for node in self.nodes if await node.metric("dsol_rooms")]

        [node] = await eventually(holders)
        return node

    def leases_lost(self):
        return sum(node.log.read_text().count('"lease lost"') for node in self.nodes)

    def errors(self):
        lines = (line for node in self.nodes for line in node.log.read_text().splitlines())
        return [line for line in lines if not re.search('"level": "(info|warning)"', line)]
