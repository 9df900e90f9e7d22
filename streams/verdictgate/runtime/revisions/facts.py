"""What the gateway knows from outside a query's own events: withdrawals, pages, earlier turns."""

from collections import defaultdict
from collections.abc import Iterator

from verdictgate.deciding import is_follow_up
from verdictgate.deciding.sources import hits_of
from verdictgate.events import Hit, LinkState, Observed, Withdrawal
from verdictgate.events.withdrawal import page_of
from verdictgate.flow.decided import Decided
from verdictgate.flow.dossier import Dossier
from verdictgate.flow.links import Watched, bearing_on
from verdictgate.flow.records import QueryKey, Withdrawn
from verdictgate.flow.reliance import Facts, covers, handles_of, urls_of
from verdictgate.flow.turns import conversation_of, is_turn
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.revisions.casebook import Casebook
from verdictgate.runtime.store import Store

LAST_TURN = """
SELECT query_id FROM queries WHERE tenant = ? AND conversation = ? AND asked_ms <= ?
ORDER BY asked_ms DESC, position DESC LIMIT 1
"""


class FactIndex:
    def __init__(self, book: Casebook, store: Store, policies: Policies) -> None:
        self._book, self._store, self._policies = book, store, policies

    def note(self, entry: Decided) -> None:
        query = entry.dossier.query
        conversation = conversation_of(query) if is_turn(query) else None
        row = *entry.key, conversation, entry.dossier.asked_ms, entry.at_ms
        self._book.run("REPLACE INTO queries VALUES (NULL, ?, ?, ?, ?, ?)", *row)

    def add(self, record: Withdrawn) -> None:
        withdrawal = record.withdrawal
        for handle in handles_of(withdrawal.hit_id, withdrawal.url):
            row = withdrawal.tenant, handle, record.digest, record.encode()
            self._book.run("REPLACE INTO withdrawals VALUES (?, ?, ?, ?)", *row)

    def facts(self, dossier: Dossier, previous: Decided | None) -> Facts:
        """As they stand now. A follow-up gets those of the case that it asks about."""
        told = (previous and previous.observed) or Observed()
        earlier = self._earlier(dossier, told) if is_follow_up(dossier.query) else None
        about = earlier.dossier if earlier else dossier
        withdrawals = (*told.withdrawals, *(record.withdrawal for record in self.withdrawn(about)))
        return Facts(
            links=tuple(self._links(about, told)),
            links_distrusted=self._policies.release.emergency,
            withdrawals=tuple(dict.fromkeys(withdrawals)),
            earlier=earlier.verdict if earlier else told.earlier,
        )

    def withdrawn(self, dossier: Dossier) -> list[Withdrawn]:
        """The withdrawals that cover any of the hits."""
        tenant, masker = dossier.query.tenant, self._policies.stable.masker
        if not self._book.value("SELECT 1 FROM withdrawals WHERE tenant = ? LIMIT 1", tenant):
            return []
        ask = "SELECT record FROM withdrawals WHERE tenant = ? AND handle = ?"
        found = (
            record
            for hit in hits_of(dossier.case())
            for handle in sorted(handles_of(hit.id, *urls_of(hit, masker)))
            for record in map(Withdrawn.parse, self._book.column(ask, tenant, handle))
            if covers(record.withdrawal, hit, masker)
        )
        return list(dict.fromkeys(found))

    def tenants_relying_on(self, withdrawal: Withdrawal) -> set[str]:
        ask = "SELECT DISTINCT tenant FROM relied WHERE handle = ?"
        handles = handles_of(withdrawal.hit_id, withdrawal.url)
        return {tenant for handle in handles for tenant in self._book.column(ask, handle)}

    def watches(self, tenant: str, url: str) -> list[Watched]:
        """Of every quote on that page."""
        ask = "SELECT record FROM watches WHERE tenant = ? AND page = ?"
        return list(map(Watched.parse, self._book.column(ask, tenant, page_of(url))))

    def _links(self, dossier: Dossier, told: Observed) -> Iterator[LinkState]:
        tenant = dossier.query.tenant
        if not self._book.value("SELECT 1 FROM watches WHERE tenant = ? LIMIT 1", tenant):
            yield from told.links
            return
        pages: defaultdict[str, list[Hit]] = defaultdict(list)
        for hit in hits_of(dossier.case()):
            if hit.url:
                pages[page_of(hit.url)].append(hit)
        for page, hits in pages.items():
            if watches := self.watches(tenant, hits[0].url or ""):
                yield from bearing_on(hits, watches)
            else:  # The last word on a page stands once it has been forgotten.
                yield from (link for link in told.links if page_of(link.url) == page)

    def _earlier(self, dossier: Dossier, told: Observed) -> Decided | None:
        query = dossier.query
        if told.earlier:
            query_id = told.earlier.query_id
        elif dossier.last_turn and not self._is_decided(query.tenant, dossier.last_turn):
            return None  # Any turn that is decided would be the wrong one. A revision follows.
        else:
            turn = query.tenant, conversation_of(query), dossier.asked_ms
            query_id = self._book.value(LAST_TURN, *turn)
        return self._store.get(QueryKey(query.tenant, query_id)) if query_id else None

    def _is_decided(self, tenant: str, query_id: str) -> bool:
        ask = "SELECT 1 FROM queries WHERE tenant = ? AND query_id = ?"
        return bool(self._book.value(ask, tenant, query_id))
