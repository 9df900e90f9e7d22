"""`verdictgate dead-letters list` and `resend`."""

from pathlib import Path
from typing import Annotated

import typer

from verdictgate.cli.broker import with_kafka_flags
from verdictgate.cli.common import run
from verdictgate.cli.console import print_event
from verdictgate.cli.flags import input_file
from verdictgate.runtime.kafka.settings import KafkaSettings


@with_kafka_flags
def list_letters(kafka: KafkaSettings) -> None:
    """Print the dead letters, one a line."""
    from verdictgate.runtime.kafka import clients
    from verdictgate.runtime.kafka.cluster import Cluster

    async def main() -> None:
        async with Cluster.connected(kafka) as cluster:
            async for letter in clients.dead_letters(cluster):
                print_event(letter)

    run(main())


@with_kafka_flags
def resend(
    file: Annotated[Path, input_file("Lines from `list`, mended or not.")],
    kafka: KafkaSettings,
) -> None:
    """Send dead letters' records to the topics that they came from."""
    from verdictgate.events import DeadLetter, EventFile
    from verdictgate.runtime.kafka import clients
    from verdictgate.runtime.kafka.cluster import Cluster

    letters = EventFile(file, DeadLetter)

    async def main() -> int:
        async with Cluster.connected(kafka) as cluster:
            return await clients.resend(cluster, letters)

    typer.echo(f"Records sent again: {run(main())}.", err=True)
    raise typer.Exit(1 if letters.bad else 0)
