// The review of a finished game: the wait for it, and then the table with what the solver found.

import { add, button, fill, h, icon, link, Refusal, tool, write } from "../lib/dom.js";
import { refresh } from "../lib/router.js";
import { capital, inRounds, moveWords, plainCode } from "../lib/words.js";
import { askSlowly } from "../net/slow.js";
import { DRAWS } from "../pages/replay.js";
import { scoreboard } from "../room/scoreboard.js";
import { isCrowded } from "../table/crowded.js";
import { Felt } from "../table/felt.js";
import { keyOf } from "../table/keys.js";
import { viewsAfter } from "../table/view.js";
import { arrowsOn } from "./arrows.js";
import { findings, markedChart } from "./findings.js";
import { canPlayOn, playOn } from "./practice.js";
import { progress } from "./progress.js";

const WIN_PACE = 450;
const ASK_AGAIN = 3000;

/** A game can be over while its cards are still in play, as at a tournament's other tables.
 * @param {string} record @param {number | null} seat @param {AbortSignal} signal
 * @param {(words: string, percent?: number) => void} tell */
async function whenAllowed(record, seat, signal, tell) {
	for (;;) {
		try {
			return await askSlowly("review", { type: "ask_review", record, seat }, signal, tell);
		} catch (error) {
			if (!(error instanceof Refusal && error.code === "not_yet_public")) throw error;
			tell(`${error.message} The review will open then.`);
		}
		await new Promise((resolve) => {
			setTimeout(resolve, ASK_AGAIN);
			signal.addEventListener("abort", resolve);
		});
		if (signal.aborted) throw new Refusal({ code: "cancelled", message: "" });
	}
}

/** @type {import("../lib/router.js").Page} */
export function review({ arg, query, signal }) {
	const id = plainCode(arg).slice(0, 64);
	const seat = /^\d$/.test(query.get("seat") ?? "") ? Number(query.get("seat")) : null;
	const page = h(".room");
	const stop = new AbortController();
	const waiting = progress("Reviewing the game.");
	/** @param {import("../lib/dom.js").Part[]} parts */
	const panel = (...parts) => fill(page, h(".panel.stack", h("h1", "Review"), ...parts));
	panel(
		waiting.node,
		button("Cancel", () => stop.abort()),
	);
	const either = AbortSignal.any([signal, stop.signal]);
	whenAllowed(id, seat, either, waiting.tell).then(
		(answer) => reviewed(page, id, answer, signal),
		(error) => {
			if (!(error instanceof Refusal)) throw error;
			const hopeless = /^(not_found|bad_request)$/.test(error.code);
			panel(
				h("p", { role: "alert" }, error.message || "The review was stopped."),
				!hopeless && [
					button("Try again", refresh, ".main"),
					link("Replay", `/replay/${id}`, ".button"),
				],
				link("Home", "/"),
			);
		},
	);
	return page;
}

/** The card that a match's mark is about, as a move with no target, or else the move made.
 * @param {Wire.ReviewAnswer} answer @param {Wire.Mark} mark @param {Wire.View} view */
function markedMove({ review, events = [] }, mark, view) {
	const { move = "" } = events[mark.at] ?? {};
	if (mark.kind !== "missed" && mark.kind !== "spot_lost") return move;
	// Cards that became ready together are marked in the order in which their seat lists them.
	const twins = (review.marks ?? []).filter(
		({ kind, at, seat }) => kind === mark.kind && at === mark.at && seat === mark.seat,
	);
	const missed = review.seats?.[mark.seat].missed.filter(({ at }) => at === mark.at) ?? [];
	const card = mark.kind === "missed" ? missed[twins.indexOf(mark)]?.card : move.split(" ")[0];
	const piles = Object.entries(view.layouts[mark.seat].piles);
	return `${card} ${piles.find(([, { cards }]) => cards.at(-1) === card)?.[0]}`;
}

