"""A compound question, asked one sub-query at a time. It has no clock and does no I/O.

`{1}` in a sub-query stands for what the first one finds, so it waits for that. The others are
asked at once.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from verdictgate.events import Query, Verdict
from verdictgate.events.query import MAX_QUERY_CHARS
from verdictgate.planning.facts import compose, is_confirmed, is_internal, subject_of
from verdictgate.policy import Policy
from verdictgate.policy.protection import in_ms

REFERENCE = re.compile(r"\{([1-9]\d?)\}")


@dataclass(frozen=True, slots=True)
class Hop:
    template: str
    query: Query | None = None
    """None until it is asked."""
    internal: bool = False
    """Its words come from an internal fact."""
    answered: bool = False
    fact: Verdict | None = None
    """Only a confirmed verdict is kept."""

    @property
    def query_id(self) -> str | None:
        return self.query.id if self.query else None

    @property
    def is_awaited(self) -> bool:
        return self.query is not None and not self.answered

    @property
    def needs(self) -> set[int]:
        """The places of the hops that it is built on."""
        return {int(number) - 1 for number in REFERENCE.findall(self.template)}

    @property
    def subject(self) -> str | None:
        return subject_of(self.fact, self.query.text) if self.fact and self.query else None

    @property
    def knows_a_secret(self) -> bool:
        return self.internal or (self.fact is not None and is_internal(self.fact))


@dataclass(frozen=True, slots=True)
class Plan:
    query: Query
    hops: tuple[Hop, ...]
    ends_at_ms: int

    @classmethod
    def of(cls, query: Query, parts: Sequence[str], policy: Policy, now_ms: int) -> Self:
        """`query.sources` must be only those that the guards let the whole question ask."""
        return cls(query, tuple(map(Hop, parts)), now_ms + in_ms(policy.planning.hops.timeout))

    @property
    def searches(self) -> int:
        return sum(len(hop.query.sources) for hop in self.hops if hop.query)

    def with_hop(self, place: int, hop: Hop) -> Self:
        return replace(self, hops=(*self.hops[:place], hop, *self.hops[place + 1 :]))


class Progress(NamedTuple):
    plan: Plan
    ask: tuple[Query, ...] = ()
    verdict: Verdict | None = None
    """Once no sub-query is awaited, or the time is up."""


def advance(
    plan: Plan, arrival: Verdict | None, now_ms: int, policy: Policy, model: str
) -> Progress:
    """Apply a sub-query's verdict, or None to start."""
    if arrival:
        plan = _with_verdict(plan, arrival, policy)
    if now_ms < plan.ends_at_ms:
        plan, ask = _ask_what_is_ready(plan, now_ms, policy)
        if any(hop.is_awaited for hop in plan.hops):
            return Progress(plan, ask)
    facts = [hop.fact for hop in plan.hops]
    return Progress(plan, (), compose(plan.query, facts, policy=policy.fingerprint, model=model))


def _with_verdict(plan: Plan, verdict: Verdict, policy: Policy) -> Plan:
    fact = verdict if is_confirmed(verdict, policy.planning.hops.min_confidence) else None
    for place, hop in enumerate(plan.hops):
        if hop.is_awaited and hop.query_id == verdict.query_id:
            return plan.with_hop(place, replace(hop, answered=True, fact=fact))
    return plan


def _ask_what_is_ready(plan: Plan, now_ms: int, policy: Policy) -> tuple[Plan, tuple[Query, ...]]:
    limits, ask = policy.planning.hops, []
    wait_ms = min(plan.query.deadline_ms or policy.deadline_ms, plan.ends_at_ms - now_ms)
    for place, hop in enumerate(plan.hops[: limits.max_hops]):
        if hop.query or not (text := _filled(hop, plan.hops[:place])):
            continue
        internal = any(plan.hops[earlier].knows_a_secret for earlier in hop.needs)
        sources = [s for s in plan.query.sources if not internal or policy.channel_of(s) == "rag"]
        if not sources or plan.searches + len(sources) > limits.max_searches:
            continue
        own = {"id": f"hop-{place + 1}", "text": text, "sources": tuple(sources)}
        query = plan.query.model_copy(update=own | {"deadline_ms": wait_ms, "sub_queries": ()})
        plan = plan.with_hop(place, Hop(hop.template, query, internal))
        ask.append(query)
    return plan, tuple(ask)


def _filled(hop: Hop, earlier: Sequence[Hop]) -> str | None:
    """Its question, once each hop that it is built on has found a subject."""
    subjects = {place + 1: earlier[place].subject for place in hop.needs if place < len(earlier)}
    if len(subjects) < len(hop.needs) or not all(subjects.values()):
        return None
    text = REFERENCE.sub(lambda found: subjects[int(found[1])] or "", hop.template)
    return text[:MAX_QUERY_CHARS]
