"""What a replay found. It is also the JSON that `--json` writes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import sqrt
from typing import Self

from verdictgate.events import Verdict
from verdictgate.replay.pair import Aspect, Effect, Grade
from verdictgate.text.language import Language

Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Share:
    """A count, its share of the cases, and that share's 95% Wilson interval."""

    count: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, count: int, total: int) -> Self:
        if not total:
            return cls(0, 0, 0, 1)
        centre = (count + Z_95**2 / 2) / (total + Z_95**2)
        reach = Z_95 * sqrt(count * (total - count) / total + Z_95**2 / 4) / (total + Z_95**2)
        return cls(count, count / total, max(centre - reach, 0), min(centre + reach, 1))


@dataclass(frozen=True, slots=True)
class Slice:
    """Some of the cases."""

    cases: int
    changed: Share
    aspects: dict[Aspect, Share]
    judged: int
    """Cases with a label or feedback. Gains and losses are shares of these."""
    gains: Share
    losses: Share


@dataclass(frozen=True, slots=True)
class Cost:
    """Of one policy, on average for a case."""

    policy: str
    model: str
    cpu_ms: float
    passages_read: float


@dataclass(slots=True)
class Reproduction:
    """The recorded verdicts, against those of the baseline or else of the policy."""

    verdicts: int = 0
    differences: int = 0
    foreign: int = 0
    """Made by another policy or model than the one that they were checked against."""
    inexact: int = 0
    """Altered by masking, so compared in status, answer and winner only."""
    made_by: Counter[str] = field(default_factory=Counter)
    """By policy, models and arm."""
    differing: list[str] = field(default_factory=list)
    """The ids of the first queries that differ."""


@dataclass(frozen=True, slots=True)
class Change:
    """One case that changed."""

    question: str
    language: Language
    aspects: list[Aspect]
    grades: tuple[Grade, Grade] | None
    effect: Effect | None
    why: list[str]
    before: Verdict
    after: Verdict


@dataclass(frozen=True, slots=True)
class Limits:
    """None sets no limit."""

    max_changed: float | None = None
    max_refused: float | None = None
    max_losses: int | None = None
    max_net_losses: int | None = None
    max_cpu_ratio: float | None = None
    exact: bool = False


@dataclass(frozen=True, slots=True)
class Report:
    cases: int
    changed: int
    overall: Slice
    by: dict[str, dict[str, Slice]]
    """By domain, tenant and language."""
    moves: dict[str, dict[str, int]]
    """Among the changed cases, how often a rule, winner or grade gave way to another."""
    candidate: Cost
    baseline: Cost | None
    """None where the recorded verdicts were the baseline."""
    changed_keys: list[str]
    recorded: Reproduction
    changes: list[Change]
    """Those most worth a look, losses first."""
    schema: int = 1

    def breaches(self, limits: Limits) -> Iterator[str]:
        """The limits that are broken. One that these cases cannot measure is broken."""
        for name, figure, limit in self._gates(limits):
            if limit is None:
                continue
            if figure is None:
                yield f"{name} cannot be measured on these cases"
            elif figure > limit:
                yield f"{name} is {figure:g}, over the limit of {limit:g}"

    def _gates(self, limits: Limits) -> list[tuple[str, float | None, float | None]]:
        overall, judged = self.overall, self.overall.judged
        losses, gains = overall.losses.count, overall.gains.count
        baseline_ms = self.baseline.cpu_ms if self.baseline else 0
        cpu_ratio = self.candidate.cpu_ms / baseline_ms if baseline_ms else None
        differences = self.recorded.differences if self.recorded.verdicts else None
        max_differences = 0 if limits.exact else None
        return [
            ("the share changed", overall.changed.share, limits.max_changed),
            ("the share newly refused", overall.aspects["refused"].share, limits.max_refused),
            ("the number of losses", losses if judged else None, limits.max_losses),
            ("losses less gains", losses - gains if judged else None, limits.max_net_losses),
            ("the ratio of CPU times", cpu_ratio, limits.max_cpu_ratio),
            ("the number of differences from the recording", differences, max_differences),
        ]
