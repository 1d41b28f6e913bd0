import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from solitaire_client.home.visit import Visit
from solitaire_client.library.client import connect
from solitaire_client.library.room import rules_of
from solitaire_client.screens.app import SolitaireApp
from solitaire_client.screens.desk import Desk
from solitaire_client.screens.launch import begin, route
from solitaire_client.screens.room.header import felt_in
from solitaire_client.screens.room.page import RoomPage
from solitaire_client.screens.start import HostTable, Menu
from solitaire_client.settings import Settings
from solitaire_engine.bots import choose
from tests.support.dsol import own_home  # noqa: F401
from tests.support.screens import click, until
from tests.support.serving import serve, server  # noqa: F401


@pytest.fixture(autouse=True)
async def eager_tasks():
    """Tasks start as in the real app, where Textual makes them eager from Python 3.12 on. The
    server shares this loop only in tests, so its tasks start as they do in its own process."""

    def factory(loop, work, **given):
        code = getattr(work, "cr_code", None)
        eager = not code or "solitaire_server" not in code.co_filename
        return asyncio.Task(work, loop=loop, **given | {"eager_start": eager})

    if hasattr(asyncio, "eager_task_factory"):
        asyncio.get_running_loop().set_task_factory(factory)


class Window:
    """A desk as its player meets it, on a clock that the test turns."""

    def __init__(self, visit, size, settings):
        self.time = 100.0
        settings = Settings(**{"auto_play": False, "animation": False, **settings})
        self.desk = Desk(visit, settings, route, lambda: self.time)
        self.desk.size = size
        self.crashes, self.copied, self.quit = [], [], False
        self.desk.on_crash, self.desk.on_copy = self.crashes.append, self.copied.append
        self.desk.on_quit = lambda: setattr(self, "quit", True)

    @property
    def text(self):
        return str(self.desk.frame())

    @property
    def page(self):
        return next((page for page in self.desk.pages if isinstance(page, RoomPage)), None)

    @property
    def room(self):
        return self.page.room

    @property
    def felt(self):
        return self.page.felt

    @property
    def plan(self):
        return self.felt.plan(felt_in(self.desk.frame().box, self.room))

    @property
    def layout(self):
        return self.room.view.layout(self.room.seat)

    def press(self, *inputs):
        for each in inputs:
            (self.desk.key if isinstance(each, str) else self.desk.mouse)(each)

    def click(self, words):
        rows = self.text.splitlines()
        y = max(y for y, row in enumerate(rows) if words in row)
        self.press(*click(rows[y].index(words), y))

    async def until(self, condition):
        try:
            async with asyncio.timeout(60):
                await until(self.desk, lambda: self.crashes or condition())
        except TimeoutError:
            raise AssertionError(f"It never happened:\n{self.text}") from None
        if self.crashes:
            raise self.crashes[0]

    async def shows(self, words):
        await self.until(lambda: words in self.text)

    async def dealt(self):
        await self.until(lambda: self.page and self.felt and self.room.state.phase == "playing")

    async def settled(self):
        """Waits until the server has answered for everything typed."""

        def busy():
            request = self.page.pending.under_way("step-all", "auto-play")
            return request or self.page.typeahead or self.room.unconfirmed

        await self.until(lambda: not busy())

    async def play(self, way, moves):
        """Makes some sensible moves, with the input that `way` gives for each."""
        room, rules = self.room, rules_of(self.room)
        for _ in range(moves):
            move = choose(rules, room.view, room.seat, "easy") or room.legal_moves()[0]
            move, before = rules.judge(self.layout, move), self.layout
            self.press(*way(self.felt.controls, self.plan, move))
            assert self.layout.moves == before.moves + 1, "It shows before the server answers."
            assert self.layout.piles == rules.after(before, move).piles
            await self.settled()

    async def ended(self):
        await self.until(lambda: self.room.state.result)
        self.desk.frame()
        self.time += 10
        self.desk.changed()


@pytest.fixture
async def window(server):  # noqa: F811
    """`await window(start, name=…, size=…, at=server, **settings)` opens one, with no terminal."""
    async with AsyncExitStack() as held:

        async def window(start=None, *, name=None, size=(80, 24), at=server, **settings):
            opened = Window(
                await held.enter_async_context(Visit(at.url, name=name)), size, settings
            )
            held.callback(lambda: opened.crashes and pytest.fail(repr(opened.crashes)))
            held.push_async_callback(opened.desk.clear)
            begin(opened.desk, start or Menu())
            return opened

        yield window


@pytest.fixture
def terminal(server):  # noqa: F811
    """The same in Textual: `async with terminal(start) as (window, pilot)`."""

    @asynccontextmanager
    async def terminal(start=None, *, size=(80, 24), at=server, **settings):
        async with Visit(at.url) as visit:
            opened = Window(visit, size, settings)
            app = SolitaireApp(opened.desk, start or Menu(), "full")
            async with app.run_test(size=size) as pilot:
                yield opened, pilot

    return terminal


@pytest.fixture
async def rival(server):  # noqa: F811
    """Another player, through the library."""
    async with connect(server.url, name="west") as client:
        yield client


@pytest.fixture
def match(window, rival):
    async def match(start=None, **settings):
        me = await window(start or HostTable(), **settings)
        await me.shows("dsol join")
        theirs = await rival.join(me.room.code)
        theirs.ready()
        me.press("enter")
        await me.dealt()
        await theirs.until(lambda: theirs.state.phase == "playing")
        return me, theirs

    return match
