import random
from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from verdictgate.knowledge import DocumentError
from verdictgate.knowledge.cutting import MAX_WIDTH, cut
from verdictgate.knowledge.formats import read_document
from verdictgate.text.language import width

LEAVE = "Full-time employees get 25 days of paid annual leave each year."
HOTELS = "Hotel rooms are reimbursed up to $160 a night in most cities."


def units(content, suffix=".md", encoding=None):
    data = content.encode() if isinstance(content, str) else content
    labels, blocks = read_document(data, suffix, encoding, ())
    return [(" > ".join(section), text) for section, text in cut(blocks, labels.title)]


def pdf(*pages):
    """A line is its text, or the operators that draw it."""

    def names(**pairs):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in pairs.items()})

    writer, file = PdfWriter(), BytesIO()
    font = names(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    bold = names(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica-Bold"))
    for lines in pages:
        page, stream = writer.add_blank_page(600, 800), StreamObject()
        shown = " ".join(line if "Tj" in line else f"({line}) Tj T*" for line in lines)
        stream.set_data(f"BT /F 10 Tf 14 TL 50 750 Td {shown} ET".encode())
        page[NameObject("/Resources")] = names(Font=names(F=font, B=bold))
        page.replace_contents(stream)
    writer.write(file)
    return file.getvalue()


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def word():
    document = docx.Document()
    document.add_heading("Leave", 1)
    document.add_paragraph(LEAVE)
    document.add_heading("Hotels", 1)
    document.add_paragraph(HOTELS)
    return document


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".md", f"# Leave\n{LEAVE}\n\n<!-- 30 days -->\n\nHotels\n======\n\n{HOTELS}\n"),
        (".txt", f"Leave\n\n{LEAVE}\n\n\nHotels\n\n{HOTELS}"),
        (
            ".html",
            f"<nav>Home</nav><h1>Leave</h1><div><p>{LEAVE.replace('25', '<b>25</b>')}</p></div>"
            f"<script>x()</script><p hidden>30 days</p><h1>Hotels</h1>{HOTELS}",
        ),
        (".pdf", pdf(["Leave", LEAVE, "Page 1"], ["Hotels", HOTELS, "Page 2"])),
        (".docx", saved(word())),
    ],
    ids=lambda value: value if len(value) < 6 else "",
)
def test_every_format_gives_the_same_units(suffix, content):
    assert units(content, suffix) == [("Leave", LEAVE), ("Hotels", HOTELS)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(f"{LEAVE}\n\n{HOTELS}", [LEAVE, HOTELS], id="a-paragraph-each"),
        pytest.param(f"{LEAVE}\n\nAsk HR.", [f"{LEAVE}\n\nAsk HR."], id="fragment-merged"),
        pytest.param("# Port\n8080", ["8080"], id="lone-fact-kept"),
        pytest.param(
            f"{LEAVE}\n\nThis does not apply to contractors or to interns of any kind.",
            [f"{LEAVE}\n\nThis does not apply to contractors or to interns of any kind."],
            id="cannot-stand-alone",
        ),
        pytest.param(
            f"{LEAVE}\n\nBring:\n- a receipt\n- a code",
            [LEAVE, "Bring:\n- a receipt\n- a code"],
            id="list-keeps-its-lead-in",
        ),
        pytest.param(
            "# A\n- [B](#b)\n- [C](#c)\n# B\nTODO\n\n![](x.png)\n# C\n待补充。", [], id="filler"
        ),
        pytest.param(
            "```sh\n# no heading\nmake\n```", ["```sh\n# no heading\nmake\n```"], id="code"
        ),
        pytest.param("", [], id="empty"),
    ],
)
def test_fragments_are_merged_or_dropped(text, expected):
    assert [text for _, text in units(text)] == expected


def test_the_section_path_follows_the_headings():
    text = f"---\ntitle: Handbook\n---\n# **Time** off\n## Annual\n{LEAVE}\n# Travel\n{HOTELS}"
    assert units(text) == [("Handbook > Time off > Annual", LEAVE), ("Handbook > Travel", HOTELS)]


def test_a_paragraph_on_two_topics_is_split_between_them():
    leave = (
        f"{LEAVE} Unused leave may be carried over into the next year until March. "
        "Requests for leave need approval from a manager two weeks before the leave starts."
    )
    laptops = (
        "Laptops are encrypted by the service desk on delivery. Broken laptops go back to the "
        "service desk for repair. Stolen laptops must be reported to the police and to the service "
        "desk within hours."
    ).replace("hours", "an hour or less")
    assert [text for _, text in units(f"{leave} {laptops}")] == [leave, laptops]


