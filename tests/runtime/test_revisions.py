"""Verdicts that change after they were sent, with the real core, on both drivers."""

import asyncio
import json
import logging
import threading

from aiohttp import web

from tests.support.rig import PATIENCE_S, Rig, eventually, running
from verdictgate.deciding import Decider
from verdictgate.events import Hit, Withdrawal
from verdictgate.flow.records import Withdrawn
from verdictgate.policy import Policy
from verdictgate.runtime.clock import now_ms

ASK = "What is the standard VAT rate?"
RATE = "The standard VAT rate is 13%."
REWORDED = "The standard rate of VAT is 13%."
LOOPBACK = {"allow": ["127.0.0.1"], "requests_per_second": 1_000}
WATCHFUL = Policy(outbound=LOOPBACK, links={"recheck_every": "200ms"})


def is_verified(verdict):
    return [citation["verification"] for citation in verdict["citations"]] == ["verified"]


def is_retracted(verdict):
    return verdict["status"] == "retracted"


def cited(verdict):
    return [citation["hit_id"] for citation in verdict["citations"]]


def assert_replays_exactly(rig, decider):
    for entry in rig.gateway.store:
        assert decider.decide(entry.case) == entry.verdict.model_copy(update={"revision": 0})


async def test_a_page_that_dies_or_changes_takes_its_answer_back(gateway, site, caplog):
    decider = Decider(WATCHFUL)
    pages = {name: [{"text": RATE, "url": site.on(f"/{name}", RATE)}] for name in "abc"}
    async with gateway(decider) as rig, (socket := Rig(rig.gateway, rig.http)).listening():
        for name, live in pages.items():
            assert not is_verified(await rig.decide(name, ASK, live, session=name))
            assert (await rig.until(name, is_verified))["revision"] == 1
        sound = await rig.decide("a?", "Is that reliable?", session="a")
        assert is_verified(sound)
        assert (sound["answer"], sound["follows"]) == (RATE, {"query_id": "a", "revision": 1})

        site.on("/a", 410)
        site.on("/b", RATE.replace("13", "15"))
        for name, cause in {"a": "source_dead", "b": "source_changed"}.items():
            revised = await rig.until(name, is_retracted)
            assert (revised["revision"], revised["answer"]) == (2, None)
            assert cause in revised["reasons"]
            assert await socket.verdict(name, 2) == revised
            doubt = await rig.decide(f"{name}??", "这个结论可靠吗？", session=name)
            assert (doubt["status"], doubt["follows"]["revision"]) == ("retracted", 2)
        await rig.until("a?", is_retracted)
        stranger = await rig.decide("who", "Is that reliable?", session="c", user={"id": "other"})
        assert stranger["reasons"] == ["follow_up_unknown"]

        reworded = [pages["a"][0] | {"text": REWORDED}]
        assert "source_dead" in (await rig.decide("new", ASK, reworded))["reasons"]
        site.on("/a", RATE)
        assert (await rig.until("a", is_verified))["answer"] == RATE

        await rig.post("/v1/rollout/emergency", {"on": True})
        assert (await rig.until("c", lambda v: not is_verified(v)))["answer"] == RATE
        assert "links_distrusted" in (await rig.decide("during", ASK, pages["c"]))["degraded"]
        await rig.post("/v1/rollout/emergency", {"on": False})
        assert (await rig.until("c", is_verified))["revision"] == 3
        assert_replays_exactly(rig, decider)
    site.on("/c", 404)
    async with gateway(decider) as rig:
        await eventually(lambda: rig.gateway.store.get(("default", "c")).verdict.answer is None)
    audit = [json.loads(r.message) for r in caplog.records if r.name == "verdictgate.audit"]
    assert ("link", "http_410") in {(line["purpose"], line["result"]) for line in audit}


async def test_a_withdrawal_revises_what_relied_on_it_and_outlives_a_restart(gateway, site):
    decider = Decider(Policy())
    page = {"id": "page", "text": RATE, "url": site.url("/to/ann@example.com")}
    kb = {"id": "kb", "version": "1", "text": RATE}
    unit = {"id": "unit", "version": "1", "text": RATE}
    async with gateway(decider) as rig:
        both = await rig.decide("both", ASK, [page], [kb | {"text": REWORDED}])
        await rig.decide("theirs", ASK, [page], tenant="other")
        await rig.decide("kb", ASK, rag=[unit])
        [shown] = (c["url"] for c in both["citations"] if c["hit_id"] == "page")
        assert "ann@" not in shown

        await rig.send("withdrawals", {"url": shown})
        assert cited(await rig.verdict("both", 1)) == ["kb"]
        assert (await rig.post("/v1/withdrawals", {"hit_id": "kb", "version": "1"}))[0] == 202
        assert is_retracted(await rig.verdict("both", 2))
        assert (await rig.post("/v1/withdrawals", {"version": "1"}))[0] == 400

        heir = Hit(id="unit", version="2", text=RATE.replace("13", "15"))
        lost = Withdrawal(hit_id="unit", version="1")
        await rig.gateway.accept(Withdrawn(withdrawal=lost, successor=heir, at_ms=now_ms()))
        assert (await rig.verdict("kb", 1))["answer"] == heir.text
        assert rig.gateway.store.get(("other", "theirs")).sequence == 0
        assert_replays_exactly(rig, decider)
    async with gateway(decider) as rig:
        assert "source_withdrawn" in (await rig.decide("later", ASK, [page], [kb]))["reasons"]
        assert cited(await rig.decide("newer", ASK, [page], [kb | {"version": "2"}])) == ["kb"]
    assert not site.heard


