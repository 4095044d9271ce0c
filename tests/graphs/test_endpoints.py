import random

import pytest
from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

from lexygen.exygen.profiling import GraphOptions, prepare, profile_of
from lexygen.exygen.profiling.aggregates import count_by_queries
from lexygen.exygen.profiling.named_graphs import choose_graphs
from lexygen.exygen.profiling.shex import write_shex
from lexygen.exygen.profiling.void import write_void
from lexygen.kg.endpoint import Endpoint
from lexygen.kg.errors import EndpointError, LexygenError, QueryError, QueryTimeoutError
from lexygen.kg.profile.partitions import Profile
from lexygen.kg.stores.graph import Result
from lexygen.kg.stores.remote import RemoteGraph
from tests.programs import free_port
from tests.servers import GRAPH, oxigraph

RUNAWAY = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i FILTER NOT EXISTS { ?a ?e ?i } }"


@pytest.fixture(params=["virtuoso", "oxigraph", "jena"])
def store(request):
    return request.param


@pytest.fixture
def library_endpoint(request, store):
    return request.getfixturevalue(f"library_on_{store}")


@pytest.fixture
def wide_endpoint(request, store):
    return Endpoint(
        request.getfixturevalue(f"{store}_url"), (GRAPH,) if store == "virtuoso" else ("default",)
    )


def counts(profile):
    classes = {iri: (c.entities, c.properties, c.overlaps) for iri, c in profile.classes.items()}
    return profile.triples, profile.subjects, profile.properties, classes, profile.sampled


def test_the_store_is_detected(library_endpoint, store):
    assert RemoteGraph(library_endpoint).backend.lower() == store.replace("jena", "sparql 1.1")


@pytest.mark.parametrize(
    "query",
    [
        "ASK { ?s ?p 25000 }",
        "ASK { ?s ?p 25001 }",
        "SELECT ?s ?n { ?s <http://example.org/library#population> ?n } ORDER BY ?n",
        "SELECT ?o { ?s ?p ?o FILTER(LANG(?o) = 'it') } # no limit",
        "CONSTRUCT { ?s <a:p> ?n } { ?s <http://example.org/library#born> ?n }",
    ],
)
def test_results_equal_the_embedded_stores(library, library_endpoint, query):
    assert RemoteGraph(library_endpoint).query(query) == library.graph.query(query)


def test_the_profile_equals_the_files(library, library_endpoint, tmp_path):
    profile = profile_of(library_endpoint, tmp_path)
    assert counts(profile) == counts(library.profile)
    assert profile.classes == library.profile.classes
    assert profile.descriptions.keys() == library.profile.descriptions.keys()
    assert profile.samples.keys() == library.profile.samples.keys()


def test_counts_survive_a_row_cap(wide, wide_endpoint):
    assert counts(count_by_queries(RemoteGraph(wide_endpoint))) == counts(wide.profile)


def test_the_row_limit_cuts(wide_endpoint):
    result = RemoteGraph(wide_endpoint).query("SELECT * { ?s ?p ?o }", row_limit=5)
    assert (len(result.bindings), result.cut) == (5, True)


@pytest.mark.parametrize(
    ("query", "cut"),
    [
        ("SELECT * { ?s ?p ?o }", True),
        ("SELECT * { ?s ?p ?o } LIMIT 50", False),
        ("CONSTRUCT { ?s a <a:C> } { ?s ?p ?o }", True),
        ("CONSTRUCT WHERE { ?s ?p ?o } LIMIT 7", False),
        ("DESCRIBE <http://example.org/wide/n1>", False),
    ],
)
def test_virtuosos_cap_is_noticed(virtuoso_url, query, cut):
    assert RemoteGraph(Endpoint(virtuoso_url, (GRAPH,))).query(query).cut is cut


def test_virtuosos_timed_out_count_is_never_taken(virtuoso_url):
    graph = RemoteGraph(Endpoint(virtuoso_url, (GRAPH,)), timeout=1)
    with pytest.raises(QueryTimeoutError):
        graph.query(f"SELECT (COUNT(*) AS ?n) {RUNAWAY}")
    assert graph.query("ASK { ?s ?p ?o }", timeout=20).boolean


def test_oxigraphs_timed_out_reply_is_never_taken(wide_file, tmp_path):
    with oxigraph([wide_file], tmp_path, ["--timeout-s", "1"]) as url:
        slow = "?d ?e ?f FILTER(SHA512(CONCAT(STR(?c), STR(?f))) = '')"
        query = f"SELECT ?a {{ ?a ?b ?c FILTER NOT EXISTS {{ {slow} }} }}"
        with pytest.raises(QueryTimeoutError, match="broke off"):
            RemoteGraph(Endpoint(url), timeout=10).query(query)


def test_a_small_endpoint_that_has_grown_is_read_again(tmp_path):
    port = free_port()
    for names in (["Ada"], ["Ada", "Alan"]):
        (tmp_path / "g.ttl").write_text("".join(f'<a:{name}> <a:p> "{name}" .' for name in names))
        with (
            oxigraph([tmp_path / "g.ttl"], tmp_path, port=port) as url,
            prepare(Endpoint(url), tmp_path / "cache") as prepared,
        ):
            assert list(prepared.names.exact(["Ada", "Alan"])) == names


