"""The operations for Kubernetes and Prometheus. They need no key."""

from aiohttp import web
from pydantic import ConfigDict

from verdictgate.events import Event
from verdictgate.runtime.errors import UnavailableError
from verdictgate.runtime.metrics import CONTENT_TYPE, Metrics
from verdictgate.web.calls import Call, Operation

METRICS = web.AppKey("metrics", Metrics)


class Health(Event):
    """Readiness adds this worker's counters."""

    model_config = ConfigDict(extra="allow")

    status: str


async def health(call: Call) -> Health:
    if stuck := call.gateway.vitals.stuck():
        raise UnavailableError(f"no progress in {', '.join(stuck)}")
    return Health(status="ok")


async def readiness(call: Call) -> Health:
    gateway = call.gateway
    if not gateway.ready:
        raise UnavailableError("starting, rebalancing, overloaded or cut off from the broker")
    return Health.parse(
        {
            "status": "ready",
            "level": gateway.protector.defences.ladder.level.name.lower(),
            "open_joins": gateway.open_joins,
            "cache_failures": gateway.protector.entries.failures,
            **gateway.counters,
        }
    )


async def metrics(call: Call) -> web.Response:
    figures = call.request.app[METRICS].exposition()
    return web.Response(body=figures, headers={"Content-Type": CONTENT_TYPE})


OPERATIONS = (
    Operation("GET", "/healthz", (), "Liveness", health, Health),
    Operation("GET", "/readyz", (), "Readiness", readiness, Health),
    Operation("GET", "/metrics", (), "This worker's Prometheus metrics", metrics, "text/plain"),
)
