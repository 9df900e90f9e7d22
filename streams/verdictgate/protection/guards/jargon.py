"""How much of a query is the organisation's own jargon."""

from collections.abc import Iterable, Mapping
from functools import cache
from math import log10

from verdictgate.protection.phrases import Phrases, plain
from verdictgate.text.language import LANGUAGES
from verdictgate.text.terms import split_words

_DOCUMENT_WORDS = 100
_RARE = 1e-7  # The frequency given to a word that is rarer than one in a million.
_MIN_IDF = 0.1

# Glossaries tend to list these, and they are too young or too technical for the frequency tables.
_WELL_KNOWN = """Kubernetes, Kafka, Redis, Docker, Terraform, Grafana, Prometheus, PostgreSQL,
MySQL, MongoDB, Elasticsearch, Nginx, Jenkins, Jira, Confluence, GitHub, GitLab, Salesforce,
Workday, AWS, Azure, OpenAI, ChatGPT, TikTok, OKR, KPI, SLA, SSO, VPN, GDPR, ERP, CRM,
微信, 企业微信, 钉钉, 飞书, 抖音, 支付宝, 阿里云, 腾讯云, 华为云""".split(",")  # noqa: SIM905


@cache
def _public_frequencies() -> dict[str, float]:
    import wordfreq  # Only a gateway that knows of jargon pays for these tables.

    frequencies: dict[str, float] = {}
    for language in LANGUAGES:
        frequencies = wordfreq.get_frequency_dict(language, "small") | frequencies
    return frequencies


def _idf(word: str) -> float:
    """Against public text: the rarer a word is out there, the more it gives away."""
    return max(_MIN_IDF, -log10(_DOCUMENT_WORDS * _public_frequencies().get(word, _RARE)))


def coinages(names: Mapping[str, Iterable[str]]) -> dict[str, Phrases]:
    """Each tenant's own names, for `Jargon.share`. It loads the tables, so that no query waits."""
    if names:
        _public_frequencies()
    return {tenant: Phrases(coined) for tenant, coined in names.items()}


class Jargon:
    def __init__(self, glossary: Iterable[str], public_names: Iterable[str] = ()) -> None:
        """A term is public if it is named as such, or is itself a word in common use."""
        self._public = Phrases([*_WELL_KNOWN, *public_names])
        self._terms = Phrases(
            term
            for term in glossary
            if term not in self._public and plain(term) not in _public_frequencies()
        )

    def share(self, plain_text: str, coined: Phrases | None = None) -> float:
        """By TF-IDF weight: each use of a word adds its IDF, and stop words add nothing."""
        spans = list(self._terms.spans(plain_text))
        if coined:
            spans += (
                s for s in coined.spans(plain_text) if plain_text[slice(*s)] not in self._public
            )
        covered = {at for span in spans for at in range(*span)}
        if not covered:
            return 0.0
        whole = jargon = 0.0
        for start, end, _ in split_words(plain_text):
            weight = _idf(plain_text[start:end])
            whole += weight
            jargon += weight * len(covered.intersection(range(start, end))) / (end - start)
        return jargon / whole if whole else 0.0
