"""Whole games through a room's logic: what is sent, what is logged, and how matches end."""

import random

import pytest

from solitaire_engine.bots import choose
from solitaire_engine.cards import UNSEEN
from solitaire_engine.moves import DRAW
from solitaire_engine.records.verify import verify
from solitaire_engine.rules.games import GAMES
from solitaire_engine.view import Layout
from solitaire_protocol import room as wire
from solitaire_server.daily import boards
from solitaire_server.players import records
from solitaire_server.rooms import messages
from solitaire_server.rooms.header import DailyDeal
from solitaire_server.settings import Limits
from tests.server.sitting import Sitting, cards_in, ending
from tests.support.serving import NOON

MINUTE = 60_000
KINDS = [("live", "klondike"), ("turns", "klondike"), ("solo", "klondike"), ("solo", "caprice")]


def muddle(sitting, rng):
    """One thing that might happen at a table, sensible or not."""
    seat, match = rng.randrange(len(sitting.room.seats)), sitting.room.playing
    present = sitting.room.seat(seat).present
    roll = rng.random()
    if not present:
        sitting.arrive(seat, auto_play=roll < 0.5)
    elif match is None:
        sitting.send(seat, wire.Ready)
    elif roll < 0.45:
        sitting.move(seat, choose(match.rules, sitting.view, seat) or DRAW)
    elif roll < 0.8:
        sitting.move(seat, rng.choice([*match.table.legal(seat), "KS t1 t2", "nonsense"]))
    elif roll < 0.9:
        sitting.send(seat, rng.choice([wire.Undo, wire.Undo, wire.Redo, wire.Pass]))
    elif roll < 0.95:
        sitting.send(
            seat, wire.Done, sitting.room.seq - rng.randrange(2), *rng.choices((False, True), k=2)
        )
    elif roll < 0.98:
        sitting.depart(seat)
    elif roll < 0.995:
        sitting.take_over(down_for=rng.randrange(5 * MINUTE))
    else:
        sitting.send(seat, wire.Resign)
    sitting.wait(rng.choice([0, 0, 50, 400, 3000]))


@pytest.mark.parametrize(
    ("mode", "game", "more"),
    [
        *((*kind, {}) for kind in (*KINDS, ("race", "easthaven"))),
        *((mode, "klondike", {"seats": 4}) for mode in ("live", "turns", "race")),
        ("live", "nerts", {"seats": 6, "play_to": 100}),
    ],
)
def test_deltas_rebuild_the_snapshot_and_the_log_rebuilds_the_room(mode, game, more):
    sitting = Sitting.dealt(mode, game, best_of=1 if mode == "solo" else 3, **more)
    rng = random.Random(5)
    cards = cards_in(sitting.view)
    for _ in range(500):
        muddle(sitting, rng)
        sitting.check_pictures()
        assert cards_in(sitting.view) == cards
    assert [delta.seq for delta in sitting.deltas] == list(range(1, len(sitting.log) + 1))
    assert sum(bool(delta.played) for delta in sitting.deltas) > 30
    now = sitting.now
    assert messages.snapshot(sitting.replayed(), 0, now) == messages.snapshot(sitting.room, 0, now)


@pytest.mark.parametrize(
    ("mode", "game", "more"),
    [
        *((*kind, {}) for kind in (*KINDS, ("race", "westcliff"))),
        *((mode, "klondike", {"seats": 4}) for mode in ("live", "turns", "race")),
        ("live", "nerts", {"seats": 6, "play_to": 100}),
    ],
)
def test_swapping_unseen_cards_changes_no_outgoing_byte(mode, game, more):
    def play(swap_in=None):
        sitting, rng = Sitting.dealt(mode, game, seed=bytes(32), **more), random.Random(1)
        if swap_in:
            sitting.room.match.table.deals = swap_in
        for _ in range(12 * max(2, len(sitting.room.seats))):
            seat = rng.randrange(len(sitting.room.seats))
            if more and seat == 1:
                sitting.send(seat, wire.Done, sitting.room.seq, True, True)
                continue
            sitting.move(seat, choose(sitting.room.rules, sitting.view, seat) or DRAW)
            sitting.move(seat, f"{rng.choice(['AC', 'KD', '7H'])} t{rng.randrange(1, 8)} f")
            sitting.wait(500 if more else 2500)
        sitting.look()
        return sitting

    first = play()
    swapped = []
    for deal, layout in zip(first.room.match.table.deals, first.view.layouts, strict=True):
        unseen = [
            (name, -1 - height if name == "stock" else height)
            for name, pile in layout.piles.items()
            for height, card in enumerate(pile.cards)
            if card == UNSEEN
        ]
        assert len(unseen) > 2
        other = {name: list(cards) for name, cards in deal.items()}
        for (name, at), (source, source_at) in zip(unseen, unseen[1:] + unseen[:1], strict=True):
            other[name][at] = deal[source][source_at]
        swapped.append(other)
    assert play(swapped).frames == first.frames


