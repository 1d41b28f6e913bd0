// A club's page, kept live.

import { button, form, grid, h, link, Refusal, sheet } from "../lib/dom.js";
import { kept, keptByTab } from "../lib/kept.js";
import { url } from "../lib/router.js";
import { saveFile } from "../lib/share.js";
import { clock, counted, dated, dotted, MODES, plainCode, shownCode, tally } from "../lib/words.js";
import { ask, catalogue, gameName } from "../net/lobby.js";
import { openRoom } from "../room/open.js";
import { linkTo } from "../room/toolbar.js";
import { inviteSheet, linkBox, listRow, livePage, rowList, section } from "./live.js";
import { management } from "./manage.js";
import { playerLink, replayLink } from "./shell.js";
import { nextDealAt, SPANS, standingsTable } from "./standings.js";
import { termsForm, termsWords } from "./terms.js";
import { eventWords, tournamentPath } from "./tournament.js";

const INVITE = "Anyone who opens this link can join the club.";

/** @param {string[]} names */
const versus = (names) => names.flatMap((name, at) => [at > 0 && " v ", h("bdi", name)]);

/** With no name, the table is for any member. @param {string} club @param {string} [name] */
async function offerMatch(club, name) {
	const terms = termsForm(await catalogue(), true);
	const opened = (/** @type {string} */ code) => name && keptByTab.set(`challenge.${code}`, name);
	sheet(
		name ? `Challenge ${name}` : "A table for the club",
		form(
			(data) => openRoom({ type: "invite", club, name, ...terms.chosen(data) }, false, opened),
			{ class: "stack" },
			terms.fields,
			h("button.button.main", name ? "Send the challenge" : "Open the table"),
		),
	);
}

/** @param {Wire.Club} club */
function today({ id, game, members, you, day }) {
	const played = members.filter((each) => each.today);
	const done = played.some(({ name }) => name === you);
	const rows = members.map(({ name, here, playing, today }) =>
		listRow(
			name,
			[playerLink(name), name === you && " (you)"],
			dotted(
				playing ? "in a game" : here && "here",
				today ? `${counted(today.points, "point")} in ${clock(today.ms)}` : "not played",
			),
			here && name !== you && button("Challenge", () => offerMatch(id, name), ".small"),
		),
	);
	return section(
		`Today's ${gameName(game)}`,
		h(
			".row",
			link(done ? "Your result" : "Play", `/daily/${game}`, done ? ".button" : ".button.main"),
			h(
				"p.note.grow",
				`${played.length} of ${members.length} played. Next deal at ${nextDealAt(day)}.`,
			),
		),
		rowList(rows),
	);
}

/** @param {Wire.Club} club */
function gatherings({ id, tables = [], tournaments = [] }) {
	const tableRows = tables.map((table) => {
		const { code, watch_code, names, home, seated } = table;
		return listRow(
			watch_code ?? code ?? "",
			versus(names),
			dotted(code && !seated ? "Seat open" : home.join("–"), termsWords(table)),
			code
				? link(seated ? "Go back" : "Join", `/join/${shownCode(code)}`, ".button.small.main")
				: watch_code && link("Watch", `/watch/${shownCode(watch_code)}`, ".button.small"),
		);
	});
	const eventRows = tournaments.map((each) =>
		listRow(each.code, link(each.name, tournamentPath(each.code)), dotted(eventWords(each))),
	);
	return [
		section(
			"Tables",
			rowList(tableRows, "No member has a table open."),
			h(
				".row",
				button("Open a table", () => offerMatch(id), ".small"),
			),
		),
		section(
			"Tournaments",
			rowList(eventRows, "None yet."),
			h(".row", link("New tournament", url("/tournament", { club: id }), ".button.small")),
		),
	];
}

/** @param {Wire.Club} club */
function matchRecord({ table, head_to_heads = [], matches, rules, you }) {
	if (!matches.length) return section("Matches", h("p.note", "None yet. ", rules.join(" ")));
	const pairs = head_to_heads.map((each) => [
		h("", versus([each.name, each.opponent])),
		tally(each),
	]);
	const latest = matches.map(({ names, placings, home, game, mode, when, record }) => {
		const first = names.filter((_, at) => placings[at] === Math.min(...placings));
		return listRow(
			record,
			versus(names),
			[
				first.length > 1 ? "Drawn" : h("", h("bdi", first[0]), " won"),
				dotted(`${home.join("–")} home`, gameName(game, mode), MODES[mode], dated(when)),
			],
			replayLink(record),
		);
	});
	return section(
		"Matches",
		grid(
			["#", "Player", "Points", "W–L–D"],
			table.map((row) => [row.rank, playerLink(row.name), row.points, tally(row)]),
			table.findIndex(({ name }) => name === you),
		),
		h("p.note", rules.join(" ")),
		h("details", h("summary", "Head to head"), grid(["Players", "W–L–D"], pairs)),
		h("details", h("summary", "Latest matches"), rowList(latest)),
	);
}

