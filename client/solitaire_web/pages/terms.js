// The kind of a two-seat match, as part of a form and in words.

import { choice, fill, h } from "../lib/dom.js";
import { dotted, MODES } from "../lib/words.js";
import { gameName, optionsOf } from "../net/lobby.js";
import { optionForm } from "./options.js";

/** @param {Pick<Wire.Listing, "game" | "mode" | "options" | "best_of">} terms */
export const termsWords = (terms) =>
	dotted(
		gameName(terms.game, terms.mode),
		MODES[terms.mode],
		terms.best_of > 1 && `best of ${terms.best_of}`,
		optionsOf(terms),
	);

/** A kind of match is a mode, or a game that is played only live. @param {string} kind */
export const modeOf = (kind) =>
	/** @type {"live" | "turns" | "race"} */ (kind === "turns" || kind === "race" ? kind : "live");

/** @param {Wire.Games} catalogue @param {string} kind */
export const gamesFor = ({ games, match_games = [] }, kind) =>
	kind === modeOf(kind)
		? games.filter(({ shareable }) => shareable || kind === "race")
		: match_games.filter(({ id }) => id === kind);

/** @param {Wire.Games} catalogue
 * @param {boolean} toTotal Whether a game of rounds is played up to a total, and so has no best of. */
export function termsForm(catalogue, toTotal) {
	const { games, match_games = [] } = catalogue;
	let kind = "live";
	let [game] = games;
	/** @type {ReturnType<typeof optionForm>} */
	let options;
	const { live, turns, race } = MODES;
	const others = Object.fromEntries(match_games.map(({ id, name }) => [id, name]));
	const kinds = choice("Kind of match", "kind", { live, turns, race, ...others }, kind);
	const lengths = choice("Best of", "best", { 1: "1", 3: "3", 5: "5" }, "1");
	const [select, more] = [document.createElement("select"), h("")];
	const field = h("label.field", "Game", select);
	function redraw() {
		lengths.hidden = toTotal && kind in others;
		const fit = gamesFor(catalogue, kind);
		game = fit.find(({ id }) => id === select.value) ?? fit[0];
		fill(
			select,
			fit.map(({ id, name }) => h("option", { value: id, selected: id === game.id }, name)),
		);
		field.hidden = fit.length < 2;
		options = optionForm(game, modeOf(kind), {});
		fill(more, game.choices.length > 0 && h("details", h("summary", "Options"), options.fields));
	}
	select.onchange = redraw;
	kinds.onchange = (/** @type {any} */ { target }) => {
		kind = target.value;
		redraw();
	};
	redraw();
	return {
		fields: [kinds, field, lengths, more],
		/** @param {Record<string, string>} data */
		chosen: (data) => ({
			mode: modeOf(kind),
			game: game.id,
			options: options.chosen(),
			best_of: /** @type {1 | 3 | 5} */ (lengths.hidden ? 1 : Number(data.best)),
		}),
	};
}
