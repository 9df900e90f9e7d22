"""What the rows share: the data, seeded samples of it, and runs that several rows need."""

import gzip
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import mkdtemp

from benchmarks.peers.processes import Exchange, Json, Run, json_lines, output_of, streaming
from tools.broker import Broker

ROOT = Path(__file__).parents[2]
SEED = 1
SNIPPETS, SNIPPET_CHARS = 10, 300
LONG_DEADLINE_MS = 600_000
PINNED = {"ladder": {"pin": "full"}}
"""A backlog must not make the work cheaper."""
STEADY = PINNED | {"cache": {"enabled": False}}


@dataclass(frozen=True)
class Bench:
    data: Path
    tools: Path
    peer_python: str
    size: float
    whole: bool
    soak_minutes: float
    scratch: Path
    stack: ExitStack

    def scaled(self, count: int, least: int = 5) -> int:
        return max(least, round(count * self.size))

    def folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def path(self, name: str, kind: str = "cases") -> Path:
        return self.data / kind / f"{name}.jsonl.gz"

    def read(self, name: str, kind: str = "cases", limit: int | None = None) -> list[Json]:
        with gzip.open(self.path(name, kind)) as lines:
            return [json.loads(line) for line in islice(lines, limit)]

    def sample(self, name: str, count: int, kind: str = "cases") -> list[Json]:
        """The same for every program and every run. A larger one holds each smaller one."""
        objects = self.read(name, kind)
        Random(SEED).shuffle(objects)
        return objects if self.whole else objects[: self.scaled(count)]

    def file(self, objects: Sequence[Json], name: str = "lines.jsonl") -> Path:
        path, lines = self.folder() / name, json_lines(objects)
        path.write_bytes(gzip.compress(lines, 1) if path.suffix == ".gz" else lines)
        return path

    def policy(self, keys: Json = STEADY) -> str:
        """The flag for a policy that differs from the default by these keys."""
        return f"--policy={self.file([keys], 'policy.yaml')}"

    @cached_property
    def warm_up(self) -> list[Json]:
        """Cases in both languages that no row measures, to have everything loaded."""
        examples = (ROOT / "examples" / "cases.jsonl").read_bytes().splitlines()
        cases = [{"live": [], "rag": []} | json.loads(line) for line in examples]
        plain = [case for case in cases if "draft" not in case["query"]]
        return list(renamed(plain + self.read("realtimeqa-train", limit=10), "warm"))

    def snippet_cases(self, count: int) -> list[Json]:
        """English questions with ten hits each, cut to the length of a search engine's snippets."""
        cases = [_as_snippets(case) for case in self.read("realtimeqa-dev")]
        full = [case for case in cases if len(case["live"] + case["rag"]) == SNIPPETS]
        return list(islice(renamed(cycle(full), "q"), self.scaled(count)))

    def deciding(self, level: str = "full", **keys: object) -> AbstractContextManager[Exchange]:
        policy = self.policy(STEADY | {"ladder": {"pin": level}} | keys)
        return streaming(["decide", policy], self.warm_up)

    def decide(self, cases: Sequence[Json], level: str = "full", **keys: object) -> Run:
        with self.deciding(level, **keys) as decide:
            return decide(cases)

    def score(self, cases: Sequence[Json], verdicts: Sequence[Json], *flags: str) -> Json:
        files = self.file(cases), self.file(verdicts)
        return json.loads(output_of(sys.executable, self.tools / "score.py", *files, *flags))

    @cached_property
    def broker(self) -> Broker:
        broker = Broker(self.folder())
        self.stack.callback(broker.stop)
        broker.start()
        return broker


@cache
def decide_all(bench: Bench, name: str, level: str) -> Run:
    return bench.decide(bench.read(name), level)


def renamed(cases: Iterable[Json], prefix: str) -> Iterator[Json]:
    """Under new ids, without their labels, and with time enough for their hits to come."""
    for number, case in enumerate(cases):
        query = case["query"] | {"id": f"{prefix}-{number}", "deadline_ms": LONG_DEADLINE_MS}
        yield {"query": query, "live": case["live"], "rag": case["rag"]}


def _as_snippets(case: Json) -> Json:
    rag = case["rag"][: SNIPPETS // 2]
    sides = {"live": case["live"][: SNIPPETS - len(rag)], "rag": rag}
    return case | {
        side: [hit | {"text": hit["text"][:SNIPPET_CHARS]} for hit in hits]
        for side, hits in sides.items()
    }
