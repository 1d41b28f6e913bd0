"""The server's reports, laid out for people."""

import textwrap
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby

from solitaire_client.commands.output import say, say_table
from solitaire_client.wording import (
    BOARD_TIME,
    about_words,
    clock,
    counted,
    listing_words,
    next_deal_words,
    opponents_words,
    outcome_words,
    tally_words,
    variant_words,
    with_terms,
)
from solitaire_engine.rules.description import GameInfo
from solitaire_protocol.codes import shown_code
from solitaire_protocol.reports import (
    Board,
    Challenge,
    Ladder,
    Listing,
    Player,
    Profile,
    Statistics,
)


def show_games(games: Sequence[GameInfo], matches: Sequence[GameInfo]) -> None:
    for family, members in groupby(games, key=lambda game: game.family):
        say(family, *(f"  {game.id:<23}{about_words(game)}" for game in members), "")
    say("Only in a match", *(f"  {game.id:<23}{_match_game_words(game)}" for game in matches), "")
    say("The chances of winning are estimates, for careful play.")
    say("For rules and options: dsol games GAME. To play: dsol play GAME, or dsol host GAME")


def _match_game_words(game: GameInfo) -> str:
    return f"Live, for 2 to {game.seats['live']}, in rounds up to a total."


def show_game(game: GameInfo) -> None:
    def spelled(value: object) -> str:
        return "unlimited" if value is None else str(value).lower()

    if "solo" in game.seats:
        say(f"{game.name}: dsol play {game.id}", f"{game.family}. {about_words(game)}")
    else:
        say(f"{game.name}: dsol host {game.id}", _match_game_words(game))
    for rule in with_terms(game.rules):
        say(*textwrap.wrap(rule, 78, initial_indent="- ", subsequent_indent="  "))
    for choice in game.choices:
        values = sorted(choice.values, key=lambda value: value != game.options[choice.name])
        say(f"  -o {choice.name}={'|'.join(map(spelled, values))}".ljust(35) + choice.about)
    if game.choices:
        say("These rules are for each option's first value.")


def show_board(board: Board, server: str) -> None:
    who = "bot" if board.bots else "player"
    say(f"Daily {board.game}, {board.day}: {counted(board.total, who)}. Server: {server}.")
    rows = [
        (e.rank, e.name, e.home, e.margin and f"{e.margin:+}", clock(e.ms), e.moves, e.record)
        for e in board.entries
    ]
    say_table((">Rank", "Name", ">Home", ">Margin", ">Time", ">Moves", "Record"), rows)
    if rows:
        say(BOARD_TIME)
    say_extent(len(rows), board.total)
    if (standing := board.player) and (entry := standing.entry):
        say(
            f"{entry.name} is number {entry.rank} with {entry.home} home in {clock(entry.ms)}, "
            f"percentile {standing.percentile or 0:.0f}. "
            f"Streak: {counted(standing.streak_then, 'day')}, best {standing.best_streak}."
        )
    say(next_deal_words(board.next_ms))


def show_challenge(challenge: Challenge) -> None:
    proof = "proved winnable" if challenge.proved else "not proved winnable"
    say(f"Daily {challenge.game}, {challenge.day}: {proof}.", f"Hash: {challenge.seed_hash}")
    if challenge.seed is None:
        say("The seed and the solution are secret until the day's last attempt has closed.")
        return
    say(f"Seed: {challenge.seed}")
    if challenge.solution:
        moves = (m if isinstance(m, str) else m.move for m in challenge.solution.moves)
        say(f"Solution: {', '.join(moves)}")


def show_ladder(ladder: Ladder) -> None:
    rows = [(r.rank, r.player.name, _rating(r.player), r.player.matches) for r in ladder.entries]
    say_table((">Rank", "Name", ">Rating", ">Matches"), rows)
    say_extent(len(rows), ladder.total)
    if any(rung.player.provisional for rung in ladder.entries):
        say("A rating with ? is provisional.")
    say(f"{counted(ladder.total, 'player')} rated. Ratings come from dsol match.")


