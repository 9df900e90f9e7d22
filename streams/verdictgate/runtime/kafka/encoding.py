"""How records are keyed and wrapped for their topics."""

from hashlib import sha256

import orjson
from aiokafka import ConsumerRecord

from verdictgate.events import DeadLetter, Event, Payload, Verdict
from verdictgate.flow.admission import admission_key
from verdictgate.flow.decided import Decided
from verdictgate.flow.intake import HITS_INLETS, Inlet
from verdictgate.flow.join import Refuse
from verdictgate.flow.links import Watched
from verdictgate.flow.records import Admitted, Arrival, Submitted, Trace, Withdrawn, moment
from verdictgate.protection.guards import MARK, Mark
from verdictgate.rollout import Release
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.inbox import News
from verdictgate.runtime.kafka.cluster import Outgoing
from verdictgate.runtime.kafka.settings import Internal, KafkaSettings, Outlet

MAX_DEAD_LETTER_BYTES = 1_000_000
"""Within what a Kafka topic takes by default."""
EXCERPT_BYTES = 4096


def internal(record: Submitted | Arrival | Decided | Withdrawn) -> Outgoing:
    """Keyed by us, so that no producer's key or partitioner matters."""
    if isinstance(record, Withdrawn):
        return shared(record)
    if isinstance(record, Submitted):
        key = orjson.dumps(admission_key(record))
        return Outgoing(Internal.ADMISSIONS, key, record.encode())
    topic = Internal.JOINS
    if isinstance(record, Decided):
        topic = Internal.PROBES if record.is_probe else Internal.DECIDED
    return Outgoing(topic, orjson.dumps(tuple(record.key)), record.encode())


def shared(news: News) -> Outgoing:
    """Compaction keeps the last record of a key, so rival releases each have their own."""
    value = news.to_json()
    match news:
        case Release():
            return Outgoing(Internal.CONTROL, b"release " + _digest(value), value)
        case Withdrawn():
            return Outgoing(Internal.CONTROL, f"withdrawal {news.digest}".encode(), value)
        case Watched():
            place = orjson.dumps([news.tenant, news.url, news.quote])
            return Outgoing(Internal.LINKS, b"link " + _digest(place), value)
        case Verdict():
            return public(Outlet.SHADOW_VERDICTS, news.query_id, news, {})


def _digest(content: bytes) -> bytes:
    return sha256(content).hexdigest()[:32].encode()


def marked(mark: Mark) -> Outgoing:
    return Outgoing(Internal.MARKS, orjson.dumps(mark.key), MARK.dump_json(mark))


def public(topic: Inlet | Outlet, query_id: str, event: Event, trace: Trace) -> Outgoing:
    headers = [(name, value.encode()) for name, value in trace.items()]
    # What comes in leaves its defaults unsaid, and so is no larger than it was in its file.
    value = event.to_json(exclude_defaults=isinstance(topic, Inlet))
    return Outgoing(topic, query_id.encode(), value, headers)


def unreadable(record: ConsumerRecord, cause: str) -> Outgoing:
    letter = DeadLetter(
        cause=cause,
        time=moment(now_ms()),
        topic=record.topic,
        partition=record.partition,
        offset=record.offset,
        key=None if record.key is None else Payload.of(record.key),
        value=None if record.value is None else Payload.of(record.value),
        headers={name: Payload.of(value or b"") for name, value in record.headers},
    )
    return _dead(letter)


def refused(refusal: Refuse, settings: KafkaSettings) -> Outgoing:
    arrival = refusal.arrival
    event: Event
    if isinstance(arrival, Admitted):
        inlet, event = Inlet.QUERIES, arrival.submitted.query
    else:
        inlet, event = HITS_INLETS[arrival.channel], arrival.hits
    letter = DeadLetter(
        cause=refusal.cause,
        time=moment(now_ms()),
        topic=settings.topic(inlet),
        key=Payload(data=arrival.key.query_id),
        value=Payload(data=event.model_dump_json(exclude_defaults=True)),
    )
    return _dead(letter)


def _dead(letter: DeadLetter) -> Outgoing:
    value = letter.to_json()
    if len(value) > MAX_DEAD_LETTER_BYTES:
        excerpt = letter.value and Payload.of(letter.value.raw[:EXCERPT_BYTES])
        cut: dict[str, object] = {"key": None, "value": excerpt, "headers": {}, "truncated": True}
        value = letter.model_copy(update=cut).to_json()
    return Outgoing(Outlet.DEAD_LETTERS, None, value)
