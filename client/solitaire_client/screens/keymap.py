"""Which key does what at the table. A preset keeps each job under the same finger."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields, replace
from typing import Final

_QWERTY: Final = "qwertyuiopasdfghjkl;zxcvbnm"
KEYBOARDS: Final = {
    "qwerty": _QWERTY,
    "azerty": "azertyuiopqsdfghjklmwxcvbn,",
    "qwertz": "qwertzuiopasdfghjklöyxcvbnm",
    "dvorak": "',.pyfgcrlaoeuidhtns;qjkxbm",
    "colemak": "qwfpgjluy;arstdhneiozxcvbkm",
}
_SHIFTED: Final = {";": ":", "'": '"', ",": "<", ".": ">", "/": "?", "[": "{", "]": "}"}
_TAKEN: Final = "0123456789?+-="
_CYRILLIC: Final = "йцукенгшщзфывапролджячсмить"
"""The Russian layout, in `_QWERTY`'s order."""
_PLACES: Final = {key: at for at, key in enumerate(_CYRILLIC)} | {"і": _CYRILLIC.index("ы")}
"""With the one letter that the Ukrainian layout changes among these."""
QUIT_KEYS: Final = frozenset(f"ctrl+{key}" for key in "сψבؤแㅊ")
"""Ctrl+C in Russian, Greek, Hebrew, Arabic, Thai and Korean. The kitty keyboard protocol sends the
layout's own letter, and Textual does not ask it for the Latin one."""


@dataclass(frozen=True)
class Keymap:
    """`build` and `up` serve a game of seven piles or fewer, and `wide` any other.
    `waste` is its build key, then its up key."""

    build: str = "asdfjkl"
    up: str = "qweruio"
    waste: str = "gt"
    wide: str = "qwertyuiopasdfjkl;cv"
    draw: str = " "
    choose: str = "h"
    undo: str = "z"
    done: str = "x"
    finish: str = "b"
    hint: str = "n"
    say: str = "m"

    @property
    def redo(self) -> str:
        return shifted(self.undo)


JOBS: Final = tuple(job.name for job in fields(Keymap))


def shifted(key: str) -> str:
    return _SHIFTED.get(key) or key.upper()


def latin_key(key: str, keyboard: str, keymap: Keymap) -> str | None:
    """The key that a letter of another script stands for, or None if its place is not known."""
    letter = key.removeprefix("ctrl+")
    if len(letter) != 1 or unicodedata.category(letter)[0] not in "LM":
        return key
    if "LATIN" in unicodedata.name(letter, "") or letter.lower() in "".join(astuple(keymap)):
        return key
    if (place := _PLACES.get(letter.lower())) is None:
        return None
    latin = KEYBOARDS[keyboard][place]
    return key.removesuffix(letter) + (shifted(latin) if letter.isupper() else latin)


def keymap_for(keyboard: str, changes: Mapping[str, str]) -> Keymap:
    """The preset with a player's changes, or a `ValueError` that names the job at fault."""
    moved = str.maketrans(_QWERTY, KEYBOARDS[keyboard])
    keys = {job: getattr(Keymap, job).translate(moved) for job in JOBS}
    for job, given in changes.items():
        wanted = " " if given == "space" else given
        if len(wanted) != len(keys[job]):
            count = len(keys[job])
            raise ValueError(f"keys.{job} needs {count} key{'s' * (count > 1)}, as {keys[job]!r}.")
        for key in wanted:
            shiftable = len(shifted(key)) == 1 and shifted(key) not in (key, "?")
            if key in _TAKEN or not key.isprintable():
                raise ValueError(f"keys.{job} cannot use {key!r}, which has a job of its own.")
            if not shiftable and job in ("build", "waste", "wide", "undo"):
                raise ValueError(f"keys.{job} cannot use {key!r}: it needs keys that take Shift.")
        keys[job] = wanted
    _check_clashes({job: keys[job] for job in JOBS if job != "wide"})
    in_wide_games = {job: keys[job] for job in JOBS if job not in ("build", "up")}
    _check_clashes(in_wide_games | {"waste": keys["waste"][0]})
    return replace(Keymap(), **keys)


def _check_clashes(keys: dict[str, str]) -> None:
    for key, uses in Counter("".join(keys.values())).items():
        if uses > 1:
            jobs = " and ".join(f"keys.{job}" for job in keys if key in keys[job])
            raise ValueError(f"{key!r} is used twice, in {jobs}.")


def key_name(key: str) -> str:
    return {" ": "Space", "escape": "Esc", "enter": "Enter", "tab": "Tab"}.get(key, key)
