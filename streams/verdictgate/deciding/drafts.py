"""The verdict on a draft that an upstream sent."""

from math import prod

from verdictgate.arbitration.codes import Reason
from verdictgate.deciding.checking import Examination, Finding
from verdictgate.deciding.codes import Deferred, Drafting
from verdictgate.deciding.verdicts import amended, declined
from verdictgate.deciding.writing import Writer
from verdictgate.events import Channel, Verdict
from verdictgate.policy import Policy

UNCHECKED_CHANCE = 0.5

# These explain why the arbiter gave no answer of its own, which a draft does not ask of it.
_REFUSALS = {Reason.NO_ANSWER, Reason.LOW_CONFIDENCE, Reason.TOO_FEW_SOURCES}


def verdict_on_draft(
    findings: list[Finding], ruled: Verdict, exam: Examination, writer: Writer, policy: Policy
) -> Verdict:
    states = [exam.state(finding) for finding in findings]
    shown = [f for f in findings if exam.state(f) in ("supported", "unchecked")]
    reasons = tuple(code for code in ruled.reasons if code not in _REFUSALS)
    verdict = amended(
        ruled.model_copy(update={"reasons": reasons}),
        [Drafting.CHECKED, *(code for finding in findings for code in finding.failures)],
        [Deferred.HELD] * ("held" in states) + [Deferred.UNCHECKED] * ("unchecked" in states),
        draft=exam.report(findings),
    )
    if not shown:
        return declined(verdict)

    answer, citations = writer.answer(shown)
    outranked = _is_outranked(shown, ruled)
    confidence = chance_of_support(shown)
    if ruled.conflicts:
        confidence *= 1 - ruled.confidence if outranked else ruled.confidence
    doubtful = outranked or (ruled.conflicts and confidence < policy.conflict_confidence)
    winner = next(iter(shown[0].support or shown[0].waiting)).evidence.channel
    return amended(
        verdict,
        [Drafting.OUTRANKED] * outranked,
        status="conflict" if doubtful else "grounded",
        answer=answer,
        confidence=round(confidence, 3),
        citations=citations,
        roles=writer.roles(shown),
        **_winning(winner, ruled),
    )


def chance_of_support(findings: list[Finding]) -> float:
    return prod((f.probability or 0.0) if f.support else UNCHECKED_CHANCE for f in findings)


def _is_outranked(findings: list[Finding], ruled: Verdict) -> bool:
    """Whether a claim cites only the losing side. It can be true to a source that is stale."""
    preferred = {hit_id for each in ruled.conflicts for hit_id in each.sides[0].hit_ids}
    beaten = {i for each in ruled.conflicts for side in each.sides[1:] for i in side.hit_ids}
    cited = ({each.evidence.id for each in f.support or f.waiting} for f in findings)
    return any(ids & beaten and not ids & (preferred - beaten) for ids in cited)


def _winning(channel: Channel, ruled: Verdict) -> dict[str, object]:
    """The fields to change if the draft is from another channel. No rule chose that one."""
    if channel == ruled.winner:
        return {}
    return {"winner": channel, "rule": None if ruled.winner else f"only_{channel}", "path": ()}
