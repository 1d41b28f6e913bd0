// Motion that is more than a card going to its place. It changes only transforms and opacity, which
// need no layout or paint, and the table is never waiting for it.

import { h } from "../lib/dom.js";
import { face } from "./cards.js";

/** @typedef {import("./felt.js").Piece} Piece */
/** @typedef {{x: number, y: number, w: number}} Point */

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const EASE = "cubic-bezier(0.2, 0.7, 0.3, 1)";
/** As long as a card's transition in cards.css. */
const SLIDE = 220;
const FLIP = 150;
/** From the first card of a deal leaving to the last. */
const DEAL_OVER = 560;
const DEAL_FLIGHT = 200;
const FAR_FLIGHT = 420;
const THROWN = 20;
const THROW_EVERY = 45;
const THROW_FLIGHT = 1500;

/** It holds still at the end, to stop in the same frame as the card that slides with it.
 * @param {Piece} piece */
export function flip({ node }) {
	const frames = { scale: ["0.1 1", "1", "1"], offset: [0, FLIP / SLIDE, 1] };
	if (!calm.matches) node.animate(frames, SLIDE);
}

/** @param {Piece[]} pieces */
export function shake(pieces) {
	if (!calm.matches)
		for (const { node } of pieces) node.animate({ rotate: ["0deg", "-4deg", "4deg", "0deg"] }, 220);
}

/** The transform that shows a piece somewhere else, and at that size. @param {Point} to @param {Point} from */
function offset(to, from) {
	const grown = (from.w - to.w) / 2;
	const [dx, dy] = [from.x - to.x + grown, from.y - to.y + grown * 1.4];
	return `translate(${dx}px, ${dy}px) scale(${from.w / to.w})`;
}

/** Brings in another seat's card, slowly enough to be followed. @param {Piece} piece @param {Point} from */
export function fly(piece, from) {
	if (calm.matches) return;
	const { node } = piece;
	node.classList.add("flying");
	const flight = node.animate(
		{ transform: [offset(piece, from), "none"] },
		{ duration: FAR_FLIGHT, easing: EASE },
	);
	flight.onfinish = flight.oncancel = () => node.classList.remove("flying");
}

/** Deals one seat's pieces in this order. The browser regroups its layers whenever an animation
 * starts or ends, so they all run together, and each waits within its keyframes.
 * @param {Piece[]} pieces @param {Point} from */
export function deal(pieces, from) {
	if (calm.matches) return [];
	const duration = DEAL_OVER + DEAL_FLIGHT;
	return pieces.map((piece, at) => {
		/** @param {number} part How far through its flight the card is. */
		const when = (part) => ((DEAL_OVER * at) / pieces.length + DEAL_FLIGHT * part) / duration;
		const waiting = { transform: offset(piece, from), opacity: 0 };
		const landed = { transform: "none", opacity: 1 };
		return piece.node.animate(
			[
				waiting,
				{ ...waiting, offset: when(0), easing: "ease-out" },
				{ opacity: 1, offset: when(0.16) },
				{ ...landed, offset: when(1) },
				landed,
			],
			duration,
		);
	});
}

/** Throws cards over the whole window, from its lower corners. They take no taps. As in a deal, the
 * animations all run together.
 * @param {HTMLElement} page */
export function celebrate(page) {
	if (calm.matches || document.hidden) return;
	const layer = h(".celebration", { "aria-hidden": "true" });
	const [width, height] = [innerWidth, innerHeight];
	const duration = (THROWN - 1) * THROW_EVERY + THROW_FLIGHT;
	const flights = Array.from({ length: THROWN }, (_, at) => {
		const node = layer.appendChild(h(".card.up", face("AKQJT"[at % 5] + "SHCD"[at % 4])));
		const way = at % 2 ? -1 : 1;
		const reach = way * width * (0.35 + 0.65 * Math.random());
		const rise = height * (0.6 + 0.4 * Math.random());
		const spin = way * (300 + 400 * Math.random());
		const arc = Array.from({ length: 17 }, (_, step) => {
			const t = step / 16;
			const [x, y] = [(at % 2) * width + reach * t - 24, height + 20 - 4 * rise * t * (1 - t)];
			return {
				transform: `translate(${x}px, ${y}px) rotate(${spin * t}deg)`,
				offset: (at * THROW_EVERY + t * THROW_FLIGHT) / duration,
			};
		});
		const frames = [{ ...arc[0], offset: 0 }, ...arc, { ...arc[16], offset: 1 }];
		return node.animate(frames, { duration, fill: "both" });
	});
	flights[THROWN - 1].onfinish = () => layer.remove();
	page.append(layer);
}
