"""Sources as a process of their own, which decides nothing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from pathlib import Path

from verdictgate.events import BadInputError, Verdict
from verdictgate.flow.records import Withdrawn
from verdictgate.outbound.gate import Gate
from verdictgate.policy import Policy
from verdictgate.runtime.errors import GatewayError
from verdictgate.runtime.kafka import encoding
from verdictgate.runtime.kafka.cluster import Cluster
from verdictgate.runtime.kafka.searches import SearchConsumers
from verdictgate.runtime.kafka.settings import KafkaSettings, Outlet
from verdictgate.runtime.sourcing.own_sources import NO_SOURCES, OwnSources


@asynccontextmanager
async def serving_sources(
    policy: Policy, data_dir: Path, settings: KafkaSettings, partitions: int
) -> AsyncIterator[OwnSources]:
    """Answers search requests, and withdraws retired units, while the block runs."""
    async with AsyncExitStack() as stack:
        gate = await stack.enter_async_context(Gate(policy.outbound))
        own_sources = await stack.enter_async_context(aclosing(OwnSources(data_dir, policy)))
        await own_sources.prepare(policy, gate)
        await own_sources.start(policy)
        if not own_sources.names:
            raise GatewayError(NO_SOURCES)
        cluster = await stack.enter_async_context(Cluster.connected(settings))
        await cluster.create_topics(partitions, policy.retention_hours)

        async def withdraw(record: Withdrawn) -> None:
            await cluster.send([encoding.internal(record)])

        searches = SearchConsumers(cluster, own_sources)
        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        for work in (
            searches.run(),
            own_sources.tend(await cluster.log_name(), withdraw),
            _note_citations(cluster, own_sources),
        ):
            stack.callback(tasks.create_task(work).cancel)
        await searches.listening()
        yield own_sources


async def _note_citations(cluster: Cluster, own_sources: OwnSources) -> None:
    ends = await cluster.end_offsets(await cluster.partitions(Outlet.VERDICTS))
    async with cluster.reader(ends) as verdicts:
        async for record in verdicts:
            with suppress(BadInputError):
                own_sources.knowledge.note(Verdict.parse(record.value or b""))
