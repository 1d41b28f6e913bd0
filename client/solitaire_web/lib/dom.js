// Making elements. Strings only ever become text nodes or attribute values, never markup.

/** @typedef {Node | string | number | boolean | null | undefined} Child */
/** @typedef {{[name: string]: string | number | boolean | null | undefined | ((event: any) => unknown)}} Attributes */
/** @typedef {Child | Attributes | Child[]} Part */

/** @template {Element} E @param {E} node @param {Part[]} parts */
export function add(node, ...parts) {
	for (const part of parts.flat()) {
		if (part == null || typeof part === "boolean" || part === "") continue;
		if (part instanceof Node) node.append(part);
		else if (typeof part !== "object") node.append(String(part));
		else
			for (const [name, value] of Object.entries(part)) {
				if (typeof value === "function") node.addEventListener(name.slice(2), guarded(value));
				else if (value != null && value !== false) node.setAttribute(name, String(value));
			}
	}
	return node;
}

/** @param {Element} node @param {Part[]} parts */
export function fill(node, ...parts) {
	node.replaceChildren();
	add(node, ...parts);
}

/** Changes a text only if it differs, so that a screen reader is not told it again.
 * @param {Element} node @param {string} text */
export function write(node, text) {
	if (node.textContent !== text) node.textContent = text;
}

/** `h("p.note", "Hello")`. @param {string} spec @param {Part[]} parts */
export function h(spec, ...parts) {
	const [tag, ...classes] = spec.split(".");
	return add(document.createElement(tag || "div"), { class: classes.join(" ") || null }, ...parts);
}

/** @param {string} tag @param {Part[]} parts */
export const svg = (tag, ...parts) =>
	add(document.createElementNS("http://www.w3.org/2000/svg", tag), ...parts);

/** Shows a handler's failure to the player. @param {(event: any) => unknown} handler */
const guarded = (handler) => async (/** @type {Event} */ event) => {
	try {
		await handler(event);
	} catch (error) {
		if (!(error instanceof Refusal)) throw error;
		if (error.message) toast(error.message);
	}
};

/** A "no" with words for the player. Without words, it was the player who said it. */
export class Refusal extends Error {
	/** @param {{code: string, message: string, retry?: boolean, wait_ms?: number | null}} why */
	constructor({ code, message, retry, wait_ms }) {
		super(message);
		this.code = code;
		this.retry = retry;
		this.waitMs = wait_ms;
	}
}

/** @param {string} text @param {() => unknown} onclick */
export const button = (text, onclick, look = "") =>
	h(`button.button${look}`, { type: "button", onclick }, text);

/** @param {string} text @param {string} href */
export const link = (text, href, look = "") => h(`a${look}`, { href }, text);

/** @param {(data: Record<string, string>) => unknown} submit @param {Part[]} parts */
export function form(submit, ...parts) {
	const node = document.createElement("form");
	let busy = false;
	const onsubmit = async (/** @type {Event} */ event) => {
		event.preventDefault();
		if (busy) return;
		busy = true;
		try {
			await submit(Object.fromEntries([...new FormData(node)].map(([k, v]) => [k, String(v)])));
		} finally {
			busy = false;
		}
	};
	return add(node, { onsubmit }, ...parts);
}

/** One box and its button. @param {string} label @param {string} verb
 * @param {(text: string) => unknown} submit @param {Attributes} more */
export const entry = (label, verb, submit, more = {}) =>
	form(
		({ text }) => (text.trim() ? submit(text.trim()) : toast("The box is empty.")),
		{ class: "entry" },
		h("input", { name: "text", required: true, autocomplete: "off", maxlength: 200 }, more, {
			placeholder: label,
			"aria-label": label,
		}),
		h("button.button", verb),
	);

/** A row of radio buttons. @param {string} legend @param {string} name
 * @param {Record<string, string> | string[][]} labels @param {string} chosen */
export const choice = (legend, name, labels, chosen) =>
	h(
		"fieldset",
		h("legend", legend),
		h(
			".segments",
			(Array.isArray(labels) ? labels : Object.entries(labels)).map(([value, text]) =>
				h(
					"label",
					h("input.unseen", { type: "radio", name, value, checked: value === chosen }),
					text,
				),
			),
		),
	);

/** @param {string[]} heads @param {Child[][]} rows @param {number} own The row to stand out. */
export const grid = (heads, rows, own = -1) =>
	h(
		".scroll",
		h(
			"table",
			h(
				"tr",
				heads.map((head) => h("th", head)),
			),
			rows.map((row, at) =>
				h(
					at === own ? "tr.own" : "tr",
					row.map((cell) => h("td", cell)),
				),
			),
		),
	);

/** Large figures over small names. @param {Record<string, Child>} named */
export const figures = (named) =>
	h(
		".figures",
		Object.entries(named).map(([name, value]) => value != null && h("", h("b", value), name)),
	);

/** A tap this soon after something appears or moves was meant for what was there before. */
export const SETTLE = 600;

/** Keeps taps off something that has just appeared or moved. @param {Element} node */
export function settle(node) {
	node.classList.add("settling");
	setTimeout(() => node.classList.remove("settling"), SETTLE);
}

/** Drops the second half of a double click, if the first put something else under the pointer. */
export function dropStrayClicks() {
	/** @type {Element | null} */
	let first = null;
	/** @param {MouseEvent} event */
	function check(event) {
		if (!(event.target instanceof Element) || !event.detail) return;
		const control = event.target.closest("a, button, label, .felt") ?? event.target;
		if (event.detail === 1 && event.type === "mousedown") first = control;
		// Clicking a link such as Next again and again is meant, though each page makes a new one.
		const again = control.matches("a") && control.textContent === first?.textContent;
		if (event.detail === 1 || control === first || again || control.closest(".felt")) return;
		event.preventDefault();
		event.stopPropagation();
	}
	addEventListener("mousedown", check, true);
	addEventListener("click", check, true);
}

