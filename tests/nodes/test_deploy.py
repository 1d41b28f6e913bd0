"""Runs what docker-compose.yml would, as plain processes: no container is built or started."""

import asyncio
import json
import re
import shutil
import signal
import ssl
import sys
from pathlib import Path

import yaml
from websockets.asyncio.client import connect

from solitaire_server.net.link import HEADER
from tests.nodes.cluster import ROOT, environment, eventually, fetch
from tests.support.redis import certificate

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def with_defaults(text):
    return re.sub(r"\$\{\w+:-(.*?)\}", r"\1", text)


async def start_services(cluster, **more):
    program, *options = map(with_defaults, SERVICES["redis"]["command"])
    assert program == "redis-server"
    redis = cluster.start_redis(options)

    def start(service):
        program, *arguments = service["command"]
        here = {"DSOL_REDIS": redis.url, "DSOL_ADVERTISE": "127.0.0.1"}
        here["DSOL_TRUSTED_PROXIES"] = "127.0.0.0/8"
        assert here.keys() == service["environment"].keys()
        command = shutil.which(program, path=Path(sys.executable).parent), *arguments
        return cluster.start_node(command, **here, **more)

    await asyncio.gather(start(SERVICES["node1"]), start(SERVICES["node2"]))


async def health_check(node):
    _, _, *arguments = SERVICES["node1"]["healthcheck"]["test"]
    env = environment({"DSOL_PORT": str(node.port)})
    check = await asyncio.create_subprocess_exec(sys.executable, *arguments, env=env)
    return await check.wait()


def test_only_the_balancer_is_published_and_it_is_given_every_variable_that_it_reads():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["balancer"]
    read = re.findall(r"\$(DSOL_\w+)", (ROOT / "deploy/haproxy.cfg").read_text())
    assert set(read) == set(SERVICES["balancer"]["environment"])


async def test_the_services_carry_a_match_and_report_their_health(cluster, begin):
    await start_services(cluster)
    balancer = await cluster.start_balancer()
    bout = await begin(balancer.url)
    assert await bout.faults() == []
    assert (await fetch(balancer.port, "/"))[0] == 200
    assert (await fetch(balancer.port, "/metrics"))[0] == 404
    node = cluster.nodes[0]
    assert "Redis" not in node.log.read_text()
    assert await health_check(node) == 0
    cluster.redis.kill()
    await eventually(node.is_unhealthy)
    assert await health_check(node) == 1


async def test_the_balancer_keeps_a_rooms_players_on_its_node(cluster, player):
    url, rooms = await cluster.start(by_room=True, DSOL_COUNTDOWN_MS="60000"), 20
    north, south = await player(url, "north"), await player(url, "south")
    for _ in range(rooms):
        await south.join((await north.host()).code)
    assert all([await node.metric("dsol_rooms") for node in cluster.nodes])
    # A piped seat would count on both. Each node may also have a health check, and our request.
    sockets = sum([await node.metric("dsol_connections") for node in cluster.nodes])
    assert sockets <= 2 * rooms + len([north, south]) + 2 * 2


async def test_the_balancer_stops_at_once_though_players_are_connected(cluster, begin):
    await start_services(cluster)
    balancer = await cluster.start_balancer()
    await begin(balancer.url)
    balancer.process.send_signal(getattr(signal, SERVICES["balancer"]["stop_signal"]))
    await balancer.process.wait()


def test_the_image_is_given_every_file_that_its_build_names():
    named = re.findall(r"/source/(\S+)", (ROOT / "deploy/Dockerfile").read_text())
    assert named == ["requirements.lock"]
    assert "!requirements.lock" in (ROOT / ".dockerignore").read_text().split()


async def test_the_balancer_serves_tls_and_a_client_cannot_choose_its_address(cluster, tmp_path):
    await start_services(cluster, DSOL_MAX_IDENTITIES_PER_HOUR="1")
    public, key = await asyncio.to_thread(certificate, tmp_path)
    both = tmp_path / "site.pem"
    both.write_text(public.read_text() + key.read_text())
    port = (await cluster.start_balancer(DSOL_CERTIFICATE=str(both))).port
    tls = ssl.create_default_context(cafile=public)
    assert (await fetch(port, "/api/ladder", tls=tls))[0] == 200
    assert 'og:image" content="https://' in (await fetch(port, "/", tls=tls))[1]
    assert (await fetch(port, "/api/ladder", f"{HEADER}: a 192.0.2.1 0 b", tls=tls))[0] == 403

    async def hello(number):
        forged = {"X-Forwarded-For": f"192.0.2.{number}"}
        url = f"wss://127.0.0.1:{port}/ws"
        async with connect(url, ssl=tls, additional_headers=forged, proxy=None) as socket:
            await socket.send(json.dumps({"type": "hello", "id": 1, "name": "north"}))
            answer = json.loads(await socket.recv())
        return answer.get("code", answer["type"])

    # Each of the two nodes allows an address one new player.
    assert {await hello(number) for number in range(3)} == {"welcome", "too_many"}
