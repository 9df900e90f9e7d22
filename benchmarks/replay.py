"""Exact replay of real traffic, and its speed: `python -m benchmarks.replay CASES [LIMIT]`.

Sends the cases through Apache Kafka with some sources silent, failing, cut short or late, records
them, and replays the recording. Then it times `replay` beside `decide`, each in its own process.
The exit status is 1 if a verdict is missing or is not reproduced.
"""

import asyncio
import gzip
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from random import Random

from tests.support.rig import eventually, running
from tools.broker import Broker
from verdictgate.deciding import Decider
from verdictgate.events import CHANNELS, Case, EventFile
from verdictgate.policy import Policy
from verdictgate.runtime.kafka.settings import KafkaSettings

FATES = {"ok": 70, "silent": 8, "error": 8, "partial": 7, "late": 7}
BATCH = 10
DEADLINE_MS = 300
COPIES = 4
"""The recording is also replayed this many times over, to see whether memory grows."""


async def send(rig, case: Case, random: Random) -> None:
    query, late = case.query, []
    for channel in CHANNELS:
        (fate,) = random.choices(list(FATES), list(FATES.values()))
        hits = [hit.model_dump(exclude_defaults=True) for hit in case.side(channel) or ()]
        kept = {"error": [], "partial": hits[: len(hits) // 2]}
        reply = {"query_id": query.id, "tenant": query.tenant, "hits": kept.get(fate, hits)}
        reply["status"] = fate if fate in kept else "ok"
        if fate == "late":
            late.append((f"{channel}-hits", reply))
        elif fate != "silent":
            await rig.send(f"{channel}-hits", reply)
    await rig.send("queries", query.model_dump(mode="json") | {"deadline_ms": DEADLINE_MS})

    def logged(replies: int = 0):
        entry = rig.gateway.store.get((query.tenant, query.id))
        return entry if entry and len(entry.dossier.replies) >= replies else None

    entry = await eventually(logged)
    for inlet, reply in late:
        await rig.send(inlet, reply)
    await eventually(lambda: logged(len(entry.dossier.replies) + len(late)))


async def serve(cases: list[Case], folder: Path, kafka: KafkaSettings) -> None:
    # With the cache on, a repeated question would not wait for the sources that are to fail.
    async with running(folder, kafka, Decider(Policy(cache={"enabled": False}))) as rig:
        for start in range(0, len(cases), BATCH):
            batch = cases[start : start + BATCH]
            await asyncio.gather(*(send(rig, case, Random(case.query.id)) for case in batch))


def measure(*words: object) -> str:
    command = [sys.executable, "-m", "verdictgate", *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"verdictgate {words[0]} failed")
    return f"{usage.ru_utime + usage.ru_stime:6.1f} s of CPU {usage.ru_maxrss / 1024:6.0f} MB"


def record(path: Path, limit: int | None, folder: Path, recording: Path) -> int:
    cases = list(islice(EventFile(path, Case), limit))
    broker = Broker(folder)
    broker.start()
    try:
        asyncio.run(serve(cases, folder, KafkaSettings(broker.address)))
        measure("record", recording, "--broker", broker.address)
    finally:
        broker.stop()
    return len(cases)


def main(path: Path, limit: int | None, folder: Path) -> bool:
    recording, longer, report = folder / "day.jsonl.gz", folder / "days.jsonl.gz", folder / "r.json"
    old, new = folder / "old.yaml", folder / "new.yaml"
    old.write_text("cache: {enabled: false}")
    new.write_text("cache: {enabled: false}\nmin_confidence: 0.5")
    # A child inherits its parent's peak memory, so this process must never load the models.
    with ProcessPoolExecutor(1) as apart:
        sent = apart.submit(record, path, limit, folder, recording).result()
    longer.write_bytes(recording.read_bytes() * COPIES)
    for name, words in {
        "decide": ("decide", recording, "--policy", old),
        "decide, another policy": ("decide", recording, "--policy", new),
        "replay": ("replay", recording, "--policy", old, "--json", report),
        "replay --baseline": ("replay", recording, "--policy", new, "--baseline", old),
        f"replay, {COPIES} times as long": ("replay", longer, "--policy", old),
    }.items():
        print(f"{name:26}{measure(*words)}", flush=True)
    with gzip.open(recording) as lines:
        verdicts = [json.loads(line)["recorded"]["verdict"] for line in lines]
    print(
        "degraded:", dict(Counter(code.split(":")[0] for v in verdicts for code in v["degraded"]))
    )
    print("revised:", sum(verdict["revision"] > 0 for verdict in verdicts))
    found = json.loads(report.read_bytes())["recorded"]
    print(f"{sent} sent, {found['verdicts']} recorded, {found['differences']} differences")
    return found["verdicts"] == sent and not (found["differences"] or found["inexact"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        most = int(sys.argv[2]) if len(sys.argv) > 2 else None
        sys.exit(not main(Path(sys.argv[1]), most, Path(scratch)))
