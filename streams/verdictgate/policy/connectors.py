"""Search endpoints and indexes that the gateway asks for itself."""

from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    StringConstraints,
    model_validator,
)

from verdictgate.events.base import Channel, Name
from verdictgate.events.hits import ScoreType
from verdictgate.policy.outbound import Endpoint, Variable
from verdictgate.policy.presets import PRESETS
from verdictgate.policy.protection import Span
from verdictgate.policy.section import Section
from verdictgate.policy.trust import canonical_host

Recency = Literal["day", "week", "month", "year"]
Paths = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]
Host = Annotated[str, StringConstraints(pattern=r"^[\w.-]+$"), AfterValidator(canonical_host)]
FieldName = Annotated[str, StringConstraints(pattern=r"^[\w@$][\w.@-]*$")]


class Fields(Section):
    """Where a result keeps each part of a hit: a dotted path, or several to try in turn."""

    id: Paths = ("id",)
    """Without one, a hit's id is a digest of its URL, or of its text."""
    text: Paths = ("text",)
    """All of these are joined, one a line."""
    title: Paths = ("title",)
    """The title."""
    url: Paths = ("url",)
    """The address of the page."""
    published_at: Paths = ("published_at",)
    """The date, in any common form."""
    valid_until: Paths = ("valid_until",)
    """The end of its validity."""
    version: Paths = ("version",)
    """The document's version."""
    score: Paths = ()
    """The score, which counts only as `score_type` says. An index gives its own."""


class Connector(Section):
    results: int = Field(5, ge=1, le=20)
    """How many hits to take."""
    timeout: Span = timedelta(seconds=5)
    """For one search."""
    api_key_env: Variable | None = None
    """The environment variable that holds the key."""
    fields: Fields = Fields()
    """Where a result keeps each part of a hit."""


class Quota(Section):
    """How an endpoint says that the plan is used up. A 402 always does."""

    statuses: tuple[int, ...] = ()
    """HTTP statuses that mean it."""
    phrases: tuple[str, ...] = ()
    """Words in an error reply that mean it, in any case."""
    used: str | None = None
    """The path, in an error reply, of the calls used so far."""
    limit: str | None = None
    """The path of the calls allowed."""
    pause: Span = timedelta(minutes=5)
    """How long the endpoint is then left alone."""


class Search(Connector):
    """A JSON endpoint: a general engine, a vertical database or a feed."""

    preset: Literal["searxng", "serper", "brave", "tavily"] | None = None
    """Fills in the other keys for this provider. Yours override its."""
    url: Endpoint
    """The host must be in `outbound.allow`."""
    channel: Channel = "live"
    """`rag` only for an endpoint of your own: guarded queries are sent to it."""
    method: Literal["GET", "POST"] = "GET"
    """Parameters go in the query string for GET, and in a JSON object for POST."""
    api_key_header: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$")] = "Authorization"
    """The header that carries the key."""
    api_key_scheme: Annotated[str, StringConstraints(pattern=r"^\w*$")] = "Bearer"
    """The word before the key in that header, if any."""
    api_key_parameter: str | None = None
    """Send the key as this parameter, and not in a header."""
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    """Sent with every search, such as `hl: zh-cn`."""
    query_parameter: str | None = "q"
    """Carries the query. Null for a feed, whose items are then ranked by the question's terms."""
    count_parameter: str | None = None
    """Carries `results`."""
    recency_parameter: str | None = None
    """Carries the date filter, for a question about the last day, week, month or year."""
    recency_values: dict[Recency, str] = Field(default_factory=dict)
    """The endpoint's own words for `day`, `week`, `month` and `year`."""
    sites: tuple[Host, ...] = Field((), max_length=8)
    """Search these hosts and their subdomains only."""
    sites_parameter: str | None = None
    """Carries `sites` as a list. Default: they go in the query, as `site:`."""
    style: Literal["keywords", "question"] = "keywords"
    """Send key terms and quoted names, or all the words of the question."""
    hits: Paths = ("results",)
    """The paths of the lists of results. An empty path is the reply itself."""
    score_type: ScoreType = "rank"
    """What `fields.score` means."""
    envelope: Paths = ()
    """A reply with no list of results is an outage, unless it has one of these."""
    error: str = "error"
    """A reply with anything at this path is an error, whatever its status."""
    failures: str | None = None
    """Anything at this path makes the reply partial, or an error if it has no results."""
    quota: Quota = Quota()
    """How the endpoint says that the plan is used up."""

    @model_validator(mode="before")
    @classmethod
    def _starts_from_its_preset(cls, keys: Any) -> Any:
        if not isinstance(keys, dict):
            return keys
        merged = dict(PRESETS.get(str(keys.get("preset")), {}))
        for key, value in keys.items():
            if isinstance(merged.get(key), dict) and isinstance(value, dict | None):
                merged[key] = merged[key] | (value or {})
            else:
                merged[key] = value
        return merged

    @model_validator(mode="after")
    def _a_public_engine_is_live(self) -> Self:
        if self.preset and self.channel != "live":
            raise ValueError(f"{self.preset} searches the web, so its channel is `live`")
        return self


