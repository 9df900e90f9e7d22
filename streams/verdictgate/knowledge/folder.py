"""Finding a folder's documents, and the side files that label them."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from verdictgate.knowledge.errors import DocumentError
from verdictgate.knowledge.formats import SUFFIXES, decode
from verdictgate.knowledge.labels import Labels, read_keys

MAX_FILE_MB = 50
FOLDER_LABELS = "_folder"

# Notepad adds `.txt` to the name that it is given, and Windows then hides it.
_SIDE_FILE = re.compile(r"(?P<stem>.+)\.ya?ml(?:\.txt)?", re.I)
_RESTRICTION = re.compile(r"^(?:\{\s*)?\"?(?:roles?|tenant)\"?[ \t]*[:：=]", re.I | re.M)


@dataclass(frozen=True)
class Found:
    path: Path
    side_files: tuple[Path, ...]
    """From the outermost folder's to its own."""
    strays: tuple[Path, ...]
    """Side files that restrict no document, and may have been meant for this one."""

    def labels(self, outer: Labels, ignored: Collection[str]) -> Labels:
        for file in self.side_files:
            try:
                outer = Labels.of(read_keys(decode(read_file(file))), ignored).within(outer)
            except DocumentError as error:
                raise DocumentError(f"{file}: {error}") from None
        return outer


class Survey:
    """One walk through a folder. Hidden files and editors' lock files are passed over."""

    def __init__(self, root: Path) -> None:
        self.documents: list[Found] = []
        self.problems: list[tuple[Path, str]] = []
        self.other_files: list[Path] = []
        self._walk(root, (), ())

    def _walk(self, folder: Path, sides: tuple[Path, ...], strays: tuple[Path, ...]) -> None:
        try:
            paths = sorted(p for p in folder.iterdir() if not p.name.startswith((".", "~$")))
        except OSError as error:
            self.problems.append((folder, error.strerror or str(error)))
            return
        folders = list(filter(_is_folder, paths))
        side_files = _side_files(paths)
        files = sorted(set(paths).difference(folders, *side_files.values()))
        documents = list(filter(_is_document, files))
        self.other_files += [path for path in files if not _is_document(path)]

        known = {FOLDER_LABELS, *(name for path in documents for name in _names(path))}
        unclaimed = _strays_by_kind({s: f for s, f in side_files.items() if s not in known})
        sides = (*sides, *side_files.get(FOLDER_LABELS, ()))
        strays = (*strays, *unclaimed.get(None, ()))
        for path in documents:
            own = [side for name in _names(path) for side in side_files.get(name, ())]
            near = unclaimed.get(path.suffix.lower(), ())
            self.documents.append(Found(path, (*sides, *own), (*strays, *near)))
        for inner in folders:
            self._walk(inner, sides, strays)


def read_file(path: Path) -> bytes:
    try:
        if path.is_symlink():  # Its target may be restricted by a side file that lies beside it.
            raise DocumentError("links are not followed; put a copy here")
        if not path.is_file():
            raise DocumentError("not a regular file")
        if path.stat().st_size > MAX_FILE_MB << 20:
            raise DocumentError(f"it is over {MAX_FILE_MB} MB; split it")
        return path.read_bytes()
    except OSError as error:
        raise DocumentError(error.strerror) from None


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path) and not path.is_symlink()  # noqa: PTH112 (it never raises)


def _is_document(path: Path) -> bool:
    """A link to a folder counts, so that it is named as left out."""
    return path.suffix.lower() in SUFFIXES or os.path.isdir(path)  # noqa: PTH112


def _names(document: Path) -> tuple[str, str]:
    return document.stem.casefold(), document.name.casefold()


def _side_files(paths: list[Path]) -> dict[str, list[Path]]:
    """By the name of what they label."""
    found: dict[str, list[Path]] = {}
    for path in paths:
        if (name := _SIDE_FILE.fullmatch(path.name)) and not _is_folder(path):
            found.setdefault(name["stem"].casefold(), []).append(path)
    return found


def _strays_by_kind(unclaimed: dict[str, list[Path]]) -> dict[str | None, list[Path]]:
    """By the suffix of the document that each was meant for, or None where its name has none."""
    found: dict[str | None, list[Path]] = {}
    for name, side_files in unclaimed.items():
        kind = suffix if (suffix := Path(name).suffix) in SUFFIXES else None
        found.setdefault(kind, []).extend(filter(_restricts, side_files))
    return found


def _restricts(side_file: Path) -> bool:
    """By its look, since a file with a mistake in its name may have one in its YAML too."""
    try:
        return _RESTRICTION.search(decode(read_file(side_file))) is not None
    except DocumentError:
        return False
