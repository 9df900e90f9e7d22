"""The tree: whitelist, then RAG confidence, then time decay."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log

from verdictgate.arbitration.claims import Claim
from verdictgate.arbitration.codes import Reason
from verdictgate.arbitration.contest import Contest
from verdictgate.arbitration.trust import UNKNOWN_AUTHORITY
from verdictgate.events import Channel, Rule, Step
from verdictgate.policy import Policy

# Of two that agree, the one that gives only the surname or the year counts this much.
LESS_FULL = 0.8


@dataclass(frozen=True, slots=True)
class Ruling:
    winner: Claim
    path: tuple[Step, ...]
    reasons: tuple[Reason, ...] = ()

    @property
    def rule(self) -> Rule:
        return self.path[-1].rule


def walk_tree(
    contest: Contest, estimate: Callable[[Claim], float], policy: Policy
) -> Ruling | None:
    """`estimate` gives our calibrated chance that a claim is right. None if nothing answers."""
    live, rag = _champion(contest, "live"), _champion(contest, "rag")
    if rag is None:
        return Ruling(live, (_step("only_live", True, relevance=live.relevance),)) if live else None
    only_rag = _step("only_rag", True, relevance=rag.relevance)
    if live is None:
        return Ruling(rag, (only_rag,))

    about_us = contest.question.about_us
    reasons = (Reason.OWN_ORGANISATION,) if about_us else ()
    listed = live.evidence.standing.whitelisted and not about_us
    stands = listed and not contest.superseded(live)
    path = [_step("whitelist", stands, authority=live.evidence.authority)]
    if stands:
        return Ruling(live, tuple(path))
    if listed:
        return _time_decay(live, rag, contest, path, Reason.SUPERSEDED)

    confidence = _rag_confidence(rag, estimate)
    confident = confidence > policy.rag_confidence
    stands = confident and not contest.superseded(rag)
    path += [_step("rag_confidence", stands, confidence=confidence, needed=policy.rag_confidence)]
    if stands:
        return Ruling(rag, tuple(path), reasons)
    if confident:
        return _time_decay(live, rag, contest, path, Reason.SUPERSEDED)
    if about_us:  # An outside page holds no answer to a question about us.
        return Ruling(rag, (*path, only_rag), reasons)
    return _time_decay(live, rag, contest, path)


def _step(rule: Rule, holds: bool, **figures: float) -> Step:
    return Step(rule=rule, holds=holds, figures={n: round(f, 3) for n, f in figures.items()})


def _champion(contest: Contest, channel: Channel) -> Claim | None:
    """A channel's best answering claim. A whitelisted one comes first, unless it is superseded."""

    def strength(claim: Claim) -> tuple[bool, float]:
        favoured = claim.evidence.standing.whitelisted and not contest.superseded(claim)
        fullness = LESS_FULL if claim.fuller else 1.0
        return favoured, claim.credibility * contest.share(claim) * fullness

    claims = (claim for claim in contest.answering if claim.evidence.channel == channel)
    return max(claims, key=strength, default=None)


def _rag_confidence(rag: Claim, estimate: Callable[[Claim], float]) -> float:
    item = rag.evidence
    if (stated := item.stated_confidence) is not None:
        return stated
    # A low cosine caps our estimate. A high one cannot raise it.
    cosine = item.hit.score_type == "cosine" and item.retrieval.absolute
    return min(estimate(rag), item.retrieval.score if cosine else 1.0)


def _time_decay(
    live: Claim, rag: Claim, contest: Contest, path: list[Step], *reasons: Reason
) -> Ruling:
    figures = {"live": live.ageless_credibility, "rag": rag.ageless_credibility}

    def on_merit(claim: Claim) -> float:
        return claim.ageless_credibility * contest.share(claim)

    def decayed(claim: Claim) -> float:
        # In log space, so that two old hits are not both zero.
        return log(claim.ageless_credibility) - log(2) * (claim.evidence.age or 0.0)

    if live.evidence.age is None or rag.evidence.age is None:
        winner, reasons = max(rag, live, key=on_merit), (*reasons, Reason.UNDATED)
        figures |= {"live_share": contest.share(live), "rag_share": contest.share(rag)}
    else:
        winner = max(rag, live, key=decayed)
        figures |= {"live_half_lives": live.evidence.age, "rag_half_lives": rag.evidence.age}
        if winner is live and live.evidence.authority < UNKNOWN_AUTHORITY and not live.allies:
            winner, reasons = rag, (*reasons, Reason.UNCONFIRMED)
    return Ruling(winner, (*path, _step("time_decay", True, **figures)), reasons)
