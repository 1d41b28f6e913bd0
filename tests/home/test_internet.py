"""The tests play Cloudflare's part themselves, on the loopback port that the tunnel is given."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import AsyncExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from solitaire_client import UnreachableError
from solitaire_client.home import gateway, lan
from solitaire_client.home.visit import Visit
from tests.home import cloudflared
from tests.home.cloudflared import HOST
from tests.support.dsol import read_until


@pytest.fixture
def saw(tmp_path, monkeypatch):
    """Puts the stand-in, alone, on PATH. Gives what it was started with."""
    program, seen = tmp_path / "bin/cloudflared", tmp_path / "seen.json"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\n"{sys.executable}" "{cloudflared.__file__}" "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent))
    monkeypatch.setenv("STAND_IN_SAW", str(seen))
    monkeypatch.setenv("TUNNEL_NAME", "the user's own")
    return lambda: json.loads(seen.read_text())


def ends(pid):
    def state():
        command = ["/bin/ps", "-o", "stat=", "-p", str(pid)]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    deadline = time.monotonic() + 20
    while state()[:1] not in ("", "Z") and time.monotonic() < deadline:
        time.sleep(0.02)
    return state()[:1] in ("", "Z")


def dial(port, guest, origin=f"https://{HOST}"):
    link = socket.create_connection(("127.0.0.1", port))
    headers = {"CF-Connecting-IP": guest, "X-Forwarded-For": "127.0.0.1"}
    return connect(f"ws://{HOST}/ws", sock=link, origin=origin, additional_headers=headers)


async def get(port, *paths, host=HOST):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write("".join(f"GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n" for path in paths).encode())
    answer = await reader.read()
    writer.close()
    return answer


async def test_guests_get_in_with_their_own_limits_and_no_metrics(
    private_servers, saw, monkeypatch
):
    monkeypatch.setattr(gateway, "MOST_SOCKETS_EACH", 2)
    async with Visit(None) as visit, AsyncExitStack() as held:
        visit.notify = (told := []).append
        await visit.open_to_internet()
        assert visit.link("join", "K7Q4RX") == f"https://{HOST}/join/K7Q-4RX"
        assert "Anyone with the link" in told[0]
        arguments = saw()["arguments"]
        assert ("--config" in arguments, saw()["variables"]) == (True, [])
        port = urlsplit(arguments[arguments.index("--url") + 1]).port

        assert (await get(port, "/")).startswith(b"HTTP/1.1 200")
        assert (await get(port, "/", host="evil.example")).startswith(b"HTTP/1.1 403")
        for paths in (["/metrics"], ["/metrics?x"], ["/healthz", "/metrics"]):
            assert b"dsol_rooms" not in await get(port, *paths)
        with pytest.raises(InvalidStatus, match="403"):
            await dial(port, "192.0.2.3", "https://evil.example")

        async def guess(guest, times):
            line = await held.enter_async_context(dial(port, guest))
            for message in [{"type": "hello"}, *[{"type": "sign_in", "code": "A"}] * times]:
                await line.send(json.dumps(message | {"id": 1}))
                answer = json.loads(await line.recv())
            return answer["code"]

        assert await guess("192.0.2.1", 62) == await guess("192.0.2.1", 1) == "too_many"
        with pytest.raises(InvalidStatus, match="429"):
            await dial(port, "192.0.2.1")
        assert await guess("192.0.2.2", 1) == "not_found"
    assert ends(saw()["pid"])


async def test_the_local_network_gets_no_metrics_either(private_servers, monkeypatch):
    monkeypatch.setattr(lan, "DEFAULT_PORT", 0)
    async with Visit(None) as visit:
        (address,) = await visit.open_to_lan()
        port = int(address.rpartition(":")[2])
        assert (await get(port, "/healthz", host=address)).startswith(b"HTTP/1.1 200")
        assert (await get(port, "/metrics", host=address)).startswith(b"HTTP/1.1 404")


async def test_a_tunnel_that_fails_or_stops_is_told(private_servers, saw, monkeypatch):
    async with Visit(None) as visit:
        told = asyncio.Queue()
        await visit.open_to_internet()
        visit.notify = told.put_nowait
        os.kill(saw()["pid"], signal.SIGKILL)
        assert "no longer works" in await told.get()
        assert not visit.reachable
        monkeypatch.setattr(lan, "DEFAULT_PORT", 0)
        (address,) = await visit.open_to_lan()
        assert visit.site == f"http://{address}"
        await visit.open_to_internet()
        await visit.close_to_guests()
        assert "is open to the internet" in told.get_nowait()
        assert "is closed to the internet" in told.get_nowait()
        monkeypatch.setenv("STAND_IN_OFFLINE", "1")
        with pytest.raises(UnreachableError, match="stopped: failed to request quick Tunnel"):
            await visit.open_to_internet()


async def test_the_tunnel_ends_with_a_killed_command(private_servers, saw, spawn):
    async with Visit(None) as keeps_the_server:
        await keeps_the_server.client()
        host = spawn("host", "--internet")
        assert f"https://{HOST}/join/" in await asyncio.to_thread(read_until, host, "dsol join")
        host.kill()
        assert await asyncio.to_thread(ends, saw()["pid"])


def test_without_cloudflared_it_says_how_to_get_it(dsol, monkeypatch, tmp_path, own_home):
    monkeypatch.setenv("PATH", str(tmp_path))
    ran = dsol("host", "--internet")
    assert (ran.code, "brew install cloudflared" in ran.err) == (2, True)
    assert not Path(own_home).exists()
    assert "does not go with" in dsol("host", "--internet", "--server", "127.0.0.1:1").err
