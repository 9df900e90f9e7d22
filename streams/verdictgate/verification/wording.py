"""The terms by which a claim and a source are compared."""

from verdictgate.text.language import has_han
from verdictgate.text.terms import stems_of

Terms = frozenset[str]


def terms_of(text: str) -> Terms:
    """Stems, and for Chinese the characters too, since two texts may cut one phrase differently."""
    stems = stems_of(text)
    return stems.union(*filter(has_han, stems))


def share_found(terms: Terms, among: Terms) -> float:
    return len(terms & among) / len(terms) if terms else 0.0
