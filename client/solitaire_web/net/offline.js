// Saying that the device is offline. A server on the same machine or hotspot may still be in
// reach, so it is said only after a request has failed.

import { h, write } from "../lib/dom.js";

const line = h("p.offline", { role: "alert" });

let answered = true;

/** Whether the server answered when it was last tried. */
export const inReach = () => answered && navigator.onLine;

/** @param {boolean} reached */
export function noteReach(reached) {
	answered = reached;
	if (!line.isConnected) document.body.prepend(line);
	write(line, reached || navigator.onLine ? "" : "You are offline. Reconnecting…");
}

addEventListener("online", () => noteReach(true));
