"""The sentence-transformers backend: any cross-encoder or embedder, on any PyTorch device."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from threading import Lock
from typing import Any

import sentence_transformers
import torch
from sentence_transformers.util import load_file_path
from tokenizers import Tokenizer

from verdictgate.inference.embedding import Vector
from verdictgate.inference.entailment import LABELS, Entailer
from verdictgate.inference.pairs import Pair, PairTokenizer
from verdictgate.inference.reading import CrossEncoder, ModelError, Reading
from verdictgate.inference.shipped import (
    EMBEDDERS,
    ENTAILERS,
    TOKENIZER,
    ShippedModel,
    find_shipped,
)
from verdictgate.inference.vocabulary import HubVocabulary, encodable

# An embedder's cosine, on the scale of a cross-encoder: 0 reads as -10, 0.5 as 0, and 1 as 10.
NEUTRAL_COSINE = 0.5
LOGITS_PER_COSINE = 20.0


def pytorch_encoder(name: str, device: str, threads: int) -> CrossEncoder:
    with _loading(name, device, threads):
        if shipped := find_shipped(name):
            return ShippedEncoder(shipped, device)
        return (Reranker if _is_cross_encoder(name) else CosineReader)(name, device)


def pytorch_entailer(name: str, device: str, threads: int) -> Entailer:
    """Any cross-encoder with the three labels of natural language inference."""
    shipped = find_shipped(name, ENTAILERS)
    with _loading(name, device, threads):
        revision = shipped.revision if shipped else None
        model = sentence_transformers.CrossEncoder(name, revision=revision, device=device)
    network = model.eval().model.float()
    labels = [label.lower() for _, label in sorted(network.config.id2label.items())]
    if set(labels) != set(LABELS):
        raise ModelError(f"{name} has the labels {labels}. Name a model with {list(LABELS)}.")
    order = [labels.index(label) for label in LABELS]

    def run(pair: Pair) -> Any:
        with torch.inference_mode():
            return network(**_inputs(pair, network)).logits[0, order].cpu().numpy()

    return Entailer(_vocabulary_of(model), run)


@contextmanager
def _loading(name: str, device: str, threads: int) -> Iterator[None]:
    torch.set_num_threads(threads)
    try:
        yield
    except (OSError, ValueError, RuntimeError, AssertionError) as error:
        raise ModelError(f"Cannot load {name} on device {device}: {error}") from error


class ShippedEncoder:
    """A shipped model at full precision, with the tokens and states of its int8 form."""

    def __init__(self, model: ShippedModel, device: str) -> None:
        self.name = model.name
        self._state_layers = model.state_layers
        published = Tokenizer.from_file(str(model.fetch(TOKENIZER)))
        self._tokenizer = PairTokenizer(HubVocabulary(published))
        self._network = load_network(model, device)
        self._lock = Lock()  # Transformers collects hidden states through hooks on the network.

    def read(self, question: str, passages: Sequence[str]) -> list[Reading]:
        with self._lock, torch.inference_mode():
            return [self._run(pair) for pair in self._tokenizer.pairs(question, passages)]

    def _run(self, pair: Pair) -> Reading:
        output = self._network(**_inputs(pair, self._network), output_hidden_states=True)
        states = torch.cat([output.hidden_states[n][0] for n in self._state_layers], dim=1)
        return Reading(output.logits.item(), pair.offsets, states.cpu().numpy()[pair.in_passage])


class Reranker:
    """Any cross-encoder that gives one score."""

    def __init__(self, name: str, device: str) -> None:
        self.name = name
        self._model = sentence_transformers.CrossEncoder(name, device=device)
        if self._model.num_labels != 1:
            raise ModelError(
                f"{name} gives {self._model.num_labels} scores for a pair. "
                "Name a reranker, which gives one, or an embedder."
            )
        self._tokenizer = PairTokenizer(_vocabulary_of(self._model))
        self._lock = Lock()  # The library sets its tokenizer up afresh in every call.

    def read(self, question: str, passages: Sequence[str]) -> list[Reading]:
        pairs = self._tokenizer.pairs(question, passages)
        with self._lock:
            return [Reading(self._logit(pair), pair.offsets, None) for pair in pairs]

    def _logit(self, pair: Pair) -> float:
        texts = [(pair.question, pair.passage)]
        raw = torch.nn.Identity()
        return float(self._model.predict(texts, activation_fn=raw, show_progress_bar=False)[0])


class CosineReader:
    """Any embedder, scored by the cosine between the question and the passage."""

    def __init__(self, name: str, device: str) -> None:
        self.name = name
        self._model = sentence_transformers.SentenceTransformer(name, device=device)
        self._tokenizer = PairTokenizer(_vocabulary_of(self._model))
        self._lock = Lock()

    def read(self, question: str, passages: Sequence[str]) -> list[Reading]:
        pairs = self._tokenizer.pairs(question, passages)
        with self._lock:
            asked = _unit(self._model.encode_query, self._tokenizer.pair(question, "").question)
            return [Reading(self._logit(asked, pair), pair.offsets, None) for pair in pairs]

    def _logit(self, asked: Any, pair: Pair) -> float:
        cosine = float(asked @ _unit(self._model.encode_document, pair.passage))
        return (cosine - NEUTRAL_COSINE) * LOGITS_PER_COSINE


class PytorchEmbedder:
    """Any embedder, for its vectors."""

    def __init__(self, name: str, device: str, threads: int) -> None:
        with _loading(name, device, threads):
            self._model = load_sentence_model(name, device)
        self._lock = Lock()

    def embed_question(self, text: str) -> Vector:
        return self._embed(self._model.encode_query, text)

    def embed_passage(self, text: str) -> Vector:
        return self._embed(self._model.encode_document, text)

    def _embed(self, encode: Any, text: str) -> Vector:
        with self._lock:
            vector: Vector = _unit(encode, encodable(text)).astype("float32")
        return vector


def load_sentence_model(name: str, device: str) -> Any:
    shipped = find_shipped(name, EMBEDDERS)
    revision = shipped.revision if shipped else None
    return sentence_transformers.SentenceTransformer(name, revision=revision, device=device)


def load_network(model: ShippedModel, device: str) -> Any:
    """The PyTorch module behind a shipped model."""
    source = str(model.copy or model.name)
    encoder = sentence_transformers.CrossEncoder(source, revision=model.revision, device=device)
    return encoder.eval().model


def _inputs(pair: Pair, network: Any) -> dict[str, Any]:
    return {
        "input_ids": torch.tensor(pair.input_ids[None], device=network.device),
        "token_type_ids": torch.tensor(pair.type_ids[None], device=network.device),
    }


def _unit(encode: Any, text: str) -> Any:
    return encode(text, normalize_embeddings=True, show_progress_bar=False)


def _vocabulary_of(model: Any) -> HubVocabulary:
    # A static embedder holds a bare tokenizer; the others wrap theirs.
    tokenizer: Tokenizer = getattr(model.tokenizer, "backend_tokenizer", model.tokenizer)
    return HubVocabulary(deepcopy(tokenizer))


def _is_cross_encoder(name: str) -> bool:
    """Newer models state their kind; older cross-encoders are plain sequence classifiers."""
    if kind := _config(name, "config_sentence_transformers.json").get("model_type"):
        return bool(kind == "CrossEncoder")
    architectures = _config(name, "config.json").get("architectures") or ()
    return any(each.endswith("ForSequenceClassification") for each in architectures)


def _config(name: str, file: str) -> Any:
    path = load_file_path(name, file)
    return json.loads(Path(path).read_bytes()) if path else {}
