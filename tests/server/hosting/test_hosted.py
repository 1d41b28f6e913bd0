"""Rooms over real sockets and real stores: races, coming back, and storing before showing."""

import asyncio
import json
import re

import pytest

from solitaire_client import Refused, RefusedError, Said
from solitaire_client.library import room_socket
from solitaire_engine.records.verify import verify
from solitaire_server.errors import StoreError
from tests.server.hindrances import SlowWrites, delayed
from tests.server.sitting import cards_in, contested_deal
from tests.server.wire import eventually, start, start_match
from tests.support.serving import HandClock

MINUTE = 60_000


async def event(room, kind):
    async for each in room.events():
        if isinstance(each, kind):
            return each
    raise AssertionError(f"closed first: {room.closed}")


async def test_two_unrelated_moves_at_once_both_succeed(server, player):
    north, south = await start_match(await player(server, "north"), await player(server, "south"))
    assert await asyncio.gather(north.move("draw"), south.move("draw")) == ["draw", "draw"]
    for room in (north, south):
        await room.until(lambda room=room: all(each.moves for each in room.view.layouts))
    assert north.view == south.view


async def test_three_moves_in_flight_get_three_verdicts_when_the_first_loses(serve, player):
    seed, ace, claims = contested_deal()
    server = await serve(seeds=lambda: seed, hold_ms=0)
    north, south = await start_match(await player(server, "north"), await player(server, "south"))
    await north.move(ace)
    await south.until(lambda: south.view.layouts[0].home)
    hosted = next(iter(server.registry.hosted.values()))
    hosted.journal.listeners[1].transport.pause_reading()
    verdicts = [south.move(claims[1]), south.move("draw"), south.move("draw")]
    assert south.view.layouts[1].home == 1
    assert south.blind
    await north.move(claims[0])
    hosted.journal.listeners[1].transport.resume_reading()
    lost, *drawn = await asyncio.gather(*verdicts, return_exceptions=True)
    assert (lost.code, drawn) == ("beaten", ["draw", "draw"])
    assert south.view == hosted.room.match.table.view
    assert cards_in(south.view) == 104


async def test_a_slower_link_wins_the_spot_that_it_reacted_to_first(serve, player):
    seed, ace, claims = contested_deal()
    # The room's clock stands still, so the hold lasts however slow this machine is.
    server = await serve(seeds=lambda: seed, clock=HandClock())
    async with delayed(server, 60) as far:
        near, slow = await start_match(await player(server, "north"), await player(far, "south"))
        await near.until(lambda: None not in near.pings and near.pings[0] + 50 < near.pings[1])
        assert near.pings[1] >= 115
        await near.move(ace)
        await slow.until(lambda: slow.view.layouts[0].home)
        first, second = near.move(claims[0]), slow.move(claims[1])
        assert (await second).startswith(claims[1])
        with pytest.raises(RefusedError, match="first, by") as lost:
            await first
        assert 50 < lost.value.by_ms <= 150


async def test_of_three_joins_at_once_with_a_slow_store_two_are_seated(
    serve, store, wires, monkeypatch
):
    server = await serve(store)
    people = [await wires.lobby(server, name) for name in ("north", "south", "east")]
    code = (await people[0].ask("host"))["code"]
    slow = SlowWrites(server, monkeypatch)
    joins = asyncio.gather(*(wires.join(server, code, each.token) for each in people))
    await slow.reached.wait()
    await eventually(lambda: all(server.registry.hosted[code].room.seats))
    slow.go.set()
    outcomes = [str(wire.first.get("seat", wire.first["code"])) for wire in await joins]
    assert sorted(outcomes) == ["0", "1", "room_full"]


async def test_nothing_is_shown_before_it_is_stored(server, wires, monkeypatch):
    north, south = await wires.match(server)
    seq = (await south.sync())["seq"]
    slow = SlowWrites(server, monkeypatch)
    await north.send("move", id=9, move="draw")
    await slow.reached.wait()
    await south.send("move", id=9, move="KS t9 f")
    await south.send("sync")
    await south.send("ping")
    assert (await south.next("pong", "delta", "refused", "snapshot"))["seq"] == seq
    slow.go.set()
    order = [(await south.next("delta", "refused", "snapshot"))["type"] for _ in range(3)]
    assert order == ["delta", "refused", "snapshot"]


@pytest.mark.parametrize("written", [True, False])
async def test_a_move_whose_reply_was_lost_is_applied_once(
    serve, store, player, monkeypatch, written
):
    server = await serve(store)
    north, south = await start_match(await player(server, "north"), await player(server, "south"))
    slow = SlowWrites(server, monkeypatch, after=written)
    node, verdict = server.lease.node, north.move("draw")
    await slow.reached.wait()
    slow.fault = StoreError("lost")
    slow.go.set()
    assert await verdict == "draw"
    await south.until(lambda: south.view.layouts[0].moves and south.state.seats[0].present)
    assert [each.moves for each in south.view.layouts] == [1, 0]
    assert (south.state.phase, server.lease.node) == ("playing", node)


