"""Labelled cases as the models will meet them: often with less than the labeller had."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from zlib import crc32

import numpy as np

from verdictgate.arbitration.passages import Passage
from verdictgate.evaluation.matching import holds
from verdictgate.events import CHANNELS, Expectation, LabelledCase, Level, Observed
from verdictgate.text.language import HAN, has_han, width
from verdictgate.text.terms import fold

FOLDS = 4
DROP_CHANCE = 0.4
DROPPED_FIELDS = {"published_at": None, "url": None, "title": ""}
# The ways in which a varied case is read, and how often: as usual, by the multilingual model
# whatever its language, with no cross-encoder, or by one that gives no states for the probe.
_VARIANTS = {"usual": 0.2, "multilingual": 0.35, "unread": 0.35, "no_probe": 0.1}
_VARIED_COPY_WEIGHT = 0.5
_GENERATED_SHARE_VARIED = 0.25
_LONGEST_VALUE_WIDTH = 45


@dataclass(frozen=True, slots=True)
class Example:
    case: LabelledCase
    fold: int
    weight: float
    generated: bool
    variant: str | None = None
    """None for the case as it was given."""


def given_examples(cases: Iterable[LabelledCase], random: Random) -> Iterator[Example]:
    """Each case as it is, and once more with fields dropped, since real hits often lack them."""
    for case in cases:
        part = _fold_of(case.query.text)
        yield Example(case, part, 1.0, generated=False)
        variant = _draw_variant(random)
        yield Example(
            _vary(_thin(case, random), variant), part, _VARIED_COPY_WEIGHT, False, variant
        )


def generated_examples(
    cases: Iterable[LabelledCase], weight: float, random: Random
) -> Iterator[Example]:
    """A topic stays in one fold, so that no model is judged on wording that it was taught."""
    for case in cases:
        variant = _draw_variant(random) if random.random() < _GENERATED_SHARE_VARIED else None
        topic = case.query.id.rsplit("-", 3)[0]
        yield Example(_vary(case, variant), _fold_of(topic), weight, True, variant)


def _fold_of(key: str) -> int:
    return crc32(key.encode()) % FOLDS


def _draw_variant(random: Random) -> str:
    return random.choices(list(_VARIANTS), list(_VARIANTS.values()))[0]


def _vary(case: LabelledCase, variant: str | None) -> LabelledCase:
    level = Level.NO_NEURAL if variant == "unread" else Level.FULL
    return case.model_copy(update={"observed": Observed(level=level)})


def _thin(case: LabelledCase, random: Random) -> LabelledCase:
    """A field goes from all of a case's hits, from some, or from none."""
    chances = {
        name: random.choice((0.5, 1.0)) if random.random() < DROP_CHANCE else 0.0
        for name in DROPPED_FIELDS
    }
    sides: dict[str, object] = {
        channel: tuple(
            hit.model_copy(
                update={
                    n: blank for n, blank in DROPPED_FIELDS.items() if random.random() < chances[n]
                }
            )
            for hit in case.side(channel) or ()
        )
        for channel in CHANNELS
    }
    return case.model_copy(update=sides)


def is_true(expect: Expectation, text: str) -> float:
    """1 or 0; NaN where a case says only what is wrong, and this text is not that."""
    if any(holds(text, answer) for answer in expect.answers):
        return 1.0
    only_wrong = not expect.answers and expect.answerable is None
    return np.nan if only_wrong and not any(holds(text, wrong) for wrong in expect.wrong) else 0.0


def answers(expect: Expectation, text: str) -> float:
    """Whether a text answers the question at all, rightly or as the other side of a conflict."""
    rival = expect.conflict and any(holds(text, wrong) for wrong in expect.wrong)
    return 1.0 if rival else is_true(expect, text)


def disagree(expect: Expectation, one: str, other: str) -> float:
    """Whether two texts are the two sides of a conflict. NaN where conflicts are not labelled."""
    if expect.conflict is None:
        return np.nan
    truths = is_true(expect, one), is_true(expect, other)
    return float(truths[0] != truths[1] and answers(expect, one) == answers(expect, other))


def answer_spans(expect: Expectation, passage: Passage) -> list[tuple[int, int]]:
    """Where the values stand. A label as long as a sentence points at nothing in particular."""
    values = (*expect.answers, *(expect.wrong if expect.conflict else ()))
    patterns = [_pattern(value) for value in values if 0 < width(value) <= _LONGEST_VALUE_WIDTH]
    text = fold(passage.text)
    return [found.span() for pattern in patterns for found in re.finditer(pattern, text)]


def _pattern(value: str) -> str:
    words = re.findall(r"\w+", re.sub(r"^(?:the|an?) ", "", fold(value))) or [re.escape(value)]
    body = r"\W{0,3}".join(words)
    return body if has_han(value) else rf"(?<![^\W{HAN}]){body}(?![^\W{HAN}])"
