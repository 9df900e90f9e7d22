"""`verdictgate serve`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verdictgate.cli.broker import PARTITIONS, PartitionsOption, with_kafka_flags
from verdictgate.cli.common import load_decider, run, start_logging, until_signalled
from verdictgate.cli.console import fail
from verdictgate.cli.flags import DATA_DIR, DataDirOption, PolicyOption, PortOption
from verdictgate.runtime.errors import GatewayError
from verdictgate.runtime.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from verdictgate.protection.cache import RedisStore
    from verdictgate.runtime.gateway import Gateway
    from verdictgate.web.keys import Keyring


@with_kafka_flags
def serve(
    policy: PolicyOption = None,
    port: PortOption = 8080,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    api_keys: Annotated[
        Path | None,
        typer.Option(help="A YAML list of API keys. Any --host but loopback needs it."),
    ] = None,
    data_dir: DataDirOption = DATA_DIR,
    stall_s: Annotated[
        float,
        typer.Option(help="A step this slow fails /healthz. At twice this, exit.", min=0.1),
    ] = 60,
    redis_url: Annotated[
        str | None,
        typer.Option(help="Share the caches in Redis, such as redis://127.0.0.1:6379/0."),
    ] = None,
    no_sources: Annotated[
        bool,
        typer.Option("--no-sources", help="Leave connectors and the knowledge base to others."),
    ] = False,
    kafka: KafkaSettings | None = None,
    partitions: PartitionsOption = PARTITIONS,
) -> None:
    """Run the gateway: on Kafka with --broker, else embedded."""
    from verdictgate.web.server import serving

    keys = _keys(api_keys, host)
    cache = _redis(redis_url) if redis_url else None
    decider, file = load_decider(policy)
    start_logging(decider.policy, [kafka.sasl_password] if kafka else [])

    def gateway() -> Gateway:
        runs = not no_sources
        if kafka:
            from verdictgate.runtime.kafka.worker import KafkaGateway

            return KafkaGateway(
                decider, data_dir, kafka, partitions, stall_s, cache, file, runs_sources=runs
            )
        from verdictgate.runtime.embedded import EmbeddedGateway

        return EmbeddedGateway(decider, data_dir, stall_s, cache, file, runs_sources=runs)

    async def main() -> None:
        async with serving(gateway(), host, port, keys) as address:
            driver = f"Kafka at {kafka.broker}" if kafka else "embedded"
            typer.echo(f"verdictgate is serving on {address} ({driver})", err=True)
            await until_signalled()

    run(main())


def _keys(file: Path | None, host: str) -> Keyring | None:
    from verdictgate.web.keys import KeyFileError, Keyring
    from verdictgate.web.server import require_keys

    try:
        keys = Keyring.read(file) if file else None
        require_keys(host, keys)
    except KeyFileError as error:
        fail(f"{file}: {error}")
    except GatewayError as error:
        fail(error)
    return keys


def _redis(url: str) -> RedisStore:
    from verdictgate.protection.cache import RedisStore

    try:
        return RedisStore(url)
    except ValueError:  # Its message may quote the password.
        fail("--redis-url: write it as redis://HOST:PORT/DB, rediss://... or unix://PATH")
