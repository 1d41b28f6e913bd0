"""The commands that lead to a table."""

import os
import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from solitaire_client.commands import flags
from solitaire_client.commands.dealing import DEAL_TEXT, file_warning
from solitaire_client.commands.exits import UsageError
from solitaire_client.commands.files import (
    DEAL_FILES,
    assumptions,
    deal_in,
    names_a_file,
    record_in,
)
from solitaire_client.commands.loading import loading
from solitaire_client.commands.output import complain, prepare_streams
from solitaire_client.screens import start as starts

if TYPE_CHECKING:
    from solitaire_engine.play.table import Mode

Code = Annotated[
    list[str], typer.Argument(metavar="CODE-OR-LINK", help="Case, spaces and dashes do not matter.")
]


def menu(ctx: typer.Context) -> None:
    launch(ctx, starts.Menu())


def host(
    ctx: typer.Context,
    game: flags.MatchGame = "klondike",
    mode: flags.MatchMode = None,
    draw: flags.Draw = None,
    passes: flags.Passes = None,
    option: flags.Options = None,
    best_of: Annotated[Literal[1, 3, 5], typer.Option(help="Matches in the series.")] = 1,
    seats: flags.Seats = None,
    deals: flags.Deals = None,
    swap: flags.Swap = False,
    play_to: flags.PlayTo = None,
    again: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Play a finished game's deal: see dsol history."),
    ] = None,
    public: Annotated[bool, typer.Option("--public", help="List it for anyone to join.")] = False,
    bot: Annotated[
        flags.Level | None, typer.Option(case_sensitive=False, help="Put bots in the other seats.")
    ] = None,
    lan: Annotated[
        bool, typer.Option("--lan", help="Open your private server to the local network.")
    ] = False,
    internet: Annotated[
        bool, typer.Option("--internet", help="Open it to the internet, through cloudflared.")
    ] = False,
) -> None:
    """Open a table, and get a code for a friend."""
    if lan and internet:
        raise UsageError("Give --lan or --internet, not both. An internet link works for everyone.")
    if (lan or internet) and ctx.meta.setdefault("server", "private").lower() != "private":
        flag = "--lan" if lan else "--internet"
        raise UsageError(f"{flag} opens your private server, so it does not go with --server.")
    if internet:
        from solitaire_client.home.tunnel import find_cloudflared

        find_cloudflared()
    options: dict[str, object] = {}
    played: Mode | None = mode
    if again is None:
        game, options, played = flags.chosen_game(game, mode, draw, passes, option, seats)
    elif game != "klondike" or draw or passes or option:
        raise UsageError("--again plays that game with its own options, so leave those out.")
    elif not again.strip():
        raise UsageError("--again needs a record's id or its link. See dsol history.")
    table = starts.HostTable(
        game,
        options,
        played,
        best_of,
        public,
        bot,
        lan,
        internet,
        seats=seats,
        deals=deals or "chosen",
        swap=swap,
        play_to=play_to,
        again=again,
    )
    launch(ctx, table)


def join(ctx: typer.Context, code: Code) -> None:
    """Sit down at a friend's table, or at your own again.

    If you are at that table in another window, this one sits opposite as your guest.
    A club's or a tournament's link joins that, and opens its page.
    """
    from solitaire_client.commands import clubs, tournaments
    from solitaire_client.links import start_for

    start = start_for(" ".join(code))
    # A script wants to be in the group, and has no use for its page.
    if isinstance(start, starts.OpenClub) and not os.isatty(0):
        clubs.join(ctx, " ".join(code))
    elif isinstance(start, starts.OpenTournament) and not os.isatty(0):
        tournaments.join(ctx, " ".join(code))
    else:
        launch(
            ctx, starts.JoinTable(_checked(code)) if isinstance(start, starts.JoinTable) else start
        )


def watch(ctx: typer.Context, code: Code) -> None:
    """Watch a game as it is played, by its watch code."""
    from solitaire_client.library.address import parse_code
    from solitaire_protocol.codes import ROOM_LENGTH

    if len(parse_code(" ".join(code)).code) == ROOM_LENGTH:
        raise UsageError("That code takes a seat. Ask for the table's watch code, which is longer.")
    launch(ctx, starts.JoinTable(_checked(code)))


def match(ctx: typer.Context) -> None:
    """Find an opponent for a rated match."""
    launch(ctx, starts.FindMatch())


