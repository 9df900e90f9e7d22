"""A team's own Milvus collection."""

import asyncio
import math
from importlib.util import find_spec
from threading import Lock
from typing import Any

import orjson
from yarl import URL

from verdictgate.events import Hit, Hits, SearchRequest
from verdictgate.knowledge.milvus import import_pymilvus
from verdictgate.outbound.exchange import api_key, bearer, below
from verdictgate.outbound.gate import Gate
from verdictgate.policy import PolicyError
from verdictgate.policy.connectors import Milvus
from verdictgate.sources.endpoint import JsonEndpoint
from verdictgate.sources.rows import dig, labels, permitted, read_hit, usable, wanted_paths
from verdictgate.sources.source import SourceError, reply_to

_SCORE_TYPES = {"BM25": "bm25", "COSINE": "cosine", "IP": "dot", "L2": "distance"}


class MilvusCollection:
    """Connects at the first search, so that a server which is down stops nothing else."""

    def __init__(self, gate: Gate, keys: Milvus) -> None:
        if not find_spec("pymilvus"):
            raise PolicyError("Milvus needs its client: pip install 'verdictgate[knowledge]'")
        if keys.url:
            gate.require(URL(str(keys.url)))
        if keys.file and not keys.file.exists():  # Milvus Lite would make an empty one.
            raise PolicyError(f"there is no database at {keys.file}")
        import_pymilvus()
        self._keys = keys
        self._token = api_key(keys.api_key_env)
        self._client: Any = None
        self._outputs: list[str] = []
        self._connecting = Lock()
        self._embedder = None
        if model := keys.embeddings:
            url = below(model.url, "embeddings")
            self._embedder = JsonEndpoint(gate, url, bearer(model.api_key_env), keys.timeout)

    async def search(self, request: SearchRequest) -> Hits:
        rows = await asyncio.to_thread(self._search, await self._searchable(request.text), request)
        visible = [row for row in rows if permitted(row["entity"], self._keys, request)]
        return reply_to(request, usable([self._hit(row) for row in visible]))

    def close(self) -> None:
        if self._client:
            self._client.close()

    async def _searchable(self, text: str) -> object:
        """The question's vector, or its text for a collection that embeds it itself."""
        if not (self._embedder and self._keys.embeddings):
            return text
        reply = await self._embedder.post({"model": self._keys.embeddings.name, "input": text})
        if not isinstance(vector := dig(reply, "data.embedding"), list):
            raise SourceError("the embedding server sent no vector")
        return vector

    def _search(self, asked: object, request: SearchRequest) -> list[Any]:
        from pymilvus import MilvusException  # type: ignore[import-untyped, unused-ignore]

        keys = self._keys
        try:
            (rows,) = self._connected().search(
                keys.collection,
                [asked],
                anns_field=keys.vector_field,
                filter=self._filter(request),
                limit=keys.results,
                output_fields=self._outputs,
                search_params={"metric_type": keys.metric},
                timeout=keys.timeout.total_seconds(),
            )
        except MilvusException as error:
            raise SourceError(f"Milvus error {error.code}") from None
        return list(rows)

    def _connected(self) -> Any:
        from pymilvus import MilvusClient

        keys, timeout = self._keys, self._keys.timeout.total_seconds()
        with self._connecting:
            if not self._client:
                self._client = MilvusClient(
                    str(keys.url or keys.file).removesuffix("/"),
                    token=self._token,
                    db_name=keys.database,
                    timeout=timeout,
                    grpc_options={"grpc.enable_http_proxy": 0},
                )
            if not self._outputs:
                schema = self._client.describe_collection(keys.collection, timeout=timeout)
                self._outputs = _outputs(schema, keys)
        return self._client

    def _filter(self, request: SearchRequest) -> str:
        """Written out, because Milvus Lite takes no filter templates."""
        terms = []
        if field := self._keys.tenant_field:
            terms.append(f"{_operand(field)} == {_literal(request.tenant)}")
        if self._keys.roles_field:
            field = _operand(self._keys.roles_field)
            either = [f"{field} is null", f"array_length({field}) == 0"]
            if request.roles:
                either.append(f"array_contains_any({field}, {_literal(request.roles)})")
            terms.append(f"({' or '.join(either)})")
        return " and ".join(terms)

    def _hit(self, row: Any) -> Hit | None:
        keys, score = self._keys, row["distance"]
        if keys.metric == "L2":
            score = math.sqrt(max(score, 0))  # Milvus gives the square.
        elif keys.metric == "BM25":
            score = abs(score)  # Milvus Lite negates it.
        return read_hit(
            row["entity"],
            keys.fields,
            id=row.id,
            roles=labels(row["entity"], keys.roles_field),
            score=score,
            score_type=_SCORE_TYPES[keys.metric],
        )


def _outputs(schema: Any, keys: Milvus) -> list[str]:
    """A server refuses to give a field that the collection lacks, unless fields are dynamic."""
    wanted = dict.fromkeys(path.partition(".")[0] for path in wanted_paths(keys))
    present = {field["name"] for field in schema["fields"]}
    return [name for name in wanted if name in present or schema.get("enable_dynamic_field")]


def _operand(path: str) -> str:
    field, *keys = path.split(".")
    return field + "".join(f"[{_literal(key)}]" for key in keys)


def _literal(value: object) -> str:
    return orjson.dumps(value).decode()
