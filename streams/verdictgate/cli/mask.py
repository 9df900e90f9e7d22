"""`verdictgate mask`."""

from pathlib import Path
from typing import Annotated

import typer

from verdictgate.cli.console import print_event
from verdictgate.cli.flags import PolicyOption, input_file

TextsArgument = Annotated[Path, input_file('Lines of {"id", "text"}.')]


def mask(file: TextsArgument, policy: PolicyOption = None) -> None:
    """Mask the personal data in texts, and print each with its spans in the text as sent."""
    from verdictgate.events import EventFile
    from verdictgate.masking import MaskedText, Masker, RawText
    from verdictgate.policy import load_policy

    masker = Masker(load_policy(policy))
    lines = EventFile(file, RawText)
    for line in lines:
        print_event(MaskedText.of(line, masker.spans(line.text)))
    raise typer.Exit(1 if lines.bad else 0)
