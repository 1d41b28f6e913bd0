// Links that people paste.

import { link, sheet, sheetButton } from "./dom.js";
import { unpunctuated } from "./words.js";

/** The link in a text, if it names another server. @param {string} typed */
export function foreignLink(typed) {
	const [found, origin] = typed.match(/(https?:\/\/[^/\s]+)\/\S*/) ?? [];
	return found && origin !== location.origin ? { origin, href: unpunctuated(found) } : null;
}

/** Another server's code may be a secret, so this one is sent it only if the player says so.
 * One server can have several addresses.
 * @param {string} typed @param {(() => unknown) | null} useHere Null if it is of no use here. */
export function whereItLeads(typed, useHere) {
	const other = foreignLink(typed);
	if (!other) return useHere?.();
	sheet(
		"That link is for another server",
		link(`Go to ${other.origin}`, other.href, ".button.main.wide"),
		useHere && sheetButton("It is this server, by another address", useHere, ".wide"),
	);
}
