import json
from collections import Counter
from pathlib import Path

import lxml.html
import pytest
from typer.testing import CliRunner

from verdictgate.cli import app
from verdictgate.deciding import Decider
from verdictgate.events import Case
from verdictgate.inference import Entailment
from verdictgate.inference.int8 import Int8Encoder
from verdictgate.policy import Policy
from verdictgate.replay.report import Share

EXAMPLES = Path(__file__).parents[2] / "examples" / "cases.jsonl"
OFFICIAL, CHINESE = map(json.loads, EXAMPLES.read_bytes().splitlines()[:2])
OFFICIAL["rag"] = [{"text": "The standard VAT rate is 19%.", "confidence": 0.9}]
HOSTILE = "</style></h3><script>alert(1)</script><img src=x onerror=alert(1)>[/bold]\x1b[2J"


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("new.yaml").write_text("whitelist: []\nrag_confidence: 0.6")

    def run(*words, cases=(OFFICIAL, CHINESE), policy="new.yaml", **env):
        Path("cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
        return CliRunner().invoke(
            app, ["replay", "cases.jsonl", "--policy", policy, *words], env=env
        )

    Path("block.yaml").write_text("blocklist: [tax.example.gov]")
    return run


def report():
    return json.loads(Path("out.json").read_bytes())


def test_a_change_is_counted_placed_and_explained(replay):
    result = replay("--json", "out.json", policy="block.yaml")
    assert result.exit_code == 0
    assert "1 of 2 cases changed" in result.output
    found = report()
    assert (found["cases"], found["changed"], found["changed_keys"]) == (2, 1, ["blocklist"])
    assert {k: v["changed"]["count"] for k, v in found["by"]["language"].items()} == {
        "en": 1,
        "zh": 0,
    }
    assert found["moves"] == {"winner": {"live → rag": 1}, "rule": {"whitelist → only_rag": 1}}
    (change,) = found["changes"]
    assert "21%" in change["before"]["answer"]
    assert "19%" in change["after"]["answer"]
    assert "Now hit_blocked: A hit's host is on the blocklist." in change["why"]
    assert Path("out.json").stat().st_mode & 0o777 == 0o600


def test_a_policy_against_itself_changes_nothing(replay):
    assert replay("--baseline", "new.yaml", "--max-changed", "0").exit_code == 0


@pytest.mark.parametrize(
    ("right", "gate", "breach"),
    [
        ("21%", "--max-changed 0.5", None),
        ("21%", "--max-changed 0.4", "the share changed is 0.5"),
        ("21%", "--max-refused 0", None),
        ("21%", "--max-losses 0", "the number of losses is 1"),
        ("19%", "--max-losses 0 --max-net-losses -1", None),
        (None, "--max-losses 0", "cannot be measured"),
        (None, "--exact", "cannot be measured"),
        (None, "--max-cpu-ratio 0", "the ratio of CPU times"),
    ],
)
def test_gates_set_the_exit_status(replay, right, gate, breach):
    wrong = "21%" if right == "19%" else "17%"
    case = OFFICIAL | {"expect": right and {"answers": [right], "wrong": [wrong], "conflict": True}}
    result = replay(*gate.split(), cases=[case, CHINESE], policy="block.yaml")
    assert result.exit_code == bool(breach), result.output
    assert (breach or "") in result.stderr


@pytest.mark.parametrize(
    "observed",
    [
        {"level": 3, "degraded": ["no_neural"]},
        {"links": [{"url": OFFICIAL["live"][0]["url"], "quote": "21%", "standing": "dead"}]},
        {"links_distrusted": True},
        {"withdrawals": [{"hit_id": "tax-office"}]},
    ],
)
def test_exact_replay_rests_on_what_the_gateway_observed(replay, observed):
    seen = OFFICIAL | {"observed": observed}
    verdict = Decider(Policy()).decide(Case.parse(seen)).model_dump(mode="json")
    recorded = {"recorded": {"asked_ms": 0, "verdict": verdict | {"revision": 2}}}
    Path("old.yaml").touch()
    assert replay("--exact", cases=[seen | recorded], policy="old.yaml").exit_code == 0
    assert replay("--exact", cases=[OFFICIAL | recorded], policy="old.yaml").exit_code == 1


def test_two_policies_never_read_a_passage_twice(replay, monkeypatch):
    read, real = Counter(), Int8Encoder.read

    def counting(self, question, passages):
        read.update((question, passage) for passage in passages)
        return real(self, question, passages)

    monkeypatch.setattr(Int8Encoder, "read", counting)
    replay("--json", "out.json")
    assert set(read.values()) == {1}
    assert (
        report()["baseline"]["passages_read"]
        == report()["candidate"]["passages_read"]
        == len(read) / 2
    )


def test_two_policies_never_judge_a_claim_twice(replay, monkeypatch):
    judged = []

    class Agreeable:
        def count_tokens(self, premise, claim):
            return 1

        def judge(self, premise, claim):
            judged.append(claim)
            return Entailment(9, 0, 0)

    model = Agreeable()
    monkeypatch.setattr("verdictgate.replay.contender.load_entailer", lambda *_: model)
    draft = [{"text": "Entry is free.", "cites": [{"hit_id": "park"}]}]
    query = {"id": "1", "text": "Is entry to the park free?", "draft": draft}
    case = {
        "query": query,
        "live": [],
        "rag": [{"id": "park", "text": "Entry to the park is free."}],
    }
    assert replay(cases=[case]).exit_code == 0
    assert judged == ["Entry is free."]


def test_hostile_text_stays_text(replay):
    query = OFFICIAL["query"] | {"id": HOSTILE, "tenant": HOSTILE, "domain": HOSTILE}
    query["text"] += " <script>alert(1)</script>"
    result = replay("--html", "out.html", cases=[OFFICIAL | {"query": query}], policy="block.yaml")
    assert result.exit_code == 0
    assert "\x1b" not in result.output
    page = lxml.html.parse("out.html")
    assert page.xpath("//script | //img | //a | //link | //*[@src or @onerror]") == []
    assert page.xpath("//h3/text()") == [query["text"]]


def test_only_so_many_changes_are_kept_and_losses_come_first(replay):
    cases = [OFFICIAL, OFFICIAL | {"expect": {"answers": ["21%"]}}, OFFICIAL]
    replay("--json", "out.json", "--show", "2", cases=cases, policy="block.yaml")
    assert report()["changed"] == 3
    assert [change["effect"] for change in report()["changes"]] == ["loss", None]


def test_bad_lines_and_later_formats_are_named_and_the_rest_replayed(replay):
    later = OFFICIAL | {"recorded": {"format": 2}}
    result = replay("--json", "out.json", cases=[{"query": {}}, later, CHINESE])
    assert result.exit_code == 1
    assert "line 1: query.id" in result.stderr
    assert "line 2: recorded.format" in result.stderr
    assert report()["cases"] == 1


def test_a_case_that_a_policy_fails_on_is_named(replay, monkeypatch):
    monkeypatch.setattr(Decider, "consider", lambda *_: 1 / 0)
    result = replay()
    assert result.exit_code == 1
    assert "line 2: could not be decided: ZeroDivisionError" in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--json cases.jsonl", "must be different files"),
        ("--html new.yaml/page.html", "cannot write"),
        ("--onto replay-1", "--onto needs --broker"),
        ("--broker {broker}", "--broker needs --onto"),
        ("--broker {broker} --onto verdictgate", "must start with 'replay'"),
        ("--broker {broker} --onto replay-1 --prefix replay-1", "says is production"),
        ("--broker {broker} --onto replay-1 --exact", "only sends cases"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_done(replay, broker, words, message):
    result = replay(*words.format(broker=broker.address).split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_broker_in_the_environment_is_not_written_to(replay, broker):
    assert "cases changed" in replay(VERDICTGATE_BROKER=broker.address).output


@pytest.mark.parametrize(
    ("count", "total", "interval"), [(0, 10, (0, 0.2775)), (5, 10, (0.2366, 0.7634))]
)
def test_intervals_are_wilsons(count, total, interval):
    share = Share.of(count, total)
    assert (share.low, share.high) == pytest.approx(interval, abs=1e-4)
