// What wants the player, over any page: calls to a tournament's matches, and challenges.

import { callBack } from "../lib/attention.js";
import { button, h, link, Refusal, toast } from "../lib/dom.js";
import { storedToken } from "../lib/identities.js";
import { kept, keptByTab } from "../lib/kept.js";
import { patch } from "../lib/patch.js";
import { go } from "../lib/router.js";
import { clock, dotted, plainCode, shownCode } from "../lib/words.js";
import { ask, catalogue, standing, token } from "../net/lobby.js";
import { termsWords } from "./terms.js";
import { tournamentPath } from "./tournament.js";

/** @typedef {import("../net/room.js").Room} Room */

const TICK = 500;
/** How long a tournament's result is left to be read. */
const RESULT_FOR = 6000;
const LISTEN_AGAIN_AFTER = 5000;
/** How long other tabs believe that this one is in a match. */
const BUSY_FOR = 2500;

const tray = h("aside.notices", { "aria-label": "Notices" });
/** @type {Omit<Wire.Notices, "type" | "id">} */
let notices = {};
let heard = 0;
/** The room on this page. @type {Room | undefined} */
let room;
let overAt = 0;
/** The rooms whose notices the player has put away. */
const dismissed = new Set();

/** Notes the room that this page shows. @param {Room} shown @param {AbortSignal} signal */
export function attend(shown, signal) {
	[room, overAt] = [shown, 0];
	signal.addEventListener("abort", () => {
		if (room === shown) room = undefined;
	});
}

/** Goes back to the tournament or club that a closed room belongs to, and says if it did.
 * @param {Room} closed @param {Wire.Closed} why */
export function leadBack({ state, code }, why) {
	const path = state?.tournament
		? /^(left|no_show|room_closed|no_such_room)$/.test(why.code) && tournamentPath(state.tournament)
		: why.code === "left" && keptByTab.get(`from.${code}`);
	if (!path) return false;
	go(path, true);
	if (why.code !== "left" && state.phase !== "over") toast(why.message, true);
	return true;
}

/** Whether leaving this page would cost the player something. A game alone is saved. */
function isBusy() {
	if (!room || room.closed) return false;
	if (!room.snapshot) return room.join.legal;
	const { phase, assisted, kind } = room.state;
	if (room.seat === null || assisted || phase === "over") return false;
	return phase !== "waiting" || kind === "queue" || kind === "tournament";
}

/** Takes the player to a match, once, and in one tab. A page that nobody is looking at stays
 * where it is, since arriving starts the match. @param {Wire.Call} call */
function lead({ code }) {
	const led = (kept.get("led") ?? "").split(" ");
	const busy = Math.abs(Date.now() - Number(kept.get("busy"))) < BUSY_FOR;
	if (led.includes(code) || (document.hidden && room?.code !== code)) return false;
	const away = room?.code !== code;
	// The window that has the focus gets the first chance.
	if (away && (busy || (!document.hasFocus() && Date.now() - heard < TICK))) return false;
	kept.set("led", [code, ...led].slice(0, 8).join(" "));
	if (!away) return false;
	const { assisted, phase, tournament } = room?.state ?? {};
	if (assisted && phase === "playing") toast("Your game is saved.");
	go(`/join/${shownCode(code)}`, Boolean(tournament));
	return true;
}

/** @param {string} key @param {import("../lib/dom.js").Part} title
 * @param {import("../lib/dom.js").Part} about @param {import("../lib/dom.js").Part[]} controls */
const card = (key, title, about, ...controls) =>
	!dismissed.has(key) &&
	h(
		".line",
		{ "data-key": key },
		h("", h("b", { role: "alert" }, title), h("small", about)),
		...controls,
	);

/** @param {string} key */
const dismiss = (key, text = "Later") =>
	button(
		text,
		() => {
			dismissed.add(key);
			tick();
		},
		".small",
	);

/** @param {Wire.Call} call */
function callCard({ code, name, round, opponent, deal, deadline, playing }) {
	const left = clock(deadline - (notices.now ?? 0) - (Date.now() - heard) + 999);
	const what = dotted(round, deal > 1 && `deal ${deal}`, name);
	if (code === room?.code)
		return (
			room.state?.phase === "waiting" &&
			card(`at ${code}`, what, [h("bdi", opponent), ` has ${left} to come, or you win.`])
		);
	return card(
		code,
		["Your match with ", h("bdi", opponent)],
		dotted(playing ? "In play" : `${left} to come`, what),
		link("Play", `/join/${shownCode(code)}`, ".button.small.main"),
		isBusy() && dismiss(code),
	);
}

