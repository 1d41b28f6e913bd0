"""A player's profile: their rating, totals, and a page of their history."""

from msgspec.structs import astuple

from solitaire_engine.bots import LEVELS
from solitaire_protocol.common import Code, RefusedError
from solitaire_protocol.lobby import AskProfile
from solitaire_protocol.reports import PastGame, Profile, Score
from solitaire_server import days, solo_statistics
from solitaire_server.daily import boards
from solitaire_server.players import history, identities, ladder
from solitaire_server.players.identities import Player
from solitaire_server.players.names import DELETED
from solitaire_server.rooms.seating import bot_name
from solitaire_server.stores.store import Store

_LEVELS = {bot_name(level): level for level in LEVELS}


async def profile(store: Store, ask: AskProfile, asker: Player | None, now: int) -> Profile:
    if ask.name:
        player = await identities.named(store, ask.name)
    elif asker:
        player = await identities.refreshed(store, asker)
    else:
        raise RefusedError(Code.BAD_REQUEST, "Say whose profile to show.")
    rival = (await identities.named(store, ask.against)).id if ask.against else None
    totals = await history.totals(store, player.id)
    total, against = totals.counted, None
    if rival:
        (outcomes,) = await history.outcomes_against(store, player.id, [rival])
        total, against = sum(astuple(outcomes)), Score(*astuple(outcomes))
    lines = await history.page(store, player.id, rival, total, ask.offset, ask.limit)
    return Profile(
        player=player.public(),
        rank=await ladder.rank(store, player),
        matches=Score(*astuple(totals.matches)),
        statistics=await solo_statistics.of(store, player.id),
        total=total,
        history=await past_games(store, player, lines, now),
        against=against,
    )


async def past_games(
    store: Store, player: Player, lines: list[history.HistoryItem], now: int
) -> tuple[PastGame, ...]:
    names = await identities.names_of(store, (line.opponent for line in lines))
    played_on = {
        boards.BoardKey(game.game if game.mode == "solo" else days.DOUBLE, game.day, player.bot)
        for game in (line.game for line in lines)
        if game.day
    }
    rows = await boards.ranks(store, player.id, list(played_on))
    ranks: dict[str | None, int] = {row.record: rank for rank, row in rows.values()}
    return tuple(
        PastGame(
            when=game.when,
            game=game.game,
            mode=game.mode,
            outcome=game.outcome,
            cause=game.cause,
            home=game.home,
            ms=game.ms,
            moves=game.moves,
            score=game.score,
            opponent=names.get(opponent, DELETED) if opponent else game.opponent,
            rating_change=game.rating_change,
            day=game.day,
            record=game.record if now >= opens else None,
            helped=game.helped,
            ranked=game.record in ranks,
            rank=ranks.get(game.record),
            opponent_level=_LEVELS.get(game.opponent or ""),
            place=game.place if len(game.home) > 2 else None,
        )
        for game, opponent, opens in map(astuple, lines)
    )
