// The buttons under a table, and the menu behind them.

import { askFirst, button, copy, h, sheet, sheetButton, tool } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { url } from "../lib/router.js";
import { inRounds, shownCode } from "../lib/words.js";
import { prospectButton } from "../review/prospect.js";
import { gradeOf, openGraded } from "../review/winnable.js";
import { help } from "../table/keys.js";
import { keyFields, lookFields, soundChoice } from "../table/preferences.js";
import { canPause, playOut } from "./pause.js";

/** @typedef {import("../net/room.js").Room} Room */

/** A second press of Done this soon is a slip, and does not take it back. */
const DONE_STAYS = 1000;
const PRACTICE_ENDS = "This practice ends here. It counts in no statistics.";

/** Auto-play is on by default alone, and off in a match. @param {Room} room @param {boolean} [on] */
export function autoPlay(room, on) {
	const key = room.state.mode === "solo" ? "autoAlone" : "autoMatch";
	if (on !== undefined) kept.set(key, on ? "yes" : "");
	room.join.auto_play = Boolean(kept.get(key) ?? key === "autoAlone");
	room.send({ type: "auto_play", on: room.join.auto_play });
}

/** @param {string} text @param {unknown} checked @param {(on: boolean) => void} set */
export const toggle = (text, checked, set) =>
	h(
		"label.toggle",
		h("input", {
			type: "checkbox",
			checked: Boolean(checked),
			onchange: (event) => set(event.target.checked),
		}),
		text,
	);

export const muteToggle = () =>
	toggle("Mute the other players' phrases", kept.get("mute"), (on) =>
		kept.set("mute", on ? "yes" : ""),
	);

/** @param {string} page @param {string} code */
export const linkTo = (page, code) =>
	url(`${location.origin}/${page}/${shownCode(code)}`, {
		key: page !== "watch" && page !== "replay" && kept.get("key"),
	});

/** A game from a file or a record has no deal code, and can be dealt again only by its record.
 * @param {Room} room */
export const canRepeat = ({ state }) => Boolean(state.deal_code || state.result?.record);

/** Plays alone again, on the same deal or a new one. A game in play is given up only once the
 * next has been dealt. @param {Room} room @param {boolean} same */
export function again(room, same) {
	const { id, options } = room.snapshot.game;
	const { phase, deal_code, can_undo, can_redo, result } = room.state;
	const giveUp = () => room.state.phase === "playing" && room.conclude({ type: "resign" });
	const deal = !same ? {} : deal_code ? { deal: deal_code } : { record: result?.record };
	const grade = same ? undefined : gradeOf(id, deal_code);
	const open = () =>
		openGraded({ type: "host", mode: "solo", game: id, options, ...deal }, grade, true, giveUp);
	// Turning down a deal without touching a card is no loss.
	if (phase !== "playing" || !room.touched || !(can_undo || can_redo)) return open();
	const warning = room.state.played_on == null ? "This game will count as a loss." : PRACTICE_ENDS;
	return askFirst(same ? "Restart" : "Deal again", warning, open);
}

/** @param {Room} room */
function resignWords({ state }) {
	if (state.played_on != null) return PRACTICE_ENDS;
	if (state.daily?.ranked) return "Your ranked attempt counts as it stands.";
	if (state.play_to) return "You give up this round, and score only its penalty.";
	const goesOn = state.seats.filter((each) => !each?.retired).length > 2;
	return goesOn ? "You are placed last, and the others play on." : "It counts as a loss.";
}

/** Whether it is the player's turn, and no card is left to draw. @param {Room} room */
export const mustPass = ({ state, seat, legal, view }) =>
	seat !== null &&
	state.turn === seat &&
	!view?.layouts[seat].piles.stock?.cards.length &&
	legal?.moves.includes("draw") === false;

/** @param {Room} room @param {import("../table/hand.js").Hand} hand @param {() => void} showResult
 * @param {() => string} aboutDeal @param {() => void} togglePause */
