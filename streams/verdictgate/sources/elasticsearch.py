"""A team's own Elasticsearch or OpenSearch index."""

from base64 import b64encode

from yarl import URL

from verdictgate.events import Hit, Hits, SearchRequest
from verdictgate.outbound.exchange import api_key
from verdictgate.outbound.gate import Gate
from verdictgate.policy.connectors import Elasticsearch
from verdictgate.sources.endpoint import JsonEndpoint
from verdictgate.sources.rows import dig, labels, permitted, read_hit, usable, wanted_paths
from verdictgate.sources.source import SourceError, reply_to


class ElasticsearchIndex:
    def __init__(self, gate: Gate, keys: Elasticsearch) -> None:
        self._keys = keys
        url = URL(str(keys.url)) / keys.index / "_search"
        self._endpoint = JsonEndpoint(gate, url, _authorisation(keys), keys.timeout)

    async def search(self, request: SearchRequest) -> Hits:
        document = await self._endpoint.post(self._body(request))
        if not isinstance(rows := dig(document, "hits.hits"), list):
            raise SourceError("HTTP 200, but no hits.hits")
        incomplete = dig(document, "timed_out") or dig(document, "_shards.failed")
        if incomplete and not rows:
            raise SourceError("no results, and the search timed out or shards failed")
        visible = [row for row in rows if permitted(dig(row, "_source"), self._keys, request)]
        hits = usable([self._hit(row) for row in visible])
        return reply_to(request, hits, "partial" if incomplete else "ok")

    def _body(self, request: SearchRequest) -> dict[str, object]:
        keys = self._keys
        # Unlike `query_string`, `multi_match` has no syntax for a question to trip over.
        match = {"query": request.text, "fields": [*keys.fields.text, *keys.fields.title]}
        return {
            "size": keys.results,
            "track_total_hits": False,
            "_source": wanted_paths(keys),
            "query": {"bool": {"must": {"multi_match": match}, "filter": self._filters(request)}},
        }

    def _filters(self, request: SearchRequest) -> list[object]:
        filters: list[object] = []
        if field := self._keys.tenant_field:
            filters.append({"term": {field: request.tenant}})
        if field := self._keys.roles_field:
            open_to_all = {"bool": {"must_not": {"exists": {"field": field}}}}
            either = [open_to_all, {"terms": {field: request.roles}}]
            filters.append({"bool": {"should": either, "minimum_should_match": 1}})
        return filters

    def _hit(self, row: object) -> Hit | None:
        stored = dig(row, "_source")
        return read_hit(
            stored,
            self._keys.fields,
            id=dig(row, "_id"),
            roles=labels(stored, self._keys.roles_field),
            score=dig(row, "_score"),
            score_type="bm25",
        )


def _authorisation(keys: Elasticsearch) -> dict[str, str]:
    key = api_key(keys.api_key_env)
    if keys.api_key_scheme == "Basic":
        key = b64encode(key.encode()).decode()
    return {"Authorization": f"{keys.api_key_scheme} {key}"} if key else {}
