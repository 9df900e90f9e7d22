"""Cheap features of the sentences most likely to answer, before any neural model reads them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verdictgate.arbitration.question import Question
from verdictgate.arbitration.rankers import Columns, Floats, columns_of
from verdictgate.arbitration.sentences import Sentence, SentenceIndex
from verdictgate.text.language import language_of, width
from verdictgate.text.periods import periods_differ

SHORTLIST = 32
# Two terms are neighbours if the second starts within this many characters of the first.
_ADJACENT_CHARS = 16
_NUMERAL = re.compile(
    r"\d|[二两三四五六七八九十]|(?:one|two|three|four|five|six|seven|eight|nine|ten)$"
)


@dataclass(frozen=True, slots=True)
class Shortlist:
    sentences: list[Sentence]
    wording: Columns
    """How each sentence's own words meet the question."""
    setting: Columns
    """Its form, age and rank, and what other hits say. These help to choose what to read, but
    would tell a model which kind of traffic it has, and not whether the sentence answers."""

    def rows_of(self, sentences: Iterable[Sentence]) -> list[int]:
        return [self.sentences.index(sentence) for sentence in sentences]


def shortlist(question: Question, index: SentenceIndex) -> Shortlist:
    overlap = _overlap(question, index)
    # The trees rate only the shortlist, so a rough sum has to choose it.
    match = overlap["bm25"] + overlap["nearby"] + 0.5 * overlap["with_title"]
    chosen = _best_matches(match, index)
    sentences = [index[number] for number in chosen.tolist()]
    # Term overlap says nothing about a sentence in the other language.
    foreign = np.array([language_of(s.text) != question.language for s in sentences])
    wording = {name: np.where(foreign, np.nan, column[chosen]) for name, column in overlap.items()}
    return Shortlist(
        sentences,
        wording | columns_of(_doubts(question, sentence) for sentence in sentences),
        _form(question, sentences, index) | _setting(question, sentences, match[chosen]),
    )


def _best_matches(match: Floats, index: SentenceIndex) -> NDArray[np.int64]:
    """Each hit's best sentence gets a head start, so that one long page cannot fill the list."""
    order = np.argsort(-match, kind="stable")
    _, firsts = np.unique(index.hit[order], return_index=True)
    lifted = match.copy()
    lifted[order[firsts]] += 1
    return np.sort(np.argsort(-lifted, kind="stable")[:SHORTLIST])


def _overlap(question: Question, index: SentenceIndex) -> Columns:
    """How much of the question each sentence has: alone, with its neighbours, title or page.

    Each mask has a column for each term. `page` and `title` have a row for each hit, and the
    others a row for each sentence.
    """
    holds, idf, hit = index.holds, index.idf, index.hit
    hits = len(index.evidence)

    def share(held: NDArray[np.bool_], weights: Floats) -> Floats:
        total = weights.sum()
        return held @ (weights / total) if total else np.full(len(held), np.nan)

    def among(terms: frozenset[str]) -> Floats:
        return np.array([float(term in terms) for term in question.terms])

    same_hit = (hit[1:] == hit[:-1])[:, None]
    before, after = np.zeros_like(holds), np.zeros_like(holds)
    before[1:], after[:-1] = holds[:-1] & same_hit, holds[1:] & same_hit
    page, title = np.zeros((2, hits, holds.shape[1]), dtype=bool)
    for term, (_, numbers) in enumerate(index.matches):
        page[hit[numbers], term] = True
        title[hit[numbers[index.in_title[numbers]]], term] = True
    bm25 = index.bm25()
    bm25 /= bm25.max() or 1
    page_best = np.zeros(hits)
    np.maximum.at(page_best, hit, bm25)
    even = np.ones(len(idf))
    covered, context = share(holds, even), holds | before | title[hit]
    return {
        "bm25": bm25,
        "page_bm25": page_best[hit],
        "terms": covered,
        "terms_behind_best": covered.max() - covered,
        "rare_terms": share(holds, idf),
        "focus": share(holds, among(question.focus) * idf),
        "names": share(context, among(question.names)),
        "context_terms": share(context, even),
        "terms_elsewhere": share(page.any(axis=0) & ~context, even),
        "nearby": np.nan_to_num(share(holds | before | after, idf)),
        "with_title": np.nan_to_num(share(holds | title[hit], idf)),
        "title": np.where(title.any(axis=1), share(title, idf), np.nan)[hit],
        "page": share(page, even)[hit],
        "phrases": _phrases(index),
    }


def _phrases(index: SentenceIndex) -> Floats:
    """The share of the question's neighbouring terms that are neighbours in the sentence too."""
    found = np.zeros(len(index))
    for (offsets, numbers), (following, _) in zip(index.matches, index.matches[1:], strict=False):
        if len(offsets) and len(following):
            places = np.minimum(np.searchsorted(following, offsets), len(following) - 1)
            gap = following[places] - offsets
            found[numbers[(gap > 0) & (gap <= _ADJACENT_CHARS)]] += 1
    return found / max(1, len(index.matches) - 1)


def _doubts(question: Question, sentence: Sentence) -> dict[str, float]:
    return {
        "is_question": sentence.text.endswith(("?", "？")),
        "other_period": periods_differ(question.text, sentence.text),
    }


def _form(question: Question, sentences: list[Sentence], index: SentenceIndex) -> Columns:
    terms = set(question.terms)
    numbers = np.array([sentence.number for sentence in sentences])

    def describe(sentence: Sentence) -> dict[str, float]:
        novel = sentence.stems - terms
        return {
            "width": width(sentence.text),
            "novel_words": len(novel),
            "new_capitals": len(sentence.salient - terms),
            "new_numbers": sum(map(bool, map(_NUMERAL.match, novel))),
        }

    return columns_of(map(describe, sentences)) | {
        "is_title": index.in_title[numbers].astype(np.float64),
        "position": (numbers - np.searchsorted(index.hit, index.hit[numbers])).astype(np.float64),
        "page_sentences": np.bincount(index.hit)[index.hit[numbers]].astype(np.float64),
        "asks": np.full(len(sentences), float(question.asks)),
        "question_terms": np.full(len(sentences), float(len(terms))),
    }


def _setting(question: Question, sentences: list[Sentence], match: Floats) -> Columns:
    ages = np.array([sentence.evidence.age for sentence in sentences], dtype=np.float64)
    newest = np.fmin.reduce(ages)
    return {
        "age": ages,
        "older_than_newest": ages - newest,
        "rank": np.array([float(sentence.evidence.retrieval.rank) for sentence in sentences]),
    } | _echoes(question, sentences, match)


def _echoes(question: Question, sentences: list[Sentence], match: Floats) -> Columns:
    """An answer tends to be a word that the question lacks and that good matches repeat."""
    weights = ((match / (match.max() or 1)) ** 3).tolist()  # Cubed, so that weak ones fade.
    novel = [sentence.stems.difference(question.terms) for sentence in sentences]
    heard: dict[str, float] = {}
    for stems, weight in zip(novel, weights, strict=True):
        for stem in stems:
            heard[stem] = heard.get(stem, 0.0) + weight

    def loudest(stems: frozenset[str], own: float) -> float:
        return max(map(heard.__getitem__, stems), default=own) - own

    echo = np.array(list(map(loudest, novel, weights)))
    names = (stems & sentence.salient for stems, sentence in zip(novel, sentences, strict=True))
    name_echo = np.array(list(map(loudest, names, weights)))
    return {
        "echo": echo / (echo.max() or 1),
        "name_echo": name_echo / (name_echo.max() or 1),
        "name_echo_weight": name_echo,
    }
