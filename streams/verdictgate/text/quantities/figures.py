"""Reading one written figure: its sign, currency, number, scale word and unit."""

import re
from dataclasses import dataclass, replace

from verdictgate.text.numerals import (
    CHINESE,
    CHINESE_DIGITS,
    END,
    ENGLISH,
    ENGLISH_ORDINAL,
    any_of,
    read_number,
)
from verdictgate.text.quantities.quantity import ORDINAL
from verdictgate.text.units import (
    CURRENCY_SIGNS,
    MEASURE_WORD,
    Unit,
    counts_something,
    read_unit,
    unit_at,
)

_SCALES = {
    word: scale
    for scale, words in {
        12.0: "dozen",
        1e2: "hundred 百",
        1e3: "thousand k 千",
        1e4: "万 萬",
        1e5: "十万",
        1e6: "million mn mln m 百万",
        1e7: "千万",
        1e8: "亿 億",
        1e9: "billion bn b 十亿",
        1e10: "百亿",
        1e11: "千亿",
        1e12: "trillion tn t 万亿",
    }.items()
    for word in words.split()
}
_ZH_SCALE = any_of(word for word in _SCALES if not word.isascii()) + "(?![克瓦]|(?<=千)米|分)"
_DIGITS = r"(?:\d{1,3}(?:[,\xa0\u2009\u202f]\d{3}| 000){1,6}(?!\d)|\d{1,18})(?:\.\d{1,12})?(?!\d)"
_BELOW_WAN = f"{CHINESE_DIGITS}十百千"
_ZH_NUMBER = (
    rf"[{CHINESE_DIGITS}十][{_BELOW_WAN}]{{0,7}}(?=[万亿]++(?![{_BELOW_WAN}]))"  # Less its scale.
    rf"|{CHINESE}(?!(?<=千)[克瓦])(?:点[{CHINESE_DIGITS}]{{1,6}}(?![十刻分]))?"
)

_FIGURE = re.compile(
    rf"(?P<minus>[-−负]|minus |negative |零下)?(?:(?P<currency>{any_of(CURRENCY_SIGNS)}) ?)?"
    r"(?P<lead>第|百分之)?"
    rf"(?:(?P<ordinal>{ENGLISH_ORDINAL}|\d{{1,6}}(?=(?:st|nd|rd|th){END}))(?:st|nd|rd|th)?"
    rf"|(?P<number>{_DIGITS}|\.\d{{1,12}}|{ENGLISH}|{_ZH_NUMBER}|(?<=百分之)百"
    r"|(?:[Hh]alf an?|[Aa])(?= (?:dozen|thousand|[mb]illion|trillion))|[Hh]alf an?(?= )|半)"
    r"(?P<half> and a half|个?半(?=小时|月))?(?P<more>[多余+])?"
    rf"(?:[ -]?(?P<scale>{_ZH_SCALE}"
    rf"|(?i:dozen|hundred|thousand|[mb]illion|trillion|[bmt]n|mln){END})"
    rf"|(?P<letter>[kKmMbBT]){END})?(?P<more_still>[多余+])?)"
)
_REMAINDER = re.compile(rf"(?P<number>\d{{1,4}})(?P<scale>{_ZH_SCALE})?(?![.,]?\d|年|月)")
_MEASURE_WORD = re.compile(rf" ?{MEASURE_WORD}")
_AND_A_HALF = re.compile("(?<=[年天岁])半(?![年天])")
_TENTHS = re.compile("成(?![员本为功立绩都])")
_FRACTION = re.compile(
    rf"(?P<of>{CHINESE}|\d{{1,3}})分之(?P<part>{CHINESE}|\d{{1,3}})"
    r"|(?P<top>[1-9])/(?P<bottom>[2-9]|10)(?![\d/])"
    r"|(?i:(?P<count>one|two|three|four)[- ](?P<nth>half|third|quarter|fifth|tenth)s?"
    r"(?:(?<=-half)|(?<=-third)|(?<=thirds)|(?= of )))"
)


