import asyncio
import random

import pytest

from solitaire_client.screens.mouse import Mouse
from solitaire_client.screens.start import Guide, HostTable, Menu, PlayAlone

KEYS = [
    *"asdfjklgqweruiothzZxbnmypcvASDFJKLGQ1234567890+-?;北    ",
    *["enter", "escape", "tab", "up", "down", "left", "right", "backspace", "end", "alt"],
    *["home", "f2"],
]
STARTS = [Menu(), Guide(), HostTable(bot="easy"), PlayAlone("caprice"), PlayAlone("westcliff")]


@pytest.mark.parametrize("start", STARTS)
async def test_no_key_click_or_resize_breaks_a_page(window, start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    me, chance = await window(start, animation=True, auto_play=True), random.Random(7)
    await me.until(lambda: not me.desk.starting)
    for _ in range(400):
        x, y = map(chance.randrange, me.desk.size)
        me.press(
            chance.choice(KEYS), Mouse(chance.choice(["press", "right", "drag", "release"]), x, y)
        )
        if chance.random() < 0.03:
            me.desk.resize(*chance.choice([(80, 22), (97, 31), (120, 40), (9, 3)]))
        me.time += 0.1
        assert len(me.text.split("\n")) == me.desk.size[1]
        await asyncio.sleep(0)
    assert not me.crashes
