// Moving to a new release of the client, at a moment when a reload costs the player nothing.

import { keptByTab } from "../lib/kept.js";
import { inReach } from "./offline.js";

const OWN = import.meta.url.match(/\/static\/([0-9a-f]{16})\//)?.[1];
/** Pages that a reload would take back to their start. */
const IN_PROGRESS = /^\/(join|watch|match|replay|review|puzzles|guide|sign-in)\b/;
const LONGEST_WAIT = 60_000;

/** The server's release, when last asked. */
let served = OWN;
/** Whether anything has been typed or chosen on this page. */
let edited = false;
let [askAgain, failures] = [0, 0];

/** Reloads if the server has another release, and says if it did. While nodes are upgraded in
 * turn, the reload may reach an old one, so only a player's own step tries again. */
export function reloadIfOutdated() {
	if (served === OWN || !inReach()) return false;
	keptByTab.set("reloadedFor", served ?? "");
	location.reload();
	return true;
}

/** A hidden tab waits, since a page that has just loaded may not sound a call. */
function reloadIfIdle() {
	const busy =
		edited || IN_PROGRESS.test(location.pathname) || document.querySelector("dialog[open]");
	if (!busy && !document.hidden && keptByTab.get("reloadedFor") !== served) reloadIfOutdated();
}

/** @returns {Promise<string | null>} Null if no node answered. */
async function askRelease() {
	try {
		const response = await fetch("/release", { signal: AbortSignal.timeout(5000) });
		return response.status < 500 ? await response.text() : null;
	} catch {
		return null;
	}
}

export async function checkRelease() {
	const text = await askRelease();
	clearTimeout(askAgain);
	if (text === null) {
		// A hidden tab asks when it is shown.
		const wait = Math.min(1000 * 2 ** failures++, LONGEST_WAIT);
		if (!document.hidden) askAgain = setTimeout(checkRelease, wait);
		return;
	}
	failures = 0;
	if (OWN && /^[0-9a-f]{16}$/.test(text)) served = text;
	reloadIfIdle();
}

/** For the router, before it shows another page. The way to a match is never delayed. */
export function reloadOnTheWay() {
	edited = false;
	return !/^\/(join|match)\b/.test(location.pathname) && reloadIfOutdated();
}

export function followReleases() {
	addEventListener("input", () => {
		edited = true;
	});
	// This is also fired when the browser brings back a page that it had put away.
	document.addEventListener("visibilitychange", () => document.hidden || checkRelease());
	addEventListener("online", checkRelease);
	// Going back, or restoring a session, may take the page from the cache without asking.
	const [load] = performance.getEntriesByType("navigation");
	if (load instanceof PerformanceNavigationTiming && load.type === "back_forward") checkRelease();
	// Only HTTPS, or the server's own machine, has service workers. A browser may forbid them too.
	navigator.serviceWorker?.register("/worker.js").catch(() => {});
}
