"""Finds the verdicts that new facts bear on, and sends their cases back through the join.

A query stays in `due` until its stored entry agrees with the facts. So a restart, a rebalance or a
lost record delays a revision and cannot lose it.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from cachetools import TTLCache

from verdictgate.flow.decided import Decided
from verdictgate.flow.records import QueryKey, Revisit
from verdictgate.flow.reliance import (
    LINKS,
    Urgency,
    query_handle,
    relied_on,
    successors,
    urgency_of,
)
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.revisions.casebook import Casebook, Duty
from verdictgate.runtime.revisions.facts import FactIndex
from verdictgate.runtime.store import Store

TICK_S, IDLE_S = 0.05, 0.25
AT_ONCE = 8
"""However many verdicts a withdrawal touches, new queries wait behind no more than this many."""
RESEND_S = 60
PAUSE_MS = 250
"""For each entry so far, before a case that has just been decided again is sent once more."""

SOONER = """
ON CONFLICT DO UPDATE
SET urgency = max(urgency, excluded.urgency), from_ms = min(from_ms, excluded.from_ms)
"""
STIR = f"""
INSERT INTO due SELECT tenant, query_id, lot_of(query_id), ?, ? FROM relied
WHERE handle = ? AND {{tenants}} {SOONER}
"""


class Reviser:
    def __init__(self, book: Casebook, store: Store, index: FactIndex, policies: Policies) -> None:
        self._book, self._store, self._index, self._policies = book, store, index, policies
        self._sent: TTLCache[QueryKey, int] = TTLCache(AT_ONCE, RESEND_S)

    def note(self, entry: Decided) -> None:
        """Before the entry is stored. The facts may have changed while it was being decided."""
        for handle in relied_on(entry):
            self._book.run("REPLACE INTO relied VALUES (?, ?, ?)", *entry.key, handle)
        self._stir_follow_ups(entry)
        if (urgency := self._urgency(entry)) is not None:
            row = *entry.key, entry.key.query_id, urgency, entry.at_ms + PAUSE_MS * entry.sequence
            self._book.run("REPLACE INTO due VALUES (?, ?, lot_of(?), ?, ?)", *row)

    def stored(self, entry: Decided) -> None:
        self._stir_follow_ups(entry)  # Again, for one that was noted in the same batch.
        if self._sent.get(entry.key, entry.sequence) < entry.sequence:
            del self._sent[entry.key]
        if self._book.value("SELECT 1 FROM due WHERE tenant=? AND query_id=?", *entry.key):
            self._if_stale(entry.key)

    def stir(self, tenant: str, handles: Iterable[str], urgency: Urgency) -> None:
        """Have another look at every verdict that relies on one of these."""
        for handle in handles:
            self._book.run(STIR.format(tenants="tenant = ?"), urgency, now_ms(), handle, tenant)

    def stir_all_links(self) -> None:
        self._book.run(STIR.format(tenants="true"), Urgency.LOSS, now_ms(), LINKS)

    async def run(
        self,
        duty: Callable[[], Duty],
        least: Callable[[], Urgency],
        send: Callable[[Revisit], Awaitable[None]],
    ) -> None:
        """`least` is the least urgency that there is time for."""
        while True:
            ask = f"""
                SELECT tenant, query_id FROM due WHERE urgency >= ? AND from_ms <= ?
                AND {duty().clause} ORDER BY urgency DESC, from_ms LIMIT {8 * AT_ONCE}
            """
            due = self._book.run(ask, least(), now_ms())
            for key in map(QueryKey._make, due):
                has_room = key not in self._sent and len(self._sent) < AT_ONCE
                if has_room and (entry := self._if_stale(key)):
                    self._sent[key] = entry.sequence
                    await send(self._revisit(entry))
            await asyncio.sleep(TICK_S if due else IDLE_S)

    def _stir_follow_ups(self, entry: Decided) -> None:
        if entry.is_news and entry.dossier.query.session:
            self.stir(entry.key.tenant, [query_handle(entry.key.query_id)], Urgency.LOSS)

    def _revisit(self, entry: Decided) -> Revisit:
        withdrawn = self._index.withdrawn(entry.dossier)
        heirs = successors(entry.dossier.case(), withdrawn, self._policies.stable.masker)
        return Revisit(key=entry.key, replies=tuple(heirs), at_ms=now_ms())

    def _if_stale(self, key: QueryKey) -> Decided | None:
        with self._book.transaction():
            entry = self._store.get(key)
            if entry and self._urgency(entry) is not None:
                return entry
            self._book.run("DELETE FROM due WHERE tenant=? AND query_id=?", *key)
        return None

    def _urgency(self, entry: Decided) -> Urgency | None:
        return urgency_of(entry, self._index.facts(entry.dossier, entry))
