import json

import pytest
from milvus_lite.server_manager import server_manager_instance
from pymilvus import DataType, Function, FunctionType, MilvusClient

from tests.sources.conftest import outcome_of
from verdictgate import PolicyError


def found(*documents, **more):
    rows = [{"_id": str(n), "_score": 7.5, "_source": doc} for n, doc in enumerate(documents)]
    return {"text": json.dumps({"timed_out": False, "hits": {"hits": rows}} | more)}


@pytest.fixture
def elasticsearch(open_desk, site):
    def elasticsearch(reply, **keys):
        site.on("/docs/_search", reply)
        keys |= {"url": site.url("/"), "index": "docs"}
        return open_desk(connectors={"elasticsearch": {"rag": keys}})

    return elasticsearch


async def test_elasticsearch_is_asked_within_the_tenant_and_roles(elasticsearch, site, monkeypatch):
    monkeypatch.setenv("ES_KEY", "user:word")
    document = {"text": "13%", "tenant": "acme", "roles": "hr", "version": 3}
    desk = await elasticsearch(found(document), api_key_env="ES_KEY", api_key_scheme="Basic")
    (hit,) = (await desk.ask("rate: *", "rag", roles=("hr",))).hits.hits
    assert (hit.id, hit.text, hit.roles, hit.version) == ("0", "13%", ("hr",), "3")
    assert (hit.score, hit.score_type) == (7.5, "bm25")
    (heard,) = site.heard
    assert heard.headers["Authorization"] == "Basic dXNlcjp3b3Jk"
    either = [{"bool": {"must_not": {"exists": {"field": "roles"}}}}, {"terms": {"roles": ["hr"]}}]
    assert heard.json["query"]["bool"] == {
        "must": {"multi_match": {"query": "rate: *", "fields": ["text", "title"]}},
        "filter": [
            {"term": {"tenant": "acme"}},
            {"bool": {"should": either, "minimum_should_match": 1}},
        ],
    }


async def test_what_a_loose_mapping_lets_through_is_dropped(elasticsearch):
    reply = found(
        {"text": "open", "meta": {"tenant": "acme"}},
        {"text": "flat keys", "meta.tenant": "acme", "meta.roles": ["hr", "legal"]},
        {"text": "other tenant", "meta": {"tenant": "acme-eu"}},
        {"text": "no tenant"},
        {"text": "other role", "meta": {"tenant": "acme", "roles": ["hr-admin"]}},
        {"text": "odd roles", "meta": {"tenant": "acme", "roles": {"hr": False}}},
    )
    desk = await elasticsearch(reply, tenant_field="meta.tenant.keyword", roles_field="meta.roles")
    hits = (await desk.ask("x", "rag", roles=("hr",))).hits.hits
    assert [hit.text for hit in hits] == ["open", "flat keys"]


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (found(), "empty"),
        (found({"text": "x"}, timed_out=True), "partial"),
        (found({"text": "x"}, _shards={"failed": 1}), "partial"),
        (found(_shards={"failed": 5}), "failed"),
        ({"status": 404, "text": '{"error": {"type": "index_not_found_exception"}}'}, "failed"),
        ({"text": "{}"}, "failed"),
    ],
)
async def test_an_incomplete_search_says_so(elasticsearch, caplog, reply, outcome):
    desk = await elasticsearch(reply, tenant_field=None)
    assert outcome_of(await desk.ask("x", "rag"), caplog) == outcome


