from datetime import timedelta

import pytest

from verdictgate.knowledge import KnowledgeError, Labels

SECRET = "The salary band for a senior engineer is $128,000 to $164,000."
OPEN = "Salaries are paid on the last working day of each month."
ASKED = "What is the salary band for a senior engineer?"


def labelled(keys, text=SECRET):
    return f"---\n{keys}\n---\n{text}"


def test_every_way_of_naming_roles_restricts(shelf):
    report = shelf.ingest(
        {
            "list.md": labelled("roles: [hr, finance]"),
            "commas.txt": labelled("roles: finance，hr"),
            "spaced.md": "\n\n" + labelled("roles:\n  - hr\ntags: [pay]"),
            "toml.md": f'+++\nroles = ["hr"]\n+++\n{SECRET}',
            "side.html": f"<p>{SECRET}",
            "side.html.yaml": "roles: hr",
            "Stem.md": SECRET,
            "stem.YML": "roles: hr",
            "hr/_folder.yaml": "roles: hr",
            "hr/deep/inherited.md": labelled("title: Pay"),
            "open.md": OPEN,
        }
    )
    shelf.reopen(results=50)
    assert report.problems == []
    assert shelf.texts(ASKED) == shelf.texts(ASKED, roles=["h", "hr,finance", '" or 1']) == [OPEN]
    hits = shelf.search(ASKED, roles=["sales", "hr"])
    assert ["hr" in hit.roles for hit in hits if hit.text == SECRET] == [True] * 7


MISTAKES = {
    "misspelt.md": (labelled("rolse: [hr]"), "did you mean roles?"),
    "capital.md": (labelled("Roles: [hr]"), "did you mean roles?"),
    "synonym.md": (labelled("audience: hr"), "unknown key 'audience'"),
    "chinese.md": (labelled("角色: hr"), "unknown key"),
    "blank.md": (labelled("roles:"), "roles"),
    "empty.md": (labelled("roles: []"), "roles"),
    "no-space.md": (labelled("roles:hr"), "key: value"),
    "broken.md": (labelled("roles: [hr"), "invalid YAML"),
    "nested.md": (labelled("title: Pay\ntags:\n  roles: [hr]"), "indent"),
    "unclosed.md": (f"---\nrolse: [hr]\n{SECRET}", "between two lines"),
    "unopened.md": (f"roles: [hr]\n---\n{SECRET}", "between two lines"),
    "late.md": ("# Pay\n" + labelled("roles: hr"), "at the very top"),
    "date.md": (labelled("valid_until: 01/02/2027"), "year first"),
    "no-day.md": (labelled("valid_until: 2027-02-30"), "year first"),
    "meta.html": (f'<meta name="roles" content="hr"><p>{SECRET}', "side file"),
    "side/pay.md": (SECRET, "did you mean roles?"),
    "stray/pay.md": (SECRET, "pya.md.yaml restricts no document"),
    "strays/in/pay.md": (SECRET, "_foldr.yaml restricts no document"),
    "typed/pay.md": (SECRET, "pya.yaml restricts no document"),
    "acme/pay.md": (labelled("tenant: globex"), "among the documents of acme"),
}


def test_a_mistake_in_the_labels_keeps_the_document_out_and_is_named(shelf):
    shelf.write({name: text for name, (text, _) in MISTAKES.items()})
    report = shelf.ingest(
        {
            "side/pay.md.yaml": "role: hr",
            "stray/pya.md.yaml": "roles: hr",
            "strays/_foldr.yaml": "roles: hr",
            "typed/pya.yaml": "Roles：hr",
            "acme/_folder.yaml": "tenant: acme",
            "open.md": OPEN,
        }
    )
    causes = dict(problem.split(": ", 1) for problem in report.problems)
    for name, (_, cause) in MISTAKES.items():
        assert cause in causes.get(str(shelf.folder / name), ""), name
    assert report.added == 1
    assert shelf.texts(ASKED) == [OPEN]


def test_a_side_file_that_notepad_named_still_restricts(shelf):
    report = shelf.ingest({"pay.md": SECRET, "pay.md.yaml.txt": "roles: hr"})
    assert (report.problems, shelf.texts(ASKED)) == ([], [])
    assert shelf.texts(ASKED, roles=["hr"]) == [SECRET]


def test_a_botched_attempt_to_restrict_a_document_still_takes_it_away(shelf):
    shelf.ingest({"pay.md": SECRET})
    shelf.ingest({"pay.md": labelled("rolse: hr")})
    assert shelf.texts(ASKED) == []
    assert [each.replacement for each in shelf.retired()] == [None]


def test_a_link_does_not_escape_its_targets_roles(shelf):
    shelf.write({"hr/_folder.yaml": "roles: hr", "hr/in/pay.md": SECRET})
    (shelf.folder / "pay.md").symlink_to("hr/in/pay.md")
    (shelf.folder / "all").symlink_to("hr/in")
    assert len(shelf.ingest().problems) == 2
    assert shelf.texts(ASKED) == []
    with pytest.raises(KnowledgeError, match="overlaps"):
        shelf.base.ingest(shelf.folder / "hr/in", shelf.now)


def test_flags_last_until_they_are_dropped(shelf):
    shelf.ingest({"pay.md": SECRET}, roles="hr", tenant="acme")
    assert shelf.ingest().labels == Labels(roles="hr", tenant="acme")
    assert shelf.texts(ASKED, tenant="acme") == []
    shelf.ingest(public=True)
    assert shelf.texts(ASKED, tenant="acme") == [SECRET]
    assert shelf.texts(ASKED) == []


def test_filters_apply_before_ranking(shelf):
    """A crowd of better matches that the reader may not see does not push out the one allowed."""
    crowd = "".join(f"# {n}\n{SECRET}\n" for n in range(55))
    shelf.ingest(
        {
            "role.md": labelled("roles: hr", crowd),
            "tenant.md": labelled("tenant: globex", crowd),
            "domain.md": labelled("domain: Finance", crowd),
            "words.md": labelled("domain: tech", "Every engineer has a locker."),
            "meaning.md": "高级工程师的薪资范围由人力资源部确定。",
        }
    )
    found = {hit.id.partition("#")[0] for hit in shelf.search(ASKED, domain="tech")}
    assert found == {"words.md", "meaning.md"}
    assert shelf.texts(ASKED, domain="FINANCE")[0] == SECRET


def test_a_unit_is_found_only_while_it_is_valid(shelf):
    shelf.ingest({"pay.md": labelled("valid_from: 2027年1月5日\nvalid_until: 2027/1/6")})
    found = []
    for _ in range(4):
        shelf.now += timedelta(hours=23)
        found.append(bool(shelf.search(ASKED)))
    assert found == [False, True, True, False]
