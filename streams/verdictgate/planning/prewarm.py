"""Learning which query tends to follow which, to fetch the next one's hits before it is asked."""

from collections import deque
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from cachetools import LRUCache

from verdictgate.events import Query, User
from verdictgate.policy.protection import in_ms
from verdictgate.policy.sources import Prewarm
from verdictgate.text.terms import fold

HOUR_MS = 3_600_000
MAX_TENANTS = 1_000
MAX_SESSIONS = 20_000
MAX_QUESTIONS = 5_000
MAX_SEQUELS = 8
MAX_QUESTION_CHARS = 300


class Topic(NamedTuple):
    """Queries with one topic get the same hits, and nothing is learnt across tenants or roles."""

    tenant: str
    roles: frozenset[str]
    sources: tuple[str, ...]
    domain: str | None
    words: str


@dataclass(slots=True)
class _Account:
    used: int = 0
    """Fetches whose query was then asked in time."""
    fetched_ms: deque[int] = field(default_factory=deque)
    """When each fetch of the last hour was made."""


@dataclass(slots=True)
class _Sequel:
    topic: Topic
    text: str
    count: int = 0
    sessions: set[str] = field(default_factory=set)


@dataclass(slots=True)
class _History:
    """What came after one topic."""

    askings: int = 0
    sequels: dict[Topic, _Sequel] = field(default_factory=dict)

    def sequel(self, topic: Topic, text: str) -> _Sequel:
        if topic not in self.sequels and len(self.sequels) >= MAX_SEQUELS:
            del self.sequels[min(self.sequels.values(), key=lambda known: known.count).topic]
        return self.sequels.setdefault(topic, _Sequel(topic, text))


class Prewarmer:
    """Show it only queries that the guards let through: it may send their words out again."""

    def __init__(self, keys: Prewarm) -> None:
        self._keys = keys
        self._within_ms = in_ms(keys.within)
        self._accounts: LRUCache[str, _Account] = LRUCache(MAX_TENANTS)
        self._last: LRUCache[tuple[str, str], tuple[Topic, int]] = LRUCache(MAX_SESSIONS)
        self._histories: LRUCache[Topic, _History] = LRUCache(MAX_QUESTIONS)
        self._warm_until_ms: LRUCache[Topic, int] = LRUCache(MAX_QUESTIONS)
        self._unused: LRUCache[Topic, bool] = LRUCache(MAX_QUESTIONS)

    def observe(self, query: Query, now_ms: int) -> Query | None:
        """Learn from a query, and name the one to fetch ahead, if any. That one has no user."""
        if not self._keys.enabled or len(query.text) > MAX_QUESTION_CHARS:
            return None
        topic, account = _topic(query), self._accounts.setdefault(query.tenant, _Account())
        if self._unused.pop(topic, False) and self._is_warm(topic, now_ms):
            account.used += 1
        if not self._is_warm(topic, now_ms):  # Asking it fills the cache too.
            self._warm_until_ms[topic] = now_ms + self._within_ms
        if session := query.session or query.user.id:
            self._learn(session, topic, query.text, now_ms)
        sequel = self._likeliest_after(topic)
        if not sequel or self._is_warm(sequel.topic, now_ms) or not self._spend(account, now_ms):
            return None
        self._warm_until_ms[sequel.topic] = now_ms + self._within_ms
        self._unused[sequel.topic] = True
        return Query(
            id=f"prewarm-{now_ms}-{sha256(query.id.encode()).hexdigest()[:16]}",
            text=sequel.text,
            tenant=query.tenant,
            domain=sequel.topic.domain,
            sources=sequel.topic.sources,
            user=User(roles=query.user.roles),
        )

    def used(self, tenant: str) -> int:
        return self._accounts.get(tenant, _Account()).used

    def _is_warm(self, topic: Topic, now_ms: int) -> bool:
        return now_ms < self._warm_until_ms.get(topic, 0)

    def _learn(self, session: str, topic: Topic, text: str, now_ms: int) -> None:
        before, at_ms = self._last.get((topic.tenant, session), (None, 0))
        self._last[topic.tenant, session] = topic, now_ms
        self._histories.setdefault(topic, _History()).askings += 1
        follows = before != topic and now_ms - at_ms <= self._within_ms
        if before and follows and before.roles == topic.roles and before in self._histories:
            sequel = self._histories[before].sequel(topic, text)
            sequel.count += 1
            if len(sequel.sessions) < self._keys.min_sessions:
                sequel.sessions.add(session)

    def _likeliest_after(self, topic: Topic) -> _Sequel | None:
        history, keys = self._histories.get(topic) or _History(), self._keys
        shared = (s for s in history.sequels.values() if len(s.sessions) >= keys.min_sessions)
        best = max(shared, key=lambda sequel: sequel.count, default=None)
        return best if best and best.count >= keys.min_share * history.askings else None

    def _spend(self, account: _Account, now_ms: int) -> bool:
        while account.fetched_ms and account.fetched_ms[0] <= now_ms - HOUR_MS:
            account.fetched_ms.popleft()
        if len(account.fetched_ms) >= self._keys.per_hour:
            return False
        account.fetched_ms.append(now_ms)
        return True


def _topic(query: Query) -> Topic:
    words = " ".join(fold(query.text).split()).rstrip("?？.。 ")
    return Topic(query.tenant, frozenset(query.user.roles), query.sources, query.domain, words)
