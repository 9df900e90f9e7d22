"""Entries in a store that may fail, and purging them by what they rely on.

A purge looks for nothing. It leaves a tombstone with its time, and an entry is dead if anything it
relies on has a tombstone as new as itself. That also stops a verdict which was being decided
during the purge and is stored after it.
"""

import logging
from hashlib import sha256
from typing import NamedTuple, TypeVar

from pydantic_core import to_json

from verdictgate.events import BadInputError, Event
from verdictgate.events.withdrawal import page_of
from verdictgate.policy.protection import LONGEST_LIFETIME, in_ms
from verdictgate.protection.cache.stores import Store, StoreError

PREFIX = "verdictgate:1"
"""The number is the version of the keys and of the entries."""
RETRY_AFTER_MS = 1_000

_log = logging.getLogger(__name__)


class Sources(NamedTuple):
    """Pages and hits of one tenant."""

    tenant: str
    urls: tuple[str | None, ...]
    hit_ids: tuple[str | None, ...]

    def tombstones(self) -> list[str]:
        # Purging too much is harmless, so case does not count either.
        pages = (("url", page_of(url).lower()) for url in self.urls if url)
        hits = (("hit", hit_id) for hit_id in self.hit_ids if hit_id)
        return [key_of("purged", self.tenant, name) for name in {*pages, *hits}]


class Entry(Event):
    made_ms: int
    """When the evidence behind it was asked for."""
    relies_on: Sources | None = None
    """Its tombstones are worked out when it is read, since most entries never are."""


E = TypeVar("E", bound=Entry)


def key_of(kind: str, *parts: object) -> str:
    """JSON keeps the parts apart, so no choice of names can make two keys one."""
    return f"{PREFIX}:{kind}:{sha256(to_json(parts)).hexdigest()[:32]}"


class Entries:
    """Never raises for a failing store: a read is a miss, a write is lost, a purge is retried."""

    def __init__(self, store: Store) -> None:
        self.failures = 0
        self._store = store
        self._retry_at_ms = 0
        self._owed: dict[str, int] = {}

    async def get(self, key: str, kind: type[E], now_ms: int) -> E | None:
        if not await self.settle(now_ms):
            return None
        try:
            [raw] = await self._store.get([key])
            if raw is None:
                return None
            entry = kind.parse(raw)
            tombstones = entry.relies_on and entry.relies_on.tombstones()
            purged = await self._store.get(tombstones) if tombstones else []
        except StoreError as error:
            self._rest(error, now_ms)
            return None
        except BadInputError:
            return None
        dead = any(not at.isdigit() or int(at) >= entry.made_ms for at in purged if at)
        return None if dead else entry

    async def put(self, key: str, entry: Entry, keep_ms: int, now_ms: int) -> None:
        if keep_ms > 0 and await self.settle(now_ms):
            await self._write(key, entry.model_dump_json(exclude_none=True), keep_ms, now_ms)

    async def purge(
        self, tenant: str, now_ms: int, *, url: str | None = None, hit_id: str | None = None
    ) -> None:
        """Kill all of the tenant's entries that rely on this page or hit."""
        self._owed |= dict.fromkeys(Sources(tenant, (url,), (hit_id,)).tombstones(), now_ms)
        await self.settle(now_ms)

    async def settle(self, now_ms: int) -> bool:
        """Write the tombstones that are owed. Until that is done, nothing may be read."""
        if now_ms < self._retry_at_ms:
            return False
        while self._owed:
            key, at_ms = next(iter(self._owed.items()))
            if not await self._write(key, str(at_ms), in_ms(LONGEST_LIFETIME), now_ms):
                return False
            if self._owed.get(key) == at_ms:
                del self._owed[key]
        return True

    async def _write(self, key: str, value: str, keep_ms: int, now_ms: int) -> bool:
        try:
            await self._store.put(key, value.encode(), keep_ms)
        except StoreError as error:
            self._rest(error, now_ms)
            return False
        return True

    def _rest(self, error: StoreError, now_ms: int) -> None:
        """Leave the store alone for a while, so that queries do not each wait for it to fail."""
        if now_ms >= self._retry_at_ms:
            _log.warning("The cache is out of reach, so look-ups are misses. %s", error)
        self.failures += 1
        self._retry_at_ms = max(self._retry_at_ms, now_ms + RETRY_AFTER_MS)
