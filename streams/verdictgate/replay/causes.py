"""Why a verdict changed, as far as the two verdicts and the two policies show it."""

from collections.abc import Iterator, Mapping
from typing import Any

from verdictgate.events import Code, Verdict
from verdictgate.policy import Policy

MIN_CREDIBILITY_SHIFT = 3
HITS_SHOWN = 4

_RULES = {
    "only_live": "only live search holds an answer",
    "only_rag": "only RAG holds an answer",
    "whitelist": "the live host is whitelisted",
    "rag_confidence": "RAG's confidence is over the threshold",
    "time_decay": "its credibility is the higher after decay",
}


def why(before: Verdict, after: Verdict) -> list[str]:
    causes = [
        *_ruling(before, after),
        *(f"Now {_explained(code)}" for code in _codes(after) if code not in _codes(before)),
        *(f"No longer {_explained(code)}" for code in _codes(before) if code not in _codes(after)),
        *_tests(before, after),
        *_credibility(before, after),
    ]
    if before.domain != after.domain:
        causes.append(f"The domain went from {before.domain} to {after.domain}.")
    if before.confidence != after.confidence and before.answer and after.answer:
        causes.append(f"Confidence went from {before.confidence:.2f} to {after.confidence:.2f}.")
    if before.model != after.model:
        causes.append("The models differ.")
    return causes or ["The same rule chose, but other words were quoted."]


def changed_keys(baseline: Policy, candidate: Policy) -> list[str]:
    """Their names only: a value may be an internal term or address."""
    return list(_differing(baseline.model_dump(), candidate.model_dump()))


def _differing(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    for key in {**before, **after}:
        old, new = before.get(key), after.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from (f"{key}.{inner}" for inner in _differing(old, new))
        elif old != new:
            yield key


def _ruling(before: Verdict, after: Verdict) -> Iterator[str]:
    if (before.winner, before.rule) != (after.winner, after.rule):
        if before.rule:
            yield f"Before, {before.winner} won: {_RULES.get(before.rule, before.rule)}."
        if after.rule:
            yield f"Now {after.winner} wins: {_RULES.get(after.rule, after.rule)}."


def _codes(verdict: Verdict) -> tuple[str, ...]:
    return *verdict.reasons, *verdict.degraded


def _explained(code: str) -> str:
    return f"{code}: {meaning}" if (meaning := Code.meaning_of(code)) else f"{code}."


def _tests(before: Verdict, after: Verdict) -> Iterator[str]:
    earlier = {step.rule: step.figures for step in before.path}
    for step in after.path:
        for name, figure in step.figures.items():
            if (old := earlier.get(step.rule, {}).get(name, figure)) != figure:
                yield f"In {step.rule}, {name} went from {old:g} to {figure:g}."


def _credibility(before: Verdict, after: Verdict) -> Iterator[str]:
    old, new = ({(r.channel, r.hit_id): r.credibility for r in v.ranking} for v in (before, after))
    shifts = {hit: abs(old.get(hit, 0) - new.get(hit, 0)) for hit in old | new}
    for hit in sorted(shifts, key=lambda hit: -shifts[hit])[:HITS_SHOWN]:
        if shifts[hit] >= MIN_CREDIBILITY_SHIFT:
            was, now = old.get(hit, "unused"), new.get(hit, "unused")
            yield f"The credibility of {hit[0]} hit {hit[1]} went from {was} to {now}."
