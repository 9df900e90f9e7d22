"""What the rules decide when the model believes everything."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verdictgate.inference import Entailment
from verdictgate.policy import Policy
from verdictgate.verification import Check, Unsupported, Verifier
from verdictgate.verification.verifier import apply_rules, rules_ms

NUMBER, DATE, NAME = Unsupported.NUMBER, Unsupported.DATE, Unsupported.NAME
NEGATION, DROPPED, REVERSED = Unsupported.NEGATION, Unsupported.DROPPED, Unsupported.REVERSED
SURE = Entailment(20, 0, 0)


class ScriptedModel:
    def __init__(self, logits):
        self.logits = logits

    def judge(self, premise, claim):
        return self.logits

    def count_tokens(self, premise, claim):
        return len(f"{premise} {claim}".split())


def verifier(logits=SURE, **keys):
    return Verifier(Policy(verification=keys), lambda name, models: ScriptedModel(logits))


def reason(claim, source):
    return verifier().check(claim, source).reason


@pytest.mark.parametrize(
    ("claim", "source", "expected"),
    [
        ("The fee is $35.", "The monthly fee is $30.", NUMBER),
        ("The fee is €30.", "The monthly fee is $30.", NUMBER),
        ("The dose is 5 g.", "The usual dose is 5 mg.", NUMBER),
        ("The dose is 5 mg.", "The dose was set on May 5.", NUMBER),
        ("It takes three days.", "It usually takes two days.", NUMBER),
        ("The trail is 3,000 m long.", "The trail is 3 km long.", None),
        ("Sales rose 13%.", "Sales rose 13.4% in the year.", None),
        ("Sales rose 13.4%.", "Sales rose 13% in the year.", NUMBER),
        ("It has 1,203 rooms.", "It has 1,200 rooms in all.", NUMBER),
        ("It sold more than 100,000 copies.", "It sold 258,000 copies.", None),
        ("It sold more than 300,000 copies.", "It sold 258,000 copies.", NUMBER),
        ("Orders over $20 ship free.", "Orders over $50 ship free.", NUMBER),
        ("Orders under $50 ship free.", "Orders over $50 ship free.", NUMBER),
        ("Delivery takes 5 days.", "Delivery takes 3 to 7 days.", NUMBER),
        ("Doors open at 10:45.", "The doors open at 10:30.", NUMBER),
        ("It needs version 3.2.4.", "It now needs version 3.2.1.", NUMBER),
        ("The fee is $30 [2].", "The monthly fee is $30.", None),
        ("The basic plan costs $20.", "The basic plan costs $10. The pro tier is $20.", NUMBER),
        ("住宿标准为每晚600元。", "员工住宿标准为每晚500元。", NUMBER),
        ("住宿标准为每晚五百元。", "员工住宿标准为每晚５００元。", None),
        ("It opened on 4 May 2019.", "It opened on May 4, 2019.", None),
        ("It opened in 2019.", "It opened on May 4, 2019.", None),
        ("It opened on 5 May 2019.", "It opened on May 4, 2019.", DATE),
        ("It opened on 4 May 2019.", "It opened in May 2019.", DATE),
        ("It opened on 4 May 2019.", "It opened on 4 May.", DATE),
        ("It opened on 4 May 2019.", "News of 2019. It opened on 4 May.", None),
        ("It opened in the 1970's.", "It opened in 1971.", None),
        ("新规于2024年3月1日生效。", "该新规于2024年4月1日生效。", DATE),
        ("Oracle bought GitHub in 2018.", "Microsoft bought GitHub in 2018.", NAME),
        ("Curie won the prize twice.", "Marie Curie won the prize twice.", None),
        ("Curie won the prize twice.", "She won the prize twice.", None),
        ("本届大会在上海举行。", "本届大会在北京举行。", NAME),
        ("The fee is not refundable.", "The booking fee is refundable.", NEGATION),
        ("The fee is refundable.", "The booking fee isn't refundable.", NEGATION),
        ("The fee isn't refundable.", "The booking fee is not refundable.", None),
        ("The fee is refundable.", "The fee is refundable, but the deposit is not.", None),
        ("年假可以跨年使用。", "员工年假不可以跨年使用。", NEGATION),
        ("价格下降了。", "本月价格上涨了，销量下降了。", Unsupported.DIRECTION),
        ("销量下跌了。", "本月价格上涨了，销量下降了。", None),
        ("Sales fell.", "Sales rose while costs fell.", Unsupported.DIRECTION),
        ("Sales fell.", "Sales rose in May. Sales fell in June.", None),
        ("Sales did not rise.", "Sales fell.", None),
    ],
)
def test_names_numbers_dates_and_negation_must_agree(claim, source, expected):
    assert reason(claim, source) == expected


REFUND = "Tickets can be refunded only if you have a receipt."
ASPIRIN = "Aspirin relieves fever. It is not recommended for children."
RETURNS = "所有商品支持七天退货，定制商品除外。"


@pytest.mark.parametrize(
    ("claim", "source", "expected"),
    [
        ("Tickets can be refunded.", REFUND, DROPPED),
        ("Tickets can be refunded with a receipt.", REFUND, None),
        ("If you have a receipt, tickets can be refunded.", REFUND, None),
        ("Tickets can be refunded without a receipt.", REFUND, REVERSED),
        ("Tickets can be refunded unless you have a receipt.", REFUND, REVERSED),
        ("Tickets cannot be refunded without a receipt.", REFUND, None),
        ("Aspirin relieves fever.", ASPIRIN, DROPPED),
        ("Aspirin relieves fever in children.", ASPIRIN, REVERSED),
        ("Aspirin relieves fever, but is not for children.", ASPIRIN, None),
        (ASPIRIN, ASPIRIN, None),
        ("Aspirin relieves fever.", "Aspirin relieves fever. Codeine is unsafe for infants.", None),
        ("Shipping is free.", "Shipping is free. Sale items are excluded.", DROPPED),
        ("Shipping is free.", "Shipping is free. Offer valid only for members.", DROPPED),
        ("Shipping is free.", "Shipping is free. If you need help, call us.", None),
        ("Shipping is free.", "Shipping is free even if the order is small.", None),
        ("Shipping is free.", "If the order is large, shipping is free.", DROPPED),
        ("The shop opens daily.", "The shop opens daily except on Sundays.", DROPPED),
        (
            "The shop opens daily, including Sundays.",
            "The shop opens daily except Sundays.",
            REVERSED,
        ),
        ("The shop opens on Mondays.", "The shop opens on Mondays, not only for members.", None),
        ("所有商品支持七天退货。", RETURNS, DROPPED),
        ("除定制商品外，所有商品支持七天退货。", RETURNS, None),
        ("定制商品支持七天退货。", RETURNS, REVERSED),
        ("员工可以远程办公。", "员工可以远程办公。本规定不适用于实习生。", DROPPED),
        ("本品可缓解头痛。", "本品可缓解头痛。孕妇禁用。", DROPPED),
        ("费用可以报销。", "只有经理批准，费用才可以报销。", DROPPED),
        ("经理批准后费用可以报销。", "只有经理批准，费用才可以报销。", None),
        ("阿司匹林可以退烧。", ASPIRIN, DROPPED),
    ],
)
def test_a_claim_must_keep_the_caveats_around_its_evidence(claim, source, expected):
    assert reason(claim, source) == expected


def test_a_whole_sentence_of_the_source_needs_no_model():
    def no_model(name, models):
        raise AssertionError("a model was loaded")

    claim, source = "It shuts at dusk", "The park is free. It shuts at dusk. Dogs are welcome."
    checker = Verifier(Policy(), no_model)
    assert checker.check(claim, source) == Check(1.0, spans=((18, 35),))
    assert rules_ms(source) < 5


@pytest.mark.parametrize(
    "source",
    [
        "Some say that Vaccines cause autism.",
        "Vaccines cause autism, say some.",
        "Vaccines cause autism?",
        "Myth:\nVaccines cause autism.",
    ],
)
def test_anything_less_than_a_whole_statement_goes_to_the_model(source):
    check = verifier(Entailment(0, 0, 9)).check("Vaccines cause autism.", source)
    assert check.reason == Unsupported.CONTRADICTED


def test_shared_wording_cannot_outvote_the_model():
    check = verifier(Entailment(0, 5, 0)).check(
        "Acme makes toys.", "Acme makes tools and buys toys."
    )
    assert check.reason == Unsupported.UNLIKELY


def test_the_threshold_is_policy():
    pair, unsure = ("Entry is free.", "Entry to the park is free."), Entailment(0, 0, 0)
    probability = verifier(unsure).check(*pair).probability
    assert verifier(unsure, threshold=probability).check(*pair).supported
    assert not verifier(unsure, threshold=probability + 0.001).check(*pair).supported


def test_a_long_source_is_searched_and_the_offsets_point_into_it():
    filler, fact = "The weather was mild all week. " * 2000, "The new bridge 🌉 is 310 m long."
    source = f"{filler}{fact} {filler}"
    check = verifier().check("The bridge is 310 metres long.", source)
    assert [source[start:end] for start, end in check.spans] == [fact]


def test_the_cost_follows_the_tokens_that_the_model_would_read():
    question = apply_rules("Entry is free.", "Entry to the park is free.")
    slow, quick = (verifier(ms_per_token=ms).model_ms(question) for ms in (3, 1))
    assert slow - quick == pytest.approx(2 * 9)


@pytest.mark.parametrize(
    ("claim", "source", "expected"),
    [
        ("", "Entry is free.", Unsupported.UNLIKELY),
        (".", ". Entry is free.", Unsupported.UNLIKELY),
        ("Entry is free.", " \n", Unsupported.UNLIKELY),
        pytest.param("a" * 1001, "a", Unsupported.TOO_LONG, id="long-claim"),
        pytest.param("a", "a" * 1_000_001, Unsupported.TOO_LONG, id="long-source"),
    ],
)
def test_empty_and_oversized_input_never_passes(claim, source, expected):
    assert verifier().check(claim, source) == Check(0.0, expected)


PIECES = [
    *"。，.,\n :[]-%$0159İ２不年月若除外",
    " not ",
    " only if ",
    " except ",
    "May ",
    "fee",
    "北京",
    "…",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts, texts, texts)
def test_any_text_gets_a_consistent_result(claim, shared, source):
    source = shared + source
    check = verifier().check(claim + shared, source)
    assert check.supported == (check.probability >= 0.5) == bool(check.spans)
    assert all(0 <= start < end <= len(source) for start, end in check.spans)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 999), st.integers(1, 999))
def test_a_figure_passes_only_as_it_was_given(claimed, stated):
    check = verifier().check(f"The fee is ${claimed}.", f"The monthly fee is ${stated}.")
    assert check.supported == (claimed == stated)