def test_virtuosos_system_graphs_are_left_out(library, wide, virtuoso_url, tmp_path):
    with prepare(Endpoint(virtuoso_url), tmp_path) as prepared:
        [(count,)] = prepared.graph.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }").rows()
        assert int(count.value) == library.profile.triples + wide.profile.triples
        assert prepared.profile.triples == int(count.value)


def test_an_empty_profile_is_an_error(library_endpoint, tmp_path):
    with pytest.raises(LexygenError, match=r"shows no data.*default graph"):
        prepare(Endpoint(library_endpoint.url, ("a:nothing",)), tmp_path)


def test_past_the_budget_the_profile_is_sampled_and_says_so(wide, wide_endpoint, tmp_path):
    with prepare(wide_endpoint, tmp_path, GraphOptions(profile_budget=0)) as prepared:
        assert prepared.profile.sampled
        assert "sample" in prepared.warnings[0]
        assert "budget of 0 s" in prepared.warnings[0]
        assert prepared.profile.properties.keys() == wide.profile.properties.keys()
        assert prepared.profile.classes.keys() == wide.profile.classes.keys()
        assert "Counted on a sample" in write_void(prepared.profile)
        assert " ? ;" not in write_shex(prepared.profile)
        assert "Node number 399" in prepared.names.exact(["Node number 399"])


def test_aggregates_are_split_where_they_time_out(library):
    class Slow:
        def query(self, sparql, **options):
            if "GROUP BY ?p ?c ?k" in sparql and "VALUES" not in sparql:
                raise QueryTimeoutError.after(1)
            return library.graph.query(sparql, **options)

    assert counts(count_by_queries(Slow())) == counts(library.profile)


@pytest.mark.parametrize("grouping", ["?c", "?p", "?p ?c", "?p ?c ?k"])
def test_a_silent_cut_is_found_out(wide, grouping):
    class Silent:
        def query(self, sparql, **options):
            result = wide.graph.query(sparql, **options)
            if not sparql.endswith(f"GROUP BY {grouping}"):
                return result
            return Result(result.json | {"results": {"bindings": result.bindings[:30]}})

    with pytest.raises(QueryError, match="do not add up"):
        count_by_queries(Silent())


class Shuffling:
    """Cuts at 30 rows, and gives them in another order each time unless it `sorts` them."""

    def __init__(self, graph, sorts):
        self._graph, self._sorts, self._draw = graph, sorts, random.Random(0)

    def query(self, sparql, **options):
        whole, _, page = sparql.partition(" LIMIT ")
        result = self._graph.query(whole, **options)
        rows = result.bindings
        if not (self._sorts and "ORDER BY" in whole):
            self._draw.shuffle(rows)
        rows = rows[int(page.partition(" OFFSET ")[2] or 0) :]
        return Result(result.json | {"results": {"bindings": rows[:30]}}, cut=len(rows) > 30)


def test_counts_survive_a_store_that_keeps_no_order(wide):
    assert counts(count_by_queries(Shuffling(wide.graph, sorts=True))) == counts(wide.profile)


def test_pages_that_overlap_are_never_taken_as_whole(wide):
    with pytest.raises(QueryError, match="overlap"):
        count_by_queries(Shuffling(wide.graph, sorts=False))


def test_the_largest_graphs_and_as_many_from_the_tail_are_chosen():
    graphs = [f"a:{n}" for n in range(100)]
    chosen = choose_graphs(graphs)
    assert (chosen[:10], len(set(chosen))) == (graphs[:10], 20)
    assert chosen == choose_graphs(graphs) != graphs[:20]


def test_many_named_graphs_are_all_queried_though_not_all_profiled(tmp_path):
    (tmp_path / "g.trig").write_text(
        "\n".join(f"<a:g{n}> {{ <a:s{n}> <a:p> {n} }}" for n in range(30))
    )
    with (
        oxigraph([tmp_path / "g.trig"], tmp_path) as url,
        prepare(Endpoint(url), tmp_path) as found,
    ):
        assert found.profile.triples == 20
        assert "20 of the endpoint's 30" in found.warnings[0]
        assert len(found.graph.query("SELECT * { ?s ?p ?o }").bindings) == 30


def test_a_published_void_is_used_and_an_interrupted_refresh_loses_nothing(
    library, library_file, tmp_path
):
    published = Profile.from_json(library.profile.to_json())
    published.triples = 12345
    name = NamedNode("http://example.org/.well-known/void")
    quads = [Quad(*quad.triple, name) for quad in parse(write_void(published), RdfFormat.TURTLE)]
    serialize(quads, tmp_path / "void.nq")
    with oxigraph([library_file, tmp_path / "void.nq"], tmp_path) as url:
        with prepare(Endpoint(url), tmp_path / "cache") as first:
            assert first.profile.triples == 12345
        assert profile_of(Endpoint(url), tmp_path / "cache", refresh=True).triples == 12345
        with prepare(Endpoint(url), tmp_path / "cache") as second:
            assert second.fingerprint == first.fingerprint
        with prepare(Endpoint(url), tmp_path / "cache", refresh=True) as third:
            assert third.fingerprint != first.fingerprint
    with pytest.raises(EndpointError, match="could not be reached"):
        prepare(Endpoint(url), tmp_path / "cache", refresh=True)
    assert profile_of(Endpoint(url), tmp_path / "cache").triples == 12345
