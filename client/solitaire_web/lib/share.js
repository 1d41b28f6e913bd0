// Sending things out of the page: by the share sheet, or as a file.
// Browsers offer the sheet only over HTTPS, so Copy always stands beside it.

import { button, copy, h } from "./dom.js";

/** None where there is no share sheet. @param {{url: string} | {text: string}} what */
export function shareButton(what, label = "Share", look = ".main") {
	async function share() {
		try {
			await navigator.share(what);
		} catch (error) {
			// The player closed the sheet, or pressed again while it was opening.
			if (error instanceof DOMException && /^(Abort|InvalidState)Error$/.test(error.name)) return;
			await copy("url" in what ? what.url : what.text);
		}
	}
	return "share" in navigator ? button(label, share, look) : null;
}

/** @param {string} name @param {string[]} parts @param {string} type */
export function saveFile(name, parts, type) {
	const href = URL.createObjectURL(new Blob(parts, { type }));
	h("a", { href, download: name }).click();
	setTimeout(() => URL.revokeObjectURL(href), 60000);
}
