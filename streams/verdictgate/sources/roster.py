"""The sources that a policy names, ready to answer search requests."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

from verdictgate.events import Channel, Hits, SearchRequest
from verdictgate.masking.logs import concerning
from verdictgate.outbound.exchange import GateError
from verdictgate.outbound.gate import Gate
from verdictgate.policy import Policy, PolicyError
from verdictgate.sources.elasticsearch import ElasticsearchIndex
from verdictgate.sources.milvus import MilvusCollection
from verdictgate.sources.pages.snapshots import Snapshots
from verdictgate.sources.search import JsonSearch
from verdictgate.sources.source import Source, SourceError, reply_to

if TYPE_CHECKING:
    from verdictgate.sources.pages.reader import PageReader

log = logging.getLogger(__name__)

SNAPSHOTS_FILE = "snapshots.db"
DELIVERY_S = 0.1
"""How long before the deadline snippets stop waiting for their pages."""

Built = TypeVar("Built")


class Reply(NamedTuple):
    hits: Hits
    channel: Channel


class Roster:
    """Use it in a `with`. Raises `PolicyError` for a source that it cannot set up."""

    def __init__(
        self, policy: Policy, gate: Gate, data_dir: Path, own: Mapping[str, Source] = {}
    ) -> None:
        """`own` are further sources by name. A connector of the same name replaces one."""
        self._policy = policy
        self._sources = dict(own)
        self._reader: PageReader | None = None
        self.snapshots: Snapshots | None = None
        with ExitStack() as opened:
            self._connect(gate, opened)
            if policy.pages.read:
                from verdictgate.sources.pages import reader  # trafilatura is slow to import.

                self.snapshots = Snapshots(data_dir / SNAPSHOTS_FILE, policy.pages)
                opened.callback(self.snapshots.close)
                self.snapshots.prune(datetime.now(UTC))
                self._reader = reader.PageReader(gate, policy.pages, self.snapshots)
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    @property
    def names(self) -> frozenset[str]:
        return frozenset(self._sources)

    async def replies(self, request: SearchRequest) -> AsyncIterator[Reply]:
        """One reply, or none for another's source. If pages are slow, the snippets go first."""
        if request.source not in self._sources:
            return
        with concerning(request.tenant, request.query_id):
            found = await self._search(request)
        channel = self._policy.channel_of(request.source) or "live"
        reader = self._reader if channel == "live" else None
        if not (reader and (thin := reader.worth_reading(request, found))):
            yield Reply(found, channel)
            return
        reading = asyncio.create_task(reader.with_pages(found, thin))
        try:
            left_s = (request.deadline - datetime.now(UTC)).total_seconds() - DELIVERY_S
            await asyncio.wait([reading], timeout=max(left_s, 0))
            if not reading.done():  # The join lets `ok` replace `partial`, and revises the verdict.
                yield Reply(found.model_copy(update={"status": "partial"}), channel)
            yield Reply(await reading, channel)
        finally:
            reading.cancel()

    async def _search(self, request: SearchRequest) -> Hits:
        try:
            return await self._sources[request.source].search(request)
        except (GateError, SourceError) as error:
            failure = error.failure if isinstance(error, SourceError) else "failed"
            log.warning("Source %s: %s: %s", request.source, failure, error)
        except Exception as error:  # Its type alone, since the message may hold the query or a key.
            log.error("Source %s raised %s", request.source, type(error).__name__)
        return reply_to(request, [], "error")

    def _connect(self, gate: Gate, opened: ExitStack) -> None:
        connectors = self._policy.connectors
        for name, search in connectors.search.items():
            self._sources[name] = _build(f"search.{name}", JsonSearch, gate, search)
        for name, index in connectors.elasticsearch.items():
            self._sources[name] = _build(f"elasticsearch.{name}", ElasticsearchIndex, gate, index)
        for name, keys in connectors.milvus.items():
            collection = _build(f"milvus.{name}", MilvusCollection, gate, keys)
            self._sources[name] = opened.enter_context(closing(collection))


def _build(key: str, kind: Callable[..., Built], *arguments: object) -> Built:
    try:
        return kind(*arguments)
    except PolicyError as error:
        raise PolicyError(f"connectors.{key}: {error}") from None
