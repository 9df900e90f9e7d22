"""Finding, in one sentence, the values that the question may be asking for."""

import re
from collections.abc import Iterator
from math import nan

import numpy as np

from verdictgate.arbitration.question import Asks, Question
from verdictgate.arbitration.rankers import Floats
from verdictgate.arbitration.sentences import Sentence
from verdictgate.arbitration.values import Name, Statement, Value
from verdictgate.text.dates import DateMention, find_dates
from verdictgate.text.names import find_names
from verdictgate.text.negation import direction_at, is_denied, is_denied_at, opposes, split_clauses
from verdictgate.text.quantities import Quantity, find_free, find_quantities
from verdictgate.text.sentences import Span
from verdictgate.text.tables import column_asked
from verdictgate.text.terms import Word, stems_of
from verdictgate.text.units import PERCENT

# A neighbouring word is part of the name if the probe gives it this share of the peak.
_PART_OF_NAME = 0.35
_WITHIN_NAME = re.compile(r"[ ·•\-'’]?| & ")
_CLOCK, _VERSION = re.compile(r"\d\d?[:：]\d\d"), re.compile(r"\d+(?:\.\d+)+")
_ASKS_VERSION = re.compile(r"(?i)\b(?:version|release)\b|版本")
_ASKS_PRICE = re.compile(r"(?i)\b(?:costs?|fees?|prices?|charges?)\b|多少钱|价|费")
# With no probe, a term of the question counts half for a value this far from it.
_NEARNESS_CHARS = 20
# A further value is kept if the probe gives it this share of the best one's score.
_PLAUSIBLE = 0.25
_MOST_VALUES = 3

Figure = Quantity | DateMention


def find_values(
    question: Question, sentence: Sentence, heading: str, pointing: Floats | None
) -> tuple[Value, ...]:
    """The likeliest first. `pointing` has the probe's score for each character. With none,
    nearness to the question's terms chooses one value of the right kind."""
    if question.wants_statement:
        return (_statement(question, sentence),)
    text, values = sentence.text, list[Value]()
    scores = _nearness(question, sentence) if pointing is None else pointing
    column = column_asked(question.terms, heading, text) if sentence.is_row else None
    first, last = column or (0, len(text))
    for start, end, meaning in _candidates(question, sentence, scores, pointing is not None):
        if not first <= start < last:
            continue
        pointed = nan if pointing is None else float(pointing[start:end].max())
        if values and not pointed >= _PLAUSIBLE * values[0].pointed:  # NaN stops here too.
            break
        values.append(
            Value(
                text[start:end],
                start,
                meaning,
                is_denied_at(text, start),
                pointed,
                direction_at(text, start),
            )
        )
    return tuple(values[:_MOST_VALUES])


def _candidates(
    question: Question, sentence: Sentence, scores: Floats, probed: bool
) -> Iterator[tuple[int, int, Figure | Name]]:
    """The start, end and meaning of each value of the kind asked for, highest score first."""
    if question.asks not in (Asks.QUANTITY, Asks.DATE):
        return _names(question, sentence, scores, probed)
    figures = _of_the_kind_asked(question, list(_figures(question, sentence)))
    figures.sort(key=lambda figure: -scores[figure.start : figure.end].max())
    return ((figure.start, figure.end, figure) for figure in figures)


def _names(
    question: Question, sentence: Sentence, scores: Floats, probed: bool
) -> Iterator[tuple[int, int, Figure | Name]]:
    """Runs of words that the question lacks. A "what" may also be answered by a figure."""
    text, names = sentence.text, find_names(sentence.text)
    words = [word for word in sentence.words if word.stem not in question.terms]
    if not probed:
        words = [word for word in words if any(a <= word.start < b for a, b in names)]
    while words:
        start, end = _name_around_peak(text, words, scores, names, follow=probed)
        numeric = question.asks is Asks.THING and any(map(str.isdigit, text[start:end]))
        around = _figures(question, sentence) if numeric else ()
        whole = next((f for f in around if f.start <= start and end <= f.end), None)
        start, end = (whole.start, whole.end) if whole else (start, end)
        if numeric and (label := _label_around(question, text, start, end)):
            (start, end), whole = label, None
        yield start, end, whole or Name(text[start:end])
        words = [word for word in words if word.end <= start or end <= word.start]


