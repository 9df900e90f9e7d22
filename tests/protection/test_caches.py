import asyncio
import signal
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from redis import Redis

from verdictgate.events import Case, Hits, Query, Verdict
from verdictgate.policy import Policy
from verdictgate.protection.cache import Caches, Entries, MemoryStore, RedisStore

NOW = int(datetime(2026, 3, 2, 8, tzinfo=UTC).timestamp() * 1000)
MINUTE = 60_000
URL = "https://example.com/leave"
HIT = {"id": "kb-1", "text": "Leave is 25 days.", "url": URL}
HITS = Hits(query_id="q", hits=[HIT])
VERDICT = Verdict(
    query_id="q", tenant="default", status="grounded", confidence=1, policy="p", model="m"
)
USER = {"id": "u", "roles": ["a", "b"]}
PATIENT_S = 10


def ask(text="How long is the leave?", **fields):
    return Query(**{"id": "q", "text": text, "user": USER, "session": "s", **fields})


def case(hit=HIT, observed=None, **fields):
    return Case(query=ask(**fields), live=[], rag=[hit], observed=observed)


@pytest.fixture(params=["memory", "redis"])
async def entries(request):
    if request.param == "memory":
        store = MemoryStore()
    else:
        store = RedisStore(request.getfixturevalue("redis_server").url, PATIENT_S)
    yield Entries(store)
    await store.close()


@pytest.fixture
def caches(entries):
    return Caches(entries, Policy(), "m")


@pytest.fixture
def in_process():
    return Caches(Entries(MemoryStore()), Policy(), "m")


async def fill(caches, **fields):
    await caches.keep_hits(ask(**fields), "rag", HITS, NOW)
    await caches.keep_verdict(case(**fields), VERDICT, NOW)
    await caches.keep_turn(ask(**fields), NOW)


async def found(caches, at_ms=NOW + 1, **fields):
    kept = {
        "hits": await caches.hits(ask(**fields), "rag", at_ms),
        "verdict": await caches.verdict(case(**fields), at_ms),
        "turns": await caches.turns(ask(**fields), at_ms),
    }
    return " ".join(name for name in kept if kept[name])


async def test_what_is_kept_comes_back_addressed_to_the_new_query(caches):
    await fill(caches)
    assert await caches.hits(ask(id="new"), "rag", NOW) == Hits(query_id="new", hits=[HIT])
    assert (await caches.verdict(case(id="new"), NOW)).verdict == VERDICT.model_copy(
        update={"query_id": "new"}
    )
    assert await caches.hits(ask(), "live", NOW) is None


async def test_who_shares_what(caches):
    await fill(caches)
    assert await found(caches, tenant="other") == ""
    assert await found(caches, user={"id": "u", "roles": ["a"]}) == ""
    assert await found(caches, user={"id": "other", "roles": ["b", "a"]}) == "hits"
    assert await found(caches, session="other") == "hits"
    assert await found(caches, text="how long is leave") == "hits turns"
    assert await found(caches, history=["About Japan"]) == "turns"
    assert await found(caches, time="2025-03-02T08:00:00Z") == "turns"


NAMES = st.sampled_from(["a", "b", "a:b", "a,b", '"a"', "null"])
ASKER = st.tuples(NAMES, st.none() | NAMES, st.frozensets(NAMES, max_size=2), st.none() | NAMES)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(ASKER, ASKER, st.sets(st.integers(0, 3), max_size=2))
def test_nothing_crosses_a_tenant_user_role_or_session_boundary(one, another, changed):
    other = tuple(another[n] if n in changed else one[n] for n in range(4))

    def fields(tenant, user, roles, session):
        return {"tenant": tenant, "user": {"id": user, "roles": sorted(roles)}, "session": session}

    async def seen():
        caches = Caches(Entries(MemoryStore()), Policy(), "m")
        await fill(caches, **fields(*one))
        return await found(caches, **fields(*other))

    expected = {
        "hits": one[::2] == other[::2],
        "verdict": one == other and one[1],
        "turns": one == other and one[3],
    }
    assert asyncio.run(seen()).split() == [name for name in expected if expected[name]]


