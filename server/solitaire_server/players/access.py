"""The ways in to one player: their devices' tokens and their codes, as hashes."""

from hashlib import sha256
from typing import Final

import msgspec
from msgspec import Struct

SIGN_INS: Final = "sign-ins"
"""A map to a player's id, from the hash of each of their codes and of each token but the first."""


class Device(Struct, frozen=True):
    token_hash: str
    label: str = ""
    added: int | None = None
    seen: int | None = None

    @property
    def id(self) -> str:
        return hashed(self.token_hash)[:8]


class StoredCode(Struct, frozen=True):
    """A code. `used_for` is the hash of the token that a device code was traded for."""

    hash: str
    made: int
    used_for: str | None = None


class Access(Struct, frozen=True):
    devices: tuple[Device, ...]
    recovery: StoredCode | None = None
    device_code: StoredCode | None = None

    def device(self, token_hash: str) -> Device | None:
        return next((each for each in self.devices if each.token_hash == token_hash), None)

    def hashes(self) -> set[str]:
        codes = (each.hash for each in (self.recovery, self.device_code) if each)
        return {*(each.token_hash for each in self.devices), *codes}


read_access: Final = msgspec.msgpack.Decoder(Access).decode


def hashed_code(code: str) -> str:
    """Unlike any token's hash, or `hello` would be a way to guess codes without limit."""
    return f"code {hashed(code)}"


def hashed(secret: str) -> str:
    # All are random. A token has 256 bits and a recovery code 86, so a fast hash is enough, and a
    # device code is dead within minutes.
    return sha256(secret.encode()).hexdigest()
