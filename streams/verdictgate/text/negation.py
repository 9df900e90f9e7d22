"""Whether a statement is denied, or says the opposite of another."""

import re

from verdictgate.text.terms import fold

_DENIAL = re.compile(
    r"\b(?:not|no)\b(?! (?:only|just|\w+er than|more than|less than|exceed)|\.)"
    r"(?<!at no)(?<!with no)|n['’]t\b(?! exceed)"
    r"|\b(?:never|cannot|neither|prohibited|forbidden|banned|unsupported|unavailable|ineligible"
    r"|non-\w+able|den(?:y|ies|ied))\b"
    r"|不(?!仅|但|少|同|断|过|久|错|到|足|得?(?:超过|[低少晚早高迟]于))|未(?!来|成年)|没"
    r"|无[法需须权]|[严禁][禁止]|并非|否认"
)
_CLAUSE_BREAK = re.compile(r"[;；，：]|[,:]\s|\s(?:but|although|unless|if|which|while)\s")
_DENIAL_REACH_CHARS, _DIRECTION_REACH_CHARS = 32, 20
_WORDS_BEFORE = re.compile(r"(?:\S{1,12}\s+){0,2}\S{0,4}$")

DIRECTION = re.compile(
    r"(?P<up>\b(?:ris(?:e[sn]?|ing)|rose|increas(?:e[sd]?|ing)|grew|raise[sd]|climbed)\b"
    r"|上[涨升调]|增[加长]|提[高升]|[涨升]了)"
    r"|(?P<down>\b(?:fell|fallen|(?:decreas|declin|reduc)(?:e[sd]?|ing)|dropped|lowered|shrank)\b"
    r"|下[降跌调滑]|减少|降低|[跌降]了)"
)
_OPPOSITES = [
    (re.compile(one), re.compile(other))
    for one, other in {
        r"\b(?:enabled|turned on)\b|开启|启用": r"\b(?:disabled|turned off)\b|关闭|[禁停]用",
        r"\b(?:mandatory|required)\b|必[须选填]|强制": r"\boptional\b|可选|选填|自愿",
        r"\bopen\b|开放|营业": r"\bclosed\b|关闭|停业",
        r"\b(?:approved|accepted)\b|批准|通过": r"\brejected\b|驳回|否决",
        r"\bincluded\b|包[含括]": r"\bexcluded\b|排除",
        r"\b(?:legal|valid)\b|合法": r"\b(?:illegal|invalid)\b|[违非]法",
        r"\bfree\b|免费": r"\bchargeable\b|[收付]费",
        r"\bpublic\b|公开": r"\b(?:private|confidential)\b|保密",
    }.items()
]


def is_denied(clause: str) -> bool:
    """Two denials cancel: "not prohibited"."""
    return len(_DENIAL.findall(fold(clause))) % 2 == 1


def is_denied_at(text: str, start: int) -> bool:
    """Whether the words just before an offset deny what stands there: "is not 13%", 不是13%."""
    clause = _CLAUSE_BREAK.split(text[max(0, start - _DENIAL_REACH_CHARS) : start])[-1]
    before = _WORDS_BEFORE.search(clause)
    return before is not None and is_denied(before[0])


def opposes(asked: str, clause: str) -> bool:
    """Whether the clause has the opposite of a word that was asked: "disabled" for "enabled"."""
    asked, clause = fold(asked), fold(clause)
    return any(
        word.search(asked) and opposite.search(clause) and not word.search(clause)
        for pair in _OPPOSITES
        for word, opposite in (pair, pair[::-1])
    )


def direction_at(text: str, start: int) -> str | None:
    """`up` or `down`, if what stands at the offset is the size of a change: "fell by 5%"."""
    before = text[max(0, start - _DIRECTION_REACH_CHARS) : start].removesuffix("by ").rstrip(" 了")
    return next((f.lastgroup for f in DIRECTION.finditer(before) if f.end() == len(before)), None)


def split_clauses(text: str) -> list[str]:
    return _CLAUSE_BREAK.split(text)
