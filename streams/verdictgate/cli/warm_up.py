"""`verdictgate warm-up`."""

from typing import Annotated

import typer

from verdictgate.cli.console import fail
from verdictgate.cli.flags import PolicyOption

EntailmentOption = Annotated[
    bool, typer.Option("--entailment", help="Also the large models that check claims and drafts.")
]
EmbedderOption = Annotated[
    bool, typer.Option("--embedder", help="Also the knowledge base's model.")
]


def warm_up(
    policy: PolicyOption = None,
    entailment: EntailmentOption = False,
    embedder: EmbedderOption = False,
) -> None:
    """Download and prepare the policy's models now, so that nothing later needs the network."""
    from verdictgate.deciding import Decider
    from verdictgate.inference import load_embedder
    from verdictgate.policy import load_policy

    rules = load_policy(policy)
    try:
        Decider(rules).warm_up(entailment=entailment)
        if embedder:
            load_embedder(rules.knowledge.embedder, rules.models)
    except Exception as error:
        fail(f"cannot load the models: {error}")
    typer.echo("The models are ready.", err=True)
