// The race for shared foundations, made readable: whose each top card is, and who won a spot by how much.

import { h } from "../lib/dom.js";
import { keptByTab } from "../lib/kept.js";
import { sound } from "../lib/sound.js";
import { shake } from "../table/motion.js";
import { inferOwners, ownerOf } from "../table/view.js";

/** @typedef {import("../net/room.js").Room} Room */
/** @typedef {import("../net/room.js").News} News */

/** A snapshot does not say who played a card, so this tab remembers what it has seen, and
 * works out what it can of the rest.
 * Call it before the news is drawn. @param {Room} room @param {News} news */
export function keepOwners(room, news) {
	const view = /** @type {import("../table/view.js").View | null | undefined} */ (room.confirmed);
	if (!view?.shared) return;
	const match = `${room.code} ${room.state.match}:`;
	const saved = keptByTab.get("owners") ?? "";
	if (news.type === "snapshot" && saved.startsWith(match))
		view.owners = JSON.parse(saved.slice(match.length));
	if (news.type === "snapshot") view.owners = inferOwners(view, room.snapshot.game);
	if (news.type === "snapshot" || (news.type === "delta" && news.played?.move?.includes(" f")))
		keptByTab.set("owners", match + JSON.stringify(view.owners ?? {}));
}

/** Returns what to call with the room's news, once it is drawn.
 * @param {Room} room @param {import("../table/felt.js").Felt} felt */
export function closeCalls(room, felt) {
	/** The moves that had no verdict before this news. @type {Room["pending"]} */
	let unanswered = new Map();

	/** The status line is wiped by the next tap, so the margin also stays by the spot for a while.
	 * @param {string | undefined} pile @param {string} words @param {string} look */
	function flag(pile, words, look) {
		const place = felt.places.get(pile ?? "");
		if (!place) return;
		felt.node.querySelector(".margin")?.remove();
		const node = h(`.margin.${look}`, { "aria-hidden": "true" }, words);
		node.onanimationend = () => node.remove();
		node.style.setProperty("--x", `${place.x + place.w / 2}px`);
		node.style.top = `${place.y + place.w * 0.62}px`;
		felt.node.append(node);
	}

	/** @param {Wire.Refused} refusal */
	function lost({ id, by_ms }) {
		sound("lost");
		const command = unanswered.get(id ?? 0)?.command;
		const view = room.confirmed;
		if (command?.type !== "move" || !view) return;
		const [card, source] = command.move.split(" ");
		const spots = Object.entries(view.shared ?? {}).filter(
			([name, { cards }]) => cards.includes(card) && ownerOf(view, name, card) !== room.seat,
		);
		// Of two that hold the card, the one just played on is the lower.
		spots.sort(([, a], [, b]) => a.cards.length - b.cards.length);
		flag(spots[0]?.[0], `Lost by ${by_ms} ms`, "lost");
		shake(felt.run(source, card));
	}

	/** @param {News} news */
	return (news) => {
		if (news.type === "refused" && news.code === "beaten") lost(news);
		else if (news.type === "delta" && news.by_ms != null)
			flag(news.played?.move?.split(" ")[2], `First by ${news.by_ms} ms`, "first");
		unanswered = new Map(room.pending);
	};
}
