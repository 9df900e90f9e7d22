"""A report in sentences and tables, which the terminal and the page both show."""

from collections.abc import Iterator
from typing import NamedTuple

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from verdictgate.replay.report import Report, Share, Slice
from verdictgate.text.terminal import printable

_ASPECTS = {
    "answer": "Another answer",
    "winner": "Another winner",
    "rule": "Another rule",
    "status": "Another status",
    "refused": "Newly refused",
    "answered": "Newly answered",
}


class Grid(NamedTuple):
    head: list[str]
    rows: list[list[str]]


def headline(report: Report) -> str:
    return f"{report.changed:,} of {report.cases:,} cases changed"


def remarks(report: Report) -> Iterator[str]:
    candidate, baseline, recorded = report.candidate, report.baseline, report.recorded
    against = f"policy {baseline.policy}" if baseline else "the recorded verdicts"
    yield f"Policy {candidate.policy} against {against}."
    if report.changed_keys:
        yield f"Keys that differ: {', '.join(report.changed_keys)}."
    if recorded.verdicts:
        checked = "baseline" if baseline else "policy"
        yield (
            f"The {checked} gives {recorded.differences:,} differences "
            f"from the {recorded.verdicts:,} recorded verdicts, field by field."
        )
    if recorded.foreign:
        yield f"{recorded.foreign:,} of those were made by another policy or other models."
    if recorded.inexact:
        yield (
            f"{recorded.inexact:,} cases were altered by masking: "
            "only status, answer and winner were checked."
        )
    if not baseline and (recorded.foreign or recorded.inexact):
        yield "To see the effect of one change alone, give --baseline."


def grids(report: Report, *, wide: bool) -> Iterator[Grid]:
    overall = report.overall
    shares = {"Changed": overall.changed}
    shares |= {_ASPECTS[aspect]: share for aspect, share in overall.aspects.items()}
    if judged := overall.judged:
        shares |= {f"Gains, of {judged:,} judged": overall.gains, "Losses": overall.losses}
    rows = [[name, f"{share.count:,}", _interval(share)] for name, share in shares.items()]
    yield Grid(["All cases", "cases", "share (95% interval)"], rows)
    for name, groups in report.by.items():
        cells = {group: _cells(part, bool(judged), wide) for group, part in groups.items()}
        head = [f"By {name}", *next(iter(cells.values()))]
        yield Grid(head, [[group, *row.values()] for group, row in cells.items()])
    for name, moves in report.moves.items():
        yield Grid([name.title(), "cases"], [[move, f"{n:,}"] for move, n in moves.items()])
    costs = {"baseline": report.baseline, "policy": report.candidate}
    rows = [
        [n, f"{c.cpu_ms:.1f}", f"{c.passages_read:.1f}", c.model] for n, c in costs.items() if c
    ]
    yield Grid(["Cost of a case", "CPU ms", "passages read", "models"], rows)
    if made_by := report.recorded.made_by:
        yield Grid(["Recorded under", "cases"], [[who, f"{n:,}"] for who, n in made_by.items()])


def for_terminal(report: Report) -> Iterator[RenderableType]:
    yield Text(f"{headline(report)}.", style="bold")
    yield from map(_printable, remarks(report))
    for head, rows in grids(report, wide=False):
        table = Table(head[0], box=box.SIMPLE, pad_edge=False, collapse_padding=True)
        for name in head[1:]:
            table.add_column(name, justify="right")
        for row in rows:
            table.add_row(*map(_printable, row))
        yield table


def _cells(part: Slice, judged: bool, wide: bool) -> dict[str, str]:
    shares = {str(aspect): share for aspect, share in part.aspects.items() if aspect != "status"}
    if not wide:
        del shares["answered"]
    if judged and wide:
        shares |= {"gains": part.gains, "losses": part.losses}
    cells = {"cases": f"{part.cases:,}", "changed": _interval(part.changed)}
    return cells | {
        name: f"{share.count:,}" + (f"\n{_bounds(share)}" if wide else "")
        for name, share in shares.items()
    }


def _interval(share: Share) -> str:
    return f"{share.share:.1%} {_bounds(share)}"


def _bounds(share: Share) -> str:
    return f"({100 * share.low:.1f}–{share.high:.1%})"


def _printable(text: str) -> Text:
    """A tenant's name must not reach the terminal as markup or escape sequences."""
    return Text(printable(text))
