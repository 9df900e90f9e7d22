"""Writing claims down as a verdict shows them: the answer, citations, conflicts and ranking.

All of a hit's words that leave the core pass through here, and are masked.
"""

from collections.abc import Iterator
from dataclasses import replace

from verdictgate.arbitration.citing import Quote, factors_of
from verdictgate.arbitration.claims import Claim
from verdictgate.arbitration.evidence import Evidence
from verdictgate.arbitration.hearing import Hearing
from verdictgate.arbitration.sentences import Sentence
from verdictgate.arbitration.values import Relation, Value, compare, conflict_kind
from verdictgate.events import Citation, Conflict, Ranked, Side
from verdictgate.masking import Masker
from verdictgate.text.sentences import Span

MAX_FURTHER_CITATIONS = 3
_FULL_STOPS, _CHINESE_FULL_STOPS = tuple(".!?:\"”’')|"), tuple("。！？：；」")


def write_answer(
    claims: list[Claim], sentences: list[Sentence], masker: Masker
) -> tuple[str, list[Citation]]:
    """The quotes in a row, each cited, and then the further hits that agree with the winner."""
    answer, citations = "", []
    spans: dict[Claim, Span] = {}
    for claim, quote in _quotes(claims, sentences):
        answer += separator(answer)
        start = len(answer)
        answer += quote.text(masker)
        spans.setdefault(claim, (start, len(answer)))
        citations.append(_cite(claim, quote, (start, len(answer)), masker))
    further = _further(claims[0], claims)
    return answer, citations + [_cite(c, _quote_of(c), spans[claims[0]], masker) for c in further]


def _quotes(claims: list[Claim], sentences: list[Sentence]) -> Iterator[tuple[Claim, Quote]]:
    """The winner's hit comes first. In a hit, sentences keep their order and neighbours join."""
    for item in dict.fromkeys(claim.evidence for claim in claims):
        runs: list[list[Sentence]] = []
        for sentence in sorted(
            (s for s in sentences if s.evidence is item), key=lambda s: s.number
        ):
            if runs and _follows(sentence, runs[-1][-1]):
                runs[-1].append(sentence)
            else:
                runs.append([sentence])
        own = [claim for claim in claims if claim.evidence is item]
        for run in runs:
            claim = next((claim for claim in own if claim.sentence in run), own[0])
            yield claim, Quote(item, run[0].field, run[0].start, run[-1].end)


def _follows(sentence: Sentence, previous: Sentence) -> bool:
    return sentence.field == previous.field and sentence.start - previous.end <= 1


def separator(answer: str, unfinished: str = " … ") -> str:
    """What goes between an answer and its next sentence. `unfinished` follows a fragment."""
    if not answer or answer.endswith(_CHINESE_FULL_STOPS):
        return ""
    return " " if answer.endswith(_FULL_STOPS) else unfinished


def _further(winner: Claim, quoted: list[Claim]) -> list[Claim]:
    """The other channel first, then independent sources, then copies: one claim for each hit."""
    by_hit: dict[Evidence, Claim] = {}
    for claim in sorted(
        winner.agreeing,
        key=lambda c: (c.evidence.channel == winner.evidence.channel, c not in winner.allies),
    ):
        if all(claim.evidence is not other.evidence for other in quoted):
            by_hit.setdefault(claim.evidence, claim)
    return list(by_hit.values())[:MAX_FURTHER_CITATIONS]


def _quote_of(claim: Claim) -> Quote:
    return Quote(claim.evidence, claim.sentence.field, claim.sentence.start, claim.sentence.end)


def _cite(claim: Claim, quote: Quote, in_answer: Span, masker: Masker) -> Citation:
    factors = factors_of(claim.evidence, claim.relevance, 1 + len(claim.allies), claim.assessment)
    return quote.cite(in_answer, round(100 * claim.credibility), factors, masker)


def sides(winner: Claim, rivals: list[Claim]) -> list[Claim]:
    """The winner, then the best claim for each value that contradicts it."""
    leaders = [winner]
    for rival in rivals:
        if all(compare(rival.value, other.value) is not Relation.AGREES for other in leaders):
            leaders.append(rival)
    return leaders


def write_conflicts(leaders: list[Claim], masker: Masker) -> Iterator[Conflict]:
    """One conflict for each kind of disagreement with the first leader."""
    values = {claim: claim.value for claim in leaders if claim.value}
    winner, *rivals = leaders
    kinds = {rival: conflict_kind(values[winner], values[rival]) for rival in rivals}
    for kind in dict.fromkeys(kinds.values()):
        claims = winner, *(rival for rival in rivals if kinds[rival] == kind)
        yield Conflict(kind=kind, sides=tuple(_side(c, values[c], masker) for c in claims))


def _side(claim: Claim, value: Value, masker: Masker) -> Side:
    quote = _quote_of(claim)
    start = quote.start + value.start
    return Side(
        value=replace(quote, start=start, end=start + len(value.text)).text(masker),
        hit_ids=tuple(dict.fromkeys(other.evidence.id for other in (claim, *claim.agreeing))),
        quote=quote.text(masker),
    )


def write_ranking(hearing: Hearing) -> list[Ranked]:
    """A hit is as credible as its best claim. One that makes no claim on the question has 0."""
    best = dict.fromkeys(hearing.evidence, 0.0)
    for claim in hearing.contest.claims:
        best[claim.evidence] = max(best[claim.evidence], claim.credibility)
    return [
        Ranked(hit_id=item.id, channel=item.channel, credibility=round(100 * credibility))
        for item, credibility in sorted(best.items(), key=lambda entry: -entry[1])
    ]
