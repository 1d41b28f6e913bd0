"""The browser's frame rate with its CPU slowed: a deal, live play, a drag and a celebration.

    python -m bench.frames [--slowdown 4] [--rounds 3] [--desk]

Each round is a live match in Chromium, against a client on loopback. Frames are counted twice: as
the compositor draws them, from a trace, and as the main thread calls `requestAnimationFrame`.
Every round is also played at full speed, for the main thread's CPU time. Other work on the machine
changes that far less than the frame rate.
"""

import argparse
import asyncio
import json
import shutil
import statistics
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from playwright.async_api import Browser, CDPSession, Page, async_playwright

from solitaire_client import Client, Room, connect
from solitaire_engine.bots import choose
from solitaire_engine.moves import DRAW
from solitaire_engine.rules.judge import rules_for
from solitaire_server.clock import Clock
from solitaire_server.server import Server
from solitaire_server.stores.sqlite import open_sqlite
from tests.support.serving import BRISK, seeds_from
from tests.web.conftest import FLAGS, NAMES
from tests.web.driving import key_in, press, site, top_of, turn_to
from tests.web.seating import known_as

RULES = rules_for("klondike", shared=True)
MOVES = 20
MOVE_EVERY = 0.125
"""The seats take turns, so each makes four moves a second."""
FRAME_MS = 1000 / 60
LATE_MS = 25
CATEGORIES = ["disabled-by-default-devtools.timeline.frame", "blink.user_timing"]
RECORD = """([selector, animated]) => {
    const times = [];
    let node, asked = performance.now(), start, end;
    const zero = performance.mark("zero").startTime;
    async function follow(animations) {
        await Promise.all(animations.map((each) => each.finished));
        start = animations[0].startTime;
        const lengths = animations.map((each) => each.effect.getComputedTiming().endTime);
        end = start + Math.max(...lengths);
    }
    window.enough = () => { end ??= times.at(-1) };
    window.recording = new Promise((resolve) => {
        requestAnimationFrame(function frame(now) {
            if (node && !animated) start ??= now;
            if (node && !node.matches(selector)) end ??= times.at(-1);
            if (!node) {
                node = document.querySelector(selector);
                if (!node) asked = now;
                else if (animated) follow(node.parentNode.getAnimations({ subtree: true }));
            }
            times.push(now);
            if (end) resolve({ zero, asked, start, end, times });
            else requestAnimationFrame(frame);
        });
    });
}"""
"""A scene is asked for in the last frame without `selector`. If it is `animated`, it lasts as long
as the animations around that element. Otherwise it lasts while the element matches."""
SPIN = """() => {
    const began = performance.now();
    for (let turn = 0, sum = 0; turn < 5e6; turn++) window.sum = sum = (31 * sum + turn) | 0;
    return performance.now() - began;
}"""


@dataclass
class Scene:
    """The times between frames, in milliseconds, are `drawn` and `called`."""

    drawn: list[float] = field(default_factory=list)
    called: list[float] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    work_ms: float = 0


def gaps(times: list[float], start: float, end: float) -> list[float]:
    """They add up to the whole scene, so a stall at either end counts too."""
    inside = sorted(time for time in times if start + FRAME_MS / 2 < time < end - FRAME_MS / 2)
    return [later - earlier for earlier, later in pairwise([start, *inside, end])]


class Meter:
    def __init__(self, browser: Browser, page: Page, devtools: CDPSession) -> None:
        self.browser, self.page, self.devtools = browser, page, devtools
        self.scenes: dict[str, Scene] = defaultdict(Scene)
        self.spins: list[float] = []

    async def _work_ms(self) -> float:
        metrics = (await self.devtools.send("Performance.getMetrics"))["metrics"]
        return 1000 * next(float(m["value"]) for m in metrics if m["name"] == "TaskDuration")

    @asynccontextmanager
    async def scene(
        self, name: str, selector: str, *, animated: bool = False
    ) -> AsyncIterator[None]:
        await self.browser.start_tracing(page=self.page, categories=CATEGORIES)
        await self.page.evaluate(RECORD, [selector, animated])
        before = await self._work_ms()
        yield
        seen = await self.page.evaluate("(on) => { on || enough(); return recording }", animated)
        scene = self.scenes[name]
        scene.work_ms += await self._work_ms() - before
        events = json.loads(await self.browser.stop_tracing())["traceEvents"]
        (zero,) = (event for event in events if event["name"] == "zero")
        drawn = [
            seen["zero"] + (event["ts"] - zero["ts"]) / 1000
            for event in events
            if event["name"] == "DrawFrame" and event["pid"] == zero["pid"]
        ]
        scene.drawn += gaps(drawn, seen["start"], seen["end"])
        scene.called += gaps(seen["times"], seen["start"], seen["end"])
        scene.waits.append(seen["start"] - seen["asked"])


