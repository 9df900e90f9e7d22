"""What each arm did in each stage. Sums only, so the order of the log does not matter."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, log
from typing import Literal

from pydantic import BaseModel, Field

from verdictgate.events import Arm, Feedback, Query, Verdict
from verdictgate.policy import Policy
from verdictgate.rollout.arms import is_eligible, lot_of
from verdictgate.rollout.state import Candidate

COHORTS = 64
"""Users are counted in this many groups, whose spread shows how far a few of them sway a rate."""
BAND_RATIO = 1.1
"""Decision times are counted in bands, each this much slower than the one before."""


@dataclass(frozen=True, slots=True)
class Trial:
    """One decided query, as its latest entry in the log has it."""

    query: Query
    asked_ms: int
    verdict: Verdict
    feedback: tuple[Feedback, ...] = ()
    failed: bool = False
    """Whether deciding raised an error."""
    took_ms: float | None = None
    """How long deciding took, without the waits for sources and for its turn."""


class Cohort(BaseModel):
    verdicts: int = 0
    refused: int = 0
    failed: int = 0
    rated: int = 0
    """Answers with any feedback."""
    wrong: int = 0
    bands: Counter[int] = Field(default_factory=Counter)

    def count(self, trial: Trial, weight: int) -> None:
        is_answered = trial.verdict.answer is not None
        self.verdicts += weight
        self.failed += weight * trial.failed
        self.refused += weight * (not is_answered and not trial.failed)
        self.rated += weight * (is_answered and bool(trial.feedback))
        self.wrong += weight * (is_answered and any(f.kind == "wrong" for f in trial.feedback))
        if trial.took_ms is not None:
            self.bands[band_of(trial.took_ms)] += weight

    def slower_than(self, band: int) -> int:
        return sum(count for own, count in self.bands.items() if own > band)


class Tally(BaseModel):
    """One arm in one stage."""

    cohorts: dict[int, Cohort] = Field(default_factory=dict)

    def each(self, measure: Callable[[Cohort], tuple[int, int]]) -> list[tuple[int, int]]:
        return [measure(self.cohorts[number]) for number in sorted(self.cohorts)]

    def took_ms(self, quantile: float) -> float:
        bands = sum((cohort.bands for cohort in self.cohorts.values()), Counter[int]())
        left = quantile * bands.total()
        for band in sorted(bands):
            if (left := left - bands[band]) <= 0:
                return BAND_RATIO**band
        return 0.0


class Tallies(BaseModel):
    """Of one rollout. Their size does not grow with the traffic."""

    format: Literal[1] = 1
    stages: dict[int, dict[Arm, Tally]] = Field(default_factory=dict)

    def replace(self, old: Trial | None, new: Trial, candidate: Candidate, stable: Policy) -> None:
        """Count a query's new entry in place of the one before it."""
        if old:
            self._count(old, -1, candidate, stable)
        self._count(new, 1, candidate, stable)

    def arm(self, stage: int, arm: Arm) -> Tally:
        return self.stages.get(stage, {}).get(arm) or Tally()

    def _count(self, trial: Trial, weight: int, candidate: Candidate, stable: Policy) -> None:
        stage = candidate.stage_at(trial.asked_ms)
        # Traffic that the candidate is kept from may be harder or easier, so it is no yardstick.
        if stage is None or not is_eligible(trial.query, candidate.plan.stages[stage], stable):
            return
        tally = self.stages.setdefault(stage, {}).setdefault(trial.verdict.arm, Tally())
        cohort = lot_of(trial.query, candidate) % COHORTS
        tally.cohorts.setdefault(cohort, Cohort()).count(trial, weight)


def band_of(took_ms: float) -> int:
    return ceil(log(max(took_ms, 1), BAND_RATIO))
