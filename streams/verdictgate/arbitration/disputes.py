"""Whether two claims with different values really disagree.

Most do not: one was misread, names the runner-up, or speaks of another year. Rules set aside the
plain cases, and trees rate the rest.
"""

import re
from itertools import combinations

import numpy as np

from verdictgate.arbitration.claims import Claim
from verdictgate.arbitration.evidence import half_lives_older
from verdictgate.arbitration.question import Question
from verdictgate.arbitration.rankers import Columns, Floats, columns_of
from verdictgate.arbitration.values import Name, Relation, Value, compare, negates
from verdictgate.text.language import language_of
from verdictgate.text.periods import periods_differ
from verdictgate.text.quantities import Quantity

Pair = tuple[Claim, Claim]
"""The better supported claim comes first."""

# A rival restates the question if it has this share of its terms and no more words of its own.
_MOST_TERMS, _FEW_WORDS = 0.6, 2
# The relevance that the weaker claim needs for a rule, and not the trees, to call it a conflict.
_PLAINLY_ANSWERS, _SURELY_ANSWERS = 0.35, 0.5
_NOT_LETTERS = re.compile(r"\W+")


def find_differences(claims: list[Claim], min_relevance: float) -> list[Pair]:
    """The pairs from two hits whose values contradict, less those that a rule explains away."""
    ranked = sorted(
        (c for c in claims if c.relevance >= min_relevance), key=lambda claim: -claim.support
    )
    return [
        (one, other)
        for one, other in combinations(ranked, 2)
        if one.evidence is not other.evidence
        and compare(one.value, other.value) is Relation.CONTRADICTS
        and not _gives_both(one, other)
        and not _gives_both(other, one)
        and not _about_other_things(one, other)
    ]


def _gives_both(claim: Claim, other: Claim) -> bool:
    """A sentence that holds the other's value too ("up from 13% to 15%") may have been misread,
    unless it is much newer and names the old value in order to replace it."""
    return (
        not is_negation((claim, other))
        and claim.names(other.value)
        and half_lives_older(other.evidence, claim.evidence) <= 1
    )


def _about_other_things(one: Claim, other: Claim) -> bool:
    """They speak of other periods or subjects, or are a yes and a no with no word in common."""
    ours, theirs = one.subjects, other.subjects
    if is_negation((one, other)) and not (one.frame_stems & other.frame_stems):
        return True
    return periods_differ(one.frame, other.frame) or not (ours <= theirs or theirs <= ours)


def is_negation(pair: Pair) -> bool:
    one, other = (claim.value for claim in pair)
    return bool(one and other and negates(one, other))


def rate_disputes(pairs: list[Pair], features: Columns, chances: Floats) -> dict[Pair, float]:
    """The trees' `chances`, but 1 for three kinds of difference that are hard to misread: a yes
    against a no, the question restated with another value, and two amounts with no third."""
    says_no_more = features["new_words"] <= _FEW_WORDS
    says_it_all = (features["rival_terms"] >= _MOST_TERMS) & (features["missing_terms"] == 0)

    def is_plain(pair: Pair, row: int) -> bool:
        weaker = min(claim.relevance for claim in pair)
        if is_negation(pair):
            return weaker >= _PLAINLY_ANSWERS or bool(says_no_more[row])
        restates = says_it_all[row] and says_no_more[row] and weaker >= _PLAINLY_ANSWERS
        return restates or (weaker > _SURELY_ANSWERS and _are_the_only_amounts(pair, pairs))

    return {
        pair: 1.0 if is_plain(pair, row) else float(chances[row]) for row, pair in enumerate(pairs)
    }


def _are_the_only_amounts(pair: Pair, pairs: list[Pair]) -> bool:
    """Misreadings scatter over many values. These hits give two and no third."""
    sides = {claim for leader in pair for claim in (leader, *leader.agreeing)}
    amounts = all(claim.value and isinstance(claim.value.meaning, Quantity) for claim in pair)
    return amounts and all(sides.issuperset(other) for other in pairs)


def dispute_features(question: Question, pairs: list[Pair], claims: list[Claim]) -> Columns:
    return columns_of(_describe(question, lead, rival, claims) for lead, rival in pairs)


def _describe(
    question: Question, lead: Claim, rival: Claim, claims: list[Claim]
) -> dict[str, float]:
    assert lead.value
    assert rival.value
    side = [lead, *lead.agreeing]
    against = {claim.evidence for claim in (rival, *rival.agreeing)}
    others = [claim for claim in claims if claim.evidence not in against]
    heard = frozenset[str]().union(*(claim.context for claim in side))
    own = rival.context if rival.sentence.is_row else rival.sentence.stems
    # Shared words say nothing across languages, so those features are then unknown.
    alike = language_of(lead.sentence.text) == language_of(rival.sentence.text)
    return {
        "lead_support": lead.support,
        "lead_pointed": lead.value.pointed,
        "lead_relevance": lead.relevance,
        "rival_relevance": rival.relevance,
        "rival_pointed": rival.value.pointed,
        "rival_confirmed": rival.support - rival.relevance,
        "lead_behind_best": max(claim.support for claim in claims) - lead.support,
        "relevance_gap": max(claim.relevance for claim in side) - rival.relevance,
        "are_names": isinstance(lead.value.meaning, Name),
        # A runner-up or last year's figure stands beside the answer in other hits too.
        "rival_beside_lead": sum(_in_passage(claim, rival.value) for claim in side),
        "rival_elsewhere": sum(claim.names(rival.value) for claim in others),
        "lead_beside_rival": _in_passage(rival, lead.value),
        "same_role": max(_likeness(rival, claim) for claim in side),
        "same_words": max(_overlap(rival.frame_stems, c.frame_stems) for c in side)
        if alike
        else np.nan,
        "same_neighbours": max(_overlap(rival.neighbours, c.neighbours) for c in side)
        if alike
        else np.nan,
        "same_spelling": _overlap(_letter_pairs(lead.value), _letter_pairs(rival.value))
        if isinstance(lead.value.meaning, Name)
        else np.nan,
        "rival_terms": len(own.intersection(question.terms)) / max(1, len(question.terms)),
        "other_subjects": len(lead.subjects - rival.subjects),
        "missing_terms": len(heard.intersection(question.terms) - rival.context)
        if alike
        else np.nan,
        # A sentence on another matter has to say so: "former", "deputy", "the sequel".
        "new_words": len(rival.frame_stems.difference(heard, question.terms)) if alike else np.nan,
    }


def _in_passage(claim: Claim, value: Value) -> bool:
    return bool(value.stems) and value.stems <= claim.context


def _likeness(one: Claim, other: Claim) -> float:
    """The cosine between the cross-encoder's states for the two values."""
    if one.role is None or other.role is None:
        return np.nan
    return float(one.role @ other.role)


def _overlap(ours: frozenset[str], theirs: frozenset[str]) -> float:
    return len(ours & theirs) / max(1, len(ours | theirs))


def _letter_pairs(value: Value) -> frozenset[str]:
    letters = _NOT_LETTERS.sub("", value.text.casefold())
    return frozenset(letters[at : at + 2] for at in range(len(letters)))
