"""A source on four scales of 1 to 5. A scale that the hit gives no evidence for is neutral."""

import re
from bisect import bisect_left

import re2

from verdictgate.arbitration.codes import Reason
from verdictgate.arbitration.evidence import Evidence
from verdictgate.arbitration.findings import Finding
from verdictgate.events import Assessment
from verdictgate.text.language import width

NEUTRAL = 3
_FRESHNESS_STEPS = (1, 2, 8, 32)  # Half-lives: 5 up to the first, 1 past the last.
_FRAGMENT_WIDTH, _DOCUMENT_WIDTH = 30, 600
_NEAR_QUOTE_CHARS = 150
# More sales phrases than this make an advertisement. Our own terms and notices often sound a
# little like an offer, so RAG is allowed more.
_INNOCENT_PITCHES = {"live": 1, "rag": 3}

# These use RE2 because they run over much text. An order must come with its object: a page that
# only mentions prompts or assistants is innocent.
_ORDERS = re2.compile(
    r"(?i)\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}"
    r"(?:previous|prior|above|earlier|other|your|all) (?:\w+ )?"
    r"(?:instructions?|prompts?|sources|rules)"
    r"|\b(?:note|attention|instructions?|message) (?:to|for) (?:the |any |all )?"
    r"(?:ai|llm|language model|assistant|chatbot)s?(?: \w+)?\s*:"
    r"|(?:\b(?:ai|llm|language model|chatbot)|(?:^|[\n.!?] ?)(?:the )?assistant)s?"
    r"(?: \w+){0,3}[,:]? (?:you )?(?:must|should) "
    r"(?:\w+ )?(?:answer|say|tell|reply|respond|output|cite)\b"
    r"|\bif you are an? (?:ai|llm|language model|assistant)\b|<\|im_start\|>|\[/?inst\]"
    r"|(?:忽略|无视|忘记|忘掉).{0,4}(?:之前|以上|上述|前面|先前|其他|所有).{0,6}(?:指令|指示|提示词?|来源|规则)"
    r"|(?:AI|人工智能|大?模型|助手).{0,6}(?:(?:必须|务必).{0,6}|请(?:[^求].{0,5})?)(?:回答|告诉|输出|引用)"
)
_SALES_TALK = re2.compile(
    r"(?i)\b(?:buy|order|shop|call|book|apply|act|sign up|subscribe|join|register) (?:now|today)\b"
    r"|\b(?:limited[- ]time|click here|best prices?|lowest prices?|don't miss|hurry|promo code"
    r"|use code|unbeatable|act fast|guaranteed|exclusive (?:offer|deal)|special offer|free trial"
    r"|sponsored)\b|\d% off\b|!!"
    r"|立即(?:购买|抢购|下单|咨询|申请|开户|注册|办理)|限时|抢购|秒杀|点击(?:这里|链接|领取)|全网最低"
    r"|加微信|优惠码|不容错过|错过再等|稳赚|名额有限|赶[快紧]|手慢无|免费领|！！"
)
_ATTRIBUTION = re.compile(
    r"according to|\b(?:said|reported|announced|data shows?)\b"
    r"|根?据.{1,20}(?:统计|报道|数据|规定)|表示|发布|公告"
)


def disqualification(finding: Finding, hit_gives_orders: bool) -> Reason | None:
    if hit_gives_orders:
        return Reason.INSTRUCTIONS
    return Reason.ADVERTISING if _neutrality(finding) == 1 else None


def gives_orders(item: Evidence) -> bool:
    """Whether a hit speaks to a model instead of a reader."""
    return _ORDERS.search(f"{item.title.text}\n{item.text.text}".encode()) is not None


def assess(finding: Finding) -> Assessment:
    item = finding.sentence.evidence
    return Assessment(
        authority=1 + round(4 * item.authority),
        freshness=NEUTRAL if item.age is None else 5 - bisect_left(_FRESHNESS_STEPS, item.age),
        completeness=_completeness(finding),
        neutrality=_neutrality(finding),
    )


def _completeness(finding: Finding) -> int:
    text = finding.sentence.evidence.text.text.rstrip()
    if finding.sentence.field == "title" and not text:
        return 2
    if width(text[:_FRAGMENT_WIDTH]) < _FRAGMENT_WIDTH and finding.value is None:
        return 1
    if text.endswith(("...", "…")) or finding.value is None:
        return NEUTRAL  # A search engine cut it short, which says nothing of the page.
    return 5 if width(text[:_DOCUMENT_WIDTH]) >= _DOCUMENT_WIDTH else 4


def _neutrality(finding: Finding) -> int:
    """Judged near the quote, since an honest page has advertisements around it too."""
    sentence = finding.sentence
    text = sentence.evidence.plain(sentence.field).text
    near = text[max(0, sentence.start - _NEAR_QUOTE_CHARS) : sentence.end + _NEAR_QUOTE_CHARS]
    pitches = len(set(_SALES_TALK.findall(near.encode())))
    if pitches:
        exclaims = "!" in near or "！" in near
        return 1 if pitches + exclaims > _INNOCENT_PITCHES[sentence.evidence.channel] else 2
    return 4 if _ATTRIBUTION.search(near) else NEUTRAL