@pytest.mark.parametrize("game", GAMES)
def test_a_race_against_the_bot_ends_and_its_record_verifies(game):
    sitting = Sitting.dealt("race", game, bot="medium")
    sitting.move(0, sitting.room.match.table.legal(0)[0])
    sitting.wait(65 * MINUTE)
    result = sitting.state.result
    record = records.record_of(sitting.results[0])
    assert result.moves[1] > 0
    assert verify(record).home == list(result.home)
    assert record.deals[0] == record.deals[1]


def test_a_racer_and_a_watcher_are_sent_none_of_the_others_cards():
    sitting = Sitting.dealt("race", "thoughtful")
    sitting.move(1, "draw")
    assert sitting.pictures[1].confirmed.layouts[1].piles["w"].cards
    assert sitting.pictures[0].confirmed.layouts[1] == Layout({}, moves=1)
    assert [each.piles for each in sitting.pictures[None].confirmed.layouts] == [{}, {}]


def test_no_card_or_hash_is_shown_during_the_countdown():
    sitting = Sitting(settings={"countdown_ms": 3000})
    for seat in (0, 1):
        sitting.arrive(seat)
        sitting.send(seat, wire.Ready)
    sitting.wait(2999)
    assert (sitting.state.phase, sitting.state.started_at) == ("countdown", 3000)
    assert messages.snapshot(sitting.room, 0, 2999).view is None
    assert sitting.move(0, "draw") == "not_now"
    sitting.wait(1)
    assert sitting.state.phase == "playing"
    assert sitting.state.seed_hash


def test_a_match_in_which_both_only_draw_ends_on_time():
    sitting = Sitting.dealt()
    for _ in range(59):
        sitting.move(0, "draw")
        sitting.move(1, "draw")
        sitting.wait(1000)
    assert sitting.state.phase == "playing"
    sitting.wait(1000)
    assert (sitting.state.result.cause, sitting.state.result.ms) == ("stalled", MINUTE)


def test_a_dead_table_ends_and_more_cards_home_wins():
    sitting = Sitting.dealt()
    sitting.rig(ending("KD | JD QD", "KC | TC QC | JC"))
    sitting.wait(2000)
    assert (sitting.state.result.cause, sitting.state.result.winner) == ("dead", 0)


def test_done_is_ignored_if_it_was_sent_before_the_latest_progress():
    sitting = Sitting.dealt()
    sitting.rig(ending("KD QD JD", "KC QC"))
    seen = sitting.room.seq
    sitting.send(0, wire.Done, seen)
    sitting.move(0, "JD t1 f")
    assert not sitting.state.seats[0].done
    assert sitting.send(1, wire.Done, seen) == "stale"
    sitting.send(0, wire.Done, sitting.room.seq)
    sitting.send(1, wire.Done, sitting.room.seq)
    assert (sitting.state.result.cause, sitting.state.result.winner) == ("done", None)


def test_being_away_for_a_minute_in_all_loses_even_from_ahead():
    sitting = Sitting.dealt()
    sitting.rig(ending("KD", "KC QC JC"))
    sitting.depart(0)
    sitting.wait(45_000)
    sitting.arrive(0)
    sitting.wait(30_000)
    sitting.depart(0)
    sitting.wait(14_999)
    assert sitting.state.phase == "playing"
    sitting.wait(1)
    assert (sitting.state.result.cause, sitting.state.result.winner) == ("away", 1)


def test_time_lost_to_an_outage_counts_against_nobody():
    sitting = Sitting.dealt()
    sitting.wait(20_000)
    sitting.take_over(down_for=30 * MINUTE)
    sitting.wait(4000)
    sitting.arrive(0)
    sitting.arrive(1)
    assert sitting.state.stall_at - sitting.now == 40_000
    sitting.depart(0)
    assert sitting.state.seats[0].forfeit_at - sitting.now == MINUTE


