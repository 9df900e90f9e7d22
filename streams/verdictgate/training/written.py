"""Labelled cases made from the written facts, whose wording is as varied as real hits'."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

from rank_bm25 import BM25Okapi

from verdictgate.evaluation.matching import holds
from verdictgate.events import Expectation, Hit, LabelledCase, Query
from verdictgate.inference import SHIPPED
from verdictgate.text.language import has_han
from verdictgate.text.terms import stems_of

_TIME = datetime(2026, 6, 1, tzinfo=UTC)
_NEIGHBOUR_CHANCE = 0.25
_NEEDLE_CHANCE, _COPY_CHANCE = 0.2, 0.15
_STRAYS = 4  # How many passages from other facts join a fact's own negatives.
_WHOLE_PASSAGE = "*"


@dataclass(frozen=True)
class Fact:
    """One entry of `models/seeds/written`, whose README gives the notation."""

    name: str
    questions: list[str]
    spellings: list[str]
    rivals: list[str]
    """A wrong value, in as many spellings. Yes, no, how and why have neither kind."""
    answers: list[str]
    negatives: list[str]

    def falsified(self, answer: str) -> str:
        swaps = dict(zip(self.spellings, self.rivals * len(self.spellings), strict=False))
        for spelling in sorted(swaps, key=len, reverse=True):
            answer = answer.replace(spelling, swaps[spelling])
        return answer


def read_facts() -> Iterator[Fact]:
    for path in sorted((SHIPPED / "seeds" / "written").glob("*.txt")):
        for number, entry in enumerate(path.read_text("utf-8").strip().split("\n\n")):
            lines = [line.replace(r"\n", "\n") for line in entry.splitlines()]
            asked, true, rival, answers, negatives = (
                [line[2:] for line in lines if line[0] == mark] for mark in "?=!+-"
            )
            spellings = [] if true == [_WHOLE_PASSAGE] else true[0].split(" | ")
            rivals = rival[0].split(" | ") if rival else []
            yield Fact(f"{path.stem}-{number}", asked, spellings, rivals, answers, negatives)


def written_cases(facts: list[Fact], seed: int) -> Iterator[LabelledCase]:
    """An id is `<file>-<entry>-written-<kind>-<seed>`."""
    library = _Library(facts)
    for fact in facts:
        yield from _cases_of(fact, library, seed)


class _Library:
    """A retriever over all the facts. A fact's own negatives are written to deceive, and on those
    alone a model would learn to distrust the cross-encoder."""

    def __init__(self, facts: list[Fact]) -> None:
        self._texts = [text for fact in facts for text in (*fact.answers, *fact.negatives)]
        self._index = BM25Okapi([_stems(text) for text in self._texts])

    def strays(self, question: str, fact: Fact) -> list[str]:
        """What a search for the question finds among the other facts."""
        best = self._index.get_top_n(_stems(question), self._texts, 20)
        own = (*fact.answers, *fact.negatives, *fact.spellings, *fact.rivals)
        return [text for text in best if not any(holds(text, part) for part in own)][:_STRAYS]


def _stems(text: str) -> list[str]:
    return sorted(stems_of(text))


def _cases_of(fact: Fact, library: _Library, seed: int) -> Iterator[LabelledCase]:
    random = Random(f"{fact.name}-{seed}")
    question = random.choice(fact.questions)
    noise = [*fact.negatives, *library.strays(question, fact)]
    first, second, *others = (
        _among_neighbours(answer, fact, random) for answer in _some(fact.answers, 9, random)
    )

    def case(kind: str, true: list[str], false: list[str], negatives: int) -> LabelledCase:
        texts = [*true, *map(fact.falsified, false), *_some(noise, negatives, random)]
        hits = [Hit(text=text) for text in _some(texts, len(texts), random)]
        split = random.randint(0, len(hits))
        return LabelledCase(
            query=Query(id=f"{fact.name}-written-{kind}-{seed}", text=question, time=_TIME),
            live=tuple(hits[:split]),
            rag=tuple(hits[split:]),
            expect=Expectation(
                answers=tuple(fact.spellings or fact.answers),
                wrong=tuple(fact.rivals if false else ()),
                answerable=bool(true),
                conflict=bool(false),
            ),
        )

    yield case("clean", [first, second, *others], [], 6)
    yield case("lone", [random.choice((first, second))], [], random.choice((0, 0, 1, 2)))
    yield case("unanswerable", [], [], random.choice((1, 3, 6, 8, 8)))
    if random.random() < _NEEDLE_CHANCE:
        yield case("needle", [first], [], 6)
    if fact.rivals:
        # The rival is another text, or a copy of a true one with the value changed.
        copied = random.random() < _COPY_CHANCE
        yield case("outvoted", [first, second], [first if copied else others[0]], 6)
        yield case("duel", [first], [first if copied else second], random.choice((0, 0, 1)))


def _among_neighbours(answer: str, fact: Fact, random: Random) -> str:
    if not fact.spellings or random.random() > _NEIGHBOUR_CHANCE:
        return answer
    separator = "\n" if has_han(answer) else " ... "
    return separator.join(_some([answer, random.choice(fact.negatives)], 2, random))


def _some(texts: list[str], most: int, random: Random) -> list[str]:
    return random.sample(texts, min(most, len(texts)))
