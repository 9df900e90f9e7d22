import asyncio
import json
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from hashlib import sha256

import pytest

from verdictgate import PolicyError
from verdictgate.policy.sources import Pages
from verdictgate.sources.pages.article import MAX_TAGS, read_article
from verdictgate.sources.pages.snapshots import Snapshot, Snapshots
from verdictgate.sources.source import SourceError

PROSE = (
    "<p>The standard VAT rate applies to most goods and services that are sold in the country, "
    "and it is collected by the seller at the time of the sale.</p>"
    "<p>Small traders may choose a simpler scheme, under which they pay a flat share of their "
    "turnover and keep fewer records than other businesses do.</p>"
)
TABLE = "<table><tr><th>Year</th><th>Rate</th></tr><tr><td>2025</td><td>13%</td></tr></table>"
META = '<meta property="article:published_time" content="2025-05-14T02:00:00Z">'
URL = "https://tax.example.com/vat"


def page(head=META, dateline="", masthead=""):
    return f"""<html><head><title>VAT rates</title><meta name="author" content="Tax Desk">
    <meta property="og:site_name" content="Example Revenue">{head}</head><body>
    <nav>{masthead}<a href="/">Home</a><a href="/jobs">Careers</a></nav>
    <article><h1>VAT rates</h1>{dateline}{PROSE}<h2>By year</h2>{TABLE}</article>
    <footer>© 2026 Example Revenue</footer></body></html>"""


def test_an_article_keeps_its_tables_headings_and_author():
    article = read_article(page(), URL)
    assert "| 2025 | 13% |" in article.text
    assert "Careers" not in article.text
    assert (article.title, article.headings) == ("VAT rates", ("VAT rates", "By year"))
    assert (article.author, article.publisher) == ("Tax Desk", "Example Revenue")
    assert article.density == round(len(article.text) / len(page()), 4)


@pytest.mark.parametrize(
    ("html", "day"),
    [
        pytest.param(page(), 14, id="metadata"),
        pytest.param(page(dateline="<time>May 13, 2025</time>"), 13, id="local-day"),
        pytest.param(page(dateline="<time>May 2, 2025</time>"), 14, id="another-story"),
        pytest.param(page(dateline="<time>发布时间：2025年5月2日</time>"), 2, id="labelled"),
        pytest.param(page(masthead="<time>May 15, 2025</time>"), 14, id="masthead"),
        pytest.param(page(head=""), None, id="a-copyright-is-no-date"),
    ],
)
def test_the_date(html, day):
    assert read_article(html, URL).published == (day and date(2025, 5, day))


@pytest.mark.parametrize(
    "html", ["", "\x00\x01", "<html></html>", page() + "<p>x</p>" * MAX_TAGS], ids=range(4)
)
def test_an_empty_or_huge_page_has_no_text(html):
    assert read_article(html, URL).text == ""


@pytest.fixture
def reading(open_desk, site):
    def reading(*urls, snippet="The VAT rate applies ...", **keys):
        site.on(
            "/search",
            {"text": json.dumps({"results": [{"url": u, "text": snippet} for u in urls]})},
        )
        search = {"search": {"live": {"url": site.url("/search")}}}
        return open_desk(connectors=search, pages={"read": True} | keys)

    return reading


async def test_a_cut_snippet_is_joined_by_its_page_and_a_snapshot_is_kept(reading, site):
    desk = await reading(site.on("/vat", page()))
    snippet, whole = (await desk.ask()).hits.hits
    assert (whole.url, whole.published_at) == (snippet.url, "2025-05-14")
    digest, now = sha256(whole.text.encode()).hexdigest(), datetime.now(UTC)
    kept = desk.roster.snapshots.get("acme", digest, now)
    assert (kept.text, kept.author, kept.rendered) == (whole.text, "Tax Desk", False)
    assert desk.roster.snapshots.get("another", digest, now) is None


@pytest.mark.parametrize(
    ("keys", "pages"),
    [
        ({"snippet": "The VAT rate is 13%."}, 0),
        ({"snippet": "Taxes explained."}, 2),
        ({"read": False}, 0),
        ({"per_search": 1}, 1),
    ],
)
async def test_pages_are_read_only_where_needed_and_allowed(reading, site, resolver, keys, pages):
    urls = ["https://elsewhere.example/", *(site.on(f"/vat{n}", page()) for n in range(3))]
    await (await reading(*urls, **keys)).ask()
    assert sum(path.startswith("/vat") for path in site.paths) == pages
    assert resolver.asked == []


SHELL = '<html><body><div id="app"></div><script src="app.js"></script></body></html>'


@pytest.mark.parametrize(
    "reply", [404, SHELL, {"body": b"%PDF-1.7", "content_type": "application/pdf"}], ids=range(3)
)
async def test_an_unreadable_page_leaves_the_snippet(reading, site, reply):
    got = await (await reading(site.on("/vat", reply))).ask()
    assert (got.hits.status, len(got.hits.hits)) == ("ok", 1)


async def test_a_failing_store_leaves_the_snippet(reading, site):
    desk = await reading(site.on("/vat", page()))
    desk.roster.snapshots.close()
    assert len((await desk.ask()).hits.hits) == 1


