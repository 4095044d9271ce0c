"""The view's definitions and counts, and the files of published vocabularies."""

import re
from pathlib import Path

import pytest

from lexygen.exygen.profiling import prepare
from lexygen.kg.rdf.terms import SKOS
from lexygen.kg.view.vocabulary import LANGUAGES, short_name, vocabularies
from tests.grammar.conversing import asker

from .conftest import GRAPHS
from .test_idioms import best_answer

QB = "http://purl.org/linked-data/cube#"

PREFIXES = """@prefix : <http://example.org/> . @prefix schema: <https://schema.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."""


def view_of(turtle, folder):
    (folder / "graph.ttl").write_text(PREFIXES + turtle)
    with prepare(folder / "graph.ttl", folder) as prepared:
        return prepared.view


@pytest.mark.parametrize("file", sorted(GRAPHS.glob("*.ttl")), ids=lambda file: file.stem)
def test_each_pattern_finds_in_the_store_what_was_counted_in_memory(file, tmp_path):
    with prepare(file, tmp_path) as prepared:
        view = prepared.view
        assert view.definitions
        for iri, definition in view.definitions.items():
            pattern = view.sparql(iri, "?s", None if definition.is_class else "?o", short=False)
            rows = prepared.graph.query(f"SELECT DISTINCT ?s ?o {{ {pattern} }}").bindings
            counted = (
                view.classes[iri].entities if definition.is_class else view.properties[iri].triples
            )
            assert len(rows) == counted, iri


def test_a_tidy_graph_is_read_as_it_is(tmp_path):
    with prepare(Path(__file__).parents[1] / "grammar" / "bookshop.ttl", tmp_path) as prepared:
        assert not prepared.view.definitions
        assert prepared.view.classes == prepared.profile.classes


@pytest.mark.parametrize(
    "turtle",
    [
        ':a :house "12 A" . :b :house "7 B" .',
        ':a :load "12 kg" . :b :load "3 m" .',
        ':a :cost "12 EUR" . :b :cost "3 USD" .',
        ':a :heat "12 °C" . :b :heat "50 °F" .',
        ":a :owner <http://example.org/person/1984> . :b :owner <http://example.org/person/2001> .",
        """:a :load [ schema:value 1 ; schema:unitCode "KGM" ] .
        :b :load [ schema:value 2 ; schema:unitCode "MTR" ] .""",
    ],
)
def test_values_that_do_not_compare_are_not_made_numbers(turtle, tmp_path):
    assert not view_of(turtle, tmp_path).definitions


@pytest.mark.parametrize(
    "iri",
    [
        "http://www.cidoc-crm.org/cidoc-crm/P14_carried_out_by",
        "http://erlangen-crm.org/current/P14_carried_out_by",
        "http://erlangen-crm.org/200717/P14_carried_out_by",
        "http://purl.org/NET/crm-owl#P14_carried_out_by",
        "http://www.cidoc-crm.org/cidoc-crm/P14",
    ],
)
def test_a_vocabulary_is_known_in_each_of_its_namespaces(iri):
    assert short_name(iri) == "crm:P14"


def test_the_vocabulary_files_follow_the_documented_format():
    page = (Path(__file__).parents[2] / "docs" / "view.md").read_text(encoding="utf-8")
    documented = {*re.findall(r"`(\w+)`", page), "name", "iri", "roles"}
    for vocabulary in vocabularies().values():
        assert {*vocabulary.data, *vocabulary.table("roles")} <= documented, vocabulary.name
        assert all(
            {"en"} <= entry.keys() <= {*LANGUAGES} for entry in vocabulary.table("words").values()
        )
        assert all(
            {"along", *LANGUAGES} <= entry.keys() for entry in vocabulary.table("paths").values()
        )


def test_a_root_class_with_thousands_of_subclasses_is_counted(tmp_path):
    parents = [":Product"] * 3 + [f":Kind{n // 3}" for n in range(3, 3000)]
    lines = [f":Kind{n} rdfs:subClassOf {it} . :it{n} a :Kind{n} ." for n, it in enumerate(parents)]
    (tmp_path / "graph.ttl").write_text(PREFIXES + "\n".join(lines))
    with asker(tmp_path / "graph.ttl", tmp_path) as catalogue:
        assert catalogue.ask("How many products are there?") == ["3000"]


def test_a_label_in_the_language_of_the_question_wins(tmp_path):
    (tmp_path / "graph.ttl").write_text(
        PREFIXES
        + ':a a :Ship ; rdfs:label "Regen"@de, "Rainfall"@en ; :length 10 .'
        + ':b a :Ship ; rdfs:label "Regen"@en, "Erneuerung"@de ; :length 20 .'
    )
    with asker(tmp_path / "graph.ttl", tmp_path) as fleet:
        assert fleet.ask("What is the length of Regen?") == ["20"]
        assert fleet.ask("Was ist die Länge von Regen?") == ["10"]


def test_a_sum_leaves_out_an_aggregate_that_lies_outside_the_hierarchy(tmp_path):
    figures = {"a": 1, "b": 2, "c": 3, "d": 4, "world": 10}
    lines = [f":{area} <{SKOS}broader> :north ." for area in "abcd"] + [
        f"[] a <{QB}Observation> ; :area :{area} ; :harvest {n} ." for area, n in figures.items()
    ]
    lines.append(f":harvest a <{QB}MeasureProperty> .")
    (tmp_path / "graph.ttl").write_text(PREFIXES + "\n".join(lines))
    with asker(tmp_path / "graph.ttl", tmp_path) as cube:
        assert best_answer(cube, "What is the total harvest?") == ["10"]
