"""Standings, calendars, clubs and tournaments, laid out for people."""

import textwrap
from calendar import monthcalendar
from collections.abc import Iterable, Sequence
from datetime import datetime

from solitaire_client.commands.output import say, say_csv, say_table
from solitaire_client.commands.showing import say_extent, show_public_tables
from solitaire_client.group_words import head_to_heads, pairing_words
from solitaire_client.library.address import for_shell
from solitaire_client.wording import clock, counted, next_deal_words, option_words
from solitaire_protocol.clubs import Club, ClubListing
from solitaire_protocol.standings import Calendar, Standings
from solitaire_protocol.tournaments import Pairing, Tournament, TournamentListing


def show_standings(standings: Standings) -> None:
    whose = f"{standings.club}: daily" if standings.club else "Daily"
    players = counted(standings.total, "bot" if standings.bots else "player")
    say(f"{whose} {standings.game}, {standings.title}: {players}.")
    rows = [
        (e.rank, e.name, e.points, e.played, e.won, clock(e.ms))
        if e.played
        else ("-", e.name, 0, 0, 0, "-")
        for e in standings.entries
    ]
    say_table((">Rank", "Name", ">Points", ">Days", ">Won", ">Time"), rows)
    say_extent(len(rows), standings.total)
    if (own := standings.player) and own not in standings.entries:
        say(f"{own.name} is number {own.rank} with {counted(own.points, 'point')}.")
    _say_wrapped([standings.scoring])


def say_standings_csv(standings: Standings) -> None:
    fields, about = ("rank", "name", "points", "played", "won", "ms"), standings.period
    rows = ([about, standings.game, *(getattr(e, f) for f in fields)] for e in standings.entries)
    say_csv(("period", "game", *fields), rows)


def show_calendar(calendar: Calendar) -> None:
    marks = {int(day.day[-2:]): "*" if day.won else "+" for day in calendar.days}
    say(f"Daily {calendar.game}, {calendar.month}: {counted(len(marks), 'day')} played.")
    say("Mo  Tu  We  Th  Fr  Sa  Su")
    for week in monthcalendar(*map(int, calendar.month.split("-"))):
        say(" ".join(f"{day or '':2}{marks.get(day, ' ')}" for day in week).rstrip())
    say(f"* won, + played. Streak: {counted(calendar.streak, 'day')}, best {calendar.best_streak}.")
    say(next_deal_words(calendar.next_ms))


def show_clubs(clubs: Sequence[ClubListing]) -> None:
    rows = [(each.name, each.size, each.game, each.owner, each.code) for each in clubs]
    say_table(("Club", ">Members", "Daily", "Owner", "Code"), rows)
    if not rows:
        say("You are in no club. To make one: dsol club create NAME")


def show_club(club: Club, link: str) -> None:
    say(f"{club.name}, owned by {club.owner}. To join: {link}", "", f"Today, {club.day}:")
    rows = [
        (
            each.name,
            each.today.points if each.today else "not yet",
            clock(each.today.ms) if each.today else None,
            "in a match" if each.playing else "here" if each.here else None,
        )
        for each in club.members
    ]
    say_table(("Name", ">Points", ">Time", "Now"), rows)
    say(next_deal_words(club.standings.next_ms), "")
    show_standings(club.standings)
    if club.winners:
        say("")
        winners = [(each.title, each.name, each.points, each.game) for each in club.winners[:12]]
        say_table(("Period", "Winner", ">Points", "Game"), winners)
    if club.table:
        own = {name: f"{s[0]}-{s[1]}" for name, s in head_to_heads(club, club.you).items()}
        table = [
            (r.rank, r.name, r.points, r.won, r.lost, r.drawn, own.get(r.name)) for r in club.table
        ]
        say("", "Matches:")
        say_table((">Rank", "Name", ">Points", ">Won", ">Lost", ">Drawn", ">You-them"), table)
        _say_wrapped(club.rules)
    if club.tables:
        say("")
        show_public_tables(club.tables)
    if club.tournaments:
        say("")
        show_tournaments(club.tournaments)


def show_tournaments(tournaments: Sequence[TournamentListing]) -> None:
    rows = [(t.name, t.format, t.entrants, t.phase, t.winner, t.code) for t in tournaments]
    say_table(("Tournament", "Format", ">Players", "State", "Winner", "Code"), rows)
    if not rows:
        say("You have no tournament. To make one: dsol tournament create NAME")


def show_tournament(tournament: Tournament, link: str, *, rules: bool) -> None:
    t, command_link = tournament, for_shell(link)
    played = ", ".join([t.game, *option_words(t.game, t.options), t.mode])
    say(f"{t.name}: a {t.format} at {played}, by {t.organiser}.", f"Code {t.code}, or {link}")
    say(t.status)
    if t.phase == "waiting" and t.starts_at:
        say(f"The set time is {datetime.fromtimestamp(t.starts_at / 1000):%Y-%m-%d %H:%M}.")
    rows = [
        (
            e.rank,
            e.name,
            *((e.points, e.won, e.lost, e.drawn, f"{e.cards:+}") if t.rounds else [None] * 5),
            "withdrawn" if e.withdrawn else "out" if e.out and t.phase == "playing" else None,
        )
        for e in t.entries
    ]
    say(*[""] * bool(rows))
    say_table((">Rank", "Name", ">Points", ">Won", ">Lost", ">Drawn", ">Cards", "Note"), rows)
    for round in t.rounds:
        say("", f"{round.name}:", *(f"  {_pairing_words(each)}" for each in round.pairings))
    say("")
    _say_wrapped(t.rules if rules else ())
    if t.call:
        until = f" by {datetime.fromtimestamp(t.call.deadline / 1000):%H:%M}" * (not t.call.playing)
        say(f"Your match against {t.call.opponent} is on.")
        say(f"Sit down{until}: dsol tournament play {command_link}")
    elif t.phase == "waiting":
        say(
            f"You have entered, as {t.you.name}. To play: dsol tournament play {command_link}"
            if t.you
            else f"To enter: dsol tournament play {command_link}"
        )
        say(*[f"To begin: dsol tournament start {t.code}"] * t.manages)


def _pairing_words(pairing: Pairing) -> str:
    words = pairing_words(pairing)
    words += "".join(f" (dsol replay {deal.record})" for deal in pairing.deals)
    return words + f" (dsol watch {pairing.watch_code})" * bool(pairing.watch_code)


def _say_wrapped(sentences: Iterable[str]) -> None:
    say(*textwrap.wrap(" ".join(sentences), 80))
