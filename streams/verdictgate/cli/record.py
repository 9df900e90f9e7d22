"""`verdictgate record`."""

from contextlib import closing
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from verdictgate.cli.broker import with_kafka_flags
from verdictgate.cli.common import run
from verdictgate.cli.console import fail
from verdictgate.cli.flags import DATA_DIR, DataDirOption
from verdictgate.runtime.kafka.settings import KafkaSettings

# The choices are spelt out here, because importing the events would slow `--help` down.
Status = StrEnum("Status", ["grounded", "conflict", "insufficient", "retracted"])
Arm = StrEnum("Arm", ["stable", "candidate"])
Language = StrEnum("Language", ["en", "zh"])


def _filter(says: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=says, rich_help_panel="Which cases", **more)


@with_kafka_flags
def record(
    file: Annotated[Path, typer.Argument(help="Where to write, such as monday.jsonl.gz.")],
    data_dir: DataDirOption = DATA_DIR,
    mask: Annotated[bool, typer.Option("--mask", help="Hide personal data and who asked.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    since: Annotated[str | None, _filter("An ISO time, UTC if bare, or an age like 24h.")] = None,
    until: Annotated[str | None, _filter("The same. Queries asked before it.")] = None,
    sample: Annotated[float, _filter("This share of the queries.", min=0, max=1)] = 1,
    tenant: Annotated[list[str] | None, _filter("May be repeated, like those below.")] = None,
    domain: Annotated[list[str] | None, _filter("Given or inferred.")] = None,
    language: Annotated[list[Language] | None, _filter("Of the question.")] = None,
    status: Annotated[list[Status] | None, _filter("Of the verdict.")] = None,
    arm: Annotated[list[Arm] | None, _filter("Of a rollout.")] = None,
    with_feedback: Annotated[bool, _filter("Only those with feedback.", "--with-feedback")] = False,
    kafka: KafkaSettings | None = None,
) -> None:
    """Save decided cases, verdicts and feedback: from Kafka with --broker, else embedded."""
    from verdictgate.replay.disguise import Disguise
    from verdictgate.replay.private import private_file
    from verdictgate.replay.recorder import Recorder
    from verdictgate.replay.recording import write_recording
    from verdictgate.replay.selection import Selection
    from verdictgate.runtime.kafka.cluster import Cluster

    if file.suffix != ".gz":
        fail(f"a recording is gzipped, so its name must end in .gz, such as {file.stem}.jsonl.gz")
    if file.exists() and not force:
        fail(f"{file} exists; give --force to replace it")
    selection = Selection(
        since_ms=_epoch_ms("--since", since) if since else 0,
        until_ms=_epoch_ms("--until", until) if until else None,
        sample=sample,
        tenants=tenant or (),
        languages=language or (),
        domains=domain or (),
        statuses=status or (),
        arms=arm or (),
        with_feedback=with_feedback,
    )
    if selection.until_ms is not None and selection.until_ms <= selection.since_ms:
        fail("--until must be later than --since")

    async def read() -> None:
        if kafka:
            async with Cluster.connected(kafka) as cluster:
                await recorder.read_log(cluster)
        else:
            recorder.read_store(data_dir)

    try:
        with closing(Recorder(selection)) as recorder, private_file(file) as output:
            run(read())
            count = write_recording(map(Disguise(), recorder) if mask else recorder, output)
            if not count:
                fail("no decided case matches, so nothing was written", 1)
    except OSError as error:
        fail(f"cannot write {file}: {error.strerror}")
    typer.echo(f"Recorded {count} cases in {file}.", err=True)
    if recorder.unreadable:
        fail(f"left out unreadable entries, from {'; '.join(recorder.unreadable)}", 1)


def _epoch_ms(flag: str, text: str) -> int:
    from pydantic import TypeAdapter

    from verdictgate.policy.section import Duration

    try:
        if text.endswith(tuple("smhd")):
            moment = datetime.now(UTC) - TypeAdapter(Duration).validate_python(text)
        else:
            moment = datetime.fromisoformat(text)
    except ValueError:
        fail(f"{flag} takes a time such as 2027-01-04T08:00+08:00, or an age such as 24h")
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
