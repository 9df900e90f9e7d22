"""Where both drivers meet the caches, and where the defences learn from decided cases."""

import asyncio
from collections import Counter
from collections.abc import Iterable

from verdictgate.events import Verdict
from verdictgate.events.wire import MAX_EVENT_BYTES
from verdictgate.flow.admission import Passage
from verdictgate.flow.decided import Decided
from verdictgate.flow.lessons import learn_from
from verdictgate.flow.records import Admitted, Reply
from verdictgate.protection.cache import Entries
from verdictgate.protection.defences import Defences
from verdictgate.protection.guards import Mark
from verdictgate.protection.guards.jargon import coinages
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.releases.loaded import LoadedPolicy
from verdictgate.runtime.sourcing import knowledge
from verdictgate.runtime.sourcing.own_sources import OwnSources

RECENT_MS = 60_000
"""An older entry of the log is history being read again, and must not overwrite the caches."""


class Protector:
    def __init__(
        self,
        stable: LoadedPolicy,
        entries: Entries,
        own_sources: OwnSources,
        counters: Counter[str],
    ) -> None:
        self.defences = Defences(stable.policy)
        self.entries = entries
        self._own_sources, self._counters = own_sources, counters
        self._jargon: dict[str, list[str]] = {}
        self.adopt(stable)

    def adopt(self, stable: LoadedPolicy) -> None:
        self.defences.adopt(stable.defences)
        self.caches = stable.caches
        self._policy, self._model = stable.policy, stable.decider.fingerprint

    async def answer_from_cache(self, passage: Passage) -> Passage:
        """Put cached hits in the place of the requests that they answer."""
        admitted, cached = passage.admitted, list[Reply]()
        room = MAX_EVENT_BYTES - sum(reply.size_bytes for reply in admitted.submitted.replies)
        for source in self.cacheable(admitted):
            reply = await self._cached_reply(admitted, source)
            if reply and reply.size_bytes <= room:
                room -= reply.size_bytes
                cached.append(reply)
        if not cached:
            return passage
        self._counters["cached_replies"] += len(cached)
        admitted = _with_cached(admitted, cached)
        requests = [request for request in passage.requests if request.source in admitted.asked]
        return passage._replace(requests=requests, admitted=admitted)

    async def learn(self, entry: Decided) -> list[Mark]:
        """Every worker calls this with every entry of the log, and stores the marks."""
        marks = learn_from(entry, self.defences)
        if entry.sequence == 0 and now_ms() - entry.at_ms < RECENT_MS:
            await self._keep(entry)
        return marks

    def remember(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            self.defences.memory.remember(mark)

    async def learn_jargon(self) -> None:
        """Give the guards the names that the knowledge base has coined, if they have changed."""
        if (names := self._own_sources.knowledge.jargon) != self._jargon:
            coined = await asyncio.to_thread(coinages, names)
            self.defences.guards.coined, self._jargon = coined, names

    async def _keep(self, entry: Decided) -> None:
        admitted = entry.dossier.admitted
        assert admitted
        query = admitted.submitted.query
        if not admitted.is_probe:
            await self.caches.keep_turn(query, now_ms())
        if self._is_ours(entry.verdict):
            for reply in entry.dossier.replies:
                is_placed = reply.channel == self._policy.channel_of(reply.source)
                is_answer = reply.at_ms >= admitted.at_ms  # Earlier hits were not asked for.
                if is_placed and is_answer and reply.source in self.cacheable(admitted):
                    await self.caches.keep_hits(query, reply.source, reply.hits, admitted.at_ms)

    def cacheable(self, admitted: Admitted) -> list[str]:
        """Hits that a caller sends are for its query alone, and look just like a source's reply.

        So only those sources count whose hits the caller cannot still be about to send.
        The knowledge base is never cached, so that an ingest counts at once.
        """
        declared = self._policy.cache.sources
        asked = (s for s in admitted.asked if admitted.submitted.is_whole or s in declared)
        return [s for s in asked if not (s == knowledge.NAME and self._own_sources.has_knowledge)]

    async def _cached_reply(self, admitted: Admitted, source: str) -> Reply | None:
        channel = self._policy.channel_of(source)
        hits = await self.caches.hits(admitted.submitted.query, source, admitted.at_ms)
        if not (channel and hits):
            return None
        return Reply.of(channel, hits, admitted.at_ms).model_copy(update={"is_cached": True})

    def _is_ours(self, verdict: Verdict) -> bool:
        return (verdict.policy, verdict.model) == (self._policy.fingerprint, self._model)


def _with_cached(admitted: Admitted, cached: list[Reply]) -> Admitted:
    replies = (*admitted.submitted.replies, *cached)
    served = {reply.source for reply in cached}
    return admitted.model_copy(
        update={
            "submitted": admitted.submitted.model_copy(update={"replies": replies}),
            "asked": tuple(source for source in admitted.asked if source not in served),
        }
    )
