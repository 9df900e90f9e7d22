"""Playing a recording onto a broker, for load tests."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from secrets import token_hex
from threading import Event

from verdictgate.events import Case, EventFile
from verdictgate.events.base import MAX_NAME_CHARS
from verdictgate.policy import Policy
from verdictgate.replay.recording import PastCase
from verdictgate.runtime.errors import GatewayError
from verdictgate.runtime.kafka import clients
from verdictgate.runtime.kafka.cluster import Cluster
from verdictgate.runtime.kafka.settings import KafkaSettings

REQUIRED_START = "replay"


class Traffic(EventFile[Case]):
    """A file's cases, each held back until its turn. One with no recorded time does not wait.

    Their ids end in `suffix`, or a second run would be ignored as a repeat of the first.
    """

    def __init__(self, path: Path, speed: float) -> None:
        super().__init__(path, PastCase)
        self.suffix = f"~{token_hex(3)}"
        self.stopped = Event()
        self._speed = speed

    def __iter__(self) -> Iterator[Case]:
        origin_s = None
        for case in super().__iter__():
            assert isinstance(case, PastCase)
            if case.recorded and self._speed:
                due_s = case.recorded.asked_ms / 1000 / self._speed
                origin_s = origin_s or time.monotonic() - due_s
                if self.stopped.wait(origin_s + due_s - time.monotonic()):
                    return
            renamed = case.query.id[: MAX_NAME_CHARS - len(self.suffix)] + self.suffix
            query = case.query.model_copy(update={"id": renamed})
            yield case.bare().model_copy(update={"query": query})


def elsewhere(production: KafkaSettings, prefix: str) -> KafkaSettings:
    """The same cluster, under a prefix that cannot be production's by mistake."""
    if not prefix.startswith(REQUIRED_START):
        raise GatewayError(
            f"--onto must start with {REQUIRED_START!r}, such as {REQUIRED_START}-1, "
            "so that it cannot be a production prefix"
        )
    if prefix == production.prefix:
        raise GatewayError(f"--onto is {prefix!r}, which --prefix says is production")
    return replace(production, prefix=prefix)


async def play(traffic: Traffic, settings: KafkaSettings, policy: Policy, partitions: int) -> int:
    """Returns how many cases were sent."""
    try:
        async with Cluster.connected(settings) as cluster:
            await cluster.create_topics(partitions, policy.retention_hours)
            return await clients.publish(cluster, traffic, policy)
    finally:
        traffic.stopped.set()  # The reader's thread may be waiting through a gap of hours.
