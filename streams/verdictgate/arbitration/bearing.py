"""Sentences that read like an answer and cannot be one, whatever the models make of them."""

import re

from verdictgate.arbitration.findings import Finding
from verdictgate.arbitration.question import Asks, Question
from verdictgate.text.language import has_han, language_of
from verdictgate.text.names import find_names, same_name
from verdictgate.text.periods import YEAR, periods_differ
from verdictgate.text.terms import find_term, fold

# How an amount or a time is given with no figure.
_IN_WORDS = {
    Asks.QUANTITY: re.compile(
        r"(?i)\b(?:free|none?|unlimited|zero|waived|half)\b|免|不限|无|没有|半"
    ),
    Asks.DATE: re.compile(
        r"(?i)\d|\b(?:after|before|until|once|when|upon|during|within|every|each|any ?time|never"
        r"|immediately|soon|now|\w*(?:day|night|week|month|year|noon|morning|evening|daily)\w*"
        r"|spring|summer|autumn|fall|winter|season|quarter)\b|[年月日周天后前时季晚午点节]|立即"
    ),
}


def misses_the_question(question: Question, finding: Finding) -> bool:
    """It is on another subject, lacks the amount or time asked for, or is about another period
    or name."""
    if _is_on_another_subject(question, finding):
        return True
    if finding.value is None and question.asks in _IN_WORDS:
        return not _IN_WORDS[question.asks].search(finding.sentence.text)
    if question.asks is Asks.QUANTITY and periods_differ(question.text, finding.passage.text):
        return True
    return _names_another(question, finding)


def _is_on_another_subject(question: Question, finding: Finding) -> bool:
    """It has no word of the question, and the cross-encoder does not say that it answers.

    A vector search always finds something, and the trees would back the best of a bad lot. A
    paraphrase or a translation has no word of the question either, so it needs to be read.
    """
    vouched = finding.reading is not None and finding.reading.logit > 0
    return not vouched and finding.passage.stems.isdisjoint(question.terms)


def _names_another(question: Question, finding: Finding) -> bool:
    """It has all of the question but one name, and another name in that one's place."""
    sentence, terms = finding.sentence, question.terms
    missing = [term for term in terms if term not in finding.passage.stems]
    if len(missing) != 1 or missing[0] not in question.names:
        return False
    if language_of(sentence.text) != question.language or _in_hit(missing[0], finding):
        return False
    at, words = terms.index(missing[0]), sentence.words
    given = finding.value.stems if finding.value else ()
    names = find_names(sentence.text)
    return any(
        word.stem not in (*terms, *given)
        and _shares_a_neighbour(terms, at, tuple(w.stem for w in words), place)
        and any(
            start <= word.start < end and _is_another(sentence.text[start:end], missing[0])
            for start, end in names
        )
        for place, word in enumerate(words)
    )


def _is_another(name: str, asked: str) -> bool:
    """Not a translation, a short form or a longer one."""
    name = fold(name)
    related = name in asked or asked in name or same_name(name, asked)
    return has_han(name) == has_han(asked) and not related


def _in_hit(term: str, finding: Finding) -> bool:
    return next(find_term(term, fold(finding.sentence.evidence.text.text)), None) is not None


def _shares_a_neighbour(
    ours: tuple[str, ...], at: int, theirs: tuple[str, ...], place: int
) -> bool:
    """Whether the same word stands just before, or just after, `ours[at]` and `theirs[place]`."""
    return any(
        min(at, place) + step >= 0 and ours[at + step :][:1] == theirs[place + step :][:1] != ()
        for step in (-1, 1)
    )


def speaks_of_the_year(question: Question, finding: Finding) -> bool:
    return str(question.past_year) in YEAR.findall(finding.passage.text)


def is_from_a_later_year(question: Question, finding: Finding) -> bool:
    """A page that names no year speaks of the time when it was written."""
    published = finding.sentence.evidence.published
    if published is None or question.past_year is None:
        return False
    return published.year > question.past_year + 1 and not speaks_of_the_year(question, finding)


def is_an_outsider(question: Question, finding: Finding) -> bool:
    """On a question about us, an outside page counts only if it names us."""
    item = finding.sentence.evidence
    if not question.about_us or item.channel == "rag":
        return False
    return not question.names_us(f"{item.title.text}\n{item.text.text}")
