"""Drives admission and the join through seeded schedules of shuffles, repeats, lag and crashes.

The model is the Kafka driver's: one input log, a committed floor, and a verdict sent before its log
entry. It leaves out the read-back of sent verdicts, so a repeat here must be identical.
"""

import random
from collections import defaultdict, deque

from tests.support.rig import Echo
from verdictgate.events import Feedback, Hit, Hits, Query
from verdictgate.flow.admission import Admission
from verdictgate.flow.decided import Judgement, next_entry
from verdictgate.flow.join import Join, Settle
from verdictgate.flow.records import Remark, Reply, Reservation, Submitted, Timeout
from verdictgate.protection.defences import Defences

CORE = Echo(orphan_ttl_s=1e9)
DEFENCES = Defences(CORE.policy)
KEYS = [("a", "1"), ("a", "2"), ("b", "1")]
SCHEDULES = 3_000


class World:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.log, self.store, self.sent = [], {}, defaultdict(set)
        self.committed = self.now_ms = 0
        self.restart()

    def restart(self):
        self.join = Join(CORE.policy, self.recall, {})
        self.position, self.docket, self.publishing = self.committed, deque(), {}

    def recall(self, key):
        return self.store[key].dossier if key in self.store else None

    def consume(self):
        if self.position < len(self.log):
            effects = self.join.apply(self.log[self.position], self.position, self.now_ms)
            self.docket += [effect for effect in effects if isinstance(effect, Settle)]
            self.position += 1

    def decide(self):
        if self.docket and self.docket[0].key not in self.publishing:
            settle = self.docket.popleft()
            case = settle.dossier.case()
            judged = Judgement(case, CORE.decide(case)) if settle.has_new_hits else None
            entry = next_entry(self.store.get(settle.key), settle.dossier, judged, self.now_ms)
            self.publishing[settle.key] = settle, entry
            if entry.is_news:
                self.sent[settle.key, entry.verdict.revision].add(entry.verdict)

    def record(self):
        if self.publishing:
            settle, entry = self.publishing.pop(self.dice.choice(list(self.publishing)))
            self.store[settle.key] = entry
            self.join.settled(settle)

    def commit(self):
        self.committed = self.position if self.join.floor is None else self.join.floor

    def tick(self):
        self.now_ms += self.dice.randrange(600)
        self.log += self.join.due("hits", self.now_ms, 10)

    def play(self, arrivals):
        steps = [self.consume] * 4 + [self.decide, self.record, self.commit, self.tick] * 2
        for arrival in arrivals:
            self.log.append(arrival)
            for step in self.dice.choices([*steps, self.restart], k=self.dice.randrange(12)):
                step()
        while self.committed < len(self.log):
            for step in steps:
                step()


def arrivals(dice):
    made = []
    for tenant, name in KEYS:
        submitted = Submitted.of(Query(id=name, tenant=tenant, text="?"), 0)
        made.append(Admission(CORE.policy, DEFENCES).admit(submitted, 0).admitted)
        made.append(Reservation.of(submitted.query, 0))
        made.append(Remark(feedback=Feedback(query_id=name, tenant=tenant, kind="wrong"), at_ms=0))
        for channel in dice.sample(["live", "rag"], dice.choice([0, 1, 2, 2])):
            found = Hits(query_id=name, tenant=tenant, hits=(Hit(text=channel + tenant + name),))
            made.append(Reply.of(channel, found, 0))
    made += dice.sample(made, 3)
    dice.shuffle(made)
    return made


def answer(key, log):
    """From the replies in this stretch of the log."""
    replies = [arrival for arrival in log if isinstance(arrival, Reply) and arrival.key == key]
    return "+".join(sorted({reply.hits.hits[0].text for reply in replies})) or None


def test_every_schedule_gives_each_query_one_history_of_verdicts_and_loses_nothing():
    for seed in range(SCHEDULES):
        world = World(seed)
        world.play(arrivals(world.dice))
        log = world.log
        assert all(len(versions) == 1 for versions in world.sent.values()), seed
        for key in KEYS:
            ends = (n for n, r in enumerate(log) if isinstance(r, Timeout) and r.key == key)
            (first,) = world.sent[key, 0]
            assert first.answer == answer(key, log[: next(ends, len(log))]), seed
            last = world.store[key]
            assert last.verdict.answer == answer(key, log), seed
            assert world.sent[key, last.verdict.revision] == {last.verdict}, seed
            assert len(last.feedback) == 1, seed
        assert (world.join.open_count, world.join.floor) == (0, None), seed
