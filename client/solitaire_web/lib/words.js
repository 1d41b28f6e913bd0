// Cards, piles, times and codes, as people read them.

/** @type {Record<string, string>} */
const NAMES = {
	...{ A: "ace", T: "10", J: "jack", Q: "queen", K: "king" },
	...{ C: "clubs", D: "diamonds", H: "hearts", S: "spades" },
};

/** @type {Record<string, string>} */
export const MODES = { solo: "Alone", live: "Live", turns: "By turns", race: "Race" };

/** @param {string} card */
export const rank = (card) => card[0].replace("T", "10");

/** @param {string} card */
export const spoken = (card) => `${NAMES[card[0]] ?? card[0]} of ${NAMES[card[1]]}`;

/** @param {Wire.GameInfo} game @param {string} name */
export const pileOf = (game, name) => game.piles.find((pile) => pile.name === name);

/** @param {Wire.GameInfo} game @param {string} name */
export function pileWords(game, name) {
	const kind = pileOf(game, name)?.kind ?? "pile";
	return `${kind.replace("tableau", "pile")} ${name.replace(/\D/g, "")}`.trim();
}

/** `piles` are those before the move, by which to name the other card of a pair.
 * @param {Wire.GameInfo} game @param {string} move @param {Record<string, Wire.Pile>} [piles] */
export function moveWords(game, move, piles = {}) {
	const [card, , target] = move.split(" ");
	if (!target) return move === "rotate" ? "the stock rotated" : "draw";
	if (pileOf(game, target)?.takes !== "partner")
		return `${spoken(card)} to ${pileWords(game, target)}`;
	const partner = piles[target]?.cards.at(-1);
	return `${spoken(card)} with ${partner ? spoken(partner) : pileWords(game, target)}`;
}

/** How a card is played by hand. @param {Wire.GameInfo} game */
export const handWords = (game) =>
	game.piles.some(({ takes }) => takes === "partner")
		? "Tap a card and then its partner, or drag it there."
		: "Tap a card to play it, or drag it.";

/** `4:07`, or `1:04:07`. @param {number} ms */
export function clock(ms) {
	const all = Math.max(0, Math.floor(ms / 1000));
	const parts = [Math.floor(all / 3600), Math.floor(all / 60) % 60, all % 60];
	return parts
		.map((part) => String(part).padStart(2, "0"))
		.join(":")
		.replace(/^(00:)?0?/, "");
}

/** @param {number} number */
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Without the full stop, bracket or quote that a link picks up in a sentence. @param {string} text */
export const unpunctuated = (text) => text.replace(/[\p{P}\s>]+$/u, "");

/** @param {number} when Milliseconds since 1970. */
export const dated = (when) =>
	new Date(when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @type {Record<string, string>} */
const VALUES = { true: "Yes", false: "No", null: "Any number" };

/** An option's value. @param {unknown} value */
export const valueWords = (value) => VALUES[`${value}`] ?? capital(`${value}`);

/** The options that are not the usual ones. @param {Wire.GameInfo["options"]} options @param {Wire.GameInfo["options"]} usual */
export const optionWords = (options, usual = {}) =>
	Object.entries(options)
		.filter(([name, value]) => value !== usual[name])
		.map(([name, value]) => `${name.replaceAll("_", " ")}: ${valueWords(value).toLowerCase()}`);

/** Joins those that are there. @param {unknown[]} parts */
export const dotted = (...parts) => parts.flat().filter(Boolean).join(" · ");

/** `a, b and c`. `Intl.ListFormat` would cost a frame or more to load. @param {string[]} names */
export const listed = (names) =>
	names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names.join();

/** @param {number} place From 1 to 20. */
export const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;

/** What stands between the names at a table. @param {unknown[]} names */
export const versus = (names) => (names.length > 2 ? ", " : " v ");

/** @param {{best_of?: number, swap?: boolean, play_to?: number}} terms */
export const seriesWords = ({ best_of = 1, swap, play_to }) =>
	dotted(best_of > 1 && `best of ${best_of}`, swap && "decks swapped", play_to && `to ${play_to}`);

/** Whether a game is played only at a table, in rounds that are scored. @param {Wire.GameInfo} game */
export const inRounds = (game) => game.scoring === "nerts";

/** Who won and why. `own` is the reader's seat.
 * @param {{cause: string, winner: number | null, home: number[], scores?: number[]}} result
 * @param {string[]} names @param {number | null} own */
export function resultWords(
	{ cause, winner, home, scores = [] },
	names,
	own = null,
	round = false,
) {
	const alone = home.length === 1;
	const all = home.length > 2 ? "All" : "Both";
	const loser = winner == null ? "" : home.length > 2 ? "The last opponent" : names[1 - winner];
	/** @type {Record<string, string>} */
	const causes = {
		out: round
			? `${names[winner ?? 0]} emptied ${winner === own ? "your" : "their"} reserve.`
			: "No card was left to clear.",
		dead: "No useful move was left.",
		done: `${all} players were done.`,
		stalled: "Nobody was making progress.",
		time: "Time ran out.",
		resigned: alone ? `${names[0]} ended the game.` : `${loser} resigned.`,
		away: `${loser || all} stayed away too long.`,
	};
	const nobody = alone ? "Game over" : "A draw";
	const ahead = names.flatMap((name, seat) =>
		round && cause === "out" && scores[seat] > scores[winner ?? 0]
			? [seat === own ? "you" : name]
			: [],
	);
	const though = ahead.length
		? ` That takes first place, though ${listed(ahead)} scored more.`
		: "";
	return {
		verdict: winner == null ? nobody : `${names[winner]} ${winner === own ? "win" : "wins"}`,
		why: (causes[cause] ?? "") + though,
	};
}

/** @param {{won: number, lost: number, drawn: number}} score */
export const tally = ({ won, lost, drawn }) => `${won}–${lost}–${drawn}`;

/** @param {string} typed */
export const plainCode = (typed) =>
	typed
		.normalize("NFKC")
		.toUpperCase()
		.replace(/[^A-Z0-9]/g, "");

/** @param {string} code */
export const shownCode = (code) => code.replace(code.length % 4 ? /.{3}\B/g : /.{4}\B/g, "$&-");
