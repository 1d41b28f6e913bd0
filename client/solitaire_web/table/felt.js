// Shows a view. Each card is an element that is sent to its new place, so that a move, an undo,
// a refusal and a step of a replay all animate alike.

import { add, h, svg } from "../lib/dom.js";
import { sound } from "../lib/sound.js";
import { dress, face, picture, pip } from "./cards.js";
import { arrangeCrowded, isCrowded, PLATE } from "./crowded.js";
import { arrange, TALL } from "./geometry.js";
import { label } from "./labels.js";
import { look } from "./look.js";
import { mirrored } from "./mirror.js";
import { deal, flip, fly } from "./motion.js";
import { ownerOf, pilesOf, UNSEEN } from "./view.js";

/** @typedef {{node: HTMLElement, card: string, seat: number, x: number, y: number, w: number, up?: boolean, drawn?: string, worn?: string, arriving?: boolean}} Piece */
/** `shown` stands for all that the pile was last drawn from.
 * @typedef {import("./geometry.js").Spot & {node: HTMLElement, pieces: Piece[], seat: number, shown?: string, box?: Record<string, number>}} Place */

const LARGE = 72;
/** A narrower card shows only its rank and suit, as large as they go. */
const TINY = 34;
/** A lower plate has one line of text. */
const TWO_LINES = 24;
/** Given room, this much shows of a card that can be picked from the middle of its pile. */
const FINGER = 20;

