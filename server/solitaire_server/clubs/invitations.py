"""Challenges between members. One holds for as long as its room waits with its host in it."""

from collections.abc import Awaitable, Callable
from typing import Final, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from solitaire_engine.play.match import SECOND
from solitaire_protocol import notices
from solitaire_protocol.clubs import Invite
from solitaire_protocol.codes import plain_code
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.lobby import Host
from solitaire_server.clubs import club as clubs
from solitaire_server.clubs import presence
from solitaire_server.days import DAY
from solitaire_server.hosting import directory
from solitaire_server.hosting.listings import Summary
from solitaire_server.live import feed
from solitaire_server.players import identities
from solitaire_server.rooms.header import Header
from solitaire_server.stores import operations as op
from solitaire_server.stores.store import Store

HOST_ARRIVES_WITHIN: Final = 15 * SECOND


class _Invitation(Struct, frozen=True):
    """Both players have it, under `field`. `wanted` is the match, with no key."""

    sender: str
    receiver: str
    club: str
    code: str
    wanted: Host
    declined: bool = False

    @property
    def field(self) -> str:
        return f"{self.sender}:{self.receiver}"


class _OpenInvitation(NamedTuple):
    invitation: _Invitation
    header: Header
    attended: bool


async def invite(
    store: Store, player: str, ask: Invite, host: Callable[[Host], Awaitable[str]], now: int
) -> str:
    """Returns the room's code."""
    club = await clubs.find(store, player, ask.club)
    if ask.mode == "solo":
        raise RefusedError(Code.BAD_REQUEST, "A match is live, by turns, or a race.")
    wanted = Host(1, ask.game, ask.options, ask.mode, ask.best_of)
    if ask.name is None:
        code, key = await host(replace(wanted, key=ask.key)), clubs.tables_key(club.id)
        await store.write(op.Add(key, code, now), *feed.announcing([clubs.topic(club.id)], now))
        return code
    other = await identities.named(store, ask.name)
    if other.id == player:
        raise RefusedError(Code.BAD_REQUEST, "You cannot challenge yourself.")
    if other.id not in club.members:
        raise RefusedError(Code.NOT_FOUND, f"{other.name} is not in this club.")
    # A second tap, or two players who challenge each other at once, must end at one table.
    code = ""
    while True:
        stored = await store.read(op.Fields(_key(player)))
        for earlier, _, attended in await _waiting(store, player, stored, now):
            same = other.id in (earlier.sender, earlier.receiver) and earlier.wanted == wanted
            if same and attended and not earlier.declined:
                return earlier.code
        if not await presence.here(store, [other.id]):
            raise RefusedError(Code.NOT_NOW, f"{other.name} is not here now.")
        code = code or await host(replace(wanted, key=ask.key))
        new = _Invitation(player, other.id, club.name, code, wanted)
        fields = new.field, f"{other.id}:{player}"
        unchanged = (op.If(_key(player), field, stored.get(field)) for field in fields)
        if await store.write(*unchanged, *_storing(new, now)):
            return code


async def decline(store: Store, player: str, typed: str, now: int) -> None:
    for field, packed in (await store.read(op.Fields(_key(player)))).items():
        invitation = msgspec.msgpack.decode(packed, type=_Invitation)
        if (invitation.receiver, invitation.code) == (player, plain_code(typed)):
            declined = _storing(replace(invitation, declined=True), now)
            await store.write(op.If(_key(player), field, packed), *declined)


async def of_player(store: Store, player: str, now: int) -> tuple[notices.Notices, bool]:
    """Those received and sent, and whether any room still waits, and so may change them."""
    waiting = await _waiting(store, player, await store.read(op.Fields(_key(player))), now)
    ids = (id for each, _, _ in waiting for id in (each.sender, each.receiver))
    names, received, sent = await identities.names_of(store, ids), [], []
    for each, header, attended in waiting:
        name = names.get(each.receiver if each.sender == player else each.sender, "")
        match = header.game, header.options, header.mode, header.best_of
        shown = notices.Invitation(each.code, name, each.club, *match, each.declined)
        if attended and each.sender == player:
            sent.append(shown)
        elif attended and not each.declined:
            received.append(shown)
    return notices.Notices(0, invitations=tuple(received), sent=tuple(sent)), bool(waiting)


async def attended(store: Store, rooms: list[tuple[Header, Summary]], now: int) -> set[str]:
    """The rooms that someone is in, or whose host is on the way. An empty one has no node."""
    nodes = await store.read_all([op.Get(directory.room_key(h.code), "node") for h, _ in rooms])
    return {
        header.code
        for (header, summary), node in zip(rooms, nodes, strict=True)
        if node or (not summary.players and now < header.created + HOST_ARRIVES_WITHIN)
    }


async def _waiting(
    store: Store, player: str, stored: dict[str, bytes], now: int
) -> list[_OpenInvitation]:
    """Those whose rooms have a seat free. The rest are deleted."""
    every = [msgspec.msgpack.decode(stored[field], type=_Invitation) for field in sorted(stored)]
    rooms = await directory.describe(store, [each.code for each in every])
    rooms = [(header, summary) for header, summary in rooms if summary.has_free_seat]
    headers, hosted = (
        {header.code: header for header, _ in rooms},
        await attended(store, rooms, now),
    )
    for each in every:
        if each.code not in headers:
            unchanged = op.If(_key(player), each.field, stored[each.field])
            await store.write(unchanged, op.Remove(_key(player), each.field))
    return [
        _OpenInvitation(e, headers[e.code], e.code in hosted) for e in every if e.code in headers
    ]


def _storing(invitation: _Invitation, now: int) -> list[op.Operation]:
    both, packed = (invitation.sender, invitation.receiver), msgspec.msgpack.encode(invitation)
    return [
        *(op.Put(_key(id), invitation.field, packed) for id in both),
        *(op.Expire(_key(id), DAY) for id in both),
        *feed.announcing(map(feed.player_topic, both), now),
    ]


def _key(player: str) -> str:
    return f"invitations:{player}"
