"""Units in both languages, each with its canonical name and its size in that unit.

Units share a name only where the conversion is exact and round. Miles stay apart from metres and
months from days, so that "5 miles (8 km)" is never taken for a disagreement.
"""

import re
from typing import NamedTuple

from verdictgate.text.numerals import any_of

PERCENT = "%"


class Unit(NamedTuple):
    name: str | None
    size: float = 1


# A trailing "~" admits a plural in "s". Spellings of one letter match in that case only.
_SPELLINGS = {
    Unit(PERCENT): "%|percent|per cent|pct",
    Unit(PERCENT, 0.1): "‰",
    Unit("pp"): "percentage point~|个百分点|百分点",
    Unit("pp", 0.01): "basis point~|个基点|基点",
    Unit("USD"): "usd|dollar~|us dollar~|u.s. dollar~|美元|美金",
    Unit("USD", 0.01): "cent~|美分",
    Unit("CNY"): "cny|rmb|yuan|renminbi|元|元人民币|人民币|块钱",
    Unit("EUR"): "eur|euro~|€|欧元",
    Unit("GBP"): "gbp|pounds sterling|英镑",
    Unit("JPY"): "jpy|yen|日元",
    Unit("HKD"): "hkd|hong kong dollar~|港元|港币",
    Unit("CAD"): "cad|canadian dollar~|加元",
    Unit("AUD"): "aud|australian dollar~|澳元",
    Unit("INR"): "inr|rupee~|卢比",
    Unit("KRW"): "krw|韩元",
    Unit("m", 1e3): "km|kilometer~|kilometre~|公里|千米",
    Unit("m"): "m|meter~|metre~|米",
    Unit("m", 1e-2): "cm|centimeter~|centimetre~|厘米",
    Unit("m", 1e-3): "mm|millimeter~|millimetre~|毫米",
    Unit("m", 1e-9): "nm|nanometer~|nanometre~|纳米",
    Unit("ft", 5_280): "mile~|英里",
    Unit("ft", 3): "yard~",
    Unit("ft"): "ft|foot|feet|英尺",
    Unit("ft", 1 / 12): "inch|inches|英寸",
    Unit("m²", 1e6): "km²|km2|sq km|square kilometer~|square kilometre~|平方公里|平方千米",
    Unit("m²", 1e4): "hectare~|公顷",
    Unit("m²"): "m²|m2|square meter~|square metre~|平方米|平米",
    Unit("ft²", 5_280**2): "square mile~|平方英里",
    Unit("ft²", 43_560): "acre~|英亩",
    Unit("ft²"): "sq ft|square feet|square foot|平方英尺",
    Unit("l", 1e3): "m³|cubic meter~|cubic metre~|立方米",
    Unit("l"): "L|liter~|litre~|升",
    Unit("l", 1e-3): "ml|milliliter~|millilitre~|毫升",
    Unit("kg", 1e3): "ton~|tonne~|metric ton~|吨",
    Unit("kg"): "kg|kilo~|kilogram~|公斤|千克",
    Unit("kg", 0.5): "斤",
    Unit("kg", 1e-3): "g|gram~|克",
    Unit("kg", 1e-6): "mg|milligram~|毫克",
    Unit("lb"): "lb~|pound~|磅",
    Unit("lb", 1 / 16): "oz|ounce~|盎司",
    Unit("km/h"): "km/h|kph|kilometers per hour|kilometres per hour|公里/小时|公里每小时",
    Unit("mph"): "mph|miles per hour",
    Unit("year", 10): "decade~",
    Unit("year"): "year~|yr~|年|周年|岁|周岁",
    Unit("year", 1 / 12): "month~|个月",
    Unit("working day"): "working day~|business day~|workday~|个工作日|工作日",
    Unit("day", 7): "week~|周|星期|个星期",
    Unit("day"): "day~|calendar day~|天|日|个自然日",
    Unit("day", 1 / 24): "h|hr~|hour~|小时|个小时",
    Unit("day", 1 / 1_440): "min~|minute~|分钟",
    Unit("day", 1 / 86_400): "s|sec~|second~|秒|秒钟",
    Unit("day", 1 / 86_400_000): "ms|millisecond~|毫秒",
    Unit("byte"): "byte~|字节",
    **{
        Unit("byte", 1_000**power): f"{name[0]}b|{name}byte~"
        for power, name in enumerate(("kilo", "mega", "giga", "tera", "peta"), 1)
    },
    **{Unit("byte", 1_024**power): f"{letter}ib" for power, letter in enumerate("kmgtp", 1)},
    **{Unit("bit/s", 1_000**power): f"{letter}bps" for power, letter in enumerate("kmg", 1)},
    Unit("Hz"): "hz|赫兹",
    **{Unit("Hz", 1_000**power): f"{letter}hz" for power, letter in enumerate("kmg", 1)},
    Unit("W"): "W|watt~|瓦",
    Unit("W", 1e3): "kw|kilowatt~|千瓦",
    Unit("W", 1e6): "mw|megawatt~|兆瓦",
    Unit("W", 1e9): "gw|gigawatt~|吉瓦",
    Unit("kWh"): "kwh|kilowatt-hour~|千瓦时",
    Unit("mAh"): "mah|毫安时",
    Unit("V"): "V|volt~|伏",
    Unit("°C"): "°c|℃|degrees celsius|摄氏度",
    Unit("°F"): "°f|℉|degrees fahrenheit|华氏度",
    Unit(None): "x|倍",
}
_UNITS = {
    spelling.replace("~", plural): unit
    for unit, spellings in _SPELLINGS.items()
    for spelling in spellings.split("|")
    for plural in ("", "s")
}
_LETTERS = [spelling for spelling in _UNITS if len(spelling) == 1 and spelling.isascii()]

CURRENCY_SIGNS = {
    sign: Unit(code)
    for code, signs in {
        "USD": "$ US$ USD",
        "CNY": "¥ ￥ RMB CNY 人民币",
        "EUR": "€ EUR",
        "GBP": "£ GBP",
        "JPY": "JP¥ JPY",
        "HKD": "HK$ HKD",
        "CAD": "C$ CA$ CAD",
        "AUD": "A$ AU$ AUD",
        "INR": "₹ INR",
        "KRW": "₩ KRW",
    }.items()
    for sign in signs.split()
}

UNIT = (
    rf"(?:(?i:{any_of(_UNITS.keys() - _LETTERS)})|{any_of(_LETTERS)})"
    r"(?!(?<=[A-Za-z])[A-Za-z])"
)
MEASURE_WORD = (
    "[个個人名位次件家只条张台辆架艘枚项场届座所本部集款种类份篇首颗块例起层间套支"
    "批期轮局球票分级度户头匹根株栋站门章节页字道组队国省市强]"
)
_UNIT_AFTER_NUMBER = re.compile(rf"[ \xa0\u202f-]?(?P<unit>{UNIT})")
_COUNTED = re.compile(
    r" (?:people|men|women|children|staff|(?!(?:was|has|does|its|his|as|is)\b)[a-z]+[^\Wsu]s)\b"
)


def unit_at(text: str, position: int) -> tuple[Unit, int] | None:
    """The unit of a number that ends at this position, and where that unit ends."""
    found = _UNIT_AFTER_NUMBER.match(text, position)
    return (read_unit(found["unit"]), found.end()) if found else None


def read_unit(spelling: str) -> Unit:
    """The unit for a match of `UNIT`."""
    return _UNITS.get(spelling) or _UNITS.get(spelling.lower(), Unit(None))


def counts_something(text: str, position: int) -> bool:
    """Whether an English plural follows this position."""
    return bool(_COUNTED.match(text, position))
