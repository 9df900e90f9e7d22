"""Counting what a replay changed, in constant memory."""

from collections import Counter, defaultdict
from collections.abc import Collection
from heapq import heappush, heappushpop

from verdictgate.events import Verdict
from verdictgate.masking import Masker
from verdictgate.replay.causes import why
from verdictgate.replay.contender import Contender
from verdictgate.replay.pair import ASPECTS, Pair, reproduces
from verdictgate.replay.recording import Recorded
from verdictgate.replay.report import Change, Cost, Report, Reproduction, Share, Slice
from verdictgate.text.language import language_of

MAX_GROUPS = 200
"""For one breakdown. Further tenants or domains are counted together."""
OTHERS = "(others)"
DIFFERENCES_NAMED = 20


class Counts:
    def __init__(self, masker: Masker, shown: int) -> None:
        self._masker, self._shown = masker, shown
        self._overall = Counter[str]()
        self._by = defaultdict[str, dict[str, Counter[str]]](dict)
        self._moves = defaultdict[str, Counter[str]](Counter)
        self._recorded = Reproduction()
        self._notable: list[tuple[tuple[bool, ...], int, Change]] = []
        """A heap of the changes to show, with the first to drop on top."""

    def add(self, pair: Pair) -> None:
        self._count(pair)
        if pair.aspects:
            self._count_moves(pair)
            self._keep_if_notable(pair)

    def check(self, recorded: Recorded, verdict: Verdict, contender: Contender) -> None:
        """Count whether the contender's verdict reproduces the recorded one."""
        tally, past = self._recorded, recorded.verdict
        tally.verdicts += 1
        tally.foreign += not contender.made(past)
        tally.inexact += recorded.inexact
        maker = f"policy {past.policy}, models {past.model}, {past.arm}"
        tally.made_by[_group(maker, tally.made_by)] += 1
        if not reproduces(verdict, recorded):
            tally.differences += 1
            tally.differing = [*tally.differing, past.query_id][:DIFFERENCES_NAMED]

    def report(self, candidate: Cost, baseline: Cost | None, changed_keys: list[str]) -> Report:
        return Report(
            cases=self._overall["cases"],
            changed=self._overall["changed"],
            overall=_slice(self._overall),
            by={
                name: {group: _slice(groups[group]) for group in sorted(groups)}
                for name, groups in self._by.items()
            },
            moves={name: dict(moves.most_common()) for name, moves in self._moves.items()},
            candidate=candidate,
            baseline=baseline,
            changed_keys=changed_keys,
            recorded=self._recorded,
            changes=[change for *_, change in sorted(self._notable, reverse=True)],
        )

    def _count(self, pair: Pair) -> None:
        marks = Counter[str](pair.aspects)
        marks.update(cases=1, changed=int(bool(pair.aspects)), judged=int(bool(pair.grades)))
        if pair.effect:
            marks[pair.effect] = 1
        self._overall.update(marks)
        for name, value in (
            ("domain", pair.before.domain or "(none)"),
            ("tenant", pair.case.query.tenant),
            ("language", language_of(pair.case.query.text)),
        ):
            groups = self._by[name]
            groups.setdefault(_group(value, groups), Counter()).update(marks)

    def _count_moves(self, pair: Pair) -> None:
        for name, (old, new) in (
            ("winner", (pair.before.winner, pair.after.winner)),
            ("rule", (pair.before.rule, pair.after.rule)),
            ("grade", pair.grades or (None, None)),
        ):
            if old != new:
                self._moves[name][f"{old or 'declined'} → {new or 'declined'}"] += 1

    def _keep_if_notable(self, pair: Pair) -> None:
        question = pair.case.query.text
        change = Change(
            question=self._masker.mask(question),
            language=language_of(question),
            aspects=pair.aspects,
            grades=pair.grades,
            effect=pair.effect,
            why=why(pair.before, pair.after),
            before=pair.before,
            after=pair.after,
        )
        weight = (pair.effect == "loss", "refused" in pair.aspects, "answer" in pair.aspects)
        keep = heappush if len(self._notable) < self._shown else heappushpop
        keep(self._notable, (weight, -self._overall["cases"], change))


def _group(name: str, groups: Collection[str]) -> str:
    return name if name in groups or len(groups) < MAX_GROUPS else OTHERS


def _slice(counts: Counter[str]) -> Slice:
    cases, judged = counts["cases"], counts["judged"]
    return Slice(
        cases=cases,
        changed=Share.of(counts["changed"], cases),
        aspects={aspect: Share.of(counts[aspect], cases) for aspect in ASPECTS},
        judged=judged,
        gains=Share.of(counts["gain"], judged),
        losses=Share.of(counts["loss"], judged),
    )
