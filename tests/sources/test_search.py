import asyncio
import json
import logging
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web
from pydantic import ValidationError

from tests.sources.conftest import outcome_of
from verdictgate import Policy, PolicyError
from verdictgate.events import Hit
from verdictgate.sources.source import reply_to

KEY = "s3cret-key"
PAGE = "https://tax.example.com/vat"
SAID = "The VAT rate is 13%."


def says(body, status=200, **headers):
    return {"text": json.dumps(body), "status": status, "headers": headers}


FOUND = {
    "searxng": {
        "results": [
            {"url": PAGE, "title": "VAT", "content": SAID, "publishedDate": "2025-05-13T20:21:41"}
        ],
        "unresponsive_engines": [],
    },
    "serper": {
        "organic": [{"link": PAGE, "title": "VAT", "snippet": SAID, "date": "May 13, 2025"}]
    },
    "brave": {
        "web": {
            "results": [
                {
                    "url": PAGE,
                    "title": "VAT",
                    "description": SAID,
                    "page_age": "2025-05-13T20:21:41",
                }
            ]
        }
    },
    "tavily": {
        "answer": "It is 99%.",
        "results": [
            {
                "url": PAGE,
                "title": "VAT",
                "content": SAID,
                "score": 0.98,
                "published_date": "Tue, 13 May 2025 20:21:41 GMT",
            }
        ],
    },
}


@pytest.fixture
def engine(open_desk, site, monkeypatch):
    for name in ("SERPER", "BRAVE", "TAVILY", "OWN"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)

    def engine(preset, *replies, **keys):
        keys |= {"preset": preset, "url": site.on("/search", *replies)}
        return open_desk(connectors={"search": {"live": keys}})

    return engine


@pytest.mark.parametrize("preset", FOUND)
async def test_each_preset_reads_its_providers_results(engine, preset):
    reply = await (await engine(preset, says(FOUND[preset]))).ask()
    (hit,) = reply.hits.hits
    assert (reply.hits.status, reply.channel, reply.hits.tenant) == ("ok", "live", "acme")
    assert (hit.text, hit.title, hit.url, hit.score_type) == (SAID, "VAT", PAGE, "rank")
    assert hit.published_at.startswith("2025-05-13T")


@pytest.mark.parametrize(
    ("preset", "header", "sent"),
    [
        ("searxng", {}, {"q": "VAT rate today", "format": "json", "time_range": "day"}),
        ("serper", {"X-API-KEY": KEY}, {"q": "VAT rate today", "num": 5, "tbs": "qdr:d"}),
        (
            "brave",
            {"X-Subscription-Token": KEY},
            {"q": "VAT rate today", "count": "5", "freshness": "pd", "text_decorations": "false"},
        ),
        (
            "tavily",
            {"Authorization": f"Bearer {KEY}"},
            {"query": "What is the VAT rate today", "max_results": 5, "time_range": "day"},
        ),
    ],
)
async def test_each_preset_asks_as_its_provider_expects(engine, site, preset, header, sent):
    await (await engine(preset, says(FOUND[preset]))).ask("What is the VAT rate today?")
    (heard,) = site.heard
    assert (heard.json or heard.query) == sent
    assert header.items() <= heard.headers.items()


def brave_refusal(used):
    meta = {"rate_limit": 1, "quota_limit": 2000, "quota_current": used}
    return says({"type": "ErrorResponse", "error": {"code": "RATE_LIMITED", "meta": meta}}, 429)


DOWN = [["google", "timeout"]]