async def test_the_newer_socket_wins_and_the_old_one_frees_nothing(server, wires):
    old, south = await wires.match(server)
    new = await wires.join(server, old.code, old.token)
    assert (await old.next("closed"))["code"] == "replaced"
    sockets = len(server.listener.connections)
    old.drop()
    assert (await new.ask("move", move="draw"))["type"] == "delta"
    await eventually(lambda: len(server.listener.connections) <= sockets)
    assert (await south.sync())["room"]["seats"][0] == {"name": "north", "present": True}


async def test_nothing_that_an_opponent_or_watcher_was_sent_takes_a_seat(server, wires):
    north, south = await wires.match(server)
    watcher = await wires.join(server, north.first["watch_code"])
    await north.ask("resign")
    for wire in (south, watcher):
        await wire.sync()
    assert north.first["code"] not in "".join(watcher.frames)
    sent = set(re.findall(r'"([^"]{5,64})"', "".join(south.frames + watcher.frames)))
    ids = {text for text in sent if not re.fullmatch(r"[a-z_ ]+", text) and " " not in text}
    assert len(ids) >= 5
    for token in ids:
        assert (await wires.join(server, north.code, token)).first["code"] == "unknown_token"
    assert (await watcher.ask("resign"))["code"] == "not_allowed"
    again = await wires.join(server, north.first["watch_code"], north.token)
    assert "seat" not in again.first


async def test_a_client_that_lost_the_last_delta_catches_up_while_idle(server, player, monkeypatch):
    monkeypatch.setattr(room_socket, "QUIET_FOR", 0.05)
    north, south = await start_match(await player(server, "north"), await player(server, "south"))
    hosted = next(iter(server.registry.hosted.values()))
    socket = hosted.journal.listeners[1]
    hosted.journal.listen(1, None)
    await north.move("draw")
    hosted.journal.listen(1, socket)
    await south.until(lambda: south.view == north.view)


async def test_a_match_survives_both_dropping_and_ends_when_one_stays_away(serve, store, wires):
    server = await serve(store, HandClock())
    north, south = await wires.match(server)
    room = server.registry.hosted[north.code].room
    north.drop()
    south.drop()
    await eventually(lambda: not any(seat.present for seat in room.seats))
    server.clock.advance(10_000)
    north = await wires.join(server, north.code, north.token)
    assert north.first["room"]["phase"] == "playing"
    server.clock.advance(50_000)
    result = (await north.sync())["room"]["result"]
    assert (result["cause"], result["winner"]) == ("away", 0)


async def test_a_match_that_nobody_comes_back_to_gets_its_result(serve, store, wires, player):
    clock = HandClock()
    lost = await serve(store, clock)
    north, _ = await wires.match(lost)
    await lost.stop()
    server = await serve(store, clock)
    clock.advance(MINUTE)
    await server.registry.sweep()
    await eventually(lambda: north.code in server.registry.hosted)
    clock.advance(2 * MINUTE)
    await eventually(lambda: not server.registry.hosted)
    (game,) = (await (await player(server, token=north.token)).profile()).history
    assert (game.cause, game.opponent) == ("away", "south")


async def test_a_game_alone_costs_no_memory_and_resumes_days_later(serve, store, player):
    clock = HandClock()
    first = await serve(store, clock)
    client = await player(first, "north")
    rooms = [await client.host(game, mode="solo", deal="7") for game in ("caprice", "klondike")]
    dealt = rooms[1].view
    for room in rooms:
        await room.move("draw")
        clock.advance(1000)
        await room.close()
    await eventually(lambda: not first.registry.hosted)
    await first.stop()
    clock.advance(5 * 24 * 60 * MINUTE)
    client = await player(await serve(store, clock), token=client.token)
    saved = {each.game: each for each in await client.saved()}
    assert (len(saved), saved["klondike"].moves) == (2, 1)
    room = await client.join(saved["klondike"].code)
    await room.undo()
    assert room.view == dealt
    assert room.state.can_redo
    assert (await client.host(mode="solo", deal=room.state.deal_code.lower())).view == dealt


async def test_watchers_follow_from_any_point_and_hear_the_phrases(server, player):
    north, south = await start_match(await player(server, "north"), await player(server, "south"))
    audience, watchers = await player(server), []
    for _ in range(20):
        verdict = north.move("draw")
        watchers.append(await audience.join(north.watch_code))
        await verdict
    south.say("Good game")
    south.say("free chat")
    assert (await event(south, Refused)).code == "bad_request"
    for watcher in watchers:
        assert await event(watcher, Said) == Said(1, "Good game")
        assert (watcher.view, watcher.seat, watcher.code) == (north.view, None, None)
        assert len(watcher.pings) == 2


