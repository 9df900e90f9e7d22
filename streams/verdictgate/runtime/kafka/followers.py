"""The topics that every worker reads in full: decided cases, probes, marks and shared news."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import TypeVar

from aiokafka import ConsumerRecord

from verdictgate.events import Verdict
from verdictgate.flow.decided import Decided
from verdictgate.flow.links import Watched
from verdictgate.flow.records import Withdrawn
from verdictgate.protection.guards import MARK
from verdictgate.rollout import Release
from verdictgate.runtime.gateway import TICK_S, Gateway
from verdictgate.runtime.inbox import News
from verdictgate.runtime.kafka import encoding
from verdictgate.runtime.kafka.cluster import POLL_MS, Cluster, Offsets, positions
from verdictgate.runtime.kafka.settings import Internal, Outlet
from verdictgate.runtime.store import LogRead

log = logging.getLogger(__name__)

PAUSE_S = 0.01
"""Between fetches, so that a busy topic comes in batches, which cost far less for each record."""
AT_ONCE = 200

T = TypeVar("T")
Records = Sequence[ConsumerRecord]


class Follower:
    """Follows all of a topic, outside the group. `take` gets each partition's records in order."""

    def __init__(
        self, cluster: Cluster, starts: Offsets, take: Callable[[Records], Awaitable[None]]
    ) -> None:
        self._cluster = cluster
        self._positions = starts
        self._take = take

    async def run(self) -> None:
        async with self._cluster.reader(self._positions) as consumer:
            while True:
                batches = await consumer.getmany(timeout_ms=POLL_MS)
                records = [record for batch in batches.values() for record in batch]
                for start in range(0, len(records), AT_ONCE):
                    await self._take(records[start : start + AT_ONCE])
                    await asyncio.sleep(0)  # A backlog must not starve the rest of the loop.
                self._positions = await positions(consumer)
                await asyncio.sleep(PAUSE_S)

    async def catch_up(self) -> None:
        """Returns once all that was in the topic at the call has been taken."""
        ends = await self._cluster.end_offsets(list(self._positions))
        while any(self._positions[part] < end for part, end in ends.items()):
            await asyncio.sleep(TICK_S)


class Log:
    """The log of decided cases. Every entry reaches the store from it, this worker's own too."""

    def __init__(self, cluster: Cluster, gateway: Gateway) -> None:
        self._cluster, self._gateway = cluster, gateway
        self._unread: dict[bytes, tuple[Decided, asyncio.Event]] = {}
        """This worker's own, by their encodings, which then need no parsing."""

    async def follower(self) -> Follower:
        """It resumes where the store is."""
        stored = self._gateway.store.log_offsets()
        partitions = await self._cluster.partitions(Internal.DECIDED)
        starts = {part: stored.get(part.partition, 0) for part in partitions}
        return Follower(self._cluster, starts, self._take)

    async def append(self, entry: Decided) -> None:
        """Returns once the entry has come back, and is in the store."""
        letter, is_stored = encoding.internal(entry), asyncio.Event()
        assert letter.value
        self._unread[letter.value] = entry, is_stored
        try:
            await self._cluster.send([letter])
            await is_stored.wait()
        finally:
            del self._unread[letter.value]

    async def _take(self, records: Records) -> None:
        entries = dict(_readable(records, self._read))
        offsets = {record.partition: record.offset + 1 for record in records}
        await self._gateway.inbox.absorb([*entries.values()], LogRead([*entries], offsets))
        for encoded in entries.keys() & self._unread.keys():
            self._unread[encoded][1].set()

    def _read(self, encoded: bytes) -> tuple[bytes, Decided]:
        own = self._unread.get(encoded)
        return encoded, own[0] if own else Decided.parse(encoded)


async def of_probes(cluster: Cluster, gateway: Gateway) -> Follower:
    """From now on: a probe matters only to a plan that is under way."""

    async def take(records: Records) -> None:
        for entry in _readable(records, Decided.parse):
            await gateway.planner.hear(entry)

    ends = await cluster.end_offsets(await cluster.partitions(Internal.PROBES))
    return Follower(cluster, ends, take)


async def of_marks(cluster: Cluster, gateway: Gateway) -> Follower:
    """Into the guards' memory, so that a session's next owner knows what it asked for."""

    async def take(records: Records) -> None:
        gateway.protector.remember(_readable(records, MARK.validate_json))

    return Follower(cluster, dict.fromkeys(await cluster.partitions(Internal.MARKS), 0), take)


async def of_news(cluster: Cluster, gateway: Gateway) -> Follower:
    """The release, withdrawals and links from their beginning; shadows from now on."""
    kinds: dict[bytes, type[News]] = {
        b"release": Release,
        b"withdrawal": Withdrawn,
        b"link": Watched,
    }
    shadows = await cluster.partitions(Outlet.SHADOW_VERDICTS)

    async def take(records: Records) -> None:
        for record in records:
            is_shadow = record.topic == shadows[0].topic
            kind = Verdict if is_shadow else kinds.get((record.key or b"").partition(b" ")[0])
            if kind and record.value:  # With no value, it only clears its key.
                read: Callable[[bytes], News] = kind.parse
                for news in _readable([record], read):
                    await gateway.inbox.hear(news)

    starts = dict.fromkeys(await cluster.partitions(Internal.CONTROL, Internal.LINKS), 0)
    return Follower(cluster, starts | await cluster.end_offsets(shadows), take)


def _readable(records: Records, parse: Callable[[bytes], T]) -> Iterator[T]:
    for record in records:
        try:
            yield parse(record.value or b"")
        except ValueError as error:
            log.error("Skipped %s:%d:%d: %s", record.topic, record.partition, record.offset, error)
