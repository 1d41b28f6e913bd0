"""Playing at the screens as a person would: the keys and the clicks that make a move."""

import asyncio
from collections import deque

from solitaire_client.piles import is_home
from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.table.controls import ARROWS
from solitaire_client.screens.table.hand import UnseenError
from solitaire_client.screens.table.layout import draws_at, spread
from solitaire_engine.errors import IllegalMoveError
from solitaire_engine.moves import DRAW


def _copied(original):
    """As `copy.copy` does, but much quicker. A search for keys makes thousands."""
    copy = object.__new__(type(original))
    copy.__dict__ = original.__dict__.copy()
    return copy


def _after(controls, plan, keys):
    """A copy of the controls after the keys, and the move that the last one made."""
    controls = _copied(controls)
    controls.hand = hand = _copied(controls.hand)
    move = None
    try:
        for key in keys:
            if move:
                return controls, None
            move = controls.take(key, plan)
        return controls, move and hand.rules.judge(hand.layout, move)
    except (IllegalMoveError, UnseenError):
        return controls, None


def keys_for(controls, plan, move, *, arrows=False):
    """The fewest keys found that make exactly this move."""
    hand, piles = controls.hand, controls.keys
    move = hand.rules.judge(hand.layout, move)
    if move == DRAW:
        return (
            [*_steer(controls, plan, [], (draws_at(hand.game), 0)), "enter"]
            if arrows
            else [controls.keymap.draw]
        )
    keyed = {hand.reach(pile): piles.building(pile) for pile in piles.pick.values()}
    keyed |= {hand.reach(pile): key for key, pile in piles.build.items()}
    source, home = keyed.get(move.source, ""), is_home(hand.game, move.target)
    targets = ["+", "-"] if home else [keyed.get(move.target, "")]
    first = (home and piles.by_rank and piles.sending_up(move.source)) or source
    picks = [[key] for key, pile in piles.pick.items() if hand.reach(pile) == move.source]
    picks.append([controls.keymap.choose, source])
    tries = [[first], *([first, target] for target in targets)]
    tries += [[*picks[0], *[source] * n, target] for n in range(13) for target in targets]
    if is_home(hand.game, move.source):
        tries = [[*"-" * n, targets[0]] for n in range(1, 17)]
    for keys in () if arrows else tries:
        if _after(controls, plan, keys)[1] == move:
            return keys
    keys = [*_steer(controls, plan, [], (move.source, _height(hand, move))), "enter"]
    if _after(controls, plan, keys)[1] == move:
        return keys
    if _after(controls, plan, keys)[0].hand.held.card != move.card:
        # At a run's top card, Enter takes the whole run, and Enter again takes one card fewer.
        while _after(controls, plan, keys)[0].hand.held.card != move.card and _has_rival(
            hand, move
        ):
            keys.append("enter")
    top = len(hand.layout.piles[move.target].cards) - 1
    return [*_steer(controls, plan, keys, (move.target, top)), "enter"]


def _has_rival(hand, move):
    """Whether a deeper card of the same pile fits the target too."""
    legal = hand.rules.legal(hand.layout)
    return any(each != move and each[1:] == move[1:] for each in legal)


def _steer(controls, plan, keys, goal):
    start = _after(controls, plan, keys)[0]
    if start.cursor_at() == goal:
        return keys
    line, seen = deque([(keys, start)]), {start.cursor_at()}
    while True:
        keys, here = line.popleft()
        for key in ARROWS:
            there = _copied(here)
            there.take(key, plan)
            if (place := there.cursor_at()) == goal:
                return [*keys, key]
            if place not in seen:
                seen.add(place)
                line.append(([*keys, key], there))


def _height(hand, move):
    cards = hand.layout.piles[move.source].cards
    return len(cards) - 1 - cards[::-1].index(move.card)


def clicks_for(controls, plan, move, *, drag=False):
    """Two clicks, or a drag. A card that is folded out of sight is reached through its fold."""
    hand = controls.hand
    move = hand.rules.judge(hand.layout, move)
    if move == DRAW:
        return click(*plan.places[draws_at(hand.game)].box[:2])
    shown = spread(
        plan.places[move.source], hand.layout.piles[move.source], open_=controls.game.open
    )
    start = [each.box[:2] for each in shown if each.height <= _height(hand, move)][-1]
    end = plan.places[move.target].box[:2]
    if _after(controls, plan, click(*start)[:1])[1] == move:
        return click(*start)
    if drag:
        return [Mouse("press", *start), Mouse("drag", *end), Mouse("release", *end)]
    return click(*start) + click(*end)


def click(x, y):
    return [Mouse("press", x, y), Mouse("release", x, y)]


async def until(desk, condition):
    """Waits for the condition, looking again whenever anything on the desk changes."""
    changed, tell = asyncio.Event(), desk.on_change
    desk.on_change = lambda: (tell(), changed.set())
    try:
        while not condition():
            changed.clear()
            await changed.wait()
    finally:
        desk.on_change = tell
