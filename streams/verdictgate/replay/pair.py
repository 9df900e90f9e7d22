"""One case's verdicts before and after, and how they differ."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from verdictgate.evaluation.matching import holds, is_answerable, is_right
from verdictgate.events import LabelledCase, Verdict
from verdictgate.replay.labels import expectation_from_feedback
from verdictgate.replay.recording import PastCase, Recorded

Aspect = Literal["answer", "winner", "rule", "status", "refused", "answered"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)
Grade = Literal["wrong", "declined", "right", "unknown"]
Effect = Literal["gain", "loss"]

_WORTH = {"wrong": 0, "declined": 1, "right": 2}
_STAMPS = {"policy", "model", "revision", "arm"}
_ACTED_ON = {"status", "answer", "winner"}


@dataclass(frozen=True)
class Pair:
    case: PastCase
    before: Verdict
    after: Verdict

    @cached_property
    def aspects(self) -> list[Aspect]:
        before, after, recorded = self.before, self.after, self.case.recorded
        # Masking can move the rule, and that is not the policy's doing.
        is_masked = recorded is not None and recorded.inexact and before is recorded.verdict
        differs = {
            "answer": before.answer != after.answer,
            "winner": before.winner != after.winner,
            "rule": before.rule != after.rule and not is_masked,
            "status": before.status != after.status,
            "refused": before.answer is not None and after.answer is None,
            "answered": before.answer is None and after.answer is not None,
        }
        return [aspect for aspect in ASPECTS if differs[aspect]]

    @cached_property
    def grades(self) -> tuple[Grade, Grade] | None:
        """By the label, else by feedback. None where the case has neither."""
        if self.case.expect:
            labelled = LabelledCase(**dict(self.case.bare()), expect=self.case.expect)
            return _by_label(labelled, self.before), _by_label(labelled, self.after)
        if expect := expectation_from_feedback(self.case):
            before, after = (
                _by_feedback(expect.answers, expect.wrong, verdict.answer)
                for verdict in (self.before, self.after)
            )
            return before, after
        return None

    @property
    def effect(self) -> Effect | None:
        """Right is better than declining, and declining better than wrong."""
        if not self.grades or "unknown" in self.grades:
            return None
        before, after = (_WORTH[grade] for grade in self.grades)
        return "gain" if after > before else "loss" if after < before else None


def reproduces(verdict: Verdict, recorded: Recorded) -> bool:
    """In every field bar the stamps; for an inexact case, in what a reader acts on."""
    compared = _ACTED_ON if recorded.inexact else Verdict.model_fields.keys() - _STAMPS
    return verdict.model_dump(include=compared) == recorded.verdict.model_dump(include=compared)


def _by_label(case: LabelledCase, verdict: Verdict) -> Grade:
    expect = case.expect
    if not expect.answers and expect.answerable is not False:
        return _by_feedback((), expect.wrong, verdict.answer)
    if verdict.answer is None:
        return "declined" if is_answerable(case) else "right"
    return "right" if is_right(expect, verdict.answer) else "wrong"


def _by_feedback(right: tuple[str, ...], wrong: tuple[str, ...], answer: str | None) -> Grade:
    """An answer that no reader has seen is neither right nor wrong."""
    if answer is None:
        return "declined"
    if any(holds(answer, quote) for quote in wrong):
        return "wrong"
    return "right" if any(holds(answer, quote) for quote in right) else "unknown"
