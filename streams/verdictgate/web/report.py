"""All that the verdict page shows. Stored hits are unmasked, so every text passes the masker."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from verdictgate.arbitration.trust import Trust
from verdictgate.deciding.sources import is_cited
from verdictgate.events import Channel, Citation, Code, Event, Hit, Verdict
from verdictgate.flow.decided import Decided
from verdictgate.masking import Masker
from verdictgate.masking.masker import CONTEXT_CHARS
from verdictgate.policy import Policy
from verdictgate.runtime.digest.rows import Flag, flag_of
from verdictgate.text.markup import strip_markup
from verdictgate.web.keys import Caller
from verdictgate.web.sight import as_seen_by, hits_seen_by

AROUND_CHARS = 240
MAX_HITS_SHOWN = 20
_READ_CHARS = 10 * (AROUND_CHARS + CONTEXT_CHARS)  # Most of a stretch of HTML may be tags.


class Origin(Event):
    """A hit, as a reader is shown it."""

    hit_id: str
    channel: Channel
    title: str
    excerpt: str
    host: str | None = None
    link: str | None = None
    """Only for an http(s) address on a whitelisted host."""
    published_at: str | None = None
    """As the source gave it."""


class Passage(Event):
    """The words on each side of a citation's quote."""

    origin: Origin
    before: str
    after: str
    archive_link: str | None = None
    snapshot: str | None = None
    """The page's text as it was read, where that was kept."""


class Revision(Event):
    at_ms: int
    verdict: Verdict
    passages: tuple[Passage | None, ...]
    """One for each citation. Null where the hit is no longer held."""
    hits: tuple[Origin, ...]
    """Those in a conflict, and the most credible."""


class Report(Event):
    """A query and what became of it."""

    question: str
    latency_ms: float
    revisions: tuple[Revision, ...]
    """Oldest first, less those beyond the key's roles."""
    feedback: dict[str, int]
    """The count of each kind."""
    flag: Flag | None = None
    meanings: dict[str, str]
    """Of the codes in these revisions."""


class Reporter:
    def __init__(self, policy: Policy, caller: Caller, snapshots: Mapping[str, str]) -> None:
        """`snapshots` are the unmasked texts of pages, by the hash that their citations carry."""
        self._snapshots = snapshots
        self._masker, self._trust, self._caller = Masker(policy), Trust(policy), caller

    def report(
        self, latest: Decided, revisions: Sequence[Decided], followed: Decided | None = None
    ) -> Report:
        """`followed` is the entry that a follow-up asks about."""
        earlier = [entry for entry in revisions if entry.verdict.revision < latest.verdict.revision]
        # The latest entry has the latest link checks, and its revision's has the time.
        standing = latest.model_copy(update={"at_ms": [latest, *revisions][-1].at_ms})
        entries = [*earlier, standing]
        shown = [self._revision(e, followed) for e in entries if self._caller.sees(e.verdict)]
        return Report(
            question=self._masker.mask(latest.case.query.text),
            latency_ms=entries[0].timings.total_ms,
            revisions=tuple(shown),
            feedback=Counter(feedback.kind for feedback in latest.feedback),
            flag=flag_of(latest),
            meanings=_meanings(c for r in shown for c in (*r.verdict.reasons, *r.verdict.degraded)),
        )

    def _revision(self, entry: Decided, followed: Decided | None) -> Revision:
        basis = followed if entry.verdict.follows else entry
        verdict = as_seen_by(self._caller, entry.verdict, basis)
        hits = hits_seen_by(self._caller, entry)
        disputed = {name for c in verdict.conflicts for side in c.sides for name in side.hit_ids}
        ranked = {
            (hit.channel, hit.hit_id)
            for place, hit in enumerate(verdict.ranking)
            if place < MAX_HITS_SHOWN or hit.hit_id in disputed
        }
        return Revision(
            at_ms=entry.at_ms,
            verdict=verdict,
            passages=tuple(self._passage(citation, hits) for citation in verdict.citations),
            hits=tuple(self._origin(c, hit) for c, hit in hits if (c, hit.id) in ranked),
        )

    def _passage(self, cited: Citation, hits: list[tuple[Channel, Hit]]) -> Passage | None:
        hit = next((h for c, h in hits if c == cited.channel and is_cited(h, cited)), None)
        if hit is None:
            return None
        field, start, end = getattr(hit, cited.field), cited.start, cited.end
        edges = max(start - _READ_CHARS, 0), start, end, end + _READ_CHARS
        before, quote, after = (strip_markup(field[a:b]).text for a, b in pairwise(edges))
        whole, resumes = before + quote + after, len(before + quote)
        snapshot = self._snapshots.get(cited.sha256)
        return Passage(
            origin=self._origin(cited.channel, hit),
            before=self._cut(whole, len(before) - AROUND_CHARS, len(before), lead="…"),
            after=self._cut(whole, resumes, resumes + AROUND_CHARS, tail="…"),
            archive_link=self._link(cited.archive_url),
            snapshot=snapshot and self._masker.mask(snapshot),
        )

    def _origin(self, channel: Channel, hit: Hit) -> Origin:
        host = self._trust.standing(hit.url).host
        return Origin(
            hit_id=str(hit.id),
            channel=channel,
            title=self._opening(hit.title),
            excerpt=self._opening(hit.text),
            host=host and self._masker.mask(host),
            link=self._link(hit.url),
            published_at=hit.published_at and self._opening(hit.published_at),
        )

    def _opening(self, text: str) -> str:
        return self._cut(strip_markup(text[:_READ_CHARS]).text, 0, AROUND_CHARS, tail="…")

    def _cut(self, text: str, start: int, end: int, lead: str = "", tail: str = "") -> str:
        """`lead` and `tail` mark that there is more."""
        piece = self._masker.mask_slice(text, max(start, 0), end)
        return lead * (start > 0) + piece + tail * (end < len(text))

    def _link(self, url: str | None) -> str | None:
        is_web = url and url.lower().startswith(("http://", "https://"))
        is_approved = is_web and self._trust.standing(url).whitelisted
        return self._masker.mask_url(url) if url and is_approved else None


def _meanings(codes: Iterable[str]) -> dict[str, str]:
    return {code: meaning for code in codes if (meaning := Code.meaning_of(code))}
