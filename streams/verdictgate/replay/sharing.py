"""Letting two policies share the neural models' work, which is most of the cost of a case."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from time import process_time
from typing import Any, TypeVar, cast

from verdictgate.inference import CrossEncoder, Entailer, Entailment, Reading

T = TypeVar("T")


@dataclass(slots=True)
class SharedWork:
    done: dict[Hashable, tuple[Any, float]] = field(default_factory=dict)
    """For the case in hand: each call of a model, with its result and its CPU seconds."""
    saved_s: float = 0
    """The CPU time that all the repeated calls would have taken."""
    passages: int = 0
    """How many passages have been asked for, repeats included."""

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T:
        call = work, arguments
        if call in self.done:
            self.saved_s += self.done[call][1]
        else:
            started_s = process_time()
            self.done[call] = work(*arguments), process_time() - started_s
        return cast(T, self.done[call][0])


class SharedEncoder:
    def __init__(self, encoder: CrossEncoder, shared: SharedWork) -> None:
        self.name = encoder.name
        self._read, self._shared = encoder.read, shared

    def read(self, question: str, passages: Sequence[str]) -> list[Reading]:
        self._shared.passages += len(passages)
        return [self._shared.once(self._read, question, (passage,))[0] for passage in passages]


class SharedEntailer(Entailer):
    def __init__(self, entailer: Entailer, shared: SharedWork) -> None:
        self._entailer, self._shared = entailer, shared

    def count_tokens(self, premise: str, claim: str) -> int:
        return self._entailer.count_tokens(premise, claim)

    def judge(self, premise: str, claim: str) -> Entailment | None:
        return self._shared.once(self._entailer.judge, premise, claim)
