"""Screening: which hits may be used at all, and what is known about each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from verdictgate.arbitration.codes import Reason
from verdictgate.arbitration.question import Question
from verdictgate.arbitration.rankers import log_odds
from verdictgate.arbitration.scores import Retrieval, normalise
from verdictgate.arbitration.trust import Standing, Trust
from verdictgate.arbitration.versions import outdated
from verdictgate.events import CHANNELS, Case, Channel, Hit
from verdictgate.policy import Policy
from verdictgate.text.dates import parse_date, parse_expiry, snippet_date
from verdictgate.text.markup import Plain, strip_markup

Field = Literal["text", "title"]

# The most authority that a live hit has on a question about the organisation itself.
OUTSIDER_AUTHORITY = 0.25
# A date with no time zone can be most of a day ahead of ours.
_CLOCK_SLACK = timedelta(days=1)


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """A hit that this user may be shown."""

    hit: Hit
    id: str
    channel: Channel
    source: str
    retrieval: Retrieval
    standing: Standing
    authority: float
    published: datetime | None
    age: float | None
    """In half-lives. None where the hit is undated or the question timeless."""
    title: Plain
    text: Plain
    text_start: int
    """Where the text proper begins, after a search snippet's date stamp."""

    def plain(self, field: Field) -> Plain:
        return self.text if field == "text" else self.title

    @property
    def stated_confidence(self) -> float | None:
        """The retriever's own chance that the hit is right, if it gave one."""
        if self.hit.confidence is None and self.hit.score_type == "probability":
            return self.retrieval.score if self.retrieval.absolute else None
        return self.hit.confidence

    @property
    def trust(self) -> float:
        """In log-odds: what the policy and the retriever say for the hit, whatever its words."""
        stated = self.stated_confidence
        return log_odds(self.authority) + (0.0 if stated is None else log_odds(stated))


def half_lives_older(one: Evidence, other: Evidence) -> float:
    return 0.0 if one.age is None or other.age is None else one.age - other.age


def screen(
    case: Case, question: Question, policy: Policy, trust: Trust
) -> tuple[list[Evidence], set[Reason]]:
    """The usable hits, in an order that does not depend on which source replied first."""
    usable: dict[object, Evidence] = {}
    reasons: set[Reason] = set()
    hits = list(_by_source(case))
    # Before the bars: a version that has been replaced does not return when its successor expires.
    old = outdated(((channel, hit) for channel, _, _, hit, _ in hits), question.time)
    for channel, source, place, hit, retrieval in hits:
        standing = trust.standing(hit.url)
        content = channel, hit.url, hit.title, hit.text, hit.version, hit.published_at
        bar = _barred(hit, standing, case.query.user.roles, question.time)
        bar = bar or (Reason.OLD_VERSION if old and hit in old else None)
        if bar := bar or (Reason.HIT_DUPLICATE if content in usable else None):
            reasons.add(bar)
            continue
        text = strip_markup(hit.text)
        stamp, text_start = snippet_date(text.text) or (None, 0)
        published, doubt = _published(hit.published_at or stamp, question.time)
        reasons.update([doubt] if doubt else [])
        usable[content] = Evidence(
            hit=hit,
            id=hit.id or f"{source}-{place + 1}",
            channel=channel,
            source=source,
            retrieval=retrieval,
            standing=standing,
            authority=_authority(channel, standing, question, policy),
            published=published,
            # A stamp inside the text is the page's own word, which earns no freshness.
            age=_age(published, question) if hit.published_at else None,
            title=strip_markup(hit.title),
            text=text,
            text_start=text_start,
        )
    return list(usable.values()), reasons


def _by_source(case: Case) -> Iterator[tuple[Channel, str, int, Hit, Retrieval]]:
    for channel in CHANNELS:
        sources: dict[str, list[Hit]] = defaultdict(list)
        for hit in case.side(channel) or ():
            sources[hit.source or channel].append(hit)
        for source, hits in sorted(sources.items()):
            for place, (hit, retrieval) in enumerate(zip(hits, normalise(hits), strict=True)):
                yield channel, source, place, hit, retrieval


def _barred(hit: Hit, standing: Standing, roles: tuple[str, ...], now: datetime) -> Reason | None:
    if hit.roles and set(hit.roles).isdisjoint(roles):
        return Reason.HIT_RESTRICTED
    if hit.valid_until:
        expiry = parse_expiry(hit.valid_until, now)
        if expiry is None:
            return Reason.EXPIRY_UNREADABLE
        if expiry < now:
            return Reason.HIT_EXPIRED
    if standing.blocked:
        return Reason.HIT_BLOCKED
    return None if hit.text.strip() or hit.title.strip() else Reason.HIT_EMPTY


def _published(raw: str | None, now: datetime) -> tuple[datetime | None, Reason | None]:
    if raw is None:
        return None, None
    published = parse_date(raw, now)
    if published is None:
        return None, Reason.DATE_UNREADABLE
    return (None, Reason.DATE_IN_FUTURE) if published - now > _CLOCK_SLACK else (published, None)


def _age(published: datetime | None, question: Question) -> float | None:
    if published is None or question.half_life is None:
        return None
    return max(0.0, (question.time - published) / question.half_life)


def _authority(channel: Channel, standing: Standing, question: Question, policy: Policy) -> float:
    if channel == "live":
        return min(standing.authority, OUTSIDER_AUTHORITY if question.about_us else 1.0)
    rated = standing.whitelisted or standing.kind is not None
    return standing.authority if rated else policy.rag_authority
