"""The operations that give verdicts back: by query, by session, and as they happen."""

from verdictgate.events import Event, Query, User, Verdict
from verdictgate.events.base import Name, Names
from verdictgate.flow.records import QueryKey
from verdictgate.masking import Masker
from verdictgate.runtime.clock import now_ms
from verdictgate.web.calls import Call, Operation, Tenancy
from verdictgate.web.stream import stream


class Asker(Tenancy):
    user: Name | None = None
    """The id of the user who asked."""
    role: Names = ()
    """Every role that they asked with."""


class Turn(Event):
    text: str
    """Masked."""
    verdict: Verdict


class Conversation(Event):
    turns: tuple[Turn, ...]


async def look_up(call: Call) -> Verdict:
    return call.shown(call.entry())


async def conversation(call: Call) -> Conversation:
    gateway, whose = call.gateway, call.params(Asker)
    call.caller.vouch_for(user := User(id=whose.user, roles=whose.role))
    session = call.request.match_info["session"]
    asker = Query.parse(
        {"id": "-", "text": "-", "tenant": whose.tenant, "session": session, "user": user}
    )
    mask = Masker(gateway.policy).mask
    turns = (
        Turn(text=mask(turn.text), verdict=call.shown(entry))
        for turn in await gateway.protector.caches.turns(asker, now_ms())
        if (entry := gateway.store.get(QueryKey(asker.tenant, turn.query_id)))
        and call.caller.sees(entry.verdict)
    )
    return Conversation(turns=tuple(turns))


OPERATIONS = (
    Operation(
        "GET",
        "/v1/verdicts/{query_id}",
        ("ask", "read"),
        "The latest revision of a verdict",
        look_up,
        Verdict,
        params=Tenancy,
    ),
    Operation(
        "GET",
        "/v1/sessions/{session}",
        ("ask", "read"),
        "A session's turns, for the user and roles that asked",
        conversation,
        Conversation,
        params=Asker,
    ),
    Operation(
        "GET",
        "/v1/stream",
        ("read",),
        "A WebSocket of verdicts and revisions, one a message",
        stream,
        Verdict,
        params=Tenancy,
        status=101,
    ),
)
