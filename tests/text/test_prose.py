"""Sentences, markup, names, negation and periods."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verdictgate.text.language import width
from verdictgate.text.markup import strip_markup
from verdictgate.text.names import same_name
from verdictgate.text.negation import is_denied
from verdictgate.text.periods import periods_differ
from verdictgate.text.sentences import MAX_SENTENCE_WIDTH, split_sentences
from verdictgate.text.terms import fold

PIECES = [*"ab A.。！？\n…|，", "Dr. ", " ... ", "税率" * 40, "word " * 30, "İ", "１３", "🔎"]
prose = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Lee paid $3.50. It was fair.", ["Dr. Lee paid $3.50.", "It was fair."]),
        ("税率为13%。明年不变！", ["税率为13%。", "明年不变！"]),
        ("won the final ... Barty holds", ["won the final", "Barty holds"]),
        (
            "Unused days lapse on\nthe last day. Ask HR.",
            ["Unused days lapse on\nthe last day.", "Ask HR."],
        ),
        ("| a | 1 |\n| b | 2 |", ["| a | 1 |", "| b | 2 |"]),
    ],
)
def test_sentences(text, sentences):
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


@settings(derandomize=True)
@given(prose)
def test_sentences_are_ordered_bounded_and_lose_no_word(text):
    spans = split_sentences(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(0 < width(text[start:end]) <= MAX_SENTENCE_WIDTH for start, end in spans)
    kept = "".join(text[start:end] for start, end in spans)
    assert [c for c in kept if c.isalnum()] == [c for c in text if c.isalnum()]


@settings(derandomize=True)
@given(prose)
def test_folding_moves_no_offset(text):
    assert len(fold(text)) == len(text)


def test_an_offset_in_plain_text_leads_back_through_the_markup():
    marked = "R&amp;D is <em>13%</em> of cost, and 2 < 3."
    plain = strip_markup(marked)
    start, end = plain.original_span(7, 10)
    assert (plain.text, marked[start:end]) == ("R&D is 13% of cost, and 2 < 3.", "13%")


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Linus Torvalds", "Torvalds", True),
        ("World Health Organization", "WHO", True),
        ("Serena Williams", "Venus Williams", False),
        ("拜仁慕尼黑", "拜仁", True),
        ("骁龙821", "骁龙810", False),
        ("王明", "王明华", False),
        ("北京", "北京市", True),
        ("徐汇", "徐汇区", True),
        ("罗马", "罗马队", True),
    ],
)
def test_names(one, other, same):
    assert same_name(one, other) is same_name(other, one) is same


@pytest.mark.parametrize(
    ("clause", "denied"),
    [
        ("leave cannot be carried over", True),
        ("it is not prohibited", False),
        ("not only staff may apply", False),
        ("实习生不得申请", True),
        ("金额不超过500元", False),
    ],
)
def test_denial(clause, denied):
    assert is_denied(clause) is denied


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("revenue in 2024", "revenue in 2025", True),
        ("revenue in 2025, up from 2024", "revenue in 2025", False),
        ("revenue", "revenue in 2025", False),
        ("Q3 2025", "the third quarter of 2025", False),
        ("2025年全年", "2025年第三季度", True),
        ("前三季度", "第三季度", True),
    ],
)
def test_periods(one, other, differ):
    assert periods_differ(one, other) is differ
