"""Cutting text into sentences, table rows and snippet fragments."""

import re
from collections.abc import Iterator

from verdictgate.text.language import width

Span = tuple[int, int]

MAX_SENTENCE_WIDTH = 400

# Every alternative starts with a mark from one class, which lets `re` skip ahead quickly.
_BREAK = re.compile(
    r"""[.!?。！？…\n\u3000](?:
        (?<=[。！？]) [。！？”’」』）]* (?P<after_chinese>\s*)
      # A line break, unless the next line carries on a hard-wrapped paragraph.
      | (?<=\n) (?![a-z]+\b(?:[^:|\n]{30}|[^:|\n]*\.(?!\S))) (?P<line>\s*)
      | (?<=\u3000) (?P<indent>\u3000+)
      | (?:(?<=\s\.)\.\.|(?<=\s…)) (?P<elision>\s*)
      | (?<=[.!?…]) ["”’')\]]{0,3} (?P<space>[^\S\n]+) (?![a-z\s])
    )""",
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|St|Mt|Ft|Jr|Sr|Inc|Corp|Co"
    r"|Ltd|Bros|No|Art|Sec|Fig|Vol|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|vs?|approx|e\.g"
    r"|i\.e|[ap]\.m)|(?:^|\n)\d\d?)\.$"
)
_CLAUSE_ENDS = (re.compile(r".*[;；]", re.S), re.compile(r".*(?:, |，|、|\|)", re.S))
_WORD_END = re.compile(r".*\s", re.S)


def split_sentences(text: str, start: int = 0) -> list[Span]:
    """Trimmed, non-empty spans in order, none wider than `MAX_SENTENCE_WIDTH`."""
    spans: list[Span] = []
    for end, following in _breaks(text, start):
        sentence = text[start:end]
        trimmed = sentence.strip()
        if trimmed:
            start += sentence.index(trimmed[0])
            # No character is wider than 4, so most sentences need no measuring.
            if len(trimmed) * 4 <= MAX_SENTENCE_WIDTH or width(trimmed) <= MAX_SENTENCE_WIDTH:
                spans.append((start, start + len(trimmed)))
            else:
                spans += _clauses(text, start, start + len(trimmed))
        start = following
    return spans


def _breaks(text: str, start: int) -> Iterator[Span]:
    """Where each sentence ends, and where the next may start."""
    for found in _BREAK.finditer(text, start):
        kind, mark = found.lastgroup or "", found.start()
        if kind == "elision":
            yield mark, found.end()
        elif kind != "space" or not _ABBREVIATION.search(text, max(0, mark - 7), mark + 1):
            yield found.start(kind), found.end()
    yield len(text), len(text)


def _clauses(text: str, start: int, end: int) -> Iterator[Span]:
    """Cut an overlong sentence at the strongest pause in the second half of what fits."""
    while start < end:
        ahead = text[start : min(end, start + MAX_SENTENCE_WIDTH)]
        fits = ahead.encode()[:MAX_SENTENCE_WIDTH].decode(errors="ignore")
        if start + len(fits) < end:
            pauses = (pause.match(fits, len(fits) // 2) for pause in (*_CLAUSE_ENDS, _WORD_END))
            fits = next((fits[: found.end()] for found in pauses if found), fits)
        if clause := fits.strip():
            first = start + fits.index(clause[0])
            yield first, first + len(clause)
        start += len(fits)
