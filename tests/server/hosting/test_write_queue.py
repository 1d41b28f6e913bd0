"""All rooms share one write, and one room's fault must stay its own."""

import asyncio

import pytest

from solitaire_server.errors import StoreError
from solitaire_server.hosting import hosted, writer
from solitaire_server.stores import operations as op
from tests.server.hindrances import SlowWrites
from tests.server.wire import eventually


@pytest.mark.parametrize("key", ["\ud800", None], ids=["refused", "not even sent"])
async def test_a_result_that_cannot_be_stored_harms_no_other_room(
    serve, store, wires, monkeypatch, caplog, key
):
    server = await serve(store, lease_ms=3000)
    node, (first, bad, other) = server.lease.node, [await wires.alone(server) for _ in range(3)]
    unstorable = [[op.Put(key or object(), "field", b"")]]
    monkeypatch.setattr(server.registry.settlement, "of_result", lambda _: unstorable)
    slow = SlowWrites(server, monkeypatch)
    await first.send("move", id=1, move="draw")
    await slow.reached.wait()
    verdicts = asyncio.gather(bad.ask("resign"), other.ask("move", move="draw"))
    while not all(server.registry.hosted[each.code].journal.outbox for each in (bad, other)):  # noqa: ASYNC110
        await asyncio.sleep(0)
    slow.go.set()
    closed, moved = await verdicts
    assert (closed.get("code"), moved["type"], server.lease.node) == ("internal", "delta", node)
    assert bad.code in [getattr(record, "room", None) for record in caplog.records]


async def test_a_message_that_cannot_be_sent_harms_no_other_room(server, wires, monkeypatch):
    bad, other = await wires.alone(server), await wires.alone(server)
    with monkeypatch.context() as patch:
        patch.setattr(hosted, "deliver", None)
        assert (await bad.ask("move", move="draw"))["code"] == "internal"
    assert (await other.ask("move", move="draw"))["type"] == "delta"
    back = await wires.join(server, bad.code, bad.token)
    assert back.first["recent"] == [[1, "draw"]]


async def test_more_rooms_than_fit_in_a_write_are_stored_in_turn(server, wires, monkeypatch):
    players = [await wires.alone(server) for _ in range(6)]
    await server.registry.writer.idle.wait()
    monkeypatch.setattr(writer, "LARGEST_GROUP", 2)
    slow = SlowWrites(server, monkeypatch)
    for each in players:
        await each.send("move", id=1, move="draw")
        await slow.reached.wait()
    await eventually(lambda: all(server.registry.hosted[p.code].room.playing.made for p in players))
    assert slow.sizes == [1]
    slow.go.set()
    for each in players:
        assert (await each.verdict(1))["played"]["move"] == "draw"
    assert slow.sizes == [1, 2, 2, 1]


async def test_a_write_is_not_tried_again_once_its_lease_is_lost(server, wires, monkeypatch):
    player = await wires.alone(server)
    await server.registry.writer.idle.wait()
    slow = SlowWrites(server, monkeypatch)
    await player.send("move", id=1, move="draw")
    await slow.reached.wait()
    server.lease.lose(server.lease.node, "a test")
    slow.fault = StoreError("It is away.")
    slow.go.set()
    await server.registry.writer.idle.wait()
    assert slow.sizes == [1]
    await server.lease.keep()
    back = await wires.join(server, player.code, player.token)
    assert not back.first.get("recent")
    assert (await back.ask("move", move="draw"))["type"] == "delta"


async def test_the_stores_time_leaves_out_the_rooms_own_work(server, wires, monkeypatch):
    player = await wires.alone(server)
    await server.registry.writer.idle.wait()
    room, seconds = server.registry.hosted[player.code], [0]
    take, sample = room.take, server.metrics.registry.get_sample_value

    def slow_take():
        seconds[0] += 100
        return take()

    monkeypatch.setattr(writer, "perf_counter", lambda: seconds[0])
    monkeypatch.setattr(room, "take", slow_take)
    before = [sample(f"dsol_{name}_seconds_sum") for name in ("store", "move")]
    await player.ask("move", move="draw")
    await server.registry.writer.idle.wait()
    after = [sample(f"dsol_{name}_seconds_sum") for name in ("store", "move")]
    assert after == pytest.approx([before[0], before[1] + 100])
