"""The latest entry of each decided query, its revisions, and the guards' marks, in SQLite."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from verdictgate.events import Verdict
from verdictgate.flow.decided import Decided
from verdictgate.flow.dossier import Dossier
from verdictgate.flow.records import QueryKey
from verdictgate.protection.guards import MARK, Mark
from verdictgate.runtime.errors import GatewayError
from verdictgate.storage import open_database

SCHEMA_VERSION = 1
# `history` numbers entries as they arrive. It holds a copy only of a revision that was replaced.
SCHEMA = """
CREATE TABLE IF NOT EXISTS decided (
    tenant TEXT NOT NULL,
    query_id TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    entry BLOB NOT NULL,
    PRIMARY KEY (tenant, query_id)
);
CREATE INDEX IF NOT EXISTS decided_by_age ON decided (at_ms);
CREATE INDEX IF NOT EXISTS decided_by_id ON decided (query_id);
CREATE TABLE IF NOT EXISTS history (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    tenant TEXT NOT NULL,
    query_id TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    is_news INTEGER NOT NULL,
    entry BLOB,
    UNIQUE (tenant, query_id, sequence)
);
CREATE TRIGGER IF NOT EXISTS replaced AFTER UPDATE ON decided BEGIN
    DELETE FROM history WHERE tenant = old.tenant AND query_id = old.query_id AND NOT is_news;
    UPDATE history SET entry = old.entry
    WHERE tenant = old.tenant AND query_id = old.query_id AND sequence = old.sequence;
END;
CREATE TRIGGER IF NOT EXISTS pruned AFTER DELETE ON decided BEGIN
    DELETE FROM history WHERE tenant = old.tenant AND query_id = old.query_id;
END;
CREATE TABLE IF NOT EXISTS identity AS SELECT hex(randomblob(8)) AS token;
CREATE TABLE IF NOT EXISTS log_offsets (part INTEGER PRIMARY KEY, next_offset INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS marks (
    key TEXT PRIMARY KEY,
    at_ms INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL,
    mark BLOB NOT NULL
);
"""
PUT = """
INSERT INTO decided VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
SET sequence = excluded.sequence, at_ms = excluded.at_ms, entry = excluded.entry
WHERE excluded.sequence > sequence
"""
NOTE = "INSERT INTO history (tenant, query_id, sequence, is_news) VALUES (?, ?, ?, ?)"
HISTORY = """
SELECT number, coalesce(history.entry, decided.entry)
FROM history JOIN decided USING (tenant, query_id)
"""
PUT_MARK = """
INSERT INTO marks VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
SET at_ms = excluded.at_ms, expires_ms = excluded.expires_ms, mark = excluded.mark
WHERE excluded.at_ms >= at_ms
"""
PRUNE = "DELETE FROM decided WHERE rowid IN (SELECT rowid FROM decided WHERE at_ms < ? LIMIT ?)"


class LogRead(NamedTuple):
    """What comes with entries that were read from Kafka."""

    encodings: Sequence[bytes]
    """Each entry as it was logged, which saves encoding it again."""
    offsets: Mapping[int, int]
    """How far each partition has now been read."""


class Store:
    """Several processes may share the file. Iterating gives every decided case, oldest first."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = open_database(path, SCHEMA, SCHEMA_VERSION, GatewayError)

    def get(self, key: QueryKey) -> Decided | None:
        found = self._db.execute("SELECT entry FROM decided WHERE tenant=? AND query_id=?", key)
        return next((Decided.model_validate_json(entry) for (entry,) in found), None)

    def recall(self, key: QueryKey) -> Dossier | None:
        decided = self.get(key)
        return decided.dossier if decided else None

    def followed_by(self, verdict: Verdict) -> Decided | None:
        """The entry that a follow-up's verdict repeats."""
        follows = verdict.follows
        return self.get(QueryKey(verdict.tenant, follows.query_id)) if follows else None

    def tenants_with(self, query_id: str) -> list[str]:
        found = self._db.execute("SELECT tenant FROM decided WHERE query_id=?", (query_id,))
        return [tenant for (tenant,) in found]

    def __contains__(self, key: QueryKey) -> bool:
        found = self._db.execute("SELECT 1 FROM decided WHERE tenant=? AND query_id=?", key)
        return found.fetchone() is not None

    def __iter__(self) -> Iterator[Decided]:
        for (entry,) in self._db.execute("SELECT entry FROM decided ORDER BY at_ms"):
            yield Decided.model_validate_json(entry)

    def put(self, entries: Sequence[Decided], read: LogRead | None = None) -> None:
        """For one sequence number the first entry stands."""
        encodings, offsets = read or LogRead([entry.encode() for entry in entries], {})
        with self._db:
            for entry, encoded in zip(entries, encodings, strict=True):
                place = (*entry.key, entry.sequence)
                if self._db.execute(PUT, (*place, entry.at_ms, encoded)).rowcount:
                    self._db.execute(NOTE, (*place, entry.is_news))
            self._db.executemany("REPLACE INTO log_offsets VALUES (?, ?)", offsets.items())

    def revisions(self, key: QueryKey) -> list[Decided]:
        """The entry that brought each revision, oldest first."""
        where = "WHERE tenant=? AND query_id=? AND is_news ORDER BY history.sequence"
        rows = self._db.execute(HISTORY + where, key)
        return [Decided.model_validate_json(entry) for _, entry in rows]

    def since(self, number: int, limit: int, max_bytes: int) -> list[tuple[int, Decided]]:
        """The entries that came after this one, with their numbers. None of them is a repeat."""
        entries = []
        query = HISTORY + "WHERE number > ? ORDER BY number LIMIT ?"
        with closing(self._db.execute(query, (number, limit))) as rows:
            for later, entry in rows:
                entries.append((later, Decided.model_validate_json(entry)))
                if (max_bytes := max_bytes - len(entry)) < 0:
                    break
        return entries

    @property
    def identity(self) -> str:
        """Tells this file from any other that has been at its path."""
        return str(self._db.execute("SELECT token FROM identity").fetchall()[0][0])

    def put_marks(self, marks: Iterable[Mark]) -> None:
        rows = ((json.dumps(m.key), m.at_ms, m.expires_ms, MARK.dump_json(m)) for m in marks)
        with self._db:
            self._db.executemany(PUT_MARK, rows)

    def marks(self) -> Iterator[Mark]:
        for (mark,) in self._db.execute("SELECT mark FROM marks ORDER BY at_ms"):
            yield MARK.validate_json(mark)

    def prune_marks(self, now_ms: int) -> None:
        with self._db:
            self._db.execute("DELETE FROM marks WHERE expires_ms < ?", (now_ms,))

    def log_offsets(self) -> dict[int, int]:
        return dict(self._db.execute("SELECT part, next_offset FROM log_offsets"))

    def prune(self, before_ms: int, limit: int) -> int:
        with self._db:
            return self._db.execute(PRUNE, (before_ms, limit)).rowcount

    def close(self) -> None:
        self._db.close()
