from contextlib import suppress

import pytest
import redis

from solitaire_server.errors import StoreError
from solitaire_server.stores import operations as op
from solitaire_server.stores.redis import open_redis
from tests.nodes.cluster import eventually
from tests.nodes.sentinel import NAME, Watched
from tests.support.redis import free_port


async def test_a_match_goes_on_at_the_replica_when_the_primary_dies(cluster, begin):
    watched = await Watched().start(cluster, password="sesame")
    sentinels = f"127.0.0.1:{free_port()},127.0.0.1:{watched.port}"
    url = f"redis+sentinel://:sesame@{sentinels}/{NAME}/3?sentinel_password=sesame-too"
    node = await cluster.start_node(DSOL_REDIS=url)
    bout = await begin(node.url)
    await watched.replicated()
    watched.primary.kill()
    await bout.draw(3)
    assert await bout.faults() == []
    assert list(watched.replica.client().info("keyspace")) == ["db3"]
    assert "sesame" not in node.log.read_text()
    await node.stop()
    for wrong, why in [
        (url.replace(NAME, "other"), "live primary of that name"),
        (url.replace("-too", ""), "sentinel_password"),
        (url.replace(":sesame@", ":sesame2@"), "refused the password"),
        (url.replace(f"/{NAME}/3", ""), "must look like"),
    ]:
        with pytest.raises(StoreError, match=why) as refused:
            await open_redis(wrong)
        assert "sesame" not in str(refused.value)


async def test_a_primary_that_was_replaced_is_left_while_it_still_takes_writes(cluster):
    watched = await Watched().start(cluster)
    store = await open_redis(f"redis+sentinel://127.0.0.1:{watched.port}/{NAME}")
    cluster.push_async_callback(store.close)
    await watched.fail_over()
    with watched.replica.client() as new, watched.primary.client() as old:

        async def has_moved():
            await store.write(op.Add("tries", str(n := next(numbers)), n))
            # Sentinel drops the clients of a Redis that it promotes, and so may drop ours.
            with suppress(redis.ConnectionError):
                return new.zscore("dsol:tries", str(n)) and not old.zscore("dsol:tries", str(n))

        numbers = iter(range(1, 10**6))
        await eventually(has_moved)
        assert old.info("replication")["role"] == "master"
