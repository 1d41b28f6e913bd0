"""Tournaments on real nodes that are killed."""

import asyncio
from itertools import cycle

from bench.faults_tournaments import Club
from solitaire_server.pending import REPORTS


async def test_a_node_is_killed_as_results_land_and_each_is_still_counted_once(cluster):
    url = await cluster.start(2, DSOL_LEASE_MS="500")
    club, enough = await Club.found(cluster, url, "cup", 3, pace=0), asyncio.Event()
    playing, kills = asyncio.create_task(club.keep_playing(enough)), 0
    with cluster.redis.client() as redis:
        for node in cycle(cluster.nodes):
            # A report is there from a deal's end until its tournament has counted it.
            while not (playing.done() or redis.exists(f"dsol:{REPORTS}")):  # noqa: ASYNC110
                await asyncio.sleep(0.002)
            if playing.done() or kills == 4:
                break
            await node.kill()
            await node.start()
            kills += 1
    enough.set()
    await playing
    assert (club.wrong, kills) == ([], 4)
    assert club.finished >= 2
