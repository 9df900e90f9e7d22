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
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.protector import Protector
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.releases.shadow import Shadow
from verdictgate.runtime.revisions.casebook import Casebook
from verdictgate.runtime.revisions.facts import FactIndex
from verdictgate.runtime.revisions.link_watcher import LinkWatcher
from verdictgate.runtime.revisions.reviser import Reviser
from verdictgate.runtime.store import LogRead, Store

News = Release | Withdrawn | Watched | Verdict
"""The verdict is a shadow's. Hearing any of them twice, or out of order, does no harm."""


class Inbox:
    def __init__(
        self,
        book: Casebook,
        store: Store,
        policies: Policies,
        protector: Protector,
        shadow: Shadow,
        audience: Audience,
    ) -> None:
        self.book = book
        self.index = FactIndex(book, store, policies)
        self.reviser = Reviser(book, store, self.index, policies)
        self.link_watcher = LinkWatcher(book, self.index, policies)
        self._shadow = shadow
        self._store, self._policies, self._audience = store, policies, audience
        self._protector, self._entries = protector, protector.entries
        if kept := book.kept("release"):
            policies.hear(Release.parse(kept))

    async def absorb(self, entries: Sequence[Decided], read: LogRead | None = None) -> None:
        """Take in entries of the log, whichever worker decided them.

        The store comes last, since a restart does not read again what the store has passed.
        """
        if marks := [mark for entry in entries for mark in await self._protector.learn(entry)]:
            self._store.put_marks(marks)
        with self.book.transaction():
            for entry in entries:
                self.index.note(entry)
                self.link_watcher.note(entry)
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
                self._shadow.keep(news)

    def _released(self, heard: Release) -> None:
        held = self._policies.release
        self._policies.hear(heard)
        with self.book.transaction():
            self.book.keep("release", self._policies.release.model_dump_json())
            if self._policies.release.emergency != held.emergency:
                self.reviser.stir_all_links()

    async def _withdrawn(self, record: Withdrawn) -> None:
        tenant, url, hit_id, _ = record.key
        with self.book.transaction():
            self.index.add(record)
            self.reviser.stir(tenant, handles_of(hit_id, url), Urgency.LOSS)
        if now_ms() - record.at_ms < in_ms(LONGEST_LIFETIME):
            await self._entries.purge(tenant, now_ms(), url=url, hit_id=hit_id)

    async def _watched(self, heard: Watched) -> None:
        standing = heard.watch.standing
        with self.book.transaction():
            before = self.link_watcher.merge(heard)
            if standing != (before.standing if before else "unverified"):
                urgency = Urgency.LOSS if standing in LOST else Urgency.CHECKS
                self.reviser.stir(heard.tenant, handles_of(None, heard.url), urgency)
        if standing in LOST:
            await self._entries.purge(heard.tenant, now_ms(), url=heard.url)
