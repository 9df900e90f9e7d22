"""Ordering the units that words or meaning have found. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from math import log1p

from verdictgate.inference import Vector
from verdictgate.knowledge.catalogue import Entry
from verdictgate.knowledge.terms import distinct_terms
from verdictgate.text.dates import parse_date

MIN_COSINE = 0.3
"""Below this, a unit with none of the question's words is not about it."""
MIN_SHARE_OF_BEST = 1 / 3
"""A unit further behind is on another subject, and would only cast doubt on the answer."""
ANSWERING_COVERAGE = 0.8
SAME_SUBJECT_COSINE = 0.7
CITATIONS_FOR_FULL_LIFT = 20


@dataclass(frozen=True)
class Search:
    rarities: Mapping[str, float]
    """The question's terms, and how much each tells."""
    vector: Vector
    now: datetime

    def coverage(self, entry: Entry) -> float:
        """The share of the question's terms that a unit holds, with rare ones counting more."""
        held = distinct_terms(entry.unit.wording)
        found = sum(rarity for term, rarity in self.rarities.items() if term in held)
        return found / sum(self.rarities.values())

    def is_answered_by_hot(self, best_worded: Entry | None) -> bool:
        """Cautious, since a wrong yes could hide the answer and a wrong no only costs time."""
        if best_worded is None or best_worded.cold:
            return False
        return self.coverage(best_worded) >= ANSWERING_COVERAGE

    def rank(
        self, entries: Mapping[int, Entry], bm25: Mapping[int, float], max_lift: float
    ) -> list[Entry]:
        scores = self._scores(entries, bm25)
        least = MIN_SHARE_OF_BEST * max(scores.values(), default=0)
        lifted = {
            key: score * (1 + max_lift * self._lift(entries[key], entries))
            for key, score in scores.items()
            if score >= least
        }
        order = sorted(
            lifted, key=lambda key: (lifted[key], self._written_s(entries[key])), reverse=True
        )
        return [entries[key] for key in order]

    def _scores(self, entries: Mapping[int, Entry], bm25: Mapping[int, float]) -> dict[int, float]:
        """Cosine plus BM25, which counts in full only if the best-worded unit has all the terms.

        Fusing ranks would let one stray word outvote a match of meaning across languages.
        """
        best = max(bm25.keys() & entries.keys(), key=bm25.__getitem__, default=None)
        weight = 0 if best is None else self.coverage(entries[best]) ** 2 / bm25[best]
        cosines = {key: _cosine(self.vector, entry.vector) for key, entry in entries.items()}
        return {
            key: max(cosine, 0) + weight * bm25.get(key, 0)
            for key, cosine in cosines.items()
            if key in bm25 or cosine >= MIN_COSINE
        }

    def _lift(self, entry: Entry, rivals: Mapping[int, Entry]) -> float:
        """From 0 to 1. Nothing where a newer unit may be a later version of this one."""
        if not entry.verified or any(self._succeeds(rival, entry) for rival in rivals.values()):
            return 0
        return min(1, log1p(entry.verified) / log1p(CITATIONS_FOR_FULL_LIFT))

    def _succeeds(self, rival: Entry, entry: Entry) -> bool:
        heading = entry.unit.section[-1:]
        alike = _cosine(rival.vector, entry.vector) >= SAME_SUBJECT_COSINE
        same_subject = alike or (bool(heading) and rival.unit.section[-1:] == heading)
        return same_subject and self._written_s(rival) > self._written_s(entry)

    def _written_s(self, entry: Entry) -> float:
        """When it was published, or failing that ingested."""
        published = entry.unit.published_at and parse_date(entry.unit.published_at, self.now)
        return published.timestamp() if published else entry.written_s


def _cosine(one: Vector | None, other: Vector | None) -> float:
    return 0 if one is None or other is None else float(one @ other)
