"""Labelled cases made from the seeds: Chinese, handbooks and conflicts, which public data lacks."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import cycle, islice
from random import Random

from verdictgate.events import Expectation, Hit, LabelledCase, Query
from verdictgate.text.language import Language
from verdictgate.training.seeds import Genre, Topic, load_seeds
from verdictgate.training.wording import VALUE, Fact, Spellings, Writer

UNANSWERABLE_SHARE = 0.25
CONFLICT_SHARE = 0.30
FEW_HITS_SHARE = 1 / 3
FIRST_YEAR, LAST_YEAR = 2014, 2026
DRAFTS = 200  # Attempts at one case before its topic is given up as unusable.


def generate_cases(seed: int, count: int, language: Language) -> list[LabelledCase]:
    """The same arguments give the same cases. An id is `generated-<topic>-<language>-<seed>-<n>`.

    The labels are exact: a hit holds one of `expect.answers` only where it gives the true value,
    and one of `expect.wrong` only where it gives the rival's.
    """
    writer = Writer(load_seeds(language), Random(f"{language}-{seed}"))
    cases = []
    for number in range(count):
        name, genre, topic = writer.random.choice(writer.seeds.topics)
        query_id = f"generated-{name}-{language}-{seed}-{number}"
        cases.append(_case(writer, query_id, genre, topic))
    return cases


@dataclass(frozen=True)
class _Mix:
    """How many hits give the true value, a rival value, and none."""

    true: int
    rival: int
    negative: int


def _draw_mix(random: Random) -> _Mix:
    hits = random.randint(1, 3) if random.random() < FEW_HITS_SHARE else random.randint(4, 10)
    kind = random.random()
    if kind < UNANSWERABLE_SHARE:
        return _Mix(0, 0, hits)
    if kind < UNANSWERABLE_SHARE + CONFLICT_SHARE:
        hits = max(hits, 3)
        rival = random.randint(1, 2) if hits >= 5 else 1
        true = random.randint(rival + 1, min(hits - rival, 5))
        return _Mix(true, rival, hits - true - rival)
    true = min(hits, random.choice((1, 1, 1, 2, 2, 3, 4, 5)))
    return _Mix(true, 0, hits - true)


def _case(writer: Writer, query_id: str, genre: Genre, topic: Topic) -> LabelledCase:
    mix = _draw_mix(writer.random)
    for _ in range(DRAFTS):
        if case := _Draft(writer, genre, topic, mix).case(query_id):
            return case
    raise ValueError(f"{query_id}: the topic's wording always gives one of its values away")


class _Draft:
    """One attempt at a case. It fails if a filler happens to spell the true or the rival value."""

    def __init__(self, writer: Writer, genre: Genre, topic: Topic, mix: _Mix) -> None:
        self.writer, self.genre, self.topic, self.mix = writer, genre, topic, mix
        self.random = writer.random
        self.dressing = writer.seeds.common.dressing[genre]
        year = self.random.randint(FIRST_YEAR, LAST_YEAR)
        self.time = datetime(year + 1, 1, 1, 9, tzinfo=UTC) + timedelta(self.random.randrange(200))
        subject, *other_subjects = writer.distinct(topic.subject, 4, year)
        self.truth, *values = writer.distinct(topic.value, 12, year)
        self.rival = values.pop() if mix.rival else ()
        self.fact = Fact(topic.about, subject, year, tuple(other_subjects), tuple(values))

    def case(self, query_id: str) -> LabelledCase | None:
        true, rival = self._answers(self.mix.true), self._answers(self.mix.rival)
        negative = [self._negative() for _ in range(self.mix.negative)]
        if self._gives_away([*true, *rival, *negative]):
            return None
        true, answers = self._state(true, self.truth)
        rival, wrong = self._state(rival, self.rival)
        live, rag = self._deal([*true, *rival], negative)
        question = self.writer.fill(self.random.choice(self.topic.ask), self.fact)
        return LabelledCase(
            query=Query(id=query_id, text=question, time=self.time),
            live=live,
            rag=rag,
            expect=Expectation(
                answers=answers or self.truth[:1],
                wrong=wrong,
                answerable=bool(true),
                conflict=bool(rival),
            ),
        )

    def _answers(self, count: int) -> list[Hit]:
        templates = self.random.sample(self.topic.answer, len(self.topic.answer))
        return [self._hit(template, self.fact) for template in islice(cycle(templates), count)]

    def _negative(self) -> Hit:
        kind = self.random.random()
        if kind < 0.35 and self.fact.other_values:
            return self._answer_to_another_question()
        if kind < 0.45:
            return self._hit(self.random.choice(self.dressing.junk), self.fact)
        return self._hit(self.random.choice(self.topic.near + self.topic.unknown), self.fact)

    def _answer_to_another_question(self) -> Hit:
        if self.topic.yearly and self._chance(0.5):
            # Only earlier years: a later one's "up from ... last year" would answer the question.
            year = self.fact.year - self.random.randint(1, 3)
            changed, fact = "{y}", replace(self.fact, year=year, other_values=self._values_of(year))
        else:
            subject, *others = self.fact.other_subjects
            changed, fact = "{s}", replace(self.fact, subject=subject, other_subjects=tuple(others))
        template = self.random.choice([line for line in self.topic.answer if changed in line])
        value, *rest = self.random.sample(fact.other_values, len(fact.other_values))
        fact = replace(fact, other_values=tuple(rest))
        return self._hit(template.replace(VALUE, self.random.choice(value)), fact)

    def _values_of(self, year: int) -> tuple[Spellings, ...]:
        """Dates move with the year; other values are as good in one year as in another."""
        if self.topic.value != "$date":
            return self.fact.other_values
        return tuple(self.writer.distinct(self.topic.value, 4, year))

    def _hit(self, template: str, fact: Fact) -> Hit:
        """Answers and negatives are dressed alike, so that the dressing says nothing of a label."""
        max_age_days = (self.time.date() - date(fact.year, 7, 1)).days
        published = self.time.date() - timedelta(int(max_age_days ** self.random.random()))
        text = self._text(template, fact)
        if self.genre == "web" and self._chance(0.25):
            text = f"{self.writer.spell_date(published)[1]} ... {text}"
        # A passage that does not name its subject answers only under a title that does.
        titled = "{s}" not in template or self._chance(0.55)
        title = self.writer.fill(self.random.choice(self.dressing.titles), fact)
        site = self.random.choice(self.writer.seeds.common.sites)
        return Hit(
            text=text,
            title=title if titled else "",
            url=f"https://{site}/{self.random.getrandbits(32):x}" if self._chance(0.6) else None,
            published_at=published.isoformat() if self._chance(0.5) else None,
        )

    def _text(self, template: str, fact: Fact) -> str:
        neighbours = [line for line in self.topic.near if line != template]
        before, after, tail = self.random.sample(neighbours, 3)
        parts = [
            before if self._chance(0.3) else "",
            template,
            after if self._chance(0.3) else "",
            self.random.choice(self.dressing.boilerplate) if self._chance(0.2) else "",
        ]
        filled = [self.writer.fill(part, fact) for part in parts if part]
        if self.genre == "web" and self._chance(0.3):
            tail = self.writer.fill(tail, fact)
            filled.append(tail[: self.random.randint(len(tail) // 4, len(tail) - 2)] + " ...")
        return "".join(map(_spaced, filled)).strip()

    def _gives_away(self, hits: list[Hit]) -> bool:
        words = " ".join(f"{hit.title} {hit.text}" for hit in hits).casefold()
        return any(spelling.casefold() in words for spelling in (*self.truth, *self.rival))

    def _state(self, hits: list[Hit], value: Spellings) -> tuple[list[Hit], Spellings]:
        """The hits with the value written in, and the spellings that they use."""
        used = [self.random.choice((value[0], *value)) for _ in hits]
        stated = [
            hit.model_copy(update={"text": hit.text.replace(VALUE, spelling)})
            for hit, spelling in zip(hits, used, strict=True)
        ]
        return stated, tuple(dict.fromkeys(used))

    def _deal(
        self, answering: list[Hit], negative: list[Hit]
    ) -> tuple[tuple[Hit, ...], tuple[Hit, ...]]:
        """Live and RAG hits, from a retriever that ranks answers only a little higher."""
        scored = [(self.random.random() + 0.15, hit) for hit in answering]
        scored += [(self.random.random(), hit) for hit in negative]
        scored.sort(key=lambda pair: -pair[0])
        live_share = 0.65 if self.genre == "web" else 0.35
        live: list[Hit] = []
        rag: list[Hit] = []
        for place, (_, hit) in enumerate(scored, 1):
            side = live if self._chance(live_share) else rag
            side.append(hit.model_copy(update={"id": f"hit-{place}"}))
        return tuple(live), tuple(rag)

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability


def _spaced(part: str) -> str:
    """Rows stand on lines of their own, and Chinese sentences need no space after them."""
    if any(mark in part for mark in "\n|｜"):
        return f"\n{part.strip()}\n"
    return part if part.endswith(("。", "！", "？")) else f"{part} "
