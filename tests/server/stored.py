"""Putting players and results straight into a store, as an import does."""

import msgspec

from solitaire_server.backup.importing import add
from solitaire_server.backup.items import BoardRow, PlayerItem, PlayerRow, RowItem
from solitaire_server.daily.boards import Arrivals, BoardKey, StoredRow
from solitaire_server.players import names


def stored_player(name, lines=(), **changes):
    fields = {"id": f"id-{name}", "token_hash": f"hash-{name}", "name": name, "bot": False}
    fields |= {"skeleton": names.skeleton(name), "mu": 25.0, "sigma": 25 / 3}
    return PlayerItem(PlayerRow(**fields | changes), list(map(msgspec.msgpack.encode, lines)))


async def fill(store, *items):
    arrivals = Arrivals()
    for item in items:
        assert await add(store, item, arrivals)


def stored_row(player, day, home, ms, *, game="klondike", margin=None, record=""):
    row, board = StoredRow(home, ms, 100, margin, record), BoardKey(game, day, False)
    return RowItem(BoardRow(board, player, row.score, msgspec.msgpack.encode(row)))
