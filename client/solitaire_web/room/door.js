// Getting into a room: who sits down, and what to offer when the server says no.

import { isNewcomer } from "../guide/offer.js";
import { button, entry, fill, h, link, Refusal } from "../lib/dom.js";
import { storedToken } from "../lib/identities.js";
import { kept, keptByTab } from "../lib/kept.js";
import { beforeLeaving, go, refresh, setTitle } from "../lib/router.js";
import { dotted, MODES, plainCode, seriesWords, shownCode, versus } from "../lib/words.js";
import {
	catalogue,
	gameName,
	isNamed,
	Line,
	lookUp,
	me,
	optionsOf,
	reconnect,
	takeName,
} from "../net/lobby.js";
import { Room } from "../net/room.js";
import { attend, leadBack } from "../pages/notices.js";
import { fan } from "../table/cards.js";
import { callsFrom } from "./calls.js";
import { isAtStake, walkAway, warnOfLeaving } from "./leaving.js";
import { scene } from "./scene.js";

/** The heading for each refusal that another try would not change. @type {Record<string, string>} */
const FINAL = {
	room_closed: "This table is closed",
	removed: "You are no longer at this table",
	damaged: "This game cannot go on",
	banned: "You cannot play on this server",
};

/** @param {Wire.Listing} table */
const hasFreeSeat = ({ kind, names, seats = 2 }) => kind === "friendly" && names.length < seats;

/** @param {Wire.Listing} table */
const watchPath = ({ watch_code }) => (watch_code ? `/watch/${shownCode(watch_code)}` : "");

