"""A policy that decides cases again, and what that costs it."""

from dataclasses import replace
from time import process_time

from verdictgate.api import gather
from verdictgate.deciding import Decider
from verdictgate.events import Case, Verdict
from verdictgate.flow.decided import undecided
from verdictgate.inference import ModelError, load_entailer
from verdictgate.planning.composing import consider
from verdictgate.policy import Policy
from verdictgate.protection.defences import Defences
from verdictgate.replay.recording import PastCase
from verdictgate.replay.report import Cost
from verdictgate.replay.sharing import SharedEncoder, SharedEntailer, SharedWork
from verdictgate.verification import Verifier

OUTLIER = 3
"""A case that takes this many times the average may have loaded something, and is timed again."""


class Contender:
    """Contenders that are given the same `shared` never run one model twice on one text."""

    def __init__(self, policy: Policy, shared: SharedWork) -> None:
        self.policy = policy
        self.error: Exception | None = None
        """Why the last case could not be decided."""
        self._shared = shared
        self._defences = Defences(policy)
        self._decider = _sharing_decider(policy, shared)
        self._cases, self._cpu_s, self._passages = 0, 0.0, 0

    def made(self, verdict: Verdict) -> bool:
        return (verdict.policy, verdict.model) == self._fingerprints

    def decide(self, past: PastCase) -> Verdict:
        """A recorded case is decided as it was seen; a plain one, as `decide` would."""
        case = past.bare() if past.recorded else gather(past.bare(), self.policy, self._defences)
        passages_before = self._shared.passages
        verdict, cpu_s = self._timed(case)
        self._passages += self._shared.passages - passages_before
        if cpu_s * self._cases >= OUTLIER * self._cpu_s:
            _, cpu_s = self._timed(case)
        self._cases += 1
        self._cpu_s += cpu_s
        return verdict

    def cost(self) -> Cost:
        """What it would have spent on its own: shared work counts for both policies."""
        cases = max(self._cases, 1)
        return Cost(
            *self._fingerprints,
            cpu_ms=round(1000 * self._cpu_s / cases, 2),
            passages_read=round(self._passages / cases, 2),
        )

    @property
    def _fingerprints(self) -> tuple[str, str]:
        return self.policy.fingerprint, self._decider.fingerprint

    def _timed(self, case: Case) -> tuple[Verdict, float]:
        started_s = process_time() + self._shared.saved_s
        verdict = self._decide(case)
        return verdict, process_time() + self._shared.saved_s - started_s

    def _decide(self, case: Case) -> Verdict:
        self.error = None
        try:
            return consider(self._decider, case).verdict
        except ModelError:
            raise
        except Exception as error:  # The gateway would go on too, with this verdict.
            self.error = error
            return undecided(case, *self._fingerprints)


def _sharing_decider(policy: Policy, shared: SharedWork) -> Decider:
    decider = Decider(policy)
    bench = decider.arbiter.bench
    decider.arbiter.bench = replace(
        bench, encoder_for=lambda language: SharedEncoder(bench.encoder_for(language), shared)
    )
    decider.verifier = Verifier(
        policy, lambda name, models: SharedEntailer(load_entailer(name, models), shared)
    )
    return decider
