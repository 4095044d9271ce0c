import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Store

from lexygen.kg.errors import QueryError, QueryRefusedError
from lexygen.kg.rdf.terms import Iri, Literal, write_term
from lexygen.kg.sparql.guard import (
    NESTING_LIMIT,
    QUERY_LENGTH_LIMIT,
    admit,
    looks_like_sparql,
    parse_query,
)
from lexygen.kg.sparql.prefixes import declare_prefixes, shorten
from lexygen.kg.sparql.tokens import tokenize

# These texts are only shown to the guard, and never run.
UPDATES = [
    "INSERT DATA { <a:s> <a:p> 1 }",
    "DELETE DATA { <a:s> <a:p> 1 }",
    "DELETE WHERE { ?s ?p ?o }",
    "WITH <a:g> DELETE { ?s ?p ?o } INSERT { ?s ?p 1 } WHERE { ?s ?p ?o }",
    "LOAD <a:file>",
    "CLEAR ALL",
    "CREATE GRAPH <a:g>",
    "DROP SILENT DEFAULT",
    "COPY DEFAULT TO <a:g>",
    "MOVE <a:g> TO DEFAULT",
    "ADD <a:g> TO <a:h>",
]
HIDING_PLACES = [
    "{ %s }",
    "OPTIONAL { %s }",
    "MINUS { %s }",
    "{ ?s ?p ?o } UNION { %s }",
    "GRAPH ?g { %s }",
    "FILTER EXISTS { %s }",
    "FILTER ( ?s || NOT EXISTS { %s } )",
    "BIND ( EXISTS { %s } AS ?b )",
    "{ SELECT * { %s } }",
    "{ SELECT ( SUM ( IF ( EXISTS { %s } , 1 , 0 ) ) AS ?n ) { } }",
    "{ SELECT ?s { ?s ?p ?o } ORDER BY ( EXISTS { %s } ) }",
    "{ SELECT ?s { ?s ?p ?o } GROUP BY ?s HAVING ( EXISTS { %s } ) }",
]


@st.composite
def respelled(draw, texts):
    gap = draw(st.sampled_from([" ", "\n", "\t", " # SELECT '\n", "\r\n", ' #"\r']))
    case = draw(st.sampled_from([str, str.lower, str.swapcase]))
    return gap.join(map(case, draw(texts).split()))


@st.composite
def hidden_services(draw):
    pattern = (
        draw(st.sampled_from(["SERVICE <a:b>", "SERVICE SILENT <a:b>", "SERVICE ?x"])) + " { }"
    )
    for place in draw(st.lists(st.sampled_from(HIDING_PLACES), max_size=4)):
        pattern = place % pattern
    return f"SELECT * {{ {pattern} }}"


@given(st.sampled_from(["", "PREFIX a: <a:> ", "ASK {} ; "]), respelled(st.sampled_from(UPDATES)))
def test_every_update_is_refused(before, update):
    with pytest.raises(QueryRefusedError, match="only reads"):
        admit(before + update)


@given(respelled(hidden_services()))
def test_every_hidden_service_is_refused(query):
    with pytest.raises(QueryRefusedError, match="SERVICE"):
        admit(query)


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_an_allowed_host_is_admitted_anywhere(place):
    query = "SELECT * { %s }" % (place % "SERVICE <http://allowed.invalid/sparql> { ?a ?b ?c }")
    assert admit(query, ["Allowed.invalid"]) is None


@pytest.mark.parametrize(
    "pattern",
    [
        "?s ?p 1SERVICE<a:b>{}",
        "?s ?p trueSERVICE<a:b>{}",
        "SERVICE:x{}",
        "SERVICESILENT<a:b>{}",
        "?s ?p :a.SERVICE <a:b> {}",
        r"\u0053ERVICE <a:b> {}",
        r"\U00000053ERVICE <a:b> {}",
        r"\U0053ERVICE <a:b> {}",
        r'?s ?p "\u0022 SERVICE <a:b> {} #"' + "\n",
        "FILTER(1<2)SERVICE?x#>\n{}",
        "FILTER(1<'x>'||EXISTS{SERVICE <a:b> {}}||'')",
        "FILTER(1<'x>'||EXISTS{SERVICE:x{}}||'')",
        "FILTER(1<'x>'||EXISTS{?s ?p :a.b.SERVICE:x{}}||'')",
        "SERVICE <http://allowed.invalid@other.invalid/> {}",
        "SERVICE <http://allowed.invalid.other.invalid/> {}",
        "SERVICE <http://allowed.invalid:81/> {}",
        "FILTER(<bif:exec>('x'))",
        "FILTER(q:anything('x'))",
    ],
)
def test_disguises_are_refused(pattern):
    query = f"PREFIX : <a:> PREFIX SERVICE: <a:> PREFIX q: <sql:> ASK {{ {pattern} }}"
    with pytest.raises(QueryError):
        admit(query, ["allowed.invalid"])


