// What lies over the table after a match: how it went, and what can come next.

import { button, figures, grid, h, link } from "../lib/dom.js";
import { go, url } from "../lib/router.js";
import { clock, inRounds, listed, ordinal, resultWords, signed } from "../lib/words.js";
import { fan } from "../table/cards.js";
import { chart } from "../table/chart.js";
import {
	heading,
	isHost,
	leaveButton,
	readiness,
	readyButton,
	remove,
	startButton,
	staying,
} from "./controls.js";
import { hindsightOf, ratingWords } from "./status.js";
import { again, canRepeat } from "./toolbar.js";

/** @typedef {import("../net/room.js").Room} Room */

/** Each offer's button, and what is said of those who have pressed it. @type {Record<string, string[]>} */
const OFFERS = {
	new: ["Rematch", "for another"],
	swap: ["Swap decks", "for a return match with the decks swapped"],
	same: ["Same deal", "to play the same deal again"],
};

/** @param {Room} room */
function newOpponent(room) {
	room.command({ type: "leave" });
	go("/match");
}

/** Whether there can be another game. An offer counts only while its maker is here. @param {Room} room */
function rematchWords({ seat, state }) {
	if (!state.offers?.length) return "";
	const people = state.seats.flatMap((each, at) =>
		each && at !== seat && !each.level ? each : [],
	);
	/** @param {string} how @param {(many: boolean) => string} rest */
	const those = (how, rest, first = "") => {
		const names = people.filter((each) => readiness(each) === how).map(({ name }) => name);
		return names.length ? `${first}${listed(names)}${rest(names.length > 1)}.` : [];
	};
	const [, wish] = OFFERS[state.next_deal ?? "new"] ?? OFFERS.new;
	const waiting = seat !== null && state.seats[seat]?.ready;
	return [
		those("left", (many) => ` ${many ? "have" : "has"} left`),
		those("away", (many) => ` ${many ? "are" : "is"} away from the table`),
		waiting
			? those("not ready", () => "", "Waiting for ")
			: those("ready", (many) => ` ${many ? "are" : "is"} ready ${wish}`),
	]
		.flat()
		.join(" ");
}

/** A board's clock stops at the last card home, so it differs from the game's. @param {Wire.Result} result */
function boardTime({ chart, home }) {
	const [ms = 0] = chart[0].find(([, count]) => count === home[0]) ?? [];
	return `The leaderboard counts ${clock(ms)}: its time and moves stop at your last card home.`;
}

/** A tournament's round adds to no total, so its result has no scores. @param {Room} room */
const scoresShown = ({ confirmed }) => confirmed?.layouts.map(({ score = 0 }) => score) ?? [];

/** The heading, and the words under it. Where points add up, the total is what was played for.
 * @param {Room} room @param {Wire.Result} result @param {string[]} names */
function verdictOf(room, result, names) {
	const { seat, state, snapshot } = room;
	const { series_over, series_winner, play_to, best_of = 1 } = state;
	const scores = result.scores?.length ? result.scores : scoresShown(room);
	const { verdict, why } = resultWords({ ...result, scores }, names, seat, inRounds(snapshot.game));
	const overall = resultWords({ ...result, winner: series_winner ?? null }, names, seat).verdict;
	if (!result.scores?.length)
		return [verdict, why, best_of > 1 && series_winner != null && `${overall} the series.`];
	const part = play_to ? "round" : "match";
	if (series_over)
		return [
			overall,
			play_to ? `The game was to ${play_to}.` : "The cards home in both matches count.",
			result.winner != null && `${names[result.winner]} won the last ${part}.`,
			why,
		];
	const won = result.winner == null ? `A drawn ${part}` : `${verdict} the ${part}`;
	return [won, why, play_to ? `The game is to ${play_to}.` : "Now the decks are swapped."];
}

/** Everyone by place. A finished series is placed by its totals.
 * @param {Room} room @param {Wire.Result} result @param {string[]} names */
