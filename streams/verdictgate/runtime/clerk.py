"""Takes in what every worker hears: entries of the log, and the news that all workers share."""

from collections.abc import Sequence

from verdictgate.events import Verdict
from verdictgate.flow.decided import Decided
from verdictgate.flow.links import Watched
from verdictgate.flow.records import Withdrawn
from verdictgate.flow.reliance import LOST, Urgency, handles_of
from verdictgate.policy.protection import LONGEST_LIFETIME, in_ms
from verdictgate.rollout import Release
from verdictgate.runtime.audience import Audience
from verdictgate.runtime.casebook import Casebook
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.helm import Helm
from verdictgate.runtime.protector import Protector
from verdictgate.runtime.registry import Registry
from verdictgate.runtime.reviser import Reviser
from verdictgate.runtime.shadow import Shadow
from verdictgate.runtime.store import LogRead, Store
from verdictgate.runtime.watcher import Watcher

News = Release | Withdrawn | Watched | Verdict
"""The verdict is a shadow's. Hearing any of them twice, or out of order, does no harm."""


class Clerk:
    def __init__(
        self,
        book: Casebook,
        store: Store,
        helm: Helm,
        protector: Protector,
        shadow: Shadow,
        audience: Audience,
    ) -> None:
        self.book = book
        self.registry = Registry(book, store, helm)
        self.reviser = Reviser(book, store, self.registry, helm)
        self.watcher = Watcher(book, self.registry, helm)
        self.shadow = shadow
        self._store, self._helm, self._audience = store, helm, audience
        self._protector, self._entries = protector, protector.entries
        if kept := book.kept("release"):
            helm.hear(Release.parse(kept))

    async def absorb(self, entries: Sequence[Decided], read: LogRead | None = None) -> None:
        """Take in entries of the log, whichever worker decided them.

        The store comes last, since a restart does not read again what the store has passed.
        """
        if marks := [mark for entry in entries for mark in await self._protector.learn(entry)]:
            self._store.put_marks(marks)
        with self.book.transaction():
            for entry in entries:
                self.registry.note(entry)
                self.watcher.note(entry)
                self.reviser.note(entry)
        self._store.put(entries, read)
        for entry in entries:
            self.reviser.stored(entry)
            self._audience.tell(entry)

    async def hear(self, news: News) -> None:
        match news:
            case Release():
                self._released(news)
            case Withdrawn():
                await self._withdrawn(news)
            case Watched():
                await self._watched(news)
            case Verdict():
                self.shadow.keep(news)

    def _released(self, heard: Release) -> None:
        held = self._helm.release
        self._helm.hear(heard)
        with self.book.transaction():
            self.book.keep("release", self._helm.release.model_dump_json())
            if self._helm.release.emergency != held.emergency:
                self.reviser.stir_all_links()

    async def _withdrawn(self, record: Withdrawn) -> None:
        tenant, url, hit_id, _ = record.key
        with self.book.transaction():
            self.registry.add(record)
            self.reviser.stir(tenant, handles_of(hit_id, url), Urgency.LOSS)
        if now_ms() - record.at_ms < in_ms(LONGEST_LIFETIME):
            await self._entries.purge(tenant, now_ms(), url=url, hit_id=hit_id)

    async def _watched(self, heard: Watched) -> None:
        standing = heard.watch.standing
        with self.book.transaction():
            before = self.watcher.merge(heard)
            if standing != (before.standing if before else "unverified"):
                urgency = Urgency.LOSS if standing in LOST else Urgency.CHECKS
                self.reviser.stir(heard.tenant, handles_of(None, heard.url), urgency)
        if standing in LOST:
            await self._entries.purge(heard.tenant, now_ms(), url=heard.url)
