"""Training the rankers, one stage after another.

A stage learns from what the stages before it made of cases that they had not seen. So there is a
set of models for each fold, trained on the other folds, beside the set that learns from them all.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verdictgate.arbitration import Arbiter
from verdictgate.arbitration.credibility import credibility_features
from verdictgate.arbitration.disputes import dispute_features
from verdictgate.arbitration.findings import relevance_features
from verdictgate.arbitration.hearing import Bench, Hearing
from verdictgate.arbitration.question import Asks
from verdictgate.arbitration.rankers import Columns, Floats, Rankers
from verdictgate.evaluation.matching import is_right
from verdictgate.events import Expectation, Verdict
from verdictgate.inference import CrossEncoder, Reading
from verdictgate.policy import Policy
from verdictgate.text.language import LANGUAGES, Language
from verdictgate.text.sentences import Span
from verdictgate.training.examples import FOLDS, Example, answer_spans, answers, disagree, is_true
from verdictgate.training.fitting import Table, fit_calibration, fit_forest, fit_probe

_UNCALIBRATED = {"all_quoted": 1.0}
# How firmly a calibration is held to where it started: a few cases must not undo thousands.
_PULL_FROM_SCRATCH, _PULL_TO_BASE = 1.0, 20.0
# Most tokens are no part of an answer, so the probe learns from only these shares of them.
_PASSAGES_WITHOUT_ANSWER, _TOKENS_OUTSIDE_ANSWER = 0.3, 0.5
# Generated cases are harder than traffic, so they calibrate only a language that has no other.
_GENERATED_IN_CALIBRATION = 0.2

Rows = tuple[Columns, list[float]]
Progress = Callable[[Sequence[Hearing], str], Iterable[Hearing]]


@dataclass
class _Stored:
    """An encoder that reads each pair once, and keeps its states at half size.

    Without `keep_states` it gives none, so that the trees learn to do without the probe.
    """

    encoder: CrossEncoder
    keep_states: bool
    memory: dict[tuple[str, str, str], Reading]

    def __post_init__(self) -> None:
        self.name = self.encoder.name

    def read(self, question: str, passages: Sequence[str]) -> list[Reading]:
        readings = [self._recall(question, passage) for passage in passages]
        return readings if self.keep_states else [replace(r, states=None) for r in readings]

    def _recall(self, question: str, passage: str) -> Reading:
        if (key := (self.name, question, passage)) not in self.memory:
            (reading,) = self.encoder.read(question, [passage])
            states: Any = None if reading.states is None else reading.states.astype(np.float16)
            self.memory[key] = replace(reading, states=states)
        return self.memory[key]


class Trainer:
    """With a `base`, its probes stay and its trees and calibration are adapted."""

    def __init__(
        self,
        examples: list[Example],
        policy: Policy,
        base: Rankers | None,
        seed: int,
        progress: Progress,
    ) -> None:
        self._base, self._seed, self._progress = base, seed, progress
        self._memory: dict[tuple[str, str, str], Reading] = {}
        start = base or Rankers(calibration=dict.fromkeys(LANGUAGES, _UNCALIBRATED))
        self._sets = [deepcopy(start) for _ in range(FOLDS + 1)]
        """One for each fold, which learns from the other folds, and last the one that is saved."""
        self._arbiters = [Arbiter(policy, rankers) for rankers in self._sets[:FOLDS]]
        self._examples = {
            Hearing(example.case, self._bench(example)): example for example in examples
        }

    def train(self) -> Rankers:
        self._fit_forest("shortlist", _shortlist_rows)
        if self._base is None:
            self._fit_probes()
        self._fit_forest("relevance", _relevance_rows)
        self._fit_forest("dispute", _dispute_rows)
        self._fit_forest("credibility", _credibility_rows)
        self._calibrate()
        return self._sets[FOLDS]

    def held_out_verdicts(self) -> Iterator[tuple[Example, Verdict]]:
        """After `train`: each unvaried case, decided by the models that did not learn from it."""
        for hearing, example in self._examples.items():
            if example.variant is None:
                vars(hearing).pop("ruling", None)  # It was made before the calibration.
                yield example, self._arbiters[example.fold].conclude(hearing)

    def _bench(self, example: Example) -> Bench:
        bench = self._arbiters[example.fold].bench

        def encoder_for(language: Language) -> CrossEncoder:
            encoder = bench.encoder_for("zh" if example.variant == "multilingual" else language)
            return _Stored(encoder, example.variant != "no_probe", self._memory)

        return replace(bench, encoder_for=encoder_for)

    def _hearings(self, stage: str) -> Iterator[tuple[Hearing, Example]]:
        with_text = [hearing for hearing in self._examples if len(hearing.index)]
        return ((hearing, self._examples[hearing]) for hearing in self._progress(with_text, stage))

    def _fit_forest(self, name: str, rows_of: Callable[[Hearing, Expectation], Rows]) -> None:
        every = ((rows_of(hearing, e.case.expect), e) for hearing, e in self._hearings(name))
        if not (found := [(rows, example) for rows, example in every if rows[1]]):
            return
        table, folds = _stack(found)
        base = self._base.forests[name] if self._base else None
        for fold, rankers in enumerate(self._sets):
            if (keep := (folds != fold) & ~np.isnan(table.labels)).any():
                rankers.forests[name] = fit_forest(name, table.rows(keep), base, self._seed)

    def _fit_probes(self) -> None:
        random = np.random.default_rng(self._seed)
        tokens: dict[str, list[tuple[np.ndarray, np.ndarray, np.ndarray]]] = {}
        seen: set[int] = set()
        for hearing, example in self._hearings("probe"):
            if hearing.question.asks is Asks.YES_NO:
                continue
            for passage, reading in zip(hearing.passages, hearing.readings or (), strict=False):
                spans = answer_spans(example.case.expect, passage)
                # Generated wording repeats, and must not outweigh the real.
                wanted = (1.0 if spans else _PASSAGES_WITHOUT_ANSWER) * min(1, 2 * example.weight)
                if (
                    reading.states is not None
                    and id(reading) not in seen
                    and random.random() < wanted
                ):
                    seen.add(id(reading))
                    labels = _tokens_within(spans, reading)
                    kept = labels | (random.random(len(labels)) < _TOKENS_OUTSIDE_ANSWER)
                    row = reading.states[kept], labels[kept], np.full(kept.sum(), example.fold)
                    tokens.setdefault(hearing.encoder.name, []).append(row)
        for name, rows in tokens.items():
            states, labels, folds = map(np.concatenate, zip(*rows, strict=True))
            for fold, rankers in enumerate(self._sets):
                keep = folds != fold
                rankers.probes[name] = fit_probe(states[keep], labels[keep], self._seed)

    def _calibrate(self) -> None:
        answered: dict[Language, list[tuple[Rows, Example]]] = {}
        for hearing, example in self._hearings("calibration"):
            if hearing.ruling:
                rows = _calibration_rows(hearing, example.case.expect)
                weight = example.weight * (_GENERATED_IN_CALIBRATION if example.generated else 1)
                weighed = replace(example, weight=weight)
                answered.setdefault(hearing.question.language, []).append((rows, weighed))
        pull = _PULL_TO_BASE if self._base else _PULL_FROM_SCRATCH
        for language, rows_by_example in answered.items():
            table, folds = _stack(rows_by_example)
            shares = table.features.pop("share")
            for fold, rankers in enumerate(self._sets):
                keep = (folds != fold) & ~np.isnan(table.labels)
                start = rankers.calibration[language]
                rankers.calibration[language] = fit_calibration(
                    table.rows(keep), shares[keep], start, pull
                )


def _tokens_within(spans: list[Span], reading: Reading) -> NDArray[np.bool_]:
    starts, ends = reading.offsets.T
    within = np.zeros(len(starts), dtype=bool)
    for start, end in spans:
        within |= (starts < end) & (ends > start)
    return within


def _stack(rows_by_example: list[tuple[Rows, Example]]) -> tuple[Table, Floats]:
    """One table, and the fold of each of its rows."""
    rows, examples = zip(*rows_by_example, strict=True)
    features, labels = zip(*rows, strict=True)
    counts = [len(own) for own in labels]
    table = Table(
        {name: np.concatenate([own[name] for own in features]) for name in features[0]},
        np.concatenate(labels),
        np.repeat([example.weight for example in examples], counts),
    )
    return table, np.repeat([example.fold for example in examples], counts)


def _shortlist_rows(hearing: Hearing, expect: Expectation) -> Rows:
    shortlist = hearing.shortlist
    labels = [answers(expect, sentence.text) for sentence in shortlist.sentences]
    return shortlist.wording | shortlist.setting, labels


def _relevance_rows(hearing: Hearing, expect: Expectation) -> Rows:
    features = relevance_features(hearing.question, hearing.findings, hearing.shortlist)
    return features, [answers(expect, finding.sentence.text) for finding in hearing.findings]


def _dispute_rows(hearing: Hearing, expect: Expectation) -> Rows:
    pairs = hearing.differences
    labels = [disagree(expect, one.sentence.text, other.sentence.text) for one, other in pairs]
    return dispute_features(hearing.question, pairs, hearing.claims), labels


def _credibility_rows(hearing: Hearing, expect: Expectation) -> Rows:
    """Rivals are weighed later, so here either side of a conflict is credible."""
    features = credibility_features(hearing.claims, hearing.shortlist, hearing.promise)
    return features, [answers(expect, claim.sentence.text) for claim in hearing.claims]


def _calibration_rows(hearing: Hearing, expect: Expectation) -> Rows:
    assert hearing.ruling
    claims, sentences = hearing.quoted(hearing.ruling.winner)
    features = hearing.signs(claims)
    features["share"] = hearing.contest.share(claims[0])
    answer = " ".join(sentence.text for sentence in sentences)
    label = np.nan if np.isnan(is_true(expect, answer)) else float(is_right(expect, answer))
    return {name: np.array([value]) for name, value in features.items()}, [label]
