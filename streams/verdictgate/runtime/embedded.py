"""The embedded driver: one process, SQLite and no broker.

A verdict is stored before anyone hears of it. Queries that are still waiting for hits are decided
on a clean stop, and lost on a kill.
"""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, closing
from itertools import count
from pathlib import Path
from typing import Any

from verdictgate.deciding import Decider
from verdictgate.events import SearchRequest, Verdict
from verdictgate.flow.admission import Admission, Passage
from verdictgate.flow.decided import Decided
from verdictgate.flow.join import Join, Refuse, Settle, Tally
from verdictgate.flow.records import Arrival, Awaiting, Inbound, Revisit, Submitted, Withdrawn
from verdictgate.masking.logs import concerning
from verdictgate.protection import cache as caching
from verdictgate.runtime.cases.dossiers import OpenDossiers
from verdictgate.runtime.cases.queue import CaseQueue
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.errors import UnavailableError
from verdictgate.runtime.gateway import TICK_S, Gateway
from verdictgate.runtime.inbox import News
from verdictgate.runtime.releases.loaded import LoadedPolicy
from verdictgate.runtime.releases.policy_file import PolicyFile
from verdictgate.runtime.revisions.casebook import ALONE, Duty
from verdictgate.runtime.store import Store
from verdictgate.runtime.upkeep import keep_pruned
from verdictgate.runtime.vitals import STALL_S

log = logging.getLogger(__name__)

STORE_NAME = "embedded.sqlite"
MAX_BACKLOG = 512
DRAIN_S = 3


class EmbeddedGateway(Gateway):
    def __init__(
        self,
        decider: Decider,
        data_dir: Path,
        stall_s: float = STALL_S,
        cache: caching.Store | None = None,
        file: PolicyFile | None = None,
        *,
        runs_sources: bool = True,
    ) -> None:
        super().__init__(decider, data_dir, stall_s, cache, file, runs_sources=runs_sources)
        self.store = Store(data_dir / STORE_NAME)
        self.protector.remember(self.store.marks())
        self._dossiers = OpenDossiers()
        defences = self.protector.defences
        self._admission = Admission(self.policy, defences, defences.memory)
        self._join = Join(self.policy, self.store.recall, self._dossiers)
        self._queue = CaseQueue(self.decide, self.store, self._publish)
        self._positions = count()
        self._searches: set[asyncio.Task[None]] = set()
        self._plans: set[asyncio.Task[None]] = set()

    @property
    def ready(self) -> bool:
        return self._queue.backlog + len(self._plans) < MAX_BACKLOG

    @property
    def open_joins(self) -> int:
        return self._join.open_count

    @property
    def lag_ms(self) -> int:
        return self._queue.lag_ms()

    async def arbitrate(self, submitted: Submitted) -> Verdict:
        # No retriever hears this gateway's search requests, so only its own sources are asked.
        return await super().arbitrate(submitted.model_copy(update={"final": True}))

    async def accept(self, record: Inbound) -> None:
        if isinstance(record, Withdrawn):
            await self.share(record)
            return
        is_full = len(self._dossiers) >= self.policy.max_open_joins
        if not self.ready or (is_full and record.key not in self._dossiers):
            raise UnavailableError("too many queries are waiting")
        if isinstance(record, Submitted):
            self._admit(record)
            # A query with no plan is in the join before its caller hears back.
            await asyncio.sleep(0)
        else:
            self._apply(record)

    async def share(self, news: News) -> None:
        await self.inbox.hear(news)

    async def catch_up(self) -> None:
        await asyncio.sleep(0)  # There is no other worker to hear from.

    async def _revisit(self, revisit: Revisit) -> None:
        self._apply(revisit)

    def _duty(self) -> Duty:
        return ALONE

    def _adopt(self, stable: LoadedPolicy) -> None:
        super()._adopt(stable)
        self._admission.adopt(stable.policy)
        self._join.policy = stable.policy

    def _admit(self, submitted: Submitted) -> None:
        submitted, marks = self._admission.screen_address(submitted)
        passage = self._admission.admit(submitted, now_ms(), self.own_sources.names)
        if passage is None:
            self.counters[Tally.REPEATS] += 1
            return
        self.store.put_marks([*marks, *passage.marks])
        self._start(self.carry(passage, self._dispatch), self._plans)

    async def _dispatch(self, passage: Passage) -> None:
        self._apply(passage.admitted.model_copy(update={"asked_ms": now_ms()}))
        served = self.own_sources.names
        for request in passage.requests:
            if request.source in served:
                self._start(self._search(request), self._searches)

    async def _search(self, request: SearchRequest) -> None:
        async for reply in self.own_sources.replies(request):
            self._apply(reply)

    def _start(self, work: Coroutine[Any, Any, None], among: set[asyncio.Task[None]]) -> None:
        among.add(task := self.spawn(work))
        task.add_done_callback(among.remove)

    async def _drain(self) -> None:
        """Our own sources get a moment to answer. Then every query is decided with what it has."""
        if under_way := self._plans | self._searches:
            await asyncio.wait(under_way, timeout=DRAIN_S)
        while self._plans or self._queue.unsettled or self._time_out("hits", sys.maxsize):
            self._time_out("hits", sys.maxsize)
            await self._queue.drained()
            await asyncio.sleep(TICK_S if self._plans else 0)

    @asynccontextmanager
    async def _driving(self) -> AsyncIterator[None]:
        with closing(self.store), closing(self._dossiers):
            async with (
                self._opened(),
                self.background(self._queue.run()),
                self.background(self._keep_time()),
            ):
                await self._begin()
                try:
                    yield
                    await self._drain()
                finally:
                    for task in self._plans | self._searches:
                        task.cancel()

    async def _keep_time(self) -> None:
        while True:
            self._time_out("hits", now_ms())
            self._time_out("query", now_ms())
            await asyncio.sleep(TICK_S)

    def _time_out(self, awaiting: Awaiting, until_ms: int) -> int:
        # While hits are being turned away, their absence is not the source's fault.
        timeouts = self._join.due(awaiting, until_ms, MAX_BACKLOG // 2 - self._queue.backlog)
        for timeout in timeouts:
            self._apply(timeout)
        return len(timeouts)

    def _apply(self, arrival: Arrival) -> None:
        for effect in self._join.apply(arrival, next(self._positions), now_ms()):
            if isinstance(effect, Settle):
                self._queue.add(self._join, effect, now_ms())
            elif isinstance(effect, Refuse):
                with concerning(*arrival.key):
                    log.warning("Refused an event: %s", effect.cause)
                self.counters["dead_letters"] += 1
            else:
                self.counters[effect] += 1

    async def _publish(self, entry: Decided) -> None:
        if entry.is_probe:
            await self.planner.hear(entry)
        else:
            await self.inbox.absorb([entry])
            self.count(entry)


class Visitor(EmbeddedGateway):
    """Decides a few queries in a data folder that a gateway may be serving, and changes no more.

    Its verdicts go into that gateway's store, and so are revised like the rest. It keeps to its own
    policy, and leaves the release, the revising and the pruning to the gateway.
    """

    async def _begin(self) -> None:
        """The release is not a visitor's to set."""

    async def _run_chores(self) -> None:
        if not self.policies.is_agreed:  # No gateway has ever served here.
            await keep_pruned(self.store, self.inbox.book, self.policies)
