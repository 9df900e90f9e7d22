"""Writing units, finding them by their words, and the record of those that were retired."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import log
from typing import NamedTuple

import numpy as np

from verdictgate.events import Hit
from verdictgate.inference import Vector
from verdictgate.knowledge.cutting import Slice
from verdictgate.knowledge.database import Database
from verdictgate.knowledge.labels import Labels
from verdictgate.knowledge.terms import terms
from verdictgate.knowledge.units import Scope, Unit, revise

_LISTED = "(SELECT value FROM json_each(?))"


class Entry(NamedTuple):
    """A unit, with what the base has learnt of it."""

    unit: Unit
    scope: int
    cold: bool
    written_s: float
    verified: int
    vector: Vector | None
    """None until it is embedded."""


class Document(NamedTuple):
    name: str
    digest: str
    labels: Labels
    slices: Sequence[Slice]


class Changes(NamedTuple):
    added: int = 0
    edited: int = 0
    removed: int = 0


@dataclass(frozen=True)
class Retirement:
    """A version of a unit that is no longer to be cited."""

    cursor: int
    tenant: str
    hit_id: str
    version: str
    replacement: Hit | None
    """The unit as it stands now, if it still exists for that tenant and is valid."""


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._db = database

    def names_by_digest(self, folder: str) -> dict[str, str]:
        return dict(self._db.run("SELECT digest, name FROM documents WHERE folder = ?", folder))

    def put(self, folder: str, document: Document, now: datetime) -> Changes:
        """One transaction, so a reader sees the old document or the new one, never a mix."""
        name, digest, labels, slices = document
        with self._db.transaction():
            old = self._units_of(folder, name)
            new = revise(name, labels, slices, list(old.values()), self._free_number)
            kept = {unit.id for unit in new}
            gone = [unit for unit in old.values() if unit.id not in kept]
            changed = [unit for unit in new if unit != old.get(unit.id)]
            for unit in gone:
                self._retire(unit)
            for unit in changed:
                self._write(folder, name, unit, old.get(unit.id), now)
            for place, unit in enumerate(new):
                self._db.run("UPDATE units SET place = ? WHERE id = ?", place, unit.id)
            self._db.run("REPLACE INTO documents VALUES (?, ?, ?)", folder, name, digest)
        added = sum(unit.id not in old for unit in changed)
        return Changes(added, len(changed) - added, len(gone))

    def remove(self, folder: str, name: str) -> Changes:
        with self._db.transaction():
            old = self._units_of(folder, name)
            for unit in old.values():
                self._retire(unit)
            self._db.run("DELETE FROM documents WHERE folder = ? AND name = ?", folder, name)
        return Changes(removed=len(old))

    def scopes(self, tenant: str) -> dict[int, Scope]:
        rows = self._db.run("SELECT key, scope FROM scopes WHERE tenant = ?", tenant)
        return {key: Scope.model_validate_json(scope) for key, scope in rows}

    def edition(self) -> str:
        """Changes whenever a unit is written or retired."""
        return str(self._db.run("SELECT count(*), max(key) FROM units"))

    def wordings(self) -> list[tuple[str, str]]:
        """Each unit's tenant, and its text with its headings."""
        sql = """SELECT tenant, json_extract(unit, '$.section') || json_extract(unit, '$.text')
            FROM units JOIN scopes ON units.scope = scopes.key"""
        return self._db.run(sql)

    def rarities(self, asked: Iterable[str]) -> dict[str, float]:
        """The inverse document frequency of each term, as in BM25."""
        (total,) = self._db.column("SELECT count(*) FROM units")
        sql = "SELECT doc FROM vocabulary WHERE term = ?"
        holding = {term: sum(self._db.column(sql, term)) for term in sorted(asked)}
        return {term: log((max(total, n) + 1) / (n + 0.5)) for term, n in holding.items()}

    def best_worded(self, asked: Iterable[str], scopes: list[int], limit: int) -> dict[int, float]:
        """The keys and BM25 scores of the best units in these scopes, best first."""
        if not (any_term := " OR ".join(f'"{term}"' for term in asked)):
            return {}
        sql = f"""SELECT key, -bm25(words) AS score FROM words CROSS JOIN units ON key = words.rowid
            WHERE words MATCH ? AND scope IN {_LISTED} ORDER BY score DESC LIMIT ?"""
        return dict(self._db.run(sql, any_term, json.dumps(scopes), limit))

    def entries(self, keys: Iterable[int]) -> dict[int, Entry]:
        """Retired keys are left out."""
        sql = f"""SELECT key, unit, scope, cold, written_s, verified, vector
            FROM units LEFT JOIN vectors USING (key) WHERE key IN {_LISTED}"""
        rows = self._db.run(sql, json.dumps(list(keys)))
        return {
            key: Entry(Unit.model_validate_json(unit), scope, cold, written, verified, _vector(v))
            for key, unit, scope, cold, written, verified, v in rows
        }

    def keep_vector(self, key: int, vector: Vector) -> None:
        self._db.run("REPLACE INTO vectors VALUES (?, ?)", key, vector.astype("<f2").tobytes())

    def current(self, tenant: str, id_: str) -> Unit | None:
        found = self._db.column("SELECT unit FROM units WHERE id = ?", id_)
        units = map(Unit.model_validate_json, found)
        return next((unit for unit in units if unit.scope.tenant == tenant), None)

    def note_use(self, id_: str, now: datetime, verified: bool) -> None:
        sql = "UPDATE units SET used_s = max(used_s, ?), verified = verified + ? WHERE id = ?"
        self._db.run(sql, now.timestamp(), verified, id_)

    def retired(self, after: int, now: datetime, limit: int) -> list[Retirement]:
        sql = "SELECT cursor, tenant, id, version FROM retired WHERE cursor > ? ORDER BY 1 LIMIT ?"
        return [
            Retirement(cursor, tenant, id_, version, self._replacement(tenant, id_, now))
            for cursor, tenant, id_, version in self._db.run(sql, after, limit)
        ]

    def _replacement(self, tenant: str, id_: str, now: datetime) -> Hit | None:
        unit = self.current(tenant, id_)
        return unit.hit() if unit and unit.scope.holds_at(now) else None

    def _units_of(self, folder: str, name: str) -> dict[str, Unit]:
        sql = "SELECT id, unit FROM units WHERE folder = ? AND document = ? ORDER BY place"
        return {id_: Unit.model_validate_json(u) for id_, u in self._db.run(sql, folder, name)}

    def _free_number(self, id_: str) -> int | None:
        if self._db.run("SELECT 1 FROM units WHERE id = ?", id_):
            return None
        return 1 + max(self._db.column("SELECT number FROM retired WHERE id = ?", id_), default=0)

    def _retire(self, unit: Unit) -> None:
        self._db.run("DELETE FROM units WHERE id = ?", unit.id)
        row = unit.scope.tenant, unit.id, unit.version, unit.number
        self._db.run("INSERT INTO retired VALUES (NULL, ?, ?, ?, ?)", *row)

    def _write(self, folder: str, name: str, unit: Unit, was: Unit | None, now: datetime) -> None:
        reusable = []
        if was and was.wording == unit.wording:
            sql = "SELECT vector FROM units JOIN vectors USING (key) WHERE id = ?"
            reusable = self._db.column(sql, unit.id)
        if was:
            self._retire(was)
        sql = """INSERT INTO units (scope, written_s, used_s, id, folder, document, place, unit)
            VALUES (?1, ?2, ?2, ?3, ?4, ?5, 0, ?6) RETURNING key"""
        row = self._key_of(unit.scope), now.timestamp(), unit.id, folder, name
        (key,) = self._db.column(sql, *row, unit.model_dump_json())
        words = " ".join(terms(unit.wording))
        self._db.run("INSERT INTO words (rowid, terms) VALUES (?, ?)", key, words)
        for vector in reusable:
            self._db.run("INSERT INTO vectors VALUES (?, ?)", key, vector)

    def _key_of(self, scope: Scope) -> int:
        text = scope.model_dump_json()
        self._db.run("INSERT OR IGNORE INTO scopes VALUES (NULL, ?, ?)", scope.tenant, text)
        return int(self._db.column("SELECT key FROM scopes WHERE scope = ?", text)[0])


def _vector(stored: bytes | None) -> Vector | None:
    return np.frombuffer(stored, "<f2").astype(np.float32) if stored else None
