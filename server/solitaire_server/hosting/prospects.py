"""Telling a player whether their game can still be won."""

from functools import partial

from msgspec.structs import replace

from solitaire_engine.records.record import record_of_deal
from solitaire_engine.review.helping import still_winnable
from solitaire_protocol import room as wire
from solitaire_protocol.common import Code, RefusedError
from solitaire_server.errors import as_refusal
from solitaire_server.hosting.hosted import HostedRoom
from solitaire_server.hosting.registry import Registry
from solitaire_server.net.socket import Socket
from solitaire_server.review import off_limits
from solitaire_server.stores.store import Priority


async def tell_prospect(registry: Registry, hosted: HostedRoom, socket: Socket) -> None:
    try:
        hosted.send(await _prospect(registry, hosted, socket), socket)
    except Exception as error:
        hosted.send(as_refusal(error).refusal(), socket)


async def _prospect(registry: Registry, hosted: HostedRoom, socket: Socket) -> wire.Winnable:
    room, now, match = hosted.room, registry.clock.now(), hosted.room.playing
    if match is None:
        raise RefusedError(Code.NOT_NOW, "No game is in play.")
    if not match.terms.assisted:
        raise RefusedError(Code.NOT_ALLOWED, "There is no help in this game.")
    if now < room.header.closes:
        raise off_limits.daily_refusal()
    made = match.made.moves.copy()
    record = replace(
        record_of_deal(match.rules, *match.table.deals),
        moves=list(map(str, made)),
        seed=None if room.header.cards else room.seed.hex(),
    )
    check = partial(off_limits.check, registry.store.at(Priority.QUESTION), match.rules, record)
    await check(now)
    found = await registry.solver.once(
        partial(still_winnable, record),
        socket.address,
        lambda percent: socket.send(wire.Solving(percent or 0)),
        lambda found: found.exact,
    )
    await check(registry.clock.now())  # A match may have begun meanwhile.
    gone = hosted.gone or registry.stopping or hosted.seat_of(socket) is None
    if gone or room.playing is not match or made != match.made.moves:
        raise RefusedError(Code.STALE, "The cards have moved since you asked. Ask again.")
    if found.winnable is not None:
        hosted.run(hosted.referee.note_help)
    return wire.Winnable(room.seq, found.winnable, found.words, found.back_to)
