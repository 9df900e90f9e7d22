"""The words by which units are indexed, found and compared."""

from unicodedata import normalize

from verdictgate.text.terms import split_words, stems_of


def terms(text: str) -> list[str]:
    return [word.stem for word in split_words(normalize("NFKC", text))]


def distinct_terms(text: str) -> frozenset[str]:
    return stems_of(normalize("NFKC", text))
