"""The log of decided cases, and how its entries and revisions are numbered."""

from datetime import datetime
from typing import NamedTuple

from verdictgate.deciding import Need, NeedTime
from verdictgate.events import Case, Channel, Event, Feedback, Observed, Verdict
from verdictgate.events.wire import MAX_EVENT_BYTES
from verdictgate.flow.codes import Shortfall
from verdictgate.flow.dossier import Dossier
from verdictgate.flow.records import QueryKey, Record, Reply


class Timings(Event):
    """What one verdict took, in milliseconds."""

    gathering_ms: float = 0
    """From the query's arrival until the join closed the case."""
    waiting_ms: float = 0
    """From then until its turn with the core."""
    deciding_ms: float = 0
    """In the core. 0 for a verdict from the cache."""
    deciding_cpu_ms: float = 0
    total_ms: float = 0
    """From the query's arrival to the verdict, with any wait for a generator."""


class Judgement(NamedTuple):
    case: Case
    """As the core saw it, so that deciding it again gives the same verdict."""
    verdict: Verdict
    timings: Timings = Timings()
    need: Need | None = None
    shown: tuple[str, ...] = ()

    @property
    def has_failed(self) -> bool:
        return Shortfall.DECISION_FAILED in self.verdict.degraded


class Grounds(Event):
    """The case behind a verdict, as its differences from a dossier that has since moved on."""

    observed: Observed | None = None
    time: datetime | None = None
    slots: tuple[tuple[Channel, str], ...] = ()
    """Of the replies that are still as they were."""
    replaced: tuple[Reply, ...] = ()


class Decided(Record):
    """All that is known of one query. Each entry in the log replaces the one before it."""

    dossier: Dossier
    verdict: Verdict
    """The latest revision."""
    shown: tuple[str, ...] = ()
    """The handles of the hits that it shows. Every worker indexes them, and one works them out."""
    sequence: int = 0
    """0, then up by one for each entry of this query."""
    is_news: bool = True
    """Whether the verdict is new with this entry."""
    known_feedback: int = 0
    """How much of the feedback was in the entry before."""
    observed: Observed | None = None
    """What the core was last told, which may be more than admission and the join saw."""
    time: datetime | None = None
    """The time that it decided for: an earlier query's, if the verdict came from the cache."""
    timings: Timings = Timings()
    """Of the standing verdict, so they are new only where `is_news`."""
    needs_time: bool = False
    """Claims are waiting for an unhurried decision."""
    grounds: Grounds | None = None
    """Set once the case has changed without changing the verdict."""

    @property
    def source_latencies_ms(self) -> dict[str, int]:
        """How long each awaited source took, bar cached hits and those that came unasked."""
        admitted = self.dossier.admitted
        assert admitted
        return {
            reply.source: max(reply.at_ms - (admitted.asked_ms or admitted.at_ms), 0)
            for reply in self.dossier.replies
            if reply.source in admitted.asked and reply.at_ms >= admitted.at_ms
        }

    @property
    def is_probe(self) -> bool:
        return self.dossier.is_probe

    @property
    def key(self) -> QueryKey:
        return QueryKey(self.verdict.tenant, self.verdict.query_id)

    @property
    def case(self) -> Case:
        """The one that the standing verdict was reached on."""
        then = self.grounds or self
        case = self.dossier.model_copy(update={"replies": self._replies_then}).case()
        query = case.query.model_copy(update={"time": then.time or case.query.time})
        return case.model_copy(update={"query": query, "observed": then.observed or case.observed})

    def grounds_beside(self, later: Dossier) -> Grounds:
        then, replies = self.grounds or self, self._replies_then
        return Grounds(
            observed=then.observed,
            time=then.time,
            slots=tuple(reply.slot for reply in replies if reply in later.replies),
            replaced=tuple(reply for reply in replies if reply not in later.replies),
        )

    @property
    def _replies_then(self) -> tuple[Reply, ...]:
        if self.grounds is None:
            return self.dossier.replies
        kept = (reply for reply in self.dossier.replies if reply.slot in self.grounds.slots)
        return tuple(sorted([*kept, *self.grounds.replaced], key=lambda reply: reply.slot))

    @property
    def feedback(self) -> tuple[Feedback, ...]:
        return self.dossier.feedback


def next_entry(
    previous: Decided | None, dossier: Dossier, judgement: Judgement | None, now_ms: int
) -> Decided:
    """`judgement` is the core's on this dossier, or None where its hits have not changed."""
    changes: dict[str, object] = {"dossier": dossier, "at_ms": now_ms}
    if judgement:
        changes |= {
            "observed": judgement.case.observed,
            "time": judgement.case.query.time,
            "needs_time": isinstance(judgement.need, NeedTime),
        }
    if previous is None:
        assert judgement, "a query's first entry has new hits"
        return Decided.model_validate(changes | _news(judgement, revision=0))
    changes |= {"sequence": previous.sequence + 1, "known_feedback": len(previous.feedback)}
    grounds = previous.grounds_beside(dossier)
    # An entry must fit in a record, so one that cannot keep the old hits too moves on from them.
    is_outgrown = sum(reply.size_bytes for reply in grounds.replaced) > MAX_EVENT_BYTES
    if judgement and (is_outgrown or _revises(judgement, previous.verdict)):
        changes |= _news(judgement, previous.verdict.revision + 1)
    elif judgement or dossier.replies != previous.dossier.replies:
        changes["grounds"] = grounds
    return previous.model_copy(update=changes | {"is_news": "verdict" in changes})


def _news(judgement: Judgement, revision: int) -> dict[str, object]:
    return {
        "verdict": judgement.verdict.model_copy(update={"revision": revision}),
        "shown": judgement.shown,
        "timings": judgement.timings,
        "grounds": None,
    }


def undecided(case: Case, policy: str, model: str) -> Verdict:
    """The verdict on a case that the core failed on: no answer, and the reason."""
    return Verdict(
        query_id=case.query.id,
        tenant=case.query.tenant,
        status="insufficient",
        confidence=0,
        reasons=case.observed.reasons,
        degraded=(*case.observed.degraded, Shortfall.DECISION_FAILED.value),
        policy=policy,
        model=model,
    )


def _revises(judgement: Judgement, standing: Verdict) -> bool:
    is_sound = not judgement.has_failed or judgement.verdict.status == "retracted"
    return is_sound and substance(judgement.verdict) != substance(standing)


def substance(verdict: Verdict) -> object:
    """What a reader acts on. Scores and codes move with any late hit, so they do not count."""
    return (
        verdict.status,
        verdict.answer,
        verdict.winner,
        verdict.roles,
        {(c.channel, c.hit_id, c.version, c.quote, c.verification) for c in verdict.citations},
        (verdict.draft and verdict.draft.pending) or 0,
        {side.value for conflict in verdict.conflicts for side in conflict.sides},
    )
