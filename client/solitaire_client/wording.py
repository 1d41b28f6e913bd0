"""Words that the screens, the text mode and the commands share."""

import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Final

from solitaire_engine.records.record import Record
from solitaire_engine.rules.description import GameInfo
from solitaire_engine.rules.games import GAMES, MATCH_GAMES, family_of
from solitaire_engine.rules.judge import rules_for
from solitaire_protocol.reports import Board, DayChallenge, Listing, PastGame, Score, Variant
from solitaire_protocol.room import RoomState

_JOINERS: Final = "\u200c\u200d"
"""Invisible, but some scripts cannot be spelled without them."""

DOUBLE: Final = "double"
"""The daily challenge that is played by turns against a bot."""
BOARD_TIME: Final = "A board's time and moves run to the last card home."


def safe(text: object) -> str:
    """One line that cannot move the cursor, send an escape, or reverse the text around it."""
    return "".join(map(_harmless, str(text)))


def _harmless(letter: str) -> str:
    category = unicodedata.category(letter)
    if letter in "\t\n\r" or category in ("Zl", "Zp"):
        return " "
    return "?" if category in ("Cc", "Cf", "Cs") and letter not in _JOINERS else letter


def clock(ms: int) -> str:
    """`4:07`, or from an hour up, `1:04:07`."""
    minutes, seconds = divmod(max(0, ms) // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def ordinal(place: int) -> str:
    """For a place at a table, so up to 8."""
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


def listed(names: Sequence[str]) -> str:
    """`ann, bob and cy`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def seat_name(state: RoomState, seat: int) -> str:
    player = state.seats[seat] if seat < len(state.seats) else None
    return safe(player.name) if player else f"Seat {seat + 1}"


def when_words(ms: int) -> str:
    return datetime.fromtimestamp(ms / 1000).strftime("%d %b %H:%M")


def record_names(record: Record) -> list[str]:
    given, seats = record.names, range(len(record.deals))
    return [safe(given[seat]) if seat < len(given) else f"Seat {seat + 1}" for seat in seats]


def staying(state: RoomState) -> list[int]:
    """The seats that would play the next match."""
    return [seat for seat, player in enumerate(state.seats) if player and not player.left]


def series_goes_on(state: RoomState) -> bool:
    series = state.best_of > 1 or state.swap or state.play_to > 0
    decided = state.series_over or state.series_winner is not None
    return series and not decided and len(staying(state)) > 1


def kept_words(state: RoomState, resume_command: str) -> str:
    """For a player who quits, and keeps their seat."""
    if state.assisted:
        return f"Your game is saved. To carry on: {resume_command}"
    cost = ""
    if state.phase != "over":
        loses = state.mode != "solo" and not (state.daily and state.daily.ranked)
        cost = f" The clock is running{', and staying away loses the match' * loses}."
    return f"Your seat is kept.{cost} To carry on: {resume_command}"


def rating_words(state: RoomState) -> str:
    """Whether a match from the queue is rated. Empty for any other."""
    if state.kind != "queue":
        return ""
    if state.rated:
        return "This match is rated."
    if state.match > 1:
        return "A rematch is not rated."
    return "Not rated: you two have had today's rated matches."


def outcome_words(game: PastGame) -> str:
    """A ranked daily attempt is judged by its place on the board, won or not."""
    if game.rank:
        return f"rank {game.rank}" + ", won" * (game.outcome == "won")
    if game.place and game.outcome == "lost":
        return f"{ordinal(game.place)} of {len(game.home)}"
    return "not won" if game.mode == "solo" and game.outcome == "lost" else game.outcome


def next_deal_words(next_ms: int) -> str:
    """With the local time of day, to the nearest minute."""
    at = datetime.now() + timedelta(milliseconds=next_ms, seconds=30)
    return f"The next deal comes in {clock(next_ms)}, at {at:%H:%M} your time."


def share_text(board: Board, server: str, link: str | None = None) -> str:
    """The player's daily result, to paste to friends. It gives nothing of the deal away.

    Each server has its own deal, so it is named.
    """
    title = f"Double Solitaire daily: {safe(board.game)}, {safe(board.day)}"
    if not board.player or not (entry := board.player.entry):
        return f"{title}\nNot played yet\nServer: {safe(server)}"
    margin = "" if entry.margin is None else f" ({entry.margin:+} against the bot)"
    time = " in" if entry.home in (0, board.cards) else ", the last at"
    days = board.player.streak_then
    return (
        f"{title}\n{entry.home}/{board.cards} home{margin}{time} {clock(entry.ms)}, "
        f"{counted(entry.moves, 'move')}\nRank {entry.rank} of {board.total}"
        f"{f', {days} days running' * (days > 1)}\nServer: {safe(server)}"
    ) + (f"\n{safe(link)}" if link else "")


def value_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "no limit" if value is None else str(value)


def option_words(game: str, options: Mapping[str, object]) -> list[str]:
    """The game's first option, and any other that is not as usual."""
    usual = rules_for(game).options if game in GAMES else {}
    return [
        safe(f"{name.replace('_', ' ')} {value_words(value)}")
        for number, (name, value) in enumerate(options.items())
        if not number or value != usual.get(name)
    ]


def game_name(game: str, mode: str = "solo") -> str:
    if game in MATCH_GAMES:
        return MATCH_GAMES[game].name
    if game == DOUBLE or mode in ("live", "turns"):
        return "Double Solitaire"
    return GAMES[game].name if game in GAMES else game


def about_words(game: GameInfo) -> str:
    """How long a game is, how much of it is luck, and how often careful play wins."""
    length = {"short": "Short", "medium": "Medium length", "long": "Long"}.get(game.length)
    luck = {"luck": "mostly luck", "balanced": "luck and skill", "skill": "mostly skill"}
    parts = (length, luck.get(game.luck), game.wins and f"{game.wins} won")
    return safe(", ".join(filter(None, parts))) + "."


def with_terms(rules: Sequence[str]) -> list[str]:
    """The rules, and then what a newcomer must know of the card table's words in them."""
    terms = {
        "piles down": "To build down is to put a card on one a rank higher, as a 6 on a 7.",
        "A space": "A space is an empty pile.",
        " pass": "A pass is one trip through the stock, the pile that you draw from.",
    }
    used = " ".join(words for term, words in terms.items() if term in " ".join(rules))
    return [*rules, *[used] * bool(used)]


def games_matching(typed: str, names: Mapping[str, str]) -> list[str]:
    """The ids of the games whose name or family has every word typed, best first."""

    def plain(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    def rank(game: str) -> int:
        name = plain(names[game])
        family = plain(family_of(GAMES[game])) if game in GAMES else ""
        words = [plain(word) for word in typed.split()]
        tests = [name == plain(typed), name.startswith(plain(typed))]
        tests += [all(word in text for word in words) for text in (name, f"{name} {family}")]
        return [*tests, True].index(True)

    return sorted((game for game in names if rank(game) < 4), key=rank)


def attempt_words(challenge: DayChallenge) -> str:
    """How the player stands in one of a day's challenges. Empty before they begin it."""
    if challenge.state != "played":
        return "in progress" if challenge.state == "playing" else ""
    return f"played: {challenge.home} home, rank {challenge.rank}" if challenge.rank else "played"


def opponents_words(game: PastGame) -> str:
    """One opponent, and how many more there were."""
    more = len(game.home) - 2
    return (game.opponent or "") + f" +{more}" * (more > 0)


def progress_words(table: Listing) -> str:
    if table.phase in ("waiting", "over"):
        return "waiting" if table.phase == "waiting" else "between games"
    home = " to ".join(map(str, table.home)) or "0"
    return f"{home} of {table.cards} home" if table.mode == "solo" else f"{home} home"


def listing_words(table: Listing) -> str:
    """One of a player's tables, in a few words."""
    parts = [table.game, *option_words(table.game, table.options)]
    if table.day:
        parts.append(f"{'ranked' if table.ranked else 'practice'} daily challenge of {table.day}")
    elif table.mode != "solo":
        parts += [table.mode, listed(table.names)]
    return safe(", ".join([*parts, progress_words(table), f"last played {when_words(table.when)}"]))


RESETS: Final = "It cannot be undone. Your history, daily results and rating stay."


def variant_words(game: str, variant: Variant) -> list[str]:
    return ["options unknown"] if variant.options is None else option_words(game, variant.options)


def tally_words(score: Score) -> str:
    return f"{score.won} won, {score.lost} lost, {score.drawn} drawn"
