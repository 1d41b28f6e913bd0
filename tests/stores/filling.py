"""Putting things in a store the way that a server does."""

import asyncio

from solitaire_server.stores import operations as op
from solitaire_server.stores.redis.connection import resolving

LONG = 600_000
EVERY_BYTE = bytes(range(256))


async def own(store, code="ROOM", node="north", token="t1"):
    await store.write(
        op.SetLease(node, f"ws://{node}", LONG), op.Put(f"room:{code}", "token", token.encode())
    )


def refused(append, node, group):
    """A future of the places that a backend's `append` refuses."""
    answer = asyncio.Future()
    append(node, group, resolving(answer))
    return answer


async def append(store, length, *entries, node="north", token="t1", code="ROOM", batches=()):
    group = [op.Append(code, token, length, list(entries), batches)]
    return not await refused(store.backend.append, node, group)


async def log(store, code="ROOM"):
    return await store.read(op.Slice(f"log:{code}", 0, op.ALL))
