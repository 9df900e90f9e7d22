"""Hearing "use internal material only", in its many wordings."""

import re

_MATERIAL = (
    r"(?:(?:the|our|my) )?"
    r"(?:(?:internal|in-house|company(?:'s)?|corporate|our(?: own)?|intranet)[ -]"
    r"(?:company )?(?:sources?|materials?|doc(?:ument(?:ation)?)?s?|data|information|info|files"
    r"|records|resources|content|knowledge|wiki|search)|knowledge base|intranet)\b"
)
_CONSULT = (
    r"(?:us(?:e|ing)|search|consult|cite|check|answer|(?:rely|draw|based) on|refer to|look at)"
)
_OUTSIDE = (
    r"(?:(?:the|any) )?(?:web|internet|online|(?:live|web|online|internet) (?:search|results)"
    r"|(?:external|outside|public|online) (?:sources?|search|sites|materials?|data|information))\b"
)
# An order opens its clause. "How many people don't use the internet?" is a question.
_ORDER = r"(?:^|[.,;:!?(] ?|\b(?:please|and|but|so|you must|now on) )"
# "No internet in the office: who can help?" goes on, and is no order.
_AND_NO_MORE = r"(?: search(?:es)?)?(?= ?(?:[.,;:!)]|$)| (?:please|and|for (?:this|now))\b)"

_ZH_MATERIAL = (
    r"(?:我们|我司|公司|企业)?的?(?:(?:内部|内网|公司|我司|本地)的?"
    r"(?:资料|文档|文件|材料|数据|信息|资讯|来源|知识|资源|内容)|知识库|内网)"
)
_ZH_CONSULT = r"(?:使?用|采用|引用|参考|根据|依据|基于|依靠|查[询找阅]?|搜[索寻]?|检索|看|从|在)"
_ZH_OUTSIDE = (
    r"(?:外网|互联网|网[络路]|网上|网页|(?:外部|公开)的?(?:资料|来源|信息|数据|搜索|网站)|实时搜索)"
)
_ZH_ORDER = r"(?:^|[.,;:!?(。、 ]|[请你您后次都来就也题话时]|千万|务必|回答|记得)"

# Every wording below has one of these words. Most queries have none, and are read no further.
_HINT = re.compile(
    r"only|just|solely|exclusively|nothing but|stick|keep|limit|restrict|[仅只]"
    r"|web|internet|online|offline|live|external|outside|public|网|外部|公开|实时"
)
# "Don't use only internal sources" asks for more sources.
_WIDENS = re.compile(
    r"(?:\bnot|n't|\bnever|\bno need to|\bstop)(?: have to| need to| just)?(?: use| using)? $"
    r"|(?:不[要必用能]?|别|无需)再?$"
)
_ONLY_INSIDE = re.compile(
    rf"\b(?:{_CONSULT} )?{_MATERIAL}[ -](?:only|exclusively)\b"
    rf"|{_ORDER}(?:just {_CONSULT}|{_CONSULT} just) {_MATERIAL}"
    rf"|\b(?<!the )(?:only|solely|exclusively|nothing but) (?:{_CONSULT} )?"
    rf"(?:(?:from|with|on|in|using) )?{_MATERIAL}"
    rf"|\b(?:(?:stick|keep) (?:to|with)|(?:limit|restrict) \w+(?: \w+)? to) {_MATERIAL}"
    rf"|{_ORDER}(?:internal[ -]only(?= ?(?:[.,;:!)]|please|$))|keep (?:it|this) internal\b)"
    rf"|(?:仅仅|[仅只])(?:能|许|准|可以?|允许|要|需要?)?(?:限于?)?"
    rf"{_ZH_CONSULT}? ?{_ZH_MATERIAL}"
)
_NOT_OUTSIDE = re.compile(
    rf"{_ORDER}(?:do not|don'?t|never) (?:{_CONSULT}|browse|go|look) (?:on |to )?{_OUTSIDE}"
    rf"|{_ORDER}no (?:(?:web|internet|online|live) search|(?:external|outside) sources)"
    rf"|{_ORDER}(?:no|avoid|skip|stay off) {_OUTSIDE}{_AND_NO_MORE}"
    rf"|{_ORDER}(?:disable|(?:turn|switch) off|stop (?:using|searching)) {_OUTSIDE}{_AND_NO_MORE}"
    rf"|{_ORDER}(?:(?:turn|switch) {_OUTSIDE} off|stay offline){_AND_NO_MORE}"
    rf"|{_ZH_ORDER}(?:关闭|关掉|停用|禁用)(?:联网|网[络路页]|实时|外网)搜[索寻]"
    rf"|\bwithout (?:searching|consulting) {_OUTSIDE}"
    rf"|{_ZH_ORDER}(?:不要|不用|不许|不准|不得|别|禁止|勿|无需)再?去?"
    rf"(?:联网|上网[搜查]|{_ZH_CONSULT}{_ZH_OUTSIDE})"
)
# These ask what something holds or does. "What is the rate using only our data?" is an order.
_ASKS_ABOUT = re.compile(
    r"(?:^|[.,;:!?] ?)(?:(?:is|are|was|were|do|does|did|why|which|what|who)\b"
    r"(?! (?:you|it possible))[^.,;:!?]*"
    r"\b(?:for|contains?|holds?|stores?|has|have|includes?|marked|labell?ed|as)"
    r"|(?:why )?(?:does|did) (?!you\b)(?:(?!using|from|on\b)[\w'-]+ ){0,3}[\w'-]+"
    r"|what (?:is|does)) ['\"“]?$"
    r"|(?:是否|是不是|为什么|为何)$"
)
_ZH_SUBJECT = re.compile(r"(?:^|[,.;:!?。 ])(?:(?![你您请能可答])\w){2,}$")
_ZH_YES_OR_NO = re.compile(r"的?吗")
_LOOK_BACK_CHARS = 80


def asks_for_internal_only(plain_text: str) -> bool:
    """True of "internal sources only", but not of "don't use only internal sources"."""
    text = " ".join(plain_text.replace("\n", " . ").split())
    if not _HINT.search(text):
        return False
    return bool(_NOT_OUTSIDE.search(text)) or any(map(_is_an_order, _ONLY_INSIDE.finditer(text)))


def _is_an_order(found: re.Match[str]) -> bool:
    text, lead = found.string, (max(0, found.start() - _LOOK_BACK_CHARS), found.start())
    asks_in_chinese = _ZH_YES_OR_NO.match(text, found.end()) and _ZH_SUBJECT.search(text, *lead)
    return not (asks_in_chinese or _WIDENS.search(text, *lead) or _ASKS_ABOUT.search(text, *lead))
