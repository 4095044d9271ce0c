"""A meaning drawn at random and put into words is read back as a query with the same answer."""

from itertools import islice
from random import Random

import pytest

from lexygen.agent import Chat
from lexygen.grammar import LANGUAGES
from lexygen.grammar.compiler.query import compile_meaning
from lexygen.grammar.meaning.questions import Rows
from lexygen.grammar.understanding import Outcome
from lexygen.grammar.wording.sampling import Drawer

from .workshop import BUSINESS, grammar_of, opened

PER_SHAPE = 2


@pytest.fixture(scope="module", params=["written", "induced"])
def subject(request, tmp_path_factory):
    """The demo with its lexicon, and a graph that has only English names."""
    if request.param == "written":
        with Chat("demo", llm="none") as chat:
            yield chat.knowledge.graph, chat.knowledge.grammar
    else:
        with opened(tmp_path_factory.mktemp("business"), BUSINESS) as prepared:
            yield prepared.graph, grammar_of(prepared)


def drawn(grammar, seed, per_shape):
    random = Random(seed)
    drawer = Drawer(grammar._world, grammar._facts, random)
    edges = [edge for own in grammar._facts.edges.values() for edge in own]
    for shape in drawer.shapes:
        random.shuffle(edges)
        yield from islice(filter(None, (drawer.attempt(shape, e) for e in edges)), per_shape)


def columns(graph, sparql, grouped):
    result = graph.query(sparql, trusted=True)
    if result.boolean is not None:
        return {result.boolean}
    # "For each city" may or may not list those that have none.
    rows = [row for row in result.rows() if not grouped or (row[-1] and row[-1].value != "0")]
    return {frozenset(column) for column in zip(*rows, strict=True)}


def fault(graph, grammar, meaning, language):
    """Why the meaning does not come back, if it does not."""
    question = grammar.paraphrase(meaning, language)
    found = grammar.understand(question, language)
    if found.outcome not in (Outcome.READING, Outcome.AMBIGUOUS, Outcome.UNSURE):
        return f"{question} -> {found.outcome} {found.words}"
    grouped = isinstance(meaning, Rows) and any(column.function for column in meaning.columns)
    expected = columns(graph, compile_meaning(meaning, grammar._schema), grouped)
    for reading in found.choices or [found.reading]:
        answer = columns(graph, reading.sparql, grouped)
        # A reading may add a column: whose the figures are, or what the rows are sorted by.
        if expected <= answer and bool(expected) == bool(answer):
            return None
    return f"{question} -> {grammar.paraphrase(reading.meaning, 'en')}"


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_drawn_meaning_comes_back(subject, language):
    graph, grammar = subject
    meanings = list(drawn(grammar, LANGUAGES.index(language), PER_SHAPE))
    assert len(meanings) > 30
    faults = (fault(graph, grammar, meaning, language) for meaning in meanings)
    assert "\n".join(filter(None, faults)) == ""


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_suggestion_is_answered(subject, language):
    graph, grammar = subject
    suggestions = grammar.suggestions(language)
    assert suggestions
    for question in suggestions:
        found = grammar.understand(question)
        assert found.language == language
        assert graph.query(found.reading.sparql).bindings
