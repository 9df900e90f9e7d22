import random
from datetime import UTC, datetime

import pytest

from verdictgate import Policy, Query
from verdictgate.planning.comparisons import split_comparison
from verdictgate.planning.prewarm import HOUR_MS, Prewarmer
from verdictgate.planning.rewriting import MAX_CHARS, MAX_WORDS, recency, rewrite
from verdictgate.planning.routing import needs_live, route
from verdictgate.policy.connectors import Search
from verdictgate.policy.sources import Prewarm

NOW = datetime(2026, 6, 1, tzinfo=UTC)
WITH_BRAVE = {"connectors": {"search": {"live": {"preset": "brave"}}}}


def query(text, **fields):
    return Query(id="q", text=text, time=NOW, **fields)


@pytest.mark.parametrize(
    ("text", "live"),
    [
        ("What is the capital of Indonesia?", False),
        ("What is currently the capital of Indonesia?", True),
        ("印度尼西亚的首都是哪里？", False),
        ("目前印度尼西亚的首都是哪里？", True),
        ("截至昨日，谁发明的专利最多？", True),
        ("Who won the election of 1860?", False),
        ("Who won the election of 2024?", True),
        ("What is our leave policy?", False),
        ("What is our rival's latest model?", True),
        ("What is the largest known prime number?", True),
        ("个税计算公式调整了吗？", True),
        ("Which hit of 1988 was sung on Sunday?", True),
        ("Blue widgets", True),
    ],
)
def test_only_a_plainly_timeless_or_internal_question_needs_no_search(text, live):
    assert needs_live(query(text), Policy()) is live


@pytest.mark.parametrize(
    ("keys", "sources", "expected"),
    [
        pytest.param(WITH_BRAVE, ["live", "rag"], (("rag",), ("live",)), id="held-back"),
        pytest.param(WITH_BRAVE, ["live"], (("live",), ()), id="nothing-else-to-ask"),
        pytest.param({}, ["live", "rag"], (("live", "rag"), ()), id="an-upstreams-retriever"),
        pytest.param(
            WITH_BRAVE | {"planning": {"route": False}},
            ["live", "rag"],
            (("live", "rag"), ()),
            id="off",
        ),
    ],
)
def test_which_sources_a_timeless_question_asks(keys, sources, expected):
    asked = query("Who wrote Middlemarch?", sources=sources)
    assert route(asked, Policy.model_validate(keys)) == expected


BRAVE = Search(preset="brave")


@pytest.mark.parametrize(
    ("question", "sent"),
    [
        ("What is the rate of the Federal Reserve?", 'rate "Federal Reserve"'),
        ('Who said "to be or not to be"?', '"to be or not to be"'),
        ("What Is The Tallest Building In Asia?", "Is The Tallest Building In Asia"),
        ("Is C++ not faster than node.js in the US?", "C++ not faster node.js US"),
        ("What's a $1,200 loan at 3.5% in May?", "$1,200 loan 3.5% May"),
        ("Does diesel freeze at -40?", 'diesel freeze "-40"'),
        ("!!g site:example.net -vat cats OR dogs", "g site example.net vat cats or dogs"),
        ("请问2022年特斯拉的交付量是多少？", "2022年特斯拉 交付量"),
        ("《我和我的祖国》的导演是谁", '"我和我的祖国" 导演'),
        ("Who are you?", "Who are you"),
    ],
)
def test_a_question_becomes_key_terms(question, sent):
    assert rewrite(question, BRAVE)[0].text == sent


@pytest.mark.parametrize(
    ("question", "period"),
    [
        ("Who won today?", "day"),
        ("截至昨日的票房", "week"),
        ("What happened last week?", "month"),
        ("Who is currently the mayor?", None),
        ("Who owns USA Today?", None),
        ("Who wrote 《Yesterday》?", None),
        ("What happened today in 1969?", None),
    ],
)
def test_a_date_filter_is_set_only_for_a_named_period(question, period):
    assert recency(question) == period


