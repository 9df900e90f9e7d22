"""The SQLite file that says what the knowledge base holds. Milvus is brought into line with it."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from verdictgate.knowledge.errors import KnowledgeError
from verdictgate.storage import open_database

FORMAT_VERSION = 1
SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT OR IGNORE INTO facts VALUES ('id', lower(hex(randomblob(6))));
CREATE TABLE IF NOT EXISTS folders (path TEXT PRIMARY KEY, labels TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS documents (
    folder TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (folder, name)
);
CREATE TABLE IF NOT EXISTS scopes (
    key INTEGER PRIMARY KEY, tenant TEXT NOT NULL, scope TEXT NOT NULL UNIQUE
);
CREATE INDEX IF NOT EXISTS scopes_by_tenant ON scopes (tenant);

-- A row is one version of a unit, and its key is never used again.
CREATE TABLE IF NOT EXISTS units (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL,
    cold INTEGER NOT NULL DEFAULT 0,
    written_s REAL NOT NULL,
    used_s REAL NOT NULL,
    verified INTEGER NOT NULL DEFAULT 0,
    id TEXT NOT NULL UNIQUE,
    folder TEXT NOT NULL,
    document TEXT NOT NULL,
    place INTEGER NOT NULL,
    unit TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS units_by_document ON units (folder, document, place);
CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, tokenize = "unicode61 tokenchars '.,'");
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, row);

-- Where Milvus may differ from `units`. The triggers keep the other tables in step.
CREATE TABLE IF NOT EXISTS pending (cold INTEGER, key INTEGER, PRIMARY KEY (cold, key));
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON units BEGIN
    INSERT OR IGNORE INTO pending VALUES (new.cold, new.key);
END;
CREATE TRIGGER IF NOT EXISTS moved AFTER UPDATE OF cold ON units BEGIN
    INSERT OR IGNORE INTO pending VALUES (old.cold, old.key), (new.cold, new.key);
END;
CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON units BEGIN
    INSERT OR IGNORE INTO pending VALUES (old.cold, old.key);
    DELETE FROM words WHERE rowid = old.key;
    DELETE FROM vectors WHERE key = old.key;
END;

CREATE TABLE IF NOT EXISTS retired (
    cursor INTEGER PRIMARY KEY AUTOINCREMENT,
    tenant TEXT NOT NULL, id TEXT NOT NULL, version TEXT NOT NULL, number INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS retired_by_id ON retired (id);
-- Cursors start from the time, so one that was kept from a deleted base hides nothing in the next.
INSERT INTO sqlite_sequence SELECT 'retired', {start}
WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'retired');
"""


class Database:
    """Any number of threads and processes may share it, and a writer holds up no reader."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connections: dict[int, sqlite3.Connection] = {}
        with self._explained():
            path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    def run(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [value for (value,) in self.run(sql, *values)]

    def fact(self, name: str) -> str:
        """Empty until it is kept."""
        return "".join(self.column("SELECT value FROM facts WHERE name = ?", name))

    def keep_fact(self, name: str, value: str) -> None:
        self.run("REPLACE INTO facts VALUES (?, ?)", name, value)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explained(), self._connection:
            self.run("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads that all see the same moment."""
        with self._explained(), self._connection:
            self.run("BEGIN")
            yield

    def close(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    @property
    def _connection(self) -> sqlite3.Connection:
        if (thread := threading.get_ident()) not in self._connections:
            schema = SCHEMA.format(start=time.time_ns() // 1000)
            self._connections[thread] = open_database(
                self._path, schema, FORMAT_VERSION, KnowledgeError, autocommit=True
            )
        return self._connections[thread]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise KnowledgeError(f"cannot use {self._path}: {error}") from error
