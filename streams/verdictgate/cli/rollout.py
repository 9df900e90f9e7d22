"""`verdictgate rollout`, a client of a running gateway."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verdictgate.cli.console import fail, print_event, show

if TYPE_CHECKING:
    from verdictgate.rollout.status import RolloutStatus

URL = "http://127.0.0.1:8080"
TIMEOUT_S = 600
"""A candidate's models are loaded before it is accepted."""

Url = Annotated[str, typer.Option(help="Any worker of the gateway.")]
ApiKey = Annotated[str | None, typer.Option(help='An admin key with tenant "*".')]
Cause = Annotated[str, typer.Option(help="Why, for the release's log.")]
Json = Annotated[bool, typer.Option("--json", help="Print the status as one line of JSON.")]


def start(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The candidate's policy file.")],
    shadow: Annotated[
        bool, typer.Option("--shadow", help="Decide beside the stable policy, and serve nobody.")
    ] = False,
    cause: Cause = "",
    url: Url = URL,
    api_key: ApiKey = None,
    as_json: Json = False,
) -> None:
    """Try a candidate policy on the first stage's users."""
    from verdictgate.policy.loading import read_policy_text

    order = {"policy": read_policy_text(file), "name": file.name, "shadow": shadow, "cause": cause}
    _tell(_ask(url, api_key, "/start", order), as_json)


def status(url: Url = URL, api_key: ApiKey = None, as_json: Json = False) -> None:
    """Show the stage, the evidence so far, and the log of changes."""
    _tell(_ask(url, api_key), as_json)


def promote(
    cause: Cause = "", url: Url = URL, api_key: ApiKey = None, as_json: Json = False
) -> None:
    """Move the candidate on a stage. After the last, it is the stable policy."""
    _tell(_ask(url, api_key, "/promote", {"cause": cause}), as_json)


def abort(cause: Cause = "", url: Url = URL, api_key: ApiKey = None, as_json: Json = False) -> None:
    """Withdraw the candidate."""
    _tell(_ask(url, api_key, "/abort", {"cause": cause}), as_json)


def emergency(
    off: Annotated[bool, typer.Option("--off", help="Trust the link checks again.")] = False,
    cause: Cause = "",
    url: Url = URL,
    api_key: ApiKey = None,
    as_json: Json = False,
) -> None:
    """Mark every citation unverified."""
    _tell(_ask(url, api_key, "/emergency", {"on": not off, "cause": cause}), as_json)


def _ask(
    url: str, api_key: str | None, action: str = "", order: Mapping[str, object] | None = None
) -> RolloutStatus:
    import asyncio

    from aiohttp import ClientError, ClientTimeout, request

    from verdictgate.events import BadInputError, Problem
    from verdictgate.rollout.status import RolloutStatus

    async def exchange() -> tuple[int, bytes]:
        async with request(
            "POST" if order else "GET",
            f"{url.rstrip('/')}/v1/rollout{action}",
            json=order,
            headers={"Authorization": f"Bearer {api_key.strip()}"} if api_key else {},
            allow_redirects=False,
            timeout=ClientTimeout(TIMEOUT_S, connect=10),
        ) as reply:
            return reply.status, await reply.read()

    try:
        code, body = asyncio.run(exchange())
    except (ClientError, TimeoutError, ValueError) as error:
        fail(f"cannot reach a gateway at {url} ({type(error).__name__}). Check --url.", status=1)
    try:
        if code == 200:
            return RolloutStatus.parse(body)
        fail(Problem.parse(body).detail, status=2 if code == 400 else 1)
    except BadInputError:
        fail(f"{url} answered {code}, and not as a gateway does. Check --url.", status=1)


def _tell(status: RolloutStatus, as_json: bool) -> None:
    if as_json:
        print_event(status)
    else:
        show("\n".join(_lines(status)))


def _lines(status: RolloutStatus) -> Iterator[str]:
    from verdictgate.flow.records import moment

    yield f"Stable: {status.stable}"
    if status.candidate:
        where = "in shadow" if status.shadow else f"at stage {status.stage}, {status.share:.0%}"
        yield f"Candidate: {status.candidate}, {where}"
    yield from (f"  {signal}" for signal in status.signals)
    if status.emergency:
        yield "Emergency: every citation is marked unverified"
    yield from (f"Trouble: {trouble}" for trouble in status.troubles)
    for change in status.changes[-10:]:
        yield f"{moment(change.at_ms):%Y-%m-%dT%H:%M:%SZ} {change}"
