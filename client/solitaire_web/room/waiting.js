// What lies over the table before its first match.

import { notificationOffer } from "../lib/attention.js";
import { button, copy, h, sheet, sheetButton } from "../lib/dom.js";
import { keptByTab } from "../lib/kept.js";
import { shareButton } from "../lib/share.js";
import { capital, dotted, listed, MODES, seriesWords, shownCode } from "../lib/words.js";
import { me } from "../net/lobby.js";
import {
	heading,
	isHost,
	leaveButton,
	readiness,
	readyButton,
	remove,
	startButton,
} from "./controls.js";
import { qrCode } from "./qr.js";
import { dealsWords, ratingWords } from "./status.js";
import { linkTo } from "./toolbar.js";

/** @typedef {import("../net/room.js").Room} Room */

const LEVELS = /** @type {const} */ (["easy", "medium", "hard"]);

/** Whom a table is waiting for, and for what. @param {Room} room */
function awaited({ state: { seats, expected = [] }, seat }) {
	const named = (/** @type {string} */ how) =>
		seats.flatMap((each, at) => (each && at !== seat && readiness(each) === how ? each.name : []));
	const invited = seats.flatMap((each, at) => (!each && expected[at]) || []);
	const open = seats.filter((each) => !each).length - invited.length;
	const waits = Object.entries({
		"sit down": open ? [...invited, open > 1 ? `${open} more` : "somebody"] : invited,
		"come back": named("away"),
		"be ready": named("not ready"),
	}).flatMap(([what, who]) => (who.length ? `${listed(who)} to ${what}` : []));
	if (waits.length) return `Waiting for ${waits.join(", and ")}.`;
	return seat === null ? "" : "Waiting for you to be ready.";
}

/** @param {Room} room @param {number} seat */
const chooseBot = (room, seat) =>
	sheet(
		"Add a bot",
		LEVELS.map((level) =>
			sheetButton(capital(level), () => room.command({ type: "add_bot", seat, level })),
		),
	);

/** Whom this table was opened to challenge, until somebody has sat down. @param {Room} room */
function challengedAt({ state, snapshot }) {
	const key = `challenge.${snapshot.code}`;
	if (keptByTab.get(key) && !state.seats.includes(null)) keptByTab.set(key, "");
	return keptByTab.get(key) || null;
}

/** @param {Room} room @param {Wire.SeatState | null} each @param {number} at */
function seatRow(room, each, at) {
	const invited = room.state.expected?.[at] ?? challengedAt(room);
	const empty = challengedAt(room) ? "challenged" : "waiting…";
	const name = each ? each.name + (at === room.seat ? " (you)" : "") : (invited ?? "Empty seat");
	const hosts = room.state.kind === "friendly" && at === (room.state.host ?? 0);
	const control = each
		? at !== room.seat && button("Remove", () => remove(room, at), ".small")
		: !invited && button("Add bot", () => chooseBot(room, at), ".small");
	return h(
		`li.seat${at}`,
		h("bdi.key", name),
		h("small", dotted(hosts && "host", each ? readiness(each) : empty)),
		isHost(room) && control,
	);
}

/** @param {Room} room @param {string} title */
export function waitingPanel(room, title) {
	const { seat, state } = room;
	const { code, game } = room.snapshot;
	const friendly = state.kind === "friendly";
	const terms = [MODES[state.mode], game.fan > 1 && `draw ${game.fan}`, seriesWords(state)];
	const challenged = challengedAt(room);
	const invite =
		code && friendly && !challenged && state.seats.includes(null) && linkTo("join", code);
	const whom = state.seats.length > 2 ? "everybody" : "a friend";
	return h(
		".panel.stack.waiting",
		h(
			".terms",
			heading(title),
			h("p.note", `${dotted(terms)}. ${dealsWords(state)}`),
			h("p.note", ratingWords(state)),
			invite && [
				h(
					".invitation",
					qrCode(invite),
					h(
						"",
						h("p", `Send the link to ${whom}, or read out the code.`),
						h("b.code", shownCode(code)),
					),
				),
				h(
					".entry",
					h("input", { readonly: true, value: invite, "aria-label": "Invitation" }),
					button("Copy", () => copy(invite)),
					shareButton({ url: invite }),
				),
				me.private &&
					/^(127\.|localhost$)/.test(location.hostname) &&
					h(
						"p.note",
						"Only this computer can open it. To invite others, run dsol host --lan or --internet.",
					),
			],
		),
		h(
			"ul.seats",
			state.seats.map((each, at) => seatRow(room, each, at)),
		),
		seat !== null && notificationOffer(),
		h(
			".foot",
			h("p.note", !challenged && awaited(room)),
			seat !== null &&
				h(".row", friendly && readyButton(room, "Ready"), startButton(room), leaveButton(room)),
		),
	);
}
