"""How the evidence divides between claims that disagree."""

from collections import defaultdict
from collections.abc import Mapping
from math import exp

from verdictgate.arbitration.claims import Claim
from verdictgate.arbitration.disputes import Pair
from verdictgate.arbitration.evidence import half_lives_older
from verdictgate.arbitration.question import Question
from verdictgate.policy import Policy

# A claim answers if its relevance is at least this share of the best: the rest are only on topic.
ANSWERS_NEARLY_AS_WELL = 0.6
# Being older than a rival halves a claim's weight for each half-life, up to this many.
MOST_HALF_LIVES_COUNTED = 2


class Contest:
    """The claims of one case, most relevant first, and the chance that each pair disagrees."""

    def __init__(
        self,
        question: Question,
        claims: list[Claim],
        disputes: Mapping[Pair, float],
        policy: Policy,
    ) -> None:
        self.question = question
        self.claims = claims
        self._min_conflict = policy.min_conflict
        self._disputes: dict[Claim, dict[Claim, float]] = defaultdict(dict)
        for (one, other), chance in disputes.items():
            self._disputes[one][other] = self._disputes[other][one] = chance
        floor = ANSWERS_NEARLY_AS_WELL * max((claim.relevance for claim in claims), default=0.0)

        def ours(claim: Claim) -> bool:
            return question.about_us and claim.evidence.channel == "rag"

        self.answering = [
            claim
            for claim in claims
            if claim.relevance >= policy.min_relevance
            and (claim.relevance >= floor or self.rivals(claim) or ours(claim))
        ]
        """The claims that may win."""

    def dispute(self, one: Claim, other: Claim) -> float:
        return self._disputes[one].get(other, 0.0)

    def rivals(self, claim: Claim) -> list[Claim]:
        """The claims that contradict this one, most relevant first."""
        return [other for other in self.claims if self.dispute(claim, other) >= self._min_conflict]

    def share(self, claim: Claim) -> float:
        """The part of the evidence on this claim's side, against its strongest rival's.

        Weights are squared, so that two sources against one give 0.8, and one against one 0.5.
        A difference that falls short of a conflict counts by its chance of being one.
        """
        odds_against = (
            (1.0 if chance >= self._min_conflict else chance)
            * (_weight(rival, claim) / _weight(claim, rival)) ** 2
            for rival, chance in self._disputes[claim].items()
        )
        return 1 / (1 + max(odds_against, default=0.0))

    def superseded(self, claim: Claim) -> bool:
        """Contradicted by what is newer by over a half-life, and as authoritative or confirmed."""
        return any(
            half_lives_older(claim.evidence, rival.evidence) > 1
            and (rival.evidence.authority >= claim.evidence.authority or rival.allies)
            and not (self.question.about_us and rival.evidence.channel == "live")
            for rival in self.rivals(claim)
        )


def _weight(claim: Claim, rival: Claim) -> float:
    """The relevance of a claim and its allies, each raised by trust and lowered by age."""
    total = 0.0
    for member in (claim, *claim.allies):
        item = member.evidence
        behind = min(max(half_lives_older(item, rival.evidence), 0), MOST_HALF_LIVES_COUNTED)
        total += max(member.relevance, 1e-6) * exp(item.trust / 2) * 0.5**behind
    return total
