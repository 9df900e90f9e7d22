"""What a partition's new owner reads back from the topics before it starts work."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress

from aiokafka import ConsumerRecord, TopicPartition

from verdictgate.events import BadInputError, Verdict
from verdictgate.flow.records import QueryKey
from verdictgate.runtime.kafka.cluster import Cluster, Offsets, partition_of
from verdictgate.runtime.kafka.settings import Internal, Outlet
from verdictgate.runtime.store import Store

MARGIN_MS = 10_000
"""For clocks that differ between workers, and for sends that overlap."""

Unlogged = dict[tuple[QueryKey, int], Verdict]


async def recent_input(
    cluster: Cluster, partitions: Sequence[TopicPartition], span_ms: int
) -> AsyncIterator[ConsumerRecord]:
    """The last `span_ms` of what was already handled on these partitions."""
    resumes = await cluster.committed(partitions)
    last_ms = await _times_ms(cluster, {part: offset - 1 for part, offset in resumes.items()})
    starts = await cluster.offsets_at({part: ms - span_ms for part, ms in last_ms.items()})
    async for record in cluster.read(starts, resumes):
        yield record


async def unlogged_verdicts(
    cluster: Cluster, joins: Sequence[TopicPartition], store: Store
) -> Unlogged:
    """Verdicts that a worker sent and did not live to log, by query and revision.

    Such a verdict is no older than the first join record to be read again, and hardly older than
    its partition's last log entry.
    """
    resumes, ends = await cluster.committed(joins), await cluster.end_offsets(joins)
    firsts = await _times_ms(cluster, {p: at for p, at in resumes.items() if at < ends[p]})
    log = cluster.settings.topic(Internal.DECIDED)
    logs = {
        join: TopicPartition(log, join.partition) for join in joins if resumes[join] < ends[join]
    }
    if not logs:
        return {}
    log_ends = await cluster.end_offsets(list(logs.values()))
    lasts = await _times_ms(cluster, {part: end - 1 for part, end in log_ends.items()})
    since_ms = min(max(firsts.get(join, 0), lasts.get(part, 0)) for join, part in logs.items())
    partitions = await cluster.partitions(Outlet.VERDICTS)
    starts = await cluster.offsets_at(dict.fromkeys(partitions, since_ms - MARGIN_MS))
    unlogged: Unlogged = {}
    async for record in cluster.read(starts, await cluster.end_offsets(partitions)):
        with suppress(BadInputError):
            verdict = Verdict.parse(record.value)
            key = QueryKey(verdict.tenant, verdict.query_id)
            if verdict.revision or key not in store:
                unlogged.setdefault((key, verdict.revision), verdict)
    return unlogged


async def _times_ms(cluster: Cluster, offsets: Offsets) -> dict[TopicPartition, int]:
    """When the record at each offset was written, where there still is one."""
    starts = {part: offset for part, offset in offsets.items() if offset >= 0}
    records = cluster.read(starts, {part: offset + 1 for part, offset in starts.items()})
    return {partition_of(record): record.timestamp async for record in records}
