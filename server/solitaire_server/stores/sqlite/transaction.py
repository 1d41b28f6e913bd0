"""Operations as SQL. All of this runs on one of the store's threads."""

import json
import sqlite3
import time
from collections.abc import Sequence
from typing import Any, Final

from msgspec.structs import astuple

from solitaire_server.stores import operations as op
from solitaire_server.stores.store import Answers

_VALUES_AT_ONCE: Final = 4 * 128
_LENGTH: Final = "SELECT ifnull(max(position) + 1, 0) FROM lists WHERE key = "
_FENCES: Final = f"""
    SELECT json_group_array(json_array(
        (SELECT CAST(maps.value AS TEXT) FROM maps
            WHERE key = 'room:' || codes.value AND field = 'token'),
        ({_LENGTH} 'log:' || codes.value)
    ))
    FROM json_each(?) AS codes
"""


class Transaction:
    """Holds changes back until something is read, to make them in few statements."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._changes: list[object] = []
        """Rows for the view in changes.sql, four values each."""

    def run(self, batch: op.Batch) -> Answers:
        if not all(self._holds(each) for each in batch if isinstance(each, op.Condition)):
            return None
        answers = []
        for each in batch:
            if isinstance(each, op.Change):
                self._changes += (type(each).__name__, *astuple(each), None, None)[:4]
            elif isinstance(each, op.Query):
                answers.append(self._answer(each))
        return answers

    def append(self, node: str, appends: Sequence[op.Append]) -> list[int]:
        """The places of those that are refused."""
        if not self._holds(op.IfLease(node)):
            return list(range(len(appends)))
        fences = json.loads(self._value(_FENCES, json.dumps([each.code for each in appends])))
        refused = []
        for number, (each, (token, length)) in enumerate(zip(appends, fences, strict=True)):
            log, entries = f"log:{each.code}", each.entries
            if token == each.token and length == each.length:
                for entry in entries:
                    self._changes += ("Push", log, entry, None)
                for batch in each.batches:
                    self.run(batch)
            else:
                stored = self._answer(op.Slice(log, each.length, len(entries)))
                if not (token == each.token and stored == entries != []):
                    refused.append(number)
        return refused

    def flush(self) -> None:
        changes, self._changes = self._changes, []
        for start in range(0, len(changes), _VALUES_AT_ONCE):
            values = changes[start : start + _VALUES_AT_ONCE]
            rows = ",".join(["(?,?,?,?)"] * (len(values) // 4))
            self._connection.execute(f"INSERT INTO changes VALUES {rows}", values)

    def _holds(self, condition: op.Condition) -> bool:
        if isinstance(condition, op.IfLease):
            return condition.held == (self._answer(op.LeaseAddress(condition.node)) is not None)
        assert isinstance(condition, op.If)
        return bool(self._answer(op.Get(condition.key, condition.field)) == condition.value)

    def _answer(self, query: op.Query[Any]) -> Any:
        # A value is cast, since one that was damaged into text might not decode.
        value, rows = self._value, self._rows
        match query:
            case op.Get(key, field):
                sql = "SELECT CAST(value AS BLOB) FROM maps WHERE key = ? AND field = ?"
                return value(sql, key, field)
            case op.Fields(key):
                return dict(rows("SELECT field, CAST(value AS BLOB) FROM maps WHERE key = ?", key))
            case op.Scan(key, cursor, count):
                sql = "SELECT field, CAST(value AS BLOB) FROM maps WHERE key = ? AND field >= ?"
                found = rows(f"{sql} ORDER BY field LIMIT ?", key, cursor or "", count + 1)
                return found[count][0] if len(found) > count else None, dict(found[:count])
            case op.Length(key):
                return value(f"{_LENGTH} ?", key)
            case op.Slice(key, offset, limit):
                sql = "SELECT CAST(value AS BLOB) FROM lists WHERE key = ? AND position >= ?"
                found = rows(f"{sql} ORDER BY position LIMIT ?", key, offset, limit)
                return [each for (each,) in found]
            case op.Count(key):
                return value("SELECT size FROM sizes WHERE key = ?", key) or 0
            case op.Score(key, member):
                return value("SELECT score FROM members WHERE key = ? AND member = ?", key, member)
            case op.Rank(key, member):
                score = self._answer(op.Score(key, member))
                sql = "SELECT count(*) FROM members WHERE key = ? AND (score, member) < (?, ?)"
                return None if score is None else value(sql, key, score, member)
            case op.Range(key, offset, limit, reverse):
                order = "score DESC, member DESC" if reverse else "score, member"
                sql = f"SELECT member, score FROM members WHERE key = ? ORDER BY {order}"
                return rows(f"{sql} LIMIT ? OFFSET ?", key, limit, offset)
            case op.Members(key, cursor, count):
                sql = "SELECT member, score FROM members WHERE key = ? AND member >= ?"
                found = rows(f"{sql} ORDER BY member LIMIT ?", key, cursor or "", count + 1)
                return found[count][0] if len(found) > count else None, dict(found[:count])
            case op.CountBelow(key, score):
                return value("SELECT count(*) FROM members WHERE key = ? AND score < ?", key, score)
            case op.UpTo(key, score, limit):
                sql = "SELECT member FROM members WHERE key = ? AND score <= ?"
                found = rows(f"{sql} ORDER BY score, member LIMIT ?", key, score, limit)
                return [each for (each,) in found]
            case op.LeaseAddress(node):
                sql = "SELECT address FROM leases WHERE node = ? AND ends > ?"
                return value(sql, node, time.monotonic())
        assert isinstance(query, op.Time)
        return time.time_ns() // 1_000_000

    def _rows(self, sql: str, *values: object) -> list[Any]:
        self.flush()
        return self._connection.execute(sql, values).fetchall()

    def _value(self, sql: str, *values: object) -> Any:
        rows = self._rows(sql, *values)
        return rows[0][0] if rows else None
