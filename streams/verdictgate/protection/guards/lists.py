"""The files that the guards' keys name. They are read once, when a policy takes effect."""

from dataclasses import dataclass, field
from pathlib import Path

import yaml
from pydantic import TypeAdapter, ValidationError

from verdictgate.events.base import Names
from verdictgate.policy.loading import PolicyError, read_policy_text
from verdictgate.policy.protection import GuardKeys

Roles = dict[str, dict[str, Names]]
"""By tenant, then by user id."""


@dataclass(frozen=True, slots=True)
class Lists:
    terms: tuple[str, ...] = ()
    glossary: tuple[str, ...] = ()
    roles: Roles = field(default_factory=dict)


def load_lists(keys: GuardKeys) -> Lists:
    """Raises `PolicyError`: a guard must not run without the list it was promised."""
    return Lists(
        terms=_entries(keys.terms_file) if keys.terms_file else (),
        glossary=_entries(keys.glossary_file) if keys.glossary_file else (),
        roles=_roles(keys.roles_file) if keys.roles_file else {},
    )


def _entries(path: Path) -> tuple[str, ...]:
    lines = map(str.strip, read_policy_text(path).splitlines())
    return tuple(line for line in lines if line and not line.startswith("#"))


def _roles(path: Path) -> Roles:
    try:
        # This loader leaves every value a string, so user 007 does not become user 7.
        document = yaml.load(read_policy_text(path), yaml.BaseLoader)
        return TypeAdapter(Roles).validate_python(document or {})
    except yaml.YAMLError as error:
        raise PolicyError(f"{path}: {error}") from None
    except ValidationError as error:
        at = "".join(f"{step}: " for step in error.errors()[0]["loc"])
        raise PolicyError(f"{path}: {at}write roles as `tenant: {{user: [role]}}`") from None
