// What the lobby's socket and a room's have in common.

import { noteReach } from "./offline.js";
import { checkRelease } from "./release.js";

/** The revision of the protocol that this client understands. */
export const REVISION = 2;
/** A socket is asked for a sign of life after this long, and has as long again to give it. */
export const QUIET_FOR = 3000;
export const ANSWER_WITHIN = 3000;

let failing = false;
/** Whether a socket has been lost or sent away since the last one opened. */
let interrupted = false;

/** Opens a socket and sends `first`. `lost` is called once, unless `drop` came before.
 * @param {string} path @param {object} first @param {(message: any) => void} take @param {() => void} lost */
export function dial(path, first, take, lost) {
	const socket = new WebSocket(location.origin.replace("http", "ws") + path, "dsol.v1.json");
	/** @param {object} message */
	const send = (message) =>
		socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
	socket.onopen = () => {
		// An upgrade closes every socket, so this is when there may be a new release.
		if (failing || interrupted) checkRelease();
		failing = interrupted = false;
		noteReach(true);
		send({ ...first, revision: REVISION });
	};
	socket.onmessage = ({ data }) => {
		const message = JSON.parse(data);
		interrupted ||= message.type === "closed" && Boolean(message.retry);
		take(message);
	};
	socket.onclose = () => {
		failing = true;
		lost();
	};
	/** @returns {Promise<boolean>} Whether the server answered the close. */
	function drop() {
		failing ||= socket.readyState === WebSocket.CONNECTING;
		socket.onopen = socket.onmessage = socket.onclose = null;
		// A browser opens one socket to a host at a time, so one left opening would block the next.
		socket.close();
		return new Promise((resolve) => {
			socket.onclose = ({ wasClean }) => resolve(wasClean);
		});
	}
	return { send, drop };
}

/** Whether to dial. After a failure it asks by HTTP first, because Firefox holds back each
 * handshake for longer after every one that fails. */
export async function reachable(retrying = false) {
	if (!failing && !retrying) return true;
	interrupted = true;
	try {
		const signal = AbortSignal.timeout(ANSWER_WITHIN);
		// A proxy may hide this path, so only a server error counts as down.
		const { status } = await fetch("/healthz", { cache: "no-store", signal });
		noteReach(true);
		return status < 500;
	} catch {
		noteReach(false);
		return false;
	}
}

addEventListener("offline", () => reachable(true));

/** The pause before a try. Jitter keeps a server's players from all returning at once. @param {number} tries */
export const backoff = (tries) => Math.min(100 * 2 ** tries, 2000) * (0.5 + Math.random() / 2);
