"""Bringing Milvus into line with the catalogue. Only the holder of the write lock does this.

For each batch: (1) embed and store the vectors, (2) write to Milvus, (3) strike the batch off
`pending`. A crash before (3) repeats (2), which changes nothing.
"""

from collections.abc import Callable
from datetime import datetime

from verdictgate.inference import TextEmbedder, Vector, load_embedder
from verdictgate.knowledge.catalogue import Catalogue, Entry
from verdictgate.knowledge.database import Database
from verdictgate.knowledge.errors import KnowledgeError
from verdictgate.knowledge.milvus import Milvus
from verdictgate.policy import Policy

BATCH = 256
TIERS = HOT, COLD = False, True
"""A tier is known by whether it is cold."""

Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done, and how much there is."""


def quietly(stage: str, done: int, total: int) -> None:
    pass


class Indexer:
    def __init__(self, database: Database, milvus: Milvus, policy: Policy) -> None:
        self._db, self._milvus, self._policy = database, milvus, policy
        self._catalogue = Catalogue(database)

    def embedder(self) -> TextEmbedder:
        """The policy's embedder, provided that the stored vectors are its own."""
        wanted = self._policy.knowledge.embedder
        if (used := self._embedded_by()) and used != wanted:
            raise KnowledgeError(
                f"the knowledge base was embedded by {used}, and the policy names {wanted}. "
                "Run `verdictgate ingest` with this policy."
            )
        return self._load()

    def is_ready(self) -> bool:
        """False until a first ingest has made the collections."""
        return bool(self._embedded_by())

    def prepare(self) -> None:
        """Make the collections, afresh if the embedder has changed or Milvus has lost them."""
        if self._embedded_by() != self._policy.knowledge.embedder:
            self._load()  # A misspelt name must not cost the old vectors.
            with self._db.transaction():
                self._db.keep_fact("embedder", "")
                self._db.run("DELETE FROM vectors")
            self._start_again()
        elif not self._milvus.exists():
            self._start_again()

    def move_tiers(self, now: datetime) -> None:
        since_s = (now - self._policy.knowledge.cold_after).timestamp()
        self._db.run("UPDATE units SET cold = used_s <= ?1 WHERE cold != (used_s <= ?1)", since_s)

    def catch_up(self, progress: Progress) -> None:
        (total,), done = self._db.column("SELECT count(*) FROM pending"), 0
        sql = "SELECT key FROM pending WHERE cold = ? ORDER BY key LIMIT ?"
        for cold in TIERS:
            before = done
            while keys := self._db.column(sql, cold, BATCH):
                progress("Indexing", done, total)
                self._write(cold, keys)
                done += len(keys)
            if done > before:
                self._milvus.flush(cold)
                progress("Indexing", done, total)

    def repair(self, progress: Progress) -> None:
        """A power cut can cost Milvus its last writes, and a server may be restored from backup."""
        sql = "SELECT count(*) FROM units WHERE cold = ?"
        if any([self._milvus.count(cold)] != self._db.column(sql, cold) for cold in TIERS):
            self._start_again()
            self.catch_up(progress)

    def _start_again(self) -> None:
        self._db.run("INSERT OR IGNORE INTO pending SELECT cold, key FROM units")
        self._milvus.reset(len(self._load().embed_passage("any text")))
        self._db.keep_fact("embedder", self._policy.knowledge.embedder)

    def _write(self, cold: bool, keys: list[int]) -> None:
        entries = {k: e for k, e in self._catalogue.entries(keys).items() if e.cold == cold}
        rows = [(key, entry.scope, self._vector(key, entry)) for key, entry in entries.items()]
        self._milvus.put(cold, rows)
        self._milvus.delete(cold, [key for key in keys if key not in entries])
        self._db.run("DELETE FROM pending WHERE cold = ? AND key <= ?", cold, keys[-1])

    def _vector(self, key: int, entry: Entry) -> Vector:
        if entry.vector is not None:
            return entry.vector
        vector = self.embedder().embed_passage(entry.unit.wording)
        self._catalogue.keep_vector(key, vector)
        return vector

    def _embedded_by(self) -> str:
        return self._db.fact("embedder")

    def _load(self) -> TextEmbedder:
        return load_embedder(self._policy.knowledge.embedder, self._policy.models)
