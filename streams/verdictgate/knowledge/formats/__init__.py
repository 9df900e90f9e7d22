"""Reading each kind of file into blocks: headings, paragraphs, lists and tables."""

from collections.abc import Collection

from w3lib.encoding import html_body_declared_encoding, read_bom

from verdictgate.knowledge.errors import DocumentError
from verdictgate.knowledge.formats.blocks import Block, as_meant
from verdictgate.knowledge.formats.html import read_html
from verdictgate.knowledge.formats.markdown import read_markdown
from verdictgate.knowledge.formats.pdf import read_pdf
from verdictgate.knowledge.formats.plain import read_text
from verdictgate.knowledge.formats.word import read_docx
from verdictgate.knowledge.labels import Labels, opens_with_access_key, split_front_matter

__all__ = ["SUFFIXES", "Block", "decode", "read_document"]

_TEXT = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".txt": read_text,
    ".html": read_html,
    ".htm": read_html,
}
_BINARY = {".pdf": read_pdf, ".docx": read_docx}
SUFFIXES = frozenset({*_TEXT, *_BINARY})


def read_document(
    data: bytes, suffix: str, encoding: str | None, ignored: Collection[str]
) -> tuple[Labels, list[Block]]:
    try:
        if suffix in _BINARY:
            return Labels(), _read_binary(data, suffix)
        text = decode(data, encoding or _declared(data, suffix))
        labels, body = split_front_matter(text, ignored)
        return labels, list(as_meant(_TEXT[suffix](body)))
    except DocumentError:
        raise
    except Exception as error:  # On a damaged file, the parsers raise errors of every kind.
        raise DocumentError(f"not a readable {suffix} file: {error}") from error


def decode(data: bytes, encoding: str | None = None) -> str:
    """Never by guessing: a wrong guess would be quoted as the document's words."""
    try:
        text = data.decode(read_bom(data)[0] or encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise DocumentError(
            f"not {error.encoding}; save it as UTF-8, or give it a side file with, say, "
            "`encoding: gb18030`"
        ) from None
    if "\0" in text:
        raise DocumentError("it holds NUL characters; take them out, or save it as UTF-8")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _read_binary(data: bytes, suffix: str) -> list[Block]:
    blocks = list(as_meant(_BINARY[suffix](data)))
    if opens_with_access_key("\n".join(block.text for block in blocks)):
        raise DocumentError("`roles` or `tenant` restricts nothing here; move it to a side file")
    return blocks


def _declared(data: bytes, suffix: str) -> str | None:
    return html_body_declared_encoding(data) if _TEXT[suffix] is read_html else None