ODD_TENANT = 'x" or tenant != "\\中'
ROWS = [
    ("acme", [], [3.0, 4.0]),
    ("acme", None, [0.0, 9.0]),
    ("acme", ["hr"], [0.0, 9.0]),
    *[("acme", ["legal"], [1.0, 0.0])] * 6,
    (ODD_TENANT, [], [0.0, 9.0]),
]


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    """Real Milvus Lite, with a vector field for each metric."""
    path = tmp_path_factory.mktemp("milvus") / "team.db"
    client = MilvusClient(str(path))
    schema, indexes = client.create_schema(), client.prepare_index_params()
    schema.add_field("pk", DataType.INT64, is_primary=True)
    schema.add_field("text", DataType.VARCHAR, max_length=99, enable_analyzer=True)
    schema.add_field("tenant", DataType.VARCHAR, max_length=99)
    labels = {"element_type": DataType.VARCHAR, "max_capacity": 4, "max_length": 99}
    schema.add_field("roles", DataType.ARRAY, nullable=True, **labels)
    schema.add_field("by_BM25", DataType.SPARSE_FLOAT_VECTOR)
    schema.add_function(Function("terms", FunctionType.BM25, ["text"], ["by_BM25"]))
    indexes.add_index("by_BM25", index_type="SPARSE_INVERTED_INDEX", metric_type="BM25")
    dense = ("COSINE", "IP", "L2")
    for metric in dense:
        schema.add_field(f"by_{metric}", DataType.FLOAT_VECTOR, dim=2)
        indexes.add_index(f"by_{metric}", index_type="FLAT", metric_type=metric)
    client.create_collection("docs", schema=schema, index_params=indexes)
    rows = [
        {"pk": pk, "text": f"VAT rate {pk}", "tenant": tenant, "roles": roles}
        | {f"by_{metric}": vector for metric in dense}
        for pk, (tenant, roles, vector) in enumerate(ROWS)
    ]
    client.insert("docs", rows)
    yield path
    client.close()


@pytest.fixture
def milvus(open_desk, database):
    def milvus(metric, **keys):
        usual = {"file": database, "collection": "docs", "vector_field": f"by_{metric}"}
        return open_desk(connectors={"milvus": {"rag": usual | {"metric": metric} | keys}})

    return milvus


@pytest.mark.parametrize(
    ("tenant", "roles", "ids"),
    [
        ("acme", (), {"0", "1"}),
        ("acme", ("hr", 'a"]) or (pk > 0'), {"0", "1", "2"}),
        (ODD_TENANT, (), {"9"}),
        ("nobody", (), set()),
    ],
)
async def test_milvus_filters_before_it_ranks(milvus, tenant, roles, ids):
    reply = await (await milvus("BM25", results=3)).ask("VAT rate", "rag", tenant, roles)
    assert (reply.hits.status, {hit.id for hit in reply.hits.hits}) == ("ok", ids)
    assert all(hit.score > 0 and hit.score_type == "bm25" for hit in reply.hits.hits)


@pytest.mark.parametrize(
    ("metric", "score_type", "score"),
    [("COSINE", "cosine", 0.6), ("IP", "dot", 9), ("L2", "distance", 4)],
)
async def test_each_metric_keeps_its_meaning(milvus, site, metric, score_type, score):
    site.on("/v1/embeddings", {"text": json.dumps({"data": [{"embedding": [3.0, 0.0]}]})})
    desk = await milvus(metric, embeddings={"url": site.url("/v1"), "name": "small"})
    best = (await desk.ask("VAT", "rag")).hits.hits[0]
    assert (best.id, best.score_type, best.score) == ("0", score_type, pytest.approx(score))
    assert site.heard[0].json == {"model": "small", "input": "VAT"}


async def test_a_server_is_reached_by_its_url(milvus, database):
    desk = await milvus(
        "BM25", file=None, url=server_manager_instance.start_and_get_uri(str(database))
    )
    assert {hit.id for hit in (await desk.ask("VAT", "rag")).hits.hits} == {"0", "1"}


async def test_a_missing_collection_is_an_error(milvus):
    assert (await (await milvus("BM25", collection="gone")).ask("x", "rag")).hits.status == "error"


async def test_a_missing_database_or_permission_stops_start_up(milvus, tmp_path):
    with pytest.raises(PolicyError, match="no database at"):
        await milvus("BM25", file=tmp_path / "typo.db")
    with pytest.raises(PolicyError, match=r"does not cover milvus.example"):
        await milvus("BM25", file=None, url="http://milvus.example:19530")
