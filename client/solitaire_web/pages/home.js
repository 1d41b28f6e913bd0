// The first page.

import { guideOffer } from "../guide/offer.js";
import { button, entry, h, icon, link, toast } from "../lib/dom.js";
import { whereItLeads } from "../lib/links.js";
import { go, refresh, url } from "../lib/router.js";
import { plainCode, shownCode, unpunctuated } from "../lib/words.js";
import { keepKey } from "../net/hello.js";
import { catalogue, lookUp, me } from "../net/lobby.js";
import { openRoom } from "../room/open.js";
import { fan } from "../table/cards.js";
import { reminder } from "./account.js";
import { byFamily, recent, tiles } from "./gallery.js";
import { whatIsNext } from "./next.js";
import { shell, tile } from "./shell.js";

/** After this long out of sight, what the page says is next may no longer be. */
const STALE_AFTER = 30000;
const GAMES_SHOWN = 8;
const LINK =
	/(?:https?:\/\/[^/\s]+)?(\/(join|watch|replay|review|games|daily|club|tournament)\b\/?([^/?#\s]*)\S*)/;
/** Letters in a code. A deal's is as long as a watch code, so a table is looked for first. */
const [DEAL_LENGTH, TOURNAMENT_LENGTH, CLUB_LENGTH, RECORD_LENGTH] = [8, 9, 12, 16];

/** @param {string} typed A code of any kind, or a link, perhaps within a sentence. */
async function follow(typed) {
	if (!me.player) keepKey(typed);
	const [signIn] = typed.match(/\/sign-in#[\w-]+/) ?? [];
	if (signIn) return go(signIn);
	const [, path, page, rest = typed] = typed.match(LINK) ?? [];
	if (page && page !== "join" && page !== "watch") return go(unpunctuated(path));
	const code = plainCode(rest);
	const table = await lookUp(code);
	if (table) go(`/${page ?? (code === table.watch_code ? "watch" : "join")}/${shownCode(code)}`);
	else if (!page && code.length === DEAL_LENGTH) go(url("/games", { deal: shownCode(code) }));
	else if (!page && code.length === RECORD_LENGTH) go(`/replay/${code}`);
	else if (!page && code.length === CLUB_LENGTH) go(`/club/${shownCode(code)}`);
	else if (!page && code.length === TOURNAMENT_LENGTH) go(`/tournament/${shownCode(code)}`);
	else toast("No table has that code.");
}

/** An installed app is brought back, not loaded again. @param {AbortSignal} signal */
function refreshOnReturn(signal) {
	let hiddenAt = Date.now();
	function changed() {
		const inUse = document.querySelector("dialog[open], .entry input:not(:placeholder-shown)");
		if (document.hidden) hiddenAt = Date.now();
		else if (Date.now() - hiddenAt > STALE_AFTER && !inUse) refresh();
	}
	document.addEventListener("visibilitychange", changed, { signal });
}

/** On an iPhone or iPad, an installed app does not share the browser's storage. */
const signInOffer = () =>
	"standalone" in navigator &&
	Boolean(navigator.standalone) &&
	h(
		"p.box.note",
		"Have you played in the browser? ",
		link("Sign in with a code", "/sign-in"),
		" from its Settings.",
	);

/** @type {import("../lib/router.js").Page} */
export async function home({ signal }) {
	const { games, match_games = [] } = await catalogue();
	const [next, reminded] = await Promise.all([whatIsNext(), reminder()]);
	refreshOnReturn(signal);
	// The first of every family, then the second of each.
	const firsts = [0, 1].flatMap((at) => byFamily(games).flatMap(([, some]) => some[at] ?? []));
	return shell(
		!next && (reminded || signInOffer()),
		h(
			next ? "section.hero.brief" : "section.hero",
			h(
				".stack",
				h("h1", "Solitaire, for two"),
				h(
					"p",
					"A deck each, and one set of foundations. Get your cards home before your opponent takes the spot.",
				),
				h(
					".row",
					link("Invite a friend", "/host", ".button.gold"),
					button("Play a bot now", () => openRoom({ type: "host", bot: "easy" })),
				),
			),
			fan("AS", "JD", "KC", "QH"),
		),
		next,
		guideOffer(),
		next && [reminded, h("h2", "Play a match")],
		h(
			".tiles.ways",
			tile("/match", "Find a match", "A rated game against someone of your strength", icon("you")),
			tile("/bot", "Choose a bot", "Three levels, at any game", icon("hint")),
			...match_games.map(({ id, name, seats }) =>
				tile(
					`/games/${id}`,
					name,
					`A fast game for 2 to ${seats?.live}, all at once`,
					icon("fast"),
				),
			),
			!next &&
				tile(
					"/daily",
					"Daily challenge",
					"One deal for everybody, and one ranked try",
					icon("daily"),
				),
		),
		entry(
			"A code or link: table or deal",
			"Go",
			(typed) => whereItLeads(typed, () => follow(typed)),
			{ maxlength: 500 },
		),
		h("h2", "Play alone"),
		tiles([...new Set([...recent(games), ...firsts])].slice(0, GAMES_SHOWN)),
		h(
			".row",
			link(`All ${games.length} games`, "/games", ".button"),
			link("How to play", "/guide", ".button"),
		),
	);
}
