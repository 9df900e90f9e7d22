"""The gateway's own sources and planning, with the real core, on both drivers."""

import asyncio
import json
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from unittest.mock import ANY

from aiohttp import web

from tests.support.rig import Echo, eventually, query, running
from verdictgate import Gate, Policy, Query
from verdictgate.deciding import Decider
from verdictgate.knowledge import KnowledgeBase
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.kafka.settings import Outlet
from verdictgate.runtime.kafka.sources_process import serving_sources
from verdictgate.runtime.releases.policy_file import PolicyFile

LEAVE = "How many days of annual leave do full-time employees get?"
PAY = "What is the salary band for a senior engineer?"
DOCUMENTS = {
    "leave.md": "# Annual leave\n\nFull-time employees get 25 days of annual leave each year.",
    "pay.md": "---\nroles: [hr]\n---\n# Pay\n\nThe salary band for a senior engineer is $128,000.",
    "zorvex.md": "# Zorvex\n\nZorvex is the billing engine, and runs in two regions at a time."
    "\n\n# Releases\n\nA release of Zorvex goes out on the first Tuesday of each month.",
}
WEB = {
    "Middlemarch": "Middlemarch was written by George Eliot.",
    "Eliot": "George Eliot was born in Nuneaton.",
    "France": "The standard VAT rate in France is 20%.",
    "Spain": "The standard VAT rate in Spain is 21%.",
    "Peru": "The capital of Peru is Lima.",
}
PAGE = (
    "<html><body><article><h1>The Aster bridge</h1><p>The Aster bridge is 412 metres long. It "
    "carries a railway and a footpath over the river, and it was painted again after the floods. "
    "Write to keeper@example.com to book a tour of the towers, which are open in the summer, and "
    "give a wide view of the valley and of the old town below.</p></article></body></html>"
)


def engine(site, path="/search", **policy):
    """A policy whose live source knows `WEB`, and has a cut snippet of `PAGE`."""

    async def search(request):
        asked = request.query["q"]
        rows = [
            {"content": text, "url": f"https://example.gov/{word}"}
            for word, text in WEB.items()
            if word in asked
        ]
        if "Aster" in asked:
            rows = [{"content": "The Aster bridge is ...", "url": site.on("/bridge", PAGE)}]
        return web.json_response({"results": rows})

    live = {"preset": "searxng", "url": site.on(path, search)}
    outbound = {"allow": ["127.0.0.1"], "requests_per_second": 1000}
    return {"outbound": outbound, "connectors": {"search": {"live": live}}} | policy


async def ingest(data_dir, documents):
    """As another process would. None deletes a document."""
    (folder := data_dir / "docs").mkdir(parents=True, exist_ok=True)
    for name, text in documents.items():
        (folder / name).write_text(text) if text else (folder / name).unlink()

    def work():
        with KnowledgeBase(data_dir, Policy()) as base:
            assert not base.ingest(folder, datetime.now(UTC)).problems

    await asyncio.to_thread(work)


async def ask(rig, name, text, **fields):
    return await rig.arbitrate(name, live=None, rag=None, text=text, **fields)


def searches(site):
    return [heard.query["q"] for heard in site.heard if "q" in heard.query]


async def test_a_gateway_brings_its_own_evidence(gateway, site, tmp_path):
    keys = engine(site, pages={"read": True}, ladder={"pin": "full"})
    keys["planning"] = {"hops": {"timeout": "1m", "min_confidence": 0.2}}
    keys["breakers"] = {"slow_model": "1m"}
    async with gateway(Decider(Policy.model_validate(keys))) as rig:
        await ingest(tmp_path, DOCUMENTS)
        for check in (
            the_first_question_waits_for_a_cold_base,
            a_restricted_unit_reaches_only_its_role,
            edits_and_deletions_revise,
            live_search_is_held_back_until_it_is_needed,
            the_bases_jargon_stays_inside,
            a_chain_is_one_case_that_replays_and_is_revised,
            a_comparison_is_split_and_a_gap_is_declared,
            a_page_is_read_and_its_snapshot_shown_masked,
        ):
            await check(rig, site, tmp_path)
        assert not [verdict for verdict in rig.heard if verdict["query_id"].startswith("probe")]
        assert not [entry for entry in rig.gateway.store if entry.is_probe]


