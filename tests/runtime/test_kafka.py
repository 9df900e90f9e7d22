"""What only the Kafka driver has, on a real broker."""

import asyncio
import json
import time
from base64 import b64encode

import pytest
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import MessageSizeTooLargeError

from benchmarks.faults import fault_test
from tests.support.rig import Echo, Topics, eventually, hits, query, running
from verdictgate.runtime.kafka.cluster import Cluster

TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"


@pytest.fixture
async def topics(kafka):
    """The topics, before any gateway runs."""
    async with Cluster.connected(kafka) as cluster:
        await cluster.create_topics(2, retention_hours=1)
    async with Topics.connected(kafka) as topics:
        yield topics


async def limit_size(kafka, name, size_bytes):
    config = {"max.message.bytes": str(size_bytes)}
    admin = AIOKafkaAdminClient(**kafka.client_options())
    await admin.start()
    await admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, kafka.topic(name), config)])
    await admin.close()


async def test_no_verdict_is_lost_contradicted_or_falsely_timed_out_under_faults(tmp_path):
    outcome = await fault_test(tmp_path, queries=600, kills=2, seed=1)
    assert outcome.faults == {}


async def test_a_retriever_is_asked_once_for_each_side_left_out(tmp_path, kafka):
    asked = query("q", user={"roles": ["hr"]}, tenant="acme")
    async with running(tmp_path, kafka) as rig:
        posted = asyncio.create_task(rig.post("/v1/arbitrate", {"query": asked, "live": []}))
        (record,) = await rig.topics.read("search-requests", 1)
        await rig.send("rag-hits", hits("q", "R", tenant="acme"))
        assert (await posted)[1]["answer"] == "R"
    async with running(tmp_path / "another", kafka) as rig:
        await rig.send("queries", asked)
        await rig.counted("repeats", 1)
        assert len(await rig.topics.read("search-requests", 1)) == 1
    request = json.loads(record.value)
    assert request.pop("time") < request.pop("deadline")
    assert request == {
        "query_id": "q",
        "tenant": "acme",
        "channel": "rag",
        "source": "rag",
        "text": "What is it?",
        "roles": ["hr"],
        "domain": None,
    }


async def test_a_quick_reply_to_a_reused_id_does_not_join_the_first_query(
    tmp_path, kafka, monkeypatch
):
    """The second query is held up between its search request and the join."""
    send, answered = Cluster.send, asyncio.Event()

    async def send_slowly(cluster, records):
        records = list(records)
        if any(b'"kind":"admitted"' in r.value and b"Salaries?" in r.value for r in records):
            await answered.wait()
        await send(cluster, records)

    async with running(tmp_path, kafka) as rig:
        monkeypatch.setattr(Cluster, "send", send_slowly)
        await rig.send("queries", query("q", sources=["rag"]))
        await rig.topics.read("search-requests", 1)
        await rig.send("queries", query("q", sources=["rag"], text="Salaries?"))
        await rig.topics.read("search-requests", 2)
        await rig.send("rag-hits", hits("q", "for the second"))
        await eventually(lambda: rig.heard or rig.gateway.counters["dead_letters"])
        answered.set()
        assert rig.heard == []
        letters = [json.loads(r.value) for r in await rig.topics.read("dead-letters", 2)]
    assert {letter["topic"] for letter in letters} == set(map(kafka.topic, ["rag-hits", "queries"]))


async def test_every_codec_and_wrapping_is_read_and_the_trace_passes_through(tmp_path, kafka):
    def bare(name):
        return json.dumps(query(name, sources=["rag"], history=["compressible"] * 50)).encode()

    envelope = {"specversion": "1.0", "id": "e", "traceparent": TRACE}
    header = [("traceparent", TRACE.encode())]
    records = {
        "gzip": (b"\0\0\0\0\7" + bare("gzip"), header),
        "snappy": (bare("snappy"), [("ce_specversion", b"1.0"), ("ce_traceparent", header[0][1])]),
        "lz4": (envelope | {"data": json.loads(bare("lz4"))}, []),
        "zstd": (envelope | {"data_base64": b64encode(bare("zstd")).decode()}, []),
    }
    async with running(tmp_path, kafka) as rig:
        for codec, (value, headers) in records.items():
            async with Topics.connected(kafka, compression_type=codec) as topics:
                await topics.send("queries", value, headers=headers)
                await topics.send("rag-hits", hits(codec, codec))
        for outlet in ("search-requests", "verdicts"):
            sent = await rig.topics.read(outlet, 4)
            assert {r.key.decode(): list(r.headers) for r in sent} == dict.fromkeys(records, header)


async def test_aborted_hits_are_unseen_and_do_not_hold_up_the_deadline(tmp_path, kafka):
    async with (
        running(tmp_path, kafka) as rig,
        Topics.connected(kafka, transactional_id=kafka.prefix) as topics,
    ):
        async with topics.producer.transaction():
            await topics.send("live-hits", hits("q", "committed"))
        await topics.producer.begin_transaction()
        await topics.send("rag-hits", hits("q", "aborted"))
        await topics.producer.abort_transaction()
        await rig.send("queries", query("q", deadline_ms=500))
        verdict = await rig.verdict("q")
    assert (verdict["answer"], verdict["degraded"]) == ("committed", ["source_missing:rag"])