@pytest.mark.parametrize(
    ("preset", "reply", "outcome"),
    [
        ("searxng", says({"results": [], "unresponsive_engines": []}), "empty"),
        ("searxng", says({"results": [], "unresponsive_engines": DOWN}), "failed"),
        ("searxng", says(FOUND["searxng"] | {"unresponsive_engines": DOWN}), "partial"),
        ("searxng", says({"error": "search error"}, 500), "failed"),
        ("searxng", {"status": 429, "text": "Too Many Requests"}, "rate_limited"),
        ("searxng", 403, "failed"),
        ("searxng", "<h1>Down for maintenance</h1>", "failed"),
        ("searxng", says({}), "failed"),
        ("searxng", says({"results": "none"}), "failed"),
        ("searxng", says({"results": [{"renamed": "field"}]}), "failed"),
        ("serper", says({"searchParameters": {"q": "x"}}), "empty"),
        ("serper", says({"message": "Internal error"}), "failed"),
        ("serper", says({"message": "Not enough credits"}, 400), "out_of_quota"),
        ("serper", says({"message": "Missing query"}, 400), "failed"),
        ("brave", says({"type": "search", "query": {"original": "x"}}), "empty"),
        ("brave", brave_refusal(used=14), "rate_limited"),
        ("brave", brave_refusal(used=2000), "out_of_quota"),
        ("tavily", says({"results": []}), "empty"),
        ("tavily", says({"results": [], "detail": {"error": "Upstream down"}}), "failed"),
        ("tavily", says({"detail": {"error": "Plan limit"}}, 432), "out_of_quota"),
        ("tavily", says({"detail": {"error": "Bad key"}}, 401), "failed"),
    ],
)
async def test_an_outage_is_never_taken_for_no_results(engine, caplog, preset, reply, outcome):
    assert outcome_of(await (await engine(preset, reply)).ask(), caplog) == outcome


async def test_a_reply_that_never_ends_is_an_error(engine, endless):
    assert (await (await engine("searxng", endless, timeout="50ms")).ask()).hits.status == "error"


@pytest.mark.parametrize(
    ("wait", "calls"),
    [
        ("600", 1),
        ("0", 2),
        ("Fri, 31 Dec 2999 23:59:59 GMT", 1),
        ("Sun, 06 Nov 1994 08:49:37 GMT", 2),
    ],
)
async def test_nothing_is_sent_until_retry_after_is_over(engine, site, caplog, wait, calls):
    desk = await engine("tavily", says({}, 429, **{"Retry-After": wait}))
    assert [outcome_of(await desk.ask(), caplog) for _ in range(2)] == ["rate_limited"] * 2
    assert len(site.heard) == calls


@pytest.mark.parametrize("written", ["3 days ago", "3 天前"])
async def test_a_relative_date_is_fixed_at_retrieval(engine, written):
    desk = await engine("serper", says({"news": [{"title": "VAT", "date": written}]}))
    (hit,) = (await desk.ask()).hits.hits
    assert (datetime.now(UTC) - datetime.fromisoformat(hit.published_at)) // timedelta(1) == 3


async def test_five_distinct_results_are_taken_from_both_lists(engine):
    web_rows = [{"link": f"{PAGE}/{n // 2}", "title": f"w{n // 2}"} for n in range(20)]
    body = {"organic": [7, {"link": PAGE}, *web_rows], "news": [{"link": PAGE, "title": "news"}]}
    reply = await (await engine("serper", says(body))).ask()
    assert [hit.title for hit in reply.hits.hits] == ["news", "w0", "w1", "w2", "w3"]


async def test_a_narrow_search_that_finds_nothing_is_widened_once(engine, site):
    desk = await engine("searxng", says({"results": []}))
    assert (await desk.ask("What did the Federal Reserve say today?")).hits.hits == ()
    assert [(h.query["q"], h.query.get("time_range")) for h in site.heard] == [
        ('"Federal Reserve" say today', "day"),
        ("Federal Reserve say today", None),
    ]


async def test_results_from_other_sites_are_dropped(engine, site):
    urls = [PAGE, "https://example.com.example.net/", "https://notexample.com/", "nonsense"]
    body = {"results": [{"url": url, "title": "VAT"} for url in urls]}
    reply = await (await engine("searxng", says(body), sites=["Example.com"])).ask()
    assert [hit.url for hit in reply.hits.hits] == [PAGE]
    assert site.heard[0].query["q"] == "VAT rate site:example.com"


