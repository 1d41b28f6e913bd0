// When a table wants its player back, and when it keeps the screen on.

import { callBack } from "../lib/attention.js";
import { stayAwake } from "../lib/awake.js";
import { listed } from "../lib/words.js";
import { isAtStake } from "./leaving.js";

/** @typedef {import("../net/room.js").Room} Room */

/** @param {Wire.SeatState[]} seats */
const named = (seats) =>
	seats.length > 2 ? `${seats.length} players` : listed(seats.map(({ name }) => name));

/** Returns what to call whenever the room has changed. @param {Room} room @param {AbortSignal} signal */
export function callsFrom(room, signal) {
	const topic = `table ${room.code}`;
	/** Everyone who has sat here, so that coming back is not news. */
	const met = new Set();
	let [turns, hadTurn] = [0, false];
	/** @type {number | null | undefined} */
	let lastTurn;
	/** @type {AbortController | undefined} */
	let awake;
	signal.addEventListener("abort", () => {
		callBack("", { topic });
		awake?.abort();
	});

	/** The words, and the event that they are about. @returns {[string?, string?]} */
	function wanted() {
		const { state, seat, own } = room;
		const { phase, kind, turn, match = 0 } = state;
		if (!own || state.mode === "solo") return [];
		const others = state.seats.flatMap((each, at) =>
			each && at !== seat && !each.left ? each : [],
		);
		const people = others.filter(({ level }) => !level);
		const on = `Your match${others.length ? ` with ${named(others)}` : ""} is on`;
		if (phase === "over") {
			// The call outlasts their connection, so that coming back is not news.
			const ready = people.filter((each) => each.ready);
			const here = ready.filter(({ present }) => present);
			const who = here.length
				? `${named(here)} ${here.length > 1 ? "want" : "wants"}`
				: `${named(ready)} offered`;
			const words = `${who} to play ${state.series_over ? "again" : "on"}`;
			return ready.length && !own.ready ? [words, `again ${match}`] : [];
		}
		if (phase === "waiting" && kind !== "queue") {
			for (const { name } of people) met.add(name);
			const here = people.filter(({ present }) => present);
			const who = here.length
				? `${named(here)} ${here.length > 1 ? "are" : "is"} at`
				: `${named(people)} came to`;
			return people.length ? [`${who} your table`, `sat ${met.size}`] : [];
		}
		// Being found, the countdown and the first turn are one event.
		if (phase !== "playing") return [on, `${match + 1} ${turns}`];
		if (own.retired) return [];
		if (turn === seat) return ["Your turn", `${match} ${turns}`];
		return turn == null || !hadTurn ? [on, `${match} ${turns}`] : [];
	}

	return () => {
		if (!room.snapshot || signal.aborted) return;
		const { phase, turn } = room.state;
		if (turn === room.seat && lastTurn != null && lastTurn !== turn) turns++;
		lastTurn = phase === "playing" ? turn : null;
		hadTurn = phase === "playing" && (hadTurn || turn === room.seat);
		const [words = "", event] = wanted();
		callBack(words, { topic, event });
		const watching = room.seat === null && phase === "playing";
		if (!(isAtStake(room) || watching || phase === "countdown")) awake?.abort();
		else if (!awake || awake.signal.aborted) {
			awake = new AbortController();
			stayAwake(awake.signal);
		}
	};
}
