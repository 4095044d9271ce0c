import csv
import io
import re
from datetime import datetime
from types import SimpleNamespace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexygen.agent.reply.columns import Columns
from lexygen.agent.web.app_root import FRONTEND
from lexygen.agent.web.chart import chart_of
from lexygen.agent.web.class_picture import class_picture
from lexygen.agent.web.download import result_csv, result_xlsx
from lexygen.agent.web.sparql_layout import lay_out
from lexygen.agent.web.table import table_of, title_of
from lexygen.agent.web.texts import WEB, all_texts
from lexygen.grammar.induction.numbers import Numbers, NumberStyle
from lexygen.kg.profile.partitions import ClassPartition, Profile, PropertyPartition
from lexygen.kg.rdf.terms import OWL, XSD
from lexygen.kg.sparql.tokens import tokenize
from lexygen.kg.stores.graph import Result
from lexygen.kg.view.view import View

NAMES = SimpleNamespace(language="de", column=str, term=str, terms=())
QUERY = "SELECT * { ?x <x:name> ?a ; <x:amount> ?b }"


def typed(value, datatype="integer"):
    return {"type": "literal", "value": str(value), "datatype": XSD + datatype}


def text(value):
    return {"type": "literal", "value": value}


def results(*rows):
    names = "abc"[: len(rows[0])]
    bindings = [{n: cell for n, cell in zip(names, row, strict=True) if cell} for row in rows]
    return {"head": {"vars": list(names)}, "results": {"bindings": bindings}}


def columns(query=QUERY):
    return Columns(Numbers(Profile()), query, {}, "de")


def table(*rows, query=QUERY):
    return table_of(results(*rows), columns(query), NAMES)


def download(region, *rows):
    return result_csv(Result(results(*rows)), columns(), NAMES, region).decode("utf-8-sig")


def test_cells_are_local_and_sort_by_value():
    shown = table([typed("12345.5", "decimal"), typed("1867-11-07", "date")], [None, None])
    assert [column["kind"] for column in shown.columns] == ["number", "date"]
    number, date = shown.rows[0]
    assert number == {"text": "12.345,5", "rank": 12345.5}
    assert date["text"] == "7. November 1867" and 1867.8 < date["rank"] < 1867.9
    assert shown.rows[1] == [{"text": ""}, {"text": ""}]


@pytest.mark.parametrize(
    ("name", "title"),
    [("Area", "Area (km²)"), ("Area (mean)", "Area (mean, km²)"), ("Area (km²)", "Area (km²)")],
)
def test_a_title_has_its_unit_once(name, title):
    styled = SimpleNamespace(style=lambda _: NumberStyle(unit="km²"))
    assert title_of(name, styled, NAMES) == title


@pytest.mark.parametrize("value", ["NaN", "INF", "many", "1e999"])
def test_a_number_that_json_cannot_hold_is_text(value):
    assert "rank" not in table([typed(value, "double")]).rows[0][0]


@pytest.mark.parametrize(
    ("iri", "linked"),
    [("https://a.org/x", True), ("javascript:alert(1)", False), ("data:text/html,x", False)],
)
def test_only_web_addresses_are_links(iri, linked):
    assert ("link" in table([{"type": "uri", "value": iri}]).rows[0][0]) == linked


@pytest.mark.parametrize(
    ("rows", "kind", "names"),
    [
        ([[text("a"), typed(1)], [text("b"), typed(5)]], "highest", ["b", "a"]),
        ([[text(n), typed(v)] for v, n in enumerate("abc")], "lowest", ["a", "b", "c"]),
        ([[text("a"), typed(1580)], [text("b"), typed(2001)]], "highest", ["b", "a"]),
        ([[typed(3), typed(y, "gYear")] for y in (1990, 1980)], "time", ["1980", "1990"]),
    ],
)
def test_grouped_and_dated_numbers_get_a_chart(rows, kind, names):
    chart = chart_of(table(*rows))
    assert (chart["kind"], [point["name"] for point in chart["points"]]) == (kind, names)


@pytest.mark.parametrize(
    "rows",
    [
        [[text("a"), typed(1)]],
        [[typed(1)], [typed(2)]],
        [[text("a"), typed(1)], [text("b"), typed(1)]],
        [[text("a"), typed(1)], [text("a"), typed(2)]],
        [[text("a"), typed(1901, "gYear")], [text("b"), typed(1902, "gYear")]],
    ],
)
def test_other_tables_get_none(rows):
    assert chart_of(table(*rows)) is None


