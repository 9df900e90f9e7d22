"""One worker of the Kafka driver: its life from start, through rebalances, to stop."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from enum import StrEnum
from functools import partial
from pathlib import Path

from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from verdictgate.deciding import Decider
from verdictgate.flow.intake import Inlet
from verdictgate.flow.records import Inbound, Revisit, Withdrawn
from verdictgate.policy import Policy
from verdictgate.protection import cache as caching
from verdictgate.rollout import Release
from verdictgate.runtime.errors import UnavailableError
from verdictgate.runtime.gateway import PATIENCE_S, Gateway
from verdictgate.runtime.inbox import News
from verdictgate.runtime.kafka import encoding, followers
from verdictgate.runtime.kafka.assignment import Assignment, Stage
from verdictgate.runtime.kafka.cluster import (
    PARTITIONS,
    POLL_MS,
    Batch,
    Cluster,
    Offsets,
    partition_of,
    patiently,
    positions,
)
from verdictgate.runtime.kafka.deadlines import keep_deadlines
from verdictgate.runtime.kafka.faust_adapter import Group
from verdictgate.runtime.kafka.searches import SearchConsumers
from verdictgate.runtime.kafka.settings import Internal, KafkaSettings
from verdictgate.runtime.releases.loaded import LoadedPolicy
from verdictgate.runtime.releases.policy_file import PolicyFile
from verdictgate.runtime.revisions.casebook import IDLE, Duty
from verdictgate.runtime.store import Store
from verdictgate.runtime.vitals import STALL_S

log = logging.getLogger(__name__)

COMMIT_S = 0.1
"""Short, because other workers' deadlines wait on these commits."""
RECOMMIT_S = 2
"""Committing even when nothing has moved shows that the broker is there."""
MAX_FETCHED = 200
PAUSE_S = 0.05
HANDOVER_S = 3
DRAIN_S = 15
READERS: list[list[StrEnum]] = [
    [Inlet.QUERIES],
    [Inlet.LIVE_HITS, Inlet.RAG_HITS],
    [Inlet.FEEDBACK, Inlet.WITHDRAWALS],
    [Internal.ADMISSIONS],
    [Internal.JOINS],
]
"""The topics that are fetched together. A fetch costs CPU for every partition that it names."""


