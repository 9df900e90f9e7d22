"""Measures verdictgate beside its peers, and writes each row into the page as it finishes."""

import argparse
import logging
import os
import platform
import re
import signal
import sys
import time
import traceback
from contextlib import ExitStack, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers import answers, dashboard, doors, growth, kafka
from benchmarks.peers.bench import ROOT, Bench
from benchmarks.peers.page import merged
from benchmarks.peers.processes import output_of
from tools.broker import libraries

ROWS = {
    row.__name__: row
    for row in (
        *(answers.accuracy, answers.english, answers.chinese, answers.tuned, answers.cheapest),
        *(doors.doors, doors.start, doors.verify, doors.mask, doors.replay),
        *(doors.train, doors.ingest, dashboard.dashboard),
        *(kafka.publish, kafka.workers, kafka.latency, kafka.shell),
        *(growth.memory, growth.soak, growth.scaling, growth.joins, kafka.projection),
    )
}
LIBRARIES = "verdictgate", "onnxruntime", "faust-streaming", "aiokafka"
PEER_LIBRARIES = "haystack-ai", "sentence-transformers", "torch"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.peers",
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:12}{row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("data", type=Path, help="Holds cases/, claims/ and pii/.")
    add("--rows", nargs="+", choices=ROWS, metavar="ROW", help="Default: all but soak.")
    add("--size", type=float, default=1, help="Scales the numbers of cases.")
    add("--whole", action="store_true", help="Use whole sets in the place of samples.")
    add("--soak-minutes", type=float, default=20)
    add("--tools", type=Path, help="Holds haystack_peer.py and score.py. Default: DATA/../tools.")
    add(
        "--peer-python",
        default=str(ROOT / ".venv-peer/bin/python"),
        help="One with Haystack and Optimum.",
    )
    add("--page", type=Path, default=ROOT / "docs/figures.md", help="The page to rewrite.")
    flags = parser.parse_args()
    flags.tools = flags.tools or flags.data / ".." / "tools"
    for needed in flags.data / "cases", flags.tools / "score.py", flags.peer_python, flags.page:
        if not Path(needed).exists():
            parser.error(f"{needed} does not exist")
    return flags


def setting(peer_python: str) -> str:
    """The hardware and the versions, which all the table's rows have in common."""
    cpu = platform.machine()
    with suppress(OSError, IndexError):
        described = Path("/proc/cpuinfo").read_text()
        name = re.findall(r"model name\s*: (.*)", described)[0]
        cpu = f"{name}, {'with' if 'vnni' in described else 'without'} VNNI"
    ours = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    broker = next(libraries().glob("kafka-clients-*.jar")).stem.rpartition("-")[2]
    asking = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"
    found = output_of(peer_python, "-c", asking, *PEER_LIBRARIES).split()
    theirs = ", ".join(map(" ".join, zip(PEER_LIBRARIES, found, strict=True)))
    return (
        f"Measured on {os.cpu_count()} cores ({cpu}), with Python {platform.python_version()} and "
        f"Apache Kafka {broker}.\nOurs: {ours}.\nThe peer: {theirs}."
    )


def measure(bench: Bench, name: str, page: Path, heading: str) -> bool:
    """A row that fails is left out of the page, and costs the others nothing."""
    began, lines = time.monotonic(), []
    try:
        lines = list(ROWS[name](bench))
    except Exception:
        traceback.print_exc()
    text = merged(page.read_text("utf-8"), heading, name, lines, list(ROWS))
    page.write_text(text, "utf-8")
    for line in lines:
        print(line.markdown(name), flush=True)
    print(f"{name} took {time.monotonic() - began:.0f} s", file=sys.stderr)
    return bool(lines)


def main() -> int:
    flags = arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # To stop the broker and workers.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    heading = setting(flags.peer_python)
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        bench = Bench(
            data=flags.data,
            tools=flags.tools,
            peer_python=flags.peer_python,
            size=flags.size,
            whole=flags.whole,
            soak_minutes=flags.soak_minutes,
            scratch=Path(scratch),
            stack=stack,
        )
        names = flags.rows or [name for name in ROWS if name != "soak"]
        failed = [name for name in names if not measure(bench, name, flags.page, heading)]
    if failed:
        print(f"Could not measure: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
