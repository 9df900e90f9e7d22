"""What a verdict relies on, and whether what is now known calls for deciding it again.

Nothing here reacts to an event. A verdict is compared with the facts as they stand, so it does not
matter in which order, or how often, a worker hears of the two.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from verdictgate.deciding import with_ids
from verdictgate.deciding.sources import hits_of
from verdictgate.events import CHANNELS, Case, Hit, Hits, LinkState, Observed, Verdict, Withdrawal
from verdictgate.events.withdrawal import page_of
from verdictgate.flow.decided import Decided
from verdictgate.flow.records import Reply, Withdrawn
from verdictgate.masking import Masker

LINKS = "links"
"""The handle of every verdict that link checks bear on."""
LOST = "dead", "changed"
MAX_TRIES = 200
"""Claims that no model has managed to check by this entry of their query stay held."""


class Urgency(IntEnum):
    CLAIMS = 0
    """Claims are waiting for the time to check them."""
    CHECKS = 1
    """A citation's `verification` is out of date."""
    LOSS = 2
    """A reader may be relying on something that no longer holds."""


class Facts(NamedTuple):
    """The fields of `Observed` that can change after a verdict."""

    links: tuple[LinkState, ...]
    links_distrusted: bool
    withdrawals: tuple[Withdrawal, ...]
    earlier: Verdict | None


def page_handle(url: str) -> str:
    return f"page {page_of(url)}"


def query_handle(query_id: str) -> str:
    return f"query {query_id}"


def handles_of(hit_id: str | None, *urls: str | None) -> set[str]:
    """The names under which the index knows a source."""
    return {page_handle(url) for url in urls if url} | ({f"hit {hit_id}"} if hit_id else set())


def urls_of(hit: Hit, masker: Masker) -> set[str | None]:
    """Whoever withdraws a URL may have it from a verdict, where it is masked."""
    return {hit.url, hit.url and masker.mask_url(hit.url)}


def covers(withdrawal: Withdrawal, hit: Hit, masker: Masker) -> bool:
    return any(withdrawal.covers(hit.id, hit.version, url) for url in urls_of(hit, masker))


def shown_by(verdict: Verdict, case: Case, masker: Masker) -> tuple[str, ...]:
    """The handles of the hits that the verdict cites, or names in a conflict."""
    ids = {citation.hit_id for citation in verdict.citations} | {
        name for conflict in verdict.conflicts for side in conflict.sides for name in side.hit_ids
    }
    hits = (hit for hit in hits_of(with_ids(case)) if hit.id in ids)
    return tuple(sorted({h for hit in hits for h in handles_of(hit.id, *urls_of(hit, masker))}))


def relied_on(entry: Decided) -> set[str]:
    """The hits that the verdict shows, the lost pages that may come back, and what it follows."""
    verdict, links = entry.verdict, entry.observed.links if entry.observed else ()
    handles = {
        *entry.shown,
        *(page_handle(link.url) for link in links),
        *([LINKS] if links else []),
    }
    turns = entry.dossier.last_turn, verdict.follows.query_id if verdict.follows else None
    return handles | {query_handle(turn) for turn in turns if turn}


def urgency_of(entry: Decided, facts: Facts) -> Urgency | None:
    """None if deciding the case again would tell the core nothing new."""
    told = entry.observed or Observed()
    news = _standings(facts.links) ^ _standings(told.links)
    if (
        not set(facts.withdrawals) <= set(told.withdrawals)
        or any(standing in LOST for *_, standing in news)
        or _revision(facts.earlier) != _revision(told.earlier)
        or (facts.links_distrusted > told.links_distrusted and _standings(told.links))
    ):
        return Urgency.LOSS
    if news or (facts.links_distrusted < told.links_distrusted and _standings(told.links)):
        return Urgency.CHECKS
    return Urgency.CLAIMS if entry.needs_time and entry.sequence < MAX_TRIES else None


def successors(case: Case, withdrawn: Iterable[Withdrawn], masker: Masker) -> Iterator[Reply]:
    """Each hit that replaces a withdrawn one, as a late reply on the side where that one is."""
    case, query = with_ids(case), case.query
    for record in withdrawn:
        for channel in CHANNELS:
            side = case.side(channel) or ()
            lost = next((hit for hit in side if covers(record.withdrawal, hit, masker)), None)
            if lost and (heir := record.successor):
                hit = heir.model_copy(update={"source": heir.source or lost.source})
                # A slot of its own, since the source's first reply stands.
                slot = f"successor-{record.digest}"
                hits = Hits(query_id=query.id, tenant=query.tenant, source=slot, hits=(hit,))
                yield Reply.of(channel, hits, record.at_ms)


def _standings(links: Iterable[LinkState]) -> set[tuple[str, str, str]]:
    return {
        (link.url, link.quote, link.standing) for link in links if link.standing != "unverified"
    }


def _revision(verdict: Verdict | None) -> tuple[str, int] | None:
    return (verdict.query_id, verdict.revision) if verdict else None