/** @param {Wire.Club} club */
const pastWinners = ({ winners }) =>
	section(
		"Past winners",
		rowList(
			winners.map(({ name, period, title, game, points }) =>
				listRow(
					period + name,
					h("bdi", name),
					dotted(title, gameName(game), counted(points, "point")),
				),
			),
			"None yet. Each week and month goes to whoever leads when it closes.",
		),
	);

/** HTTP serves a club only by its read-only link, so a member's file is made here, as the
 * server would make it. @param {Wire.Standings} standings */
function saveCsv({ period, game, entries }) {
	const formula = /(^|;)(?=[\s"]*[=+\-@＝＋－＠﹦﹢﹣﹫])/g;
	const rows = entries.map(({ rank, name, points, played, won, ms }) => {
		const cell = `"${name.replace(formula, "$1'").replaceAll('"', '""')}"`;
		return `${[period, game, rank, cell, points, played, won, ms]}\r\n`;
	});
	const head = "\ufeffperiod,game,rank,name,points,played,won,ms\r\n";
	saveFile(`${game}-${period}.csv`, [head, ...rows], "text/csv");
}

/** The standings for a period that the reader chooses. @param {string} id @param {() => void} redraw */
function periodChooser(id, redraw) {
	/** @type {Wire.Standings} */
	let shown;
	/** Null is this week, which comes with the page. @type {string | null} */
	let period = null;
	let results = "";
	/** @param {string | null | undefined} wanted */
	async function load(wanted) {
		if (!wanted) return;
		period = wanted;
		const { standings } = await ask("standings", { type: "ask_club_standings", club: id, period });
		if (period !== wanted) return;
		shown = standings;
		redraw();
	}
	/** @param {string} text @param {"previous" | "next"} way */
	const step = (text, way) =>
		h(
			"button.step",
			{ "aria-label": `The ${way} period`, disabled: !shown[way], onclick: () => load(shown[way]) },
			text,
		);
	return (/** @type {Wire.Club} */ club) => {
		const now = JSON.stringify([club.game, club.day, club.standings.entries]);
		if (!period) shown = club.standings;
		else if (now !== results)
			load(period).catch((error) => {
				if (!(error instanceof Refusal)) throw error;
			});
		results = now;
		const spans = Object.entries(SPANS).map(([span, text]) =>
			h("button", { "aria-current": span === shown.span, onclick: () => load(span) }, text),
		);
		return section(
			"Standings",
			h(".segments", spans),
			h(".stepper", step("‹", "previous"), h("b", shown.title), step("›", "next")),
			standingsTable(shown),
			h("p.note", shown.scoring),
			h(
				".row",
				button("Download CSV", () => saveCsv(shown), ".small"),
			),
		);
	};
}

/** @param {string} id @param {import("../lib/router.js").Visit} visit */
export async function clubPage(id, { query, signal }) {
	const first = await ask("club", { type: "ask_club", club: id });
	let { club } = first;
	const standings = periodChooser(id, () => page.redraw());
	const manage = management(id, (answer) => page.show(answer));

	/** @param {Wire.ClubAnswer} answer */
	function draw(answer) {
		club = answer.club;
		// The address is what people pass on, so it is always the link that joins.
		const path = `/club/${shownCode(club.code)}`;
		if (location.pathname !== path) history.replaceState(null, "", path + location.search);
		if (!kept.get(`club.${club.code}`)) kept.set(`club.${club.code}`, id);
		const title = h("h1", h("bdi", club.name));
		if (query.has("settings"))
			return [h(".row.apart", title, link("Back to the club", path, ".button")), manage(club)];
		const { members, owner, code } = club;
		return [
			h(
				".row.apart",
				h("", title, h("small", counted(members.length, "member"), " · run by ", h("bdi", owner))),
				h(
					".row",
					button("Invite", () => inviteSheet("club", club.code, INVITE), ".small"),
					link(club.manages ? "Manage" : "Settings", `${path}?settings=1`, ".button.small"),
				),
			),
			members.length === 1 &&
				h(".box.stack", h("p", INVITE), linkBox("Link", linkTo("club", code))),
			h(
				".halves.capped",
				h(".column", today(club), gatherings(club)),
				h(".column", standings(club), matchRecord(club), pastWinners(club)),
			),
		];
	}
	const page = livePage({ type: "ask_club", club: id, follow: true }, signal, draw);
	page.show(first);
	// Leaving a table that was reached from here leads back here.
	signal.addEventListener("abort", () => {
		const [, next, code = ""] = location.pathname.split("/");
		if (next === "join") keptByTab.set(`from.${plainCode(code)}`, `/club/${id}`);
	});
	return page.node;
}
