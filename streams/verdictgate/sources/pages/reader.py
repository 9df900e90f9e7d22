"""Fetching the pages behind snippets that are not enough."""

import asyncio
import logging
from dataclasses import replace
from datetime import UTC, datetime
from http import HTTPStatus

from verdictgate.events import Hit, Hits, SearchRequest
from verdictgate.outbound.exchange import GateError
from verdictgate.outbound.gate import Gate
from verdictgate.planning.coverage import coverage
from verdictgate.policy.sources import Pages
from verdictgate.sources.pages.article import Article, read_article
from verdictgate.sources.pages.browser import Browser
from verdictgate.sources.pages.snapshots import Snapshot, Snapshots
from verdictgate.sources.rows import ID_DIGITS
from verdictgate.sources.source import SourceError

log = logging.getLogger(__name__)

ENOUGH_COVERAGE = 0.8


class PageReader:
    def __init__(self, gate: Gate, keys: Pages, snapshots: Snapshots) -> None:
        self._gate, self._keys, self._snapshots = gate, keys, snapshots
        self._browser = Browser(gate, keys) if keys.browser else None

    def worth_reading(self, request: SearchRequest, found: Hits) -> list[Hit]:
        """The first hits whose snippet is cut short, or misses part of the question."""
        thin = (hit for hit in found.hits if not (hit.roles or _is_enough(hit, request.text)))
        return [hit for hit in thin if self._gate.allows(hit.url or "")][: self._keys.per_search]

    async def with_pages(self, found: Hits, thin: list[Hit]) -> Hits:
        """The snippets stay, since an engine may have been shown more than we are."""
        pages = await asyncio.gather(*(self._page_hit(hit, found.tenant) for hit in thin))
        read = {page.id: page for page in pages if page}
        return found.model_copy(update={"hits": (*found.hits, *read.values())})

    async def read(self, url: str, tenant: str) -> Snapshot:
        """Raises `GateError` or `SourceError`."""
        reply = await self._gate.fetch_page(url, "page", self._keys.timeout)
        is_text = reply.is_html or reply.content_type.startswith("text/plain")
        if reply.status != HTTPStatus.OK or not is_text:
            raise SourceError(f"HTTP {reply.status}, and no page of text")
        text, url, rendered = reply.text(), str(reply.url), False
        article = (
            await asyncio.to_thread(read_article, text, url) if reply.is_html else Article(text)
        )
        if article.is_shell and self._browser:
            text, rendered = await self._browser.render(reply.url, text), True
            article = await asyncio.to_thread(read_article, text[: self._gate.keys.max_bytes], url)
        if not article.text.strip() or (article.is_shell and not rendered):
            raise SourceError("a script shell" if article.is_shell else "no main text")
        snapshot = _snapshot(_cut(article, self._keys.max_chars), url, rendered)
        self._snapshots.put(tenant, snapshot)
        return snapshot

    async def _page_hit(self, hit: Hit, tenant: str) -> Hit | None:
        try:
            page = await self.read(hit.url or "", tenant)
        except (GateError, SourceError) as error:
            log.info("Keeping only the snippet of hit %s: %s", hit.id, error)
            return None
        except Exception as error:  # Neither an odd page nor a full disk may cost the snippets.
            log.error("Reading the page of hit %s raised %s", hit.id, type(error).__name__)
            return None
        log.info("Read the page of hit %s; text density %.3f", hit.id, page.density)
        parts = {
            "id": f"page-{page.sha256[:ID_DIGITS]}",
            "text": page.text,
            "title": hit.title or page.title,
            "url": page.url,  # After redirects: authority belongs to the host that served it.
            "published_at": hit.published_at or page.published_at,
        }
        return hit.model_copy(update=parts)


def _is_enough(hit: Hit, question: str) -> bool:
    is_cut = "..." in hit.text or "…" in hit.text
    return not is_cut and coverage(question, hit.text) >= ENOUGH_COVERAGE


def _cut(article: Article, max_chars: int) -> Article:
    if len(article.text) <= max_chars:
        return article
    head = article.text[:max_chars]
    return replace(article, text=head.rpartition("\n")[0] or head)


def _snapshot(article: Article, url: str, rendered: bool) -> Snapshot:
    return Snapshot(
        url=url,
        sha256=article.sha256,
        text=article.text,
        title=article.title,
        headings=article.headings,
        author=article.author,
        publisher=article.publisher,
        published_at=article.published.isoformat() if article.published else None,
        read_at=datetime.now(UTC),
        density=article.density,
        rendered=rendered,
    )
