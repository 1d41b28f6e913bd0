import asyncio
import socket
from types import SimpleNamespace

import pytest

from solitaire_client import RefusedError, UnreachableError, connect
from solitaire_client.home import lan, private
from solitaire_client.home.visit import Visit
from solitaire_server.stores.sqlite.backend import FILE


async def kill(process):
    process.kill()
    await asyncio.to_thread(process.wait)


async def test_windows_share_one_server_which_leaves_after_the_last(private_servers, monkeypatch):
    monkeypatch.setenv("DSOL_LINGER_SECONDS", "2")
    monkeypatch.setenv("DSOL_REDIS", "meant for another server")
    async with Visit(None) as one, Visit(None) as other:
        assert private_servers == []
        clients = await asyncio.gather(one.client(), other.client())
        assert {client.server for client in clients} == {await private.running_address()}
        assert clients[0].private
        with pytest.raises(RefusedError, match="another machine needs its link"):
            await one.join("AAA-AAA")
    assert await asyncio.to_thread(private_servers[-1].wait) == 0
    assert await private.running_address() is None


async def test_a_killed_server_returns_on_its_port_or_another_with_every_move(private_servers):
    async with Visit(None) as visit:
        room = await (await visit.client()).host(mode="solo")
        await room.move("draw")
        port = private.remembered_port()
        await kill(private_servers[-1])
        await room.move("draw")
        assert private.remembered_port() == port

    private_servers[-1].kill()
    private_servers[-1].wait()
    with socket.create_server(("127.0.0.1", port)):
        async with Visit(None) as visit:
            assert (await visit.join(room.code)).view.layouts[0].moves == 2
            assert private.remembered_port() != port


async def test_a_server_that_cannot_start_says_why(private_servers, own_home):
    private.data_folder().mkdir(parents=True)
    (private.data_folder() / FILE).write_text("no database " * 100)
    with pytest.raises(UnreachableError, match=r"did not start: dsol-server: .*server\.log"):
        await private.ensure_running()


async def test_a_friend_reaches_it_through_the_relay_until_that_closes(
    private_servers, monkeypatch
):
    monkeypatch.setattr(lan, "DEFAULT_PORT", 0)
    async with Visit(None) as visit, Visit(None) as second_window:
        hosted = await (await visit.client()).host()
        await second_window.follow(visit.link("join", hosted.code))
        assert second_window.private

        (address,) = await visit.open_to_lan()
        assert visit.link("join", hosted.code) == f"http://{address}/join/{hosted.code}"
        async with connect(address, name="south", patience=0) as friend:
            room = await friend.join(hosted.code)
            await asyncio.gather(room.ready(), hosted.ready())
            await room.until(lambda: room.state.phase == "playing")
            assert await room.move("draw") == "draw"
            await visit.close_to_guests()
            await room.until(lambda: not room.connected)
        await hosted.until(lambda: not hosted.state.seats[1].present)


def test_the_address_that_a_friend_can_most_likely_reach_comes_first(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth1": "169.254.3.4",
        "eth2": ("fe80::1", 0, 2),
        "wg0": "10.0.0.2",
        "wlan0": "192.168.1.20",
    }
    adapters = [SimpleNamespace(nice_name=k, ips=[SimpleNamespace(ip=v)]) for k, v in found.items()]
    monkeypatch.setattr(lan.ifaddr, "get_adapters", lambda: adapters)
    for default, first in (("169.254.3.4", "169.254.3.4"), ("10.0.0.2", "192.168.1.20")):
        monkeypatch.setattr(lan, "address_towards", lambda _, default=default: default)
        assert lan.own_addresses()[0] == first
    monkeypatch.setattr(lan, "address_towards", lambda _: None)
    assert lan.own_addresses() == ["192.168.1.20", "169.254.3.4", "172.17.0.1", "10.0.0.2"]


def test_the_route_to_a_host_gives_this_machines_address_on_it():
    assert lan.address_towards("127.0.0.1") == "127.0.0.1"
