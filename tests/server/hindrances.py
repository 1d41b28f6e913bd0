"""Real parts, made slow."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial
from urllib.parse import urlsplit

from solitaire_server.tasks import Tasks
from tests.stores.filling import refused


class SlowWrites:
    """Holds the real store's appends at a gate, before or after they are written."""

    def __init__(self, server, monkeypatch, *, after=False):
        self.reached, self.go, self.fault = asyncio.Event(), asyncio.Event(), None
        self.sizes = []
        append, tasks = partial(refused, server.store.backend.append), Tasks()

        async def slow(node, batch):
            self.sizes.append(len(batch))
            answer = await append(node, batch) if after else None
            self.reached.set()
            await self.go.wait()
            if fault := self.fault:
                self.fault = None
                raise fault
            return answer if after else await append(node, batch)

        async def answer(work, done):
            [outcome] = await asyncio.gather(work, return_exceptions=True)
            done(outcome)

        monkeypatch.setattr(
            server.store.backend,
            "append",
            lambda node, batch, done: tasks.spawn(answer(slow(node, batch), done)),
        )


@asynccontextmanager
async def delayed(server, ms):
    """A proxy on loopback that holds everything for `ms` each way."""
    place, loop, writers = urlsplit(server.url), asyncio.get_running_loop(), []

    async def carry(reader, writer):
        writers.append(writer)
        while data := await reader.read(65536):
            loop.call_later(ms / 1000, writer.write, data)
        loop.call_later(ms / 1000, writer.close)

    async def accept(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(place.hostname, place.port)
        await asyncio.gather(
            carry(reader, far_writer), carry(far_reader, writer), return_exceptions=True
        )

    proxy = await asyncio.start_server(accept, "127.0.0.1", 0)
    yield f"ws://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
    proxy.close()
    for writer in writers:
        writer.close()
