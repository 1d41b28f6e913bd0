import asyncio
import os
import socket

import pytest

from solitaire_client import UnreachableError, connect
from solitaire_client.library.opening import proxy_for


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize(
    "host", ["localhost", "192.168.1.20", "10.1.2.3", "100.64.0.7", "[fd00::1]", "den", "den.local"]
)
def test_a_local_network_is_reached_without_the_proxy(monkeypatch, host):
    monkeypatch.setenv("http_proxy", "127.0.0.1:3128")
    assert proxy_for(f"ws://{host}:5252") is None
    assert proxy_for("ws://cards.example") == "http://127.0.0.1:3128"
    monkeypatch.setenv("no_proxy", "cards.example")
    assert proxy_for("ws://cards.example:5252") is None


async def fault_through(monkeypatch, proxy):
    monkeypatch.setenv("https_proxy", proxy)
    with pytest.raises(UnreachableError) as raised:
        async with connect("cards.example"):
            pass
    return str(raised.value)


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [("http", "the proxy does not answer"), ("socks5", "python-socks"), ("ftp", "not valid")],
)
async def test_a_proxy_at_fault_is_named_without_its_password(monkeypatch, scheme, cause):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{dead.getsockname()[1]}"
        fault = await fault_through(monkeypatch, f"{scheme}://me:secret@{place}")
    assert f"through the proxy {place}: " in fault
    assert cause in fault
    assert "secret" not in fault


async def test_a_proxy_that_refuses_is_blamed(monkeypatch):
    async def refuse(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as proxy:
        port = proxy.sockets[0].getsockname()[1]
        fault = await fault_through(monkeypatch, f"http://127.0.0.1:{port}")
    assert "the proxy did not make the connection" in fault
