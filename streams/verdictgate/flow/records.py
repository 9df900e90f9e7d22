"""The records that pass between the stages. On Kafka they are the values of internal topics."""

from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import blake2b, sha256
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, TypeAdapter, ValidationError

from verdictgate.events import (
    BadInputError,
    Channel,
    Event,
    Feedback,
    Hit,
    Hits,
    Observed,
    Query,
    Withdrawal,
)
from verdictgate.events.wire import TooLargeError

MAX_QUERY_BYTES = 512 * 1024

Awaiting = Literal["hits", "query"]
Trace = dict[str, str]
"""The W3C trace context headers that came with a query."""


def moment(epoch_ms: int) -> datetime:
    return datetime.fromtimestamp(epoch_ms / 1000, UTC)


def digest_of(query: Query) -> str:
    return blake2b(query.to_json(), digest_size=16).hexdigest()


class QueryKey(NamedTuple):
    tenant: str
    query_id: str


class Record(Event):
    """Every stored record says which version of its format it is in."""

    format: Literal[1] = 1
    at_ms: int
    """When it arrived or was made, in epoch milliseconds."""

    def encode(self) -> bytes:
        return self.to_json(exclude_none=True)


class Reply(Record):
    """One source's hits, and the channel they came on."""

    kind: Literal["reply"] = "reply"
    channel: Channel
    hits: Hits
    size_bytes: int
    is_cached: bool = False
    """The source gave these hits for an earlier query."""
    sender_roles: tuple[str, ...] | None = None
    """Those of the API key that posted it. None for a sender that may answer any query."""

    @classmethod
    def of(cls, channel: Channel, hits: Hits, at_ms: int) -> Self:
        size_bytes = len(hits.to_json(exclude_defaults=True))
        return cls(channel=channel, hits=hits, size_bytes=size_bytes, at_ms=at_ms)

    @property
    def key(self) -> QueryKey:
        return QueryKey(self.hits.tenant, self.hits.query_id)

    @property
    def source(self) -> str:
        return self.hits.source or self.channel

    @property
    def slot(self) -> tuple[Channel, str]:
        """A query has one reply for each slot."""
        return self.channel, self.source

    def may_answer(self, query: Query) -> bool:
        return self.sender_roles is None or set(query.user.roles) <= set(self.sender_roles)


class Remark(Record):
    """Feedback on its way to the case that it is about."""

    kind: Literal["remark"] = "remark"
    feedback: Feedback

    @property
    def key(self) -> QueryKey:
        return QueryKey(self.feedback.tenant, self.feedback.query_id)


class Submitted(Record):
    """A valid query on its way to admission, with any hits that came in the same request."""

    query: Query
    query_bytes: int
    replies: tuple[Reply, ...] = ()
    final: bool = False
    """No retriever hears of it, so only the gateway's own sources are asked and waited for."""
    is_whole: bool = False
    """It came as a case, so any hits that follow are answers to our requests."""
    address_reasons: tuple[str, ...] | None = None
    """The codes that the screening of its address gave, once that is done."""
    trace: Trace = Field(default_factory=dict)

    @classmethod
    def of(cls, query: Query, at_ms: int, replies: Iterable[Reply] = ()) -> Self:
        query_bytes = len(query.to_json())
        if query_bytes > MAX_QUERY_BYTES:
            raise TooLargeError("query", MAX_QUERY_BYTES)
        return cls(query=query, query_bytes=query_bytes, replies=tuple(replies), at_ms=at_ms)

    @property
    def key(self) -> QueryKey:
        return QueryKey(self.query.tenant, self.query.id)

    @property
    def awaits_address_screen(self) -> bool:
        return bool(self.query.user.ip) and self.address_reasons is None


class Admitted(Record):
    """A query with admission's facts stamped on it."""

    kind: Literal["admitted"] = "admitted"
    submitted: Submitted
    awaited: tuple[str, ...]
    """The sources whose silence would count as missing."""
    asked: tuple[str, ...] = ()
    """Those of them that are sent a search request."""
    forgone: tuple[str, ...] = ()
    """Those of them that can no longer answer, and are not waited for."""
    asked_ms: int | None = None
    """When the requests were delivered, if that took time."""
    wait_ms: int
    observed: Observed = Observed()
    is_probe: bool = False
    """The gateway asks it for itself. Its verdict is neither published nor kept."""
    probed: tuple[str, ...] = ()
    """The source of each request that probes sent for this query."""
    parts: tuple[str, ...] = ()
    """The sub-queries that it was split into."""
    last_turn: str | None = None
    """For a follow-up: the id of the turn that was admitted before it, decided or not."""

    @property
    def key(self) -> QueryKey:
        return self.submitted.key


class Reservation(Record):
    """Tells the join which query an id stands for, before any source is asked under that id.

    So a reply to a second query with the same id always finds the join forewarned.
    """

    kind: Literal["reservation"] = "reservation"
    key: QueryKey
    query_digest: str

    @classmethod
    def of(cls, query: Query, at_ms: int) -> Self:
        return cls(key=QueryKey(query.tenant, query.id), query_digest=digest_of(query), at_ms=at_ms)


class Timeout(Record):
    """Ends a wait. It queues behind the hits, so a replay ends the wait at the same place."""

    kind: Literal["timeout"] = "timeout"
    key: QueryKey
    awaiting: Awaiting
    is_reserved: bool = False
    """Whether it ends the wait that a reservation began, and not an earlier orphan's."""


class Revisit(Record):
    """Has a decided case decided again, with whatever is known by then."""

    kind: Literal["revisit"] = "revisit"
    key: QueryKey
    replies: tuple[Reply, ...] = ()
    """Hits that take the place of withdrawn ones."""


class SourceKey(NamedTuple):
    tenant: str
    url: str | None
    hit_id: str | None
    version: str | None


class Withdrawn(Record):
    """A withdrawal on its way to every worker."""

    kind: Literal["withdrawn"] = "withdrawn"
    withdrawal: Withdrawal
    successor: Hit | None = None
    """Joins, as a late reply, each decided case whose verdict is revised for the withdrawal."""

    @property
    def key(self) -> SourceKey:
        return SourceKey(**dict(self.withdrawal))

    @property
    def digest(self) -> str:
        return sha256(self.withdrawal.to_json()).hexdigest()[:32]


Inbound = Submitted | Reply | Remark | Withdrawn
"""What clients can put in."""

Arrival = Reservation | Admitted | Reply | Remark | Timeout | Revisit
"""What the join takes."""

_ARRIVAL: TypeAdapter[Arrival] = TypeAdapter(Annotated[Arrival, Field(discriminator="kind")])


def read_arrival(raw: bytes) -> Arrival:
    try:
        return _ARRIVAL.validate_json(raw)
    except ValidationError:
        raise BadInputError("not a join record in a format that this release reads") from None
