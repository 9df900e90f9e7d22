"""Telling Chinese from English."""

import re
from typing import Literal

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
_HAN = re.compile(f"[{HAN}]")
_HAN_WIDTH = 3


def has_han(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


def language_of(text: str) -> Language:
    """Chinese once a quarter of the meaning is, so a name in passing does not decide."""
    if not has_han(text):
        return "en"
    return "zh" if _HAN_WIDTH * len(_HAN.findall(text)) >= width(text) / 4 else "en"


def width(text: str) -> int:
    """Length on one scale for both languages: a Chinese character says as much as three letters."""
    return len(text.encode())
