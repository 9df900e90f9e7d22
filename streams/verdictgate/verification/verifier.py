"""The checks in order, cheapest first."""

from collections.abc import Callable
from dataclasses import dataclass

from verdictgate.events.claims import CheckedClaim
from verdictgate.inference import Entailer, load_entailer
from verdictgate.policy import Policy
from verdictgate.policy.models import Models
from verdictgate.text.language import Language, language_of, width
from verdictgate.text.sentences import Span
from verdictgate.verification.agreement import disagreement
from verdictgate.verification.calibration import ACROSS_LANGUAGES, Signals, shipped_calibration
from verdictgate.verification.codes import Unsupported
from verdictgate.verification.context import lost_caveat
from verdictgate.verification.framing import disowned
from verdictgate.verification.search import Excerpt, find_verbatim, search
from verdictgate.verification.wording import terms_of

MAX_CLAIM_CHARS = 1_000
MAX_SOURCE_CHARS = 1_000_000

RULES_MS = 2.0
SEARCH_MS_PER_WIDTH = 0.001


@dataclass(frozen=True)
class Check:
    probability: float
    """That the source supports the claim as it is worded. 0 if a rule refused it."""
    reason: Unsupported | None = None
    spans: tuple[Span, ...] = ()
    """The supporting sentences in the source, if the claim passed."""

    @property
    def supported(self) -> bool:
        return self.reason is None

    def as_event(self, claim_id: str) -> CheckedClaim:
        return CheckedClaim(
            id=claim_id,
            supported=self.supported,
            probability=self.probability,
            reason=self.reason,
            spans=self.spans,
        )


@dataclass(frozen=True)
class OpenQuestion:
    """A claim that no rule settles, with the part of its source that the model reads."""

    claim: str
    excerpt: Excerpt
    language: Language | None
    """None if the claim and the excerpt are in different languages."""


class Verifier:
    """Loads a model when a claim first needs it. Any number of threads may share one."""

    def __init__(
        self, policy: Policy, load: Callable[[str, Models], Entailer] = load_entailer
    ) -> None:
        self._models = policy.models
        self._settings = policy.verification
        self._load = load
        names = policy.models.english_entailment, policy.models.multilingual_entailment
        self.fingerprint = " ".join([*names, shipped_calibration().model_dump_json()])

    def check(self, claim: str, source: str) -> Check:
        question = apply_rules(claim, source)
        return question if isinstance(question, Check) else self.settle(question)

    def settle(self, question: OpenQuestion) -> Check:
        """Ask the model what the rules left open."""
        signals = self.signals(question)
        if signals is None:
            return Check(0.0, Unsupported.TOO_LONG)
        curves = shipped_calibration().curves
        curve = curves[question.language] if question.language else ACROSS_LANGUAGES
        probability = round(curve.probability(signals), 4)
        if probability < self._settings.threshold:
            reason = Unsupported.CONTRADICTED if signals.contradicted else Unsupported.UNLIKELY
            return Check(probability, reason)
        return _in_context(question.claim, question.excerpt, probability)

    def model_ms(self, question: OpenQuestion) -> float:
        """The CPU time that `settle` is expected to take once its model is loaded."""
        entailer = self._entailer(question.language)
        tokens = entailer.count_tokens(question.excerpt.text, question.claim)
        return tokens * self._settings.ms_per_token

    def warm_up(self, language: Language) -> None:
        """Load a language's model now, so that no claim waits for it."""
        self._entailer(language)

    def signals(self, question: OpenQuestion) -> Signals | None:
        """What the probability is worked out from. None if the model cannot read it all."""
        claim, excerpt = question.claim, question.excerpt
        logits = self._entailer(question.language).judge(excerpt.text, claim)
        return Signals.of(logits, len(terms_of(claim) - excerpt.in_source)) if logits else None

    def _entailer(self, language: Language | None) -> Entailer:
        models = self._models
        name = models.english_entailment if language == "en" else models.multilingual_entailment
        return self._load(name, models)


def rules_ms(source: str) -> float:
    """The CPU time that `apply_rules` is expected to take."""
    return RULES_MS + SEARCH_MS_PER_WIDTH * width(source[:MAX_SOURCE_CHARS])


def apply_rules(claim: str, source: str) -> Check | OpenQuestion:
    if len(claim) > MAX_CLAIM_CHARS or len(source) > MAX_SOURCE_CHARS:
        return Check(0.0, Unsupported.TOO_LONG)
    if not any(map(str.isalnum, claim)) or not source.strip():
        return Check(0.0, Unsupported.UNLIKELY)
    if quoted := find_verbatim(claim, source):
        return _in_context(claim, quoted, 1.0)
    excerpt = search(claim, source)
    if reason := disagreement(claim, excerpt.text, excerpt.in_source):
        return Check(0.0, reason)
    language = language_of(claim)
    return OpenQuestion(claim, excerpt, language if language == language_of(excerpt.text) else None)


def _in_context(claim: str, excerpt: Excerpt, probability: float) -> Check:
    if reason := disowned(claim, excerpt) or lost_caveat(claim, excerpt):
        return Check(0.0, reason)
    return Check(probability, spans=tuple(excerpt.sentences[index] for index in excerpt.cited))
