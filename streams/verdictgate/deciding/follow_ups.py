"""Questions about the last answer, such as "is that reliable?", which need no search."""

import re
from collections.abc import Mapping
from datetime import datetime

from verdictgate.arbitration.codes import Reason
from verdictgate.arbitration.trust import Trust
from verdictgate.deciding.codes import FollowUp, Lost
from verdictgate.deciding.sources import SourceStates
from verdictgate.deciding.verdicts import amended, declined
from verdictgate.events import Case, Citation, Followed, Query, Verdict
from verdictgate.masking.spans import PLACEHOLDER
from verdictgate.text.numerals import half_width
from verdictgate.text.terms import fold

MAX_FOLLOW_UP_CHARS = 120

# A follow-up names no subject of its own: "is that car reliable?" is a new question.
_SAID = r"""(?:answer|conclusion|claim|source|citation|link|reference|figure|number|info|information
    |result|statement)s?"""
_THAT = rf"""(?:(?:that|this|the|your|those|these)(?:\ (?:last|previous|earlier))?\ {_SAID}
    | that | this | it | those | these | what\ you\ (?:just\ )?said)"""
_SOUND = r"""(?:reliable|true|correct|right|accurate|valid|trustworthy|credible|verified|confirmed
    |current|up\ to\ date)"""
_ENGLISH = re.compile(
    rf"""(?:(?:ok|okay|so|and|but|wait|hmm+|thanks|really|please)\ )*
    (?: (?:is|isn't|are|was)\ {_THAT}\ (?:(?:still|really|actually)\ )?
        (?:{_SOUND} | (?:from\ )?(?:an?\ |the\ )?{_SOUND}\ {_SAID})
      | how\ {_SOUND}\ (?:is|are)\ {_THAT}
      | (?:(?:are\ you|you're)\ (?:really\ |still\ )?|how\ )(?:sure|certain|confident)
        (?:\ are\ you)?(?:\ (?:about|of)\ {_THAT})?
      | (?:can|should)\ (?:i|we)\ (?:still\ |really\ )?(?:trust|believe|rely\ on)\ {_THAT}
      | (?:(?:can|could)\ you\ )?(?:verify|confirm|double\ check)\ {_THAT}
      | has\ {_THAT}\ been\ (?:verified|confirmed|checked)
      | does\ {_THAT}\ still\ (?:hold|stand)
      | what(?:'s|\ is|\ are)\ (?:the|your)\ sources?(?:\ (?:for|of)\ {_THAT})?
      | where\ (?:does|did)\ {_THAT}\ come\ from
    )(?:\ (?:though|now|today|please))?""",
    re.VERBOSE,
)
_CHINESE = re.compile(
    r"""(?:请问|那么|那|所以|但是?|好的)?
    (?: (?:你|您)?(?:刚才|上面|以上|上述|之前)?(?:说|给)?的?(?:[这那此该][个条些]?)?
        (?:结论|答案|回答|说法|信息|資訊|消息|来源|出处|引用|链接|数据|数字|结果)?
        (?:现在|目前)?(?:还|仍然|依然|真的|到底)?(?:是否|是不是|有多|是一?个?|[可靠准正]不)?
        (?:可靠|靠谱|可信|准确|正确|属实|真的|有效|成立|对不对|对|[核证]实[过了]|验证[过了])的?
        (?:来源|信息|消息|答案)?
      | (?:你|您)?(?:真的)?(?:确定|肯定)
      | (?:[这那]个?(?:结论|答案|说法)的?)?
        (?:有(?:依据|出处|来源)|(?:依据|出处|来源)(?:是什么|在哪里?))
    )[吗么嘛呢啊]?""",
    re.VERBOSE,
)
_ASKS = re.compile(r"[?？吗么嘛呢不否哪多]")  # A bare 对 or 确定 agrees, and asks nothing.
_TO_SIMPLIFIED = str.maketrans(
    "這個結論嗎確譜準實來說據還請問對證處麼", "这个结论吗确谱准实来说据还请问对证处么"
)


def is_follow_up(query: Query) -> bool:
    if not query.session or query.draft or len(query.text) > MAX_FOLLOW_UP_CHARS:
        return False
    text = fold(half_width(query.text)).replace("’", "'").translate(_TO_SIMPLIFIED)
    words = re.findall(r"[\w']+", text)
    in_chinese = _ASKS.search(text) and _CHINESE.fullmatch("".join(words))
    return bool(in_chinese or _ENGLISH.fullmatch(" ".join(words)))


def follow_up(case: Case, blank: Verdict, states: SourceStates, trust: Trust) -> Verdict:
    """The earlier verdict as it stands now. `blank` is a refusal of this query."""
    earlier, query = case.observed.earlier, case.query
    if not earlier or earlier.tenant != query.tenant or set(earlier.roles) - set(query.user.roles):
        return amended(blank, [FollowUp.UNKNOWN])
    losses = {
        citation: loss
        for citation in earlier.citations
        if (loss := _loss(citation, earlier, states) or _bar(citation, trust, query.time))
    }
    present = _less_lost_sources(earlier, losses, states)
    return amended(
        present,
        [*blank.reasons, FollowUp.ANSWERED, *([FollowUp.REVISED] if earlier.revision else [])],
        blank.degraded,
        query_id=query.id,
        revision=0,
        follows=earlier.follows or Followed(query_id=earlier.query_id, revision=earlier.revision),
        # The claims were counted with the earlier verdict, and its ranking may name hidden hits.
        draft=None,
        ranking=(),
    )


def _loss(citation: Citation, earlier: Verdict, states: SourceStates) -> Lost | None:
    """Two URLs can mask alike. A verdict that knew of the loss has cited the one that stands."""
    loss = states.loss_of_citation(citation)
    is_another_page = loss in earlier.reasons and PLACEHOLDER.search(citation.url or "")
    return None if is_another_page else loss


def _bar(citation: Citation, trust: Trust, now: datetime | None) -> Reason | None:
    """What would keep the hit out of a new verdict."""
    if citation.valid_until and now and citation.valid_until < now:
        return Reason.HIT_EXPIRED
    return Reason.HIT_BLOCKED if trust.standing(citation.url).blocked else None


def _less_lost_sources(
    verdict: Verdict, losses: Mapping[Citation, str], states: SourceStates
) -> Verdict:
    """The loss of a source can be known before the verdict has been revised for it."""
    verdict = amended(verdict, losses.values())
    if any(citation in losses for citation in _quoted(verdict)):
        return declined(verdict, "retracted")
    lost_ids = {citation.hit_id for citation in losses}

    def stands(hit_id: str) -> bool:
        return hit_id not in lost_ids and not states.is_withdrawn(hit_id, None, None)

    conflicts = (c for c in verdict.conflicts if all(stands(s.hit_ids[0]) for s in c.sides))
    citations = (citation for citation in verdict.citations if citation not in losses)
    return amended(verdict, citations=tuple(citations), conflicts=tuple(conflicts))


def _quoted(verdict: Verdict) -> list[Citation]:
    """The first citation of each part of the answer. Later ones only agree with it."""
    return list({c.answer_start: c for c in reversed(verdict.citations)}.values())
