"""Where waiting dossiers are kept, so that a backlog of them cannot fill the memory."""

import sqlite3
from collections.abc import Iterator, MutableMapping

from verdictgate.flow.dossier import Dossier
from verdictgate.flow.records import QueryKey

MEMORY_BYTES = 32 * 1024 * 1024
OVERHEAD_BYTES = 4096


class OpenDossiers(MutableMapping[QueryKey, Dossier]):
    """Holds `memory_bytes` of dossiers in memory, and any more in a temporary file."""

    def __init__(self, memory_bytes: int = MEMORY_BYTES) -> None:
        self._room_bytes = memory_bytes
        self._near: dict[QueryKey, tuple[Dossier, int]] = {}
        self._far: set[QueryKey] = set()
        self._db = sqlite3.connect("")  # SQLite deletes the file when this closes or is killed.
        self._db.execute("PRAGMA journal_mode=OFF")
        self._db.execute("CREATE TABLE far (tenant, id, dossier, PRIMARY KEY (tenant, id))")

    def __getitem__(self, key: QueryKey) -> Dossier:
        if key not in self._far:
            return self._near[key][0]
        found = self._db.execute("SELECT dossier FROM far WHERE tenant=? AND id=?", key)
        return Dossier.model_validate_json(found.fetchone()[0])

    def __setitem__(self, key: QueryKey, dossier: Dossier) -> None:
        if key in self._near or key in self._far:
            del self[key]
        size_bytes = dossier.size_bytes + OVERHEAD_BYTES
        if size_bytes <= self._room_bytes:
            self._near[key] = dossier, size_bytes
            self._room_bytes -= size_bytes
        else:
            self._db.execute("INSERT INTO far VALUES (?, ?, ?)", (*key, dossier.model_dump_json()))
            self._far.add(key)

    def __delitem__(self, key: QueryKey) -> None:
        if key in self._far:
            self._db.execute("DELETE FROM far WHERE tenant=? AND id=?", key)
            self._far.remove(key)
        else:
            self._room_bytes += self._near.pop(key)[1]

    def __iter__(self) -> Iterator[QueryKey]:
        return iter([*self._near, *self._far])

    def __len__(self) -> int:
        return len(self._near) + len(self._far)

    def close(self) -> None:
        self._db.close()