async def play(page: Page, room: Room) -> None:
    """It keeps to the clock, so a slow page is not given fewer moves a second."""
    now = asyncio.get_running_loop().time
    began = now()
    for turn in range(0, 2 * MOVES, 2):
        assert room.view
        await room.move(choose(RULES, room.view, 0, "easy") or DRAW)
        await asyncio.sleep(began + (turn + 1) * MOVE_EVERY - now())
        made = room.view.layouts[1].moves
        await key_in(page, choose(RULES, room.view, 1, "easy") or DRAW)
        await room.until(lambda: room.view and room.view.layouts[1].moves > made)  # noqa: B023
        await asyncio.sleep(began + (turn + 2) * MOVE_EVERY - now())


async def drag(meter: Meter, source: str, target: str) -> None:
    """A finger's drag of a second. The browser makes its events, one for each frame."""
    (x, y), (to_x, to_y) = await top_of(meter.page, source), await top_of(meter.page, target)
    way = {"xDistance": to_x - x, "yDistance": to_y - y, "speed": round(abs(to_x - x))}
    async with meter.scene("A drag", ".dragged"):
        await meter.devtools.send(
            "Input.synthesizeScrollGesture", {"x": x, "y": y, "gestureSourceType": "touch", **way}
        )
    await asyncio.sleep(0.5)


async def match(meter: Meter, host: Client) -> None:
    page, room = meter.page, await host.host()
    await turn_to(page, f"/join/{room.code}")
    await press(page, "Ready")
    await room.until(lambda: (guest := room.state.seats[1]) and guest.ready)
    meter.spins += [await page.evaluate(SPIN) for _ in range(3)]
    await asyncio.sleep(0.5)
    async with meter.scene("The deal", ".felt .card", animated=True):
        await room.ready()
    await drag(meter, "t7", "t1")
    await drag(meter, "t1", "t7")
    async with meter.scene("Live play", ".felt"):
        await play(page, room)
    async with meter.scene("The celebration", ".celebration .card", animated=True):
        await room.resign()
    await room.close()


def rate(gaps: list[float]) -> str:
    late = sum(gap > LATE_MS for gap in gaps)
    return f"{1000 * len(gaps) / sum(gaps):.0f} | {late} of {len(gaps)} | {max(gaps):.0f} ms"


def report(slowed: Meter, unslowed: Meter) -> None:
    print(
        "| Scene | Drawn a second | Late | Longest | Main thread's a second | Late | Longest "
        "| Before it moves | CPU a frame, unslowed |"
    )
    print("|---" * 9 + "|")
    for name, scene in slowed.scenes.items():
        cpu = unslowed.scenes[name].work_ms / len(unslowed.scenes[name].called)
        wait = "" if name == "Live play" else f"{statistics.median(scene.waits):.0f} ms"
        print(f"| {name} | {rate(scene.drawn)} | {rate(scene.called)} | {wait} | {cpu:.1f} ms |")
    times = statistics.median(slowed.spins) / statistics.median(unslowed.spins)
    print(f"\nSlowed, a plain loop took {times:.1f} times as long.")


async def measure(folder: Path, slowdown: float, rounds: int, *, desk: bool) -> None:
    store = await open_sqlite(folder)
    server = await Server.create(replace(BRISK, hold_ms=0), store, Clock(), seeds_from("bench"))
    await server.start()
    path = next(filter(None, map(shutil.which, NAMES)), None)
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=FLAGS) as browser,
        connect(server.url, name="west") as west,
        connect(server.url, name="north") as north,
    ):
        page = await browser.new_page(
            viewport={"width": 1440, "height": 900} if desk else {"width": 360, "height": 640}
        )
        await page.add_init_script(f"Object.assign(localStorage, {json.dumps(known_as(north))})")
        await page.goto(site(server))
        devtools = await page.context.new_cdp_session(page)
        await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        slowed, unslowed = Meter(browser, page, devtools), Meter(browser, page, devtools)
        # Slowing spins the thread, which would count as its CPU time.
        for meter, times in [(slowed, slowdown), (unslowed, 1)] * rounds:
            await devtools.send("Emulation.setCPUThrottlingRate", {"rate": times})
            await match(meter, west)
        report(slowed, unslowed)
    await server.stop()
    await store.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slowdown", type=float, default=4)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--desk", action="store_true", help="1440x900, in place of 360x640")
    given = parser.parse_args()
    if given.slowdown < 1 or given.rounds < 1:
        parser.error("--slowdown and --rounds are at least 1")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), given.slowdown, given.rounds, desk=given.desk))


if __name__ == "__main__":
    main()