export class Felt {
	#cards = h(".cards");
	node = h(".felt", { role: "group", "aria-label": "The table" }, this.#cards);
	/** The near seat's piles by name, and another's with a `~` for each seat that it is on from there.
	 * @type {Map<string, Place>} */
	places = new Map();
	/** @type {Wire.View | null | undefined} */
	view;
	/** The keys to print above piles. @type {Record<string, string>} */
	labels = {};
	/** Each seat's name and score, where they lie among the cards. @type {(HTMLElement | undefined)[]} */
	plates = [];
	/** @type {string[]} */
	names = [];
	/** Each seat's name, for the foundations that its cards top. @type {string[]} */
	players = [];
	audible = false;
	/** What the view being drawn sounds like. @type {Set<import("../lib/sound.js").Sound>} */
	#sounds = new Set();
	/** @type {Animation[]} */
	#dealing = [];
	/** @type {Map<string, HTMLElement[]>} */
	#marked = new Map();
	/** The card to point out. @type {{card: string, pile: string} | undefined} */
	#pointed;
	#pin = h(".card.up.pinned");
	#layer = 0;
	#size = { width: 0, height: 0 };
	/** An onlooker sees the near seat as large as its player does. */
	#closeUp = false;

	/** @param {Wire.GameInfo} game @param {string} mode @param {number | null} seat None for an onlooker.
	 * @param {number} seats */
	constructor(game, mode, seat, seats) {
		this.game = game;
		this.mode = mode;
		this.seat = seat;
		this.seats = seats;
		this.near = seat ?? 0;
		new ResizeObserver(() => this.layOut()).observe(this.node);
	}

	layOut() {
		const { clientWidth, clientHeight } = this.node;
		if (!clientWidth || !clientHeight) return;
		this.#size = { width: clientWidth, height: clientHeight };
		const { game, mode, seats } = this;
		const onlooker = this.seat === null;
		// More than two racers are looked at one at a time.
		const spots = isCrowded(game, mode, seats)
			? arrangeCrowded(game, seats, onlooker, this.#closeUp, clientWidth, clientHeight)
			: arrange(game, seats > 2 ? "solo" : mode, onlooker, clientWidth, clientHeight);
		const swaps = !onlooker && look("layout") === "mirrored";
		this.finishDeal();
		for (const spot of swaps ? mirrored(game, spots, clientWidth) : spots) {
			const seat = (this.near + (spot.far ?? 0)) % seats;
			if (spot.pile === PLATE) {
				this.#plate(spot, this.plates[seat]);
				continue;
			}
			const key = "~".repeat(spot.far ?? 0) + spot.pile.name;
			const { node, pieces } = this.places.get(key) ?? { node: this.#slot(spot, key), pieces: [] };
			node.dataset.key = this.labels[key] ?? "";
			this.places.set(key, { ...spot, node, pieces, seat });
		}
		this.show(this.view);
	}

	/** Makes another seat the near one, with its cards in its own colour. @param {number} seat */
	turnTo(seat) {
		const { view } = this;
		this.show(null);
		for (const { node } of this.places.values()) node.remove();
		this.places.clear();
		[this.near, this.view] = [seat, view];
		this.layOut();
	}

	/** An onlooker presses a plate to see that seat close up, and again to see all alike.
	 * @param {(HTMLElement | undefined)[]} plates */
	setPlates(plates) {
		this.plates = plates;
		if (this.seat !== null) return;
		for (const [seat, plate] of plates.entries()) {
			if (!plate) continue;
			const onclick = () => {
				this.#closeUp = !(this.#closeUp && this.near === seat);
				for (const each of plates)
					each?.setAttribute("aria-pressed", `${this.#closeUp && each === plate}`);
				this.turnTo(this.#closeUp ? seat : 0);
			};
			const onkeydown = (/** @type {KeyboardEvent} */ { key }) =>
				/^(Enter| )$/.test(key) && onclick();
			add(plate, { role: "button", tabindex: 0, "aria-pressed": "false", onclick, onkeydown });
		}
	}

	/** @param {import("./geometry.js").Spot} spot @param {HTMLElement} [node] */
	#plate({ x, y, w, room }, node) {
		if (!node) return;
		for (const [name, px] of Object.entries({ left: x, top: y, width: w, height: room }))
			node.style.setProperty(name, `${Math.round(px)}px`);
		node.classList.toggle("low", room < TWO_LINES);
		if (!node.isConnected) this.node.append(node);
	}

	/** @param {import("./geometry.js").Spot} spot @param {string} key */
	#slot({ pile, far }, key) {
		const mine = !far && this.seat !== null;
		const ranked = pile.start || pile.suit;
		return this.node.appendChild(
			h(
				`${mine ? "button" : ""}.slot.${pile.kind}${pile.takes ? ".takes" : ""}`,
				{ "data-pile": key, role: !mine && "img" },
				picture(
					pile.kind === "stock" &&
						svg("path", { class: "arrow", d: "M72 76a23 23 0 11-5-22m2-13v15H54" }),
					ranked && svg("text", { x: 50, y: pile.suit ? 60 : 88 }),
					pile.suit && pip(pile.suit, 50, 94, 42),
				),
			),
		);
	}

	/** @param {Wire.View | null | undefined} view */
	show(view) {
		const bare = ![...this.places.values()].some(({ pieces }) => pieces.length);
		this.#sounds.clear();
		this.view = view;
		const piles = Array.from({ length: this.seats }, (_, seat) =>
			view ? pilesOf(view, seat) : {},
		);
		this.#assign(piles, bare);
		for (const place of this.places.values()) this.#draw(place, piles[place.seat]);
		this.point(this.#pointed);
		if (bare) this.#sounds.clear();
		// A game that is carried on is simply there.
		if (bare && view && this.places.size && !view.layouts[this.near].moves) this.#deal();
		if (this.audible) for (const name of this.#sounds) sound(name);
	}

	/** Deals each seat's cards a row at a time, from its stock or from below the table. */
	#deal() {
		this.#sounds.add("deal");
		const seats = Map.groupBy(this.places.values(), ({ seat }) => seat);
		// Each flight costs time in every frame. So of small layouts, only one opponent's top cards fly.
		const dealt = [...seats].filter(([seat]) => seat === this.near || seats.size === 2);
		this.#dealing = dealt.flatMap(([seat, places]) => {
			const stock = places.find(({ pile }) => pile.kind === "stock");
			const rows = places
				.flatMap((place) =>
					place === stock ? [] : [...place.pieces.entries()].slice(seat === this.near ? 0 : -1),
				)
				.sort(([a], [b]) => a - b);
			const { w } = places[0];
			return deal(
				rows.map(([, piece]) => piece),
				stock ?? { x: (this.#size.width - w) / 2, y: this.#size.height, w },
			);
		});
	}

	/** Whoever reaches for a card must find it where it will be. */
	finishDeal() {
		for (const flight of this.#dealing.splice(0)) flight.finish();
	}

	/** Where a card that another seat has just sent home flies from. If it was not on show, that is
	 * from what does show of the seat. @param {Piece} piece @param {Place} place */
	#origin(piece, { pile }) {
		if (piece.node.isConnected) return piece.seat === this.near ? undefined : { ...piece };
		const owner = this.view && ownerOf(this.view, pile.name, piece.card);
		return [...this.places.values()].find(({ far, seat }) => far && seat === owner);
	}

	/** Marks one of the near seat's cards. If it cannot be seen, a copy is pinned to its pile.
	 * @param {{card: string, pile: string}} [pointed] */
	point(pointed) {
		if (!pointed && !this.#pointed) return;
		this.#pointed = pointed;
		const { card = "", pile = "" } = pointed ?? {};
		const names = pile === "w" || pile === "stock" ? ["w", "stock"] : [pile];
		const place = this.places.get(
			names.find((name) => this.run(name, card).length) ?? names.at(-1) ?? "",
		);
		const [piece, next] = this.run(place?.pile.name ?? "", card);
		const shows = piece?.up && (next?.x !== piece.x || next.y !== piece.y);
		this.mark("pointed", [shows ? piece : place]);
		if (shows || !place || !card) return this.#pin.remove();
		const w = Math.round(place.w * 0.7);
		this.#pin.replaceChildren(face(card));
		this.#pin.style.setProperty("--w", `${w}px`);
		this.#pin.style.translate = `${place.x + (place.w - w) / 2}px ${place.y - w * 0.8}px`;
		this.node.append(this.#pin);
	}

	/** Decides which piece stands for which card, moving as few as it can.
	 * @param {Record<string, Wire.Pile>[]} piles @param {boolean} bare */
	#assign(piles, bare) {
		const shared = this.view?.shared ?? {};
		const held = this.view?.layouts.map((each) =>
			Object.values(each.piles).flatMap(({ cards }) => cards),
		);
		/** @type {Piece[]} */
		const loose = [];
		/** @type {{place: Place, at: number, card: string, common: boolean, order: number}[]} */
		let wanted = [];
		for (const place of this.places.values()) {
			const { cards = [], down = 0 } = piles[place.seat][place.pile.name] ?? {};
			const common = place.pile.name in shared;
			const stays = (/** @type {Piece} */ { card, seat }, /** @type {number} */ at) =>
				at < cards.length &&
				!(common && held?.[seat]?.includes(card)) &&
				(card === cards[at] ||
					card === UNSEEN ||
					(cards[at] === UNSEEN && (at < down || place.pile.kind !== "tableau")));
			const first = place.pieces.findIndex((piece, at) => !stays(piece, at));
			if (first >= 0) loose.push(...place.pieces.splice(first).reverse());
			if (first >= 0 || cards.length > place.pieces.length) this.raise(this.#stirred(place));
			for (const [at, card] of cards.entries()) {
				if (place.pieces[at]) place.pieces[at].card = card;
				else wanted.push({ place, at, card, common, order: wanted.length });
			}
		}
		const lowest = this.#layer + 1;
		this.#layer += wanted.length;
		// Seats claim their own cards before the shared piles do, and exact cards before unseen ones.
		wanted.sort((a, b) => Number(a.common) - Number(b.common));
		for (const exact of [true, false])
			wanted = wanted.filter(({ place, at, card, common, order }) => {
				const found = loose.findIndex(
					(piece) => (common || piece.seat === place.seat) && (!exact || piece.card === card),
				);
				if (found < 0 && exact) return true;
				const seat = common ? -1 : place.seat;
				const piece =
					found < 0
						? { node: h(`.card.seat${seat}`), card, seat, x: NaN, y: 0, w: 0 }
						: loose.splice(found, 1)[0];
				const top = at === piles[place.seat][place.pile.name].cards.length - 1;
				place.pieces[at] = Object.assign(piece, { card, arriving: common && top && !bare });
				place.shown = undefined;
				if (place.pile.kind === "foundation") this.#sounds.add("home");
				piece.node.style.zIndex = String(lowest + order);
				return false;
			});
		for (const { node } of loose) node.remove();
	}

	/** The cards that may turn over or shift when a pile changes. They are raised beforehand, since
	 * the browser paints again all that lies above a moving card. @param {Place} place */
	#stirred({ pile, pieces }) {
		if (pile.kind === "waste") return this.game.fan > 1 ? pieces.slice(-this.game.fan) : [];
		return pile.kind === "tableau" ? pieces.slice(-1).filter(({ up }) => !up) : [];
	}

	/** Puts pieces above all others. @param {Piece[]} pieces */
	raise(pieces) {
		for (const { node } of pieces) node.style.zIndex = String(++this.#layer);
	}

	/** @param {Place} place @param {Record<string, Wire.Pile>} piles */
	#draw(place, piles) {
		const { pile, pieces, w, room, node } = place;
		const { open, fan, stock_in_play } = this.game;
		const { down = 0 } = piles[pile.name] ?? {};
		const count = pieces.length;
		const fed = pile.kind === "stock" || pile.kind === "waste";
		const strip = fed && room > 3 * w;
		const axis = strip ? "x" : place.fan;
		const shows = (/** @type {number} */ at) =>
			pile.kind !== "stock" || (stock_in_play && at === count - 1);
		const isUp = (/** @type {number} */ at) =>
			pieces[at].card !== UNSEEN && (open || (at >= down && shows(at)));
		const lifted = pile.gives === "run" || pile.gives === "group";
		const upStep = Math.max((w < LARGE ? 0.44 : 0.36) * w, lifted ? Math.min(FINGER, 0.7 * w) : 0);
		const covered = Boolean(pile.covered_by?.some((name) => piles[name]?.cards.length));
		const shown = this.#facts(place, piles, covered);
		if (shown === place.shown) return;
		place.shown = shown;
		const discards = pile.takes === "total" || pile.takes === "outranked";
		let steps = pieces.slice(1).map((_, at) => {
			if (fed) return pile.kind === "waste" && at >= count - fan ? 0.38 * w : 0;
			return axis ? (isUp(at) ? upStep : 0.11 * w) : 0;
		});
		let { x, y } = place;
		if (strip) {
			// An open stock and its waste share one row.
			const [stock, waste] = [piles.stock, piles.w].map((each) =>
				Math.max(0, (each?.cards.length ?? 0) - 1),
			);
			const step = Math.min(0.38 * w, (room - 1.15 * w) / (stock + waste || 1));
			steps = steps.map(() => step);
			if (pile.kind === "waste") x += stock * step;
		}
		const squeeze = Math.min(1, room / (steps.reduce((a, b) => a + b, 0) || 1));
		const [left, top] = [x, y];
		for (const [at, piece] of pieces.entries()) {
			const step = (steps[at] ?? 0) * squeeze;
			const classes = {
				up: Boolean(isUp(at)),
				buried: !step && at < count - 3,
				dim: Boolean(
					((covered || discards) && isUp(at)) || (open && (at < down || (!shows(at) && !strip))),
				),
			};
			const [large, edge] = [w >= LARGE, axis === "x" && step > 0];
			const tiny = w < TINY && !step && this.plates.some(Boolean);
			// A card's index shrinks to fit the part of it that shows.
			const fit = Math.min(large || edge ? 0.78 : 1, step ? step / w / 0.4 : 1);
			if (piece.up === !classes.up) {
				flip(piece);
				if (!place.far) this.#sounds.add("flip");
			}
			const from = piece.arriving && this.#origin(piece, place);
			Object.assign(piece, { x: Math.round(x), y: Math.round(y), w, up: classes.up });
			dress(piece, classes, { large, edge, tiny, fit: Math.round(100 * Math.max(0.5, fit)) / 100 });
			if (!piece.node.isConnected) this.#cards.append(piece.node);
			if (from) fly(piece, from);
			piece.arriving = false;
			if (axis === "x") x += step;
			else y += step;
		}
		place.box = { left, top, width: x - left + w, height: y - top + w * TALL, "--w": w };
		for (const [name, px] of Object.entries(place.box))
			node.style.setProperty(name, `${Math.round(px)}px`);
		node.classList.toggle("slight", w < TINY && !axis && this.plates.some(Boolean));
		label(this, place, piles, strip || Boolean(axis && !fed));
		if (pile.kind === "slot") this.#overlap(place, covered);
	}

	/** All that a pile's look depends on, but for its place. A move changes few piles, and drawing
	 * the rest again would take most of a frame.
	 * @param {Place} place @param {Record<string, Wire.Pile>} piles @param {boolean} covered */
	#facts({ pile, seat }, piles, covered) {
		const { cards, down } = piles[pile.name] ?? {};
		/** @type {unknown[]} */
		const facts = [cards, down, covered, this.names[seat]];
		if (pile.kind === "stock" || pile.kind === "waste")
			facts.push(
				piles.stock?.cards.length,
				piles.w?.cards.length,
				this.view?.layouts[seat]?.redeals,
			);
		else if (pile.kind === "foundation" && this.view) {
			const owner = ownerOf(this.view, pile.name) ?? -1;
			facts.push(owner, this.players[owner]);
			// Any foundation's first card may be the one that gives the base rank.
			if (!pile.start)
				facts.push(...this.game.piles.map(({ name, suit }) => suit && piles[name]?.cards[0]));
		}
		return facts.join();
	}

	/** An empty slot is not there to be tapped, and its key passes to the card that it uncovers.
	 * @param {Place} place @param {boolean} covered */
	#overlap({ pile, pieces, node, far }, covered) {
		const front = this.game.piles.find(
			({ kind, name, x = 0 }) =>
				kind === "slot" && this.labels[name] && Math.floor(x) === Math.floor(pile.x ?? 0),
		);
		node.classList.add("overlapping");
		node.classList.toggle("gone", !pieces.length);
		node.dataset.key = front && !covered && !far && pieces.length ? this.labels[front.name] : "";
		node.ariaDisabled = covered || !pieces.length ? "true" : null;
	}

	/** A card and those on it. @param {string} pile @param {string} card */
	run(pile, card) {
		const pieces = this.places.get(pile)?.pieces ?? [];
		const at = pieces.findLastIndex((piece) => piece.card === card);
		return at < 0 ? [] : pieces.slice(at);
	}

	/** Gives a class to these alone. @param {string} name @param {({node: HTMLElement} | undefined)[]} things */
	mark(name, things) {
		const nodes = things.flatMap((thing) => thing?.node ?? []);
		for (const node of this.#marked.get(name) ?? [])
			if (!nodes.includes(node)) node.classList.remove(name);
		for (const node of nodes) node.classList.toggle(name, true);
		this.#marked.set(name, nodes);
	}
}
