// Setting up a match against friends or bots.

import { choice, fill, form, h } from "../lib/dom.js";
import { url } from "../lib/router.js";
import { dotted, listed, MODES, optionWords, plainCode } from "../lib/words.js";
import { ask, catalogue, gameName } from "../net/lobby.js";
import { openRoom } from "../room/open.js";
import { optionForm } from "./options.js";
import { shell, tabs } from "./shell.js";
import { gamesFor, modeOf } from "./terms.js";

/** @type {Record<string, string>} */
const ABOUT = {
	live: "Double Solitaire, with everyone playing at once on shared foundations.",
	turns: "Double Solitaire on shared foundations. Drawing a card ends a turn.",
	race: "Any game, on the same deal. The first to finish wins.",
};

/** The fields that depend on the game and the seats. `picked` keeps them while they are redrawn.
 * @param {Wire.GameInfo} game @param {string} mode @param {Record<string, string>} picked @param {boolean} dealt */
function tableFields(game, mode, picked, dealt) {
	const most = game.seats?.[mode] ?? 2;
	const seats = Math.min(most, Number(picked.seats));
	const counts = Array.from({ length: most - 1 }, (_, at) => [`${at + 2}`, `${at + 2}`]);
	const players = choice("Players, with you", "seats", counts, `${seats}`);
	const total = { type: "number", name: "total", min: 1, max: 500, required: true };
	if (!game.seats?.solo)
		return [players, h("label.field", "Play to", h("input", total, { value: picked.total }))];
	const swap = seats === 2 && mode !== "race" && { swap: "2, decks swapped" };
	const series = { 1: "1", 3: "3", 5: "5", ...swap };
	const deals = { chosen: mode === "race" ? "Winnable" : "Chosen to play out", any: "Any" };
	return [
		players,
		choice("Best of", "best", series, picked.best in series ? picked.best : "1"),
		!dealt && choice("Deals", "deals", deals, picked.deals),
	];
}

/** @param {URLSearchParams} query @param {boolean} withBot */
async function setUp(query, withBot) {
	const all = await catalogue();
	const { games, match_games = [] } = all;
	const id = plainCode(query.get("record") ?? "").slice(0, 64);
	const played = id ? (await ask("record", { type: "ask_record", record: id })).record : null;
	const asked = [...games, ...match_games].find(
		(each) => each.id === (played?.game ?? query.get("game")),
	);
	let kind = played?.mode && played.mode in ABOUT ? played.mode : asked ? "race" : "live";
	if (asked && match_games.includes(asked)) kind = asked.id;
	const kinds = [
		...Object.keys(ABOUT)
			.filter((mode) => !played || (asked?.seats?.solo && asked.seats[mode]))
			.map((mode) => [mode, MODES[mode]]),
		...match_games.filter((each) => !played || each === asked).map(({ id, name }) => [id, name]),
	];
	const mode = () => modeOf(kind);
	let game = asked ?? games[0];
	const [details, table, rules] = [h(".stack"), h(".stack"), h("details.box")];
	/** @type {Record<string, string>} */
	const picked = {};
	for (const [name, value] of Object.entries(played?.options ?? {})) picked[name] = `${value}`;
	const seats = `${Math.max(2, played?.deals.length ?? 2)}`;
	/** @type {Record<string, string>} */
	const terms = { seats, best: "1", deals: "chosen", total: "100" };
	/** @type {ReturnType<typeof optionForm>} */
	let options;

	const redrawTable = () => fill(table, tableFields(game, mode(), terms, Boolean(played)));
	function redraw() {
		const fit = gamesFor(all, kind);
		if (!fit.includes(game)) game = fit[0];
		const names = fit.map((each) => h("option", { selected: each === game }, each.name));
		const onchange = (/** @type {any} */ { target }) => {
			game = fit[target.selectedIndex];
			redraw();
			details.querySelector("select")?.focus();
		};
		options = optionForm(game, mode(), picked);
		fill(rules, h("summary", "How to play"), options.rules);
		fill(
			details,
			h("p.note", ABOUT[kind] ?? game.rules[0]),
			!played && fit.length > 1 && h("label.field", "Game", h("select", { onchange }, names)),
			!played && options.fields,
		);
		redrawTable();
	}
	table.onchange = (/** @type {any} */ { target }) => {
		terms[target.name] = target.value;
		if (target.name !== "seats") return;
		redrawTable();
		/** @type {HTMLElement | null} */ (table.querySelector(":checked"))?.focus();
	};
	const modes = choice("Kind of match", "kind", kinds, kind);
	modes.onchange = (/** @type {any} */ { target }) => {
		kind = target.value;
		redraw();
	};
	redraw();
	const open = (/** @type {Record<string, any>} */ data) =>
		openRoom({
			type: "host",
			mode: mode(),
			...(played ? { record: id } : { game: game.id, options: options.chosen() }),
			seats: Number(data.seats),
			best_of: /** @type {1 | 3 | 5} */ (Number(data.best) || 1),
			swap: data.best === "swap",
			deals: data.deals,
			play_to: Number(data.total) || null,
			public: data.public === "yes",
			bot: data.bot,
		});
	return shell(
		h("h1", played ? "Play a deal again" : withBot ? "Play a bot" : "Invite a friend"),
		played && [
			h(
				"p.note",
				dotted(
					gameName(played.game, played.mode ?? "solo"),
					optionWords(played.options ?? {}, game.options),
					listed(played.names ?? []),
				),
			),
			tabs(
				["With a friend", url("/host", { record: id }), !withBot],
				["With a bot", url("/bot", { record: id }), withBot],
			),
		],
		form(
			open,
			{ class: "box stack narrow" },
			withBot && choice("Level", "bot", { easy: "Easy", medium: "Medium", hard: "Hard" }, "medium"),
			modes,
			details,
			table,
			!withBot &&
				choice(
					"Who can join",
					"public",
					{ no: "Only by link", yes: "Anyone" },
					query.get("public") ?? "no",
				),
			h("button.button.main", withBot ? "Start" : "Open a table"),
		),
		rules,
	);
}

/** @type {import("../lib/router.js").Page} */
export const host = ({ query }) => setUp(query, false);

/** @type {import("../lib/router.js").Page} */
export const bot = ({ query }) => setUp(query, true);
