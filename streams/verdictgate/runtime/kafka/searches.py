"""Our own sources, as consumers of `search-requests`.

Each source has a consumer group, which a process joins only if it runs that source. So one process
answers each request, whichever mix of workers and `verdictgate sources` is running.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from verdictgate.events import BadInputError, SearchRequest
from verdictgate.events.query import MAX_DEADLINE_MS
from verdictgate.flow.intake import HITS_INLETS
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.kafka import encoding
from verdictgate.runtime.kafka.cluster import (
    POLL_MS,
    Cluster,
    Offsets,
    member_options,
    partition_of,
    patiently,
)
from verdictgate.runtime.kafka.settings import Outlet
from verdictgate.runtime.sourcing.own_sources import OwnSources

log = logging.getLogger(__name__)

TICK_S, IDLE_S = 0.05, 0.25
MAX_SEARCHES = 256
"""Under way for one source. Beyond this, requests wait in Kafka."""
HANDOVER_S = 3
JOINING_S = 20


class SearchConsumers:
    def __init__(self, cluster: Cluster, own_sources: OwnSources) -> None:
        self._cluster, self._own_sources = cluster, own_sources
        self._consumers: dict[str, _SourceConsumer] = {}

    async def run(self) -> None:
        """The sources change with a reload, and with the first ingest."""
        async with asyncio.TaskGroup() as tasks:
            while True:
                names = self._own_sources.names
                for name in names - self._consumers.keys():
                    self._consumers[name] = _SourceConsumer(name, self._cluster, self._own_sources)
                    tasks.create_task(self._consumers[name].run())
                for name in self._consumers.keys() - names:
                    self._consumers.pop(name).is_open = False
                await asyncio.sleep(IDLE_S)

    async def listening(self) -> None:
        """Returns once each source has joined its group, or has had the time to."""
        while not all(
            name in self._consumers and self._consumers[name].has_begun
            for name in self._own_sources.names
        ):
            await asyncio.sleep(TICK_S)


class _SourceConsumer(ConsumerRebalanceListener):  # type: ignore[misc]
    """One source's consumer. A request is committed once the broker has its reply."""

    def __init__(self, source: str, cluster: Cluster, own_sources: OwnSources) -> None:
        self.is_open = True
        self._source, self._cluster, self._own_sources = source, cluster, own_sources
        self._joining_until_ms = now_ms() + 1000 * JOINING_S
        self._searches = defaultdict[TopicPartition, dict[int, asyncio.Task[None]]](dict)
        self._read: Offsets = {}
        self._committed: Offsets = {}
        settings = cluster.settings
        self._consumer = AIOKafkaConsumer(
            **member_options(f"{settings.prefix}.sources.{source}", settings.client_options())
        )

    @property
    def has_begun(self) -> bool:
        return now_ms() >= self._joining_until_ms

    async def run(self) -> None:
        topic = self._cluster.settings.topic(Outlet.SEARCH_REQUESTS)
        self._consumer.subscribe([topic], listener=self)
        try:
            await patiently(self._consumer.start)
            async with asyncio.TaskGroup() as tasks:
                while self.is_open:
                    await self._fetch(tasks)
                    await self._commit()
        finally:
            await asyncio.wait([asyncio.ensure_future(self._leave())], timeout=HANDOVER_S)

    async def on_partitions_assigned(self, assigned: Collection[TopicPartition]) -> None:
        """Skips what is too old to be of use, as most of the topic is to a new group."""
        if assigned:
            since_ms = now_ms() - MAX_DEADLINE_MS - round(self._window.total_seconds() * 1000)
            ends = await self._cluster.end_offsets(list(assigned))
            firsts = ends | await self._cluster.offsets_at(dict.fromkeys(assigned, since_ms))
            for partition, first in firsts.items():
                if first > (await self._consumer.committed(partition) or 0):
                    self._consumer.seek(partition, first)
        self._joining_until_ms = 0

    async def on_partitions_revoked(self, revoked: Collection[TopicPartition]) -> None:
        if under_way := self._under_way():
            await asyncio.wait(under_way, timeout=HANDOVER_S)
        await self._commit()
        self._read, self._committed = {}, {}

    @property
    def _window(self) -> timedelta:
        return timedelta(seconds=self._own_sources.policy.revision_window_s)

    def _under_way(self) -> list[asyncio.Task[None]]:
        return [task for held in self._searches.values() for task in held.values()]

    async def _fetch(self, tasks: asyncio.TaskGroup) -> None:
        room = MAX_SEARCHES - len(self._under_way())
        if room <= 0:
            await asyncio.sleep(TICK_S)
            return
        fetched = await self._consumer.getmany(timeout_ms=POLL_MS, max_records=room)
        for partition, records in fetched.items():
            held = self._searches[partition]
            for record in records:
                if record.offset not in held and (request := self._request_in(record)):
                    held[record.offset] = tasks.create_task(self._answer(request, record))
            self._read[partition] = records[-1].offset + 1

    def _request_in(self, record: ConsumerRecord) -> SearchRequest | None:
        with suppress(BadInputError):  # The gateway writes this topic, so that one is not ours.
            request = SearchRequest.parse(record.value or b"")
            is_of_use = datetime.now(UTC) <= request.deadline + self._window
            return request if request.source == self._source and is_of_use else None
        return None

    async def _answer(self, request: SearchRequest, record: ConsumerRecord) -> None:
        async for reply in self._own_sources.replies(request):
            inlet = HITS_INLETS[reply.channel]
            await self._cluster.send([encoding.public(inlet, request.query_id, reply.hits, {})])
        del self._searches[partition_of(record)][record.offset]

    async def _commit(self) -> None:
        floors = {part: min([end, *self._searches[part]]) for part, end in self._read.items()}
        if floors != self._committed:
            try:
                await self._consumer.commit(floors)
                self._committed = floors
            except KafkaError as error:
                log.info("Could not commit, as happens in a rebalance: %r", error)

    async def _leave(self) -> None:
        await self._commit()
        await self._consumer.stop()
