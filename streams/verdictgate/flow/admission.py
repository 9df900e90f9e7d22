"""Admission: which sources a query asks and waits for, once the defences have had their say.

A query with an address is screened twice, because the two screens need different company:
`screen_address` must see all the queries of an address, and `admit` all those of a session.
"""

from collections import OrderedDict
from collections.abc import Collection
from typing import NamedTuple

from cachetools import LRUCache

from verdictgate.deciding import is_follow_up
from verdictgate.events import Observed, Query, SearchRequest
from verdictgate.flow.records import Admitted, Submitted, digest_of, moment
from verdictgate.flow.turns import conversation_of, is_turn
from verdictgate.masking import Masker
from verdictgate.policy import Policy
from verdictgate.policy.protection import in_ms
from verdictgate.protection.codes import is_guarded
from verdictgate.protection.defences import Defences
from verdictgate.protection.guards import Mark, Memory

REPEAT_MS = 60_000
"""For how long admission knows a repeated query."""
MAX_REMEMBERED = 50_000


class Passage(NamedTuple):
    """Store the marks and deliver the requests. Only then may the join start its wait."""

    requests: list[SearchRequest]
    admitted: Admitted
    marks: tuple[Mark, ...]


def admission_key(submitted: Submitted) -> tuple[str, str]:
    """Queries with one key meet one `Admission`, in order."""
    query = submitted.query
    if submitted.awaits_address_screen:
        return query.tenant, (query.user.ip or "").lower()
    return query.tenant, query.session or query.user.id or query.id


def memory_ms(policy: Policy) -> int:
    """An `Admission`'s own state follows from this much of its past input."""
    return max(REPEAT_MS, in_ms(policy.guards.repeat_window))


class Admission:
    """The state of one partition of admission keys. The defences are the whole worker's."""

    def __init__(
        self, policy: Policy, defences: Defences | None = None, addresses: Memory | None = None
    ) -> None:
        self._defences = defences or Defences(policy)
        # Its own by default: in a backlog, another partition may be at quite another time.
        self._addresses = addresses or Memory()
        self._asked_at_ms: OrderedDict[str, int] = OrderedDict()
        self._last_turns: LRUCache[tuple[str, bytes | None], str] = LRUCache(MAX_REMEMBERED)
        self.adopt(policy)

    def adopt(self, policy: Policy) -> None:
        """Call it after the defences have taken the policy up."""
        self._policy, self._masker = policy, Masker(policy)
        self._floods = self._defences.guards.remembering(self._addresses)

    def screen_address(self, submitted: Submitted) -> tuple[Submitted, tuple[Mark, ...]]:
        screening = self._floods.screen_address(submitted.query, submitted.at_ms)
        reasons = tuple(guard.value for guard in screening.reasons)
        return submitted.model_copy(update={"address_reasons": reasons}), screening.marks

    def admit(self, submitted: Submitted, now_ms: int, own: Collection[str] = ()) -> Passage | None:
        """None for a repeat. `own` are the sources that the gateway runs itself."""
        if not submitted.final and self._is_repeat(submitted):
            return None
        self._defences.ladder.arrived(submitted.at_ms)
        screening = self._defences.guards.screen(submitted.query, submitted.at_ms)
        admitted = stamp(submitted, screening.reasons, self._policy, self._defences, now_ms, own)
        if is_follow_up(query := submitted.query):
            last_turn = self._last_turns.get((query.tenant, conversation_of(query)))
            admitted = admitted.model_copy(update={"last_turn": last_turn})
        self._note_turn(query)
        return Passage(
            requests_for(admitted, self._policy, self._masker), admitted, screening.marks
        )

    def recall(self, submitted: Submitted) -> None:
        """Take in a record that an earlier owner of the partition has dealt with."""
        if submitted.awaits_address_screen:
            self.screen_address(submitted)
        elif not self._is_repeat(submitted):
            self._note_turn(submitted.query)

    def _note_turn(self, query: Query) -> None:
        if is_turn(query):
            self._last_turns[query.tenant, conversation_of(query)] = query.id

    def _is_repeat(self, submitted: Submitted) -> bool:
        """Goes by times of arrival, so that a backlog and a replay find the same repeats."""
        asked, horizon_ms = self._asked_at_ms, submitted.at_ms - REPEAT_MS
        while asked and (len(asked) >= MAX_REMEMBERED or next(iter(asked.values())) < horizon_ms):
            asked.popitem(last=False)
        if (digest := digest_of(submitted.query)) in asked:
            return True
        asked[digest] = submitted.at_ms
        return False


def requests_for(admitted: Admitted, policy: Policy, masker: Masker) -> list[SearchRequest]:
    query = admitted.submitted.query
    text = masker.mask(query.text) if admitted.asked else ""
    return [
        SearchRequest(
            query_id=query.id,
            tenant=query.tenant,
            channel=policy.channel_of(source),
            source=source,
            text=text,
            roles=query.user.roles,
            time=query.time or moment(admitted.submitted.at_ms),
            domain=query.domain,
            deadline=moment(admitted.at_ms + admitted.wait_ms),
        )
        for source in admitted.asked
    ]


def stamp(
    submitted: Submitted,
    guards: tuple[str, ...],
    policy: Policy,
    defences: Defences,
    now_ms: int,
    own: Collection[str] = (),
) -> Admitted:
    """The query with its route, given the codes of the guards that it set off."""
    query = submitted.query
    reasons = (*(submitted.address_reasons or ()), *map(str, guards))
    observed = Observed(level=defences.ladder.level_for(query), reasons=reasons)
    if is_follow_up(query):  # It is answered from an earlier verdict.
        return Admitted(submitted=submitted, awaited=(), wait_ms=0, observed=observed, at_ms=now_ms)
    answered = [reply.source for reply in submitted.replies]
    route = defences.router.route(query, observed, now_ms, answered)
    # A guard cannot ask a source of unknown channel, but its hits may still come on the RAG side.
    unplaced = [s for s in query.sources if is_guarded(reasons) and not policy.channel_of(s)]
    awaited = tuple(dict.fromkeys([*route.ask, *unplaced]))
    forgone = tuple(source for source in awaited if submitted.final and source not in own)
    asked = tuple(source for source in route.ask if source not in forgone)
    return Admitted(
        submitted=submitted,
        awaited=awaited,
        asked=asked,
        forgone=forgone,
        wait_ms=0 if submitted.final and not asked else query.deadline_ms or policy.deadline_ms,
        observed=route.observed,
        at_ms=now_ms,
    )
