"""Makes the pictures in docs/images by playing real matches, by keys, against a real server.

python -m scripts.screenshot [FOLDER]
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

from rich.console import Console

from scripts.screenshot_browser import shoot_browser
from scripts.screenshot_svg import HIGH, WIDE, save_png, svg
from solitaire_client.home.visit import Visit
from solitaire_client.library.room import rules_of
from solitaire_client.screens.app import SolitaireApp
from solitaire_client.screens.desk import Desk
from solitaire_client.screens.launch import route
from solitaire_client.screens.room.page import RoomPage
from solitaire_client.screens.start import HostTable
from solitaire_client.screens.table.bars import felt_of
from solitaire_client.settings import Settings
from solitaire_engine.bots import choose
from solitaire_server.server import Server
from solitaire_server.stores.sqlite import open_sqlite
from tests.support.screens import keys_for, until
from tests.support.serving import BRISK, HandClock, seeds_from

PACE_MS = 1500


async def play(folder: Path, seeds: str) -> dict[str, tuple[str, tuple[int, int]]]:
    store, clock, shots = await open_sqlite(folder / seeds), HandClock(), {}
    server = await Server.create(BRISK, store, clock, seeds_from(seeds))
    await server.start()
    async with Visit(server.url, name="north") as visit:
        desk = Desk(visit, Settings(animation=False), route)
        app = SolitaireApp(desk, HostTable(bot="medium"), "full")
        async with app.run_test(size=(120, 40)) as pilot:

            async def shoot(name: str, size: tuple[int, int]) -> None:
                await pilot.resize_terminal(*size)
                await pilot.pause()
                lines = (app.sheet.render_line(y).render(console) for y in range(size[1]))
                shots[name] = "\n".join(lines), size

            console = Console(color_system="truecolor", force_terminal=True)
            await until(desk, lambda: isinstance(desk.top, RoomPage) and desk.top.felt)
            room, felt = desk.top.room, desk.top.felt
            while not room.state.result:
                if felt.contested() and felt.hand.layout.home > 9 and not shots:
                    await shoot("terminal", (120, 35))
                    await shoot("terminal-80x24", (80, 24))
                if move := choose(rules_of(room), room.view, 0, "hard"):
                    plan = felt.plan(felt_of(desk.frame().box))
                    for key in keys_for(felt.controls, plan, move):
                        desk.key(key)
                elif not room.state.seats[0].done:
                    desk.key("x")
                await until(desk, lambda: not room.unconfirmed)
                clock.advance(PACE_MS)
                await pilot.pause()
            await shoot("terminal-result", (80, 24))
    await server.stop()
    await store.close()
    return shots


def main() -> None:
    images = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[1] / "docs/images")
    images.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DSOL_HOME"] = folder
        # The picture is of a race for one spot, which not every match has.
        matches = (asyncio.run(play(Path(folder), f"picture {number}")) for number in range(10))
        shots = next(shots for shots in matches if "terminal" in shots)
        asyncio.run(shoot_browser(Path(folder), images / "browser.png"))
        print(images / "browser.png")
    for name, (text, (columns, rows)) in shots.items():
        save_png(svg(text, columns), (columns * WIDE, rows * HIGH), images / f"{name}.png", 1.5)
        print(images / f"{name}.png")


if __name__ == "__main__":
    main()