def play(
    ctx: typer.Context,
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="GAME",
            help="See dsol games. Klondike, unless the file is of another.",
            autocompletion=flags.game_names,
        ),
    ] = None,
    deal: Annotated[str | None, typer.Option(metavar="TEXT", help=DEAL_TEXT)] = None,
    file: Annotated[str | None, typer.Option("--from", metavar="FILE", help=DEAL_FILES)] = None,
    number: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Which deal of the file.")
    ] = None,
    winnable: Annotated[
        flags.Level | None,
        typer.Option(case_sensitive=False, help="A deal that can be won, of this grade."),
    ] = None,
    draw: flags.Draw = None,
    passes: flags.Passes = None,
    option: flags.Options = None,
) -> None:
    """Play any of the games alone. Every move is saved.

    Nerts is never played alone, so it gets a bot.
    """
    from solitaire_client.settings import load
    from solitaire_engine.rules.games import MATCH_GAMES, game_id

    if winnable and (deal, file) != (None, None):
        raise UsageError("--winnable chooses the deal, so it does not go with --deal or --from.")
    if game and game_id(game) in MATCH_GAMES and {deal, file, number, winnable} == {None}:
        game, options, mode = flags.chosen_game(game, None, draw, passes, option)
        launch(ctx, starts.HostTable(game, options, mode, bot=load().bot))
    elif file is None:
        if number:
            raise UsageError("--number picks a deal of the file that --from names.")
        named = "klondike" if game is None else game
        game, options, _ = flags.chosen_game(named, "solo", draw, passes, option)
        launch(
            ctx, starts.PlayAlone(game, options, deal, note=file_warning(deal), winnable=winnable)
        )
    elif deal is not None:
        raise UsageError("Give --deal or --from, not both.")
    elif file == "-":
        raise UsageError("--from needs a file's name, since the moves come from standard input.")
    else:
        found = deal_in(file, number or 1, game, flags.given_options(draw, passes, option))
        record, note = found.record, assumptions(found, "after dsol play")
        launch(ctx, starts.PlayAlone(record.game, record.options, None, record.deals[0], note))


def resume(ctx: typer.Context) -> None:
    """Carry on with a game in progress."""
    launch(ctx, starts.Resume())


def guide(ctx: typer.Context) -> None:
    """Learn to play in a minute."""
    launch(ctx, starts.Guide())


def daily(ctx: typer.Context, game: flags.DailyGame = "klondike", day: flags.Day = "today") -> None:
    """Play the day's deal.

    Your first attempt is ranked, and has no undo or hints. Later ones, and past days, are practice.
    On a terminal it shows the rules first, and waits for Enter.
    """
    launch(ctx, starts.OpenDaily(flags.daily_game(game), day))


def replay(
    ctx: typer.Context,
    game: Annotated[
        str, typer.Argument(metavar="ID-OR-FILE", help="A record's id, its link, or a file.")
    ],
    number: Annotated[int, typer.Option(min=1, metavar="N", help="Which record of a file.")] = 1,
) -> None:
    """Step through a finished game."""
    from solitaire_client.library.address import parse_code

    if names_a_file(game):
        launch(ctx, starts.OpenReplay(record_in(game, number)))
    else:
        id, server = parse_code(game)
        ctx.meta["server"] = server or ctx.meta.get("server")
        launch(ctx, starts.OpenReplay(id))


def _checked(words: list[str]) -> str:
    from solitaire_client.library.address import parse_code

    if not parse_code(typed := " ".join(words)).code:
        raise UsageError("A table's code is letters and digits, such as K7Q-4RX.")
    return typed


def launch(ctx: typer.Context, start: starts.Start) -> None:
    from msgspec.structs import replace

    from solitaire_client.home.choice import choose_server
    from solitaire_client.settings import load

    server, settings = ctx.meta.get("server"), load()
    choose_server(server)  # A bad address is told here, before a screen opens over it.
    if name := ctx.meta.get("name"):
        os.environ["DSOL_NAME"] = name
    settings = replace(
        settings,
        ascii=ctx.meta.get("ascii", settings.ascii),
        theme=ctx.meta.get("theme", settings.theme),
        animation=settings.animation and not ctx.meta.get("still"),
    )
    terminal = os.isatty(0) and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if ctx.meta.get("text") or settings.text or not terminal:
        from solitaire_client.text.app import run as run_in_text

        if isinstance(start, starts.PlayAlone) and start.note:
            complain(start.note)
        prepare_streams(ascii=settings.ascii)
        raise typer.Exit(run_in_text(server, start, settings))
    # Textual reads this as it loads. At its own 60, a key can wait 16 ms behind the last frame.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    with loading():
        from solitaire_client.screens.app import run

    raise typer.Exit(run(server, start, settings))