def _label_around(question: Question, text: str, start: int, end: int) -> Span | None:
    """A time of day or a version, whose digits are no amount: 3.1 is not 3.10."""
    form = _VERSION if _ASKS_VERSION.search(question.text) else _CLOCK
    return next(
        (f.span() for f in form.finditer(text) if f.start() < end and start < f.end()), None
    )


def _of_the_kind_asked(question: Question, figures: list[Figure]) -> list[Figure]:
    if question.asks is Asks.DATE:
        return [figure for figure in figures if isinstance(figure, DateMention)]
    quantities = [figure for figure in figures if isinstance(figure, Quantity)]
    shares = [q for q in quantities if question.wants_share and q.unit == PERCENT]
    return [*(shares or quantities)]


def _statement(question: Question, sentence: Sentence) -> Value:
    """A yes, a no or an explanation, from the clause that has most of the question's terms."""
    terms = set(question.terms)
    clause = max(split_clauses(sentence.text), key=lambda c: len(stems_of(c) & terms)).strip()
    start, denied = sentence.text.index(clause), is_denied(clause)
    if question.asks is Asks.EXPLANATION:
        return Value(clause, start, Statement(sentence.stems), denied)
    contrary = opposes(question.text, clause) or _changes_the_figure(question.text, clause)
    is_whole = contrary or terms <= sentence.stems
    return Value(clause, start, Statement(is_whole=is_whole), denied != contrary)


def _changes_the_figure(asked: str, clause: str) -> bool:
    """ "The rate is 17%" says no to "Is the rate 13%?". A limit ("up to 17%") does not."""
    given = [quantity for quantity in find_quantities(clause) if not quantity.hedged]
    rivals = [(q, g) for q in find_quantities(asked) for g in given if q.comparable(g)]
    restates = len(stems_of(clause) - stems_of(asked)) == 1 and "up to" not in clause
    return bool(rivals) and restates and not any(ours.agrees(theirs) for ours, theirs in rivals)


def _figures(question: Question, sentence: Sentence) -> Iterator[Figure]:
    """Dates and quantities, but not those that the question itself gave."""
    text = sentence.text
    dates = find_dates(text, sentence.evidence.published)
    quantities = [q for q in find_quantities(text) if not any(_is_part(q, d) for d in dates)]
    if not quantities and _ASKS_PRICE.search(question.text):
        quantities = find_free(text)
    figures: list[Figure] = [*dates, *quantities]
    for figure in figures:
        stems = {word.stem for word in sentence.words if figure.start < word.end <= figure.end}
        if not stems or not stems.issubset(question.terms):
            yield figure


def _is_part(quantity: Quantity, date: DateMention) -> bool:
    """Whether the quantity is only part of a date, as in "3 days ago". A bare 1800 is all of
    both, so it stays, and the kind of question chooses."""
    inside = date.start <= quantity.start and quantity.end <= date.end
    return inside and (date.start, date.end) != (quantity.start, quantity.end)


def _nearness(question: Question, sentence: Sentence) -> Floats:
    """For each character, how near it is to the question's terms. This stands in for the probe."""
    places = np.arange(len(sentence.text))
    terms = np.array([word.end for word in sentence.words if word.stem in question.terms])
    return np.asarray((1 / (1 + np.abs(places[:, None] - terms) / _NEARNESS_CHARS)).sum(axis=1))


def _name_around_peak(
    text: str, words: list[Word], scores: Floats, names: list[Span], *, follow: bool
) -> Span:
    """The best word, with the neighbours that share its name or, if `follow`, its high score."""
    heights = [scores[word.start : word.end].max() for word in words]
    peak = int(np.argmax(heights))

    def joins(left: int, right: int, new: int) -> bool:
        before, after = words[left], words[right]
        if any(start <= before.start and after.end <= end for start, end in names):
            return True
        touches = _WITHIN_NAME.fullmatch(text, before.end, after.start)
        return follow and bool(touches) and heights[new] >= _PART_OF_NAME * heights[peak]

    first = last = peak
    while first > 0 and joins(first - 1, first, first - 1):
        first -= 1
    while last + 1 < len(words) and joins(last, last + 1, last + 1):
        last += 1
    return words[first].start, words[last].end
