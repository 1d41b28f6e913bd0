"""Which server to use."""

import os
from pathlib import Path
from typing import Final, NamedTuple

from solitaire_client.home.folder import HomeError, decoded, home, read, using, write
from solitaire_client.library.address import AddressError, key_in, server_address

PRIVATE: Final = "private"
"""Stands wherever an address can, for this home's own server, whatever its port."""


class ChosenServer(NamedTuple):
    server: str
    source: str
    key: str | None = None
    """What the server asks of new players, if its address came with `?key=`."""


def server_named(typed: str) -> str:
    return PRIVATE if typed.strip().lower() == PRIVATE else server_address(typed)


def choose_server(given: str | None) -> ChosenServer:
    """Raises `AddressError` for a bad `given`, and `HomeError` for one that was kept."""
    if given is not None:
        return ChosenServer(server_named(given), "--server", key_in(given))
    source, typed = "DSOL_SERVER", os.environ.get("DSOL_SERVER", "")
    if not typed.strip():
        source, typed = str(_file()), decoded(read(_file()) or b"")
    if not typed.strip():
        return ChosenServer(PRIVATE, "the default")
    try:
        return ChosenServer(server_named(typed), source, key_in(typed))
    except AddressError as error:
        raise HomeError(f"{source}: {error}") from None


def remember_server(server: str, key: str | None = None) -> None:
    if server == PRIVATE:
        with using(_file()):
            _file().unlink(missing_ok=True)
    else:
        write(_file(), f"{server}{f'?key={key}' * bool(key)}\n".encode())


def _file() -> Path:
    return home() / "server.txt"