async def test_a_verdict_never_stands_in_for_other_hits_or_another_level(in_process):
    await fill(in_process)
    assert not await in_process.verdict(case({**HIT, "text": "Leave is 26 days."}), NOW)
    assert not await in_process.verdict(case(observed={"reasons": ["guard_jargon"]}), NOW)
    assert not await in_process.verdict(case(observed={"level": 2}), NOW)


async def test_a_change_of_policy_or_model_clears_hits_and_verdicts(entries, caches):
    await fill(caches)
    assert await found(Caches(entries, Policy(), "m")) == "hits verdict turns"
    assert await found(Caches(entries, Policy(), "new")) == "turns"
    assert await found(Caches(entries, Policy(rag_confidence=0.8), "m")) == "turns"


@pytest.mark.parametrize(
    ("domain", "askers", "hits_minutes", "verdict_minutes"),
    [
        (None, 0, 10, 10),
        (None, 2, 30, 30),
        ("finance", 0, 5, 5),
        ("finance", 2, 5, 5),
        ("tech", 0, 360, 60),
        ("tech", 2, 30, 30),
    ],
)
async def test_the_shortest_lifetime_wins(domain, askers, hits_minutes, verdict_minutes):
    for name, minutes in {"hits": hits_minutes, "verdict": verdict_minutes}.items():
        caches, end = Caches(Entries(MemoryStore()), Policy(), "m"), NOW + minutes * MINUTE
        await fill(caches, domain=domain)
        for number in range(askers):
            await caches.hits(ask(id=f"earlier-{number}"), "rag", end - 2)
        assert name in await found(caches, end - 1, domain=domain)
        assert name not in await found(caches, end, domain=domain)


async def test_an_inferred_domain_counts_and_so_does_the_readers(in_process):
    await fill(in_process, text="Apple stock price")
    await fill(in_process, domain="tech")
    assert await found(in_process, NOW + 5 * MINUTE, text="Apple stock price") == "turns"
    assert await found(in_process, NOW + 5 * MINUTE, domain="finance") == "turns"


@pytest.mark.parametrize("text", ["Latest rate", "rate NOW?", "最新税率", "实时", "此刻", "刚刚"])
async def test_a_question_about_this_moment_bypasses_the_caches(in_process, text):
    await fill(in_process, text=text)
    assert await found(in_process, text=text) == "turns"


async def test_a_word_that_merely_holds_now_does_not(in_process):
    await fill(in_process, text="known snow depth")
    assert await found(in_process, text="known snow depth") == "hits verdict turns"


@pytest.mark.parametrize("text", ["Who won this week?", "今天谁赢了"])
async def test_a_relative_period_does_not_outlast_midnight_in_any_zone(in_process, text):
    await fill(in_process, text=text, time="2026-03-01T15:58:00Z")
    assert "hits" in await found(in_process, text=text, time="2026-03-01T15:59:00Z")
    assert await found(in_process, text=text, time="2026-03-01T16:00:00Z") == "turns"


async def test_a_verdict_does_not_outlast_its_hits_validity(in_process):
    expiring = case({**HIT, "valid_until": "2026-03-02T08:02:00Z"})
    await in_process.keep_verdict(expiring, VERDICT, NOW)
    assert await in_process.verdict(expiring, NOW + MINUTE)
    assert not await in_process.verdict(expiring, NOW + 3 * MINUTE)


async def test_what_fell_short_is_not_kept(in_process):
    await in_process.keep_hits(ask(), "rag", HITS.model_copy(update={"status": "partial"}), NOW)
    await in_process.keep_verdict(case(), VERDICT.model_copy(update={"degraded": ("x",)}), NOW)
    assert await found(in_process) == ""