def test_plain_integers_are_years_where_the_query_says_so():
    rows = [typed(2001), typed(1)], [typed(1999), typed(5)]
    chart = chart_of(table(*rows, query="SELECT * { ?x <x:year> ?a ; <x:amount> ?b }"))
    assert (chart["kind"], [p["name"] for p in chart["points"]]) == ("time", ["1999", "2001"])
    assert chart_of(table(*rows, query="SELECT * { ?x <x:id> ?a ; <x:year> ?b }")) is None


@pytest.mark.parametrize(
    ("cell", "value", "type"),
    [
        (text("+93"), "+93", "s"),
        (text("=1+1"), "=1+1", "s"),
        (text("#N/A"), "#N/A", "s"),
        (text("007\x01"), "007 ", "s"),
        (typed("-1.5", "decimal"), -1.5, "n"),
        (typed(12345678901234567890), "12345678901234567890", "s"),
        (typed("1990-03-04", "date"), datetime(1990, 3, 4), "d"),
        (typed("1867-11-07", "date"), "1867-11-07", "s"),
    ],
)
def test_a_workbook_keeps_each_value_and_its_type(cell, value, type):
    content = result_xlsx(Result(results([cell])), columns(), NAMES)
    written = openpyxl.load_workbook(io.BytesIO(content)).active["A2"]
    assert (written.value, written.data_type) == (value, type)


@pytest.mark.parametrize(
    ("region", "line"),
    [
        ("en-US", "Zürich,-1.5"),
        ("de-DE", "Zürich;-1,5"),
        ("de-CH", "Zürich;-1.5"),
        ("es-MX", "Zürich,-1.5"),
        ("", "Zürich,-1.5"),
        ("*", "Zürich,-1.5"),
    ],
)
def test_a_download_follows_the_region(region, line):
    assert download(region, [text("Zürich"), typed("-1.5", "decimal")]).splitlines()[1] == line


@given(st.text("=+-@ \t\r\n,;\"'a1", min_size=1), st.sampled_from(["string", "integer"]))
def test_no_cell_of_a_download_is_a_formula(value, datatype):
    content = download("en", [typed(value, datatype), text("end")])
    _, (cell, end) = csv.reader(io.StringIO(content, newline=""))
    assert end == "end" and cell.lstrip("'").strip() == value.lstrip("'").strip()
    assert not cell.lstrip().startswith(("=", "+", "-", "@")) or float(cell) == float(value)


def test_a_query_on_one_line_is_laid_out():
    query = 'SELECT ?a { ?a :p 1.5 ; :q "x . }" . OPTIONAL { ?a :r ?b } FILTER(?b > -1) } LIMIT 3'
    assert lay_out(query).splitlines() == [
        "SELECT ?a {",
        "  ?a :p 1.5 ;",
        '    :q "x . }" .',
        "  OPTIONAL {",
        "    ?a :r ?b",
        "  }",
        "  FILTER(?b > -1)",
        "}",
        "LIMIT 3",
    ]


PIECES = ["{", "}", ".", ";", " ", "\n", "?a", "1", "FILTER", '"', "<a#b>", "# c", ":p", "@en", "'"]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_a_layout_changes_no_token(pieces):
    query = "ASK {" + "".join(pieces) + "}"
    assert [t.text for t in tokenize(lay_out(query))] == [t.text for t in tokenize(query)]


def test_the_picture_leaves_out_the_schema_and_repeated_classes():
    works = {"works for": PropertyPartition(9, object_classes={"Firm": 9, "Person": 2})}
    classes = {
        OWL + "Class": ClassPartition(99),
        "Person": ClassPartition(10, works),
        "Manager": ClassPartition(4, overlaps={"Person": 4}),
        "Firm": ClassPartition(3),
    }
    picture = class_picture(View(classes=classes), NAMES)
    assert picture["classes"] == [{"name": "Person", "count": 10}, {"name": "Firm", "count": 3}]
    assert picture["links"] == [{"name": "works for", "start": 0, "end": 1}]


def test_every_language_has_every_text():
    keys = [
        {(part, key) for part in texts for key in texts[part]} for texts in all_texts().values()
    ]
    assert len(keys) == 4 and all(each == keys[0] for each in keys)


def test_one_file_holds_chainlits_selectors_and_chainlit_has_them():
    public = WEB / "public"
    adapter = (public / "cards" / "chainlit.js").read_text("utf-8")
    ids = set(re.findall(r"#([a-z]+(?:-[a-z]+)+)", adapter))
    bundle = "".join(file.read_text("utf-8") for file in FRONTEND.glob("assets/index-*.js"))
    assert len(ids) > 5 and [id for id in ids if f'"{id}"' not in bundle] == []
    others = [file for file in public.rglob("*.[jc]s*") if file.name != "chainlit.js"]
    assert [f.name for f in others if any(f"#{id}" in f.read_text("utf-8") for id in ids)] == []
