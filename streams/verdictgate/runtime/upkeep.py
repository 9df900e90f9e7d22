"""The chores that keep a worker's own state current, off the path of any query."""

import asyncio
from collections.abc import Callable

from verdictgate.events import Level
from verdictgate.flow.reliance import Urgency
from verdictgate.policy.protection import in_ms
from verdictgate.protection.defences import Defences
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.protector import Protector
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.revisions.casebook import Casebook
from verdictgate.runtime.store import Store

PRUNE_BATCH = 200
PRUNE_PAUSE_S, PRUNE_EVERY_S = 0.02, 60
LOAD_TICK_S = 0.1
TICK_S = 1


class Load:
    """How far behind the worker is, and so what optional work it has time for."""

    def __init__(self, defences: Defences, lag_ms: Callable[[], int | None]) -> None:
        self._defences, self._lag_ms = defences, lag_ms

    def has_time(self) -> bool:
        """False well before the ladder takes its first step. A pinned rung says nothing of load."""
        keys, level = self._defences.policy.ladder, self._defences.ladder.level
        return (self._lag_ms() or 0) < in_ms(keys.low_lag) and bool(keys.pin or level is Level.FULL)

    def least_urgency(self) -> Urgency:
        """Of the revisions that there is time for."""
        if not self.has_time():
            return Urgency.LOSS
        has_model = self._defences.ladder.level < Level.NO_NEURAL
        return Urgency.CLAIMS if has_model else Urgency.CHECKS

    async def keep_ladder_informed(self) -> None:
        while True:
            if (lag_ms := self._lag_ms()) is not None:
                self._defences.ladder.observe(lag_ms, now_ms())
            await asyncio.sleep(LOAD_TICK_S)


async def keep_pruned(store: Store, book: Casebook, policies: Policies) -> None:
    while True:
        before_ms = now_ms() - round(policies.stable.policy.retention_hours * 3_600_000)
        store.prune_marks(now_ms())
        pruned = store.prune(before_ms, PRUNE_BATCH), book.prune(before_ms, PRUNE_BATCH)
        await asyncio.sleep(PRUNE_PAUSE_S if PRUNE_BATCH in pruned else PRUNE_EVERY_S)


async def keep_lists_synced(policies: Policies) -> None:
    """Those of the stable policy, whichever that is."""
    while True:
        outbound = policies.stable.outbound
        async with asyncio.TaskGroup() as tasks:
            syncing = tasks.create_task(outbound.keep_lists_synced())
            while policies.stable.outbound is outbound:
                await asyncio.sleep(TICK_S)
            syncing.cancel()


async def keep_jargon_learnt(protector: Protector) -> None:
    while True:
        await asyncio.sleep(TICK_S)
        await protector.learn_jargon()
