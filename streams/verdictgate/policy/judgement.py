"""How evidence is weighed."""

from datetime import timedelta

from pydantic import Field, field_validator

from verdictgate.policy.section import Duration, Section, Share
from verdictgate.text.language import Language


class Domain(Section):
    half_life: Duration | None = Field(None, gt=timedelta(0))
    """The age at which a hit counts half. Default: the policy's `half_life`."""
    min_sources: int = Field(1, ge=1)
    """Independent sources that must agree before there is an answer."""
    keywords: tuple[str, ...] = ()
    """Words that put a query with no `domain` into this one."""


def _domain(half_life: timedelta, keywords: str) -> Domain:
    return Domain(half_life=half_life, keywords=tuple(keywords.split(", ")))


BUILT_IN_DOMAINS = {
    "finance": _domain(
        timedelta(hours=24),
        "stock price, share price, shares, exchange rate, interest rate, dividend, earnings, "
        "market cap, bond yield, inflation, bitcoin, nasdaq, "
        "股价, 股票, 汇率, 利率, 股息, 财报, 市值, 收益率, 通胀, 比特币, 金价, 油价, 收盘",
    ),
    "tech": _domain(
        timedelta(days=30),
        "api, sdk, endpoint, config, configuration, timeout, install, database, kubernetes, "
        "python, firmware, tls, version, 接口, 配置, 超时, 安装, 部署, 数据库, 端口, 固件, 版本",
    ),
    "news": _domain(
        timedelta(hours=24),
        "news, today, yesterday, this week, last night, recently, breaking, "
        "新闻, 今天, 今日, 昨天, 昨晚, 本周, 近日, 刚刚",
    ),
}


# Chinese is calibrated on generated cases alone, so its chances run high and need a higher bar.
_MIN_CONFIDENCE: dict[Language, float] = {"en": 0.33, "zh": 0.5}


class AssessmentKeys(Section):
    floor: int = Field(12, ge=4, le=20)
    """A live hit whose four scales add up to less than this is penalised."""
    hard: bool = False
    """Whether such a hit is not used at all."""


class JudgementKeys(Section):
    min_confidence: Share | dict[Language, Share] = _MIN_CONFIDENCE
    """Decline when the chance that the evidence holds a right answer is below this. Give one
    number, or one for each language of the question."""
    min_relevance: Share = 0.15
    """A passage less likely than this to answer the question cannot win, whoever published it."""
    rag_confidence: Share = 0.7
    """RAG wins when its confidence is over this, unless the live hit is whitelisted."""
    conflict_confidence: Share = 0.7
    """When sources disagree and confidence is under this, the status is `conflict`."""
    min_conflict: Share = 0.6
    """Two values are a conflict when they are at least this likely to be rival answers."""
    rag_authority: Share = 0.6
    """The authority of a RAG hit whose host the policy does not rate. An unknown page has 0.5."""
    half_life: Duration = Field(timedelta(days=180), gt=timedelta(0))
    """The age at which a hit counts half, where the domain sets none."""
    domains: dict[str, Domain] = Field(default_factory=lambda: dict(BUILT_IN_DOMAINS))
    """Settings by domain. What you leave out of a built-in domain keeps its default."""
    organisation: tuple[str, ...] = ()
    """Your organisation's names. On a question about it, outside pages do not beat RAG."""
    assessment: AssessmentKeys = AssessmentKeys()
    """Sources are rated 1 to 5 on authority, freshness, completeness and neutrality."""
    reading_budget: int = Field(480, ge=1, le=100_000)
    """About how many tokens the neural model may read for one case. It sets the CPU cost."""

    def confidence_needed(self, language: Language) -> float:
        given = self.min_confidence
        return (_MIN_CONFIDENCE | given)[language] if isinstance(given, dict) else given

    @field_validator("domains")
    @classmethod
    def _over_the_built_in(cls, domains: dict[str, Domain]) -> dict[str, Domain]:
        merged = {name.casefold(): domain for name, domain in domains.items()}
        for name, built_in in BUILT_IN_DOMAINS.items():
            given = merged.pop(name, Domain())
            merged[name] = built_in.model_copy(update=given.model_dump(exclude_unset=True))
        return merged
