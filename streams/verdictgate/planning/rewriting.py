"""Turning a question into what a search engine wants, and nothing that it would obey."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from verdictgate.policy.connectors import Recency, Search
from verdictgate.text.language import HAN, has_han
from verdictgate.text.names import find_names
from verdictgate.text.sentences import Span
from verdictgate.text.terms import STOP_WORDS, split_words

# Brave's limits, and Tavily's. Google reads fewer words still.
MAX_CHARS = 400
MAX_WORDS = 50
MAX_NAME_WORDS = 4

# No token starts with a mark or holds a colon, so `site:`, `!bang` and `-word` become plain words.
_PART = rf"[^\W_{HAN}]+"
_TOKEN = re.compile(
    rf"[{HAN}]+|(?:(?<!\w)-(?=\d)|[$€£¥])?{_PART}(?:(?:[-_.'’&/]|,(?=\d{{3}})){_PART})*[+#%]{{0,2}}"
)
_QUOTED = re.compile(r'"([^"]{1,120})"|“([^“”]{1,120})”|《([^《》]{1,60})》|「([^「」]{1,60})」')
_OPERATORS = {"AND", "OR", "NOT"}
_TELLING = {"after", "before", "over", "up", "out", "年", "月", "日"}
_CONTRACTION = re.compile(r"['’](?:s|re|ve|d|ll)$")

_DATED = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)|\bago\b|years? (?:before|earlier)|历史上|年前")
# Each window is wide enough to hold the whole of the period that the cue names.
_RECENCY: dict[Recency, re.Pattern[str]] = {
    "year": re.compile(r"(?i)\b(?:this year|(?<!the )last month)\b|今年|上个月"),
    "month": re.compile(r"(?i)\b(?:this month|past month|(?<!the )last week)\b|本月|这个月|上周"),
    "week": re.compile(
        r"(?i)\b(?:this week|past week|yesterday|last night|latest news)\b"
        r"|昨[天日晚]|(?<![日成资])本周|这周|最新消息"
    ),
    "day": re.compile(
        r"(?i)\b(?:(?<!usa )today|tonight|this morning|breaking news)\b|今[天早晚]|今日(?!头条)"
    ),
}


class EngineQuery(NamedTuple):
    text: str
    recency: str | None = None
    """In the endpoint's own words."""


def rewrite(question: str, keys: Search, *, is_about_now: bool = True) -> list[EngineQuery]:
    """The query to send, then a broader one where there is one. None, if no word is left.

    An engine's date filter counts back from now, so a question about another time gets none.
    """
    keywords = keys.style == "keywords"
    narrow = list(_key_terms(question)) if keywords else []
    narrow = narrow or [_inert(token) for token in _TOKEN.findall(question)]
    broad = [term if term.startswith('"-') else term.strip('"') for term in narrow]
    sites = "" if keys.sites_parameter else _site_filter(keys.sites)
    period = recency(question) if keys.recency_parameter and is_about_now else None
    window = keys.recency_values.get(period, period) if period else None
    queries = EngineQuery(_fit(narrow, sites), window), EngineQuery(_fit(broad, sites))
    return list(dict.fromkeys(queries)) if narrow else []


def recency(question: str) -> Recency | None:
    """Only a named period sets one: what holds now may have been published years ago."""
    if _DATED.search(question):
        return None
    unquoted = _QUOTED.sub(" ", question)
    return next((period for period, cue in _RECENCY.items() if cue.search(unquoted)), None)


def _key_terms(question: str) -> Iterator[str]:
    position = 0
    for start, end in _phrases(question):
        if start >= position and (words := _TOKEN.findall(question[start:end])):
            yield from _loose_terms(question[position:start])
            phrase = " ".join(map(_inert, words)).replace('"', "")
            yield f'"{phrase}"'
            position = end
    yield from _loose_terms(question[position:])


def _phrases(question: str) -> list[Span]:
    """What the user quoted, and names of several words. Capitals At Every Word mark no name."""
    spans = [found.span() for found in _QUOTED.finditer(question)]
    if has_han(question) or any(word.islower() and len(word) > 1 for word in question.split()):
        spans += [
            (start, end)
            for start, end in find_names(question)
            if start and 1 < len(question[start:end].split()) <= MAX_NAME_WORDS
        ]
    return sorted(spans)


def _loose_terms(text: str) -> Iterator[str]:
    for place, token in enumerate(_TOKEN.findall(text)):
        word = _CONTRACTION.sub("", token)
        is_a_name = not word.islower() and word != "I" and (place > 0 or word[1:].isupper())
        if has_han(word):
            yield from _chinese_terms(word)
        elif is_a_name or word in _TELLING or word.lower() not in STOP_WORDS:
            yield _inert(word)


def _chinese_terms(run: str) -> list[str]:
    """Cut only where a stop word was: engines segment better with the context."""
    spans = [*((word.start, word.end) for word in split_words(run)), *find_names(run)]
    kept = {at for start, end in spans for at in range(start, end)}
    return "".join(c if at in kept or c in _TELLING else " " for at, c in enumerate(run)).split()


def _inert(token: str) -> str:
    """Spelt so that no engine takes it for an operator."""
    if token.startswith("-"):
        return f'"{token}"'
    return token.lower() if token in _OPERATORS else token


def _site_filter(sites: tuple[str, ...]) -> str:
    either = " OR ".join(f"site:{site}" for site in sites)
    return f"({either})" if len(sites) > 1 else either


def _fit(terms: list[str], sites: str) -> str:
    """A long message asks its question last, so the first words are the ones to go."""
    text = sites
    for term in reversed(terms):
        longer = f"{term} {text}".strip()
        if len(longer) > MAX_CHARS or len(longer.split()) > MAX_WORDS:
            return text if text != sites else longer[-MAX_CHARS:]
        text = longer
    return re.sub(r"(?<=\d) (?=[年月日])|(?<=[年月]) (?=\d)", "", text)
