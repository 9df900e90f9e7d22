"""Taking every citation of a draft through the three layers, within a budget."""

from collections import Counter
from dataclasses import dataclass, field

from verdictgate.arbitration.citing import Quote
from verdictgate.deciding.codes import Drafting, Missing
from verdictgate.deciding.exhibits import Exhibit
from verdictgate.deciding.existence import Citable
from verdictgate.events import Case, Cite, Claim, ClaimReport, Code, DraftReport, Level, Tier, User
from verdictgate.events.draft import ClaimState
from verdictgate.policy.verification import Verification
from verdictgate.verification import Check, Verifier
from verdictgate.verification.verifier import apply_rules, rules_ms

_OWN_NAMES: dict[str, Tier] = {"basic": "basic", "enhanced": "enhanced", "full": "full"}


@dataclass
class Finding:
    """What is known of one claim."""

    claim: Claim
    support: dict[Exhibit, list[Quote]] = field(default_factory=dict)
    waiting: list[Exhibit] = field(default_factory=list)
    """The cited hits that there was no time for."""
    failures: list[Code] = field(default_factory=list)
    probability: float | None = None

    @property
    def quotes(self) -> list[Quote]:
        return [quote for quotes in self.support.values() for quote in quotes]

    @property
    def sources(self) -> int:
        """Pages of one site count once, and so do copies."""
        sites = {each.evidence.standing.site or each for each in self.support}
        wordings = {
            tuple(q.evidence.plain(q.field).text[q.start : q.end] for q in quotes)
            for quotes in self.support.values()
        }
        return min(len(sites), len(wordings))

    def set_support_aside(self) -> None:
        """It has too few sources, unless those still waiting make up the number."""
        if self.waiting:
            self.waiting += self.support
        else:
            self.failures.append(Drafting.FEW_SOURCES)
        self.support = {}


def _tier_of(user: User, keys: Verification) -> Tier:
    tiers = _OWN_NAMES | {name.casefold(): tier for name, tier in keys.tiers.items()}
    return tiers.get((user.tier or "").casefold(), "basic")


class Examination:
    """The checking of one draft.

    Time is estimated and never measured, so one case always holds back the same claims.
    """

    def __init__(
        self, case: Case, citable: Citable, verifier: Verifier, keys: Verification
    ) -> None:
        self._citable, self._verifier = citable, verifier
        self._tier = _tier_of(case.query.user, keys)
        self._has_model = case.observed.level < Level.NO_NEURAL
        self._from_upstream = bool(case.query.draft)
        # A generated draft has the verbatim answer to stand in for it, and the last decision has
        # no later one to correct it.
        may_mark = self._from_upstream and self._has_model and not case.observed.unhurried
        self._marks = may_mark and keys.over_budget == "mark"
        budget = getattr(keys.budgets, "later" if case.observed.unhurried else self._tier)
        self._left_ms: float = 1000 * budget.total_seconds()

    def check(self, claims: tuple[Claim, ...], min_sources: int = 1) -> list[Finding]:
        """Every claim's first citation comes before any claim's second."""
        findings = [Finding(c, failures=[] if c.cites else [Missing.UNCITED]) for c in claims]
        turns = (
            (place, finding, cite)
            for finding in findings
            for place, cite in enumerate(dict.fromkeys(finding.claim.cites))
        )
        for _, finding, cite in sorted(turns, key=lambda turn: turn[0]):
            self._check_cite(finding, cite)
        for finding in findings:
            if finding.support and finding.sources < min_sources:
                finding.set_support_aside()
        return findings

    def state(self, finding: Finding) -> ClaimState:
        if finding.support:
            return "supported"
        if not finding.waiting:
            return "dropped"
        return "unchecked" if self._marks else "held"

    def report(self, findings: list[Finding]) -> DraftReport:
        claims = tuple(
            ClaimReport(
                state=self.state(f),
                probability=f.probability,
                reasons=tuple(dict.fromkeys(map(str, f.failures))),
            )
            for f in findings
        )
        counts = Counter(claim.state for claim in claims)
        return DraftReport(
            author="upstream" if self._from_upstream else "generator",
            tier=self._tier,
            claims=claims,
            supported=counts["supported"],
            dropped=counts["dropped"],
            pending=counts["held"] + counts["unchecked"],
        )

    def _check_cite(self, finding: Finding, cite: Cite) -> None:
        exhibits = self._citable.find(cite)
        if isinstance(exhibits, Missing):
            finding.failures.append(exhibits)
            return
        claim, failures = finding.claim.text, []
        for exhibit in exhibits:
            check = self._within_budget(claim, exhibit.source_for(claim))
            if check is None:
                finding.waiting.append(exhibit)
                continue
            finding.probability = max(finding.probability or 0.0, check.probability)
            quotes = list(exhibit.quotes(claim, check.spans))
            failure = check.reason or (Missing.TAINTED if exhibit.taints(quotes) else None)
            if failure is None:
                finding.support[exhibit] = quotes
                return
            failures.append(failure)
        finding.failures += failures

    def _within_budget(self, claim: str, source: str) -> Check | None:
        """None if the check must wait for a later decision."""
        if not self._spend(rules_ms(source)):
            return None
        question = apply_rules(claim, source)
        if isinstance(question, Check):
            return question
        if self._has_model and self._spend(self._verifier.model_ms(question)):
            return self._verifier.settle(question)
        return None

    def _spend(self, cost_ms: float) -> bool:
        if cost_ms > self._left_ms:
            return False
        self._left_ms -= cost_ms
        return True
