"""The text of each page as it was read, in SQLite, under the hash that its citations carry."""

from datetime import datetime
from pathlib import Path

from verdictgate.events import Event
from verdictgate.policy.sources import Pages
from verdictgate.sources.source import SourceError
from verdictgate.storage import open_database

SCHEMA_VERSION = 1
SCHEMA = """
CREATE TABLE IF NOT EXISTS snapshots (
    tenant TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    url TEXT NOT NULL,
    read_s REAL NOT NULL,
    snapshot TEXT NOT NULL,
    PRIMARY KEY (tenant, sha256, url)
);
CREATE INDEX IF NOT EXISTS snapshots_by_age ON snapshots (read_s);
"""
LATEST = """
SELECT snapshot FROM snapshots WHERE tenant = ? AND sha256 = ? AND read_s >= ? ORDER BY read_s DESC
"""
PRUNE = """
DELETE FROM snapshots WHERE read_s < ?
OR rowid IN (SELECT rowid FROM snapshots ORDER BY read_s DESC LIMIT -1 OFFSET ?)
"""


class Snapshot(Event):
    """Plain text, unmasked. Mask it, and show it as text."""

    url: str
    sha256: str
    text: str
    title: str = ""
    headings: tuple[str, ...] = ()
    author: str | None = None
    publisher: str | None = None
    published_at: str | None = None
    read_at: datetime
    density: float
    rendered: bool = False
    """Whether it took a browser."""


class Snapshots:
    """Several processes may share the file."""

    def __init__(self, path: Path, keys: Pages) -> None:
        self._keys = keys
        self._db = open_database(path, SCHEMA, SCHEMA_VERSION, SourceError)

    def put(self, tenant: str, snapshot: Snapshot) -> None:
        row = (
            snapshot.sha256,
            snapshot.url,
            snapshot.read_at.timestamp(),
            snapshot.model_dump_json(),
        )
        with self._db:
            self._db.execute("REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?)", (tenant, *row))
        self.prune(snapshot.read_at)

    def get(self, tenant: str, sha256: str, now: datetime) -> Snapshot | None:
        """The latest reading of this text, at whichever URL."""
        row = self._db.execute(LATEST, (tenant, sha256, self._oldest_s(now))).fetchone()
        return Snapshot.model_validate_json(row[0]) if row else None

    def prune(self, now: datetime) -> None:
        with self._db:
            self._db.execute(PRUNE, (self._oldest_s(now), self._keys.max_snapshots))

    def close(self) -> None:
        self._db.close()

    def _oldest_s(self, now: datetime) -> float:
        return (now - self._keys.snapshot_retention).timestamp()
