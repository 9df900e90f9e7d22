"""A recording: gzipped JSON Lines, each a case with what came of it. Any command can read it."""

import gzip
from collections.abc import Iterable
from typing import IO, Literal

from verdictgate.events import Case, Event, Expectation, Feedback, Verdict


class Recorded(Event):
    """What came of a case in the gateway."""

    format: Literal[1] = 1
    asked_ms: int
    """When the query arrived, in epoch milliseconds."""
    verdict: Verdict
    """The revision that stands."""
    feedback: tuple[Feedback, ...] = ()
    inexact: bool = False
    """Whether masking has altered the case since the verdict was reached."""


class PastCase(Case):
    """A line of a recording, or a plain case with or without a label."""

    recorded: Recorded | None = None
    expect: Expectation | None = None

    def bare(self) -> Case:
        given = self.model_fields_set & Case.model_fields.keys()
        return Case(**{name: getattr(self, name) for name in given})


def write_recording(cases: Iterable[PastCase], file: IO[bytes]) -> int:
    """Returns how many cases were written."""
    written = 0
    with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) as stream:
        for case in cases:
            stream.write(case.to_json(exclude_none=True) + b"\n")
            written += 1
    return written
