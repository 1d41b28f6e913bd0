import re

from solitaire_client import connect
from solitaire_client.home.visit import Visit
from solitaire_client.screens.start import Menu
from solitaire_client.settings import Settings
from solitaire_client.text.app import TextApp
from solitaire_client.text.console import Console


async def choosing(server, *typed):
    """Types each line, or the number of the choice that has those words."""
    said, left = [], list(typed)

    def write(line):
        said.append(line)
        if "Type " in line:
            numbers = re.findall(rf"^(\d+)\. {re.escape(left[0])}", "\n".join(said), re.MULTILINE)
            console.feed([left.pop(0), *numbers][-1])

    console = Console(write, interactive=False)
    async with Visit(server.url) as visit:
        await TextApp(visit, console, Settings()).begin(Menu())
    return "\n".join(said)


async def test_a_player_signs_in_and_gets_a_recovery_code(server):
    async with connect(server.url, name="south", device="desk") as south:
        code = await south.account.device_code()
        assert "You are now south" in await choosing(server, "Devices", "Sign in with", code)
        said = await choosing(server, "Devices", "Make a recovery")
        assert "Signed in: desk, last used" in said
        await south.sign_in(re.search(r"Your recovery code is (\S+)\.", said)[1])
