"""Where personal data is, and what takes its place."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self, get_args

from verdictgate.events import Event
from verdictgate.policy.masking import DataClass

Kind = Literal[
    "phone",
    "email",
    "address",
    "card",
    "iban",
    "account",
    "crypto",
    "national_id",
    "record",
    "patent",
    "contract",
]
KINDS: dict[DataClass, tuple[Kind, ...]] = {
    "contacts": ("phone", "email"),
    "addresses": ("address",),
    "accounts": ("card", "iban", "account", "crypto"),
    "records": ("national_id", "record"),
    "contracts": ("patent", "contract"),
}


@dataclass(frozen=True, order=True, slots=True)
class Span:
    """`text[start:end]`, in code points of the text as it was given."""

    start: int
    end: int
    type: Kind


def placeholder(kind: Kind) -> str:
    return f"[{kind}]"


PLACEHOLDER = re.compile("|".join(re.escape(placeholder(kind)) for kind in get_args(Kind)))


def hide(text: str, spans: Iterable[Span]) -> str:
    """The text with a placeholder for each span. Spans are sorted and do not overlap."""
    pieces, copied = [], 0
    for span in spans:
        pieces += [text[copied : span.start], placeholder(span.type)]
        copied = span.end
    return "".join(pieces) + text[copied:]


class RawText(Event):
    """A text to mask."""

    id: str
    text: str


class MaskedText(Event):
    """A text with its personal data hidden."""

    id: str
    text: str
    spans: tuple[Span, ...]
    """What was hidden, in code points of the text as it was sent."""

    @classmethod
    def of(cls, raw: RawText, spans: list[Span]) -> Self:
        return cls(id=raw.id, text=hide(raw.text, spans), spans=tuple(spans))
