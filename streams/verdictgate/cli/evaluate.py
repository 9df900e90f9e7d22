"""`verdictgate evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from verdictgate.cli.console import fail, write_file
from verdictgate.cli.flags import CasesArgument, PolicyOption, gate


def _share(says: str) -> Any:
    return gate(says, min=0, max=1)


def evaluate(
    file: CasesArgument,
    policy: PolicyOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    plot: Annotated[
        Path | None, typer.Option(help="Draw precision against coverage in this SVG file.")
    ] = None,
    ablations: Annotated[
        bool, typer.Option("--ablations", help="Compare with simpler ways of deciding.")
    ] = False,
    worst: Annotated[int, typer.Option(min=0, help="How many failures to show.")] = 5,
    min_f1: Annotated[float | None, _share("Of precision and recall.")] = None,
    min_precision: Annotated[float | None, _share("Right answers, of those given.")] = None,
    min_recall: Annotated[float | None, _share("Right answers, of answerable cases.")] = None,
    min_conflicts_found: Annotated[float | None, _share("Of labelled conflicts.")] = None,
    max_wrong_answers: Annotated[float | None, _share("Of all cases.")] = None,
    max_false_conflicts: Annotated[float | None, _share("Of cases labelled clean.")] = None,
    max_calibration_error: Annotated[float | None, _share("Expected, over ten bins.")] = None,
    max_answer_chars: Annotated[float | None, gate("The mean length.", min=0)] = None,
) -> None:
    """Decide cases that carry an `expect`, and report how often the verdicts are right."""
    import orjson
    from rich.console import Console, Group

    from verdictgate.evaluation.plot import precision_coverage_svg
    from verdictgate.evaluation.report import evaluate as measure
    from verdictgate.evaluation.tables import tables
    from verdictgate.events import EventFile, LabelledCase
    from verdictgate.policy import load_policy

    cases = EventFile(file, LabelledCase)
    report = measure(cases, load_policy(policy), shown=worst, curve=bool(plot), ablations=ablations)
    if not report.figures.cases:
        fail(f"{file} holds no labelled case", 1)
    if as_json:
        typer.echo(orjson.dumps(report))
    else:
        Console().print(Group(*tables(report)))
    if plot:
        write_file(plot, precision_coverage_svg(report))
    minimum = {
        "f1": min_f1,
        "precision": min_precision,
        "recall": min_recall,
        "conflicts_found": min_conflicts_found,
    }
    maximum = {
        "wrong_answers": max_wrong_answers,
        "false_conflicts": max_false_conflicts,
        "calibration_error": max_calibration_error,
        "mean_answer_chars": max_answer_chars,
    }
    if breaches := list(report.breaches(minimum, maximum)):
        fail("; ".join(breaches), 1)
    raise typer.Exit(1 if cases.bad else 0)
