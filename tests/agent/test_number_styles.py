"""Numbers are written by their property, whatever their size."""

import pytest

from lexygen.agent import Chat

GRAPH = """
@prefix c: <http://example.org/> .
@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:length rdfs:comment "The whole course, in kilometres." .
:flow rdfs:comment "In litres per second." .
:p7 rdfs:label "Baujahr"@de .
:one a :Canal ; rdfs:label "Long Cut" ; :length 1580 ; :founded 1761 ; :permitNumber 20417 ;
  :postalCode 10115 ; :numberOfLocks 1900 ; :yearlyIncome 2000 ; :p7 1450 ; :flow 3 ; :depth_m 4 ;
  :height 1850 ; :canalId 31007 .
:two a :Canal ; rdfs:label "Short Cut" ; :length 28748 ; :founded 1088 ; :permitNumber 20418 ;
  :numberOfLocks 1950 ; :yearlyIncome 54000 ; :p7 -300 ; :height 1920 .
"""


@pytest.fixture(scope="module")
def canals(tmp_path_factory, quick_embedder):
    file = tmp_path_factory.mktemp("canals") / "canals.ttl"
    file.write_text(GRAPH)
    with Chat(file, llm="none") as chat:
        yield chat


@pytest.mark.parametrize(
    ("property", "shown"),
    [
        ("length", "1,580 km"),
        ("founded", "1761"),
        ("permitNumber", "20417"),
        ("postalCode", "10115"),
        ("canalId", "31007"),
        ("numberOfLocks", "1,900"),
        ("yearlyIncome", "2,000"),
        ("height", "1,850"),
        ("p7", "1450"),
        ("flow", "3 litres per second"),
        ("depth_m", "4 m"),
    ],
)
def test_the_property_decides(canals, property, shown):
    turn = canals.ask(f"SELECT ?x {{ c:one c:{property} ?x }}", None)
    assert turn.text == f"The answer is {shown}."


@pytest.mark.parametrize(
    ("expression", "shown"),
    [("MAX(?f)", "1761"), ("MIN(?l)", "1,580 km"), ("MIN(?f + 0 * ?l)", "1,088")],
)
def test_a_computed_column_keeps_the_style_of_its_source(canals, expression, shown):
    turn = canals.ask(f"SELECT ({expression} AS ?x) {{ ?c c:founded ?f ; c:length ?l }}", None)
    assert turn.text == f"The answer is {shown}."


def test_each_fact_about_a_thing_has_its_own_style(canals):
    text = canals.ask("Tell me about Long Cut", None).text
    assert "1,580 km" in text and "1761" in text and "31007" in text


def test_a_ranking_tells_its_figure_and_selects_only_what_was_asked(canals):
    turn = canals.ask("What is the longest canal?", None)
    assert turn.details.answer == "The answer is Short Cut (28,748 km)."
    assert len(turn.results["head"]["vars"]) == 1
    turn = canals.ask("List the canals, sorted by length", None)
    assert "Long Cut (1,580 km) and Short Cut (28,748 km)" in turn.text
