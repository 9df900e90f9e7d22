"""What a worker holds from one rebalance to the next: its partitions, and their state machines."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import Any

from aiokafka import ConsumerRecord, TopicPartition

from verdictgate.events import BadInputError
from verdictgate.flow.admission import Admission, Passage, memory_ms
from verdictgate.flow.decided import Decided
from verdictgate.flow.intake import Inlet, read_event
from verdictgate.flow.join import Join, Refuse, Settle, Tally
from verdictgate.flow.records import Reservation, Submitted, read_arrival
from verdictgate.policy import Policy
from verdictgate.runtime.cases.dossiers import MEMORY_BYTES, OpenDossiers
from verdictgate.runtime.cases.queue import CaseQueue
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.gateway import Gateway
from verdictgate.runtime.kafka import encoding
from verdictgate.runtime.kafka.cluster import Batch, Cluster, Offsets, Outgoing, partition_of
from verdictgate.runtime.kafka.followers import Log
from verdictgate.runtime.kafka.outbox import Outbox
from verdictgate.runtime.kafka.publisher import Publisher
from verdictgate.runtime.kafka.recovery import recent_input
from verdictgate.runtime.kafka.searches import SearchConsumers
from verdictgate.runtime.kafka.settings import Internal, Outlet

MAX_WAITING = 64
"""Cases waiting for the core. Beyond this they wait in Kafka."""
MAX_BACKLOG = 256
"""The same, with those that are decided and on their way into the log."""


class Assignment:
    """Nothing here outlives a rebalance. The next owner rebuilds it from the topics."""

    def __init__(
        self,
        gateway: Gateway,
        cluster: Cluster,
        log: Log,
        searches: SearchConsumers,
        partitions: Sequence[TopicPartition],
    ) -> None:
        self._gateway, self._cluster, self.partitions = gateway, cluster, partitions
        self._searches, self._publisher = searches, Publisher(gateway, cluster, log)
        self.queue = CaseQueue(gateway.decide, gateway.store, self._publish)
        self.handled: Offsets = {}
        self._admissions = {
            part: Admission(gateway.policy, gateway.protector.defences)
            for part in self.of(Internal.ADMISSIONS)
        }
        owned = self.of(Internal.JOINS)
        self._dossiers = {part: OpenDossiers(MEMORY_BYTES // len(owned)) for part in owned}
        self.joins = {
            part: Join(gateway.policy, gateway.store.recall, dossiers)
            for part, dossiers in self._dossiers.items()
        }
        self._outbox = Outbox(cluster, gateway.vitals, gateway.spawn)
        self._planning: set[asyncio.Task[Any]] = set()

    # The stages. Each takes one record, gives the records to send on, and never waits.

    def intake(self, record: ConsumerRecord) -> Iterator[Outgoing]:
        inlet = Inlet(record.topic.removeprefix(f"{self._cluster.settings.prefix}."))
        headers = {name: (value or b"").decode(errors="replace") for name, value in record.headers}
        # The record's own time, so that a backlog is judged as it would have been live.
        at_ms = min(record.timestamp, now_ms()) if (record.timestamp or 0) > 0 else now_ms()
        yield encoding.internal(read_event(inlet, record.value or b"", headers, at_ms))

    def admit(self, record: ConsumerRecord) -> Iterator[Outgoing]:
        submitted = Submitted.parse(record.value)
        admission = self._admissions[partition_of(record)]
        if submitted.awaits_address_screen:
            # Its marks need no storing: the next owner reads this record again.
            screened, _ = admission.screen_address(submitted)
            yield encoding.internal(screened)
        elif passage := admission.admit(submitted, now_ms()):
            self._outbox.hold(record, self._pass_on(passage))
        else:
            self._gateway.counters[Tally.REPEATS] += 1

    def join(self, record: ConsumerRecord) -> Iterator[Outgoing]:
        join = self.joins[partition_of(record)]
        for effect in join.apply(read_arrival(record.value or b""), record.offset, now_ms()):
            if isinstance(effect, Settle):
                self.queue.add(join, effect, record.timestamp)
            elif isinstance(effect, Refuse):
                yield self._dead(encoding.refused(effect, self._cluster.settings))
            else:
                self._gateway.counters[effect] += 1

    def handle(self, stage: "Stage", batch: Batch) -> None:
        outgoing: list[Outgoing] = []
        for record in batch:
            try:
                outgoing += stage(self, record)
            except BadInputError as error:
                outgoing.append(self._dead(encoding.unreadable(record, str(error))))
        if outgoing:
            self._outbox.forward(batch[0], outgoing)

    # What may be fetched, and what may be committed.

    def of(self, *names: StrEnum) -> list[TopicPartition]:
        topics = set(map(self._cluster.settings.topic, names))
        return [part for part in self.partitions if part.topic in topics]

    @property
    def open_joins(self) -> int:
        return sum(join.open_count for join in self.joins.values())

    def has_room_for(self, topics: Sequence[StrEnum]) -> bool:
        """Backpressure. A full join stops only admission: hits and timeouts are what empty it."""
        if self._outbox.is_full:
            return False
        if Internal.JOINS in topics:
            return self.queue.waiting < MAX_WAITING and self.queue.backlog < MAX_BACKLOG
        if Internal.ADMISSIONS in topics:
            return self.open_joins < self._gateway.policy.max_open_joins
        return True

    def floors(self) -> Offsets:
        """For each partition, the first record whose consequences are not all durable."""
        floors = self._outbox.floors(self.handled)
        for part, join in self.joins.items():
            if (floor := join.floor) is not None and part in floors:
                floors[part] = min(floors[part], floor)
        return floors

    # Beginning and ending.

    def adopt(self, policy: Policy) -> None:
        for admission in self._admissions.values():
            admission.adopt(policy)
        for join in self.joins.values():
            join.policy = policy

    async def recover(self) -> None:
        """Take up where the last owner left off. The store must have caught up with the log."""
        await self._publisher.recover(list(self.joins))
        span_ms = memory_ms(self._gateway.policy)
        async for record in recent_input(self._cluster, list(self._admissions), span_ms):
            with suppress(BadInputError):  # It became a dead letter the first time.
                self._admissions[partition_of(record)].recall(Submitted.parse(record.value))

    async def drained(self) -> None:
        for task in self._planning:  # Nothing here will join its probes. The next owner plans anew.
            task.cancel()
        await self.queue.drained()
        await self._outbox.drained()

    def close(self) -> None:
        self._outbox.close()
        for dossiers in self._dossiers.values():
            dossiers.close()

    # Sending.

    async def _pass_on(self, passage: Passage) -> None:
        task = asyncio.current_task()
        assert task

        async def dispatch(step: Passage) -> None:
            if step.admitted.is_probe:
                self._planning.add(task)
            await self._dispatch(step)

        try:
            if passage.marks:
                await self._outbox.send([encoding.marked(mark) for mark in passage.marks])
            await self._gateway.carry(passage, dispatch)
        finally:
            self._planning.discard(task)

    async def _dispatch(self, passage: Passage) -> None:
        """1. The id's reservation. 2. The search requests. 3. The query, whose wait then starts."""
        requests, admitted, _ = passage
        submitted, send = admitted.submitted, self._outbox.send
        if requests:
            await self._searches.listening()
            await send([encoding.internal(Reservation.of(submitted.query, now_ms()))])
            await send(
                [
                    encoding.public(Outlet.SEARCH_REQUESTS, each.query_id, each, submitted.trace)
                    for each in requests
                ]
            )
        # A source is timed from here, so that our own delays never make it look slow.
        await send([encoding.internal(admitted.model_copy(update={"asked_ms": now_ms()}))])

    async def _publish(self, entry: Decided) -> None:
        await self._publisher.publish(entry, self.queue.lag_ms() if self.queue.waiting else 0)

    def _dead(self, letter: Outgoing) -> Outgoing:
        self._gateway.counters["dead_letters"] += 1
        return letter


Stage = Callable[[Assignment, ConsumerRecord], Iterator[Outgoing]]
