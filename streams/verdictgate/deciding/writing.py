"""Writing down the claims that passed. Every word that leaves from here is masked."""

from collections.abc import Iterable

from verdictgate.arbitration import Arbiter
from verdictgate.arbitration.citing import Quote, factors_of
from verdictgate.arbitration.evidence import Evidence
from verdictgate.arbitration.provenance import separator
from verdictgate.deciding.checking import Finding
from verdictgate.deciding.sources import is_cited, keeping
from verdictgate.events import Assessment, Case, Citation, Factors, Verdict
from verdictgate.masking import Masker
from verdictgate.text.language import language_of

MARKS = {"en": "[unchecked] ", "zh": "[未核实]"}

_UNASSESSED = Assessment(authority=3, freshness=3, completeness=3, neutrality=3)


class Writer:
    """`ruled` is the arbiter's own verdict on the case, which rates the cited hits."""

    def __init__(self, case: Case, ruled: Verdict, arbiter: Arbiter, masker: Masker) -> None:
        self._case, self._ruled, self._arbiter, self._masker = case, ruled, arbiter, masker
        self._ratings: dict[Evidence, tuple[int, Factors]] = {}

    def answer(self, findings: Iterable[Finding]) -> tuple[str, tuple[Citation, ...]]:
        """A claim with no support yet is marked, and has no citation."""
        answer, citations = "", []
        for finding in findings:
            answer += separator(answer, unfinished="\n")
            start = len(answer)
            answer += self._words(finding)
            citations += [self._cite(quote, start, len(answer)) for quote in finding.quotes]
        return answer, tuple(citations)

    def roles(self, findings: Iterable[Finding]) -> tuple[str, ...]:
        exhibits = (each for finding in findings for each in finding.support or finding.waiting)
        needed = {role for each in exhibits for role in each.evidence.hit.roles}
        # The conflicts are the arbiter's, and quote hits of their own.
        needed.update(self._ruled.roles if self._ruled.conflicts else ())
        return tuple(sorted(needed.intersection(self._case.query.user.roles)))

    def _words(self, finding: Finding) -> str:
        text = self._masker.mask(finding.claim.text.strip())
        for exhibit in (*finding.support, *finding.waiting):
            text = exhibit.masked(text)
        return text if finding.support else MARKS[language_of(text)] + text

    def _cite(self, quote: Quote, answer_start: int, answer_end: int) -> Citation:
        if (item := quote.evidence) not in self._ratings:
            self._ratings[item] = self._rate(item)
        return quote.cite((answer_start, answer_end), *self._ratings[item], self._masker)

    def _rate(self, item: Evidence) -> tuple[int, Factors]:
        """As an answer to the question. A hit that only bears out a side remark rates 0."""
        if cited := next((c for c in self._ruled.citations if is_cited(item.hit, c)), None):
            return cited.credibility, cited.factors
        ranks = (r for r in self._ruled.ranking if (r.channel, r.hit_id) == (item.channel, item.id))
        credibility = max((rank.credibility for rank in ranks), default=0)
        if credibility:
            alone = self._arbiter.decide(keeping(self._case, lambda hit: hit is item.hit))
            if alone.citations:
                return credibility, alone.citations[0].factors
        return credibility, factors_of(item, 0, 1, _UNASSESSED)
