"""The view of a graph behind an endpoint, whether it is read whole or from a sample."""

import pytest
from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

from lexygen.exygen.profiling import GraphOptions, prepare
from lexygen.kg.endpoint import Endpoint
from tests.grammar.conversing import Asker
from tests.servers import virtuoso

from .conftest import GRAPHS
from .test_idioms import QUESTIONS, best_answer, is_expected

NAMES = ("linked-art", "cube", "wikibase", "obo")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("virtuoso")
    quads = [
        Quad(*quad.triple, NamedNode(f"urn:graph:{name}"))
        for name in NAMES
        for quad in parse(path=GRAPHS / f"{name}.ttl", rename_blank_nodes=True)
    ]
    serialize(quads, folder / "all.nq", RdfFormat.N_QUADS)
    with virtuoso([folder / "all.nq"], folder) as served:
        yield served


@pytest.mark.parametrize(
    ("name", "name_limit"),
    [*((name, 10_000) for name in NAMES), ("linked-art", 40), ("wikibase", 40)],
)
def test_virtuoso_answers_as_the_file_does(url, tmp_path, name, name_limit):
    endpoint = Endpoint(url, (f"urn:graph:{name}",))
    with prepare(endpoint, tmp_path, GraphOptions(name_limit=name_limit)) as prepared:
        asker = Asker(prepared)
        answers = {question: best_answer(asker, question) for question in QUESTIONS[name]}
    assert {q: a for q, a in answers.items() if not is_expected(a, QUESTIONS[name][q])} == {}
