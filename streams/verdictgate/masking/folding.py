"""One spelling for the rules to read, with the way back to the text's own offsets."""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from urllib.parse import unquote

_PERCENT = "%(?:25)?"  # A URL inside a URL is escaped twice.
_NEXT_BYTE = f"{_PERCENT}[89ABab][0-9A-Fa-f]"
_ESCAPED = (  # One character in UTF-8, after its first percent sign.
    f"(?:25)?(?:[2-7][0-9A-Fa-f]|[CDcd][0-9A-Fa-f]{_NEXT_BYTE}"
    f"|[Ee][0-9A-Fa-f](?:{_NEXT_BYTE}){{2}})"
)
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u202d\u2060\ufeff"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_SPACES = "\u00a0\u2002-\u200a\u202f\u3000"
# The full-width comma stays: it parts two numbers, where "," may join thousands.
_FULL_WIDTH = "\uff03-\uff0b\uff0d-\uff5e"
_VARIANT = re.compile(f"[%{_INVISIBLE}{_DASHES}{_SPACES}{_FULL_WIDTH}](?:(?<=%){_ESCAPED}|(?<!%))")


@lru_cache(maxsize=4096)
def _plain(variant: str) -> str:
    char = unquote(variant.replace("%25", "%"))
    if char in _INVISIBLE:
        return ""
    if char in _DASHES:
        return "-"
    return unicodedata.normalize("NFKC", char)[0]


class Folded:
    """A text with ASCII for full-width forms and percent escapes, less invisible characters."""

    def __init__(self, original: str) -> None:
        self._marks = [0]  # Offsets in the folded text from which on `_dropped` applies.
        self._dropped = [0]
        self.text = _VARIANT.sub(self._fold, original)

    def _fold(self, variant: re.Match[str]) -> str:
        plain = _plain(variant[0])
        if shorter_by := len(variant[0]) - len(plain):
            self._dropped.append(self._dropped[-1] + shorter_by)
            self._marks.append(variant.end() - self._dropped[-1])
        return plain

    def original_offset(self, offset: int) -> int:
        return offset + self._dropped[bisect_right(self._marks, offset) - 1]