async def test_robots_txt_is_obeyed(reading, site):
    site.on("/robots.txt", {"text": "User-agent: *\nDisallow: /vat"})
    await (await reading(site.on("/vat", page()))).ask()
    assert "/vat" not in site.paths


async def test_a_page_belongs_to_the_host_that_served_it(reading, site, other_site):
    desk = await reading(site.redirect("/vat", other_site.on("/real", page())))
    assert (await desk.ask()).hits.hits[1].url == other_site.url("/real")


async def test_a_page_in_gbk_is_read(reading, site):
    said = "增值税的标准税率为百分之十三，适用于境内销售的大部分货物和服务。" * 4
    html = f'<html><head><meta charset="gbk"></head><body><p>{said}</p></body></html>'
    desk = await reading(site.on("/vat", {"body": html.encode("gbk"), "content_type": "text/html"}))
    assert (await desk.ask()).hits.hits[1].text == said


async def test_snippets_do_not_wait_past_the_deadline_for_pages(reading, site):
    replies = await (await reading(site.on("/vat", page()))).replies("VAT rate", within_s=0)
    assert [(r.hits.status, len(r.hits.hits)) for r in replies] == [("partial", 1), ("ok", 2)]


NOW = datetime(2026, 1, 10, tzinfo=UTC)


def test_snapshots_keep_each_version_within_their_limits(tmp_path):
    path, keys = tmp_path / "s.db", Pages(max_snapshots=2)
    with closing(Snapshots(path, keys)) as store:
        for day, text in enumerate(["a", "b", "c", "b"]):
            at = NOW + timedelta(day)
            store.put("t", Snapshot(url=URL, sha256=text, text=text, read_at=at, density=1))
    with closing(Snapshots(path, keys)) as store:
        assert [text for text in "abc" if store.get("t", text, NOW)] == ["b", "c"]
        assert store.get("t", "c", NOW + timedelta(9.5)) is None
        store.prune(NOW + timedelta(9.5))
        assert [text for text in "abc" if store.get("t", text, NOW)] == ["b"]


def test_snapshots_of_a_later_release_are_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(SourceError, match="schema version 2"):
        Snapshots(tmp_path / "s.db", Pages())


BROWSER = {"browser": True, "browser_sandbox": False, "browser_timeout": "60s"}


def script(code):
    return {"text": code, "content_type": "text/javascript"}


async def test_a_shell_is_rendered_in_a_fresh_profile_each_time(reading, site):
    site.on("/story", PROSE)
    fill = """localStorage.visits = +(localStorage.visits || 0) + 1;
    fetch('/story').then(r => r.text()).then(story => {
      app.innerHTML = `<article>${story}<p>This is visit ${localStorage.visits}.</p></article>`
    })"""
    site.on("/app.js", script(fill))
    desk = await reading(site.on("/vat", SHELL), **BROWSER)
    for _ in range(2):
        text = (await desk.ask()).hits.hits[1].text
        assert text.startswith("The standard VAT rate applies")
        assert text.endswith("This is visit 1.")
    assert {heard.headers["User-Agent"] for heard in site.heard} == {"verdictgate"}


async def test_the_browser_has_no_way_out_but_the_gate(reading, site, other_site):
    connections = []

    def count(_reader, writer):
        connections.append(writer)
        writer.close()

    async with await asyncio.start_server(count, "127.0.0.1") as forbidden:
        port = forbidden.sockets[0].getsockname()[1]
        private = other_site.on("/private", "internal words")
        site.redirect("/bounce", private)
        code = f"""const away = '//localhost:{port}/', failed = () => 'refused';
        new WebSocket('ws://127.0.0.1:{port}/'); new Image().src = away; window.open(away);
        navigator.sendBeacon(away, 'x');
        document.head.innerHTML += '<link rel="preconnect" href="//127.0.0.1:{port}">';
        const reads = [fetch(away), fetch('{private}'), fetch('/bounce'),
          fetch('/post', {{method: 'POST'}})];
        Promise.all(reads.map(read => read.then(r => r.text(), failed))).then(got => {{
          app.innerHTML = `<article>{PROSE}<p>${{got}} ${{typeof RTCPeerConnection}}</p></article>`;
          location = '{other_site.url("/elsewhere")}' }})"""
        site.on("/app.js", script(code))
        reply = await (await reading(site.on("/vat", SHELL), **BROWSER)).ask()
    assert reply.hits.hits[1].text.endswith("refused,refused,refused,refused undefined")
    assert connections == []
    assert {"/post", "/elsewhere"}.isdisjoint(site.paths + other_site.paths)


async def test_a_script_that_never_ends_leaves_the_snippet(reading, site):
    site.on("/app.js", script("for (;;);"))
    desk = await reading(site.on("/vat", SHELL), **BROWSER | {"browser_timeout": "3s"})
    assert len((await desk.ask()).hits.hits) == 1


async def test_a_missing_browser_stops_start_up(reading, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(PolicyError, match=r"chromium.* is on PATH"):
        await reading(browser=True)
