"""How often `Verifier` is right, and what it costs beside mDeBERTa in PyTorch.

    python benchmarks/verification.py accuracy DATA   # on the half that the fit never saw
    python benchmarks/verification.py time DATA       # needs the sentence-transformers extra
    python benchmarks/verification.py edits DATA      # changed numbers and flipped negations
    python benchmarks/verification.py cites DATA      # invented ids and stale versions
    python benchmarks/verification.py fit DATA        # rewrites the shipped calibration

DATA holds claims/SET.jsonl.gz, with lines of {"claim", "source", "supported"}, and
cases/SET.jsonl.gz.
"""

import gzip
import json
import random
import re
from collections import Counter
from hashlib import sha256
from itertools import islice
from pathlib import Path
from time import process_time

import numpy as np
import typer
from scipy.optimize import minimize

from verdictgate.deciding import Decider
from verdictgate.events import Case, EventFile
from verdictgate.policy import Policy
from verdictgate.text.language import LANGUAGES, width
from verdictgate.text.sentences import split_sentences
from verdictgate.verification import Verifier
from verdictgate.verification.calibration import CALIBRATION, Calibration, Curve
from verdictgate.verification.verifier import OpenQuestion, apply_rules, rules_ms

SETS = ("fever-symmetric", "factcheck", "wice", "citecheck-zh")
CASE_SETS = ("realtimeqa-dev", "rgb-zh-dev")
PEER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
FITTED, HELD_OUT = 0, 1
# The English model often leans to contradiction over a true claim when the excerpt has other facts.
MOST_CONTRADICTION = {"en": 0.7, "zh": 0.5}
LEAST_PER_ODDS = 0.1  # The model's word must count, even where wording alone would fit as well.

app = typer.Typer(help=__doc__, add_completion=False)
verifier = Verifier(Policy())


def half(data, name, which, lines):
    """Split by claim, since a claim can recur with several sources."""
    with gzip.open(data / "claims" / f"{name}.jsonl.gz") as file:
        rows = map(json.loads, file)
        ours = (row for row in rows if sha256(row["claim"].encode()).digest()[0] % 2 == which)
        return list(islice(ours, lines))


def balancing_weights(rows):
    """Each class of a set weighs a half."""
    counts = Counter(row["supported"] for row in rows)
    return np.array([0.5 / counts[row["supported"]] for row in rows])


@app.command()
def accuracy(data: Path, lines: int = 500, sets: str = ",".join(SETS)):
    for name in sets.split(","):
        rows = half(data, name, HELD_OUT, lines)
        checks = [verifier.check(row["claim"], row["source"]) for row in rows]
        truth = np.array([row["supported"] for row in rows])
        right = truth == [check.supported for check in checks]
        sides = right[truth], right[~truth]
        error = np.sqrt(sum(side.var() / len(side) for side in sides)) / 2
        stated = np.array([check.probability for check in checks])
        gaps = np.bincount(
            np.minimum(stated * 5, 4).astype(int), balancing_weights(rows) * (stated - truth)
        )
        refused = Counter(
            str(c.reason) for c, true in zip(checks, truth, strict=True) if true and c.reason
        )
        print(
            f"{name}: {len(rows)} lines, balanced accuracy "
            f"{np.mean([side.mean() for side in sides]):.3f} ± {error:.3f}, "
            f"true passed {sides[0].mean():.2f}, false refused {sides[1].mean():.2f}, "
            f"calibration error {np.abs(gaps).sum():.3f}\n  true but refused: {dict(refused)}"
        )


@app.command()
def fit(data: Path, lines: int = 500):
    examples = {language: [] for language in LANGUAGES}
    for name in SETS:
        rows = half(data, name, FITTED, lines)
        for row, weight in zip(rows, balancing_weights(rows), strict=True):
            question = apply_rules(row["claim"], row["source"])
            if isinstance(question, OpenQuestion) and question.language:
                signals = verifier.signals(question)
                most = MOST_CONTRADICTION[question.language]
                if signals and signals.ceiling(most) >= 0.5:  # The curve decides only the rest.
                    inputs = 1, signals.entailment_odds, signals.missing
                    examples[question.language].append((weight, row["supported"], *inputs))
    curves = {
        language: fit_curve(np.array(found), language) for language, found in examples.items()
    }
    CALIBRATION.write_text(
        Calibration(format_version=1, curves=curves).model_dump_json(indent=2) + "\n"
    )
    print(curves)


def fit_curve(examples, language):
    weights, signs, inputs = examples[:, 0], 2 * examples[:, 1] - 1, examples[:, 2:]
    best = minimize(
        lambda terms: weights @ np.logaddexp(0, -signs * (inputs @ terms)),
        np.zeros(3),
        bounds=[(None, None), (LEAST_PER_ODDS, None), (None, 0)],
    )
    values = *best.x.round(3), MOST_CONTRADICTION[language]
    return Curve(**dict(zip(Curve.model_fields, values, strict=True)))


