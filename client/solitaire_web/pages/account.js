// The player's devices, their recovery code and their data.

import {
	askFirst,
	button,
	closeSheet,
	copy,
	entry,
	h,
	link,
	Refusal,
	sheet,
	sheetButton,
	toast,
} from "../lib/dom.js";
import { discardIdentity, storedToken } from "../lib/identities.js";
import { kept } from "../lib/kept.js";
import { whereItLeads } from "../lib/links.js";
import { go, refresh } from "../lib/router.js";
import { saveFile } from "../lib/share.js";
import { plainCode, shownCode } from "../lib/words.js";
import { ask, connect, me, reconnect, signInWith, token } from "../net/lobby.js";
import { qrCode } from "../room/qr.js";
import { shell } from "./shell.js";

const LOOK_EVERY = 1500;
/** Shorter than the seven days after which Safari may erase the token. */
const ASK_AGAIN_AFTER = 5 * 86400000;

const listDevices = () => ask("devices", { type: "ask_devices" });

/** @param {number} when */
const day = (when) => new Date(when).toLocaleDateString(undefined, { dateStyle: "medium" });

/** A button that ignores a second press while the first is at work.
 * @param {string} text @param {() => Promise<unknown>} work */
function slowButton(text, work, look = "") {
	let busy = false;
	const once = async () => {
		if (busy) return;
		busy = true;
		await work().finally(() => {
			busy = false;
		});
	};
	return button(text, once, look);
}

/** @param {string} typed A code of either kind, or a link that ends in one. */
async function signIn(typed) {
	await signInWith(plainCode(typed.split("#").at(-1) ?? "").slice(0, 64));
	go("/", true);
	toast(`You are ${me.player?.name}.`, true);
}

async function addDevice() {
	const known = (await listDevices()).devices.map(({ id }) => id);
	const answer = await ask("code", { type: "new_code" });
	const [code, ends] = [shownCode(answer.code), Date.now() + (answer.lasts_ms ?? 0)];
	const address = `${location.origin}/sign-in#${code}`;
	const shown = sheet(
		"Add a device",
		h("p", "Scan this with the other device, or type the code in its Settings."),
		qrCode(address),
		h("b.secret", code),
		h("p.note", "It works once, for five minutes. Whoever uses it becomes you."),
		button("Copy the link", () => copy(address)),
	);
	async function look() {
		if (!shown.open) return;
		const listed = await listDevices().catch(() => null);
		const added = listed?.devices.find(({ id }) => !known.includes(id));
		if (!shown.open) return;
		if (!added && Date.now() < ends) return setTimeout(look, LOOK_EVERY);
		refresh();
		toast(added ? `${added.label || "A device"} is signed in.` : "The code has run out.", true);
	}
	setTimeout(look, LOOK_EVERY);
}

async function showRecoveryCode() {
	const code = shownCode((await ask("code", { type: "new_code", recovery: true })).code);
	const note = `Double Solitaire recovery code for ${me.player?.name}\n${location.origin}/sign-in#${code}\n`;
	const here = location.href;
	sheet(
		"Your recovery code",
		h("b.secret", code),
		h("p", "It signs you in on any device, until you make another. It is not shown again."),
		h("p.note", "Keep it as you would a password, somewhere other than this browser."),
		h(
			".row",
			button("Copy", () => copy(code)),
			button("Save as a file", () => saveFile("solitaire-recovery.txt", [note], "text/plain")),
			sheetButton("Done", () => {}, ".main"),
		),
	).addEventListener("close", () => {
		if (location.href === here) refresh();
	});
}

/** The player has had this browser's token voided, so it is of no more use. @param {string} words */
async function leave(words) {
	discardIdentity(token() ?? "");
	await reconnect();
	go("/", true);
	toast(words, true);
}

/** @param {Wire.Device} device */
function deviceRow({ id, label, seen, current }) {
	const name = label || "A device";
	async function signOut() {
		await ask("devices", { type: "sign_out", device: id });
		if (current) return leave("This device is signed out.");
		refresh();
		toast(`${name} is signed out.`, true);
	}
	const warning = `${current ? "This browser" : name} will need a code to sign in again.`;
	return h(
		"li",
		h("", h("bdi", name), h("small", current ? "This device" : seen && `Last used ${day(seen)}`)),
		button("Sign out", () => askFirst("Sign it out", warning, signOut, "Keep it"), ".small"),
	);
}

