import asyncio
import signal
import traceback
from contextlib import AsyncExitStack

import pytest

import solitaire_client
from solitaire_server import meta
from solitaire_server.errors import DataError, StoreError
from solitaire_server.stores import operations as op
from solitaire_server.stores.redis import open_redis
from solitaire_server.stores.store import Priority
from tests.stores.filling import append, log, own, refused
from tests.support.redis import ON_DISK, RedisServer, certificate, free_port
from tests.support.serving import serve  # noqa: F401

NEEDED = "+@read +@write +@scripting"


@pytest.fixture
async def connect():
    async with AsyncExitStack() as opened:

        async def connect(*arguments):
            store = await open_redis(*arguments)
            opened.push_async_callback(store.close)
            return store

        yield connect


async def test_a_store_carries_on_after_redis_is_killed_and_forgets_its_scripts(tmp_path, connect):
    with RedisServer(tmp_path, *ON_DISK) as redis:
        store = await connect(redis.url)
        await own(store)
        assert await append(store, 0, b"0")
        redis.restart()
        assert await append(store, 1, b"1")
        redis.kill()
        with pytest.raises(StoreError, match=f"127.0.0.1:{redis.port}: nothing is listening"):
            await append(store, 2, b"2")
        redis.start()
        assert await log(store) == [b"0", b"1"]


async def test_closing_answers_an_append_that_is_under_way_and_refuses_the_next(tmp_path, connect):
    with RedisServer(tmp_path) as redis:
        store = await connect(redis.url)
        await own(store)
        assert await append(store, 0, b"0")
        redis.process.send_signal(signal.SIGSTOP)
        waiting = refused(store.backend.append, "north", [op.Append("ROOM", "t1", 1, [b"1"])])
        await store.close()
        redis.process.send_signal(signal.SIGCONT)
        assert str(waiting.exception()) == "The store is closed."
        with pytest.raises(StoreError, match="closed"):
            await append(store, 2, b"2")


async def test_closing_does_not_wait_for_a_connection_that_is_being_made(tmp_path, connect):
    with RedisServer(tmp_path) as redis:
        # Choosing a database needs an answer.
        store = await connect(redis.url.removesuffix("/0") + "/1")
        redis.process.send_signal(signal.SIGSTOP)
        waiting = refused(store.backend.append, "north", [op.Append("ROOM", "t1", 0, [b"0"])])
        await asyncio.sleep(0)
        await store.close()
        redis.process.send_signal(signal.SIGCONT)
        assert str(waiting.exception()) == "The store is closed."


async def test_calls_to_a_frozen_redis_give_up_and_no_reply_goes_astray(tmp_path, connect):
    with RedisServer(tmp_path) as redis:
        store = await connect(redis.url)
        names = [f"p{n}" for n in range(300)]
        await asyncio.gather(*(store.write(op.Put("m", name, name.encode())) for name in names))
        assert len(redis.client().client_list()) <= 1 + len(Priority)

        def look_up(names):
            reads = (store.read(op.Get("m", name)) for name in names)
            return asyncio.gather(*reads, return_exceptions=True)

        redis.process.send_signal(signal.SIGSTOP)
        assert {type(answer) for answer in await look_up(names[::-1])} == {StoreError}
        redis.process.send_signal(signal.SIGCONT)
        assert [found.decode() for found in await look_up(names)] == names


async def test_a_key_of_the_wrong_kind_fails_only_what_touches_it(tmp_path, connect):
    with RedisServer(tmp_path) as redis:
        store = await connect(redis.url)
        for code in "AB":
            await own(store, code)
        redis.client().set("dsol:log:A", "damaged")
        group = [op.Append(code, "t1", 0, [b"x"]) for code in "AB"]
        assert await refused(store.backend.append, "north", group) == [0]
        bad, good = await asyncio.gather(log(store, "A"), log(store, "B"), return_exceptions=True)
        assert (type(bad), good) == (DataError, [b"x"])


@pytest.mark.parametrize("commands", ["+time +info", "+info", ""])
async def test_a_user_limited_to_the_prefix_can_serve(tmp_path, connect, serve, commands):  # noqa: F811
    with RedisServer(tmp_path) as redis:
        redis.client().execute_command(f"ACL SETUSER dsol on >secret ~dsol:* {NEEDED} {commands}")
        server = await serve(await connect(redis.url.replace("//", "//dsol:secret@")))
        warnings = "".join(await server.store.backend.warnings())
        assert ("+time" in warnings) == ("+time" not in commands)
        assert ("will not say" in warnings) == ("+info" not in commands)
        async with solitaire_client.connect(server.url, name="north") as north:
            room = await north.host(mode="solo")
            await room.move("draw")
            await room.resign()
            assert (await north.profile()).total == 1
        await server.stop()


@pytest.mark.parametrize("stale_reads", ["yes", "no"])
async def test_once_redis_answers_as_a_replica_every_connection_is_made_again(
    tmp_path, connect, stale_reads
):
    with RedisServer(tmp_path, "--replica-serve-stale-data", stale_reads) as redis:
        store, admin = await connect(redis.url), redis.client()
        await own(store)
        assert await append(store, 0, b"0")
        before = {each["id"] for each in admin.client_list() if each["cmd"].startswith("eval")}
        admin.replicaof("127.0.0.1", redis.port)
        with pytest.raises(StoreError):
            await append(store, 1, b"1")
        admin.replicaof("NO", "ONE")
        assert await append(store, 1, b"1")
        assert await log(store) == [b"0", b"1"]
        assert (len(before), before & {each["id"] for each in admin.client_list()}) == (2, set())


