// Links that people paste.

import { link, sheet, sheetButton } from "./dom.js";
import { unpunctuated } from "./words.js";

/** The link in a text, if it names another server. @param {string} typed */
function foreignLink(typed) {
	const [found = ""] = typed.match(/https?:\/\/[^/\s]+\/\S*/i) ?? [];
	const address = unpunctuated(found);
	if (!URL.canParse(address)) return null;
	const { origin, pathname, search, hash } = new URL(address);
	return origin === location.origin ? null : { origin, href: origin + pathname + search + hash };
}

/** Another server's code may be a secret, so this one is sent it only if the player says so.
 * One server can have several addresses.
 * @param {string} typed @param {() => unknown} useHere */
export function whereItLeads(typed, useHere) {
	const other = foreignLink(typed);
	if (!other) return useHere();
	sheet(
		"That link is for another server",
		link(`Go to ${other.origin}`, other.href, ".button.main.wide"),
		sheetButton("It is this server, by another address", useHere, ".wide"),
	);
}
