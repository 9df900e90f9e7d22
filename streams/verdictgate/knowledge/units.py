"""Units, and how they keep their ids and gain versions as their document changes."""

from collections.abc import Callable, Sequence
from datetime import datetime
from hashlib import sha256
from itertools import count

from pydantic import BaseModel, ConfigDict

from verdictgate.events import Hit
from verdictgate.events.base import DEFAULT_TENANT
from verdictgate.knowledge.cutting import Slice
from verdictgate.knowledge.labels import Labels
from verdictgate.knowledge.terms import distinct_terms
from verdictgate.text.dates import parse_date, parse_expiry

SAME_UNIT = 0.5
"""An edited slice is still the same unit while it has this share of words in common with it."""
SAME_UNIT_IN_ITS_SECTION = 0.125
NEIGHBOURS = 20
"""How far to look for that unit among those that changed, so that a rewrite takes linear time."""


class Scope(BaseModel):
    """Who may be given a unit, and when."""

    model_config = ConfigDict(frozen=True)

    tenant: str
    roles: tuple[str, ...]
    domain: str | None
    valid_from: str | None
    valid_until: str | None

    def admits(self, roles: Sequence[str], domain: str | None, now: datetime) -> bool:
        entitled = not self.roles or not set(self.roles).isdisjoint(roles)
        on_topic = not (domain and self.domain) or domain.casefold() == self.domain
        return entitled and on_topic and self.holds_at(now)

    def holds_at(self, now: datetime) -> bool:
        start = parse_date(self.valid_from, now) if self.valid_from else now
        end = parse_expiry(self.valid_until, now) if self.valid_until else now
        return start is not None and end is not None and start <= now <= end


class Unit(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    number: int
    """Up by one with each change. An id never has the same number twice."""
    edition: str | None
    """The version that the document states."""
    section: tuple[str, ...]
    text: str
    published_at: str | None
    scope: Scope

    @property
    def version(self) -> str:
        return f"{self.edition}+{self.number}" if self.edition else str(self.number)

    @property
    def wording(self) -> str:
        """What is indexed."""
        return "\n".join((*self.section, self.text))

    def hit(self) -> Hit:
        return Hit(
            id=self.id,
            version=self.version,
            title=" > ".join(self.section),
            text=self.text,
            published_at=self.published_at,
            valid_until=self.scope.valid_until,
            roles=self.scope.roles,
        )


def revise(
    name: str,
    labels: Labels,
    slices: Sequence[Slice],
    old: Sequence[Unit],
    free_number: Callable[[str], int | None],
) -> list[Unit]:
    """A document's units after an edit. Those that did not change are equal to the old ones.

    `free_number` gives the next number of an id, or None while some unit has that id.
    """
    heirs = _match(slices, old)
    blank = _blank_unit(labels)
    units: dict[str, Unit] = {}
    for piece in slices:
        unit = blank.model_copy(update=piece._asdict())
        if before := heirs.get(piece):
            unit = unit.model_copy(update={"id": before.id, "number": before.number})
            unit = unit.model_copy(update={"number": before.number + (unit != before)})
        else:
            ids = (_id(name, piece, attempt) for attempt in count())
            id_, number = next((i, n) for i in ids if i not in units and (n := free_number(i)))
            unit = unit.model_copy(update={"id": id_, "number": number})
        units[unit.id] = unit
    return list(units.values())


def _blank_unit(labels: Labels) -> Unit:
    scope = Scope(
        tenant=labels.tenant or DEFAULT_TENANT,
        roles=labels.roles or (),
        domain=labels.domain and labels.domain.casefold(),
        valid_from=labels.valid_from,
        valid_until=labels.valid_until,
    )
    dated = labels.published_at or labels.valid_from
    return Unit(
        id="",
        number=0,
        edition=labels.version,
        section=(),
        text="",
        published_at=dated,
        scope=scope,
    )


def _id(name: str, piece: Slice, attempt: int) -> str:
    digest = sha256(repr((name, *piece, attempt)).encode()).hexdigest()
    return f"{name[-200:]}#{digest[:8]}"


def _match(slices: Sequence[Slice], old: Sequence[Unit]) -> dict[Slice, Unit]:
    """The old unit that each slice continues: the same one, or failing that the most alike."""
    left = {Slice(unit.section, unit.text): unit for unit in old}
    heirs = {piece: left.pop(piece) for piece in slices if piece in left}
    if not left:
        return heirs
    edited = [piece for piece in slices if piece not in heirs]
    for piece, was in _alike(edited, list(left)):
        if piece not in heirs and was in left:
            heirs[piece] = left.pop(was)
    return heirs


def _alike(edited: list[Slice], before: list[Slice]) -> list[tuple[Slice, Slice]]:
    """The pairs that may be one unit, the likeliest first. Those in one section come first."""
    words = {piece: distinct_terms(piece.text) for piece in (*edited, *before)}
    likeness = {}
    for place, piece in enumerate(edited):
        for was in before[max(0, place - NEIGHBOURS) : place + NEIGHBOURS]:
            shared = len(words[piece] & words[was]) / (len(words[piece] | words[was]) or 1)
            same_section = piece.section == was.section
            if shared >= (SAME_UNIT_IN_ITS_SECTION if same_section else SAME_UNIT):
                likeness[piece, was] = shared + same_section
    return sorted(likeness, key=likeness.__getitem__, reverse=True)