async def test_a_full_redis_refuses_a_batch_wholly(tmp_path, connect):
    with RedisServer(tmp_path) as redis:
        store = await connect(redis.url)
        await own(store)
        redis.client().config_set("maxmemory", 1)
        with pytest.raises(StoreError, match="maxmemory"):
            await append(store, 0, b"0")
        redis.client().config_set("maxmemory", 0)
        assert await log(store) == []


async def test_a_password_works_and_reaches_no_error(tmp_path, connect):
    with RedisServer(tmp_path, password="right/swordfish") as redis:
        place = f"127.0.0.1:{redis.port}"
        store = await connect(f"redis://:right%2Fswordfish@{place}/3")
        assert len(await meta.secret(store)) == 32
        for url, reason in [
            (f"redis://{place}", "password"),
            (f"redis://:swordfish@{place}", "password"),
            (f"redis://{place}?password=swordfish", "password"),
            (f"redis://:right/swordfish@{place}", "%2F"),
            (f"redis://:right%2Fswordfish@{place}/99", "DB index"),
            (f"redis://:swordfish@{place}?no_such=swordfish", "must look like"),
            ("redis://127.0.0.1:swordfish", "must look like"),
            (f"swordfish@{place}", "must look like"),
        ]:
            with pytest.raises(StoreError, match=reason) as caught:
                await connect(url)
            assert "swordfish" not in "".join(traceback.format_exception(caught.value))


async def test_tls_works_with_a_certificate_that_is_trusted(tmp_path, connect):
    public, key = await asyncio.to_thread(certificate, tmp_path)
    port = free_port()
    tls = "--tls-port", str(port), "--tls-cert-file", public, "--tls-key-file", key
    with RedisServer(tmp_path, *tls, "--tls-auth-clients", "no"):
        store = await connect(f"rediss://127.0.0.1:{port}?ssl_ca_certs={public}")
        await own(store)
        assert await append(store, 0, b"0")
        with pytest.raises(StoreError, match="certificate"):
            await connect(f"rediss://127.0.0.1:{port}")


async def test_a_prefix_keeps_stores_apart(tmp_path, connect):
    with RedisServer(tmp_path) as redis:
        first, second = await connect(redis.url, "a"), await connect(redis.url, "b")
        await own(first)
        await append(first, 0, b"0")
        assert await log(second) == []
        assert [key for key in redis.client().scan_iter() if not key.startswith(b"a:")] == [
            b"b:meta"
        ]
        with pytest.raises(StoreError, match="prefix"):
            await connect(redis.url, "two words")
        with pytest.raises(StoreError, match="holds nothing"):
            await open_redis(redis.url, "mistyped", visit=True)
        redis.client().hset("a:meta", "format", 3)
        with pytest.raises(StoreError, match=r"format 3.*Upgrade"):
            await connect(redis.url, "a")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (ON_DISK, []),
        ((), ["nothing on disk"]),
        (("--save", "60 1"), ["last snapshot"]),
        ((*ON_DISK, "--maxmemory", "1gb", "--maxmemory-policy", "allkeys-lru"), ["evict"]),
        (("--rename-command", "CONFIG", ""), ["no append-only file"]),
        (("--rename-command", "INFO", ""), ["will not say"]),
    ],
)
async def test_a_redis_that_can_lose_games_is_warned_of(tmp_path, connect, options, expected):
    with RedisServer(tmp_path, *options) as redis:
        warnings = await (await connect(redis.url)).backend.warnings()
    for phrase, warning in zip(expected, warnings, strict=True):
        assert phrase in warning


async def test_a_unix_socket_and_a_client_name_work(tmp_path_factory, connect):
    folder = tmp_path_factory.mktemp("unix")
    with RedisServer(folder, "--unixsocket", str(folder / "s")) as redis:
        store = await connect(f"unix://{folder / 's'}?db=2&client_name=tables")
        await store.write(op.Put("m", "a", b"1"))
        clients = {(each["name"], each["db"]) for each in redis.client().client_list()}
        assert ("tables", "2") in clients


async def test_a_call_that_is_given_up_leaves_its_reply_to_nobody(tmp_path, connect):
    with RedisServer(tmp_path) as redis:
        store = await connect(redis.url)
        await store.write(op.Put("m", "a", b"1"), op.Put("m", "b", b"2"))

        def read(name):
            return asyncio.create_task(store.backend.execute(Priority.BULK, [[op.Get("m", name)]]))

        first, second = read("a"), read("b")
        await asyncio.sleep(0)
        first.cancel()
        assert await second == [[b"2"]]


async def test_a_redis_with_no_room_for_a_client_says_so(tmp_path, connect):
    with RedisServer(tmp_path) as redis:
        admin = redis.client()
        admin.config_set("maxclients", 1)
        with pytest.raises(StoreError, match=r"max number of clients|reset"):
            await connect(redis.url)
        admin.config_set("maxclients", 100)


async def test_a_port_that_is_not_redis_is_named(connect):
    def answer(_, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        writers.append(writer)

    writers = []
    async with await asyncio.start_server(answer, "127.0.0.1", 0) as web:
        with pytest.raises(StoreError, match="not Redis"):
            await connect(f"redis://127.0.0.1:{web.sockets[0].getsockname()[1]}")
        writers[0].close()


@pytest.mark.parametrize(
    "url",
    [
        "redis://a..b",
        "rediss://{place}?ssl_min_version=5",
        "rediss://{place}?ssl_keyfile=with-no-certificate",
        "redis://{place}?socket_keepalive_options=1",
    ],
)
async def test_a_host_or_option_that_cannot_be_used_is_a_store_error(connect, url):
    with pytest.raises(StoreError, match=r"Cannot use|must look like") as caught:
        await connect(url.format(place=f"127.0.0.1:{free_port()}"))
    assert type(caught.value) is StoreError