async def test_results_in_groups_stay_separate_hits(engine):
    groups = [{"items": [{"title": "A", "url": PAGE}, {"title": "B"}]}, {"items": [{"title": "C"}]}]
    reply = await (await engine(None, says({"groups": groups}), hits="groups.items")).ask()
    assert [(hit.title, hit.url) for hit in reply.hits.hits] == [
        ("A", PAGE),
        ("B", None),
        ("C", None),
    ]


async def test_a_question_about_another_day_is_not_limited_to_this_one(engine, site):
    desk = await engine("searxng", says(FOUND["searxng"]))
    await desk.ask("What is the VAT rate today?", time=datetime(2020, 1, 1, tzinfo=UTC))
    assert "time_range" not in site.heard[0].query


async def test_a_feed_is_ranked_by_the_question(engine, site):
    items = [{"story": {"head": "Rain due"}}, {"story": {"head": "VAT rate cut"}}]
    keys = {"query_parameter": None, "hits": "", "fields": {"title": "story.head"}, "results": 1}
    reply = await (await engine(None, says(items), **keys)).ask()
    assert [hit.title for hit in reply.hits.hits] == ["VAT rate cut"]
    assert site.heard[0].query == {}


async def test_no_key_or_question_reaches_the_log_or_the_policy(engine, site, caplog):
    caplog.set_level(logging.DEBUG, "verdictgate")
    keys = {"api_key_env": "OWN_API_KEY", "api_key_parameter": "token"}
    desk = await engine(None, says({"error": f"bad key {KEY} for zebra"}, 401), **keys)
    await desk.ask("zebra")
    assert site.heard[0].query == {"token": KEY, "q": "zebra"}
    assert "HTTP 401" in caplog.text
    assert KEY not in caplog.text + desk.policy.model_dump_json()
    assert "zebra" not in caplog.text


async def test_a_missing_key_or_permission_stops_start_up(open_desk, monkeypatch):
    brave = {"search": {"live": {"preset": "brave"}}}
    monkeypatch.delenv("BRAVE_API_KEY", raising=False)
    with pytest.raises(PolicyError, match=r"connectors.search.live: .*BRAVE_API_KEY"):
        await open_desk(connectors=brave)
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    with pytest.raises(PolicyError, match=r"does not cover api.search.brave.com"):
        await open_desk(connectors=brave)


@pytest.mark.parametrize(
    "keys",
    [
        {"connectors": {"search": {"rag": {"preset": "brave"}}}},
        {"connectors": {"search": {"web": {"preset": "brave", "channel": "rag"}}}},
        {
            "connectors": {"search": {"w": {"preset": "brave"}}},
            "sources": {"w": {"channel": "rag"}},
        },
    ],
)
def test_a_web_engine_cannot_pass_for_rag(keys):
    with pytest.raises(ValidationError, match="live"):
        Policy.model_validate(keys)


def test_a_preset_is_overridden_key_by_key_and_survives_a_round_trip():
    web_keys = {"preset": "brave", "parameters": {"country": "DE"}}
    policy = Policy.model_validate({"connectors": {"search": {"web": web_keys}}})
    assert policy.connectors.search["web"].parameters == {
        "text_decorations": False,
        "country": "DE",
    }
    assert policy.channel_of("web") == "live"
    assert Policy.model_validate_json(policy.model_dump_json()).fingerprint == policy.fingerprint


async def test_searches_run_at_once(engine):
    both_came = asyncio.Barrier(2)

    async def waits_for_the_other(_request):
        await both_came.wait()
        return web.json_response(FOUND["searxng"])

    desk = await engine("searxng", waits_for_the_other)
    assert [reply.hits.status for reply in await asyncio.gather(desk.ask(), desk.ask())] == [
        "ok",
        "ok",
    ]


async def test_a_source_of_ones_own_is_one_method(open_desk):
    class Glossary:
        async def search(self, request):
            return reply_to(request, [Hit(text={"VAT": "Value added tax."}[request.text])])

    desk = await open_desk({"rag": Glossary()})
    assert (await desk.ask("VAT", "rag")).hits.hits == (Hit(text="Value added tax."),)
    assert (await desk.ask("GST", "rag")).hits.status == "error"
    assert await desk.replies("VAT", "live") == []