@pytest.mark.parametrize(
    "query",
    [
        'SELECT ?delete { ?service ?p "DROP ALL; SERVICE <a:b> {}"@add } # INSERT',
        "PREFIX service: <a:> SELECT * { ?s a service:Load ; service:service ?o . {?o ?p 1} }",
        "PREFIX a: <a:> PREFIX b: <a:> ASK { a:x b:y _:z FILTER(?a<?b && ?b>1) }",
        "CONSTRUCT WHERE { ?s ?p ?o }",
        "DESCRIBE <a:b>",
        r'ASK { ?s ?p "caf\u00e9" }',
        "ASK { " + "?s <a:p> ?o . " * 300 + "}",
        "ASK { FILTER" + "(" * (NESTING_LIMIT - 1) + "1" + ")" * (NESTING_LIMIT - 1) + " }",
        "ASK { ?s ?p -1.5 VALUES ?x { -.5 -1e3 } }",
        r'ASK { ?s ?p "\U0001F46A", "\u00e9face" }',
        "CONSTRUCT FROM <a:g> WHERE { ?s ?p ?o }",
        "DESCRIBE * { ?s ?p ?o }",
        "ASK { VALUES ?x { " + "1.5 " * 500 + "} FILTER(?x IN (" + "1, " * 500 + "1)) }",
    ],
    ids=range(13),
)
def test_harmless_queries_are_admitted(query):
    assert admit(query) is None


@pytest.mark.parametrize(
    "query",
    [
        "ASK {" + " " * QUERY_LENGTH_LIMIT + "}",
        "ASK " + "{" * (NESTING_LIMIT + 1) + "}" * (NESTING_LIMIT + 1),
        "ASK { " + "?s ?p ?o . " * 450 + "}",
        "ASK { ?s ?p " + "?o , " * 450 + "?o }",
        "ASK { FILTER(" + "1+" * 20_000 + "1) }",
    ],
    ids=["length", "nesting", "patterns", "objects", "terms"],
)
def test_a_query_past_a_limit_is_refused_quickly(query):
    parse_query("ASK {}")
    start = time.process_time()
    with pytest.raises(QueryRefusedError, match="limit"):
        admit(query)
    assert time.process_time() - start < 2


@pytest.mark.parametrize("unit", ['"', "'''a", "<a", "a.", '"\\', "a:.", "#\n", "SELECT ("])
def test_no_text_makes_the_tokenizer_slow(unit):
    text = unit * (QUERY_LENGTH_LIMIT // len(unit))
    start = time.process_time()
    tokenize(text)
    looks_like_sparql(text)
    assert time.process_time() - start < 2


def test_an_undeclared_prefix_is_named_and_can_be_supplied():
    query = 'SELECT * { ?s rdfs:label "not:this" ; my:p <a:b> }'
    with pytest.raises(QueryError, match="rdfs:, my:"):
        admit(query)
    assert parse_query(declare_prefixes(query, {"my": "http://example.org/"})).algebra


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELCT ?s { ?s ?p ?o }", "line 1, at or just before: SELCT"),
        ("SELECT ?s\nWHRE { ?s ?p ?o }", "line 2, at or just before: WHRE"),
        ("SELECT ?s {\n  ?s ?p ?o\n  ?o ?q ?r\n}", "line 3, at or just before: ?o ?q ?r"),
        ("SELECT ?s { ?s ?p ?o }\nORDER ?s", "line 2, at or just before: ?s"),
        ("SELECT ?s { ?s ?p ?o ", "ends too early"),
    ],
)
def test_a_syntax_error_points_at_the_slip(query, expected):
    with pytest.raises(QueryError) as caught:
        admit(query)
    assert expected in str(caught.value)


def test_parsing_is_safe_from_many_threads():
    queries = [f"SELECT ?v{n} {{ ?v{n} ?p {n} }}" for n in range(24)]
    with ThreadPoolExecutor(8) as pool:
        found = [str(query.algebra.PV[0]) for query in pool.map(parse_query, queries)]
    assert found == [f"v{n}" for n in range(24)]


TRICKY = st.lists(
    st.sampled_from(['"', "'", "\\", "\n", "\r", "}", ">", "#", " ", "u0022", "U00000022"])
    | st.text(max_size=2)
).map("".join)


@settings(max_examples=300)
@given(TRICKY)
def test_no_literal_changes_a_query(text):
    [row] = Store().query(f"SELECT ({write_term(Literal(text))} AS ?x) (1 AS ?y) {{}}")
    assert (row["x"].value, row["y"].value) == (text, "1")


@settings(max_examples=40)
@given(TRICKY)
def test_the_guard_admits_any_written_literal(text):
    assert admit(f"ASK {{ ?s ?p {write_term(Literal(text))} }}") is None


@given(TRICKY)
def test_an_iri_or_tag_is_one_token_or_refused(text):
    for term, kinds in (
        (Iri(f"a:{text}"), {"iri"}),
        (Literal("", f"a:{text}"), {"iri", "string", "mark"}),
    ):
        try:
            tokens = tokenize(write_term(term))
        except QueryRefusedError:
            continue
        assert {token.kind for token in tokens} == kinds
        assert len(tokens) in (1, 4)
    assert len(tokenize(shorten(f"a:{text}", {"p": "a:"}))) == 1


@pytest.mark.parametrize(
    "text",
    [
        *UPDATES,
        "select * {}",
        "# hi\nASK{}",
        "SELECT (COUNT(*) AS ?n) {}",
        "SELCT ?s WHERE { ?s ?p ?o }",
        "selcet *\n{\n  ?s ?p ?o }",
        "CONSTRUCT FROM <a:g> WHERE { ?s ?p ?o }",
    ],
)
def test_sparql_is_recognised(text):
    assert looks_like_sparql(text)


@pytest.mark.parametrize(
    "text",
    [
        "Describe Berlin",
        "Select all cities?",
        "select cities (large ones)",
        "Drop all filters",
        "Ask who",
        "Which sets hold {1, 2}? Any?",
    ],
)
def test_a_question_is_not_sparql(text):
    assert not looks_like_sparql(text)
