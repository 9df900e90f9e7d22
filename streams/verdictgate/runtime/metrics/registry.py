"""One worker's metrics, and its log line for each verdict."""

import logging
from collections.abc import Iterable

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)

from verdictgate.flow.decided import Decided
from verdictgate.masking.logs import concerning
from verdictgate.runtime.gateway import Gateway
from verdictgate.runtime.metrics.catalogue import Counted
from verdictgate.runtime.metrics.samples import Sample, samples_of, zeros
from verdictgate.runtime.metrics.state import StateCollector

log = logging.getLogger("verdictgate.verdicts")

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class Metrics:
    """Counts only what this worker decides, so the sum over the workers is the whole."""

    def __init__(self, gateway: Gateway) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._gateway = gateway
        self._registry = CollectorRegistry()
        self._instruments = {metric: self._instrument(metric) for metric in Counted}
        self._registry.register(StateCollector(gateway))
        ProcessCollector(registry=self._registry)
        gateway.observers.append(self._observe)

    def exposition(self) -> bytes:
        """In Prometheus's text format, `CONTENT_TYPE`. Call it on the gateway's event loop."""
        self._add(zeros(self._gateway.policy))  # Each time, as a new policy may add sources.
        return generate_latest(self._registry)

    def _observe(self, entry: Decided) -> None:
        if entry.is_news:
            self._add(samples_of(entry, self._earlier(entry), self._gateway.policy))
            if log.isEnabledFor(logging.INFO):
                _log_verdict(entry)

    def _earlier(self, entry: Decided) -> list[Decided]:
        """From the store, since another worker may have decided and counted them."""
        revisions = self._gateway.store.revisions(entry.key) if entry.sequence else []
        return [each for each in revisions if each.sequence < entry.sequence]

    def _add(self, samples: Iterable[Sample]) -> None:
        for metric, labels, value in samples:
            instrument = self._instruments[metric]
            series = instrument.labels(*labels) if labels else instrument
            (series.observe if isinstance(series, Histogram) else series.inc)(value)

    def _instrument(self, metric: Counted) -> Counter | Histogram:
        described = metric.exposed, metric.meaning, metric.labels
        if metric.kind == "histogram":
            return Histogram(*described, buckets=metric.buckets, registry=self._registry)
        return Counter(*described, registry=self._registry)


def _log_verdict(entry: Decided) -> None:
    shown = {"revision", "status", "rule", "policy", "arm"}
    fields = entry.verdict.model_dump(include=shown) | {"took_ms": round(entry.timings.total_ms)}
    with concerning(*entry.key):
        log.info("Decided", extra={"fields": fields})