@app.command()
def time(data: Path, lines: int = 20):
    peer = load_peer()
    for language in LANGUAGES:
        verifier.warm_up(language)
    for name in SETS:
        pairs = [(row["claim"], row["source"]) for row in half(data, name, HELD_OUT, lines)]
        for check in (verifier.check, peer):
            check(*pairs[0])
        taken = [
            (cpu_ms(verifier.check, pair), cpu_ms(peer, pair), estimate_ms(*pair)) for pair in pairs
        ]
        ours, theirs, estimate = np.array(taken).T
        print(
            f"{name}: {ours.mean():.0f} CPU ms a claim (estimated {estimate.mean():.0f}, longest "
            f"{ours.max():.0f}), peer {theirs.mean():.0f}, ratio {ours.sum() / theirs.sum():.2f}"
        )


def estimate_ms(claim, source):
    question = apply_rules(claim, source)
    is_open = isinstance(question, OpenQuestion)
    return rules_ms(source) + (verifier.model_ms(question) if is_open else 0)


def cpu_ms(check, pair):
    start = process_time()
    check(*pair)
    return 1000 * (process_time() - start)


def load_peer():
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(PEER)
    model = AutoModelForSequenceClassification.from_pretrained(PEER, dtype=torch.float32).eval()

    @torch.inference_mode()
    def check(claim, source):
        return model(
            **tokenizer(source, claim, truncation=True, max_length=512, return_tensors="pt")
        )

    return check


NUMBER = re.compile(r"(?<![A-Za-z\d\[])\d+(?:[.,]\d+)*")  # Not a footnote mark such as [12].
DENIED = re.compile(r" not\b|不(?=[是会能在])|没(?=有)")
DENIABLE = re.compile(r"\b(?:is|are|was|were|will|has|have|had|can)\b|(?=[是会])|(?=在\d)")


def change_digit(sentence, passage, rng):
    if numbers := list(NUMBER.finditer(sentence)):
        number = rng.choice(numbers)
        at = rng.choice([at for at in range(*number.span()) if sentence[at].isdigit()])
        digit = rng.choice([digit for digit in range(1, 10) if digit != int(sentence[at])])
        return f"{sentence[:at]}{digit}{sentence[at + 1 :]}"
    return None


def swap_number(sentence, passage, rng):
    """The harder change: to a number that the passage has somewhere else."""
    numbers = list(NUMBER.finditer(sentence))
    others = sorted(set(NUMBER.findall(passage)) - {number[0] for number in numbers})
    if numbers and others:
        start, end = rng.choice(numbers).span()
        return sentence[:start] + rng.choice(others) + sentence[end:]
    return None


def flip_negation(sentence, passage, rng):
    if DENIED.search(sentence):
        return DENIED.sub("", sentence, count=1)
    flipped = DENIABLE.sub(lambda verb: f"{verb[0]} not" if verb[0] else "不", sentence, count=1)
    return flipped if flipped != sentence else None


def keep(sentence, passage, rng):
    return sentence


@app.command()
def edits(data: Path, lines: int = 200, seed: int = 0):
    for name in CASE_SETS:
        rng = random.Random(seed)
        cases = EventFile(data / "cases" / f"{name}.jsonl.gz", Case)
        passages = sorted(
            {hit.text for case in cases for hit in (*(case.live or ()), *(case.rag or ()))}
        )
        for edit in (change_digit, swap_number, flip_negation, keep):
            rng.shuffle(passages)
            made = islice(edited(passages, edit, rng), lines)
            passed = [verifier.check(claim, passage).supported for claim, passage in made]
            print(f"{name}, {edit.__name__}: {passed.count(False)} of {len(passed)} refused")


def edited(passages, edit, rng):
    for passage in passages:
        sentences = [passage[start:end] for start, end in split_sentences(passage)]
        whole = [each for each in sentences if width(each) > 40 and each[-1] in ".。"]
        if whole and (claim := edit(rng.choice(whole), passage, rng)):
            yield claim, passage


@app.command()
def cites(data: Path, lines: int = 100):
    """Each draft repeats a sentence of its hit, so only the citation can be at fault."""
    decider = Decider(Policy())
    kinds = {"sound": ("doc", "2"), "invented": ("dog", "2"), "stale": ("doc", "1")}
    for name in CASE_SETS:
        caught = Counter()
        cases = EventFile(data / "cases" / f"{name}.jsonl.gz", Case)
        for case in islice(cases, lines):
            text = (*(case.live or ()), *(case.rag or ()))[0].text
            sentence = text[slice(*split_sentences(text)[0])]
            draft = [
                {"text": sentence, "cites": [{"hit_id": hit_id, "version": version}]}
                for hit_id, version in kinds.values()
            ]
            hits = [{"id": "doc", "version": version, "text": text} for version in "12"]
            query = {"id": "q", "text": case.query.text, "time": "2027-01-01", "draft": draft}
            asked = Case.parse({"query": query, "rag": hits, "observed": {"level": 3}})
            for kind, claim in zip(kinds, decider.decide(asked).draft.claims, strict=True):
                caught[kind] += any(code.startswith("existence") for code in claim.reasons)
        print(f"{name}: of {lines} each, refused by the first layer: {dict(caught)}")


if __name__ == "__main__":
    app()
