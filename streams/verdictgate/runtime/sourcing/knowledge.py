"""The knowledge base as a source, kept in step with each `ingest`."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from verdictgate.events import Hits, SearchRequest, Verdict, Withdrawal
from verdictgate.flow.records import Withdrawn
from verdictgate.inference import ModelError
from verdictgate.knowledge import KnowledgeBase, KnowledgeError
from verdictgate.policy import Policy
from verdictgate.runtime.clock import now_ms
from verdictgate.sources.source import SourceError, reply_to

log = logging.getLogger(__name__)

NAME = "rag"
THREADS = 4
MAINTAIN_S = 3600

T = TypeVar("T")
Withdraw = Callable[[Withdrawn], Awaitable[None]]


class KnowledgeSource:
    """Opens the base on first use, since the first ingest may come after the start.

    Its coroutines raise `SourceError`.
    """

    def __init__(self, data_dir: Path, policy: Policy) -> None:
        self.policy = policy
        self.jargon: dict[str, list[str]] = {}
        """The names that each tenant's documents have coined."""
        self._data_dir = data_dir
        self._threads = ThreadPoolExecutor(THREADS, thread_name_prefix="knowledge")
        self._opening = asyncio.Lock()
        self._maintain_at = time.monotonic()
        self._bases: dict[object, KnowledgeBase] = {}
        self._opened = ExitStack()  # Closed only at the end: a search may outlive its policy.

    @property
    def exists(self) -> bool:
        return bool(self._bases) or KnowledgeBase.exists(self._data_dir)

    async def warm_up(self) -> None:
        """Returns once a search would be quick."""
        await self._ask(KnowledgeBase.connect)

    async def search(self, request: SearchRequest) -> Hits:
        asked = request.text, request.tenant, request.roles, request.domain, request.time or _now()
        return reply_to(request, await self._ask(lambda base: base.search(*asked)))

    def note(self, verdict: Verdict) -> None:
        """Count a new verdict's citations, without waiting. A settled answer verifies them."""
        units = {(c.hit_id, c.version) for c in verdict.citations if c.source == NAME}
        if base := self._bases.get(self._keys):
            for unit in units:
                cited = verdict.tenant, *unit, _now()
                noting = self._threads.submit(
                    base.note_citation, *cited, verified=verdict.status == "grounded"
                )
                noting.add_done_callback(_log_failure)

    async def catch_up(self, reader: str, withdraw: Withdraw) -> None:
        """Withdraw each unit that an ingest has retired, and start any upkeep that is due."""
        await self._pass_on_retirements(reader, withdraw)
        self.jargon = await self._ask(KnowledgeBase.jargon)
        if time.monotonic() >= self._maintain_at:
            self._maintain_at = time.monotonic() + MAINTAIN_S
            upkeep = self._threads.submit((await self._base()).maintain, _now())
            upkeep.add_done_callback(_log_failure)

    async def aclose(self) -> None:
        await asyncio.to_thread(self._threads.shutdown)
        await asyncio.to_thread(self._opened.close)

    async def _pass_on_retirements(self, reader: str, withdraw: Withdraw) -> None:
        """The cursor moves last, so a crash can only repeat a withdrawal."""
        while retired := await self._ask(lambda base: base.retired(base.cursor_of(reader), _now())):
            for unit in retired:
                lost = Withdrawal(tenant=unit.tenant, hit_id=unit.hit_id, version=unit.version)
                await withdraw(
                    Withdrawn(withdrawal=lost, successor=unit.replacement, at_ms=now_ms())
                )
            await self._ask(lambda base: base.keep_cursor(reader, retired[-1].cursor))

    @property
    def _keys(self) -> object:
        return self.policy.knowledge, self.policy.models

    async def _ask(self, ask: Callable[[KnowledgeBase], T]) -> T:
        base = await self._base()
        return await self._run(lambda: ask(base))

    async def _base(self) -> KnowledgeBase:
        async with self._opening:
            keys, policy = self._keys, self.policy
            if keys not in self._bases:
                self._bases[keys] = await self._run(lambda: self._open(policy))
            return self._bases[keys]

    def _open(self, policy: Policy) -> KnowledgeBase:
        with ExitStack() as on_failure:
            base = on_failure.enter_context(KnowledgeBase(self._data_dir, policy))
            base.warm_up()
            self.jargon = base.jargon()
            self._opened.push(on_failure.pop_all())
        return base

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.wrap_future(self._threads.submit(work))
        except (KnowledgeError, ModelError) as error:
            raise SourceError(str(error)) from None


def _now() -> datetime:
    return datetime.now(UTC)


def _log_failure(work: Future[None]) -> None:
    if error := work.exception():
        log.error("Cannot update the knowledge base: %s", error)
