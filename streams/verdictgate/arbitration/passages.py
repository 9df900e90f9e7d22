"""Choosing the few passages that the cross-encoder has time to read."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from verdictgate.arbitration.evidence import Evidence
from verdictgate.arbitration.question import Question
from verdictgate.arbitration.rankers import Floats
from verdictgate.arbitration.sentences import Sentence, SentenceIndex
from verdictgate.text.language import width
from verdictgate.text.terms import stems_of

# Widths are on the scale of `text.language.width`: about a letter each.
PASSAGE_WIDTH = 200
TITLE_WIDTH = 120
WIDTH_OF_TOKEN = 4.3
# Once `FIRST_TOKENS` are spent, a sentence is read only if its promise reaches both floors.
FIRST_TOKENS = 80
LEAST_PROMISE = 0.04
LEAST_SHARE_OF_BEST = 0.15
# Reading more of one page or site teaches less, and must not crowd out a dissenting source. So a
# sentence's promise is multiplied by these for each passage already taken from there.
SAME_HIT, SAME_SITE = 0.8, 0.85
# And by this while nothing of its `_kind` has been taken.
FIRST_OF_ITS_KIND = 2.0


@dataclass(frozen=True, eq=False)
class Passage:
    """A promising sentence with as many of its neighbours as fit, and its title if that helps."""

    sentences: tuple[Sentence, ...]
    heading: str

    @property
    def evidence(self) -> Evidence:
        return self.sentences[0].evidence

    @cached_property
    def text(self) -> str:
        first, last = self.sentences[0], self.sentences[-1]
        return self.heading + self.evidence.plain(first.field).text[first.start : last.end]

    @cached_property
    def stems(self) -> frozenset[str]:
        """Of its sentences and heading, and of its hit's title whether that is read or not."""
        title = stems_of(f"{self.evidence.title.text[: 2 * TITLE_WIDTH]} {self.heading}")
        return title.union(*(sentence.stems for sentence in self.sentences))

    def offset_of(self, sentence: Sentence) -> int:
        return len(self.heading) + sentence.start - self.sentences[0].start


def choose_passages(
    question: Question,
    index: SentenceIndex,
    sentences: list[Sentence],
    promise: Floats,
    budget: int,
) -> list[Passage]:
    """The most promising first, until `budget` tokens are spent. There is always one."""
    floor, spent = max(LEAST_PROMISE, LEAST_SHARE_OF_BEST * promise.max()), 0
    waiting: dict[Sentence, float] = dict(zip(sentences, promise.tolist(), strict=True))
    passages: list[Passage] = []
    taken: set[Sentence] = set()
    seen: Counter[object] = Counter()

    def worth(sentence: Sentence) -> float:
        item = sentence.evidence
        lift = 1.0 if seen[_kind(item)] else FIRST_OF_ITS_KIND
        same_site = seen[item.standing.site] if item.standing.site else 0
        return waiting[sentence] * lift * SAME_HIT ** seen[item] * SAME_SITE**same_site

    while waiting:
        passage = _grow(max(waiting, key=worth), question, index, taken)
        # Reading the same words again is free: a copy still needs its citation.
        if all(passage.text != earlier.text for earlier in passages):
            spent += round((width(question.text) + width(passage.text)) / WIDTH_OF_TOKEN)
            if passages and spent > budget:
                break
        passages.append(passage)
        taken.update(passage.sentences)
        item = passage.evidence
        seen.update([item, item.standing.site, _kind(item)])
        least = floor if spent > FIRST_TOKENS else 0
        waiting = {s: p for s, p in waiting.items() if s not in taken and p >= least}
    return passages


def _kind(item: Evidence) -> tuple[str, bool]:
    """The tree compares live with RAG and favours the whitelist, so it needs the best of each."""
    return item.channel, item.standing.whitelisted


def _grow(
    seed: Sentence, question: Question, index: SentenceIndex, taken: set[Sentence]
) -> Passage:
    """The seed with up to two neighbours on each side, or a table row with its header."""
    if seed.is_row and (header := index.header_of(seed)) is not seed:
        return Passage((seed,), f"{header.text[:TITLE_WIDTH]}\n")  # Other rows would only mislead.
    sentences, room = [seed], PASSAGE_WIDTH - width(seed.text)
    for step in (-1, 1, -1, 1):
        neighbour = index.beside(sentences[0 if step < 0 else -1], step)
        free = neighbour and neighbour not in taken and not neighbour.is_row
        if neighbour and free and width(neighbour.text) < room:
            sentences.insert(0 if step < 0 else len(sentences), neighbour)
            room -= width(neighbour.text) + 1
    title = seed.evidence.title.text.strip() if seed.field == "text" else ""
    missing = set(question.terms).difference(*(sentence.stems for sentence in sentences))
    helps = width(title) <= TITLE_WIDTH and not missing.isdisjoint(stems_of(title))
    return Passage(tuple(sentences), f"{title}: " if helps else "")
