import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from tests.support.rig import eventually, running
from verdictgate import Policy
from verdictgate.cli import app
from verdictgate.deciding import Decider

HANDBOOK = Path(__file__).parents[2] / "examples" / "handbook"
LEAVE = "How many days of annual leave do full-time employees get?"
PAY = "What is the salary band for a senior engineer?"


async def test_a_folder_answers_in_either_language_and_an_edit_revises_the_verdict(tmp_path):
    docs, data = shutil.copytree(HANDBOOK, tmp_path / "docs"), tmp_path / "data"

    async def command(*words):
        arguments = [*map(str, words), "--data-dir", str(data)]
        result = await asyncio.to_thread(CliRunner().invoke, app, arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    await command("ingest", docs)
    shown = await command("ask", "试用期是多久？")
    assert "三个月" in shown
    assert "[1] 考勤与办公 > 试用期, zh/attendance.md#" in shown
    assert "128,000" not in await command("ask", PAY, "--roles", "it,support", "--json")
    assert "128,000" in await command("ask", PAY, "--roles", "it, hr")

    async with running(data, arbiter=Decider(Policy(deadline_ms=900))) as rig:
        release = rig.gateway.release
        (line,) = (await command("ask", LEAVE, "--json")).splitlines()
        verdict = json.loads(line)
        assert ("25 days" in verdict["answer"], verdict["degraded"]) == (True, [])
        assert rig.gateway.inbox.book.kept("release") == release.model_dump_json()
        leave = docs / "en" / "leave.md"
        leave.write_text(leave.read_text().replace("25 days", "28 days"))
        await command("ingest", docs)
        (revised,) = await eventually(lambda: rig.verdicts(verdict["query_id"]))
    assert (revised["revision"], "28 days" in revised["answer"]) == (1, True)


def test_with_no_source_it_says_how_to_get_one(tmp_path):
    result = CliRunner().invoke(app, ["ask", "Why?", "--data-dir", str(tmp_path / "none")])
    assert (result.exit_code, "verdictgate ingest DIR" in result.stderr) == (2, True)
    assert not (tmp_path / "none").exists()


def test_milvus_reads_no_env_file(tmp_path):
    (tmp_path / ".env").write_text("VERDICTGATE_STRAY=1\n")
    program = (
        "import os; from verdictgate.knowledge.milvus import import_pymilvus; import_pymilvus();"
        "print(os.environ.get('VERDICTGATE_STRAY'))"
    )
    clean = {name: value for name, value in os.environ.items() if "DOTENV" not in name}
    said = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=clean)
    assert said == b"None\n"
