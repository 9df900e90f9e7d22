"""From the core to the `verdicts` topic and the log."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from aiokafka import TopicPartition

from verdictgate.events import Verdict
from verdictgate.flow.decided import Decided
from verdictgate.flow.reliance import shown_by
from verdictgate.runtime.gateway import Gateway
from verdictgate.runtime.kafka import encoding
from verdictgate.runtime.kafka.cluster import Cluster
from verdictgate.runtime.kafka.followers import Log
from verdictgate.runtime.kafka.recovery import Unlogged, unlogged_verdicts
from verdictgate.runtime.kafka.settings import Outlet

BEHIND_MS = 500
MAX_LINGER_MS = 250


class Publisher:
    def __init__(self, gateway: Gateway, cluster: Cluster, log: Log) -> None:
        self._gateway, self._cluster, self._log = gateway, cluster, log
        self._unlogged: Unlogged = {}
        self._departure = asyncio.Event()

    async def recover(self, joins: Sequence[TopicPartition]) -> None:
        self._unlogged = await unlogged_verdicts(self._cluster, joins, self._gateway.store)

    async def publish(self, entry: Decided, lag_ms: int) -> None:
        """1. The verdict. 2. The log entry, which marks it as sent. 3. The caller commits.

        After a crash the next owner finds the entry, or else the verdict, which then stands.
        `lag_ms` is how far behind the worker is.
        """
        with self._gateway.vitals.watch("sending"):
            if entry.is_probe:
                await self._cluster.send([encoding.internal(entry)])
                return
            await self._linger(lag_ms)
            if entry.is_news:
                entry = await self._announced(entry)
            await self._log.append(entry)
        self._gateway.count(entry)

    async def _linger(self, lag_ms: int) -> None:
        """A worker that is behind sends its verdicts in batches, which cost it far less.

        A verdict waits for the others for at most a tenth of the time that it has waited already.
        """
        if lag_ms >= BEHIND_MS:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(lag_ms / 10, MAX_LINGER_MS) / 1000):
                    await self._departure.wait()
        self._departure.set()  # Whichever leaves first takes the others along.
        self._departure.clear()

    async def _announced(self, entry: Decided) -> Decided:
        """The entry, with the verdict that is now on the topic."""
        verdict, trace = entry.verdict, entry.dossier.trace
        if sent := self._unlogged.pop((entry.key, verdict.revision), None):
            return self._with(sent, entry)
        await self._cluster.send(
            [encoding.public(Outlet.VERDICTS, verdict.query_id, verdict, trace)]
        )
        return entry

    def _with(self, verdict: Verdict, entry: Decided) -> Decided:
        shown = shown_by(verdict, entry.case, self._gateway.policies.stable.masker)
        return entry.model_copy(update={"verdict": verdict, "shown": shown})
