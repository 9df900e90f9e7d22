"""The knowledge base as the rest of the gateway sees it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from verdictgate.events import Hit
from verdictgate.knowledge.catalogue import Catalogue, Entry, Retirement
from verdictgate.knowledge.coinages import coined_names
from verdictgate.knowledge.database import Database
from verdictgate.knowledge.indexing import HOT, TIERS, Indexer, Progress, quietly
from verdictgate.knowledge.ingest import Ingest, Report
from verdictgate.knowledge.labels import Labels
from verdictgate.knowledge.milvus import Milvus, require_milvus
from verdictgate.knowledge.ranking import Search
from verdictgate.knowledge.terms import distinct_terms
from verdictgate.policy import Policy

CANDIDATES = 50
"""How many units words, and each tier's vectors, put forward."""
MAX_QUESTION_CHARS = 1_000
_CATALOGUE = Path("knowledge/catalogue.sqlite")


class KnowledgeBase:
    """Every method blocks, and may be called from any thread while other processes use the base.

    They raise `KnowledgeError`, or `ModelError` where the embedder cannot be loaded.
    """

    def __init__(self, data_dir: Path, policy: Policy) -> None:
        require_milvus(policy.knowledge)
        self._keys, self._folder = policy.knowledge, data_dir.absolute() / _CATALOGUE.parent
        self._db = Database(self._folder / _CATALOGUE.name)
        self._catalogue = Catalogue(self._db)
        self._milvus = Milvus(self._folder, self._keys, self._db.fact("id"))
        self._indexer = Indexer(self._db, self._milvus, policy)

    @staticmethod
    def exists(data_dir: Path) -> bool:
        """Whether there is a base in this data folder. Needs no Milvus."""
        return (data_dir / _CATALOGUE).is_file()

    def search(
        self, text: str, tenant: str, roles: Sequence[str], domain: str | None, now: datetime
    ) -> list[Hit]:
        """The best units that this reader may see and that are valid at `now`, best first."""
        text = text.strip()[-MAX_QUESTION_CHARS:]
        if not (text and self._catalogue.scopes(tenant)):
            return []
        vector = self._indexer.embedder().embed_question(text)
        with self._db.snapshot():  # Else an edit in mid-search would hide both versions.
            known = self._catalogue.scopes(tenant)
            scopes = [key for key, scope in known.items() if scope.admits(roles, domain, now)]
            search = Search(self._catalogue.rarities(distinct_terms(text)), vector, now)
            ranked = self._find(search, scopes) if scopes else []
        return [entry.unit.hit() for entry in ranked[: self._keys.results]]

    def note_citation(
        self, tenant: str, hit_id: str, version: str | None, now: datetime, *, verified: bool
    ) -> None:
        """Keep a unit hot and, if the citation was verified, lift it. Other hits are ignored."""
        unit = self._catalogue.current(tenant, hit_id)
        if unit and unit.version == version:
            self._catalogue.note_use(hit_id, now, verified)

    def retired(self, after: int, now: datetime, limit: int = 500) -> list[Retirement]:
        """What was edited or removed, oldest first. `after` is 0, or the last cursor dealt with."""
        return self._catalogue.retired(after, now, limit)

    def cursor_of(self, reader: str) -> int:
        """How far a reader of `retired` has come."""
        return int(self._db.fact(f"cursor {reader}") or 0)

    def keep_cursor(self, reader: str, cursor: int) -> None:
        self._db.keep_fact(f"cursor {reader}", str(cursor))

    def jargon(self) -> dict[str, list[str]]:
        """The names that each tenant's documents have coined, as of the last ingest."""
        return dict(json.loads(self._db.fact("jargon") or "{}"))

    def ingest(
        self,
        folder: Path,
        now: datetime,
        flags: Labels | None = None,
        *,
        public: bool = False,
        progress: Progress = quietly,
    ) -> Report:
        """Bring the base up to date with a folder. `public` drops the roles of earlier flags."""
        with self._writing(progress):
            # Old units are retired first: that must not wait for the embedder or for Milvus.
            ingest = Ingest(self._db, folder, self._keys.ignored_keys, now)
            report = ingest.update(flags or Labels(), public, progress)
            self._note_jargon()
            self._indexer.prepare()
            self._index(now, progress)
            self._indexer.repair(progress)
        return report

    def forget(self, folder: Path, now: datetime) -> Report:
        """Retire every unit of a folder, which need not exist any more."""
        with self._writing(quietly):
            report = Ingest(self._db, folder, self._keys.ignored_keys, now).forget()
            self._note_jargon()
            if self._indexer.is_ready():
                self._index(now, quietly)
        return report

    def maintain(self, now: datetime) -> None:
        """Move units between the tiers, and finish indexing after an interrupted ingest.

        Call it every hour or so. While an ingest runs, which does the same, it does nothing.
        """
        with suppress(Timeout), self._write_lock().acquire(timeout=0):
            if self._indexer.is_ready():
                self._index(now, quietly)

    def warm_up(self) -> None:
        """Load the embedder and the collections now, so that the first search is not slow."""
        distinct_terms("预热")  # Loads the Chinese dictionary.
        self._indexer.embedder().embed_question("warm 预热")
        self.connect()

    def connect(self) -> None:
        """Take Milvus Lite over if its host has gone, which is slow. Otherwise it is quick."""
        self._milvus.connect()

    def close(self) -> None:
        self._milvus.close()
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _find(self, search: Search, scopes: list[int]) -> list[Entry]:
        bm25 = self._catalogue.best_worded(search.rarities, scopes, CANDIDATES)
        keys = [*bm25]
        best_worded = next(iter(self._catalogue.entries(keys[:1]).values()), None)
        if self._indexer.is_ready():
            for tier in (HOT,) if search.is_answered_by_hot(best_worded) else TIERS:
                keys += self._milvus.nearest(tier, search.vector, scopes, CANDIDATES)
        # The catalogue has the last word: Milvus may lag behind it, or be written by others.
        entries = {k: e for k, e in self._catalogue.entries(keys).items() if e.scope in scopes}
        return search.rank(entries, bm25, self._keys.max_lift)

    def _note_jargon(self) -> None:
        if (edition := self._catalogue.edition()) != self._db.fact("jargon edition"):
            self._db.keep_fact("jargon", json.dumps(coined_names(self._catalogue.wordings())))
            self._db.keep_fact("jargon edition", edition)

    def _index(self, now: datetime, progress: Progress) -> None:
        self._indexer.move_tiers(now)
        self._indexer.catch_up(progress)

    def _write_lock(self) -> FileLock:
        return FileLock(self._folder / "write.lock")

    @contextmanager
    def _writing(self, progress: Progress) -> Iterator[None]:
        lock = self._write_lock()
        try:
            lock.acquire(timeout=0)
        except Timeout:
            progress("Waiting for another ingest", 0, 1)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
