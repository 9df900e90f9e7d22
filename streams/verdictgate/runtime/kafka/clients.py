"""The gateway's own producers and consumers: publishing cases, and handling dead letters."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator

from verdictgate.events import BadInputError, Case, DeadLetter, EventFile
from verdictgate.flow.cases import submission
from verdictgate.flow.intake import HITS_INLETS, Inlet
from verdictgate.flow.records import Submitted
from verdictgate.policy import Policy
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.kafka import encoding
from verdictgate.runtime.kafka.cluster import Cluster, Outgoing
from verdictgate.runtime.kafka.settings import Outlet

MAX_IN_FLIGHT = 64
SEND_TIMEOUT_S = 60


async def publish(
    cluster: Cluster, cases: EventFile[Case], policy: Policy, rate: float | None = None
) -> int:
    """Send each case as a query and hits, at most `rate` a second. Returns how many were sent."""
    room, sent, next_at = asyncio.Semaphore(MAX_IN_FLIGHT), 0, 0.0
    submissions = _submissions(cases, policy)
    async with asyncio.TaskGroup() as tasks:
        # Read on a thread: a quiet pipe must not hold back the cases already read.
        while submitted := await asyncio.to_thread(next, submissions, None):
            if rate:
                next_at = max(next_at + 1 / rate, time.monotonic())
                await asyncio.sleep(next_at - time.monotonic())
            await room.acquire()
            tasks.create_task(_send(cluster, submitted)).add_done_callback(lambda _: room.release())
            sent += 1
    return sent


def _submissions(cases: EventFile[Case], policy: Policy) -> Iterator[Submitted]:
    for case in cases:
        try:
            yield submission(case, policy, now_ms())
        except BadInputError as error:
            cases.reject(error)


async def _send(cluster: Cluster, submitted: Submitted) -> None:
    """The query goes last, so its deadline cannot pass while its hits are still with us."""
    query = submitted.query
    async with asyncio.timeout(SEND_TIMEOUT_S):
        await cluster.send(
            encoding.public(HITS_INLETS[reply.channel], query.id, reply.hits, {})
            for reply in submitted.replies
        )
        await cluster.send([encoding.public(Inlet.QUERIES, query.id, query, {})])


async def dead_letters(cluster: Cluster) -> AsyncIterator[DeadLetter]:
    """Those that the topic holds now. One that a restart repeated is given once."""
    ends = await cluster.end_offsets(await cluster.partitions(Outlet.DEAD_LETTERS))
    seen: set[int] = set()
    async for record in cluster.read(dict.fromkeys(ends, 0), ends):
        letter = DeadLetter.parse(record.value)
        identity = hash(letter.model_dump_json(exclude={"time"}))
        if identity not in seen:
            seen.add(identity)
            yield letter


async def resend(cluster: Cluster, dead: EventFile[DeadLetter]) -> int:
    """Send each record to the input topic that it came from. Returns how many were sent."""
    inlets = {cluster.settings.topic(inlet): inlet for inlet in Inlet}
    sent = 0
    for letter in dead:
        if letter.topic not in inlets:
            dead.reject(f"topic: not one of {', '.join(inlets)}")
        elif letter.truncated:
            dead.reject("the record was too large to keep, so its producer must send it again")
        else:
            key, value = (part.raw if part else None for part in (letter.key, letter.value))
            headers = [(name, header.raw) for name, header in letter.headers.items()]
            async with asyncio.timeout(SEND_TIMEOUT_S):
                await cluster.send([Outgoing(inlets[letter.topic], key, value or b"", headers)])
            sent += 1
    return sent
