"""Finding proper names, and telling whether two spellings name one thing."""

import re
from functools import lru_cache

from verdictgate.text.language import HAN, has_han
from verdictgate.text.sentences import Span
from verdictgate.text.terms import STOP_WORDS, fold, split_words

_CAPITALISED = rf"(?:[A-ZÀ-ÖØ-ÞĀ-Ž]\.|(?:[a-z]?[A-ZÀ-ÖØ-ÞĀ-Ž])(?:[^\W_{HAN}]|-(?=\w))*)"
_LATIN_NAME = re.compile(
    rf"(?<![A-Za-z]){_CAPITALISED}(?:(?: (?:of|de|van|von|la|del|&) | |’|'){_CAPITALISED}){{0,6}}"
)
_MARKED_NAME = re.compile(r"(?<=《)[^《》]{1,40}(?=》)")
_HAN_RUN = re.compile(f"[{HAN}·•]+")
# Jieba's tags for people (nr), places (ns), organisations (nt) and other names (nz).
_NAME_TAGS = frozenset({"nr", "nrt", "nrfg", "ns", "nt", "nz"})
_DIGITS = re.compile(r"\d+")
_NOT_LETTER = re.compile(r"[\W_]+")
# Two Chinese spellings are one name if the longer has over this share of the shorter's
# pairs of characters.
_SHARED_PAIRS = 0.5
# These endings say what kind of thing is named. The tagger takes many such names for people's.
_KINDS_OF_THING = tuple("省市区县镇乡村州岛港湖河路站队牌")


def find_names(text: str) -> list[Span]:
    """Capitalised runs, 《titles》, and what the Chinese tagger takes for a name."""
    names = [span for found in _LATIN_NAME.finditer(text) if (span := _less_opener(found))]
    if has_han(text):
        names += [found.span() for found in _MARKED_NAME.finditer(text)]
        for run in _HAN_RUN.finditer(text):
            names += _tagged_names(run[0], run.start())
    return names


def _less_opener(found: re.Match[str]) -> Span | None:
    """A sentence's "The" or "Who" has a capital but is no part of the name."""
    first, _, rest = found[0].partition(" ")
    if first.lower() not in STOP_WORDS or (first.isupper() and len(first) > 1):
        return found.span()
    return (found.end() - len(rest), found.end()) if rest else None


def _tagged_names(chinese: str, at: int) -> list[Span]:
    import rjieba

    names: list[Span] = []
    joined_until = -1
    for word, tag in rjieba.tag(chinese):
        end = at + len(word)
        if tag in _NAME_TAGS:
            names.append((names.pop()[0] if at == joined_until else at, end))
            joined_until = end
        elif word in "·•" and at == joined_until:
            joined_until = end
        at = end
    return names


@lru_cache(maxsize=1024)
def same_name(one: str, other: str) -> bool:
    """Whether one is a short form, an acronym or another transliteration of the other."""
    one, other = fold(one), fold(other)
    numbers = _DIGITS.findall(one), _DIGITS.findall(other)
    if all(numbers) and numbers[0] != numbers[1]:
        return False
    short, long = sorted((_NOT_LETTER.sub("", one), _NOT_LETTER.sub("", other)), key=len)
    if _are_two_people(short, long):
        return False
    if has_han(short):
        pairs = {short[at : at + 2] for at in range(max(1, len(short) - 1))}
        return sum(pair in long for pair in pairs) > _SHARED_PAIRS * len(pairs)
    few, many = sorted(([word.stem for word in split_words(n)] for n in (one, other)), key=len)
    initials = "".join(stem[0] for stem in many)
    return short in (long, initials) or bool(few and set(few) <= set(many))


def _are_two_people(short: str, long: str) -> bool:
    """王明 is not short for 王明华, as 北京 is for 北京市."""
    if (len(short), len(long)) != (2, 3) or not has_han(short) or not long.startswith(short):
        return False
    if long.endswith(_KINDS_OF_THING):
        return False
    import rjieba

    first, *others = (tag for _, tag in rjieba.tag(long))
    return first.startswith("nr") and _NAME_TAGS.issuperset(others)
