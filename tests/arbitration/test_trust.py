import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verdictgate.arbitration.trust import Standing, Trust
from verdictgate.policy import Policy

DEFAULT = Trust(Policy())


def trust(**keys):
    return Trust(Policy.model_validate(keys))


@pytest.mark.parametrize(
    "url",
    [
        "https://www.stats.gov.cn/sj/",
        "HTTPS://WWW.STATS.GOV.CN.:8443/",
        "https://example.com@www.stats.gov.cn/",
        "https://www。stats。gov。cn/",
        "https://www.stats.ｇｏｖ.cn",
        "https://www.stats.%67ov.cn",
        " www.stats.gov.cn/sj/ ",
        "www.stats.gov.cn:80",
        "//www.stats.gov.cn",
    ],
)
def test_every_spelling_of_an_official_host_is_whitelisted(url):
    assert DEFAULT.standing(url) == Standing(
        "www.stats.gov.cn", "stats.gov.cn", whitelisted=True, kind="government", authority=0.95
    )


@pytest.mark.parametrize(
    "url",
    [
        "https://gov.cn.example.com/",
        "https://example.com/?x=.gov.cn",
        "https://example.com#.gov.cn",
        "https://www.gov.cn@example.com/",
        "https://example.com\\@www.gov.cn/",
        "https://example.com\\.gov.cn/",
        "example.com/https://www.gov.cn",
    ],
)
def test_an_official_name_elsewhere_in_the_url_earns_nothing(url):
    standing = DEFAULT.standing(url)
    assert (standing.site, standing.whitelisted, standing.authority) == ("example.com", False, 0.5)


def test_a_host_covers_whole_labels_only():
    assert not DEFAULT.standing("https://notgov.cn").whitelisted


@pytest.mark.parametrize(
    "url",
    [
        *(None, "", "https://", "http://[broken", "https://a b.gov/", "https://..gov/"),
        *("mailto:clerk@irs.gov", "file:///notes.gov", "s3://gov/key", "/wiki/a.gov", "plan.pdf"),
        "https://example.com%2F.gov/",
    ],
)
def test_without_a_web_host_nothing_is_known(url):
    assert DEFAULT.standing(url) == Standing(authority=0.5)


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://news.bbc.co.uk/a", "bbc.co.uk"),
        ("https://one.github.io/a", "one.github.io"),
        ("https://a.b.spam.example", "spam.example"),
        ("http://wiki/page", "wiki"),
        ("http://192.0.2.7:8080/", "192.0.2.7"),
        ("http://[2001:DB8::1]/", "2001:db8::1"),
        ("https://www.例子.中国/", "xn--fsqu00a.xn--fiqs8s"),
    ],
)
def test_the_site_is_the_registrable_domain(url, site):
    assert DEFAULT.standing(url).site == site


@pytest.mark.parametrize(
    ("url", "kind", "authority"),
    [
        ("https://www.tsinghua.edu.cn", "academic", 0.8),
        ("https://blog.csdn.net/x", "personal", 0.3),
        ("https://old.reddit.com/r/x", "social", 0.2),
        ("https://www.baidu.com", None, 0.5),
    ],
)
def test_a_class_sets_authority_without_whitelisting(url, kind, authority):
    standing = DEFAULT.standing(url)
    assert (standing.kind, standing.authority, standing.whitelisted) == (kind, authority, False)


@pytest.mark.parametrize(
    ("entry", "inside", "outside"),
    [
        ("example.com", "a.b.example.com", "badexample.com"),
        (".example.com", "example.com", "example.com.cn"),
        ("*.example.com", "a.b.example.com", "example.com"),
        ("docs.*.com", "docs.example.com", "docs.example.com.example.org"),
        (r".*\.gov\.cn", "www.gov.cn", "www.gov.cn.example.com"),
        (r"Node\d{1,2}\.example\.com", "node12.example.com", "a.node12.example.com"),
        ("*.例子.中国", "www.xn--fsqu00a.xn--fiqs8s", "例子.com"),
    ],
)
def test_hosts_wildcards_and_regular_expressions(entry, inside, outside):
    listed = trust(whitelist=[entry])
    assert listed.standing(f"https://{inside}/").whitelisted
    assert not listed.standing(f"https://{outside}/").whitelisted


def test_a_whitelist_replaces_the_default_but_a_government_keeps_its_class():
    standing = trust(whitelist=["example.com"]).standing("https://irs.gov")
    assert (standing.whitelisted, standing.authority) == (False, 0.9)


@pytest.mark.parametrize("step", [1, -1])
def test_the_most_specific_entry_wins_in_any_order(step):
    entries = [
        {"host": "example.com", "grade": "A"},
        {"host": "*.blog.example.com", "grade": "B"},
        {"host": "ads.blog.example.com", "grade": "C", "class": "company"},
    ]
    listed = trust(whitelist=entries[::step])
    standings = [listed.standing(f"{name}.example.com") for name in ("a", "a.blog", "ads.blog")]
    assert [standing.authority for standing in standings] == [0.95, 0.85, 0.75]
    assert listed.standing("ads.blog.example.com").kind == "company"


def test_a_class_that_the_user_gives_beats_the_default():
    assert trust(host_classes={"social": ["medium.com"]}).standing("medium.com").kind == "social"


def test_the_blocklist_beats_even_a_more_specific_whitelist_entry():
    both = trust(whitelist=["a.example.com"], blocklist=["example.com"])
    standing = both.standing("https://a.example.com")
    assert (standing.blocked, standing.whitelisted, standing.authority) == (True, False, 0)


def test_authority_is_policy():
    assert trust(authority={"grades": {"A": 0.7}}).standing("irs.gov").authority == 0.7


@settings(derandomize=True)
@given(st.sampled_from(["", "https://", "http://["]), st.text() | st.text("a.:/@[]%\\。ß\ud800"))
def test_no_url_raises(prefix, rest):
    assert 0 <= DEFAULT.standing(prefix + rest).authority <= 1
