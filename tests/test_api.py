import json

import pytest

from verdictgate import BadInputError, Case, Gate, Policy, PolicyError

CASE = {
    "query": {"id": 7, "text": "What is the standard VAT rate?", "time": "2027-01-02T08:00:00Z"},
    "rag": [{"text": "The standard VAT rate is 13%.", "confidence": 0.9}],
}


@pytest.fixture(scope="module")
def gate():
    return Gate()


async def test_a_dict_text_and_a_model_get_one_verdict_sync_or_async(gate):
    verdict = gate.decide(CASE)
    assert (verdict.answer, verdict.degraded) == (CASE["rag"][0]["text"], ("source_missing:live",))
    assert gate.decide(json.dumps(CASE)) == await gate.decide_async(Case.parse(CASE)) == verdict


def test_a_recorded_case_keeps_what_was_observed(gate):
    observed = {"reasons": ["seen"], "degraded": ["source_missing:live"]}
    verdict = gate.decide(CASE | {"observed": observed})
    assert "seen" in verdict.reasons
    assert verdict.degraded == ("source_missing:live",)


def test_bad_input_and_a_bad_policy_name_their_causes(gate, tmp_path):
    with pytest.raises(BadInputError, match="query: Field required"):
        gate.decide({})
    with pytest.raises(PolicyError, match="absent"):
        Gate(tmp_path / "absent.yaml")


def test_guards_that_need_no_history_hold_and_no_case_affects_another(gate):
    def decide(text, **fields):
        asked = CASE["query"] | {"text": text, "session": "s", **fields}
        verdict = gate.decide({"query": asked, "live": CASE["rag"], "rag": []})
        return verdict.status, [code for code in verdict.reasons if code.startswith("guard_")]

    text = CASE["query"]["text"]
    assert decide(f"{text} Internal sources only.") == ("insufficient", ["guard_internal_only"])
    assert decide(text, user={"roles": ["auditor"]}) == ("insufficient", ["guard_sensitive_role"])
    assert decide(text) == ("grounded", [])


def test_a_pinned_level_shows_and_spares_urgent_queries():
    gate = Gate(Policy(ladder={"pin": "top_result"}))
    case = CASE | {"live": []}
    assert gate.decide(case).degraded == ("fewer_sources", "top_result")
    assert gate.decide(case | {"query": CASE["query"] | {"urgent": True}}).degraded == ()


@pytest.mark.parametrize("rung", ["full", "fewer_sources", "top_result", "no_neural"])
def test_no_rung_turns_off_access_checks_masking_or_min_sources(rung):
    def decide(hit, **keys):
        asked = CASE["query"] | {"domain": "tax"}
        return Gate(Policy(ladder={"pin": rung}, min_confidence=0, **keys)).decide(
            {"query": asked, "rag": [hit]}
        )

    hit = {
        "text": "The standard VAT rate is 13%.",
        "title": "VAT, by li@example.com",
        "confidence": 0.9,
    }
    assert [citation.title for citation in decide(hit).citations] == ["VAT, by [email]"]
    assert decide(hit | {"roles": ["hr"]}).answer is None
    assert decide(hit, domains={"tax": {"min_sources": 2}}).answer is None


@pytest.mark.parametrize(
    ("given", "bars"), [({}, [0.33, 0.5]), (0.6, [0.6, 0.6]), ({"en": 0.4}, [0.4, 0.5])]
)
def test_a_language_that_is_left_out_keeps_its_default_bar(given, bars):
    assert [Policy(min_confidence=given).confidence_needed(each) for each in ("en", "zh")] == bars


@pytest.mark.parametrize("rung", ["full", "no_neural"])
@pytest.mark.parametrize(
    "asked",
    ["2022年特斯拉交付量", "Who won Wimbledon in 2019?", "蒙娜丽莎是谁画的？", "Where is Lima?"],
)
def test_hits_on_another_subject_give_no_answer(asked, rung):
    gate = Gate(Policy(ladder={"pin": rung}, min_confidence=0, min_relevance=0))
    for text in "The hotel limit in London is $260 a night.", "公司每月发放餐补600元。":
        case = {"query": {"id": "1", "text": asked}, "live": [], "rag": [{"text": text}]}
        assert gate.decide(case).status == "insufficient"
