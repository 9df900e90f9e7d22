"""Any JSON search endpoint, as the policy describes it."""

from datetime import UTC, datetime, timedelta
from itertools import chain, zip_longest

from yarl import URL

from verdictgate.events import Hit, Hits, SearchRequest
from verdictgate.outbound.destinations import host_of, web_url
from verdictgate.outbound.exchange import GateError, api_key
from verdictgate.outbound.gate import Gate
from verdictgate.planning.coverage import coverage
from verdictgate.planning.rewriting import EngineQuery, rewrite
from verdictgate.policy.connectors import Search
from verdictgate.sources.endpoint import JsonEndpoint
from verdictgate.sources.rows import dig, read_hit, usable
from verdictgate.sources.source import SourceError, reply_to


class JsonSearch:
    def __init__(self, gate: Gate, keys: Search) -> None:
        self._keys = keys
        self._parameters: dict[str, object] = dict(keys.parameters)
        headers = {}
        if (key := api_key(keys.api_key_env)) and keys.api_key_parameter:
            self._parameters[keys.api_key_parameter] = key
        elif key:
            headers[keys.api_key_header] = f"{keys.api_key_scheme} {key}".strip()
        url = URL(str(keys.url))
        self._endpoint = JsonEndpoint(
            gate, url, headers, keys.timeout, error=keys.error, quota=keys.quota
        )

    async def search(self, request: SearchRequest) -> Hits:
        """Quotes and a date filter are guesses, so finding nothing with them earns one more try."""
        is_about_now = not request.time or datetime.now(UTC) - request.time < timedelta(days=1)
        queries = rewrite(request.text, self._keys, is_about_now=is_about_now)
        hits = reply_to(request, [])
        for query in queries if self._keys.query_parameter else queries[:1]:
            if (hits := self._read(await self._ask(query), request)).hits:
                break
        return hits

    async def _ask(self, query: EngineQuery) -> object:
        keys = self._keys
        wanted = (
            (keys.query_parameter, query.text),
            (keys.count_parameter, keys.results),
            (keys.sites_parameter, keys.sites),
            (keys.recency_parameter, query.recency),
        )
        parameters = self._parameters | {name: value for name, value in wanted if name and value}
        send = self._endpoint.get if keys.method == "GET" else self._endpoint.post
        return await send(parameters)

    def _read(self, document: object, request: SearchRequest) -> Hits:
        keys, rows = self._keys, self._rows(document)
        incomplete = bool(dig(document, keys.failures))
        if incomplete and not rows:
            raise SourceError(f"no results, and {keys.failures} is not empty")
        read = [read_hit(row, keys.fields, score_type=keys.score_type) for row in rows]
        distinct: dict[str | None, Hit] = {}
        for hit in filter(self._is_on_a_wanted_site, usable(read)):
            distinct.setdefault(hit.id, hit)
        hits = list(distinct.values())
        if not keys.query_parameter:
            hits.sort(key=lambda hit: -coverage(request.text, f"{hit.title}\n{hit.text}"))
        return reply_to(request, hits[: keys.results], "partial" if incomplete else "ok")

    def _rows(self, document: object) -> list[object]:
        """From each list in turn, so that a full page of web results does not hide the news."""
        found = [rows for path in self._keys.hits if (rows := dig(document, path)) is not None]
        lists = [rows for rows in found if isinstance(rows, list)]
        is_empty = not found and any(dig(document, p) is not None for p in self._keys.envelope)
        if not lists and not is_empty:
            raise SourceError("HTTP 200, but no list of results; check `hits`")
        return [row for row in chain.from_iterable(zip_longest(*lists)) if row is not None]

    def _is_on_a_wanted_site(self, hit: Hit) -> bool:
        """Not every engine honours `site:`."""
        if not (sites := self._keys.sites):
            return True
        try:
            return f".{host_of(web_url(hit.url or ''))}".endswith(tuple(f".{s}" for s in sites))
        except GateError:
            return False
