"""The join: gathers each query's hits, and says when to decide.

    nothing ─hits, feedback─► orphan ─Timeout─► nothing
       │query                   │query
       └──────────► open ◄──────┘
                     │ every source has answered, or Timeout
                     ▼
                  closed ─late hits, feedback, Revisit─► closed

A `Reservation` makes an orphan too, which only the query that it names can open.

What is decided depends only on the order of the arrivals. Time just tells the driver when a
`Timeout` is due, and the driver queues that behind the hits that are still on their way. So reading
the same arrivals again, from any `floor`, gives the same cases.
"""

from collections import OrderedDict
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from heapq import heappop, heappush
from typing import NamedTuple

from verdictgate.flow.dossier import Dossier
from verdictgate.flow.records import (
    Admitted,
    Arrival,
    Awaiting,
    QueryKey,
    Remark,
    Reply,
    Reservation,
    Revisit,
    Timeout,
)
from verdictgate.policy import Policy


@dataclass(frozen=True, eq=False)
class Settle:
    """Decide this dossier if its hits or facts are new, and log it. Then call `Join.settled`."""

    key: QueryKey
    dossier: Dossier
    has_new_hits: bool


class Refuse(NamedTuple):
    arrival: Admitted | Reply
    cause: str


class Tally(StrEnum):
    """Input that came to nothing."""

    ORPHANS = "orphans"
    REPEATS = "repeats"
    TOO_LATE = "too_late"


Effect = Settle | Refuse | Tally


class _Wait(NamedTuple):
    since: int
    awaiting: Awaiting
    due_ms: int
    is_reserved: bool = False


