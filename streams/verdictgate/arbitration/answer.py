"""Choosing the sentences of an answer: as few as will do."""

import re
from collections.abc import Iterator

from verdictgate.arbitration.claims import Claim
from verdictgate.arbitration.contest import Contest
from verdictgate.arbitration.question import Asks, Question
from verdictgate.arbitration.sentences import Sentence, SentenceIndex
from verdictgate.arbitration.values import Name, Relation, compare
from verdictgate.text.quantities import Quantity
from verdictgate.text.tables import is_list_item

MAX_ANSWER_CHARS = 400
MAX_HITS_QUOTED = 2
# A further sentence is quoted if it raises the chance of a right answer by this much.
WORTH_QUOTING = 0.015
# One answer never holds two sentences that are this likely to disagree.
MAY_DISAGREE = 0.3
# A claim this credible needs no help from its own title.
SURE = 0.8
_SEPARATOR_CHARS = len(" … ")  # The longest that `provenance` puts between two quotes.

_COLONS = (":", "：")
_GIVES_REASON = re.compile(r"\b(?:because|due to|caused by)\b|因为|由于|原因是")
_REFERS_BACK = re.compile(
    r"(?:It|Its|He|His|She|Her|They|Their|This|That|These|Those|But|However)\b|[他她它该其这此但]"
)


def choose_claims(winner: Claim, contest: Contest) -> list[Claim]:
    """The winner, and then what adds to it for as long as it may not be the whole answer."""
    chosen, doubt = [winner], 1 - winner.credibility
    if winner.fuller and _fits([winner.sentence, winner.fuller.sentence]):
        chosen.append(winner.fuller)
    rivals = [claim for claim in contest.claims if _at_odds(winner, claim, contest)]
    for claim in sorted(contest.claims, key=lambda claim: -claim.credibility):
        if doubt * claim.credibility < WORTH_QUOTING or contest.question.wants_statement:
            break
        adds = _on_the_subject(claim, winner, contest) and all(_adds_to(claim, c) for c in chosen)
        dissents = any(_sides_with(claim, rival) for rival in rivals)
        if adds and not dissents and _fits([other.sentence for other in (*chosen, claim)]):
            chosen.append(claim)
            doubt *= 1 - claim.credibility
    return chosen


def _at_odds(winner: Claim, claim: Claim, contest: Contest) -> bool:
    """Whether quoting both would leave a reader to guess which is meant.

    Two hits' amounts must agree. A second name may stand beside an unconfirmed one, unless the two
    may well be rivals. For anything else, any chance of a dispute is too much.
    """
    chance = contest.dispute(winner, claim)
    if claim.evidence is not winner.evidence and _is_amount(winner) and _is_amount(claim):
        return compare(winner.value, claim.value) is not Relation.AGREES
    a_name = claim.value and isinstance(claim.value.meaning, Name)
    return chance >= MAY_DISAGREE if a_name and not winner.allies else chance > 0


def _is_amount(claim: Claim) -> bool:
    return claim.value is not None and isinstance(claim.value.meaning, Quantity)


def _on_the_subject(claim: Claim, winner: Claim, contest: Contest) -> bool:
    shared = winner.subjects or contest.question.terms
    return not claim.context.isdisjoint(shared)


def _adds_to(claim: Claim, other: Claim) -> bool:
    repeats = claim.sentence.stems <= other.sentence.stems
    own = claim.evidence is other.evidence
    # Beside a sure answer its own title is only noise: the citation gives that.
    title = claim.sentence.field == "title" and other.credibility > SURE
    return (
        not (repeats or (own and (claim.sentence.is_row or title)))
        and compare(claim.value, other.value) is not Relation.AGREES
    )


def _sides_with(claim: Claim, rival: Claim) -> bool:
    agrees = compare(claim.value, rival.value) is Relation.AGREES
    return claim.evidence is rival.evidence or agrees or claim.names(rival.value)


def with_context(claims: list[Claim], contest: Contest, index: SentenceIndex) -> list[Sentence]:
    """The claims' sentences, and the neighbours without which the winner's would not be clear.
    Those come first when there is not room for all."""
    winner = claims[0].sentence
    sentences = [winner]
    context = list(_context(winner, contest.question, index))
    further = [claim.sentence for claim in claims[1:]]
    for sentence in (*context, *further) if len(context) > 1 else (*further, *context):
        if sentence not in sentences and _fits([*sentences, sentence]):
            sentences.append(sentence)
    return sentences


def _context(winner: Sentence, question: Question, index: SentenceIndex) -> Iterator[Sentence]:
    """A row's header, a list's other lines, or a neighbour that the sentence leans on."""
    before, after = index.beside(winner, -1), index.beside(winner, 1)
    if winner.is_row:
        yield index.header_of(winner)
    elif lines := _list_around(winner, index):
        yield from lines
    else:
        if before and (_REFERS_BACK.match(winner.text) or winner.stems.isdisjoint(question.terms)):
            yield before
        unfinished = question.asks is Asks.EXPLANATION and not _GIVES_REASON.search(winner.text)
        if after and (unfinished or winner.text.endswith((*_COLONS, "?", "？"))):
            yield after


def _list_around(sentence: Sentence, index: SentenceIndex) -> list[Sentence]:
    """The list that it opens or belongs to, from the colon on: a part would pass for the whole."""
    line: Sentence | None = sentence
    while line and not line.text.endswith(_COLONS):
        line = index.beside(line, -1) if is_list_item(line.text) else None
    lines = [line] if line else []
    while line and (line := index.beside(line, 1)) and is_list_item(line.text):
        lines.append(line)
    return lines if len(lines) > 1 else []


def _fits(sentences: list[Sentence]) -> bool:
    chars = sum(len(sentence.text) + _SEPARATOR_CHARS for sentence in sentences) - _SEPARATOR_CHARS
    return chars <= MAX_ANSWER_CHARS and len({s.evidence for s in sentences}) <= MAX_HITS_QUOTED
