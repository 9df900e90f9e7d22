"""A report, for the terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from verdictgate.evaluation.figures import DECIMALS, Figures, Outcome
from verdictgate.evaluation.report import Report
from verdictgate.text.terminal import printable


def tables(report: Report) -> Iterator[RenderableType]:
    yield Text(f"Policy {report.policy}, models {report.model}\n")
    yield side_by_side("Figures", {"all": report.figures, **report.by_language})
    yield _table(
        ("By rule", "cases", "answered", "precision"),
        (
            (rule, row.cases, row.answered, row.precision if row.answered else None)
            for rule, row in report.by_rule.items()
        ),
    )
    yield _table(
        ("Reliability", "answers", "confidence", "precision"),
        (
            (f"{row.low:.1f} to {row.high:.1f}", row.answers, row.confidence, row.precision)
            for row in report.reliability
        ),
    )
    if report.ablations:
        yield side_by_side("Ablations", {"policy": report.figures, **report.ablations})
    if report.worst:
        yield Text("Worst cases", style="bold")
        yield from map(_failure, report.worst)


def side_by_side(title: str, columns: Mapping[str, Figures]) -> Table:
    values = [asdict(column) for column in columns.values()]
    measured = (name for name, value in values[0].items() if value is not None)
    return _table((title, *columns), ((name, *(v[name] for v in values)) for name in measured))


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(head[0], box=box.SIMPLE)
    for name in head[1:]:
        table.add_column(name, justify="right")
    for row in rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.{DECIMALS}f}"
    return "-" if value is None else str(value)


def _failure(outcome: Outcome) -> Text:
    result = f"answered at {outcome.confidence:.2f} by {outcome.rule}: {outcome.answer}"
    lines = (
        f"{outcome.query_id}: {outcome.question}",
        f"  expected: {' | '.join(outcome.expected) if outcome.answerable else 'no answer'}",
        f"  {result}" if outcome.answer else f"  declined: {', '.join(outcome.reasons)}",
    )
    return Text("\n" + "\n".join(map(printable, lines)))
