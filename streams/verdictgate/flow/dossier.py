"""Everything that has arrived for one query, and the case that it adds up to."""

from typing import Self

from verdictgate.events import Case, Channel, Event, Feedback, Hit, Hits, Query
from verdictgate.events.hits import MAX_HITS
from verdictgate.events.wire import MAX_EVENT_BYTES
from verdictgate.flow.codes import Shortfall
from verdictgate.flow.records import Admitted, Reply, Submitted, Trace, digest_of, moment
from verdictgate.protection.codes import Reuse, is_guarded

MAX_CASE_BYTES = 2 * MAX_EVENT_BYTES
MAX_REPLIES = 64
MAX_FEEDBACK = 100

_COMPLETENESS = {"error": 0, "cached": 1, "partial": 2, "ok": 3}
_SHORTFALLS = {"error": Shortfall.SOURCE_ERROR, "partial": Shortfall.SOURCE_PARTIAL}


class Dossier(Event):
    """Frozen: each `with_` method returns a new dossier, or this one if nothing is new."""

    admitted: Admitted | None = None
    replies: tuple[Reply, ...] = ()
    """In the order of their slots, whatever the order of arrival."""
    feedback: tuple[Feedback, ...] = ()
    reserved_for: str | None = None
    """The digest of the query that is on its way, until it has come."""
    is_contested: bool = False
    """A different query has come under this id, so later hits may be meant for that one."""

    def with_query(self, admitted: Admitted) -> Self:
        """The replies that came with the query move to `replies`, ahead of any that came alone."""
        bare = admitted.submitted.model_copy(update={"replies": ()})
        stamped = admitted.model_copy(update={"submitted": bare})
        dossier = self.model_copy(update={"admitted": stamped, "replies": (), "reserved_for": None})
        for reply in (*admitted.submitted.replies, *self.replies):
            if reply.may_answer(bare.query):
                dossier = dossier.with_reply(reply)
        return dossier

    def with_reply(self, reply: Reply) -> Self:
        """A source's first reply stands, unless a later one is more complete.

        A reply that does not fit counts as that source's error, so that nobody waits for it.
        """
        if not self.fits(reply):
            failed = reply.hits.model_copy(update={"status": "error", "hits": ()})
            reply = Reply.of(reply.channel, failed, reply.at_ms)
        others = self._besides(reply)
        if len(others) >= MAX_REPLIES or not self.lacks(reply):
            return self
        replies = tuple(sorted([*others, reply], key=lambda kept: kept.slot))
        return self.model_copy(update={"replies": replies})

    def with_feedback(self, feedback: Feedback) -> Self:
        if feedback in self.feedback or len(self.feedback) >= MAX_FEEDBACK:
            return self
        return self.model_copy(update={"feedback": (*self.feedback, feedback)})

    def is_of_another(self, query: Query) -> bool:
        if self.admitted:
            return self.query != query
        return self.reserved_for is not None and self.reserved_for != digest_of(query)

    def objection_to(self, reply: Reply) -> str | None:
        if not self.lacks(reply):
            return None
        if self.admitted and not reply.may_answer(self.query):
            return "hits: their sender lacks the query's roles"
        return "query_id: two different queries have used it" if self.is_contested else None

    def covers(self, submitted: Submitted) -> bool:
        """Whether a verdict on this dossier answers that query, with those hits."""
        held = {reply.slot: reply.hits for reply in self.replies}
        same_hits = all(held.get(reply.slot) == reply.hits for reply in submitted.replies)
        return same_hits and not self.is_of_another(submitted.query)

    def lacks(self, reply: Reply) -> bool:
        rivals = (kept for kept in self.replies if kept.slot == reply.slot)
        return all(_completeness(kept) < _completeness(reply) for kept in rivals)

    def heeds(self, reply: Reply) -> bool:
        """Once a guard has switched live search off, live hits that come anyway are ignored."""
        guarded = self.admitted is not None and is_guarded(self.admitted.observed.reasons)
        return not (guarded and reply.channel == "live")

    def fits(self, reply: Reply) -> bool:
        replies = [*self._besides(reply), reply]
        return (
            len(replies) <= MAX_REPLIES
            and sum(kept.size_bytes for kept in replies) <= MAX_CASE_BYTES
            and sum(len(kept.hits.hits) for kept in replies if kept.channel == reply.channel)
            <= MAX_HITS
        )

    @property
    def size_bytes(self) -> int:
        query_bytes = self.admitted.submitted.query_bytes if self.admitted else 0
        return query_bytes + sum(reply.size_bytes for reply in self.replies)

    @property
    def query(self) -> Query:
        assert self.admitted
        return self.admitted.submitted.query

    @property
    def query_digest(self) -> str | None:
        return digest_of(self.query) if self.admitted else self.reserved_for

    @property
    def asked_ms(self) -> int:
        """When the query arrived."""
        assert self.admitted
        return self.admitted.submitted.at_ms

    @property
    def is_probe(self) -> bool:
        return self.admitted is not None and self.admitted.is_probe

    @property
    def last_turn(self) -> str | None:
        return self.admitted.last_turn if self.admitted else None

    @property
    def trace(self) -> Trace:
        return self.admitted.submitted.trace if self.admitted else {}

    @property
    def missing(self) -> list[str]:
        answered = {reply.source for reply in self.replies}
        awaited = self.admitted.awaited if self.admitted else ()
        return [source for source in awaited if source not in answered]

    @property
    def is_complete(self) -> bool:
        """Whether there is nothing left to wait for."""
        assert self.admitted
        return not self.admitted.wait_ms or set(self.missing) <= set(self.admitted.forgone)

    def case(self) -> Case:
        assert self.admitted, "only an admitted query is decided"
        submitted, observed = self.admitted.submitted, self.admitted.observed
        time = submitted.query.time or moment(submitted.at_ms)
        parts = self.admitted.parts or submitted.query.sub_queries
        degraded = tuple(dict.fromkeys([*observed.degraded, *self._shortfalls()]))
        cached = [Reuse.CACHED_HITS.of(r.source) for r in self._heeded() if r.is_cached]
        noted = {"reasons": (*observed.reasons, *cached), "degraded": degraded}
        return Case(
            query=submitted.query.model_copy(update={"time": time, "sub_queries": parts}),
            live=self._side("live"),
            rag=self._side("rag"),
            observed=observed.model_copy(update=noted),
        )

    def _besides(self, reply: Reply) -> list[Reply]:
        return [kept for kept in self.replies if kept.slot != reply.slot]

    def _heeded(self) -> list[Reply]:
        return list(filter(self.heeds, self.replies))

    def _shortfalls(self) -> list[str]:
        return [Shortfall.SOURCE_MISSING.of(source) for source in self.missing] + [
            _SHORTFALLS[reply.hits.status].of(reply.source)
            for reply in self._heeded()
            if reply.hits.status != "ok"
        ]

    def _side(self, channel: Channel) -> tuple[Hit, ...] | None:
        replies = [reply for reply in self._heeded() if reply.channel == channel]
        hits = (_stamped(hit, r.hits, r.source) for r in replies for hit in r.hits.hits)
        return tuple(hits) if replies else None


def _completeness(reply: Reply) -> int:
    return _COMPLETENESS["cached" if reply.is_cached else reply.hits.status]


def _stamped(hit: Hit, event: Hits, source: str) -> Hit:
    return hit.model_copy(
        update={"source": hit.source or source, "score_type": hit.score_type or event.score_type}
    )
