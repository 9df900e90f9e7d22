"""Every sentence of a case's hits, indexed by the question's terms."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

from verdictgate.arbitration.evidence import Evidence, Field
from verdictgate.arbitration.question import Question
from verdictgate.text.language import has_han
from verdictgate.text.sentences import split_sentences
from verdictgate.text.tables import is_row
from verdictgate.text.terms import Word, find_term, fold, split_words, stems_of

_SALIENT = re.compile(r"[A-Z0-9]\w*(?:[.,]\d+)*")
_FIELDS: tuple[Field, ...] = ("title", "text")


@dataclass(frozen=True, eq=False)
class Sentence:
    """A sentence, table row, snippet fragment or title: the least that can be quoted."""

    number: int
    """Its place in the index."""
    evidence: Evidence
    field: Field
    start: int
    """In the field's plain text."""
    end: int

    @cached_property
    def text(self) -> str:
        return self.evidence.plain(self.field).text[self.start : self.end]

    @cached_property
    def words(self) -> list[Word]:
        return split_words(self.text)

    @property
    def is_row(self) -> bool:
        return is_row(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems_of(self.text)

    @cached_property
    def salient(self) -> frozenset[str]:
        """The stems that could be part of a name or a figure: all but lower-case words."""
        return self.stems if has_han(self.text) else stems_of(" ".join(_SALIENT.findall(self.text)))


class SentenceIndex:
    """Arrays with a row for each sentence. Only the few that are asked for become objects."""

    def __init__(self, question: Question, evidence: list[Evidence]) -> None:
        self.evidence = evidence
        self._sentences: dict[int, Sentence] = {}
        # Two texts for each hit. Offsets count through them all, as if they stood in a row.
        texts = [item.plain(field).text for item in evidence for field in _FIELDS]
        firsts = [first for item in evidence for first in (0, item.text_start)]
        spans = list(map(split_sentences, texts, firsts))
        self._text = np.repeat(np.arange(len(texts)), list(map(len, spans)))
        self._spans = np.fromiter(chain.from_iterable(chain(*spans)), np.int64).reshape(-1, 2)
        offsets = list(accumulate((len(text) + 1 for text in texts), initial=0))
        self._starts, self._ends = self._spans.T + np.array(offsets)[self._text]
        self.hit = self._text // len(_FIELDS)
        """For each sentence, the place of its hit in `evidence`."""
        self.in_title = self._text % len(_FIELDS) == _FIELDS.index("title")
        self.length = self._ends - self._starts
        self.matches = list(map(self._in_sentences, _find_terms(question.terms, texts, offsets)))
        """For each term: the offsets of its matches, and their sentences."""

    def __len__(self) -> int:
        return len(self._text)

    def __getitem__(self, number: int) -> Sentence:
        if number not in self._sentences:
            place, field = divmod(self._text.item(number), len(_FIELDS))
            item, span = self.evidence[place], self._spans[number].tolist()
            self._sentences[number] = Sentence(number, item, _FIELDS[field], *span)
        return self._sentences[number]

    def beside(self, sentence: Sentence, step: int) -> Sentence | None:
        """The next (1) or previous (-1) sentence of the same field."""
        number = sentence.number + step
        if 0 <= number < len(self) and self._text[number] == self._text[sentence.number]:
            return self[number]
        return None

    def header_of(self, row: Sentence) -> Sentence:
        """The first row of its table."""
        while (above := self.beside(row, -1)) and above.is_row:
            row = above
        return row

    def _in_sentences(self, found: list[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        offsets = np.array(found, dtype=np.int64)
        numbers = np.searchsorted(self._starts, offsets, side="right") - 1
        inside = (numbers >= 0) & (offsets < self._ends[numbers])
        return offsets[inside], numbers[inside]

    @cached_property
    def holds(self) -> NDArray[np.bool_]:
        """Whether each sentence (a row) has each term of the question (a column)."""
        holds = np.zeros((len(self), len(self.matches)), dtype=bool)
        for term, (_, numbers) in enumerate(self.matches):
            holds[numbers, term] = True
        return holds

    @cached_property
    def idf(self) -> NDArray[np.float64]:
        """How rare each term is, by Lucene's formula. The classic one is zero or negative over
        two or three sentences."""
        found = self.holds.sum(axis=0)
        return np.asarray(np.log1p((len(self) - found + 0.5) / (found + 0.5)))

    def bm25(self) -> NDArray[np.float64]:
        documents: dict[int, list[int]] = {}
        for term, (_, numbers) in enumerate(self.matches):
            for number in numbers.tolist():
                documents.setdefault(number, []).append(term)
        scores = np.zeros(len(self))
        if documents:
            # The ranker is given only the matches, so it must be told the true statistics.
            ranker = BM25Okapi(list(documents.values()), b=0.4)
            ranker.doc_len, ranker.avgdl = self.length[list(documents)], self.length.mean()
            ranker.idf = dict(enumerate(self.idf))
            scores[list(documents)] = ranker.get_scores(range(len(self.matches)))
        return scores


def _find_terms(terms: tuple[str, ...], texts: list[str], offsets: list[int]) -> list[list[int]]:
    """A text at a time: joined, one emoji anywhere would widen them all to four bytes a letter."""
    found: list[list[int]] = [[] for _ in terms]
    for folded, offset in zip(map(fold, texts), offsets, strict=False):
        for term, places in zip(terms, found, strict=True):
            for at in find_term(term, folded):
                places.append(offset + at)
    return found