def show_profile(profile: Profile) -> None:
    player = profile.player
    rank = f", number {profile.rank} on the ladder" if profile.rank else ""
    provisional = " (provisional)" if player.provisional else ""
    say(f"{player.name}{' (a bot)' * player.bot}: rating {player.rating}{provisional}{rank}.")
    say(f"Matches: {tally_words(profile.matches)}.")
    if profile.against:
        say(f"Against that opponent: {tally_words(profile.against)}.")
    show_history(profile)


def show_history(profile: Profile) -> None:
    rows = [
        (
            datetime.fromtimestamp(game.when / 1000, UTC).astimezone().strftime("%Y-%m-%d %H:%M"),
            game.game,
            ("daily" if game.ranked else "daily practice") if game.day else game.mode,
            opponents_words(game) or None,
            outcome_words(game),
            "-".join(map(str, game.home)),
            clock(game.ms),
            game.rating_change and f"{game.rating_change:+}",
            game.record,
        )
        for game in profile.history
    ]
    titles = ("When", "Game", "Mode", "Against", "Result", ">Home", ">Time", ">Rating", "Record")
    say_table(titles, rows)
    say_extent(len(rows), profile.total, "dsol history --page N")
    if not profile.total:
        say("No game is finished yet.")
    elif any(game.record and game.mode != "solo" for game in profile.history):
        say("To play a match's deal again: dsol host --again RECORD, with or without --bot.")


def show_statistics(statistics: Sequence[Statistics]) -> None:
    rows = [
        (s.game, s.played, s.won, s.best_ms and clock(s.best_ms), s.streak, s.best_streak)
        for s in statistics
    ]
    say_table(("Game", ">Played", ">Won", ">Best time", ">Streak", ">Best streak"), rows)
    variants = [
        (
            ", ".join([s.game, *variant_words(s.game, v)]),
            *(v.played, v.won, v.streak, v.average_ms and clock(v.average_ms)),
            *(v.average_moves and round(v.average_moves), round(v.average_home)),
        )
        for s in statistics
        for v in s.variants
    ]
    if variants:
        say("", "By options, with the average time and moves of a win, and average cards home:")
        say_table(("Game", ">Played", ">Won", ">Streak", ">Time", ">Moves", ">Home"), variants)
    if not rows:
        say("No game played alone is finished yet.")


def show_public_tables(tables: Sequence[Listing]) -> None:
    rows = [
        (
            table.game,
            table.mode,
            ", ".join(table.names) + f" ({len(table.names)} of {table.seats})" * (table.seats > 2),
            table.phase,
            "-".join(map(str, table.home)),
            table.code and shown_code(table.code),
            table.watch_code and shown_code(table.watch_code),
        )
        for table in tables
    ]
    say_table(("Game", "Mode", "Players", "State", ">Home", "Join", "Watch"), rows)
    if not rows:
        say("There is no table. Open one with dsol host --public.")


def show_own_tables(tables: Sequence[Listing]) -> None:
    """In sentences, as a table with the options and the players is wider than a terminal."""
    codes = [shown_code(table.code or "") for table in tables]
    indent = " " * (max(map(len, codes), default=0) + 2)
    for code, table in zip(codes, tables, strict=True):
        first = code.ljust(len(indent))
        say(
            *textwrap.wrap(listing_words(table), 80, initial_indent=first, subsequent_indent=indent)
        )
    say("To carry on: dsol join CODE" if tables else "You have no game in progress.")


def say_extent(shown: int, total: int, others: str = "--page N") -> None:
    if total and not shown:
        say(f"This page is past the last of {counted(total, 'row')}.")
    elif shown < total:
        say(f"{shown} of {total} rows. For others: {others}")


def _rating(player: Player) -> str:
    return f"{player.rating}{'?' if player.provisional else ''}"
