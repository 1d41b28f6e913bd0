import pytest

from solitaire_client.screens.keymap import KEYBOARDS, Keymap, keymap_for
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.paint.canvas import Box
from solitaire_client.screens.table.bars import felt_of
from solitaire_client.screens.table.controls import PileKeys
from solitaire_client.screens.table.felt import Felt
from solitaire_client.screens.table.hand import UnseenError
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.records.record import moves_of, set_table
from solitaire_engine.rules.description import describe
from solitaire_engine.rules.games import GAMES
from solitaire_engine.rules.judge import Rules, rules_for
from tests.support.positions import WON, Position
from tests.support.screens import click, clicks_for, keys_for

WAYS = {
    "keys": keys_for,
    "arrows": lambda *given: keys_for(*given, arrows=True),
    "clicks": clicks_for,
    "drags": lambda *given: clicks_for(*given, drag=True),
}


@pytest.fixture
def moves_listed_once(monkeypatch):
    """The search for keys presses hundreds in each position, and each asks for its moves."""
    legal, last = Rules.legal, [None, None]

    def listed(rules, layout):
        if last[0] is not layout:
            last[:] = layout, legal(rules, layout)
        return list(last[1])

    monkeypatch.setattr(Rules, "legal", listed)


@pytest.mark.usefixtures("moves_listed_once")
@pytest.mark.parametrize(
    ("way", "size"), [(way, (120, 40) if way == "drags" else (80, 24)) for way in WAYS]
)
@pytest.mark.parametrize("game", GAMES)
def test_every_game_can_be_won_every_way(game, way, size):
    table = set_table(WON[game])
    felt = Felt(describe(table.rules), table.rules, table.view, 0, Keymap())
    plan = felt.plan(felt_of(Box(0, 0, *size)))
    for _, move, _ in moves_of(WON[game]):
        *rest, made = [felt.controls.take(i, plan) for i in WAYS[way](felt.controls, plan, move)]
        made = made or rest[-1]
        assert table.rules.judge(felt.hand.layout, made) == table.play(0, move)[0]
        felt.see(table.view, 0, fly=False)
    assert table.winner == 0


@pytest.mark.parametrize("keyboard", KEYBOARDS)
@pytest.mark.parametrize("game", GAMES)
def test_every_pile_has_keys_of_its_own(game, keyboard):
    rules, keymap = rules_for(game), keymap_for(keyboard, {})
    keys = PileKeys(describe(rules), keymap)
    uncovered = [name for name in rules.sources if not rules.piles[name].covered_by]
    assert len({keys.building(name) for name in uncovered} - {""}) == len(uncovered)
    commands = [keymap.draw, keymap.choose, keymap.undo, keymap.redo, keymap.done, keymap.hint]
    used = [*keys.build, *keys.up, *keys.pick, *commands, keymap.finish, keymap.say, "?"]
    assert len(used) == len(set(used))


def test_a_king_is_not_shuttled_between_spaces():
    with pytest.raises(IllegalMoveError, match="No pile takes K♠"):
        Position(t1="KS").after("a")


def test_the_build_key_goes_up_alone_but_never_in_a_live_match():
    assert Position(t1="AS").after("a") == "AS t1 f4"
    with pytest.raises(IllegalMoveError, match="To send a card up, press q"):
        Position(t1="AS", live=True).after("a")


def test_a_refused_move_says_why():
    with pytest.raises(IllegalMoveError, match="8♦ cannot go on 9♥: build down in alternating"):
        Position(t1="8D", t2="9H").after("1", "2")


def test_a_key_waits_only_for_a_card_that_could_change_its_meaning():
    assert Position(t1="8D", t2="9C", t3="??").after("a") == "8D t1 t2"
    for position in (Position(t1="8D", t2="??", t3="9C"), Position(t1="??")):
        with pytest.raises(UnseenError):
            position.after("a")


def test_a_right_click_and_a_second_click_make_the_best_move():
    position = Position(t1="AS", t2="8D", t3="9C")
    assert position.after(Mouse("right", *position.at("t1"))) == "AS t1 f4"
    assert position.after(*click(*position.at("t2")) * 2) == "8D t2 t3"


def test_a_right_click_on_a_card_that_is_home_for_good_says_so():
    position = Position("westcliff", f4="AS")
    with pytest.raises(IllegalMoveError, match="stays there"):
        position.after(Mouse("right", *position.at("f4")))


def test_a_card_dropped_on_the_felt_goes_back():
    position = Position(t1="8D", t3="9C")
    drag = Mouse("press", *position.at("t1")), Mouse("drag", 0, 0), Mouse("release", 0, 0)
    assert position.after(*drag) is None
    assert position.felt.hand.held is None


@pytest.mark.parametrize(("game", "draws"), [("easthaven", 2), ("crescent", 2), ("klondike", 3)])
def test_a_double_click_deals_one_row_but_turns_two_cards(game, draws):
    position = Position(game)
    presses = [Mouse("press", *position.at("stock"), at) for at in (1.0, 1.2, 2.0)]
    assert [position.after(press) for press in presses].count("draw") == draws


def test_a_double_right_click_plays_one_card():
    position = Position(w="AS")
    clicks = [Mouse("right", *position.at("w"), at) for at in (1.0, 1.1)]
    assert [position.after(each) for each in clicks] == ["AS w f4", None]


def test_a_drop_on_a_card_that_is_turning_up_is_made_once_it_has():
    position = Position(t1="8D", t2="??")
    release = Mouse("release", *position.at("t2"))
    with pytest.raises(UnseenError):
        position.after(Mouse("press", *position.at("t1")), release)
    position.felt.see(Position(t1="8D", t2="9C").felt.view, 0, fly=False)
    assert position.after(release) == "8D t1 t2"
