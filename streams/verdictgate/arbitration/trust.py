"""A hit's standing, which comes from its host and the policy and never from its own words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from ipaddress import ip_address
from typing import Generic, TypeVar
from urllib.parse import unquote, urlsplit

from tldextract import TLDExtract

from verdictgate.events import Listing
from verdictgate.policy import Policy
from verdictgate.policy.trust import (
    Kind,
    Listed,
    canonical_host,
    compile_host_regex,
    host_regex,
)

UNKNOWN_AUTHORITY = 0.5
HOSTS_REMEMBERED = 8_192
MAX_HOST_CHARS = 253

_WEB_SCHEME = re.compile(r"(?:https?:/*|ftps?:/*|//)", re.IGNORECASE)
_BARE_HOST = re.compile(r"[^/:@?#\s.。]+[.。][^/:@?#\s]+(?::\d+)?(?:[/?#]|$)")
_HOST_NAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")
_NOT_LITERAL = re.compile(r"\\[a-zA-Z]|\[[^\]]*\]|\{[^}]*\}|\([^)]*\)|\W")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Standing:
    """What the policy makes of a URL."""

    host: str | None = None
    site: str | None = None
    """The registrable domain. Pages of one site count as one source."""
    whitelisted: bool = False
    blocked: bool = False
    kind: Kind | None = None
    authority: float = UNKNOWN_AUTHORITY


class Trust:
    """The policy's whitelist, blocklist and host classes, ready for look-up."""

    def __init__(self, policy: Policy, listings: Sequence[Listing] = ()) -> None:
        """`listings` come from trust lists. The policy's own entries come first, to win a tie."""
        allowed = (
            Listed.model_construct(host=each.host, grade=each.grade)
            for each in listings
            if each.into == "whitelist"
        )
        blocked = (each.host for each in listings if each.into == "blocklist")
        self._authority = policy.authority
        self._whitelist = _HostTable((entry.host, entry) for entry in (*policy.whitelist, *allowed))
        self._blocklist = _HostTable((pattern, True) for pattern in (*policy.blocklist, *blocked))
        self._kinds = _HostTable(policy.host_classes.entries())
        self._suffixes = _public_suffixes()
        self._standing_of = lru_cache(HOSTS_REMEMBERED)(self._judge)

    def standing(self, url: str | None) -> Standing:
        host = self._host_of(url) if url else None
        return self._standing_of(host) if host else Standing()

    def _host_of(self, url: str) -> str | None:
        """The host that a browser would contact, which reads a backslash as a slash."""
        url = url.strip().replace("\\", "/")
        scheme = _WEB_SCHEME.match(url)
        if not scheme and not _BARE_HOST.match(url):
            return None
        try:
            name = urlsplit("//" + url[scheme.end() if scheme else 0 :]).hostname or ""
            if ":" in name:
                return str(ip_address(name))
            host = canonical_host(unquote(name))
        except ValueError:
            return None
        if len(host) > MAX_HOST_CHARS or not _HOST_NAME.fullmatch(host):
            return None
        # With no scheme and no public suffix, it is more likely a file: "handbook.pdf".
        return host if scheme or "/" in url or self._suffixes(host).suffix else None

    def _judge(self, host: str) -> Standing:
        site, kind = self._site_of(host), self._kinds.find(host)
        if self._blocklist.find(host):
            return Standing(host, site, blocked=True, kind=kind, authority=0.0)
        if entry := self._whitelist.find(host):
            authority = getattr(self._authority.grades, entry.grade)
            return Standing(
                host, site, whitelisted=True, kind=entry.kind or kind, authority=authority
            )
        authority = getattr(self._authority.classes, kind) if kind else UNKNOWN_AUTHORITY
        return Standing(host, site, kind=kind, authority=authority)

    def _site_of(self, host: str) -> str:
        parts = self._suffixes(host)
        if parts.suffix or parts.ipv4:
            return parts.top_domain_under_public_suffix or host
        return ".".join(host.split(".")[-2:])  # An unlisted ending is a suffix of one label.


@cache
def _public_suffixes() -> TLDExtract:
    """The bundled list alone: by default tldextract would download one and cache it on disk."""
    extract = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
    extract("example.com")  # Reads the list now, and not during the first verdict.
    return extract


class _HostTable(Generic[T]):
    """Host patterns with values. The one that spells out most of a host wins, then the first."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._hosts: dict[str, tuple[tuple[int, int], T]] = {}
        self._regexes = []
        for place, (pattern, value) in enumerate(entries):
            ranked = (len(_NOT_LITERAL.sub("", pattern)), -place), value
            if regex := host_regex(pattern):
                self._regexes.append((compile_host_regex(regex), ranked))
            else:
                self._hosts.setdefault(pattern, ranked)

    def find(self, host: str) -> T | None:
        labels = host.split(".")
        domains = (".".join(labels[start:]) for start in range(len(labels)))
        found = [self._hosts[domain] for domain in domains if domain in self._hosts]
        found += [ranked for regex, ranked in self._regexes if regex.fullmatch(host)]
        return max(found, key=lambda ranked: ranked[0])[1] if found else None
