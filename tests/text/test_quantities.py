import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verdictgate.text.quantities import find_free, find_quantities

PIECES = [*"0159.,-/$%km 一二十百千万亿点半第多元成İſ²", "分之", "one ", "half a", " million", "th"]
number_like = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text()


def only(text):
    (quantity,) = find_quantities(text)
    return quantity


@pytest.mark.parametrize(
    ("value", "unit", "spellings"),
    [
        (
            12_000,
            None,
            "12,000|12000|12k|1.2万|1万2|1万2千|一万二|一万两千|twelve thousand|１２０００|12 000",
        ),
        (13.5, "%", "13.5%|13,5 %|13.5 percent|13.5 per cent|百分之十三点五|百分之13.5|１３．５％"),
        (30, "%", "三成|thirty percent"),
        (75, "%", "3/4|四分之三"),
        (1.2e6, "USD", "$1.2 million|$1.2m|US$1.2M|USD 1,200,000|120万美元|1.2 million dollars"),
        (500, "CNY", "500元|RMB500|¥500|500 yuan|五百元|人民币500元|five hundred yuan"),
        (1.2e8, None, "1亿2000万|一亿两千万|1.2亿|120 million"),
        (5e5, None, "half a million|五十万"),
        (3_000, "m", "3 km|3公里|3千米|三千米|3,000 metres|3000m"),
        (2, "kg", "2kg|2000 g|两公斤|2千克|两千克|4斤"),
        (14, "day", "14 days|14-day|two weeks|十四天|2周"),
        (1.5 / 24, "day", "90 minutes|1.5 hours|one and a half hours|一个半小时"),
        (0.5, "year", "6 months|半年|六个月|half a year"),
        (3.5, "year", "三年半|42 months"),
        (1 / 2_880, "day", "30s|30秒|30,000 ms"),
        (1, "year", "一年|one year|12个月"),
        (5, "working day", "5 business days|五个工作日"),
        (2e9, "byte", "2 GB|2000MB|2 gigabytes"),
        (-5, "°C", "-5°C|−5℃|零下五摄氏度|minus five degrees Celsius"),
        (0.25, "pp", "25 basis points|0.25个百分点|.25 percentage points"),
        (21, "ordinal", "21st|twenty-first|第21|第二十一"),
        (2_345, None, "two thousand three hundred and forty-five|两千三百四十五"),
    ],
)
def test_every_spelling_reads_as_one_value_and_unit(value, unit, spellings):
    for text in spellings.split("|"):
        found = only(text)
        assert (found.value, found.unit) == (pytest.approx(value), unit), text
        assert (found.start, found.end) == (0, len(text)), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("On March 5, 2024, 12 people paid $30.", ["12", "$30"]),
        ("2023年共有三名员工获奖，奖金5万元。", ["三", "5万元"]),
        ("COVID-19 closed 40 schools at 10:30.", ["40"]),
        ("France won 4-2.", ["4", "2"]),
        ("It was €12,50 and is now 1.234,56 EUR.", ["€12,50", "1.234,56 EUR"]),
        ("Take 3,5 and 7, or 10,20,30%.", ["3", "5", "7", "10", "20", "30%"]),
        ("It was EUR 12,50, then 1 234,56 €.", ["EUR 12,50", "1 234,56 €"]),
        ("Allow 2,5 hours and 2,5-3,5% more.", ["2,5 hours", "2,5-3,5%"]),
        ("In 2019,15% paid 1999,99 €.", ["2019", "15%", "1999,99 €"]),
        ("Of 20,30 European firms left.", ["20", "30"]),
        ("总数为100,20%的人在第3,5天离开", ["100", "20%", "第3", "5天"]),
        ("It rose from 10% to 12%.", ["10%", "12%"]),
        ("100，200", ["100", "200"]),
        ("She scored one goal.", ["one"]),
        ("The cap is 1800, or 2000 per team.", ["1800", "2000"]),
        ("Tier-2 pays 40 to those in their 30s.", ["40"]),
        ("2000 people", ["2000"]),
        ("请在15日内提交", ["15日"]),
    ],
)
def test_quantities_in_prose(text, expected):
    assert [text[found.start : found.end] for found in find_quantities(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        *(
            "COVID-19",
            "MIX2",
            "v3.11.2",
            "3.11.2",
            "A380",
            "5G",
            "iPhone 15",
            "GPT-4.5",
            "the 1990s",
        ),
        *(
            "10:30",
            "9 a.m.",
            "下午3点",
            "18时起",
            "1970年代",
            "四分之一决赛",
            "the 2021-22 season",
            "8时30分",
            "400-123-4567",
            "[12]",
            "https://a.example/12",
        ),
        *("one of them", "no one came", "per second", "someone often", "a tent", "in 2019"),
        *(
            "一个",
            "一些",
            "一起",
            "统一",
            "十分重要",
            "千万不要",
            "万一",
            "三星",
            "周五",
            "这一天",
            "几十个",
        ),
    ],
)
def test_what_is_not_a_quantity(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(
    ("text", "ends", "unit"),
    [
        ("10-12 days", (10, 12), "day"),
        ("三到五天", (3, 5), "day"),
        ("10%~12%", (10, 12), "%"),
        ("$1 to 2 million", (1e6, 2e6), "USD"),
        ("between 500 and 2k", (500, 2_000), None),
    ],
)
def test_a_range_is_one_quantity(text, ends, unit):
    found = only(text)
    assert ((found.value, found.upper), found.unit, found.end) == (ends, unit, len(text))


@pytest.mark.parametrize(
    ("text", "hedge"),
    [
        ("about 40", "about"),
        ("约40人", "about"),
        ("40人左右", "about"),
        ("over 40", "over"),
        ("超过40人", "over"),
        ("40多万", "over"),
        ("nearly 40", "under"),
        ("不超过40人", None),
        ("no more than 40", None),
        ("they discover 40", None),
    ],
)
def test_hedges(text, hedge):
    assert (only(text).hedge, only(text).hedged) == (hedge, hedge is not None)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1.2万", "12k"),
        ("12,000", "12,034"),
        ("about 1.2 million", "1,234,567"),
        ("over 1.2 million", "1.28 million"),
        ("nearly 3,000", "2,977"),
        ("13%", "13.4%"),
        ("14%", "13.5%"),
        ("2 days", "48小时"),
        ("1 GB", "1024 MB"),
        ("two-thirds", "66.7%"),
        ("10-12 days", "11 days"),
        ("10-12 days", "十到十二天"),
    ],
)
def test_figures_that_agree(one, other):
    assert only(one).agrees(only(other))
    assert only(other).agrees(only(one))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("10 days", "12 days"),
        ("about 10 days", "12 days"),
        ("20%", "24%"),
        ("100", "120"),
        ("100", "101"),
        ("500 yuan", "520元"),
        ("超过500元", "520元"),
        ("5万元", "5.2万元"),
        ("5%", "5.2%"),
        ("13%", "13.5%"),
        ("13.0%", "13.4%"),
        ("12,000", "12,100"),
        ("1 hour", "80 minutes"),
        ("over 100", "99"),
        ("over 12", "13"),
        ("-5%", "5%"),
        ("0%", "0.4%"),
        ("10-12 days", "10-15 days"),
    ],
)
def test_figures_that_disagree(one, other):
    assert only(one).comparable(only(other))
    assert not only(one).agrees(only(other))
    assert not only(other).agrees(only(one))


@pytest.mark.parametrize(
    ("one", "other"), [("$5", "5元"), ("5%", "5"), ("3rd", "3"), ("5 miles", "8 km")]
)
def test_different_units_are_not_compared(one, other):
    assert not only(one).comparable(only(other))
    assert not only(one).agrees(only(other))


@settings(derandomize=True)
@given(st.integers(0, 10**12))
def test_digits_read_back_in_both_languages(number):
    assert only(f"It costs ${number:,}.").value == only(f"共{number}元").value == number


@settings(derandomize=True, max_examples=300, deadline=None)
@given(number_like)
def test_any_text_gives_ordered_quantities_that_agree_with_themselves(text):
    found = find_quantities(text)
    edges = [0, *(edge for quantity in found for edge in (quantity.start, quantity.end)), len(text)]
    assert edges == sorted(edges)
    assert all(quantity.agrees(quantity) for quantity in found)


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("Parking is free.", True),
        ("Staff are free to go.", False),
        ("停车是免费的。", True),
        ("博物馆免费开放", True),
        ("请拨打免费电话咨询", False),
        ("减免费用需申请", False),
    ],
)
def test_free_is_a_price_only_where_it_is_said_of_the_subject(text, free):
    assert bool(find_free(text)) == free
