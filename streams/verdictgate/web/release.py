"""The operations that show and steer a release."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from aiohttp import web
from pydantic import Field, StringConstraints

from verdictgate.events import BadInputError, Event, Verdict
from verdictgate.flow.decided import substance
from verdictgate.policy import PolicyError
from verdictgate.rollout import RolloutError
from verdictgate.rollout.status import RolloutStatus, status_of
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.releases.control import Step
from verdictgate.web.calls import Call, Operation, Tenancy
from verdictgate.web.keys import ANY, ForbiddenError
from verdictgate.web.sight import sees_every_hit

MAX_POLICY_CHARS = 250_000

Line = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$")]


class Order(Event):
    """A change to the release."""

    cause: Line = ""
    """Why, for the release's log, which adds the key's name."""


class StartOrder(Order):
    """A candidate to try."""

    policy: str = Field(max_length=MAX_POLICY_CHARS)
    """The text of its policy file."""
    name: Line = "policy"
    """What errors call it."""
    shadow: bool = False
    """Decide beside the stable policy and serve nobody, until it is promoted."""


class EmergencyOrder(Order):
    """The emergency switch."""

    on: bool
    """Whether every citation is to be marked unverified."""


class Recent(Tenancy):
    limit: int = Field(20, ge=1, le=200)
    """How many of the newest to look at."""


class ShadowPair(Event):
    """What was served, and what the candidate would have said."""

    stable: Verdict
    shadow: Verdict
    changed: bool
    """Whether they differ in anything that a reader acts on."""


class Shadows(Event):
    """Newest first."""

    pairs: tuple[ShadowPair, ...]


async def status(call: Call) -> RolloutStatus:
    _require_every_tenant(call)
    release, control = call.gateway.release, call.gateway.control
    tallies = control.scorer.tallies(release.candidate) if release.candidate else None
    return status_of(release, tallies, control.troubles)


async def start(call: Call) -> RolloutStatus:
    _require_every_tenant(call)
    order = await call.body(StartOrder)
    with _refusals():
        cause = _cause(call, order)
        await call.gateway.control.start(order.policy, order.name, cause, shadow=order.shadow)
    return await status(call)


async def promote(call: Call) -> RolloutStatus:
    cause = _cause(call, await call.body(Order))
    return await _change(call, lambda held: held.promote(now_ms(), cause))


async def abort(call: Call) -> RolloutStatus:
    cause = _cause(call, await call.body(Order))
    return await _change(call, lambda held: held.abort(now_ms(), cause))


async def emergency(call: Call) -> RolloutStatus:
    order = await call.body(EmergencyOrder)
    return await _change(call, lambda held: held.switch(order.on, now_ms(), _cause(call, order)))


async def shadows(call: Call) -> Shadows:
    params, caller = call.params(Recent), call.caller
    pairs = (
        ShadowPair(
            stable=entry.verdict,
            shadow=shadow,
            changed=substance(entry.verdict) != substance(shadow),
        )
        for entry, shadow in call.gateway.shadow.latest(params.tenant, params.limit)
        # Between them the two verdicts may name any hit.
        if sees_every_hit(caller, entry) and caller.sees(entry.verdict) and caller.sees(shadow)
    )
    return Shadows(pairs=tuple(pairs))


async def _change(call: Call, step: Step) -> RolloutStatus:
    _require_every_tenant(call)
    with _refusals():
        await call.gateway.control.change(step)
    return await status(call)


def _cause(call: Call, order: Order) -> str:
    return f"by {call.caller.name}: {order.cause}".removesuffix(": ")


def _require_every_tenant(call: Call) -> None:
    if call.caller.tenant != ANY:
        raise ForbiddenError('a release is every tenant\'s, so this needs a key with tenant "*"')


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except PolicyError as error:
        raise BadInputError(str(error)) from None
    except RolloutError as error:
        raise web.HTTPConflict(text=str(error)) from None


OPERATIONS = (
    Operation("GET", "/v1/rollout", ("admin",), "The release", status, RolloutStatus),
    Operation(
        "GET",
        "/v1/rollout/shadow",
        ("admin",),
        "What a candidate in shadow would have said",
        shadows,
        Shadows,
        params=Recent,
    ),
    *(
        Operation(
            "POST", f"/v1/rollout/{act.__name__}", ("admin",), summary, act, RolloutStatus, body
        )
        for act, summary, body in (
            (start, "Try a candidate policy", StartOrder),
            (promote, "Move the candidate to its next stage", Order),
            (abort, "Withdraw the candidate", Order),
            (emergency, "Mark every citation unverified, or stop doing so", EmergencyOrder),
        )
    ),
)
