"""A connection to the cluster: sending, making topics, and reading outside the consumer group."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from enum import StrEnum
from typing import Any, NamedTuple, Self, TypeVar

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import KafkaError, KafkaTimeoutError, TopicAlreadyExistsError, for_code

from verdictgate.flow.intake import Inlet
from verdictgate.policy.protection import LONGEST_MARK, in_ms
from verdictgate.runtime.errors import GatewayError
from verdictgate.runtime.kafka.quiet import quieten
from verdictgate.runtime.kafka.settings import Internal, KafkaSettings, Outlet

log = logging.getLogger(__name__)

MAX_RECORD_BYTES = 16 * 1024 * 1024
"""Room for the largest case that the join accepts, with its verdict and feedback."""
PARTITIONS = 6
RETRY_S = 0.25
SESSION_MS = 6_000
"""The pause after a member of a group is killed. Brokers allow no less by default."""
HEARTBEAT_MS = 500
POLL_MS = 500
"""How long a fetch waits for records. The broker answers as soon as there is one."""
DRAIN_BEFORE_FETCH_S = 60

T = TypeVar("T")
Offsets = dict[TopicPartition, int]
Batch = Sequence[ConsumerRecord]
"""Records of one partition, in order."""


class Outgoing(NamedTuple):
    topic: StrEnum
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes]] = ()


def partition_of(record: ConsumerRecord) -> TopicPartition:
    return TopicPartition(record.topic, record.partition)


async def positions(reader: AIOKafkaConsumer) -> Offsets:
    """These, unlike records' offsets, also move past transaction markers and aborted records."""
    return {part: await reader.position(part) for part in reader.assignment()}


async def patiently(ask: Callable[[], Awaitable[T]]) -> T:
    """Ask until the cluster answers. The caller bounds the wait."""
    while True:
        try:
            return await ask()
        except (KafkaError, TimeoutError) as error:
            log.warning("Asking Kafka again after %r", error)
            await asyncio.sleep(RETRY_S)


