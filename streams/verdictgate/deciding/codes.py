"""The codes for drafts, lost sources and follow-ups."""

from verdictgate.events import Code


class Missing(Code):
    """The first layer of a draft's checks. The other two are in `verification`."""

    UNCITED = "existence_uncited", "A claim cites nothing."
    UNKNOWN = "existence_unknown", "A claim cites a hit that is not among those retrieved."
    VERSION = "existence_version", "A claim cites a version that is not the one in force."
    EXPIRED = "existence_expired", "A claim cites a hit that is not in force."
    RESTRICTED = "existence_restricted", "A claim cites a hit outside the user's roles."
    LOST = "existence_lost", "A claim cites a hit that is dead, changed or withdrawn."
    UNUSABLE = "existence_unusable", "A claim cites a hit that is blocked or empty."
    TAINTED = "existence_tainted", "A claim rests on advertising or on instructions to a model."


class Drafting(Code):
    CHECKED = "draft_checked", "The answer is a draft, less the claims that did not pass."
    FEW_SOURCES = "draft_few_sources", "A claim has fewer sources than the domain's `min_sources`."
    OUTRANKED = "draft_outranked", "The draft rests on a hit whose value lost to another."
    GENERATED = "generated", "The generator wrote the answer, and every claim passed."
    OFF_QUESTION = "draft_off_question", "The generator's draft does not answer the question."
    RETRIED = "generator_retried", "The generator's first draft failed, and it was asked again."
    NEEDS_REVIEW = "needs_review", "The generator failed its checks twice. A person should look."


class Lost(Code):
    DEAD = "source_dead", "A hit's page answers 404 or 410, so the hit was not used."
    CHANGED = "source_changed", "A hit's page no longer holds its quote, so it was not used."
    WITHDRAWN = "source_withdrawn", "A hit was withdrawn and was not used."


class FollowUp(Code):
    ANSWERED = "follow_up", "The verdict gives the present state of an earlier one."
    REVISED = "follow_up_revised", "That earlier verdict has been corrected since it was sent."
    UNKNOWN = "follow_up_unknown", "There is no earlier verdict that this user may see."


class Deferred(Code):
    """For `degraded`."""

    HELD = "claims_held", "Claims were not checked in time and are left out. A revision may follow."
    UNCHECKED = "claims_unchecked", "The answer holds marked claims that are not checked yet."
    NOT_GENERATED = "generator_skipped", "The generator was not asked, so the answer is verbatim."
    GENERATOR_FAILED = "generator_failed", "The generator gave no draft, for the named cause."
    GENERATOR_FALLBACK = "generator_fallback", "The fallback model wrote the draft."
    LINKS = "links_distrusted", "Link checks are set aside, so every citation is unverified."
    BAD_HIT = "hit_unreadable", "A hit was left out, since the named field has a bad value."
