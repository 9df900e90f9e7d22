"""The one door for outbound HTTP."""

import asyncio
from dataclasses import replace
from datetime import timedelta
from http import HTTPStatus
from typing import Self

from aiohttp import (
    ClientError,
    ClientResponse,
    ClientSession,
    ClientTimeout,
    DefaultResolver,
    DummyCookieJar,
    TCPConnector,
)
from aiohttp.abc import AbstractResolver
from aiohttp.http import HttpProcessingError
from aiolimiter import AsyncLimiter
from cachetools import LRUCache
from yarl import URL

from verdictgate.outbound.audit import audited
from verdictgate.outbound.destinations import Destinations, GuardedResolver, host_of, web_url
from verdictgate.outbound.exchange import GateError, Request, Response
from verdictgate.outbound.robots import AGENT, ROBOTS_TIMEOUT, Robots
from verdictgate.policy import PolicyError
from verdictgate.policy.outbound import Outbound
from verdictgate.policy.section import write_duration

HOSTS_REMEMBERED = 8_192

_KEEPS_THE_METHOD = {HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT}
_REDIRECTS = {HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.FOUND, HTTPStatus.SEE_OTHER}


class Gate:
    """Contacts what the policy allows, within its limits. Use it as `async with Gate(keys)`."""

    def __init__(self, keys: Outbound, resolver: AbstractResolver | None = None) -> None:
        self.keys = keys
        self._destinations = Destinations(keys)
        self._resolver = GuardedResolver(self._destinations, resolver or DefaultResolver())
        self._robots = Robots(self._fetch_robots)
        self._limiters: LRUCache[str, AsyncLimiter] = LRUCache(HOSTS_REMEMBERED)
        self._session = ClientSession(
            connector=TCPConnector(resolver=self._resolver),
            headers={"User-Agent": AGENT},
            cookie_jar=DummyCookieJar(),
            trust_env=False,  # A proxy would resolve names out of our sight.
            timeout=ClientTimeout(),  # None of its own: `send` times the whole chain.
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()
        await self._resolver.close()

    def allows(self, url: str) -> bool:
        """Whether a request is worth making. Its address may yet be refused."""
        try:
            return self._destinations.allows_host(host_of(web_url(url)))
        except GateError:
            return False

    def require(self, url: URL) -> None:
        """For an endpoint that the policy names. Raises `PolicyError`."""
        if not self.allows(str(url)):
            raise PolicyError(f"outbound.allow does not cover {url.host}")

    async def send(self, request: Request) -> Response:
        """The reply, whatever its status. Raises `GateError`."""
        try:
            async with asyncio.timeout(request.timeout.total_seconds()):
                return await self._follow(request)
        except TimeoutError:
            limit = write_duration(request.timeout)
            raise GateError("timeout", f"no whole reply within {limit}") from None

    async def fetch_page(self, url: str, purpose: str, within: timedelta) -> Response:
        """`send`, subject to robots.txt."""
        return await self.send(Request(url, purpose, within, is_page=True))

    async def _follow(self, request: Request) -> Response:
        url = web_url(request.url)
        for _ in range(self.keys.max_redirects + 1):
            reply = await self._hop(request, url)
            if not (onward := _redirect(request, url, reply)):
                return reply
            if onward.origin() != url.origin():
                request = replace(request, headers={})
            url = onward
        raise GateError("too_many_redirects", f"more than {self.keys.max_redirects}")

    async def _hop(self, request: Request, url: URL) -> Response:
        host = host_of(url)
        with audited(request, url) as outcome:
            if not self._destinations.allows_host(host):
                raise GateError("host_not_allowed", f"outbound.allow does not cover {host}")
            if request.is_page:
                await self._robots.require_leave(url)
            await self._limiter(host).acquire()
            reply = await self._exchange(request, url)
            outcome.result, outcome.size_bytes = f"http_{reply.status}", len(reply.body)
            return reply

    async def _exchange(self, request: Request, url: URL) -> Response:
        try:
            async with self._session.request(
                request.method,
                url,
                headers=request.headers,
                json=request.json,
                allow_redirects=False,
            ) as reply:
                return Response(reply.status, reply.headers, await self._body(reply), url)
        except (ClientError, HttpProcessingError, OSError) as error:
            # The type alone, because aiohttp's messages quote the URL.
            raise GateError("unreachable", f"{url.origin()}: {type(error).__name__}") from None

    async def _body(self, reply: ClientResponse) -> bytes:
        body = bytearray()
        async for chunk in reply.content.iter_any():
            body += chunk
            if len(body) > self.keys.max_bytes:
                raise GateError("too_large", f"over outbound.max_bytes, {self.keys.max_bytes}")
        return bytes(body)

    async def _fetch_robots(self, url: URL) -> Response:
        return await self.send(Request(str(url), "robots", ROBOTS_TIMEOUT))

    def _limiter(self, host: str) -> AsyncLimiter:
        if host not in self._limiters:
            rate = self.keys.host_rates.get(host, self.keys.requests_per_second)
            burst = max(rate, 1)
            self._limiters[host] = AsyncLimiter(burst, burst / rate)
        return self._limiters[host]


def _redirect(request: Request, url: URL, reply: Response) -> URL | None:
    """Where to go next. A body is sent again only as it was, and only to the same origin."""
    if reply.status not in _REDIRECTS | _KEEPS_THE_METHOD or "Location" not in reply.headers:
        return None
    onward = web_url(reply.headers["Location"], base=url)
    repeatable = reply.status in _KEEPS_THE_METHOD and onward.origin() == url.origin()
    return onward if request.method == "GET" or repeatable else None
