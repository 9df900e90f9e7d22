"""The command line. A command imports what is slow to load only when it runs."""

import atexit
import gc
from typing import Any

import typer
from typer.core import TyperCommand

from verdictgate.cli import dead_letters, rollout
from verdictgate.cli.ask import ask
from verdictgate.cli.console import fail
from verdictgate.cli.decide import decide
from verdictgate.cli.demo import demo
from verdictgate.cli.evaluate import evaluate
from verdictgate.cli.export import export
from verdictgate.cli.ingest import ingest
from verdictgate.cli.init import init
from verdictgate.cli.mask import mask
from verdictgate.cli.publish import publish
from verdictgate.cli.record import record
from verdictgate.cli.replay import replay
from verdictgate.cli.schemas import schemas
from verdictgate.cli.serve import serve
from verdictgate.cli.sources import sources
from verdictgate.cli.train import train
from verdictgate.cli.verify import verify
from verdictgate.cli.warm_up import warm_up


class Command(TyperCommand):
    """What every command does alike."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """Gives each flag a variable: `--data-dir` is VERDICTGATE_DATA_DIR."""
        super().__init__(*args, **kwargs)
        for param in self.params:
            if param.param_type_name == "option":
                flag = max(param.opts, key=len).removeprefix("--")
                param.envvar = f"VERDICTGATE_{flag.upper().replace('-', '_')}"

    def invoke(self, ctx: Any) -> Any:
        """A policy or a model that cannot be loaded is one line, and exit status 2."""
        try:
            return super().invoke(ctx)
        except typer.Exit:
            raise
        except Exception as error:
            from verdictgate.inference import ModelError
            from verdictgate.policy import PolicyError

            if isinstance(error, PolicyError | ModelError):
                fail(error)
            raise


app = typer.Typer(
    help="Decides what to believe when live search and RAG disagree.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    *(decide, serve, publish, demo, verify, mask, ingest, ask, sources, record, replay),
    *(init, warm_up, evaluate, train, export, schemas),
):
    app.command(cls=Command)(command)

letters = typer.Typer(help="List the records that could not be used, and send them again.")
letters.command("list", cls=Command)(dead_letters.list_letters)
letters.command(cls=Command)(dead_letters.resend)
app.add_typer(letters, name="dead-letters", no_args_is_help=True)

release = typer.Typer(help="Try a new policy on a running gateway, a stage at a time.")
for step in (rollout.start, rollout.status, rollout.promote, rollout.abort, rollout.emergency):
    release.command(cls=Command)(step)
app.add_typer(release, name="rollout", no_args_is_help=True)


def main() -> None:
    # Loading makes a great many objects and no garbage. Searching them for it, then and at the
    # exit, would take a tenth of a short command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    app(prog_name="verdictgate")
