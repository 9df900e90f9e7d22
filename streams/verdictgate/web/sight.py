"""What one caller may see of a decided case, whose hits were screened for someone else."""

from verdictgate.deciding.sources import with_ids
from verdictgate.events import CHANNELS, Channel, Hit, Verdict
from verdictgate.flow.decided import Decided
from verdictgate.web.keys import Caller


def hits_seen_by(caller: Caller, entry: Decided) -> list[tuple[Channel, Hit]]:
    """Each has the id that a verdict calls it by."""
    case = with_ids(entry.case)
    return [(c, hit) for c in CHANNELS for hit in case.side(c) or () if caller.sees_hit(hit)]


def sees_every_hit(caller: Caller, entry: Decided) -> bool:
    return all(caller.sees_hit(hit) for reply in entry.dossier.replies for hit in reply.hits.hits)


def as_seen_by(caller: Caller, verdict: Verdict, basis: Decided | None) -> Verdict:
    """A verdict's `roles` cover the hits that it quotes. It may still name others.

    `basis` has those hits: its own entry, or the one that it follows, if that is still kept.
    """
    if basis is None:
        return verdict.model_copy(update={"conflicts": ()})
    if sees_every_hit(caller, basis):
        return verdict
    seen = {(channel, hit.id) for channel, hit in hits_seen_by(caller, basis)}
    names = {name for _, name in seen}
    fields = verdict.model_dump()
    fields["ranking"] = [hit for hit in verdict.ranking if (hit.channel, hit.hit_id) in seen]
    for conflict in fields["conflicts"]:
        for side in conflict["sides"]:
            side["hit_ids"] = [name for name in side["hit_ids"] if name in names]
    return Verdict.model_validate(fields)
