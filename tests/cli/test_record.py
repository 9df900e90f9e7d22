import gzip
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from verdictgate.cli import app
from verdictgate.deciding import Decider
from verdictgate.events import Case, EventFile, Feedback
from verdictgate.flow.cases import submission
from verdictgate.flow.decided import Decided
from verdictgate.flow.dossier import Dossier
from verdictgate.flow.records import Admitted
from verdictgate.planning.composing import consider
from verdictgate.policy import Policy
from verdictgate.replay.labels import labelled_cases
from verdictgate.replay.recording import PastCase
from verdictgate.runtime.embedded import STORE_NAME
from verdictgate.runtime.store import Store

FILE = Path("day.jsonl.gz")
DAY_MS = 86_400_000
VAT = "The standard VAT rate is 21%."
SECRETS = "mei@example.com", "13812345678", "</b>5678", "user-7", "session-9", "203.0.113.7"


def entry(name, day=0, feedback=(), hit=None, **query):
    query = {"id": name, "text": "What is the standard VAT rate?", **query}
    case = Case.parse({"query": query, "live": [], "rag": [hit or {"id": "kb", "text": VAT}]})
    submitted = submission(case, Policy(), day * DAY_MS)
    admitted = Admitted(submitted=submitted, awaited=("live", "rag"), wait_ms=0, at_ms=0)
    dossier = Dossier().with_query(admitted)
    for said in feedback:
        dossier = dossier.with_feedback(Feedback(query_id=name, **said))
    verdict = consider(DECIDER, dossier.case()).verdict
    return Decided(dossier=dossier, verdict=verdict, at_ms=-day)


DECIDER = Decider(Policy(masking={"enabled": False}))


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    personal = entry(
        "personal",
        day=3,
        session="session-9",
        user={"id": "user-7", "ip": "203.0.113.7"},
        history=["I am mei@example.com"],
        sub_queries=["What is the standard VAT rate?", "When does mei@example.com retire?"],
        hit={
            "id": "inbox/mei@example.com",
            "text": f"{VAT} ",
            "title": "Call +86 138<b>1234</b>5678 or <a href='mailto:mei@example.com'>us</a>",
            "url": "https://wiki.example/vat?by=mei%40example.com",
        },
        feedback=[{"kind": "wrong", "session": "session-9"}],
    )
    split = [{"kind": "helpful"}, {"kind": "wrong"}]
    store = Store(folder / STORE_NAME)
    store.put(
        [
            entry("liked", feedback=[{"kind": "helpful"}], user={"id": "user-7"}),
            entry("disputed", day=1, tenant="acme", domain="finance", feedback=split),
            entry("chinese", day=2, text="食堂几点开门？"),
            personal,
        ]
    )
    store.close()
    return folder


@pytest.fixture
def record(data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    env = {"VERDICTGATE_DATA_DIR": str(data_dir)}
    return lambda *words, file=FILE: CliRunner().invoke(app, ["record", str(file), *words], env=env)


def ids():
    return [case.query.id for case in EventFile(FILE, PastCase)]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", "liked disputed chinese personal"),
        ("--since 1970-01-02 --until 1970-01-04T08:00+08:00", "disputed chinese"),
        ("--tenant acme --tenant other", "disputed"),
        ("--domain Finance", "disputed"),
        ("--language zh", "chinese"),
        ("--status insufficient", "chinese"),
        ("--with-feedback --arm stable", "liked disputed personal"),
    ],
)
def test_the_chosen_cases_are_recorded_in_the_order_of_asking(record, words, expected):
    assert record(*words.split()).exit_code == 0
    assert ids() == expected.split()
    assert FILE.stat().st_mode & 0o777 == 0o600


def test_a_smaller_sample_is_part_of_a_larger_one(record):
    samples = []
    for share in ("0.5", "0.5", "1"):
        assert record("--sample", share, "--force").exit_code == 0
        samples.append(set(ids()))
    assert samples[0] == samples[1] < samples[2]


def test_a_masked_recording_names_nobody_and_says_which_cases_it_altered(record):
    record()
    plain = gzip.decompress(FILE.read_bytes()).decode()
    digest = list(EventFile(FILE, PastCase))[-1].recorded.verdict.citations[0].sha256
    assert record("--mask", "--force").exit_code == 0
    text = gzip.decompress(FILE.read_bytes()).decode()
    assert "mei@example.com" in plain
    assert [secret for secret in (*SECRETS, "mei%40", digest) if secret in text] == []
    liked, *_, personal = EventFile(FILE, PastCase)
    assert liked.query.user.id == personal.query.user.id
    assert personal.query.session == personal.recorded.feedback[0].session
    assert personal.rag[0].id == personal.recorded.verdict.citations[0].hit_id
    result = CliRunner().invoke(app, ["replay", str(FILE), "--exact", "--json", "out.json"])
    assert result.exit_code == 0, result.output
    assert json.loads(Path("out.json").read_bytes())["recorded"]["inexact"] == 1


def test_feedback_becomes_labels_unless_readers_disagree(record):
    record()
    labels = {case.query.id: case.expect for case in labelled_cases(EventFile(FILE, PastCase))}
    assert {name: (label.answers, label.wrong) for name, label in labels.items()} == {
        "liked": ((VAT,), ()),
        "personal": ((), (VAT,)),
    }


def test_feedback_gives_a_replay_its_gains_and_losses(record):
    record()
    Path("mute.yaml").write_text("min_confidence: 1")
    CliRunner().invoke(app, ["replay", str(FILE), "--policy", "mute.yaml", "--json", "out.json"])
    report = json.loads(Path("out.json").read_bytes())
    assert report["moves"]["grade"] == {"right → declined": 1, "wrong → declined": 1}
    assert [change["effect"] for change in report["changes"]] == ["loss", None, "gain"]
    assert (report["recorded"]["foreign"], report["recorded"]["differences"]) == (4, 3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--since yesterday", "--since takes a time"),
        ("--since 1h --until 2h", "--until must be later"),
        ("--since 1h", "no decided case matches"),
        ("--data-dir nowhere", "does not exist"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_file(record, words, message):
    result = record(*words.split())
    assert result.exit_code
    assert message in result.output
    assert not list(Path().iterdir())


def test_a_recording_is_never_lost_to_a_later_one(record):
    record()
    assert "--force" in record().output
    assert record("--force", "--tenant", "nobody").exit_code == 1
    assert len(ids()) == 4
    assert ".gz" in record(file="day.jsonl").output
