"""Runs the core off the event loop, behind the ladder, the verdict cache and the model breakers."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager

from verdictgate.deciding import Decision, NeedDraft, NeedTime, is_follow_up
from verdictgate.deciding.codes import Drafting
from verdictgate.deciding.sources import SourceStates
from verdictgate.deciding.verdicts import amended
from verdictgate.events import Case, Level, Observed, Verdict
from verdictgate.events.claims import CheckedClaim, SourcedClaim
from verdictgate.events.wire import TooLargeError
from verdictgate.flow.decided import Decided, Judgement, Timings, undecided
from verdictgate.flow.dossier import Dossier
from verdictgate.flow.reliance import Facts, shown_by
from verdictgate.masking.logs import concerning
from verdictgate.planning.composing import consider
from verdictgate.protection.codes import Cut
from verdictgate.protection.health import ModelHealth
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.protector import Protector
from verdictgate.runtime.releases.loaded import LoadedPolicy
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.vitals import Vitals
from verdictgate.text.language import Language, has_han, language_of

log = logging.getLogger(__name__)

MAX_VERDICT_BYTES = 1_000_000
"""Within what a Kafka topic takes by default."""

Aside = Callable[[], AbstractContextManager[bool]]
"""Lets other cases go ahead during a long wait. Gives False if too many are waiting so already."""


class Judge:
    """Decides one case at a time, on a thread of its own. More cores take more workers.

    What nobody's deadline depends on runs on a second thread: held claims, shadows, lone checks.
    """

    def __init__(
        self, policies: Policies, protector: Protector, vitals: Vitals, counters: Counter[str]
    ) -> None:
        self._policies = policies
        self._protector = protector
        self._vitals = vitals
        self._counters = counters
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="judge")
        self._spare_thread = ThreadPoolExecutor(1, thread_name_prefix="unhurried")

    @property
    def models(self) -> dict[Language, ModelHealth]:
        """The breakers of the stable policy's models."""
        return self._policies.stable.models

    async def decide(
        self,
        dossier: Dossier,
        previous: Decided | None,
        facts: Facts,
        earlier: Dossier | None,
        aside: Aside,
    ) -> Judgement:
        """Always gives a verdict: where the core fails, one that says so.

        `earlier` is what a follow-up asks about.
        """
        arm, loaded = self._policies.choose(
            dossier.query, dossier.asked_ms, previous.verdict.arm if previous else None
        )
        case = dossier.case()
        listings = loaded.outbound.lists.listings(earlier.case() if earlier else case)
        case = _told(case, **facts._asdict(), listings=listings)
        if previous:
            judgement = await self._again(case, previous, loaded, aside)
        elif dossier.is_probe:
            judgement = await self._run(case, loaded, aside)
        elif case.query.draft or loaded.generator or is_follow_up(case.query):
            judgement = await self._drafted(await self._run(case, loaded, aside), loaded, aside)
        else:
            judgement = await self._through_the_cache(case, dossier, loaded, aside)
        verdict = judgement.verdict.model_copy(update={"arm": arm})
        return judgement._replace(verdict=verdict, shown=shown_by(verdict, case, loaded.masker))

    async def in_shadow(self, case: Case, loaded: LoadedPolicy) -> Verdict:
        run = self._spare_thread.submit(self._judge, case, loaded)
        return (await asyncio.wrap_future(run)).verdict.model_copy(update={"arm": "shadow"})

    async def verify(self, asked: SourcedClaim) -> CheckedClaim:
        check = self._policies.stable.decider.verifier.check
        run = self._spare_thread.submit(check, asked.claim, asked.source)
        return (await asyncio.wrap_future(run)).as_event(asked.id)

    def close(self) -> None:
        for thread in (self._thread, self._spare_thread):
            thread.shutdown(wait=False, cancel_futures=True)

    async def _through_the_cache(
        self, case: Case, dossier: Dossier, loaded: LoadedPolicy, aside: Aside
    ) -> Judgement:
        assert dossier.admitted
        cached = await loaded.caches.verdict(case, now_ms())
        # A query that states its time gets the verdict for that very time, as `decide` gives it.
        if cached and dossier.query.time in (None, cached.about):
            self._counters["cached_verdicts"] += 1
            query = case.query.model_copy(update={"time": cached.about})
            return Judgement(case.model_copy(update={"query": query}), cached.verdict)
        judgement = await self._run(case, loaded, aside)
        await loaded.caches.keep_verdict(judgement.case, judgement.verdict, dossier.admitted.at_ms)
        return judgement

    async def _again(
        self, case: Case, previous: Decided, loaded: LoadedPolicy, aside: Aside
    ) -> Judgement:
        told, standing = previous.observed or Observed(), previous.verdict
        case = _told(case, answered=told.answered or bool(standing.answer), attempts=told.attempts)
        if previous.needs_time or told.unhurried:
            case = _told(case, **_unhurried(case.observed))
        judgement = await self._run(case, loaded, aside)
        # The draft is kept while it holds, so that no revision merely rewords the answer.
        was, is_now = (Drafting.GENERATED in v.reasons for v in (standing, judgement.verdict))
        if was and not is_now and not isinstance(judgement.need, NeedTime):
            judgement = await self._run(_told(case, attempts=()), loaded, aside, judgement)
        judgement = await self._drafted(judgement, loaded, aside)
        if judgement.has_failed:
            states = SourceStates(case, loaded.masker)
            if losses := list(filter(None, map(states.loss_of_citation, standing.citations))):
                retraction = amended(judgement.verdict, losses, status="retracted")
                return judgement._replace(verdict=retraction)
        return judgement

    async def _drafted(self, judgement: Judgement, loaded: LoadedPolicy, aside: Aside) -> Judgement:
        """The core stops asking after two attempts."""
        while isinstance(judgement.need, NeedDraft) and loaded.generator:
            query = judgement.case.query
            with aside() as has_room, concerning(query.tenant, query.id):
                if not has_room:
                    break
                attempt = await loaded.generator.attempt(judgement.need)
            case = _told(judgement.case, attempts=(*judgement.case.observed.attempts, attempt))
            judgement = await self._run(case, loaded, aside, judgement)
        return judgement

    async def _run(
        self, case: Case, loaded: LoadedPolicy, aside: Aside, before: Judgement | None = None
    ) -> Judgement:
        case = _under(case, self._protector.defences.under_load(case.query, case.observed))
        work = self._timed, case, loaded, before.timings if before else Timings()
        if not case.observed.unhurried:
            return await asyncio.wrap_future(self._thread.submit(*work))
        with aside():
            return await asyncio.wrap_future(self._spare_thread.submit(*work))

    def _timed(self, case: Case, loaded: LoadedPolicy, so_far: Timings) -> Judgement:
        began, began_cpu = time.perf_counter(), time.thread_time()
        judgement = self._judge(case, loaded)
        timings = Timings(
            deciding_ms=so_far.deciding_ms + 1000 * (time.perf_counter() - began),
            deciding_cpu_ms=so_far.deciding_cpu_ms + 1000 * (time.thread_time() - began_cpu),
        )
        return judgement._replace(timings=timings)

    def _judge(self, case: Case, loaded: LoadedPolicy) -> Judgement:
        model = loaded.models[_model_language(case)]
        case = _under(case, model.screen(case.observed, now_ms()))
        is_neural, started_ms = case.observed.level < Level.NO_NEURAL, now_ms()
        # Drafts and sub-queries take more time, which must not cut other cases off from the model.
        is_long = bool(case.query.draft or case.observed.attempts or case.query.sub_queries)
        if decision := self._attempt(case, loaded):
            if is_neural:
                model.ran(started_ms, started_ms if is_long else now_ms(), failed=False)
            return Judgement(case, decision.verdict, need=decision.need)
        cheap = _under(case, model.left_out(case.observed, Cut.MODEL_FAILED))
        if is_neural and (decision := self._attempt(cheap, loaded)):
            # Only now is the model to blame. A case that fails without it must open no breaker.
            if not is_long:
                model.ran(started_ms, now_ms(), failed=True)
            return Judgement(cheap, decision.verdict, need=decision.need)
        versions = loaded.policy.fingerprint, loaded.decider.fingerprint
        return Judgement(case, undecided(case, *versions))

    def _attempt(self, case: Case, loaded: LoadedPolicy) -> Decision | None:
        try:
            with self._vitals.watch("deciding"):
                decision = consider(loaded.decider, case)
            if len(decision.verdict.to_json()) > MAX_VERDICT_BYTES:
                raise TooLargeError("verdict", MAX_VERDICT_BYTES)
        except Exception:
            with concerning(case.query.tenant, case.query.id):
                log.exception("Could not decide the query")
            return None
        return decision


def _model_language(case: Case) -> Language:
    """The multilingual model reads any case that has Chinese on either side."""
    texts = (hit.text or "" for hit in (*(case.live or ()), *(case.rag or ())))
    return "zh" if has_han(case.query.text) or "zh" in map(language_of, texts) else "en"


def _unhurried(observed: Observed) -> dict[str, object]:
    """The load under which the query was admitted no longer counts."""
    cuts = Cut.TOP_RESULT, Cut.NO_NEURAL
    return {
        "unhurried": True,
        "level": min(observed.level, Level.FEWER_SOURCES),
        "degraded": tuple(code for code in observed.degraded if code not in cuts),
    }


def _told(case: Case, **facts: object) -> Case:
    return case.model_copy(update={"observed": case.observed.model_copy(update=facts)})


def _under(case: Case, observed: Observed) -> Case:
    """With no model to check them, held claims keep their claim on a later decision."""
    case = case.model_copy(update={"observed": observed})
    return _told(case, unhurried=False) if observed.level is Level.NO_NEURAL else case
