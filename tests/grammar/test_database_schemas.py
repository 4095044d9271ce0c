"""Graphs as database mappers write them: made-up labels, prefixed and shortened columns."""

import pytest

from .conversing import asker, matches

GRAPH = """
@prefix : <http://example.org/db/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:b1 a :boats ; rdfs:label "boats #1" ; :boats_name "Petrel" ; :boats_length_cm 950 ;
    :boats_is_insured true ; :boats_type_id :t1 ; :boats_ctry "Malta" ; :Harbour :h1 .
:b2 a :boats ; rdfs:label "boats #2" ; :boats_name "Skua" ; :boats_length_cm 1400 ;
    :boats_is_insured false ; :boats_type_id :t2 ; :boats_ctry "Norway" ; :Harbour :h1 .
:b3 a :boats ; rdfs:label "boats #3" ; :boats_name "Fulmar" ; :boats_length_cm 620 ;
    :boats_is_insured true ; :boats_type_id :t1 ; :boats_ctry "Malta" ; :Harbour :h1 .
:t1 a :types ; rdfs:label "types #1" ; :types_name "Sloop" .
:t2 a :types ; rdfs:label "types #2" ; :types_name "Trawler" .
:h1 a :Harbour ; rdfs:label "Harbour #1" ; :name "Northpool" ; :hasCrane true ;
    :depthInMetres 11 ; :budgetInMillions 40 .
:h2 a :Harbour ; rdfs:label "Harbour #2" ; :name "Southwick" ; :hasCrane false ;
    :depthInMetres 6 ; :budgetInMillions 3 .
"""


@pytest.fixture(scope="module")
def marina(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marina")
    (folder / "graph.ttl").write_text(GRAPH)
    with asker(folder / "graph.ttl", folder / "cache") as marina:
        yield marina


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How long is Skua?", {"1400"}),
        ("What is the country of Petrel?", {"Malta"}),
        ("List the sloops", {"Petrel", "Fulmar"}),
        ("uninsured boats", {"Skua"}),
        ("Is Petrel insured?", True),
        ("boats longer than 9 metres", {"Petrel", "Skua"}),
        ("Which boats are under 700 cm?", {"Fulmar"}),
        # An answer is not converted, so it is not given.
        ("How long is Skua in metres?", {"14"}),
        ("harbours with a crane", {"Northpool"}),
        ("harbours without a crane", {"Southwick"}),
        ("How deep is Southwick?", {"6"}),
        ("harbours with a budget over 5 million", {"Northpool"}),
        ("Welche Boote kommen aus Norwgen?", {"Skua"}),
        # One IRI is both the class and the property.
        ("Which harbours have no boats?", {"Southwick"}),
    ],
)
def test_question(marina, question, expected):
    answer = marina.ask(question)
    assert matches(answer, expected), answer
