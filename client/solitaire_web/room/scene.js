// A room on the screen: the scoreboard, the table, the status line and the tools.

import {
	closeSheet,
	dropQuestion,
	dropToast,
	fill,
	h,
	Refusal,
	settle,
	toast,
	write,
} from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { notePlayed } from "../lib/recent.js";
import { every } from "../lib/router.js";
import { sound } from "../lib/sound.js";
import { capital, clock, counted, inRounds, moveWords, pileOf } from "../lib/words.js";
import { connect, me } from "../net/lobby.js";
import { hearProspect } from "../review/prospect.js";
import { gradeOf } from "../review/winnable.js";
import { isCrowded } from "../table/crowded.js";
import { Felt } from "../table/felt.js";
import { Hand } from "../table/hand.js";
import { listenToKeys } from "../table/keys.js";
import { celebrate } from "../table/motion.js";
import { listenToPointer } from "../table/pointer.js";
import { pausing } from "./pause.js";
import { closeCalls, keepOwners } from "./race.js";
import { hasWon, resultPanel } from "./result.js";
import { scoreboard } from "./scoreboard.js";
import { dealsWords, dealtWords, hindsightOf, isAsked, statusLine } from "./status.js";
import { autoPlay, toolbar } from "./toolbar.js";
import { waitingPanel } from "./waiting.js";

/** @typedef {import("../net/room.js").Room} Room */

const AUTO_PACE = 90;

/** What stands out about a seat: a mark for the style sheet, and the word for it.
 * @param {Wire.RoomState} state @param {number} at */
function condition({ seats, turn }, at) {
	const each = seats[at];
	if (each?.left || each?.retired) return ["out", each.left ? "has left" : "retired"];
	if (each && !each.present) return ["away", "away"];
	if (turn === at) return ["turn", "to play"];
	return each?.done ? ["done", "done"] : [];
}

/** Fills the page, and returns what to call with the room's news.
 * @param {Room} room @param {HTMLElement} page @param {AbortSignal} signal */
