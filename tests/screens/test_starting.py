"""What the menu loads, and giving up what the command line asked for."""

import sys

import pytest

from solitaire_client.home.identities import Identity, keep
from solitaire_client.screens.start import FindMatch, HostTable, Resume
from solitaire_client.settings import save
from tests.support.terminal import Terminal

PROGRAM = """
import atexit, sys
from solitaire_client.commands import main
atexit.register(lambda: print("loaded:", *sys.modules, "end."))
main()
"""
SLOW = (
    "bs4",
    "h11",
    "tomlkit",
    "urllib.request",
    "websockets.asyncio",
    "solitaire_client.screens.review",
    "solitaire_client.screens.room",
    "solitaire_client.screens.routes",
    "solitaire_client.screens.table.felt",
    "solitaire_client.screens.table.gestures",
    "solitaire_client.text",
    "solitaire_engine.bots",
    "solitaire_engine.play.match",
    "solitaire_engine.solver",
    "solitaire_server",
)


async def test_the_menu_loads_no_other_page_and_no_slow_library():
    save("theme", "light")
    keep(Identity("private", "player", "Zoë", "a-token"))
    async with Terminal() as terminal:
        await terminal.run(sys.executable, "-c", PROGRAM)
        await terminal.shows("Play a bot now")
        terminal.type("q")
        await terminal.shows(" end.")
    loaded = terminal.data.decode().rpartition("loaded:")[2].split()
    assert [name for name in loaded if name.startswith(SLOW)] == []
    pages = [name for name in loaded if name.startswith("solitaire_client.screens.pages.")]
    assert pages == ["solitaire_client.screens.pages.menu"]


@pytest.mark.parametrize("start", [FindMatch(), Resume(), HostTable()])
async def test_a_fault_after_giving_up_the_start_does_not_end_the_program(window, start):
    me = await window(start)
    me.press("escape", "j", *"AAAAAA", "enter")
    await me.until(lambda: me.quit or "That did not work" in me.text)
    assert not me.quit
