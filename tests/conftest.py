import gc
import os
import secrets
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import pytest

from solitaire_engine.review.grades import find_deal
from solitaire_server.review import winnable
from solitaire_server.stores.redis import open_redis
from solitaire_server.stores.sqlite import open_sqlite
from tests.support.redis import RedisServer

# Many containers turn bytecode off. Each server and command that a test starts would then compile
# the whole project again, which doubles the cost of its start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


SLOW = {"browsers", "commands", "home", "nodes", "release", "web"}
"""The folders whose tests start other programs, and take seconds each."""


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Shuffles the folders' files together evenly, so that some workers compute while others wait.
    The slow folders end early, so that no worker is left alone with a long file."""
    folders = defaultdict(list)
    for path in dict.fromkeys(item.path for item in items):
        folders[Path(os.path.relpath(path, Path(__file__).parent)).parts[0]].append(path)
    place = {
        path: number / len(paths) * (0.6 if folder in SLOW else 1)
        for folder, paths in folders.items()
        for number, path in enumerate(paths)
    }
    items.sort(key=lambda item: place[item.path])


def pytest_collection_finish():
    """Spares every later garbage collection a walk through all the modules and tests."""
    gc.freeze()


@pytest.fixture(autouse=True)
def unlucky_search(monkeypatch):
    """Tests of a slow search ask for an easy deal of Forty Thieves. Among random deals one is
    sometimes found at once, and among these none in the first 25 s."""
    search = winnable._search

    def seeded(rules, grade):
        if rules.game.id == "forty-thieves":
            return partial(find_deal, rules, grade, "unlucky")
        return search(rules, grade)

    monkeypatch.setattr(winnable, "_search", seeded)


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """One Redis for all tests, each of which keeps to a prefix of its own."""
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server.url


@pytest.fixture(params=["sqlite", "redis"])
def store_kind(request):
    return request.param


@pytest.fixture
def redis_prefix():
    return f"test-{secrets.token_hex(6)}"


@pytest.fixture
async def open_store(store_kind, redis_url, redis_prefix, tmp_path):
    """Opens this test's own store. The embedded one must be closed before it is opened again."""
    opened = []

    async def open_store():
        if store_kind == "sqlite":
            opened.append(await open_sqlite(tmp_path / "data"))
        else:
            opened.append(await open_redis(redis_url, redis_prefix))
        return opened[-1]

    yield open_store
    for store in opened:
        await store.close()


@pytest.fixture(autouse=True)
def stores_close_last(request):
    """A server whose store has closed spends seconds trying to write, as it stops."""
    if "open_store" in request.fixturenames:
        request.getfixturevalue("open_store")


@pytest.fixture
async def store(open_store):
    return await open_store()
