"""Markdown. Its blocks are slices of the source, markup and all."""

import re
from collections.abc import Iterator
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.token import Token

from verdictgate.knowledge.formats.blocks import Block, Kind, one_line, raised
from verdictgate.knowledge.formats.html import read_html
from verdictgate.knowledge.formats.lines import unwrapped

_KINDS: dict[str, Kind] = {"ul": "list", "ol": "list", "table": "table", "code": "code"}
_BOLD = re.compile(r"(\*\*|__)[^*_]+\1")
# Code comes first, because inside it all of the others are only examples.
_INLINE = re.compile(
    r"(?P<code>```.*?```|`[^`\n]*`)|<sup>(?P<raised>\d{1,4})</sup>|<!--.*?(?:-->|\Z)"
    r"|(?<!\d)~~[^~\s][^~]*(?<!\s)~~ ?|<(?P<struck>del|s|strike)>[^<]*</(?P=struck)> ?",
    re.S,
)


def read_markdown(text: str) -> Iterator[Block]:
    tokens = MarkdownIt().enable("table").parse(text)
    lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    end = 0
    for place, token in enumerate(tokens):
        if token.level or not token.map or token.type == "hr":
            continue
        start, source = lines[token.map[0]], text[lines[token.map[0]] : lines[token.map[1]]]
        gap, end = text[end:start], start + len(source.rstrip())
        if token.type == "heading_open":
            yield Block("heading", _standing(_words(tokens[place + 1])), int(token.tag[1]))
        elif token.type == "html_block":
            yield from read_html(source)
        else:
            yield _block(_KINDS.get(token.tag, "paragraph"), source.rstrip(), gap)


def _block(kind: Kind, source: str, gap: str) -> Block:
    if kind == "code":
        return Block(kind, source, gap=gap)
    text = _standing(source if kind == "table" or "```" in source else unwrapped(source))
    return Block(kind, text, gap=gap, bold=bool(_BOLD.fullmatch(text)))


def _standing(source: str) -> str:
    """Without what its author commented out or struck out."""
    return _INLINE.sub(lambda m: m["code"] or raised(m["raised"] or ""), source).rstrip()


def _words(inline: Token) -> str:
    parts = (part for part in inline.children or () if part.type != "html_inline")
    return one_line("".join(part.content or " " * part.type.endswith("break") for part in parts))
