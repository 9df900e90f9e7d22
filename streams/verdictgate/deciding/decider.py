"""Deciding one case, from all that was observed about it."""

from hashlib import sha256

from verdictgate.arbitration import Arbiter
from verdictgate.arbitration.codes import Reason
from verdictgate.arbitration.versions import outdated
from verdictgate.deciding.checking import Examination
from verdictgate.deciding.codes import Deferred, Lost
from verdictgate.deciding.drafts import verdict_on_draft
from verdictgate.deciding.existence import Citable
from verdictgate.deciding.follow_ups import follow_up, is_follow_up
from verdictgate.deciding.generation import Rewording
from verdictgate.deciding.needs import Decision, NeedTime
from verdictgate.deciding.sources import SourceStates, hits_of, keeping, with_expiries, with_ids
from verdictgate.deciding.verdicts import amended, declined
from verdictgate.deciding.writing import Writer
from verdictgate.events import CHANNELS, Case, Hit, Listing, Verdict
from verdictgate.masking import Masker
from verdictgate.policy import Policy
from verdictgate.text.language import LANGUAGES
from verdictgate.verification import Verifier


class Decider:
    """A policy with its models. Deciding reads no clock, does no I/O and keeps no state."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.verifier = Verifier(policy)
        self.arbiter = Arbiter(policy)
        self._masker = Masker(policy)
        names = f"{self.arbiter.fingerprint} {self.verifier.fingerprint}"
        self.fingerprint = sha256(names.encode()).hexdigest()[:12]

    def warm_up(self, *, entailment: bool = False) -> None:
        """Load the models now. Those for drafts are large, and load only if they are called for."""
        self.arbiter.warm_up()
        if entailment or self.policy.verification.preload or self.policy.generator.model:
            for language in LANGUAGES:
                self.verifier.warm_up(language)

    def decide(self, case: Case) -> Verdict:
        """The best verdict on the case as it is."""
        return self.consider(case).verdict

    def consider(self, case: Case) -> Decision:
        """The same, and what a driver could add to the case for a better one."""
        states = SourceStates(case, self._masker)
        if is_follow_up(case.query):
            trust = self._arbiter_with(case.observed.listings).bench.trust
            decision = Decision(follow_up(case, self._blank(case), states, trust))
        else:
            decision = self._on_what_stands(with_ids(case), states)
        verdict = states.stamped(decision.verdict)
        verdict = amended(verdict, policy=self.policy.fingerprint, model=self.fingerprint)
        # An unhurried decision has had all the time that there will be.
        in_vain = case.observed.unhurried and isinstance(decision.need, NeedTime)
        return Decision(verdict, None if in_vain else decision.need)

    def _on_what_stands(self, case: Case, states: SourceStates) -> Decision:
        """Decide without the hits that are unreadable or lost."""
        unread = [Deferred.BAD_HIT.of(hit.bad_field) for hit in hits_of(case) if hit.bad_field]
        if unread:
            case = keeping(case, lambda hit: not hit.bad_field)
        if losses := states.losses(case):
            decision = self._without(losses, case)
        else:
            decision = self._answer(case, lost=[])
        verdict = with_expiries(case, decision.verdict)
        if unread:
            verdict = amended(verdict, (), sorted(unread))
        if verdict.answer is None and case.observed.answered and (losses or verdict.draft):
            verdict = declined(verdict, "retracted")
        return Decision(verdict, decision.need)

    def _without(self, losses: dict[Hit, Lost], case: Case) -> Decision:
        # A version that has been replaced does not return when its successor is lost.
        old = _outdated(case) - losses.keys()
        standing = keeping(case, lambda hit: hit not in losses and hit not in old)
        decision = self._answer(standing, lost=[*losses, *old])
        reasons = *losses.values(), *[Reason.OLD_VERSION] * bool(old)
        return Decision(amended(decision.verdict, reasons), decision.need)

    def _answer(self, case: Case, lost: list[Hit]) -> Decision:
        """The arbiter's own words, an upstream's draft or the generator's."""
        arbiter, masker = self._arbiter_with(case.observed.listings), self._masker
        ruled = arbiter.decide(case)
        draft, attempts = case.query.draft, case.observed.attempts
        if not draft and not (self.policy.generator.model and ruled.answer):
            return Decision(ruled)
        rewording = Rewording(case, ruled, arbiter, masker)
        if not draft and not attempts:
            return rewording.ask()

        citable = Citable(case, lost, arbiter, masker)
        exam = Examination(case, citable, self.verifier, self.policy.verification)
        writer = Writer(case, ruled, arbiter, masker)
        if not draft:
            return rewording.judge(attempts[-1], exam, writer)
        findings = exam.check(draft, citable.min_sources)
        verdict = verdict_on_draft(findings, ruled, exam, writer, self.policy)
        return Decision(verdict, NeedTime() if any(f.waiting for f in findings) else None)

    def _arbiter_with(self, listings: tuple[Listing, ...]) -> Arbiter:
        return self.arbiter.trusting(listings) if listings else self.arbiter

    def _blank(self, case: Case) -> Verdict:
        return Verdict(
            query_id=case.query.id,
            tenant=case.query.tenant,
            status="insufficient",
            confidence=0,
            reasons=case.observed.reasons,
            degraded=case.observed.degraded,
            policy=self.policy.fingerprint,
            model=self.fingerprint,
        )


def _outdated(case: Case) -> set[Hit]:
    hits = ((channel, hit) for channel in CHANNELS for hit in case.side(channel) or ())
    return outdated(hits, case.query.time) if case.query.time else set()
