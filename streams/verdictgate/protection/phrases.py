"""Finding listed phrases, whatever their case, width, script, ending or punctuation."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

from verdictgate.text.language import HAN, has_han
from verdictgate.text.sentences import Span
from verdictgate.text.terms import fold, stem

# Chinese goes by characters, since where its words are cut depends on what stands around them.
_UNIT = re.compile(rf"[{HAN}]|\d+|[^\W\d_{HAN}]+")


def plain(text: str) -> str:
    """Folded and in simplified script, less compatibility forms and invisible characters."""
    if not text.isascii():
        text = "".join(map(_plain_char, unicodedata.normalize("NFKC", text)))
    return fold(text)


@lru_cache(maxsize=20_000)
def _plain_char(char: str) -> str:
    """One character at a time, so that a phrase is spelt alike in any surroundings."""
    if has_han(char):
        return _simplifier()(char)
    return "" if unicodedata.category(char) == "Cf" else char.replace("’", "'")


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


def _units(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, _UNIT.findall(plain(phrase))))


class Phrases:
    """A set of phrases. The time to search a text does not grow with their number."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = set(filter(None, map(_units, phrases)))
        self._lengths: dict[str, set[int]] = {}
        for phrase in self._phrases:
            self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def __contains__(self, phrase: str) -> bool:
        return _units(phrase) in self._phrases

    def occur_in(self, plain_text: str) -> bool:
        """Most texts have no word that starts a phrase, which is quicker to see."""
        units = map(stem, _UNIT.findall(plain_text)) if self._phrases else ()
        return not self._lengths.keys().isdisjoint(units) and any(self.spans(plain_text))

    def spans(self, plain_text: str) -> Iterator[Span]:
        """Every match in a text that has been through `plain`."""
        found = list(_UNIT.finditer(plain_text)) if self._phrases else []
        units = tuple(stem(unit[0]) for unit in found)
        for at, unit in enumerate(units):
            for length in self._lengths.get(unit, ()):
                if at + length <= len(units) and units[at : at + length] in self._phrases:
                    yield found[at].start(), found[at + length - 1].end()
