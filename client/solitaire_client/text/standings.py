"""Standings, the calendar and statistics, in plain sentences."""

from collections.abc import Awaitable, Callable
from functools import partial

from solitaire_client.text.asking import Asking
from solitaire_client.wording import (
    RESETS,
    clock,
    counted,
    game_name,
    next_deal_words,
    variant_words,
)
from solitaire_protocol.standings import Placed, Standings


async def say_periods(ask: Asking, fetch: Callable[[str], Awaitable[Standings]]) -> None:
    """This week's, and then each period that is asked for."""
    period = "week"
    while True:
        found = await fetch(period)
        ask.say(f"{game_name(found.game)}, {found.title}: {counted(found.total, 'player')}.")
        ask.say(*map(_placed, found.entries))
        ask.say(_placed(found.player) if found.player and found.player not in found.entries else "")
        ask.say(found.scoring)
        periods = {"This week": "week", "This month": "month", "All time": "all"}
        periods |= {f"The {found.span} before": found.previous} if found.previous else {}
        periods |= {f"The {found.span} after": found.next} if found.next else {}
        if (number := await ask.choose(list(periods))) is None:
            return
        period = list(periods.values())[number]


def _placed(entry: Placed) -> str:
    if not entry.played:
        return f"{entry.name} has not played."
    points, days = counted(entry.points, "point"), counted(entry.played, "day")
    return f"Number {entry.rank}, {entry.name}: {points} from {days}, {entry.won} won."


async def look_back(ask: Asking) -> None:
    client, game = await ask.visit.client(), "klondike"

    async def standings() -> None:
        await say_periods(ask, partial(client.standings, game))

    async def calendar() -> None:
        month: str | None = "month"
        while month:
            found = await client.calendar(game, month)
            ask.say(f"{game_name(game)}, {found.month}: {counted(len(found.days), 'day')} played.")
            ask.say(*(f"{day.day}: {day.home} home, rank {day.rank}." for day in found.days))
            ask.say(f"Streak {found.streak}, and at best {found.best_streak}.")
            ask.say(next_deal_words(found.next_ms))
            earlier = found.previous and await ask.choose(["The month before"]) is not None
            month = found.previous if earlier else None

    async def another_game() -> None:
        nonlocal game
        game = await ask.choose_game() or game
        ask.say(f"The game is now {game_name(game)}.")

    async def statistics() -> None:
        every = (await client.profile(limit=1)).statistics
        ask.say("No game played alone is finished yet." * (not every))
        for each in every:
            ask.say(f"{game_name(each.game)}: won {each.won} of {each.played}.")
            for v in each.variants:
                wins = ""
                if v.average_ms is not None:
                    wins = f" A win averages {clock(v.average_ms)} and {v.average_moves:.0f} moves."
                ask.say(
                    f"With {', '.join(variant_words(each.game, v)) or 'the usual rules'}: won "
                    f"{v.won} of {v.played}, streak {v.streak}, {v.average_home:.0f} home on "
                    f"average.{wins}"
                )

    async def reset() -> None:
        games = [each.game for each in (await client.profile(limit=1)).statistics]
        names = [*map(game_name, games), "Every game"]
        number = await ask.choose(names)
        if number is not None and await ask.sure(f"{names[number]} starts from nothing. {RESETS}"):
            await client.reset_statistics([*games, None][number])
            ask.say("Done.")

    await ask.until_leaving(
        [
            ("The daily challenge's standings", standings),
            ("The days that I played", calendar),
            ("Choose another game for those", another_game),
            ("My statistics", statistics),
            ("Reset my statistics", reset),
        ]
    )
