"""The rows for memory, and for ten times the input."""

import asyncio
import json
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import cycle, islice
from statistics import median
from typing import NamedTuple

from benchmarks.load import MAX_GROWTH
from benchmarks.peers.bench import PINNED, Bench, renamed
from benchmarks.peers.page import Line
from benchmarks.peers.processes import Json, Meter
from benchmarks.peers.traffic import SHELL, Traffic, hits_of, query_of
from verdictgate import Case, Gate

MAX_MB = 1_500
ABOUT_TEN = 12
BATCH = 20


class Cost(NamedTuple):
    cpu_ms: float
    memory_mb: float

    def __str__(self) -> str:
        return f"{self.cpu_ms:,.0f} CPU ms, {self.memory_mb:.1f} MB"


def memory(bench: Bench) -> Iterator[Line]:
    """A Kafka worker that has decided cases in both languages, and then checked claims in both."""
    cases = list(islice(_mixed(bench), bench.scaled(120)))
    measures = "A worker with both languages", "The same, once it has checked claims in both"
    for measure, mb in zip(measures, asyncio.run(_resident_mb(bench, cases)), strict=True):
        yield Line(measure, len(cases), f"{mb:.0f} MB", target="< 1.5 GB", is_met=mb < MAX_MB)


def soak(bench: Bench) -> Iterator[Line]:
    """A Kafka worker at full load, with its caches on. It runs only when it is named."""
    readings = asyncio.run(_soaked(bench))
    quarter = max(len(readings) // 4, 1)
    early, late = median(readings[quarter : 2 * quarter]), median(readings[-quarter:])
    yield Line(
        f"Memory in the last quarter of a {bench.soak_minutes:g}-minute soak",
        BATCH * len(readings),
        f"{late:.0f} MB, at most {max(readings):.0f} MB",
        f"{early:.0f} MB in the second quarter",
        late / early,
        f"≤ {MAX_GROWTH}×, and < 1.5 GB",
        late <= MAX_GROWTH * early and max(readings) < MAX_MB,
    )


def scaling(bench: Bench) -> Iterator[Line]:
    """Ten times the hits, and ten times the text in each."""
    gate, cases = Gate(), bench.read("realtimeqa-dev", limit=200)
    for case in bench.warm_up:
        gate.decide(case)
    texts = list(dict.fromkeys(hit["text"] for case in cases for hit in case["live"]))
    count = bench.scaled(5, least=1)

    def cost(hits: int, chars: int) -> Cost:
        return _deciding(gate, [_padded(case, texts, hits, chars) for case in cases[:count]])

    yield _tenfold("1,000 hits of 1,000 characters", count, cost(1_000, 1_000), cost(100, 1_000))
    yield _tenfold("10 hits of 200,000 characters", count, cost(10, 200_000), cost(10, 20_000))


def joins(bench: Bench) -> Iterator[Line]:
    """Ten times the open joins, in the shell: all the queries come, and only then their hits."""
    cases = bench.snippet_cases(5_000)
    many, few = (asyncio.run(_joining(bench, some)) for some in (cases, cases[::10]))
    yield _tenfold(f"{len(cases):,} open joins", len(cases), many, few)


def _tenfold(measure: str, cases: int, large: Cost, small: Cost) -> Line:
    ratio = max(large.cpu_ms / small.cpu_ms, large.memory_mb / small.memory_mb)
    target, is_met = f"≤ {ABOUT_TEN}× in time and memory", ratio <= ABOUT_TEN
    return Line(measure, cases, str(large), f"a tenth of it: {small}", ratio, target, is_met)


def _padded(case: Json, texts: Sequence[str], hits: int, chars: int) -> Case:
    """The case's question, over consecutive stretches of real pages that start with its own."""
    pages = "\n".join(dict.fromkeys([*(hit["text"] for hit in case["live"]), *texts]))
    live = [{"text": pages[start : start + chars]} for start in range(0, hits * chars, chars)]
    return Case.parse({"query": case["query"], "live": live, "rag": []})


def _deciding(gate: Gate, cases: Sequence[Case]) -> Cost:
    began = time.process_time()
    for case in cases:
        gate.decide(case)
    cpu_ms = 1000 * (time.process_time() - began) / len(cases)
    tracemalloc.start()  # Apart from the timing, which it would slow.
    gate.decide(cases[0])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return Cost(cpu_ms, peak / 1e6)


async def _joining(bench: Bench, cases: Sequence[Json]) -> Cost:
    async with Traffic.opened(bench) as traffic, traffic.worker(SHELL) as server:
        await traffic.burst(bench.warm_up[:2])
        meter, before_mb = Meter(server.process), server.resident_mb
        await traffic.cluster.send(map(query_of, cases))
        await server.reaches("open_joins", len(cases))
        await traffic.cluster.send(record for case in cases for record in hits_of(case))
        verdicts = await traffic.verdicts(cases)
        await server.at_rest()  # Or a short run would end before the dashboard's index had begun.
        run = meter.run(verdicts)
        return Cost(1000 * run.cpu_s, server.resident_mb - before_mb)


def _mixed(bench: Bench) -> Iterator[Json]:
    """English and Chinese in turn, without end. A time of its own keeps each from the cache."""
    pairs = zip(cycle(bench.read("realtimeqa-dev")), cycle(bench.read("rgb-zh-dev")))
    for case in renamed((case for pair in pairs for case in pair), "q"):
        yield case | {"query": case["query"] | {"time": datetime.now(UTC).isoformat()}}


async def _resident_mb(bench: Bench, cases: Sequence[Json]) -> tuple[float, float]:
    async with Traffic.opened(bench) as traffic, traffic.worker(policy=PINNED) as server:
        await traffic.burst(cases)
        deciding_mb = server.resident_mb
        for name in "wice", "citecheck-zh":
            for claim in bench.read(name, "claims", limit=10):
                await server.post("/v1/verify", json.dumps(claim).encode())
        return deciding_mb, server.resident_mb


async def _soaked(bench: Bench) -> list[float]:
    cases, readings = _mixed(bench), []
    async with Traffic.opened(bench) as traffic, traffic.worker(policy=PINNED) as server:
        end = time.monotonic() + 60 * bench.soak_minutes
        while len(readings) < 4 or time.monotonic() < end:
            await traffic.burst(list(islice(cases, BATCH)))
            readings.append(server.resident_mb)
    return readings