async def the_first_question_waits_for_a_cold_base(rig, site, data_dir):
    verdict = await ask(rig, "leave", LEAVE, sources=["rag"], deadline_ms=None)
    assert ("25 days" in verdict["answer"], verdict["degraded"]) == (True, [])
    assert [(c["source"], c["version"]) for c in verdict["citations"]] == [("rag", "1")]


async def a_restricted_unit_reaches_only_its_role(rig, site, data_dir):
    allowed = await ask(rig, "pay", PAY, sources=["rag"], user={"roles": ["hr"]})
    assert ("$128,000" in allowed["answer"], allowed["roles"]) == (True, ["hr"])
    others = {
        "role": {"user": {"roles": ["it"]}},
        "tenant": {"tenant": "b", "user": {"roles": ["hr"]}},
    }
    for name, reader in others.items():
        await ask(rig, name, PAY, sources=["rag"], **reader)
        entry = await rig.logged(name, reader.get("tenant", "default"))
        assert b"128,000" not in entry.encode()


async def edits_and_deletions_revise(rig, site, data_dir):
    await ingest(data_dir, {"leave.md": DOCUMENTS["leave.md"].replace("25", "28"), "pay.md": None})
    revised = await rig.verdict("leave", revision=1)
    assert ("28 days" in revised["answer"], revised["citations"][0]["version"]) == (True, "2")
    assert (await rig.verdict("pay", revision=1))["status"] == "retracted"
    closed = "---\nroles: [hr]\n---\n" + DOCUMENTS["leave.md"].replace("25", "30")
    await ingest(data_dir, {"leave.md": closed})
    hidden = await rig.verdict("leave", revision=2)
    assert (hidden["status"], hidden["answer"], hidden["citations"]) == ("retracted", None, [])


async def live_search_is_held_back_until_it_is_needed(rig, site, data_dir):
    ours = "How many days of annual leave do our full-time employees get?"
    verdict = await ask(rig, "ours", ours, user={"roles": ["hr"]})
    assert ("30 days" in verdict["answer"], verdict["degraded"]) == (True, [])
    assert ("live_not_needed" in verdict["reasons"], searches(site)) == (True, [])
    verdict = await ask(rig, "peru", "What is the capital of Peru?")
    assert (verdict["answer"], verdict["revision"], verdict["degraded"]) == (WEB["Peru"], 0, [])
    assert ("live_not_needed" in verdict["reasons"], len(searches(site))) == (False, 1)
    sent = await rig.arbitrate("sent", None, [WEB["Peru"]], text="What is the capital of Peru?")
    assert (sent["rule"], sent["reasons"], sent["degraded"]) == (
        "only_rag",
        ["live_not_needed"],
        [],
    )


async def the_bases_jargon_stays_inside(rig, site, data_dir):
    await eventually(lambda: rig.gateway.protector.defences.guards.coined)
    assert "guard_jargon" in (await ask(rig, "jargon", "Zorvex now?"))["reasons"]
    await ask(rig, "part", "What is new?", sub_queries=["Zorvex now?"])
    assert not [asked for asked in searches(site) if "Zorvex" in asked]
    assert "guard_jargon" not in (await ask(rig, "theirs", "Zorvex now?", tenant="b"))["reasons"]


