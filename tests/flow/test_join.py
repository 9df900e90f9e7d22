from itertools import permutations

import pytest

from verdictgate.events import Hit, Hits, Query
from verdictgate.flow.admission import REPEAT_MS, Admission, admission_key
from verdictgate.flow.join import Join, Refuse, Settle, Tally
from verdictgate.flow.records import Admitted, Reply, Reservation, Submitted
from verdictgate.policy import Policy

POLICY = Policy(revision_window_s=10, orphan_ttl_s=5, sources={"bing": {"channel": "live"}})


def submitted(at_ms=0, **fields):
    return Submitted.of(Query(id="q", text="?", **fields), at_ms)


def admitted(**fields):
    return Admission(POLICY).admit(submitted(**fields), 0).admitted


def reply(channel, at_ms=0, count=1, **fields):
    return Reply.of(channel, Hits(query_id="q", hits=(Hit(text="x"),) * count, **fields), at_ms)


def play(*arrivals):
    """The join, and the last arrival's effects."""
    join = Join(POLICY, lambda key: None, {})
    return join, [join.apply(arrival, place, 0) for place, arrival in enumerate(arrivals)][-1]


@pytest.mark.parametrize(
    ("arrival", "awaiting", "due_ms"),
    [
        pytest.param(admitted(), "hits", 800, id="the-policys-deadline"),
        pytest.param(admitted(deadline_ms=70), "hits", 70, id="the-querys-deadline"),
        pytest.param(reply("rag"), "query", 5_000, id="an-orphan"),
    ],
)
def test_a_wait_falls_due_on_time_and_once(arrival, awaiting, due_ms):
    join, _ = play(arrival)
    counts = [len(join.due(awaiting, now_ms, 9)) for now_ms in (due_ms - 1, due_ms, due_ms + 1)]
    assert counts == [0, 1, 0]


def test_an_orphan_whose_query_came_just_in_time_does_not_expire():
    join, _ = play(reply("rag"))
    (timeout,) = join.due("query", 5_000, 9)
    join.apply(admitted(), 1, 5_000)
    assert join.apply(timeout, 2, 5_000) == []
    assert (join.open_count, join.floor) == (1, 0)


@pytest.mark.parametrize(("at_ms", "effect"), [(10_800, Settle), (10_801, Tally)])
def test_the_revision_window_counts_from_the_deadline(at_ms, effect):
    _, effects = play(admitted(sources=["live"]), reply("live"), reply("rag", at_ms))
    assert list(map(type, effects)) == [effect]


@pytest.mark.parametrize(
    ("first", "second", "stands"),
    [("error", "ok", 2), ("partial", "ok", 2), ("ok", "ok", 1), ("ok", "error", 1)],
)
def test_a_sources_first_reply_stands_unless_a_later_one_is_more_complete(first, second, stands):
    replies = reply("live", status=first), reply("live", count=2, status=second)
    _, (settle,) = play(*replies, admitted(sources=["live"]))
    assert len(settle.dossier.case().live) == stands


def test_hits_past_the_limit_are_refused_and_not_waited_for():
    asked = admitted(sources=["live", "bing"])
    _, (refusal, settle) = play(asked, reply("live", count=1_000), reply("live", source="bing"))
    assert isinstance(refusal, Refuse)
    assert settle.dossier.case().observed.degraded == ("source_error:bing",)


def test_hits_take_their_events_source_and_score_type():
    _, (settle,) = play(admitted(sources=["bing"]), reply("live", source="bing", score_type="bm25"))
    case = settle.dossier.case()
    assert (case.live, case.rag) == ((Hit(text="x", source="bing", score_type="bm25"),), None)


def test_admission_asks_each_source_on_its_channel_and_not_again_for_a_repeat():
    admission = Admission(POLICY)

    def asked(at_ms):
        passage = admission.admit(submitted(at_ms, sources=["bing", "rag", "new"]), at_ms)
        return passage and [(request.source, request.channel) for request in passage.requests]

    expected = [("bing", "live"), ("rag", "rag"), ("new", None)]
    assert [asked(0), asked(REPEAT_MS), asked(REPEAT_MS + 1)] == [expected, None, expected]


