"""The daily challenge, on both stores, against a clock that the test turns."""

import asyncio
import json
import time
from datetime import date

import msgspec
import pytest

from solitaire_client import RefusedError
from solitaire_client.bot import play_out
from solitaire_client.library.room import rules_of
from solitaire_engine.bots import choose
from solitaire_engine.records.verify import verify
from solitaire_server import days
from solitaire_server.daily import deals
from solitaire_server.daily.boards import StoredRow, streaks
from solitaire_server.daily.deals import propose
from solitaire_server.daily.prover import prove
from solitaire_server.errors import StoreError
from tests.server.hindrances import SlowWrites
from tests.server.wire import eventually, get
from tests.support.serving import NOON, HandClock

HOUR = 3_600_000
MIDNIGHT = NOON + 12 * HOUR


async def send_home(room, cards):
    while room.view.layouts[0].home < cards:
        await room.move(choose(rules_of(room), room.view, 0, "hard"))


@pytest.fixture
async def daily(serve, store):
    """A server whose deals for two days are one known deal, so that no test waits for a proof."""
    for day in ("2026-01-05", "2026-01-06"):
        await propose(store, "klondike", day, KNOWN)
    return await serve(store, HandClock())


KNOWN = msgspec.msgpack.encode(prove("klondike", b"known"))


