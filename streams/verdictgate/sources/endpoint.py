"""Calling a JSON API through the gate, and telling its ways of saying no apart."""

import time
from codecs import BOM_UTF8
from collections.abc import Mapping
from datetime import timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import orjson
from yarl import URL

from verdictgate.outbound.exchange import Request, Response
from verdictgate.outbound.gate import Gate
from verdictgate.policy.connectors import Quota
from verdictgate.sources.rows import dig
from verdictgate.sources.source import Failure, SourceError

DEFAULT_PAUSE_S = 1
LONGEST_PAUSE_S = 3600

_HINTS = {
    401: "; check the key",
    403: "; check the key, and that a SearXNG server lists json in search.formats",
}


class JsonEndpoint:
    """Once told to slow down, it sends nothing until the pause is over."""

    def __init__(
        self,
        gate: Gate,
        url: URL,
        headers: Mapping[str, str],
        timeout: timedelta,
        *,
        error: str = "error",
        quota: Quota = Quota(),  # noqa: B008 (frozen)
    ) -> None:
        gate.require(url)
        self._gate, self._url, self._timeout = gate, url, timeout
        self._headers = {"Accept": "application/json", **headers}
        self._error, self._quota = error, quota
        self._paused_until = 0.0
        self._paused_for: Failure = "rate_limited"

    async def get(self, parameters: Mapping[str, object]) -> object:
        spelt = {name: _spell(value) for name, value in parameters.items() if value is not None}
        return await self._call(self._url.update_query(spelt), None)

    async def post(self, body: Mapping[str, object]) -> object:
        return await self._call(self._url, body)

    async def _call(self, url: URL, body: object) -> object:
        if time.monotonic() < self._paused_until:
            raise SourceError("still pausing after a refusal", self._paused_for)
        reply = await self._gate.send(
            Request(str(url), "search", self._timeout, self._headers, body)
        )
        document = _json(reply.body)
        holds_an_error = isinstance(document, dict) and dig(document, self._error)
        if reply.status != HTTPStatus.OK or holds_an_error:
            raise self._refusal(reply, document)
        if document is None:
            raise SourceError("HTTP 200, but not JSON")
        return document

    def _refusal(self, reply: Response, document: object) -> SourceError:
        if self._is_out_of_quota(reply, document):
            return self._pause(reply, "out_of_quota", self._quota.pause.total_seconds())
        if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            return self._pause(reply, "rate_limited", _retry_after_s(reply))
        if reply.status == HTTPStatus.OK:
            return SourceError("HTTP 200, but the reply holds an error")
        return SourceError(f"HTTP {reply.status}{_HINTS.get(reply.status, '')}")

    def _is_out_of_quota(self, reply: Response, document: object) -> bool:
        quota, said = self._quota, reply.body.decode(errors="replace").casefold()
        used, limit = dig(document, quota.used), dig(document, quota.limit)
        return (
            reply.status in (HTTPStatus.PAYMENT_REQUIRED, *quota.statuses)
            or any(phrase.casefold() in said for phrase in quota.phrases)
            or (isinstance(used, int) and isinstance(limit, int) and used >= limit > 0)
        )

    def _pause(self, reply: Response, failure: Failure, seconds: float) -> SourceError:
        self._paused_until, self._paused_for = time.monotonic() + seconds, failure
        return SourceError(f"HTTP {reply.status}; pausing for {seconds:g} s", failure)


def _json(body: bytes) -> object:
    try:
        return orjson.loads(body.removeprefix(BOM_UTF8))
    except orjson.JSONDecodeError:
        return None


def _spell(value: object) -> str | list[str]:
    if isinstance(value, list | tuple):
        return [str(item) for item in value]
    return value if isinstance(value, str) else orjson.dumps(value).decode()


def _retry_after_s(reply: Response) -> float:
    """The header gives either seconds or a date."""
    asked = reply.headers.get("Retry-After", "").strip()
    try:
        wait_s = float(asked) if asked.isdecimal() else _seconds_until(asked)
    except ValueError:
        return DEFAULT_PAUSE_S
    return min(wait_s, LONGEST_PAUSE_S)


def _seconds_until(date: str) -> float:
    return max(0, round(parsedate_to_datetime(date).timestamp() - time.time()))
