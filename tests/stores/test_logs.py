"""Fenced logs, alike on both stores."""

from solitaire_server.stores import operations as op
from tests.stores.filling import EVERY_BYTE, append, log, own, refused


async def test_entries_come_back_as_they_were_written(store):
    await own(store)
    entries = [b"", EVERY_BYTE * 300, *(b"%d" % n for n in range(9000))]
    assert await append(store, 0, *entries)
    assert await append(store, len(entries), b"last")
    assert await log(store) == [*entries, b"last"]


async def test_each_append_in_a_group_is_judged_alone(store):
    for code in "ABCD":
        await own(store, code)
    group = [
        op.Append("A", "stale", 0, [b"a"]),
        op.Append("B", "t1", 0, [b"b"]),
        op.Append("C", "t1", 1, [b"c"]),
        op.Append("gone", "t1", 0, [b"x"]),
        op.Append("D", "t1", 0, [b"d", b"e"]),
    ]
    assert await refused(store.backend.append, "north", group) == [0, 2, 3]
    assert [await log(store, code) for code in "ABCD"] == [[], [b"b"], [], [b"d", b"e"]]
    assert await refused(store.backend.append, "north", []) == []


async def test_a_retry_must_match_the_stored_entries(store):
    await own(store)
    assert await append(store, 0, b"a", b"b")
    assert await append(store, 0, b"a", b"b")
    assert not await append(store, 0, b"a", b"x")
    assert not await append(store, 1, b"b", b"c")
    assert not await append(store, 0, b"a", b"b", token="stale")
    assert await log(store) == [b"a", b"b"]


async def test_an_empty_append_checks_the_token_and_the_length(store):
    await own(store)
    await append(store, 0, b"a")
    assert [await append(store, length) for length in (0, 1, 2)] == [False, True, False]
    assert not await append(store, 1, token="stale")


async def test_a_node_with_no_lease_writes_nothing(store):
    await own(store)
    await store.write(op.EndLease("north"))
    assert not await append(store, 0, b"late")
    assert await log(store) == []


async def test_batches_count_once_and_only_with_their_entry(store):
    await own(store)
    batches = [op.Push("l", b"always")], [op.If("m", "f", b"no"), op.Push("l", b"never")]
    assert not await append(store, 0, b"end", token="stale", batches=batches)
    for _ in range(2):
        assert await append(store, 0, b"end", batches=batches)
    assert await store.read(op.Slice("l", 0, 9)) == [b"always"]
