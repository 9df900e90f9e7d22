"""Ends the join's waits, but never because the gateway itself is behind."""

import asyncio
from collections.abc import Collection, Sequence
from enum import StrEnum

from verdictgate.flow.intake import Inlet
from verdictgate.flow.join import Join
from verdictgate.flow.records import Awaiting
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.gateway import TICK_S
from verdictgate.runtime.kafka import encoding
from verdictgate.runtime.kafka.cluster import Cluster
from verdictgate.runtime.kafka.settings import Internal

BATCH = 10_000
MAX_SLEEP_MS = 200
"""A wait that is shorter than this may be noticed late."""
HOPS: dict[Awaiting, list[list[StrEnum]]] = {
    "hits": [[Inlet.LIVE_HITS, Inlet.RAG_HITS]],
    "query": [[Inlet.QUERIES], [Internal.ADMISSIONS], [Internal.ADMISSIONS]],
}
"""The topics that what is awaited passes through, in order, on its way to the join.

A query with an address passes through admission twice.
"""


async def keep_deadlines(cluster: Cluster, joins: Collection[Join], awaiting: Awaiting) -> None:
    """What was published in time may still be with another worker, or with a dead one.

    So a `Timeout` joins the queue only after everything published before it fell due.
    """
    while True:
        timeouts = [timeout for join in joins for timeout in join.due(awaiting, now_ms(), BATCH)]
        if timeouts:
            for topics in HOPS[awaiting]:
                await _forwarded(cluster, topics)
            await cluster.send(map(encoding.internal, timeouts))
        dues_ms = filter(None, (join.next_due_ms(awaiting) for join in joins))
        sleep_ms = min([MAX_SLEEP_MS, *(due_ms - now_ms() for due_ms in dues_ms)])
        await asyncio.sleep(max(sleep_ms / 1000, TICK_S))


async def _forwarded(cluster: Cluster, topics: Sequence[StrEnum]) -> None:
    """Returns once the workers have passed on all that these topics hold now."""
    ends = await cluster.end_offsets(await cluster.partitions(*topics))
    while ends:
        committed = await cluster.committed(list(ends))
        ends = {part: end for part, end in ends.items() if committed[part] < end}
        if ends:
            await asyncio.sleep(2 * TICK_S)
