"""The arguments and flags that several commands take. Kafka's are in `broker`."""

from pathlib import Path
from typing import Annotated, Any

import typer

DATA_DIR = Path(".verdictgate")


def input_file(holds: str) -> Any:
    says = f"{holds} The file may be .gz, and - is standard input."
    return typer.Argument(metavar="FILE", help=says, allow_dash=True)


def gate(says: str, *names: str, **bounds: Any) -> Any:
    panel = "Gates: the exit status is 1 if one is broken"
    return typer.Option(*names, help=says, rich_help_panel=panel, **bounds)


CasesArgument = Annotated[Path, input_file("Cases: JSON Lines, a JSON array or one object.")]
PolicyOption = Annotated[
    Path | None, typer.Option("--policy", help="A policy file, as `verdictgate init` writes.")
]
DataDirOption = Annotated[
    Path, typer.Option(help="Holds the decided cases, the knowledge base and pages' snapshots.")
]
PortOption = Annotated[int, typer.Option(help="0 takes a free one.", min=0, max=65535)]
