// A room, kept true across sockets: verdicts, gaps, heartbeats, and coming back.

import { every } from "../lib/router.js";
import { apply, guess } from "../table/view.js";
import { ANSWER_WITHIN, backoff, dial, QUIET_FOR, reachable } from "./socket.js";

const WINDOW = 16;
const SYNC_EVERY = 1500;

/** @typedef {Extract<Wire.ToRoom, {id: number}>} Command */
/** @typedef {Command extends infer C ? C extends unknown ? Omit<C, "id"> : never : never} Order */
/** @typedef {Wire.FromRoom | {type: "lost" | "sent"}} News */

export class Room {
	/** Commands without a verdict, each with the move to show meanwhile.
	 * @type {Map<number, {command: Command, shown?: string, sent?: boolean}>} */
	pending = new Map();
	/** @type {Wire.View | null | undefined} */
	confirmed;
	/** @type {Wire.Legal | undefined} */
	legal;
	/** @type {ReturnType<typeof dial> | undefined} */
	#socket;
	/** @type {Wire.Snapshot} */
	snapshot = /** @type {any} */ (undefined);
	/** @type {Wire.RoomState} */
	state = /** @type {any} */ (undefined);
	connected = false;
	seq = 0;
	#lastId = 0;
	#zero = 0;
	#tries = 0;
	#timer = 0;
	#heard = 0;
	#asked = 0;
	/** When a snapshot was last asked for, while deltas are missing. */
	#syncing = 0;
	#probing = false;
	#over = false;
	/** Why the server closed the room, once it has. @type {Wire.Closed | undefined} */
	closed;
	/** Whether the server saw the last socket close, and so knows that the seat is empty.
	 * @type {Promise<boolean> | undefined} */
	released;

	/** @param {string} code @param {Wire.Join} join @param {AbortSignal} signal @param {(news: News) => void} tell */
	constructor(code, join, signal, tell) {
		this.code = code;
		this.join = join;
		this.tell = tell;
		this.#dial();
		every(500, signal, () => this.#beat());
		const wake = () => (this.#socket ? this.#beat() : this.#dial());
		addEventListener("online", wake, { signal });
		document.addEventListener("visibilitychange", wake, { signal });
		signal.addEventListener("abort", () => this.#end());
	}

	get seat() {
		return this.snapshot.seat ?? null;
	}

	/** How the player's seat stands. */
	get own() {
		return this.state.seats[this.seat ?? -1];
	}

	/** The cards, with the pending moves made. */
	get view() {
		let view = this.confirmed;
		for (const { shown } of this.pending.values())
			if (view && shown) view = guess(view, this.seat ?? 0, shown, this.snapshot.game);
		return view;
	}

	/** Whether this seat has ever given a command. */
	get touched() {
		return this.#lastId > 0;
	}

	/** The room's clock. */
	now() {
		return performance.now() - this.#zero;
	}

	/** @param {Exclude<Wire.ToRoom, Command> | Command} message */
	send(message) {
		if (this.connected) this.#socket?.send(message);
	}

	/** @param {Order} order @param {string} [shown] */
	command(order, shown) {
		const id = ++this.#lastId;
		this.pending.set(id, { command: { ...order, id }, shown });
		this.#flush();
		this.tell({ type: "sent" });
	}

	/** Gives a last command, and waits a short while for its verdict. @param {Order} order */
	async conclude(order) {
		this.command(order);
		const until = performance.now() + ANSWER_WITHIN;
		while (this.pending.size && !this.#over && performance.now() < until)
			await new Promise((wake) => setTimeout(wake, 20));
	}

	#flush() {
		for (const each of [...this.pending.values()].slice(0, WINDOW)) {
			if (!each.sent) this.send(each.command);
			each.sent = this.connected;
		}
	}

	async #dial() {
		if (this.#over || this.#probing) return;
		clearTimeout(this.#timer);
		this.#probing = true;
		const up = await reachable(this.#tries > 0);
		this.#probing = false;
		if (this.#over) return;
		if (!up) return this.#lose();
		this.#asked = performance.now();
		this.#socket = dial(`/ws/rooms/${this.code}`, this.join, this.#take, this.#lose);
	}

	#beat() {
		const now = performance.now();
		if (!this.#socket) return;
		if (this.#syncing && now - this.#syncing > SYNC_EVERY) this.#sync();
		if (this.#asked) {
			if (now - this.#asked > ANSWER_WITHIN) this.#lose();
		} else if (now - this.#heard > QUIET_FOR) {
			this.#asked = now;
			this.send({ type: "ping" });
		}
	}

	/** The server may refuse, so the heartbeat asks again until a snapshot comes. */
	#sync() {
		this.#syncing = performance.now();
		this.send({ type: "sync" });
	}

	#drop() {
		this.released = this.#socket?.drop();
		this.#socket = undefined;
		this.connected = false;
		for (const each of this.pending.values()) each.sent = false;
	}

	#end() {
		this.#over = true;
		this.#drop();
	}

	#lose = () => {
		this.#drop();
		this.#timer = setTimeout(() => this.#dial(), backoff(this.#tries++));
		this.tell({ type: "lost" });
	};

	#take = (/** @type {Wire.FromRoom} */ message) => {
		this.#heard = performance.now();
		this.#asked = 0;
		if ("at" in message) this.#zero = this.#heard - message.at;
		if (message.type === "closed") {
			if (message.retry) return this.#lose();
			this.closed = message;
			this.#end();
		} else if (message.type === "snapshot") this.#reset(message);
		else if (message.type === "delta" && message.seq === this.seq + 1) this.#advance(message);
		else if (message.type === "delta" || message.type === "pong") {
			if (message.seq !== this.seq && !this.#syncing) this.#sync();
			return;
		} else if (message.type === "refused" && !message.id && this.#syncing) return;
		else if (message.type === "refused") this.pending.delete(message.id ?? 0);
		else if (message.type === "legal") this.legal = message;
		this.#flush();
		this.tell(message);
	};

	/** @param {Wire.Snapshot} snapshot */
	#reset(snapshot) {
		const last = snapshot.last_id ?? 0;
		this.snapshot = snapshot;
		this.seq = snapshot.seq;
		this.state = snapshot.room;
		this.confirmed = snapshot.view;
		this.legal = undefined;
		this.connected = this.join.takeover = true;
		this.#syncing = 0;
		this.#tries = 0;
		this.#lastId = Math.max(this.#lastId, last);
		for (const id of this.pending.keys()) if (id <= last) this.pending.delete(id);
	}

	/** @param {Wire.Delta} delta */
	#advance({ seq, seat, id, played, view, room, stall_at }) {
		this.seq = seq;
		this.state = room ?? this.state;
		if (stall_at != null) this.state.stall_at = stall_at;
		if (view) {
			this.confirmed = view;
			this.legal = undefined;
		} else if (played && this.confirmed) this.confirmed = apply(this.confirmed, played);
		if (id && seat === this.seat) this.pending.delete(id);
	}
}
