"""API keys: who is calling, and what they may do, claim and see."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import BeforeValidator, Field, SecretStr, model_validator

from verdictgate.events import DEFAULT_TENANT, BadInputError, Event, Hit, User, Verdict
from verdictgate.events.base import Name, Names

ANY = "*"
MIN_KEY_CHARS = 16
_NULLS = "", "~", "null"

Scope = Literal["ask", "read", "admin"]
Scopes = Annotated[
    tuple[Scope, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]


class ForbiddenError(Exception):
    """The key is good, and does not reach this far."""


class KeyFileError(ValueError):
    """The message names the entry and the cause, and never quotes the file."""


class Caller(Event):
    """What a key grants. `*` as the tenant, a role or a tier stands for all of them."""

    name: Name
    tenant: Name = DEFAULT_TENANT
    scope: Scopes = Field(min_length=1)
    roles: Names = ()
    tiers: Names = ()

    def may(self, *scopes: Scope) -> bool:
        """Whether it has any of these. `admin` includes the others."""
        return not {"admin", *scopes}.isdisjoint(self.scope)

    def holds(self, roles: Iterable[str]) -> bool:
        return ANY in self.roles or set(roles) <= set(self.roles)

    def sees(self, verdict: Verdict) -> bool:
        return self.tenant in (ANY, verdict.tenant) and self.holds(verdict.roles)

    def sees_hit(self, hit: Hit) -> bool:
        return not hit.roles or any(self.holds([role]) for role in hit.roles)

    def tenant_for(self, named: str) -> str:
        """The tenant that a request is for. `default`, or none, stands for the key's own."""
        if self.tenant == ANY:
            return named
        if named not in (self.tenant, DEFAULT_TENANT):
            raise ForbiddenError("tenant: this key is another tenant's")
        return self.tenant

    def vouch_for(self, user: User) -> None:
        if not self.holds(user.roles):
            raise ForbiddenError("user.roles: this key may not claim all of them")
        if user.tier and {ANY, user.tier}.isdisjoint(self.tiers):
            raise ForbiddenError("user.tier: this key may not claim it")


LOCAL = Caller(name="local", tenant=ANY, scope=("admin",), roles=(ANY,), tiers=(ANY,))
"""Whoever reaches a gateway that has no keys, which listens on loopback alone."""


class _Entry(Caller):
    key: SecretStr | None = None
    sha256: str | None = Field(None, pattern="^[0-9a-fA-F]{64}$")

    @model_validator(mode="after")
    def _has_one_usable_secret(self) -> Self:
        if (self.key is None) == (self.sha256 is None):
            raise ValueError("give either `key` or `sha256`")
        if self.key is not None and not _is_usable(self.key.get_secret_value().strip()):
            raise ValueError(f"a key is {MIN_KEY_CHARS} or more ASCII characters, with no spaces")
        return self

    @property
    def digest(self) -> str:
        return _digest(self.key.get_secret_value()) if self.key else str(self.sha256).lower()


class Keyring:
    """Holds hashes alone. Looking one up takes a time that says nothing about any key."""

    def __init__(self, entries: object) -> None:
        if not (entries and isinstance(entries, list)):
            raise KeyFileError("write a list of keys, each with `name`, `key` and `scope`")
        self._callers: dict[str, Caller] = {}
        for number, fields in enumerate(entries, start=1):
            entry = _read_entry(number, fields)
            if entry.digest in self._callers:
                raise KeyFileError(f"entry {number}: an earlier entry has the same key")
            self._callers[entry.digest] = Caller.parse(entry.model_dump())

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            # Every value is text, so that a tenant `no` or a key of digits stays as it is written.
            return cls(yaml.load(path.read_bytes(), yaml.BaseLoader))
        except OSError as error:
            raise KeyFileError(error.strerror) from None
        except yaml.YAMLError as error:  # Its own message quotes the line.
            mark = getattr(error, "problem_mark", None)
            where = f"line {mark.line + 1}: " if mark else ""
            raise KeyFileError(f'{where}not valid YAML. Write a lone * as "*"') from None

    def caller(self, key: str) -> Caller | None:
        return self._callers.get(_digest(key)) if _is_usable(key) else None


def _read_entry(number: int, fields: object) -> _Entry:
    known = _Entry.model_fields
    # An unknown field is not named: after a missing colon, the key itself is in that name.
    if not (isinstance(fields, dict) and fields.keys() <= known.keys()):
        raise KeyFileError(f"entry {number}: the fields are {', '.join(known)}")
    try:
        return _Entry.parse({name: value for name, value in fields.items() if value not in _NULLS})
    except BadInputError as error:
        raise KeyFileError(f"entry {number}: {error}".replace("Value error, ", "")) from None


def _is_usable(key: str) -> bool:
    return len(key) >= MIN_KEY_CHARS and key.isascii() and key.isprintable() and " " not in key


def _digest(key: str) -> str:
    return sha256(key.strip().encode()).hexdigest()
