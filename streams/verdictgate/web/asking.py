"""The operations that send something in: a case, a claim, or one of the topics' events."""

from functools import partial
from typing import TypeVar

from verdictgate.events import Case, Event, Feedback, Hits, Query, Verdict, Withdrawal
from verdictgate.events.claims import CheckedClaim, SourcedClaim
from verdictgate.flow.intake import Inlet, read_case, read_event
from verdictgate.flow.records import Inbound, QueryKey, Remark, Reply, Submitted, Withdrawn
from verdictgate.inference import ModelError
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.errors import UnavailableError
from verdictgate.web.calls import Call, Operation, tenant_meant
from verdictgate.web.keys import ANY, Caller, ForbiddenError, Scope
from verdictgate.web.sight import as_seen_by

Posted = TypeVar("Posted", bound=Inbound)
Owned = TypeVar("Owned", bound=Event)


class Accepted(Event):
    """The event is in. What comes of it is on the stream."""

    tenant: str
    query_id: str | None = None


async def arbitrate(call: Call) -> Verdict:
    request, gateway = call.request, call.gateway
    submitted = read_case(await request.read(), request.headers, gateway.policy, now_ms())
    verdict = await gateway.arbitrate(_on_behalf_of(call.caller, submitted))
    if not call.caller.sees(verdict):
        raise ForbiddenError("the verdict needs roles that this key lacks")
    if verdict.follows:  # The turn that it repeats may have been asked with more roles.
        return as_seen_by(call.caller, verdict, gateway.store.followed_by(verdict))
    return verdict


async def verify(call: Call) -> CheckedClaim:
    asked = await call.body(SourcedClaim)
    try:
        return await call.gateway.judge.verify(asked)
    except ModelError as error:
        raise UnavailableError(str(error)) from None


async def accept(inlet: Inlet, call: Call) -> Accepted:
    record = read_event(inlet, await call.request.read(), call.request.headers, now_ms())
    record = _on_behalf_of(call.caller, record)
    match record:
        case Reply():
            record = _with_sender_roles(call, record)
        case Remark():
            _require_sight(call, record.key)
        case Withdrawn():
            record = _with_tenant_meant(call, record)
    await call.gateway.accept(record)
    return Accepted.parse(record.key._asdict())


def _with_sender_roles(call: Call, reply: Reply) -> Reply:
    """The join judges a reply by its sender's roles if its query is not yet decided."""
    if ANY in call.caller.roles:
        return reply
    reply = reply.model_copy(update={"sender_roles": call.caller.roles})
    dossier = call.gateway.store.recall(reply.key)
    if dossier and not reply.may_answer(dossier.query):
        raise ForbiddenError("query_id: the query was asked with roles that this key lacks")
    return reply


def _require_sight(call: Call, key: QueryKey) -> None:
    entry = call.gateway.store.get(key)
    if entry and not call.caller.sees(entry.verdict):
        raise ForbiddenError("query_id: the verdict needs roles that this key lacks")


def _with_tenant_meant(call: Call, record: Withdrawn) -> Withdrawn:
    """If neither it nor the key names a tenant, a withdrawal is for whoever cites the source."""
    if call.caller.tenant != ANY or "tenant" in record.withdrawal.model_fields_set:
        return record
    tenants = call.gateway.inbox.index.tenants_relying_on(record.withdrawal)
    return _in_tenant(
        record, tenant_meant(tenants, "several tenants rely on this source; name one")
    )


def _on_behalf_of(caller: Caller, record: Posted) -> Posted:
    if isinstance(record, Submitted):
        caller.vouch_for(record.query.user)
    tenant = caller.tenant_for(record.key.tenant)
    return record if tenant == record.key.tenant else _in_tenant(record, tenant)


def _in_tenant(event: Owned, tenant: str) -> Owned:
    """A copy with this tenant, either in the event itself or in the events that it wraps."""
    if "tenant" in type(event).model_fields:
        return event.model_copy(update={"tenant": tenant})
    changes: dict[str, object] = {
        name: _in_tenant(part, tenant) for name, part in event if isinstance(part, Event)
    }
    if isinstance(event, Submitted):
        changes["replies"] = tuple(_in_tenant(reply, tenant) for reply in event.replies)
    return event.model_copy(update=changes)


_INLETS: dict[str, tuple[tuple[Scope, ...], str, type[Event]]] = {
    "queries": (("ask",), "Send a query, whose hits come separately", Query),
    "live-hits": (("ask",), "Send what a live source found", Hits),
    "rag-hits": (("ask",), "Send what a RAG source found", Hits),
    "feedback": (("ask", "read"), "Say what a reader thought of a verdict", Feedback),
    "withdrawals": (("admin",), "Stop citing a page or a hit", Withdrawal),
}


def _posting(inlet: Inlet) -> Operation:
    scopes, summary, body = _INLETS[inlet]
    handler = partial(accept, inlet)
    return Operation("POST", f"/v1/{inlet}", scopes, summary, handler, Accepted, body, status=202)


OPERATIONS = (
    Operation("POST", "/v1/arbitrate", ("ask",), "Decide a case", arbitrate, Verdict, Case),
    *map(_posting, Inlet),
    Operation(
        "POST",
        "/v1/verify",
        ("ask",),
        "Check a claim against a source",
        verify,
        CheckedClaim,
        SourcedClaim,
    ),
)
