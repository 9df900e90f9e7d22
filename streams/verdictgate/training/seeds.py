"""The seed files that cases are generated from. `models/seeds/README.md` gives their notation."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict

from verdictgate.inference import SHIPPED
from verdictgate.text.language import Language

Genre = Literal["web", "handbook"]


def _templates(block: str) -> list[str]:
    return [line.replace(r"\n", "\n") for line in block.splitlines()]


Lines = Annotated[tuple[str, ...], BeforeValidator(_templates)]


class _Seed(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class Topic(_Seed):
    """A kind of fact, and the ways in which people ask for it, state it and talk around it."""

    about: str
    """A few words for titles."""
    subject: str
    value: str
    ask: Lines
    answer: Lines
    near: Lines
    """On topic, without the value. These also serve as an answer's neighbouring sentences."""
    unknown: Lines
    """Says that the value is not known or is elsewhere, so never stands beside an answer."""

    @property
    def yearly(self) -> bool:
        """Whether the same subject has another value in another year."""
        return all("{y}" in question for question in self.ask)


class Dressing(_Seed):
    """What surrounds a passage in one genre."""

    titles: Lines
    boilerplate: Lines
    junk: Lines


class _CommonFile(_Seed):
    version: Literal[1]
    dates: Lines
    sites: Lines
    dressing: dict[Genre, Dressing]
    lists: dict[str, str]


class _TopicFile(_Seed):
    version: Literal[1]
    genre: Genre
    topics: dict[str, Topic]


@dataclass(frozen=True)
class Seeds:
    """All that is written for one language."""

    common: _CommonFile
    topics: tuple[tuple[str, Genre, Topic], ...]


@cache
def load_seeds(language: Language) -> Seeds:
    folder = SHIPPED / "seeds" / language
    common = _CommonFile.model_validate(yaml.safe_load((folder / "common.yaml").read_bytes()))
    files = [
        _TopicFile.model_validate(yaml.safe_load(path.read_bytes()))
        for path in sorted(folder.glob("topics-*.yaml"))
    ]
    topics = [(name, file.genre, topic) for file in files for name, topic in file.topics.items()]
    return Seeds(common, tuple(topics))
