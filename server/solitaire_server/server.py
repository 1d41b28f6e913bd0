"""One node: its parts put together, started, and stopped without losing a match."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import perf_counter
from typing import Final

from prometheus_client import ProcessCollector

from solitaire_engine.shuffle import SEED_BYTES
from solitaire_server import blocks, days, meta, orders
from solitaire_server.clock import Clock
from solitaire_server.clubs import matches
from solitaire_server.clubs.changes import Clubs
from solitaire_server.clubs.presence import Presence
from solitaire_server.daily import standings
from solitaire_server.daily.deals import Deals
from solitaire_server.errors import StoreError, moved, paused
from solitaire_server.hosting.directory import forget_nodes
from solitaire_server.hosting.lease import Lease
from solitaire_server.hosting.registry import Registry
from solitaire_server.live.followers import Followers
from solitaire_server.lobby.accounts import Accounts
from solitaire_server.lobby.groups import Groups
from solitaire_server.lobby.matchmaker import Matchmaker
from solitaire_server.lobby.openings import Openings
from solitaire_server.lobby.questions import Questions
from solitaire_server.lobby.reviewing import Reviewing
from solitaire_server.lobby.session import Lobby
from solitaire_server.lobby.tables import TableLists
from solitaire_server.metrics import Metrics
from solitaire_server.migration import migrate
from solitaire_server.net.limits import AddressLimits
from solitaire_server.net.link import OVER_TLS
from solitaire_server.net.listener import Listener
from solitaire_server.net.origins import Origins
from solitaire_server.net.team import Worker
from solitaire_server.players import records
from solitaire_server.review.solver import Solver
from solitaire_server.routes import api
from solitaire_server.routes.metrics import MetricsRoute
from solitaire_server.routes.rooms import RoomRoute
from solitaire_server.routes.router import Router
from solitaire_server.settings import Settings
from solitaire_server.shared_metrics import PUBLISH_EVERY, TeamCollector
from solitaire_server.stores.store import Priority, Store
from solitaire_server.tasks import Tasks
from solitaire_server.tournaments.called_off import close_rooms
from solitaire_server.tournaments.director import Director

DRAIN_WITHIN: Final = 5.0
DEAL_AHEAD_EVERY: Final = 300.0


def random_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


class Server:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        secret: bytes,
        clock: Clock,
        seeds: Callable[[], bytes],
        worker: Worker | None = None,
    ) -> None:
        self.settings, self.store = settings, store
        self.clock = clock
        self.metrics = metrics = Metrics()
        self.url = ""
        self._started = perf_counter()
        self._tasks, limits = Tasks(), settings.limits
        self.lease = lease = Lease(store, secret, clock, settings.lease_ms)
        self._team_metrics = None
        if worker:
            addresses, lease.on_taken = worker.team.limits, worker.announce
            self._team_metrics = TeamCollector(worker.team.metrics, worker.number, metrics.registry)
        else:
            addresses = AddressLimits(limits)
            ProcessCollector(registry=metrics.registry)
        self.address_limits, solver = addresses, Solver(limits, addresses.solver)
        self.registry = registry = Registry(store, lease, settings, clock, seeds, metrics, solver)
        self.leads = not worker or worker.number == 0
        """Whether it does what only one of a server's workers should."""
        self._deals = deals = Deals(store.at(Priority.SEAT), secret)
        tables = TableLists(store, limits)
        openings = Openings(secret, registry, deals, seeds)
        questions = Questions(store, deals, clock, limits, addresses)
        seating = store.at(Priority.SEAT)
        self.groups = groups = Groups(
            store.at(Priority.QUESTION),
            clock,
            Clubs(seating, secret, clock, limits),
            Director(seating, secret, clock, settings),
            Presence(seating, lease),
            Followers(store, clock),
            openings,
            addresses,
        )
        self.lobby = lobby = Lobby(
            seating,
            openings,
            Matchmaker(store, lease, openings, clock),
            tables,
            questions,
            groups,
            addresses,
            Tasks(),
            Accounts(store, secret, settings, clock, addresses, registry.signed_in, tables),
            Reviewing(store, registry.solver, clock),
        )
        rooms = RoomRoute(lease, registry, addresses, worker)
        scrape = MetricsRoute(self._team_metrics or metrics.registry, settings.metrics_from)
        queries = api.Api(questions, Origins(settings.origins).sources(), limits.page_size)
        tls = bool(settings.tls_certificate)
        router = Router(lobby, rooms, queries, metrics, scrape, self._check_health, tls=tls)
        self.listener = Listener(
            settings, secret, addresses, metrics, router, cors_prefix=api.PREFIX, worker=worker
        )
        obey: dict[str, orders.Obey] = {
            orders.PLAYER: registry.signed_in.check,
            orders.ADDRESS: partial(blocks.follow, store, self.listener.connections),
            orders.ROOM: registry.close_marked,
        }
        self.orders = orders.OrderReader(store, obey)

    @classmethod
    async def create(
        cls,
        settings: Settings,
        store: Store,
        clock: Clock | None = None,
        seeds: Callable[[], bytes] = random_seed,
        worker: Worker | None = None,
    ) -> "Server":
        await migrate(store)
        await meta.check_whole(store)
        return cls(settings, store, await meta.secret(store), clock or Clock(), seeds, worker)

    async def start(self) -> None:
        settings, tasks = self.settings, self._tasks
        await self.orders.poll()
        port = await self.listener.start()
        self.url = url_of(settings, port)
        anywhere = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}
        own = anywhere.get(settings.host, settings.host)
        address = _with_port(settings.advertise.rpartition("://")[2] or own, port)
        self.lease.address = OVER_TLS + address if settings.tls_certificate else address
        if self._team_metrics:
            tasks.repeat(PUBLISH_EVERY, self._team_metrics.publish)
        await self.lease.keep()
        tasks.repeat(self.lease.interval, self.lease.keep)
        tasks.repeat(1, self.registry.sweep)
        tasks.repeat(orders.READ_EVERY, self.orders.poll)
        tasks.repeat(1, self.lobby.accounts.clear_up)
        tasks.repeat(0.2, self.lobby.matchmaker.poll)
        tasks.repeat(0.5, self.lobby.tables.refresh)
        tasks.repeat(0, self._measure_lag)
        tasks.repeat(60, lambda: records.prune(self.store, self.clock.now()))
        tasks.repeat(600, lambda: forget_nodes(self.store, self.clock.now()))
        if settings.choose_deals:
            tasks.repeat(0.05, self.registry.deal_pool.refill)
            tasks.repeat(0.05, self.lobby.reviewing.deals.refill)
        tasks.repeat(5, lambda: standings.count_all(self.store))
        tasks.repeat(0.25, self.groups.followers.refresh)
        tasks.repeat(0.5, self.groups.presence.keep)
        tasks.repeat(0.5, lambda: self.groups.director.poll(self.store))
        tasks.repeat(1, lambda: close_rooms(self.store, self.registry, self.lease.node))
        tasks.repeat(1, lambda: matches.count_all(self.store))
        if settings.deal_ahead and self.leads:
            tasks.repeat(DEAL_AHEAD_EVERY, self._deal_ahead)

    async def stop(self) -> None:
        """Stores and sends what is in hand, then hands every room over by ending the lease."""
        registry = self.registry
        registry.stopping = True
        self.listener.stop_accepting()
        with suppress(TimeoutError):
            await asyncio.wait_for(registry.writer.idle.wait(), DRAIN_WITHIN)
        await self._tasks.cancel()
        with suppress(StoreError):
            await self.lease.give_up()
        registry.drop_all(moved().closing())
        await self.listener.close(moved().closing())
        await self.lobby.accounts.tasks.cancel()
        for tasks in (self.lobby.tasks, self._deals.tasks, self.lease.tasks, registry.tasks):
            await tasks.cancel()

    def _check_health(self) -> None:
        if self.registry.stopping:
            raise moved()
        if self.lease.node is None:
            raise paused()

    async def _measure_lag(self) -> None:
        began = perf_counter()
        await asyncio.sleep(0.25)
        self.metrics.loop_lag.observe(max(0, perf_counter() - began - 0.25))

    async def _deal_ahead(self) -> None:
        # Klondike comes first. The rest wait until a node has settled, and someone's own machine
        # never spends its battery on deals that nobody has asked for.
        settled = perf_counter() - self._started > DEAL_AHEAD_EVERY and not self.settings.private
        await self._deals.deal_ahead(days.FEATURED[: None if settled else 1], self.clock.now())


def url_of(settings: Settings, port: int) -> str:
    return f"{'wss' if settings.tls_certificate else 'ws'}://{_with_port(settings.host, port)}"


def _with_port(host: str, port: int) -> str:
    if host.count(":") > 1 and not host.startswith("["):
        host = f"[{host}]"
    return host if host.rpartition("]")[2].count(":") else f"{host}:{port}"
