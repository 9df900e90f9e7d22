"""Fitting the three kinds of model: trees, the probe and the calibration."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import xgboost
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from verdictgate.arbitration.rankers import Columns, Floats, Forest, Probe

# The features that may only raise a rating as they grow, and those that may only lower it.
_RISING = {
    *("bm25", "page_bm25", "terms", "rare_terms", "focus", "names", "context_terms", "nearby"),
    *("with_title", "title", "page", "phrases", "echo", "name_echo", "name_echo_weight"),
    *("logit", "peak", "peak_in_passage", "peak_of_best", "has_value", "value_pointed"),
    *("relevance", "agreement", "mentions", "repeats"),
    *("lead_support", "lead_pointed", "lead_relevance", "rival_relevance", "rival_pointed"),
    *("rival_confirmed", "rival_terms", "same_role", "same_words", "same_neighbours"),
}
_FALLING = {
    *("terms_behind_best", "terms_elsewhere", "is_question", "other_period", "logit_behind_best"),
    *("age", "older_than_newest", "rank", "behind_best"),
    *("lead_behind_best", "relevance_gap", "rival_beside_lead", "rival_elsewhere"),
    *("lead_beside_rival", "same_spelling", "other_subjects", "missing_terms", "new_words"),
}
_DEPTH_AND_ROUNDS = {
    "shortlist": (5, 110),
    "relevance": (4, 110),
    "dispute": (3, 130),
    "credibility": (3, 90),
}
_FURTHER_ROUNDS = 20  # The trees that are added when a model is adapted.
# Generated cases are full of passages written to look like rivals, so a real conflict counts more.
_CONFLICT_WEIGHT = 2

PROBE_UNITS = 160
PROBE_EPOCHS = 6
_BATCH, _DROPOUT, _RATE, _DECAY = 256, 0.25, 1.5e-3, 0.1
_TOKENS_FOR_STANDARDISING = 20_000


@dataclass(frozen=True)
class Table:
    features: Columns
    labels: Floats
    weights: Floats

    def rows(self, keep: NDArray[np.bool_]) -> "Table":
        features = {name: column[keep] for name, column in self.features.items()}
        return Table(features, self.labels[keep], self.weights[keep])


def fit_forest(name: str, table: Table, base: Forest | None, seed: int) -> Forest:
    """From nothing, or by adding a few trees to `base`. Each feature may push only one way."""
    depth, rounds = _DEPTH_AND_ROUNDS[name]
    names = base.features if base else list(table.features)
    settings = {
        "objective": "binary:logistic",
        "max_depth": depth,
        "eta": 0.09,
        "subsample": 0.7,
        "colsample_bynode": 0.6,
        "min_child_weight": 4,
        "lambda": 10,
        "max_bin": 64,
        "monotone_constraints": {n: (n in _RISING) - (n in _FALLING) for n in names},
        "scale_pos_weight": _CONFLICT_WEIGHT if name == "dispute" else 1,
        "seed": seed,
        "nthread": 1,
    }
    rows = np.column_stack([table.features[name] for name in names])
    data = xgboost.DMatrix(rows, table.labels, weight=table.weights, feature_names=names)
    if base:
        return Forest(xgboost.train(settings, data, _FURTHER_ROUNDS, xgb_model=base.booster))
    return Forest(xgboost.train(settings, data, rounds))


def fit_probe(states: NDArray[np.float16], labels: NDArray[np.bool_], seed: int) -> Probe:
    """AdamW with dropout, in NumPy so that training needs no PyTorch."""
    random = np.random.default_rng(seed)
    sample = states[:: len(states) // _TOKENS_FOR_STANDARDISING + 1].astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    inputs = states.shape[1]
    weights = [
        random.normal(0, inputs**-0.5, (inputs, PROBE_UNITS)).astype(np.float32),
        np.zeros(PROBE_UNITS, np.float32),
        random.normal(0, PROBE_UNITS**-0.5, PROBE_UNITS).astype(np.float32),
        np.full(1, -2, np.float32),  # Few tokens are part of an answer.
    ]
    momenta, scales = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    order = np.concatenate([random.permutation(len(states)) for _ in range(PROBE_EPOCHS)])
    batches = np.array_split(order, max(1, len(order) // _BATCH))
    for step, batch in enumerate(batches, 1):
        tokens = (states[batch].astype(np.float32) - mean) / spread
        tokens *= (random.random(tokens.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        rate = _RATE * (1 - step / (len(batches) + 1))
        slopes = _slopes(weights, tokens, labels[batch])
        for weight, slope, momentum, scale in zip(weights, slopes, momenta, scales, strict=True):
            # Running means of the slope and of its square: Adam's betas are 0.9 and 0.99.
            momentum += 0.1 * (slope - momentum)
            scale += 0.01 * (slope * slope - scale)
            weight -= rate * (
                momentum / (np.sqrt(scale / (1 - 0.99**step)) + 1e-8) + _DECAY * weight
            )
    hidden, hidden_bias, out, out_bias = weights
    hidden /= spread[:, None]  # Serving is spared the standardising.
    return Probe(hidden, hidden_bias - mean @ hidden, out, out_bias)


def _slopes(
    weights: list[NDArray[np.float32]], tokens: NDArray[np.float32], labels: NDArray[np.bool_]
) -> list[NDArray[np.float32]]:
    """The gradient of the mean log loss, for each of `weights`."""
    hidden, hidden_bias, out, out_bias = weights
    units = np.maximum(tokens @ hidden + hidden_bias, 0)
    error = (expit(units @ out + out_bias) - labels) / len(tokens)
    back = np.outer(error, out) * (units > 0)
    return [tokens.T @ back, back.sum(axis=0), units.T @ error, error.sum(keepdims=True)]


def fit_calibration(
    table: Table, shares: Floats, start: Mapping[str, float], pull: float
) -> dict[str, float]:
    """Weights under which chance × share best predicts a right answer, pulled towards `start`."""
    names = list(table.features)
    rows = np.column_stack(list(table.features.values()))
    origin = np.array([start.get(name, 0.0) for name in names])

    def loss(weights: Floats) -> float:
        chance = np.clip(expit(rows @ weights) * shares, 1e-6, 1 - 1e-6)
        surprise = -np.log(np.where(table.labels > 0, chance, 1 - chance))
        return float(table.weights @ surprise + pull * ((weights - origin) ** 2).sum())

    # Evidence may only raise confidence.
    bounds = [(None, None) if name in ("bias", "unread") else (0, None) for name in names]
    return dict(zip(names, minimize(loss, origin, bounds=bounds).x.round(4).tolist(), strict=True))