async function download() {
	const parts = [];
	for (let offset = /** @type {number | null | undefined} */ (0); offset != null; ) {
		/** @type {Wire.Data} */
		const part = await ask("data", { type: "ask_data", offset });
		parts.push(part.text);
		offset = part.next;
	}
	saveFile("solitaire-data.json", parts, "application/json");
}

function askToDelete() {
	const own = me.player?.name;
	sheet(
		"Delete your player?",
		h(
			"p",
			"This deletes your name, rating, games and board entries on this server, for good. Your opponents keep their matches against you, without your name.",
		),
		h("p", "To go ahead, type ", h("b", h("bdi", own)), "."),
		entry("The name to delete", "Delete", async (name) => {
			await ask("ok", { type: "delete_player", name: name.slice(0, 64) });
			closeSheet();
			await leave(`${own} is deleted.`);
		}),
	);
}

/** @param {string} title @param {import("../lib/dom.js").Part[]} parts */
const box = (title, ...parts) => h(".box.stack.narrow", h("h2", title), ...parts);

const codeEntry = (value = "") =>
	entry("Your code", "Sign in", (typed) => whereItLeads(typed, () => signIn(typed)), {
		value,
		autocapitalize: "characters",
		spellcheck: "false",
	});

/** For the settings page. */
export async function accountBoxes() {
	const arriving = box(
		"Sign in",
		h(
			"p.note",
			"To be your player from another device, choose Add a device there. A recovery code works too.",
		),
		codeEntry(),
	);
	if (!me.player) return [arriving];
	const { devices, recovery } = await listDevices();
	const replaces = "The code that you have will stop working.";
	return [
		box("Devices", h("ul.devices", devices.map(deviceRow)), slowButton("Add a device", addDevice)),
		box(
			"Recovery code",
			h(
				"p.note",
				recovery
					? `Yours was made on ${day(recovery)}.`
					: "It brings you back if you lose every device, or this browser forgets you.",
			),
			recovery
				? button("Make a new one", () =>
						askFirst("Replace it", replaces, showRecoveryCode, "Keep it"),
					)
				: slowButton("Make a recovery code", showRecoveryCode),
		),
		arriving,
		box(
			"Your data",
			h(
				".row",
				slowButton("Download my data", download),
				button("Delete my player", askToDelete, ".danger"),
			),
		),
	];
}

/** For a page that players come back to: the offer of a recovery code, or news that they are out. */
export async function reminder() {
	await connect();
	if (!me.player)
		return (
			Boolean(storedToken()) &&
			h(
				"p.box.note",
				"This browser is no longer signed in. ",
				link("Sign in with a code", "/sign-in"),
				", or play as someone new.",
			)
		);
	if (Date.now() - Number(kept.get("recoveryDeclined")) < ASK_AGAIN_AFTER) return null;
	try {
		if (!(await listDevices()).offer_recovery) return null;
	} catch (error) {
		if (error instanceof Refusal) return null;
		throw error;
	}
	const offer = h(
		".box.stack",
		h("b", "Keep your games safe"),
		h("p.note", "A browser can forget you: Safari does after a week away. A code brings you back."),
		h(
			".row",
			slowButton("Get a recovery code", showRecoveryCode, ".main"),
			button("Not now", () => {
				kept.set("recoveryDeclined", String(Date.now()));
				offer.remove();
			}),
		),
	);
	return offer;
}

/** A link never signs in by itself: a chat's preview would use it up, and it may be a stranger's. */
export async function signInPage() {
	await connect();
	const aside = [
		"You are ",
		h("bdi", me.player?.name),
		" here now. That player is kept, under Settings.",
	];
	return shell(
		h("h1", "Sign in"),
		h(
			".box.stack.narrow",
			h("p", "Be the same player as on your other device. Use only a code that you made yourself."),
			codeEntry(location.hash.slice(1, 65)),
			me.player && h("p.note", aside),
		),
	);
}
