"""Makes a chosen move in the page by drag, by tap or by keys, as soon as its cards can be seen."""

import asyncio

from solitaire_client.screens.keymap import Keymap
from solitaire_client.screens.table.gestures import Gesture, OpenMoves, interpret, key_gestures
from solitaire_engine.moves import DRAW, STOCK
from solitaire_engine.rules.description import describe
from tests.web.driving import PATIENCE, press, top_words

WAYS = ("drag", "tap", "keys")

LOOK = """async ([wanted, points]) => {
    const felt = document.querySelector(".felt");
    const slot = (name) => felt.querySelector(`[data-pile="${name}"]`);
    const cards = (name) => {
        const { left, top, width, height } = slot(name).style;
        const [x, y, w, h] = [left, top, width, height].map(parseFloat);
        if (slot(name).matches(".overlapping")) return [];
        return [...felt.querySelectorAll(".card")]
            .map((card) => [...card.style.translate.split(" "), "0"].map(parseFloat))
            .filter(([cx, cy]) => cx > x - 2 && cx < x + w - 9 && cy > y - 2 && cy < y + h - 9)
            .sort((a, b) => a[0] + a[1] - b[0] - b[1]);
    };
    const right = ([name, words, count]) =>
        slot(name)?.ariaLabel.endsWith(words) && (count === null || cards(name).length === count);
    while (!wanted.every(right))
        await new Promise((resolve) => {
            const observer = new MutationObserver(() => resolve(observer.disconnect()));
            observer.observe(felt, { attributes: true, subtree: true });
        });
    const box = felt.getBoundingClientRect();
    return points.map(([name, depth]) => {
        const { offsetLeft, offsetTop, style } = slot(name);
        const [x, y] = cards(name).at(-1 - depth) ?? [offsetLeft, offsetTop];
        return [box.left + x, box.top + y, parseFloat(style.getPropertyValue("--w"))];
    });
}"""


class Player:
    """The terminal's gestures say which keys and taps mean a move, so the page must agree."""

    def __init__(self, page, rules, seat=0, *, live=False):
        self.page, self.rules, self.seat, self.live = page, rules, seat, live
        self.game = describe(rules)
        self.keys = key_gestures(self.game, Keymap())
        self._taps, self._dealt = 0, False

    async def make(self, view, move, way):
        """Returns the way that it took, which is a drag if this one cannot say the move."""
        if move == DRAW:
            return await self._draw(view, way)
        layout = view.layout(self.seat)
        legal = self.rules.legal(layout)
        position = OpenMoves(self.game, layout.piles, legal, live=self.live, in_turn=True)

        def means_it(gestures):
            held = None
            for gesture in gestures[:-1]:
                made, held, refusal = interpret(position, held, gesture)
                if made or refusal:
                    return False
            made, _, refusal = interpret(position, held, gestures[-1])
            return made and not refusal and self.rules.judge(layout, made) == move

        for keys in self._key_tries(position, move) if way == "keys" else ():
            if means_it([self.keys[key] for key in keys]):
                for key in keys:
                    await self.page.keyboard.press(
                        f"Shift+{key}" if key.isupper() or key == ":" else key
                    )
                return way
        cards = layout.piles[move.source].cards
        depth = cards[::-1].index(move.card)
        start, end = await self.look(view, (move.source, depth), (move.target, 0))
        taps = [Gesture("tap", move.source, len(cards) - 1 - depth), Gesture("tap", move.target)]
        for count in (1, 2) if way == "tap" else ():
            if means_it(taps[:count]):
                for point in (start, end)[:count]:
                    await self._tap(*point)
                return way
        await self.page.mouse.move(start[0] + start[2] / 2, start[1] + 2)
        await self.page.mouse.down()
        await self.page.mouse.move(end[0] + start[2] / 2, end[1] + 2)
        await self.page.mouse.up()
        return "drag"

    async def look(self, view, *cards):
        """Waits to see the view. Returns the left, top and width of each (pile, depth)."""
        wanted = []
        for info in self.game.piles:
            each = view.layout(self.seat).piles[info.name]
            hidden = info.name == STOCK and not self.game.stock_in_play
            overlaps = info.kind == "slot" or (self.game.open and info.kind in ("stock", "waste"))
            wanted.append(
                (
                    info.name,
                    "" if hidden else top_words(each),
                    None if overlaps else len(each.cards),
                )
            )
        async with asyncio.timeout(PATIENCE / 1000):
            return await self.page.evaluate(LOOK, [wanted, cards])

    def _key_tries(self, position, move):
        def keys_of(pile):
            return [k for k, g in self.keys.items() if g.pile and position.reach(g.pile) == pile]

        sources, targets = keys_of(move.source), [*keys_of(move.target), "+", "-"]
        yield from ([key] for key in sources)
        for first in ([], ["h"]):
            yield from ([*first, source, target] for source in sources for target in targets)

    async def _tap(self, x, y, width):
        # Two quick taps on one spot would be a double click.
        self._taps += 1
        await self.page.mouse.click(x + width * (0.2, 0.7)[self._taps % 2], y + 2)

    async def _draw(self, view, way):
        has_stock = any(pile.name == STOCK for pile in self.game.piles)
        # So would two quick clicks on a stock that deals rows.
        if way == "keys" or not has_stock or (self._dealt and self.game.draw != "turn"):
            await self.page.keyboard.press("Space")
            return "keys"
        if self.game.stock_in_play:
            await press(self.page, "Draw")
            return "tap"
        self._dealt = True
        ((x, y, _),) = await self.look(view, (STOCK, -1))
        await self.page.mouse.click(x + 4, y + 9)
        return "tap"
