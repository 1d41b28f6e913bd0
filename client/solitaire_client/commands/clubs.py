"""`dsol club`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from solitaire_client.commands import flags, playing
from solitaire_client.commands.exits import UsageError
from solitaire_client.commands.output import complain, say, say_json
from solitaire_client.screens.start import OpenClub

if TYPE_CHECKING:
    from solitaire_client.home.visit import Visit
    from solitaire_client.library.groups import Clubs
    from solitaire_protocol.clubs import Club

club = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

_WHICH = "A club's name, code or link; or else your only one."
Which = Annotated[list[str] | None, typer.Argument(metavar="CLUB", help=_WHICH)]
In = Annotated[str | None, typer.Option("--club", metavar="CLUB", help=_WHICH)]
Words = Annotated[list[str], typer.Argument(metavar="NAME")]


@club.command()
def create(
    ctx: typer.Context,
    words: Words,
    game: Annotated[
        str,
        typer.Option("--game", metavar="GAME", autocompletion=flags.daily_names, help="Its daily."),
    ] = "klondike",
    json: flags.Json = False,
) -> None:
    """Make a club, and get the link that joins it."""
    game = flags.daily_game(game)
    made = _page(ctx, None, json, lambda clubs, _: clubs.create(" ".join(words), game=game))
    if not json:
        say(f"You have made {made['name']}. Send the others its link: {made['link']}")
        say("They can open it in a browser, or give it to dsol club join.")


@club.command()
def join(
    ctx: typer.Context,
    code: Annotated[str, typer.Argument(metavar="CODE-OR-LINK")],
    json: flags.Json = False,
) -> None:
    """Join a club."""
    joined = _page(ctx, code, json, lambda clubs, _: clubs.join(code))
    if not json:
        say(f"You are in {joined['name']}, as {joined['you']}.")
        say(f"To play its deal of the day: dsol daily {joined['game']}")


@club.command("open")
def _open(ctx: typer.Context, which: Which = None) -> None:
    """Open its page, which keeps up to date, and be there to be challenged."""
    playing.launch(ctx, OpenClub(_joined(which)))


@club.command("list")
def _list(ctx: typer.Context, json: flags.Json = False) -> None:
    """List your clubs."""
    from solitaire_client.commands.showing_groups import show_clubs

    async def job(visit: Visit) -> None:
        client = await visit.onlooker()
        own = await client.clubs.list() if client.player else ()
        if json:
            say_json([with_link(each, visit.link("club", each.code)) for each in own])
        else:
            show_clubs(own)

    flags.visiting(ctx, job)


@club.command()
def show(ctx: typer.Context, which: Which = None, json: flags.Json = False) -> None:
    """Show who has played, the standings, matches and tables."""
    from solitaire_client.commands.showing_groups import show_club

    _page(ctx, _joined(which), json, lambda clubs, club: clubs.get(club), show_club)


@club.command()
def standings(
    ctx: typer.Context,
    which: Which = None,
    period: flags.Period = "week",
    day: flags.Day = "today",
    json: flags.Json = False,
    csv: Annotated[bool, typer.Option("--csv", help="Write CSV, for a spreadsheet.")] = False,
) -> None:
    """Show the standings of a day, a week, a month or all time."""
    from solitaire_client.commands.showing_groups import say_standings_csv, show_standings

    if json and csv:
        raise UsageError("Choose one of --json and --csv.")

    async def job(visit: Visit) -> None:
        await _follow(visit, _joined(which))
        client = await (visit.onlooker() if which else visit.client())
        found = await client.clubs.standings(_joined(which), period, day=day)
        (say_json if json else say_standings_csv if csv else show_standings)(found)

    flags.visiting(ctx, job)


@club.command()
def challenge(
    ctx: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="A member; or else any of them.")
    ] = None,
    which: In = None,
    game: flags.GameOption = "klondike",
    mode: flags.MatchMode = None,
    option: flags.Options = None,
) -> None:
    """Challenge a member who is here, or open a table for the club."""
    game, options, chosen = flags.chosen_game(game, mode, None, None, option)

    async def job(visit: Visit) -> str:
        await _follow(visit, which)
        clubs = (await visit.client()).clubs
        inviting = clubs.invite(_joined(words), club=which, game=game, options=options, mode=chosen)
        async with await inviting as room:
            assert room.code
            return visit.link("join", room.code) if visit.followed_a_link else room.code

    playing.join(ctx, [flags.visiting(ctx, job)])


@club.command()
def leave(ctx: typer.Context, which: Which = None, json: flags.Json = False) -> None:
    """Leave a club. An owner's passes to its longest-standing member."""
    _end(ctx, _joined(which), json, "left")


