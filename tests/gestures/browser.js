// For each line of positions and inputs in JSON, prints what the browser client takes each to mean.

import { createInterface } from "node:readline";
import { interpret, Position } from "../../client/solitaire_web/table/gestures.js";
import { keymap } from "../../client/solitaire_web/table/keymap.js";

function gestureOf(input, keys) {
	if (input.length === 1) return keys[input];
	const [verb, pile, height, target] = input.split(/[ :]/);
	return { verb: verb === "drag" ? "drop" : verb, pile, height: Number(height), target };
}

function meaning(position, keys, inputs) {
	let held;
	for (const input of inputs) {
		const gesture = gestureOf(input, keys);
		const outcome = gesture ? interpret(position, held, gesture) : { held };
		if (outcome.refusal === "illegal") return `refused illegal ${outcome.move.join(" ")}`;
		if (outcome.refusal) return `refused ${outcome.refusal}`;
		if (outcome.move) return outcome.move.join(" ");
		held = outcome.held;
	}
	if (!position.holding(held)) return "nothing";
	const targets = new Set(position.moves(held).map((move) => move[2]));
	return ["holds", held.card, "for", ...[...targets].sort()].join(" ");
}

function meanings({ game, piles, legal, mode, tries }) {
	const position = new Position(game, piles, legal, mode === "live", mode !== "waiting");
	const { gestures } = keymap(game);
	return tries.map((inputs) => meaning(position, gestures, inputs));
}

for await (const line of createInterface({ input: process.stdin }))
	console.log(JSON.stringify(JSON.parse(line).map(meanings)));
