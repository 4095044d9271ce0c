"""Patterns that Oxigraph would plan badly. Each takes it a hundred times as long if left plain."""

import pytest

from lexygen.exygen.profiling import prepare
from lexygen.grammar.compiler.writer import Writer, block, optional
from lexygen.grammar.meaning.paths import Step
from lexygen.kg.view.definitions import Definition, along
from lexygen.kg.view.view import View

THINGS = 3000


@pytest.fixture(scope="module")
def count(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plans")
    statements = (
        f":t{n} a :Thing ; :note :n{n} . :n{n} :text 'oil' ; :part :p{n} . :p{n} :size {n} ."
        for n in range(THINGS)
    )
    (folder / "graph.ttl").write_text(f"@prefix : <x:> . {' '.join(statements)}")
    with prepare(folder / "graph.ttl", folder / "cache") as prepared:

        def count(variable, lines):
            sparql = "\n".join(block(f"SELECT (COUNT({variable}) AS ?n) WHERE", lines))
            return int(prepared.graph.query(sparql, work=3).rows()[0][0].value)

        yield count


def test_a_choice_of_routes_to_a_named_value(count):
    routes = along("x:note", "x:text"), along("x:remark", "x:text")
    writer = Writer(View(definitions={"x:medium": Definition(routes)}))
    lines = [*writer.step("?thing", Step("x:medium"), '"oil"'), "?thing a <x:Thing> ."]
    assert count("?thing", lines) == THINGS


def test_several_triples_at_the_end_of_an_optional_path(count):
    lines = ["?part <x:size> ?size .", "?part <x:size> ?v ."]
    for triple in ("?note <x:part> ?part .", "?thing <x:note> ?note ."):
        lines = [triple, *optional(lines)]
    assert count("?v", ["?thing a <x:Thing> .", *optional(lines)]) == THINGS
