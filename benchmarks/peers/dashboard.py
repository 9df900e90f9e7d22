"""The dashboard's queries over a million synthetic verdicts.

The rows go through the digest's own write path. They span three days, half are Chinese, words
follow Zipf's law, nine in ten are one tenant's, and one in twenty needs a role.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate, islice
from random import Random
from statistics import median
from typing import get_args

from benchmarks.peers.bench import Bench
from benchmarks.peers.page import Line
from verdictgate.events import Case, Rule, Verdict
from verdictgate.flow.admission import Admission
from verdictgate.flow.cases import submission
from verdictgate.flow.decided import Decided, Timings
from verdictgate.flow.dossier import Dossier
from verdictgate.policy import Policy
from verdictgate.runtime.clock import now_ms
from verdictgate.runtime.digest import WINDOWS, View
from verdictgate.runtime.digest.book import PLACES_PER_MS, Book
from verdictgate.runtime.digest.follower import BATCH

ROWS = 1_000_000
SPAN_MS = 72 * 3_600_000
REPEATS = 5
POLICY = Policy.model_validate({"costs": {"sources": {"live": 0.005}}})
ENGLISH = ["w" + "".join(chr(97 + int(digit)) for digit in str(n)) + "x" for n in range(20_000)]
CHINESE = [chr(0x4E00 + n) for n in range(3_000)]
WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(ENGLISH) + 1)))

Work = Callable[[], object]


def entries(rows: int, until_ms: int) -> Iterator[tuple[int, Decided]]:
    dice, admission = Random(0), Admission(POLICY)
    case = Case.parse({"query": {"id": "q", "text": "?"}, "live": [], "rag": [{"text": "R"}]})
    passage = admission.admit(submission(case, POLICY, 0), 0)
    assert passage
    dossier = Dossier().with_query(passage.admitted)
    assert dossier.admitted

    def text(number: int, length: int) -> str:
        words, space = (ENGLISH, " ") if number % 2 else (CHINESE, "")
        return space.join(dice.choices(words, cum_weights=WEIGHTS[: len(words)], k=length))

    for number in range(1, rows + 1):
        query = case.query.model_copy(update={"text": text(number, 10)})
        submitted = dossier.admitted.submitted.model_copy(update={"query": query})
        admitted = dossier.admitted.model_copy(update={"submitted": submitted})
        verdict = Verdict(
            query_id=f"q{number}",
            tenant="large" if dice.random() < 0.9 else "small",
            status=dice.choices(["grounded", "insufficient", "conflict"], [80, 15, 5])[0],
            answer=text(number, 20),
            rule=dice.choice(get_args(Rule)),
            confidence=0.8,
            roles=("hr",) * (dice.random() < 0.05),
            reasons=("needs_review",) * (dice.random() < 0.0001),
            policy="-",
            model="-",
        )
        entry = Decided(
            at_ms=until_ms - SPAN_MS + number * SPAN_MS // rows,
            dossier=dossier.model_copy(update={"admitted": admitted}),
            verdict=verdict,
            timings=Timings(total_ms=dice.lognormvariate(5, 0.7)),
        )
        yield number, entry


def fill(book: Book, rows: int, until_ms: int) -> float:
    """Gives the CPU seconds that writing took."""
    spent, source = 0.0, entries(rows, until_ms)
    while batch := list(islice(source, BATCH)):
        began = time.process_time()
        with book.writing():
            book.resume("benchmark")
            book.write(batch, POLICY)
        spent += time.process_time() - began
    return spent


def questions(book: Book, now: int) -> dict[str, list[Work]]:
    circles = book.circles("large", lambda roles: True)
    newest, oldest = (PLACES_PER_MS * at for at in (now + 1, now - SPAN_MS * 99 // 100))

    def page(before: int = newest, **view: object) -> Work:
        return partial(book.rows, circles, View(**view), before, 30)

    filtered = page(status="conflict", rule="whitelist"), page(flagged=True)
    return {
        "A page of the feed: newest, oldest or filtered": [page(), page(oldest), *filtered],
        "A search for one word, common or rare": [page(q=ENGLISH[0]), page(q=ENGLISH[-1])],
        "A search for the four commonest Chinese characters": [page(q="".join(CHINESE[:4]))],
        "A search for two common words that never meet": [page(q=f"{ENGLISH[0]} {CHINESE[0]}")],
        "All the charts, over any window": [
            partial(book.charts, circles, scale, now) for scale in WINDOWS.values()
        ],
    }


def cpu_ms(work: Work) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def dashboard(bench: Bench) -> Iterator[Line]:
    """The dashboard's index and queries, over a million verdicts."""
    rows, now, path = bench.scaled(ROWS), now_ms(), bench.folder() / "digest"
    with closing(Book(path)) as book:
        spent = fill(book, rows, now)
        cost = f"{1000 * spent / rows:.2f} ms, {path.stat().st_size / rows:.0f} bytes"
        yield Line("Indexing a verdict", rows, cost)
        for name, works in questions(book, now).items():
            slowest = max(median(cpu_ms(work) for _ in range(REPEATS)) for work in works)
            yield Line(name, rows, f"{slowest:.1f} ms")
