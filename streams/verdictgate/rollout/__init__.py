"""Gray release, as state machines with no clock and no I/O.

state    what all workers share: the policies, the stage, the switch, and why each changed
arms     which policy decides a query
tallies  what each arm did, from the log of decided cases
contrast whether one arm's rate is above the other's by more than chance
review   what the tallies call for: roll back, promote or wait
status   what an administrator is shown
"""

from verdictgate.rollout.arms import arm_for
from verdictgate.rollout.review import review
from verdictgate.rollout.state import PolicyText, Release, RolloutError
from verdictgate.rollout.tallies import Tallies, Trial

__all__ = [
    "PolicyText",
    "Release",
    "RolloutError",
    "Tallies",
    "Trial",
    "arm_for",
    "review",
]
