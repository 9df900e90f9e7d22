"""What the tallies call for: roll back, promote or wait."""

from collections.abc import Callable
from dataclasses import dataclass

from verdictgate.policy.protection import in_ms
from verdictgate.policy.release import Rollout
from verdictgate.rollout.contrast import Contrast, Rate
from verdictgate.rollout.state import Candidate, Release
from verdictgate.rollout.tallies import Cohort, Tallies, Tally, band_of

NEGLIGIBLE_MS = 20
"""A decision that is this quick is never slow, whatever the stable arm takes."""
TOLERANCE = 1 / 3
"""A candidate is as good as stable once its excess is surely under this share of the limit."""
SUSPICIOUS = 2.7
"""Two equal rates show more `surprise` than this one time in twenty, at a single look."""


@dataclass(frozen=True, slots=True)
class Signal:
    """One way in which a candidate can be worse."""

    name: str
    contrast: Contrast
    measure: str
    level: float
    limit: float

    def is_harmful(self, min_sample: int, risk: float) -> bool:
        is_over = self.level > self.limit
        return is_over and self.contrast.is_sampled(min_sample) and self.contrast.is_worse(risk)

    def is_cleared(self, min_sample: int) -> bool:
        contrast = self.contrast
        if not contrast.is_sampled(min_sample):  # A site may get no feedback at all.
            return self.level <= self.limit or contrast.surprise < SUSPICIOUS
        is_under = self.level + contrast.margin <= self.limit
        return is_under or contrast.excess + contrast.margin <= TOLERANCE * self.limit

    def __str__(self) -> str:
        ours, theirs = self.contrast.candidate, self.contrast.stable
        return (
            f"{self.measure} {self.level:.1%}, limit {self.limit:.1%}; {self.name}: "
            f"candidate {ours.events} of {ours.total}, stable {theirs.events} of {theirs.total}"
        )


def review(release: Release, tallies: Tallies, now_ms: int) -> Release:
    """The release after what the evidence calls for, or itself. Safe to ask at any rate."""
    candidate = release.candidate
    if candidate is None or candidate.stage is None:
        return release
    plan = candidate.plan
    # Feedback on an earlier stage may come late, so all of them stay under review.
    by_stage = [signals(candidate, tallies, stage) for stage in range(candidate.stage + 1)]
    so_far = [signal for stage in by_stage for signal in stage]
    risk = plan.risk / (len(plan.stages) * len(by_stage[0]))
    if harm := next((s for s in so_far if s.is_harmful(plan.min_sample, risk)), None):
        return release.abort(now_ms, f"automatic: {harm}")
    verdicts = by_stage[-1][0].contrast
    # With no stable arm left the yardstick stops growing, so waiting could never settle a doubt.
    serves_all = plan.stages[candidate.stage].share == 1
    if (
        plan.auto_promote
        and now_ms - candidate.stage_starts_ms[-1] >= in_ms(plan.min_stage_time)
        and verdicts.is_sampled(plan.min_sample)
        and verdicts.candidate.total >= plan.promote_after
        and (serves_all or all(signal.is_cleared(plan.min_sample) for signal in by_stage[-1]))
    ):
        return release.promote(now_ms, f"automatic: no harm in {verdicts.candidate.total} verdicts")
    return release


def signals(candidate: Candidate, tallies: Tallies, stage: int) -> list[Signal]:
    """A stage that serves everyone has no stable arm, so it is held against the last that had."""
    plan = candidate.plan
    yardstick = max(number for number in range(stage + 1) if plan.stages[number].share < 1)
    return _signals(tallies.arm(stage, "candidate"), tallies.arm(yardstick, "stable"), plan)


def _signals(candidate: Tally, stable: Tally, plan: Rollout) -> list[Signal]:
    def contrast(measure: Callable[[Cohort], tuple[int, int]]) -> Contrast:
        return Contrast(Rate.of(candidate.each(measure)), Rate.of(stable.each(measure)))

    slow_band = band_of(max(plan.slow_factor * stable.took_ms(0.95), NEGLIGIBLE_MS))
    wrong = contrast(lambda cohort: (cohort.wrong, cohort.verdicts))
    refused = contrast(lambda cohort: (cohort.refused, cohort.verdicts))
    rated = contrast(lambda cohort: (cohort.wrong, cohort.rated))
    failed = contrast(lambda cohort: (cohort.failed, cohort.verdicts))
    slow = contrast(lambda cohort: (cohort.slower_than(slow_band), cohort.bands.total()))
    # Users are drawn at random, so the extra refusals are answers that stable would have given.
    alarms, limit = wrong.candidate.share + max(refused.excess, 0), plan.max_false_alarms
    return [
        Signal("called wrong", wrong, "false alarms", alarms, limit),
        Signal("refused", refused, "false alarms", alarms, limit),
        # Where few readers give feedback, no share of all verdicts could reach the limit.
        Signal("called wrong, of those rated", rated, "false alarms", rated.candidate.share, limit),
        Signal("failed", failed, "extra errors", failed.excess, plan.max_extra_errors),
        Signal("slow", slow, "extra slow decisions", slow.excess, plan.max_extra_slow),
    ]
