"""Int8 models, built on first use and kept in the user's cache folder."""

import os
import shutil
from hashlib import sha256
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from verdictgate.inference.reading import ModelError
from verdictgate.inference.shipped import TOKENIZER, WEIGHTS, ShippedModel
from verdictgate.inference.vocabulary import write_vocabulary

# Raise this whenever the same graph and weights would be built into different files.
FORMAT_VERSION = 2
GRAPH = "model.onnx"


def built_folder(model: ShippedModel) -> Path:
    """The folder that holds the model's int8 graph and its vocabulary."""
    root = Path(os.environ.get("VERDICTGATE_CACHE") or user_cache_path("verdictgate"))
    recipe = sha256(model.graph.read_bytes() + model.revision.encode()).hexdigest()[:12]
    folder = root / f"{model.graph.stem}-v{FORMAT_VERSION}-{recipe}"
    try:
        if not folder.is_dir():  # Asked before locking too, so a filled cache may be read-only.
            root.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.is_dir():
                    _build(model, folder)
    except OSError as error:
        raise ModelError(
            f"Cannot build {model.name} in {root}: {error}. "
            "Set VERDICTGATE_CACHE to a writable folder with 1.3 GB free."
        ) from error
    return folder


def _build(model: ShippedModel, folder: Path) -> None:
    """Build beside `folder` and rename. A crash leaves a draft, which the next build clears."""
    from verdictgate.inference.quantise import write_int8

    tokenizer, weights = model.fetch(TOKENIZER), model.fetch(WEIGHTS)
    draft = Path(f"{folder}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    write_vocabulary(tokenizer, draft)
    write_int8(model.graph, weights, draft / GRAPH)
    draft.rename(folder)
