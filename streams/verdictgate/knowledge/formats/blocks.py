"""What every format is read into."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from verdictgate.knowledge.formats.lines import is_title
from verdictgate.text.language import width

Kind = Literal["heading", "paragraph", "list", "table", "code"]

BOLD_LEVEL = 99
"""A line in bold is under every real heading."""
STATEMENT_WIDTH = 30
"""A heading this wide, with nothing under it, says something itself."""

_RAISED = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")


class Block(NamedTuple):
    kind: Kind
    text: str
    level: int = 0
    """A heading's depth: the lower, the more it covers."""
    gap: str = "\n\n"
    """What stands between this block and the one before."""
    bold: bool = False
    """Whether all of a paragraph is."""


def as_meant(blocks: Iterable[Block]) -> Iterator[Block]:
    """Authors use bold to make a heading, and a heading to stress a statement."""
    filled = (block for block in blocks if block.text.strip() or block.kind == "heading")
    for block, following in pairwise([*filled, Block("heading", "")]):
        is_last = following.kind == "heading"
        if block.bold and not (is_last or following.bold) and is_title(block.text.strip("*_")):
            yield Block("heading", block.text.strip("*_"), BOLD_LEVEL)
            continue
        yield block
        covers_nothing = block.kind == "heading" and is_last and following.level <= block.level
        if covers_nothing and width(block.text) >= STATEMENT_WIDTH:
            yield Block("paragraph", block.text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def raised(text: str) -> str:
    """A superscript as text. Otherwise 25 with the footnote mark 1 would read as 251."""
    return text.translate(_RAISED) if text.strip("+-, ").replace(",", "").isdecimal() else text


def table(rows: Iterable[Iterable[str]]) -> Block:
    return Block("table", "\n".join(" | ".join(map(one_line, row)) for row in rows))
