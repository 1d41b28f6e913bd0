// Redrawing part of a page in place, so that focus, scrolling and a tap on its way all survive.
//
// An element that is kept keeps its first handlers, so they may use only its `data-key`, its
// ancestors' and state that they read when called.

import { h, SETTLE } from "./dom.js";

/** Attributes that the player or the router set. */
const OWN = /^(open|tabindex|data-moved)$/;

/** @param {Node} node */
function keyOf(node) {
	if (!(node instanceof HTMLElement)) return node.nodeName;
	const label = node.matches("button, .button") ? node.textContent : node.classList[0];
	return `${node.nodeName} ${node.dataset.key ?? label}`;
}

/** @param {Node} old @param {Node} fresh */
function update(old, fresh) {
	if (old.isEqualNode(fresh)) return old;
	if (old instanceof Element && fresh instanceof Element) {
		for (const name of old.getAttributeNames())
			if (!fresh.hasAttribute(name) && !OWN.test(name)) old.removeAttribute(name);
		for (const { name, value } of fresh.attributes)
			if (old.getAttribute(name) !== value) old.setAttribute(name, value);
		updateChildren(old, fresh);
	} else old.nodeValue = fresh.nodeValue;
	return old;
}

/** The rows of a `.steady` list keep their places while it has the pointer or the focus.
 * @param {Element} old @param {Element} fresh */
function updateChildren(old, fresh) {
	const spare = Map.groupBy(old.childNodes, keyOf);
	const wanted = [...fresh.childNodes].map((node) => {
		const same = spare.get(keyOf(node))?.shift();
		return same ? update(same, node) : node;
	});
	const gone = [...spare.values()].flat();
	if (old.matches(".steady:is(:hover, :focus-within)")) {
		for (const node of gone) if (node instanceof HTMLElement) node.inert = true;
		return old.append(...wanted.filter((node) => node.parentNode !== old));
	}
	for (const node of gone) node.remove();
	for (const [at, node] of wanted.entries())
		if (old.childNodes[at] !== node) old.insertBefore(node, old.childNodes[at] ?? null);
}

/** As `fill`, but changes only what differs. @param {Element} node @param {import("./dom.js").Part[]} parts */
export function patch(node, ...parts) {
	const places = () =>
		new Map([...node.querySelectorAll(".button")].map((e) => [e, e.getBoundingClientRect().top]));
	const [before, focused] = [places(), document.activeElement];
	updateChildren(node, h("", ...parts));
	if (focused instanceof HTMLElement && focused !== document.activeElement)
		focused.focus({ preventScroll: true });
	// A finger gives no warning, so a button that has just come under it takes no tap.
	for (const [control, top] of node.isConnected ? places() : []) {
		if (Math.abs(top - (before.get(control) ?? Infinity)) < 8) continue;
		control.toggleAttribute("data-moved", true);
		setTimeout(() => control.removeAttribute("data-moved"), SETTLE);
	}
}
