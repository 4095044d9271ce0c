from pathlib import Path

import pytest

from lexygen.exygen.profiling import prepare
from lexygen.kg.endpoint import Endpoint
from tests.servers import jena, oxigraph, virtuoso

LIBRARY = Path(__file__).with_name("library.ttl")
LIBRARY_GRAPH = "http://example.org/library"


@pytest.fixture(scope="session")
def library_file():
    return LIBRARY


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    with prepare(LIBRARY, tmp_path_factory.mktemp("library")) as prepared:
        yield prepared


@pytest.fixture(scope="session")
def wide_file(tmp_path_factory):
    """40 classes and 62 predicates, whose partitions overflow a small row cap."""
    lines = ["@prefix : <http://example.org/wide/> ."]
    for n in range(400):
        lines.append(f':n{n} a :C{n % 40}, :C{n % 7} ; :name "Node number {n}" .')
        lines += [f":n{n} :p{(n + k) % 50} :n{(n * 7 + k) % 400} ." for k in range(3)]
    # Islands, which no walk reaches.
    lines += [f":island{n} :rare{n} {n} ." for n in range(10)]
    path = tmp_path_factory.mktemp("wide") / "wide.ttl"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="session")
def wide(wide_file, tmp_path_factory):
    with prepare(wide_file, tmp_path_factory.mktemp("wide-cache")) as prepared:
        yield prepared


@pytest.fixture(scope="session")
def virtuoso_url(wide_file, tmp_path_factory):
    """Holds the wide graph, and the library as a named graph. It cuts results at 50 rows."""
    folder = tmp_path_factory.mktemp("virtuoso")
    with virtuoso([wide_file, _as_named_graph(folder)], folder, row_cap=50) as url:
        yield url


@pytest.fixture(scope="session")
def oxigraph_url(wide_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("oxigraph")
    with oxigraph([wide_file, _as_named_graph(folder)], folder) as url:
        yield url


@pytest.fixture(scope="session")
def jena_url(wide_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("jena")
    with jena([wide_file, _as_named_graph(folder)], folder) as url:
        yield url


@pytest.fixture(scope="session")
def library_on_jena(jena_url):
    return Endpoint(jena_url, (LIBRARY_GRAPH,))


@pytest.fixture(scope="session")
def library_on_virtuoso(virtuoso_url):
    return Endpoint(virtuoso_url, (LIBRARY_GRAPH,))


@pytest.fixture(scope="session")
def library_on_oxigraph(oxigraph_url):
    return Endpoint(oxigraph_url, (LIBRARY_GRAPH,))


def _as_named_graph(folder):
    prefixes, triples = LIBRARY.read_text("utf-8").split("\n\n", 1)
    path = folder / "library.trig"
    path.write_text(f"{prefixes}\n<{LIBRARY_GRAPH}> {{\n{triples}}}\n", "utf-8")
    return path
