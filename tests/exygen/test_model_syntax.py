import pytest

from lexygen.exygen.models.syntax import QuerySyntax
from lexygen.kg.sparql.guard import parse_query

SYNTAX = QuerySyntax(["SELECT", "ASK"], ["Terms: lib:Book, lib:pages, e:São_Paulo <urn:x>"])


@pytest.mark.parametrize(
    "query",
    [
        "ASK { e:São_Paulo a lib:Book }",
        'select * where {\n  ?b lib:pages 3, "x"@en ; ^<urn:x>/rdfs:label* [ a lib:Book ] .\n}',
        "SELECT DISTINCT ?b WHERE { ?b lib:pages ?p . FILTER(?p >= -1.5 && !BOUND(?q)) ?b a ?c }",
        "SELECT ?b (ROUND(AVG(?p) / 2) AS ?n) { ?b lib:pages ?p } GROUP BY ?b HAVING(COUNT(*) > 1)",
        "SELECT ?b { { SELECT ?b { ?b lib:pages ?p } ORDER BY DESC(?p) ?b LIMIT 1 OFFSET 2 } }",
        "SELECT ?b { { ?b a lib:Book } UNION { ?b ?p ?o } FILTER NOT EXISTS { ?b lib:pages [] } }",
        'ASK { VALUES ?b { <urn:x> } OPTIONAL { ?b ?p ?o } FILTER(LCASE(STR(?o)) IN ("a", "b")) }',
    ],
)
def test_a_query_can_be_written_one_character_at_a_time(query):
    assert all(SYNTAX.allows(query[:end], ended=False) for end in range(len(query)))
    assert SYNTAX.allows(query, ended=True)
    assert not SYNTAX.allows(query[: query.rindex("}")], ended=True)
    assert parse_query(f"PREFIX lib: <urn:lib:> PREFIX e: <urn:e:> PREFIX rdfs: <urn:r:> {query}")


@pytest.mark.parametrize(
    ("allowed", "refused"),
    [
        ("", "Sure"),
        ("", "DELETE"),
        ("SELECT ", "COUNT"),
        ("SELECT ?b ", "FROM"),
        ("SELECT ?b { ?b ?p ", "."),
        ("SELECT ?b { ?b lib:", "price"),
        ("SELECT ?b { ?b lib:pages", "_total"),
        ("SELECT ?b { ?b a lib:Book ", "e:"),
        ("SELECT ?b { ?b lib:pages ?p FILTER(?p > (", "SELECT"),
        ("SELECT ?b { ?b lib:pages ?p FILTER(?p > ", "MAX"),
        ("SELECT ?b { ?b a lib:Book } ", "This"),
    ],
)
def test_a_slip_is_refused_at_its_first_word(allowed, refused):
    assert SYNTAX.allows(allowed, ended=False)
    assert not SYNTAX.allows(allowed + refused, ended=False)


def test_half_a_character_is_not_held_against_a_name():
    assert SYNTAX.allows("ASK { e:S\ufffd", ended=False)
