"""The rows beside Haystack: accuracy, and CPU a case."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.peers.bench import Bench, decide_all
from benchmarks.peers.page import Line
from benchmarks.peers.processes import Json, Run, in_turns, output_of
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
LEVELS = {REALTIMEQA: ("full", "no_neural"), RGB: ("full",)}
"""Those that are timed beside the peer at its defaults."""
TUNED = {
    (REALTIMEQA, 10): ("full",),
    (REALTIMEQA, 5): ("full", "top_result", "no_neural"),
    (RGB, 10): ("full",),
    (RGB, 5): ("full",),
}
"""For a set and the peer's candidates, our levels. The target is for the default level."""
TURN, TUNED_TURN = 64, 128
"""Cases in a turn. The peer starts afresh for each, and its cold first inference counts."""


class Match(NamedTuple):
    cases: int
    cpu_ms: dict[str, float]
    """Ours, by level."""
    peer_cpu_ms: float
    peer_scores: Json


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
        sampled = _match(bench, name).peer_scores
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
    for (name, candidates), levels in TUNED.items():
        match = _match(bench, name, candidates)
        for level in levels:
            ratio = match.peer_cpu_ms / match.cpu_ms[level]
            yield Line(
                f"{name}{_at(level)}, beside Haystack in int8 with {candidates} candidates",
                match.cases,
                f"{match.cpu_ms[level]:.1f} ms, F1 {_our_scores(bench, name, level)['f1']:.2f}",
                f"{match.peer_cpu_ms:.0f} ms, F1 {match.peer_scores['f1']:.2f}",
                ratio,
                *(("≥ 4× less CPU", ratio >= 4) if level == "full" else ()),
            )


def _cheaper(bench: Bench, name: str, times: int, level: str = "full") -> Line:
    """CPU is that of the sample. F1 is that of the whole set, as a sample's is too noisy."""
    match = _match(bench, name)
    cpu_ms, peer_cpu_ms = match.cpu_ms[level], match.peer_cpu_ms
    f1, peer_f1 = _our_scores(bench, name, level)["f1"], _peer_scores(bench, name)["f1"]
    is_full = level == "full"
    return Line(
        f"`decide` on {name}{_at(level)}: CPU a case",
        match.cases,
        f"{cpu_ms:.1f} ms, F1 {f1:.2f}",
        f"Haystack {peer_cpu_ms:.0f} ms, F1 {peer_f1:.2f}{_mark(bench)}",
        peer_cpu_ms / cpu_ms,
        f"≥ {times}× less, at {'a higher' if is_full else 'no lower'} F1",
        peer_cpu_ms >= times * cpu_ms and (f1 > peer_f1 if is_full else f1 >= peer_f1),
    )


def _at(level: str) -> str:
    return "" if level == "full" else f" at `{level}`"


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
    return _match(bench, name).peer_scores if bench.whole else RECORDED[name]


@cache
def _match(bench: Bench, name: str, candidates: int | None = None) -> Match:
    """Both sides on the same cases, taking turns. With `candidates`, the peer is the tuned one."""
    cases = bench.read(name) if candidates else bench.sample(name, SAMPLES[name])
    levels = TUNED[name, candidates] if candidates else LEVELS.get(name, ())
    with ExitStack() as stack:
        sides = [stack.enter_context(bench.deciding(level)) for level in levels]
        sides.append(partial(_peer, bench, name, candidates))
        *ours, peer = in_turns(cases, TUNED_TURN if candidates else TURN, sides)
    cpu_ms = {level: run.cpu_ms for level, run in zip(levels, ours, strict=True)}
    scores = bench.score(cases, peer.results, "--best-threshold")
    return Match(len(cases), cpu_ms, peer.cpu_ms, scores)


def _peer(bench: Bench, name: str, candidates: int | None, cases: Sequence[Json]) -> Run:
    out = bench.folder() / "answers.jsonl"
    files = bench.file(cases, f"{name}.jsonl.gz"), out  # The name tells the peer the language.
    if candidates:
        script = Path(__file__).with_name("tuned_haystack.py"), bench.tools
        command = bench.peer_python, *script, *files, f"--candidates={candidates}"
    else:
        command = bench.peer_python, bench.tools / "haystack_peer.py", *files
    cpu_s = float(output_of(*command).splitlines()[-1].split()[0]) * len(cases) / 1000
    return Run([json.loads(line) for line in out.read_bytes().splitlines()], cpu_s, cpu_s)
