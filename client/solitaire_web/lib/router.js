// Every page has a URL. Links within the site change the page without loading another.

import { closeSheet, Refusal } from "./dom.js";
import { unpunctuated } from "./words.js";

/** `arg` is the path's second part. `signal` fires on leaving the page.
 * @typedef {{arg: string, query: URLSearchParams, signal: AbortSignal}} Visit */
/** @typedef {(visit: Visit) => HTMLElement | Promise<HTMLElement>} Page */

/** `note` is for the next page to show, and is found in `history.state`. @param {string} url */
export function go(url, replace = false, note = "") {
	history[replace ? "replaceState" : "pushState"](note, "", url);
	refresh();
}

/** @type {((leave: () => void) => unknown) | undefined} */
let objection;

/** Has `object` called before a link or the back button leaves this page. It returns something
 * to hold the page, and may call `leave` later. @param {NonNullable<typeof objection>} object */
export function beforeLeaving(object) {
	objection = object;
}

/** @param {string} path */
function partsOf(path) {
	try {
		return unpunctuated(decodeURIComponent(path)).split("/");
	} catch {
		return path.split("/");
	}
}

export const refresh = () => dispatchEvent(new Event("popstate"));

/** @param {string} path @param {Record<string, unknown>} fields Empty ones are left out. */
export function url(path, fields) {
	const given = Object.entries(fields).filter(([, value]) => value);
	return `${path}?${new URLSearchParams(given.map(([k, v]) => [k, String(v)]))}`.replace(/\?$/, "");
}

/** `reloads` is asked on the way to another page, and says if it is loading that page afresh.
 * @param {Record<string, Page>} pages @param {(title: string, text: string) => HTMLElement} notice
 * @param {() => boolean} reloads */
export function route(pages, notice, reloads) {
	let leaving = new AbortController();
	let here = location.href;
	/** A link within `.in-place` changes a part of the page, so the page is not scrolled. */
	let inPlace = false;

	async function show() {
		leaving.abort();
		leaving = new AbortController();
		const moved = here !== location.href;
		[here, objection] = [location.href, undefined];
		closeSheet();
		if (moved && reloads()) return;
		const { signal } = leaving;
		const [, name = "", arg = ""] = partsOf(location.pathname);
		/** @param {HTMLElement} page */
		function put(page) {
			if (signal.aborted) return;
			document.querySelector("main")?.replaceChildren(page);
			const heading = page.querySelector("h1");
			setTitle(name && heading?.textContent);
			if (!inPlace) scrollTo(0, 0);
			inPlace = false;
			// A screen reader learns of the new page from the focus.
			heading?.setAttribute("tabindex", "-1");
			if (!document.querySelector("dialog[open]")) heading?.focus({ preventScroll: true });
		}
		if (!Object.hasOwn(pages, name))
			return put(notice("No such page", "The link may have been cut short."));
		for (let tries = 0; !signal.aborted; tries++) {
			try {
				return put(await pages[name]({ arg, query: new URLSearchParams(location.search), signal }));
			} catch (error) {
				if (!(error instanceof Refusal)) throw error;
				if (!error.retry) return put(notice("That did not work", error.message));
				if (!tries)
					put(notice("Waiting for the server", `${error.message} This page will load by itself.`));
			}
		}
	}

	addEventListener("popstate", ({ isTrusted }) => {
		const back = () => {
			objection = undefined;
			history.back();
		};
		// The back button cannot be cancelled, so the page's own address is put back.
		if (isTrusted && objection?.(back)) history.pushState(null, "", here);
		else show();
	});
	addEventListener("click", (event) => {
		const to =
			event.target instanceof Element && event.target.closest("a[href^='/']:not([download])");
		if (!to || event.ctrlKey || event.metaKey || event.shiftKey) return;
		event.preventDefault();
		inPlace = Boolean(to.closest(".in-place"));
		const leave = () => go(to.getAttribute("href") ?? "/");
		if (!objection?.(leave)) leave();
	});
	show();
}

/** Calls `tick` until the page is left. @param {number} ms @param {AbortSignal} signal @param {() => void} tick */
export function every(ms, signal, tick) {
	const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : tick()), ms);
}

/** @param {string | null | undefined} title */
export function setTitle(title) {
	document.title = [title, "Double Solitaire"].filter(Boolean).join(" · ");
}
