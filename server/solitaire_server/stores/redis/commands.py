"""Operations as Redis commands, and their replies as answers."""

from collections.abc import Sequence
from typing import Any, Final

from msgspec import Raw, msgpack

from solitaire_server.stores import operations as op
from solitaire_server.stores.store import Answers

_encode: Final = msgpack.Encoder().encode


def pack(batches: Sequence[op.Batch]) -> bytes:
    """The batches as store.lua reads them."""
    return _encode([*map(_batch, batches)])


def pack_appends(appends: Sequence[op.Append]) -> list[bytes]:
    """One word for all but the entries, which follow it. Each word costs more than its packing."""
    heads, entries = [], []
    for each in appends:
        batches = [*map(_batch, each.batches)] if each.batches else ()
        heads.append((each.code, each.token, each.length, len(each.entries), batches))
        entries += each.entries
    return [_encode(heads), *entries]


def answers(batch: op.Batch, replies: list[Any] | None) -> Answers:
    if replies is None:
        return None
    commands = (each for each in batch if not isinstance(each, op.Condition))
    pairs = zip(commands, replies, strict=True)
    return [_answer(each, reply) for each, reply in pairs if isinstance(each, op.Query)]


def _batch(batch: op.Batch) -> tuple[object, object]:
    return (
        [_condition(each) for each in batch if isinstance(each, op.Condition)],
        [_command(each) for each in batch if not isinstance(each, op.Condition)],
    )


def _condition(condition: op.Condition) -> tuple[object, ...]:
    if isinstance(condition, op.IfLease):
        return int(condition.held), "EXISTS", f"lease:{condition.node}"
    assert isinstance(condition, op.If)
    value = condition.value is not None and _string(condition.value)
    return value, "HGET", condition.key, condition.field


def _command(operation: op.Operation) -> tuple[object, ...]:
    match operation:
        case op.Get(key, field):
            return "HGET", key, field
        case op.Fields(key):
            return "HGETALL", key
        case op.Put(key, field, value):
            return "HSET", key, field, _string(value)
        case op.Remove(key, field):
            return "HDEL", key, field
        case op.Add(key, member, score):
            return "ZADD", key, repr(score), member
        case op.Discard(key, member):
            return "ZREM", key, member
        case op.Push(key, value):
            return "RPUSH", key, _string(value)
        case op.Length(key):
            return "LLEN", key
        case op.Slice(key, offset, limit):
            return "LRANGE", key, *_ends(offset, limit)
        case op.Count(key):
            return "ZCARD", key
        case op.Score(key, member):
            return "ZSCORE", key, member
        case op.Rank(key, member):
            return "ZRANK", key, member
        case op.Range(key, offset, limit, reverse):
            return "ZREVRANGE" if reverse else "ZRANGE", key, *_ends(offset, limit), "WITHSCORES"
        case op.CountBelow(key, score):
            return "ZCOUNT", key, "-inf", f"({score!r}"
        case op.UpTo(key, score, limit):
            return "ZRANGEBYSCORE", key, "-inf", repr(score), "LIMIT", 0, limit
        case op.Scan(key, cursor, count):
            return "HSCAN", key, cursor or "0", "COUNT", count
        case op.Members(key, cursor, count):
            return "ZSCAN", key, cursor or "0", "COUNT", count
        case op.Delete(key):
            return "DEL", key
        case op.Expire(key, ms):
            return "PEXPIRE", key, ms
        case op.SetLease(node, address, ms):
            return "SET", f"lease:{node}", address, "PX", ms
        case op.EndLease(node):
            return "DEL", f"lease:{node}"
        case op.LeaseAddress(node):
            return "GET", f"lease:{node}"
    assert isinstance(operation, op.Time)
    return ("TIME",)


def _answer(query: op.Query[Any], reply: Any) -> Any:
    match query:
        case _ if reply is None:
            return None
        case op.Fields():
            return _map(reply)
        case op.Scan():
            return None if reply[0] == b"0" else reply[0].decode(), _map(reply[1])
        case op.Members():
            scores = {member: float(score) for member, score in _map(reply[1]).items()}
            return None if reply[0] == b"0" else reply[0].decode(), scores
        case op.Range():
            return [(member, float(score)) for member, score in _map(reply).items()]
        case op.UpTo():
            return [member.decode() for member in reply]
        case op.Score():
            return float(reply)
        case op.LeaseAddress():
            return reply.decode()
        case op.Time():
            return int(reply[0]) * 1000 + int(reply[1]) // 1000 if type(reply) is list else None
    return reply


def _map(flat: list[bytes]) -> dict[str, bytes]:
    return dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True))


def _ends(offset: int, limit: int) -> tuple[int, int]:
    # To Redis, a range that ends at -1 is everything.
    return (offset, offset + limit - 1) if limit > 0 else (1, 0)


def _string(data: bytes) -> Raw:
    """Redis's Lua cannot read MessagePack's binary type, but takes any bytes as a string."""
    return Raw(b"\xdb" + len(data).to_bytes(4) + data)
