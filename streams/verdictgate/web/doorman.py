"""Which requests get in, and as whom. Other sites' pages cannot call through a browser."""

from base64 import urlsafe_b64decode
from contextlib import suppress
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from verdictgate.events.wire import MAX_EVENT_BYTES, TooLargeError
from verdictgate.runtime.errors import UnavailableError
from verdictgate.web.keys import LOCAL, Caller, Keyring

MAX_POSTS = 256
PROTOCOL = "verdictgate"
_KEY_PROTOCOL = "bearer."


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def identify(request: web.Request, keys: Keyring | None) -> Caller:
    if keys is None:
        return LOCAL
    if caller := keys.caller(_presented_key(request)):
        return caller
    raise web.HTTPUnauthorized(
        text="send a known API key as `Authorization: Bearer KEY`",
        headers={"WWW-Authenticate": "Bearer"},
    )


def _presented_key(request: web.Request) -> str:
    """A browser cannot give a WebSocket a header, and URLs get logged, so it uses a subprotocol."""
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return key.strip()
    offered = request.headers.get("Sec-WebSocket-Protocol", "").replace(" ", "").split(",")
    if len(offered) == 2 and offered[0] == PROTOCOL and offered[1].startswith(_KEY_PROTOCOL):
        with suppress(ValueError):
            return urlsafe_b64decode(offered[1].removeprefix(_KEY_PROTOCOL) + "==").decode()
    return ""


@web.middleware
async def same_site_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    origin = request.headers.get("Origin")
    is_foreign = origin is not None and origin.partition("://")[2] != request.host
    is_foreign |= request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if is_foreign and not _opens_the_dashboard(request):
        raise web.HTTPForbidden(text="requests from other sites' pages are refused")
    return await handler(request)


def _opens_the_dashboard(request: web.Request) -> bool:
    """A link from a wiki or an alert. The page changes nothing until someone presses a button."""
    is_link = request.headers.get("Sec-Fetch-Dest") == "document"
    return is_link and (request.method, request.path) == ("GET", "/")


@web.middleware
async def loopback_names_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Stops DNS rebinding: a page whose own name has been pointed at this machine."""
    name = request.headers.get("Host", "localhost").rstrip("0123456789").removesuffix(":")
    if not (is_loopback(name.strip("[]")) or is_loopback(request.host)):
        raise web.HTTPForbidden(text="the Host header must name the loopback address")
    return await handler(request)


def bounded_posts() -> Middleware:
    """Bounds the memory that request bodies take."""
    under_way = 0

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        nonlocal under_way
        if request.method != "POST":
            return await handler(request)
        if (request.content_length or 0) > MAX_EVENT_BYTES:
            raise TooLargeError
        if under_way >= MAX_POSTS:
            raise UnavailableError(f"{MAX_POSTS} requests are already under way")
        under_way += 1
        try:
            return await handler(request)
        finally:
            under_way -= 1

    return middleware