/** @param {HTMLElement} page @param {string} id @param {Wire.ReviewAnswer} answer @param {AbortSignal} signal */
function reviewed(page, id, answer, signal) {
	const { review, record, game, view, events = [], win_events = [] } = answer;
	const { seat = 0, marks = [], at: turning } = review;
	const seats = view.layouts.length;
	const names = view.layouts.map((_, at) => record.names?.[at] || `Seat ${at + 1}`);
	const played = { events, views: viewsAfter(view, events) };
	const win = { events: win_events, views: viewsAfter(played.views[turning ?? 0], win_events) };
	const mode = seats > 1 ? (record.mode ?? "live") : "solo";
	const crowded = isCrowded(game, mode, seats);
	// Racers are looked at one at a time, so that their cards are large.
	const felt = new Felt(game, mode === "race" ? "solo" : mode, null, seats);
	const board = scoreboard("Review", null, seats, seats > 2 || crowded, game.goal || game.cards);
	if (crowded) [felt.plates, felt.names] = [board.plates, names];
	felt.players = names;
	const point = arrowsOn(felt);
	const status = h("p.caption", { role: "status" });
	const slider = add(document.createElement("input"), {
		type: "range",
		max: events.length,
		"aria-label": "Move",
	});
	const watching = tool("play", "Watch win", () => watch(!timer));
	const practice = tool("games", "Play on", () => playOn(id, position(), player()));
	let [line, at, timer] = [played, 0, 0];
	/** @type {Wire.Mark | undefined} */
	let marked;
	const player = () => (mode === "race" ? felt.near : seat);
	/** Where the real game stands. A win leaves it at the turning point. */
	const position = () => (line === win ? (turning ?? 0) : at);

	/** @param {number} to @param {Wire.Mark} [mark] */
	function show(to, mark) {
		[at, marked] = [Math.max(0, Math.min(line.events.length, to)), mark];
		const now = line.views[at];
		const near = mode === "race" ? (mark?.seat ?? seat) : seat;
		if (felt.near !== near) felt.turnTo(near);
		felt.show(now);
		for (const [each, name] of names.entries()) {
			const { home = 0, score = 0 } = now.layouts[each];
			const how = { name, home, score: inRounds(game) ? score : undefined };
			board.set(each, how, seats === 1 && `Review of ${game.name}`);
		}
		const words = (/** @type {string} */ move, mover = seat, before = now) =>
			moveWords(game, move, before.layouts[mover].piles);
		const { move, seat: mover = 0 } = line.events[at - 1] ?? {};
		const made =
			move && capital(move === "draw" ? DRAWS[game.draw] : words(move, mover, line.views[at - 1]));
		const who = (/** @type {number} */ each) => (seats > 1 ? `${names[each]}: ` : "");
		if (mark && !isTurning(mark)) {
			fill(status, who(mark.seat) + mark.words);
			point([{ move: markedMove(answer, mark, now), seat: mark.seat, look: "better" }]);
		} else if (line === played && at === turning && review.better) {
			const moves = [
				[review.played, "played", "Played"],
				[review.better, "better", review.played ? "Better" : "A win begins"],
			].flatMap(([move, look, name]) => (move ? { move, seat, look: `${look}`, name } : []));
			fill(
				status,
				moves.map(({ move, look, name }) => h(`span.${look}`, `${name}: ${words(move)}. `)),
			);
			point(moves);
		} else {
			const count = `${line === win ? "The win: " : ""}${at} of ${line.events.length}`;
			write(status, made ? `${count} · ${who(mover)}${made}` : line === win ? count : "The deal");
			point([]);
		}
		status.ariaLive = timer ? "off" : "polite";
		slider.value = String(position());
		practice.toggleAttribute("disabled", !canPlayOn(record, position(), player()));
		notes.choose(mark);
	}

	/** @param {Wire.Mark} mark */
	const isTurning = ({ kind }) => /^(mistake|bad_luck|lost|unfinished)$/.test(kind);

	/** @param {boolean} on */
	function watch(on) {
		clearTimeout(timer);
		const next = () => {
			show(at + 1);
			watch(at < win.events.length);
		};
		timer = on ? setTimeout(next, WIN_PACE) : 0;
		if (on && (line !== win || at === win.events.length)) {
			line = win;
			show(0);
		}
		if (watching.textContent !== (on ? "Pause" : "Watch win"))
			fill(watching, icon(on ? "pause" : "play"), h("span", on ? "Pause" : "Watch win"));
	}

	/** @param {number} to @param {Wire.Mark} [mark] */
	function goTo(to, mark) {
		watch(false);
		line = played;
		show(to, mark);
	}

	/** Stepping back from the start of the win returns to the game. @param {number} by */
	function step(by) {
		watch(false);
		if (line === win && at + by <= 0) goTo(position());
		else show(at + by);
	}

	const toTurning = () => goTo(turning ?? events.length, marks.find(isTurning));
	function nextMark() {
		const after = marked
			? marks[marks.indexOf(marked) + 1]
			: marks.find((mark) => mark.at >= position());
		const mark = after ?? marks[0];
		if (mark) goTo(mark.at, mark);
		else toTurning();
	}

	const notes = findings(id, answer, names, (mark) => goTo(mark.at, mark));
	/** @type {Record<string, () => unknown>} */
	const keys = {
		" ": () => win_events.length && watch(!timer),
		ArrowLeft: () => step(-1),
		ArrowRight: () => step(1),
		Home: () => goTo(0),
		End: () => goTo(events.length),
		n: nextMark,
	};
	const onkeydown = (/** @type {KeyboardEvent} */ event) => {
		const key = keyOf(event);
		// Space presses the button that has the focus.
		if (!(key in keys) || (key === " " && document.activeElement?.matches("button"))) return;
		event.preventDefault();
		keys[key]();
	};
	addEventListener("keydown", onkeydown, { signal });
	signal.addEventListener("abort", () => watch(false));
	slider.oninput = () => goTo(Number(slider.value));
	const onward =
		seats > 1 && marks.length ? "Next mark" : review.lost_at ? "Lost here" : "Win here";
	page.classList.add("review");
	page.classList.toggle("together", Boolean(view.shared));
	fill(
		page,
		board.node,
		h(".stage", felt.node),
		h(".timeline", status, markedChart(review, events.length, names), slider),
		notes.node,
		h(
			"nav.tools",
			tool("back", "Back", keys.ArrowLeft),
			tool("next", "Step", keys.ArrowRight),
			(marks.length > 0 || turning != null) &&
				tool("finish", onward, seats > 1 ? nextMark : toTurning),
			win_events.length > 0 && watching,
			practice,
			h("a.tool", { href: `/replay/${id}` }, icon("eye"), h("span", "Replay")),
		),
	);
	const first = marks.find((mark) => mark.seat === seat);
	if (turning != null) toTurning();
	else if (first) goTo(first.at, first);
	else goTo(review.winnable === false ? 0 : (review.won_until ?? events.length));
	notes.node.querySelector("h2")?.focus({ preventScroll: true });
}
