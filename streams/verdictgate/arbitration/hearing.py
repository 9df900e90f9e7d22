"""One case on its way to a ruling. The stages read top to bottom.

Each stage is worked out when it is first asked for, and needs only the models of the stages above
it. So training fits one model after another on the very features that serving computes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from scipy.special import expit

from verdictgate.arbitration.answer import choose_claims, with_context
from verdictgate.arbitration.claims import Claim, admit_claims
from verdictgate.arbitration.confidence import calibrate, confidence_features
from verdictgate.arbitration.contest import Contest
from verdictgate.arbitration.credibility import credibility_features, rate
from verdictgate.arbitration.disputes import Pair, dispute_features, find_differences, rate_disputes
from verdictgate.arbitration.evidence import screen
from verdictgate.arbitration.findings import Finding, gather_findings, relevance_features
from verdictgate.arbitration.passages import Passage, choose_passages
from verdictgate.arbitration.question import read_question
from verdictgate.arbitration.rankers import Columns, Floats, Rankers
from verdictgate.arbitration.sentences import Sentence, SentenceIndex
from verdictgate.arbitration.shortlist import Shortlist, shortlist
from verdictgate.arbitration.tree import Ruling, walk_tree
from verdictgate.arbitration.trust import Trust
from verdictgate.events import Case, Level
from verdictgate.inference import CrossEncoder, Reading
from verdictgate.policy import Policy
from verdictgate.text.language import Language, has_han, language_of

# At `Level.TOP_RESULT` the cross-encoder reads this share of its budget.
TOP_RESULT_SHARE = 1 / 3


@dataclass(frozen=True, slots=True)
class Bench:
    """What a case is judged with."""

    policy: Policy
    trust: Trust
    rankers: Rankers
    encoder_for: Callable[[Language], CrossEncoder]


class Hearing:
    """The package's docstring says what each stage does."""

    def __init__(self, case: Case, bench: Bench) -> None:
        self.case, self.bench = case, bench
        self.question = read_question(case.query, bench.policy)
        self.evidence, self.reasons = screen(case, self.question, bench.policy, bench.trust)
        self.index = SentenceIndex(self.question, self.evidence)
        self.reads = case.observed.level < Level.NO_NEURAL
        """Whether the cross-encoder is used."""

    @cached_property
    def shortlist(self) -> Shortlist:
        return shortlist(self.question, self.index)

    @cached_property
    def promise(self) -> Floats:
        """For each shortlisted sentence, the chance by cheap features that it answers."""
        return self._chances("shortlist", self.shortlist.wording | self.shortlist.setting)

    @cached_property
    def passages(self) -> list[Passage]:
        budget = self.bench.policy.reading_budget
        if self.case.observed.level is Level.TOP_RESULT:
            budget = round(budget * TOP_RESULT_SHARE)
        sentences = self.shortlist.sentences
        return choose_passages(self.question, self.index, sentences, self.promise, budget)

    @cached_property
    def encoder(self) -> CrossEncoder:
        chinese = has_han(self.question.text) or any(
            language_of(passage.text) == "zh" for passage in self.passages
        )
        return self.bench.encoder_for("zh" if chinese else "en")

    @cached_property
    def readings(self) -> list[Reading] | None:
        if not self.reads:
            return None
        texts = list(dict.fromkeys(passage.text for passage in self.passages))
        readings = dict(zip(texts, self.encoder.read(self.question.text, texts), strict=True))
        return [readings[passage.text] for passage in self.passages]

    @cached_property
    def findings(self) -> list[Finding]:
        probe = self.bench.rankers.probes.get(self.encoder.name) if self.reads else None
        return gather_findings(self.question, self.shortlist, self.passages, self.readings, probe)

    @cached_property
    def claims(self) -> list[Claim]:
        if not len(self.index):
            return []
        features = relevance_features(self.question, self.findings, self.shortlist)
        relevance = self._chances("relevance", features)
        claims, reasons = admit_claims(self.question, self.findings, relevance, self.bench.policy)
        self.reasons |= reasons
        return claims

    @cached_property
    def differences(self) -> list[Pair]:
        return find_differences(self.claims, self.bench.policy.min_relevance)

    @cached_property
    def disputes(self) -> dict[Pair, float]:
        """For each difference, the chance that it is a real disagreement."""
        if not self.differences:
            return {}
        features = dispute_features(self.question, self.differences, self.claims)
        return rate_disputes(self.differences, features, self._chances("dispute", features))

    @cached_property
    def contest(self) -> Contest:
        if self.claims:
            features = credibility_features(self.claims, self.shortlist, self.promise)
            rate(self.claims, features, self.bench.rankers.forests["credibility"])
        return Contest(self.question, self.claims, self.disputes, self.bench.policy)

    @cached_property
    def ruling(self) -> Ruling | None:
        def estimate(claim: Claim) -> float:
            return self.chance([claim]) * self.contest.share(claim)

        return walk_tree(self.contest, estimate, self.bench.policy)

    def quoted(self, winner: Claim) -> tuple[list[Claim], list[Sentence]]:
        """The claims that an answer with this winner quotes, and all its sentences."""
        claims = choose_claims(winner, self.contest)
        sentences = with_context(claims, self.contest, self.index)
        return [claim for claim in claims if claim.sentence in sentences], sentences

    def signs(self, quoted: list[Claim]) -> dict[str, float]:
        """The features that `chance` is worked out from."""
        return confidence_features(quoted, self.contest, self.reads)

    def chance(self, quoted: list[Claim]) -> float:
        """That the evidence holds a right answer, if these claims are quoted."""
        weights = self.bench.rankers.calibration[self.question.language]
        return calibrate(self.signs(quoted), weights)

    def _chances(self, forest: str, features: Columns) -> Floats:
        chances: Floats = expit(self.bench.rankers.forests[forest].log_odds(features))
        return chances
