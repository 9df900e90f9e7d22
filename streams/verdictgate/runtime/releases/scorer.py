"""Keeps a rollout's tallies up with the log, on disk, and off the path of any query."""

from pydantic import BaseModel, Field, TypeAdapter

from verdictgate.deciding.verdicts import amended
from verdictgate.flow.codes import Shortfall
from verdictgate.flow.decided import Decided
from verdictgate.flow.records import QueryKey
from verdictgate.protection.codes import Cut
from verdictgate.rollout import Tallies, Trial
from verdictgate.rollout.state import Candidate
from verdictgate.runtime.releases.policies import Policies
from verdictgate.runtime.revisions.casebook import Casebook
from verdictgate.runtime.store import Store

BATCH = 100

_TRIAL = TypeAdapter(Trial)
_FAILURES = Shortfall.DECISION_FAILED, Cut.MODEL_FAILED, Cut.MODEL_OPEN
_UNSCORED = """
SELECT position, tenant, query_id FROM queries WHERE position > ? AND asked_ms >= ?
ORDER BY position LIMIT ?
"""


class _Score(BaseModel):
    started_ms: int
    position: int = 0
    """How far `queries` has been counted. A query moves to its end with each new entry."""
    tallies: Tallies = Field(default_factory=Tallies)


class Scorer:
    def __init__(self, book: Casebook, store: Store, policies: Policies) -> None:
        self._book, self._store, self._policies = book, store, policies

    def tallies(self, candidate: Candidate) -> Tallies:
        return self._score(candidate).tallies

    def advance(self) -> bool:
        """Count one batch of entries, and say whether more are waiting."""
        book, candidate = self._book, self._policies.release.candidate
        if candidate is None or candidate.stage is None:
            if book.kept("score"):
                self._forget()
            return False
        with book.transaction():
            if not (score := self._score(candidate)).position:
                self._forget()
            last = book.value("SELECT max(position) FROM queries") or 0
            if last == score.position:
                return False
            rows = book.run(_UNSCORED, score.position, candidate.stage_starts_ms[0], BATCH)
            for _, *key in rows:
                if entry := self._store.get(QueryKey(*key)):
                    self._count(entry, score.tallies, candidate)
            score.position = rows[-1][0] if len(rows) == BATCH else last
            book.keep("score", score.model_dump_json())
        return len(rows) == BATCH

    def _count(self, entry: Decided, tallies: Tallies, candidate: Candidate) -> None:
        ask = "SELECT trial FROM trials WHERE tenant=? AND query_id=?"
        counted, trial = self._book.value(ask, *entry.key), _trial_of(entry)
        old = _TRIAL.validate_json(counted) if counted else None
        tallies.replace(old, trial, candidate, self._policies.stable.policy)
        row = *entry.key, _TRIAL.dump_json(trial)
        self._book.run("REPLACE INTO trials VALUES (?, ?, ?)", *row)

    def _score(self, candidate: Candidate) -> _Score:
        kept = self._book.kept("score")
        if kept and (score := _Score.model_validate_json(kept)).started_ms == candidate.started_ms:
            return score
        return _Score(started_ms=candidate.started_ms)

    def _forget(self) -> None:
        self._book.run("DELETE FROM trials")
        self._book.keep("score", "")


def _trial_of(entry: Decided) -> Trial:
    return Trial(
        query=entry.dossier.query,
        asked_ms=entry.dossier.asked_ms,
        verdict=amended(entry.verdict, path=(), citations=(), conflicts=(), ranking=()),
        feedback=entry.feedback,
        failed=any(code.startswith(_FAILURES) for code in entry.verdict.degraded),
        took_ms=entry.timings.deciding_ms or None,
    )
