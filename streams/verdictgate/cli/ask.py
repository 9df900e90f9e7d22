"""`verdictgate ask`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated
from uuid import uuid4

import typer

from verdictgate.cli.common import load_decider, run, start_logging
from verdictgate.cli.console import fail, print_event, show
from verdictgate.cli.flags import DATA_DIR, DataDirOption, PolicyOption

if TYPE_CHECKING:
    from verdictgate.events import Citation, Query, Verdict
    from verdictgate.runtime.gateway import Gateway

PATIENCE_MS = 10_000
"""The wait ends as soon as every source has answered, so it can be generous."""


def ask(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The question.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdict on one line.")] = False,
    data_dir: DataDirOption = DATA_DIR,
    policy: PolicyOption = None,
    tenant: Annotated[str, typer.Option(help="Whose documents to search.")] = "default",
    roles: Annotated[
        list[str] | None, typer.Option(help="The asker's roles, as in hr,finance.")
    ] = None,
    domain: Annotated[str | None, typer.Option(help="Default: inferred from the text.")] = None,
    deadline_ms: Annotated[int, typer.Option(help="The longest wait for a source.")] = PATIENCE_MS,
) -> None:
    """Put one question to the knowledge base and the policy's connectors."""
    from verdictgate.events import BadInputError, Query
    from verdictgate.knowledge import KnowledgeBase
    from verdictgate.runtime.embedded import Visitor
    from verdictgate.runtime.sourcing.own_sources import NO_SOURCES

    names = [name.strip() for name in ",".join(roles or ()).split(",") if name.strip()]
    asker = {"tenant": tenant, "user": {"roles": names}, "domain": domain}
    try:
        query = Query.parse(
            {"id": f"ask-{uuid4().hex[:12]}", "text": text, "deadline_ms": deadline_ms} | asker
        )
    except BadInputError as error:
        fail(error)
    decider, file = load_decider(policy)
    if not (decider.policy.connectors.channels or KnowledgeBase.exists(data_dir)):
        fail(NO_SOURCES)
    start_logging(decider.policy)

    async def main() -> Verdict:
        async with Visitor(decider, data_dir, file=file).running() as gateway:
            return await _ask_every_source(query, gateway)

    verdict = run(main())
    if as_json:
        print_event(verdict)
    else:
        _show_verdict(verdict)


async def _ask_every_source(query: Query, gateway: Gateway) -> Verdict:
    """A backup is left out, since it is asked only in place of another source."""
    from verdictgate.events import Case
    from verdictgate.flow.cases import submission
    from verdictgate.runtime.clock import now_ms

    served, backups = gateway.own_sources.names, gateway.policy.breakers.backups
    sources = served - {backups.get(name) for name in served} or served
    case = Case(query=query.model_copy(update={"sources": tuple(sorted(sources))}))
    return await gateway.arbitrate(submission(case, gateway.policy, now_ms()))


def _show_verdict(verdict: Verdict) -> None:
    show(verdict.answer or "There is not enough evidence to answer.")
    notes = [f"{verdict.status}, confidence {verdict.confidence:.2f}", *verdict.degraded]
    origins = dict.fromkeys(map(_origin, verdict.citations))
    lines = [", ".join(notes), *(f"[{n}] {origin}" for n, origin in enumerate(origins, 1))]
    lines += (
        f"Sources disagree: {' or '.join(side.value for side in conflict.sides)}"
        for conflict in verdict.conflicts
    )
    show("\n".join(["", *lines]), dim=True)


def _origin(cited: Citation) -> str:
    version = cited.version and f"version {cited.version}"
    return ", ".join(filter(None, [cited.title, cited.url or cited.hit_id, version]))