export function toolbar(room, hand, showResult, aboutDeal, togglePause) {
	const { game, phrases, watch_code, how = [] } = room.snapshot;
	const { seat } = room;
	const { mode, assisted } = room.state;
	const seated = seat !== null;
	const match = seated && mode !== "solo";
	const autoWords = game.piles.some(({ takes }) => takes === "next_rank")
		? "Send safe cards home by themselves"
		: "Finish by itself once the game is as good as won";
	const isDone = () => room.own?.done;
	let doneAt = -Infinity;

	const noUndo = () => hand.say("There is no undo in this game.");
	const undo = (/** @type {boolean} */ redo) =>
		assisted ? room.command({ type: redo ? "redo" : "undo" }) : noUndo();
	const rewind = () => (assisted ? room.command({ type: "rewind", to: 0 }) : noUndo());
	const pause = () => (canPause(room) ? togglePause() : hand.say("This game cannot be paused."));
	const yourTable = () =>
		sheet(
			"Your table",
			lookFields(),
			h("details.for-keys", h("summary", "Keys"), h(".stack", keyFields())),
		);
	const hint = () => assisted && room.send({ type: "ask_hint" });
	const finish = () => playOut(room);
	function done() {
		const unanswered = [...room.pending.values()].some(({ command }) => command.type === "done");
		if (!match || unanswered || (isDone() && performance.now() - doneAt < DONE_STAYS)) return;
		doneAt = performance.now();
		room.command({ type: "done", seen: room.seq, done: !isDone(), stand: true });
	}
	const pass = () => room.command({ type: "pass" });
	const leave = () =>
		askFirst(
			"Leave",
			"You give up your seat at this table.",
			() => room.command({ type: "leave" }),
			"Stay",
		);
	const rules = () => help({ ...game, rules: [...game.rules, ...how] });
	const say = () =>
		match &&
		sheet(
			"Say",
			h(
				".row",
				phrases.map((phrase) => sheetButton(phrase, () => room.send({ type: "say", phrase }))),
			),
			muteToggle(),
		);

	function menu() {
		const { deal_code, daily } = room.state;
		const verb = match ? "Resign" : "End this game";
		const options = Object.fromEntries(
			Object.entries(game.options).map(([name, value]) => [name, `${value}`]),
		);
		sheet(
			"Menu",
			h("p.note", aboutDeal()),
			h(
				".menu",
				button("How to play", rules),
				button("Your table", yourTable),
				prospectButton(room),
				seated && hand.playing && room.state.can_undo && sheetButton("Undo to the deal", rewind),
				seated &&
					assisted &&
					!daily && [
						sheetButton("New deal", () => again(room, false)),
						canRepeat(room) && sheetButton("Restart this deal", () => again(room, true)),
						deal_code &&
							sheetButton(`Copy a link to deal ${deal_code}`, () =>
								copy(location.origin + url(`/games/${game.id}`, { deal: deal_code, ...options })),
							),
					],
				watch_code &&
					sheetButton("Copy a link for watchers", () => copy(linkTo("watch", watch_code))),
				seated &&
					hand.playing &&
					button(
						verb,
						() => askFirst(verb, resignWords(room), () => room.command({ type: "resign" })),
						".danger",
					),
			),
			seated && toggle(autoWords, room.join.auto_play, (on) => autoPlay(room, on)),
			soundChoice(),
		);
	}

	const playing = () => hand.playing && seated;
	/** Each tool, when it shows, and when it works. @type {[HTMLElement, () => unknown, (() => unknown)?][]} */
	const tools = [
		[
			tool("undo", "Undo", () => undo(false)),
			() => playing() && assisted,
			() => room.state.can_undo,
		],
		[
			tool("redo", "Redo", () => undo(true)),
			() => playing() && assisted,
			() => room.state.can_redo,
		],
		[tool("hint", "Hint", hint), () => playing() && assisted],
		[
			tool("redo", "Shift", () => hand.draw()),
			() => playing() && game.draw === "shift",
			() => room.legal?.moves.includes("draw"),
		],
		[
			tool("finish", "Finish", finish),
			() => playing() && !inRounds(game),
			() => room.legal?.finish,
		],
		[tool("done", "Done", done), () => playing() && match],
		[tool("next", "Pass", pass), () => playing() && mustPass(room)],
		[
			tool("next", "Draw", () => hand.draw()),
			() => playing() && game.stock_in_play,
			() => room.legal?.moves.includes("draw"),
		],
		[tool("back", "Leave", leave), () => room.own?.retired],
		[tool("ladder", "Result", showResult), () => room.state.phase === "over"],
		[tool("pause", "Pause", pause), () => canPause(room)],
		[tool("say", "Say", say), () => match],
		[tool("menu", "Menu", menu), () => true],
	];
	const [shift, finishing, doneTool] = tools.slice(3).map(([node]) => node);
	finishing.classList.add("calling");
	return {
		node: h(
			"nav.tools",
			{ "aria-label": "Game" },
			tools.map(([node]) => node),
		),
		/** @param {boolean} on */
		ask: (on) => doneTool.classList.toggle("asking", on),
		keys: {
			undo,
			rewind,
			hint,
			finish,
			pause,
			done: () => (mustPass(room) ? pass() : done()),
			say,
			help: rules,
		},
		update() {
			for (const [node, shown, works = shown] of tools) {
				node.toggleAttribute("hidden", !shown());
				node.toggleAttribute("disabled", !works());
			}
			const used = room.confirmed?.layouts[seat ?? 0].redeals ?? 0;
			shift.lastElementChild?.setAttribute("data-left", String((game.redeals ?? 0) - used));

			doneTool.ariaPressed = String(Boolean(isDone()));
		},
	};
}