async def a_chain_is_one_case_that_replays_and_is_revised(rig, site, data_dir):
    parts = ["Who wrote Middlemarch?", "Where was {1} born?"]
    text = "Where was the author of Middlemarch born?"
    verdict = await ask(rig, "chain", text, sub_queries=parts)
    assert (verdict["answer"], verdict["degraded"]) == (f"{WEB['Middlemarch']}\n{WEB['Eliot']}", [])
    entry = await rig.logged("chain")
    assert await Gate(rig.gateway.policy).decide_async(entry.case) == entry.verdict
    await rig.send("withdrawals", {"url": "https://example.gov/Eliot"})
    revised = await rig.verdict("chain", revision=1)
    assert (revised["answer"], revised["degraded"]) == (WEB["Middlemarch"], ["hop_missing:2"])
    await rig.send("withdrawals", {"url": "https://example.gov/Middlemarch"})
    assert (await rig.verdict("chain", revision=2))["status"] == "retracted"


async def a_comparison_is_split_and_a_gap_is_declared(rig, site, data_dir):
    verdict = await ask(rig, "both", "Compare the standard VAT rate in France and Spain")
    assert (verdict["answer"], verdict["degraded"]) == (f"{WEB['France']}\n{WEB['Spain']}", [])
    verdict = await ask(rig, "gap", "Compare the standard VAT rate in France and Ghana")
    assert (verdict["answer"], verdict["degraded"]) == (WEB["France"], ["hop_missing:2"])


async def a_page_is_read_and_its_snapshot_shown_masked(rig, site, data_dir):
    verdict = await ask(rig, "bridge", "How long is the Aster bridge?", sources=["live"])
    assert "412 metres" in verdict["answer"]
    await rig.logged("bridge")
    _, report = await rig.get("/v1/reports/bridge")
    snapshot = report["revisions"][-1]["passages"][0]["snapshot"]
    assert ("old town" in snapshot, "keeper@" in snapshot) == (True, False)


async def test_fetching_ahead_and_reloading(gateway, site, tmp_path):
    keys = engine(site, planning={"prewarm": {"enabled": True, "min_sessions": 2}})
    (path := tmp_path / "policy.yaml").write_text(json.dumps(keys))
    file = PolicyFile(path)
    async with gateway(Echo(file.policy), file=file) as rig:
        site.on("/search", {"text": '{"results": []}'})  # An empty reply is not cached.
        for session in "ab":
            for word in "France", "Spain":
                await ask(rig, session + word, f"{word}?", session=session, sources=["live"])
        # What was asked is still warm, so only time makes it worth fetching again.
        rig.gateway.planner._prewarmer._warm_until_ms.clear()
        engine(site)
        await ask(rig, "first", "France?", session="c", sources=["live"])
        await rig.counted("prewarm_fetched", 1)
        sequel = Query(id="any", text="Spain?")
        await eventually(lambda: rig.gateway.protector.caches.hits(sequel, "live", now_ms()))
        verdict = await ask(rig, "next", "Spain?", session="c", sources=["live"])
        assert (verdict["answer"], verdict["reasons"]) == (WEB["Spain"], ["cached_hits:live"])
        await rig.counted("prewarm_used", 1)
        async with rig.http.get("/metrics") as metrics:
            assert 'verdictgate_prewarm_total{stage="used"} 1.0' in await metrics.text()

        path.write_text(json.dumps(engine(site, "/other")))
        await eventually(lambda: not rig.gateway.policy.planning.prewarm.enabled)
        assert (await ask(rig, "new", "Peru?", sources=["live"]))["answer"] == WEB["Peru"]
        assert site.paths[-1] == "/other"


async def test_the_embedded_driver_waits_for_no_source_that_nobody_serves(site, tmp_path):
    async with running(tmp_path, arbiter=Echo(**engine(site))) as rig:
        verdict = await ask(rig, "q", "Peru?", deadline_ms=600_000)
    assert (verdict["answer"], verdict["degraded"]) == (WEB["Peru"], ["source_missing:rag"])


