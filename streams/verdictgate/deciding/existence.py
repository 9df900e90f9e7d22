"""The first layer: the cited hit is there, at that version, in force, and visible to this user."""

from verdictgate.arbitration import Arbiter
from verdictgate.arbitration.codes import Reason
from verdictgate.arbitration.evidence import Evidence
from verdictgate.arbitration.hearing import Hearing
from verdictgate.deciding.codes import Missing
from verdictgate.deciding.exhibits import Exhibit
from verdictgate.deciding.sources import hits_of, keeping
from verdictgate.events import Case, Cite, Hit
from verdictgate.masking import Masker

_BARS = {
    Reason.HIT_RESTRICTED: Missing.RESTRICTED,
    Reason.HIT_EXPIRED: Missing.EXPIRED,
    Reason.EXPIRY_UNREADABLE: Missing.EXPIRED,
}


class Citable:
    """The hits of one case that a draft may cite: those that the arbiter itself would use."""

    def __init__(self, case: Case, lost: list[Hit], arbiter: Arbiter, masker: Masker) -> None:
        hearing = Hearing(case, arbiter.bench)
        self.min_sources = hearing.question.min_sources
        self._exhibits = [Exhibit(item, masker) for item in hearing.evidence]
        self._case, self._lost, self._arbiter = case, lost, arbiter
        self._found: dict[Cite, list[Exhibit] | Missing] = {}

    def find(self, cite: Cite) -> list[Exhibit] | Missing:
        """The cited hit, or why it cannot be cited. Two sources may each have a hit of that id."""
        if cite not in self._found:
            self._found[cite] = self._look_up(cite)
        return self._found[cite]

    def _look_up(self, cite: Cite) -> list[Exhibit] | Missing:
        named = [hit for hit in hits_of(self._case) if _is_meant(hit, cite)]
        if own := [each for each in self._exhibits if _is_meant(each.evidence.hit, cite)]:
            return own
        twins = [e for e in self._exhibits if any(_is_repeat(hit, e.evidence) for hit in named)]
        if twins:
            return twins
        if named:
            return self._why_unusable(named[0])
        if any(_is_meant(hit, cite) for hit in self._lost):
            return Missing.LOST
        known = any(hit.id == cite.hit_id for hit in hits_of(self._case))
        return Missing.VERSION if known else Missing.UNKNOWN

    def _why_unusable(self, hit: Hit) -> Missing:
        alone = Hearing(keeping(self._case, lambda other: other is hit), self._arbiter.bench)
        if alone.evidence:
            return Missing.VERSION  # Nothing bars it but a later version.
        return next((_BARS[bar] for bar in _BARS if bar in alone.reasons), Missing.UNUSABLE)


def _is_meant(hit: Hit, cite: Cite) -> bool:
    return hit.id == cite.hit_id and cite.version in (None, hit.version)


def _is_repeat(hit: Hit, kept: Evidence) -> bool:
    """A hit that was sent twice is kept once, under one of its ids."""
    fields = "text", "title", "url", "version", "roles", "valid_until"
    return all(getattr(hit, field) == getattr(kept.hit, field) for field in fields)
