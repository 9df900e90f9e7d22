"""`verdictgate schemas`."""

from pathlib import Path
from typing import Annotated

import typer

from verdictgate.cli.console import write_file


def schemas(
    root: Annotated[Path, typer.Option(help="The folder to put schemas/ and docs/ in.")] = Path(),
) -> None:
    """Write the JSON Schemas, the AsyncAPI document and the reference page."""
    from verdictgate.reference import generated_files

    for name, text in generated_files().items():
        write_file(root / name, text)
        typer.echo(root / name)
