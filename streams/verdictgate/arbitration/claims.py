"""Claims: findings that may be used, each with the others that agree with it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from verdictgate.arbitration.assessment import assess, disqualification, gives_orders
from verdictgate.arbitration.bearing import (
    is_an_outsider,
    is_from_a_later_year,
    misses_the_question,
    speaks_of_the_year,
)
from verdictgate.arbitration.codes import Reason
from verdictgate.arbitration.evidence import Evidence
from verdictgate.arbitration.findings import Finding
from verdictgate.arbitration.independence import independent
from verdictgate.arbitration.question import Question
from verdictgate.arbitration.rankers import Floats
from verdictgate.arbitration.sentences import Sentence
from verdictgate.arbitration.values import Relation, Value, compare
from verdictgate.events import Assessment
from verdictgate.policy import Policy


@dataclass(eq=False)
class Claim:
    """A sentence that may answer the question. `rate` fills in its credibility."""

    finding: Finding
    asked: frozenset[str]
    """The stems of the names in the question."""
    relevance: float
    assessment: Assessment
    penalised: bool
    """Whether it is from a live hit that was assessed under the policy's floor."""
    agreeing: list["Claim"] = field(default_factory=list)
    """The claims of other hits that give the same value, most relevant first."""
    allies: list["Claim"] = field(default_factory=list)
    """Of those, one from each other independent source."""
    credibility: float = 0.0
    ageless_credibility: float = 0.0
    """What its credibility would be if it were published today."""

    @property
    def sentence(self) -> Sentence:
        return self.finding.sentence

    @property
    def evidence(self) -> Evidence:
        return self.finding.sentence.evidence

    @property
    def value(self) -> Value | None:
        return self.finding.value

    @property
    def context(self) -> frozenset[str]:
        """The stems of the passage that it was read in."""
        return self.finding.passage.stems

    @property
    def subjects(self) -> frozenset[str]:
        """The question's names that its passage has too."""
        return self.asked & self.context

    @cached_property
    def support(self) -> float:
        """Its relevance and its allies'."""
        return self.relevance + sum(ally.relevance for ally in self.allies)

    @cached_property
    def role(self) -> NDArray[np.float32] | None:
        return self.finding.role()

    @cached_property
    def frame(self) -> str:
        """The sentence around the value."""
        value, text = self.value, self.sentence.text
        return text.replace(value.text, " ") if value and value.stems else text

    @cached_property
    def frame_stems(self) -> frozenset[str]:
        return self.sentence.stems.difference(self.value.stems if self.value else ())

    @cached_property
    def neighbours(self) -> frozenset[str]:
        """The two words on each side of the value, marked with their side."""
        at = self.value.start if self.value else 0
        words = [word for word in self.sentence.words if word.stem in self.frame_stems]
        before = [f"<{word.stem}" for word in words if word.start < at][-2:]
        return frozenset(before + [f">{word.stem}" for word in words if word.start >= at][:2])

    @cached_property
    def fuller(self) -> "Claim | None":
        """A claim that gives the same value more fully."""
        ours = self.value
        fuller = (c for c in self.agreeing if c.value and ours and c.value.is_fuller_than(ours))
        return next(fuller, None)

    def names(self, value: Value | None) -> bool:
        """Whether the value's words stand in the sentence, in whatever role."""
        return bool(value and value.stems and value.stems <= self.sentence.stems)


def admit_claims(
    question: Question, findings: list[Finding], relevance: Floats, policy: Policy
) -> tuple[list[Claim], set[Reason]]:
    """The findings that may be used, most relevant first, and why others were not."""
    read = {finding.sentence.evidence for finding in findings}
    giving_orders = set(filter(gives_orders, read))
    claims, reasons = [], set()
    for finding, chance in zip(findings, relevance.tolist(), strict=True):
        sentence, assessment = finding.sentence, assess(finding)
        outsider = Reason.OWN_ORGANISATION if is_an_outsider(question, finding) else None
        if bar := disqualification(finding, sentence.evidence in giving_orders) or outsider:
            reasons.add(bar)
            continue
        low = sentence.evidence.channel == "live" and assessment.total < policy.assessment.floor
        if low and chance >= policy.min_relevance:
            reasons.add(Reason.LOW_ASSESSMENT)
        if not (low and policy.assessment.hard) and not misses_the_question(question, finding):
            claims.append(Claim(finding, question.names, chance, assessment, low))
    claims = _of_the_year_asked(question, claims, policy.min_relevance)
    claims.sort(key=lambda claim: -claim.relevance)
    _find_allies(claims, policy.min_relevance)
    return claims, reasons


def _of_the_year_asked(
    question: Question, claims: list[Claim], min_relevance: float
) -> list[Claim]:
    """Once an answer names the past year that was asked about, later pages that do not are out."""
    answering = (claim for claim in claims if claim.relevance >= min_relevance)
    if not any(speaks_of_the_year(question, claim.finding) for claim in answering):
        return claims
    return [claim for claim in claims if not is_from_a_later_year(question, claim.finding)]


def _find_allies(claims: list[Claim], min_relevance: float) -> None:
    answering = [claim for claim in claims if claim.relevance >= min_relevance]
    for claim in claims:
        agreeing = {other.sentence: other for other in _agreeing(claim, answering)}
        claim.agreeing = list(agreeing.values())
        claim.allies = [agreeing[s] for s in independent([claim.sentence, *agreeing])[1:]]


def _agreeing(claim: Claim, answering: list[Claim]) -> list[Claim]:
    """The claims of other hits that give this one's value.

    A part of a value ("12 November") fits fuller ones that contradict each other (2018, 2019). It
    then sides only with the most usual of them.
    """

    def related(one: Claim, others: list[Claim], relation: Relation) -> list[Claim]:
        return [other for other in others if compare(one.value, other.value) is relation]

    found = [
        c for c in related(claim, answering, Relation.AGREES) if c.evidence is not claim.evidence
    ]
    fuller = [c for c in found if c.value and claim.value and c.value.is_fuller_than(claim.value)]
    if len(fuller) < 2:
        return found
    usual = max(fuller, key=lambda other: len(related(other, fuller, Relation.AGREES)))
    against = related(usual, fuller, Relation.CONTRADICTS)
    return [other for other in found if other not in against]
