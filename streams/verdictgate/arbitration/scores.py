"""Retrieval scores on one scale. A score's meaning is declared, never guessed."""

from collections.abc import Sequence
from typing import NamedTuple

from verdictgate.events import Hit

NEUTRAL = 0.5
_BM25_MIDPOINT = 5.0  # The BM25 score that counts as 0.5.
_RANK_PATIENCE = 10  # The rank that counts half as much as the first.


class Retrieval(NamedTuple):
    rank: int
    """From 0, within the hit's source."""
    score: float
    """From 0 to 1. Order alone says nothing of quality, so it earns at most `NEUTRAL`."""
    absolute: bool
    """Whether the score means something on its own."""
    shortfall: float = 0.0
    """How far such a score is under its source's best, or under `NEUTRAL` if that is higher."""


def normalise(hits: Sequence[Hit]) -> list[Retrieval]:
    """Rate one source's hits, each on its own: scaling to the best would make a lone hit 1.0."""
    scores = [_absolute(hit) for hit in hits]
    best = max([NEUTRAL, *filter(None, scores)])
    return [
        Retrieval(rank, NEUTRAL * _RANK_PATIENCE / (_RANK_PATIENCE + rank), absolute=False)
        if score is None
        else Retrieval(rank, score, absolute=True, shortfall=best - score)
        for score, rank in zip(scores, _ranks(hits), strict=True)
    ]


def _absolute(hit: Hit) -> float | None:
    if hit.score is None:
        return None
    score = max(hit.score, 0.0)
    match hit.score_type:
        case "cosine" | "probability":
            return min(score, 1.0)
        case "distance":
            return 1 / (1 + score)
        case "bm25":
            return score / (score + _BM25_MIDPOINT)
        case _:  # An inner product has no scale of its own.
            return None


def _ranks(hits: Sequence[Hit]) -> list[int]:
    """By score where all declare the same kind, else as listed."""
    order = list(range(len(hits)))
    kinds = {hit.score_type if hit.score is not None else None for hit in hits}
    if len(kinds) == 1 and kinds.isdisjoint({None, "rank"}):
        order.sort(key=lambda place: hits[place].score or 0.0, reverse="distance" not in kinds)
    rank_of = {place: rank for rank, place in enumerate(order)}
    return [rank_of[place] for place in range(len(hits))]