@club.command()
def rename(ctx: typer.Context, words: Words, which: In = None, json: flags.Json = False) -> None:
    """Rename your club."""
    _change(ctx, which, json, "The club is now {name}.", name=" ".join(words))


@club.command("game")
def _game(
    ctx: typer.Context, game: flags.DailyGame, which: In = None, json: flags.Json = False
) -> None:
    """Choose your club's daily game."""
    _change(ctx, which, json, "{name} now plays the daily {game}.", game=flags.daily_game(game))


@club.command()
def remove(ctx: typer.Context, words: Words, which: In = None, json: flags.Json = False) -> None:
    """Remove a member, who cannot come back by today's link."""
    _change(ctx, which, json, "They are out of {name}.", remove=" ".join(words))


@club.command()
def renew(ctx: typer.Context, which: Which = None, json: flags.Json = False) -> None:
    """Replace the link that joins your club."""
    done = "The old link no longer joins {name}. The new one: {link}"
    _change(ctx, _joined(which), json, done, renew=True)


@club.command()
def share(
    ctx: typer.Context,
    which: Which = None,
    off: Annotated[bool, typer.Option("--off", help="End that link.")] = False,
    json: flags.Json = False,
) -> None:
    """Make a link that shows your club's standings to anyone."""
    done = "{name} is private again." if off else "This shows the standings: {read_only_link}"
    _change(ctx, _joined(which), json, done, read_only=not off)


@club.command()
def hand_over(ctx: typer.Context, words: Words, which: In = None, json: flags.Json = False) -> None:
    """Make another member the owner."""
    _change(ctx, which, json, "{owner} now owns {name}.", owner=" ".join(words))


@club.command()
def delete(
    ctx: typer.Context,
    which: Which = None,
    yes: Annotated[bool, typer.Option("--yes", help="Say that you mean it.")] = False,
    json: flags.Json = False,
) -> None:
    """Delete your club, with its matches, winners and tournaments."""
    if not yes:
        raise UsageError("This cannot be undone. To delete the club for everyone, add --yes.")
    _end(ctx, _joined(which), json, "deleted")


def with_link(report: object, link: str) -> dict[str, Any]:
    import msgspec

    return {**msgspec.to_builtins(report), "link": link}


def warn_of_server(visit: Visit) -> None:
    """A group is of no use on a server that the others, or the next command, will not reach."""
    from solitaire_client.group_words import ONLY_HERE

    if visit.private:
        complain(ONLY_HERE)
    elif offer := visit.offer_to_remember():
        complain(offer)


def _joined(words: list[str] | None) -> str | None:
    return " ".join(words) if words else None


async def _follow(visit: Visit, which: str | None) -> None:
    if which and "://" in which:
        await visit.follow(which)


def _page(
    ctx: typer.Context,
    which: str | None,
    json: bool,
    ask: Callable[[Clubs, str | None], Awaitable[Club]],
    show: Callable[[Club, str], None] | None = None,
) -> dict[str, Any]:
    """Writes the club as JSON, or else with `show`, and returns that JSON."""

    async def job(visit: Visit) -> dict[str, Any]:
        new = ctx.command.name in ("create", "join")
        await (visit.follow(which) if new and which else _follow(visit, which))
        found = await ask((await visit.client()).clubs, which)
        fields = with_link(found, visit.link("club", found.code))
        fields["read_only_link"] = found.read_only and visit.link("board", found.read_only)
        if json:
            say_json(fields)
        elif show:
            show(found, fields["link"])
        if new and not json:
            warn_of_server(visit)
        return fields

    return flags.visiting(ctx, job)


def _change(ctx: typer.Context, which: str | None, json: bool, done: str, **change: Any) -> None:
    changed = _page(ctx, which, json, lambda clubs, club: clubs.change(club, **change))
    if not json:
        say(done.format_map(changed))


def _end(
    ctx: typer.Context, which: str | None, json: bool, how: Literal["left", "deleted"]
) -> None:
    async def job(visit: Visit) -> None:
        await _follow(visit, which)
        clubs = (await visit.client()).clubs
        found = await clubs.get(which)
        await (clubs.leave if how == "left" else clubs.delete)(found.id)
        if json:
            say_json({"id": found.id, "name": found.name, how: True})
        else:
            say(f"You have {how} {found.name}.")

    flags.visiting(ctx, job)
