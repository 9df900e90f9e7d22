"""`verdictgate decide`."""

import typer

from verdictgate.cli.console import print_event
from verdictgate.cli.flags import CasesArgument, PolicyOption


def decide(file: CasesArgument, policy: PolicyOption = None) -> None:
    """Decide the cases in a file, and print one verdict a line."""
    from verdictgate import BadInputError, Case, EventFile, Gate
    from verdictgate.inference import ModelError

    gate, cases = Gate(policy), EventFile(file, Case)
    for case in cases:
        try:
            verdict = gate.decide(case)
        except BadInputError as error:
            cases.reject(error)
        except ModelError:  # It would fail every other case too.
            raise
        except Exception as error:  # One case must not cost the others their verdicts.
            cases.reject(f"could not be decided: {type(error).__name__}: {error}")
        else:
            print_event(verdict)
    raise typer.Exit(1 if cases.bad else 0)
