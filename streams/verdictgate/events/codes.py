"""The shape of the codes in a verdict's `reasons` and `degraded`."""

from enum import StrEnum
from typing import Self


class Code(StrEnum):
    """A stable code with its meaning, from which the reference in the docs is generated."""

    meaning: str

    def __new__(cls, value: str, meaning: str) -> Self:
        code = str.__new__(cls, value)
        code._value_ = value
        code.meaning = meaning
        return code

    def of(self, subject: str) -> str:
        """The code for one source or model, such as `source_missing:rag`."""
        return f"{self}:{subject}"

    @classmethod
    def meaning_of(cls, code: str) -> str | None:
        """Of a code as a verdict gives it, whichever loaded package declared it."""
        known = (each for kind in cls.__subclasses__() for each in kind)
        return next((each.meaning for each in known if each == code.partition(":")[0]), None)
