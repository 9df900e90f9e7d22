"""Word documents."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby
from typing import Any
from zipfile import ZipFile

from verdictgate.knowledge.errors import DocumentError
from verdictgate.knowledge.formats.blocks import Block, one_line, raised, table

MAX_UNPACKED_MB = 300

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HEADING = re.compile(r"(?:Heading|标题) ?(\d)|Title$")
_CONTENTS = re.compile(r"toc \d", re.I)
_ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
# python-docx's own `text` passes over tracked insertions and content controls. Word writes each
# text box twice, the second time as a `Fallback`.
_RUNS = (
    ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback']"
    f" or w:rPr/*[self::w:vanish or self::w:strike or self::w:dstrike]{_ON})]"
)
_BODY = "(.//w:p|.//w:tbl)[not(ancestor::w:tbl or ancestor::w:p)]"
_ROWS = "w:tr[not(w:trPr/w:del)]|w:sdt//w:sdtContent/w:tr"
_CELLS = "w:tc|w:sdt/w:sdtContent/w:tc"


def read_docx(data: bytes) -> Iterator[Block]:
    import docx  # Slow to import, and a gateway only searches.

    if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > MAX_UNPACKED_MB << 20:
        raise DocumentError(f"it unpacks to over {MAX_UNPACKED_MB} MB; split it")
    document = docx.Document(BytesIO(data))
    styles = {style.style_id: _name(style) for style in document.styles}
    blocks = (_block(element, styles) for element in document.element.body.xpath(_BODY))
    for kind, alike in groupby(blocks, lambda block: block.kind):
        if kind == "list":
            yield Block("list", "\n".join(item.text for item in alike))
        else:
            yield from alike


def _name(style: Any) -> str:
    """A house style that is based on a heading counts as that heading."""
    base = getattr(style, "base_style", None)
    names = [each.name or "" for each in (style, base) if each is not None]
    return next(filter(_HEADING.match, names), names[0])


def _block(element: Any, styles: dict[str, str]) -> Block:
    if element.tag == f"{_WORD}tbl":
        return table(_rows(element))
    style, text = styles.get(element.style, ""), _text(element)
    if _CONTENTS.match(style):
        return Block("paragraph", "")
    if heading := _HEADING.match(style):
        return Block("heading", one_line(text), int(heading[1] or 0))
    if style.startswith("List") or element.xpath("w:pPr/w:numPr"):
        return Block("list", text)
    bold = not element.xpath(f"{_RUNS}[normalize-space()][not(w:rPr/w:b{_ON})]")
    return Block("paragraph", text, bold=bold)


def _rows(element: Any) -> Iterator[list[str]]:
    """A cell that spans rows stands in each of them, since a row may be quoted alone."""
    above: dict[int, str] = {}
    for row in element.xpath(_ROWS):
        texts, column = [], 0
        for cell in row.xpath(_CELLS):
            if cell.vMerge != "continue":
                above[column] = " ".join(map(_text, cell.iter(f"{_WORD}p")))
            texts.append(above.get(column, ""))
            column += cell.grid_span
        yield texts


def _text(paragraph: Any) -> str:
    """A text box lies within a paragraph, and its words must not run into that one's."""
    by_paragraph = groupby(paragraph.xpath(_RUNS), lambda run: next(run.iterancestors(f"{_WORD}p")))
    return "\n".join("".join(map(_run, runs)) for _, runs in by_paragraph).strip()


def _run(run: Any) -> str:
    return raised(run.text) if run.xpath("w:rPr/w:vertAlign[@w:val='superscript']") else run.text
