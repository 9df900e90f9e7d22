"""The two settings of Python itself that decide how long a verdict can be held up."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

SWITCH_S = 0.001
"""How long the core keeps the GIL from the event loop, which needs it after each system call."""
YOUNG_OBJECTS = 2_000
"""Most that a case makes are freed before this many have gathered, and so are never examined."""


@contextmanager
def tuned_for_serving() -> Iterator[None]:
    """Enter it once all is loaded: what exists by then is left out of every garbage collection."""
    switch_s, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(SWITCH_S)
    gc.set_threshold(YOUNG_OBJECTS)
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(switch_s)
