"""Reading a policy file, with errors that name the line to fix."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import get_args

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from verdictgate.policy.section import Section
from verdictgate.policy.whole import Policy

MAX_VALUES = 200_000

Location = tuple[str | int, ...]


class PolicyError(ValueError):
    """A policy that cannot be used. Each line of the message is `file:line: key: cause`."""


def load_policy(path: Path | None) -> Policy:
    """Read a policy file, or give the default for None. Raises `PolicyError`."""
    if path is None:
        return Policy()
    return parse_policy(read_policy_text(path), path.absolute().parent, str(path))


def read_policy_text(path: Path) -> str:
    """A policy file, or a list that one names. Raises `PolicyError`."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise PolicyError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise PolicyError(f"{path}: the file is not UTF-8") from None


def parse_policy(text: str, folder: Path, name: str) -> Policy:
    """Its paths count from `folder`, and errors call it `name`. Raises `PolicyError`."""
    document, lines = _read(text, name)
    try:
        return Policy.model_validate(document, context={"folder": folder})
    except ValidationError as error:
        problems = (_describe(problem, lines) for problem in _root_causes(error.errors()))
        raise PolicyError("\n".join(f"{name}:{problem}" for problem in problems)) from None
    except (OSError, RuntimeError) as error:  # As for `~nobody/file`, or too long a name.
        raise PolicyError(f"{name}: a path cannot be used: {error}") from None


def _read(text: str, name: str) -> tuple[object, dict[Location, int]]:
    try:
        # A few lines of aliases can stand for billions of values.
        lines = dict(islice(_lines(yaml.compose(text, yaml.SafeLoader), ()), MAX_VALUES + 1))
        if len(lines) > MAX_VALUES:
            raise ValueError(f"more than {MAX_VALUES:,} values; keep long lists in `trust_lists`")
        document = yaml.safe_load(text)
    except RecursionError:
        raise PolicyError(f"{name}: a value is nested too deeply, or holds itself") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise PolicyError(f"{name}:{line}: {cause}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise PolicyError(f"{name}: {error}") from None
    if not isinstance(document, dict | None):
        raise PolicyError(f"{name}:1: a policy is a mapping, such as `whitelist: [gov]`")
    return document or {}, lines


def _lines(node: yaml.Node | None, at: Location) -> Iterator[tuple[Location, int]]:
    """The line of every key and list item. YAML would let a repeated key hide the first."""
    if isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            yield (*at, index), item.start_mark.line + 1
            yield from _lines(item, (*at, index))
    elif isinstance(node, yaml.MappingNode):
        seen: dict[str, int] = {}
        for key, value in node.value:
            here = (*at, name := str(key.value))
            if name in seen:
                cause = f"{_dotted(here)}: already set on line {seen[name]}"
                raise yaml.MarkedYAMLError(problem=cause, problem_mark=key.start_mark)
            seen[name] = key.start_mark.line + 1
            yield here, seen[name]
            yield from _lines(value, here)


def _root_causes(problems: list[ErrorDetails]) -> list[ErrorDetails]:
    """A bad item also makes pydantic call its list too short."""
    parents = {problem["loc"][:-1] for problem in problems}
    return [p for p in problems if p["type"] != "too_short" or p["loc"] not in parents]


def _describe(problem: ErrorDetails, lines: dict[Location, int]) -> str:
    at = problem["loc"]
    line = next((lines[at[:n]] for n in range(len(at), 0, -1) if at[:n] in lines), 1)
    cause = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "tuple_type":
        cause = "Input should be a list"
    elif problem["type"] == "extra_forbidden":
        close = get_close_matches(str(at[-1]), _keys_at(at[:-1]), n=1)
        cause = f"unknown key; did you mean {close[0]}?" if close else "unknown key"
    return f"{line}: {_dotted(at)}: {cause}" if at else f"{line}: {cause}"


def _keys_at(at: Location) -> list[str]:
    section: type[Section] = Policy
    for step in at:
        for name, field in section.model_fields.items():
            if step == (field.alias or name):
                section = next(sections_in(field.annotation), section)
    return [field.alias or name for name, field in section.model_fields.items()]


def sections_in(annotation: object) -> Iterator[type[Section]]:
    """The sections that a field holds: itself, or in a list, a mapping or a union."""
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation
    for argument in get_args(annotation):
        yield from sections_in(argument)


def _dotted(at: Location) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in at).lstrip(".")
