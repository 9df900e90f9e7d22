"""Sends what came of the input, and holds the input's offsets back until the broker has it."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, NamedTuple

from aiokafka import ConsumerRecord, TopicPartition

from verdictgate.runtime.kafka.cluster import Cluster, Offsets, Outgoing, partition_of
from verdictgate.runtime.vitals import Vitals

MAX_RECORDS = 1_000
MAX_BYTES = 32 * 1024 * 1024

Work = Coroutine[Any, Any, None]


class _Hold(NamedTuple):
    partition: TopicPartition
    offset: int
    records: int
    size_bytes: int


class Outbox:
    """`spawn` starts work whose failure stops the worker."""

    def __init__(
        self, cluster: Cluster, vitals: Vitals, spawn: Callable[[Work], asyncio.Task[None]]
    ) -> None:
        self._cluster, self._vitals, self._spawn = cluster, vitals, spawn
        self._holds: dict[asyncio.Task[None], _Hold] = {}
        self._turns = defaultdict[TopicPartition, asyncio.Lock](asyncio.Lock)

    @property
    def is_full(self) -> bool:
        return (
            sum(hold.records for hold in self._holds.values()) >= MAX_RECORDS
            or sum(hold.size_bytes for hold in self._holds.values()) >= MAX_BYTES
        )

    async def send(self, records: Sequence[Outgoing]) -> None:
        with self._vitals.watch("sending"):
            await self._cluster.send(records)

    def forward(self, first: ConsumerRecord, records: Sequence[Outgoing]) -> None:
        """Send what came of a batch, of which nothing is committed meanwhile."""
        size_bytes = sum(len(record.value or b"") for record in records)
        self._start(self._in_turn(first, records), first, len(records), size_bytes)

    def hold(self, record: ConsumerRecord, work: Work) -> None:
        """The record is not committed until the work has succeeded."""
        self._start(work, record, 1, len(record.value))

    def floors(self, handled: Offsets) -> Offsets:
        """These offsets, each lowered to the first that is held on its partition."""
        floors = dict(handled)
        for partition, offset, _, _ in self._holds.values():
            if partition in floors:
                floors[partition] = min(floors[partition], offset)
        return floors

    async def drained(self) -> None:
        if self._holds:
            await asyncio.wait(self._holds)

    def close(self) -> None:
        for task in self._holds:
            task.cancel()

    async def _in_turn(self, first: ConsumerRecord, records: Sequence[Outgoing]) -> None:
        """A batch that waits for room in the producer must not be overtaken by the next one: a
        session's later query would pass the one that asked for internal sources only."""
        with self._vitals.watch("sending"):
            async with self._turns[partition_of(first)]:
                acknowledged = await self._cluster.enqueue(records)
            await acknowledged

    def _start(self, work: Work, first: ConsumerRecord, records: int, size_bytes: int) -> None:
        task = self._spawn(work)
        self._holds[task] = _Hold(partition_of(first), first.offset, records, size_bytes)
        task.add_done_callback(self._release)

    def _release(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and task.exception() is None:
            del self._holds[task]