/** @param {Wire.Invitation} invitation */
const challengeCard = (invitation) =>
	card(
		invitation.code,
		[h("bdi", invitation.name), " challenges you"],
		termsWords(invitation),
		link("Accept", `/join/${shownCode(invitation.code)}`, ".button.small.main"),
		button("Decline", () => ask("ok", { type: "decline", code: invitation.code }), ".small"),
	);

/** @param {Wire.Invitation} invitation */
function sentCard({ code, name, declined }) {
	const close = () => room?.command({ type: "leave" });
	return card(
		`sent ${code}`,
		[h("bdi", name), declined ? " has declined" : " has your challenge"],
		!declined && "It lasts while you wait here.",
		declined && button("Close the table", close, ".small"),
	);
}

/** After a tournament's deal, the way back. It is taken by itself unless the player stays.
 * @param {Wire.Call | undefined} next */
function resultCard(next) {
	const { tournament, phase } = room?.state ?? {};
	if (!room || !tournament || phase !== "over") return null;
	const [key, path] = [`over ${room.code}`, tournamentPath(tournament)];
	const left = overAt + RESULT_FOR - Date.now();
	if (next) {
		const now = link("Play now", `/join/${shownCode(next.code)}`, ".button.small.main");
		const about = ["You play ", h("bdi", next.opponent), ` in ${Math.ceil(left / 1000)}\u00a0s`];
		if (left > 0) return card(`next ${next.code}`, "This deal is over", about, now);
	}
	if (left <= 0 && !dismissed.has(key)) return void go(path, true);
	const about = `Going on in ${Math.ceil(left / 1000)}\u00a0s`;
	const onward = link("Tournament", path, ".button.small.main");
	return card(key, "This deal is over", about, onward, dismiss(key, "Stay"));
}

function tick() {
	const { calls = [], invitations = [], sent = [] } = notices;
	const over = room?.state?.phase === "over";
	overAt = over ? overAt || Date.now() : 0;
	const busy = isBusy();
	if (busy) kept.set("busy", `${Date.now()}`);
	else dismissed.delete(calls[0]?.code);
	const reading = over && Date.now() - overAt < RESULT_FOR;
	const here = calls.find(({ code }) => code === room?.code);
	if (calls.length && !reading && lead(here ?? calls[0])) return;
	const [, page, arg = ""] = location.pathname.split("/");
	const at = page === "join" ? plainCode(arg) : "";
	// A challenge can wait for the end of a match, and a deadline cannot.
	const offered = busy ? [] : invitations.filter(({ code }) => code !== at);
	const cards = [
		resultCard(calls.find(({ code }) => code !== room?.code)),
		...calls.filter(({ code }) => code !== at || code === room?.code).map(callCard),
		...offered.map(challengeCard),
		...sent.filter(({ code }) => code === room?.code).map(sentCard),
	];
	patch(tray, cards.filter(Boolean).slice(0, room ? 1 : 3));
	const [challenge, call] = [offered.at(-1), here ? undefined : calls[0]];
	callBack(challenge ? `${challenge.name} challenges you` : "", {
		topic: "challenge",
		event: challenge?.code,
		everyTab: true,
	});
	callBack(call ? `Your match with ${call.opponent} is ${call.playing ? "on" : "ready"}` : "", {
		topic: "tournament",
		event: call?.code,
		everyTab: true,
	});
}

/** Listens, on a socket of its own, as whoever this browser is. */
export function listen() {
	let stop = new AbortController();
	/** @type {string | null} */
	let who = null;
	let refusedAt = Infinity;
	/** @param {typeof notices} latest */
	function take(latest) {
		[notices, heard] = [latest, Date.now()];
		tick();
	}
	async function start() {
		stop.abort();
		[stop, who, refusedAt, notices] = [new AbortController(), storedToken(), Infinity, {}];
		const { signal } = stop;
		if (!who) return;
		/** @param {Wire.Notices} latest */
		function follow(latest) {
			take(latest);
			// For the names of games. Until they come, ids stand in.
			if (latest.invitations?.length) catalogue().catch(() => {});
		}
		try {
			await standing({ type: "listen" }, signal, follow, (words) => words && take({}));
		} catch (error) {
			if (!(error instanceof Refusal)) throw error;
			if (!signal.aborted) [refusedAt, notices] = [Date.now(), {}];
		}
	}
	document.body.append(tray);
	document.addEventListener("visibilitychange", tick);
	setInterval(() => {
		if (who !== storedToken() || (token() && Date.now() - refusedAt > LISTEN_AGAIN_AFTER)) start();
		tick();
	}, TICK);
}
