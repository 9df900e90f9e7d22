"""A question and a passage as the tokens that a cross-encoder reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verdictgate.inference.vocabulary import Vocabulary, encodable

MAX_PAIR_TOKENS = 192
MAX_QUESTION_TOKENS = 64


@dataclass(frozen=True)
class Pair:
    question: str
    passage: str
    """Both texts are cut to the part that the tokens cover."""
    input_ids: NDArray[np.int64]
    type_ids: NDArray[np.int64]
    in_passage: slice
    offsets: NDArray[np.int32]
    """One row for each token that is `in_passage`."""


class PairTokenizer:
    def __init__(
        self,
        vocabulary: Vocabulary,
        max_tokens: int = MAX_PAIR_TOKENS,
        max_question_tokens: int = MAX_QUESTION_TOKENS,
    ) -> None:
        self._vocabulary, self._max_question_tokens = vocabulary, max_question_tokens
        self._max_tokens = max_tokens

    def pair(self, question: str, passage: str) -> Pair:
        return self.pairs(question, [passage])[0]

    def pairs(self, question: str, passages: Sequence[str]) -> list[Pair]:
        """Keep the start of a long passage, and the end of a long question, where it asks."""
        ids, spans = self._vocabulary.tokens(question).last(self._max_question_tokens)
        asked = encodable(question[spans[0][0] :] if spans else "")
        return [self._with(asked, ids, passage) for passage in passages]

    def _with(self, question: str, question_ids: list[int], passage: str) -> Pair:
        opening, between, closing, second_type = self._vocabulary.markers
        first = opening + question_ids + between
        room = self._max_tokens - len(first + closing)
        ids, spans = self._vocabulary.tokens(passage).first(room)
        second = ids + closing
        return Pair(
            question=question,
            passage=encodable(passage[: spans[-1][1]] if spans else ""),
            input_ids=np.array(first + second, dtype=np.int64),
            type_ids=np.array([0] * len(first) + [second_type] * len(second), dtype=np.int64),
            in_passage=slice(len(first), len(first) + len(ids)),
            offsets=np.array(spans, dtype=np.int32).reshape(-1, 2),
        )