def test_a_turn_is_ended_for_a_player_whose_clock_runs_out():
    sitting = Sitting.dealt("turns")
    first = sitting.state.turn
    assert sitting.move(1 - first, "draw") == "out_of_turn"
    assert sitting.send(first, wire.Pass) == "illegal_move"
    sitting.wait(30_000)
    assert sitting.state.turn == 1 - first
    assert len(sitting.view.layouts[first].piles["w"].cards) == 1
    sitting.wait(60 * MINUTE)
    assert sitting.state.result.cause == "stalled"


def test_the_same_play_by_turns_meets_the_same_replies_at_any_speed():
    def play(pause, takeovers):
        sitting = Sitting.dealt("turns", bot="medium", seed=bytes(32))
        for step in range(3000):
            if not sitting.room.playing:
                break
            if sitting.state.turn == 0:
                move = choose(sitting.room.rules, sitting.view, 0, "hard") or DRAW
                if sitting.move(0, move):
                    sitting.send(0, wire.Pass)
            if takeovers and step % 37 == 0 and sitting.room.playing:
                sitting.take_over(down_for=1000)
                sitting.arrive(0)
            sitting.wait(pause)
        return [str(made.move) for made in sitting.room.match.made], sitting.state.result.home

    quick, slow = play(200, takeovers=False), play(900, takeovers=True)
    assert quick[1] == slow[1]
    # A dead table is noticed after a lull, so only the number of idle draws at the end may differ.
    shortest = min(len(quick[0]), len(slow[0]))
    assert shortest > 60
    assert quick[0][:shortest] == slow[0][:shortest]


def test_a_series_is_won_by_most_of_its_matches_and_then_starts_again():
    sitting = Sitting.dealt(best_of=3)
    for loser in (0, 1, 1):
        assert sitting.state.series_winner is None
        sitting.send(loser, wire.Resign)
        wins, winner = [seat.wins for seat in sitting.state.seats], sitting.state.series_winner
        sitting.send(0, wire.Ready)
        sitting.send(1, wire.Ready)
        sitting.wait(0)
    assert (wins, winner) == ([2, 1], 0)
    assert [seat.wins for seat in sitting.state.seats] == [0, 0]
    assert len({result.id for result in sitting.results}) == 3


def test_a_command_is_never_judged_twice():
    sitting = Sitting.dealt()
    for _ in range(2):
        sitting.referee.command(sitting.wall, 0, wire.Play(50, "draw"))
        sitting.collect()
    sitting.take_over(down_for=10)
    sitting.arrive(0)
    sitting.referee.command(sitting.wall, 0, wire.Play(50, "draw"))
    sitting.collect()
    assert [message.code for _, message in sitting.told] == ["duplicate"] * 2
    assert sitting.view.layouts[0].moves == 1


def test_moves_faster_than_any_person_wait_their_turn_and_are_not_lost():
    sitting = Sitting.dealt(settings={"limits": Limits(moves_per_second=10)})
    for _ in range(50):
        assert sitting.move(0, "draw") is None
    # The burst is 20 commands, of which `ready` was the first.
    assert sitting.view.layouts[0].moves == 19
    sitting.wait(1000)
    assert sitting.view.layouts[0].moves == 29
    sitting.wait(2100)
    assert sitting.view.layouts[0].moves == 50


def test_one_seat_using_up_its_moves_does_not_stop_the_other():
    sitting = Sitting.dealt(settings={"limits": Limits(moves_per_game=3)})
    assert [sitting.move(0, "draw") for _ in range(4)] == [None, None, None, "too_many"]
    assert sitting.move(1, "draw") is None
    assert sitting.send(0, wire.Resign) is None


def test_auto_finish_in_a_match_goes_at_one_pace_for_both():
    sitting = Sitting.dealt()
    with pytest.raises(Exception, match="cannot go home by themselves"):
        sitting.referee.finish(sitting.wall, 0)
    sitting.rig(ending("KD QD JD", "KC QC JC TC"))
    sitting.set_round_trips(300, 1)
    sitting.referee.finish(sitting.wall, 0)
    sitting.referee.finish(sitting.wall, 1)
    sitting.wait(1000)
    result = sitting.state.result
    assert (result.winner, result.home, result.ms) == (0, (52, 50), 600)