async def test_sources_apart_answer_once_and_a_plan_outlives_its_worker(kafka, site, tmp_path):
    policy = Policy.model_validate(engine(site, cache={"sources": ["rag"]}))
    await ingest(tmp_path / "a", {"leave.md": DOCUMENTS["leave.md"]})
    async with AsyncExitStack() as stack:
        for folder in "ab":  # Only the first has a knowledge base.
            await stack.enter_async_context(serving_sources(policy, tmp_path / folder, kafka, 2))
        worker = running(tmp_path, kafka, Echo(policy), runs_sources=False)
        async with worker as rig:  # It stops in the middle of a plan.
            site.on("/search", lambda _: asyncio.Event().wait())
            await rig.send("queries", query("plan", sub_queries=["France?", "Spain?"]))
            await eventually(lambda: len(searches(site)) == 2)
        engine(site)
        rig = await stack.enter_async_context(
            running(tmp_path, kafka, Echo(policy), runs_sources=False)
        )
        planned = (await rig.logged("plan")).case
        assert [hit.text for hit in planned.live] == [WEB["France"], WEB["Spain"]]
        assert planned.observed.degraded == ()
        site.heard.clear()
        names = [f"q{number}" for number in range(8)]
        for name in names:
            await rig.send("queries", query(name, text=f"Leave in Peru now, {name}?"))
        for name in names:
            verdict = await rig.verdict(name)
            assert verdict["answer"].split("+") == [WEB["Peru"], ANY]
        assert len(searches(site)) == len(set(searches(site))) == len(names)
        for topic, each in (Outlet.SEARCH_REQUESTS, 2), ("rag-hits", 1):
            ids = [event["query_id"] for event in await rig.topics.held(topic)]
            assert [ids.count(name) for name in names] == [each] * len(names)
        await ingest(tmp_path / "a", {"leave.md": None})
        await eventually(lambda: rig.gateway.inbox.book.value("SELECT 1 FROM withdrawals"))


async def test_a_failing_connector_opens_its_breaker(site, tmp_path):
    keys = engine(site, breakers={"min_calls": 3, "cool_down": "10m"})
    async with running(tmp_path, arbiter=Echo(**keys)) as rig:
        site.on("/search", 500)
        verdicts = [await ask(rig, f"q{n}", "Peru?", sources=["live"]) for n in range(4)]
    assert verdicts[0]["degraded"] == ["source_error:live"]
    assert verdicts[-1]["degraded"] == ["source_breaker_open:live"]
    assert len(searches(site)) == 3


async def test_two_workers_share_the_searches_and_hear_each_others_probes(kafka, site, tmp_path):
    keys = engine(site, cache={"enabled": False})
    async with (
        running(tmp_path / "a", kafka, Echo(**keys)) as first,
        running(tmp_path / "b", kafka, Echo(**keys)) as second,
    ):
        await eventually(lambda: first.gateway.ready and second.gateway.ready)
        for n in range(6):
            parts = [f"France {n}?", f"Spain {n}?"]
            await ask(first, f"q{n}", "Both?", sources=["live"], sub_queries=parts)
            pooled = (await second.logged(f"q{n}")).case.live
            assert [hit.text for hit in pooled] == [WEB["France"], WEB["Spain"]]
    assert len(searches(site)) == 12


async def test_a_guarded_question_is_not_sent_to_an_outside_model_to_be_split(site, tmp_path):
    site.on("/v1/chat/completions", {"text": "{}"})
    model = {"url": site.url("/v1"), "name": "small"}
    policy = Policy.model_validate(engine(site, generator={"model": model}))
    compound = "Where was the author who wrote Middlemarch born?"

    def splits():
        return sum(heard.path.endswith("/completions") for heard in site.heard)

    async with running(tmp_path, arbiter=Echo(policy)) as rig:
        await ask(rig, "guarded", compound, user={"roles": ["auditor"]})
        assert splits() == 0
        await ask(rig, "open", compound)
        assert splits() == 1
