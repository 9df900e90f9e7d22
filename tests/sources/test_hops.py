import json
import random

import pytest

from verdictgate import Gate, Policy, Query, Verdict
from verdictgate.planning.comparisons import split_comparison
from verdictgate.planning.hops import Plan, advance
from verdictgate.sources.splitter import Splitter

CHAIN = ("Who wrote Middlemarch?", "Where was {1} born?")
WROTE, BORN = "Middlemarch was written by George Eliot.", "George Eliot was born in Nuneaton."
SCALES = {"authority": 3, "freshness": 3, "completeness": 3, "neutrality": 3}
FACTORS = {"relevance": 1, "authority": 1, "agreement": 1, "retrieval": 1, "assessment": SCALES}


def answered(query, answer, channel="live", **fields):
    verdict = {"query_id": query.id, "tenant": query.tenant, "policy": "p", "model": "m"}
    if answer is None:
        return Verdict(**verdict | {"status": "insufficient", "confidence": 0} | fields)
    offsets = {"start": 0, "end": len(answer), "answer_start": 0, "answer_end": len(answer)}
    cited = {"hit_id": "h", "channel": channel, "source": channel, "quote": answer, "field": "text"}
    cited |= offsets | {"sha256": answer, "credibility": 90, "factors": FACTORS}
    verdict |= {"status": "grounded", "answer": answer, "confidence": 0.9, "citations": [cited]}
    return Verdict(**verdict | {"winner": channel, "rule": f"only_{channel}"} | fields)


class Run:
    def __init__(self, parts, **limits):
        self.policy = Policy.model_validate({"planning": {"hops": limits}})
        self.plan = Plan.of(Query(id="q", text="The whole question?"), parts, self.policy, 0)
        self.asked, self.verdicts = [], []
        self.step()

    def step(self, arrival=None, now_ms=0):
        self.plan, ask, verdict = advance(self.plan, arrival, now_ms, self.policy, "m")
        self.asked += ask
        self.verdicts += [verdict] if verdict else []

    def answer(self, place, answer, **fields):
        self.step(answered(self.asked[place], answer, **fields))


def test_a_chained_question_waits_for_the_fact_that_it_needs():
    run = Run(CHAIN)
    assert [query.text for query in run.asked] == [CHAIN[0]]
    run.answer(0, WROTE)
    assert (run.asked[1].text, run.verdicts) == ("Where was George Eliot born?", [])
    run.answer(1, BORN, channel="rag", roles=["hr"], confidence=0.8)
    (verdict,) = run.verdicts
    assert (verdict.query_id, verdict.answer, verdict.degraded) == ("q", f"{WROTE}\n{BORN}", ())
    assert (verdict.confidence, verdict.winner, verdict.roles) == (0.72, "rag", ("hr",))
    assert [verdict.answer[c.answer_start : c.answer_end] for c in verdict.citations] == [
        WROTE,
        BORN,
    ]


@pytest.mark.parametrize(
    ("first", "answer", "second"),
    [
        ("《呐喊》的作者是谁？", "《呐喊》的作者是鲁迅。", "鲁迅?"),
        ("Who makes the Golf?", "Volkswagen makes the Golf.", "Volkswagen?"),
        ("When did the Golf appear?", "The Golf appeared in 1974.", "1974?"),
        (CHAIN[0], "Jane Austen never read Middlemarch, by George Eliot.", None),
    ],
)
def test_the_next_question_is_about_the_one_new_subject(first, answer, second):
    run = Run([first, "{1}?"])
    run.answer(0, answer)
    assert [query.text for query in run.asked[1:]] == ([second] if second else [])


@pytest.mark.parametrize("fields", [{"status": "conflict"}, {"confidence": 0.49}])
def test_nothing_is_built_on_an_unconfirmed_answer(fields):
    run = Run(CHAIN)
    run.answer(0, WROTE, **fields)
    (verdict,) = run.verdicts
    assert (verdict.status, verdict.degraded) == (
        "insufficient",
        ("hop_missing:1", "hop_missing:2"),
    )
    assert len(run.asked) == 1
    assert "Eliot" not in repr(run.plan)


def test_an_internal_fact_never_reaches_live_search_however_long_the_chain():
    run = Run([*CHAIN, "How large is {2}?"])
    run.answer(0, WROTE, channel="rag")
    run.answer(1, BORN)
    assert [query.sources for query in run.asked] == [("live", "rag"), ("rag",), ("rag",)]