@pytest.mark.parametrize("zone", ["AAA-14", "BBB+11"])
def test_the_day_is_the_same_in_every_time_zone(zone, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        seen = [str(days.today(at)) for at in (MIDNIGHT - 24 * HOUR, MIDNIGHT - 1, MIDNIGHT)]
    time.tzset()
    assert seen == ["2026-01-05", "2026-01-05", "2026-01-06"]


def test_days_are_read_as_people_type_them():
    typed = ["today", " Yesterday", "2026-1-5", "2025/12/31"]
    read = [str(days.read_day(text, NOON)) for text in typed]
    assert read == ["2026-01-05", "2026-01-04", "2026-01-05", "2025-12-31"]


@pytest.mark.parametrize(
    "typed", ["2026-1-6", "2026-02-30", "5/1/2026", "", "0000-1-1", "1999-1-1"]
)
def test_a_day_that_is_malformed_or_out_of_range_is_refused(typed):
    with pytest.raises(RefusedError, match=r"not a day|has not begun|The first"):
        days.read_day(typed, NOON)


def test_rows_are_ordered_by_cards_then_time_then_moves():
    best_first = [(208, HOUR, 5000), (52, 0, 9), (52, 1, 1), (52, 1, 2), (51, 0, 0), (0, 0, 0)]
    orders = [StoredRow(*row, None, "").score for row in best_first]
    assert orders == sorted(set(orders))
    assert max(orders) < 2**53
    assert StoredRow(9, 5, 5, 1, "").score < StoredRow(50, 1, 1, -2, "").score


def test_a_streak_lasts_until_a_whole_day_is_missed():
    played = [date(2026, 1, n) for n in (1, 2, 3, 5, 6)]
    assert [streaks(played, date(2026, 1, n)) for n in (6, 7, 8)] == [(2, 3), (2, 3), (0, 3)]


async def test_two_nodes_prove_one_deal_and_it_opens_when_the_day_has_closed(serve, store, player):
    clock = HandClock()
    clients = [await player(await serve(store, clock)) for _ in range(2)]
    first, second = await asyncio.gather(*(client.challenge() for client in clients))
    assert first == second
    assert (first.proved, first.seed, first.solution, first.next_ms) == (
        True,
        None,
        None,
        12 * HOUR,
    )
    clock.advance(13 * HOUR - 1)
    assert (await clients[0].challenge(day="yesterday")).seed is None
    clock.advance(1)
    opened = await clients[0].challenge(day="yesterday")
    assert opened.solution.seed_hash == first.seed_hash
    assert verify(opened.solution).won


async def test_another_servers_secret_gives_another_deal(serve, player):
    hashes = {(await (await player(await serve())).challenge("double")).seed_hash for _ in "ab"}
    assert len(hashes) == 2


async def test_an_attempt_across_midnight_counts_for_the_day_it_began(daily, player):
    client = await player(daily, "north")
    daily.clock.advance(12 * HOUR - 10_000)
    await (await client.daily()).close()
    daily.clock.advance(130_000)
    room = await client.daily()
    assert room.state.daily.day == "2026-01-05"
    await send_home(room, 1)
    await room.resign()
    (entry,) = (await client.leaderboard(day="yesterday")).entries
    assert (entry.name, entry.ms, (await client.leaderboard()).total) == ("north", 130_000, 0)
    assert (await client.daily()).state.daily.ranked


async def test_one_attempt_from_two_nodes_at_once_makes_one_row(daily, serve, store, wires, player):
    other = await serve(store, daily.clock)
    first, second = await wires.lobby(daily), await wires.open(other)
    await second.ask("hello", token=first.token)
    found = await asyncio.gather(
        first.ask("play_daily", key="a"), second.ask("play_daily", key="b")
    )
    assert found[0]["code"] == found[1]["code"]
    client = await player(other, token=first.token)
    await (await client.daily()).leave()
    practice = await client.daily()
    assert (practice.state.daily.ranked, practice.state.assisted) == (False, True)
    await send_home(practice, 1)
    await practice.resign()
    assert [entry.home for entry in (await client.leaderboard()).entries] == [0]


@pytest.mark.parametrize("names", [("east", "west"), ("west", "east")])
async def test_of_two_who_tie_the_earlier_finisher_is_ahead_everywhere(daily, player, names):
    clients = [await player(daily, name) for name in (*names, "north")]
    for client, cards in zip(clients, (1, 1, 2), strict=True):
        room = await client.daily()
        await send_home(room, cards)
        await room.resign()
    top = await clients[1].leaderboard()
    assert [entry.name for entry in top.entries] == ["north", *names]
    assert (top.player.entry, top.player.percentile, top.player.streak) == (top.entries[2], 33.3, 1)
    assert (await clients[1].leaderboard(around=True, limit=3)).entries == top.entries[1:]
    assert (await clients[2].leaderboard(name=names[0])).player.entry == top.entries[1]
    assert (await clients[0].leaderboard(offset=2, limit=1)).entries == top.entries[2:]
    assert (await clients[0].leaderboard(bots=True)).total == 0


async def test_nothing_gives_the_deal_away_until_the_last_attempt_has_closed(daily, player):
    client = await player(daily, "north")
    rooms = []
    for _ in ("ranked", "practice"):
        rooms.append(room := await client.daily())
        await send_home(room, 1)
        await room.resign()
        result = room.state.result
        assert (room.watch_code, room.state.deal_code, result.seed, result.record) == (None,) * 4
    daily.clock.advance(13 * HOUR - 1)
    assert (await client.daily(day="yesterday")).watch_code is None
    assert [game.record for game in (await client.profile()).history] == [None, None]
    assert (await client.leaderboard(day="yesterday")).entries[0].record is None
    daily.clock.advance(1)
    id = (await client.leaderboard(day="yesterday")).entries[0].record
    assert verify(await client.record(id)).home == [1]
    daily.clock.start -= 1
    status, _, body = await get(daily, f"/api/records/{id}")
    assert (status, json.loads(body)["code"]) == (403, "not_yet_public")


async def test_an_abandoned_attempt_counts_as_it_stood(daily, player):
    client = await player(daily, "north")
    room = await client.daily()
    daily.clock.advance(7000)
    await send_home(room, 2)
    await room.close()
    await eventually(lambda: not (daily.registry.hosted or daily.registry.tasks))
    daily.clock.advance(HOUR)
    await daily.registry.sweep()
    await daily.registry.writer.idle.wait()
    body = json.loads((await get(daily, "/api/leaderboard?game=klondike&day=2026-1-5"))[2])
    assert [(e["rank"], e["name"], e["home"], e["ms"]) for e in body["entries"]] == [
        (1, "north", 2, 7000)
    ]


@pytest.mark.parametrize("written", [True, False])
async def test_a_crash_at_the_result_loses_neither_it_nor_its_row(
    daily, player, monkeypatch, written
):
    client = await player(daily, "north")
    room = await client.daily()
    await send_home(room, 1)
    slow = SlowWrites(daily, monkeypatch, after=written)
    verdict = room.resign()
    await slow.reached.wait()
    slow.fault = StoreError("lost")
    daily.lease.lose(daily.lease.node, "for the test")
    slow.go.set()
    await room.until(lambda: not room.connected)
    await daily.lease.keep()
    await verdict
    assert room.state.result.home == (1,)
    assert ((await client.leaderboard()).total, (await client.profile()).total) == (1, 1)


async def test_the_double_challenge_ranks_a_bot_by_its_margin_on_the_bots_board(serve, player):
    client = await player(await serve(bot_pace=0), "north", bot=True)
    result = await play_out(await client.daily("Double"), pace=0)
    (entry,) = (await client.leaderboard("double", bots=True)).entries
    assert (entry.home, entry.margin) == (result.home[0], result.home[0] - result.home[1])
    assert (await client.leaderboard("double")).total == 0


async def test_an_attempt_cannot_be_put_by_until_its_deal_is_open_for_practice(daily, wires):
    lobby = await wires.lobby(daily)
    code = (await lobby.ask("play_daily"))["code"]
    daily.clock.advance(12 * HOUR + 1000)
    assert (await wires.join(daily, code, lobby.token)).first["code"] == "no_such_room"


async def test_asking_for_every_game_at_once_starts_few_solvers(store, monkeypatch):
    running, most, go = set(), 0, asyncio.Event()

    async def prove_slowly(job, secret, urgent):
        nonlocal most
        if job != "klondike":
            running.add(job)
            most = max(most, len(running))
            await go.wait()
            running.remove(job)
        return deals.ProvedDeal(secret)

    monkeypatch.setattr(deals, "_prove", prove_slowly)
    dealer, day = deals.Deals(store, b"secret"), days.today(NOON)
    others = asyncio.gather(*(dealer.of(g, day, NOON) for g in days.CHALLENGES if g != "klondike"))
    await dealer.of("klondike", day, NOON)
    go.set()
    await others
    assert most == deals.MOST_PROVING
