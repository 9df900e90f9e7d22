"""`verdictgate verify`."""

from pathlib import Path
from typing import Annotated

import typer

from verdictgate.cli.console import print_event
from verdictgate.cli.flags import PolicyOption, input_file

ClaimsArgument = Annotated[Path, input_file('Lines of {"id", "claim", "source"}.')]


def verify(file: ClaimsArgument, policy: PolicyOption = None) -> None:
    """Check whether each source supports its claim, and print one result a line."""
    from verdictgate.events import EventFile
    from verdictgate.events.claims import SourcedClaim
    from verdictgate.inference import ModelError
    from verdictgate.policy import load_policy
    from verdictgate.verification import Verifier

    verifier = Verifier(load_policy(policy))
    lines = EventFile(file, SourcedClaim)
    for line in lines:
        try:
            check = verifier.check(line.claim, line.source)
        except ModelError:  # It would fail every other claim too.
            raise
        except Exception as error:  # One claim must not cost the others their results.
            lines.reject(f"could not be checked: {type(error).__name__}: {error}")
        else:
            print_event(check.as_event(line.id))
    raise typer.Exit(1 if lines.bad else 0)
