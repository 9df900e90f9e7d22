"""Keeps the book up with the store, and answers from it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from hashlib import sha256
from typing import Self, TypeVar

from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.digest.book import Book
from verdictgate.runtime.gateway import Gateway
from verdictgate.runtime.store import Store

log = logging.getLogger(__name__)

FORMAT = 1
BATCH = 200
BATCH_BYTES = 8 * 1024 * 1024
IDLE_S = 1
RETRY_S = 30

T = TypeVar("T")


class Digest:
    """The files are opened, used and closed on one thread."""

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._thread = ThreadPoolExecutor(1, "digest")
        self._files: tuple[Store, Book] | None = None

    @asynccontextmanager
    async def following(self) -> AsyncIterator[Self]:
        with self._thread:
            try:
                async with self._gateway.background(self._follow()):
                    yield self
            finally:
                self._thread.submit(self._close)

    async def read(self, question: Callable[[Book], T]) -> T:
        """A batch is written first, so what the stream has announced is there, bar a backlog."""

        def answer() -> T:
            self._write()
            return question(self._opened()[1])

        return await asyncio.wrap_future(self._thread.submit(answer))

    async def _follow(self) -> None:
        while True:
            try:
                was_busy = await asyncio.wrap_future(self._thread.submit(self._keep_up))
                await asyncio.sleep(0 if was_busy else IDLE_S)
            except Exception:  # Verdicts matter more than their charts.
                log.exception("Cannot update the dashboard's index")
                await asyncio.sleep(RETRY_S)

    def _keep_up(self) -> bool:
        written, book = self._write(), self._opened()[1]
        retention_ms = round(self._gateway.policy.retention_hours * 3_600_000)
        with book.writing():
            return BATCH in (written, book.prune(now_ms() - retention_ms, now_ms(), BATCH))

    def _write(self) -> int:
        (store, book), policy = self._opened(), self._gateway.policy
        # What was masked under other rules must not stay searchable.
        edition = f"{FORMAT} {store.identity} {policy.masking.model_dump_json()}"
        with book.writing():
            last = book.resume(sha256(edition.encode()).hexdigest())
            entries = store.since(last, BATCH, BATCH_BYTES)
            book.write(entries, policy)
        return len(entries)

    def _opened(self) -> tuple[Store, Book]:
        if self._files is None:
            path = self._gateway.store.path
            self._files = Store(path), Book(path.with_suffix(".digest"))
        return self._files

    def _close(self) -> None:
        for file in self._files or ():
            file.close()
