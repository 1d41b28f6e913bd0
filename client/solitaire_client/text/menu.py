"""The first choices."""

from functools import partial

from solitaire_client.links import start_for
from solitaire_client.reviews import GRADE_WORDS
from solitaire_client.screens import start as starts
from solitaire_client.screens.start import Start
from solitaire_client.settings import Settings
from solitaire_client.text.account import look_after
from solitaire_client.text.asking import Asking, Choices
from solitaire_client.text.groups import choose_group
from solitaire_client.text.standings import look_back
from solitaire_client.wording import attempt_words, game_name


async def main_menu(ask: Asking, settings: Settings) -> Start | None:
    ask.say(f"Double Solitaire. Server: {ask.visit.label}.")
    # New choices go last, so that the others keep their numbers.
    choices: Choices = [
        ("Play against a bot", starts.HostTable(bot=settings.bot)),
        ("Host a table for a friend", starts.HostTable()),
        ("Join a friend's table", partial(_join, ask)),
        ("Find an opponent", starts.FindMatch()),
        ("Play Klondike alone", starts.PlayAlone()),
        ("Resume a game", starts.Resume()),
        ("Play the daily challenge", starts.OpenDaily()),
        ("Play another game alone", partial(_another_game, ask)),
        ("Choose a daily challenge", partial(_another_daily, ask)),
        ("Devices and data", partial(look_after, ask)),
        ("Play Nerts against a bot", starts.HostTable("nerts", bot=settings.bot)),
        ("Clubs and tournaments", partial(choose_group, ask)),
        ("Standings and statistics", partial(look_back, ask)),
        ("Play a winnable deal", partial(_winnable, ask)),
        ("Your mistakes as puzzles", starts.OpenPuzzles()),
    ]
    if (number := await ask.choose([words for words, _ in choices])) is None:
        return None
    chosen = choices[number][1]
    return await chosen() if callable(chosen) else chosen


async def _join(ask: Asking) -> Start | None:
    typed = await ask.answer("Type the code or the link.")
    return start_for(typed) if typed else None


async def _another_game(ask: Asking) -> Start | None:
    game = await ask.choose_game()
    return starts.PlayAlone(game) if game else None


async def _another_daily(ask: Asking) -> Start | None:
    day = await (await ask.visit.client()).day()
    shown = [each for each in day.challenges if each.featured or each.state != "new"]
    lines = [", ".join(filter(None, [game_name(c.game), attempt_words(c)])) for c in shown]
    if (number := await ask.choose([*lines, "Another game"])) is None:
        return None
    game = shown[number].game if number < len(shown) else await ask.choose_game()
    return starts.OpenDaily(game) if game else None


async def _winnable(ask: Asking) -> Start | None:
    if not (game := await ask.choose_game()):
        return None
    number = await ask.choose(list(GRADE_WORDS.values()))
    return None if number is None else starts.PlayAlone(game, winnable=list(GRADE_WORDS)[number])