/** A dialog that Escape, its cross or a tap outside closes. @param {string} title @param {Part[]} parts */
export function sheet(title, ...parts) {
	closeSheet();
	const node = document.createElement("dialog");
	const opened = performance.now();
	const onclick = (/** @type {Event} */ { target, timeStamp }) =>
		target === node && timeStamp - opened > SETTLE && node.close();
	add(
		node,
		{ onclick, onclose: () => node.remove(), "aria-label": title },
		h(".stack", h("h2", title), ...parts),
		h("button.cross", { "aria-label": "Close", onclick: closeSheet }, "×"),
	);
	document.body.append(node);
	node.showModal();
	return node;
}

export function closeSheet() {
	for (const node of document.querySelectorAll("dialog")) node.close();
}

/** A button that closes the sheet that it is on. @param {string} text @param {() => unknown} act */
export const sheetButton = (text, act, look = "") =>
	button(
		text,
		() => {
			closeSheet();
			return act();
		},
		look,
	);

/** Asks before something that cannot be taken back. The focus starts on the safe answer.
 * @param {string} verb @param {string} warning @param {() => unknown} act */
export const askFirst = (verb, warning, act, stay = "Keep playing") =>
	sheet(
		`${verb}?`,
		h("p.warning", warning),
		sheetButton(stay, () => {}),
		sheetButton(verb, act, ".danger"),
	);

/** Takes back what `askFirst` asked, once its warning may no longer be true. */
export function dropQuestion() {
	if (document.querySelector("dialog[open] .warning")) closeSheet();
}

/** A `lasting` one stays longer, and outlives the sheet that is open. @param {string} text */
export function toast(text, lasting = false) {
	const onanimationend = () => note.remove();
	const note = h(lasting ? "p.toast.lasting" : "p.toast", { role: "alert", onanimationend }, text);
	const parent = (!lasting && document.querySelector("dialog[open]")) || document.body;
	for (const older of document.querySelectorAll(lasting ? ".toast" : ".toast:not(.lasting)"))
		older.remove();
	const above = document.querySelector(".toast")?.getBoundingClientRect();
	if (above) note.style.top = `${above.bottom + 4}px`;
	parent.append(note);
}

/** Takes away a toast that is no longer news. */
export const dropToast = () => document.querySelector(".toast:not(.lasting)")?.remove();

/** Says what is wrong with the connection, over any page, until given no words. @param {string} text */
export function banner(text) {
	const node = document.querySelector("body > .banner");
	if (node) write(node, text);
}

/** Copies by selection where the clipboard is missing, as it is on plain HTTP. @param {string} text */
export async function copy(text) {
	try {
		await navigator.clipboard.writeText(text);
	} catch {
		const box = add(document.createElement("textarea"), { readonly: true }, text);
		// An open sheet stays, as it may hold a code that is not shown again.
		const [open, focused] = [document.querySelector("dialog[open] .stack"), document.activeElement];
		if (open) open.append(box);
		else sheet("Copy this", box);
		box.select();
		if (!document.execCommand("copy")) return;
		box.remove();
		if (!open) closeSheet();
		else if (focused instanceof HTMLElement) focused.focus();
	}
	toast("Copied.");
}

const ICONS = {
	back: "M15 5l-7 7 7 7",
	next: "M9 5l7 7-7 7",
	fast: "M5 6l6 6-6 6m8-12l6 6-6 6",
	undo: "M9 4L4 9l5 5M4 9h10a5 5 0 010 11h-3",
	redo: "M15 4l5 5-5 5m5-5H10a5 5 0 000 11h3",
	hint: "M9 17c0-3-3-4-3-8a6 6 0 0112 0c0 4-3 5-3 8zm1 4h4",
	finish: "M5 21V4h14l-3 4 3 5H5",
	done: "M4 13l5 5L20 7",
	say: "M4 5h16v11H11l-5 4v-4H4z",
	menu: "M4 6h16M4 12h16M4 18h16",
	play: "M7 4l13 8-13 8z",
	pause: "M8 5v14m8-14v14",
	games: "M9 3h11v15H9zM5 7v14h11",
	daily: "M4 6h16v14H4zm0 5h16M8 3v4m8-4v4",
	eye: "M2 12q10-14 20 0-10 14-20 0zm8 0a2 2 0 104 0 2 2 0 10-4 0",
	ladder: "M3 20v-7h6m0 7V5h6v15m0-10h6v10H3",
	you: "M8 8a4 4 0 108 0 4 4 0 10-8 0M4 21c1-8 15-8 16 0",
	club: "M5 9a3 3 0 106 0 3 3 0 10-6 0M2 20c1-7 11-7 12 0m1-14a3 3 0 110 6m2 3q4 1 5 5",
	cup: "M7 4h10v5a5 5 0 01-10 0zm0 2H3q0 5 4 5m10-5h4q0 5-4 5m-5 3v6m-4 0h8",
	save: "M12 4v11m-5-4l5 5 5-5M5 20h14",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
	svg(
		"svg",
		{ class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
		svg("path", { d: ICONS[name] }),
	);

/** A button of a table's toolbar. @param {Icon} name @param {string} text @param {() => unknown} onclick */
export const tool = (name, text, onclick) =>
	h("button.tool", { onclick }, icon(name), h("span", text));