class KafkaGateway(Gateway):
    """A send that the broker refuses stops the worker, with its record's offset uncommitted."""

    def __init__(
        self,
        decider: Decider,
        data_dir: Path,
        settings: KafkaSettings,
        partitions: int = PARTITIONS,
        stall_s: float = STALL_S,
        cache: caching.Store | None = None,
        file: PolicyFile | None = None,
        *,
        runs_sources: bool = True,
    ) -> None:
        super().__init__(decider, data_dir, stall_s, cache, file, runs_sources=runs_sources)
        self._data_dir, self._settings, self._partitions = data_dir, settings, partitions
        self._assignment: Assignment | None = None
        self._serving: asyncio.Task[None] | None = None
        self._revocation = asyncio.Event()
        self._stopping = False

    @property
    def ready(self) -> bool:
        is_cut_off = "committing" in self.vitals.stuck(RECOMMIT_S)
        return self._assignment is not None and not self._revocation.is_set() and not is_cut_off

    @property
    def open_joins(self) -> int:
        return self._assignment.open_joins if self._assignment else 0

    @property
    def lag_ms(self) -> int | None:
        return self._assignment.queue.lag_ms() if self._assignment else None

    async def accept(self, record: Inbound) -> None:
        try:
            async with asyncio.timeout(PATIENCE_S):
                await self._cluster.send([encoding.internal(record)])
                if isinstance(record, Withdrawn):  # The caller's next query must not cite it.
                    await self.inbox.hear(record)
        except (KafkaError, TimeoutError) as error:
            raise UnavailableError(f"Kafka did not take the event: {error!r}") from None

    async def share(self, news: News) -> None:
        held = self.release
        await self._cluster.send([encoding.shared(news)])
        await self.inbox.hear(news)
        if isinstance(news, Release) and held.version < news.version:
            await self._cluster.send([encoding.shared(held)._replace(value=None)])

    async def catch_up(self) -> None:
        await asyncio.gather(*(follower.catch_up() for follower in self._followers))

    async def _begin(self) -> None:
        """A worker that was given no policy must not set the others back to the defaults."""
        is_given = self._file or self._own_policy.fingerprint != Policy().fingerprint
        await self.control.begin(self._own_policy if is_given else None)

    async def _revisit(self, revisit: Revisit) -> None:
        await self._cluster.send([encoding.internal(revisit)])

    def _duty(self) -> Duty:
        """Follows the join's partitions, which the group has already shared out."""
        if self._assignment is None:
            return IDLE
        return Duty(self._join_count, frozenset(part.partition for part in self._assignment.joins))

    def _adopt(self, stable: LoadedPolicy) -> None:
        super()._adopt(stable)
        if self._assignment:
            self._assignment.adopt(stable.policy)

    @asynccontextmanager
    async def _driving(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            self._cluster = await stack.enter_async_context(Cluster.connected(self._settings))
            await self._cluster.create_topics(self._partitions, self.policy.retention_hours)
            name = f"{await self._cluster.log_name()}.sqlite"
            self.store = stack.enter_context(closing(Store(self._data_dir / name)))
            await stack.enter_async_context(self._opened())
            self._join_count = len(await self._cluster.partitions(Internal.JOINS))
            await self._follow_shared_topics(stack)
            await self._begin()
            self._searches = SearchConsumers(self._cluster, self.own_sources)
            await stack.enter_async_context(self.background(self._searches.run()))
            await self._searches.listening()
            self._group = self._new_group()
            await stack.enter_async_context(self._group.joined())
            await stack.enter_async_context(self.background(self._group.run()))
            await stack.enter_async_context(self.background(self._watch_rebalances()))
            try:
                yield
            finally:
                self._stopping = True
            await self.revoked()

    async def _follow_shared_topics(self, stack: AsyncExitStack) -> None:
        """Before joining, so that a new worker's reading does not hold up the group's work."""
        self._log = followers.Log(self._cluster, self)
        self._followers = [
            await followers.of_news(self._cluster, self),
            await self._log.follower(),
            await followers.of_probes(self._cluster, self),
            await followers.of_marks(self._cluster, self),
        ]
        # After the log's offsets are read, as another worker may share the file.
        self.protector.remember(self.store.marks())
        for follower in self._followers:
            await stack.enter_async_context(self.background(follower.run()))
            await follower.catch_up()

    def _new_group(self) -> Group:
        topic = self._settings.topic
        stages = {
            "intake": ([*map(topic, Inlet)], partial(self._handle, Assignment.intake)),
            "admission": ([topic(Internal.ADMISSIONS)], partial(self._handle, Assignment.admit)),
            "join": ([topic(Internal.JOINS)], partial(self._handle, Assignment.join)),
        }
        return Group(self._settings, self._data_dir, self, stages)

    def _handle(self, stage: Stage, batch: Batch) -> None:
        if self._assignment:
            self._assignment.handle(stage, batch)

    def assigned(self, partitions: Sequence[TopicPartition]) -> None:
        if not self._stopping:
            self._revocation.clear()
            self._serving = self.spawn(self._serve(partitions))

    async def revoked(self) -> None:
        self._revocation.set()
        if self._serving:
            await asyncio.wait([self._serving])

    async def _serve(self, partitions: Sequence[TopicPartition]) -> None:
        """Until the next rebalance. What is left unfinished lies above the committed offsets."""
        with closing(
            Assignment(self, self._cluster, self._log, self._searches, partitions)
        ) as assignment:
            async with self.background(assignment.queue.run()):
                async with self.background(self._work(assignment)):
                    await self._revocation.wait()
                self._assignment = None
                if not self._stopping:
                    assignment.queue.drop_waiting()
                with suppress(TimeoutError):
                    async with asyncio.timeout(DRAIN_S if self._stopping else HANDOVER_S):
                        await assignment.drained()
            with suppress(TimeoutError):
                async with asyncio.timeout(HANDOVER_S):
                    await self._commit(assignment.floors())

    async def _work(self, assignment: Assignment) -> None:
        # The join must know what the last owner decided before it reads anything again.
        await self.catch_up()
        await assignment.recover()
        resumes = await patiently(lambda: self._group.committed(assignment.partitions))
        await self._group.flowing()
        assignment.adopt(self.policy)
        self._assignment = assignment
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._group.stay(assignment.partitions))
            for topics in READERS:
                if starts := {part: resumes[part] for part in assignment.of(*topics)}:
                    tasks.create_task(self._pump(assignment, topics, starts))
            tasks.create_task(self._keep_committing(assignment))
            tasks.create_task(keep_deadlines(self._cluster, assignment.joins.values(), "hits"))
            tasks.create_task(keep_deadlines(self._cluster, assignment.joins.values(), "query"))

    async def _pump(self, assignment: Assignment, topics: list[StrEnum], starts: Offsets) -> None:
        async with self._cluster.reader(starts) as reader:
            while True:
                while not assignment.has_room_for(topics):
                    await asyncio.sleep(PAUSE_S)
                with self.vitals.watch("fetching"):
                    fetched = await reader.getmany(timeout_ms=POLL_MS, max_records=MAX_FETCHED)
                    for batch in fetched.values():
                        await self._group.deliver(batch)
                        assignment.handled[partition_of(batch[0])] = batch[-1].offset + 1
                    assignment.handled |= await positions(reader)

    async def _keep_committing(self, assignment: Assignment) -> None:
        committed: Offsets = {}
        committed_at = time.monotonic()
        while True:
            await asyncio.sleep(COMMIT_S)
            if time.monotonic() > committed_at + RECOMMIT_S:
                committed = {}
            if moved := dict(assignment.floors().items() - committed.items()):
                with self.vitals.watch("committing"):
                    while not await self._commit(moved):
                        await asyncio.sleep(COMMIT_S)
                committed, committed_at = committed | moved, time.monotonic()

    async def _commit(self, offsets: Offsets) -> bool:
        try:
            if offsets:
                await self._group.commit(offsets)
        except KafkaError as error:
            log.info("Could not commit, as happens in a rebalance: %r", error)
            return False
        return True

    async def _watch_rebalances(self) -> None:
        while True:
            with self.vitals.watch("rebalancing"):
                while self._assignment is None:
                    await asyncio.sleep(COMMIT_S)
            await self._revocation.wait()
            await asyncio.sleep(COMMIT_S)
