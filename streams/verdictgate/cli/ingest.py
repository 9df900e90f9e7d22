"""`verdictgate ingest`."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from verdictgate.cli.console import fail
from verdictgate.cli.flags import DATA_DIR, DataDirOption, PolicyOption

if TYPE_CHECKING:
    from verdictgate.knowledge import Report


def ingest(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Markdown, text, HTML, PDF and DOCX files.")
    ],
    data_dir: DataDirOption = DATA_DIR,
    policy: PolicyOption = None,
    tenant: Annotated[str | None, typer.Option(help="Whose documents these are.")] = None,
    roles: Annotated[
        list[str] | None,
        typer.Option(help="Who may read the documents that name no roles, as in hr,finance."),
    ] = None,
    domain: Annotated[str | None, typer.Option(help="For documents that name none.")] = None,
    valid_from: Annotated[str | None, typer.Option(help="A date, such as 2027-01-01.")] = None,
    valid_until: Annotated[str | None, typer.Option(help="The last day that they hold.")] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Drop the --roles of an earlier ingest.")
    ] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Take the folder's units out of the base instead.")
    ] = False,
) -> None:
    """Bring the knowledge base up to date with a folder. Labels given here are remembered."""
    from verdictgate.knowledge import DocumentError, KnowledgeBase, KnowledgeError, Labels
    from verdictgate.policy import load_policy

    if public and roles:
        fail("give --public or --roles, not both")
    if not (forget or folder.is_dir()):
        fail(f"{folder} is not a folder")
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # Its warnings name no file.
    given = {"tenant": tenant, "domain": domain, "roles": ",".join(roles) if roles else None}
    now = datetime.now(UTC)
    try:
        flags = Labels.of(given | {"valid_from": valid_from, "valid_until": valid_until})
        with KnowledgeBase(data_dir, load_policy(policy)) as base, _progress_bars() as progress:
            if forget:
                report = base.forget(folder, now)
            else:
                report = base.ingest(folder, now, flags, public=public, progress=progress)
    except (DocumentError, KnowledgeError) as error:
        fail(error)
    _tell(report)
    raise typer.Exit(1 if report.problems else 0)


@contextmanager
def _progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    tasks: dict[str, TaskID] = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage)
        bars.update(tasks[stage], completed=done, total=total)

    with Progress(*columns, console=Console(stderr=True)) as bars:
        yield show


def _tell(report: Report) -> None:
    notes = [f"left out {problem}" for problem in report.problems]
    if kinds := Counter(path.suffix.lower() or "no suffix" for path in report.other_files):
        listed = ", ".join(f"{kind} ({count})" for kind, count in kinds.most_common())
        notes.append(f"files of other kinds were not read: {listed}")
    notes += (
        f"{path} is gone, but its units are still cited; ingest it with --forget to retire them"
        for path in report.missing_folders
    )
    for note in notes:
        typer.echo(f"verdictgate: {note}", err=True)
    if labels := report.labels.model_dump_json(exclude_none=True).strip("{}"):
        typer.echo(f"Labels of this folder: {labels}")
    typer.echo(
        f"Documents: {report.documents} ({report.unchanged} unchanged), "
        f"{len(report.problems)} left out. "
        f"Units: {report.added} added, {report.edited} edited, {report.removed} removed."
    )
