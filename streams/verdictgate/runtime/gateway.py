"""What the two drivers share, and all that the HTTP layer knows of them."""

import asyncio
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import AsyncIterator, Callable, Coroutine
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
from verdictgate.events import Query, Verdict
from verdictgate.flow.admission import Passage
from verdictgate.flow.codes import Shortfall
from verdictgate.flow.decided import Decided, Judgement
from verdictgate.flow.dossier import Dossier
from verdictgate.flow.join import Tally
from verdictgate.flow.records import Inbound, QueryKey, Revisit, Submitted
from verdictgate.policy import Policy, PolicyError
from verdictgate.protection import cache as caching
from verdictgate.rollout import Release
from verdictgate.runtime import upkeep
from verdictgate.runtime.audience import Audience
from verdictgate.runtime.cases.judge import Aside, Judge
from verdictgate.runtime.errors import GatewayError, ReusedIdError, UnavailableError
from verdictgate.runtime.inbox import Inbox, News
from verdictgate.runtime.interpreter import tuned_for_serving
from verdictgate.runtime.protector import Protector
from verdictgate.runtime.releases.control import ReleaseControl
from verdictgate.runtime.releases.loaded import LoadedPolicy
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.releases.policy_file import PolicyFile
from verdictgate.runtime.releases.scorer import Scorer
from verdictgate.runtime.releases.shadow import Shadow
from verdictgate.runtime.revisions.casebook import Casebook, Duty
from verdictgate.runtime.sourcing.own_sources import OwnSources
from verdictgate.runtime.sourcing.planner import Dispatch, Planner
from verdictgate.runtime.store import Store
from verdictgate.runtime.vitals import STALL_S, Vitals

COUNTERS = (
    "verdicts",
    "revisions",
    "failed_decisions",
    "dead_letters",
    "cached_replies",
    "cached_verdicts",
    *Shadow.COUNTERS,
    *Planner.COUNTERS,
    *map(str, Tally),
)
TICK_S = 0.02
"""How often deadlines are looked at."""
PATIENCE_S = 30
"""How long a request waits for its verdict after its deadline."""


class Gateway(ABC):
    """A driver, less its transport. Use it inside `async with gateway.running()`."""

    store: Store
    inbox: Inbox
    shadow: Shadow
    control: ReleaseControl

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
        self.own_sources = OwnSources(data_dir, decider.policy, enabled=runs_sources)
        self.policies = Policies(decider, file, data_dir, entries, self.own_sources)
        self.policies.on_new_stable = self._adopt
        self.protector = Protector(self.policies.stable, entries, self.own_sources, self.counters)
        self.planner = Planner(
            self.policies.stable, self.protector, self.own_sources, self.counters
        )
        self.judge = Judge(self.policies, self.protector, self.vitals, self.counters)
        self._own_policy = self.policies.stable.text
        self._tasks = asyncio.TaskGroup()

    @property
    def policy(self) -> Policy:
        """The stable one, which a reload or a rollout may replace."""
        return self.policies.stable.policy

    @property
    def release(self) -> Release:
        return self.policies.release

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
            await stack.enter_async_context(aclosing(self.policies.outbound_pool))
            await stack.enter_async_context(aclosing(self.own_sources))
            await self._warm_up()
            stack.enter_context(tuned_for_serving())
            async with (
                self._tasks,
                self.background(self.vitals.guard()),
                self._driving(),
                self.background(self._run_chores()),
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
                await asyncio.wait([news], timeout=_longest_wait_s(submitted.query, self.policy))
                if not news.done():
                    raise UnavailableError("the case is queued but not yet decided")
                entry = news.result()
        if not entry.dossier.covers(submitted):
            raise ReusedIdError("query.id: the tenant has already used it for a different case")
        return entry.verdict

    async def carry(self, passage: Passage, dispatch: Dispatch) -> None:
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
        facts = self.inbox.index.facts(dossier, previous)
        turn = facts.earlier
        earlier = self.store.recall(QueryKey(turn.tenant, turn.query_id)) if turn else None
        return await self.judge.decide(dossier, previous, facts, earlier, aside)

    def count(self, entry: Decided) -> None:
        """A driver calls this for each entry that it has decided and stored."""
        if entry.is_news:
            self.counters["revisions" if entry.verdict.revision else "verdicts"] += 1
            self.counters["failed_decisions"] += Shortfall.DECISION_FAILED in entry.verdict.degraded
            self.own_sources.knowledge.note(entry.verdict)
        self.shadow.offer(entry)
        for observer in self.observers:
            observer(entry)

    def _adopt(self, stable: LoadedPolicy) -> None:
        """A driver adds its own state machines."""
        self.own_sources.adopt(stable.policy)
        self.protector.adopt(stable)
        self.planner.adopt(stable)

    async def _warm_up(self) -> None:
        try:
            await self.policies.stable.open(self.policies.outbound_pool, self.own_sources)
        except PolicyError:
            raise
        except Exception as error:
            raise GatewayError(f"cannot load the models: {error}") from error
        await self.own_sources.start(self.policy)
        await self.protector.learn_jargon()

    @asynccontextmanager
    async def _opened(self) -> AsyncIterator[None]:
        """Before anything is heard. Once all is heard, the driver calls `_begin`."""
        with closing(Casebook(self.store.path)) as book:
            self.shadow = Shadow(book, self.store, self.policies, self.judge, self.counters)
            self.inbox = Inbox(
                book, self.store, self.policies, self.protector, self.shadow, self.audience
            )
            scorer = Scorer(book, self.store, self.policies)
            self.control = ReleaseControl(
                self.policies, self._file, scorer, self.share, self.catch_up
            )
            yield

    async def _begin(self) -> None:
        await self.control.begin(self._own_policy)

    async def _run_chores(self) -> None:
        inbox, load = self.inbox, upkeep.Load(self.protector.defences, lambda: self.lag_ms)
        async with asyncio.TaskGroup() as tasks:
            for chore in (
                load.keep_ladder_informed(),
                upkeep.keep_pruned(self.store, inbox.book, self.policies),
                upkeep.keep_lists_synced(self.policies),
                upkeep.keep_jargon_learnt(self.protector),
                self.own_sources.tend(self.store.path.stem, self.accept),
                inbox.reviser.run(self._duty, load.least_urgency, self._revisit),
                inbox.link_watcher.run(self._duty, self.share),
                self.shadow.run(load.has_time, self.share),
                self.control.keep_loaded(),
                self.control.keep_reviewing(self._duty),
            ):
                tasks.create_task(chore)


def _longest_wait_s(query: Query, policy: Policy) -> float:
    """The query's deadline, its sub-queries' and two drafts, and then some time with the core."""
    drafting_s = 2 * policy.generator.timeout.total_seconds() if policy.generator.model else 0
    deadline_s = (query.deadline_ms or policy.deadline_ms) / 1000
    return deadline_s + policy.planning.hops.timeout.total_seconds() + drafting_s + PATIENCE_S
