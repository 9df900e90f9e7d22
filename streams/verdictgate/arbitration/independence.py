"""Counting sources once: pages of one site, and copies of one story, are one source."""

from collections.abc import Iterable

from verdictgate.arbitration.sentences import Sentence

# One sentence copies another if they have this share of their stems in common.
_COPY_OVERLAP = 0.75
# Two writers can state a short fact in the very same words. So across channels, a copy must also
# share this many stems.
_LONG_ENOUGH_TO_COPY = 8


def independent(agreeing: Iterable[Sentence]) -> list[Sentence]:
    """The first sentence from each source. Pass only sentences that give one value: a near-copy
    with a changed figure is no copy."""
    kept: list[Sentence] = []
    for sentence in agreeing:
        if not any(_one_source(sentence, earlier) for earlier in kept):
            kept.append(sentence)
    return kept


def _one_source(one: Sentence, other: Sentence) -> bool:
    ours, theirs = one.evidence, other.evidence
    if ours is theirs or (ours.standing.site and ours.standing.site == theirs.standing.site):
        return True
    long = len(one.stems & other.stems) >= _LONG_ENOUGH_TO_COPY
    return is_copy(one, other) and (long or ours.channel == theirs.channel)


def is_copy(one: Sentence, other: Sentence) -> bool:
    return len(one.stems & other.stems) >= _COPY_OVERLAP * len(one.stems | other.stems)
