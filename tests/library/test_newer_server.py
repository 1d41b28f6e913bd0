"""The library against a mock of a later server, which sends what this release never heard of."""

import asyncio

import msgspec
import pytest
from websockets.asyncio.server import serve

from solitaire_client import RefusedError, connect
from solitaire_client.bot import play_out
from solitaire_client.home.visit import Visit
from solitaire_client.screens.desk import Desk
from solitaire_client.screens.launch import begin, route
from solitaire_client.screens.room import page
from solitaire_client.screens.start import Menu
from solitaire_client.settings import Settings
from solitaire_client.text.console import Console
from solitaire_client.text.seat import sit
from solitaire_engine import DRAW, Move
from solitaire_engine.rules.description import describe
from solitaire_engine.rules.judge import rules_for
from tests.support.dsol import own_home  # noqa: F401

KLONDIKE = msgspec.to_builtins(describe(rules_for("klondike")))
QUILT = KLONDIKE | {
    "id": "quilt",
    "name": "Quilt",
    "piles": [{"name": "q1", "kind": "patch", "fan": "round"}, {"name": "q2", "kind": "patch"}],
    "draw": "weave",
    "scoring": "stitches",
    "author": {"new": [1.5]},
}
LISTING = {
    **{"game": "quilt", "options": {"size": 8}, "mode": "relay", "phase": "bidding"},
    **{"names": ["a", "b", "c"], "home": [], "moves": 0, "best_of": 7, "when": 0, "stake": 3},
}


def view(first, second):
    return {"layouts": [{"piles": {"q1": {"cards": first}, "q2": {"cards": second}}}]}


class Newer:
    def __init__(self):
        self.game, self.mode, self.heard = QUILT, "solo", []
        self.step = {"do": "carry", "source": "q1", "target": "q2", "cards": ["AS"]}
        self.view, self.seq = view(["AS"], []), 0

    async def handle(self, socket):
        async for data in socket:
            self.heard.append(message := msgspec.msgpack.decode(data))
            news = {"type": "weather", "id": message.get("id")}
            for answer in (news, *self.answers(message)):
                await socket.send(msgspec.msgpack.encode({"id": message.get("id")} | answer))

    def answers(self, message):
        match message["type"]:
            case "hello":
                yield {"type": "welcome", "motto": "new"}
            case "ask_games":
                yield {"type": "games", "games": [KLONDIKE, QUILT], "dailies": []}
            case "ask_saved":
                yield {"type": "tables", "tables": [LISTING]}
            case "ask_ladder":
                yield {"type": "ladder", "ladder": "of another shape"}
            case "join" | "sync":
                room = {"mode": self.mode, "phase": "playing", "seats": [{"name": "a", "hat": 1}]}
                table = {"game": self.game, "room": room, "view": self.view, "seat": 0}
                counts = {"seq": self.seq, "at": 0, "last_id": self.seq}
                recent = [[1, "AS q1 q2"]] * self.seq
                yield {"type": "snapshot", "phrases": [], "recent": recent} | table | counts
                yield {"type": "legal", "seq": self.seq, "moves": ["AS q1 q2", "draw"][self.seq :]}
            case "move":
                self.view, self.seq = view([], ["AS"]), 1
                played = {"seat": 0, "move": message["move"], "steps": [self.step]}
                yield {"type": "delta", "seq": 1, "at": 0, "seat": 0, "played": played}
                yield {"type": "legal", "seq": 1, "moves": ["draw"]}


@pytest.fixture
async def newer():
    mock = Newer()
    async with (
        serve(mock.handle, "127.0.0.1", 0, subprotocols=["dsol.v1.msgpack"]) as server,
        connect(f"127.0.0.1:{server.sockets[0].getsockname()[1]}") as mock.client,
    ):
        yield mock


async def test_lists_keep_games_modes_and_phases_that_are_new(newer):
    old, new = await newer.client.games()
    assert (old.id, new.piles[0].kind, new.scoring) == ("klondike", "patch", "stitches")
    (table,) = await newer.client.saved()
    assert (table.mode, table.phase) == ("relay", "bidding")


async def test_an_answer_that_cannot_be_read_is_refused_and_the_link_stays(newer):
    with pytest.raises(RefusedError, match="newer") as refusal:
        await newer.client.ladder()
    assert refusal.value.code == "upgrade_needed"
    assert await newer.client.saved()
    assert [message["type"] for message in newer.heard].count("hello") == 1


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"game": KLONDIKE | {"version": 99}},
        {"game": KLONDIKE | {"options": {"draw": 2}}},
        {"game": KLONDIKE, "mode": "relay"},
        {"step": {"do": "spin", "pile": "q1"}},
    ],
    ids=["game", "version", "option", "mode", "step"],
)
async def test_unknown_rules_are_played_by_the_servers_list_with_no_prediction(newer, changes):
    vars(newer).update(changes)
    room = await newer.client.join("ABCDEF")
    assert not room.predicts
    assert [message["revision"] for message in newer.heard] == [2, 2, 2]
    assert newer.heard[-1]["legal"]
    await room.until(lambda: not room.blind)
    assert room.legal_moves() == [Move("AS", "q1", "q2"), DRAW]
    verdict = room.move("AS q1 q2")
    assert room.view.layout(0).piles["q1"].cards == ("AS",)
    assert (room.blind, room.unconfirmed, room.legal_moves()) == (True, 1, [])
    assert await verdict == "AS q1 q2"
    await room.until(lambda: not room.blind)
    assert room.view.layout(0).piles["q2"].cards == ("AS",)
    assert room.legal_moves() == [DRAW]


async def test_a_table_that_cannot_be_read_says_to_upgrade(newer):
    newer.game = {"id": "quilt"}
    with pytest.raises(RefusedError, match="This table needs a newer"):
        await asyncio.wait_for(newer.client.join("ABCDEF"), 30)


async def test_text_mode_plays_an_unknown_game_and_a_bot_declines_it(newer):
    said = []
    console = Console(said.append, interactive=False)
    for line in ("moves", "as q2", None):
        console.feed(line)
    room = await newer.client.join("ABCDEF")
    async with Visit(newer.client.server) as visit:
        await sit(room, console, visit)
    assert "Ace of spades from patch 1 to patch 2. Type as q1 q2." in said
    assert said[-1] == "Ace of spades from patch 1 to patch 2. Patch 1 is empty."
    with pytest.raises(RefusedError, match="Quilt needs a newer"):
        await play_out(room)


async def test_the_screens_say_to_upgrade_at_an_unknown_game(newer):
    room = await newer.client.join("ABCDEF")
    async with Visit(newer.client.server) as visit:
        desk = Desk(visit, Settings(), route)
        begin(desk, Menu())
        page.sit(desk, room)
        assert "Quilt needs a newer Double Solitaire." in str(desk.frame())
        await room.until(lambda: room.closed)
        await desk.clear()
