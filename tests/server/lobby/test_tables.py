"""Lists of tables, what a code leads to, and tables of more than two."""

import json
from collections import Counter

from solitaire_server.lobby import tables
from solitaire_server.stores.store import Priority
from tests.server.wire import eventually
from tests.support.serving import HandClock


async def ask_tables(wire, request, **fields):
    return (await wire.ask(request, **fields))["tables"]


async def test_an_open_seat_comes_first_however_many_matches_are_in_play(serve, store, wires):
    server = await serve(store, limits={"page_size": 3})
    lobby = await wires.lobby(server, "east")
    seat = await wires.join(server, (await lobby.ask("host", public=True))["code"], lobby.token)
    matches = [await wires.match(server, public=True) for _ in range(4)]
    await matches[3][0].ask("move", move="draw")
    listed = await ask_tables(lobby, "ask_tables")
    assert [table["code"] for table in listed] == [seat.code, None, None]
    assert [t["watch_code"] for t in listed[1:]] == [m[0].first["watch_code"] for m in matches[:2]]


async def test_a_crowd_of_followers_is_sent_fewer_matches_and_no_more_than_its_share(
    server, wires, monkeypatch
):
    for name, value in {"MATCH_ROWS": 4, "FEWEST_MATCH_ROWS": 1, "BYTES_A_SECOND": 1}.items():
        monkeypatch.setattr(tables, name, value)
    for _ in range(3):
        await wires.match(server, public=True)
    followers = [await wires.lobby(server) for _ in range(3)]
    # A list that went out between the two would use up the share.
    with monkeypatch.context() as patch:
        patch.setattr(server.lobby.tables, "_quiet_until", float("inf"))
        assert len(await ask_tables(followers[0], "ask_tables", follow=True)) == 3
        await ask_tables(followers[1], "ask_tables", follow=True)
    while len((await followers[0].next("tables"))["tables"]) > 1:
        pass
    lobby = followers[2]
    await wires.join(server, (await lobby.ask("host", public=True))["code"], lobby.token)
    await server.lobby.tables.refresh()
    await followers[0].ask("ask_games")
    assert json.loads(followers[0].frames[-2])["tables"][0]["phase"] == "playing"


async def test_a_code_says_what_it_leads_to_before_anyone_has_a_name(server, wires):
    north, _ = await wires.match(server)
    host, stranger = await wires.open(server), await wires.open(server)
    await host.ask("hello", token=north.token)
    await stranger.ask("hello")
    (full,) = await ask_tables(stranger, "ask_room", code=north.code.lower())
    (own,) = await ask_tables(host, "ask_room", code=north.code)
    assert (full["code"], full["watch_code"]) == (None, north.first["watch_code"])
    assert (own["code"], own["seated"], own["kind"]) == (north.code, True, "friendly")
    waiting = await wires.join(server, (await host.ask("host"))["code"], north.token)
    (free,) = await ask_tables(stranger, "ask_room", code=waiting.code)
    (watched,) = await ask_tables(stranger, "ask_room", code=free["watch_code"])
    assert (free["code"], watched["code"]) == (waiting.code, None)
    assert (await stranger.ask("ask_room", code="AAAAAA"))["code"] == "no_such_room"
    assert [len(await ask_tables(host, "ask_saved", all=all)) for all in (False, True)] == [1, 2]


async def test_three_play_on_when_a_fourth_leaves_and_all_are_placed(serve, store, wires):
    server = await serve(store)
    names = "north", "south", "east", "west"
    lobbies = [await wires.lobby(server, name, revision=2) for name in names]
    code = (await lobbies[0].ask("host", seats=4, public=True))["code"]
    seats = [await wires.join(server, code, each.token, revision=2) for each in lobbies]
    for seat in seats:
        await seat.ask("ready")
    await eventually(lambda: server.registry.hosted[code].room.playing)
    await seats[1].ask("leave")
    assert (await seats[2].ask("move", move="draw"))["played"]["seat"] == 2
    assert (await seats[0].ask("resign"))["room"]["seats"][0]["retired"]
    result = (await seats[3].ask("resign"))["room"]["result"]
    assert (result["winner"], result["placings"]) == (2, [3, 4, 1, 2])
    record = (await lobbies[2].ask("ask_record", record=result["record"]))["record"]
    assert (record["names"], len(record["deals"])) == (list(names), 4)
    (game,) = (await lobbies[2].ask("ask_profile"))["profile"]["history"]
    assert (game["outcome"], game["opponent"]) == ("won", "west")


async def test_a_client_that_says_nothing_is_kept_from_tables_that_it_cannot_read(server, wires):
    new, old = await wires.lobby(server, revision=2), await wires.lobby(server, "south")
    code = (await new.ask("host", seats=3, public=True))["code"]
    await wires.join(server, code, new.token, revision=2)
    assert [len(await ask_tables(each, "ask_tables")) for each in (new, old)] == [1, 0]
    assert (await wires.join(server, code, old.token)).first["code"] == "upgrade_needed"
    assert (await old.ask("host", seats=3))["code"] == "upgrade_needed"
    assert "2 to 4 seats" in (await new.ask("host", seats=5))["message"]


async def test_a_long_list_of_saved_games_is_a_question_and_delays_no_seat(
    serve, wires, monkeypatch
):
    server = await serve(clock=HandClock())
    north = await wires.lobby(server)
    for _ in range(30):
        await north.ask("host", mode="solo")
    execute, sizes = server.store.backend.execute, Counter()

    async def counting(priority, batches):
        sizes[priority] += sum(map(len, batches))
        return await execute(priority, batches)

    monkeypatch.setattr(server.store.backend, "execute", counting)
    assert len((await north.ask("ask_saved", all=True))["tables"]) == 30
    assert (sizes[Priority.SEAT], sizes[Priority.QUESTION]) == (2, 30)
