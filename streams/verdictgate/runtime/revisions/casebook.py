"""The SQLite file, beside the store, in which a worker keeps what can change a verdict later."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from verdictgate.runtime.errors import GatewayError
from verdictgate.storage import open_database

SCHEMA_VERSION = 1
SCHEMA = """
CREATE TABLE IF NOT EXISTS queries (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    tenant, query_id, conversation, asked_ms, at_ms, UNIQUE (tenant, query_id)
);
CREATE INDEX IF NOT EXISTS turns ON queries (tenant, conversation, asked_ms)
    WHERE conversation IS NOT NULL;
CREATE INDEX IF NOT EXISTS queries_by_age ON queries (at_ms);
CREATE TABLE IF NOT EXISTS relied (
    tenant, query_id, handle, PRIMARY KEY (tenant, query_id, handle)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS relied_by_handle ON relied (handle, tenant);
CREATE TABLE IF NOT EXISTS due (
    tenant, query_id, lot, urgency, from_ms, PRIMARY KEY (tenant, query_id)
);
CREATE INDEX IF NOT EXISTS due_in_order ON due (urgency DESC, from_ms);
CREATE TABLE IF NOT EXISTS withdrawals (
    tenant, handle, digest, record, PRIMARY KEY (tenant, handle, digest)
);
CREATE TABLE IF NOT EXISTS watches (
    tenant, page, url, quote, host, lot, due_ms, cited_ms, record,
    PRIMARY KEY (tenant, page, url, quote)
);
CREATE INDEX IF NOT EXISTS watches_due ON watches (due_ms) WHERE due_ms IS NOT NULL;
CREATE TABLE IF NOT EXISTS shadows (tenant, query_id, at_ms, verdict, UNIQUE (tenant, query_id));
CREATE INDEX IF NOT EXISTS shadows_by_age ON shadows (at_ms);
CREATE TABLE IF NOT EXISTS trials (tenant, query_id, trial, PRIMARY KEY (tenant, query_id));
CREATE TABLE IF NOT EXISTS kept (name PRIMARY KEY, value);
"""


class Duty(NamedTuple):
    """A worker's share of the work that any one worker could do, such as checking a page."""

    shares: int
    own: frozenset[int]

    @property
    def clause(self) -> str:
        # An empty list would be folded away, and with it the use of a partial index.
        return f"lot % {self.shares} IN ({', '.join(map(str, self.own or [-1]))})"

    @property
    def leads(self) -> bool:
        return 0 in self.own


ALONE, IDLE = Duty(1, frozenset({0})), Duty(1, frozenset())


def lot_of(name: str) -> int:
    return crc32(name.encode())


class Casebook:
    """It can be rebuilt from Kafka. Workers that share a store share it too."""

    def __init__(self, store_path: Path) -> None:
        path = store_path.with_suffix(".casebook")
        self._db = open_database(path, SCHEMA, SCHEMA_VERSION, GatewayError, autocommit=True)
        self._db.create_function("lot_of", 1, lot_of, deterministic=True)

    def run(self, statement: str, *values: object) -> Sequence[Any]:
        return self._db.execute(statement, values).fetchall()

    def column(self, statement: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(statement, *values)]

    def value(self, statement: str, *values: object) -> Any:
        return next(iter(self.column(statement, *values)), None)

    def keep(self, name: str, value: str) -> None:
        self.run("REPLACE INTO kept VALUES (?, ?)", name, value)

    def kept(self, name: str) -> str:
        return str(self.value("SELECT value FROM kept WHERE name = ?", name) or "")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Nothing inside it may wait for the event loop."""
        self.run("BEGIN IMMEDIATE")
        with self._db:
            yield

    def prune(self, before_ms: int, limit: int) -> int:
        """Withdrawals stay, and so does a page that is still being watched."""
        with self.transaction():
            old = "SELECT tenant, query_id FROM queries WHERE at_ms < ? LIMIT ?"
            keys = self.run(old, before_ms, limit)
            for table in ("queries", "relied", "due", "shadows"):
                self._db.executemany(f"DELETE FROM {table} WHERE tenant=? AND query_id=?", keys)
            if len(keys) < limit:
                self.run("DELETE FROM watches WHERE due_ms IS NULL AND cited_ms < ?", before_ms)
        return len(keys)

    def close(self) -> None:
        self._db.close()
