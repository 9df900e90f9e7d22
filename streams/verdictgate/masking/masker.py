"""Masking under a policy."""

import re
from functools import lru_cache

from verdictgate.masking.allowed import AllowList
from verdictgate.masking.columns import table_start
from verdictgate.masking.folding import Folded
from verdictgate.masking.scan import scan
from verdictgate.masking.spans import KINDS, Span, hide
from verdictgate.policy.masking import MaskingKeys

CONTEXT_CHARS = 200
"""How far to read on each side of a slice: room for a long address and its cue."""

_MAX_REMEMBERED_CHARS = 4_000
_USERINFO = re.compile(r"^((?:[A-Za-z][A-Za-z0-9+.-]*:)?//)[^/?#]*@")
_PLUS_FOR_A_SPACE = re.compile(r"(?<=[^=:])\+(?![\w.-]{1,64}(?:@|%40))")


class Masker:
    """Finds and hides the classes of personal data that a policy names."""

    def __init__(self, policy: MaskingKeys) -> None:
        masking = policy.masking
        classes = masking.classes if masking.enabled else ()
        self._kinds = {kind for name in classes for kind in KINDS[name]}
        self._allowed = AllowList(masking.allow)

    def spans(self, text: str) -> list[Span]:
        """What `mask` would hide, sorted and without overlaps."""
        if not self._kinds:
            return []
        find = _find_again if len(text) <= _MAX_REMEMBERED_CHARS else _find
        return [
            span
            for span, value in find(text)
            if span.type in self._kinds and not self._allowed.covers(span.type, value)
        ]

    def mask(self, text: str) -> str:
        return hide(text, self.spans(text))

    def mask_slice(self, text: str, start: int, end: int) -> str:
        """`text[start:end]`, masked in the light of what surrounds it.

        A label before the slice counts, as do the headings of its table, and a value that its
        edge cuts is hidden all the same.
        """
        piece = text[start:end]
        lead = max(min(start, CONTEXT_CHARS), start - table_start(text, start))
        clipped = (
            Span(max(span.start - lead, 0), min(span.end - lead, len(piece)), span.type)
            for span in self.spans(text[start - lead : end + CONTEXT_CHARS])
        )
        return hide(piece, (span for span in clipped if span.start < span.end))

    def mask_url(self, url: str) -> str:
        """The URL, masked and without its user name and password. The rest keeps its spelling."""
        if not self._kinds:
            return url
        url = _USERINFO.sub(r"\1", url)
        path, mark, query = url.partition("?")
        return hide(url, self.spans(path + mark + _PLUS_FOR_A_SPACE.sub(" ", query)))


def _find(text: str) -> list[tuple[Span, str]]:
    """Personal data of every class, in order: where each value is, and its folded spelling."""
    folded = Folded(text)
    original = folded.original_offset
    return [
        (Span(original(at.start), original(at.end), at.type), folded.text[at.start : at.end])
        for at in sorted(scan(folded.text))
    ]


# One verdict repeats a quote, a title or a URL in its answer, citations and conflicts.
_find_again = lru_cache(maxsize=16)(_find)
