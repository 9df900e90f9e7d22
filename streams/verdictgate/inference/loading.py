"""From a name in the policy to a model that is ready to run.

Each model is loaded once per process. Any number of threads may load it and run it.
"""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from threading import Lock
from typing import NamedTuple

from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from verdictgate.inference.embedding import TextEmbedder
from verdictgate.inference.entailment import Entailer
from verdictgate.inference.reading import CrossEncoder, ModelError
from verdictgate.policy.models import Models

_loading = Lock()


class _Loaders(NamedTuple):
    """How one backend loads each kind of model by name."""

    encoder: Callable[[str], CrossEncoder]
    entailer: Callable[[str], Entailer]
    embedder: Callable[[str], TextEmbedder]


def load_encoder(name: str, models: Models) -> CrossEncoder:
    with _loading:
        return _loaders(models.backend, models.device, models.threads).encoder(name)


def load_entailer(name: str, models: Models) -> Entailer:
    with _loading:
        return _loaders(models.backend, models.device, models.threads).entailer(name)


def load_embedder(name: str, models: Models) -> TextEmbedder:
    with _loading:
        return _loaders(models.backend, models.device, models.threads).embedder(name)


def require_sentence_transformers() -> None:
    if find_spec("sentence_transformers") is None:
        raise ModelError(
            "sentence-transformers is not installed. "
            "Install it with: pip install 'verdictgate[sentence-transformers]'"
        )


@cache
def _loaders(backend: str, device: str, threads: int) -> _Loaders:
    """Each loader keeps what it has loaded. A backend is slow to import, so that waits till now."""
    # Products over a reading's states are small, and NumPy's spare threads spin after each.
    threadpool_limits(1, user_api="blas")
    if backend == "int8":
        from verdictgate.inference.int8 import Int8Embedder, Int8Encoder, int8_entailer

        return _Loaders(
            cache(lambda name: Int8Encoder(name, threads)),
            cache(lambda name: int8_entailer(name, threads)),
            cache(lambda name: Int8Embedder(name, threads)),
        )
    require_sentence_transformers()
    from verdictgate.inference.pytorch import PytorchEmbedder, pytorch_encoder, pytorch_entailer

    return _Loaders(
        cache(lambda name: pytorch_encoder(name, device, threads)),
        cache(lambda name: pytorch_entailer(name, device, threads)),
        cache(lambda name: PytorchEmbedder(name, device, threads)),
    )
