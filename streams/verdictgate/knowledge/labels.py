"""What a document says of itself: who may read it, when it holds, and its version.

Reading is strict, because the cost of passing over a key is that a restricted document is public.
"""

import re
import tomllib
from collections.abc import Collection
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Annotated, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from verdictgate.events.base import BadInputError, Event
from verdictgate.knowledge.errors import DocumentError
from verdictgate.text.dates import parse_date

_ACCESS_KEYS = frozenset({"roles", "role", "tenant"})
_FRONT_MATTER = re.compile(r"\s*(-{3,4}|\+{3})[ \t]*\n(.*?)^(?:\1|-{3,}|\.{3})[ \t]*$", re.S | re.M)
_FENCE = re.compile(r"\s*-{3,4}(?!-)")
_ACCESS_KEY = re.compile(r"^[ \t]*(?:<!--|[-—]+)?[ \t]*(?:roles?|tenant)[ \t]*[:：=]", re.M)
_HEAD_CHARS = 300
_ALIASES = {"date": "published_at", "updated": "published_at"}


def _split(names: object) -> object:
    return re.split("[,，、]", names) if isinstance(names, str) else names


def _in_order(roles: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(set(roles)))


def _readable(date: str) -> str:
    if not (re.match(r"\d{4}", date) and parse_date(date, datetime.max.replace(9000, tzinfo=UTC))):
        raise ValueError("write the year first, as in 2027-01-31")
    return date


Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Roles = Annotated[
    tuple[Label, ...], Field(min_length=1), BeforeValidator(_split), AfterValidator(_in_order)
]
Date = Annotated[Label, AfterValidator(_readable)]


class Labels(Event):
    """None is "not said here", so a label that is set further out stands."""

    id: Label | None = None
    title: Label | None = None
    version: Label | None = None
    tenant: Label | None = None
    roles: Roles | None = None
    domain: Label | None = None
    published_at: Date | None = None
    valid_from: Date | None = None
    valid_until: Date | None = None
    encoding: Label | None = None

    @classmethod
    def of(cls, keys: object, ignored: Collection[str] = ()) -> Self:
        if not isinstance(keys, dict):
            raise DocumentError("write one `key: value` a line, such as `roles: [hr]`")
        if any(_hides_access(value) for value in keys.values()):
            raise DocumentError("`roles` or `tenant` is under another key; take away its indent")
        said = {key: value for key, value in keys.items() if key not in ignored}
        for alias, key in _ALIASES.items():
            if alias in said:
                said[key] = keys.get(key, said[alias])
                del said[alias]
        if unknown := [key for key in said if key not in cls.model_fields]:
            raise DocumentError(_unknown(unknown[0]))
        try:
            return cls.parse(said)
        except BadInputError as error:
            raise DocumentError(str(error).replace("Value error, ", "")) from None

    def within(self, outer: Self) -> Self:
        """These labels, with what they leave unsaid taken from `outer`."""
        if self.tenant and outer.tenant and self.tenant != outer.tenant:
            raise DocumentError(
                f"its tenant is {self.tenant}, but it lies among the documents of {outer.tenant}"
            )
        return outer.model_copy(update=self.model_dump(exclude_none=True))


def _hides_access(value: object) -> bool:
    return isinstance(value, dict) and not _ACCESS_KEYS.isdisjoint(value)


def _unknown(key: str) -> str:
    if close := get_close_matches(key.casefold(), Labels.model_fields, n=1):
        return f"unknown key {key!r}; did you mean {close[0]}?"
    return f"unknown key {key!r}; if it restricts nothing, add it to knowledge.ignored_keys"


def read_keys(text: str) -> object:
    """YAML with every value left as text, so that version 1.10 and the role `no` survive."""
    try:
        return yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        raise DocumentError(f"invalid YAML: {getattr(error, 'problem', 'too deep')}") from None


def opens_with_access_key(text: str) -> bool:
    """Whether its author may believe that this text is restricted."""
    return _ACCESS_KEY.search(text, 0, _HEAD_CHARS) is not None


def split_front_matter(text: str, ignored: Collection[str]) -> tuple[Labels, str]:
    found = _FRONT_MATTER.match(text)
    body = text[found.end() :] if found else text
    try:
        if opens_with_access_key(body) or (not found and _FENCE.match(text)):
            raise DocumentError("put it at the very top, between two lines of `---`")
        return Labels.of(_keys(found[1], found[2]) if found else {}, ignored), body
    except DocumentError as error:
        raise DocumentError(f"front matter: {error}") from None


def _keys(fence: str, text: str) -> object:
    if fence != "+++":
        return read_keys(text)
    try:
        return {k: v if isinstance(v, list) else str(v) for k, v in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError as error:
        raise DocumentError(f"invalid TOML: {error}") from None
