"""What a query asks for, and about when."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from functools import lru_cache

from verdictgate.events import Query
from verdictgate.policy import Policy
from verdictgate.policy.judgement import Domain
from verdictgate.text.language import Language, has_han, language_of
from verdictgate.text.names import find_names
from verdictgate.text.periods import YEAR
from verdictgate.text.sentences import Span, split_sentences
from verdictgate.text.terms import fold, split_words

MAX_TERMS = 40


class Asks(IntEnum):
    """The kind of answer that is wanted. The trees learnt these numbers."""

    THING = 0
    PERSON = 1
    PLACE = 2
    QUANTITY = 3
    DATE = 4
    YES_NO = 5
    EXPLANATION = 6


_MEASURES = (
    "percent|percentage|rate|price|cost|fee|limit|amount|number|population|revenue|size|age|height"
    "|length|weight|capacity|timeout|budget|salary|total|threshold|allowance|duration|port|toll"
    "|profit|income|sales|quota|balance|margin|yield|gdp|depth|area|score"
)
# The first cue that matches wins, so the specific ones come first.
_CUES = {
    Asks.DATE: r"(?:^|[,;]\s*)when\b(?![^,?]*,[^?]*\b(?:what|which|who|how)\b)|\bwhen\W*$"
    r"|\b(?:what|which) (?:year|date|month|day)\b|\bwhat\b[^?]{0,60}\b(?:date|deadline)\b"
    r"|什么时[候间]|何时|哪一?[年天日]|几月|几号|(?:日期|[行生布射映售幕始止葬效赛线的]时间)(?:是.{0,4})?\W*$",
    Asks.QUANTITY: r"\bhow (?:many|much|old|long|far|tall|high|big|large|fast|heavy|deep|often)\b"
    rf"|\bwhat(?:'s| is| was| are| were)? (?:(?!of |for |in )\S+ ){{0,6}}(?:{_MEASURES})s?\b"
    r"|多少|多[久大长高远重深]|(?<!茶)几(?![乎点])"
    r"|(?:[人总次]数|数量|[产销容口货]量|[金总]额|价格|[售股]价|收入|营收|票房|率|奖金|人口|面积|上限|利润|gdp)\W*$",
    Asks.PERSON: r"^who(?:m|se)?\b|[,;] who\b[^,]*$|\bwhom?\W*$|谁|哪一?位",
    Asks.PLACE: r"^where\b|\bwhere\W*$|\b(?:which|what) (?:\S+ )?(?:city|country|state|nation)\b"
    r"|在哪(?!个|些|家)|哪里|哪儿|何地|地点|哪[个座]?(?:城市|国家?|省)"
    r"|[主举]办(?:国|地|城市)",
    Asks.EXPLANATION: r"^(?:why|how)\b|^what (?:does|do) .{1,60} mean\b|为什么|为何|怎么|怎样|如何",
    Asks.YES_NO: r"^(?:is|are|was|were|do|does|did|can|could|may|must|should|will|has|have|am)\b"
    r"(?!.*\b(?:what|which|or)\b)|是否|能否|可否|(.)[不没]\1|^(?!.*(?:什么|哪)).*吗\W*$",
}
_ASKS = {asks: re.compile(cue) for asks, cue in _CUES.items()}

_SHARE = re.compile(
    r"percent|\bshare of\b|(?<!exchange )\brate\b"
    r"|(?<![汇功频速])率|增[速幅长]|[涨跌降]幅|占比|比[例重]|百分"
)
_QUOTED = re.compile(r"“[^”]{0,300}”|\"[^\"]{0,300}\"|《[^》]{0,100}》")
_ABOUT_US = re.compile(
    r"\bour\b(?! (?:country|nation|city|state|region|world|planet|sun|moon|solar|galaxy|bod|brain))"
    r"|\bmy (?:company|employer|team)\b|\b(?:do|can|are|should) we\b"
    r"|我司|我[行院校部]|本公司|本单位|[我咱]们(?!国家|的?(?:地球|身体|城市))|公司内部"
)
_WE = re.compile(r"(?:我司|(?:本|我们|咱们)公司|本单位)的?")
_ABOUT_NOW = re.compile(
    r"\b(?:now|current(?:ly)?|latest|recent(?:ly)?|today|still|since|this (?:week|month|year))\b"
    r"|现在|目前|当前|最新|最近|今[天年日]|本[周月]|现任|以来"
)
# Questions whose answers do not change.
_SETTLED = re.compile(
    r"\bwho (?:wrote|invented|discovered|founded|painted|composed|directed)\b|\bborn\b"
    r"|\b(?:was|were) .{1,60} (?:founded|invented|built|discovered)\b|\bstands? for\b"
    r"|\bwhat does .{1,60} mean\b|\b(?:boiling|melting) point\b|\bcapital of\b"
    r"|发明|创始人|创立|成立于|出生|作者是|首都|沸点|熔点|是什么意思"
)


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    time: datetime
    language: Language
    asks: Asks
    terms: tuple[str, ...]
    """Distinct stems, in the order asked."""
    focus: frozenset[str]
    """The terms of the sentence that asks, where others set the scene."""
    names: frozenset[str]
    """The terms that name a subject."""
    domain: str | None
    half_life: timedelta | None
    """None for a timeless question, which a newer page answers no better."""
    min_sources: int
    about_us: bool
    """Whether it is about the organisation itself, as "our leave policy" is."""
    organisation: tuple[str, ...]
    past_year: int | None
    """The latest year that it names, if that is over."""
    wants_share: bool
    """Whether a percentage answers it better than any other figure beside it."""

    @property
    def wants_statement(self) -> bool:
        return self.asks in (Asks.YES_NO, Asks.EXPLANATION)

    def names_us(self, text: str) -> bool:
        return _mentions(fold(text), self.organisation)


def read_question(query: Query, policy: Policy) -> Question:
    if query.time is None:
        raise ValueError("The core reads no clock: set the query's time before deciding it.")
    asked = " ".join(query.text.split())
    # A handbook does not call itself 我司, so the readers would find the word missing.
    text = _WE.sub("", asked) or asked
    folded = fold(text).replace("’", "'")
    start, end = _sentence_that_asks(text)
    asking = folded[start:end]
    words, names = split_words(text), find_names(text)
    domain = infer_domain(query, policy)
    rules = policy.domains.get(domain or "", Domain())
    year = max(map(int, YEAR.findall(asking)), default=0)
    is_past = year < query.time.year if year else _SETTLED.search(asking)
    timeless = is_past and not _ABOUT_NOW.search(folded)
    return Question(
        text=text,
        time=query.time,
        language=language_of(text),
        asks=next((asks for asks, cue in _ASKS.items() if cue.search(asking)), Asks.THING),
        terms=tuple(dict.fromkeys(word.stem for word in words))[-MAX_TERMS:],
        focus=frozenset(word.stem for word in words if start <= word.start < end),
        names=frozenset(w.stem for w in words if any(a <= w.start < b for a, b in names)),
        domain=domain,
        half_life=None if timeless else rules.half_life or policy.half_life,
        min_sources=rules.min_sources,
        about_us=bool(_ABOUT_US.search(_QUOTED.sub(" ", fold(asked))))
        or _mentions(folded, policy.organisation),
        organisation=policy.organisation,
        past_year=year if 0 < year < query.time.year else None,
        wants_share=bool(_SHARE.search(asking)),
    )


def _sentence_that_asks(text: str) -> Span:
    """The last one with a question mark, or else the last one."""
    sentences = split_sentences(text) or [(0, len(text))]
    questions = [(start, end) for start, end in sentences if text[end - 1] in "?？"]
    return (questions or sentences)[-1]


def infer_domain(query: Query, policy: Policy) -> str | None:
    """The query's own domain, else the first one whose keywords it holds."""
    if query.domain:
        return query.domain.casefold()
    folded = fold(query.text)
    return next(
        (n for n, domain in policy.domains.items() if _mentions(folded, domain.keywords)), None
    )


def _mentions(folded: str, phrases: tuple[str, ...]) -> bool:
    return bool(phrases and _any_of(phrases).search(folded))


@lru_cache(maxsize=256)
def _any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    whole = (
        re.escape(phrase) if has_han(phrase) else rf"(?<![a-z0-9]){re.escape(phrase)}s?(?![a-z0-9])"
        for phrase in map(fold, phrases)
    )
    return re.compile("|".join(whole))
