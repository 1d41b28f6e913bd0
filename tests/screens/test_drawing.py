import itertools
import re

import pytest
from rich.cells import cell_len

from solitaire_client.screens.keymap import Keymap
from solitaire_client.screens.paint.canvas import Box, Canvas, clip, padded
from solitaire_client.screens.paint.look import THEMES, look_for
from solitaire_client.screens.table.bars import SeatTag, felt_of, tug_of_war
from solitaire_client.screens.table.felt import Felt
from solitaire_client.screens.table.layout import Place, spread
from solitaire_engine.cards import DECK, RED, UNSEEN, label
from solitaire_engine.moves import DRAW
from solitaire_engine.play.table import Table, deals_for
from solitaire_engine.rules.description import PileInfo, describe
from solitaire_engine.rules.games import GAMES
from solitaire_engine.rules.judge import rules_for
from solitaire_engine.view import Pile

DARK = look_for("dark", "full", False)
TABLES = [*((game, "solo") for game in GAMES), ("klondike", "live")]


def dealt(game, mode):
    rules = rules_for(game, shared=mode == "live")
    table = Table(rules, deals_for(rules, mode, b"seed"))
    return table, Felt(describe(rules), rules, table.view, 0, Keymap())


def drawn(felt, size, look=DARK, now=0):
    canvas = Canvas(*size, look)
    return canvas, felt.draw(canvas, felt_of(canvas.box), now)


@pytest.mark.parametrize(("game", "mode"), TABLES)
def test_every_pile_has_a_place_of_its_own_at_every_size(game, mode):
    _, felt = dealt(game, mode)
    for size in itertools.product((*range(80, 130, 3), 120, 160, 300), (22, 23, 24, 30, 40, 70)):
        room = felt_of(Box(0, 0, *size))
        places = felt.plan(room).places
        assert places.keys() >= felt.piles.keys()
        areas = {name: place.area for name, place in places.items()}
        for area in areas.values():
            assert area.x > 0, size
            assert room.holds(area.x, area.y), size
            assert room.holds(area.right - 1, area.bottom - 1), size
            assert area.width >= 4, size
        for (first, a), (second, b) in itertools.combinations(places.items(), 2):
            if b.info.name in a.info.covered_by:
                assert a.box.meets(b.box), size
                assert a.box.y < b.box.y, size
            elif not (a.info.kind == b.info.kind == "slot" and a.box.y != b.box.y):
                assert not areas[first].meets(areas[second]), size


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
@pytest.mark.parametrize(("game", "mode"), TABLES)
def test_every_face_up_card_of_a_deal_can_be_read(game, mode, size):
    _, felt = dealt(game, mode)
    canvas, plan = drawn(felt, size)
    rows = str(canvas).splitlines()
    for name, pile in felt.piles.items():
        if plan.places[name].info.kind in ("tableau", "slot", "reserve", "cell"):
            area = plan.places[name].area
            column = [row[area.x : area.right] for row in rows[area.y : area.bottom]]
            for card in set(pile.cards) - {UNSEEN}:
                assert any(label(card) in row for row in column), (name, card)


def test_a_bigger_window_gets_bigger_cards():
    _, felt = dealt("klondike", "live")
    sizes = [(80, 24), (120, 40), (200, 60)]
    assert [drawn(felt, size)[1].places["t1"].box.width for size in sizes] == [5, 7, 11]


def test_the_tallest_column_of_a_match_fits_the_smallest_usual_window():
    place = drawn(dealt("klondike", "live")[1], (80, 24))[1].places["t7"]
    shown = spread(place, Pile((UNSEEN,) * 6 + DECK[:13], 6))
    assert [each.cards for each in shown] == [6, *[1] * 13]


@pytest.mark.parametrize("game", ["spider", "scorpion", "yukon"])
def test_a_column_of_twenty_four_face_up_cards_is_all_shown_at_80_by_24(game):
    table, felt = dealt(game, "solo")
    table.view.layouts[0].piles["t1"] = felt.piles["t1"] = Pile((UNSEEN,) * 4 + DECK[:24], 4)
    canvas, plan = drawn(felt, (80, 24))
    area = plan.places["t1"].area
    column = "".join(row[area.x : area.right] for row in str(canvas).splitlines())
    names = [label(card).replace("10", "T") for card in DECK[:24]]
    assert re.findall(r"[2-9TJQKA][♣♦♥♠]", column.replace("10", "T"))[:24] == names


@pytest.mark.parametrize("depth", range(3, 16))
def test_a_long_column_folds_its_middle_and_never_its_top(depth):
    place = Place(PileInfo("t1", "tableau"), Box(0, 0, 5, 3), depth)
    for count, down in itertools.product(range(7, 40), (0, 1, 6)):
        shown = spread(place, Pile(DECK[:count], down))
        assert sum(each.cards for each in shown) == count
        assert (shown[-1].height, shown[-1].cards) == (count - 1, 1)
        assert shown[-1].box.bottom <= depth


