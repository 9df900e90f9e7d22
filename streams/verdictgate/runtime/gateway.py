"""What the two drivers share, and all that the HTTP layer knows of them."""

import asyncio
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    aclosing,
    asynccontextmanager,
    closing,
)
from pathlib import Path
from typing import Any, Self

from verdictgate.deciding import Decider, is_follow_up
from verdictgate.events import Hit, Level, Verdict, Withdrawal
from verdictgate.flow.admission import Passage
from verdictgate.flow.codes import Shortfall
from verdictgate.flow.decided import Decided, Judgement
from verdictgate.flow.dossier import Dossier
from verdictgate.flow.join import Tally
from verdictgate.flow.records import Inbound, QueryKey, Revisit, Submitted, Withdrawn
from verdictgate.flow.reliance import Urgency
from verdictgate.policy import Policy, PolicyError
from verdictgate.policy.protection import in_ms
from verdictgate.protection import cache as caching
from verdictgate.rollout import Release
from verdictgate.runtime import planner, shadow
from verdictgate.runtime.audience import Audience
from verdictgate.runtime.casebook import Casebook, Duty
from verdictgate.runtime.chamber import Chamber
from verdictgate.runtime.clerk import Clerk, News
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.errors import GatewayError, ReusedIdError, UnavailableError
from verdictgate.runtime.helm import Helm
from verdictgate.runtime.interpreter import tuned_for_serving
from verdictgate.runtime.judge import Aside, Judge
from verdictgate.runtime.pilot import Pilot
from verdictgate.runtime.policy_file import PolicyFile
from verdictgate.runtime.protector import Protector
from verdictgate.runtime.scorer import Scorer
from verdictgate.runtime.store import LogRead, Store
from verdictgate.runtime.suppliers import Suppliers
from verdictgate.runtime.vitals import STALL_S, Vitals

COUNTERS = (
    "verdicts",
    "revisions",
    "failed_decisions",
    "dead_letters",
    "cached_replies",
    "cached_verdicts",
    *shadow.COUNTERS,
    *planner.COUNTERS,
    *map(str, Tally),
)
TICK_S = 0.02
"""How often deadlines are looked at."""
PATIENCE_S = 30
"""How long a request waits for its verdict after its deadline."""
PRUNE_BATCH = 200
LOAD_TICK_S = 0.1
JARGON_TICK_S = 1


