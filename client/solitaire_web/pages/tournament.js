// A tournament's page, kept live, and the form that makes one.

import { notificationOffer } from "../lib/attention.js";
import { askFirst, button, choice, form, grid, h, link } from "../lib/dom.js";
import { go, refresh } from "../lib/router.js";
import {
	capital,
	clock,
	counted,
	dated,
	dotted,
	plainCode,
	shownCode,
	signed,
} from "../lib/words.js";
import { ask, catalogue, connect, isNamed, me } from "../net/lobby.js";
import { someone } from "../room/open.js";
import { roundsView } from "./bracket.js";
import { inviteSheet, listRow, livePage, requestKey, rowList, ruleList, section } from "./live.js";
import { playerLink, shell } from "./shell.js";
import { termsForm, termsWords } from "./terms.js";

const FEWEST = 3;
const DAY = 86400000;

/** @param {string} code */
export const tournamentPath = (code) => `/tournament/${shownCode(code)}`;

/** @param {Wire.TournamentListing} event */
export function eventWords({ format, entrants, entered, phase, starts_at, winner }) {
	/** @type {Record<string, string>} */
	const phases = {
		waiting: starts_at ? `Begins ${dated(starts_at)}` : "Open for entries",
		playing: "In play",
		over: winner ? `${winner} won` : "Over",
	};
	return [
		dotted(capital(format), counted(entrants, "player"), entered && "you entered"),
		phases[phase] ?? "Cancelled",
	];
}

/** @param {string | null} club */
async function creation(club) {
	const clubs = me.player ? (await ask("clubs", { type: "ask_clubs" })).clubs : [];
	const [terms, key] = [termsForm(await catalogue(), false), requestKey()];
	/** @param {Record<string, string>} data */
	async function create(data) {
		await someone(true);
		const { tournament } = await ask("tournament", {
			type: "create_tournament",
			name: data.name,
			format: data.format === "knockout" ? "knockout" : "round-robin",
			...terms.chosen(data),
			club: data.club || null,
			// A date and time with no zone is read as local.
			starts_at: data.at ? Math.max(0, new Date(data.at).getTime()) : null,
			wait_minutes: Number(data.wait),
			key,
		});
		go(tournamentPath(tournament.code), true);
	}
	/** @param {string} label @param {import("../lib/dom.js").Attributes} box */
	const field = (label, box) => h("label.field", label, h("input", box));
	const whose = clubs.map(({ id, name }) =>
		h("option", { value: id, selected: id === club }, `Members of ${name}`),
	);
	const anyone = h("option", { value: "" }, "Anyone with the link");
	const wait = { name: "wait", type: "number", min: 1, max: 1440, value: 3, required: true };
	return shell(
		h("h1", "New tournament"),
		form(
			create,
			{ class: "box stack narrow" },
			field("Name", { name: "name", required: true, maxlength: 40, autocomplete: "off" }),
			choice("Format", "format", { knockout: "Knockout", all: "Round-robin" }, "knockout"),
			terms.fields,
			clubs.length > 0 &&
				h("label.field", "Who can enter", h("select", { name: "club" }, anyone, whose)),
			field("Begins, in your time. Leave it empty to start it yourself", {
				name: "at",
				type: "datetime-local",
			}),
			field("Minutes to come to each match", wait),
			h("button.button.main", "Create the tournament"),
		),
	);
}

/** What the reader is to do, or wait for. @param {Wire.Tournament} event */
function ownWords({ you, phase, call, entries, rounds, round }) {
	if (!you) return phase === "waiting" && "You have not entered.";
	if (phase === "cancelled") return null;
	if (you.withdrawn) return "You are withdrawn.";
	if (phase === "over") return `You placed ${you.rank} of ${entries.length}.`;
	if (call) return `You play ${call.opponent} now.`;
	if (you.out) return "You have no more matches.";
	if (rounds[round - 1]?.pairings.some((each) => each.names.includes(you.name) && !each.outcome))
		return "Your result is being counted.";
	const next = phase === "waiting" ? "You have entered." : "You have more to play.";
	return `${next} Keep any page of this site open, and it takes you to your match.`;
}

/** @param {Wire.Tournament} event */
function table({ entries, you, format }) {
	const league = format !== "knockout";
	const rows = entries.map(({ rank, name, points, won, lost, drawn, cards, withdrawn, out }) => {
		const note = withdrawn ? "withdrew" : league && `${won}–${lost}–${drawn}`;
		const scores = league ? [points, signed(cards)] : [won];
		return [league || out ? rank : "–", h("", playerLink(name), h("small", note)), ...scores];
	});
	const own = entries.findIndex(({ name }) => name === you?.name);
	return section(
		league ? "Table" : "Places",
		grid(["#", "Player", ...(league ? ["Points", "Cards"] : ["Won"])], rows, own),
	);
}