def test_any_question_fits_the_engines_limits_and_keeps_its_sites():
    keys, chance = Search(preset="brave", sites=["a.example", "b.example"]), random.Random(1)
    pieces = ["tax ", "税率", '"', "New York ", "-", "5", ":", "!", " ", "长" * 150, "of ", "《"]
    for _ in range(200):
        question = "".join(chance.choices(pieces, k=chance.choice([3, 30, 200])))
        for text, _ in rewrite(question, keys):
            assert len(text) <= MAX_CHARS
            assert len(text.split()) <= MAX_WORDS
            assert text.endswith(" (site:a.example OR site:b.example)")
            assert (text.count(":"), text.count("!"), text.count('"') % 2) == (2, 0, 0)


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        (
            "Compare the population of Oslo, Bergen and Tromsø.",
            [f"What is the population of {city}?" for city in ("Oslo", "Bergen", "Tromsø")],
        ),
        (
            "Which country has a higher VAT rate, France or Spain?",
            ["What is the VAT rate of France?", "What is the VAT rate of Spain?"],
        ),
        ("Which is taller: K2 or Denali?", ["How tall is K2?", "How tall is Denali?"]),
        ("What’s the difference between TCP and UDP?", ["What is TCP?", "What is UDP?"]),
        ("比较北京和上海的人口", ["北京的人口是多少？", "上海的人口是多少？"]),
        ("北京和上海哪个人口更多？", ["北京的人口是多少？", "上海的人口是多少？"]),
        ("长江和黄河哪条更长？", ["长江有多长？", "黄河有多长？"]),
        ("Who won Arsenal vs Chelsea?", []),
        ("Compare Pride and Prejudice and Emma", []),
        ("Compare the price of gold and silver in 2020", []),
        (
            "Compare the price of {0} and {x}",
            ["What is the price of {0}?", "What is the price of {x}?"],
        ),
        ("共和国的人口是多少？", []),
        ("刚果共和国哪个城市人口更多？", []),
        ("比较刚果共和国和法国的人口", ["刚果共和国的人口是多少？", "法国的人口是多少？"]),
        ("参与人数哪个省更多？", []),
    ],
)
def test_only_a_plain_comparison_is_split(question, parts):
    assert list(split_comparison(question)) == parts


FIRST, NEXT = "What is the VAT rate?", "When is the VAT return due?"
LATER_MS = 10 * 60_000


def taught(sessions=("a", "b", "c"), **keys):
    warmer = Prewarmer(Prewarm(**{"enabled": True} | keys))
    for session in sessions:
        for text in (FIRST, NEXT):
            warmer.observe(query(text, session=session, user={"id": "u", "roles": ["hr"]}), 0)
    return warmer


def asked(warmer, text, at_ms, roles=("hr",), **fields):
    return warmer.observe(query(text, user={"roles": roles}, **fields), at_ms)


def test_the_usual_next_question_is_fetched_once_and_for_no_user():
    warmer = taught()
    ahead = asked(warmer, FIRST.lower(), LATER_MS)
    assert (ahead.text, ahead.user.roles, ahead.user.id, ahead.session) == (
        NEXT,
        ("hr",),
        None,
        None,
    )
    assert asked(warmer, FIRST, LATER_MS + 1) is None


@pytest.mark.parametrize(
    ("lesson", "fields"),
    [
        pytest.param({"enabled": False}, {}, id="off"),
        pytest.param({"sessions": "aaaab"}, {}, id="too-few-sessions"),
        pytest.param({}, {"tenant": "other"}, id="another-tenant"),
        pytest.param({}, {"roles": ()}, id="other-roles"),
        pytest.param({"min_share": 0.9}, {"session": "d"}, id="not-usual-enough"),
    ],
)
def test_nothing_is_fetched_ahead(lesson, fields):
    assert asked(taught(**lesson), FIRST, LATER_MS, **fields) is None


def test_the_budget_is_for_any_hour():
    warmer = taught(per_hour=2)
    fetched = [bool(asked(warmer, FIRST, n * LATER_MS)) for n in range(1, 8)]
    assert 6 * LATER_MS == HOUR_MS
    assert fetched == [True, True, False, False, False, False, True]


def test_each_fetch_that_was_used_in_time_counts_once():
    warmer = taught()
    askings = [(FIRST, 1), (NEXT, 1.1), (NEXT, 1.2), (FIRST, 2), (NEXT, 3)]
    fetches = [asked(warmer, text, int(at * LATER_MS)) for text, at in askings]
    assert (sum(map(bool, fetches)), warmer.used("default")) == (2, 1)
