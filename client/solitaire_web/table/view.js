// How events change a view. Nothing here knows what is legal.

import { pileOf } from "../lib/words.js";

/** `owners` has the seat that played each card of a shared pile, by "pile card", if that was seen.
 * @typedef {Wire.View & {owners?: Record<string, number>}} View */

export const UNSEEN = "??";

/** Who played a card of a shared pile: by default, its top one. @param {View} view @param {string} pile */
export const ownerOf = (view, pile, card = view.shared?.[pile]?.cards.at(-1)) =>
	view.owners?.[`${pile} ${card}`];

/** The known owners, and any more that the view proves. A seat did not play a card if all of its
 * cards home are accounted for, or if its only copy is somewhere else.
 * @param {View} view @param {Wire.GameInfo} game */
export function inferOwners({ layouts, shared = {}, owners: known }, game) {
	const owners = { ...known };
	const home = Object.entries(shared).flatMap(([pile, { cards }]) =>
		cards.map((card) => ({ card, key: `${pile} ${card}` })),
	);
	/** @param {number} seat @param {string} card */
	function mayHavePlayed(seat, card) {
		const played = home.filter(({ key }) => owners[key] === seat).map((each) => each.card);
		const held = Object.values(layouts[seat].piles).flatMap(({ cards }) => cards);
		const elsewhere = game.cards === 52 && [...played, ...held].includes(card);
		return played.length < (layouts[seat].home ?? 0) && !elsewhere;
	}
	for (let found = true; found; ) {
		found = false;
		for (const { card, key } of home.filter(({ key }) => !(key in owners))) {
			const seats = [...layouts.keys()].filter((seat) => mayHavePlayed(seat, card));
			if (seats.length === 1) [owners[key], found] = [seats[0], true];
		}
	}
	return owners;
}

/** A seat's piles, with the shared ones. @param {Wire.View} view @param {number} seat */
export const pilesOf = (view, seat) => ({ ...view.layouts[seat]?.piles, ...view.shared });

/** @param {View} view @param {Wire.Played} played @returns {View} */
export function apply(view, { seat, steps = [], home, redeals, score }) {
	const piles = { ...view.layouts[seat].piles };
	const shared = { ...view.shared };
	let { owners } = view;
	/** @param {string} name @param {(cards: string[]) => string[]} change */
	function alter(name, change, turned = 0) {
		const among = name in shared ? shared : piles;
		const { cards, down = 0 } = among[name];
		among[name] = { cards: change(cards), down: down - turned };
	}
	for (const step of steps) {
		if (step.do === "carry") {
			alter(step.source, (cards) => cards.slice(0, -step.cards.length));
			alter(step.target, (cards) => [...cards, ...step.cards]);
			if (step.target in shared)
				owners = { ...owners, [`${step.target} ${step.cards.at(-1)}`]: seat };
		} else if (step.do === "flip")
			alter(step.pile, (cards) => [...cards.slice(0, -1), step.card], 1);
		else if (step.do === "shift") alter(step.pile, (cards) => [...cards.slice(1), cards[0]]);
	}
	const layouts = [...view.layouts];
	layouts[seat] = { piles, home, redeals, score, moves: (layouts[seat].moves ?? 0) + 1 };
	return view.shared ? { layouts, shared, owners } : { layouts };
}

/** @param {string} source @param {string} target @param {string[]} cards @returns {Wire.Carry} */
const carry = (source, target, cards) => ({ do: "carry", source, target, cards });

/** The view with a move's own cards carried, until the server says all that it did.
 * @param {Wire.View} view @param {number} seat @param {string} move @param {Wire.GameInfo} game */
export function guess(view, seat, move, game) {
	const piles = pilesOf(view, seat);
	let [card, source, target] = move.split(" ");
	let { redeals = 0 } = view.layouts[seat];
	let cards;
	if (move !== "draw") {
		const at = piles[source].cards.lastIndexOf(card);
		// The opponent's twin of the card may have taken the spot meanwhile.
		if (at < 0 || view.shared?.[target]?.cards.includes(card)) return view;
		cards = piles[source].cards.slice(at);
		if (pileOf(game, target)?.takes === "partner") {
			const home = game.piles.find(({ kind }) => kind === "foundation")?.name;
			if (!home || !piles[target].cards.length) return view;
			const steps = [source, target].map((from) => carry(from, home, piles[from].cards.slice(-1)));
			return apply(view, { ...view.layouts[seat], seat, steps });
		}
	} else {
		if (game.draw !== "turn") return view;
		const recycle = !piles.stock.cards.length;
		if (recycle && redeals++ === game.redeals) return view;
		[source, target] = recycle ? ["w", "stock"] : ["stock", "w"];
		cards = piles[source].cards.slice(recycle ? 0 : -game.fan).reverse();
	}
	return apply(view, {
		...view.layouts[seat],
		seat,
		redeals,
		steps: [carry(source, target, cards)],
	});
}

/** @param {Wire.View} first @param {Wire.Played[]} events */
export function viewsAfter(first, events) {
	const views = [first];
	for (const event of events) views.push(apply(views[views.length - 1], event));
	return views;
}