@pytest.mark.parametrize("look", [look_for("dark", "none", False), look_for("dark", "full", True)])
@pytest.mark.parametrize(("game", "mode"), TABLES)
def test_without_colour_red_cards_are_round_and_black_ones_square(game, mode, look):
    _, felt = dealt(game, mode)
    canvas, plan = drawn(felt, (80, 24), look)
    rows = str(canvas).splitlines()
    assert str(canvas).isascii() == look.ascii
    for name in (name for name in felt.rules.tableau if felt.piles[name].cards[-1] != UNSEEN):
        box = spread(plan.places[name], felt.piles[name], open_=felt.game.open)[-1].box
        ends = rows[box.y][box.x] + rows[box.y][box.right - 1]
        assert ends == ("()" if felt.piles[name].cards[-1] in RED else "[]")


@pytest.mark.parametrize("depth", ["16", "256", "full"])
@pytest.mark.parametrize("theme", THEMES)
def test_red_and_black_differ_in_every_theme(theme, depth):
    clubs, diamonds, hearts, spades = look_for(theme, depth, False).suits
    assert {clubs, spades}.isdisjoint({diamonds, hearts})
    assert len({clubs, diamonds, hearts, spades}) == (4 if theme == "four-colour" else 2)


@pytest.mark.parametrize(
    "name",
    ["北の国から来た人の長い名前です", "a\x1b[2Jb\r\n", "e\u0301" * 30, "👩‍👩‍👧❤️", "\u202eevil"],
)
@pytest.mark.parametrize("ascii", [False, True])
def test_any_name_keeps_the_layout_and_stays_text(name, ascii):
    canvas = Canvas(80, 1, look_for("dark", "full", ascii))
    tug_of_war(canvas, [SeatTag(0, name, 3), SeatTag(1, name, 4)], [])
    assert cell_len(str(canvas)) == 80
    assert str(canvas).isprintable()
    assert [cell_len(padded(name, width)) for width in range(1, 12)] == list(range(1, 12))


def test_half_a_wide_character_is_never_shown():
    canvas = Canvas(5, 1, DARK)
    canvas.write(0, 0, "北北北", DARK.text)
    canvas.write(1, 0, "ab", DARK.text)
    assert str(canvas) == " ab  "
    assert clip("北北北", 4) == "北…"


def test_a_stamp_is_cut_off_at_the_edges_and_brings_its_colours():
    stamp, canvas = Canvas(3, 2, DARK), Canvas(4, 1, DARK)
    stamp.write(0, 1, "ab", DARK.text)
    stamp.write(2, 1, "c", DARK.bad, paper=DARK.lit)
    canvas.stamp(-2, -1, stamp)
    canvas.stamp(2, -1, stamp)
    assert str(canvas) == "c ab"
    assert next(canvas.runs(0)) == ("c", (DARK.bad, False), DARK.lit)


def test_a_card_flies_and_then_lands():
    table, felt = dealt("klondike", "live")
    table.play(1, DRAW)
    felt.see(table.view, 10, fly=True)
    assert felt.motion.flying(10)
    assert not felt.motion.landed(felt.piles)["~w"].cards
    early, late = (str(drawn(felt, (120, 40), now=now)[0]) for now in (10, 11))
    assert early != late
    assert not felt.motion.flying(11)
    assert label(table.view.layouts[1].piles["w"].cards[0]) in late


CROWDS = [*(("klondike", n) for n in (3, 4)), *(("nerts", n) for n in range(2, 7))]


def crowd(game, seats, near=0):
    rules = rules_for(game, shared=True, seats=seats)
    table = Table(rules, deals_for(rules, "live", b"seed", seats))
    return Felt(describe(rules), rules, table.view, near, Keymap())


@pytest.mark.parametrize(("game", "seats"), CROWDS)
def test_a_full_table_keeps_my_cards_and_the_foundations_large_and_apart(game, seats):
    felt = crowd(game, seats)
    for size in itertools.product((*range(80, 130, 3), 160, 300), (22, 23, 24, 30, 40, 70)):
        room = felt_of(Box(0, 0, *size))
        plan = felt.plan(room)
        mine = [plan.places[name].area for name in felt.hand.layout.piles]
        assert len(plan.strips) == seats - 1
        for box in (*mine, *plan.strips):
            assert box.x > 0, size
            assert box.width >= 5, size
            assert room.holds(box.x, box.y), size
            assert room.holds(box.right - 1, box.bottom - 1), size
        for a, b in itertools.combinations((*mine, *plan.strips), 2):
            assert not a.meets(b), size
        for box in (place.box for name, place in plan.places.items() if name[0] == "~"):
            assert any(strip.holds(box.right - 1, box.bottom - 1) for strip in plan.strips), size


@pytest.mark.parametrize("seat", range(4))
def test_a_deck_has_its_seats_colour_whoever_looks(seat):
    canvas, plan = drawn(crowd("klondike", 4, seat), (80, 24))
    x, y, _, _ = plan.places["stock"].box
    assert canvas.rows[y][2][x] == DARK.backs[seat]


@pytest.mark.parametrize("depth", ["16", "256", "full"])
@pytest.mark.parametrize("theme", THEMES)
def test_eight_seats_have_eight_colours(theme, depth):
    look = look_for(theme, depth, False)
    assert len(set(look.seats)) == len(look.backs) == len(look.weaves) == 8
