"""PDF, which keeps only lines of type. Their size and weight show the headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from io import BytesIO
from itertools import groupby, pairwise
from math import hypot
from typing import Any, NamedTuple
from unicodedata import normalize

from verdictgate.knowledge.errors import DocumentError
from verdictgate.knowledge.formats.blocks import Block, one_line, raised
from verdictgate.knowledge.formats.lines import FULL_LINE, ITEM, SENTENCE_END, glue, is_title
from verdictgate.knowledge.formats.plain import body, read_text
from verdictgate.text.language import width

LARGER = 1.1
"""Type counts as another size once it differs by this factor."""

_PAGE_NUMBER = re.compile(r"\bpage \d+|第 ?\d+ ?页|^\W*\d+(?:\s*(?:/|of)\s*\d+)?\W*$", re.I)
_BROWSERS_HEADER = re.compile(r"\d+/\d+/\d+,? \d+:\d\d")
_BROWSERS_FOOTER = re.compile(r"(?:https?|file)://.* \d+/\d+")
# A font draws 长 and the radical ⻓ alike, and a PDF often names the radical.
_LOOKALIKES = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06]")
_BEYOND_NFKC = str.maketrans(
    "⺎⺒⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⼾",
    "兀巳民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙户",
)


class _Type(NamedTuple):
    """A line, or a run of one font within it."""

    text: str
    size: float
    bold: bool


def read_pdf(data: bytes) -> Iterator[Block]:
    from pypdf import PdfReader  # Slow to import, and a gateway only searches.

    pages = [_without_browsers_margins(_lines_of(page)) for page in PdfReader(BytesIO(data)).pages]
    if not (lines := list(_without_margins(pages))):
        raise DocumentError("it holds no text; if it is a scan, run OCR on it first")
    usual_width = sorted(width(line.text) for line in lines)[len(lines) * 9 // 10]
    stretches = [
        (style, _joined(list(alike), usual_width))
        for style, alike in groupby(lines, partial(_style, usual=_merged(lines)))
    ]
    if len(stretches) == 1:  # All in one type, like a text file.
        return read_text(stretches[0][1])
    return _blocks(stretches, usual_width)


def _style(line: _Type, usual: _Type) -> tuple[float, bool]:
    """Its size if that stands out, else 0, and whether it stands out as a title in bold."""
    size = line.size if line.size > LARGER * usual.size else 0
    return size, line.bold and not usual.bold and is_title(line.text)


def _blocks(stretches: list[tuple[tuple[float, bool], str]], usual_width: int) -> Iterator[Block]:
    sizes = sorted({size for (size, _), _ in stretches}, reverse=True)
    for (size, bold), text in stretches:
        if size and width(text) <= 2 * usual_width and not text.endswith((".", "。")):
            yield Block("heading", one_line(text), sizes.index(size))
        else:
            yield from (body(part)._replace(bold=bold) for part in text.split("\n\n"))


def _lines_of(page: Any) -> list[_Type]:
    lines: list[list[_Type]] = [[]]

    def take(text: str, page_matrix: Any, text_matrix: Any, font: Any, size: float) -> None:
        size = round(abs(size) * hypot(*page_matrix[2:4]) * hypot(*text_matrix[2:4]), 1)
        bold = "bold" in str((font or {}).get("/BaseFont")).lower()
        first, *others = (_Type(part, size, bold) for part in _legible(text).split("\n"))
        lines[-1].append(first)
        lines.extend([other] for other in others)

    page.extract_text(visitor_text=take)
    return [_line(runs) for runs in lines if any(run.text.strip() for run in runs)]


def _line(runs: list[_Type]) -> _Type:
    runs = [run for run in runs if run.text]
    for place, (before, run) in enumerate(pairwise(runs), 1):
        if before.text[-1].isdigit() and run.size * LARGER < before.size:
            runs[place] = run._replace(text=raised(run.text))
    return _merged(runs)


def _merged(pieces: Sequence[_Type]) -> _Type:
    """In the size that most of the text has, and bold only if all of it is."""
    sizes = Counter[float]()
    for piece in pieces:
        sizes[piece.size] += len(piece.text.strip())
    bold = all(piece.bold for piece in pieces if piece.text.strip())
    return _Type(
        one_line("".join(piece.text for piece in pieces)), sizes.most_common(1)[0][0], bold
    )


def _legible(text: str) -> str:
    text = text.translate(_BEYOND_NFKC).encode(errors="replace").decode()
    return _LOOKALIKES.sub(lambda found: normalize("NFKC", found[0]), text)


def _without_browsers_margins(page: list[_Type]) -> list[_Type]:
    """A browser that prints a page adds its date and its address, after all the rest."""
    for margin in _BROWSERS_FOOTER, _BROWSERS_HEADER:
        if not (page and margin.match(page[-1].text)):
            break
        page = page[:-1]
    return page


def _without_margins(pages: list[list[_Type]]) -> Iterator[_Type]:
    """Leave out page numbers, and the lines that open or close most pages."""
    edges = Counter(line for page in pages for line in {*page[:1], *page[-1:]})
    for page in pages:
        for place, line in enumerate(page):
            running = edges[line] > max(2, len(pages) / 2)
            numbering = is_title(line.text) and _PAGE_NUMBER.search(line.text)
            if 0 < place < len(page) - 1 or not (running or numbering):
                yield line


def _joined(lines: Sequence[_Type], usual_width: int) -> str:
    texts = [line.text for line in lines]
    return texts[0] + "".join(_between(a, b, usual_width) + b for a, b in pairwise(texts))


def _between(line: str, following: str, usual_width: int) -> str:
    if ITEM.match(following) and ITEM.match(line):
        return "\n"
    heading_follows = SENTENCE_END.search(line) and is_title(following)
    mid_sentence = line.endswith((",", "，", "、")) or following[:1].islower()
    wrapped = mid_sentence or width(line) >= FULL_LINE * usual_width
    if not wrapped or heading_follows or ITEM.match(following):
        return "\n\n"
    return glue(line, following)
