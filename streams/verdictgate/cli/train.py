"""`verdictgate train`."""

from pathlib import Path
from typing import Annotated

import typer

from verdictgate.cli.console import fail
from verdictgate.cli.flags import CasesArgument, PolicyOption


def train(
    file: CasesArgument,
    out: Annotated[Path, typer.Option(help="The folder to write the model and its card to.")],
    policy: PolicyOption = None,
    from_scratch: Annotated[
        bool,
        typer.Option(
            "--from-scratch",
            help="Start from nothing, with generated cases beside yours, as the shipped model did. "
            "Without this, the policy's model is adapted.",
        ),
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 1,
    force: Annotated[bool, typer.Option("--force", help="Replace a model in the folder.")] = False,
) -> None:
    """Train a ranker on labelled cases, or on a recording that holds feedback."""
    from rich.console import Console
    from rich.progress import track

    from verdictgate.api import gather
    from verdictgate.evaluation.tables import side_by_side
    from verdictgate.events import EventFile, LabelledCase
    from verdictgate.policy import load_policy
    from verdictgate.protection.defences import Defences
    from verdictgate.replay.labels import labelled_cases
    from verdictgate.replay.recording import PastCase
    from verdictgate.training.recipe import MIN_CASES, train_into

    if out.is_dir() and any(out.iterdir()) and not force:
        fail(f"{out} is not empty; give --force to replace the model in it")
    rules, lines = load_policy(policy), EventFile(file, PastCase)
    defences = Defences(rules)
    cases = [
        LabelledCase(**dict(gather(case, rules, defences)), expect=case.expect)
        for case in labelled_cases(lines)
    ]
    if len(cases) < MIN_CASES:
        fail(f"{file} has {len(cases)} cases with `expect` or feedback; {MIN_CASES} are needed", 1)
    try:
        out.mkdir(parents=True, exist_ok=True)
        results = train_into(
            out,
            cases,
            rules,
            source=file.name,
            from_scratch=from_scratch,
            seed=seed,
            progress=lambda cases, stage: track(cases, stage, console=Console(stderr=True)),
        )
    except OSError as error:
        fail(error, 1)
    Console().print(side_by_side("On cases left out of training", results))
    typer.echo(f"Wrote {out}. Use it with `models: {{folder: {out}}}` in a policy.")
    raise typer.Exit(1 if lines.bad else 0)
