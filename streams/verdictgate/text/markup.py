"""Taking highlight markup and HTML out of a hit without losing the way back to its offsets."""

import html
import re
from bisect import bisect_right
from dataclasses import dataclass

# Only real tag names: `List<T>` and `a < b` in a technical document are text.
_INLINE = "a|abbr|b|big|code|del|em|font|hl|i|img|ins|mark|s|small|span|strong|sub|sup|u|wbr"
_CELL = "td|th"
_BLOCK = (
    "article|blockquote|body|br|caption|dd|div|dl|dt|h[1-6]|hr|html|li|ol|p|pre|section|table|"
    "tbody|tfoot|thead|tr|ul"
)
_ATTRIBUTES = r"(?:\s+[\w:-]+=[^<>]{0,2000})?\s?/?>"
_MARKUP = re.compile(
    rf"</?(?:{_INLINE}){_ATTRIBUTES}"
    rf"|(?P<cell></(?:{_CELL})>\s{{0,200}})|<(?:{_CELL}){_ATTRIBUTES}"
    rf"|(?P<block></?(?:{_BLOCK}){_ATTRIBUTES})"
    r"|<!--(?s:(?!<!--).)*?-->|<(?:script|style)>(?s:(?!<script|<style).)+?</(?:script|style)>"
    r"|(?P<entity>&(?:[a-z][a-z0-9]{1,30}|#\d{1,7}|#x[0-9a-f]{1,6});)",
    re.IGNORECASE,
)
_VERBATIM = -1  # In place of an origin's end: the piece was copied character for character.


@dataclass(frozen=True, slots=True)
class Plain:
    """Text less its markup, as pieces that each know where they were in the original."""

    text: str
    _starts: list[int]
    _origins: list[tuple[int, int]]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The narrowest slice of the original that gives `text[start:end]`."""
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, at: int) -> tuple[int, int]:
        piece = bisect_right(self._starts, at) - 1
        start, end = self._origins[piece]
        if end != _VERBATIM:
            return start, end
        start += at - self._starts[piece]
        return start, start + 1


def strip_markup(original: str) -> Plain:
    """Drop tags and decode entities. A table cell ends in a tab, and a block in a new line."""
    pieces: list[str] = []
    starts: list[int] = []
    origins: list[tuple[int, int]] = []

    def keep(piece: str, origin: tuple[int, int]) -> None:
        if piece:
            starts.append(starts[-1] + len(pieces[-1]) if pieces else 0)
            pieces.append(piece)
            origins.append(origin)

    position = 0
    if "<" in original or "&" in original:
        for found in _MARKUP.finditer(original):
            keep(original[position : found.start()], (position, _VERBATIM))
            position = found.end()
            if (stand_in := _stand_in(found)) == found[0]:
                position = found.start()
            else:
                keep(stand_in, found.span())
    keep(original[position:], (position, _VERBATIM))
    return Plain("".join(pieces), starts, origins)


def _stand_in(found: re.Match[str]) -> str:
    match found.lastgroup:
        case "entity":
            return html.unescape(found[0])
        case "cell":
            return "\t"
        case "block":
            return "\n"
        case _:
            return ""
