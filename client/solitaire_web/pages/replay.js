// A finished game, move by move.

import { add, fill, grid, h, icon, link, Refusal, sheet, sheetButton, tool } from "../lib/dom.js";
import { url } from "../lib/router.js";
import {
	capital,
	clock,
	inRounds,
	moveWords,
	ordinal,
	plainCode,
	resultWords,
	versus,
} from "../lib/words.js";
import { ask } from "../net/lobby.js";
import { playOnButtons } from "../review/practice.js";
import { openRoom } from "../room/open.js";
import { scoreboard } from "../room/scoreboard.js";
import { chart } from "../table/chart.js";
import { isCrowded } from "../table/crowded.js";
import { Felt } from "../table/felt.js";
import { keyOf } from "../table/keys.js";
import { viewsAfter } from "../table/view.js";

const LONGEST_PAUSE = 2000;
/** A bare "draw" would read as the result. @type {Record<string, string>} */
export const DRAWS = { turn: "turned the stock", deal: "dealt a row", shift: "shifted the piles" };
const KEYS = [
	["Space", "Play or pause"],
	["←, →", "One move back, or on"],
	["Home, End", "The deal, or the end"],
];

/** The counts are given where they are what decided it.
 * @param {Wire.RecordedResult} result @param {string[]} names @param {boolean} round */
function outcome(result, names, round) {
	const { verdict, why } = resultWords(result, names, null, round);
	const givenUp = names.length > 1 && /^(resigned|away)$/.test(result.cause);
	if (givenUp || round || names.length > 2) return `${verdict}. ${why}`;
	const home = result.winner === 1 ? result.home.toReversed() : result.home;
	return `${verdict}, with ${home.join("–")} home. ${why}`;
}

/** @param {string} record @param {Wire.GameInfo} game @param {boolean} seeded A deal from a file is not.
 * @param {import("../lib/dom.js").Child[]} onward Buttons that play on from the position shown. */
const offerDeal = (record, game, seeded, onward) =>
	sheet(
		"Play this deal",
		seeded && [
			link("With a friend", url("/host", { record }), ".button"),
			link("With a bot", url("/bot", { record }), ".button"),
		],
		game.seats?.solo &&
			sheetButton("Alone", () => openRoom({ type: "host", mode: "solo", record })),
		onward.some(Boolean) && [
			h("p.note", "Or as practice, which counts in no statistics:"),
			...onward,
		],
	);

