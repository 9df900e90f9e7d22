"""The operations that the dashboard reads. Programs may read them too."""

import asyncio

from aiohttp import web
from pydantic import Field

from verdictgate.events import CHANNELS, Event
from verdictgate.flow.decided import Decided
from verdictgate.flow.records import moment
from verdictgate.protection.breaker import State
from verdictgate.rollout import Release
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.digest import WINDOWS, Charts, Digest, Row, View, Window
from verdictgate.runtime.digest.book import Book
from verdictgate.runtime.gateway import Gateway
from verdictgate.web.calls import Call, Operation, Tenancy
from verdictgate.web.keys import ANY, Caller
from verdictgate.web.report import Report, Reporter

DIGEST = web.AppKey("digest", Digest)
MAX_TENANTS = 200
MAX_FLAGGED = 100
_NEWEST = 2**53 - 1


class Listing(Tenancy, View):
    before: int = Field(_NEWEST, ge=0, le=_NEWEST)
    """The `older` of the page before."""
    limit: int = Field(30, ge=1, le=200)


class Feed(Event):
    rows: tuple[Row, ...]
    """Newest first. A revision brings its query back to the top."""
    older: int | None = None
    """Gives the next page, if there is one."""


class Watching(Tenancy):
    window: Window = "1h"


class Rollout(Event):
    """The release, less its policies' text and other tenants' figures."""

    stable: str
    """The policy's fingerprint."""
    candidate: str | None = None
    shares: tuple[float, ...] = ()
    """Of users, at each stage."""
    stage: int | None = None
    """From 0. Null in shadow mode."""
    emergency: bool


class Overview(Event):
    """The charts cover every worker. The level and the models' breakers are this one's."""

    charts: Charts
    currency: str
    flagged: int
    """Questions that wait for a person, counted up to 100."""
    ready: bool
    level: str
    breakers: dict[str, State]
    """The tenant's, by source."""
    models: dict[str, State]
    rollout: Rollout
    tenants: tuple[str, ...]
    """Those that the key may choose among."""


async def feed(call: Call) -> Feed:
    asked = call.params(Listing)

    def page(book: Book) -> dict[int, Row]:
        circles = book.circles(asked.tenant, call.caller.holds)
        return book.rows(circles, asked, asked.before, asked.limit + 1)

    found = await call.request.app[DIGEST].read(page)
    places = list(found)[: asked.limit]
    older = places[-1] if len(found) > asked.limit else None
    return Feed(rows=tuple(found[place] for place in places), older=older)


async def overview(call: Call) -> Overview:
    asked, gateway, now = call.params(Watching), call.gateway, now_ms()

    def figures(book: Book) -> tuple[Charts, int, list[str]]:
        circles = book.circles(asked.tenant, call.caller.holds)
        flagged = book.rows(circles, View(flagged=True), _NEWEST, MAX_FLAGGED)
        tenants = book.tenants(MAX_TENANTS) if call.caller.tenant == ANY else []
        return book.charts(circles, WINDOWS[asked.window], now), len(flagged), tenants

    charts, flagged, tenants = await call.request.app[DIGEST].read(figures)
    defences = gateway.protector.defences
    sources = {*CHANNELS, *gateway.policy.sources, *(source.name for source in charts.sources)}
    return Overview(
        charts=charts,
        currency=gateway.policy.costs.currency,
        flagged=flagged,
        ready=gateway.ready,
        level=defences.ladder.level.name.lower(),
        breakers={
            name: defences.sources.state(asked.tenant, name, now) for name in sorted(sources)
        },
        models={model.name: model.state(now) for model in gateway.judge.models.values()},
        rollout=_rollout(gateway.release),
        tenants=tuple(sorted({asked.tenant, *tenants})),
    )


def _rollout(release: Release) -> Rollout:
    rollout = Rollout(stable=release.stable.fingerprint, emergency=release.emergency)
    if (held := release.candidate) is None:
        return rollout
    shares = tuple(stage.share for stage in held.plan.stages)
    trial = {"candidate": held.policy.fingerprint, "shares": shares, "stage": held.stage}
    return rollout.model_copy(update=trial)


async def report(call: Call) -> Report:
    entry = call.entry()
    revisions = call.gateway.store.revisions(entry.key)
    reporter = Reporter(
        call.gateway.policy, call.caller, _snapshots(call.gateway, [entry, *revisions])
    )
    followed = call.gateway.store.followed_by(entry.verdict)
    return await asyncio.to_thread(reporter.report, entry, revisions, followed)


def _snapshots(gateway: Gateway, entries: list[Decided]) -> dict[str, str]:
    if not (kept := gateway.own_sources.roster.snapshots):
        return {}
    cited = {(e.key.tenant, c.sha256) for e in entries for c in e.verdict.citations}
    pages = (kept.get(tenant, sha256, moment(now_ms())) for tenant, sha256 in cited)
    return {page.sha256: page.text for page in pages if page}


async def whoami(call: Call) -> Caller:
    return call.caller


OPERATIONS = (
    Operation("GET", "/v1/key", ("ask", "read"), "What this key grants", whoami, Caller),
    Operation("GET", "/v1/feed", ("read",), "Search the verdicts", feed, Feed, params=Listing),
    Operation(
        "GET", "/v1/overview", ("read",), "Charts and health", overview, Overview, params=Watching
    ),
    Operation(
        "GET",
        "/v1/reports/{query_id}",
        ("read",),
        "A question with its passages and revisions",
        report,
        Report,
        params=Tenancy,
    ),
)
