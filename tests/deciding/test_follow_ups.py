import pytest

from verdictgate.deciding import is_follow_up
from verdictgate.events import Query

RATE = "The standard VAT rate is 13%."
URL = "https://tax.gov/vat"
PAGE = {"url": URL, "text": RATE}
OTHER = {"url": "https://news.example/vat", "text": "The standard VAT rate is 13 percent."}


@pytest.mark.parametrize(
    "text",
    [
        "is that reliable?",
        "OK, but is this answer still true?",
        "Are you sure?",
        "Is that a reliable source?",
        "Is this reliable information?",
        "这是可靠的来源吗？",
        "How reliable is that source",
        "Can I trust it?",
        "What’s your source for that?",
        "这个结论可靠吗？",
        "這個結論可靠嗎",
        "你确定吗?",
        "刚才的答案靠不靠谱",
        "这是真的吗",
        "来源是什么？",
    ],
)
def test_a_follow_up_is_known_within_a_session(text):
    assert is_follow_up(Query(id="q", text=text, session="s"))
    assert not is_follow_up(Query(id="q", text=text))


@pytest.mark.parametrize(
    "text",
    [
        "Is that car reliable?",
        "Is that a reliable car?",
        "Is it true that VAT rose?",
        "What is the source of the Nile?",
        "这家公司可靠吗？",
        "发票现在还有效吗",
        "对",
        "有效",
        "?",
    ],
)
def test_anything_else_is_a_new_question(text):
    assert not is_follow_up(Query(id="q", text=text, session="s"))


@pytest.fixture
def follow(decide):
    def follow(earlier, user=None, tenant=None, **observed):
        observed["earlier"] = earlier and earlier.model_dump(mode="json")
        query = {"id": "again", "text": "Is that reliable?", "session": "s"}
        return decide(**query, user=user, tenant=tenant, observed=observed)

    return follow


def test_the_earlier_citations_come_back_as_they_were(decide, follow):
    earlier = decide(live=[PAGE, OTHER])
    verdict = follow(earlier)
    assert (verdict.query_id, verdict.follows.query_id) == ("again", "q")
    assert (verdict.answer, verdict.citations) == (earlier.answer, earlier.citations)
    assert {citation.verification for citation in verdict.citations} == {"unverified"}


def test_a_check_since_then_shows(decide, follow):
    links = [{"url": URL, "quote": RATE, "standing": "verified"}]
    assert follow(decide(live=[PAGE]), links=links).citations[0].verification == "verified"


@pytest.mark.parametrize(
    "facts",
    [
        {"links": [{"url": URL, "quote": RATE, "standing": "dead"}]},
        {"links": [{"url": URL, "quote": RATE, "standing": "changed"}]},
        {"withdrawals": [{"url": URL}]},
        {"withdrawals": [{"hit_id": "live-1"}]},
    ],
)
def test_a_lost_source_is_not_repeated_even_before_the_revision(decide, follow, facts):
    verdict = follow(decide(live=[PAGE]), **facts)
    assert verdict.status == "retracted"
    assert URL not in verdict.model_dump_json()


def test_a_lost_source_that_only_agreed_just_goes(decide, follow):
    verdict = follow(decide(live=[PAGE, OTHER]), withdrawals=[{"url": OTHER["url"]}])
    assert (verdict.answer, [c.hit_id for c in verdict.citations]) == (RATE, ["live-1"])


def test_a_revision_shows(decide, follow):
    revised = decide(live=[PAGE], observed={"withdrawals": [{"url": URL}], "answered": True})
    verdict = follow(revised.model_copy(update={"revision": 1}))
    assert (verdict.status, verdict.revision, verdict.follows.revision) == ("retracted", 0, 1)
    assert {"follow_up_revised", "source_withdrawn"} <= set(verdict.reasons)


def test_it_shows_nothing_that_the_user_may_not_see(decide, follow):
    board = {"roles": ["board"]}
    earlier = decide(rag=[PAGE | board], user=board)
    assert follow(earlier, board).answer == RATE
    for verdict in (follow(None), follow(earlier), follow(earlier, board, "another")):
        assert (verdict.answer, verdict.reasons) == (None, ("follow_up_unknown",))


@pytest.mark.parametrize(
    ("now", "status"), [("2027-01-02T23:00Z", "grounded"), ("2027-01-03T01:00Z", "retracted")]
)
def test_a_source_that_has_expired_since_is_not_repeated(decide, now, status):
    earlier = decide(live=[PAGE | {"valid_until": "2027-01-02"}]).model_dump(mode="json")
    verdict = decide(text="Is that valid?", session="s", time=now, observed={"earlier": earlier})
    assert (verdict.status, "hit_expired" in verdict.reasons) == (status, status == "retracted")


def test_nor_is_one_that_has_been_blocked_since(decide):
    observed = {"earlier": decide(live=[PAGE]).model_dump(mode="json")}
    verdict = decide(
        text="Is it true?", session="s", observed=observed, policy="blocklist: [tax.gov]"
    )
    assert (verdict.status, "hit_blocked" in verdict.reasons) == ("retracted", True)


@pytest.mark.parametrize("how", ["withdrawals", "links"])
def test_the_loss_of_a_page_spares_another_whose_url_masks_alike(decide, follow, how):
    lost, kept = (PAGE | {"url": f"{URL}?mail={name}@example.com"} for name in "ab")
    loss = {how: [{"url": lost["url"], "quote": RATE, "standing": "dead"}]}
    assert follow(decide(live=[lost, kept], observed=loss), **loss).answer == RATE
    assert follow(decide(live=[lost]), **loss).status == "retracted"
