"""Whether a claim follows from a premise, as any backend's model sees it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verdictgate.inference.pairs import Pair, PairTokenizer
from verdictgate.inference.vocabulary import Vocabulary

MAX_ENTAILMENT_TOKENS = 512
LABELS = ("entailment", "neutral", "contradiction")


class Entailment(NamedTuple):
    """A model's raw logits."""

    entailment: float
    neutral: float
    contradiction: float


class Entailer:
    def __init__(self, vocabulary: Vocabulary, run: Callable[[Pair], NDArray[np.float32]]) -> None:
        """`run` gives the logits of a pair in the order of `LABELS`."""
        # With limits this wide, a pair that is cut is also too long, and is refused.
        self._tokenizer = PairTokenizer(
            vocabulary, 2 * MAX_ENTAILMENT_TOKENS, MAX_ENTAILMENT_TOKENS
        )
        self._run = run

    def count_tokens(self, premise: str, claim: str) -> int:
        return len(self._tokenizer.pair(premise, claim).input_ids)

    def judge(self, premise: str, claim: str) -> Entailment | None:
        """None for a pair too long to read whole: the unread part of a claim might be false."""
        pair = self._tokenizer.pair(premise, claim)
        if len(pair.input_ids) > MAX_ENTAILMENT_TOKENS:
            return None
        return Entailment(*self._run(pair).tolist())
