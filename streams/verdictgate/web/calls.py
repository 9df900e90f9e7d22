"""How an operation is declared, and what its handler is given."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple, TypeVar, get_origin

from aiohttp import web

from verdictgate.events import DEFAULT_TENANT, Event, Verdict
from verdictgate.events.base import Name
from verdictgate.events.wire import read_object
from verdictgate.flow.decided import Decided
from verdictgate.flow.records import QueryKey
from verdictgate.runtime.gateway import Gateway
from verdictgate.web.keys import ANY, Caller, Scope
from verdictgate.web.sight import as_seen_by


class Tenancy(Event):
    """The parameters of a URL."""

    tenant: Name = DEFAULT_TENANT
    """Default: the key's."""


Params = TypeVar("Params", bound=Tenancy)
Body = TypeVar("Body", bound=Event)


@dataclass(frozen=True)
class Call:
    request: web.Request
    gateway: Gateway
    caller: Caller

    async def body(self, model: type[Body]) -> Body:
        return model.parse(read_object(await self.request.read() or b"{}"))

    def params(self, model: type[Params]) -> Params:
        """Raises `ForbiddenError` if they name a tenant that is not the key's."""
        given = self.request.query
        fields = {
            name: given.getall(name) if get_origin(field.annotation) is tuple else given[name]
            for name, field in model.model_fields.items()
            if name in given
        }
        params = model.parse(fields)
        return params.model_copy(update={"tenant": self.caller.tenant_for(params.tenant)})

    @property
    def tenant(self) -> str | None:
        """None if neither the URL nor the key narrows the call to one."""
        is_open = self.caller.tenant == ANY and "tenant" not in self.request.query
        return None if is_open else self.params(Tenancy).tenant

    def entry(self) -> Decided:
        """The entry of the query that the URL names. One beyond the key's roles is not found."""
        store, name = self.gateway.store, self.request.match_info["query_id"]
        tenants = [self.tenant] if self.tenant else store.tenants_with(name)
        entries = filter(None, (store.get(QueryKey(tenant, name)) for tenant in tenants))
        seen = {entry.key.tenant: entry for entry in entries if self.caller.sees(entry.verdict)}
        if not seen:
            raise web.HTTPNotFound(text="there is no verdict with that query id for this caller")
        return seen[tenant_meant(seen, "several tenants have used this query id; add ?tenant=")]

    def shown(self, entry: Decided) -> Verdict:
        """Its verdict, less the names of hits that the caller may not see."""
        verdict = entry.verdict
        basis = self.gateway.store.followed_by(verdict) if verdict.follows else entry
        return as_seen_by(self.caller, verdict, basis)


def tenant_meant(tenants: Collection[str], ambiguity: str) -> str:
    """Which of these tenants a call that names none is for: `default`, or else the only one."""
    if not tenants or DEFAULT_TENANT in tenants:
        return DEFAULT_TENANT
    if len(tenants) > 1:
        raise web.HTTPBadRequest(text=f"tenant: {ambiguity}")
    return next(iter(tenants))


class Operation(NamedTuple):
    """One line of the API. The router, the guard and the OpenAPI document all read it."""

    method: str
    path: str
    scopes: tuple[Scope, ...]
    """Any of them will do. With none, it needs no key."""
    summary: str
    handler: Callable[[Call], Awaitable[Event | web.StreamResponse]]
    reply: type[Event] | str
    """A model, or the media type of what is not one."""
    body: type[Event] | None = None
    params: type[Tenancy] | None = None
    status: int = 200
