"""What is cached, under which key, and for how long."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from hashlib import sha256

from cachetools import LRUCache
from pydantic_core import to_json

from verdictgate.arbitration.question import infer_domain
from verdictgate.deciding.sources import hits_of
from verdictgate.events import Case, Event, Hit, Hits, Query, Verdict
from verdictgate.policy import Policy
from verdictgate.policy.protection import in_ms
from verdictgate.protection.cache.entries import Entries, Entry, Sources, key_of
from verdictgate.protection.cache.wording import Normaliser
from verdictgate.protection.phrases import Phrases, plain
from verdictgate.text.dates import find_dates, parse_expiry

MAX_TURNS = 20
MAX_QUESTIONS_COUNTED = 20_000

# A query's text is read for each of its sources and for its verdict, to get and again to keep.
_once_a_query = lru_cache(maxsize=256)


class Turn(Event):
    query_id: str
    text: str


class _Found(Entry):
    domain: str | None = None
    hits: Hits


class CachedVerdict(Entry):
    about: datetime
    """The time that it was decided for."""
    verdict: Verdict


class _Conversation(Entry):
    turns: tuple[Turn, ...]


class Caches:
    """The caches under one policy and one set of models. Those of another share no entry."""

    def __init__(self, entries: Entries, policy: Policy, model: str) -> None:
        self._entries = entries
        self._policy = policy
        self._keys = policy.cache
        self._versions = policy.fingerprint, model
        self._normalise = _once_a_query(Normaliser(self._keys.synonyms))
        bypass = Phrases(self._keys.bypass)
        self._wants_fresh = _once_a_query(lambda text: bypass.occur_in(plain(text)))
        self._askers: LRUCache[str, dict[str, int]] = LRUCache(MAX_QUESTIONS_COUNTED)

    async def hits(self, query: Query, source: str, now_ms: int) -> Hits | None:
        """What the source gave for the same question, readdressed to this query."""
        if self._is_bypassed(query):
            return None
        question = self._question(query, now_ms)
        self._count(question, query.id, now_ms)
        found = await self._entries.get(key_of("hits", question, source), _Found, now_ms)
        if not found:
            return None
        hot = self._is_hot(question, now_ms)
        domains = found.domain, infer_domain(query, self._policy)
        lifetime = min(self._keys.lifetimes.of(domain, hot=hot) for domain in domains)
        fresh = now_ms - found.made_ms < in_ms(lifetime)
        return found.hits.model_copy(update={"query_id": query.id}) if fresh else None

    async def keep_hits(self, query: Query, source: str, hits: Hits, asked_ms: int) -> None:
        """Only for a source's reply to our own request: a caller's hits are for its query alone."""
        if self._is_bypassed(query) or hits.status != "ok" or not hits.hits:
            return
        domain = infer_domain(query, self._policy)
        relies_on = _sources(query.tenant, hits.hits)
        found = _Found(made_ms=asked_ms, relies_on=relies_on, domain=domain, hits=hits)
        longest = max(self._keys.lifetimes.of(domain, hot=hot) for hot in (False, True))
        key = key_of("hits", self._question(query, asked_ms), source)
        await self._entries.put(key, found, in_ms(longest), asked_ms)

    async def verdict(self, case: Case, now_ms: int) -> CachedVerdict | None:
        """The verdict that this user had on the very same question and hits, readdressed."""
        key, query = self._case_key(case, now_ms), case.query
        if not key or not (decided := await self._entries.get(key, CachedVerdict, now_ms)):
            return None
        hot = self._is_hot(self._question(query, now_ms), now_ms)
        lifetime = self._keys.lifetimes.of(infer_domain(query, self._policy), hot=hot)
        about = _about(query, now_ms)
        age = max(timedelta(milliseconds=now_ms - decided.made_ms), about - decided.about)
        fresh = decided.about <= about and age < min(lifetime, self._keys.verdicts)
        if not fresh or any(decided.about <= end <= about for end in _expiries(case, about)):
            return None
        verdict = decided.verdict.model_copy(update={"query_id": query.id, "revision": 0})
        return decided.model_copy(update={"verdict": verdict})

    async def keep_verdict(self, case: Case, verdict: Verdict, asked_ms: int) -> None:
        if verdict.degraded or not (key := self._case_key(case, asked_ms)):
            return
        ranked = [each.hit_id for each in verdict.ranking]  # These include default ids.
        relies_on = _sources(case.query.tenant, hits_of(case), *ranked)
        about = _about(case.query, asked_ms)
        decided = CachedVerdict(made_ms=asked_ms, relies_on=relies_on, about=about, verdict=verdict)
        await self._entries.put(key, decided, in_ms(self._keys.verdicts), asked_ms)

    async def turns(self, query: Query, now_ms: int) -> tuple[Turn, ...]:
        """The session's turns, oldest first. They name verdicts, which may since be revised."""
        if not query.session:
            return ()
        kept = await self._entries.get(_session_key(query), _Conversation, now_ms)
        fresh = kept and now_ms - kept.made_ms < in_ms(self._keys.conversations)
        return kept.turns if kept and fresh else ()

    async def keep_turn(self, query: Query, now_ms: int) -> None:
        turns = await self.turns(query, now_ms)
        if query.session and all(turn.query_id != query.id for turn in turns):
            turns = (*turns, Turn(query_id=query.id, text=query.text))[-MAX_TURNS:]
            kept = _Conversation(made_ms=now_ms, turns=turns)
            keep_ms = in_ms(self._keys.conversations)
            await self._entries.put(_session_key(query), kept, keep_ms, now_ms)

    def _is_bypassed(self, query: Query) -> bool:
        return not self._keys.enabled or self._wants_fresh(query.text)

    def _question(self, query: Query, now_ms: int) -> str:
        readers = query.tenant, sorted(set(query.user.roles))
        meaning = self._normalise(query.text), query.history, _period(query, now_ms)
        return key_of("question", self._versions, readers, meaning)

    def _case_key(self, case: Case, now_ms: int) -> str | None:
        if not case.query.user.id or self._is_bypassed(case.query):
            return None
        # Naming what is left out puts any field that a case gains into the key.
        whole = to_json(
            case, exclude={"query": {"id": True, "time": True, "deadline_ms": True, "user": {"ip"}}}
        )
        digest = sha256(whole).hexdigest()
        return key_of("verdict", self._versions, digest, _period(case.query, now_ms))

    def _count(self, question: str, query_id: str, now_ms: int) -> None:
        askers = {**self._askers.get(question, {}), query_id: now_ms}
        self._askers[question] = dict(list(askers.items())[-self._keys.hot_after :])

    def _is_hot(self, question: str, now_ms: int) -> bool:
        since_ms = now_ms - in_ms(self._keys.lifetimes.hot)
        recent = sum(at_ms >= since_ms for at_ms in self._askers.get(question, {}).values())
        return recent >= self._keys.hot_after


def _session_key(query: Query) -> str:
    user = query.user
    return key_of("session", query.tenant, user.id, sorted(set(user.roles)), query.session)


def _about(query: Query, now_ms: int) -> datetime:
    return query.time or datetime.fromtimestamp(now_ms / 1000, UTC)


def _period(query: Query, now_ms: int) -> tuple[int, ...]:
    """The day. For "today" or "this week", the quarter hour: each may end a day somewhere."""
    about = _about(query, now_ms)
    if _has_relative_date(query.text):
        return about.toordinal(), about.hour, about.minute // 15
    return (about.toordinal(),)


@_once_a_query
def _has_relative_date(text: str) -> bool:
    return any(not (date.year or date.month or date.day) for date in find_dates(text, None))


def _sources(tenant: str, hits: Sequence[Hit], *other_ids: str) -> Sources:
    return Sources(tenant, tuple(hit.url for hit in hits), (*(hit.id for hit in hits), *other_ids))


def _expiries(case: Case, about: datetime) -> Iterator[datetime]:
    for hit in hits_of(case):
        if hit.valid_until and (end := parse_expiry(hit.valid_until, about)):
            yield end