class Join:
    """The state of one partition of query keys.

    `recall` finds the dossier of a settled query. `dossiers` holds the open ones, maybe on disk.
    """

    def __init__(
        self,
        policy: Policy,
        recall: Callable[[QueryKey], Dossier | None],
        dossiers: MutableMapping[QueryKey, Dossier],
    ) -> None:
        self.open_count = 0
        self.policy = policy
        self._recall = recall
        self._dossiers = dossiers
        self._waits: OrderedDict[QueryKey, _Wait] = OrderedDict()
        self._timers: dict[Awaiting, list[tuple[int, QueryKey]]] = {"hits": [], "query": []}
        self._unsettled: dict[Settle, int] = {}
        self._closing: dict[QueryKey, Dossier] = {}

    def apply(self, arrival: Arrival, position: int, now_ms: int) -> list[Effect]:
        """`position` is the arrival's place in the input, and must rise from call to call."""
        if isinstance(arrival, Timeout):
            return self._time_out(arrival)
        key = arrival.key
        closed = None if key in self._waits else self._closing.get(key) or self._recall(key)
        before = closed or self._dossiers.get(key) or Dossier()
        match arrival:
            case Revisit():
                dossier = reduce(Dossier.with_reply, arrival.replies, before)
                return [self._close(key, dossier, position, has_new_hits=True)] if closed else []
            case Reservation():
                return self._reserve(arrival, before, position, now_ms)
            case Admitted() if before.is_of_another(arrival.submitted.query):
                cause = "id: the tenant has already used it for a different query"
                return [Refuse(arrival, cause), *self._contest(key, before, position)]
            case Reply() if objection := before.objection_to(arrival):
                return [Refuse(arrival, objection)]
            case Reply() if closed and self._is_too_late(arrival, closed):
                return [Tally.TOO_LATE]
        effects: list[Effect] = []
        if isinstance(arrival, Reply) and before.lacks(arrival) and not before.fits(arrival):
            effects.append(Refuse(arrival, "hits: more than one query may have"))
        after = _with(before, arrival)
        if after is before:
            return effects or [Tally.REPEATS]
        if closed:
            has_new_hits = isinstance(arrival, Reply) and after.heeds(arrival)
            return [*effects, self._close(key, after, position, has_new_hits)]
        return effects + self._advance(key, after, position, now_ms)

    def next_due_ms(self, awaiting: Awaiting) -> int | None:
        """When the first wait runs out."""
        timers = self._timers[awaiting]
        while timers:
            due_ms, key = timers[0]
            wait = self._waits.get(key)
            if wait and (wait.awaiting, wait.due_ms) == (awaiting, due_ms):
                return due_ms
            heappop(timers)  # That wait has ended.
        return None

    def due(self, awaiting: Awaiting, now_ms: int, limit: int) -> list[Timeout]:
        """Waits that have run out, each only once. They end when their `Timeout` is applied."""
        timeouts: list[Timeout] = []
        while len(timeouts) < limit and (due_ms := self.next_due_ms(awaiting)) is not None:
            if due_ms > now_ms:
                break
            _, key = heappop(self._timers[awaiting])
            reserved = self._waits[key].is_reserved
            timeouts.append(Timeout(key=key, awaiting=awaiting, is_reserved=reserved, at_ms=due_ms))
        return timeouts

    def settled(self, settle: Settle) -> None:
        """The dossier is durable, and `recall` finds it."""
        del self._unsettled[settle]
        if self._closing.get(settle.key) is settle.dossier:
            del self._closing[settle.key]

    @property
    def floor(self) -> int | None:
        """The first position that a restart must read again, if any."""
        oldest = next(iter(self._waits.values()), None)
        return min([*self._unsettled.values(), *([oldest.since] if oldest else [])], default=None)

    def _advance(self, key: QueryKey, dossier: Dossier, position: int, now_ms: int) -> list[Effect]:
        wait = self._waits.get(key)
        since = wait.since if wait else position
        if admitted := dossier.admitted:
            if dossier.is_complete:
                self._end_wait(key)
                return [self._close(key, dossier, since, has_new_hits=True)]
            if not wait or wait.awaiting == "query":
                self._begin_wait(key, _Wait(since, "hits", now_ms + admitted.wait_ms))
                self.open_count += 1
        elif not wait or wait.is_reserved != bool(dossier.reserved_for):
            due_ms = now_ms + round(self.policy.orphan_ttl_s * 1000)
            self._begin_wait(key, _Wait(since, "query", due_ms, bool(dossier.reserved_for)))
        self._dossiers[key] = dossier
        return []

    def _reserve(
        self, reservation: Reservation, dossier: Dossier, position: int, now_ms: int
    ) -> list[Effect]:
        key, wanted, held = reservation.key, reservation.query_digest, dossier.query_digest
        if held is None:
            reserved = dossier.model_copy(update={"reserved_for": wanted})
            return self._advance(key, reserved, position, now_ms)
        return [] if held == wanted else self._contest(key, dossier, position)

    def _contest(self, key: QueryKey, dossier: Dossier, position: int) -> list[Effect]:
        if dossier.is_contested:
            return []
        dossier = dossier.model_copy(update={"is_contested": True})
        if key not in self._waits:
            return [self._close(key, dossier, position, has_new_hits=False)]
        self._dossiers[key] = dossier
        return []

    def _time_out(self, timeout: Timeout) -> list[Effect]:
        wait = self._waits.get(timeout.key)
        if not wait or (wait.awaiting, wait.is_reserved) != (timeout.awaiting, timeout.is_reserved):
            return []
        dossier = self._dossiers[timeout.key]
        self._end_wait(timeout.key)
        if dossier.admitted:
            return [self._close(timeout.key, dossier, wait.since, has_new_hits=True)]
        return [Tally.ORPHANS] * (len(dossier.replies) + len(dossier.feedback))

    def _begin_wait(self, key: QueryKey, wait: _Wait) -> None:
        self._waits[key] = wait
        heappush(self._timers[wait.awaiting], (wait.due_ms, key))

    def _end_wait(self, key: QueryKey) -> None:
        if wait := self._waits.pop(key, None):
            self.open_count -= wait.awaiting == "hits"
            del self._dossiers[key]

    def _close(self, key: QueryKey, dossier: Dossier, since: int, has_new_hits: bool) -> Settle:
        settle = Settle(key, dossier, has_new_hits)
        self._unsettled[settle] = since
        self._closing[key] = dossier
        return settle

    def _is_too_late(self, reply: Reply, closed: Dossier) -> bool:
        assert closed.admitted
        deadline_ms = closed.admitted.at_ms + closed.admitted.wait_ms
        window_ms = self.policy.revision_window_s * 1000
        return closed.lacks(reply) and reply.at_ms > deadline_ms + window_ms


def _with(dossier: Dossier, arrival: Admitted | Reply | Remark) -> Dossier:
    match arrival:
        case Admitted():
            return dossier if dossier.admitted else dossier.with_query(arrival)
        case Reply():
            return dossier.with_reply(arrival)
        case Remark():
            return dossier.with_feedback(arrival.feedback)
