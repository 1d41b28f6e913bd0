"""The tokens that make this user the same player from one run to the next."""

import getpass
import platform
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from solitaire_client.home.folder import HomeError, decoded, home, locked, read, write

FORMAT: Final = 1
PLAYER: Final = "player"
_SHORT: Final = 12
"""Leaves room within a server's limit for `guest` or a number."""


class Identity(Struct, frozen=True):
    """`role` is `player` for the user's own, or says whose else it is: `guest`, `bot:north`.

    `asked` is the name asked for, to which the server may have added a number.
    """

    server: str
    role: str
    name: str
    token: str
    asked: str = ""

    def is_called(self, name: str) -> bool:
        return name.casefold() in (self.name.casefold(), self.asked.casefold())


class _Versioned(Struct):
    format: int


class _File(_Versioned):
    identities: list[Identity]


def identities_file() -> Path:
    return home() / "identities.json"


def encode(identities: Iterable[Identity]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_File(FORMAT, list(identities)))) + b"\n"


def decode(data: bytes, source: object) -> list[Identity]:
    try:
        text = decoded(data)
        if msgspec.json.decode(text, type=_Versioned).format != FORMAT:
            raise HomeError(f"{source} was written by a later version of dsol. Upgrade to use it.")
        return msgspec.json.decode(text, type=_File).identities
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise HomeError(
            f"{source} is damaged, or holds no identities ({str(error)[:80]}). "
            "It has been left as it is: mend it, or move it away."
        ) from None


def bare_token(data: bytes) -> str | None:
    """A token as the browser copies it, or as `dsol-server reissue` prints it."""
    text = decoded(data).strip()
    found = re.fullmatch(
        r"""(?:\{\s*"token"\s*:\s*)?["'`]?([\w-]{20,64})["'`]?\s*\}?""", text, re.ASCII
    )
    return found[1] if found else None


def stored() -> list[Identity]:
    data = read(identities_file())
    return [] if data is None else decode(data, identities_file())


def stored_for(server: str, role: str) -> list[Identity]:
    """The one in use, then those that were set aside, latest first."""
    return [each for each in stored() if (each.server, each.role) == (server, role)]


def keep(*identities: Identity) -> None:
    """Puts these in use, and sets aside any that held their roles. Hold the lock `identities`."""
    places = {(each.server, each.token) for each in identities}
    others = (each for each in stored() if (each.server, each.token) not in places)
    write(identities_file(), encode([*identities, *others]))


async def discard(server: str, token: str) -> None:
    """Only for a token that the user has had voided."""
    async with locked("identities"):
        place = server_key(server), token
        write(identities_file(), encode(e for e in stored() if (e.server, e.token) != place))


def device_label() -> str:
    return f"dsol on {platform.system().replace('Darwin', 'macOS') or 'a computer'}"


def server_key(server: str) -> str:
    """One spelling for the ways to name this machine, so that they share their identities."""
    return re.sub(r"^(wss?://)localhost(?=[:/]|$)", r"\g<1>127.0.0.1", server)


def login_name() -> str:
    try:
        login = getpass.getuser()
    except (OSError, KeyError, ImportError):
        login = ""
    return short(login) or PLAYER


def short(name: str) -> str:
    return name.strip()[:_SHORT].strip()


async def adopt(identity: Identity, server: str) -> None:
    """Makes it the user's own on that server. The one before stays in reach, by its name."""
    key = server_key(server)
    async with locked("identities"):
        before = [each for each in stored_for(key, PLAYER)[:1] if each.token != identity.token]
        named = (replace(each, role=named_role(each.name)) for each in before)
        keep(replace(identity, server=key, role=PLAYER), *named)


def named_role(name: str) -> str:
    return f"{PLAYER}:{name.casefold()}"
