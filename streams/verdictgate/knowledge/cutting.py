"""Cutting a document into slices that each keep to one topic and can be read alone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verdictgate.knowledge.formats import Block
from verdictgate.knowledge.terms import distinct_terms
from verdictgate.text.language import width
from verdictgate.text.sentences import Span, split_sentences

MIN_WIDTH = 50
"""Anything narrower is a fragment."""
TOPIC_WIDTH = 200
"""Two stretches of this width with no word in common are on different topics."""
MAX_WIDTH = 800
MAX_HEADING_CHARS = 200

_LEANS_BACK = re.compile(
    r"[\s>*_]*(?:(?:It|Its|They|Their|This|That|These|Those|Such|He|She|However|But|Otherwise"
    r"|Except|Unless|Also|Note|For example)\b"
    r"|但|然而|不过|否则|此|该|其[中他余]|它|这|上述|例如|注意?[:：])"
)
_LEADS_ON = re.compile(r"[:：][*_]*$")
_LINK_LINE = re.compile(r"^[\s\d.*+-]*(?:!\[[^\]\n]*\]\([^)\n]*\)|\[[^\]\n]*\]\(#[^)\n]*\))$")
_FILLER = re.compile(
    r"[\W_]*(?:todo|tbd|wip|back to top|(?:table of )?contents|toc|待补充|待定|目录|返回顶部)?",
    re.I,
)


class Slice(NamedTuple):
    section: tuple[str, ...]
    text: str


def cut(blocks: Iterable[Block], title: str | None = None) -> list[Slice]:
    """Slices in order. None crosses a heading, and a repeat within one section is dropped."""
    slices = (
        piece
        for section, body in _sections(blocks, title)
        for group in _merged(body)
        for piece in _split(section, group)
    )
    return list(dict.fromkeys(slices))


def _sections(
    blocks: Iterable[Block], title: str | None
) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    headings = {-1: title} if title else {}
    body: list[Block] = []
    for block in (*blocks, Block("heading", "")):
        if block.kind == "heading":
            yield tuple(dict.fromkeys(filter(None, headings.values()))), body
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level], body = block.text[:MAX_HEADING_CHARS], []
        elif not _says_nothing(block.text):
            body.append(block)


def _says_nothing(text: str) -> bool:
    """Placeholders, pictures and tables of contents."""
    lines = (line.rstrip(" \t.。*_]）)") if "](" not in line else line for line in text.split("\n"))
    return all(_FILLER.fullmatch(line) or _LINK_LINE.match(line) for line in lines)


def _merged(body: list[Block]) -> list[list[Block]]:
    groups: list[list[Block]] = []
    for block in body:
        if groups and _belongs_with(groups[-1], block):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _belongs_with(group: list[Block], block: Block) -> bool:
    last = group[-1]
    if _LEADS_ON.search(last.text) or (len(group) == 1 and width(last.text) < MIN_WIDTH):
        return True
    if _LEADS_ON.search(block.text):
        return False
    introduced = block.kind != "paragraph" and last.kind == "paragraph"
    continued = block.kind == last.kind == "list"
    return (
        introduced
        or continued
        or width(block.text) < MIN_WIDTH
        or bool(_LEANS_BACK.match(block.text))
    )


def _split(section: tuple[str, ...], group: list[Block]) -> Iterator[Slice]:
    text = group[0].text + "".join(block.gap + block.text for block in group[1:])
    prose = all(block.kind == "paragraph" for block in group)
    parts = split_sentences(text) if prose else list(_rows(text))
    first, context = 0, _context(group)
    while first < len(parts):
        end = _end_of_slice(text, parts, first, prose)
        path = (*section, *context) if first else section
        yield Slice(path, text[parts[first][0] : parts[end - 1][1]])
        first = end


def _context(group: list[Block]) -> list[str]:
    """What the later slices of a long list or table would lack: its lead-in and its header."""
    leads = [block.text for block in group if _LEADS_ON.search(block.text)]
    headers = [block.text.partition("\n")[0] for block in group if block.kind == "table"]
    sole = [found[0] for found in (leads, headers) if len(found) == 1]
    return [line[-MAX_HEADING_CHARS:] for line in sole]


def _rows(text: str) -> Iterator[Span]:
    for row in re.finditer(r"\S(?:.*\S)?", text):
        spans = split_sentences(row[0]) if width(row[0]) > MAX_WIDTH else [(0, len(row[0]))]
        yield from ((row.start() + start, row.start() + end) for start, end in spans)


def _end_of_slice(text: str, parts: list[Span], first: int, prose: bool) -> int:
    """Cut where the topic changes; failing that, where a text that is too long coheres least."""
    start, end = parts[first][0], first + 1
    while end < len(parts) and width(text[start : parts[end][1]]) <= MAX_WIDTH:
        end += 1
    if not prose:
        return end
    # How closely the text before each possible cut is tied to the text after it.
    ties = {
        at: _tie(before, after)
        for at in range(first + 1, min(end + 1, len(parts)))
        if width(before := text[start : parts[at - 1][1]]) >= TOPIC_WIDTH
        and width(after := text[parts[at][0] : parts[at][0] + MAX_WIDTH // 2]) >= TOPIC_WIDTH
    }
    weakest = min(reversed(ties), key=ties.__getitem__, default=end)
    is_one_topic_and_fits = end == len(parts) and ties.get(weakest)
    return end if is_one_topic_and_fits else weakest


def _tie(before: str, after: str) -> float:
    """From 0, for no word in common, to 1."""
    if _LEANS_BACK.match(after) or _LEADS_ON.search(before):
        return 1
    ours, theirs = distinct_terms(before), distinct_terms(after)
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))
