// Drawing a card, on a face 100 by 140. The courts are in index.html.

import { h, svg } from "../lib/dom.js";
import { rank } from "../lib/words.js";

/** For each rank from 2, the heights of the pips in the side columns, and in the middle one. */
const PIPS = [
	[[], [0.1, 0.9]],
	[[], [0, 0.5, 1]],
	[[0.1, 0.9], []],
	[[0.05, 0.95], [0.5]],
	[[0, 0.5, 1], []],
	[[0, 0.5, 1], [0.25]],
	[
		[0, 0.5, 1],
		[0.25, 0.75],
	],
	[[0, 0.33, 0.67, 1], [0.5]],
	[
		[0, 0.33, 0.67, 1],
		[0.17, 0.83],
	],
];

/** Each suit's outline, 20 wide, from its centre. All of it is relative, so that it scales.
 * @type {Record<string, string>} */
const SUITS = {
	H: "m0 9c-3-4-9.4-7.5-9.4-12.6 0-3.2 2.2-5.2 4.8-5.2 2.2 0 3.9 1.4 4.6 3.4 .7-2 2.4-3.4 4.6-3.4 2.6 0 4.8 2 4.8 5.2 0 5.1-6.4 8.6-9.4 12.6z",
	D: "m0-10q3.5 5.5 8 10-4.5 4.5-8 10-3.5-5.5-8-10 4.5-4.5 8-10z",
	S: "m0-10c3 4 9 7 9 11.5 0 4.5-6 5.5-8.2 1.9 .2 3 1 4.6 2.7 6.1h-7c1.7-1.5 2.5-3.1 2.7-6.1-2.2 3.6-8.2 2.6-8.2-1.9 0-4.5 6-7.5 9-11.5z",
	C: "m0-9.6c1.75 0 3.35 1.06 4.01 2.68s.26 3.5-1.01 4.72c1.62-.75 3.55-.45 4.86 .78s1.74 3.13 1.1 4.8-2.25 2.79-4.04 2.82-3.43-1.04-4.12-2.7c.2 3 1 4.5 2.7 6h-7c1.7-1.5 2.5-3 2.7-6-.7 1.66-2.33 2.73-4.12 2.7s-3.39-1.14-4.04-2.82-.21-3.57 1.1-4.8 3.24-1.53 4.86-.78c-1.26-1.22-1.66-3.09-1.01-4.72s2.25-2.68 4.01-2.68z",
};

/** @param {string} suit @param {number} x @param {number} y @param {number} size */
const outline = (suit, x, y, size) =>
	`M${x} ${y}${SUITS[suit].replace(/-?[\d.]+/g, (n) => ` ${Math.round(5 * size * Number(n)) / 100}`)}`;

/** @param {string} suit @param {number} x @param {number} y @param {number} size */
export const pip = (suit, x, y, size) => svg("path", { d: outline(suit, x, y, size) });

/** @param {import("../lib/dom.js").Part[]} parts */
export const picture = (...parts) =>
	svg("svg", { viewBox: "0 0 100 140", "aria-hidden": true }, ...parts);

/** A `large` card shows all of its pips, and others one. Of an `edge` card only the left shows, and
 * a `tiny` one is all index. `fit` scales the index.
 * @typedef {{large?: boolean, edge?: boolean, tiny?: boolean, fit?: number}} Cut */

/** All the pips are one path, and nothing has a transform. Each element or transform of each card
 * adds to the cost of every frame in which any card starts or stops.
 * @param {string} card @param {Cut} cut */
export function face(card, { large, edge, tiny, fit = 0.78 } = {}) {
	const [letter, suit] = card;
	const [sides, middle] = PIPS["23456789T".indexOf(letter)] ?? [];
	const scale = tiny ? 1.85 : fit;
	/** The index is scaled towards the corner that it is in. @param {number} at */
	const scaled = (at, corner = 2) => corner + (at - corner) * scale;
	/** @param {number} x */
	const column = (x) => (/** @type {number} */ y) => outline(suit, x, 55 + y * 66, 20);
	const whole = !edge && !tiny;
	const pips = [];
	if (!tiny) pips.push(outline(suit, scaled(78, 98), scaled(21), 30 * scale));
	if (!whole) pips.push(outline(suit, scaled(21), scaled(58), 28 * scale));
	else if (letter === "A") pips.push(outline(suit, 50, 86, 62));
	else if (sides && !large) pips.push(outline(suit, 50, 92, 64));
	else if (sides)
		pips.push(...sides.map(column(26)), ...sides.map(column(74)), ...middle.map(column(50)));
	return picture(
		{ class: `${"DH".includes(suit) ? "red" : "black"} suit-${suit}` },
		svg(
			"text",
			{ x: scaled(letter === "T" ? 3 : 7), y: scaled(35), "font-size": 38 * scale, class: "rank" },
			rank(card),
		),
		svg("path", { d: pips.join("") }),
		whole && "JQK".includes(letter) && svg("use", { href: `#${letter}` }),
	);
}

/** Brings a piece's element up to date, and leaves it alone if it is.
 * @param {import("./felt.js").Piece} piece @param {{up: boolean, buried: boolean, dim: boolean}} classes @param {Cut} cut */
export function dress(piece, classes, cut) {
	const { node, card, x, y, w } = piece;
	const drawn = [card, ...Object.values(cut)].join();
	if (classes.up && drawn !== piece.drawn) {
		node.replaceChildren(face(card, cut));
		piece.drawn = drawn;
	}
	const worn = [x, y, w, ...Object.values(classes)].join();
	if (worn === piece.worn) return;
	piece.worn = worn;
	for (const [name, on] of Object.entries(classes)) node.classList.toggle(name, on);
	node.style.setProperty("--w", `${w}px`);
	node.style.translate = `${x}px ${y}px`;
}

/** A few cards in a fan, as an ornament. @param {string[]} cards */
export const fan = (...cards) =>
	h(
		".fan",
		cards.map((card) => h(".card.up", face(card, { large: true }))),
	);
