"""What reading found in each sentence, as the features of its relevance."""

from dataclasses import dataclass, replace
from math import nan

import numpy as np
from numpy.typing import NDArray

from verdictgate.arbitration.close_reading import find_values
from verdictgate.arbitration.independence import is_copy
from verdictgate.arbitration.passages import Passage
from verdictgate.arbitration.question import Asks, Question
from verdictgate.arbitration.rankers import Columns, Floats, Probe, columns_of
from verdictgate.arbitration.sentences import Sentence
from verdictgate.arbitration.shortlist import Shortlist
from verdictgate.arbitration.values import Relation, Value, compare
from verdictgate.inference import Reading
from verdictgate.text.names import find_names

# A value that no other hit gives keeps this much weight, against 1 for each that surely does.
_UNCORROBORATED = 0.7


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """A shortlisted sentence in a passage that was read."""

    sentence: Sentence
    passage: Passage
    reading: Reading | None
    pointing: Floats | None
    """The probe's score for each character of the passage."""
    values: tuple[Value, ...]
    """What it may give as the answer, the likeliest first."""

    @property
    def value(self) -> Value | None:
        return self.values[0] if self.values else None

    def role(self) -> NDArray[np.float32] | None:
        """The cross-encoder's states over the value, as a unit vector. Two values that play the
        same part in their sentences, such as the winner, point the same way."""
        if self.value is None or self.reading is None or self.reading.states is None:
            return None
        start = self.passage.offset_of(self.sentence) + self.value.start
        starts, ends = self.reading.offsets.T
        inside = self.reading.states[(ends > start) & (starts < start + len(self.value.text))]
        total = inside.sum(axis=0, dtype=np.float32)
        return np.asarray(total / (np.linalg.norm(total) or 1))


def gather_findings(
    question: Question,
    shortlist: Shortlist,
    passages: list[Passage],
    readings: list[Reading] | None,
    probe: Probe | None,
) -> list[Finding]:
    """There are no `readings` at the cheapest level."""
    listed, findings = set(shortlist.sentences), []
    for place, passage in enumerate(passages):
        reading = readings[place] if readings else None
        pointing = None if question.asks is Asks.YES_NO else _pointing(passage, reading, probe)
        for sentence in filter(listed.__contains__, passage.sentences):
            values = find_values(
                question, sentence, passage.heading, _within(pointing, passage, sentence)
            )
            findings.append(Finding(sentence, passage, reading, pointing, values))
    return [_corroborated(finding, findings) for finding in findings]


def _pointing(passage: Passage, reading: Reading | None, probe: Probe | None) -> Floats | None:
    if reading is None or reading.states is None or probe is None:
        return None
    pointing = np.full(len(passage.text), 1e-6)  # Not 0, since features divide by the peak.
    for (start, end), score in zip(
        reading.offsets.tolist(), probe.point(reading.states).tolist(), strict=True
    ):
        pointing[start:end] = score
    return pointing


def _within(pointing: Floats | None, passage: Passage, sentence: Sentence) -> Floats | None:
    offset = passage.offset_of(sentence)
    return None if pointing is None else pointing[offset : offset + len(sentence.text)]


def _corroborated(finding: Finding, findings: list[Finding]) -> Finding:
    """Where a sentence can be read in two ways, the way that other hits bear out comes first."""
    if len(finding.values) < 2:
        return finding
    sentence = finding.sentence
    others = [other for other in findings if other.sentence.evidence is not sentence.evidence]
    heard = [other.value for other in others if other.value]
    # What a near-copy changes is what its writer disputes.
    changed = [sentence.stems - f.sentence.stems for f in others if is_copy(sentence, f.sentence)]

    def weight(value: Value) -> tuple[bool, float]:
        echoes = sum(other.pointed for other in heard if compare(value, other) is Relation.AGREES)
        disputed = any(not value.stems.isdisjoint(stems) for stems in changed)
        return disputed, value.pointed * (_UNCORROBORATED + echoes)

    return replace(finding, values=tuple(sorted(finding.values, key=weight, reverse=True)))


def relevance_features(
    question: Question, findings: list[Finding], shortlist: Shortlist
) -> Columns:
    rows = shortlist.rows_of(finding.sentence for finding in findings)
    read = columns_of(map(_measure, findings))
    return (
        {name: column[rows] for name, column in shortlist.wording.items()}
        | read
        | {
            "logit_behind_best": read["logit"].max() - read["logit"],
            "peak_of_best": read["peak"] / read["peak"].max(),
            "wants_statement": np.full(len(rows), float(question.wants_statement)),
        }
    )


def _measure(finding: Finding) -> dict[str, float]:
    value, pointing = finding.value, finding.pointing
    own = _within(pointing, finding.passage, finding.sentence)
    peak = nan if own is None else own.max()
    return {
        "logit": finding.reading.logit if finding.reading else nan,
        "peak": peak,
        "peak_in_passage": nan if pointing is None else peak / pointing.max(),
        "has_value": value is not None,
        "value_pointed": value.pointed if value else 0,
        "value_is_name": bool(find_names(value.text)) if value else nan,
    }