export function scene(room, page, signal) {
	const { game } = room.snapshot;
	const { seat } = room;
	const { mode, daily } = room.state;
	const seats = room.state.seats.length;
	const match = mode !== "solo";
	const blind = seat === null && mode === "race";
	const rounds = inRounds(game);
	const title = match && mode !== "race" && !rounds ? "Double Solitaire" : game.name;
	const crowded = isCrowded(game, mode, seats);
	const grade = gradeOf(game.id, room.state.deal_code);
	const plated = crowded || seats > 2 || blind;
	const felt = new Felt(game, mode, seat, seats);
	const board = scoreboard(title, seat, seats, plated, game.goal || game.cards);
	const racers = plated && !crowded && h(blind ? ".racers.lanes" : ".racers", board.plates);
	if (crowded) felt.setPlates(board.plates);
	const status = statusLine(
		room,
		() => hand.contested,
		() => pause.asked,
	);
	const spoken = h("p.unseen", { role: "log" });
	const count = h(".count", { "aria-live": "assertive" });
	const over = h(".over");
	let panelFor = "";
	/** Alone, automatic moves come all at once. These views before them are shown in turn.
	 * @type {Room["view"][]} */
	let backlog = [];
	let latest = room.view;
	let before = { own: room.own, seats: room.state.seats, phase: room.state.phase };
	/** @type {(number | null)[]} */
	let pings = [];
	const hand = new Hand(room, felt, say);
	const pause = pausing(room, hand, signal);
	const flagCloseCall = closeCalls(room, felt);
	/** The match whose cards are on the felt, and whether its play was seen. */
	let [dealt, followed] = [room.state.match, false];
	const tools = toolbar(
		room,
		hand,
		() => over.toggleAttribute("hidden"),
		() => (room.state.match && dealtWords(room.state)) || dealsWords(room.state),
		() => {
			pause.toggle();
			tick();
		},
	);
	const nameOf = (/** @type {number} */ at) =>
		room.state.seats[at]?.name ?? room.state.expected?.[at] ?? "Empty seat";

	if (seat !== null) {
		listenToPointer(hand);
		listenToKeys(hand, tools.keys, signal);
		autoPlay(room);
		if (mode === "solo" || mode === "race") notePlayed(game.id);
	}
	fill(
		page,
		board.node,
		racers,
		h(".stage", felt.node, count),
		status.node,
		tools.node,
		over,
		spoken,
	);
	document.title = `${title} · ${daily ? "Daily challenge" : match ? "Match" : "Alone"}`;
	every(200, signal, tick);
	if (!match) every(AUTO_PACE, signal, () => backlog.shift() && draw());
	// The seat may go to another tab, and a sheet's buttons would then do nothing.
	signal.addEventListener("abort", closeSheet);
	felt.node.hidden = blind;
	felt.audible = true;
	// An invitation needs the server's key, which only the lobby tells.
	if (seat !== null && room.state.phase === "waiting")
		connect().then(
			() => signal.aborted || draw(),
			(error) => {
				if (!(error instanceof Refusal)) throw error;
			},
		);

	/** @param {string} text */
	function say(text, lasting = false) {
		status.say(text, lasting);
		felt.mark("hinted", []);
		tick();
	}

	function tick() {
		const { phase, started_at, ends_at, turn_ends_at, result } = room.state;
		const now = room.now();
		const until = turn_ends_at ?? (match ? ends_at : null);
		const playing = until ? until - now + 999 : now - (started_at ?? now);
		const starts =
			phase === "countdown" ? `${Math.max(1, Math.ceil(((started_at ?? 0) - now) / 1000))}` : "";
		write(board.time, phase === "playing" ? clock(playing) : result ? clock(result.ms) : "");
		board.time.dataset.of = !until ? "" : turn_ends_at ? "this turn" : "left";
		write(count, starts);
		tools.ask(isAsked(room));
		status.update();
	}

	function draw() {
		const { state } = room;
		const view =
			state.phase === "playing" || state.phase === "over" ? (backlog[0] ?? latest) : null;
		if (seats > 2) felt.names = state.seats.map((_, at) => nameOf(at));
		felt.players = state.seats.map((_, at) => (at === seat ? "You" : nameOf(at)));
		if (state.match !== dealt) felt.show(null);
		dealt = state.match;
		followed ||= state.phase === "playing";
		if (view !== felt.view) felt.show(view);
		felt.point(hindsightOf(room));
		for (const [at, each] of state.seats.entries()) {
			const { home = 0, moves = 0, score = 0 } = felt.view?.layouts[at] ?? {};
			const ping = !plated && !each?.level && pings[at] != null && `${pings[at]} ms`;
			const [mark, word] = condition(state, at);
			const totalled = Boolean(state.play_to) || state.swap || state.dealt === "swapped";
			if (match)
				board.set(
					at,
					{ name: at === seat ? "You" : nameOf(at), home, score: rounds ? score : undefined, mark },
					word,
					each?.done && mark === "turn" && "done",
					state.kind === "queue" && (state.rated ? each?.rating : "unrated"),
					(state.best_of ?? 1) > 1 && `won ${each?.wins ?? 0}`,
					totalled && `total ${each?.points ?? 0}`.replace("-", "−"),
					each?.present && ping,
				);
			else
				board.set(
					at,
					{ name: seat === null ? nameOf(0) : game.name, home },
					daily && (daily.ranked ? "daily" : "practice"),
					state.played_on != null && "practice",
					state.helped ? "helped" : grade,
					counted(moves, "move"),
					game.scoring !== "none" && `score ${score}`,
				);
		}
		tools.update();
		const panel =
			state.phase === "waiting"
				? waitingPanel
				: state.phase === "over" && !backlog.length
					? resultPanel
					: null;
		const key = panel ? JSON.stringify([state, room.closed, me.key, me.private]) : "";
		if (key === panelFor) return;
		const appears = !panelFor;
		const controls = () => [...over.querySelectorAll("button")];
		const focused = controls().findIndex((each) => each.matches(":focus"));
		const count = controls().length;
		panelFor = key;
		if (appears) over.hidden = false;
		if (panel === resultPanel && followed) {
			followed = false;
			if (hasWon(room)) {
				sound("win");
				celebrate(page);
			}
		}
		const news = () => over.querySelector(".foot .note")?.textContent;
		const told = news();
		over.classList.toggle("redrawn", !appears);
		fill(
			over,
			panel?.(room, title, () => over.toggleAttribute("hidden")),
		);
		// A result's buttons appear where the player was tapping cards.
		// So may another button, where the table's coming and going adds one or takes one away.
		if (state.phase === "over" && (appears || controls().length !== count)) settle(over);
		// Someone who has put the result away to see the table is told, and left to look.
		if (over.hidden && news() && news() !== told) toast(`${news()}`);
		const same = controls().length === count && controls()[focused];
		(same || over.querySelector("h2"))?.focus({ preventScroll: true });
	}

	/** Says what has happened to the seats. @param {import("../net/room.js").News} news */
	function announce(news) {
		const [was, { own, state }] = [before, room];
		before = { own, seats: state.seats, phase: state.phase };
		if (state.phase !== was.phase) {
			dropQuestion();
			if (was.phase === "playing") dropToast();
			// The menu offers what could be done before, and would hide the deal or the result.
			if (document.querySelector("dialog[open] .menu")) closeSheet();
		}
		if (state.phase !== "playing") return;
		if (seat === null && crowded && (news.type === "snapshot" || was.phase !== "playing"))
			say("Tap a name for a closer look.");
		const { played, id } = news.type === "delta" ? news : {};
		for (const [at, each] of state.seats.entries())
			if (each?.retired && !was.seats[at]?.retired && at !== seat)
				say(`${each.name} is out. The others play on.`);
		// A toast, since the next tap on the stock would wipe the status line.
		if (played?.move === "rotate") {
			say("");
			toast("Everyone was stuck, so each stock's top card has gone to the bottom.");
		} else if (was.own?.done && !own?.done && played?.seat === seat)
			say("You played on, so you are no longer done.");
		else if (was.own?.done && !own?.done && !id)
			say("You have something new to do, so you are no longer done.", true);
		else if (own?.done && !was.own?.done) say("");
	}

	/** @param {import("../net/room.js").News} news */
	return (news) => {
		if (news.type === "pings") pings = news.ms;
		if (news.type === "delta" && news.played && !news.id && !match) backlog.push(latest);
		else if (news.type === "sent" || news.type === "snapshot") backlog = [];
		keepOwners(room, news);
		latest = room.view;
		draw();
		announce(news);
		flagCloseCall(news);
		if (hearProspect(news)) return;
		if (news.type === "refused") {
			say(news.message);
			// A double click, or a move on its way, may arrive after the end.
			const late = news.code === "not_now" && room.state.phase === "over";
			if (!hand.playing && !late) toast(news.message);
		} else if (news.type === "said") {
			if (!kept.get("mute") || news.seat === seat) toast(`${nameOf(news.seat)}: ${news.phrase}`);
		} else if (news.type === "hint" && news.seq === room.seq) {
			const [card, from = "stock", to = "stock"] = news.move?.split(" ") ?? [];
			const { piles } = hand.position;
			say(news.move ? `Try: ${moveWords(game, news.move, piles)}.` : "No useful move was found.");
			if (news.move) felt.mark("hinted", [...felt.run(from, card), felt.places.get(to)]);
		} else if (news.type === "delta" && news.played?.move) {
			const { move, seat: mover } = news.played;
			if (mover === seat) spoken.textContent = capital(moveWords(game, move));
			else if (pileOf(game, move.split(" ")[2])?.kind === "foundation")
				spoken.textContent = `${nameOf(mover)}: ${moveWords(game, move)}`;
			if (mover === seat && news.by_ms != null) say(`You were first, by ${news.by_ms} ms.`);
		}
		hand.update(news);
		tick();
		// After the hand, which may have made a gesture that was waiting.
		if (news.type !== "sent") pause.update();
	};
}
