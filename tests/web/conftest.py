"""One Chromium for all the tests, and visitors whose consoles must stay clean."""

import json
import shutil
import socket
from contextlib import asynccontextmanager
from functools import partial

import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.support import serving
from tests.support.redis import free_port
from tests.web.driving import HOST, PATIENCE, SECURE_HOST, site

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP {SECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND",
]
THRIFT = [
    "--audio-buffer-size=8192",
    "--disable-site-isolation-trials",
    "--enable-features=NetworkServiceInProcess2",
    "--in-process-gpu",
    "--renderer-process-limit=1",
]
"""A window's tabs share one renderer, which starts once and keeps the scripts it has compiled.
Sound is mixed in large pieces, so its threads seldom wake."""
DESK = {"viewport": {"width": 800, "height": 560}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The first has no windows of its own to draw, so it is the cheapest. It cannot notify."""
UNPAINTED = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("html { opacity: 0 } .thumbnail { display: none }");
    document.adoptedStyleSheets = [sheet];
}"""
"""Painting in software is much of a test's cost. A clear page is still laid out, and takes taps."""

# The browser outlives a test, so everything that meets it has to share its loop.
fixture = partial(pytest_asyncio.fixture, loop_scope="session")


@fixture(scope="session")
async def playwright():
    expect.set_options(timeout=PATIENCE)
    async with async_playwright() as playwright:
        yield playwright


async def launch(playwright, names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "These tests need Chromium on PATH."
    return await playwright.chromium.launch(executable_path=path, args=FLAGS + THRIFT)


@fixture(scope="session")
async def browser(playwright):
    async with await launch(playwright, NAMES) as browser:
        yield browser


@fixture(scope="session")
def usual_port():
    """The browser's cache is by origin, so on one port it fetches the client's files once."""
    return free_port()


async def start_on(port, start, /, **given):
    """A test's second server finds the port taken, and gets any other."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        port = 0
    return await start(**{"port": port} | given)


@fixture()
async def serve(tmp_path, usual_port):
    async for start in serving.serve.__wrapped__(tmp_path):
        yield partial(start_on, usual_port, start)


@fixture()
async def server(serve):
    return await serve()


class Windows:
    """A window costs far more than a tab, so tests share one of each kind."""

    def __init__(self, browser):
        self.browser, self.opened, self.tools = browser, {}, {}

    async def new_tab(self, phone):
        if phone not in self.opened:
            self.opened[phone] = window = await self.browser.new_context(**PHONE if phone else DESK)
            window.set_default_timeout(PATIENCE)
            await window.add_init_script(UNPAINTED)
            # This blank tab stays open, and so keeps the window's renderer alive.
            self.tools[phone] = await window.new_cdp_session(await window.new_page())
        return await self.opened[phone].new_page()

    async def forget(self, phone, origin):
        """Removes all that a site has stored in a window, and its service worker."""
        everything = {"origin": origin, "storageTypes": "all"}
        await self.tools[phone].send("Storage.clearDataForOrigin", everything)


@fixture(scope="session")
def windows(browser):
    return Windows(browser)


@fixture()
async def visit(windows, serve):
    """`await visit(server, path)` opens a tab. Tabs are the same player, until the test ends."""
    async with visiting(windows) as visit:
        yield visit


@fixture(scope="module")
async def lasting(windows, tmp_path_factory):
    """A server and its `visit` for a whole module, for tests that share a tab."""
    async for start in serving.serve.__wrapped__(tmp_path_factory.mktemp("lasting")):
        async with visiting(windows) as visit:
            yield await start(), visit


@asynccontextmanager
async def visiting(windows):
    pages, visited, errors = [], set(), []

    def heard(message):
        # The browser itself reports each try at a server that a test has stopped.
        tried = "WebSocket connection to" in message.text
        tried |= message.location["url"].endswith(("/healthz", "/release", "/icon.svg"))
        if message.type in ("error", "warning") and not tried:
            errors.append(message.text)

    async def visit(server, path, *, phone=False, tap=None, kept=(), secure=False):
        page = await windows.new_tab(phone)
        pages.append(page)
        page.on("console", heard)
        page.on("pageerror", lambda error: errors.append(error.stack))
        await page.emulate_media(reduced_motion="reduce")
        if tap:
            await tap.attach(page)
        if kept:
            await page.add_init_script(f"Object.assign(localStorage, {json.dumps(kept)})")
        origin = site(server, SECURE_HOST if secure else HOST)
        visited.add((phone, origin))
        await page.goto(origin + path)
        return page

    yield visit
    for page in pages:
        await page.close()
    for phone, origin in visited:
        await windows.forget(phone, origin)
    assert errors == []
