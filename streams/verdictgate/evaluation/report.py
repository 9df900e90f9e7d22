"""Deciding labelled cases, and what is reported about the result."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from operator import ge, le

from verdictgate.api import gather
from verdictgate.deciding import Decider
from verdictgate.evaluation.figures import (
    Bin,
    Figures,
    Outcome,
    Point,
    coverage_curve,
    figures,
    figures_by,
    reliability,
    worst,
)
from verdictgate.events import Case, EventFile, LabelledCase, Verdict
from verdictgate.policy import Policy
from verdictgate.protection.defences import Defences

_POLICY = "policy"
_EAGER = "eager"  # A run that declines nothing for low confidence, to draw the curve from.


@dataclass(frozen=True, slots=True)
class Report:
    """How one policy and its models did on a set of cases."""

    policy: str
    model: str
    figures: Figures
    by_language: dict[str, Figures]
    by_rule: dict[str, Figures]
    reliability: list[Bin]
    worst: list[Outcome]
    ablations: dict[str, Figures]
    curve: list[Point]
    schema: int = 1

    def breaches(
        self, minimum: Mapping[str, float | None], maximum: Mapping[str, float | None]
    ) -> Iterator[str]:
        """The limits that the figures break. One that these cases cannot measure is broken."""
        for limits, holds, word in ((minimum, ge, "under"), (maximum, le, "over")):
            for name, limit in limits.items():
                figure = getattr(self.figures, name)
                if limit is not None and figure is None:
                    yield f"{name} cannot be measured on these cases"
                elif limit is not None and not holds(figure, limit):
                    yield f"{name} is {figure}, {word} the limit of {limit:g}"


def evaluate(
    cases: EventFile[LabelledCase], policy: Policy, *, shown: int, curve: bool, ablations: bool
) -> Report:
    """Decide every case: once, and once more for the curve and for each ablation."""
    decider = Decider(policy)
    deciders: dict[str, Callable[[Case], Verdict]] = {_POLICY: decider.decide}
    if curve:
        deciders[_EAGER] = Decider(policy.model_copy(update={"min_confidence": 0.0})).decide
    if ablations:
        from verdictgate.arbitration.ablations import ABLATIONS

        deciders |= {name: partial(decide, decider.arbiter) for name, decide in ABLATIONS.items()}
    runs = _run(cases, policy, deciders)
    outcomes, eager = runs.pop(_POLICY), runs.pop(_EAGER, [])
    return Report(
        policy=policy.fingerprint,
        model=decider.fingerprint,
        figures=figures(outcomes),
        by_language=figures_by(outcomes, lambda outcome: outcome.language),
        by_rule=figures_by(outcomes, lambda outcome: outcome.rule or "declined"),
        reliability=reliability(outcomes),
        worst=worst(outcomes, shown),
        ablations={name: figures(run) for name, run in runs.items()},
        curve=coverage_curve(eager),
    )


def _run(
    cases: EventFile[LabelledCase],
    policy: Policy,
    deciders: Mapping[str, Callable[[Case], Verdict]],
) -> dict[str, list[Outcome]]:
    runs: dict[str, list[Outcome]] = {name: [] for name in deciders}
    defences = Defences(policy)
    for case in cases:
        for name, decide in deciders.items():
            try:
                verdict = decide(gather(case, policy, defences))
            except Exception as error:  # It still counts, or a crash would raise the precision.
                cases.reject(f"could not be decided: {type(error).__name__}: {error}")
                verdict = None
            runs[name].append(Outcome.of(case, verdict))
    return runs
