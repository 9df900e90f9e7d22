"""HTML. Its blocks are the text that a browser shows."""

from collections.abc import Iterator
from typing import Any

import lxml.html

from verdictgate.knowledge.errors import DocumentError
from verdictgate.knowledge.formats.blocks import Block, one_line, raised, table

MAX_SPAN = 100

_UNSEEN = (
    "//head|//script|//style|//template|//noscript|//nav|//body/footer|//svg|//rt|//*[@hidden]"
    "|//*[contains(translate(@style, ' ', ''), 'display:none')]"
)
_STRUCK_OUT = "//del|//s|//strike|//*[contains(@style, 'line-through')]"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CONTAINERS = frozenset(
    """address article aside blockquote body center details div fieldset figcaption figure footer
    form header hr main p section summary td th""".split()  # noqa: SIM905
)
_LISTS = ("ul", "ol", "dl")
_STRUCTURE = (*_CONTAINERS, *_HEADINGS, *_LISTS, "table", "pre")
_LAYS_OUT = "|".join(f".//td//{tag}" for tag in ("table", "h1", "h2", "h3"))
_NOT_BOLD = ".//text()[normalize-space()][not(ancestor::b or ancestor::strong)]"
_BREAK = "\u2028"  # Stands for <br> while the source's own line breaks are taken out.


def read_html(text: str) -> Iterator[Block]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # The parser refuses a document with no element.
    root: Any = lxml.html.document_fromstring(text.encode() + b"<p></p>", parser)
    if root.xpath("//meta[@name='roles' or @name='role' or @name='tenant']"):
        raise DocumentError("a <meta> tag restricts nothing; move it to a side file")
    if title := one_line(root.findtext("head/title") or ""):
        yield Block("heading", title)
    _make_text_read_as_shown(root)
    yield from _inside(root)


def _make_text_read_as_shown(root: Any) -> None:
    for element in root.xpath(f"{_UNSEEN}|{_STRUCK_OUT}"):
        element.drop_tree()
    for element in root.xpath("//sup/descendant-or-self::*[text()]"):
        element.text = raised(element.text or "")
    for element in root.iter("br", "li", "dt", "dd"):
        element.text = _BREAK + (element.text or "")
    for element in root.iter(*_STRUCTURE):
        element.tail = " " + (element.tail or "")


def _inside(container: Any) -> Iterator[Block]:
    run = [container.text or ""]
    bold = container.tag == "p" and not container.xpath(_NOT_BOLD)
    for child in container:
        if next(child.iter(*_STRUCTURE), None) is None:
            run.append(child.text_content())
        else:
            yield Block("paragraph", _lines("".join(run)))
            yield from _block(child)
            run = []
        run.append(child.tail or "")
    yield Block("paragraph", _lines("".join(run)), bold=bold)


def _block(element: Any) -> Iterator[Block]:
    if element.tag in _HEADINGS:
        yield Block("heading", one_line(element.text_content()), int(element.tag[1]))
    elif element.tag in _LISTS:
        yield Block("list", _lines(element.text_content()))
    elif element.tag == "pre":
        yield Block("code", element.text_content().replace(_BREAK, "\n").strip())
    elif element.tag == "table" and not element.xpath(_LAYS_OUT):
        yield table(_rows(element))
    else:
        yield from _inside(element)


def _rows(element: Any) -> Iterator[list[str]]:
    """A cell that spans rows stands in each of them, since a row may be quoted alone."""
    spanning: list[tuple[int, str, int]] = []
    for number, row in enumerate(element.xpath("caption|tr|*/tr")):
        cells = [
            (cell.text_content(), number + _span(cell) - 1) for cell in row.xpath("td|th") or [row]
        ]
        for column, text, last_row in spanning:
            cells.insert(column, (text, last_row))
        spanning = [(at, text, last) for at, (text, last) in enumerate(cells) if last > number]
        yield [text for text, _ in cells]


def _span(cell: Any) -> int:
    rows = cell.get("rowspan", "").strip()
    return min(int(rows), MAX_SPAN) if rows.isdecimal() else 1


def _lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.split(_BREAK))))
