"""Values that stores order, add or compare wrongly when they are asked in the plain way."""

from contextlib import nullcontext
from pathlib import Path

import pytest

from lexygen.exygen.profiling import prepare
from lexygen.grammar.meaning.nodes import ITSELF, Aggregate, Function, IsA, Related, Things, Value
from lexygen.grammar.meaning.paths import Path as Way
from lexygen.grammar.meaning.paths import inverse
from lexygen.grammar.meaning.questions import Rows, Totals
from lexygen.grammar.schema.sorts import Schema
from lexygen.grammar.schema.typecheck import type_faults
from lexygen.kg.endpoint import Endpoint
from lexygen.kg.rdf.terms import XSD, Literal
from tests.grammar.conversing import asker, matches
from tests.servers import jena, virtuoso

from .interpreter import read

AWKWARD = Path(__file__).with_name("awkward.ttl")
NS = "http://example.org/awkward#"
FIRM_NS = "http://example.org/firm#"
MANAGER = Way.along(FIRM_NS + "manager")
ILL_FORMED_INTEGER = [
    ("What is the average capacity of the kilns?", {"20"}),
    ("Which kiln has the lowest capacity?", {"Birchfold"}),
]
CASES = [
    ("What is the total depth of the kilns?", {"1234570.375"}),
    ("Which kiln has the greatest depth?", {"Ashgate"}),
    ("What is the depth of Ashgate?", {"1234567.875"}),
    ("Which kilns have a humidity of 0.1?", {"Ashgate"}),
    ("Which kiln has the earliest inspection date?", {"Ashgate"}),
    ("Which kiln has the latest inspection date?", {"Birchfold"}),
    ("Which kiln has the earliest construction date?", {"Ashgate"}),
    ("Which kiln has the earliest opening date?", {"Birchfold"}),
    ("How many chimneys are there in total?", {"7"}),
    ("Is Ashgate active?", True),
    ("How many colors are there?", {"2"}),
    ("Which kilns have the color grey?", {"Ashgate", "Cedarholm"}),
    ("What is the total duration of the kilns?", {"9000 s"}),
    ("What is the average duration of the kilns?", {"3000 s"}),
    ("Which kiln has the longest duration?", {"Ashgate"}),
]


@pytest.fixture(scope="module", params=["file", "virtuoso", "jena"])
def kilns(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    server = {"virtuoso": virtuoso, "jena": jena}.get(request.param)
    serving = server([AWKWARD], folder / "server") if server else nullcontext()
    with serving as url, asker(Endpoint(url) if url else AWKWARD, folder) as kilns:
        kilns.takes_first_choice, kilns.store = True, request.param
        yield kilns


def in_seconds(answer):
    """Stores spell one duration in several ways."""
    if isinstance(answer, list) and answer and answer[0].startswith("PT"):
        return [f"{float(read('duration', Literal(answer[0], XSD + 'duration')).value):g} s"]
    return answer


def test_each_store_gives_the_right_value(kilns):
    # Virtuoso loads an ill-formed integer as 0, and no query can tell the two apart.
    cases = CASES if kilns.store == "virtuoso" else CASES + ILL_FORMED_INTEGER
    answers = [
        (question, in_seconds(kilns.ask(question)), expected) for question, expected in cases
    ]
    assert [one for one in answers if not matches(*one[1:])] == []


def test_all_namesakes_are_counted(tmp_path):
    names = ["Mill Pond"] * 40 + ["Mill Pond East", "Reed Pool"]
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    lines = (f'<{NS}n{at}> a <{NS}Lake> ; {label} "{name}" .\n' for at, name in enumerate(names))
    (tmp_path / "lakes.ttl").write_text("".join(lines))
    with asker(tmp_path / "lakes.ttl", tmp_path) as lakes:
        assert lakes.ask("How many lakes are called Mill Pond?") == ["40"]


def test_a_query_grows_in_step_with_its_nesting(firm):
    def lines(depth):
        things = Things((IsA((FIRM_NS + "Employee",)),))
        count = Aggregate(Function.COUNT, Value(inverse(MANAGER)))
        for _ in range(depth):
            things = Things((Related(MANAGER, things),))
        return firm.grammar.query(Rows(things, (ITSELF, count))).count("\n")

    assert lines(12) - lines(8) == lines(8) - lines(4)


def test_the_type_check_refuses_a_sum_of_dates(tmp_path):
    def total(name):
        column = Aggregate(Function.SUM, Value(Way.along(NS + name)))
        return Totals(Things((IsA((NS + "Kiln",)),)), (column,))

    with prepare(AWKWARD, tmp_path) as prepared:
        schema = Schema(prepared.view)
    assert type_faults(schema, total("openingDate"))
    assert not type_faults(schema, total("duration"))
