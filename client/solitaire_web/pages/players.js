// The ladder, and a player's profile.

import { figures, grid, h, link } from "../lib/dom.js";
import { url } from "../lib/router.js";
import { capital, counted, dated, dotted, ordinal, signed, tally } from "../lib/words.js";
import { ask, catalogue, gameName, me, refreshMe } from "../net/lobby.js";
import { settings } from "./settings.js";
import { noRows, pageIn, pager, peopleOrBots, playerLink, replayLink, shell } from "./shell.js";
import { statisticsOf } from "./statistics.js";

/** @param {Wire.Player} player */
const rating = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

/** @type {import("../lib/router.js").Page} */
export async function ladder({ query }) {
	await refreshMe();
	const [page, bots] = [pageIn(query), query.has("bots")];
	const { entries, total } = (await ask("ladder", { type: "ask_ladder", bots, ...page })).ladder;
	const rows = entries.map(({ rank, player }) => [
		rank,
		playerLink(player.name),
		rating(player),
		player.matches,
	]);
	return shell(
		h(".row.apart", h("h1", "Ladder"), peopleOrBots(bots)),
		h(
			"p.note",
			"Games from ",
			link("Find a match", "/match"),
			" are rated, up to three a day against one opponent. A rating with ? is provisional.",
		),
		rows.length
			? grid(
					["#", "Player", "Rating", "Matches"],
					rows,
					entries.findIndex(({ player }) => player.name === me.player?.name),
				)
			: noRows(total, "Nobody is on the ladder yet."),
		pager(page.offset, total),
	);
}

/** The server's own bots have no profile. Older games give no level, but those names are reserved.
 * @param {string} name @param {string | null | undefined} level */
const opponentLink = (name, level) =>
	level || /^(Easy|Medium|Hard) bot$/.test(name) ? name : playerLink(name);

/** A ranked attempt is judged by its place on the board. @param {Wire.PastGame} past */
function outcomeOf({ outcome, rating_change, rank, game, mode, day, place, home }) {
	const board = url(`/daily/${mode === "solo" ? game : "double"}`, { day });
	if (rank) return link(`Rank ${rank}`, board);
	if (place && outcome === "lost") return `${ordinal(place)} of ${home.length}`;
	return capital(outcome) + (rating_change == null ? "" : ` ${signed(rating_change)}`);
}

/** @param {Wire.PastGame} past */
const pastRow = (past) => [
	h(
		"",
		gameName(past.game, past.mode),
		past.opponent && [" v ", opponentLink(past.opponent, past.opponent_level)],
		past.home.length > 2 && ` and ${counted(past.home.length - 2, "other")}`,
		h(
			"small",
			dotted(dated(past.when), past.day && `daily of ${past.day}`, past.helped && "with help"),
		),
	),
	outcomeOf(past),
	past.home.length > 2 ? past.home[0] : past.home.join("–"),
	h(
		".links",
		past.record && link("Review", `/review/${past.record}`),
		replayLink(past.record),
		past.record &&
			past.mode !== "solo" &&
			link("Play again", url("/host", { record: past.record })),
	),
];

/** @type {import("../lib/router.js").Page} */
export async function profile({ query }) {
	await Promise.all([catalogue(), refreshMe()]);
	const [name, own, page] = [query.get("name"), me.player?.name, pageIn(query)];
	if (!name && !own) return settings();
	const other = name && name !== own;
	const { profile } = await ask("profile", { type: "ask_profile", name, ...page });
	const { player, rank, matches, statistics, history, total } = profile;
	// Asked apart, as `against` also narrows the history.
	const against =
		other && own
			? (await ask("profile", { type: "ask_profile", name, against: own })).profile.against
			: null;
	return shell(
		h(
			".row.apart",
			h("h1", h("bdi", player.name), player.bot && " (bot)"),
			!other &&
				h(
					".row",
					link("Puzzles", "/puzzles", ".button.small"),
					link("Name and settings", "/settings", ".button.small"),
				),
		),
		h(
			".box",
			figures({
				rating: rating(player),
				rank: rank && `#${rank}`,
				"won–lost–drawn": tally(matches),
				"against you": against && tally(against),
			}),
		),
		await statisticsOf(statistics, !other),
		history.length
			? grid(["Game", "Result", "Home", ""], history.map(pastRow))
			: noRows(total, "No finished games yet."),
		pager(page.offset, total),
	);
}
