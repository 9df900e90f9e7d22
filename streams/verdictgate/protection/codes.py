"""What protection reports in a verdict."""

from collections.abc import Iterable

from verdictgate.events import Code


class Cut(Code):
    """For `degraded`."""

    SOURCE_OPEN = "source_breaker_open", "The named source has been failing and was not asked."
    BACKUP = "backup_source", "The named source was asked in place of a failing one."
    MODEL_OPEN = "model_breaker_open", "The named model has been failing and was not run."
    MODEL_FAILED = "model_failed", "The named model raised an error on this case."
    SOURCE_SHED = "source_shed", "The named source was not asked, to shed load."
    FEWER_SOURCES = "fewer_sources", "Under load, only one source of each channel is asked."
    TOP_RESULT = "top_result", "The neural model read a third as much as usual, from the top."
    NO_NEURAL = "no_neural", "Cheap features stood in for the neural model."


class Reuse(Code):
    """For `reasons`."""

    CACHED_HITS = "cached_hits", "The named source's hits are those it gave for an earlier query."


class Guard(Code):
    """For `reasons`. Each means that live search was off for the query."""

    REPEATS = "guard_repeats", "One IP address sent too many similar queries."
    LISTED_TERM = "guard_listed_term", "The query holds a listed term."
    JARGON = "guard_jargon", "The query is mostly the organisation's own jargon."
    IRRELEVANT = "guard_irrelevant", "The user keeps marking live results irrelevant."
    INTERNAL_ONLY = "guard_internal_only", "The conversation asked for internal material only."
    SENSITIVE_ROLE = "guard_sensitive_role", "The user has a sensitive role."


_GUARDS = frozenset(Guard)


def is_guarded(reasons: Iterable[str]) -> bool:
    return not _GUARDS.isdisjoint(reasons)