async def test_the_policy_can_turn_the_caches_off():
    caches = Caches(Entries(MemoryStore()), Policy(cache={"enabled": False}), "m")
    await fill(caches)
    assert await found(caches) == "turns"


async def test_a_conversation_keeps_its_last_twenty_turns_once_each_for_an_hour(caches):
    for number in [*range(25), 23]:
        await caches.keep_turn(ask(id=str(number)), NOW)
    assert [int(turn.query_id) for turn in await caches.turns(ask(), NOW)] == [*range(5, 25)]
    assert await caches.turns(ask(), NOW + 60 * MINUTE) == ()


@pytest.mark.parametrize(
    ("tenant", "what", "left"),
    [
        ("default", {"url": "http://EXAMPLE.com/leave/#top"}, "turns"),
        ("default", {"url": URL + "?utm_source=mail"}, "turns"),
        ("default", {"url": "https://www.example.com:443/le%61ve"}, "turns"),
        ("other", {"url": URL}, "hits verdict turns"),
        ("default", {"hit_id": "kb-1"}, "turns"),
        ("other", {"hit_id": "kb-1"}, "hits verdict turns"),
        ("default", {"url": URL + "-2"}, "hits verdict turns"),
    ],
)
async def test_a_purge_takes_what_relies_on_a_page_or_hit(entries, caches, tenant, what, left):
    await fill(caches)
    await entries.purge(tenant, NOW + 1, **what)
    assert await found(caches, NOW + 2) == left


async def test_a_purge_takes_work_in_flight_but_not_later_work(entries, caches):
    await entries.purge("default", NOW + 1, url=URL)
    await fill(caches)
    assert await found(caches, NOW + 2) == "turns"
    await caches.keep_hits(ask(), "rag", HITS, NOW + 3)
    assert await found(caches, NOW + 4) == "hits turns"


async def test_memory_is_bounded():
    store = MemoryStore(max_bytes=10_000)
    for number in range(100):
        await store.put(str(number), b"x" * 700, MINUTE)
    await store.put("99", b"x" * 20_000, MINUTE)
    kept = await store.get([str(number) for number in range(100)])
    assert [number for number, value in enumerate(kept) if value] == [*range(90, 99)]


@pytest.fixture
async def connect(redis_server):
    stores = []

    def worker(timeout_s=PATIENT_S):
        stores.append(RedisStore(redis_server.url, timeout_s))
        entries = Entries(stores[-1])
        return entries, Caches(entries, Policy(), "m")

    yield worker
    for store in stores:
        await store.close()


async def test_workers_share_entries_and_purges_and_every_key_expires(redis_server, connect):
    (_, first), (entries, second) = connect(), connect()
    await fill(first)
    assert await found(second) == "hits verdict turns"
    await entries.purge("default", NOW + 1, url=URL)
    assert await found(first) == "turns"
    with Redis.from_url(redis_server.url) as redis:
        assert [redis.ttl(key) > 0 for key in redis.scan_iter()] == [True] * 4


async def test_an_outage_is_a_miss_and_a_purge_made_during_it_holds(redis_server, connect):
    entries, caches = connect()
    await fill(caches)
    redis_server.stop()
    assert await found(caches) == ""
    await fill(caches)
    await entries.purge("default", NOW + 2, url=URL)
    assert entries.failures == 1
    redis_server.start()
    assert await found(caches, NOW + 2_000) == "turns"


async def test_a_server_that_hangs_is_a_miss(redis_server, connect):
    await fill(connect()[1])
    redis_server.process.send_signal(signal.SIGSTOP)
    try:
        assert await found(connect(timeout_s=0.05)[1]) == ""
    finally:
        redis_server.process.send_signal(signal.SIGCONT)


async def test_a_damaged_entry_is_a_miss(redis_server, connect):
    _, caches = connect()
    await fill(caches)
    with Redis.from_url(redis_server.url) as redis:
        redis.mset(dict.fromkeys(redis.scan_iter(), b"\xff{"))
    assert await found(caches) == ""
