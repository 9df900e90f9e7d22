"""`verdictgate init`."""

from pathlib import Path
from typing import Annotated

import typer

from verdictgate.cli.console import fail, write_file


def init(
    file: Annotated[
        Path, typer.Argument(help="Where to write it; - is standard output.", allow_dash=True)
    ] = Path("policy.yaml"),
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
) -> None:
    """Write the default policy, with a comment on every key."""
    from verdictgate.reference import commented_policy

    if str(file) == "-":
        typer.echo(commented_policy().encode(), nl=False)
    elif file.exists() and not force:
        fail(f"{file} exists; give --force to replace it")
    else:
        write_file(file, commented_policy())
        typer.echo(f"Wrote {file}. Use it with --policy {file}")
