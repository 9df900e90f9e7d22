"""How commands print, write files and fail."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import typer

from verdictgate.text.terminal import printable

if TYPE_CHECKING:
    from verdictgate.events import Event


def fail(message: object, status: int = 2) -> NoReturn:
    typer.echo(f"verdictgate: {message}", err=True)
    raise typer.Exit(status)


def show(text: str, **style: Any) -> None:
    """Prints text that others wrote, which must not drive the terminal."""
    typer.secho("\n".join(map(printable, text.expandtabs().split("\n"))), **style)


def print_event(event: Event) -> None:
    """One line of JSON, in UTF-8 whatever the locale."""
    sys.stdout.buffer.write(event.to_json() + b"\n")
    sys.stdout.buffer.flush()


def write_file(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        fail(f"cannot write {path}: {error.strerror}")
