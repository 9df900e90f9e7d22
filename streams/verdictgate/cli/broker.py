"""The flags of every command that talks to Kafka."""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from verdictgate.runtime.kafka.settings import KafkaSettings

PARTITIONS = 6


class Mechanism(StrEnum):
    PLAIN = "PLAIN"
    SCRAM_SHA_256 = "SCRAM-SHA-256"
    SCRAM_SHA_512 = "SCRAM-SHA-512"


def _flag(says: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=says, rich_help_panel="Kafka", **more)


PartitionsOption = Annotated[int, _flag("For each topic that has to be created.", min=1)]

_FLAGS = {
    "broker": Annotated[
        str | None, _flag("Kafka's address. Separate several with commas.", metavar="HOST:PORT")
    ],
    "prefix": Annotated[str, _flag("Starts each topic's name, and names the consumer group.")],
    "tls": Annotated[bool, _flag("Connect over TLS.", "--tls")],
    "tls_ca": Annotated[Path | None, _flag("Trust this PEM file's authorities. Implies --tls.")],
    "tls_cert": Annotated[Path | None, _flag("A PEM client certificate and key. Implies --tls.")],
    "sasl_mechanism": Annotated[Mechanism, _flag("Used if there is a user name.")],
    "sasl_username": Annotated[str | None, _flag("Sign in with SASL.")],
    "sasl_password": Annotated[str | None, _flag("Prefer the variable: others can see flags.")],
}
"""One for each field of `KafkaSettings`, which has their defaults."""


def with_kafka_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the Kafka flags, and passes them to it as one `kafka: KafkaSettings`.

    If that parameter defaults to None, then `--broker` may be left out.
    """
    own = dict(signature(command, eval_str=True).parameters)
    if_no_broker = own.pop("kafka").default
    flags = (
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=getattr(KafkaSettings, name, if_no_broker),
            annotation=annotation,
        )
        for name, annotation in _FLAGS.items()
    )

    @wraps(command)
    def gathering(**given: Any) -> None:
        settings = KafkaSettings(**{name: given.pop(name) for name in _FLAGS})
        is_left_out = if_no_broker is None and not settings.broker
        command(**given, kafka=None if is_left_out else settings)

    # Typer makes its flags from these two.
    parameters = [*own.values(), *flags]
    gathering.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    gathering.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathering
