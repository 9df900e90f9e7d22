"""Deciding a case that has sub-queries: each in turn, on all of the case's hits.

It is as pure as the core. So the verdict follows from the one logged case, and a withdrawal or a
late hit revises it like any other.
"""

from verdictgate.deciding import Decider, Decision
from verdictgate.deciding.verdicts import amended
from verdictgate.events import Case, Verdict
from verdictgate.planning.hops import Plan, advance


def consider(decider: Decider, case: Case) -> Decision:
    """`Decider.consider`, for any case. A draft is checked whole."""
    if case.query.draft or not case.query.sub_queries:
        return decider.consider(case)
    return Decision(_composed(decider, case))


def _composed(decider: Decider, case: Case) -> Verdict:
    policy, model = decider.policy, decider.fingerprint
    # The hits are all here, so the plan gets one source to count and a clock that stands still.
    query, now_ms = case.query.model_copy(update={"sources": ("rag",)}), 0
    plan = Plan.of(query, query.sub_queries, policy, now_ms)
    plan, ask, whole = advance(plan, None, now_ms, policy, model)
    waiting, parts = list(ask), list[Verdict]()
    while whole is None:
        parts.append(decider.decide(case.model_copy(update={"query": waiting.pop(0)})))
        plan, ask, whole = advance(plan, parts[-1], now_ms, policy, model)
        waiting += ask
    if not whole.answer and any(part.status == "retracted" for part in parts):
        whole = amended(whole, status="retracted")
    reasons = (code for part in parts if part.status == "retracted" for code in part.reasons)
    return amended(whole, (*case.observed.reasons, *reasons), case.observed.degraded)
