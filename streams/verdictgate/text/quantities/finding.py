"""Finding the quantities in prose, and passing over numbers that are something else."""

import re
from collections.abc import Iterator
from dataclasses import replace

from verdictgate.text.dates import DateMention, find_calendar_dates
from verdictgate.text.numerals import (
    CARDINALS,
    CHINESE_DIGITS,
    ORDINALS,
    START,
    any_of,
    half_width,
)
from verdictgate.text.quantities.commas import with_decimal_points
from verdictgate.text.quantities.figures import Figure, read_figure
from verdictgate.text.quantities.quantity import ANY_MONEY, ORDINAL, Hedge, Quantity
from verdictgate.text.units import CURRENCY_SIGNS, Unit, counts_something

_CONTEXT_CHARS = 24
_NUMERALS = f"{CHINESE_DIGITS}十百千万亿"

# One cheap scan finds where a figure could start, and swallows what only looks like one.
_STEMS = {word[:3] for word in CARDINALS | ORDINALS} | {"half a", "minus ", "negative ", "a "}
_CANDIDATE = re.compile(
    rf"{START}(?:(?P<other>https?://[!-~]+|\d\d?[:：]\d\d(?:[:：]\d\d)?"
    r"|\d\d? ?[ap]\.?m\b|\d\d? o'clock|\d\d?[点时]\d\d?分|\d\d?时(?![间代期])"
    r"|(?:1\d|20)\d0s|(?:(?<=the )|(?<=his )|(?<=her )|(?<=their )|(?<=['’]))\d0s"
    r"|\d{2,4}年代|(?:19|20)\d\d[-–/]\d\d(?!\d)|\d\d?[-至到]\d\d?月|9/11"
    r"|\d{1,9}(?:\.\d{1,9}){2,9}|\d{1,9}(?:[-/]\d{1,9}){2,9}|0\d[\d-]*|24/7)"
    rf"|(?<![%)）])[-−](?=[\d$€£¥])|\.?\d|(?i:{any_of(_STEMS)})|{any_of(CURRENCY_SIGNS)})"
    rf"|(?<![{_NUMERALS}])[{CHINESE_DIGITS}十半负第]|百分之|(?P<note>\[\d{{1,3}}\])"
)
_NAME_BEFORE = re.compile(
    rf"(?:[A-Za-z]-|[A-Za-z_][._/]|[#_]|\d\.|{START}(?:[a-z]+[A-Z][a-z]+|ISO|RFC|"
    r"(?i:version|section|chapter|article|clause|figure|fig\.|page)) )$"
)
_NAME_AFTER = re.compile(r"[A-Za-z_]|号|(?<=\d)[点时][整半许]|点钟")
_YEAR_OR_AMOUNT_BEFORE = re.compile(r"(?:\b(?:is|are|was|were|about|around)|[是为达=:：]) ?$")
_HOUR_BEFORE = re.compile("(?:[上中下]午|凌晨|[早晚]上?|[日天])$")
_HOUR_AFTER = re.compile("[点时]")
_PRONOUN_BEFORE = re.compile(r"(?i:\b(?:no|the|this|that|any|every|each|which|some|per|at)) $")
_NOUN_AFTER = re.compile(
    r" (?!(?:of|another|who|that|which|can|could|would|should|must|may|might|is|was|has|in|to)\b)\w"
)
_IDIOM_BEFORE = re.compile("(?:[统唯同这那每之新上下前后某另又单专周几数]|星期|礼拜)$")
_WELL_FORMED = re.compile(
    rf"(?!.*[{CHINESE_DIGITS[2:]}]{{2}})(?!十分(?!钟)|十字|.分之一决|[一三]国|[一二三四]季度)"
)

_RANGE_MARK = re.compile(r" ?[-–—~～至到] ?| to | and ")
_RANGE_BEFORE = re.compile(r"[Bb]etween $")
_CHANGE_BEFORE = re.compile(r"(?:[Ff]rom |[从由])$")
_HEDGE_BEFORE = re.compile(
    rf"(?:(?P<about>{START}(?i:about|around|approximately|approx\.|roughly|some|estimated) "
    r"|[~≈]|约为?|大概)"
    rf"|(?P<over>{START}(?i:over|(?<!no )(?<!not )more than|above|exceed(?:s|ed|ing)) "
    r"|(?<![不未得])(?:超过?|逾|突破)了?)"
    rf"|(?P<under>{START}(?i:nearly|almost|under|(?<!no )(?<!not )(?:less|fewer) than) "
    r"|(?<!最)近|不到|不足)) ?$"
)
_HEDGE_AFTER = re.compile(r"(?P<about>.?(?:左右|上下)| or so\b)|(?P<over>.?以上| or more\b)")
# Said of the subject. 免费电话 is about something else, and 减免费用 is two other words.
_FREE = re.compile(
    r"(?i:(?<= is |are )free(?=[.,;!]| for |$)|\bfree of charge\b)"
    r"|免费(?=[的了]?(?:\W|$)|开放|提供|使用|发放|参[观加]|配送)"
)


