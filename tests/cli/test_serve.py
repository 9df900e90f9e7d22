"""`decide`, `serve`, `publish`, `dead-letters` and `demo`, run as a user runs them."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support.rig import Topics, hits, query, running
from tools.broker import free_port

EXAMPLES = Path(__file__).parents[2] / "examples" / "cases.jsonl"
VERDICTGATE = [sys.executable, "-m", "verdictgate"]


def run(*arguments, given="", **variables):
    env = os.environ | {f"VERDICTGATE_{name.upper()}": str(v) for name, v in variables.items()}
    command = [*VERDICTGATE, *map(str, arguments)]
    return subprocess.run(command, input=given, env=env, capture_output=True, encoding="utf-8")


@contextmanager
def serving(*flags):
    command = [*VERDICTGATE, "serve", "--port=0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("is serving on" in line for line in server.stderr)
            yield
        finally:
            server.terminate()
            _, complaints = server.communicate(timeout=60)
    assert server.returncode == 0, complaints
    assert "Traceback" not in complaints


def test_decide_names_a_bad_line_decides_the_rest_and_fails():
    case = json.dumps({"query": query("问"), "live": []})
    ended = run("decide", "-", given=f"{case}\n{{}}\n{case}\n")
    assert (ended.returncode, ended.stderr) == (1, "-: line 2: query: Field required\n")
    assert [json.loads(line)["query_id"] for line in ended.stdout.splitlines()] == ["问", "问"]


async def test_published_cases_get_the_verdicts_that_decide_gives(tmp_path, kafka):
    decided = run("decide", EXAMPLES).stdout.splitlines()
    published = run("publish", EXAMPLES, "--rate=200", broker=kafka.broker, prefix=kafka.prefix)
    assert (published.returncode, published.stderr) == (0, f"Published {len(decided)} cases.\n")
    with serving(f"--broker={kafka.broker}", f"--prefix={kafka.prefix}", f"--data-dir={tmp_path}"):
        async with Topics.connected(kafka) as topics:
            records = await topics.read("verdicts", len(decided))
    assert sorted(record.value.decode() for record in records) == sorted(decided)


async def test_dead_letters_are_listed_and_can_be_mended_and_sent_again(tmp_path, kafka):
    async def letters(*arguments, **options):
        where = {"broker": kafka.broker, "prefix": kafka.prefix}
        return await asyncio.to_thread(run, "dead-letters", *arguments, **where, **options)

    async with running(tmp_path, kafka) as rig:
        await rig.send("queries", query("q", sources=["rag"]))
        await rig.topics.send("rag-hits", hits("q", "R", status="fine"), key=b"\xff", partition=1)
        await rig.topics.read("dead-letters", 1)
        listed = (await letters("list")).stdout
        letter = json.loads(listed)
        place = letter["topic"], letter["partition"], letter["offset"]
        assert place == (kafka.topic("rag-hits"), 1, 0)
        assert letter["cause"].startswith("status: ")
        elsewhere = json.dumps(letter | {"topic": kafka.topic("verdicts")})
        resent = await letters("resend", "-", given=listed.replace("fine", "ok") + elsewhere)
        assert (resent.returncode, "line 2: topic" in resent.stderr) == (1, True)
        assert (await rig.verdict("q"))["answer"] == "R"


def test_the_demo_plays_every_example_and_prints_no_control_character():
    examples = EXAMPLES.read_text(encoding="utf-8")
    ringing = json.dumps({"query": {"id": "bell", "text": "Who\a rang?"}, "live": [], "rag": []})
    ended = run("demo", "-", given=examples + ringing)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "bell: Who  rang?" in ended.stdout
    for line in examples.splitlines():
        assert json.loads(line)["query"]["text"] in ended.stdout


def test_the_demo_stays_with_a_conflict_a_retraction_and_moving_traffic():
    command = [*VERDICTGATE, "demo", EXAMPLES, "--stay"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as demo:
        try:
            said = "".join(takewhile(lambda line: "Ctrl-C" not in line, demo.stdout))
            address = re.search("The dashboard is at (.*)", said)[1]
            sights = dict(re.findall(r"A (conflict|retraction): .*&id=(.*)", said))
            awaited = {(sights["conflict"], "conflict"), (sights["retraction"], "retracted")}
            for _ in range(600):
                with urlopen(f"{address}v1/feed?limit=200") as response:
                    rows = {(row["query_id"], row["status"]) for row in json.load(response)["rows"]}
                if is_moving := awaited <= rows and "demo-3" in dict(rows):
                    break
                time.sleep(0.1)
        finally:
            demo.terminate()
    assert (is_moving, demo.returncode) == (True, 0)


def test_a_bad_key_file_stops_serve(tmp_path):
    ended = run("serve", api_keys=tmp_path / "absent.yaml")
    assert (ended.returncode, "absent.yaml: No such file" in ended.stderr) == (2, True)


def test_serving_beyond_loopback_needs_keys():
    ended = run("serve", host="0.0.0.0")
    assert (ended.returncode, "--api-keys" in ended.stderr) == (2, True)


def test_an_absent_broker_is_named_without_a_traceback():
    ended = run("publish", EXAMPLES, broker=f"127.0.0.1:{free_port()}")
    assert ended.returncode == 1
    assert ended.stderr.splitlines()[-1].startswith("verdictgate: cannot connect to Kafka at")


def test_help_loads_no_heavy_library():
    heavy = {"aiohttp", "aiokafka", "numpy", "onnxruntime", "pydantic"}
    script = f"import sys, verdictgate.cli; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("command", "keys", "named"),
    [
        (["decide", EXAMPLES], "models: {english: ./absent, multilingual: ./absent}", "absent"),
        (["decide", EXAMPLES], "guards: {terms_file: absent.txt}", "absent.txt"),
        (["replay", EXAMPLES], "guards: {terms_file: absent.txt}", "absent.txt"),
        (["evaluate", EXAMPLES], "guards: {terms_file: absent.txt}", "absent.txt"),
        (["train", EXAMPLES, "--out=absent"], "guards: {terms_file: absent.txt}", "absent.txt"),
        (["serve", "--port=0"], "guards: {terms_file: absent.txt}", "absent.txt"),
        (["serve", "--redis-url=http://:secret@127.0.0.1"], "{}", "--redis-url"),
    ],
)
def test_a_bad_set_up_stops_with_one_message(tmp_path, command, keys, named):
    (tmp_path / "policy.yaml").write_text(keys)
    ended = run(*command, policy=tmp_path / "policy.yaml", data_dir=tmp_path)
    (message,) = ended.stderr.splitlines()
    assert (ended.returncode, named in message, "secret" in message) == (2, True, False)
