"""The rows for HTTP, the Python API, start-up and the other commands."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from statistics import median

import psutil

from benchmarks.peers.bench import Bench
from benchmarks.peers.page import Line
from benchmarks.peers.processes import (
    VERDICTGATE,
    Exchange,
    Json,
    Meter,
    Run,
    in_turns,
    serving,
    streamed,
    whole_run,
)
from verdictgate import Gate

CASES, TURN = 800, 40
CLIENTS = 8
STARTS = 7
INSTANT_S, WARM_DECIDE_S = 0.3, 2


def doors(bench: Bench) -> Iterator[Line]:
    """`POST /v1/arbitrate` and `Gate.decide`, beside `decide`."""
    cases = bench.snippet_cases(CASES)
    with bench.deciding() as decide, _posting(bench) as post:
        alone, posted, called = in_turns(cases, TURN, [decide, post, _calling(bench)])
    runs = {f"`POST /v1/arbitrate`, {CLIENTS} clients": posted, "`Gate.decide`": called}
    for door, run in runs.items():
        share, beside = run.per_s / alone.per_s, f"`decide` {throughput(alone)}"
        yield Line(door, len(cases), throughput(run), beside, share, "≥ 0.85×", share >= 0.85)


def start(bench: Bench) -> Iterator[Line]:
    """From the command to its exit, with the models already on disk."""
    commands = {"`--help`": (["--help"], INSTANT_S)}
    for name in "realtimeqa-dev", "rgb-zh-dev":
        file = bench.file(bench.read(name, limit=1))
        commands[f"`decide`, one case of {name}"] = ["decide", file], WARM_DECIDE_S
    rounds = [[whole_run(*words) for words, _ in commands.values()] for _ in range(STARTS)]
    for place, (measure, (_, limit_s)) in enumerate(commands.items()):
        runs = [each[place] for each in rounds]
        wall_s, cpu_s = median(run.wall_s for run in runs), median(run.cpu_s for run in runs)
        ours = f"{wall_s:.2f} s ({cpu_s:.2f} s of CPU)"
        yield Line(measure, "", ours, target=f"≤ {limit_s} s", is_met=wall_s <= limit_s)


def verify(bench: Bench) -> Iterator[Line]:
    """`verify`, on short and long sources."""
    for name, count in {"fever-symmetric": 100, "wice": 30, "citecheck-zh": 30}.items():
        warm_up = bench.read(name, "claims", limit=10)
        run = streamed(["verify"], warm_up, bench.sample(name, count, "claims"))
        yield Line(f"`verify` on {name}: CPU a claim", len(run.results), f"{run.cpu_ms:.0f} ms")


def mask(bench: Bench) -> Iterator[Line]:
    """`mask`, on texts that are full of personal data."""
    for name in "presidio", "cluener-zh":
        texts = bench.read(name, "pii")
        run = streamed(["mask"], texts, texts * bench.scaled(5, least=1))
        yield Line(f"`mask` on {name}: CPU a text", len(run.results), f"{run.cpu_ms:.2f} ms")


def replay(bench: Bench) -> Iterator[Line]:
    """`replay` of plain cases under two policies, beside `decide` under one."""
    cases = bench.sample("realtimeqa-dev", 100)
    file, policy = bench.file(cases), bench.file([{"min_confidence": 0.5}], "policy.yaml")
    ours, alone = whole_run("replay", file, "--policy", policy), whole_run("decide", file)
    measure, beside = "`replay` under two policies: CPU in all", f"`decide` {alone.cpu_s:.1f} s"
    yield Line(measure, len(cases), f"{ours.cpu_s:.1f} s", beside, ours.cpu_s / alone.cpu_s)


def train(bench: Bench) -> Iterator[Line]:
    """`train`, adapting the shipped model."""
    cases = bench.read("realtimeqa-train", limit=bench.scaled(150, least=40))
    run = whole_run("train", bench.file(cases), "--out", bench.folder())
    yield Line("`train` on realtimeqa-train: CPU in all", len(cases), f"{run.cpu_s:.0f} s")


def ingest(bench: Bench) -> Iterator[Line]:
    """`ingest` of a small folder and of one ten times as large, and then again, unchanged."""
    cases = bench.read("realtimeqa-train")
    texts = list(dict.fromkeys(hit["text"] for case in cases for hit in case["rag"]))
    for count in bench.scaled(200), bench.scaled(2_000):
        folder, data_dir = bench.folder(), f"--data-dir={bench.folder()}"
        for number, text in enumerate(texts[:count]):
            (folder / f"{number}.txt").write_text(text, "utf-8")
        first, again = (whole_run("ingest", folder, data_dir) for _ in range(2))
        ours = f"{first.cpu_s:.1f} s; {again.cpu_s:.1f} s with nothing changed"
        yield Line("`ingest` of Wikipedia passages, a file each: CPU in all", count, ours)


def throughput(run: Run) -> str:
    return f"{run.per_s:.0f} a second, {run.cpu_ms:.1f} CPU ms each"


@contextmanager
def _posting(bench: Bench) -> Iterator[Exchange]:
    async def client(bodies: Iterator[bytes]) -> list[Json]:
        return [await server.post("/v1/arbitrate", body) for body in bodies]

    async def post(cases: Sequence[Json]) -> Run:
        bodies, meter = iter([json.dumps(case).encode() for case in cases]), Meter(server.process)
        shares = await asyncio.gather(*(client(bodies) for _ in range(CLIENTS)))
        return meter.run([verdict for share in shares for verdict in share])

    command = *VERDICTGATE, "serve", bench.policy(), f"--data-dir={bench.folder()}"
    with asyncio.Runner() as loop:
        stack = AsyncExitStack()
        server = loop.run(stack.enter_async_context(serving(*command)))
        try:
            loop.run(post(bench.warm_up))
            yield lambda cases: loop.run(post(cases))
        finally:
            loop.run(stack.aclose())


def _calling(bench: Bench) -> Exchange:
    gate = Gate()

    def call(cases: Sequence[Json]) -> Run:
        meter = Meter(psutil.Process())
        return meter.run([gate.decide(case).model_dump() for case in cases])

    call(bench.warm_up)
    return call