async def test_a_finished_match_has_a_record_that_matches_its_opening_hash(serve, store, player):
    server = await serve(store)
    client = await player(server, "north")
    north, south = await start_match(client, await player(server, "south"))
    opened_with = north.state.seed_hash
    await north.move("draw")
    await south.resign()
    await client.rename("Nord")
    record = await client.record(south.state.result.record.lower())
    assert verify(record).valid
    assert (record.seed_hash, record.names) == (opened_with, ("Nord", "south"))
    await start(north, south)
    assert north.state.seed_hash != opened_with


async def test_legal_moves_and_hints_are_sent_to_a_client_with_no_rules(server, wires):
    lobby = await wires.lobby(server)
    code = (await lobby.ask("host", mode="solo"))["code"]
    wire = await wires.join(server, code, lobby.token, legal=True)
    legal = await wire.next("legal")
    await wire.send("ask_hint")
    assert (await wire.next("hint"))["move"] in legal["moves"]
    delta = await wire.ask("move", move="draw")
    assert (await wire.next("legal"))["seq"] == delta["seq"]
    north, _ = await wires.match(server)
    await north.send("ask_hint")
    assert (await north.next("refused"))["code"] == "not_allowed"
    assert (await north.ask("undo"))["code"] == "not_allowed"


async def test_a_fault_in_one_room_harms_no_other_and_loses_nothing(server, wires, monkeypatch):
    north, _ = await wires.match(server)
    other = await wires.alone(server)
    await north.ask("move", move="draw")
    monkeypatch.setattr(server.registry.hosted[north.code].room, "play", None)
    closed = await north.ask("move", move="draw")
    assert (closed["code"], closed["retry"]) == ("internal", True)
    assert (await other.ask("move", move="draw"))["type"] == "delta"
    back = await wires.join(server, north.code, north.token)
    assert json.dumps(back.first["recent"][-1]) == '[2, "draw"]'


async def test_a_guest_who_leaves_and_asks_for_a_snapshot_harms_nobody(server, wires, monkeypatch):
    people = [await wires.lobby(server, name) for name in ("north", "south")]
    code = (await people[0].ask("host"))["code"]
    north, south = [await wires.join(server, code, each.token) for each in people]
    slow = SlowWrites(server, monkeypatch)
    await south.send("leave", id=1)
    await south.send("sync")
    await south.send("ping")
    await south.next("pong")
    slow.go.set()
    assert (await south.next("closed"))["code"] == "left"
    assert (await north.sync())["room"]["seats"][1] is None


async def test_leaving_while_the_connection_is_down_still_concedes(server, player):
    north, south = await start_match(await player(server, "north"), await player(server, "south"))
    server.lease.lose(server.lease.node, "for the test")
    await north.until(lambda: not north.connected)
    await asyncio.gather(north.leave(), server.lease.keep())
    await south.until(lambda: south.state.result)
    assert (south.state.result.cause, south.state.result.winner) == ("resigned", 1)


async def test_a_command_never_takes_the_verdict_of_another_windows(
    server, player, wires, monkeypatch
):
    client = await player(server, "north")
    room, back, dial = await client.host(mode="solo"), asyncio.Event(), client._dialer.open

    async def later(*path, **how):
        await back.wait()
        return await dial(*path, **how)

    monkeypatch.setattr(client._dialer, "open", later)
    next(iter(server.registry.hosted.values())).journal.listeners[0].transport.abort()
    await room.until(lambda: not room.connected)
    verdict = room.resign()
    await (await wires.join(server, room.code, client.token)).ask("move", move="draw")
    back.set()
    with pytest.raises(RefusedError, match="not made"):
        await verdict


async def test_a_public_table_is_listed_with_its_score(serve, player):
    seed, ace, _ = contested_deal()
    server = await serve(seeds=lambda: seed)
    client = await player(server, "north")
    north, _ = await start_match(client, await player(server, "south"), public=True)
    await north.move(ace)
    assert [table.home for table in await anext(client.tables())] == [(1, 0)]


async def test_a_join_that_waits_for_the_store_ends_with_its_socket(server, wires, monkeypatch):
    north, asked = await wires.alone(server), asyncio.Event()

    async def never(socket, token):
        asked.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(server.registry.signed_in, "recognise", never)
    again = await wires.open(server, f"/ws/rooms/{north.code}")
    await again.send("join", token=north.token)
    await asked.wait()
    again.drop()
    await eventually(lambda: not server.registry.tasks)
