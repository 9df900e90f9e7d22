"""A candidate in shadow decides the cases that the stable policy has decided, and serves nobody."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator

from verdictgate.events import Verdict
from verdictgate.flow.decided import Decided, substance
from verdictgate.flow.records import QueryKey
from verdictgate.runtime.cases.judge import Judge
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.revisions.casebook import Casebook
from verdictgate.runtime.store import Store

MAX_WAITING = 16


class Shadow:
    COUNTERS = "shadow_verdicts", "shadow_changed", "shadow_shed"

    def __init__(
        self, book: Casebook, store: Store, policies: Policies, judge: Judge, counters: Counter[str]
    ) -> None:
        self._book, self._store, self._policies, self._judge = book, store, policies, judge
        self._counters = counters
        self._waiting: asyncio.Queue[Decided] = asyncio.Queue(MAX_WAITING)

    def offer(self, entry: Decided) -> None:
        if entry.sequence == 0 and self._policies.release.shadowing:
            if self._waiting.full():
                self._counters["shadow_shed"] += 1
            else:
                self._waiting.put_nowait(entry)

    async def run(
        self, has_time: Callable[[], bool], share: Callable[[Verdict], Awaitable[None]]
    ) -> None:
        while True:
            entry = await self._waiting.get()
            if not (has_time() and (loaded := self._policies.candidate)):
                self._counters["shadow_shed"] += 1
                continue
            verdict = await self._judge.in_shadow(entry.case, loaded)
            self._counters["shadow_verdicts"] += 1
            self._counters["shadow_changed"] += substance(verdict) != substance(entry.verdict)
            await share(verdict)

    def keep(self, verdict: Verdict) -> None:
        row = verdict.tenant, verdict.query_id, now_ms(), verdict.model_dump_json()
        self._book.run("REPLACE INTO shadows VALUES (?, ?, ?, ?)", *row)

    def latest(self, tenant: str, limit: int) -> Iterator[tuple[Decided, Verdict]]:
        """Newest first, each with the entry of the verdict that was served."""
        ask = "SELECT verdict FROM shadows WHERE tenant = ? ORDER BY at_ms DESC LIMIT ?"
        for verdict in map(Verdict.parse, self._book.column(ask, tenant, limit)):
            if entry := self._store.get(QueryKey(tenant, verdict.query_id)):
                yield entry, verdict
