"""Making a recording fit to share."""

from collections.abc import Mapping
from hashlib import blake2b
from secrets import token_bytes
from typing import Any

from verdictgate.masking import Masker
from verdictgate.policy.masking import MaskingKeys
from verdictgate.replay.recording import PastCase
from verdictgate.text.markup import strip_markup

_PROSE = {"text", "title", "history", "sub_queries", "answer", "quote", "value"}
_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")  # So that no alias looks like a number.
_OURS = {"time", "checked_at", "policy", "model", "sha256"}
"""Fields that the gateway writes, whose digits might be taken for personal data."""


class Disguise:
    """Masks every class of personal data, whatever the gateway's policy let through.

    It goes through every string of a case, so that a field added later is covered too. Who asked
    becomes an alias that is the same throughout one recording; its key is never kept.
    """

    def __init__(self) -> None:
        self._masker = Masker(MaskingKeys())
        self._key = token_bytes(32)

    def __call__(self, case: PastCase) -> PastCase:
        fields = case.model_dump(mode="json", exclude_none=True)
        # The core reads none of these, so the verdict still follows from the case.
        for holder, name in _who(fields):
            if name in holder:
                holder[name] = self._alias(holder[name])
        masked = self._masked(fields, "")
        # A follow-up holds the hashes of an earlier case's hits, which cannot be checked here.
        if masked != fields or case.observed.earlier:
            recorded = masked["recorded"]
            recorded["inexact"] = True
            for verdict in (recorded["verdict"], masked["observed"].get("earlier", {})):
                for citation in verdict.get("citations", ()):
                    citation["sha256"] = ""  # It would confirm a guess at what was masked.
        return PastCase.parse(masked)

    def _masked(self, value: Any, name: str) -> Any:
        match value:
            case dict():
                return {self._name(key): self._masked(item, key) for key, item in value.items()}
            case list():
                return [self._masked(item, name) for item in value]
            case str() if name in _PROSE:
                return self._prose(value)
            case str() if name.endswith("url"):
                return self._masker.mask_url(value)
            case str() if name not in _OURS:
                return self._name(value)
        return value

    def _prose(self, text: str) -> str:
        """Markup can split a number or hold an address, so a text with either loses its markup."""
        plain = strip_markup(text).text or text
        masked = self._masker.mask(plain)
        is_clean = masked == plain and (plain == text or not self._masker.spans(text))
        return text if is_clean else masked

    def _name(self, name: str) -> str:
        """Names must stay distinct, which one placeholder for all would undo."""
        return self._alias(name) if self._masker.spans(name) else name

    def _alias(self, name: str) -> str:
        digest = blake2b(name.encode(), key=self._key, digest_size=8).hexdigest()
        return "anon-" + digest.translate(_AS_LETTERS)


def _who(case: Mapping[str, Any]) -> list[tuple[dict[str, str], str]]:
    query, feedback = case["query"], case["recorded"]["feedback"]
    user = query["user"]
    return [(user, "id"), (user, "ip"), *((event, "session") for event in (query, *feedback))]
