"""A question and a passage as the tokens that a cross-encoder reads."""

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
        self._room = max_tokens - len(vocabulary.markers.ids)

    def pair(self, question: str, passage: str) -> Pair:
        """Keep the start of a long passage, and the end of a long question, where it asks."""
        asked = self._vocabulary.tokens(question)[-self._max_question_tokens :]
        read = self._vocabulary.tokens(passage)[: self._room - len(asked)]
        opening, between, closing, second_type = self._vocabulary.markers
        first = [*opening, *(token.id for token in asked), *between]
        second = [*(token.id for token in read), *closing]
        return Pair(
            question=encodable(question[asked[0].start :] if asked else ""),
            passage=encodable(passage[: read[-1].end] if read else ""),
            input_ids=np.array(first + second, dtype=np.int64),
            type_ids=np.array([0] * len(first) + [second_type] * len(second), dtype=np.int64),
            in_passage=slice(len(first), len(first) + len(read)),
            offsets=np.array([token[1:] for token in read], dtype=np.int32).reshape(-1, 2),
        )
