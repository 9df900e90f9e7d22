"""What goes through the gate, what comes back, and why nothing did."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from pydantic import HttpUrl
from w3lib.encoding import html_to_unicode
from yarl import URL

from verdictgate.policy import PolicyError

Cause = Literal[
    "bad_url",
    "host_not_allowed",
    "address_not_allowed",
    "robots_forbid",
    "robots_unreachable",
    "too_many_redirects",
    "too_large",
    "timeout",
    "unreachable",
]


class GateError(Exception):
    """A request that was refused or got no whole reply. It names no path, query or header."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(f"{cause}: {detail}")
        self.cause = cause
        self.detail = detail

    @property
    def is_transient(self) -> bool:
        return self.cause in ("timeout", "unreachable", "robots_unreachable")


@dataclass(frozen=True, slots=True)
class Request:
    url: str = field(repr=False)
    purpose: str
    """A word for the audit log."""
    timeout: timedelta
    """For all of it: the rate limit, robots.txt, redirects and the last byte."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Sent to the origin of `url` alone."""
    json: object = field(default=None, repr=False)
    """Makes it a POST."""
    is_page: bool = False
    """A page, unlike an API, is subject to robots.txt."""

    @property
    def method(self) -> str:
        return "GET" if self.json is None else "POST"


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)
    url: URL = field(default_factory=URL, repr=False)
    """Where it came from, once the redirects were followed."""

    @property
    def content_type(self) -> str:
        """A reply that states none is taken for HTML."""
        return self.headers.get("Content-Type", "text/html").lower()

    @property
    def is_html(self) -> bool:
        return self.content_type.startswith(("text/html", "application/xhtml+xml"))

    def text(self) -> str:
        return html_to_unicode(self.content_type, self.body)[1]


def api_key(variable: str | None) -> str:
    """The key that the policy names by its variable, or nothing. Raises `PolicyError`."""
    if variable is None:
        return ""
    key = os.environ.get(variable, "").strip()
    if not key or not key.isprintable():
        raise PolicyError(f"api_key_env: set the environment variable {variable} to a key")
    return key


def bearer(variable: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if (key := api_key(variable)) else {}


def below(base: HttpUrl, path: str) -> URL:
    """A path under a base URL, whose query it keeps: Azure has its `api-version` there."""
    url = URL(str(base))
    return (url / path).with_query(url.query)
