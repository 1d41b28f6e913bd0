"""A player's settings, kept in one TOML file that they may edit by hand."""

import re
import tomllib
from pathlib import Path
from typing import Any, Final, Literal, get_args

from msgspec import Struct, field

from solitaire_client.home.folder import decoded, home
from solitaire_client.screens.keymap import JOBS, KEYBOARDS, Keymap, keymap_for
from solitaire_engine.errors import SolitaireError, quoted, unknown

ThemeName = Literal["dark", "light", "high-contrast", "four-colour"]
BotLevel = Literal["easy", "medium", "hard"]
RingStyle = Literal["bell", "notify", "off"]


class SettingsError(SolitaireError):
    """The settings file cannot be used. The message names the key or the line."""


class Settings(Struct, frozen=True):
    """`auto_play` is for games played alone, and `auto_play_in_matches` for the rest."""

    theme: ThemeName = "dark"
    animation: bool = True
    ascii: bool = False
    text: bool = False
    auto_play: bool = True
    auto_play_in_matches: bool = False
    marks: bool = True
    mute: bool = False
    ring: RingStyle = "bell"
    bot: BotLevel = "medium"
    keyboard: str = "qwerty"
    keys: dict[str, str] = field(default_factory=dict)

    @property
    def keymap(self) -> Keymap:
        return keymap_for(self.keyboard, self.keys)


CHOICES: Final[dict[str, tuple[str, ...]]] = {
    "theme": get_args(ThemeName),
    "ring": get_args(RingStyle),
    "bot": get_args(BotLevel),
    "keyboard": tuple(KEYBOARDS),
}


def path() -> Path:
    return home() / "settings.toml"


def load() -> Settings:
    return _parse(_read())


def save(name: str, value: str | bool) -> None:
    """Changes one setting and keeps the rest of the file, comments too. A file that is wrong, or
    that this would make wrong, is left as it is."""
    import tomlkit  # Slow to import, and seldom needed.

    text = _read()
    _parse(text)
    document = tomlkit.parse(re.sub(r"(?i)=\s*(true|false)\b", lambda m: m[0].lower(), text))
    document[next((key for key in document if _plain(key) == name), name)] = value
    text = tomlkit.dumps(document)
    _parse(text)
    file = path().resolve()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".new")
        draft.write_text(text, encoding="utf-8")
        draft.replace(file)
    except OSError as error:
        raise SettingsError(f"{path()} cannot be written: {error.strerror}.") from None


def _read() -> str:
    try:
        # A line copied from a web page may bring no-break spaces.
        return re.sub(r"\r\n?", "\n", decoded(path().read_bytes())).replace("\xa0", " ")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise SettingsError(f"{path()} cannot be read: {error.strerror}.") from None


def _parse(text: str) -> Settings:
    try:
        # Nothing here depends on case, and TOML alone would refuse `True`.
        given = tomllib.loads(text.lower())
        chosen = {_plain(key): _checked(_plain(key), value) for key, value in given.items()}
        settings = Settings(**chosen)
        keymap_for(settings.keyboard, settings.keys)
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{path()}: {str(error).rstrip('.')}.".replace("?.", "?")) from None
    return settings


def _plain(key: str) -> str:
    return key.lower().replace("-", "_")


def _checked(name: str, value: Any) -> Any:
    if name not in Settings.__struct_fields__:
        raise unknown("setting", name, Settings.__struct_fields__)
    if name == "keys":
        return _checked_keys(value)
    if name in CHOICES:
        word = str(value).replace("_", "-").replace(" ", "-").replace("color", "colour")
        if word not in CHOICES[name]:
            raise ValueError(f"{name} cannot be {quoted(value)}. Use {', '.join(CHOICES[name])}.")
        return word
    if not isinstance(value, bool):
        raise ValueError(f"{name} cannot be {quoted(value)}. Use true or false, without quotes.")
    return value


def _checked_keys(value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        raise ValueError('keys is a table: write [keys], then lines such as undo = "z".')
    for job, keys in value.items():
        if job not in JOBS:
            raise unknown("key setting", job, JOBS)
        if not isinstance(keys, str):
            raise ValueError(f"keys.{job} cannot be {quoted(keys)}. Put the keys in quotes.")
    return value
