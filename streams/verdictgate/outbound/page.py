"""Whether a page holds a quote: the same words and figures, however they are typeset."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from lxml import etree

from verdictgate.outbound.exchange import Response
from verdictgate.verification.quotes import parts_of, tokens_of

MAX_DEPTH = 1_024
"""The parser searches the open elements for each end tag, so depth multiplies its time."""

_FEED_BYTES = 16_384
_UNSEEN = ("script", "style", "template", "noscript", "rt")
_STRUCK_OUT = ("del", "s", "strike")
_BLOCKS = {
    *("article", "aside", "body", "footer", "form", "header", "main", "nav", "section", "title"),
    *("address", "blockquote", "br", "button", "details", "div", "hr", "p", "pre", "summary"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "dd", "dl", "dt", "li", "ol", "option", "ul"),
    *("caption", "figcaption", "figure", "table", "td", "th", "tr"),
}


@dataclass(frozen=True, slots=True)
class Page:
    tokens: str
    """With a space before and after each."""

    @classmethod
    def read(cls, reply: Response) -> Self | None:
        """None where there is no text to go by: a PDF, an image, a shell for scripts."""
        if not (reply.is_html or reply.content_type.startswith("text/")):
            return None
        tokens = tokens_of(_shown(reply.text()) if reply.is_html else reply.text())
        return cls(tokens) if tokens.strip() else None

    def holds(self, quote: str) -> bool:
        """The parts of a quote that has ellipses must all be there, in order."""
        parts = parts_of(quote)
        position = 0
        for part in parts:
            if (found := self.tokens.find(part, position)) < 0:
                return False
            position = found + len(part) - 1
        return bool(parts)


class _Reader:
    """Takes the parser's events. Its tree would lose what follows a stray `</html>`."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._open: Counter[str] = Counter()
        self._has_body = False
        self.depth = 0

    def start(self, tag: str, _attributes: object) -> None:
        self._cross(tag, +1)

    def end(self, tag: str) -> None:
        self._cross(tag, -1)

    def data(self, text: str) -> None:
        if not any(self._open[tag] for tag in _UNSEEN + _STRUCK_OUT):
            self._pieces.append(text)
            self._has_body |= not self._open["title"] and not text.isspace()

    def close(self) -> str:
        return "".join(self._pieces) if self._has_body else ""

    def _cross(self, tag: str, step: int) -> None:
        self._open[tag] += step
        self.depth += step
        if tag in _BLOCKS:
            self._pieces.append(" ")


def _shown(html: str) -> str:
    """All the text, not the main part alone: a quote that moves to a side bar has not gone."""
    reader, source = _Reader(), html.encode()
    # The stubs ask for every method of a target, though lxml takes any subset.
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    for start in range(0, len(source) + 1, _FEED_BYTES):
        parser.feed(source[start : start + _FEED_BYTES])
        if reader.depth > MAX_DEPTH:
            return ""
    return str(parser.close())