def test_later_parts_of_a_long_table_keep_its_header():
    rows = "".join(f"| City {n} | ${n} |\n" for n in range(100))
    first, *rest = units(f"# Hotels\n| City | Limit |\n| --- | --- |\n{rows}")
    assert first[0] == "Hotels"
    assert {section for section, _ in rest} == {"Hotels > | City | Limit |"}


@pytest.mark.parametrize("suffix", [".md", ".txt"])
@pytest.mark.parametrize("seed", range(15))
def test_units_are_verbatim_bounded_and_lose_no_fact(seed, suffix):
    dice, facts = random.Random(seed), iter(range(1000, 9999))

    def sentence():
        filler = " ".join(dice.choices(["alpha", "beta", "员工", "café"], k=dice.randint(1, 40)))
        return f"{dice.choice(['The', 'It', '该'])} {filler} {next(facts)}{dice.choice('.。:')}"

    def block():
        lines = [sentence() for _ in range(dice.randint(1, 9))]
        return dice.choice([" ".join(lines), "\n".join(lines), "- " + "\n- ".join(lines)])

    source = "".join(
        block() + dice.choice(["\n\n", "\n \n\n", "\n\n## Part\n\n"]) for _ in range(9)
    )
    texts = [text for _, text in units(source, suffix)]
    assert all(text in source and width(text) <= MAX_WIDTH for text in texts)
    assert all("".join(texts).count(str(fact)) == 1 for fact in range(1000, next(facts)))


def test_a_pdfs_wrapped_lines_are_joined_across_pages_and_its_running_head_dropped():
    lines = [
        "Expense claims must be submitted within thirty days of the purchase and",
        "need the approval of a manager whenever they come to more than five",
        "hundred dollars.",
    ]
    assert units(pdf(*(["Acme Ltd", line] for line in lines)), ".pdf") == [("", " ".join(lines))]


def test_word_tables_lists_and_tracked_changes():
    document = docx.Document()
    rows = document.add_table(2, 2).rows
    for cell, text in zip(
        [*rows[0].cells, *rows[1].cells], ["City", "Limit", "Oslo", "$9"], strict=True
    ):
        cell.text = text
    document.add_heading("Leave", 1)
    tracked = """<w:{0} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
        <w:r><w:t>{1}</w:t></w:r></w:{0}>"""
    item = document.add_paragraph("Days: ", "List Bullet")
    item._p.extend([parse_xml(tracked.format("del", 25)), parse_xml(tracked.format("ins", 30))])
    document.add_paragraph("Paid", "List Bullet")
    expected = [("", "City | Limit\nOslo | $9"), ("Leave", "Days: 30\nPaid")]
    assert units(saved(document), ".docx") == expected


def test_html_tables_and_lists_keep_their_rows():
    page = (
        "<h2>A</h2><table><tr><th>City<th>Limit<tr><td>Oslo<td>$9</table><h2>B</h2><ul><li>x<li>y"
    )
    assert units(page, ".html") == [("A", "City | Limit\nOslo | $9"), ("B", "x\ny")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_saved_on_other_systems_read_the_same(encoding, newline):
    text = "---\nroles: hr\n---\n# 年假\n员工每年有十五天年假。\n".replace("\n", newline)
    assert units(text.encode(encoding)) == [("年假", "员工每年有十五天年假。")]


def test_a_legacy_encoding_is_read_where_it_is_stated_and_never_guessed():
    data, expected = "员工每年有十五天年假。".encode("gbk"), [("", "员工每年有十五天年假。")]
    assert units(data, ".txt", "gb18030") == expected
    assert units(b'<meta charset="gbk"><p>' + data, ".html") == expected
    with pytest.raises(DocumentError, match="save it as UTF-8"):
        units(data, ".txt")


def test_a_scan_is_refused_with_the_remedy():
    with pytest.raises(DocumentError, match="OCR"):
        units(pdf([]), ".pdf")


def test_numbered_headings_nest_in_plain_text_and_a_rule_is_not_front_matter():
    text = f"{'-' * 20}\n\n1. Time off\n\n1.1 Annual\n\n{LEAVE}\n\n2. Travel\n\n{HOTELS}"
    assert units(text, ".txt") == [("1. Time off > 1.1 Annual", LEAVE), ("2. Travel", HOTELS)]


def set_in(font, size, text, end="T*"):
    return f"/{font} {size} Tf ({text}) Tj /F 10 Tf {end}"


def word_with(*paragraphs):
    """Each paragraph is a list of runs, each a text and its font's settings."""
    document = docx.Document()
    for runs in paragraphs:
        paragraph = document.add_paragraph()
        for text, settings in runs:
            font = paragraph.add_run(text).font
            for name, value in settings.items():
                setattr(font, name, value)
    return saved(document)


def suffix_only(value):
    return value if isinstance(value, str) and value.startswith(".") else ""


BOLD = {"bold": True}


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".md", f"**Leave**\n\n{LEAVE}\n\n__Hotels__\n\n{HOTELS}"),
        (".txt", f"Leave\n{LEAVE}\nHotels\n{HOTELS}"),
        (".html", f"<p><b>Leave</b><p>{LEAVE}<p><strong>Hotels</strong><p>{HOTELS}"),
        (".html", f"<table><tr><td><h1>Leave</h1>{LEAVE}<td><h1>Hotels</h1>{HOTELS}</table>"),
        (".pdf", pdf([set_in("B", 10, "Leave"), LEAVE, set_in("B", 10, "Hotels"), HOTELS])),
        (".docx", word_with([("Leave", BOLD)], [(LEAVE, {})], [("Hotels", BOLD)], [(HOTELS, {})])),
    ],
    ids=suffix_only,
)
def test_headings_are_found_as_people_really_make_them(suffix, content):
    assert units(content, suffix) == [("Leave", LEAVE), ("Hotels", HOTELS)]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".md", "Staff get ~~20~~ 25<sup>1</sup> days."),
        (".html", "Staff get <s>20</s> 25<sup><a href='#n'>1</a></sup> days."),
        (".pdf", pdf(["(Staff get 25) Tj", set_in("F", 7, "1", end=""), " days."])),
        (
            ".docx",
            word_with(
                [
                    ("Staff get ", {"hidden": False}),
                    ("20 ", {"strike": True}),
                    ("25", {}),
                    ("1", {"superscript": True}),
                    (" days.", {}),
                ]
            ),
        ),
    ],
    ids=suffix_only,
)
def test_a_footnote_mark_or_a_struck_figure_changes_no_number(suffix, content):
    assert units(content, suffix) == [("", "Staff get 25¹ days.")]