function standings(room, { home, placings = [], scores = [] }, names) {
	const { seats, series_over, best_of = 1, play_to } = room.state;
	const totals = seats.map((each) => each?.points ?? 0);
	const places =
		series_over && scores.length
			? totals.map((own) => 1 + totals.filter((other) => other > own).length)
			: placings;
	const removable = (/** @type {number} */ at) =>
		at !== room.seat &&
		!seats[at]?.left &&
		h(
			"button.remove",
			{ "aria-label": `Remove ${names[at]}`, onclick: () => remove(room, at) },
			"×",
		);
	/** @type {[string, unknown, (at: number) => import("../lib/dom.js").Child][]} */
	const all = [
		["", true, (at) => ordinal(places[at])],
		["Player", true, (at) => h(`bdi.key.seat${at}`, names[at])],
		["Home", !play_to, (at) => home[at]],
		["Score", play_to, (at) => signed(scores[at])],
		["Total", scores.length, (at) => String(totals[at]).replace("-", "−")],
		["Won", best_of > 1, (at) => seats[at]?.wins ?? 0],
		["", isHost(room) && staying(room).length > 1, removable],
	];
	const columns = all.filter(([, shown]) => shown);
	const order = [...seats.keys()].sort((a, b) => places[a] - places[b]);
	return grid(
		columns.map(([head]) => head),
		order.map((at) => columns.map(([, , cell]) => cell(at))),
		order.indexOf(room.seat ?? -1),
	);
}

/** @param {Room} room @param {Wire.Result} result */
function ownFigures(room, { home, ms, moves, ratings }) {
	const { seat, state, snapshot } = room;
	const own = seat ?? 0;
	const ownFirst = (/** @type {number[]} */ counts) => (own ? counts.toReversed() : counts);
	const both = (/** @type {number[]} */ counts) => ownFirst(counts).join("–");
	const scored = home.length === 1 && snapshot.game.scoring !== "none";
	const [rounds, scores] = [inRounds(snapshot.game), scoresShown(room)];
	return figures({
		scores: rounds ? ownFirst(scores).map(signed).join(" to ") : null,
		"cards home": rounds ? null : both(home),
		time: clock(ms),
		moves: moves[own],
		score: scored ? (scores[0] ?? 0) : null,
		series: (state.best_of ?? 1) > 1 ? both(state.seats.map((each) => each?.wins ?? 0)) : null,
		rating: ratings?.length ? signed(ratings[own]) : null,
	});
}

/** Each offer keeps its place, whatever the others propose meanwhile. @param {Room} room */
function nextButtons(room) {
	const { daily, mode, kind, offers = [], series_over, play_to, swap } = room.state;
	if (daily)
		return [link("Leaderboard", url(`/daily/${daily.game}`, { day: daily.day }), ".button.main")];
	if (mode === "solo")
		return [
			button("New deal", () => again(room, false), ".main"),
			canRepeat(room) && button("Same deal", () => again(room, true)),
		];
	const onward = play_to ? "Next round" : swap ? "Return match" : "Next game";
	const known = staying(room).length ? offers.filter((deal) => deal in OFFERS) : [];
	return [
		...known.map((deal) => readyButton(room, series_over ? OFFERS[deal][0] : onward, deal)),
		startButton(room),
		kind === "queue" ? button("New opponent", () => newOpponent(room)) : leaveButton(room),
	];
}

/** Where points add up, the last result is the series'. @param {Room} room */
export const hasWon = ({ seat, state: { result, series_over, series_winner } }) =>
	seat !== null &&
	seat === (series_over && result?.scores?.length ? series_winner : result?.winner);

/** @param {Room} room @param {string} _title @param {() => void} hide */
export function resultPanel(room, _title, hide) {
	const { seat, state } = room;
	const { result, daily, seats } = state;
	if (!result) return null;
	const { ms, record, scores = [] } = result;
	const names = seats.map((each, at) => (at === seat ? "You" : (each?.name ?? "")));
	const [verdict, ...notes] = verdictOf(room, result, names);
	const tabled = seats.length > 2 || scores.length > 0;
	const hindsight = hindsightOf(room);
	return h(
		".panel.stack.result",
		hasWon(room) && !tabled && !hindsight && fan("TH", "JH", "QH", "KH", "AH"),
		heading(`${verdict}`),
		h("p.note", [...notes, !state.rated && ratingWords(state)].filter(Boolean).join(" ")),
		tabled ? standings(room, result, names) : ownFigures(room, result),
		hindsight && h(".hindsight", h("p", hindsight.words), button("Show me", hide, ".small")),
		result.chart.some((line) => line.length > 1) && chart(result.chart, ms, names),
		daily?.ranked && h("p.note", boardTime(result)),
		h(
			".foot",
			h("p.note", { role: "status" }, rematchWords(room)),
			h(
				".row",
				seat !== null && !room.closed && nextButtons(room),
				record &&
					h(
						".row",
						link("Review", `/review/${record}`, ".button"),
						link("Replay", `/replay/${record}`, ".button"),
					),
			),
		),
		h("button.cross", { "aria-label": "See the table", onclick: hide }, "×"),
	);
}