def find_quantities(text: str) -> list[Quantity]:
    """Every quantity in the text, in order. Dates, clock times and parts of names are not."""
    text = with_decimal_points(half_width(text))
    quantities: list[Quantity] = []
    for low, high in _ranges(text):
        unit = low.unit or Unit(None)
        size = low.scale * unit.size
        last = high or low
        upper = _tidy(last.number * last.scale * (last.unit or unit).size) if high else None
        hedge = "over" if last.or_more else _hedge(text, low.start, last.end)
        value, precision = _tidy(low.number * size), _tidy(low.step * size)
        quantities.append(Quantity(low.start, last.end, value, unit.name, precision, hedge, upper))
    return quantities


def find_free(text: str) -> list[Quantity]:
    """Where something is said to cost nothing."""
    return [Quantity(*found.span(), 0, ANY_MONEY, precision=1) for found in _FREE.finditer(text)]


def _tidy(product: float) -> float:
    """1.1 times 10,000 is 11,000, whatever binary arithmetic says."""
    return float(f"{product:.15g}")


def _before(text: str, position: int) -> str:
    return text[max(0, position - _CONTEXT_CHARS) : position]


def _hedge(text: str, start: int, end: int) -> Hedge | None:
    match = _HEDGE_BEFORE.search(_before(text, start)) or _HEDGE_AFTER.match(text, end)
    if not match:
        return None
    return "about" if match["about"] else "over" if match["over"] else "under"


def _ranges(text: str) -> Iterator[tuple[Figure, Figure | None]]:
    """Each quantity as one figure, or as the two ends of a range."""
    figures = list(_figures(text))[::-1]
    while figures:
        low, high = figures.pop(), None
        if figures and _are_linked(text, low, figures[-1]):
            low = _sharing_unit(low, figures[-1])
            if _is_a_range(text, low, figures[-1]):
                high = figures.pop()
        if _is_a_quantity(text, high or low):
            yield low, high


def _are_linked(text: str, first: Figure, second: Figure) -> bool:
    mark = _RANGE_MARK.fullmatch(text, first.end, second.start)
    if not mark or second.unit == Unit(ORDINAL):
        return False
    return mark[0] != " and " or bool(_RANGE_BEFORE.search(_before(text, first.start)))


def _sharing_unit(first: Figure, second: Figure) -> Figure:
    """In "10 to 12 million yuan", the scale and the unit belong to both."""
    shares_scale = first.scale == 1 and first.number < second.number
    scale = second.scale if shares_scale else first.scale
    return replace(first, scale=scale, unit=first.unit or second.unit)


def _is_a_range(text: str, low: Figure, high: Figure) -> bool:
    """A score of 4-2 is not, nor is a rise from 10% to 12%."""
    return (
        low.number * low.scale < high.number * high.scale
        and high.unit in (None, low.unit)
        and not _CHANGE_BEFORE.search(_before(text, low.start))
    )


def _figures(text: str) -> Iterator[Figure]:
    dates = [date for date in find_calendar_dates(text) if not _may_be_an_amount(text, date)][::-1]
    end = 0
    while candidate := _CANDIDATE.search(text, end):
        start, end = candidate.span()
        while dates and dates[-1].end <= start:
            dates.pop()
        if dates and dates[-1].start <= start:
            end = max(end, dates[-1].end)
        elif not candidate.lastgroup and (figure := read_figure(text, start)):
            end = figure.end
            yield figure


def _may_be_an_amount(text: str, date: DateMention) -> bool:
    """Only the question can tell "the cap is 1800" from "the year is 1800", so it is both."""
    is_bare = text[date.start : date.end].isdigit()
    return is_bare and bool(_YEAR_OR_AMOUNT_BEFORE.search(_before(text, date.start)))


def _is_a_quantity(text: str, figure: Figure) -> bool:
    written, before = text[figure.start : figure.end], _before(text, figure.start)
    if _NAME_AFTER.match(text, figure.end) and (written[-1].isascii() or not figure.unit):
        return False
    if figure.unit is None and _HOUR_AFTER.match(text, figure.end) and _HOUR_BEFORE.search(before):
        return False
    if written[0] in f"{CHINESE_DIGITS}十半":
        return _is_a_chinese_quantity(text, figure, before)
    if written.lower() in ("one", "first", "second") and not _counts(text, figure, before):
        return False
    if written.lower() in ("half a", "half an"):
        return False
    if figure.unit or (before.endswith(" ") and counts_something(text, figure.end)):
        return True
    return not _NAME_BEFORE.search(before)


def _counts(text: str, figure: Figure, before: str) -> bool:
    """Tells "one goal" from "no one" and "one of", and "came second" from "per second"."""
    if figure.unit:
        return not before.endswith(("per ", "at ", "At "))
    return not _PRONOUN_BEFORE.search(before) and bool(_NOUN_AFTER.match(text, figure.end))


def _is_a_chinese_quantity(text: str, figure: Figure, before: str) -> bool:
    """Numerals are also syllables of ordinary words: 统一, 一些, 十分, 三星, 周五."""
    if not _WELL_FORMED.match(text[figure.start : figure.end + 2]) or before.endswith(("几", "数")):
        return False
    if figure.number * figure.scale in (0.5, 1):  # 一个 is an article, but 一年 is a year.
        has_unit = figure.unit is not None and figure.unit.name is not None
        return (has_unit or text[figure.end - 1] == "倍") and not _IDIOM_BEFORE.search(before)
    if before.endswith(("周", "星期", "礼拜")) and not before.endswith("每周"):
        return False
    return figure.unit is not None or figure.number * figure.scale > 10
