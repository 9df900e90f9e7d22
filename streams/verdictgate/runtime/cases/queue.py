"""The cases that the join has closed, on their way to a verdict and into the log."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial

from verdictgate.flow.decided import Decided, Judgement, next_entry
from verdictgate.flow.dossier import Dossier
from verdictgate.flow.join import Join, Settle
from verdictgate.flow.records import QueryKey
from verdictgate.runtime.cases.judge import Aside
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.store import Store

MAX_ASIDE = 256

Decide = Callable[[Dossier, Decided | None, Aside], Awaitable[Judgement]]


class CaseQueue:
    """Cases take turns with the core. One that waits for anything else gives up its turn.

    `publish` makes an entry durable and puts it in the store.
    """

    def __init__(
        self, decide: Decide, store: Store, publish: Callable[[Decided], Awaitable[None]]
    ) -> None:
        self.unsettled = 0
        self._aside = 0
        self._decide = decide
        self._in_hand_since_ms: int | None = None
        self._store = store
        self._publish = publish
        self._queue: asyncio.Queue[tuple[Join, Settle, int]] = asyncio.Queue()
        self._under_way: dict[QueryKey, asyncio.Task[None]] = {}

    @property
    def backlog(self) -> int:
        """Those that a new case would wait behind."""
        return self.unsettled - self._aside

    @property
    def waiting(self) -> int:
        """Those that have not had their turn."""
        return self._queue.qsize()

    def add(self, join: Join, settle: Settle, since_ms: int) -> None:
        """`since_ms` is when the record that closed the case was queued for the join."""
        self.unsettled += 1
        self._queue.put_nowait((join, settle, since_ms))

    def lag_ms(self) -> int:
        """How long the oldest undecided case has been waiting."""
        return now_ms() - self._in_hand_since_ms if self._in_hand_since_ms else 0

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                join, settle, since_ms = await self._queue.get()
                self._in_hand_since_ms, turn_over = since_ms, asyncio.Event()
                earlier = self._under_way.get(settle.key)
                work = self._settle(join, settle, since_ms, earlier, turn_over)
                self._under_way[settle.key] = tasks.create_task(work)
                await turn_over.wait()
                self._in_hand_since_ms = None

    def drop_waiting(self) -> None:
        """Forget the cases not yet begun. They stay unsettled, so the next owner reads them."""
        while not self._queue.empty():
            self._queue.get_nowait()
            self._done()

    async def drained(self) -> None:
        await self._queue.join()

    async def _settle(
        self,
        join: Join,
        settle: Settle,
        closed_ms: int,
        earlier: asyncio.Task[None] | None,
        turn_over: asyncio.Event,
    ) -> None:
        if earlier:  # A query's entries are numbered from the one before.
            turn_over.set()
            await earlier
        previous, judgement, begun_ms = self._store.get(settle.key), None, now_ms()
        if settle.has_new_hits:
            aside = partial(self._stepping_aside, turn_over)
            judgement = await self._decide(settle.dossier, previous, aside)
            waits = {
                "gathering_ms": max(closed_ms - settle.dossier.asked_ms, 0),
                "waiting_ms": max(begun_ms - closed_ms, 0),
                "total_ms": max(now_ms() - settle.dossier.asked_ms, 0),
            }
            judgement = judgement._replace(timings=judgement.timings.model_copy(update=waits))
        turn_over.set()
        await self._publish(next_entry(previous, settle.dossier, judgement, now_ms()))
        join.settled(settle)
        if self._under_way[settle.key] is asyncio.current_task():
            del self._under_way[settle.key]
        self._done()

    @contextmanager
    def _stepping_aside(self, turn_over: asyncio.Event) -> Iterator[bool]:
        turn_over.set()
        self._aside += 1
        try:
            yield self._aside <= MAX_ASIDE
        finally:
            self._aside -= 1

    def _done(self) -> None:
        self.unsettled -= 1
        self._queue.task_done()
