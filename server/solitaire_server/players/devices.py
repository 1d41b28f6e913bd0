"""Adding a device by a code, signing one out, and voiding them all."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from typing import Final

import msgspec
from msgspec.structs import replace

from solitaire_engine.play.match import MINUTE
from solitaire_protocol.accounts import DEVICE_CODE_LENGTH, RECOVERY_CODE_LENGTH, SignIn
from solitaire_protocol.codes import plain_code, spell
from solitaire_protocol.common import Code, RefusedError
from solitaire_server import orders
from solitaire_server.players import identities
from solitaire_server.players.access import (
    SIGN_INS,
    Access,
    Device,
    StoredCode,
    hashed,
    hashed_code,
)
from solitaire_server.players.identities import Player, player_key
from solitaire_server.stores.operations import Get, If, Operation, Put, Remove
from solitaire_server.stores.store import Store

CODE_LASTS: Final = 5 * MINUTE
SEEN_EVERY: Final = 60 * MINUTE
MOST_DEVICES: Final = 20
"""Past this, the one that has gone longest unused is signed out, so recovery always works."""


def clean_label(label: str) -> str:
    return " ".join("".join(filter(str.isprintable, label)).split())[:40]


async def note_visit(store: Store, player: Player, token_hash: str, label: str, now: int) -> None:
    """One try is enough: the next visit makes up for a miss."""
    access, label = player.access, clean_label(label)
    device = access.device(token_hash)
    if device and (abs(now - (device.seen or 0)) >= SEEN_EVERY or (label and not device.label)):
        seen = replace(device, seen=now, label=device.label or label)
        devices = tuple(seen if each is device else each for each in access.devices)
        await store.write(*_storing(player, replace(access, devices=devices)))


async def new_code(store: Store, id: str, by: str, now: int, *, recovery: bool) -> str:
    code = spell(secrets.token_bytes(32), RECOVERY_CODE_LENGTH if recovery else DEVICE_CODE_LENGTH)
    made = {"recovery" if recovery else "device_code": StoredCode(hashed_code(code), now)}
    await _change(store, id, lambda player: replace(player.access, **made), by)
    return code


async def sign_in(store: Store, ask: SignIn, secret: bytes, now: int) -> str:
    """Returns the new device's token."""
    code = plain_code(ask.code)
    named = f"token {code} {ask.key or secrets.token_hex(32)}".encode()
    token = urlsafe_b64encode(hmac.digest(secret, named, "sha256")).decode().rstrip("=")
    code_hash, new = hashed_code(code), Device(hashed(token), clean_label(ask.device), now, now)

    def add(player: Player) -> Access:
        access, once = player.access, player.access.device_code
        if once and once.hash == code_hash:
            if now - once.made >= CODE_LASTS or once.used_for not in (None, new.token_hash):
                raise _wrong(code)
            access = replace(access, device_code=replace(once, used_for=new.token_hash))
        elif not (access.recovery and access.recovery.hash == code_hash):
            raise _wrong(code)
        if player.banned:
            raise identities.banned()
        if access.device(new.token_hash):
            return access
        stalest = sorted(access.devices, key=lambda each: -(each.seen or 0))[MOST_DEVICES - 1 :]
        kept = (each for each in access.devices if each not in stalest)
        return replace(access, devices=(*kept, new))

    id = await store.read(Get(SIGN_INS, code_hash))
    if id is None:
        raise _wrong(code)
    await _change(store, id.decode(), add)
    return token


async def sign_out(store: Store, id: str, by: str, device: str) -> Player:
    """A device that is not there has been signed out already, so that is no fault."""

    def remove(player: Player) -> Access:
        access = player.access
        kept = tuple(each for each in access.devices if each.id != device)
        if not kept and not access.recovery:
            message = "This is your only way in. Make a recovery code first, or delete the player."
            raise RefusedError(Code.NOT_ALLOWED, message)
        # The device may have made the code that is waiting.
        return access if kept == access.devices else Access(kept, access.recovery)

    return await _change(store, id, remove, by)


async def reissue(store: Store, id: str, now: int) -> str:
    """A new token, in place of every token and code that the player had."""
    token = secrets.token_urlsafe(32)
    await _change(store, id, lambda _: Access((Device(hashed(token), added=now),)))
    return token


async def _change(
    store: Store, id: str, edit: Callable[[Player], Access], by: str | None = None
) -> Player:
    """`by` is the asker's token's hash. Its socket outlives a signing out by a moment."""
    player = await identities.current(store, id, by)
    while (access := edit(player)) != player.access:
        gone = any(not access.device(each.token_hash) for each in player.access.devices)
        order = await orders.giving(store, orders.PLAYER, id) if gone else []
        if await store.write(*_storing(player, access), *order):
            return replace(player, packed_access=msgspec.msgpack.encode(access))
        # It may have been made, and then sent again because its reply was lost.
        player = await identities.current(store, id)
        if player.access != access:
            identities.check_device(player, by)
    return player


def _storing(player: Player, access: Access) -> list[Operation]:
    key, id = player_key(player.id), player.id.encode()
    had, has = player.access.hashes(), access.hashes()
    return [
        If(key, "id", id),
        If(key, "access", player.packed_access),
        Put(key, "access", msgspec.msgpack.encode(access)),
        *(Put(SIGN_INS, each, id) for each in has - had),
        *(Remove(SIGN_INS, each) for each in had - has),
    ]


def _wrong(code: str) -> RefusedError:
    why = {
        DEVICE_CODE_LENGTH: "That code is wrong, used or too old. Make a new one.",
        RECOVERY_CODE_LENGTH: "That recovery code is wrong, or a newer one has replaced it.",
    }
    lengths = f"A device code has {DEVICE_CODE_LENGTH} characters, and a recovery code"
    return RefusedError(Code.NOT_FOUND, why.get(len(code), f"{lengths} {RECOVERY_CODE_LENGTH}."))
