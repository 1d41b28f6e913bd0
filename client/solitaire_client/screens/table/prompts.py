"""What to tell a player of the card in hand, a hint and the keys."""

from solitaire_client.piles import is_home, kind_of, only_target, takes
from solitaire_client.screens.keymap import Keymap, key_name
from solitaire_client.screens.table.controls import Controls
from solitaire_client.screens.table.felt import Felt
from solitaire_engine.cards import label
from solitaire_engine.moves import DRAW


def hand_words(controls: Controls) -> str:
    """What to do next with a card in hand."""
    held, targets = controls.hand.holding, controls.hand.targets()
    if not held:
        return "Move from which pile? Press its key." if controls.choosing else ""
    if not targets:
        return f"{label(held.card)} has nowhere to go. Backspace puts it down."
    homes = all(is_home(controls.game, name) for name in targets)
    if controls.keys.pairs and not homes:
        return f"{label(held.card)} pairs with which? Choose a lit card. Backspace puts it down."
    where = "a lit foundation" if homes else "a lit pile"
    return f"{label(held.card)} goes where? Choose {where}. Backspace puts it down."


def hint_words(felt: Felt, keymap: Keymap) -> str:
    move = felt.hint
    if move is None:
        return "No move looks useful from here."
    if move == DRAW:
        return f"Hint: press {key_name(keymap.draw)}."
    if is_home(felt.game, move.target):
        return f"Hint: send {label(move.card)} up."
    under = felt.piles[move.target].cards
    if move.target in takes(felt.game, "partner"):
        return f"Hint: pair {label(move.card)} with {label(under[-1])}."
    if kind_of(felt.game, move.target) == "cell":
        return f"Hint: put {label(move.card)} in a cell."
    return f"Hint: put {label(move.card)} {f'on {label(under[-1])}' if under else 'in the space'}."


def legend(controls: Controls) -> list[tuple[str, str]]:
    """The keys that move cards, for the foot of the table."""
    keymap, keys = controls.keymap, controls.keys
    draw = [(keymap.draw, controls.game.draw.replace("turn", "draw"))] * (
        controls.game.draw != "none"
    )
    if keys.pairs or only_target(controls.game):
        return [("key", "pick" if keys.pairs else "play"), *draw]
    if not keys.by_rank:
        return [("key", "play"), (keymap.choose, "choose"), *draw]
    if keys.wide:
        return [("key", "play"), ("Shift", "up"), (keymap.choose, "choose"), *draw]
    rows = [(keymap.build[:4], "build"), (keymap.up[:4], "up")]
    return [*rows, *draw, ("Shift", "choose")]
