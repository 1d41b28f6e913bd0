import gzip
import re
from pathlib import Path

import pytest

import solitaire_web
from tests.server.wire import get

FOLDER = Path(solitaire_web.__file__).parent
KINDS = {".html", ".js", ".css", ".svg", ".png", ".webmanifest"}
FILES = [path for path in FOLDER.rglob("*.*") if path.suffix not in (".py", ".pyc")]


@pytest.mark.asyncio(loop_scope="session")
async def test_the_client_is_under_300_kb_as_sent_and_all_of_it_is_served(server):
    assert {path.suffix for path in FILES} == KINDS
    sent = 0
    for path in FILES:
        address = f"/static/{path.relative_to(FOLDER).as_posix()}"
        _, _, body = await get(server, address, "Accept-Encoding: gzip, deflate")
        assert (body if path.suffix == ".png" else gzip.decompress(body)) == path.read_bytes()
        sent += len(body)
    assert sent < 300_000


def test_no_script_turns_text_into_markup():
    for path in (each for each in FILES if each.suffix != ".png"):
        sinks = r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser"
        assert not re.search(sinks, path.read_text(encoding="utf-8")), path.name