def test_the_deadline_gives_a_partial_answer():
    run = Run(["A?", "B?"], timeout="1s")
    run.answer(1, BORN)
    run.step(now_ms=999)
    assert run.verdicts == []
    run.step(now_ms=1000)
    (verdict,) = run.verdicts
    assert (verdict.answer, verdict.confidence) == (BORN, 0.45)
    assert verdict.degraded == ("hop_missing:1",)


@pytest.mark.parametrize("limits", [{"max_hops": 2}, {"max_searches": 5}])
def test_hops_past_a_limit_are_missing(limits):
    run = Run(["A?", "B?", "C?"], **limits)
    run.answer(0, WROTE)
    run.answer(1, WROTE)
    (verdict,) = run.verdicts
    assert (verdict.answer, len(verdict.citations), verdict.degraded) == (
        WROTE,
        1,
        ("hop_missing:3",),
    )


def test_any_order_of_replies_and_repeats_gives_one_verdict_with_true_offsets():
    for seed in range(200):
        chance = random.Random(seed)
        parts = [chance.choice(["Who?", "Where is {1}?", "{2} or {1}?", "{9}?"]) for _ in range(5)]
        run, sent = Run(parts), {}
        while not run.verdicts:
            query = chance.choice(run.asked)
            said = chance.choice([None, "It is Oslo.", "It is Lima 😀.", "作者是鲁迅。"])
            run.step(sent.setdefault(query.id, answered(query, said)))
        for repeat in sent.values():
            run.step(repeat)
        (verdict,) = set(run.verdicts)
        assert len({query.id for query in run.asked}) == len(run.asked) <= 4
        assert all(
            verdict.answer[c.answer_start : c.answer_end] == c.quote for c in verdict.citations
        )


def test_the_real_cores_verdicts_are_composed():
    # No thresholds, so that the ranker's scores play no part.
    gate = Gate(Policy(min_confidence=0, planning={"hops": {"min_confidence": 0}}))
    said = ["The standard VAT rate in France is 20%.", "The standard VAT rate in Spain is 21%."]
    query = Query(id="q", text="Compare the standard VAT rate in France and Spain")
    plan = Plan.of(query, split_comparison(query.text), gate.policy, 0)
    plan, asked, verdict = advance(plan, None, 0, gate.policy, "m")
    for hop, text in zip(asked, said, strict=True):
        case = {"query": hop, "live": [], "rag": [{"text": text, "confidence": 0.95}]}
        plan, _, verdict = advance(plan, gate.decide(case), 0, gate.policy, "m")
    assert (verdict.status, verdict.answer, verdict.degraded) == ("grounded", "\n".join(said), ())


COMPOUND = "Where was the author who wrote Middlemarch born?"


@pytest.fixture
def split(open_desk, site):
    async def split(reply, text=COMPOUND, hops=None, guarded=False, internal=False, **fields):
        if isinstance(reply, list):
            content = json.dumps({"sub_queries": reply})
            reply = {"text": json.dumps({"choices": [{"message": {"content": content}}]})}
        site.on("/v1/chat/completions", reply)
        model = {"url": site.url("/v1"), "name": "small"}
        desk = await open_desk(
            generator={"model": model, "internal": internal}, planning={"hops": hops}
        )
        query = Query(id="q", text=text, **fields)
        return await Splitter(desk.gate, desk.policy).parts(query, guarded=guarded)

    return split


async def test_the_model_splits_a_chained_question(split, site):
    assert await split(list(CHAIN)) == CHAIN
    assert json.loads(site.heard[0].json["messages"][1]["content"]) == {"question": COMPOUND}


@pytest.mark.parametrize("reply", [500, ["Only one?"], ["Who is {2}?", "Who?"], ["A?", " "]])
async def test_a_bad_split_leaves_the_question_whole(split, reply):
    assert await split(reply) == ()


async def test_a_guarded_question_may_go_to_an_internal_model(split):
    assert await split(list(CHAIN), guarded=True, internal=True) == CHAIN


async def test_a_slow_model_leaves_the_question_whole(split, endless):
    assert await split(endless, hops={"split_timeout": "50ms"}) == ()


@pytest.mark.parametrize(
    ("asked", "parts"),
    [
        ({"sub_queries": ["A?", "B?"], "hops": {"split": False}}, ("A?", "B?")),
        ({"text": "Compare TCP and UDP"}, ("What is TCP?", "What is UDP?")),
        ({"text": "What is the VAT rate?"}, ()),
        ({"text": "Compare the orders from ops@example.com"}, ()),
        ({"hops": {"split": False}}, ()),
        ({"guarded": True}, ()),
    ],
)
async def test_the_model_is_asked_last_and_sees_no_personal_data(split, site, asked, parts):
    assert await split(list(CHAIN), **asked) == parts
    assert site.heard == []