class Index(Connector):
    tenant_field: FieldName | None = "tenant"
    """Holds a document's tenant. Null for an index that every tenant may read."""
    roles_field: FieldName | None = "roles"
    """Lists the roles that may see a document; with none, anyone may. Null for no such field."""


class Elasticsearch(Index):
    """An Elasticsearch or OpenSearch index, searched by `fields.text` and `fields.title`."""

    url: Endpoint
    """The cluster. The host must be in `outbound.allow` or `outbound.internal`."""
    index: Annotated[str, StringConstraints(pattern=r"^[^/\s]+$")]
    """An index, an alias or a pattern."""
    api_key_scheme: Literal["ApiKey", "Basic", "Bearer"] = "ApiKey"
    """With `Basic`, the variable holds `user:password`."""


class Embeddings(Section):
    """A model on an OpenAI-compatible server."""

    url: Endpoint
    """The base URL, such as http://localhost:8080/v1. The host must be in `outbound.allow`."""
    name: str
    """The model that embedded the collection."""
    api_key_env: Variable | None = None
    """The environment variable that holds the API key."""


class Milvus(Index):
    """A Milvus collection of your own."""

    url: Endpoint | None = None
    """The server. The host must be in `outbound.allow` or `outbound.internal`."""
    file: Path | None = None
    """Or a Milvus Lite database."""
    database: str = ""
    """The server's database, if not the default."""
    collection: str
    """The collection, which must be loaded."""
    vector_field: FieldName
    """The field to search."""
    metric: Literal["BM25", "COSINE", "IP", "L2"]
    """The metric of that field's index."""
    embeddings: Embeddings | None = None
    """Turns the question into a vector. Default: the collection has a function that does."""

    @model_validator(mode="after")
    def _has_one_home(self) -> Self:
        if (self.url is None) == (self.file is None):
            raise ValueError("give either `url` or `file`")
        return self


class Connectors(Section):
    search: dict[Name, Search] = Field(default_factory=dict)
    """JSON endpoints by source name, such as `live: {preset: brave}`."""
    elasticsearch: dict[Name, Elasticsearch] = Field(default_factory=dict)
    """Elasticsearch and OpenSearch indexes by source name. Their channel is `rag`."""
    milvus: dict[Name, Milvus] = Field(default_factory=dict)
    """Milvus collections by source name. Their channel is `rag`."""

    @property
    def channels(self) -> Mapping[str, Channel]:
        indexes: dict[str, Channel] = dict.fromkeys([*self.elasticsearch, *self.milvus], "rag")
        return indexes | {name: keys.channel for name, keys in self.search.items()}

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [*self.search, *self.elasticsearch, *self.milvus]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"two connectors are named {min(repeated)}")
        return self
