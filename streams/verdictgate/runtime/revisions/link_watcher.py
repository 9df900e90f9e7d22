"""Checks cited pages when they fall due, off the path of any query.

Every worker keeps every watch. Each host falls to one worker, which tells the others what it finds.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from verdictgate.deciding import quoted_pages
from verdictgate.events.withdrawal import page_of
from verdictgate.flow.decided import Decided
from verdictgate.flow.links import Observation, Watch, Watched, observe
from verdictgate.flow.reliance import LOST
from verdictgate.outbound.destinations import host_of, web_url
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.revisions.casebook import Casebook, Duty, lot_of
from verdictgate.runtime.revisions.facts import FactIndex

log = logging.getLogger(__name__)

TICK_S, IDLE_S = 0.05, 0.25
HOSTS_AT_ONCE = 32

Share = Callable[[Watched], Awaitable[None]]


class LinkWatcher:
    def __init__(self, book: Casebook, index: FactIndex, policies: Policies) -> None:
        self._book, self._index, self._policies = book, index, policies
        self._busy_hosts: set[str] = set()

    def note(self, entry: Decided) -> None:
        """Watch what a verdict cites, and the lost pages that it would have used."""
        gate = self._policies.stable.outbound.gate
        if not entry.is_news or not (gate.keys.allow or gate.keys.internal):
            return
        case = entry.case
        lost = [(link.url, link.quote) for link in case.observed.links if link.standing in LOST]
        for url, quote in (*quoted_pages(case, entry.verdict), *lost):
            if gate.allows(url):
                watch = Watch(at_ms=entry.at_ms)
                self.merge(Watched(tenant=entry.key.tenant, url=url, quote=quote, watch=watch))

    def merge(self, heard: Watched) -> Watch | None:
        """Returns what was known before, if anything."""
        place = heard.tenant, page_of(heard.url), heard.url, heard.quote
        ask = "SELECT record FROM watches WHERE (tenant, page, url, quote) = (?, ?, ?, ?)"
        held = self._book.value(ask, *place)
        before = Watched.parse(held).watch if held else None
        watch = before.merge(heard.watch) if before else heard.watch
        record = heard.model_copy(update={"watch": watch}).model_dump_json()
        host, due_ms = host_of(web_url(heard.url)), watch.due_ms(self._policies.stable.policy.links)
        row = *place, host, lot_of(host), due_ms, watch.at_ms, record
        self._book.run("REPLACE INTO watches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
        return before

    async def run(self, duty: Callable[[], Duty], share: Share) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                # One page of a host at a time, so that a slow host holds up no other.
                ask = f"""
                    SELECT host, tenant, url, min(due_ms) FROM watches INDEXED BY watches_due
                    WHERE due_ms <= ? AND {duty().clause} GROUP BY host ORDER BY 4 LIMIT ?
                """
                for host, tenant, url, _ in self._book.run(ask, now_ms(), HOSTS_AT_ONCE):
                    if host not in self._busy_hosts and len(self._busy_hosts) < HOSTS_AT_ONCE:
                        self._busy_hosts.add(host)
                        tasks.create_task(self._check(host, tenant, url, share))
                await asyncio.sleep(TICK_S if self._busy_hosts else IDLE_S)

    async def _check(self, host: str, tenant: str, url: str, share: Share) -> None:
        watches = [each for each in self._index.watches(tenant, url) if each.url == url]
        seen = await self._look(url, [each.quote for each in watches])
        for each in watches:
            if (watch := observe(each.watch, seen[each.quote])) != each.watch:
                await share(each.model_copy(update={"watch": watch}))
        self._busy_hosts.remove(host)

    async def _look(self, url: str, quotes: list[str]) -> dict[str, Observation]:
        try:
            return await self._policies.stable.outbound.links.check(url, quotes)
        except Exception:  # No page may stop the gateway.
            log.exception("Could not check a page")
            failed = Observation(at_ms=now_ms(), finding="unknown", cause="error")
            return dict.fromkeys(quotes, failed)
