"""Numbers with their units, in English and Chinese, and whether two of them agree."""

from verdictgate.text.quantities.finding import find_free, find_quantities
from verdictgate.text.quantities.quantity import ORDINAL, Quantity

__all__ = ["ORDINAL", "Quantity", "find_free", "find_quantities"]
