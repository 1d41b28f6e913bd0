"""The commands that change which server is used, and who the player is there."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from solitaire_client.commands import devices, flags
from solitaire_client.commands.exits import UsageError
from solitaire_client.commands.output import say, say_table

if TYPE_CHECKING:
    from solitaire_client.home.visit import Visit

identity = typer.Typer(invoke_without_command=True, rich_markup_mode=None)


def server(
    ctx: typer.Context,
    url: Annotated[
        str | None, typer.Argument(metavar="URL", help="host, host:port or a link.")
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Go back to the private server.")
    ] = False,
) -> None:
    """Show the server in use, or choose one from now on."""
    from solitaire_client.home.choice import PRIVATE, choose_server, remember_server, server_named
    from solitaire_client.home.private import data_folder
    from solitaire_client.library.address import key_in

    if forget and url is not None:
        raise UsageError("Give an address or --forget, not both.")
    if forget or url is not None:
        remember_server(server_named(PRIVATE if url is None else url), key_in(url or ""))
    chosen, source, _ = choose_server(ctx.meta.get("server"))
    if chosen == PRIVATE:
        say(f"Using your private server, which keeps its games in {data_folder()}.")
    else:
        say(f"Using {chosen}, from {source}.")
    if (forget or url) and source == "DSOL_SERVER":
        say("Your choice is remembered, but DSOL_SERVER comes first while it is set.")


def rename(
    ctx: typer.Context, new_name: Annotated[list[str], typer.Argument(metavar="NAME")]
) -> None:
    """Change your name on the server. Your results stay yours."""
    say(f"You are now {flags.visiting(ctx, lambda visit: visit.rename(' '.join(new_name)))}.")


@identity.callback()
def _list(ctx: typer.Context) -> None:
    from solitaire_client.home.identities import stored

    if ctx.invoked_subcommand is None:
        rows, seen = [], set()
        for each in stored():
            aside = "set aside" if (each.server, each.role) in seen else None
            aside = aside or ("with --name" if each.role.startswith("player:") else None)
            seen.add((each.server, each.role))
            rows.append((each.server, each.name, each.role.partition(":")[0], aside))
        say_table(("Server", "Name", "Role", "Note"), sorted(rows, key=lambda row: row[0]))
        if not rows:
            say("You have no identity yet. One is made when you first play on a server.")


@identity.command("export")
def _export(
    ctx: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A new file; or else standard output.")
    ] = None,
) -> None:
    """Write your identity on the server. Whoever has it can play as you."""
    from solitaire_client.home.identities import encode
    from solitaire_client.home.visit import Visit

    visit = Visit(ctx.meta.get("server"), name=ctx.meta.get("name"))
    if visit.private:
        raise UsageError(
            "An identity on your private server is of no use elsewhere. "
            "Name a server with --server, or copy the whole of dsol's folder."
        )
    if not (own := visit.identity()):
        raise UsageError(f"You have no identity on {visit.label} yet.")
    if file is None or str(file) == "-":
        print(encode([own]).decode(), end="")
        return
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as target:
        target.write(encode([own]))
    say(f"Wrote {own.name} on {visit.label} to {file}. Keep it as you would a password.")


class _Import(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """One token in 64 begins with a dash, and must not be read as flags."""
        tokens = [each for each in args if re.fullmatch(r"-[\w-]{42}", each) and "--" not in args]
        others = [each for each in args if each not in tokens]
        return super().parse_args(ctx, [*others, "--", *tokens] if tokens else args)


@identity.command("import", cls=_Import)
def _import(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="- is standard input.")],
) -> None:
    """Become the player in an exported file, or of a token from the browser.

    Whoever you were on that server is set aside, and can still be used with --name. With --server,
    the identity is filed under that address, for a machine that knows the server by another.
    """
    import asyncio

    from solitaire_client.commands.files import read_file
    from solitaire_client.home.choice import server_named
    from solitaire_client.home.identities import adopt, bare_token, decode

    # A token that was pasted in place of a file's name.
    pasted = not os.path.lexists(file) and len(str(file)) == 43
    data = os.fsencode(file) if pasted and bare_token(os.fsencode(file)) else read_file(str(file))
    if token := bare_token(data):
        say(flags.visiting(ctx, lambda visit: _take_token(visit, token)))
        return
    found = decode(data, file)
    if len(found) != 1:
        raise UsageError(f"{file} must hold one identity, as dsol identity export writes it.")
    if not found[0].token.strip():
        raise UsageError(f"The identity in {file} has no token. Nothing was changed.")
    address = server_named(ctx.meta.get("server") or found[0].server)
    asyncio.run(adopt(found[0], address))
    say(f"You are now {found[0].name} on {address}.")


async def _take_token(visit: "Visit", token: str) -> str:
    """A token names no server or player, so the server in use is asked."""
    from solitaire_protocol.common import Code, RefusedError

    try:
        return f"You are now {await visit.become(token=token)} on {visit.label}."
    except RefusedError as error:
        if error.code != Code.UNKNOWN_TOKEN:
            raise
    advice = "If it is for another, name that with --server. Nothing was changed."
    raise RefusedError(Code.UNKNOWN_TOKEN, f"That token is not known to {visit.label}. {advice}")


for _command in (
    devices.devices,
    devices.add_device,
    devices.sign_in,
    devices.sign_out,
    devices.recovery_code,
    devices.download,
    devices.delete,
):
    identity.command()(_command)
