"""Serves a gateway over HTTP."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError
from yarl import URL

from verdictgate.runtime.errors import GatewayError
from verdictgate.runtime.gateway import Gateway
from verdictgate.runtime.metrics import Metrics
from verdictgate.web.app import application
from verdictgate.web.doorman import is_loopback
from verdictgate.web.keys import Keyring

SHUTDOWN_S = 5
MAX_URL_BYTES = 64 * 1024
"""The longest id and tenant, percent-encoded, are past aiohttp's own limit."""


@asynccontextmanager
async def serving(
    gateway: Gateway, host: str, port: int, keys: Keyring | None = None
) -> AsyncIterator[str]:
    """Gives the address. On the way out, requests finish first, and then the gateway drains."""
    require_keys(host, keys)
    for name in "aiohttp.server", "aiohttp.websocket":
        logging.getLogger(name).addFilter(_quotes_no_header)
    metrics = Metrics(gateway)  # Before the first verdict.
    async with gateway.running():
        app = application(gateway, metrics, keys)
        runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=SHUTDOWN_S, max_line_size=MAX_URL_BYTES
        )
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, host, port).start()
            except OSError as error:
                raise GatewayError(f"cannot listen on {host}:{port}: {error.strerror}") from None
            yield str(URL.build(scheme="http", host=host, port=runner.addresses[0][1]))
        finally:
            await runner.cleanup()


def require_keys(host: str, keys: Keyring | None) -> None:
    if keys is None and not is_loopback(host):
        raise GatewayError(f"listening on {host!r} needs --api-keys; see docs/access.md")


def _quotes_no_header(record: logging.LogRecord) -> bool:
    """aiohttp would log a malformed header and unknown subprotocols. Either may hold a key."""
    is_malformed = record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)
    return not (is_malformed or record.name == "aiohttp.websocket")
