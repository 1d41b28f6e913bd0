// The player's clubs and tournaments: listing them, making a club, and joining one by its link.

import { button, entry, form, h, icon, link, Refusal } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { whereItLeads } from "../lib/links.js";
import { go, refresh } from "../lib/router.js";
import { counted, dotted, plainCode, shownCode } from "../lib/words.js";
import { ask, catalogue, connect, gameName, isNamed, me, takeName } from "../net/lobby.js";
import { someone } from "../room/open.js";
import { clubPage } from "./club.js";
import { requestKey } from "./live.js";
import { gameField } from "./manage.js";
import { shell, tile } from "./shell.js";
import { eventWords, tournamentPath } from "./tournament.js";

async function ownClubs() {
	await connect();
	return me.player ? (await ask("clubs", { type: "ask_clubs" })).clubs : [];
}

async function ownTournaments() {
	await connect();
	return me.player ? (await ask("tournaments", { type: "ask_tournaments" })).tournaments : [];
}

/** @param {Wire.ClubListing} club */
const clubTile = ({ code, name, game, size }) =>
	tile(
		`/club/${shownCode(code)}`,
		name,
		dotted(counted(size, "member"), `${gameName(game)} daily`),
		icon("club"),
	);

/** @param {Wire.TournamentListing} event */
const eventTile = (event) =>
	tile(tournamentPath(event.code), event.name, eventWords(event), icon("cup"));

/** For the first page: the player's clubs, and their tournaments that are not over. */
export async function ownGroups() {
	const [clubs, events] = await Promise.all([ownClubs(), ownTournaments()]);
	const open = events.filter(({ phase }) => phase === "waiting" || phase === "playing");
	const urgency = (/** @type {Wire.TournamentListing} */ { entered, phase }) =>
		2 * Number(entered) + Number(phase === "playing");
	open.sort((a, b) => urgency(b) - urgency(a));
	const tiles = [...open.slice(0, 2).map(eventTile), ...clubs.slice(0, 3).map(clubTile)];
	const all = open.length + clubs.length;
	return { tiles, more: all > tiles.length && link(`All ${all} clubs and tournaments`, "/club") };
}

async function overview() {
	const [clubs, events] = await Promise.all([ownClubs(), ownTournaments()]);
	const key = requestKey();
	/** @param {Record<string, string>} data */
	async function create({ name, game }) {
		await someone(true);
		const { club } = await ask("club", { type: "create_club", name, game, key });
		go(`/club/${shownCode(club.code)}`);
	}
	const box = { name: "name", required: true, maxlength: 40, autocomplete: "off" };
	const making = form(
		create,
		{ class: "box stack" },
		h("h2", "Start a club"),
		h("p.note", "A private page for your office or family: standings, matches and tournaments."),
		h("label.field", "Name of the club", h("input", box)),
		await gameField("klondike"),
		h("button.button.main", "Create the club"),
	);
	const join = (/** @type {string} */ typed) =>
		whereItLeads(typed, () =>
			go(`/club/${shownCode(plainCode(typed.match(/\/club\/([^/?#\s]+)/)?.[1] ?? typed))}`),
		);
	return shell(
		h("h1", "Clubs"),
		clubs.length > 0 && h(".tiles", clubs.map(clubTile)),
		h(
			".halves",
			h(".stack", making, entry("A club's code or link", "Join", join, { maxlength: 500 })),
			h(
				".stack",
				h(".row.apart", h("h2", "Tournaments"), link("New tournament", "/tournament", ".button")),
				events.length
					? events.map(eventTile)
					: h("p.note", "A knockout or a round-robin for 3 to 64 players, by link or in a club."),
			),
		),
	);
}

/** Joining takes a tap, so that neither a chat's preview nor the back button joins anybody.
 * @param {string} code */
async function invitation(code) {
	const found = await ask("clubs", { type: "ask_clubs", code }).catch((error) => {
		const final = ["not_found", "not_allowed", "removed", "too_many"];
		if (error instanceof Refusal && final.includes(error.code)) return error;
		throw error;
	});
	if (found instanceof Refusal) {
		const onward = link("Your clubs", "/club", ".button.main");
		return shell(h("h1", "You cannot join"), h("p", found.message), h(".row", onward));
	}
	const [club] = found.clubs;
	/** @param {string} [name] */
	async function join(name) {
		if (name && !isNamed()) await takeName(name);
		await ask("club", { type: "join_club", code });
		refresh();
	}
	return shell(
		h("h1", "You are invited to ", h("bdi", club.name)),
		h("p.note", counted(club.size, "member"), " · run by ", h("bdi", club.owner)),
		h(
			".box.stack.narrow",
			h("p", "Its members see your daily results, your matches with them, and when you are here."),
			isNamed()
				? button(`Join as ${me.player?.name}`, () => join(), ".main.wide")
				: entry("Your name", "Join", join),
		),
		link("Your clubs", "/club"),
	);
}

/** @type {import("../lib/router.js").Page} */
export async function club(visit) {
	await catalogue();
	const code = plainCode(visit.arg).slice(0, 32);
	if (!code) return overview();
	// A member's bookmark outlives a renewal of the link.
	const id = kept.get(`club.${code}`) ?? code;
	const own = (await ownClubs()).find((each) => each.code === code || each.id === id);
	return own ? clubPage(own.id, visit) : invitation(code);
}
