"""Whether a claim keeps the conditions, exceptions and warnings around its evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verdictgate.text.language import language_of
from verdictgate.text.negation import is_denied
from verdictgate.text.terms import fold
from verdictgate.verification.codes import Unsupported
from verdictgate.verification.search import Excerpt
from verdictgate.verification.wording import Terms, share_found, terms_of

# A claim takes up a caveat if it has this share of the terms for whom or when the caveat holds.
TAKEN_UP = 0.5
# A sentence is about its neighbour if that has this share of the terms of its subject.
SAME_TOPIC = 0.5
SCOPE_CHARS = 100

# A condition says when a statement holds, and an exclusion says when it does not. Most are
# followed by their scope ("except on Sundays"); the trailing ones follow it (孕妇禁用).
_CAVEAT = re.compile(
    r"""(?P<condition>
        \bonly\ (?:if|when|for|after|while|with|to|appl(?:y|ies)\ (?:to|if|when))\b
      | \bonly\ (?:valid|available)\b | \b(?:provided|providing|on\ condition)\ that\b
      | \b(?:as|so)\ long\ as\b(?!\ \d) | \bprovided(?=\ (?:you|they|it)\b)
      | \bsubject\ to(?=(?:\ \w+){0,2}\ (?:approval|availability|consent))
      | (?<!不)(?:仅限于?|只限于?|[仅只]适用于?|仅在|仅当|仅对) | 前提是 | 条件是
      | 只有(?=[^。]{1,40}才) | [须需](?=[^。]{1,30}方可))
    | (?P<supposition> \bif\b(?!\ (?:not|any|so|ever)\b) | 如果 | 只要 | 倘若
      | (?<![^，。；\s])若(?!干))
    | (?P<exclusion>
        \b(?:unless|except(?:\ for)?|excluding|excludes?|with\ the\ exception\ of)\b
      | (?:\bnot|n['’]t)\ (?:be\ )?(?:recommended|suitable|intended|approved|safe|valid|advised
            |available|applicable|apply|used|taken|given)\ (?:for|to|in|if|when|with|during|on|by)\b
      | \b(?:contraindicated|unsuitable|unsafe)\ (?:for|in|with|during)\b
      | \b(?:do\ not|don['’]t|never|(?:must|should)\ not)\ (?:use|take|give|exceed|combine)\b
      | \bnot\ for\ use\b | \bwarning:
      | 除非 | 不适用于 | 不适合 | 不建议 | 不推荐 | 不宜(?!使用|服用) | 不包[括含] | 禁用于 | 切勿
      | 不[可得能]用于 | 警告[:：] | (?<![^，。；\s])除(?!了|此)(?=[^，。]{1,20}外))
    | (?P<trailing>
        \b(?:is|are)\ (?:excluded|exempt|not\ (?:eligible|covered)|ineligible)\b
      | 除外 | 不适用 | [禁慎忌][用服] | 不宜(?:使用|服用) | 不在此[列限])""",
    re.VERBOSE,
)
_NO_CAVEAT_AFTER = re.compile(
    r"\b(?:not|even|as|what|see|(?:ask|wonder|know|check|determin)\w*(?: \w+)?|unclear|sure) $"
)
_PAUSE = re.compile(r"[;；，。()（）—!?！？]|[,.:](?!\d)|\bbut\b|\bthen\b|但是?|才|方可|就|则")
_WITHOUT = re.compile(r"\b(?:without|non)\b|[无非]")
_LACKING = re.compile(rf"\b(?:unless|except|excluding)\b|除非|除外|{_WITHOUT.pattern}")
_REGARDLESS = re.compile(
    r"\b(?:even|regardless|whether or not|including|no matter)\b|即使|无论|不论|(?<!不)包括"
)
# A sentence that opens with no subject but these is still about the one before it. The Chinese is
# written ready cut, since `terms_of` would load a dictionary for it.
_CHINESE_OPENERS = "但 但是 不过 然而 注意 本 此 品 产品 药 政策 规定 条款 活动 优惠 服务"
_NO_NEW_SUBJECT = terms_of(
    "however note please though yet offer policy product drug medicine rule service discount use "
    "treatment available valid applies"
).union(_CHINESE_OPENERS.split(), _CHINESE_OPENERS.replace(" ", ""))


@dataclass(frozen=True)
class _Caveat:
    excludes: bool
    scope: str
    subject: Terms
    """What the sentence names before the caveat, if that is not its scope."""
    local: bool
    """A plain "if" governs only its own sentence."""


def lost_caveat(claim: str, excerpt: Excerpt) -> Unsupported | None:
    claim = fold(claim)
    claimed = terms_of(claim)
    repeated = {(caveat.excludes, caveat.scope.strip()) for caveat in _caveats(claim)}
    for caveat in _bearing(excerpt, claimed):
        if (caveat.excludes, caveat.scope.strip()) in repeated:
            continue
        if fault := _fault(claim, claimed, caveat):
            return fault
    return None


def _bearing(excerpt: Excerpt, claimed: Terms) -> Iterator[_Caveat]:
    """The caveats in the cited sentences, and those beside them that are on the same subject."""
    for index in excerpt.cited:
        sentence = excerpt.sentence(index)
        own = list(_caveats(fold(sentence)))
        yield from (caveat for caveat in own if not caveat.local)
        # "If A then X, and if B then Y" is two statements, of which a claim may make one.
        suppositions = [caveat for caveat in own if caveat.local]
        if suppositions and share_found(claimed, terms_of(sentence)) >= TAKEN_UP:
            yield max(suppositions, key=lambda each: share_found(terms_of(each.scope), claimed))
        topic = terms_of(sentence) | claimed
        for beside in (index - 1, index + 1):
            if 0 <= beside < len(excerpt.sentences) and beside not in excerpt.cited:
                caveats = _caveats(fold(excerpt.sentence(beside)))
                yield from (each for each in caveats if not each.local and _is_about(each, topic))


def _is_about(caveat: _Caveat, topic: Terms) -> bool:
    subject = caveat.subject - _NO_NEW_SUBJECT
    return not subject or share_found(subject, topic) >= SAME_TOPIC


def _caveats(sentence: str) -> Iterator[_Caveat]:
    for found in _CAVEAT.finditer(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        if _NO_CAVEAT_AFTER.search(before[-SCOPE_CHARS:]):
            continue
        kind = found.lastgroup
        if kind == "trailing":
            scope, before = _PAUSE.split(before)[-1], ""
        else:
            scope = _PAUSE.split(after[:SCOPE_CHARS])[0]
        excludes = kind in ("exclusion", "trailing")
        yield _Caveat(excludes, scope, terms_of(before), local=kind == "supposition")


def _fault(claim: str, claimed: Terms, caveat: _Caveat) -> Unsupported | None:
    scope = terms_of(caveat.scope)
    if not scope:
        return None
    limited = _CAVEAT.search(claim) is not None
    if language_of(claim) != language_of(caveat.scope) and not scope & claimed:
        return None if limited else Unsupported.DROPPED  # Their words cannot be compared.
    share = share_found(scope, claimed)
    if share < TAKEN_UP:
        return Unsupported.DROPPED
    clause = max(_PAUSE.split(claim), key=lambda part: len(terms_of(part) & scope))
    if _REGARDLESS.search(clause) and not _REGARDLESS.search(caveat.scope):
        return Unsupported.REVERSED
    if _keeps(clause, caveat):
        return None
    # 所有商品 has half the terms of 定制商品, and says nothing of them.
    return Unsupported.REVERSED if share > TAKEN_UP else Unsupported.DROPPED


def _keeps(clause: str, caveat: _Caveat) -> bool:
    """Whether the clause of the claim that takes up a caveat points the same way."""
    if caveat.excludes:
        return any(each.excludes for each in _caveats(clause)) or _negative(clause)
    before, repeated, after = clause.partition(caveat.scope.strip())
    if repeated:
        return not _LACKING.search(before) or is_denied(_LACKING.sub("", before + after))
    # "Not without a receipt" comes to "with a receipt".
    opposed = is_denied(_LACKING.sub("", clause)) != bool(_LACKING.search(clause))
    return _negative(caveat.scope) == opposed


def _negative(text: str) -> bool:
    return is_denied(text) or _WITHOUT.search(text) is not None
