"""The default backend: a shipped model in int8 on ONNX Runtime."""

from collections.abc import Sequence

import numpy as np
import onnxruntime

from verdictgate.inference.cache import GRAPH, built_folder
from verdictgate.inference.embedding import MAX_EMBEDDED_TOKENS, Vector
from verdictgate.inference.entailment import Entailer
from verdictgate.inference.pairs import Pair, PairTokenizer
from verdictgate.inference.reading import ModelError, Reading
from verdictgate.inference.shipped import (
    CROSS_ENCODERS,
    EMBEDDERS,
    ENTAILERS,
    ShippedModel,
    find_shipped,
)
from verdictgate.inference.vocabulary import Vocabulary, open_vocabulary


class Int8Encoder:
    def __init__(self, name: str, threads: int) -> None:
        model = _shipped(name, CROSS_ENCODERS)
        self.name = model.name
        vocabulary, self._session = _open(model, threads)
        self._tokenizer = PairTokenizer(vocabulary)

    def read(self, question: str, passages: Sequence[str]) -> list[Reading]:
        # One pair a run: a batch would share its int8 scales, and spend time on padding.
        return [self._run(pair) for pair in self._tokenizer.pairs(question, passages)]

    def _run(self, pair: Pair) -> Reading:
        inputs = {"input_ids": pair.input_ids, "type_ids": pair.type_ids}
        logit, states = self._session.run(["logit", "states"], inputs)
        return Reading(logit.item(), pair.offsets, states[pair.in_passage])


class Int8Embedder:
    def __init__(self, name: str, threads: int) -> None:
        self._vocabulary, self._session = _open(_shipped(name, EMBEDDERS), threads)

    def embed_passage(self, text: str) -> Vector:
        opening, _, closing, _ = self._vocabulary.markers
        read = self._vocabulary.tokens(text).first(MAX_EMBEDDED_TOKENS - len(opening + closing))
        ids = np.array(opening + read.ids + closing, dtype=np.int64)
        inputs = {"input_ids": ids, "type_ids": np.zeros_like(ids)}
        vector: Vector = self._session.run(None, inputs)[0][0]
        return vector

    def embed_question(self, text: str) -> Vector:
        return self.embed_passage(text)


def int8_entailer(name: str, threads: int) -> Entailer:
    vocabulary, session = _open(_shipped(name, ENTAILERS), threads)
    return Entailer(vocabulary, lambda pair: session.run(None, {"input_ids": pair.input_ids})[0][0])


def _shipped(name: str, among: tuple[ShippedModel, ...]) -> ShippedModel:
    if model := find_shipped(name, among):
        return model
    names = " and ".join(shipped.name for shipped in among)
    raise ModelError(
        f"The int8 backend runs only {names}, by name or from a folder with a copy. "
        f"To run {name}, set models.backend to sentence-transformers in the policy."
    )


def _open(model: ShippedModel, threads: int) -> tuple[Vocabulary, onnxruntime.InferenceSession]:
    folder = built_folder(model)
    try:
        return open_vocabulary(folder), onnxruntime.InferenceSession(
            folder / GRAPH, _options(threads), providers=["CPUExecutionProvider"]
        )
    except Exception as error:  # None of the libraries has a narrower base for its errors.
        raise ModelError(
            f"Cannot load {folder}. Delete it to have it built again. The cause: {error}"
        ) from error


def _options(threads: int) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    # The graph is already in its quickest form. ONNX Runtime would fuse each Add with its
    # LayerNormalization, into an operator that takes several times as long as the two.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options
