"""Tables, in which a heading is the label of every cell below it.

Rows are lines of Markdown or CSV, or of HTML less its markup, whose cells end in tabs.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from verdictgate.masking.spans import Span

Scan = Callable[[str], Iterable[Span]]

MAX_CELL_CHARS = 80

_LINE = re.compile(r"[^\r\n]+")
_CELLS = {
    mark: re.compile(rf'(?:^|[{mark}])( ?"[^"]{{0,500}}"(?![^{mark}])|[^{mark}]*)')
    for mark in "\t|;,，"
}
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d(?:\D{0,2}\d){3}")
_RULER = re.compile(r"[-|: ]+")
_REMARK = re.compile(r"\([^()]*\)")
_SAMPLES = "73920184", "739201847392"  # Every label accepts one of these as its value.


def in_columns(text: str, scan: Scan) -> Iterator[Span]:
    """What `scan` finds in each cell once the heading of its column stands before it."""
    if ("\n" not in text and "\r" not in text) or not _NUMBER.search(text):
        return
    for shape, lines in groupby(_LINE.finditer(text), lambda line: _shape(line[0])):
        if shape and len(rows := list(lines)) > 1:
            yield from _in_table(rows, _CELLS[shape[0]], scan)


def table_start(text: str, offset: int) -> int:
    """Where the table that holds an offset begins, or else the offset."""
    start = text.rfind("\n", 0, offset) + 1
    line = _LINE.match(text, start)
    shape = line and _shape(line[0])
    while shape and start:
        end, start = start, text.rfind("\n", 0, start - 1) + 1
        if above := text[start:end].strip("\r\n"):
            if _shape(above) != shape:
                break
            offset = start
    return offset


def _shape(line: str) -> tuple[str, int] | None:
    """What the rows of one table share. Prose has commas too, so there the number must agree."""
    mark = next((mark for mark in "\t|" if mark in line), None)
    if mark:
        return mark, 0
    mark = max(";,，", key=line.count)
    return (mark, len(_CELLS[mark].findall(line))) if mark in line else None


def _in_table(rows: list[re.Match[str]], cells: re.Pattern[str], scan: Scan) -> Iterator[Span]:
    above: defaultdict[int, list[str]] = defaultdict(list)  # Words that may be a column's label.
    for row, below in zip(rows, [*(row[0] for row in rows[1:]), ""], strict=True):
        if "-" in below and _RULER.fullmatch(below):  # Another table starts.
            above.clear()
        for column, cell in enumerate(cells.finditer(row[0])):
            value, words = cell[1].strip(), above[column]
            if len(value) > MAX_CELL_CHARS:
                continue
            if not _DIGIT.search(value):
                words.append(value)
            elif _NUMBER.search(value):
                words[:] = _nearest_label(words, scan)
                start = row.start() + cell.start(1) + cell[1].index(value)
                for label in words:
                    yield from _after_label(label, value, start, scan)


def _nearest_label(words: list[str], scan: Scan) -> list[str]:
    """The last of the words after which a number would be hidden, or an empty list."""
    bare = (_REMARK.sub("", word).strip(' "*') for word in reversed(words))
    labels = (word for word in bare if any(any(scan(f"{word}: {n}")) for n in _SAMPLES))
    return [label] if (label := next(labels, None)) else []


def _after_label(label: str, value: str, start: int, scan: Scan) -> Iterator[Span]:
    shift = start - len(f"{label}: ")
    for span in scan(f"{label}: {value}"):
        if span.start + shift >= start:
            yield Span(span.start + shift, span.end + shift, span.type)
