"""Rating each claim from 0 to 1 beside the others."""

import numpy as np
from scipy.special import expit

from verdictgate.arbitration.claims import Claim
from verdictgate.arbitration.evidence import Evidence
from verdictgate.arbitration.independence import independent
from verdictgate.arbitration.rankers import Columns, Floats, Forest
from verdictgate.arbitration.sentences import Sentence
from verdictgate.arbitration.shortlist import Shortlist

# In log-odds, added to what the trees give. No training set spans enough publishers to learn them.
TRUST_WEIGHT = 0.4
WEAK_SCORE_WEIGHT = 2.0
LOW_ASSESSMENT_PENALTY = 0.5

_AGES = ("age", "older_than_newest")


def credibility_features(claims: list[Claim], shortlist: Shortlist, promise: Floats) -> Columns:
    """Training lets each of these push only one way, so that more agreement never costs."""
    promises = dict(zip(shortlist.sentences, promise.tolist(), strict=True))
    rows = shortlist.rows_of(claim.sentence for claim in claims)
    relevance = np.array([claim.relevance for claim in claims])
    support = np.array([claim.support for claim in claims])
    return {
        "relevance": relevance,
        "agreement": support - relevance,
        "mentions": np.array([_mentions(claim, promises) for claim in claims]),
        "repeats": np.array([sum(other.relevance for other in c.agreeing) for c in claims]),
        "behind_best": support.max(initial=0) - support,
    } | {name: shortlist.setting[name][rows] for name in (*_AGES, "rank")}


def _mentions(claim: Claim, promises: dict[Sentence, float]) -> float:
    """Agreement from the sentences that there was no time to read: those with the value's words."""
    stems = claim.value.stems if claim.value else None
    naming = sorted((s for s in promises if stems and stems <= s.stems), key=lambda s: -promises[s])
    return sum(promises[sentence] for sentence in independent([claim.sentence, *naming])[1:])


def rate(claims: list[Claim], features: Columns, forest: Forest) -> None:
    """Rate each claim as it is, and as if it were published today."""
    ageless = features | {name: features[name] * 0 for name in _AGES}
    both = {name: np.concatenate([features[name], ageless[name]]) for name in features}
    priors = np.array([_prior(claim.evidence, claim.penalised) for claim in claims])
    aged, fresh = expit(forest.log_odds(both).reshape(2, -1) + priors).tolist()
    for claim, credibility, ageless_credibility in zip(claims, aged, fresh, strict=True):
        claim.credibility, claim.ageless_credibility = credibility, ageless_credibility


def _prior(item: Evidence, penalised: bool) -> float:
    """What the policy and the retriever add to a claim's log-odds. A high score adds nothing,
    since some embedders put everything over 0.7."""
    return (
        TRUST_WEIGHT * item.trust
        - WEAK_SCORE_WEIGHT * item.retrieval.shortfall
        - LOW_ASSESSMENT_PENALTY * penalised
    )
