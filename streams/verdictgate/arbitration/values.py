"""The value that a sentence gives for what was asked, and how two values compare."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from math import nan

from verdictgate.events import ConflictKind
from verdictgate.text.dates import DateMention
from verdictgate.text.language import has_han
from verdictgate.text.names import same_name
from verdictgate.text.quantities import Quantity
from verdictgate.text.terms import stems_of

# Two explanations agree if they share this much of the longer one's words.
SAME_STATEMENT = 0.6


@dataclass(frozen=True, slots=True)
class Name:
    text: str


@dataclass(frozen=True, slots=True)
class Statement:
    """An explanation, by its words. With no words, a plain yes."""

    stems: frozenset[str] = frozenset()
    is_whole: bool = True
    """Whether it has every word of the question, and so says yes to that very thing."""


@dataclass(frozen=True)
class Value:
    text: str
    start: int
    """In its sentence."""
    meaning: Quantity | DateMention | Name | Statement
    denied: bool = False
    """As in "is not 13%"."""
    pointed: float = nan
    """How surely the probe pointed at it, where there is a probe."""
    direction: str | None = None
    """`up` or `down`, where it is the size of a change."""

    @cached_property
    def stems(self) -> frozenset[str]:
        """The words by which another text could be seen to name it. A statement has none."""
        return frozenset() if isinstance(self.meaning, Statement) else stems_of(self.text)

    def is_fuller_than(self, other: "Value") -> bool:
        """Of two that agree: the full name beside the surname, the date with its year."""
        match self.meaning, other.meaning:
            case DateMention() as ours, DateMention() as theirs:
                return ours.parts_given > theirs.parts_given
            case Quantity() as exact, Quantity() as rounded:
                return exact.precision < rounded.precision and exact.value != rounded.value
        return self.stems > other.stems


class Relation(Enum):
    AGREES = "agrees"
    CONTRADICTS = "contradicts"
    UNRELATED = "unrelated"


def compare(one: Value | None, other: Value | None) -> Relation:
    if one is None or other is None:
        return Relation.UNRELATED
    same = _same(one, other)
    if same and negates(one, other):
        return Relation.CONTRADICTS
    if same:
        return Relation.AGREES if _is_whole(one) and _is_whole(other) else Relation.UNRELATED
    # "It is not 17%" and "it is 13%" can both be true.
    if same is None or one.denied or other.denied:
        return Relation.UNRELATED
    return Relation.CONTRADICTS


def negates(one: Value, other: Value) -> bool:
    return one.denied != other.denied or {one.direction, other.direction} == {"up", "down"}


def _is_whole(value: Value) -> bool:
    return not isinstance(value.meaning, Statement) or value.meaning.is_whole


def conflict_kind(one: Value, other: Value) -> ConflictKind:
    if negates(one, other):
        return "negation"
    if isinstance(one.meaning, Quantity):
        return "quantity"
    return "date" if isinstance(one.meaning, DateMention) else "name"


def _same(one: Value, other: Value) -> bool | None:
    """None where there is no telling: other units, other kinds, names in two scripts."""
    match one.meaning, other.meaning:
        case Quantity() as ours, Quantity() as theirs if ours.comparable(theirs):
            return ours.agrees(theirs)
        case DateMention() as our_date, DateMention() as their_date:
            return our_date.agrees(their_date) if our_date.comparable(their_date) else None
        case Name(our_name), Name(their_name) if has_han(our_name) == has_han(their_name):
            return same_name(our_name, their_name)
        case Statement(our_stems), Statement(their_stems):
            shared, most = len(our_stems & their_stems), max(len(our_stems), len(their_stems))
            return shared >= SAME_STATEMENT * most or None
    return None
