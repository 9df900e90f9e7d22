"""Faust, bent to our guarantees. All use of Faust's private API is here, and its version is pinned.

Faust keeps the worker in its consumer group, assigns the partitions and runs the agents. Left to
itself it would also commit a record as soon as an agent had seen it, read aborted transactions, and
miss fatal group errors. So fetching and committing are taken from it: the worker reads the topics
itself, hands each batch to the agents with `Group.deliver`, and says what to commit.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

import faust
import faust.app
from aiokafka import AIOKafkaConsumer, TopicPartition
from faust.transport.drivers import aiokafka as driver
from faust.types import TP

from verdictgate.runtime.errors import GatewayError
from verdictgate.runtime.kafka.cluster import POLL_MS, Batch, Offsets, member_options
from verdictgate.runtime.kafka.settings import KafkaSettings

T = TypeVar("T")
Handler = Callable[[Batch], None]


class Member(Protocol):
    """Hears of rebalances. Each takes every partition away, then deals them out again."""

    def assigned(self, partitions: Sequence[TopicPartition]) -> None: ...

    async def revoked(self) -> None: ...


class Group:
    """This worker's place in the consumer group. Each stage is an agent over its topics."""

    def __init__(
        self,
        settings: KafkaSettings,
        data_dir: Path,
        member: Member,
        stages: Mapping[str, tuple[Sequence[str], Handler]],
    ) -> None:
        self._app: Any = _App(
            settings.prefix,
            datadir=data_dir / "faust",
            web_enabled=False,
            topic_allow_declare=False,
            topic_disable_leader=True,
            stream_wait_empty=False,
            key_serializer="raw",
            value_serializer="raw",
            loop=asyncio.get_running_loop(),
        )
        self._app.member, self._app.client_options = member, settings.client_options()
        self._channels: dict[str, Any] = {}
        """By topic: that of the agent which takes it."""
        for name, (topics, handle) in stages.items():
            channel = self._app.topic(*topics, acks=False)
            self._app.agent(channel, name=name)(self._agent(topics, handle))

    @asynccontextmanager
    async def joined(self) -> AsyncIterator[None]:
        """Leaving the block leaves the group, so that the others take over at once."""
        try:
            yield
        finally:
            await asyncio.wait([asyncio.ensure_future(self._app.stop())], timeout=10)

    async def run(self) -> None:
        """Raises if Faust stops."""
        await self._app.start()
        await self._app.wait_until_stopped()
        raise GatewayError(f"the Kafka consumer stopped: {self._app.crash_reason!r}")

    async def flowing(self) -> None:
        """Until Faust has finished a rebalance, its streams drop what they are given."""
        while self._app.rebalancing or not self._app.flow_control.is_active():
            await asyncio.sleep(0.01)

    async def stay(self, partitions: Sequence[TopicPartition]) -> None:
        """Keeps the worker in the group, and raises the group's errors."""
        await self._on_thread(_poll_for_nothing(self._consumer, partitions))

    async def deliver(self, batch: Batch) -> None:
        """Returns once its topic's agent has handled it."""
        handled = asyncio.Future[None]()
        await self._channels[batch[0].topic].put((batch, handled))
        await handled

    async def committed(self, partitions: Sequence[TopicPartition]) -> Offsets:
        """Where this worker is to resume."""
        found = await self._on_thread(
            self._consumer._coordinator.fetch_committed_offsets(list(partitions))
        )
        return {part: found[part].offset if part in found else 0 for part in partitions}

    async def commit(self, offsets: Offsets) -> None:
        await self._on_thread(self._consumer.commit(offsets))

    def _agent(
        self, topics: Sequence[str], handle: Handler
    ) -> Callable[[Any], Coroutine[Any, Any, None]]:
        async def agent(stream: Any) -> None:
            self._channels |= dict.fromkeys(topics, stream.channel)
            async for batch, handled in stream:
                if handled.cancelled():
                    continue
                try:
                    handle(batch)
                except Exception as error:  # Faust would log it and skip the batch.
                    handled.set_exception(error)
                else:
                    handled.set_result(None)

        return agent

    @property
    def _consumer(self) -> Any:
        return self._app.consumer._thread._ensure_consumer()

    async def _on_thread(self, call: Coroutine[Any, Any, T]) -> T:
        loop = self._app.consumer._thread.thread_loop
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, loop))


async def _poll_for_nothing(consumer: Any, partitions: Sequence[TopicPartition]) -> None:
    consumer.pause(*partitions)
    while True:
        await consumer.getmany(timeout_ms=POLL_MS)


class _Thread(driver.AIOKafkaConsumerThread):
    def _create_worker_consumer(self, transport: Any) -> Any:
        app: Any = self.app
        return AIOKafkaConsumer(
            partition_assignment_strategy=[app.assignor],
            rebalance_timeout_ms=30_000,
            **member_options(app.conf.id, app.client_options),
        )


class _Consumer(driver.Consumer):
    app: Any

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        await self.app.member.revoked()
        await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: set[TP], generation_id: int = 0) -> None:
        await super().on_partitions_assigned(assigned, generation_id)
        self.app.member.assigned([TopicPartition(*partition) for partition in assigned])

    async def _drain_messages(self, fetcher: Any) -> None:
        """The worker fetches."""

    async def perform_seek(self) -> None:
        """This consumer reads nothing."""

    async def verify_all_partitions_active(self) -> None:
        """This goes by Faust's own commits, of which there are none."""


class _Transport(driver.Transport):
    Consumer = _Consumer


class _ConsumeOnly(faust.app.BootStrategy):
    enable_kafka_producer = False


class _App(faust.App):
    BootStrategy = _ConsumeOnly
    member: Member
    client_options: dict[str, Any]

    def _new_transport(self) -> _Transport:
        return _Transport(self.conf.broker_consumer, self)
