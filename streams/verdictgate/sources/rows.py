"""Reading hits out of other people's JSON."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from hashlib import sha256

from verdictgate.events import BadInputError, Hit, SearchRequest
from verdictgate.policy.connectors import Fields, Index
from verdictgate.sources.source import SourceError
from verdictgate.text.dates import parse_date

ID_DIGITS = 16


def dig(value: object, path: str | None) -> object:
    """What is at a dotted path, or None. A key may itself hold dots, as in Elasticsearch.

    A path through a list gives one flat list, of what is at the rest of the path in each entry.
    """
    if not path:
        return None if path is None else value
    if isinstance(value, list):
        found = [item for entry in value if (item := dig(entry, path)) is not None]
        return _flat(found) if found else None
    if not isinstance(value, Mapping):
        return None
    steps = path.split(".")
    for taken in range(len(steps), 0, -1):
        if (key := ".".join(steps[:taken])) in value:
            return dig(value[key], ".".join(steps[taken:]))
    return None


def read_hit(row: object, fields: Fields, **given: object) -> Hit | None:
    """None for a row that is no valid hit. What is `given` stands over what the row says."""
    text = "\n".join(dict.fromkeys(_values(row, fields.text)))
    title, url = _first(row, fields.title), _first(row, fields.url)
    parts = {
        "id": _first(row, fields.id) or _digest(url or f"{title}\n{text}"),
        "text": text,
        "title": title,
        "url": url,
        "published_at": _published(_values(row, fields.published_at)),
        "valid_until": _first(row, fields.valid_until),
        "version": _first(row, fields.version),
        "score": _first(row, fields.score),
    }
    try:
        return Hit.parse(parts | given) if text or title else None
    except BadInputError:
        return None


def usable(read: list[Hit | None]) -> list[Hit]:
    """Results of which none can be read mean a changed format, not that nothing was found."""
    hits = [hit for hit in read if hit]
    if read and not hits:
        raise SourceError("no result could be read as a hit; check `fields`")
    return hits


def permitted(row: object, keys: Index, request: SearchRequest) -> bool:
    """The store has filtered already, but an analysed field matches `acme` in `acme-eu`."""
    if keys.tenant_field and request.tenant not in labels(row, keys.tenant_field):
        return False
    roles = labels(row, keys.roles_field)
    return not roles or not set(roles).isdisjoint(request.roles)


def labels(row: object, field: str | None) -> list[str]:
    """A value of an odd shape gives a label that nobody has, so it restricts."""
    found = dig(row, field and stored_name(field))
    return [str(value) for value in _flat([found]) if value is not None]


def stored_name(field: str) -> str:
    return field.removesuffix(".keyword")


def wanted_paths(keys: Index) -> list[str]:
    paths = [path for _, choices in keys.fields for path in choices]
    return paths + [stored_name(f) for f in (keys.tenant_field, keys.roles_field) if f]


def _flat(values: Iterable[object]) -> list[object]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _values(row: object, paths: Iterable[str]) -> list[str]:
    found = _flat(dig(row, path) for path in paths)
    return [
        str(value) for value in found if isinstance(value, str | float | int) and str(value).strip()
    ]


def _first(row: object, paths: Iterable[str]) -> str | None:
    return next(iter(_values(row, paths)), None)


def _published(written: list[str]) -> str | None:
    """Resolved now: "3 hours ago" would grow no older in a cache or a recording."""
    now = datetime.now(UTC)
    dates = (date.isoformat() for raw in written if (date := parse_date(raw, now)))
    return next(dates, written[0] if written else None)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:ID_DIGITS]
