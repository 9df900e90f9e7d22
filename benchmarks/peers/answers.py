"""The rows beside Haystack: accuracy, and CPU a case."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.peers.bench import Bench, decide_all
from benchmarks.peers.page import Line
from benchmarks.peers.processes import Json, output_of
from verdictgate.evaluation.figures import Outcome, figures
from verdictgate.events import LabelledCase, Verdict

REALTIMEQA, RGB = "realtimeqa-dev", "rgb-zh-dev"
SAMPLES = {
    REALTIMEQA: 100,
    RGB: 40,
    "conflict-en-dev": 40,
    "conflict-zh-dev": 30,
    "ramdocs-dev": 25,
}
RECORDED = {
    REALTIMEQA: {"f1": 0.44, "wrong_answers": 0.30},
    RGB: {"f1": 0.84, "wrong_answers": 0.16},
    "conflict-en-dev": {"f1": 0.73, "wrong_answers": 0.27},
    "conflict-zh-dev": {"f1": 0.73, "wrong_answers": 0.26},
    "ramdocs-dev": {"f1": 0.66, "wrong_answers": 0.34},
}
"""Haystack 3.4 on each whole set, at its best threshold. `--whole` measures these afresh."""

MEASURES = {
    "f1": "F1",
    "wrong_answers": "wrong answers, of all cases",
    "conflicts_found": "conflicts found",
    "false_conflicts": "clean cases flagged",
    "calibration_error": "calibration error",
}
MORE_IS_BETTER = "f1", "conflicts_found"
_ON_CONFLICTS = {"f1": 0.86, "conflicts_found": 0.8, "false_conflicts": 0.1}
TARGETS = {
    REALTIMEQA: {"f1": 0.57, "wrong_answers": 0.15, "calibration_error": 0.08},
    RGB: {"f1": 0.88, "wrong_answers": 0.08},
    "conflict-en-dev": _ON_CONFLICTS,
    "conflict-zh-dev": _ON_CONFLICTS,
    "ramdocs-dev": {},
}
TUNED = (
    (REALTIMEQA, 10, "full"),
    (REALTIMEQA, 5, "full"),
    (REALTIMEQA, 5, "top_result"),
    (REALTIMEQA, 5, "no_neural"),
    (RGB, 10, "full"),
    (RGB, 5, "full"),
)
"""The set, the peer's candidates and our level. The target is for the default level."""


class PeerRun(NamedTuple):
    cpu_ms: float
    scores: Json


def accuracy(bench: Bench) -> Iterator[Line]:
    """All five sets, whole, by the reference scorer."""
    for name, targets in TARGETS.items():
        ours, theirs = _our_scores(bench, name, "full"), _peer_scores(bench, name)
        for key, measure in MEASURES.items():
            if ours.get(key) is None:
                continue
            beside = f"Haystack {theirs[key]:.2f}{_mark(bench)}" if key in theirs else ""
            goal = _goal(key, ours[key], targets[key]) if key in targets else ()
            yield Line(f"{name}: {measure}", ours["cases"], f"{ours[key]:.3f}", beside, None, *goal)
        sampled = _peer(bench, name).scores
        chars, limit = ours["mean_answer_chars"], sampled["mean_answer_chars"]
        beside = f"Haystack {limit}, on {sampled['cases']} cases"
        measure = f"{name}: mean characters an answer"
        yield Line(measure, ours["cases"], str(chars), beside, None, "no longer", chars <= limit)


def english(bench: Bench) -> Iterator[Line]:
    """`decide` on realtimeqa-dev, beside Haystack."""
    yield _cheaper(bench, REALTIMEQA, times=20)


def chinese(bench: Bench) -> Iterator[Line]:
    """`decide` on rgb-zh-dev, beside Haystack."""
    yield _cheaper(bench, RGB, times=12)