@dataclass(frozen=True, slots=True)
class Figure:
    """A figure as written. `number` and `step` are before the scale word and the unit."""

    start: int
    end: int
    number: float
    step: float = 1
    """The worth of the last digit written: 0.1 for 4.2."""
    scale: float = 1
    unit: Unit | None = None
    """None where nothing says what is counted; `Unit(None)` after a measure word."""
    or_more: bool = False


def read_figure(text: str, start: int) -> Figure | None:
    if match := _FRACTION.match(text, start):
        return _fraction(match)
    if not (match := _FIGURE.match(text, start)):
        return None
    written = match["ordinal"] or match["number"]
    number = _value(written)
    if number is None:
        return None
    if match["ordinal"] or match["lead"] == "第":
        return Figure(
            start,
            match.end("ordinal" if written[0].isalpha() and match["ordinal"] else 0),
            number,
            unit=Unit(ORDINAL),
        )
    decimals = len(re.split("[.点]", written + ".")[1]) + bool(match["half"])
    number = (number + (0.5 if match["half"] else 0)) * (-1 if match["minus"] else 1)
    or_more = bool(match["more"] or match["more_still"])
    step = 10.0**-decimals if number % 1 == 0 or decimals else 0.1
    return _with_unit(
        _scaled(Figure(start, match.end(), number, step, or_more=or_more), match), match
    )


def _value(written: str) -> float | None:
    if written.lower().startswith(("half", "半")):
        return 0.5
    return {"a": 1.0, "百": 100.0}.get(written.lower()) or read_number(
        re.sub(r"^\.", "0.", written)
    )


def _fraction(match: re.Match[str]) -> Figure | None:
    part = read_number(match["part"] or match["top"] or match["count"])
    name = match["of"] or match["bottom"] or match["nth"].lower()
    whole = {"half": 2.0, "quarter": 4.0}.get(name) or read_number(name)
    if not part or not whole or part >= whole:
        return None
    return Figure(*match.span(), 100 * part / whole, unit=Unit("%"))


def _scaled(figure: Figure, match: re.Match[str]) -> Figure:
    text, letter = match.string, match["letter"]
    if letter in ("m", "b", "T") and not (match["currency"] or counts_something(text, figure.end)):
        return replace(figure, end=match.start("letter"))  # "100m" is a distance.
    scale = _SCALES[word.lower()] if (word := match["scale"] or letter) else 1
    rest = _REMAINDER.match(text, figure.end) if word and not word.isascii() else None
    if not rest:
        return replace(figure, scale=scale)
    # 2万5千, 1亿2000万, and 1万2 for 12,000.
    short = scale / 10 if len(rest["number"]) == 1 else 1
    inner = _SCALES[rest["scale"]] if rest["scale"] else short
    number = figure.number * scale / inner + int(rest["number"])
    return replace(figure, end=rest.end(), number=number, scale=inner)


def _with_unit(figure: Figure, match: re.Match[str]) -> Figure:
    text, end = match.string, figure.end
    unit, after = unit_at(text, end) or (None, end)
    if match["lead"]:
        return replace(figure, unit=Unit("%"))
    if match["currency"] and unit not in CURRENCY_SIGNS.values():
        return replace(figure, unit=CURRENCY_SIGNS[match["currency"]])
    if unit and _AND_A_HALF.match(text, after):
        return replace(figure, end=after + 1, number=figure.number + 0.5, step=0.1, unit=unit)
    if unit:
        return replace(figure, end=after, unit=unit)
    if match["half"] and text.startswith("月", end):
        return replace(figure, end=end + 1, unit=read_unit("个月"))
    if _TENTHS.match(text, end) and figure.number < 10:
        return replace(figure, end=end + 1, unit=Unit("%", 10))
    return replace(figure, unit=Unit(None)) if _MEASURE_WORD.match(text, end) else figure
