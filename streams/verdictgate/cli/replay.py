"""`verdictgate replay`."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from verdictgate.cli.broker import PARTITIONS, PartitionsOption, with_kafka_flags
from verdictgate.cli.common import run
from verdictgate.cli.console import fail
from verdictgate.cli.flags import CasesArgument, PolicyOption, gate
from verdictgate.runtime.errors import GatewayError
from verdictgate.runtime.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from verdictgate.policy import Policy
    from verdictgate.replay.report import Limits


def _load(says: str, **more: Any) -> Any:
    return typer.Option(help=says, rich_help_panel="Load tests", **more)


@with_kafka_flags
def replay(
    context: typer.Context,
    file: CasesArgument,
    policy: PolicyOption = None,
    baseline: Annotated[
        Path | None,
        typer.Option(help="The policy to compare with. Default: as recorded, else the default."),
    ] = None,
    json: Annotated[Path | None, typer.Option(help="Write the report here as JSON.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write it here as one page.")] = None,
    show: Annotated[int, typer.Option(min=0, help="How many changed cases those hold.")] = 200,
    exact: Annotated[bool, gate("Every recorded verdict is reproduced.", "--exact")] = False,
    max_changed: Annotated[float | None, gate("A share of the cases.", min=0, max=1)] = None,
    max_refused: Annotated[float | None, gate("The share newly refused.", min=0, max=1)] = None,
    max_losses: Annotated[int | None, gate("Cases, by labels or feedback.", min=0)] = None,
    max_net_losses: Annotated[int | None, gate("Losses less gains.")] = None,
    max_cpu_ratio: Annotated[float | None, gate("To the baseline's CPU time.", min=0)] = None,
    onto: Annotated[
        str | None, _load("Send the cases to --broker instead, under this prefix: replay-NAME.")
    ] = None,
    speed: Annotated[float, _load("Times the recorded pace; 0 is flat out.", min=0)] = 1,
    kafka: KafkaSettings | None = None,
    partitions: PartitionsOption = PARTITIONS,
) -> None:
    """Decide a recording or plain cases again, and report what a policy changes."""
    from verdictgate.policy import load_policy
    from verdictgate.replay.report import Limits

    limits = Limits(max_changed, max_refused, max_losses, max_net_losses, max_cpu_ratio, exact)
    if onto is None:
        source = context.get_parameter_source("broker")
        if source and source.name == "COMMANDLINE":  # The variable may be set for other commands.
            fail("--broker needs --onto, a prefix such as replay-1")
        old = load_policy(baseline) if baseline else None
        _compare(file, load_policy(policy), old, limits, show, json, html)
    elif not kafka:
        fail("--onto needs --broker")
    elif baseline or json or html or limits != Limits():
        fail("--onto only sends cases. Compare policies in a run without it")
    else:
        _send(kafka, file, load_policy(policy), onto, speed, partitions)


def _compare(
    file: Path,
    policy: Policy,
    baseline: Policy | None,
    limits: Limits,
    shown: int,
    json: Path | None,
    html: Path | None,
) -> None:
    import orjson
    from rich.console import Console, Group

    from verdictgate.events import EventFile
    from verdictgate.replay.comparison import compare
    from verdictgate.replay.page import page
    from verdictgate.replay.private import private_file
    from verdictgate.replay.recording import PastCase
    from verdictgate.replay.summary import for_terminal

    paths = [path.resolve() for path in (file, json, html) if path]
    if len(set(paths)) < len(paths):
        fail("FILE, --json and --html must be different files")
    cases = EventFile(file, PastCase)
    with ExitStack() as stack:
        try:  # Before the long part, so that a bad path costs nothing.
            data, markup = (
                stack.enter_context(private_file(p)) if p else None for p in (json, html)
            )
        except OSError as error:
            fail(f"cannot write {error.filename}: {error.strerror}")
        report = compare(cases, policy, baseline, shown=shown)
        if not report.cases:
            fail(f"{file} holds no case", 1)
        if data:
            data.write(orjson.dumps(report, default=lambda event: event.model_dump(mode="json")))
        if markup:
            markup.write(page(report).encode())
    Console().print(Group(*for_terminal(report)))
    if breaches := list(report.breaches(limits)):
        fail("; ".join(breaches), 1)
    raise typer.Exit(1 if cases.bad else 0)


def _send(
    kafka: KafkaSettings, file: Path, policy: Policy, onto: str, speed: float, partitions: int
) -> None:
    from verdictgate.replay.traffic import Traffic, elsewhere, play

    try:
        settings = elsewhere(kafka, onto)
    except GatewayError as error:
        fail(error)
    traffic = Traffic(file, speed)
    sent = run(play(traffic, settings, policy, partitions))
    typer.echo(f"Sent {sent} cases under {onto}, with ids that end in {traffic.suffix}.", err=True)
    raise typer.Exit(1 if traffic.bad else 0)
