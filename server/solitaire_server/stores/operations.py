"""What can be asked of a store: maps, lists, sorted sets, leases and fenced logs.

A key holds one structure, and a structure with nothing in it does not exist.
"""

from collections.abc import Sequence
from typing import Any, Final, Generic, TypeAlias, TypeVar

from msgspec import Struct

FORMAT: Final = 2
"""The version of everything stored. A store that holds a later one is refused."""

ALL: Final = 2**31
"""A limit that takes in a whole list or sorted set."""

T = TypeVar("T", covariant=True)


class Condition(Struct, frozen=True):
    """Unless all of a batch's conditions hold, none of the batch is done."""


class Change(Struct, frozen=True):
    pass


class Query(Struct, Generic[T], frozen=True):
    """`T` is its answer."""


Operation: TypeAlias = Condition | Change | Query[Any]
Batch: TypeAlias = Sequence[Operation]
"""Done in order, wholly or not at all. A reply can be lost, so a batch may be sent twice: one that
must not be repeated needs a condition."""


# Any key


class Delete(Change, frozen=True):
    key: str


class Expire(Change, frozen=True):
    """The key is deleted some time after `ms`. This tidies up, and is no exact timer."""

    key: str
    ms: int


# Maps


class If(Condition, frozen=True):
    """The field has this value, or with None, is not there."""

    key: str
    field: str
    value: bytes | None


class Put(Change, frozen=True):
    key: str
    field: str
    value: bytes


class Remove(Change, frozen=True):
    key: str
    field: str


class Get(Query[bytes | None], frozen=True):
    key: str
    field: str


class Fields(Query[dict[str, bytes]], frozen=True):
    """The whole of a small map."""

    key: str


class Scan(Query[tuple[str | None, dict[str, bytes]]], frozen=True):
    """Part of a map, and the next cursor if there is more. A field may come twice."""

    key: str
    cursor: str | None
    count: int


# Lists


class Push(Change, frozen=True):
    key: str
    value: bytes


class Length(Query[int], frozen=True):
    key: str


class Slice(Query[list[bytes]], frozen=True):
    key: str
    offset: int
    limit: int


# Sorted sets: lowest score first, and equal scores in the order of the members' bytes


class Add(Change, frozen=True):
    """Adds the member, or changes its score. A whole number under 2**53 is kept exactly."""

    key: str
    member: str
    score: float


class Discard(Change, frozen=True):
    key: str
    member: str


class Count(Query[int], frozen=True):
    key: str


class CountBelow(Query[int], frozen=True):
    """How many members have a lower score than this."""

    key: str
    score: float


class Score(Query[float | None], frozen=True):
    key: str
    member: str


class Rank(Query[int | None], frozen=True):
    """The member's offset in `Range`."""

    key: str
    member: str


class Range(Query[list[tuple[str, float]]], frozen=True):
    key: str
    offset: int
    limit: int
    reverse: bool = False


class Members(Query[tuple[str | None, dict[str, float]]], frozen=True):
    """As `Scan`: in no order, but it misses no member that is there throughout."""

    key: str
    cursor: str | None
    count: int


class UpTo(Query[list[str]], frozen=True):
    """The first members, of those whose score is at most this."""

    key: str
    score: float
    limit: int


# Leases, which run on the store's own clock


class IfLease(Condition, frozen=True):
    node: str
    held: bool = True


class SetLease(Change, frozen=True):
    node: str
    address: str
    ms: int


class EndLease(Change, frozen=True):
    node: str


class LeaseAddress(Query[str | None], frozen=True):
    """The node's address, while its lease lasts."""

    node: str


class Time(Query[int | None], frozen=True):
    """The store's milliseconds since 1970, unless it will not say."""


IN_A_SNAPSHOT: Final = (Get, Fields, Scan, Length, Slice, Score, Members)
"""The queries that every store can answer as of an earlier instant."""


# Fenced logs


class Append(Struct, gc=False):
    """Entries for the list `log:CODE`, which must have `length` so far, while the map `room:CODE`
    must have this `token`. With no entries, it only checks that.

    `batches` are written with the entries, each if its own conditions hold. An append that was
    already written, entry for entry, succeeds and changes nothing.
    """

    code: str
    token: str
    length: int
    entries: list[bytes]
    batches: Sequence[Batch] = ()
