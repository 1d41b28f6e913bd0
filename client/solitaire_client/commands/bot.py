"""`dsol bot`: finding a seat for the bot, and reporting what it does there."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from solitaire_client.commands import flags
from solitaire_client.commands.exits import UsageError
from solitaire_client.commands.output import complain, json_line, say, say_json

if TYPE_CHECKING:
    from solitaire_client.home.visit import Visit
    from solitaire_client.library.room import Room

PATIENCE: Final = 300.0
"""Seconds for which a bot tries to reach a server that it has lost."""


def bot(
    ctx: typer.Context,
    host: Annotated[bool, typer.Option("--host", help="Open a table, and print its code.")] = False,
    join: Annotated[str | None, typer.Option(metavar="CODE", help="Sit at this table.")] = None,
    queue: Annotated[bool, typer.Option("--queue", help="Find another bot, rated.")] = False,
    daily: Annotated[bool, typer.Option("--daily", help="Play the daily challenge.")] = False,
    tournament: Annotated[
        str | None, typer.Option(metavar="CODE", help="Enter, and play every round.")
    ] = None,
    pace: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", callback=flags.seconds, help="Between moves; or else as a person."
        ),
    ] = None,
    level: Annotated[flags.Level, typer.Option(case_sensitive=False, help="How well.")] = "medium",
    game: Annotated[
        str,
        typer.Option(
            "--game", metavar="GAME", autocompletion=flags.daily_names, help="To host, or daily."
        ),
    ] = "klondike",
    mode: flags.MatchMode = None,
    draw: flags.Draw = None,
    passes: flags.Passes = None,
    option: flags.Options = None,
    seats: flags.Seats = None,
    deals: flags.Deals = None,
    swap: flags.Swap = False,
    play_to: flags.PlayTo = None,
    day: flags.Day = "today",
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the game's record here.")
    ] = None,
    json: flags.Json = False,
) -> None:
    """Let a bot play one game, with no screen.

    Give one of --host, --join, --queue, --daily and --tournament. It reconnects as needed, and
    exits 0 at the end, whoever wins. That is after every round of Nerts or of a tournament, or both
    matches of a swap.
    """
    import asyncio

    from solitaire_client.home.visit import Visit
    from solitaire_protocol.common import Code, RefusedError

    if host + (join is not None) + queue + daily + (tournament is not None) != 1:
        raise UsageError("Give one of --host, --join CODE, --queue, --daily and --tournament CODE.")
    if not host and (mode or draw or passes or option or (game != "klondike" and not daily)):
        raise UsageError("A game, its mode and its options are chosen with --host.")
    if not host and (swap or (seats, deals, play_to) != (None, None, None)):
        raise UsageError("--seats, --deals, --swap and --play-to go with --host.")
    if day != "today" and not daily:
        raise UsageError("--day goes with --daily.")
    if record and tournament is not None:
        raise UsageError("--record is for one game. dsol tournament show lists every record.")
    if record:
        _check_writable(record)
    chosen = flags.chosen_game(game, mode, draw, passes, option, seats) if host else None
    game = flags.daily_game(game) if daily else game

    async def find(visit: Visit) -> Room:
        if join is not None:
            return await visit.join(join)
        client = await visit.client()
        if chosen:
            return await client.host(
                chosen[0],
                options=chosen[1],
                mode=chosen[2],
                seats=seats,
                deals=deals or "chosen",
                swap=swap,
                play_to=play_to,
            )
        if queue:
            return await client.seek()
        if record and not (await client.challenge(game, day)).closed:
            reason = "A daily challenge yields no record until its day has closed."
            raise RefusedError(Code.NOT_YET_PUBLIC, f"{reason} Leave out --record.")
        return await client.daily(game, day)

    async def main(name: str) -> None:
        async with Visit(ctx.meta.get("server"), name=name, bot=True, patience=PATIENCE) as visit:
            visit.notify = complain
            if tournament is not None:
                await _compete(visit, tournament, level, pace, json)
            else:
                await _play(visit, await find(visit), level, pace, record, json)

    with _named(ctx.meta.get("name")) as name:
        asyncio.run(main(name))


async def _play(
    visit: Visit,
    room: Room,
    level: flags.Level,
    pace: float | None,
    record: Path | None,
    json: bool,
) -> None:
    from solitaire_client.bot import next_match, play_out
    from solitaire_client.result_words import result_words

    def report(words: str, **event: object) -> None:
        say_json(event) if json else say(words)

    async with room:
        if room.seat is None:
            raise UsageError("That is a code for watching. A bot needs one that takes a seat.")
        if room.state.daily and not room.state.daily.ranked:
            complain("This attempt is practice, and is not ranked.")
        report(f"At table {room.code} on {visit.label}.", event="room", code=room.code)
        while True:
            result = await play_out(
                room,
                level=level,
                pace=pace,
                moved=lambda move: report(move, event="moved", seat=room.seat, move=move),
            )
            try:
                if record:
                    await _save(visit, result.record, record)
            finally:
                ending = {"home": result.home, "winner": result.winner, "cause": result.cause}
                words = result_words(room.state, None, room.game, room.view)
                report(words, event="result", **ending)
            if not await next_match(room):
                return


async def _compete(
    visit: Visit, typed: str, level: flags.Level, pace: float | None, json: bool
) -> None:
    from contextlib import aclosing

    from solitaire_protocol.common import Code, RefusedError

    code = await visit.follow(typed)
    tournaments = (await visit.client()).tournaments
    page = await tournaments.join(code)
    say_json({"event": "entered", "code": page.code}) if json else say(f"Entered {page.name}.")
    async with aclosing(tournaments.rooms(code)) as rooms:
        async for room in rooms:
            try:
                await _play(visit, room, level, pace, None, json)
            except RefusedError as error:
                if error.code not in (Code.NO_SHOW, Code.ROOM_CLOSED, Code.NO_SUCH_ROOM):
                    raise
                say_json({"event": "unplayed", "reason": error.code}) if json else say(str(error))
    page = await tournaments.get(code)
    rank = page.you.rank if page.you and page.phase != "cancelled" else None
    if json:
        say_json({"event": "finished", "rank": rank, "phase": page.phase, "winner": page.winner})
    else:
        say(f"Placed {rank} of {len(page.entries)}. " * bool(rank) + page.status)


async def _save(visit: Visit, id: str | None, file: Path) -> None:
    import asyncio

    from solitaire_protocol.common import Code, RefusedError

    if id is None:
        raise RefusedError(Code.NOT_YET_PUBLIC, "This game's record is not public yet.")
    record = await (await visit.client()).record(id)
    await asyncio.to_thread(file.write_text, json_line(record) + "\n")


def _check_writable(file: Path) -> None:
    """Found out now, it does not cost a game."""
    place = file if file.exists() else file.parent
    if file.is_dir() or not file.parent.is_dir() or not os.access(place, os.W_OK):
        raise UsageError(f"The record cannot be written to {file}.")


@contextmanager
def _named(given: str | None) -> Iterator[str]:
    """Bots with no name that run at once are different players, so that they can meet."""
    from solitaire_client.home.folder import home, try_lock
    from solitaire_client.home.identities import login_name

    if given:
        yield given
        return
    for number in count(1):
        if lock := try_lock(home() / "locks" / f"bot-{number}.lock"):
            try:
                yield f"{login_name()} bot{f' {number}' if number > 1 else ''}"
            finally:
                lock.release()
            return
