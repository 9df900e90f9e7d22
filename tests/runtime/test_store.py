import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.rig import Echo
from verdictgate.events import Case
from verdictgate.flow.admission import Admission
from verdictgate.flow.cases import submission
from verdictgate.flow.decided import Decided
from verdictgate.flow.dossier import Dossier
from verdictgate.runtime.cases.dossiers import OpenDossiers
from verdictgate.runtime.errors import GatewayError
from verdictgate.runtime.store import LogRead, Store
from verdictgate.runtime.vitals import WEDGED_EXIT_STATUS


def entry(name, text="R", **fields):
    core = Echo()
    case = Case.parse({"query": {"id": name, "text": "?"}, "rag": [{"text": text}]})
    admitted = Admission(core.policy).admit(submission(case, core.policy, 0), 0).admitted
    dossier = Dossier().with_query(admitted)
    return Decided(dossier=dossier, verdict=core.decide(dossier.case()), **{"at_ms": 0} | fields)


def test_the_highest_sequence_stands_and_for_one_sequence_the_first(tmp_path):
    first, second, rival = entry("q"), entry("q", "S", sequence=1), entry("q", "T", sequence=1)
    with closing(Store(tmp_path / "db")) as store:
        entries = [first, second, rival, first]
        store.put(entries, LogRead([made.encode() for made in entries], offsets={3: 9}))
    with closing(Store(tmp_path / "db")) as store:
        assert (list(store), store.log_offsets()) == ([second], {3: 9})


def test_each_revision_is_kept_and_heard_of_once_until_its_query_is_pruned(tmp_path):
    first, second = entry("q"), entry("q", "S", sequence=2)
    remarked = entry("q", sequence=1, is_news=False)
    with closing(Store(tmp_path / "db")) as store:
        store.put([first, remarked, first])
        assert store.since(0, limit=9, max_bytes=10**6) == [(1, first), (2, remarked)]
        assert store.since(0, limit=9, max_bytes=1) == [(1, first)]
        store.put([second, second])
        assert store.since(2, limit=9, max_bytes=10**6) == [(3, second)]
        assert store.revisions(first.key) == [first, second]
        store.prune(before_ms=1, limit=5)
        store.put([first])
        assert store.since(0, limit=9, max_bytes=10**6) == [(4, first)]


def test_pruning_takes_only_what_is_older(tmp_path):
    with closing(Store(tmp_path / "db")) as store:
        store.put([entry("old", at_ms=9), entry("new", at_ms=10)])
        assert store.prune(before_ms=10, limit=5) == 1
        assert [decided.key.query_id for decided in store] == ["new"]


def test_a_newer_schema_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(GatewayError, match="schema version 2"):
        Store(tmp_path / "db")


def test_the_shelf_gives_back_what_did_not_fit_in_memory():
    dossiers = {made.key: made.dossier for made in (entry(f"q{n}") for n in range(10))}
    with closing(OpenDossiers(memory_bytes=10_000)) as kept:
        kept.update(dossiers)
        kept.update(dossiers)
        assert dict(kept) == dossiers
        kept.clear()
        assert not kept


def test_a_process_whose_event_loop_is_stuck_exits():
    script = """
import asyncio, time
from verdictgate.runtime.vitals import Vitals

async def main():
    guard = asyncio.create_task(Vitals(stall_s=0.1).guard())
    await asyncio.sleep(0)
    time.sleep(60)

asyncio.run(main())
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ended.returncode == WEDGED_EXIT_STATUS
    assert "no progress in the event loop" in ended.stderr
