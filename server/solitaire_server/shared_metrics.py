"""The metrics of all workers as one. Each publishes its own in shared memory, and any sums them."""

import mmap
import os
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Final, TypeAlias

import msgspec
from prometheus_client import CollectorRegistry, Metric, ProcessCollector
from prometheus_client.core import GaugeMetricFamily

PUBLISH_EVERY: Final = 0.25
_PAGE_BYTES: Final = 2**16
_HEAD: Final = struct.Struct("II")
"""The length of what follows, and its checksum."""

_Key: TypeAlias = tuple[str, str, str, tuple[tuple[str, str], ...]]
"""A metric's name and type, and a sample's name and labels."""
_Samples: TypeAlias = list[tuple[_Key, float]]


class _ProcessSamples(msgspec.Struct):
    pid: int | None = None
    samples: _Samples = []


class SharedMetrics:
    """It must be made before the fork."""

    def __init__(self, workers: int) -> None:
        self._pages = [mmap.mmap(-1, _PAGE_BYTES) for _ in range(workers)]
        self._latest = [_ProcessSamples() for _ in range(workers)]

    def read(self, worker: int) -> _ProcessSamples:
        """If the worker is writing at this moment, what was read before."""
        page = self._pages[worker]
        size, checksum = _HEAD.unpack_from(page)
        data = page[_HEAD.size : _HEAD.size + size]
        if data and zlib.crc32(data) == checksum:
            self._latest[worker] = msgspec.msgpack.decode(data, type=_ProcessSamples)
        return self._latest[worker]

    def write(self, worker: int, report: _ProcessSamples) -> None:
        data = msgspec.msgpack.encode(report)
        self._pages[worker][: _HEAD.size + len(data)] = (
            _HEAD.pack(len(data), zlib.crc32(data)) + data
        )

    def retire(self, worker: int) -> None:
        """Keeps a dead worker's counts for the next, since a sum that fell would mean a restart."""
        kept = [(key, value) for key, value in self.read(worker).samples if key[1] != "gauge"]
        self.write(worker, _ProcessSamples(None, kept))

    def read_all(self) -> list[_ProcessSamples]:
        return [self.read(worker) for worker in range(len(self._pages))]


class TeamCollector:
    """One worker's way to publish its metrics, and to collect everyone's."""

    def __init__(self, shared: SharedMetrics, worker: int, own: CollectorRegistry) -> None:
        self._shared, self._worker, self._own = shared, worker, own
        self._inherited = shared.read(worker).samples

    async def publish(self) -> None:
        self._publish()

    def collect(self) -> Iterator[Metric]:
        # Only what is published is summed, so the totals never fall from one worker to the next.
        self._publish()
        reports = self._shared.read_all()
        metrics = {m.name: Metric(m.name, m.documentation, m.type) for m in self._own.collect()}
        for (metric, _, name, labels), value in _sum(*(each.samples for each in reports)):
            metrics[metric].add_sample(name, dict(labels), value)
        running = {worker: each.pid for worker, each in enumerate(reports) if each.pid}
        for worker, pid in running.items():
            for each in ProcessCollector(pid=partial(int, pid), registry=None).collect():
                family = metrics.setdefault(
                    each.name, Metric(each.name, each.documentation, each.type)
                )
                for sample in each.samples:
                    family.add_sample(sample.name, {"worker": str(worker)}, sample.value)
        yield GaugeMetricFamily("dsol_workers", "Workers that are running", len(running))
        yield from metrics.values()

    def _publish(self) -> None:
        own = [
            ((metric.name, metric.type, sample.name, tuple(sample.labels.items())), sample.value)
            for metric in self._own.collect()
            for sample in metric.samples
            if not sample.name.endswith("_created")
        ]
        self._shared.write(self._worker, _ProcessSamples(os.getpid(), _sum(self._inherited, own)))


def _sum(*parts: _Samples) -> _Samples:
    totals: defaultdict[_Key, float] = defaultdict(float)
    for part in parts:
        for key, value in part:
            totals[key] += value
    return list(totals.items())
