"""The guards' rules. Times are those of arrival, so a backlog is judged as live traffic is."""

from copy import copy
from dataclasses import dataclass
from itertools import chain
from typing import Self
from zlib import crc32

from verdictgate.events import Feedback, Query, Verdict
from verdictgate.policy.protection import GuardKeys, in_ms
from verdictgate.protection.codes import Guard
from verdictgate.protection.guards.instructions import asks_for_internal_only
from verdictgate.protection.guards.jargon import Jargon
from verdictgate.protection.guards.lists import Lists
from verdictgate.protection.guards.marks import Asked, Mark, Memory, Standing, Subject
from verdictgate.protection.phrases import Phrases, plain
from verdictgate.text.terms import stems_of

MAX_WORDS_COMPARED = 32


@dataclass(frozen=True, slots=True)
class Screening:
    reasons: tuple[Guard, ...] = ()
    marks: tuple[Mark, ...] = ()
    """Already remembered here. Store them before the query goes on."""


class Guards:
    """`screen_address` must see all the queries of an address, and `screen` those of a session."""

    def __init__(self, keys: GuardKeys, lists: Lists, memory: Memory) -> None:
        self._keys = keys
        self._memory = memory
        self._roles = lists.roles
        self._sensitive = {plain(role) for role in keys.sensitive_roles}
        self._terms = Phrases([*keys.terms, *lists.terms])
        self._jargon = Jargon(lists.glossary, keys.public_names)
        self.coined: dict[str, Phrases] = {}
        """By tenant, the jargon that comes from the knowledge base."""
        self._own_wordings = Phrases(keys.internal_only_phrases)

    def remembering(self, memory: Memory) -> Self:
        """The same rules and lists, with another memory."""
        guards = copy(self)
        guards._memory = memory
        return guards

    def screen_address(self, query: Query, at_ms: int) -> Screening:
        """The guard against floods."""
        if not query.user.ip:
            return Screening()
        mark = Asked(
            subject=(query.tenant, "ip", query.user.ip.lower()),
            at_ms=at_ms,
            expires_ms=at_ms + in_ms(self._keys.repeat_window),
            query_id=query.id,
            words=_checksums(query.text),
        )
        self._memory.remember(mark)
        is_flood = self._count_similar(mark) + 1 >= self._keys.repeats
        return Screening((Guard.REPEATS,) if is_flood else (), (mark,))

    def screen(self, query: Query, at_ms: int) -> Screening:
        """The other five. Sub-queries are searched for too; `history` never leaves."""
        texts = [plain(text) for text in (query.text, *query.sub_queries)]
        internal_only = self._is_internal_only(query, texts, at_ms)
        coined = self.coined.get(query.tenant) if self._keys.jargon_from_knowledge else None
        fired = {
            Guard.LISTED_TERM: any(map(self._terms.occur_in, texts)),
            Guard.JARGON: any(self._jargon.share(t, coined) > self._keys.max_jargon for t in texts),
            Guard.IRRELEVANT: len(self._run_of(query, at_ms)) >= self._keys.irrelevant_marks,
            Guard.INTERNAL_ONLY: internal_only,
            Guard.SENSITIVE_ROLE: self._has_sensitive_role(query),
        }
        marks = self._mark_session(query, at_ms) if internal_only else ()
        return Screening(tuple(guard for guard in fired if fired[guard]), marks)

    def hear(self, feedback: Feedback, query: Query, verdict: Verdict, at_ms: int) -> Mark | None:
        """Take in feedback on a decided query. `helpful` on a live result ends the run."""
        reader = _reader(query, feedback.session)
        if not reader or feedback.kind == "wrong" or not _is_about_live(feedback, verdict):
            return None
        before = self._memory.standing("irrelevant", reader, at_ms)
        run = before.remarks if before else ()
        remark = feedback.query_id, feedback.hit_id or ""
        if feedback.kind == "irrelevant" and remark not in run:
            run = (*run, remark)[-self._keys.irrelevant_marks :]
        elif feedback.kind == "helpful" and run:
            run = ()
        else:
            return None
        mark = Standing(
            kind="irrelevant",
            subject=reader,
            at_ms=max(at_ms, before.at_ms + 1) if before else at_ms,
            expires_ms=at_ms + in_ms(self._keys.irrelevant_for),
            remarks=run,
        )
        self._memory.remember(mark)
        return mark

    def _count_similar(self, mark: Asked) -> int:
        """The other queries from its address. In a backlog, some may be from much later."""
        words, least = set(mark.words), self._keys.similarity
        return sum(
            _in_common(words, other.words) >= least
            for other in self._memory.asked(mark.subject, mark.at_ms)
            if not (least and words.isdisjoint(other.words))  # A quick way past most of them.
            and other.query_id != mark.query_id
            and other.at_ms < mark.expires_ms
        )

    def _run_of(self, query: Query, at_ms: int) -> tuple[tuple[str, str], ...]:
        reader = _reader(query)
        mark = reader and self._memory.standing("irrelevant", reader, at_ms)
        return mark.remarks if mark else ()

    def _is_internal_only(self, query: Query, plain_texts: list[str], at_ms: int) -> bool:
        session = _session(query.tenant, query.session)
        if session and self._memory.standing("internal_only", session, at_ms):
            return True
        turns = chain(plain_texts, map(plain, query.history))
        return any(asks_for_internal_only(t) or self._own_wordings.occur_in(t) for t in turns)

    def _mark_session(self, query: Query, at_ms: int) -> tuple[Mark, ...]:
        if not (session := _session(query.tenant, query.session)):
            return ()
        expires_ms = at_ms + in_ms(self._keys.internal_only_for)
        mark = Standing(kind="internal_only", subject=session, at_ms=at_ms, expires_ms=expires_ms)
        self._memory.remember(mark)
        return (mark,)

    def _has_sensitive_role(self, query: Query) -> bool:
        listed = self._roles.get(query.tenant, {}).get(query.user.id or "", ())
        return not self._sensitive.isdisjoint(map(plain, (*query.user.roles, *listed)))


def _session(tenant: str, session: str | None) -> Subject | None:
    return (tenant, "session", session) if session else None


def _reader(query: Query, fallback_session: str | None = None) -> Subject | None:
    if query.user.id:
        return query.tenant, "user", query.user.id
    return _session(query.tenant, query.session or fallback_session)


def _is_about_live(feedback: Feedback, verdict: Verdict) -> bool:
    """Feedback that names no hit is about the winner or, with no answer, about all the hits."""
    if feedback.hit_id is None and verdict.winner:
        return verdict.winner == "live"
    meant = (hit for hit in verdict.ranking if feedback.hit_id in (None, hit.hit_id))
    return any(hit.channel == "live" for hit in meant)


def _checksums(text: str) -> tuple[int, ...]:
    """The smallest checksums are a sample of the words that similar texts draw alike."""
    text = plain(text)
    stems = stems_of(text) or {text}
    return tuple(sorted(crc32(stem.encode()) for stem in stems)[:MAX_WORDS_COMPARED])


def _in_common(ours: set[int], theirs: tuple[int, ...]) -> float:
    return 2 * len(ours.intersection(theirs)) / (len(ours) + len(theirs))
