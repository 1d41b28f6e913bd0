// Pausing a game alone. The server stops the clock while the seat is empty, so to pause is to go to
// another page. That page has its own address, and so a reload stays paused.

import { button, h, link, write } from "../lib/dom.js";
import { keptByTab } from "../lib/kept.js";
import { every, go, url } from "../lib/router.js";
import { clock, plainCode, shownCode } from "../lib/words.js";
import { isAskingSolver } from "../review/prospect.js";
import { isSearching } from "../review/winnable.js";
import { chosenKeys } from "../table/bindings.js";
import { fan } from "../table/cards.js";
import { keyOf } from "../table/keys.js";

/** @typedef {import("../net/room.js").Room} Room */

/** A glance at another tab, shorter than this, leaves the table as it is. */
const GLANCE = 1000;

/** Tabs say here which game they have sat down to. */
const seated = new BroadcastChannel("dsol.seated");

const PAUSED = "paused";

/** From now on, whoever has the seat is another tab, and is not put out unasked. Until then it may
 * be this tab's own socket, lost on a network that has gone silent. @param {string} code */
function giveUpSeat(code) {
	if (keptByTab.get(`sat.${code}`) === PAUSED) keptByTab.set(`sat.${code}`, "");
}

/** @param {Room} room */
export const canPause = ({ state, seat, closed }) =>
	Boolean(state.assisted) && state.phase === "playing" && seat !== null && !closed;

/** The list of moves at which Finish was last pressed. It has no verdict, so the next list is
 * the sign that it is over. @type {Wire.Legal | undefined} */
let finishedAt;

/** @param {Room} room */
export function playOut(room) {
	if (room.legal?.finish) finishedAt = room.legal;
	room.send({ type: "finish" });
}

/** Whether automatic moves may be on their way, and with them a win. @param {Room} room */
const isPlayingItself = ({ connected, legal, seq }) =>
	connected && (legal?.seq !== seq || legal === finishedAt);

/** Pauses when asked, or when the tab is hidden, but only once every move has been saved.
 * @param {Room} room @param {import("../table/hand.js").Hand} hand @param {AbortSignal} signal */
export function pausing(room, hand, signal) {
	let [asked, away, timer] = [false, false, 0];

	function update() {
		if (signal.aborted || !canPause(room) || room.pending.size || hand.waiting) return;
		if (isPlayingItself(room)) return;
		// People look elsewhere while the solver works, and leaving would lose its answer.
		if (!asked && (!away || isAskingSolver() || isSearching())) return;
		keptByTab.set(`sat.${room.code}`, PAUSED);
		const path = `/games/${room.snapshot.game.id}`;
		// With no connection the server's clock has stopped already, and we cannot know when.
		const at = room.connected && clock(room.now() - (room.state.started_at ?? 0));
		go(url(path, { paused: shownCode(room.code), at, hidden: !asked && "yes" }), true);
		room.released?.then((seen) => seen && giveUpSeat(room.code));
	}

	function leave() {
		away = true;
		update();
	}

	function watch() {
		clearTimeout(timer);
		away = false;
		if (document.hidden) timer = setTimeout(leave, GLANCE);
	}

	document.addEventListener("visibilitychange", watch, { signal });
	// A phone may freeze the page before the timer rings.
	document.addEventListener("freeze", leave, { signal });
	watch();
	every(GLANCE, signal, update);
	if (canPause(room)) seated.postMessage(room.code);
	return {
		update,
		/** Asking again, while moves are still on their way, takes it back. */
		toggle() {
			asked = !asked;
			update();
		},
		get asked() {
			return asked;
		},
	};
}

/** The cards are not shown, as the time spent looking at them would not count.
 * @param {import("../lib/router.js").Visit} visit */
export function pausedPage({ query, signal }) {
	const code = plainCode(query.get("paused") ?? "");
	const [at] = /^[\d:]+$/.exec(query.get("at") ?? "") ?? [];
	const words = h("p", { role: "status" }, `The clock is stopped${at ? ` at ${at}` : ""}.`);
	const carryOn = () => go(`/join/${shownCode(code)}`, true);

	/** @param {KeyboardEvent} event */
	function onkeydown(event) {
		const onControl = document.activeElement?.matches("a, button");
		const key = keyOf(event);
		if (event.repeat) return;
		if (key === chosenKeys().pause || (!onControl && /^(Enter| )$/.test(key))) carryOn();
	}

	/** @param {MessageEvent} event */
	function onmessage({ data }) {
		if (data !== code) return;
		giveUpSeat(code);
		write(words, "This game has been carried on in another tab.");
		query.delete("at");
		history.replaceState("", "", `?${query}`);
	}

	addEventListener("keydown", onkeydown, { signal });
	seated.addEventListener("message", onmessage, { signal });
	if (query.has("hidden")) {
		const onShown = () => document.hidden || signal.aborted || carryOn();
		document.addEventListener("visibilitychange", onShown, { signal });
		queueMicrotask(onShown);
	}
	return h(
		".room",
		h(
			".panel.stack",
			fan("AS", "QH", "KC"),
			h("h1", "Paused"),
			words,
			button("Carry on", carryOn, ".main"),
			link("Home", "/"),
		),
	);
}