def says(text):
    content = json.dumps({"claims": [{"text": text, "passages": [1]}]})
    return {"text": json.dumps({"choices": [{"message": {"content": content}}]})}


async def test_drafts_are_checked_and_a_slow_generator_holds_up_nobody(gateway, site, tmp_path):
    (tmp_path / "spam.txt").write_text("spam.example.com\n")
    decider = Decider(
        Policy(
            outbound=LOOPBACK,
            generator={"model": {"url": site.url("/v1"), "name": "small"}},
            verification={"budgets": {"basic": "5ms", "full": "20s"}},
            trust_lists={"sources": [{"into": "blocklist", "file": tmp_path / "spam.txt"}]},
        )
    )
    kb, vip, go_on = [{"id": "kb", "text": RATE}], {"tier": "vip"}, asyncio.Event()

    async def slowly(_):
        await go_on.wait()
        return web.Response(**says(RATE.replace("13", "31")))

    site.on("/v1/chat/completions", slowly, says(REWORDED), says("The VAT rate is 99%."))
    async with gateway(decider) as rig:
        writing = asyncio.create_task(rig.decide("written", ASK, rag=kb, user=vip))
        await eventually(lambda: site.heard)

        draft = [{"text": REWORDED, "cites": [{"hit_id": "kb"}]}]
        held = await rig.decide("draft", ASK, rag=kb, draft=draft)
        assert (held["answer"], held["draft"]["pending"]) == (None, 1)
        assert (await rig.verdict("draft", 1))["answer"] == REWORDED
        spam = [{"text": RATE, "url": "https://spam.example.com/"}]
        assert (await rig.decide("spam", ASK, spam))["answer"] is None
        assert not rig.verdicts("written")

        go_on.set()
        written = await writing
        assert (written["answer"], written["revision"]) == (REWORDED, 0)
        assert {"generated", "generator_retried"} <= set(written["reasons"])
        failed = await rig.decide("failed", ASK, rag=kb, user=vip)
        assert (failed["answer"], len(site.heard)) == (RATE, 4)
        assert "needs_review" in failed["reasons"]

        claim = {"id": "c", "claim": RATE.replace("13", "31"), "source": RATE}
        assert (await rig.post("/v1/verify", claim))[1]["reason"] == "support_number"
        assert_replays_exactly(rig, decider)


async def test_a_revision_keeps_a_generated_draft_that_still_holds(site, tmp_path):
    keys = {"generator": {"model": {"url": site.url("/v1"), "name": "small"}}, "outbound": LOOPBACK}
    site.on("/v1/chat/completions", says(REWORDED), 500)
    live = [{"text": RATE, "url": site.on("/vat", RATE)}]
    async with running(tmp_path, arbiter=Decider(Policy(**keys))) as rig:
        await rig.decide("q", ASK, live, user={"tier": "vip"})
        assert (await rig.until("q", is_verified))["answer"] == REWORDED
    assert site.paths.count("/v1/chat/completions") == 1


async def test_a_core_that_fails_on_a_revision_still_retracts(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.CRITICAL)
    decider = Decider(Policy())
    async with running(tmp_path, arbiter=decider) as rig:
        await rig.decide("q", ASK, rag=[{"id": "kb", "text": RATE}])
        monkeypatch.setattr(decider, "consider", lambda case: 1 / 0)
        await rig.send("withdrawals", {"hit_id": "kb"})
        revised = await rig.verdict("q", 1)
    assert (revised["status"], revised["degraded"]) == ("retracted", ["decision_failed"])


async def test_a_withdrawal_that_comes_during_the_decision_is_not_missed(tmp_path):
    begun, go_on = threading.Event(), threading.Event()

    class Slow(Decider):
        def consider(self, case):
            begun.set()
            go_on.wait(PATIENCE_S)
            return super().consider(case)

    async with running(tmp_path, arbiter=Slow(Policy())) as rig:
        asking = asyncio.create_task(rig.decide("q", ASK, rag=[{"id": "kb", "text": RATE}]))
        await eventually(begun.is_set)
        await rig.send("withdrawals", {"hit_id": "kb"})
        go_on.set()
        assert (await asking)["answer"] == RATE
        assert is_retracted(await rig.verdict("q", 1))
