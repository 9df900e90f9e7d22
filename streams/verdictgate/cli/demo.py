"""`verdictgate demo`."""

from __future__ import annotations

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from verdictgate.cli.common import load_decider, run, start_logging, until_signalled
from verdictgate.cli.console import show
from verdictgate.cli.flags import CasesArgument, PolicyOption, PortOption

if TYPE_CHECKING:
    from verdictgate.events import Query, Verdict


def demo(
    file: CasesArgument,
    policy: PolicyOption = None,
    port: PortOption = 0,
    stay: Annotated[
        bool | None,
        typer.Option("--stay/--exit", help="Keep serving afterwards. Default: only on a terminal."),
    ] = None,
) -> None:
    """Serve a throwaway embedded gateway, play cases through it, and print their verdicts."""
    from aiohttp import ClientSession

    from verdictgate.events import BadInputError, Case, EventFile
    from verdictgate.runtime.embedded import EmbeddedGateway
    from verdictgate.web.demo import POLICY, Player, page_of
    from verdictgate.web.server import serving

    cases = EventFile(file, Case)

    async def main(data_dir: Path) -> None:
        (priced := data_dir / "policy.yaml").write_text(POLICY)
        decider, policy_file = load_decider(policy or priced)
        start_logging(decider.policy)
        gateway = EmbeddedGateway(decider, data_dir, file=policy_file)
        async with serving(gateway, "127.0.0.1", port) as address, ClientSession(address) as http:
            player = Player(http)
            for case in cases:
                try:
                    _show_verdict(case.query, await player.decide(case))
                except BadInputError as error:
                    cases.reject(error)
            typer.secho(f"The dashboard is at {address}/", bold=True)
            if not (sys.stdout.isatty() if stay is None else stay):
                typer.echo("Stopping now. On a terminal, or with --stay, it keeps traffic moving.")
                return
            for sight, verdict in (await player.set_the_scene()).items():
                typer.echo(f"  {sight}: {address}{page_of(verdict)}")
            typer.echo("Traffic is moving. Ctrl-C stops it.")
            async with gateway.background(player.keep_playing()):
                await until_signalled()

    with TemporaryDirectory() as folder:
        run(main(Path(folder)))
    raise typer.Exit(1 if cases.bad else 0)


def _show_verdict(query: Query, verdict: Verdict) -> None:
    grounds = [verdict.status, f"confidence {verdict.confidence:.2f}"]
    if verdict.rule:
        grounds.append(f"{verdict.winner} wins by {verdict.rule}")
    show(f"{query.id}: {query.text}", bold=True)
    show(f"  {verdict.answer or '(no answer)'}")
    show(f"  {', '.join([*grounds, *verdict.degraded])}", dim=True)
    for citation in verdict.citations:
        source = citation.url or citation.hit_id
        show(f"  cites {source} (credibility {citation.credibility})", dim=True)
    typer.echo()
