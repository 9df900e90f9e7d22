"""The aiohttp application: every operation, behind the checks on who may call it."""

from collections.abc import AsyncIterator
from functools import cache

from aiohttp import web

from verdictgate.events import Event
from verdictgate.events.wire import MAX_EVENT_BYTES
from verdictgate.runtime.digest import Digest
from verdictgate.runtime.gateway import Gateway
from verdictgate.runtime.metrics import Metrics
from verdictgate.web import asking, dashboard, lookups, pages, probes, release
from verdictgate.web.calls import Call, Operation
from verdictgate.web.doorman import bounded_posts, identify, loopback_names_only, same_site_only
from verdictgate.web.keys import LOCAL, ForbiddenError, Keyring
from verdictgate.web.openapi import Json, openapi
from verdictgate.web.problems import as_problems
from verdictgate.web.stream import STREAMS, Streams


def application(gateway: Gateway, metrics: Metrics, keys: Keyring | None) -> web.Application:
    async def keep_digest(app: web.Application) -> AsyncIterator[None]:
        async with Digest(gateway).following() as app[dashboard.DIGEST]:
            yield

    doormen = [] if keys else [loopback_names_only]
    app = web.Application(
        middlewares=[as_problems, *doormen, same_site_only, bounded_posts()],
        client_max_size=MAX_EVENT_BYTES,
    )
    app[probes.METRICS], app[STREAMS] = metrics, Streams(gateway.audience)
    app.cleanup_ctx.append(keep_digest)
    app.on_response_prepare.append(pages.add_headers)
    app.on_shutdown.append(app[STREAMS].close)
    app.add_routes(_guarded(operation, gateway, keys) for operation in OPERATIONS)
    app.add_routes(pages.file_routes())
    return app


def _guarded(operation: Operation, gateway: Gateway, keys: Keyring | None) -> web.RouteDef:
    async def handle(request: web.Request) -> web.StreamResponse:
        caller = identify(request, keys) if operation.scopes else LOCAL
        if not caller.may(*operation.scopes):
            raise ForbiddenError(f"this needs a key of scope {' or '.join(operation.scopes)}")
        reply = await operation.handler(Call(request, gateway, caller))
        if isinstance(reply, Event):
            return web.json_response(text=reply.model_dump_json(), status=operation.status)
        return reply

    # An id may hold slashes and line breaks.
    return web.route(operation.method, operation.path.replace("}", r":[\s\S]+}"), handle)


@cache
def document() -> Json:
    return openapi(OPERATIONS)


async def _describe(_: Call) -> web.Response:
    return web.json_response(document())


OPERATIONS = (
    *asking.OPERATIONS,
    *lookups.OPERATIONS,
    *dashboard.OPERATIONS,
    *release.OPERATIONS,
    *probes.OPERATIONS,
    Operation("GET", "/openapi.json", (), "This document", _describe, "application/json"),
)
