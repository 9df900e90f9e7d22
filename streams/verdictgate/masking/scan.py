"""Applies the rules, the surest first."""

from collections.abc import Iterable, Iterator
from functools import cache

import re2

from verdictgate.masking import accounts, chinese_addresses, contacts, records, western_addresses
from verdictgate.masking.columns import in_columns
from verdictgate.masking.rule import END, START, Rule
from verdictgate.masking.spans import PLACEHOLDER, Span

# One article id in ten passes a card's checksum, and many look like mobile numbers.
_PERSONAL = r"(?i:users?|members?|customers?|contacts?|accounts?|cards?|phone|tel)/"
_ARTICLE_ID = Rule(
    None,
    rf"(?:https?://|www\.)(?:(?!{_PERSONAL})[\w./~%:=-]|[一-鿿]{{1,40}}/){{1,200}}"
    r"|[?&](?i:(?:a|doc|news|article|story|post|item)?_?id|p)=[\d-]{1,32}",
    hint=r"https?://|www\.|(?:id|p)=[\d-]",
)
# Groups that happen to be all digits look like a phone or a card.
_UUID = Rule(
    None,
    rf"{START}(?i:[\da-f]{{8}}(?:-[\da-f]{{4}}){{3}}-[\da-f]{{12}}){END}",
    hint=r"-[\da-f]{4}-[\da-f]{4}-",
)

RULES = (
    contacts.EMAIL,
    accounts.IBAN,
    *accounts.CRYPTO,
    *records.NATIONAL_IDS,
    *records.PATENTS,
    *records.CONTRACTS,
    *records.RECORDS,
    accounts.LABELLED_CARD,
    *accounts.BANK_ACCOUNTS,
    *contacts.LABELLED_PHONES,
    _ARTICLE_ID,
    _UUID,
    records.BARE_SSN,
    accounts.BARE_CARD,
    *contacts.BARE_PHONES,
    *western_addresses.RULES,
    *chinese_addresses.RULES,
)

_BLANK = "\0"  # No rule matches it, or looks past it.
_MOST_PASSES = 4
_AUTOMATON_BYTES = 32 << 20  # With its default of 8 MiB, RE2 keeps rebuilding its states.


def scan(text: str) -> Iterator[Span]:
    """The personal data in a folded text, in no order and without overlaps."""
    found = list(_in_running_text(text))
    rest = _blanked(text, sorted((span.start, span.end) for span in found))
    yield from found
    yield from in_columns(rest, _in_running_text)


def _in_running_text(text: str) -> Iterator[Span]:
    """What a rule finds is blanked out for the rest, as placeholders are.

    That can uncover a value which touched it, so the rules run again until they find nothing: a
    masked text stays as it is.
    """
    text = _blanked(text, (match.span() for match in PLACEHOLDER.finditer(text)))
    for _ in range(_MOST_PASSES):
        before = text
        for rule in _hinted_rules(text):
            if not (found := list(rule.find(text))):
                continue
            text = _blanked(text, found)
            if rule.kind:
                yield from (Span(start, end, rule.kind) for start, end in found)
        if text == before:
            return


def _blanked(text: str, stretches: Iterable[tuple[int, int]]) -> str:
    pieces, copied = [], 0
    for start, end in stretches:
        pieces += [text[copied:start], _BLANK * (end - start)]
        copied = end
    return "".join(pieces) + text[copied:]


def _hinted_rules(text: str) -> list[Rule]:
    """One pass of one automaton rules out nearly every rule for nearly every text."""
    hinted = _hints().Match(text.encode(errors="replace")) or ()
    return [RULES[index] for index in sorted(hinted)]


@cache
def _hints() -> "re2.Set":
    options = re2.Options()
    options.max_mem = _AUTOMATON_BYTES
    hints = re2.Set.SearchSet(options)
    for rule in RULES:
        hints.Add(f"(?i){rule.hint}")
    hints.Compile()
    return hints
