"""When two figures say the same thing.

A figure stands for all that would round to it: 13% covers 13.4%. But a round figure is more often
exact than rounded (a limit of 500 yuan, a rate of 5%), so it covers little unless it is hedged.
"""

from dataclasses import dataclass
from math import isclose
from typing import Literal

from verdictgate.text.units import CURRENCY_SIGNS

ORDINAL = "ordinal"
"""The unit of "third" and 第三, which say nothing against a count of four."""
ANY_MONEY = "money"
"""The unit of "free", which is nothing in every currency."""

# How far out a round figure may be, as a share of itself: plain, and after a word like "about".
ROUND_FIGURE_SLACK = 0.005
HEDGED_SLACK = 0.035
_CURRENCIES = {unit.name for unit in CURRENCY_SIGNS.values()}

Hedge = Literal["about", "over", "under"]


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number in a text. Its span covers the currency sign, the scale word and the unit."""

    start: int
    end: int
    value: float
    """In `unit`: 3 km is 3000 m, and 12 hours is 0.5 day."""
    unit: str | None
    precision: float
    """The worth of the last digit written, in `unit`: 1000 for 1.2万, and 1 for 12,000."""
    hedge: Hedge | None = None
    upper: float | None = None
    """The far end, if this is a range from `value`."""

    @property
    def hedged(self) -> bool:
        return self.hedge is not None

    def comparable(self, other: "Quantity") -> bool:
        units = {self.unit, other.unit}
        return len(units) == 1 or (ANY_MONEY in units and bool(units & _CURRENCIES))

    def agrees(self, other: "Quantity") -> bool:
        """Whether one could be the other, rounded. A range agrees with the figures inside it."""
        return self.comparable(other) and (self._covers(other) or other._covers(self))

    def _covers(self, other: "Quantity") -> bool:
        if self.upper is None:
            return other.upper is None and self._rounds(other.value, self.value)
        if other.upper is None:
            return self.value <= other.value <= self.upper
        return self._rounds(other.value, self.value) and self._rounds(other.upper, self.upper)

    def _rounds(self, exact: float, written: float) -> bool:
        if isclose(exact, written):
            return True
        reach = self._reach(written)
        if not reach:
            return False
        # The true figure is above one that says "over", and below one that says "under".
        low, high = 0 if self.hedge == "over" else -1, 0 if self.hedge == "under" else 1
        return low <= round((exact - written) / reach, 6) < high

    def _reach(self, written: float) -> float:
        """How far from a written figure the true one may be."""
        digits = str(round(abs(written) / self.precision))
        significant = digits.rstrip("0")
        zeros = len(digits) - len(significant)
        # "Over 1.2 million" was cut, not rounded, so it may be out by a whole step.
        step = self.precision * (1 if self.hedge == "over" else 0.5)
        # A gigabyte is 1,000 megabytes to some and 1,024 to others.
        loose = self.hedged or self.unit == "byte"
        slack = abs(written) * (HEDGED_SLACK if loose else ROUND_FIGURE_SLACK)
        if len(digits) == 1:
            return min(step, slack)
        if self.hedged and len(significant) > 1:
            return float(step * 10**zeros)
        if loose or len(digits) > 3:
            return max(step, min(step * 10.0**zeros, slack))
        return step