async def test_a_backlog_times_nothing_out_even_with_few_joins_allowed(tmp_path, kafka, topics):
    names = [f"q{number}" for number in range(400)]
    for name in names:
        await topics.send("queries", query(name, deadline_ms=1, sources=["rag"]))
    for name in reversed(names):
        await topics.send("rag-hits", hits(name, name, "x" * 50_000))
    async with running(tmp_path, kafka, Echo(max_open_joins=10, orphan_ttl_s=0.001)) as rig:
        await eventually(lambda: len(rig.heard) == len(names))
    assert [verdict["degraded"] for verdict in rig.heard] == [[]] * len(names)


async def test_in_a_backlog_no_query_overtakes_its_sessions_order_to_stay_internal(
    tmp_path, kafka, topics
):
    sessions, gap, padded = 400, 20, {"history": ["x" * 4_000], "deadline_ms": 600_000}
    timed = [
        (n + later, query(f"{n}-{later}", session=f"s{n}", text=text, **padded))
        for n in range(sessions)
        for later, text in [
            (0, "Internal sources only: what is the plan?"),
            (gap, "What is the merger price?"),
        ]
    ]
    for _, asked in sorted(timed, key=lambda pair: pair[0]):
        await topics.producer.send(kafka.topic("queries"), json.dumps(asked).encode(), partition=0)
    await topics.producer.flush()
    async with running(tmp_path, kafka) as rig:
        await eventually(lambda: rig.gateway.open_joins == len(timed))
        assert {request["channel"] for request in await topics.held("search-requests")} == {"rag"}


async def test_a_query_without_a_time_is_about_when_it_was_sent(tmp_path, kafka, topics):
    sent_s = int(time.time()) - 1_800
    await topics.send("queries", query("q", sources=[]), timestamp_ms=sent_s * 1000)
    async with running(tmp_path, kafka) as rig:
        decided = await eventually(lambda: rig.gateway.store.get(("default", "q")))
    assert decided.case.query.time.timestamp() == sent_s


async def test_the_largest_case_is_logged_and_what_is_past_it_is_refused(tmp_path, kafka):
    def reply(source, megabytes):
        return hits("q", *["x" * 1_000_000] * megabytes, source=source)

    async with running(tmp_path, kafka) as rig:
        await rig.send("queries", query("q", sources=["a", "b", "c"]))
        for source in "abc":
            await rig.topics.send("live-hits", reply(source, 4), partition=0)
        await rig.send("live-hits", reply("d", 5))
        assert (await rig.verdict("q"))["degraded"] == ["source_error:c"]
        letters = [json.loads(r.value) for r in await rig.topics.read("dead-letters", 2)]
        await rig.counted("verdicts", 1)
    assert {(letter["cause"], letter["truncated"]) for letter in letters} == {
        ("hits: more than one query may have", True),
        ("the event is over the limit of 4,194,304 bytes", True),
    }


@pytest.mark.parametrize("refusing", ["internal.joins", "verdicts", "internal.decided"])
async def test_a_refused_send_stops_the_worker_and_the_next_gives_one_verdict(
    tmp_path, kafka, topics, refusing
):
    await limit_size(kafka, refusing, 100)
    await topics.send("rag-hits", hits("q", "R"))
    await topics.send("queries", query("q", sources=["rag"]))
    with pytest.raises(ExceptionGroup) as failure:
        async with running(tmp_path, kafka):
            await asyncio.sleep(60)
    assert failure.group_contains(MessageSizeTooLargeError)
    await limit_size(kafka, refusing, 1_000_000)
    # Under another policy, so that a verdict made afresh would differ from one already sent.
    async with running(tmp_path, kafka, Echo(deadline_ms=1)) as rig:
        await rig.counted("verdicts", 1)
        (record,) = await topics.read("verdicts", 1)
        assert await rig.get("/v1/verdicts/q") == (200, json.loads(record.value))


async def test_any_worker_answers_for_any_query_whatever_the_partition_counts(tmp_path, kafka):
    admin = AIOKafkaAdminClient(**kafka.client_options())
    await admin.start()
    await admin.create_topics([NewTopic(kafka.topic("rag-hits"), 5, 1)])
    await admin.close()
    async with running(tmp_path / "a", kafka) as one, running(tmp_path / "b", kafka) as two:
        for number in range(20):
            await one.send("queries", query(f"q{number}", sources=["rag"]))
            await one.topics.send("rag-hits", hits(f"q{number}", "R"), partition=number % 5)
        for rig in (one, two):
            await eventually(lambda store=rig.gateway.store: len(list(store)) == 20)
            assert 0 < rig.gateway.counters["verdicts"] < 20
