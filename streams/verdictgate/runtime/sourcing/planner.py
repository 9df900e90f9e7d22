"""Carries an admitted query to its sources: directly, or by way of probes.

A plan runs before the query enters the join. On Kafka the query's offset is held meanwhile, so
after a crash the next owner plans it afresh.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from uuid import uuid4

from verdictgate.events import Query, Verdict
from verdictgate.flow.admission import Passage, requests_for
from verdictgate.flow.decided import Decided
from verdictgate.flow.dossier import Dossier
from verdictgate.flow.probes import after_probes, probe_of, with_own_hits
from verdictgate.flow.records import Admitted, moment
from verdictgate.masking.logs import concerning
from verdictgate.planning.codes import Planned
from verdictgate.planning.hops import Plan, advance
from verdictgate.planning.prewarm import Prewarmer
from verdictgate.planning.routing import route
from verdictgate.policy.protection import in_ms
from verdictgate.protection.codes import is_guarded
from verdictgate.runtime.audience import Audience
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.protector import Protector
from verdictgate.runtime.releases.loaded import LoadedPolicy
from verdictgate.runtime.sourcing.own_sources import OwnSources

log = logging.getLogger(__name__)

MAX_PLANS = 128
"""With this many under way, a query is asked whole and of every source."""
PATIENCE_S = 15
"""How long a probe may wait for the core, after its deadline."""

Dispatch = Callable[[Passage], Awaitable[None]]
"""Delivers the requests, and hands the query to the join."""


class Planner:
    COUNTERS = "prewarm_fetched", "prewarm_used"

    def __init__(
        self,
        stable: LoadedPolicy,
        protector: Protector,
        own_sources: OwnSources,
        counters: Counter[str],
    ) -> None:
        self._protector, self._own_sources, self._counters = protector, own_sources, counters
        self._stable, self._prewarmer = stable, Prewarmer(stable.policy.planning.prewarm)
        self._audience = Audience()
        self._under_way = 0

    def adopt(self, stable: LoadedPolicy) -> None:
        if stable.policy.planning.prewarm != self._stable.policy.planning.prewarm:
            self._prewarmer = Prewarmer(stable.policy.planning.prewarm)
        self._stable = stable

    async def hear(self, probe: Decided) -> None:
        """Every worker hears of every probe, so that all breakers and caches learn from it."""
        await self._protector.learn(probe)
        self._audience.tell(probe)

    async def carry(self, passage: Passage, dispatch: Dispatch) -> None:
        admitted = passage.admitted
        if self._may_probe(admitted):
            self._under_way += 1
            try:
                if planned := await self._plan(admitted, dispatch):
                    passage = self._passage(planned)
            except Exception:  # Else one odd question would stop each worker that took it up.
                with concerning(*admitted.key):
                    log.exception("Could not plan the query, so it is asked whole")
            finally:
                self._under_way -= 1
        await self._send(passage, dispatch)
        await self._fetch_ahead(admitted, dispatch)

    def _may_probe(self, admitted: Admitted) -> bool:
        """A caller that pushes its own hits would never answer under a probe's id."""
        policy = self._stable.policy
        listening = {*self._own_sources.names, *policy.connectors.channels, *policy.cache.sources}
        is_heard = admitted.submitted.is_whole or listening.issuperset(admitted.asked)
        return bool(admitted.asked) and is_heard and self._under_way < MAX_PLANS

    async def _plan(self, whole: Admitted, dispatch: Dispatch) -> Admitted | None:
        """None for a query that is best asked as it is."""
        submitted = whole.submitted
        sources = (*whole.asked, *(reply.source for reply in submitted.replies))
        known = {"sources": sources, "time": submitted.query.time or moment(submitted.at_ms)}
        query = submitted.query.model_copy(update=known)
        guarded = is_guarded(whole.observed.reasons)
        if parts := await self._stable.splitter.parts(query, guarded=guarded):
            query = submitted.query.model_copy(update={"sources": sources})
            probes = await self._hop(
                whole, Plan.of(query, parts, self._stable.policy, now_ms()), dispatch
            )
            return after_probes(whole, probes, (), now_ms()).model_copy(update={"parts": parts})
        held_back = [s for s in route(query, self._stable.policy).held_back if s in whole.asked]
        if held_back and not query.draft:
            return await self._try_without(held_back, whole, dispatch)
        return None

    async def _try_without(
        self, held_back: Collection[str], whole: Admitted, dispatch: Dispatch
    ) -> Admitted:
        first = {
            "sources": tuple(source for source in whole.asked if source not in held_back),
            "deadline_ms": min(whole.wait_ms, in_ms(self._stable.policy.planning.hops.timeout)),
        }
        probe = await self._probe(whole, whole.submitted.query.model_copy(update=first), dispatch)
        if not (probe and probe.verdict.answer):
            return after_probes(whole, [probe.dossier] if probe else [], [*held_back], now_ms())
        reasons = (*whole.observed.reasons, Planned.LIVE_NOT_NEEDED.value)
        spared = {
            "awaited": tuple(source for source in whole.awaited if source not in held_back),
            "observed": whole.observed.model_copy(update={"reasons": reasons}),
        }
        return after_probes(whole.model_copy(update=spared), [probe.dossier], (), now_ms())

    async def _hop(self, whole: Admitted, plan: Plan, dispatch: Dispatch) -> list[Dossier]:
        """Asks each sub-query as soon as the facts that it needs are in. In the plan's order."""
        policy, model = self._stable.policy, self._stable.decider.fingerprint
        found: dict[str | None, Dossier] = {}

        def step(verdict: Verdict | None) -> None:
            nonlocal plan
            plan, ready, _ = advance(plan, verdict, now_ms(), policy, model)
            for query in ready:
                tasks.create_task(ask(query))

        async def ask(query: Query) -> None:
            if probe := await self._probe(whole, query, dispatch):
                found[query.id] = probe.dossier
                step(probe.verdict.model_copy(update={"query_id": query.id}))

        async with asyncio.TaskGroup() as tasks:
            step(None)
        return [found[hop.query_id] for hop in plan.hops if hop.query_id in found]

    async def _probe(self, whole: Admitted, query: Query, dispatch: Dispatch) -> Decided | None:
        probe = with_own_hits(self._new_probe(whole, query), whole)
        with self._audience.expecting(probe.key) as entry, suppress(TimeoutError):
            await self._send(self._passage(probe), dispatch)
            return await asyncio.wait_for(entry, probe.wait_ms / 1000 + PATIENCE_S)
        return None

    async def _fetch_ahead(self, whole: Admitted, dispatch: Dispatch) -> None:
        """Nobody waits for this probe. Its hits go into the cache."""
        cacheable, query = self._protector.cacheable(whole), whole.submitted.query
        if is_guarded(whole.observed.reasons) or not cacheable:
            return
        used = self._prewarmer.used(query.tenant)
        sequel = self._prewarmer.observe(query, now_ms())
        self._counters["prewarm_used"] += self._prewarmer.used(query.tenant) > used
        if sequel:
            self._counters["prewarm_fetched"] += 1
            sequel = sequel.model_copy(update={"sources": tuple(cacheable)})
            await self._send(self._passage(self._new_probe(whole, sequel)), dispatch)

    def _new_probe(self, whole: Admitted, query: Query) -> Admitted:
        """Its id is random, so that no client can take it, and no earlier attempt can answer it."""
        query = query.model_copy(update={"id": f"probe-{uuid4().hex}"})
        return probe_of(whole, query, self._protector.defences, now_ms())

    def _passage(self, admitted: Admitted) -> Passage:
        stable = self._stable
        return Passage(requests_for(admitted, stable.policy, stable.masker), admitted, ())

    async def _send(self, passage: Passage, dispatch: Dispatch) -> None:
        passage = await self._protector.answer_from_cache(passage)
        await self._own_sources.warm_up_for(passage.requests)
        await dispatch(passage)
