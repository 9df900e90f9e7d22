"""From a text to a model's tokens.

A multilingual vocabulary takes 300 MB and a second to load in `tokenizers`. So an int8 model keeps
it as a SentencePiece file, which gives the same tokens in a fifth of the memory.
"""

from base64 import b64decode
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

import orjson
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

WORDS, PIECES, MARKERS = "tokenizer.json", "pieces.model", "markers.json"


class Tokens(NamedTuple):
    ids: list[int]
    spans: list[tuple[int, int]]
    """Where each token starts and ends in the text, in code points."""

    def first(self, count: int) -> "Tokens":
        return Tokens(self.ids[:count], self.spans[:count])

    def last(self, count: int) -> "Tokens":
        return Tokens(self.ids[-count:], self.spans[-count:])


class Markers(NamedTuple):
    """The ids that a model expects around and between two texts."""

    opening: list[int]
    between: list[int]
    closing: list[int]
    second_type: int
    """The type id from the second text on. Until then it is 0."""

    @classmethod
    def of(cls, tokenizer: Tokenizer) -> Self:
        """Read them off a sample pair: they are the ids that belong to neither text."""
        pair = tokenizer.encode("a", "b")
        first, second = ([n for n, s in enumerate(pair.sequence_ids) if s == i] for i in (0, 1))
        ids = pair.ids
        between, closing = ids[first[-1] + 1 : second[0]], ids[second[-1] + 1 :]
        return cls(ids[: first[0]], between, closing, pair.type_ids[-1])

    @property
    def ids(self) -> list[int]:
        return self.opening + self.between + self.closing


class Vocabulary(Protocol):
    markers: Markers

    def tokens(self, text: str) -> Tokens:
        """With no markers: a "[SEP]" in a text is only text."""


class HubVocabulary:
    """Any tokenizer in Hugging Face's format."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        self._tokenizer, self.markers = tokenizer, Markers.of(tokenizer)

    def tokens(self, text: str) -> Tokens:
        found = self._tokenizer.encode(encodable(text), add_special_tokens=False)
        # A Unigram vocabulary finds its markers in plain text even so, as in HTML's "</s>".
        ids, spans, markers = found.ids, found.offsets, self.markers.ids
        kept = [place for place, number in enumerate(ids) if number not in markers]
        return Tokens([ids[place] for place in kept], [spans[place] for place in kept])


class PieceVocabulary:
    """A Unigram vocabulary, as `write_vocabulary` converted it. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(model_file=str(folder / PIECES))
        self.markers = Markers(**orjson.loads((folder / MARKERS).read_bytes()))

    def tokens(self, text: str) -> Tokens:
        found = self._pieces.encode(encodable(text), return_type="offset_mapping")
        return Tokens(found["ids"], [_as_published(text, *span) for span in found["offsets"]])


def _as_published(text: str, start: int, end: int) -> tuple[int, int]:
    """A piece's span as the published tokenizer gives it, which is what the ranker learnt from.

    SentencePiece counts the space before a word as part of its first piece. It also gives an empty
    span to a bare word mark, and to all but the last of the pieces that one character expands to,
    as ℃ does to ° and C. Each of those covers the character that it stands before.
    """
    start = end - len(text[start:end].lstrip())
    return start, end if start < end else min(end + 1, len(text))


def encodable(text: str) -> str:
    """Swap each lone surrogate, which tokenizers refuse, for one "?", so offsets hold."""
    return text.encode(errors="replace").decode()


def open_vocabulary(folder: Path) -> Vocabulary:
    """What `write_vocabulary` wrote."""
    if (folder / PIECES).exists():
        return PieceVocabulary(folder)
    return HubVocabulary(Tokenizer.from_file(str(folder / WORDS)))


def write_vocabulary(tokenizer: Path, folder: Path) -> None:
    published = tokenizer.read_bytes()
    described = orjson.loads(published)
    if described["model"]["type"] == "Unigram":
        markers = HubVocabulary(Tokenizer.from_buffer(published)).markers
        (folder / MARKERS).write_bytes(orjson.dumps(markers._asdict()))
        (folder / PIECES).write_bytes(_as_sentencepiece(described))
    else:
        (folder / WORDS).write_bytes(published)


def _as_sentencepiece(described: dict[str, Any]) -> bytes:
    """The pieces keep their order, and so their ids."""
    from sentencepiece import sentencepiece_model_pb2

    model = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    kinds = {token["id"]: "CONTROL" for token in described["added_tokens"] if token["special"]}
    kinds[described["model"]["unk_id"]] = "UNKNOWN"
    for number, (piece, score) in enumerate(described["model"]["vocab"]):
        model.pieces.add(piece=piece, score=score, type=kinds.get(number, "NORMAL"))
    steps = described["normalizer"].get("normalizers", [described["normalizer"]])
    [table] = (step["precompiled_charsmap"] for step in steps if step["type"] == "Precompiled")
    model.normalizer_spec.precompiled_charsmap = b64decode(table)
    return bytes(model.SerializeToString())
