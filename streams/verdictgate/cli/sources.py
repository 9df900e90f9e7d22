"""`verdictgate sources`."""

import typer

from verdictgate.cli.broker import PARTITIONS, PartitionsOption, with_kafka_flags
from verdictgate.cli.common import run, start_logging, until_signalled
from verdictgate.cli.flags import DATA_DIR, DataDirOption, PolicyOption
from verdictgate.runtime.kafka.settings import KafkaSettings


@with_kafka_flags
def sources(
    kafka: KafkaSettings,
    policy: PolicyOption = None,
    data_dir: DataDirOption = DATA_DIR,
    partitions: PartitionsOption = PARTITIONS,
) -> None:
    """Answer search requests on Kafka from the knowledge base and the policy's connectors."""
    from verdictgate.policy import load_policy
    from verdictgate.runtime.kafka.sources_process import serving_sources

    rules = load_policy(policy)
    start_logging(rules, [kafka.sasl_password])

    async def main() -> None:
        async with serving_sources(rules, data_dir, kafka, partitions) as own_sources:
            names = ", ".join(sorted(own_sources.names))
            typer.echo(f"verdictgate is answering for {names} (Kafka at {kafka.broker})", err=True)
            await until_signalled()

    run(main())
