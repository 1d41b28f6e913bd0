"""What `/metrics` reports of a node, besides its process."""

from typing import Final

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

_SECONDS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()

        def timing(name: str, about: str) -> Histogram:
            return Histogram(name, about, buckets=_SECONDS, registry=registry)

        self.rooms = Gauge("dsol_rooms", "Rooms in memory", registry=registry)
        self.connections = Gauge("dsol_connections", "Open sockets", registry=registry)
        self.moves = Counter("dsol_moves", "Moves stored", registry=registry)
        self.refusals = Counter("dsol_refusals", "Refusals", ["code"], registry=registry)
        self.takeovers = Counter(
            "dsol_takeovers", "Rooms taken from a lost node", registry=registry
        )
        self.move_seconds = timing(
            "dsol_move_seconds", "From a move to its delta, for the slowest of each write"
        )
        self.store_seconds = timing("dsol_store_seconds", "One grouped write to the store")
        self.loop_lag = timing("dsol_loop_lag_seconds", "How late the event loop wakes")