@pytest.mark.parametrize("suffix", [".md", ".txt"])
@pytest.mark.parametrize(
    ("lines", "between"),
    [
        ([LEAVE[:-1] + " unless they are on", "Probation."], " "),
        (["员工每年享有十五天带薪年假，但是在试用期之内的员工一律不", "适用。"], ""),
        ([LEAVE, HOTELS], "\n"),
        ([f"- {LEAVE[:-1]}", f"- {HOTELS}"], "\n"),
        ([f"Leave: {LEAVE[:-1]}", f"Hotels: {HOTELS}"], "\n"),
    ],
)
def test_only_a_wrapped_line_is_joined_to_the_next(suffix, lines, between):
    assert units("\n".join(lines), suffix) == [("", between.join(lines))]


def test_a_pdfs_type_tells_its_headings_from_its_rows_and_margins():
    margins = ["1/4/27, 4:38 PM Handbook", "https://example.com/handbook 1/1"]
    page = [set_in("F", 20, "Handbook"), set_in("F", 14, "Hotels"), "Grade 1", "Grade 2"]
    page += [set_in("F", 14, "Leave"), LEAVE, *margins]
    expected = [("Handbook > Hotels", "Grade 1\n\nGrade 2"), ("Handbook > Leave", LEAVE)]
    assert units(pdf(page), ".pdf") == expected


def test_a_pdfs_radicals_and_ligatures_become_the_characters_that_they_look_like():
    writer, cmap = PdfWriter(BytesIO(pdf(["ABC"]))), StreamObject()
    cmap.set_data(b"3 beginbfchar\n<41> <2F2F>\n<42> <2ED3>\n<43> <FB01>\nendbfchar")
    writer.pages[0]["/Resources"]["/Font"]["/F"][NameObject("/ToUnicode")] = cmap
    writer.write(file := BytesIO())
    assert units(file.getvalue(), ".pdf") == [("", "工长fi")]


def test_a_cell_that_spans_rows_stands_in_each():
    grid = (document := docx.Document()).add_table(2, 2)
    grid.cell(0, 0).merge(grid.cell(1, 0)).text = "Europe"
    grid.cell(0, 1).text, grid.cell(1, 1).text = "$9", "$8"
    page = "<table><tr><td rowspan=2>Europe<td>$9<tr><td>$8</table>"
    expected = [("", "Europe | $9\nEurope | $8")]
    assert units(saved(document), ".docx") == units(page, ".html") == expected


def test_a_statement_that_is_set_as_a_heading_is_not_lost():
    said = "The office closes at 6 pm on Fridays"
    assert units(f"# {said}\n# Parking\n# Leave\n{LEAVE}") == [(said, said), ("Leave", LEAVE)]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".pdf", pdf(["---", "roles: hr", "---", LEAVE])),
        (".docx", word_with([("roles: [hr]", {})], [(LEAVE, {})])),
    ],
    ids=suffix_only,
)
def test_roles_typed_where_they_restrict_nothing_are_refused(suffix, content):
    with pytest.raises(DocumentError, match="move it to a side file"):
        units(content, suffix)
