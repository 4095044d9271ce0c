"""Questions on graphs in the styles in which RDF is published, with no lexicon."""

import tomllib
from pathlib import Path

import pytest

from lexygen.kg.sparql.guard import admit
from lexygen.kg.view.view import VIEW
from tests.grammar.conversing import matches

QUESTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text(encoding="utf-8"))


def best_answer(asker, question):
    """Whether a reading is sure enough is the ranker's matter. Here it must be the first."""
    answer = asker.ask(question)
    return asker.ask(question, "1") if answer == "unsure" else answer


def is_expected(answer, expected):
    return matches(answer, set(expected) if isinstance(expected, list) else expected)


@pytest.mark.parametrize(
    ("graph", "question"), [(graph, text) for graph, asked in QUESTIONS.items() for text in asked]
)
def test_the_answer_comes_from_a_standard_query_on_the_graph_as_it_is(asking, graph, question):
    expected, asker = QUESTIONS[graph][question], asking(graph)
    answer = best_answer(asker, question)
    assert is_expected(answer, expected), answer
    assert VIEW not in asker.last.reading.sparql
    admit(asker.last.reading.sparql, ())
