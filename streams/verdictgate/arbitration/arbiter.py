"""Deciding one case."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from hashlib import sha256
from typing import Self

from verdictgate.arbitration.codes import Reason
from verdictgate.arbitration.confidence import channels_agree
from verdictgate.arbitration.hearing import Bench, Hearing
from verdictgate.arbitration.provenance import sides, write_answer, write_conflicts, write_ranking
from verdictgate.arbitration.rankers import Rankers
from verdictgate.arbitration.trust import Trust
from verdictgate.events import Case, Listing, Verdict
from verdictgate.inference import SHIPPED, CrossEncoder, load_encoder
from verdictgate.masking import Masker
from verdictgate.policy import Policy
from verdictgate.text.language import LANGUAGES, Language
from verdictgate.text.quantities import find_quantities
from verdictgate.text.terms import split_words


class Arbiter:
    """A policy with its models. Deciding reads no clock, does no I/O and keeps no state."""

    def __init__(self, policy: Policy, rankers: Rankers | None = None) -> None:
        models = policy.models
        rankers = rankers or Rankers.load(models.folder or SHIPPED / "ranker")
        self.policy = policy
        self._masker = Masker(policy)
        self.bench = Bench(policy, Trust(policy), rankers, self._encoder_for)
        names = rankers.fingerprint, models.backend, models.english, models.multilingual
        self.fingerprint = sha256(" ".join(names).encode()).hexdigest()[:12]

    def warm_up(self) -> None:
        """Load the models of both languages now, not on the first case that needs them."""
        find_quantities("三百")  # Loads the Chinese numerals, as the next line does the dictionary.
        split_words("中文")
        for language in LANGUAGES:
            self._encoder_for(language)

    def trusting(self, listings: Sequence[Listing]) -> Self:
        """The same arbiter, with a case's entries from trust lists."""
        other = copy(self)
        other.bench = replace(self.bench, trust=Trust(self.policy, listings))
        return other

    def decide(self, case: Case) -> Verdict:
        return self.conclude(Hearing(case, self.bench))

    def conclude(self, hearing: Hearing) -> Verdict:
        """Answer with the hearing's winner, or decline and say why."""
        ruling, policy = hearing.ruling, self.policy
        if ruling is None:
            cause = Reason.NO_ANSWER if hearing.evidence else Reason.NO_HITS
            return self._verdict(hearing, {cause})

        winner = ruling.winner
        claims, sentences = hearing.quoted(winner)
        chance = hearing.chance(claims)
        if chance < policy.confidence_needed(hearing.question.language):
            return self._verdict(hearing, {Reason.LOW_CONFIDENCE})

        leaders = sides(winner, hearing.contest.rivals(winner))
        conflicts = tuple(write_conflicts(leaders, self._masker))
        reasons = {*ruling.reasons, *([Reason.SOURCES_DISAGREE] if conflicts else [])}
        # Whoever reads the verdict must be allowed to see every hit that it quotes.
        shown = [*claims, *winner.agreeing, *leaders]
        needed = {role for claim in shown for role in claim.evidence.hit.roles}
        found = {
            "conflicts": conflicts,
            "roles": sorted(needed.intersection(hearing.case.query.user.roles)),
        }
        if 1 + len(winner.allies) < hearing.question.min_sources:
            return self._verdict(hearing, {*reasons, Reason.TOO_FEW_SOURCES}, **found)

        confidence = round(chance * hearing.contest.share(winner), 3)
        unsettled = conflicts and confidence < policy.conflict_confidence
        answer, citations = write_answer(claims, sentences, self._masker)
        return self._verdict(
            hearing,
            {*reasons, *([Reason.CHANNELS_AGREE] if channels_agree(winner) else [])},
            status="conflict" if unsettled else "grounded",
            answer=answer,
            confidence=confidence,
            winner=winner.evidence.channel,
            rule=ruling.rule,
            path=ruling.path,
            citations=citations,
            **found,
        )

    def _verdict(self, hearing: Hearing, reasons: set[Reason], **fields: object) -> Verdict:
        """A refusal, unless `fields` say more."""
        query, observed = hearing.case.query, hearing.case.observed
        refusal = {
            "query_id": query.id,
            "tenant": query.tenant,
            "status": "insufficient",
            "confidence": 0.0,
            "domain": hearing.question.domain,
            "ranking": write_ranking(hearing),
            "reasons": sorted({*observed.reasons, *map(str, hearing.reasons | reasons)}),
            "degraded": observed.degraded,
            "policy": self.policy.fingerprint,
            "model": self.fingerprint,
        }
        return Verdict.model_validate(refusal | fields)

    def _encoder_for(self, language: Language) -> CrossEncoder:
        models = self.policy.models
        return load_encoder(models.english if language == "en" else models.multilingual, models)
