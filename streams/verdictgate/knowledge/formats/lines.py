"""What the shape of a line shows, where no markup says it."""

import re
from itertools import pairwise

from verdictgate.text.language import has_han, width

MAX_TITLE_WIDTH = 60
FULL_LINE = 0.75
"""A line this much of the usual length was wrapped, and its paragraph goes on."""

ITEM = re.compile(r"\s*(?:[-*+•·▪◦]\s|\d+(?:[.)]\s|、)|[（(]\w[)）])")
SENTENCE_END = re.compile(r"[.!?:。！？：][\"”’)）]?$")

_SAYS_SOMETHING = re.compile(r"[.!;,。！；，]$|[:：|\n%$€£¥]")
_ENDS_ITS_LINE = re.compile(r"(?:  |[\\;；])$|[|\t]")
_STARTS_ITS_LINE = re.compile(r"\s*(?:[>|]|[^\W\da-z][\w ]{0,20}(?:: |：)|第.{1,5}[章节条])")


def is_title(line: str) -> bool:
    short = 0 < width(line) <= MAX_TITLE_WIDTH
    bullet = ITEM.match(line) and not line[0].isdigit()
    return short and not bullet and not _SAYS_SOMETHING.search(line.strip())


def glue(line: str, following: str) -> str:
    """What stood between two lines before they were wrapped."""
    return "" if has_han(line[-1:] + following[:1]) or re.search(r"\w-$", line) else " "


def unwrapped(paragraph: str) -> str:
    """Without the line breaks that wrapping put inside sentences, where a quote would be cut."""
    lines = paragraph.split("\n")
    full = max(MAX_TITLE_WIDTH, FULL_LINE * max(map(width, lines)))
    parts = lines[:1]
    for line, following in pairwise(lines):
        if width(line) >= full and _runs_on(line, following):
            parts[-1] = parts[-1].rstrip()
            parts += glue(parts[-1], following.lstrip()), following.lstrip()
        else:
            parts += "\n", following
    return "".join(parts)


def _runs_on(line: str, following: str) -> bool:
    ends = SENTENCE_END.search(line.rstrip()) or _ENDS_ITS_LINE.search(line)
    starts = ITEM.match(following) or _STARTS_ITS_LINE.match(following)
    return bool(following.strip()) and not (ends or starts)
