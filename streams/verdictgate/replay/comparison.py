"""Deciding a file's cases again, under a policy and its baseline."""

from functools import cached_property

from verdictgate.events import BadInputError, EventFile
from verdictgate.flow.records import moment
from verdictgate.masking import Masker
from verdictgate.policy import Policy
from verdictgate.replay.causes import changed_keys
from verdictgate.replay.contender import Contender
from verdictgate.replay.counts import Counts
from verdictgate.replay.pair import Pair
from verdictgate.replay.recording import PastCase
from verdictgate.replay.report import Report
from verdictgate.replay.sharing import SharedWork
from verdictgate.runtime.clock import now_ms


def compare(
    cases: EventFile[PastCase], policy: Policy, baseline: Policy | None, *, shown: int
) -> Report:
    """With no baseline, a case's recorded verdict stands in, or else the default policy's."""
    comparison = _Comparison(policy, baseline, shown)
    for case in cases:
        try:
            comparison.add(case)
        except BadInputError as error:
            cases.reject(error)
        else:
            if failure := comparison.candidate.error:
                cases.reject(f"could not be decided: {type(failure).__name__}: {failure}")
    return comparison.report()


class _Comparison:
    def __init__(self, policy: Policy, baseline: Policy | None, shown: int) -> None:
        self._shared = SharedWork()
        self.candidate = Contender(policy, self._shared)
        self._given_baseline = baseline
        self._decided_twice = 0
        self._counts = Counts(Masker(policy), shown)

    def add(self, case: PastCase) -> None:
        self._shared.done.clear()
        if case.recorded and self._given_baseline is None:
            pair = Pair(case, case.recorded.verdict, self.candidate.decide(case))
            self._counts.check(case.recorded, pair.after, self.candidate)
        else:
            pair = self._decide_twice(_with_a_time(case))
            if case.recorded:
                self._counts.check(case.recorded, pair.before, self._baseline)
        self._counts.add(pair)

    def report(self) -> Report:
        if not self._decided_twice:
            return self._counts.report(self.candidate.cost(), baseline=None, changed_keys=[])
        keys = changed_keys(self._baseline.policy, self.candidate.policy)
        return self._counts.report(self.candidate.cost(), self._baseline.cost(), keys)

    @cached_property
    def _baseline(self) -> Contender:
        policy = self._given_baseline or Policy()
        is_same = policy.fingerprint == self.candidate.policy.fingerprint
        return self.candidate if is_same else Contender(policy, self._shared)

    def _decide_twice(self, case: PastCase) -> Pair:
        # The second to see a text finds it in the caches, so the two take turns to go first.
        turns = [self._baseline, self.candidate]
        if self._decided_twice % 2:
            turns.reverse()
        verdicts = {contender: contender.decide(case) for contender in dict.fromkeys(turns)}
        self._decided_twice += 1
        return Pair(case, verdicts[self._baseline], verdicts[self.candidate])


def _with_a_time(case: PastCase) -> PastCase:
    """Both policies must be asked at the same moment."""
    query = case.query.model_copy(update={"time": case.query.time or moment(now_ms())})
    return case.model_copy(update={"query": query})