def test_a_sessions_queries_meet_in_one_admission():
    def key(name, **fields):
        return admission_key(Submitted.of(Query(id=name, text="?", **fields), 0))

    assert key("1", session="s") == key("2", session="s") != key("2", session="s", tenant="other")


def test_a_backlog_in_any_order_is_a_flood_only_where_its_queries_came_close_together():
    def floods(times_ms):
        admission = Admission(POLICY)
        asked = [Query(id=str(at), text="?", user={"ip": "192.0.2.1"}) for at in times_ms]
        screened = [admission.screen_address(Submitted.of(q, int(q.id)))[0] for q in asked]
        return sum(bool(submitted.address_reasons) for submitted in screened)

    assert floods(range(25_000, 0, -1_000)) == 6
    assert floods(range(250_000, 0, -10_000)) == 0


@pytest.mark.parametrize("decided", [False, True])
def test_no_more_hits_are_taken_for_an_id_that_two_queries_have_used(decided):
    first = [admitted(sources=["live"]), *[reply("live")] * decided]
    _, (refusal,) = play(*first, admitted(user={"roles": ["hr"]}), reply("rag"))
    assert refusal.cause == "query_id: two different queries have used it"


def test_a_reply_that_overtakes_the_second_user_of_an_id_joins_no_query():
    first, second = admitted(sources=["rag"]), admitted(sources=["rag"], user={"roles": ["hr"]})
    reserve_first, reserve_second = (Reservation.of(a.submitted.query, 0) for a in (first, second))
    for rest in permutations([first, second, reply("rag")]):
        join, _ = play(reserve_first, reserve_second)
        effects = [e for n, arrival in enumerate(rest, 2) for e in join.apply(arrival, n, 0)]
        assert {type(refusal.arrival) for refusal in effects} == {Admitted, Reply}
        (timeout,) = join.due("hits", 800, 9)
        (settle,) = join.apply(timeout, 5, 800)
        assert (settle.dossier.admitted, settle.dossier.replies) == (first, ())


def test_an_orphans_timeout_leaves_a_later_reservation_standing():
    first, second = admitted(sources=["rag"]), admitted(sources=["rag"], user={"roles": ["hr"]})
    join, _ = play(reply("live"))
    (stale,) = join.due("query", 5_000, 9)
    reservations = (Reservation.of(each.submitted.query, 0) for each in (first, second))
    for position, arrival in enumerate([*reservations, stale], 1):
        assert join.apply(arrival, position, 5_000) == []
    assert (join.next_due_ms("query"), join.floor) == (10_000, 0)
    join.apply(first, 4, 5_000)
    assert [type(effect) for effect in join.apply(reply("rag"), 5, 5_000)] == [Refuse]


def test_a_reservation_whose_query_never_comes_expires():
    join, _ = play(reply("live"))
    join.apply(Reservation.of(submitted().query, 0), 1, 1_000)
    (timeout,) = join.due("query", 6_000, 9)
    assert (join.apply(timeout, 2, 6_000), join.floor) == ([Tally.ORPHANS], None)


def test_a_querys_own_reservation_changes_nothing_however_often_it_comes():
    asked = admitted(sources=["rag"])
    own = Reservation.of(asked.submitted.query, 0)
    _, (expected,) = play(asked, reply("rag"))
    _, (settle,) = play(own, own, asked, own, reply("rag"))
    assert settle.dossier == expected.dossier
    assert play(own, asked, reply("rag"), own)[1] == []


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("roles", "taken"), [((), False), (("hr", "it"), True), (None, True)])
def test_hits_count_only_from_a_sender_with_the_querys_roles(order, roles, taken):
    signed = reply("rag").model_copy(update={"sender_roles": roles})
    arrivals = [admitted(sources=["live"], user={"roles": ["hr"]}), signed][::order]
    _, (settle,) = play(*arrivals, reply("live"))
    assert bool(settle.dossier.case().rag) == taken


@pytest.mark.parametrize("part", ["What does Project Falcon cost?", "Internal sources only"])
def test_a_sub_query_sets_the_guards_off_for_the_whole(part):
    admission = Admission(Policy(guards={"terms": ["Project Falcon"]}))
    passage = admission.admit(submitted(sub_queries=["Who sells jets?", part]), 0)
    assert [request.source for request in passage.requests] == ["rag"]