/** @type {import("../lib/router.js").Page} */
export async function tournament({ arg, query, signal }) {
	await Promise.all([catalogue(), connect()]);
	const code = plainCode(arg).slice(0, 32);
	if (!code) return creation(query.get("club"));
	const first = await ask("tournament", { type: "ask_tournament", code });
	let event = first.tournament;
	const rounds = roundsView(() => page.redraw());

	/** @param {`${"join" | "start" | "cancel" | "leave"}_tournament`} type @returns {Promise<void>} */
	const send = async (type, more = {}) =>
		page.show(await ask("tournament", { type, code, ...more }));

	async function enter() {
		if (isNamed()) return send("join_tournament");
		await someone(true);
		// The page is being followed as nobody.
		await send("join_tournament").finally(refresh);
	}

	/** @param {string} [name] */
	function withdraw(name) {
		const leave = () => send("leave_tournament", { name });
		const begun = event.phase !== "waiting";
		if (!name && !begun) return leave();
		const warning = `${name ?? "You"} will ${begun ? "lose any match in hand, and " : ""}not be able to enter again.`;
		return askFirst(name ? "Remove" : "Withdraw", warning, leave, "Cancel");
	}

	function start() {
		const own = event.you ? "" : " You have not entered.";
		const warning = `Entries close at ${counted(event.entries.length, "player")}, who are called to their matches now.${own}`;
		askFirst("Start", warning, () => send("start_tournament"), "Not yet");
	}

	const cancel = () =>
		askFirst(
			"Cancel the tournament",
			"It ends for everybody, with no winner, and cannot be taken up again.",
			() => send("cancel_tournament"),
			"Keep it",
		);

	function invite() {
		const who = event.club ? "Members of the club" : "Anyone with this link";
		inviteSheet("tournament", code, `${who} can follow the tournament, and enter until it begins.`);
	}

	/** @param {Wire.Entrant} entrant */
	const entrantRow = ({ name, seed }) =>
		listRow(
			name,
			[playerLink(name), name === event.you?.name && " (you)"],
			`Seed ${seed}`,
			event.manages && name !== event.you?.name && button("Remove", () => withdraw(name), ".small"),
		);

	/** @param {Wire.TournamentAnswer} answer @param {number} now */
	function draw(answer, now) {
		event = answer.tournament;
		const { phase, you, call, manages, entries, starts_at, club, format } = event;
		const waiting = phase === "waiting";
		const open = waiting || phase === "playing";
		const left = (starts_at ?? 0) - now;
		const soon = left < DAY ? `, in ${clock(left + 999)}` : "";
		const board = event.rounds.length > 0 && [rounds(event, now), table(event)];
		const stillIn = entries.filter(({ out }) => !out).map(entrantRow);
		return [
			h(
				"",
				h("h1", h("bdi", event.name)),
				h("small", dotted(capital(format), termsWords(event))),
				h(
					"small",
					club && [link(event.club_name ?? "", `/club/${club}`), " · "],
					"Organised by ",
					h("bdi", event.organiser),
				),
			),
			h(
				".box.stack",
				h("b", { role: "status" }, event.status),
				waiting && starts_at && h("p", `${dated(starts_at)}, your time${soon}.`),
				h("p.note", ownWords(event)),
				h(
					".row",
					call && link("Go to your match", `/join/${shownCode(call.code)}`, ".button.main"),
					waiting && !you && button("Enter", enter, ".main"),
					open && you && (waiting || !you.out) && button("Withdraw", () => withdraw()),
					open && you && !call && (waiting || !you.out) && notificationOffer(),
					button(waiting ? "Invite" : "Share", invite),
					waiting && manages && entries.length >= FEWEST && button("Start now", start, ".gold"),
				),
			),
			board && (format === "knockout" ? board : h(".halves.capped", board.toReversed())),
			waiting && section("Players", rowList(entries.map(entrantRow), "Nobody has entered yet.")),
			ruleList("Rules", event.rules),
			manages &&
				phase === "playing" &&
				h("details", h("summary", "Remove a player"), rowList(stillIn)),
			manages && open && h(".row", button("Cancel the tournament", cancel, ".small.danger")),
		];
	}
	const page = livePage({ type: "ask_tournament", code, follow: true }, signal, draw);
	page.show(first);
	return page.node;
}
