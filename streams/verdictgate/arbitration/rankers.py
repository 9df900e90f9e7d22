"""The trained models, and the folder that holds them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from math import log
from pathlib import Path
from typing import Self

import numpy as np
import orjson
import xgboost
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save
from scipy.special import expit

from verdictgate.inference import ModelError

FORMAT = 1
FORESTS = ("shortlist", "relevance", "dispute", "credibility")
_LEAST_DOUBT = 0.005  # Keeps the log-odds of a stated 0 or 1 finite.

Floats = NDArray[np.float64]
Columns = dict[str, Floats]
"""Features by name, with a row for each thing rated. NaN is unknown."""


def columns_of(rows: Iterable[Mapping[str, float]]) -> Columns:
    listed = list(rows)
    table = np.array([list(row.values()) for row in listed], dtype=np.float64)
    return dict(zip(listed[0], table.T, strict=True)) if listed else {}


def log_odds(chance: float) -> float:
    chance = min(max(chance, _LEAST_DOUBT), 1 - _LEAST_DOUBT)
    return log(chance / (1 - chance))


class Forest:
    """XGBoost trees that pick their features by name, so serving cannot drift from training."""

    def __init__(self, booster: xgboost.Booster) -> None:
        booster.set_param({"nthread": 1})
        self.booster = booster
        self.features = list(booster.feature_names or ())

    def log_odds(self, columns: Columns) -> Floats:
        rows = np.column_stack([columns[name] for name in self.features])
        margins = self.booster.inplace_predict(rows, predict_type="margin", validate_features=False)
        return np.asarray(margins, dtype=np.float64)


@dataclass(frozen=True)
class Probe:
    """A two-layer network on a cross-encoder's token states that points at the answer's words.

    The cross-encoder has already found them in order to score the passage, so this is nearly free.
    """

    hidden: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    out: NDArray[np.float32]
    out_bias: NDArray[np.float32]

    def point(self, states: NDArray[np.float32]) -> Floats:
        """For each token, the chance that it is part of the answer."""
        hidden = np.maximum(states @ self.hidden + self.hidden_bias, 0)
        return np.asarray(expit(hidden @ self.out + self.out_bias), dtype=np.float64)


@dataclass
class Rankers:
    """Training fills these in one stage after another. Nothing changes them afterwards."""

    forests: dict[str, Forest] = field(default_factory=dict)
    probes: dict[str, Probe] = field(default_factory=dict)
    """By the name of the cross-encoder whose states they read."""
    calibration: dict[str, Mapping[str, float]] = field(default_factory=dict)
    """By language: the weights of a logistic regression."""
    fingerprint: str = ""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, forest in self.forests.items():
            forest.booster.save_model(folder / f"{name}.ubj")
        arrays = {
            f"{encoder}:{part}": np.ascontiguousarray(array)
            for encoder, probe in self.probes.items()
            for part, array in vars(probe).items()
        }
        (folder / "probes.safetensors").write_bytes(save(arrays))
        manifest = {"format": FORMAT, "calibration": self.calibration}
        (folder / "ranker.json").write_bytes(orjson.dumps(manifest, option=orjson.OPT_INDENT_2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls._read(folder)
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(
                f"{folder} is not a usable folder from `verdictgate train`: {cause}"
            ) from None

    @classmethod
    def _read(cls, folder: Path) -> Self:
        names = "ranker.json", "probes.safetensors", *(f"{name}.ubj" for name in FORESTS)
        files = [(folder / name).read_bytes() for name in names]
        manifest, probes, *boosters = files
        settings = orjson.loads(manifest)
        if settings["format"] != FORMAT:
            raise ValueError(f"it has format {settings['format']}, and this release reads {FORMAT}")
        parts: dict[str, dict[str, NDArray[np.float32]]] = {}
        for key, array in load(probes).items():
            encoder, _, part = key.rpartition(":")
            parts.setdefault(encoder, {})[part] = array
        return cls(
            forests={
                name: Forest(xgboost.Booster(model_file=bytearray(booster)))
                for name, booster in zip(FORESTS, boosters, strict=True)
            },
            probes={encoder: Probe(**arrays) for encoder, arrays in parts.items()},
            calibration=settings["calibration"],
            fingerprint=sha256(b"".join(files)).hexdigest(),
        )
