"""Opening the menu. The other pages are slow to import, so they are loaded on first use."""

from solitaire_client.screens import start as starts
from solitaire_client.screens.desk import Desk
from solitaire_client.screens.pages.menu import MenuPage


def begin(desk: Desk, start: starts.Start) -> None:
    """Opens the menu, and over it, what the command line asked for."""
    desk.open(menu := MenuPage(desk))
    menu.later(desk.listener.run())
    menu.later(_see_to_calls(desk))
    desk.starting = not isinstance(start, starts.Menu | starts.Guide)
    route(desk, start)
    menu.uncovered()


def route(desk: Desk, start: starts.Start) -> None:
    if isinstance(start, starts.Menu):
        desk.uncover(desk.pages[0])
    else:
        from solitaire_client.screens.routes import open_start

        open_start(desk, start)


async def _see_to_calls(desk: Desk) -> None:
    """There is nothing to see to while the menu is alone and nobody wants the player."""
    while not (desk.pages[1:] or desk.listener.calls or desk.listener.invitations):
        desk.noticed.clear()
        await desk.noticed.wait()
    from solitaire_client.screens.groups.calls import Calls

    await Calls(desk).run()
