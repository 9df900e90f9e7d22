"""Neural models that read a passage with a question in mind, judge a claim by it, or embed it.

`reading`, `entailment` and `embedding` say what each kind of model offers, and `loading` gives one
from either backend: `int8`, the default, or `pytorch`. Both get their tokens from `vocabulary` and
`pairs`.

An int8 model is made in two steps, so that users need no PyTorch. Before a release, `export` writes
each model that `shipped` lists as a graph with no weights (`graph`, `bert`, `deberta`). On first
use, `cache` downloads the weights, and `quantise` binds them to the graph and rounds them.
"""

import os

from verdictgate.inference.embedding import TextEmbedder, Vector
from verdictgate.inference.entailment import Entailer, Entailment
from verdictgate.inference.loading import load_embedder, load_encoder, load_entailer
from verdictgate.inference.reading import CrossEncoder, ModelError, Reading
from verdictgate.inference.shipped import SHIPPED

__all__ = [
    "SHIPPED",
    "CrossEncoder",
    "Entailer",
    "Entailment",
    "ModelError",
    "Reading",
    "TextEmbedder",
    "Vector",
    "load_embedder",
    "load_encoder",
    "load_entailer",
]

# ONNX Runtime reports to its maker unless this is set before it starts, and nothing may leave
# the machine unasked. It is first imported later, when a model is loaded.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