class Cluster:
    def __init__(self, settings: KafkaSettings) -> None:
        self.settings = settings
        self._options = settings.client_options()
        self._admin = AIOKafkaAdminClient(**self._options)
        self._offsets = AIOKafkaConsumer(**consumer_options(self._options))
        self._producer = AIOKafkaProducer(
            enable_idempotence=True,
            max_request_size=MAX_RECORD_BYTES,
            max_batch_size=256 * 1024,
            **self._options,
        )
        # aiokafka has no setting for this. It would drop what has had no leader for 40 s, as in a
        # slow restart of the broker. Our callers bound the wait themselves.
        self._producer._message_accumulator._batch_ttl = math.inf

    @classmethod
    @asynccontextmanager
    async def connected(cls, settings: KafkaSettings) -> AsyncIterator[Self]:
        quieten("aiokafka", __name__)
        cluster = cls(settings)
        async with AsyncExitStack() as stack:
            stack.push_async_callback(cluster._close)
            try:
                await cluster._admin.start()
                await cluster._offsets.start()
                await cluster._producer.start()
            except (KafkaError, OSError, ValueError) as error:
                raise GatewayError(
                    f"cannot connect to Kafka at {settings.broker}: {error}. "
                    "Check --broker, and the TLS and SASL flags."
                ) from None
            yield cluster

    async def identity(self) -> str:
        return str((await self._admin.describe_cluster())["cluster_id"])

    async def log_name(self) -> str:
        """One for each log, so that a data folder can serve another cluster unharmed."""
        return f"kafka-{await self.identity()}-{self.settings.prefix}"

    async def create_topics(self, partitions: int, retention_hours: float) -> None:
        """Make those that are missing. One that exists is left as it is."""
        replicas = min(3, len((await self._admin.describe_cluster())["brokers"]))
        existing = set(await self._admin.list_topics())
        public = {"max.message.bytes": str(MAX_RECORD_BYTES)}
        internal = public | {"retention.ms": str(round(retention_hours * 3_600_000))}
        configs = {self.settings.topic(name): public for name in (*Inlet, *Outlet)}
        configs |= {self.settings.topic(name): internal for name in Internal}
        configs[self.settings.topic(Internal.MARKS)] = {
            "cleanup.policy": "compact,delete",
            "retention.ms": str(in_ms(LONGEST_MARK)),
        }
        configs[self.settings.topic(Internal.CONTROL)] = public | {"cleanup.policy": "compact"}
        configs[self.settings.topic(Internal.LINKS)] = internal | {
            "cleanup.policy": "compact,delete"
        }
        if missing := [
            NewTopic(name, partitions, replicas, topic_configs=config)
            for name, config in configs.items()
            if name not in existing
        ]:
            for name, code, message in (await self._admin.create_topics(missing)).topic_errors:
                if code and for_code(code) is not TopicAlreadyExistsError:
                    raise GatewayError(f"cannot create the topic {name}: {message}")
        await self.partitions(*Inlet, *Outlet, *Internal)

    async def partitions(self, *names: StrEnum) -> list[TopicPartition]:
        return [
            TopicPartition(topic, number)
            for topic in map(self.settings.topic, names)
            for number in await self._producer.partitions_for(topic)
        ]

    async def send(self, records: Iterable[Outgoing]) -> None:
        """Returns once the broker has acknowledged them all, and raises if it refuses one."""
        await (await self.enqueue(records))

    async def enqueue(self, records: Iterable[Outgoing]) -> Awaitable[object]:
        """Returns once their order is fixed. What it returns ends as `send` does."""
        return asyncio.gather(*[await self._enqueue(record) for record in records])

    async def end_offsets(self, partitions: Sequence[TopicPartition]) -> Offsets:
        """Where each partition ends for a reader of committed records."""
        return dict(await patiently(lambda: self._offsets.end_offsets(list(partitions))))

    async def committed(self, partitions: Sequence[TopicPartition]) -> Offsets:
        """How far the workers have finished with each partition; 0 where they have not begun."""
        if not partitions:  # To Kafka, none means all.
            return {}
        found = await patiently(
            lambda: self._admin.list_consumer_group_offsets(self.settings.prefix, None, partitions)
        )
        return {part: max(found[part].offset, 0) if part in found else 0 for part in partitions}

    @asynccontextmanager
    async def reader(self, starts: Mapping[TopicPartition, int]) -> AsyncIterator[AIOKafkaConsumer]:
        """A consumer in no group. A start that is no longer there means the oldest record."""
        consumer = AIOKafkaConsumer(**consumer_options(self._options))
        try:
            await patiently(consumer.start)
            # aiokafka would soon fetch without a partition that still has records to give. Among
            # quiet ones that fetch waits in full, and the busy partition waits behind it.
            consumer._fetcher._prefetch_backoff = DRAIN_BEFORE_FETCH_S
            consumer.assign(list(starts))
            for partition, offset in starts.items():
                consumer.seek(partition, offset)
            yield consumer
        finally:
            # With the broker away, `stop` ends early in a CancelledError, which would hide the
            # caller's own error.
            await asyncio.wait([asyncio.ensure_future(consumer.stop())])
            await consumer._client.close()

    async def read(self, starts: Offsets, ends: Offsets) -> AsyncIterator[ConsumerRecord]:
        """The records from each start up to each end."""
        unread = {part: start for part, start in starts.items() if start < ends[part]}
        if not unread:
            return
        async with self.reader(unread) as consumer:
            while unread:
                for part, records in (await consumer.getmany(timeout_ms=POLL_MS)).items():
                    for record in records:
                        if record.offset < ends[part]:
                            yield record
                for part in list(unread):
                    if await consumer.position(part) >= ends[part]:
                        del unread[part]
                        consumer.pause(part)

    async def offsets_at(self, times_ms: Mapping[TopicPartition, int]) -> Offsets:
        """The first offset at or after each time, for the partitions that have one."""
        times = {part: max(time_ms, 0) for part, time_ms in times_ms.items()}
        found = await patiently(lambda: self._offsets.offsets_for_times(times))
        return {part: first.offset for part, first in found.items() if first}

    async def _enqueue(self, record: Outgoing) -> Any:
        """While the broker is away the buffer fills, and aiokafka gives up without queueing."""
        topic, headers = self.settings.topic(record.topic), list(record.headers)
        while True:
            with suppress(KafkaTimeoutError):
                return await self._producer.send(topic, record.value, record.key, headers=headers)

    async def _close(self) -> None:
        await self._admin.close()
        await self._offsets.stop()
        # Stopping flushes, which never ends while the broker is away.
        await asyncio.wait([asyncio.ensure_future(self._producer.stop())], timeout=5)


def member_options(group: str, client_options: Mapping[str, Any]) -> dict[str, Any]:
    """For a consumer in a group."""
    timing = {"session_timeout_ms": SESSION_MS, "heartbeat_interval_ms": HEARTBEAT_MS}
    return {"group_id": group, **timing, **consumer_options(client_options)}


def consumer_options(client_options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        **client_options,
        "auto_offset_reset": "earliest",
        "enable_auto_commit": False,
        "isolation_level": "read_committed",
        "fetch_max_wait_ms": POLL_MS,
        "consumer_timeout_ms": 4 * POLL_MS,  # Only how often an idle fetcher looks round.
    }
