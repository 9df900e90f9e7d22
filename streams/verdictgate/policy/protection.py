"""Breakers, the ladder, guards and caches."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from verdictgate.events.base import Name
from verdictgate.policy.section import Duration, Section, Share

LONGEST_LIFETIME = timedelta(hours=24)
LONGEST_MARK = timedelta(days=7)

Span = Annotated[Duration, Field(ge=timedelta(milliseconds=1))]
Lifetime = Annotated[Duration, Field(le=LONGEST_LIFETIME)]
Phrase = Annotated[str, StringConstraints(pattern=r"[^\W_]")]


def in_ms(span: timedelta) -> int:
    return span // timedelta(milliseconds=1)


class BreakerKeys(Section):
    min_success: Share = 0.98
    """A breaker opens when the share of calls that succeed is under this. 0 turns that off."""
    max_slow: Share = 0.5
    """It also opens when the share of slow calls is over this. 1 turns that off."""
    window: Span = timedelta(seconds=60)
    """The shares are of the calls in this much time."""
    min_calls: int = Field(50, ge=1)
    """A window with fewer calls than this opens nothing."""
    slow_source: Span | None = None
    """A reply that takes longer is slow. Default: four fifths of the query's deadline."""
    slow_model: Span = timedelta(seconds=5)
    """A model that takes longer over one case is slow."""
    cool_down: Span = timedelta(seconds=10)
    """How long an open breaker waits before it probes."""
    probe_every: Span = timedelta(seconds=1)
    """A half-open breaker lets one call through this often."""
    probes: int = Field(3, ge=1)
    """Good calls in a row that close it again."""
    backups: dict[Name, Name] = Field(default_factory=dict)
    """The source to ask while another's breaker is open, such as `live: bing`."""


class LadderKeys(Section):
    pin: Literal["full", "fewer_sources", "top_result", "no_neural"] | None = None
    """Stay on this rung, whatever the load."""
    vip_tiers: tuple[Name, ...] = ("vip", "premium")
    """Users of these tiers, like `urgent` queries, are never stepped down."""
    high_lag: Span = timedelta(seconds=5)
    """Work that waits longer than this for its turn, while queries keep coming, means overload."""
    batch_lag: Span = timedelta(minutes=3)
    """Once they have stopped coming, the backlog may wait this long before it is stepped down."""
    low_lag: Span = timedelta(milliseconds=250)
    """Work that waits less than this means room to spare."""
    step_down_after: Span = timedelta(seconds=5)
    """Each stretch of overload this long takes one step down."""
    step_up_after: Span = timedelta(seconds=10)
    """Each calm stretch this long takes one step up. It doubles after a climb that did not hold."""

    @model_validator(mode="after")
    def _leaves_a_gap(self) -> Self:
        if self.low_lag >= self.high_lag:
            raise ValueError("low_lag must be less than high_lag")
        return self


class GuardKeys(Section):
    repeats: int = Field(20, ge=2, le=500)
    """This many similar queries from one IP address, within `repeat_window`, are a flood."""
    repeat_window: Span = timedelta(seconds=60)
    """For how long a query counts towards `repeats`."""
    similarity: Share = 0.6
    """Two queries are similar when they have at least this share of their words in common."""
    terms: tuple[Phrase, ...] = ("内部预算", "员工名单", "internal budget", "employee roster")
    """A query that holds one of these is never sent to live search."""
    terms_file: Path | None = None
    """More such terms, one a line."""
    glossary_file: Path | None = None
    """The organisation's own jargon, one term a line."""
    jargon_from_knowledge: bool = True
    """Whether the names that a tenant's knowledge base has coined are jargon for that tenant."""
    public_names: tuple[Phrase, ...] = ()
    """Names that are not jargon, even if the glossary lists them. Common ones are known already."""
    max_jargon: Share = 0.6
    """A query is kept inside when more than this share of its TF-IDF weight is jargon."""
    irrelevant_marks: int = Field(3, ge=1, le=100)
    """This many `irrelevant` marks in a row on live results switch live search off for a user."""
    irrelevant_for: Span = timedelta(minutes=30)
    """For how long after the last such mark."""
    internal_only_phrases: tuple[Phrase, ...] = ()
    """Your own ways to say "internal sources only", besides the built-in ones."""
    internal_only_for: Span = Field(timedelta(hours=24), le=LONGEST_MARK)
    """For how long after its last query a session that said so is remembered."""
    sensitive_roles: tuple[Name, ...] = ("auditor", "审计员")
    """The queries of users with one of these roles are never sent to live search."""
    roles_file: Path | None = None
    """YAML that gives users' roles by tenant: `acme: {u-7: [auditor]}`. It grants no access."""


class Lifetimes(Section):
    """How long hits are kept. The shortest that applies wins, and 0s keeps nothing."""

    hot: Lifetime = timedelta(minutes=30)
    """For a question that is asked often."""
    domains: dict[Name, Lifetime] = Field(default_factory=dict)
    """By the query's domain. Unless you say otherwise, `finance` is 5m and `tech` is 6h."""
    other: Lifetime = timedelta(minutes=10)
    """Where none of the above applies."""

    def of(self, domain: str | None, *, hot: bool) -> timedelta:
        by_domain = {"finance": timedelta(minutes=5), "tech": timedelta(hours=6)}
        by_domain |= {name.casefold(): span for name, span in self.domains.items()}
        spans = by_domain.get(domain or ""), self.hot if hot else None
        return min((span for span in spans if span is not None), default=self.other)


class CacheKeys(Section):
    enabled: bool = True
    """Whether hits and verdicts are cached."""
    sources: tuple[Name, ...] = ()
    """Sources that send hits only in answer to search requests, so that their hits can be cached.
    The others are cached only where they were asked for a side that a posted case left out."""
    lifetimes: Lifetimes = Lifetimes()
    hot_after: int = Field(3, ge=1, le=100)
    """A question is hot once it is asked this often within the hot lifetime."""
    verdicts: Duration = Field(timedelta(hours=1), le=timedelta(hours=1))
    """A verdict is kept as long as its hits, and no longer than this. The most is 1h."""
    conversations: Lifetime = timedelta(hours=1)
    """For how long after its last turn a session's turns are kept."""
    bypass: tuple[Phrase, ...] = ("latest", "now", "最新", "实时", "此刻", "刚刚", "现在")
    """A query that says one of these neither reads the caches nor fills them."""
    synonyms: tuple[tuple[Phrase, ...], ...] = ()
    """Groups of phrases that mean the same, such as `[VAT, value added tax]`."""


class ProtectionKeys(Section):
    breakers: BreakerKeys = BreakerKeys()
    """When to stop asking a failing source or model."""
    ladder: LadderKeys = LadderKeys()
    """When to do less for each query, under load."""
    guards: GuardKeys = GuardKeys()
    """When to keep a query away from live search."""
    cache: CacheKeys = CacheKeys()
    """What to keep, and for how long."""
