"""What has happened to the sources since they were retrieved: withdrawals and link checks."""

import glob
from collections import Counter
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from hashlib import sha256
from typing import NamedTuple

from verdictgate.deciding.codes import Deferred, Lost
from verdictgate.deciding.verdicts import amended
from verdictgate.events import CHANNELS, Case, Channel, Citation, Hit, LinkState, Verdict
from verdictgate.events.withdrawal import page_of
from verdictgate.masking import Masker
from verdictgate.masking.spans import PLACEHOLDER
from verdictgate.text.dates import parse_expiry
from verdictgate.text.markup import strip_markup
from verdictgate.verification.quotes import repeats

_WORST_FIRST = ("dead", "changed", "unverified", "archived", "verified")


class QuotedPage(NamedTuple):
    """What a link check looks for. Neither is masked."""

    url: str
    quote: str


def with_ids(case: Case) -> Case:
    """Every hit with the id that a verdict gives it, which then survives the loss of another."""
    if all(hit.id for hit in hits_of(case)):
        return case

    def named(channel: Channel) -> Iterator[Hit]:
        places: Counter[str] = Counter()
        for hit in case.side(channel) or ():
            source = hit.source or channel
            places[source] += 1
            yield hit if hit.id else hit.model_copy(update={"id": f"{source}-{places[source]}"})

    return case.model_copy(update={str(c): tuple(named(c)) for c in CHANNELS if case.side(c)})


def keeping(case: Case, wanted: Callable[[Hit], bool]) -> Case:
    sides = {str(c): tuple(filter(wanted, side)) for c in CHANNELS if (side := case.side(c))}
    return case.model_copy(update=sides)


def hits_of(case: Case) -> tuple[Hit, ...]:
    return (*(case.live or ()), *(case.rag or ()))


def is_cited(hit: Hit, citation: Citation) -> bool:
    """An id alone will not do, since two sources may use the same one."""
    return (hit.id, hit.source or citation.channel) == (citation.hit_id, citation.source) and (
        sha256(getattr(hit, citation.field).encode()).hexdigest() == citation.sha256
    )


def quoted_pages(case: Case, verdict: Verdict) -> list[QuotedPage]:
    """The pages to watch for a verdict on this case."""
    case = with_ids(case)
    pages = (
        QuotedPage(hit.url, strip_markup(getattr(hit, cited.field)[cited.start : cited.end]).text)
        for cited in verdict.citations
        for hit in case.side(cited.channel) or ()
        if hit.url and is_cited(hit, cited)
    )
    return list(dict.fromkeys(pages))


def with_expiries(case: Case, verdict: Verdict) -> Verdict:
    """With each citation's `valid_until`, for the follow-ups that do not have the hits."""
    if not any(hit.valid_until for hit in hits_of(case)):
        return verdict

    def dated(citation: Citation) -> Citation:
        hits = (hit for hit in case.side(citation.channel) or () if hit.valid_until)
        until = next((hit.valid_until for hit in hits if is_cited(hit, citation)), None)
        expiry = parse_expiry(until, case.query.time) if until and case.query.time else None
        return citation.model_copy(update={"valid_until": expiry}) if expiry else citation

    return amended(verdict, citations=tuple(map(dated, verdict.citations)))


class SourceStates:
    """The withdrawals and link states of one case, as they bear on its hits and citations."""

    def __init__(self, case: Case, masker: Masker) -> None:
        observed = case.observed
        self._masker = masker
        self._distrusted = observed.links_distrusted
        self._withdrawals = [w for w in observed.withdrawals if w.tenant == case.query.tenant]
        self._own_ids = {hit.id for hit in hits_of(case)}
        self._links = sorted(observed.links, key=lambda link: _WORST_FIRST.index(link.standing))

    def losses(self, case: Case) -> dict[Hit, Lost]:
        """The hits that may not be used, and why."""
        hits = hits_of(case) if self._withdrawals or self._links else ()
        return {hit: loss for hit in hits if (loss := self._loss_of_hit(hit))}

    def _loss_of_hit(self, hit: Hit) -> Lost | None:
        # Whoever withdraws a URL may have it from a verdict, where it is masked.
        shown = self._masker.mask_url(hit.url) if hit.url and self._withdrawals else None
        # A default id means another hit in every query.
        own_id = hit.id if hit.id in self._own_ids else None
        if any(self.is_withdrawn(own_id, hit.version, url) for url in (hit.url, shown)):
            return Lost.WITHDRAWN
        for link in self._links:
            if hit.url and page_of(link.url) == page_of(hit.url):
                if link.standing == "dead":
                    return Lost.DEAD
                # A newer snippet of the same page may well hold the correction.
                if link.standing == "changed" and _holds(hit, link.quote):
                    return Lost.CHANGED
        return None

    def loss_of_citation(self, citation: Citation) -> Lost | None:
        urls = [w.url for w in self._withdrawals if w.url and self._is_page_of(citation, w.url)]
        if any(self.is_withdrawn(citation.hit_id, citation.version, url) for url in (None, *urls)):
            return Lost.WITHDRAWN
        if any(link.standing == "dead" for link in self._on_page_of(citation)):
            return Lost.DEAD
        link = self._link_of(citation)
        return Lost.CHANGED if link and link.standing == "changed" else None

    def is_withdrawn(self, hit_id: str | None, version: str | None, url: str | None) -> bool:
        return any(each.covers(hit_id, version, url) for each in self._withdrawals)

    def stamped(self, verdict: Verdict) -> Verdict:
        """With each citation's `verification`."""
        if not (self._links or self._distrusted):
            return verdict
        citations = tuple(map(self._stamped, verdict.citations))
        return amended(verdict, (), [Deferred.LINKS] * self._distrusted, citations=citations)

    def _stamped(self, citation: Citation) -> Citation:
        link = self._link_of(citation)
        if self._distrusted:
            return citation.model_copy(update={"verification": "unverified", "archive_url": None})
        if link is None or link.standing in ("dead", "changed"):
            return citation
        snapshot = link.snapshot_url if link.standing == "archived" else None
        seen = {
            "verification": link.standing,
            "checked_at": link.checked_at,
            "archive_url": snapshot and self._masker.mask_url(snapshot),
        }
        return citation.model_copy(update=seen)

    def _on_page_of(self, citation: Citation) -> Iterator[LinkState]:
        return (link for link in self._links if self._is_page_of(citation, link.url))

    def _is_page_of(self, citation: Citation, url: str) -> bool:
        shown = citation.url and page_of(citation.url)
        return shown == page_of(self._masker.mask_url(url))

    def _link_of(self, citation: Citation) -> LinkState | None:
        """Masking can make two quotes alike, and then the worse state counts."""
        links = self._on_page_of(citation)
        return next((link for link in links if _is_masked(citation.quote, link.quote)), None)


def _holds(hit: Hit, quote: str) -> bool:
    return any(repeats(strip_markup(field).text, quote) for field in (hit.text, hit.title))


def _is_masked(shown: str, quote: str) -> bool:
    """Whether `shown` is the quote, with or without placeholders for parts of it."""
    parts = (glob.escape(part) for part in PLACEHOLDER.split(shown))
    return fnmatchcase(quote, "*".join(parts))