def test_undo_takes_back_a_move_with_the_auto_play_that_followed_it():
    sitting = Sitting("solo", seed=bytes(32))
    sitting.arrive(0, auto_play=True)
    while not (sitting.room.match.made and sitting.room.match.made[-1].auto and sitting.now):
        before = sitting.view
        sitting.move(0, "draw")
        sitting.now += 1
    after = sitting.view
    assert after.layouts[0].home > before.layouts[0].home
    sitting.send(0, wire.Undo)
    sitting.wait(5000)
    assert sitting.view == before
    sitting.send(0, wire.Redo)
    assert sitting.view == after


def test_a_game_alone_says_when_it_is_stuck_and_its_clock_stops_while_away():
    sitting = Sitting.dealt("solo", options={"passes": 1}, seed=bytes(32))
    while not sitting.state.stuck:
        assert sitting.now < 10 * MINUTE
        move = choose(sitting.room.rules, sitting.view, 0, "easy")
        sitting.move(0, move or (sitting.room.match.table.legal(0) or [DRAW])[0])
        sitting.wait(2000)
    sitting.send(0, wire.Undo)
    assert (sitting.state.stuck, sitting.state.phase) == (False, "playing")
    played = sitting.now
    sitting.depart(0)
    sitting.wait(3 * 24 * 60 * MINUTE)
    sitting.arrive(0)
    assert sitting.now - sitting.state.started_at == played


def ranked(**more):
    tag = DailyDeal("klondike", "2026-01-05", proved=True)
    return Sitting.dealt(
        "solo", kind="daily", seed=bytes(32), daily=tag, closes=NOON + 13 * 60 * MINUTE, **more
    )


def test_a_ranked_attempt_has_no_undo_and_counts_to_its_last_card_home():
    sitting = ranked()
    while not sitting.view.layouts[0].home:
        sitting.wait(1000)
        sitting.move(0, choose(sitting.room.rules, sitting.view, 0))
    reached = sitting.now, sitting.view.layouts[0].moves
    assert sitting.send(0, wire.Undo) == "not_allowed"
    sitting.wait(5000)
    sitting.move(0, "draw")
    sitting.depart(0)
    sitting.wait(60 * MINUTE)
    result, row = sitting.state.result, boards.row_of(sitting.results[0])
    assert (result.cause, result.ms, result.seed, result.record) == (
        "time",
        60 * MINUTE,
        None,
        None,
    )
    assert (row.home, row.ms, row.moves) == (1, *reached)


def test_an_outage_cannot_carry_an_attempt_past_the_opening_of_its_deal():
    sitting = ranked()
    sitting.take_over(down_for=13 * 60 * MINUTE)
    sitting.wait(0)
    assert sitting.state.result.cause == "time"


def test_our_outage_does_not_hand_the_match_to_a_player_who_walked_out():
    sitting = Sitting.dealt()
    while not sitting.view.layouts[0].home:
        sitting.move(0, choose(sitting.room.rules, sitting.view, 0))
    sitting.depart(0)
    sitting.wait(58_000)
    sitting.take_over(down_for=3000)
    sitting.wait(2000)
    assert (sitting.state.result.cause, sitting.state.result.winner) == ("away", 1)


def test_of_three_one_who_stays_away_is_placed_last_and_the_others_play_on():
    sitting = Sitting.dealt("race", seats=3)
    sitting.depart(1)
    sitting.wait(MINUTE)
    assert [seat.retired for seat in sitting.state.seats] == [False, True, False]
    sitting.arrive(1)
    assert (sitting.move(1, "draw"), sitting.move(2, "draw")) == ("not_now", None)
    sitting.wait(MINUTE)
    assert (sitting.state.result.cause, sitting.state.result.placings) == ("stalled", (1, 3, 1))


def test_a_snapshot_lists_the_latest_commands_and_no_more():
    sitting = Sitting.dealt("solo")
    for count in range(1, 5 * wire.WINDOW):
        sitting.move(0, DRAW)
        sitting.wait(100)
        ids = [id for id, _ in messages.snapshot(sitting.room, 0, 0).recent]
        assert ids == list(range(1, count + 1))[-wire.WINDOW :]
    assert len(sitting.room.seat(0)._recent) <= 3 * wire.WINDOW