/** @type {import("../lib/router.js").Page} */
export async function replay({ arg, signal }) {
	const id = plainCode(arg).slice(0, 64);
	const {
		record,
		game,
		view,
		events = [],
	} = await ask("record", { type: "ask_record", record: id, replay: true });
	if (!game || !view) throw new Refusal({ code: "not_found", message: "That game has no replay." });
	const seats = view.layouts.length;
	const match = seats > 1;
	const rounds = inRounds(game);
	const names = view.layouts.map((_, seat) => record.names?.[seat] || `Seat ${seat + 1}`);
	const views = viewsAfter(view, events);
	const times = [
		0,
		...(record.moves ?? []).map(
			(move, at) => (typeof move === "string" ? null : move.ms) ?? (at + 1) * 1000,
		),
	];
	const length = times[events.length] || 1;
	const lines = names.map((_, seat) =>
		views.map((each, at) => [times[at], each.layouts[seat].home ?? 0]),
	);

	const mode = match ? (record.mode ?? "live") : "solo";
	const crowded = isCrowded(game, mode, seats);
	const felt = new Felt(game, mode, null, seats);
	const title = `Replay: ${names.join(versus(names))}`;
	const board = scoreboard(title, null, seats, crowded || seats > 2, game.goal || game.cards);
	felt.players = names;
	if (crowded) felt.names = names;
	if (crowded) felt.setPlates(board.plates);
	const racers = (crowded || seats < 3 ? [] : board.plates).map((plate, seat) =>
		h("button", { onclick: () => lookAt(seat), "aria-pressed": String(!seat) }, plate),
	);
	/** @param {number} seat */
	function lookAt(seat) {
		felt.turnTo(seat);
		for (const [at, node] of racers.entries()) node.ariaPressed = String(at === seat);
	}
	const status = h("p.status");
	const slider = add(document.createElement("input"), {
		type: "range",
		max: length,
		"aria-label": "Time",
	});
	const playing = tool("play", "Play", () => play(!timer));
	const pace = tool("fast", "1×", () => {
		speeds.push(speeds.shift() ?? 1);
		show(at);
	});
	const reveal = tool("eye", "Reveal", () => {
		felt.game = { ...game, open: !felt.game.open };
		reveal.ariaPressed = String(felt.game.open);
		felt.layOut();
	});
	const hides =
		!game.open &&
		Object.entries(view.layouts[0].piles).some(([name, { down }]) => down || name === "stock");
	const speeds = [1, 2, 4, 8, 0.5];
	let [at, timer] = [0, 0];

	/** @param {number} to */
	function show(to) {
		at = Math.max(0, Math.min(events.length, to));
		felt.show(views[at]);
		for (const [seat, name] of names.entries()) {
			const { home = 0, score = 0 } = views[at].layouts[seat];
			const place = seats > 2 && record.result?.placings?.[seat];
			const note = match ? place && ordinal(place) : game?.name;
			board.set(seat, { name, home, score: rounds ? score : undefined }, note);
		}
		const { move, seat } = events[at - 1] ?? {};
		status.textContent = move
			? `${at} of ${events.length} · ${match ? `${names[seat]}: ` : ""}${capital(move === "draw" ? DRAWS[felt.game.draw] : moveWords(felt.game, move, views[at - 1].layouts[seat].piles))}`
			: `The deal${crowded ? ". Tap a name for a closer look." : ""}`;
		board.time.textContent = slider.ariaValueText = clock(times[at]);
		slider.value = String(times[at]);
		pace.lastChild?.replaceWith(h("span", `${speeds[0]}×`));
	}

	/** @param {boolean} on */
	function play(on) {
		clearTimeout(timer);
		if (on && at === events.length) show(0);
		const next = () => {
			show(at + 1);
			play(at < events.length);
		};
		timer = on
			? setTimeout(next, Math.min(LONGEST_PAUSE, times[at + 1] - times[at]) / speeds[0])
			: 0;
		fill(playing, icon(on ? "pause" : "play"), h("span", on ? "Pause" : "Play"));
	}

	/** @param {number} to */
	function stopAt(to) {
		play(false);
		show(to);
	}

	/** @type {Record<string, () => void>} */
	const keys = {
		" ": () => play(!timer),
		ArrowLeft: () => stopAt(at - 1),
		ArrowRight: () => stopAt(at + 1),
		Home: () => stopAt(0),
		End: () => stopAt(events.length),
		"?": () => sheet("Replay keys", grid(["Keys", ""], KEYS)),
	};
	const onkeydown = (/** @type {KeyboardEvent} */ event) => {
		const key = keyOf(event);
		// Space presses the button that has the focus.
		if (key === " " && document.activeElement?.matches("button.tool, .felt .plate")) return;
		if (key in keys) event.preventDefault();
		keys[key]?.();
	};
	addEventListener("keydown", onkeydown, { signal });
	signal.addEventListener("abort", () => play(false));
	slider.oninput = () => stopAt(times.findLastIndex((ms) => ms <= Number(slider.value)));
	show(0);
	return h(
		".room",
		board.node,
		racers.length > 0 && h(".racers", racers),
		h(".stage", felt.node),
		h(
			".timeline",
			record.result && h("p.outcome", outcome(record.result, names, rounds)),
			status,
			chart(lines, length, names),
			slider,
		),
		h(
			"nav.tools",
			tool("back", "Back", keys.ArrowLeft),
			playing,
			tool("next", "Step", keys.ArrowRight),
			pace,
			hides && reveal,
			h("a.tool", { href: `/review/${id}` }, icon("ladder"), h("span", "Review")),
			tool("games", "Try it", () => {
				play(false);
				offerDeal(id, game, Boolean(record.seed), playOnButtons(id, record, at, names));
			}),
			h(
				"a.tool",
				{ href: `/api/records/${id}`, download: `${id}.json` },
				icon("save"),
				h("span", "Save"),
			),
		),
	);
}
