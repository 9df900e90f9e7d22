"""`verdictgate export`."""

from pathlib import Path
from typing import Annotated

import typer

from verdictgate.cli.console import fail


def export(folder: Annotated[Path, typer.Argument(help="Where to write the graphs.")]) -> None:
    """Rebuild the weightless graphs of the shipped models. Needs sentence-transformers."""
    from verdictgate.inference.loading import require_sentence_transformers
    from verdictgate.inference.shipped import SHIPPED_MODELS

    require_sentence_transformers()
    from verdictgate.inference.export import export_graph

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for model in SHIPPED_MODELS:
            target = folder / model.graph.name
            target.write_bytes(export_graph(model).SerializeToString())
            typer.echo(target)
    except OSError as error:
        fail(error)