/** @param {import("../lib/router.js").Visit} visit @param {boolean} seated */
function door({ arg, signal }, seated) {
	const code = plainCode(arg) || "0";
	const [satKey, guestKey] = [`sat.${code}`, `guest.${code}`];
	const page = h(".room");
	/** @param {string} title @param {import("../lib/dom.js").Part[]} parts */
	function panel(title, ...parts) {
		if (!signal.aborted) setTitle(title);
		fill(
			page,
			h(".panel.stack", fan("AS", "QH", "KC"), h("h1", title), ...parts, link("Home", "/")),
		);
	}
	/** @param {string} why */
	const barred = (why, code = "") =>
		panel(
			FINAL[code] ?? "You cannot join this table",
			h("p", why),
			!FINAL[code] && button("Try again", refresh),
		);
	const stillTrying = () =>
		panel("Finding the table…", h("p", "The server is not answering. Still trying."));

	/** Runs a step that asks the lobby, for as long as it takes. @param {() => Promise<unknown>} step */
	async function attempt(step) {
		while (!signal.aborted) {
			try {
				return await step();
			} catch (error) {
				if (!(error instanceof Refusal)) throw error;
				if (!error.retry) return barred(error.message, error.code);
				stillTrying();
			}
		}
	}

	/** A tab that has sat here takes its seat back; another asks first. */
	function enter(takeover = Boolean(keptByTab.get(satKey))) {
		if (signal.aborted) return;
		panel("Finding the table…");
		/** @type {ReturnType<typeof scene> | undefined} */
		let show;
		const own = new AbortController();
		let [shown, seats] = [new AbortController(), 0];
		own.signal.addEventListener("abort", () => shown.abort());
		const who = seated ? keptByTab.get(guestKey) || storedToken() : null;
		const room = new Room(
			code,
			{ type: "join", token: who, legal: seated, takeover },
			own.signal,
			(news) => {
				if (news.type === "closed") {
					own.abort();
					if (leadBack(room, news)) return;
					// A result stays to be read after its room has gone.
					const gone = news.code === "room_closed" || news.code === "no_such_room";
					if (!(gone && room.state?.phase === "over")) return attempt(() => shut(news));
				}
				// A table that closes up has new seat numbers, and other foundations.
				if (news.type === "snapshot" && news.room.seats.length !== seats) {
					shown.abort();
					[shown, seats] = [new AbortController(), news.room.seats.length];
					keptByTab.set(satKey, "yes");
					show = scene(room, page, shown.signal);
				}
				if (show) show(news);
				else if (news.type === "lost") stillTrying();
				call();
			},
		);
		const call = callsFrom(room, own.signal);
		attend(room, own.signal);
		beforeLeaving((leave) => room.snapshot && warnOfLeaving(room, leave));
		addEventListener("beforeunload", (event) => isAtStake(room) && event.preventDefault(), {
			signal: own.signal,
		});
		signal.addEventListener("abort", () => {
			walkAway(room);
			own.abort();
		});
	}

	/** @param {Wire.Closed} why */
	async function shut({ code: why, message }) {
		if (why === "already_seated" || why === "replaced") return elsewhere(why);
		const wasGuest = Boolean(keptByTab.get(guestKey));
		// A guest who has no seat must not stand between this tab and the player's own.
		if (wasGuest && /^(left|removed|room_full|unknown_token)$/.test(why))
			for (const key of [guestKey, satKey]) keptByTab.set(key, "");
		if (why === "left") go("/", true);
		else if (why === "no_show") go("/match", true, message);
		else if (why === "unknown_token" || why === "room_full") {
			if (why === "unknown_token" && seated) await reconnect();
			if (why === "unknown_token" && seated && !me.player && keptByTab.get(satKey)) signedOut();
			else await look(why === "room_full" && !wasGuest);
		} else barred(message, why);
	}

	function signedOut() {
		keptByTab.set(satKey, "");
		panel(
			"You are signed out",
			h("p", "This browser no longer plays as the player in this seat."),
			link("Sign in with a code", "/sign-in", ".button.main"),
		);
	}

	/** @param {string} why */
	async function elsewhere(why) {
		const table = why === "already_seated" && (await lookUp(code));
		panel(
			"You are at this table elsewhere",
			h("p", "Your seat is open in another tab, or on another device."),
			button("Play here", () => enter(true), ".main"),
			table && hasFreeSeat(table) && button("Sit opposite, as a guest", asGuest),
		);
	}

	async function asGuest() {
		const line = new Line({ name: "Guest" });
		keptByTab.set(guestKey, (await line.welcome).token ?? "");
		line.close();
		enter();
	}

	/** Finds out what the code leads to, before anybody is asked for a name. */
	async function look(full = false) {
		const [table] = await Promise.all([lookUp(code), catalogue()]);
		if (signal.aborted) return;
		if (!table) barred("No room has that code. It may have closed.");
		else if (table.watch_code && (!seated || code === table.watch_code)) go(watchPath(table), true);
		else if (!seated) barred("This table cannot be watched.");
		else if (full || !table.code) turnAway(table);
		else if (table.seated || isNamed()) enter();
		else greet(table);
	}

	/** @param {Wire.Listing} table */
	function turnAway(table) {
		panel(
			"This table is full",
			h(
				"p",
				"Playing here: ",
				table.names.flatMap((name, at) => [at > 0 && versus(table.names), h("bdi", name)]),
			),
			table.watch_code && link("Watch", watchPath(table), ".button.main"),
		);
	}

	/** A stranger acts before taking a seat, so that a chat's preview of the link takes none.
	 * @param {Wire.Listing} table */
	function greet(table) {
		const { game, mode, names } = table;
		panel(
			"You are invited to a game",
			h(
				"p.note",
				names[0] && [h("bdi", names[0]), " · "],
				dotted(
					gameName(game, mode),
					MODES[mode],
					table.seats !== 2 && `${table.seats} seats`,
					seriesWords(table),
					optionsOf(table),
				),
			),
			h("p", "Choose a name to take your seat. There is nothing to sign up for."),
			entry("Your name", "Sit down", async (name) => {
				await takeName(name);
				enter();
			}),
			isNewcomer() &&
				(mode === "live" || mode === "turns") &&
				game === "klondike" &&
				link("New? Learn it in five moves", `/guide?join=${shownCode(code)}`),
		);
	}

	panel("Finding the table…");
	if (!seated || keptByTab.get(guestKey) || (storedToken() && kept.get("named"))) enter();
	else attempt(look);
	return page;
}

/** @type {import("../lib/router.js").Page} */
export const join = (visit) => door(visit, true);

/** @type {import("../lib/router.js").Page} */
export const watch = (visit) => door(visit, false);
