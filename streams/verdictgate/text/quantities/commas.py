"""Decimal commas, as most of Europe writes them: 3,5 % and 1.234,56 €."""

import re

from verdictgate.text.language import HAN, has_han
from verdictgate.text.numerals import any_of
from verdictgate.text.units import CURRENCY_SIGNS, unit_at

# Chinese has no decimal comma, and puts no space after the comma that ends a clause.
_CANDIDATE = re.compile(
    rf"(?<![\d{HAN}])(?<!\d[.,])"
    r"(?:(?P<grouped>\d{1,3}(?:[. \xa0\u202f]\d{3}){1,5})|(?P<whole>\d{1,9})),\d\d?(?![.,]?\d)"
)
_CURRENCY_BEFORE = re.compile(rf"{any_of(CURRENCY_SIGNS)} ?$")
_REST_OF_RANGE = re.compile(r"(?:(?: ?[-–] ?| to )\d{1,3}(?:,\d\d?)?)?")
_SCALE = re.compile(r" (?i:[mb]illion)")
_AS_IN_ENGLISH = str.maketrans(",. \xa0\u202f", ".,,,,")


def with_decimal_points(text: str) -> str:
    """The text with "1.234,56 €" as "1,234.56 €". Every offset stays as it was."""
    return _CANDIDATE.sub(
        lambda found: found[0].translate(_AS_IN_ENGLISH) if _is_one_number(found) else found[0],
        text,
    )


def _is_one_number(found: re.Match[str]) -> bool:
    """Only what stands beside "3,5" tells it from a list, such as "3,5 and 7"."""
    text, start = found.string, found.start()
    if "." in found[0] or _CURRENCY_BEFORE.search(text, max(0, start - 4), start):
        return True
    rest = _REST_OF_RANGE.match(text, found.end())
    end = rest.end() if rest else found.end()
    unit, after = unit_at(text, end) or (None, end)
    if has_han(text[end:after]):
        return False
    # "1999,99 €" is a price, but "in 2019,15% left" only lacks a space.
    may_be_a_year = len(found["whole"] or "") == len("2019")
    is_measured = bool(unit or _SCALE.match(text, end))
    return unit in CURRENCY_SIGNS.values() or (is_measured and not may_be_a_year)
