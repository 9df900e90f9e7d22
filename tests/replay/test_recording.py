"""Traffic through a real gateway, on both drivers, recorded and replayed by the commands."""

import asyncio
import gzip
import json
import time
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.support.rig import Topics, eventually, running
from verdictgate.cli import app
from verdictgate.deciding import Decider
from verdictgate.policy import Policy
from verdictgate.replay.traffic import Traffic

EXAMPLES = Path(__file__).parents[2] / "examples" / "cases.jsonl"
CASES = [json.loads(line) for line in EXAMPLES.read_bytes().splitlines()]
VAT = {"text": "The standard VAT rate is 21%."}
ASIDE = {"text": "The canteen opens at noon."}


@pytest.fixture(params=["embedded", "kafka"])
def settings(request):
    return request.getfixturevalue("kafka") if request.param == "kafka" else None


async def run(*words):
    return await asyncio.to_thread(CliRunner().invoke, app, list(map(str, words)))


async def recorded(folder, settings):
    """The recording's lines by query id, and the report of an exact replay."""
    origin = ("--broker", settings.broker, "--prefix", settings.prefix) if settings else ()
    file, report = folder / "day.jsonl.gz", folder / "report.json"
    result = await run("record", file, "--data-dir", folder, "--since", "1h", *origin)
    assert result.exit_code == 0, result.output
    result = await run("replay", file, "--exact", "--json", report)
    assert result.exit_code == 0, result.output
    lines = map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
    return {line["query"]["id"]: line for line in lines}, json.loads(report.read_bytes())


async def send(rig, inlet, name, **event):
    """And wait until it is logged."""
    before = rig.gateway.store.get(("default", name)).sequence
    await rig.send(inlet, {"query_id": name, **event})
    await eventually(lambda: rig.gateway.store.get(("default", name)).sequence > before)


async def test_traffic_with_failing_sources_replays_with_no_difference(settings, tmp_path):
    async with running(tmp_path, settings, Decider(Policy())) as rig:
        for number, case in enumerate(CASES):
            name = case["query"]["id"]
            for shift, side in enumerate(("live", "rag")):
                status = ("ok", "silent", "ok", "error", "partial")[(number + 2 * shift) % 5]
                hits = [] if status == "error" else case.get(side, [])
                reply = {"query_id": name, "status": status, "hits": hits}
                if status != "silent":
                    tenant = {"tenant": case["query"].get("tenant")}
                    await rig.send(f"{side}-hits", reply | tenant)
            await rig.send("queries", case["query"] | {"deadline_ms": 100})
        heard = {c["query"]["id"]: await rig.verdict(c["query"]["id"]) for c in CASES}
        lines, report = await recorded(tmp_path, settings)
    assert (report["cases"], report["changed"]) == (len(CASES), 0)
    facts = report["recorded"]
    assert (facts["differences"], facts["foreign"], facts["inexact"]) == (0, 0, 0)
    verdicts = {name: line["recorded"]["verdict"] for name, line in lines.items()}
    assert {n: v.get("answer") for n, v in verdicts.items()} == {
        n: v["answer"] for n, v in heard.items()
    }
    failures = {code.split(":")[0] for verdict in verdicts.values() for code in verdict["degraded"]}
    assert failures >= {"source_missing", "source_error", "source_partial"}


async def test_each_verdict_is_recorded_with_the_case_that_it_was_reached_on(settings, tmp_path):
    policy = Policy(cache={"enabled": False})
    async with running(tmp_path, settings, Decider(policy)) as rig:
        for name, rag in {
            "idle": {"hits": [VAT]},
            "revised": {"hits": []},
            "replaced": {"hits": [VAT], "status": "partial"},
        }.items():
            await rig.send("rag-hits", {"query_id": name, **rag})
            query = {"id": name, "text": "What is the standard VAT rate?", "deadline_ms": 50}
            await rig.send("queries", query)
            await rig.verdict(name)
            await eventually(lambda name=name: rig.gateway.store.get(("default", name)))
        await send(rig, "live-hits", "idle", hits=[ASIDE])
        await send(rig, "feedback", "idle", kind="helpful")
        await send(rig, "live-hits", "revised", hits=[VAT])
        await send(rig, "feedback", "revised", kind="wrong")
        await send(rig, "rag-hits", "replaced", hits=[VAT, ASIDE])
        lines, report = await recorded(tmp_path, settings)
    found = {
        name: (line["recorded"]["verdict"]["revision"], "live" in line, len(line["rag"]))
        for name, line in lines.items()
    }
    assert found == {"idle": (0, False, 1), "revised": (1, True, 0), "replaced": (0, False, 1)}
    assert report["recorded"]["inexact"] == 0
    assert [event["kind"] for event in lines["idle"]["recorded"]["feedback"]] == ["helpful"]


async def test_a_verdict_from_the_cache_replays_too(tmp_path):
    async with running(tmp_path, None, Decider(Policy())) as rig:
        for name in ("first", "second"):
            query = {"text": "What is the VAT rate?", "user": {"id": "u"}}
            await rig.arbitrate(name, [VAT["text"]], [ASIDE["text"]], **query)
        assert rig.gateway.counters["cached_verdicts"] == 1
        _, report = await recorded(tmp_path, None)
    assert (report["cases"], report["recorded"]["inexact"]) == (2, 0)


async def test_a_recording_is_played_under_another_prefix_and_not_into_production(kafka, tmp_path):
    async with running(tmp_path, kafka, Decider(Policy())) as production:
        await production.arbitrate(
            "q", [VAT["text"]], [ASIDE["text"]], text="What is the VAT rate?"
        )
        await recorded(tmp_path, kafka)
        load = replace(kafka, prefix=f"replay-{kafka.prefix}")
        words = "--broker", kafka.broker, "--prefix", kafka.prefix, "--partitions", 1
        for _ in range(2):
            result = await run("replay", tmp_path / "day.jsonl.gz", "--onto", load.prefix, *words)
            assert result.exit_code == 0, result.output
        assert await production.topics.held("queries") == []
    async with Topics.connected(load) as topics:
        first, second = await topics.held("queries")
        assert [event["hits"][0]["text"] for event in await topics.held("live-hits")] == [
            VAT["text"]
        ] * 2
    assert first["id"] != second["id"]
    assert first["id"].startswith("q~")


async def test_a_wrong_prefix_is_named(kafka, tmp_path):
    result = await run("record", tmp_path / "a.gz", "--broker", kafka.broker, "--prefix", "typo")
    assert result.exit_code == 1
    assert "there is no topic typo.internal.decided" in result.output
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("speed", "waits_s"), [(1, [0, 10, 60]), (5, [0, 2, 12]), (0, [])])
def test_traffic_keeps_the_recorded_pace(speed, waits_s, tmp_path, monkeypatch):
    verdict = {"query_id": "q", "tenant": "t", "status": "insufficient", "confidence": 0}
    verdict |= {"policy": "p", "model": "m"}
    lines = [
        CASES[0] | {"recorded": {"asked_ms": 1000 * s, "verdict": verdict}} for s in (5, 15, 65)
    ]
    (file := tmp_path / "day.json").write_text(json.dumps(lines))
    traffic, waited = Traffic(file, speed), []
    monkeypatch.setattr(time, "monotonic", lambda: 100)
    monkeypatch.setattr(traffic.stopped, "wait", waited.append)
    assert len(list(traffic)) == 3
    assert waited == waits_s
