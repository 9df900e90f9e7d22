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
from verdictgate.runtime.kafka import letters
from verdictgate.runtime.kafka.cluster import Cluster
from verdictgate.runtime.kafka.settings import KafkaSettings, Outlet
from verdictgate.runtime.kafka.supply import Supply
from verdictgate.runtime.suppliers import NO_SOURCES, Suppliers


@asynccontextmanager
async def outpost(
    policy: Policy, data_dir: Path, settings: KafkaSettings, partitions: int
) -> AsyncIterator[Suppliers]:
    """Answers search requests, and withdraws retired units, while the block runs."""
    async with AsyncExitStack() as stack:
        gate = await stack.enter_async_context(Gate(policy.outbound))
        suppliers = await stack.enter_async_context(aclosing(Suppliers(data_dir, policy)))
        await suppliers.prepare(policy, gate)
        await suppliers.start(policy)
        if not suppliers.names:
            raise GatewayError(NO_SOURCES)
        cluster = await stack.enter_async_context(Cluster.connected(settings))
        await cluster.create_topics(partitions, policy.retention_hours)

        async def withdraw(record: Withdrawn) -> None:
            await cluster.send([letters.internal(record)])

        supply = Supply(cluster, suppliers)
        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        for work in (
            supply.run(),
            suppliers.tend(await cluster.log_name(), withdraw),
            _note_citations(cluster, suppliers),
        ):
            stack.callback(tasks.create_task(work).cancel)
        await supply.listening()
        yield suppliers


async def _note_citations(cluster: Cluster, suppliers: Suppliers) -> None:
    ends = await cluster.end_offsets(await cluster.partitions(Outlet.VERDICTS))
    async with cluster.reader(ends) as verdicts:
        async for record in verdicts:
            with suppress(BadInputError):
                suppliers.library.note(Verdict.parse(record.value or b""))
