"""Plain text, whose structure shows only in the shape of its lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from verdictgate.knowledge.formats.blocks import Block, one_line
from verdictgate.knowledge.formats.lines import FULL_LINE, ITEM, SENTENCE_END, is_title, unwrapped
from verdictgate.text.language import width

_UNDERLINED = re.compile(r"(.+)\n(?:(={3,})|-{3,})[ \t]*(?:\n|$)")
_NUMBERED = re.compile(r"\d+((?:\.\d+)*)\.?\s")
_CHAPTER = re.compile(r"\s*第.{1,5}[章节]\s")


def read_text(text: str) -> Iterator[Block]:
    gaps_and_paragraphs = re.split(r"(\n\s*\n)", "\n\n" + "\n".join(_titles_apart(text.strip())))
    gaps, paragraphs = gaps_and_paragraphs[1::2], gaps_and_paragraphs[2::2]
    for gap, paragraph, following in zip(gaps, paragraphs, [*paragraphs[1:], ""], strict=True):
        if underlined := _UNDERLINED.match(paragraph):
            yield Block("heading", one_line(underlined[1]), 1 if underlined[2] else 2)
            yield body(unwrapped(paragraph[underlined.end() :]))
        elif _heads(paragraph, following):
            yield Block("heading", one_line(paragraph), 3 + _depth(paragraph))
        else:
            yield body(unwrapped(paragraph))._replace(gap=gap)


def body(paragraph: str) -> Block:
    return Block("list" if ITEM.match(paragraph) else "paragraph", paragraph)


def _titles_apart(text: str) -> Iterator[str]:
    """The lines, with empty ones around each title that stands straight above its text."""
    before = ""
    for line, following in pairwise([*text.split("\n"), ""]):
        yield f"\n{line}\n" if _opens(line, before.strip(), following.strip()) else line
        before = line


def _opens(line: str, before: str, following: str) -> bool:
    if not is_title(line) or _UNDERLINED.match(f"{line}\n{following}"):
        return False
    follows_a_stop = not before or (SENTENCE_END.search(before) and before[-1] not in ":：")
    is_listed = ITEM.match(line) and ITEM.match(following)
    # A wrapped line would have been about as long as the next.
    stops_short = width(line) < FULL_LINE * width(following) and not following[0].islower()
    is_above_text = stops_short and not is_title(following) and not is_listed
    return bool(_CHAPTER.match(line) or (follows_a_stop and is_above_text))


def _heads(paragraph: str, following: str) -> bool:
    """A run of short lines is content, unless their numbers say that one is within the other."""
    covers = not is_title(following) or _depth(following) > _depth(paragraph)
    return is_title(paragraph) and bool(following) and covers


def _depth(title: str) -> int:
    return numbered[1].count(".") if (numbered := _NUMBERED.match(title)) else 0