def cheapest(bench: Bench) -> Iterator[Line]:
    """The ladder's last rung, beside Haystack."""
    yield _cheaper(bench, REALTIMEQA, times=60, level="no_neural")
    cases = bench.read(REALTIMEQA)
    eager = bench.score(cases, bench.decide(cases, "no_neural", min_confidence=0.25).results)
    peer = _peer_scores(bench, REALTIMEQA)
    ours, theirs = (f"F1 {s['f1']:.2f}, wrong {s['wrong_answers']:.2f}" for s in (eager, peer))
    beside = f"Haystack {theirs}{_mark(bench)}"
    yield Line("The same with `min_confidence: 0.25`", len(cases), ours, beside)


def tuned(bench: Bench) -> Iterator[Line]:
    """Haystack on ONNX in int8, and with fewer candidates. It is quick enough for whole sets."""
    for name, candidates, level in TUNED:
        cpu_ms, ours = decide_all(bench, name, level).cpu_ms, _our_scores(bench, name, level)
        peer, setting = _peer(bench, name, candidates), "" if level == "full" else f" at `{level}`"
        yield Line(
            f"{name}{setting}, beside Haystack in int8 with {candidates} candidates: CPU a case",
            ours["cases"],
            f"{cpu_ms:.1f} ms, F1 {ours['f1']:.2f}",
            f"{peer.cpu_ms:.0f} ms, F1 {peer.scores['f1']:.2f}",
            peer.cpu_ms / cpu_ms,
            *(("≥ 4× less", peer.cpu_ms >= 4 * cpu_ms) if level == "full" else ()),
        )


def _cheaper(bench: Bench, name: str, times: int, level: str = "full") -> Line:
    """CPU is that of the sample. F1 is that of the whole set, as a sample's is too noisy."""
    cases = bench.sample(name, SAMPLES[name])
    cpu_ms, peer = bench.decide(cases, level).cpu_ms, _peer(bench, name)
    f1, peer_f1 = _our_scores(bench, name, level)["f1"], _peer_scores(bench, name)["f1"]
    is_full = level == "full"
    return Line(
        f"`decide` on {name}{'' if is_full else f' at `{level}`'}: CPU a case",
        len(cases),
        f"{cpu_ms:.1f} ms, F1 {f1:.2f}",
        f"Haystack {peer.cpu_ms:.0f} ms, F1 {peer_f1:.2f}{_mark(bench)}",
        peer.cpu_ms / cpu_ms,
        f"≥ {times}× less, at {'a higher' if is_full else 'no lower'} F1",
        peer.cpu_ms >= times * cpu_ms and (f1 > peer_f1 if is_full else f1 >= peer_f1),
    )


def _goal(key: str, figure: float, target: float) -> tuple[str, bool]:
    if key in MORE_IS_BETTER:
        return f"≥ {target:.2f}", figure >= target
    return f"≤ {target:.2f}", figure <= target


def _mark(bench: Bench) -> str:
    return "" if bench.whole else "†"


@cache
def _our_scores(bench: Bench, name: str, level: str) -> Json:
    cases, verdicts = bench.read(name), decide_all(bench, name, level).results
    pairs = zip(map(LabelledCase.parse, cases), map(Verdict.parse, verdicts), strict=True)
    calibration_error = figures([Outcome.of(*pair) for pair in pairs]).calibration_error
    return bench.score(cases, verdicts) | {"calibration_error": calibration_error}


def _peer_scores(bench: Bench, name: str) -> Json:
    return _peer(bench, name).scores if bench.whole else RECORDED[name]


@cache
def _peer(bench: Bench, name: str, tuned_candidates: int | None = None) -> PeerRun:
    cases = bench.read(name) if tuned_candidates else bench.sample(name, SAMPLES[name])
    out = bench.folder() / "answers.jsonl"
    files = bench.file(cases, f"{name}.jsonl.gz"), out  # The name tells the peer the language.
    if tuned_candidates:
        script = Path(__file__).with_name("tuned_haystack.py"), bench.tools
        command = bench.onnx_python, *script, *files, f"--candidates={tuned_candidates}"
    else:
        command = bench.peer_python, bench.tools / "haystack_peer.py", *files
    cpu_ms = float(output_of(*command).splitlines()[-1].split()[0])
    answers = [json.loads(line) for line in out.read_bytes().splitlines()]
    return PeerRun(cpu_ms, bench.score(cases, answers, "--best-threshold"))
