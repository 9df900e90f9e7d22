import json

from typer.testing import CliRunner

from verdictgate.cli import app


def run(tmp_path, lines, *flags):
    file = tmp_path / "claims.jsonl"
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return CliRunner().invoke(app, ["verify", str(file), *flags])


def test_each_claim_gets_a_line_and_a_bad_line_costs_only_itself(tmp_path):
    source = "Entry costs $5."
    lines = [
        {"id": "a", "claim": source, "source": source},
        {"id": "b", "claim": source},
        {"id": "c", "claim": "Entry costs $6.", "source": source},
    ]
    result = run(tmp_path, lines)
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"id": "a", "supported": True, "probability": 1, "reason": None, "spans": [[0, 15]]},
        {"id": "c", "supported": False, "probability": 0, "reason": "support_number", "spans": []},
    ]
    assert "line 2: source" in result.stderr
    assert result.exit_code == 1


def test_a_model_that_cannot_load_stops_the_command(tmp_path):
    policy = tmp_path / "policy.yaml"
    policy.write_text("models: {english_entailment: unknown/model}")
    line = {"id": "a", "claim": "Entry is free.", "source": "Entry to the park is free."}
    result = run(tmp_path, [line], "--policy", str(policy))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "unknown/model" in result.stderr
