"""The records of finished games. They name players by id, so a name changes in one place."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Final

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from solitaire_engine.moves import move_text
from solitaire_engine.records.record import FORMAT, Record, RecordedMove, RecordedResult
from solitaire_engine.rules.parts import Options
from solitaire_engine.shuffle import seed_hash
from solitaire_protocol.codes import plain_code
from solitaire_protocol.common import Code, RefusedError
from solitaire_server.players.identities import names_of
from solitaire_server.players.names import DELETED
from solitaire_server.rooms.result import Result
from solitaire_server.stores.operations import (
    Add,
    Delete,
    Discard,
    Get,
    Operation,
    Put,
    Remove,
    Score,
    UpTo,
)
from solitaire_server.stores.store import Store

RECORDS: Final = "records"
EXPIRY: Final = "record-expiry"
PRUNED_AT_ONCE: Final = 200


class StoredRecord(Struct, frozen=True):
    """The record is a secret until `opens`. A seat with no player id keeps the record's name."""

    record: Record
    players: tuple[str, ...]
    opens: int


class _Chosen(Struct):
    options: Options = field(default_factory=dict)


class _StoredOptions(Struct):
    record: _Chosen


class _PlayerIds(Struct):
    players: tuple[str, ...]


def options_in(packed: bytes) -> Options:
    """Without decoding the record's moves."""
    return msgspec.msgpack.decode(packed, type=_StoredOptions).record.options


def adding(id: str, packed: bytes, expires: int | None) -> list[Operation]:
    return [Put(RECORDS, id, packed), *([] if expires is None else [Add(EXPIRY, id, expires)])]


def settling(result: Result, keep_ms: int | None) -> list[Operation]:
    players = tuple(each.occupant.player for each in result.placings)
    stored = StoredRecord(record_of(result), players, result.header.closes)
    return adding(result.id, msgspec.msgpack.encode(stored), keep_ms and result.when + keep_ms)


def record_of(result: Result) -> Record:
    header, match, placings = result.header, result.match, result.placings
    home, places = tuple(each.home for each in placings), tuple(each.place for each in placings)
    scores = tuple(each.score for each in placings) if header.play_to else ()
    seats, times, *_ = match.made.columns()
    return Record(
        format=FORMAT,
        game=header.game,
        options=header.options,
        rules_version=header.rules_version,
        mode=None if header.mode == "solo" else header.mode,
        deals=list(match.table.deals),
        moves=[*map(RecordedMove, map(move_text, match.made.moves), seats, times)],
        seed=None if header.cards else result.seed.hex(),
        seed_hash=None if header.cards else seed_hash(result.seed),
        decks=result.decks,
        id=result.id,
        names=tuple(each.occupant.name if each.occupant.level else "" for each in placings),
        finished=datetime.fromtimestamp(result.when // 1000, UTC).isoformat(),
        day=header.daily.day if header.daily else None,
        deal_code=header.deal_code,
        result=RecordedResult(result.cause, result.winner, home, result.ms, places, scores),
    )


async def fetch(store: Store, typed: str, now: int) -> Record:
    stored = await read(store, typed, now)
    names = await names_of(store, stored.players)
    seats = zip(stored.players, stored.record.names, strict=True)
    return replace(stored.record, names=tuple(names.get(id, name or DELETED) for id, name in seats))


async def read(store: Store, typed: str, now: int) -> StoredRecord:
    id = plain_code(typed)
    packed, expires = await store.read_pair(Get(RECORDS, id), Score(EXPIRY, id))
    if packed is None or (expires is not None and expires <= now):
        raise RefusedError(Code.NOT_FOUND, "No record has that id. It may be past keeping.")
    stored = msgspec.msgpack.decode(packed, type=StoredRecord)
    if now < stored.opens:
        message = "That deal is a daily challenge. Its records open when the day has closed."
        raise RefusedError(Code.NOT_YET_PUBLIC, message)
    return stored


def seat_of(stored: StoredRecord, player: str | None, asked: int | None) -> int:
    """The seat that was asked for, or else the player's own, or else the first."""
    if asked is not None:
        return asked
    return stored.players.index(player) if player in stored.players else 0


def reviews_key(id: str) -> str:
    """A map from a seat to its review."""
    return f"reviews:{id}"


async def prune(store: Store, now: int) -> None:
    """Deletes the records that are past keeping."""
    while ids := await store.read(UpTo(EXPIRY, now, PRUNED_AT_ONCE)):
        await store.write(*deleting(ids))


def deleting(ids: list[str]) -> list[Operation]:
    each = ((Remove(RECORDS, id), Discard(EXPIRY, id), Delete(reviews_key(id))) for id in ids)
    return [operation for operations in each for operation in operations]


async def players_of(store: Store, ids: list[str]) -> dict[str, tuple[str, ...]]:
    """For each of the records that is kept. One that is damaged has nobody."""
    seated: dict[str, tuple[str, ...]] = {}
    for id, packed in zip(ids, await store.read_all([Get(RECORDS, id) for id in ids]), strict=True):
        if packed:
            seated[id] = ()
            with suppress(ValueError):
                seated[id] = msgspec.msgpack.decode(packed, type=_PlayerIds).players
    return seated