class Gateway(ABC):
    """A driver, less its transport. Use it inside `async with gateway.running()`."""

    store: Store
    clerk: Clerk
    pilot: Pilot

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
        """`file` is where the decider's policy came from. Raises `PolicyError`."""
        self.vitals = Vitals(stall_s)
        self.audience = Audience()
        self.counters = Counter(dict.fromkeys(COUNTERS, 0))
        self.observers: list[Callable[[Decided], None]] = []
        """Each is called once for each entry that this worker decides. None may block."""
        self._cache, self._file = cache or caching.MemoryStore(), file
        entries = caching.Entries(self._cache)
        self.suppliers = Suppliers(data_dir, decider.policy, enabled=runs_sources)
        self.helm = Helm(decider, file, data_dir, entries, self.suppliers)
        self.helm.on_new_stable = self._adopt
        self.protector = Protector(self.helm.stable, entries, self.suppliers, self.counters)
        self.planner = planner.Planner(
            self.helm.stable, self.protector, self.suppliers, self.counters
        )
        self.judge = Judge(self.helm, self.protector, self.vitals, self.counters)
        self._own_policy = self.helm.stable.text
        self._tasks = asyncio.TaskGroup()

    @property
    def policy(self) -> Policy:
        """The stable one, which a reload or a rollout may replace."""
        return self.helm.stable.policy

    @property
    def release(self) -> Release:
        return self.helm.release

    @abstractmethod
    def _driving(self) -> AbstractAsyncContextManager[None]:
        """Opens `store`, enters `_opened`, and starts the stages. A clean exit drains them."""

    @abstractmethod
    async def accept(self, record: Inbound) -> None:
        """Take a record in. Raises `UnavailableError`."""

    @abstractmethod
    async def share(self, news: News) -> None:
        """Make something durable and known to every worker, this one included."""

    @abstractmethod
    async def catch_up(self) -> None:
        """Returns once this worker has heard all that any has shared or logged."""

    @abstractmethod
    async def _revisit(self, revisit: Revisit) -> None: ...

    @abstractmethod
    def _duty(self) -> Duty: ...

    @property
    @abstractmethod
    def ready(self) -> bool: ...

    @property
    @abstractmethod
    def open_joins(self) -> int: ...

    @property
    @abstractmethod
    def lag_ms(self) -> int | None:
        """How long the oldest undecided case has been waiting, if that is known."""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Self]:
        """A background task that fails ends the block, with an `ExceptionGroup`."""
        async with AsyncExitStack() as stack:
            stack.callback(self.judge.close)
            stack.push_async_callback(self._cache.close)
            await stack.enter_async_context(aclosing(self.helm.reaches))
            await stack.enter_async_context(aclosing(self.suppliers))
            await self._warm_up()
            stack.enter_context(tuned_for_serving())
            async with (
                self._tasks,
                self.background(self.vitals.guard()),
                self._driving(),
                self.background(self._keep_house()),
            ):
                yield self

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run work whose failure stops the gateway."""
        return self._tasks.create_task(work)

    @asynccontextmanager
    async def background(self, work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
        task = self.spawn(work)
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def arbitrate(self, submitted: Submitted) -> Verdict:
        """The verdict on a case. One that was decided before gets the verdict that stands."""
        with self.audience.expecting(submitted.key) as news:
            entry = self.store.get(submitted.key)
            if entry is None:
                await self.accept(submitted)
                wait_s = (submitted.query.deadline_ms or self.policy.deadline_ms) / 1000
                wait_s += self.policy.planning.hops.timeout.total_seconds()
                if (generator := self.policy.generator).model:
                    wait_s += 2 * generator.timeout.total_seconds()
                await asyncio.wait([news], timeout=wait_s + PATIENCE_S)
                if not news.done():
                    raise UnavailableError("the case is queued but not yet decided")
                entry = news.result()
        if not entry.dossier.covers(submitted):
            raise ReusedIdError("query.id: the tenant has already used it for a different case")
        return entry.verdict

    async def withdraw(self, withdrawal: Withdrawal, successor: Hit | None = None) -> None:
        """As on the topic. The `successor` joins each case whose verdict is revised for it."""
        await self.accept(Withdrawn(withdrawal=withdrawal, successor=successor, at_ms=now_ms()))

    async def carry(self, passage: Passage, dispatch: planner.Dispatch) -> None:
        """Takes a query to its sources and the join. One that the join will refuse asks none."""
        held = self.store.recall(passage.admitted.key)
        if held and held.is_of_another(passage.admitted.submitted.query):
            await dispatch(passage._replace(requests=[]))
        else:
            await self.planner.carry(passage, dispatch)

    async def decide(self, dossier: Dossier, previous: Decided | None, aside: Aside) -> Judgement:
        if previous is None and is_follow_up(dossier.query):
            with aside():  # Its reader may have had the earlier verdict before this worker has.
                await self.catch_up()
        facts = self.clerk.registry.facts(dossier, previous)
        turn = facts.earlier
        earlier = self.store.recall(QueryKey(turn.tenant, turn.query_id)) if turn else None
        return await self.judge.decide(dossier, previous, facts, earlier, aside)

    def recall_marks(self) -> None:
        """A driver calls this once it has opened `store`."""
        for mark in self.store.marks():
            self.protector.defences.memory.remember(mark)

    async def absorb(self, entries: Sequence[Decided], read: LogRead | None = None) -> None:
        """Take in entries of the log, whichever worker decided them."""
        # Marks first: a restart does not read again what the stored offsets have passed.
        if marks := [m for entry in entries for m in await self.protector.learn(entry)]:
            self.store.put_marks(marks)
        self.clerk.file(entries, read)
        for entry in entries:
            self.audience.tell(entry)

    def count(self, entry: Decided) -> None:
        if entry.is_news:
            self.counters["revisions" if entry.verdict.revision else "verdicts"] += 1
            self.counters["failed_decisions"] += Shortfall.DECISION_FAILED in entry.verdict.degraded
            self.suppliers.library.note(entry.verdict)
        self.clerk.shadow.offer(entry)
        for observer in self.observers:
            observer(entry)

    def _adopt(self, stable: Chamber) -> None:
        """A driver adds its own state machines."""
        self.suppliers.adopt(stable.policy)
        self.protector.adopt(stable)
        self.planner.adopt(stable)

    async def _warm_up(self) -> None:
        try:
            await self.helm.stable.open(self.helm.reaches, self.suppliers)
        except PolicyError:
            raise
        except Exception as error:
            raise GatewayError(f"cannot load the models: {error}") from error
        await self.suppliers.start(self.policy)
        await self.protector.learn_jargon()

    @asynccontextmanager
    async def _opened(self) -> AsyncIterator[None]:
        """Before anything is heard. Once all is heard, the driver calls `_begin`."""
        with closing(Casebook(self.store.path)) as book:
            self.clerk = Clerk(
                book, self.store, self.helm, self.judge, self.protector, self.counters
            )
            scorer = Scorer(book, self.store, self.helm)
            self.pilot = Pilot(self.helm, self._file, scorer, self.share, self.catch_up)
            yield

    async def _begin(self) -> None:
        await self.pilot.begin(self._own_policy)

    async def _keep_house(self) -> None:
        clerk, pilot = self.clerk, self.pilot
        async with asyncio.TaskGroup() as tasks:
            for chore in (
                self._prune(),
                self._watch_load(),
                self._sync_lists(),
                self._follow_jargon(),
                self.suppliers.tend(self.store.path.stem, self.accept),
                clerk.reviser.run(self._duty, self._least_urgency, self._revisit),
                clerk.watcher.run(self._duty, self.share),
                clerk.shadow.run(self._has_time, self.share),
                pilot.keep_loaded(),
                pilot.keep_reviewing(self._duty),
            ):
                tasks.create_task(chore)

    def _has_time(self) -> bool:
        """False well before the ladder takes its first step. A pinned rung says nothing of load."""
        keys, level = self.policy.ladder, self.protector.defences.ladder.level
        return (self.lag_ms or 0) < in_ms(keys.low_lag) and bool(keys.pin or level is Level.FULL)

    def _least_urgency(self) -> Urgency:
        if not self._has_time():
            return Urgency.LOSS
        has_model = self.protector.defences.ladder.level < Level.NO_NEURAL
        return Urgency.CLAIMS if has_model else Urgency.CHECKS

    async def _sync_lists(self) -> None:
        while True:
            reach = self.helm.stable.reach
            async with self.background(reach.keep_lists_synced()):
                while self.helm.stable.reach is reach:
                    await asyncio.sleep(1)

    async def _follow_jargon(self) -> None:
        while True:
            await asyncio.sleep(JARGON_TICK_S)
            await self.protector.learn_jargon()

    async def _watch_load(self) -> None:
        while True:
            if (lag_ms := self.lag_ms) is not None:
                self.protector.defences.ladder.observe(lag_ms, now_ms())
            await asyncio.sleep(LOAD_TICK_S)

    async def _prune(self) -> None:
        while True:
            before_ms = now_ms() - round(self.policy.retention_hours * 3_600_000)
            self.store.prune_marks(now_ms())
            pruned = [each.prune(before_ms, PRUNE_BATCH) for each in (self.store, self.clerk.book)]
            await asyncio.sleep(TICK_S if PRUNE_BATCH in pruned else 60)
