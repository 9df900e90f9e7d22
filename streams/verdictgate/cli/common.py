"""What the commands that run a gateway or a Kafka client share: the core, the loop and the log."""

from __future__ import annotations

import logging
import os
import re
import signal
from collections.abc import Coroutine, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from verdictgate.cli.console import fail
from verdictgate.runtime.errors import GatewayError

if TYPE_CHECKING:
    from verdictgate.deciding import Decider
    from verdictgate.policy import Policy
    from verdictgate.runtime.releases.policy_file import PolicyFile

T = TypeVar("T")

LOG_LEVELS = ("info", "warning", "error")


def load_decider(policy: Path | None) -> tuple[Decider, PolicyFile | None]:
    """The core, and the file that a gateway watches for changes to it."""
    from verdictgate.deciding import Decider
    from verdictgate.policy import Policy
    from verdictgate.runtime.releases.policy_file import PolicyFile

    file = PolicyFile(policy) if policy else None
    return Decider(file.policy if file else Policy()), file


def run(main: Coroutine[Any, Any, T]) -> T:
    """Run to the end. A failure of the surroundings is one line; a fault keeps its traceback."""
    import uvloop
    from aiokafka.errors import KafkaError

    from verdictgate.policy import PolicyError

    logging.getLogger("aiokafka").setLevel(logging.ERROR)  # It warns of every retry.
    try:
        return uvloop.run(main)
    except* (GatewayError, PolicyError, KafkaError, TimeoutError) as failures:
        cause: BaseException = failures
    while isinstance(cause, BaseExceptionGroup):
        cause = cause.exceptions[0]
    if isinstance(cause, PolicyError):
        fail(cause)
    return fail(cause if isinstance(cause, GatewayError) else f"Kafka failed: {cause!r}", 1)


async def until_signalled() -> None:
    """Waits for SIGTERM or Ctrl-C. A second one is no longer caught, and ends the drain."""
    import asyncio

    loop, signalled = asyncio.get_running_loop(), asyncio.Event()
    signals = signal.SIGTERM, signal.SIGINT
    for number in signals:
        loop.add_signal_handler(number, signalled.set)
    try:
        await signalled.wait()
    finally:
        for number in signals:
            loop.remove_signal_handler(number)


def start_logging(policy: Policy, secrets: Iterable[str | None] = ()) -> None:
    """Lines of JSON go to standard error, less personal data, `secrets` and the environment's."""
    from verdictgate.masking import Masker
    from verdictgate.masking.logs import JsonFormatter, MaskingFilter

    level = os.environ.get("VERDICTGATE_LOG_LEVEL") or "warning"
    if level.lower() not in LOG_LEVELS:
        fail(f"VERDICTGATE_LOG_LEVEL: {level!r} is not one of {', '.join(LOG_LEVELS)}")
    hidden = [*filter(None, secrets), *_secret_variables(policy)]
    handler = logging.StreamHandler()
    handler.addFilter(MaskingFilter(Masker(policy), hidden))
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    # Ours alone: libraries that are asked for more log addresses and payloads.
    logging.getLogger("verdictgate").setLevel(level.upper())


def _secret_variables(policy: Policy) -> Iterator[str]:
    """The values of variables that the policy names, and of any whose name suggests a secret."""
    named = re.findall(r'_env":"([^"]+)"', policy.model_dump_json())
    for name, value in os.environ.items():
        if name in named or name.upper().endswith(("KEY", "TOKEN", "SECRET", "PASSWORD")):
            yield value.strip()
