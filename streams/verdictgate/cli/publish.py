"""`verdictgate publish`."""

from typing import Annotated

import typer

from verdictgate.cli.broker import PARTITIONS, PartitionsOption, with_kafka_flags
from verdictgate.cli.common import run
from verdictgate.cli.flags import CasesArgument, PolicyOption
from verdictgate.runtime.kafka.settings import KafkaSettings


@with_kafka_flags
def publish(
    file: CasesArgument,
    kafka: KafkaSettings,
    rate: Annotated[float | None, typer.Option(help="Cases a second, at most.", min=0)] = None,
    policy: PolicyOption = None,
    partitions: PartitionsOption = PARTITIONS,
) -> None:
    """Send the cases in a file to Kafka, as separate query and hit events."""
    from verdictgate.events import Case, EventFile
    from verdictgate.policy import load_policy
    from verdictgate.runtime.kafka import clients
    from verdictgate.runtime.kafka.cluster import Cluster

    rules, cases = load_policy(policy), EventFile(file, Case)

    async def main() -> int:
        async with Cluster.connected(kafka) as cluster:
            await cluster.create_topics(partitions, rules.retention_hours)
            return await clients.publish(cluster, cases, rules, rate)

    typer.echo(f"Published {run(main())} cases.", err=True)
    raise typer.Exit(1 if cases.bad else 0)
