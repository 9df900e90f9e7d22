"""Seeded traffic through whole rollouts, reviewed again and again."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from random import Random

import pytest

from verdictgate.events import Feedback, Query, Verdict
from verdictgate.policy import Policy
from verdictgate.policy.release import Rollout
from verdictgate.rollout import PolicyText, Release, Tallies, Trial, arm_for, review

POLICY = Policy()
TEXT = PolicyText(text="", fingerprint="p")
PLAN = Rollout(min_stage_time=timedelta(0))
WRONG, HELPFUL = ((Feedback(query_id="q", kind=kind),) for kind in ("wrong", "helpful"))


@dataclass(frozen=True)
class Habits:
    wrong: float = 0.05
    refuses: float = 0.2
    fails: float = 0.002
    took_ms: float = 50
    rated: float = 1


@cache
def query_of(user, domain="news"):
    return Query(id="q", text="Who?", domain=domain, user={"id": f"u{user}"})


@cache
def verdict_of(arm, answered):
    said = {"status": "grounded", "answer": "A"} if answered else {"status": "insufficient"}
    return Verdict(query_id="q", tenant="t", confidence=0, policy="p", model="m", arm=arm, **said)


def trial(random, query, now_ms, arm, habits):
    failed = random.random() < habits.fails
    verdict = verdict_of(arm, not failed and random.random() >= habits.refuses)
    opinion = WRONG if random.random() < habits.wrong else HELPFUL
    feedback = opinion if random.random() < habits.rated else ()
    took_ms = habits.took_ms * random.lognormvariate(0, 0.4)
    return Trial(query, now_ms, verdict, feedback, failed, took_ms)


def roll_out(seed, stable, candidate, plan=PLAN, queries=40_000, grumbler=0.0):
    """The last change. `grumbler` is the share of traffic from one user who calls all wrong."""
    random, tallies = Random(seed), Tallies()
    release = Release(stable=TEXT).start(TEXT, plan, seed, "simulated")
    for now_ms in range(seed, seed + queries):
        grumbles = random.random() < grumbler
        query = query_of(-1 if grumbles else random.randrange(5000))
        arm = arm_for(query, now_ms, release, POLICY)
        habits = candidate if arm == "candidate" else stable
        habits = replace(habits, wrong=1) if grumbles else habits
        tallies.replace(None, trial(random, query, now_ms, arm, habits), release.candidate, POLICY)
        if now_ms % 100 == 0 and not (release := review(release, tallies, now_ms + 1)).candidate:
            break
    return release.changes[-1]


def test_an_identical_candidate_reaches_everyone_even_where_both_arms_are_over_the_limit():
    habits = Habits(wrong=0.25)
    ends = Counter(roll_out(seed, habits, habits).action for seed in range(20))
    assert ends == {"finish": 20}


def test_one_busy_user_who_calls_everything_wrong_rolls_nothing_back():
    ends = [roll_out(seed, Habits(), Habits(), queries=1500, grumbler=0.2) for seed in range(20)]
    assert not [end.cause for end in ends if end.action == "abort"]


@pytest.mark.parametrize(
    ("stable", "candidate", "cause"),
    [
        (Habits(), Habits(wrong=0.3), "false alarms"),
        (Habits(), Habits(refuses=0.45), "refused"),
        (Habits(rated=0.2), Habits(rated=0.2, wrong=0.4), "of those rated"),
        (Habits(), Habits(fails=0.06), "extra errors"),
        (Habits(), Habits(took_ms=125), "extra slow"),
    ],
)
def test_a_harmful_candidate_is_rolled_back_in_the_first_stage(stable, candidate, cause):
    for seed in range(6):
        end = roll_out(seed, stable, candidate)
        assert end.outcome == "withdrawn at stage 1 of 3, 20%"
        assert cause in end.cause


def test_a_candidate_that_is_worse_but_under_the_limit_goes_through():
    assert roll_out(0, Habits(wrong=0.02), Habits(wrong=0.08)).action == "finish"


@pytest.mark.parametrize(
    ("candidate", "keys"),
    [
        (Habits(wrong=1), {"min_sample": 2000}),
        (Habits(), {"auto_promote": False}),
        (Habits(), {"min_stage_time": timedelta(hours=1)}),
    ],
)
def test_nothing_happens_before_its_time(candidate, keys):
    assert roll_out(0, Habits(), candidate, PLAN.model_copy(update=keys), 5000).action == "start"


def tallies_of(trials, candidate):
    tallies = Tallies()
    for each in trials:
        tallies.replace(None, each, candidate, POLICY)
    return tallies


def test_late_feedback_counts_as_if_it_had_always_been_there_and_survives_json():
    random = Random(0)
    candidate = Release(stable=TEXT).start(TEXT, PLAN, 0, "").candidate
    rated = [trial(random, query_of(n), n, "candidate", Habits()) for n in range(200)]
    tallies = tallies_of((replace(t, feedback=()) for t in rated), candidate)
    for late in reversed(rated):
        tallies.replace(replace(late, feedback=()), late, candidate, POLICY)
    assert tallies == tallies_of(rated, candidate)
    assert Tallies.model_validate_json(tallies.model_dump_json()) == tallies


def test_traffic_that_the_candidate_could_not_have_had_is_not_counted():
    candidate = Release(stable=TEXT).start(TEXT, PLAN, 10, "").candidate
    verdict = verdict_of("stable", answered=True)
    trials = [Trial(query_of(1, "finance"), 20, verdict), Trial(query_of(1), 9, verdict)]
    assert tallies_of(trials, candidate) == Tallies()
