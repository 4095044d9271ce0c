"""What a reply says beside a computed figure: its unit, and the values that were left out."""

import pytest

from lexygen.agent import Chat
from lexygen.grammar.language.replies import replies
from lexygen.kg.rdf.terms import XSD

from .conftest import FIRM

ILL_FORMED = """
:pollex a :Product ; rdfs:label "Pollex" ; :tax ""^^<http://www.w3.org/2001/XMLSchema#integer> .
"""


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    file = tmp_path_factory.mktemp("replies") / "firm.ttl"
    file.write_text(FIRM.read_text() + ILL_FORMED)
    with Chat(file, llm="none") as chat:
        yield chat


@pytest.mark.parametrize(
    ("question", "figure", "unit"),
    [
        ("What is the weight of Tornova in grams?", "500 g", "g"),
        ("What is the total weight of the products?", " kg", "kg"),
        ("What is the price divided by the weight of Martron?", " €/kg", "€/kg"),
        ("What is the population density of Arvel?", "10 per km²", "per km²"),
        ("What percentage of the products are teal?", "60 %", "%"),
    ],
)
def test_a_computed_figure_has_its_unit(chat, question, figure, unit):
    turn = chat.ask(question)
    assert figure in turn.details.answer
    assert [style["unit"] for style in turn.details.styles.values()] == [unit]


@pytest.mark.parametrize(
    "question",
    [
        "What is the total tax of the products?",
        "Which product has the lowest tax?",
        "Which products have a tax of less than 100?",
    ],
)
def test_an_ill_formed_value_is_left_out_and_mentioned(chat, question):
    turn = chat.ask(question)
    assert turn.status == "answered" and "Pollex" not in turn.text
    assert any("ill-formed" in warning for warning in turn.warnings)


def test_other_answers_do_not_mention_it(chat):
    assert chat.ask("What is the total price of the products?").warnings == []


@pytest.mark.parametrize(
    ("stored", "shown"),
    [("PT9000S", "2 hr 30 min"), ("P1DT0.5S", "1 day 0.5 sec"), ("P1M", "P1M"), ("soon", "soon")],
)
def test_a_duration_is_shown_in_plain_units(stored, shown):
    cell = {"type": "literal", "value": stored, "datatype": XSD + "duration"}
    assert replies("en").value(cell, {}) == shown
