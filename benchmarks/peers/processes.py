"""Running commands, and what they cost. Each is a process of its own, as a user would start it."""

import asyncio
import json
import math
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, NamedTuple

import psutil
from aiohttp import ClientError, ClientSession

from tools.broker import HOST, free_port

VERDICTGATE = sys.executable, "-m", "verdictgate"
PATIENCE_S = 300
IDLE_SHARE = 0.1
"""Of a core. An idle worker still polls."""

Json = dict[str, Any]


class Run(NamedTuple):
    results: list[Json]
    cpu_s: float
    wall_s: float

    @property
    def cpu_ms(self) -> float:
        """For each result."""
        return 1000 * self.cpu_s / len(self.results)

    @property
    def per_s(self) -> float:
        return len(self.results) / self.wall_s


Exchange = Callable[[Sequence[Json]], Run]


class Meter:
    """Counts from when it is made, over all the threads of some processes."""

    def __init__(self, *processes: psutil.Process) -> None:
        self._processes = processes
        self._cpu_s, self._began = cpu_s(*processes), time.perf_counter()

    def run(self, results: list[Json]) -> Run:
        wall_s = time.perf_counter() - self._began
        return Run(results, cpu_s(*self._processes) - self._cpu_s, wall_s)


class Server(NamedTuple):
    process: psutil.Process
    http: ClientSession

    async def state(self) -> Json | None:
        """None while it is not ready."""
        with suppress(ClientError):
            async with self.http.get("/readyz") as response:
                return await response.json() if response.ok else None
        if self.process.poll() is not None:
            raise RuntimeError("the server has stopped")
        return None

    async def reaches(self, counter: str, total: int) -> None:
        async with asyncio.timeout(PATIENCE_S):
            while (state := await self.state()) is None or state.get(counter, 0) < total:
                await asyncio.sleep(0.1)

    async def at_rest(self) -> None:
        """Until it has done what follows the verdicts, such as their rows in the dashboard."""
        async with asyncio.timeout(PATIENCE_S):
            before = -math.inf
            while (now := cpu_s(self.process)) - before > IDLE_SHARE:
                before = now
                await asyncio.sleep(1)

    async def post(self, path: str, body: bytes) -> Json:
        async with self.http.post(path, data=body, raise_for_status=True) as response:
            return await response.json()

    @property
    def resident_mb(self) -> float:
        return self.process.memory_info().rss / 1e6


def cpu_s(*processes: psutil.Process) -> float:
    return sum(times.user + times.system for times in (p.cpu_times() for p in processes))


def json_lines(objects: Sequence[Json]) -> bytes:
    return b"".join(json.dumps(one, ensure_ascii=False).encode() + b"\n" for one in objects)


def output_of(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(done.args)} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def whole_run(*words: object) -> Run:
    """A verdictgate command from start to exit."""
    before = os.times()
    output_of(*VERDICTGATE, *words)
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])  # Those of the children.
    return Run([], cpu, after.elapsed - before.elapsed)


@contextmanager
def started(*command: object, **options: Any) -> Iterator[psutil.Popen]:
    with psutil.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


@contextmanager
def streaming(words: Sequence[object], warm_up: Sequence[Json]) -> Iterator[Exchange]:
    """A command that prints a line for each that it reads, once it has done the warm-up."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ThreadPoolExecutor(2) as threads, started(*VERDICTGATE, *words, "-", **pipes) as process:

        def write(lines: bytes) -> None:
            process.stdin.write(lines)
            process.stdin.flush()

        def exchange(objects: Sequence[Json]) -> Run:
            lines, meter = json_lines(objects), Meter(process)
            threads.submit(write, lines)
            reading = threads.submit(lambda: [process.stdout.readline() for _ in objects])
            # A line that the command refuses gets no answer, so the wait is bounded.
            answers = reading.result(PATIENCE_S + len(objects))
            return meter.run(list(map(json.loads, answers)))

        exchange(warm_up)
        yield exchange


def streamed(words: Sequence[object], warm_up: Sequence[Json], inputs: Sequence[Json]) -> Run:
    with streaming(words, warm_up) as exchange:
        return exchange(inputs)


def in_turns(cases: Sequence[Json], turn: int, sides: Sequence[Exchange]) -> list[Run]:
    """Each side's run over all the cases. A shared machine's speed drifts, so they take turns."""
    starts = range(0, len(cases), turn)
    turns = [[side(cases[start : start + turn]) for side in sides] for start in starts]
    return [
        Run(
            [result for run in runs for result in run.results],
            sum(run.cpu_s for run in runs),
            sum(run.wall_s for run in runs),
        )
        for runs in zip(*turns, strict=True)
    ]


@asynccontextmanager
async def serving(*command: object) -> AsyncIterator[Server]:
    """A gateway that is ready."""
    port = free_port()
    with started(*command, f"--port={port}") as process:
        async with ClientSession(f"http://{HOST}:{port}") as http:
            server = Server(process, http)
            await server.reaches("verdicts", 0)
            yield server
