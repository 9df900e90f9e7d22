"""The ways of writing a calendar date, whole or in part."""

import re
from datetime import date
from typing import NamedTuple

from verdictgate.text.numerals import END, START, any_of, read_number
from verdictgate.text.units import MEASURE_WORD, UNIT, counts_something

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_A_LEAP_YEAR = 2000
# A smaller number is a year only after a word such as "in".
_EARLIEST_BARE_YEAR = 1700


class Parts(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None


MONTH_NAME = rf"(?i:{any_of(MONTHS)}|(?:sept|{any_of(_MONTH_NUMBERS)})\.?)(?![A-Za-z])"
ZH_MONTH = r"(?P<month>\d\d?|十[一二]?|[一二三四五六七八九]) ?月份?"
ZH_DAY = r"(?P<day>\d\d?|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九]) ?[日号]"

_WEEKDAY = rf"(?:(?:{any_of(WEEKDAYS)}|{any_of(name[:3] for name in WEEKDAYS)}\.?),? )?"
_NO_MORE_DIGITS = rf"{END}(?![.,:]\d| ?%)"
_MONTH = rf"(?P<month>{MONTH_NAME})"
_YEAR = rf"(?P<year>[12]\d{{3}}){_NO_MORE_DIGITS}"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_TO_DAY = r"(?: ?[-–] ?\d\d?(?:st|nd|rd|th)?)?"
_ZH_YEAR = r"(?P<year>[12]\d{3}|[一二][〇零一二三四五六七八九]{3}) ?年"

# Longest first. A range of days, "March 5-7", reads as its first.
_FORMS = tuple(
    re.compile(form)
    for form in (
        r"(?P<year>[1-9]\d{3})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
        r"(?P<either>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark)(?P<year>[12]\d{3})(?!\d)",
        rf"{_ZH_YEAR}(?: ?{ZH_MONTH}(?: ?{ZH_DAY})?)?(?!代|历史|的历史)",
        rf"{ZH_MONTH}(?: ?{ZH_DAY})?",
        rf"{_WEEKDAY}{_MONTH} ?{_DAY}{_TO_DAY}(?:, ?| ){_YEAR}",
        rf"{_WEEKDAY}{_DAY}{_TO_DAY}(?: of |[ -]){_MONTH}(?:, |[ -]){_YEAR}",
        rf"{_MONTH}(?:,| of)? {_YEAR}",
        rf"{_WEEKDAY}(?=[A-Z]){_MONTH} (?:the )?{_DAY}{_TO_DAY}{_NO_MORE_DIGITS}",
        rf"{_WEEKDAY}{_DAY}{_TO_DAY}(?: of)? (?=[A-Z]){_MONTH}",
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>0[1-9]|1[0-2])(?![-/]?\d)",
    )
)
_LONE_YEAR = re.compile(rf"(?P<year>1\d{{3}}|20\d\d){_NO_MORE_DIGITS}")
_LONE_MONTH = re.compile(rf"(?P<month>{any_of(MONTHS)}){END}")
_LONE_DAY = re.compile(r"(?P<day>\d\d?)日(?![内元均游后]|[以之][内上下后])")

_TIME_BEFORE = re.compile(
    rf"{START}(?i:in|since|until|till|during|by|before|after|from|through|early|late|mid|year)[ -]$"
)
_NAMING_BEFORE = re.compile(rf"(?:{START}(?i:the|its|his|her|their|our)|'s) $")
_AMOUNT_BEFORE = re.compile(
    r"(?:[$¥￥€£#]|[A-Za-z]-|约|近|超过|逾|第|"
    rf"{START}(?i:than|least|nearly|almost|over|some|rmb|usd|cny|eur|rfc|iso|port) ) ?$"
)
_AMOUNT_AFTER = re.compile(
    rf" ?(?:{UNIT}|(?!世界|国际|届|级|款|年){MEASURE_WORD}|[多余万亿]|[mb]illion|per )"
)
_PERIOD_BEFORE = re.compile("(?:超过|少于|满|为期|提前|连续|每|第|期限为|期为)$")


def read_absolute(text: str, start: int) -> tuple[int, Parts] | None:
    """The end and the parts of the date that starts here, if one does."""
    for form in _FORMS:
        if (match := form.match(text, start)) and (parts := read_parts(match)):
            return match.end(), parts
    match = _lone_part(text, start)
    return (match.end(), parts) if match and (parts := read_parts(match)) else None


def _lone_part(text: str, start: int) -> re.Match[str] | None:
    """A year, month or day with no other part, which only its neighbours can tell from a number."""
    before = text[max(0, start - 10) : start]
    if match := _LONE_YEAR.match(text, start):
        return match if _is_a_year(match, before) else None
    if match := _LONE_MONTH.match(text, start):
        is_also_a_name = match[0] in ("March", "April", "May", "June", "August")
        return None if is_also_a_name and not _TIME_BEFORE.search(before) else match
    return None if _PERIOD_BEFORE.search(before) else _LONE_DAY.match(text, start)


def _is_a_year(match: re.Match[str], before: str) -> bool:
    if _AMOUNT_AFTER.match(match.string, match.end()):
        return False
    if _TIME_BEFORE.search(before):
        return True
    if int(match[0]) < _EARLIEST_BARE_YEAR or _AMOUNT_BEFORE.search(before):
        return False
    return bool(_NAMING_BEFORE.search(before)) or not counts_something(match.string, match.end())


def read_parts(match: re.Match[str]) -> Parts | None:
    """The groups `year`, `month` and `day` as numbers. None if no calendar has such a day."""
    groups = match.groupdict()
    year, month, day = (_read_part(groups.get(name)) for name in Parts._fields)
    if "either" in groups:
        month, day = sorted((int(groups["either"]), int(groups["other"])))
        if month != day and day <= 12:  # 01/02/2024 is January or February.
            return Parts(year)
    try:
        date(year or _A_LEAP_YEAR, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        return None
    return Parts(year, month, day)


def _read_part(written: str | None) -> int | None:
    if written is None:
        return None
    return _MONTH_NUMBERS.get(written[:3].lower()) or int(read_number(written) or 0)
